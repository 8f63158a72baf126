//! The names that morphs which raise both brows have, where they are not ARKit's.

use crate::mesh::Morph;

/// `Fcl_BRW_Surprised`, `Brows_Up`, `EyebrowUp`, or MMD's `上`, but not `LeftBrowUp`.
fn raises_brows(name: &str) -> bool {
    let letters = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let endings = ["brwsurprised", "browup", "browsup", "browraise", "browsraise"];
    let is_one_sided = |start: &str| {
        matches!(start.trim_end_matches("eye"), "l" | "r") || start.contains("left") || start.contains("right")
    };
    let start = endings.iter().find_map(|ending| letters.strip_suffix(ending));
    matches!(name, "上" | "眉上") || start.is_some_and(|start| !is_one_sided(start))
}

/// The first such morph, with those of its name in other meshes.
pub(super) fn brow_morphs(morphs: &[Morph]) -> impl Iterator<Item = u32> {
    let first = Morph::usable(morphs).map(|(_, morph)| &morph.name).find(|name| raises_brows(name));
    Morph::usable(morphs).filter(move |(_, morph)| Some(&morph.name) == first).map(|(index, _)| index)
}
