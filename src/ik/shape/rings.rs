//! A solid as a stack of level rings about an upright axis, each with a radius in 16 directions.
//!
//! It is fitted by slicing the mesh at each ring and casting rays outward from the axis, so a few large triangles do as
//! well as many small ones. Unlike ellipsoids, it follows a hat, a skirt or a backpack.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};
use std::sync::LazyLock;

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{FloatExt, Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::math::TINY;
use crate::math::simd::Level;

/// The first and the last ring have no radius, and close the ends.
const RINGS: usize = 18;
const SECTORS: usize = 16;
/// The widest hole in a ring that is bridged, in sectors. The arms leave such holes in a trunk.
const WIDEST_HOLE: usize = 5;
/// The most by which depths are multiplied, for a solid that is very flat.
const MAX_DEEPENING: f32 = 6.0;
/// On a steep slope, a ball that touches is further from the surface along its ring than its own radius, up to so many times.
const MAX_SLOPE: f32 = 4.0;

/// The X and Z of each sector's ray.
static RAYS: LazyLock<[[f32; SECTORS]; 2]> = LazyLock::new(|| {
    [f32::cos, f32::sin].map(|part| std::array::from_fn(|sector| part(TAU * sector as f32 / SECTORS as f32)))
});

/// How to get out of a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub depth: f32,
    /// A unit vector.
    pub normal: Vec3,
}

/// In the T-pose, in model space.
#[derive(Clone, Debug)]
pub(crate) struct RingStack {
    /// The axis, at the lowest ring.
    base: Vec3,
    spacing: f32,
    /// The factor on depths that makes the solid about as deep as it is wide, so that the rays meet a flat one evenly.
    /// Radii are measured after it.
    deepening: f32,
    radii: [[f32; SECTORS]; RINGS],
    /// The greatest radius of each ring and the next.
    widest: [f32; RINGS - 1],
}

impl RingStack {
    /// With no radius, from the height of `base` up to `top`. `aspect` is its width over its depth.
    pub fn empty(base: Vec3, top: f32, aspect: f32) -> Self {
        let spacing = ((top - base.y) / (RINGS - 1) as f32).max(TINY);
        let deepening = if aspect > 1.0 { aspect.min(MAX_DEEPENING) } else { 1.0 };
        Self { base, spacing, deepening, radii: [[0.0; SECTORS]; RINGS], widest: [0.0; RINGS - 1] }
    }

    /// A column of ellipses. `half_size` gives their X and Z radii, by the fraction of the way up.
    pub fn of_ellipses(base: Vec3, top: f32, half_size: impl Fn(f32) -> Vec2) -> Self {
        let mut stack = Self::empty(base, top, 1.0);
        for ring in 1..RINGS - 1 {
            let half_size = half_size(ring as f32 / (RINGS - 1) as f32).max(Vec2::splat(TINY));
            stack.radii[ring] = std::array::from_fn(|sector| (ray(sector) / half_size).length().recip());
        }
        stack.measure();
        stack
    }

    /// The index of the highest ring that is not above a height.
    #[inline]
    pub fn ring_below(&self, height: f32) -> u8 {
        (((height - self.base.y) / self.spacing) as u8).min(RINGS as u8 - 2)
    }

    /// Widens the rings to hold these triangles, and mends them. `rings` has [`Self::ring_below`] for each point.
    pub fn enclose(&mut self, points: &[Vec3A], rings: &[u8], triangles: &[[u32; 3]]) {
        dispatch!(Level::new(), simd => for triangle in triangles {
            self.slice(simd, triangle.map(|corner| (rings[corner as usize], points[corner as usize])));
        });
        for ring in &mut self.radii {
            bridge_holes(ring);
        }
        self.cut_spikes();
        self.measure();
    }

    /// The fraction of its rays that met the mesh.
    pub fn coverage(&self) -> f32 {
        self.radii.as_flattened().iter().filter(|&&radius| radius > 0.0).count() as f32 / (RINGS * SECTORS) as f32
    }

    /// Each ring's height, its width, and the Z of its front, from the bottom up.
    pub fn outline(&self) -> impl DoubleEndedIterator<Item = (f32, f32, f32)> + Clone {
        self.radii.iter().enumerate().map(|(ring, radii)| {
            let height = self.base.y + ring as f32 * self.spacing;
            (height, radii[0] + radii[SECTORS / 2], self.base.z + radii[SECTORS / 4] / self.deepening)
        })
    }

    /// Where a ball overlaps it. The depth is the distance to the tangent plane of the surface that is level with the ball.
    pub fn contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let deepen = Vec3::new(1.0, 1.0, self.deepening);
        let offset = (center - self.base) * deepen;
        let height = offset.y / self.spacing;
        let margin = radius / self.spacing;
        let (ring, distance) = (usize::from(self.ring_below(center.y)), offset.xz().length());
        let is_level = (-margin..(RINGS - 1) as f32 + margin).contains(&height);
        if !is_level || distance > self.widest[ring] + MAX_SLOPE * self.deepening * radius {
            return None;
        }
        let around = (angle_of(offset.xz()) / TAU + 1.0) * SECTORS as f32;
        let sector = around as usize;
        let (up, across) = (height - ring as f32, around - sector as f32);
        let corners = |ring: usize| [self.radii[ring][sector % SECTORS], self.radii[ring][(sector + 1) % SECTORS]];
        let ([a, b], [c, d]) = (corners(ring), corners(ring + 1));
        let (below, above) = (a.lerp(b, across), c.lerp(d, across));
        let surface = below.lerp(above, up);

