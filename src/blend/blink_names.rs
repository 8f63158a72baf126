//! Finds the morphs that close the eyes on a model that does not use ARKit's names.

use crate::mesh::Morph;

/// The eyes that a morph closes.
#[derive(Clone, Copy, PartialEq)]
enum ClosedEyes {
    Both,
    Left,
    Right,
}

/// What a blink morph's name ends with, before its side, in lower case and without separators.
const BLINK_WORDS: [&str; 5] = ["blink", "eyeclose", "eyeclosed", "eyesclose", "eyesclosed"];
const SIDE_SUFFIXES: [(&str, ClosedEyes); 5] = [
    ("", ClosedEyes::Both),
    ("left", ClosedEyes::Left),
    ("l", ClosedEyes::Left),
    ("right", ClosedEyes::Right),
    ("r", ClosedEyes::Right),
];

/// The eyes that a morph of this name closes, or `None` if it is not a blink.
///
/// Names that match include `vrc.blink_left`, `Fcl_EYE_Close_L`, `eyesClosed`, `Eye_Blink_R` and MMD's `まばたき`.
fn closed_eyes(name: &str) -> Option<ClosedEyes> {
    match name {
        "まばたき" => return Some(ClosedEyes::Both),
        "ウィンク２" | "ウィンク2" => return Some(ClosedEyes::Left),
        "ｳｨﾝｸ２右" | "ウィンク２右" | "ウィンク2右" => return Some(ClosedEyes::Right),
        _ => {}
    }
    let letters = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    SIDE_SUFFIXES.into_iter().find_map(|(suffix, eyes)| {
        let stem = letters.strip_suffix(suffix)?;
        BLINK_WORDS.iter().any(|word| stem.ends_with(word)).then_some(eyes)
    })
}

/// The `(morph, weight)` pairs that close the left eye, and those that close the right.
///
/// Unless each eye has a morph to itself, both use the morph that closes both eyes, at half weight each.
pub(super) fn blink_morphs(morphs: &[Morph]) -> [Vec<(u32, f32)>; 2] {
    // Of several morphs that close the same eyes, the first is used, along with its namesakes in other meshes.
    let morphs_closing = |eyes: ClosedEyes, weight: f32| -> Vec<(u32, f32)> {
        let first_name =
            Morph::usable(morphs).map(|(_, morph)| &morph.name).find(|name| closed_eyes(name) == Some(eyes));
        let namesakes = Morph::usable(morphs).filter(|(_, morph)| Some(&morph.name) == first_name);
        namesakes.map(|(index, _)| (index, weight)).collect()
    };
    let left = morphs_closing(ClosedEyes::Left, 1.0);
    let right = morphs_closing(ClosedEyes::Right, 1.0);
    if left.is_empty() || right.is_empty() {
        let both = morphs_closing(ClosedEyes::Both, 0.5);
        return [both.clone(), both];
    }
    [left, right]
}
