//! Rasterising triangles with edge functions in 2D homogeneous coordinates.
//!
//! The method needs no clipping, so a triangle may reach behind the eye. The three edge functions at a pixel, divided
//! by their sum, are its perspective-correct barycentric coordinates.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};

use crate::error::{Result, ensure};
use crate::math::linear_to_srgb;

/// A canvas has a budget of this many coverage tests for each pixel, so that no mesh can make a picture take for ever.
const MAX_OVERDRAW: usize = 400;
/// However small a canvas is, its budget is at least this many tests.
const MIN_TEST_BUDGET: usize = 1 << 26;
/// Shading a pixel costs this many tests of the budget.
const TESTS_PER_FRAGMENT: usize = 6;

/// Which sides of a triangle are drawn. The front is counter-clockwise in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Faces {
    pub front: bool,
    pub back: bool,
}

impl Faces {
    pub const BOTH: Self = Self { front: true, back: true };
}

/// A colour buffer and a depth buffer.
pub(crate) struct Canvas {
    pub width: usize,
    pub height: usize,
    /// Premultiplied sRGB, in rows from the top. Blending and averaging work on the encoded values, as in a browser.
    pub colors: Vec<Vec4>,
    /// One over the depth of each pixel, or 0 where nothing is drawn. Greater is nearer.
    inverse_depth: Vec<f32>,
    /// What is left of the budget of coverage tests.
    tests_left: usize,
}

/// A pixel that a triangle covers, and that has passed the depth test.
pub(crate) struct Fragment<'a> {
    pub x: usize,
    pub y: usize,
    /// Perspective-correct barycentric coordinates at this pixel, at the pixel to its right and at the pixel below it.
    /// The last two give derivatives for choosing a mip.
    pub barycentrics: [Vec3; 3],
    pub is_front: bool,
    pub color: &'a mut Vec4,
    inverse_depth: f32,
    stored_inverse_depth: &'a mut f32,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        let pixels = width * height;
        Self {
            width,
            height,
            colors: vec![Vec4::ZERO; pixels],
            inverse_depth: vec![0.0; pixels],
            tests_left: (pixels * MAX_OVERDRAW).max(MIN_TEST_BUDGET),
        }
    }

    /// Calls `draw` for each pixel of a triangle that passes the depth test and is no nearer than `near`. Equal depths
    /// pass. Only `draw` writes the colour and the depth, usually through [`Fragment::blend`].
    ///
    /// Each corner is `(x * depth, y * depth, depth)`, where x and y are pixels from the top left. Fails with
    /// `LimitExceeded` when the canvas's budget of tests runs out.
    pub fn fill(
        &mut self,
        corners: [Vec3; 3],
        near: f32,
        faces: Faces,
        mut draw: impl FnMut(Fragment<'_>),
    ) -> Result<()> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        // `edges * (x, y, 1)` gives the three edge functions at a pixel.
        let edges = glam::DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose();
        let determinant = a.dot(b.cross(c));
        let is_front = determinant < 0.0;
        let is_drawn = if is_front { faces.front } else { faces.back };
        if !determinant.is_normal() || !is_drawn {
            return Ok(());
        }
        // Make the edge functions positive inside the triangle.
        let edges = edges * determinant.signum();
        // The top-left rule decides pixels exactly on an edge. A neighbour's function for a shared edge is the exact
        // negative of this triangle's, so no pixel is drawn twice or missed.
        let is_top_left =
            edges.x_axis.cmpgt(DVec3::ZERO) | (edges.x_axis.cmpeq(DVec3::ZERO) & edges.y_axis.cmpgt(DVec3::ZERO));

        let size = DVec2::new(self.width as f64, self.height as f64);
        // The pixels to test are those whose centres are within the bounds, or exactly on them.
        let [low, high] = visible_bounds([a, b, c], near.into());
        let [low, high] =
            [(low - 0.5).ceil(), (high + 0.5).floor()].map(|bound| bound.clamp(DVec2::ZERO, size).as_usizevec2());
        let mut fragments = 0;
        self.spend_tests(high.saturating_sub(low).element_product())?;
        for y in low.y..high.y {
            let row = edges.y_axis * (y as f64 + 0.5) + edges.z_axis;
            for x in low.x..high.x {
                let edge_values = edges.x_axis * (x as f64 + 0.5) + row;
                let is_inside = edge_values.cmpgt(DVec3::ZERO) | (edge_values.cmpeq(DVec3::ZERO) & is_top_left);
                if !is_inside.all() {
                    continue;
                }
                let index = y * self.width + x;
                let inverse_depth = (edge_values.element_sum() / determinant.abs()) as f32;
                if inverse_depth < self.inverse_depth[index] || inverse_depth * near > 1.0 {
                    continue;
                }
                let footprint = [edge_values, edge_values + edges.x_axis, edge_values + edges.y_axis];
                fragments += 1;
                draw(Fragment {
                    x,
                    y,
                    barycentrics: footprint
                        .map(|edge_values| (edge_values * edge_values.element_sum().recip()).as_vec3()),
                    is_front,
                    color: &mut self.colors[index],
                    inverse_depth,
                    stored_inverse_depth: &mut self.inverse_depth[index],
                });
            }
        }
        self.spend_tests(fragments * TESTS_PER_FRAGMENT)
    }

    fn spend_tests(&mut self, tests: usize) -> Result<()> {
        ensure!(tests <= self.tests_left, LimitExceeded, "the triangles cover the picture too many times over");
        self.tests_left -= tests;
        Ok(())
    }

    /// Downsamples the colours, averaging each square of `samples` by `samples` pixels into one.
    pub fn resolve(&self, samples: usize) -> Vec<Vec4> {
        let width = self.width / samples;
        let weight = 1.0 / (samples * samples) as f32;
        let mean = |index: usize| {
            let left = index % width * samples;
            let top = index / width * samples;
            let row = |y: usize| &self.colors[y * self.width + left..][..samples];
            (top..top + samples).flat_map(row).sum::<Vec4>() * weight
        };
        (0..width * (self.height / samples)).map(mean).collect()
    }

    /// Clears the colours and the depths. The budget of tests is not refilled.
    pub fn clear(&mut self) {
        self.colors.fill(Vec4::ZERO);
        self.inverse_depth.fill(0.0);
    }
}

