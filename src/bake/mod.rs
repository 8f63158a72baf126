//! Work off the frame path that combines stages.
// The library draws only billboards. The rest of a scene is for the tool's pictures.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod atlas;
mod camera;
#[cfg(all(feature = "cli", feature = "gpu"))]
mod gpu;
mod painter;
#[cfg(feature = "cli")]
mod picture;
mod scene;
mod software;

#[cfg(feature = "cli")]
pub use {
    camera::View,
    painter::Painter,
    picture::{Picture, Style},
};
