//! Triangles to pixels, by edge functions in homogeneous coordinates (Olano and Greer, 1997).
//!
//! They need no clipping, so a triangle may reach behind the eye.

use glam::{DVec2, DVec3, Vec3, Vec3Swizzles, Vec4};

use crate::error::{Result, ensure};
use crate::math::linear_to_srgb;

/// How many times over each pixel may be tested, so that no mesh can keep a picture from finishing.
const MAX_OVERDRAW: usize = 400;
/// A small canvas still gets this many tests.
const LEAST_TESTS: usize = 1 << 26;
/// Drawing a pixel counts as this many tests.
const TESTS_PER_FRAGMENT: usize = 6;

/// Which sides of a triangle are drawn.
#[derive(Clone, Copy)]
pub(crate) struct Faces {
    pub front: bool,
    pub back: bool,
}

impl Faces {
    pub const BOTH: Self = Self { front: true, back: true };
}

/// Premultiplied colours with a depth buffer. They are encoded sRGB, and are blended and averaged so, as in a browser.
pub(crate) struct Canvas {
    pub width: usize,
    pub height: usize,
    pub colors: Vec<Vec4>,
    /// The reciprocal of the distance, which is 0 where nothing is drawn.
    nearness: Vec<f32>,
    tests_left: usize,
}

/// A covered pixel.
pub(crate) struct Fragment<'a> {
    pub x: usize,
    pub y: usize,
    /// Each corner's weight, corrected for perspective: here, a pixel to the right, and a pixel down.
    pub weights: [Vec3; 3],
    pub is_front: bool,
    pub color: &'a mut Vec4,
    nearness: f32,
    stored_nearness: &'a mut f32,
}

impl Canvas {
    pub fn new(width: usize, height: usize) -> Self {
        let pixels = width * height;
        Self {
            width,
            height,
            colors: vec![Vec4::ZERO; pixels],
            nearness: vec![0.0; pixels],
            tests_left: (pixels * MAX_OVERDRAW).max(LEAST_TESTS),
        }
    }

    /// Calls `draw` for each pixel of a triangle that is at least as near as what is there, and no nearer than `near`.
    /// A corner is its x and y in pixels from the top left, each times its distance, and then that distance.
    pub fn fill(
        &mut self,
        corners: [Vec3; 3],
        near: f32,
        faces: Faces,
        mut draw: impl FnMut(Fragment<'_>),
    ) -> Result<()> {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3());
        let edges = glam::DMat3::from_cols(b.cross(c), c.cross(a), a.cross(b)).transpose();
        let volume = a.dot(b.cross(c));
        let is_front = volume < 0.0;
        if !volume.is_normal() || !(if is_front { faces.front } else { faces.back }) {
            return Ok(());
        }
        // A neighbour's shared edge is this one's exact negative, so no pixel is drawn twice or missed.
        let edges = edges * volume.signum();
        let owns_edge =
            edges.x_axis.cmpgt(DVec3::ZERO) | (edges.x_axis.cmpeq(DVec3::ZERO) & edges.y_axis.cmpgt(DVec3::ZERO));

        let size = DVec2::new(self.width as f64, self.height as f64);
        let [low, high] =
            visible_bounds([a, b, c], near.into()).map(|at| at.round().clamp(DVec2::ZERO, size).as_usizevec2());
        let mut fragments = 0;
        self.spend(high.saturating_sub(low).element_product())?;
        for y in low.y..high.y {
            let row = edges.y_axis * (y as f64 + 0.5) + edges.z_axis;
            for x in low.x..high.x {
                let sides = edges.x_axis * (x as f64 + 0.5) + row;
                if !(sides.cmpgt(DVec3::ZERO) | (sides.cmpeq(DVec3::ZERO) & owns_edge)).all() {
                    continue;
                }
                let (index, nearness) = (y * self.width + x, (sides.element_sum() / volume.abs()) as f32);
                if nearness < self.nearness[index] || nearness * near > 1.0 {
                    continue;
                }
                let neighbours = [sides, sides + edges.x_axis, sides + edges.y_axis];
                fragments += 1;
                draw(Fragment {
                    x,
                    y,
                    weights: neighbours.map(|sides| (sides * sides.element_sum().recip()).as_vec3()),
                    is_front,
                    color: &mut self.colors[index],
                    nearness,
                    stored_nearness: &mut self.nearness[index],
                });
            }
        }
        self.spend(fragments * TESTS_PER_FRAGMENT)
    }

    fn spend(&mut self, tests: usize) -> Result<()> {
        ensure!(tests <= self.tests_left, LimitExceeded, "the triangles cover the picture too many times over");
        self.tests_left -= tests;
        Ok(())
    }

    /// Each square of `samples` by `samples` pixels, averaged into one.
    pub fn resolve(&self, samples: usize) -> Vec<Vec4> {
        let (width, weight) = (self.width / samples, 1.0 / (samples * samples) as f32);
        let mean = |index: usize| {
            let row = |row: usize| {
                &self.colors[(index / width * samples + row) * self.width + index % width * samples..][..samples]
            };
            (0..samples).flat_map(row).sum::<Vec4>() * weight
        };
        (0..width * (self.height / samples)).map(mean).collect()
    }

    /// Empties it, but does not forget how much has been drawn.
    pub fn clear(&mut self) {
        self.colors.fill(Vec4::ZERO);
        self.nearness.fill(0.0);
    }
}

/// The lowest and highest pixel coordinates of the part of a triangle that is no nearer than `near`.
fn visible_bounds([a, b, c]: [DVec3; 3], near: f64) -> [DVec2; 2] {
    let (mut low, mut high) = (DVec2::INFINITY, DVec2::NEG_INFINITY);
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
    /// Lays a linear colour with straight alpha over it.
    pub fn cover(self, color: Vec4, writes_depth: bool) {
        // Unlike `clamp`, this turns NaN into 0.
        let color = Vec4::select(color.cmpgt(Vec4::ZERO), color.min(Vec4::ONE), Vec4::ZERO);
        let color = to_srgb(color);
        *self.color = self.color.lerp(color.with_w(1.0), color.w);
        if writes_depth {
            *self.stored_nearness = self.nearness;
        }
    }
}

/// Alpha stays as it is.
pub(crate) fn to_srgb(linear: Vec4) -> Vec4 {
    linear.truncate().map(linear_to_srgb).extend(linear.w)
}

pub(crate) fn to_bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|level| (level * 255.0).round() as u8)
}
