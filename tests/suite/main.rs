//! The tests that use the library as a host does. They are one program, so that it is linked once.

mod aavatar;
mod allocations;
mod arrays;
mod body;
mod c_abi;
mod calibration;
mod chain;
mod clips;
mod expressions;
mod eyes;
mod face;
mod first_person;
mod gltf;
mod graphs;
mod hostile;
mod humanoid;
mod lod;
mod materials;
mod mixing;
mod motion;
mod packets;
mod posture;
mod quirks;
mod rating;
mod skinning;
mod spaces;
mod springs;
mod steps;
mod support;
mod three_vrm;
#[cfg(feature = "cli")]
mod tool;
mod voice;
mod wardrobe;
mod world;
