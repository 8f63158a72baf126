//! An avatar's pictures from all sides, and the quad that shows one to a camera.

use std::f32::consts::TAU;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

use crate::math::yaw;

/// What a billboard draws: a column for each of 8 views, and a row for standing, for sitting, and for each of 6 frames of walking.
#[derive(Clone, PartialEq)]
pub struct BillboardAtlas {
    pub(crate) framing: Framing,
    pub(crate) pixels: Vec<[u8; 4]>,
    /// Whether its second row shows the avatar seated, with its hips as high as when it stands. In a file that lacks that, it stands.
    pub(crate) has_seated_row: bool,
}

/// In the model's metres.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Framing {
    /// The height of a cell's middle, and the length of its side.
    pub middle: f32,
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
    /// Pixels along each side.
    pub const SIZE: usize = 512;
    /// Cells along each side.
    pub(crate) const CELLS: usize = 8;
    pub(crate) const STANDING_ROW: usize = 0;
    pub(crate) const SEATED_ROW: usize = 1;
    pub(crate) const WALKING_ROWS: Range<usize> = 2..Self::CELLS;

    /// Rows from the top, in sRGB with straight alpha. Clear pixels have their neighbours' colours, so it can be filtered.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Which of its pixels a row of cells has.
    pub(crate) fn row_pixels(row: usize) -> Range<usize> {
        let count = Self::SIZE * Self::SIZE / Self::CELLS;
        row * count..(row + 1) * count
    }
}

/// A cell's unit vectors toward its right and its top, and its top left corner in the atlas from 0 to 1, for an avatar
/// that faces `ahead` and a camera in the direction `toward`.
pub(crate) fn facing_cell(ahead: Vec3, toward: Vec3, row: usize) -> ([Vec3; 2], Vec2) {
    let (cells, toward) = (BillboardAtlas::CELLS as f32, toward.normalize_or(Vec3::Z));
    let level = toward.with_y(0.0).normalize_or(ahead.normalize_or(Vec3::Z));
    let column = ((yaw(level) - yaw(ahead)) / TAU * cells).round().rem_euclid(cells);
    let right = Vec3::Y.cross(level);
    ([right, toward.cross(right)], Vec2::new(column, row as f32) / cells)
}
