//! A small software rasteriser, for pictures that need no GPU or display.

mod canvas;
mod shading;
mod texels;

pub(crate) use canvas::{Canvas, Fragment};
pub(crate) use shading::{LIGHT, Surface};
pub(crate) use texels::Texels;
