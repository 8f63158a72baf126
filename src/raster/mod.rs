//! A small software rasteriser, for pictures that need no GPU or display.
// Some of it is used only for the tool's pictures.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod canvas;
mod sampler;
pub(crate) mod shading;

#[cfg(any(feature = "cli", feature = "optimize"))]
pub(crate) use canvas::to_srgb;
pub(crate) use canvas::{Canvas, Faces, Fragment, to_bytes};
pub(crate) use sampler::Sampler;
