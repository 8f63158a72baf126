//! Colliders where they are at one instant.

use glam::{Affine3A, Vec3A};

use super::ColliderShape;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Obstacle {
    /// From `start` along `span`. `reach` is the inverse of the span's squared length, or 0 for a sphere.
    Capsule {
        start: Vec3A,
        span: Vec3A,
        reach: f32,
        radius: f32,
        inside: bool,
    },
    Plane {
        point: Vec3A,
        normal: Vec3A,
    },
}

impl Obstacle {
    pub fn sphere(start: Vec3A, radius: f32) -> Self {
        Self::Capsule { start, span: Vec3A::ZERO, reach: 0.0, radius, inside: false }
    }

    /// As VRM has it, a radius does not follow its bone's scale. It does follow the avatar's.
    pub(super) fn new(matrix: &Affine3A, offset: Vec3A, shape: &ColliderShape, scale: f32) -> Self {
        let start = matrix.transform_point3a(offset);
        match *shape {
            ColliderShape::Capsule { tail, radius, inside } => {
                let span = matrix.transform_vector3a(Vec3A::from(tail) - offset);
                let reach = Some(span.length_squared()).filter(|&square| square > 1e-12).map_or(0.0, f32::recip);
                Self::Capsule { start, span, reach, radius: radius * scale, inside }
            }
            ColliderShape::Plane { normal } => Self::Plane {
                point: start,
                normal: (matrix.matrix3.inverse().transpose() * Vec3A::from(normal)).normalize_or_zero(),
            },
        }
    }

    /// The move that takes a ball clear of it, if they touch.
    #[inline]
    pub(super) fn push(&self, ball: Vec3A, ball_radius: f32) -> Option<Vec3A> {
        match *self {
            Self::Capsule { start, span, reach, radius, inside } => {
                let away = ball - start - span * ((ball - start).dot(span) * reach).clamp(0.0, 1.0);
                let limit = if inside { radius - ball_radius } else { radius + ball_radius }.max(0.0);
                ((away.length_squared() < limit * limit) != inside).then(|| away.normalize_or_zero() * limit - away)
            }
            Self::Plane { point, normal } => {
                Some((ball - point).dot(normal) - ball_radius).filter(|&gap| gap < 0.0).map(|gap| normal * -gap)
            }
        }
    }
}
