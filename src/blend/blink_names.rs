//! The names that morphs which close the eyes have, where they are not ARKit's.

use crate::mesh::Morph;
use crate::skeleton::Side;

/// `Some(None)` for both eyes. `vrc.blink_left`, `Fcl_EYE_Close_L`, `eyesClosed`, `Eye_Blink_R`, `まばたき`.
fn closed_eye(name: &str) -> Option<Option<Side>> {
    match name {
        "まばたき" => return Some(None),
        "ウィンク２" | "ウィンク2" => return Some(Some(Side::Left)),
        "ｳｨﾝｸ２右" | "ウィンク２右" | "ウィンク2右" => return Some(Some(Side::Right)),
        _ => {}
    }
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let sides = [
        ("", None),
        ("left", Some(Side::Left)),
        ("l", Some(Side::Left)),
        ("right", Some(Side::Right)),
        ("r", Some(Side::Right)),
    ];
    sides.into_iter().find_map(|(suffix, side)| {
        let rest = letters.strip_suffix(suffix)?;
        ["blink", "eyeclose", "eyeclosed", "eyesclose", "eyesclosed"]
            .iter()
            .any(|word| rest.ends_with(word))
            .then_some(side)
    })
}

/// For the left eye and the right, the morphs that close it, each with its weight. A morph for both has half on each.
pub(super) fn blink_morphs(morphs: &[Morph]) -> [Vec<(u32, f32)>; 2] {
    let named: Vec<_> = Morph::usable(morphs)
        .filter_map(|(index, morph)| Some((closed_eye(&morph.name)?, index, &morph.name)))
        .collect();
    // Of several that do the same, the first is used, with those of its name in other meshes.
    let of = |wanted: Option<Side>, weight: f32| -> Vec<(u32, f32)> {
        let first = named.iter().find(|entry| entry.0 == wanted).map(|entry| entry.2);
        named.iter().filter(|entry| Some(entry.2) == first).map(|entry| (entry.1, weight)).collect()
    };
    let sided = Side::BOTH.map(|side| of(Some(side), 1.0));
    if sided.iter().any(Vec::is_empty) { [of(None, 0.5), of(None, 0.5)] } else { sided }
}
