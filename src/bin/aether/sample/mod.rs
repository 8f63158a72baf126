//! Pip, the built-in avatar: a VRM 1.0 made entirely by this code.

mod body;
mod face;
pub mod glb;
mod head;
pub mod large;
mod paint;
mod shape;
mod skeleton;
pub mod voice;
mod vrm;

/// The bytes of the `.vrm` file.
pub fn vrm() -> Vec<u8> {
    document().to_bytes()
}

/// The file before it is packed.
pub fn document() -> glb::Glb {
    let skeleton = skeleton::Skeleton::new();
    let mut body = shape::Shape::default();
    body::build(&mut body, &skeleton);
    head::build(&mut body, &skeleton);
    vrm::write(&skeleton, &body)
}