        // The gradient of the distance from the axis less the surface's.
        let outward = offset.with_y(0.0).normalize_or(Vec3::Z);
        let sideways = Vec3::new(-outward.z, 0.0, outward.x);
        let arc_length = distance.max(surface).max(TINY) * TAU / SECTORS as f32;
        let slope = (above - below) / self.spacing;
        let gradient = (outward - sideways * ((b - a).lerp(d - c, up) / arc_length) - Vec3::Y * slope) * deepen;
        let steepness = gradient.length();
        let depth = (surface - distance) / steepness.min(MAX_SLOPE * self.deepening) + radius;
        // Where there is no surface, the axis itself is no obstacle.
        let depth = depth.min(2.0 * surface + radius.min(below.max(above)));
        (depth > 0.0).then(|| Contact { depth, normal: gradient / steepness })
    }

    /// Casts the rays of each ring that a triangle crosses at it.
    #[inline(always)]
    fn slice<S: Simd>(&mut self, simd: S, mut corners: [(u8, Vec3A); 3]) {
        for (first, second) in [(0, 1), (1, 2), (0, 1)] {
            if corners[first].0 > corners[second].0 {
                corners.swap(first, second);
            }
        }
        let [low, middle, high] = corners;
        let (ray_x, ray_z) = (f32x16::load_array_ref(simd, &RAYS[0]), f32x16::load_array_ref(simd, &RAYS[1]));
        for ring in low.0 + 1..=high.0 {
            let height = self.base.y + f32::from(ring) * self.spacing;
            let crossing = |from: Vec3A, to: Vec3A| {
                (from.lerp(to, (height - from.y) / (to.y - from.y)).xz() - self.base.xz())
                    * Vec2::new(1.0, self.deepening)
            };
            let a = crossing(low.1, high.1);
            let b = if ring > middle.0 { crossing(middle.1, high.1) } else { crossing(low.1, middle.1) };
            // A ray meets the segment from `a` to `b` if those lie on either side of it.
            let (side_a, side_b) = (ray_x * a.y - ray_z * a.x, ray_x * b.y - ray_z * b.x);
            let distance = f32x16::splat(simd, a.perp_dot(b)) / (side_b - side_a);
            let radii = f32x16::load_array_ref(simd, &self.radii[usize::from(ring)]);
            let is_further = (side_a * side_b).simd_le(0.0) & distance.simd_gt(radii) & distance.simd_lt(f32::INFINITY);
            self.radii[usize::from(ring)] = *is_further.select(distance, radii);
        }
    }

    /// Cuts down each radius that stands out from both of its neighbours, so that an ear, a strap or a brim makes no lobe.
    fn cut_spikes(&mut self) {
        let radii = self.radii;
        for ring in 1..RINGS - 1 {
            for sector in 0..SECTORS {
                let beside = radii[ring][(sector + 1) % SECTORS].max(radii[ring][(sector + SECTORS - 1) % SECTORS]);
                let above_or_below = radii[ring - 1][sector].max(radii[ring + 1][sector]);
                self.radii[ring][sector] = radii[ring][sector].min(beside).min(above_or_below);
            }
        }
    }

    fn measure(&mut self) {
        let widest = self.radii.map(|ring| ring.into_iter().fold(0.0, f32::max));
        self.widest = std::array::from_fn(|ring| widest[ring].max(widest[ring + 1]));
    }
}

fn ray(sector: usize) -> Vec2 {
    Vec2::new(RAYS[0][sector], RAYS[1][sector])
}

/// `atan2` within 0.004 radians, and continuous.
fn angle_of(direction: Vec2) -> f32 {
    /// Rajan and others' coefficient for the arctangent from 0 to 1.
    const BULGE: f32 = 0.273;
    let size = direction.abs();
    let ratio = size.min_element() / size.max_element().max(f32::MIN_POSITIVE);
    let angle = ratio * (FRAC_PI_4 + BULGE * (1.0 - ratio));
    let angle = if size.y > size.x { FRAC_PI_2 - angle } else { angle };
    (if direction.x < 0.0 { PI - angle } else { angle }).copysign(direction.y)
}

/// Interpolates across each short run of rays that met nothing.
fn bridge_holes(radii: &mut [f32; SECTORS]) {
    for edge in 0..SECTORS {
        let at = |steps: usize| (edge + steps) % SECTORS;
        if radii[edge] > 0.0
            && let Some(width) = (1..=WIDEST_HOLE + 1).find(|&steps| radii[at(steps)] > 0.0)
        {
            for steps in 1..width {
                radii[at(steps)] = radii[edge].lerp(radii[at(width)], steps as f32 / width as f32);
            }
        }
    }
}
