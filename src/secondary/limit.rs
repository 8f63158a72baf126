//! `VRMC_springBone_limit`: the directions in which a spring joint's tail may point.

use glam::{Quat, Vec3};

use crate::math::{are_bounded, unit_quat};

/// The directions that a limit allows, in the limit's frame, where +Y is the middle of them. Angles are radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LimitShape {
    /// Within `angle` of +Y.
    Cone { angle: f32 },
    /// Rotated only about X, by up to `angle` each way.
    Hinge { angle: f32 },
    /// Rotated about X by up to `pitch` each way, and toward ±X by up to `yaw`.
    Spherical { pitch: f32, yaw: f32 },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SwingLimit {
    pub shape: LimitShape,
    /// The rotation, xyzw, of the limit's +Y away from the tail's direction at rest.
    pub rotation: [f32; 4],
}

impl SwingLimit {
    pub fn is_usable(&self) -> bool {
        let angles = match self.shape {
            LimitShape::Cone { angle } | LimitShape::Hinge { angle } => [angle; 2],
            LimitShape::Spherical { pitch, yaw } => [pitch, yaw],
        };
        are_bounded(&angles) && angles.iter().all(|&angle| angle >= 0.0) && unit_quat(self.rotation).is_some()
    }

    /// The rotation from the limit's frame to the bone's. `axis` is the tail's unit direction at rest, in the bone's
    /// frame.
    pub fn frame(&self, axis: Vec3) -> Quat {
        // This is the shortest arc from +Y to `axis`. For -Y there is none, and the specification picks 180° about X.
        let to_axis = unit_quat([axis.z, 0.0, -axis.x, 1.0 + axis.y]).filter(|_| axis.y > -1.0 + f32::EPSILON);
        to_axis.unwrap_or(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)) * unit_quat(self.rotation).unwrap_or_default()
    }
}

impl LimitShape {
    /// Clamps a unit direction in the limit's frame to those that the limit allows.
    pub fn clamp(self, direction: Vec3) -> Vec3 {
        let from_angles = |pitch: f32, yaw: f32| Vec3::new(yaw.sin(), yaw.cos() * pitch.cos(), yaw.cos() * pitch.sin());
        let pitch_within = |limit: f32| direction.z.atan2(direction.y).clamp(-limit, limit);
        match self {
            Self::Cone { angle } if direction.angle_between(Vec3::Y) <= angle => direction,
            Self::Cone { angle } => direction.with_y(0.0).normalize_or(Vec3::Z) * angle.sin() + Vec3::Y * angle.cos(),
            Self::Hinge { angle } => from_angles(pitch_within(angle), 0.0),
            Self::Spherical { pitch, yaw } => {
                from_angles(pitch_within(pitch), direction.x.clamp(-1.0, 1.0).asin().clamp(-yaw, yaw))
            }
        }
    }
}
