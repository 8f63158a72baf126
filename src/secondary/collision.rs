//! Colliders where they are at one instant, and how they push eight spring tails.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{Affine3A, Vec3};
use smallvec::SmallVec;

use super::ColliderShape;
use crate::math::lanes::Vec3x8;
use crate::math::{Capsule, Transform};

/// A capsule whose squared length is less than this is a sphere.
const LEAST_LENGTH_SQUARED: f32 = 1e-12;
/// The most of the host's colliders that one avatar feels.
const MAX_FELT: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    Sphere {
        center: Vec3,
        radius: f32,
    },
    /// From `start` along `span`. `inside` keeps tails in, not out. With no span it is a sphere, and the inverse is 0.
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

/// The nearest of the host's colliders that are within `reach` of a point of the world, in their order, relative to a root.
pub(crate) fn nearest_colliders(
    colliders: &[Capsule],
    root: &Transform,
    center: Vec3,
    reach: f32,
) -> impl Iterator<Item = Obstacle> + use<> {
    let mut felt = SmallVec::<[(f32, Capsule); MAX_FELT + 1]>::new();
    for collider in colliders {
        felt.extend(Some((collider.distance(center), *collider)).filter(|entry| entry.0 < reach));
        if felt.len() > MAX_FELT {
            let furthest = (0..felt.len()).max_by(|&a, &b| felt[a].0.total_cmp(&felt[b].0));
            felt.remove(furthest.unwrap_or(0));
        }
    }
    let inward = root.affine().inverse();
    felt.into_iter().map(move |(_, Capsule { start, end, radius })| {
        Obstacle::new(&inward, start, &ColliderShape::Capsule { tail: end.into(), radius, inside: false }, 1.0)
    })
}

impl Obstacle {
    /// Whether it may reach into a box.
    pub(super) fn is_near(&self, [low, high]: [Vec3; 2]) -> bool {
        match *self {
            Self::Sphere { center, radius } => center.max(low).min(high).distance(center) < radius,
            Self::Capsule { start, span, radius, .. } => {
                let [own_low, own_high] = Capsule { start, end: start + span, radius }.bounds();
                own_low.cmplt(high).all() && own_high.cmpgt(low).all()
            }
            Self::Plane { .. } => true,
        }
    }

    /// As VRM has it, a radius does not follow its bone's scale. It does follow the avatar's.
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
                    if length_squared > LEAST_LENGTH_SQUARED { length_squared.recip() } else { 0.0 };
                Self::Capsule { start, span, inverse_length_squared, radius: radius * scale, inside }
            }
            ColliderShape::Plane { normal } => Self::Plane {
                point: start,
                normal: (matrix.matrix3.inverse().transpose() * Vec3::from(normal)).normalize_or_zero(),
            },
        }
    }

    /// Those of `lanes` whose balls touch it, and the moves that take them clear. `None` if there are none.
    #[inline(always)]
    pub(super) fn push<S: Simd>(
        &self,
        simd: S,
        balls: Vec3x8<S>,
        ball_radius: f32x8<S>,
        lanes: mask32x8<S>,
    ) -> Option<(mask32x8<S>, Vec3x8<S>)> {
        let (away, radius, inside) = match *self {
            Self::Sphere { center, radius } => (balls - Vec3x8::splat(simd, center), radius, false),
            Self::Capsule { start, span, inverse_length_squared, radius, inside } => {
                let (from_start, span) = (balls - Vec3x8::splat(simd, start), Vec3x8::splat(simd, span));
                let along = (from_start.dot(span) * inverse_length_squared).max(0.0).min(1.0);
                (span.mul_add(-along, from_start), radius, inside)
            }
            Self::Plane { point, normal } => {
                let normal = Vec3x8::splat(simd, normal);
                let depth = ball_radius - (balls - Vec3x8::splat(simd, point)).dot(normal);
                let touching = depth.simd_gt(0.0) & lanes;
                return if touching.any_true() { Some((touching, normal * depth)) } else { None };
            }
        };
        let limit = if inside { radius - ball_radius } else { radius + ball_radius }.max(0.0);
        let distance_squared = away.dot(away);
        let is_within = distance_squared.simd_lt(limit * limit);
        let touching = if inside { !is_within } else { is_within } & lanes;
        if !touching.any_true() {
            return None;
        }
        // A ball at the very centre has no way out, and stays.
        let stretch =
            distance_squared.simd_gt(0.0).select(limit / distance_squared.sqrt() - 1.0, f32x8::splat(simd, 0.0));
        Some((touching, away * stretch))
    }
}
