//! Testing in constant time whether a region of an image is fully transparent, with a summed-area table.

use glam::{UVec2, Vec2};

use crate::error::Result;
use crate::mesh::{Image, read_rows};

/// An image divided into a grid of cells. A cell is covered if any of its texels has an alpha above 0.
pub(super) struct AlphaCoverage {
    grid_size: Vec2,
    /// `sums[y][x]` counts the covered cells in the first `y` rows and the first `x` columns.
    sums: Vec<Vec<u32>>,
}

impl AlphaCoverage {
    /// A larger image has several texels in each cell, which keeps the table to about a megabyte.
    const MAX_GRID_SIDE: u32 = 512;

    /// Fails if the image cannot be decoded.
    pub fn new(image: &Image) -> Result<Self> {
        let size = UVec2::from(image.decodable_size()?).as_usizevec2();
        let grid_size = size.min(UVec2::splat(Self::MAX_GRID_SIDE).as_usizevec2());
        let mut sums = vec![vec![0; grid_size.x + 1]; grid_size.y + 1];
        let mut row_indices = 0..;
        read_rows(image, &mut |row| {
            let y = row_indices.next().unwrap_or(0).min(size.y - 1);
            let marks = &mut sums[1 + y * grid_size.y / size.y];
            for (x, _) in row.iter().enumerate().filter(|(_, texel)| texel[3] > 0) {
                marks[1 + x * grid_size.x / size.x] = 1;
            }
        })?;
        for y in 1..=grid_size.y {
            for x in 1..=grid_size.x {
                sums[y][x] += sums[y - 1][x] + sums[y][x - 1] - sums[y - 1][x - 1];
            }
        }
        Ok(Self { grid_size: grid_size.as_vec2(), sums })
    }

    /// Whether a triangle's UVs lie within the image, and their bounding box has no covered cell. The box is grown by a
    /// cell on each side, to allow for filtering.
    pub fn is_transparent(&self, [a, b, c]: [Vec2; 3]) -> bool {
        let low = a.min(b).min(c);
        let high = a.max(b).max(c);
        if !(low.cmpge(Vec2::ZERO).all() && high.cmple(Vec2::ONE).all()) {
            return false;
        }
        let low = (low * self.grid_size - 1.0).max(Vec2::ZERO).as_usizevec2();
        let high = (high * self.grid_size + 1.0).ceil().min(self.grid_size).as_usizevec2();
        self.sums[high.y][high.x] + self.sums[low.y][low.x] == self.sums[high.y][low.x] + self.sums[low.y][high.x]
    }
}
