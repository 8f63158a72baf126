//! Colliders placed for one instant, and how they push the spheres of eight spring tails.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use super::ColliderShape;
use crate::math::lanes::Vec3x8;
use crate::math::{Capsule, Transform};

/// A capsule whose squared length is less than this is a sphere.
const MIN_LENGTH_SQUARED: f32 = 1e-12;
/// The most of the host's colliders that push one avatar's springs.
const MAX_HOST_COLLIDERS: usize = 8;

/// A collider at one instant, relative to the avatar's root.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    Sphere {
        center: Vec3,
        radius: f32,
    },
    /// A capsule from `start` to `start + span`. `inside` keeps tails in, not out. If it has no length,
    /// `inverse_length_squared` is 0, which makes it a sphere.
    Capsule {
        start: Vec3,
        span: Vec3,
        inverse_length_squared: f32,
        radius: f32,
        inside: bool,
    },
    Plane {
        point: Vec3,
        normal: Vec3,
    },
}

/// Picks the nearest of the host's colliders that are within `reach` of `center`, and makes them relative to `root`.
///
/// The arguments are in the world. The colliders keep the host's order.
pub(crate) fn nearest_colliders(
    colliders: &[Capsule],
    root: &Transform,
    center: Vec3,
    reach: f32,
) -> impl Iterator<Item = Obstacle> + use<> {
    let mut nearest = SmallVec::<[(f32, Capsule); MAX_HOST_COLLIDERS + 1]>::new();
    for collider in colliders {
        let distance = collider.distance(center);
        if distance < reach {
            nearest.push((distance, *collider));
        }
        if nearest.len() > MAX_HOST_COLLIDERS {
            let furthest = (0..nearest.len()).max_by(|&a, &b| nearest[a].0.total_cmp(&nearest[b].0));
            nearest.remove(furthest.unwrap_or(0));
        }
    }
    let world_to_root = root.affine().inverse();
    nearest.into_iter().map(move |(_, Capsule { start, end, radius })| {
        Obstacle::new(&world_to_root, start, &ColliderShape::Capsule { tail: end.into(), radius, inside: false }, 1.0)
    })
}

impl Obstacle {
    /// Whether the obstacle may overlap the box with these corners.
    pub(super) fn is_near(&self, [low, high]: [Vec3; 2]) -> bool {
        match *self {
            Self::Sphere { center, radius } => center.max(low).min(high).distance(center) < radius,
            Self::Capsule { start, span, radius, .. } => {
                let [capsule_low, capsule_high] = Capsule { start, end: start + span, radius }.bounds();
                capsule_low.cmplt(high).all() && capsule_high.cmpgt(low).all()
            }
            Self::Plane { .. } => true,
        }
    }

    /// Places a collider by its bone's matrix. As VRM specifies, a radius ignores the bone's scale. It is multiplied by
    /// the avatar's, `scale`.
    #[inline]
    pub(super) fn new(matrix: &Affine3A, offset: Vec3, shape: &ColliderShape, scale: f32) -> Self {
        let start = matrix.transform_point3(offset);
        match *shape {
            ColliderShape::Capsule { tail, radius, inside: false } if offset == tail.into() => {
                Self::Sphere { center: start, radius: radius * scale }
            }
            ColliderShape::Capsule { tail, radius, inside } => {
                let span = matrix.transform_vector3(Vec3::from(tail) - offset);
                let length_squared = span.length_squared();
                let inverse_length_squared =
                    if length_squared > MIN_LENGTH_SQUARED { length_squared.recip() } else { 0.0 };
                Self::Capsule { start, span, inverse_length_squared, radius: radius * scale, inside }
            }
            ColliderShape::Plane { normal } => Self::Plane {
                point: start,
                normal: (matrix.matrix3.inverse().transpose() * Vec3::from(normal)).normalize_or_zero(),
            },
        }
    }

    /// Tests the tails in `lanes` against the obstacle. Returns the lanes that touch it and the displacements that take
    /// them clear, or `None` if none touch.
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &self,
        simd: S,
        tails: Vec3x8<S>,
        tail_radius: f32x8<S>,
        lanes: mask32x8<S>,
    ) -> Option<(mask32x8<S>, Vec3x8<S>)> {
        // The core is a sphere's centre, or the nearest point of a capsule's segment.
        let (from_core, radius, inside) = match *self {
            Self::Sphere { center, radius } => (tails - Vec3x8::splat(simd, center), radius, false),
            Self::Capsule { start, span, inverse_length_squared, radius, inside } => {
                let from_start = tails - Vec3x8::splat(simd, start);
                let span = Vec3x8::splat(simd, span);
                let t = (from_start.dot(span) * inverse_length_squared).max(0.0).min(1.0);
                (span.mul_add(-t, from_start), radius, inside)
            }
            Self::Plane { point, normal } => {
                let normal = Vec3x8::splat(simd, normal);
                let depth = tail_radius - (tails - Vec3x8::splat(simd, point)).dot(normal);
                let touching = depth.simd_gt(0.0) & lanes;
                return if touching.any_true() { Some((touching, normal * depth)) } else { None };
            }
        };
        let contact_distance = if inside { radius - tail_radius } else { radius + tail_radius }.max(0.0);
        let distance_squared = from_core.dot(from_core);
        let is_within = distance_squared.simd_lt(contact_distance * contact_distance);
        let touching = if inside { !is_within } else { is_within } & lanes;
        if !touching.any_true() {
            return None;
        }
        // A tail that is exactly on the core has no direction to be pushed in, and stays.
        let stretch = distance_squared
            .simd_gt(0.0)
            .select(contact_distance / distance_squared.sqrt() - 1.0, f32x8::splat(simd, 0.0));
        Some((touching, from_core * stretch))
    }
}
