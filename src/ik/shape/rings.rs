//! A solid as a radius map in cylindrical coordinates: a stack of horizontal rings about a vertical axis, each with a
//! radius in 16 directions, or *sectors*.
//!
//! It is fitted by slicing the mesh at each ring and casting rays outward from the axis, so a few large triangles do as
//! well as many small ones. Holes are then bridged, and spikes cut. Unlike ellipsoids, it follows a hat, a skirt or a
//! backpack.
//!
//! A sphere is tested by bilinear interpolation of the four radii around its centre. The radial gap, divided by the
//! length of its gradient, is a first-order estimate of the signed distance.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, TAU};
use std::sync::LazyLock;

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{FloatExt, Vec2, Vec3, Vec3A, Vec3Swizzles};

use crate::math::MIN_LENGTH;
use crate::math::simd::Level;

/// The number of rings. The first and the last have no radius, and close the ends.
const RINGS: usize = 18;
/// The number of rays in a ring, which fills one SIMD vector. Sector 0 is along +X, and a quarter of the way round is
/// +Z.
const SECTORS: usize = 16;
/// The widest hole in a ring that is bridged, in sectors. The arms leave such holes in a trunk.
const WIDEST_HOLE: usize = 5;
/// The greatest factor on Z, which keeps it finite for a solid that is flat.
const MAX_Z_SCALE: f32 = 6.0;
/// The limit on the gradient's length in a contact. On a steep slope, a touching sphere is many radii from the surface
/// along its ring, and this bounds how far a test must look.
const MAX_SLOPE: f32 = 4.0;

/// The X and Z of each sector's ray.
static RAYS: LazyLock<[[f32; SECTORS]; 2]> = LazyLock::new(|| {
    [f32::cos, f32::sin].map(|part| std::array::from_fn(|sector| part(TAU * sector as f32 / SECTORS as f32)))
});

/// How a sphere overlaps a solid.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    /// The distance that the sphere must move to be clear.
    pub depth: f32,
    /// The unit direction in which it must move.
    pub normal: Vec3,
}

/// One ring as it is seen from the front, in model space.
#[derive(Clone, Copy)]
pub(crate) struct RingOutline {
    pub height: f32,
    /// The ring's extent along X, through the axis.
    pub width: f32,
    /// The Z of the ring's front.
    pub front: f32,
}

/// A solid in the T-pose, in model space.
#[derive(Clone, Debug)]
pub(crate) struct RingStack {
    /// The point of the axis at the lowest ring.
    base: Vec3,
    /// The height from one ring to the next.
    spacing: f32,
    /// The factor on Z that makes the solid about as deep as it is wide, so that the rays meet a flat one evenly. Radii
    /// are measured after it.
    z_scale: f32,
    radii: [[f32; SECTORS]; RINGS],
    /// The greatest radius of each ring and the next, for rejecting a sphere early.
    widest: [f32; RINGS - 1],
}

impl RingStack {
    /// A stack whose radii are all zero, from the height of `base` up to `top`. `aspect` is the solid's width over its
    /// depth.
    pub fn empty(base: Vec3, top: f32, aspect: f32) -> Self {
        let spacing = ((top - base.y) / (RINGS - 1) as f32).max(MIN_LENGTH);
        let z_scale = if aspect > 1.0 { aspect.min(MAX_Z_SCALE) } else { 1.0 };
        Self { base, spacing, z_scale, radii: [[0.0; SECTORS]; RINGS], widest: [0.0; RINGS - 1] }
    }

    /// A column of ellipses. `half_size` gives their X and Z radii, by the fraction of the way up.
    pub fn of_ellipses(base: Vec3, top: f32, half_size: impl Fn(f32) -> Vec2) -> Self {
        let mut stack = Self::empty(base, top, 1.0);
        for ring in 1..RINGS - 1 {
            let half_size = half_size(ring as f32 / (RINGS - 1) as f32).max(Vec2::splat(MIN_LENGTH));
            stack.radii[ring] = std::array::from_fn(|sector| (ray(sector) / half_size).length().recip());
        }
        stack.update_widest();
        stack
    }

    /// The index of the highest ring that is not above a height.
    #[inline]
    pub fn ring_below(&self, height: f32) -> u8 {
        (((height - self.base.y) / self.spacing) as u8).min(RINGS as u8 - 2)
    }

    /// Widens the rings to hold these triangles, then bridges holes and cuts spikes. `rings` has [`Self::ring_below`]
    /// for each point.
    pub fn enclose(&mut self, points: &[Vec3A], rings: &[u8], triangles: &[[u32; 3]]) {
        dispatch!(Level::new(), simd => for triangle in triangles {
            self.slice(simd, triangle.map(|corner| (rings[corner as usize], points[corner as usize])));
        });
        for ring in &mut self.radii {
            bridge_holes(ring);
        }
        self.cut_spikes();
        self.update_widest();
    }

    /// The fraction of the rays that met the mesh.
    pub fn coverage(&self) -> f32 {
        self.radii.as_flattened().iter().filter(|&&radius| radius > 0.0).count() as f32 / (RINGS * SECTORS) as f32
    }

    /// Each ring's outline, from the bottom up.
    pub fn outline(&self) -> impl DoubleEndedIterator<Item = RingOutline> + Clone {
        self.radii.iter().enumerate().map(|(ring, radii)| RingOutline {
            height: self.base.y + ring as f32 * self.spacing,
            width: radii[0] + radii[SECTORS / 2],
            front: self.base.z + radii[SECTORS / 4] / self.z_scale,
        })
    }

