//! The billboard atlas, which holds pictures of an avatar from all sides, and the choice of a picture for a camera.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::math::yaw;

/// The pictures that a billboard draws, in a grid. It has a column for each of 8 views, and a row for standing, for
/// sitting, and for each of 6 frames of walking.
#[derive(Clone, PartialEq)]
pub struct BillboardAtlas {
    pub(crate) framing: Framing,
    pub(crate) pixels: Vec<[u8; 4]>,
    /// Whether the second row shows the avatar seated, with its hips as high as when it stands. An atlas from a file
    /// that lacks the seated pictures has a standing avatar there.
    pub(crate) has_seated_row: bool,
}

/// The region of the model that each cell shows, and the avatar's overall colour.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Framing {
    /// The height of a cell's centre above the floor, in the model's metres.
    pub center_height: f32,
    /// The length of a cell's side, in the model's metres.
    pub side: f32,
    /// The mean of the pictures, in linear RGB.
    pub color: [f32; 3],
}

impl std::fmt::Debug for BillboardAtlas {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.framing.fmt(out)
    }
}

impl BillboardAtlas {
    /// The atlas's width and height in pixels.
    pub const SIZE: usize = 512;
    /// The number of cells along each side.
    pub(crate) const CELLS: usize = 8;
    pub(crate) const STANDING_ROW: usize = 0;
    pub(crate) const SEATED_ROW: usize = 1;
    pub(crate) const WALKING_ROWS: Range<usize> = 2..Self::CELLS;

    /// The pixels in rows from the top, in sRGB with straight alpha. Transparent pixels have their neighbours' colours,
    /// so the atlas can be filtered.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The range of pixels that a row of cells takes up.
    pub(crate) fn row_pixels(row: usize) -> Range<usize> {
        let count = Self::SIZE * Self::SIZE / Self::CELLS;
        row * count..(row + 1) * count
    }
}

/// Orients a billboard toward a camera, and picks the cell in `row` whose view is nearest to the camera's.
///
/// `ahead` is the direction that the avatar faces, and `to_camera` points from the avatar to the camera. Returns the
/// quad's unit right and up vectors, and the cell's top left corner as a UV.
pub(crate) fn facing_cell(ahead: Vec3, to_camera: Vec3, row: usize) -> ([Vec3; 2], Vec2) {
    let cells = BillboardAtlas::CELLS as f32;
    let to_camera = to_camera.normalize_or(Vec3::Z);
    let horizontal = to_camera.with_y(0.0).normalize_or(ahead.normalize_or(Vec3::Z));
    let column = ((yaw(horizontal) - yaw(ahead)) / TAU * cells).round().rem_euclid(cells);
    let right = Vec3::Y.cross(horizontal);
    let up = to_camera.cross(right);
    ([right, up], Vec2::new(column, row as f32) / cells)
}
