//! Pip, the built-in avatar: a VRM 1.0 made entirely by this code.
//!
//! Positions are in metres in glTF's space: Y is up, the avatar faces +Z, and its left is +X. The numbers in
//! `skeleton`, `body`, `head`, `face` and `paint` are modelling data, chosen for their look.
//!
//! The tests include this module by its path, so it must not use the rest of the tool.

mod body;
mod face;
pub mod glb;
mod head;
pub mod large;
mod paint;
mod skeleton;
mod surface;
pub mod voice;
mod vrm;

/// The bytes of the `.vrm` file.
pub fn vrm() -> Vec<u8> {
    document().to_bytes()
}

/// The file's JSON and buffer before they are packed, for a caller that edits them.
pub fn document() -> glb::Glb {
    let skeleton = skeleton::Skeleton::new();
    let mut body = surface::Surface::default();
    body::build(&mut body, &skeleton);
    head::build(&mut body, &skeleton);
    vrm::write(&skeleton, &body)
}
