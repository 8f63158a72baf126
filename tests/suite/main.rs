//! The tests that use the library as a host does. They are one program, so that it is linked once.

mod aavatar;
mod allocations;
mod arrays;
mod body;
mod c_abi;
mod calibration;
mod chain;
mod clips;
mod face;
mod gltf;
mod hostile;
mod humanoid;
mod lod;
mod materials;
mod motion;
mod posture;
mod quirks;
mod rating;
mod skinning;
mod spaces;
mod steps;
mod support;
#[cfg(feature = "cli")]
mod tool;
mod wardrobe;
mod world;
