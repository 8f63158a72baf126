//! The C ABI. An export converts, calls and converts back; the logic is elsewhere.
//!
//! The rules for every call, which are also each export's safety contract, head `cbindgen.toml` and the header.
#![allow(unsafe_code, clippy::missing_safety_doc)]
// The constants are for the header. Most name the variants of a Rust enum, in its order, and no Rust code reads them.
#![allow(dead_code)]

mod batch;
mod boundary;
mod cell;
mod handle;
/// cbindgen:ignore
#[cfg(all(test, target_pointer_width = "64"))]
mod layouts;
mod message;
mod pointer;
/// cbindgen:ignore
mod sizes;
mod skinner_state;
mod table;
mod version;

mod actions;
mod appearance;
mod arrays;
mod avatar;
mod behavior;
mod body;
mod calibration;
mod clip;
mod crowd;
mod crowd_results;
mod debug;
mod distant;
mod emote;
mod face;
mod gpu;
mod graph;
mod humanoid;
mod ik;
mod jobs;
mod load;
mod lod;
mod material;
mod mesh;
mod meta;
mod model;
mod optimize;
mod packet;
mod rating;
mod self_test;
mod shading;
mod skinner;
mod snapshot;
mod space;
mod touch;
mod tracking;
mod vertices;
mod voice;
mod world;
