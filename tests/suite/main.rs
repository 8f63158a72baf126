//! The tests that use the library as a host does. They are one program, so that it is linked once.

mod aavatar;
mod actions;
mod allocations;
mod appearance;
mod arrays;
mod batches;
mod bindings;
mod body;
mod c_abi;
mod calibration;
mod chain;
mod clips;
mod cost;
mod crowds;
mod detail;
mod distance;
mod expressions;
mod extensions;
mod eyes;
mod face;
mod face_trackers;
mod first_person;
mod foreign_clips;
mod foreign_rigs;
mod frames;
mod frozen;
mod gestures;
mod gltf;
mod graph_tracks;
mod graphs;
mod hostile;
mod humanoid;
mod inside;
mod late;
mod lod;
#[cfg(feature = "cli")]
mod look;
mod materials;
mod misuse;
mod mixing;
mod morph_names;
mod motion;
#[cfg(all(feature = "optimize", feature = "cli"))]
mod optimize;
#[cfg(feature = "gpu")]
mod own_device;
mod packets;
mod posture;
mod project;
mod quirks;
mod rating;
mod recorded;
mod shaders;
mod skinner;
mod skinning;
mod sleep;
mod spaces;
mod spec;
mod springs;
mod steps;
mod support;
mod sweeps;
mod textures;
mod threads;
mod three_vrm;
#[cfg(feature = "cli")]
mod tool;
mod touch;
mod voice;
mod vulkan;
mod wardrobe;
#[cfg(feature = "cli")]
mod wav;
mod wearing;
mod world;
