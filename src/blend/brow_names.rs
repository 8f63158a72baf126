//! The names that morphs which raise both brows have, where they are not ARKit's.

use crate::mesh::Morph;

/// `Fcl_BRW_Surprised`, `Brows_Up`, `EyebrowUp`, or MMD's `上`.
fn raises_brows(name: &str) -> bool {
    let letters = name.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let endings = ["brwsurprised", "browup", "browsup", "browraise", "browsraise"];
    matches!(name, "上" | "眉上") || endings.iter().any(|ending| letters.ends_with(ending))
}

/// The first such morph, with those of its name in other meshes.
pub(super) fn brow_morphs(morphs: &[Morph]) -> impl Iterator<Item = u32> {
    let first = Morph::usable(morphs).map(|(_, morph)| &morph.name).find(|name| raises_brows(name));
    Morph::usable(morphs).filter(move |(_, morph)| Some(&morph.name) == first).map(|(index, _)| index)
}