/// The lowest and highest pixel coordinates of the part of a triangle that is no nearer than `near`.
fn visible_bounds([a, b, c]: [DVec3; 3], near: f64) -> [DVec2; 2] {
    let mut low = DVec2::INFINITY;
    let mut high = DVec2::NEG_INFINITY;
    let mut include = |point: DVec3| {
        low = low.min(point.xy() / point.z);
        high = high.max(point.xy() / point.z);
    };
    for (start, end) in [(a, b), (b, c), (c, a)] {
        if start.z >= near {
            include(start);
        }
        if (start.z >= near) != (end.z >= near) {
            include(start.lerp(end, (near - start.z) / (end.z - start.z)));
        }
    }
    [low, high]
}

impl Fragment<'_> {
    /// Blends a linear colour with straight alpha over the pixel.
    pub fn blend(self, color: Vec4, writes_depth: bool) {
        // Unlike `clamp`, this turns NaN into 0.
        let color = Vec4::select(color.cmpgt(Vec4::ZERO), color.min(Vec4::ONE), Vec4::ZERO);
        let color = to_srgb(color);
        *self.color = self.color.lerp(color.with_w(1.0), color.w);
        if writes_depth {
            *self.stored_inverse_depth = self.inverse_depth;
        }
    }
}

/// Encodes linear RGB as sRGB. Alpha is unchanged.
pub(crate) fn to_srgb(linear: Vec4) -> Vec4 {
    linear.truncate().map(linear_to_srgb).extend(linear.w)
}

/// Rounds channels from 0 to 1 to bytes.
pub(crate) fn to_bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|level| (level * 255.0).round() as u8)
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn squares_that_meet_on_pixel_centres_cover_each_pixel_once() {
        let mut canvas = Canvas::new(5, 5);
        let mut coverage = [[0; 5]; 5];
        for (left, top) in [(0.0, 0.0), (2.5, 0.0), (0.0, 2.5), (2.5, 2.5)] {
            let corner = |x: f32, y: f32| vec3(left + 2.5 * x, top + 2.5 * y, 1.0);
            for third in [corner(0.0, 1.0), corner(1.0, 0.0)] {
                let triangle = [corner(0.0, 0.0), corner(1.0, 1.0), third];
                canvas.fill(triangle, 0.1, Faces::BOTH, |pixel| coverage[pixel.y][pixel.x] += 1).unwrap();
            }
        }
        assert_eq!(coverage, [[1; 5]; 5]);
    }
}
