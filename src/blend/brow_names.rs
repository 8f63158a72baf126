//! Finds the morphs that raise both brows on a model that does not use ARKit's names.

use crate::mesh::Morph;

/// Whether a morph of this name raises both brows, as `Fcl_BRW_Surprised`, `Brows_Up`, `EyebrowUp` and MMD's `上` do,
/// and `LeftBrowUp` does not.
fn raises_brows(name: &str) -> bool {
    let letters = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let endings = ["brwsurprised", "browup", "browsup", "browraise", "browsraise"];
    let is_one_sided = |prefix: &str| {
        matches!(prefix.trim_end_matches("eye"), "l" | "r") || prefix.contains("left") || prefix.contains("right")
    };
    let prefix = endings.iter().find_map(|ending| letters.strip_suffix(ending));
    matches!(name, "上" | "眉上") || prefix.is_some_and(|prefix| !is_one_sided(prefix))
}

/// The indices of the first morph that raises both brows, and of its namesakes in other meshes.
pub(super) fn brow_morphs(morphs: &[Morph]) -> impl Iterator<Item = u32> {
    let first_name = Morph::usable(morphs).map(|(_, morph)| &morph.name).find(|name| raises_brows(name));
    Morph::usable(morphs).filter(move |(_, morph)| Some(&morph.name) == first_name).map(|(index, _)| index)
}