    /// The contact of a sphere with the solid, if they overlap. The depth is measured to the surface's tangent plane at
    /// the height of the sphere's centre.
    pub fn contact(&self, center: Vec3, radius: f32) -> Option<Contact> {
        let scale = Vec3::new(1.0, 1.0, self.z_scale);
        let offset = (center - self.base) * scale;
        let ring_coordinate = offset.y / self.spacing;
        let margin = radius / self.spacing;
        let ring = usize::from(self.ring_below(center.y));
        let distance = offset.xz().length();
        let is_within_height = (-margin..(RINGS - 1) as f32 + margin).contains(&ring_coordinate);
        if !is_within_height || distance > self.widest[ring] + MAX_SLOPE * self.z_scale * radius {
            return None;
        }

        // Interpolate the surface's radius between the four nearest rays.
        let sector_coordinate = (fast_atan2(offset.xz()) / TAU + 1.0) * SECTORS as f32;
        let sector = sector_coordinate as usize;
        let ring_t = ring_coordinate - ring as f32;
        let sector_t = sector_coordinate - sector as f32;
        let corners = |ring: usize| [self.radii[ring][sector % SECTORS], self.radii[ring][(sector + 1) % SECTORS]];
        let [below_start, below_end] = corners(ring);
        let [above_start, above_end] = corners(ring + 1);
        let below = below_start.lerp(below_end, sector_t);
        let above = above_start.lerp(above_end, sector_t);
        let surface_radius = below.lerp(above, ring_t);

        // The normal is the gradient of `distance - surface_radius`.
        let outward = offset.with_y(0.0).normalize_or(Vec3::Z);
        let sideways = Vec3::new(-outward.z, 0.0, outward.x);
        let arc_length = distance.max(surface_radius).max(MIN_LENGTH) * TAU / SECTORS as f32;
        let slope = (above - below) / self.spacing;
        let sideways_slope = (below_end - below_start).lerp(above_end - above_start, ring_t) / arc_length;
        let gradient = (outward - sideways * sideways_slope - Vec3::Y * slope) * scale;
        let steepness = gradient.length();
        let depth = (surface_radius - distance) / steepness.min(MAX_SLOPE * self.z_scale) + radius;
        // Where there is no surface, the axis itself is no obstacle.
        let depth = depth.min(2.0 * surface_radius + radius.min(below.max(above)));
        (depth > 0.0).then(|| Contact { depth, normal: gradient / steepness })
    }

    /// Widens each ring that a triangle crosses, by casting the ring's rays at the segment where it does. Each corner
    /// comes with the ring below it.
    #[inline(always)]
    fn slice<S: Simd>(&mut self, simd: S, mut corners: [(u8, Vec3A); 3]) {
        // Sort the corners by ring.
        for (first, second) in [(0, 1), (1, 2), (0, 1)] {
            if corners[first].0 > corners[second].0 {
                corners.swap(first, second);
            }
        }
        let [(low_ring, low), (middle_ring, middle), (high_ring, high)] = corners;
        let ray_x = f32x16::load_array_ref(simd, &RAYS[0]);
        let ray_z = f32x16::load_array_ref(simd, &RAYS[1]);
        for ring in low_ring + 1..=high_ring {
            let height = self.base.y + f32::from(ring) * self.spacing;
            let crossing = |from: Vec3A, to: Vec3A| {
                let point = from.lerp(to, (height - from.y) / (to.y - from.y));
                (point.xz() - self.base.xz()) * Vec2::new(1.0, self.z_scale)
            };
            let a = crossing(low, high);
            let b = if ring > middle_ring { crossing(middle, high) } else { crossing(low, middle) };
            // A ray meets the segment from `a` to `b` if those lie on either side of it.
            let side_a = ray_x * a.y - ray_z * a.x;
            let side_b = ray_x * b.y - ray_z * b.x;
            let distance = f32x16::splat(simd, a.perp_dot(b)) / (side_b - side_a);
            let radii = f32x16::load_array_ref(simd, &self.radii[usize::from(ring)]);
            let is_further = (side_a * side_b).simd_le(0.0) & distance.simd_gt(radii) & distance.simd_lt(f32::INFINITY);
            self.radii[usize::from(ring)] = *is_further.select(distance, radii);
        }
    }

    /// Cuts down each radius that stands out from both of its neighbours, so that an ear, a strap or a brim makes no
    /// lobe.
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

    /// Recomputes `widest` from the radii.
    fn update_widest(&mut self) {
        let widest = self.radii.map(|ring| ring.into_iter().fold(0.0, f32::max));
        self.widest = std::array::from_fn(|ring| widest[ring].max(widest[ring + 1]));
    }
}

fn ray(sector: usize) -> Vec2 {
    Vec2::new(RAYS[0][sector], RAYS[1][sector])
}

/// A direction's angle from +X, as `atan2` gives it but within 0.004 radians. It is continuous across the octants.
fn fast_atan2(direction: Vec2) -> f32 {
    /// The coefficient of the quadratic that approximates the arctangent from 0 to 1.
    const BULGE: f32 = 0.273;
    let size = direction.abs();
    let ratio = size.min_element() / size.max_element().max(f32::MIN_POSITIVE);
    let angle = ratio * (FRAC_PI_4 + BULGE * (1.0 - ratio));
    let angle = if size.y > size.x { FRAC_PI_2 - angle } else { angle };
    let angle = if direction.x < 0.0 { PI - angle } else { angle };
    angle.copysign(direction.y)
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
