//! Rendering a model off the frame path: its billboard atlas, and the `aether` tool's pictures.
//!
//! Both describe a `Scene`, which `software` draws on the CPU. The tool can also draw it with `gpu`.
// Without the tool only billboards are drawn, which leaves parts of a scene unused.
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
