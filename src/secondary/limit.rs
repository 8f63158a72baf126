//! `VRMC_springBone_limit`: the directions in which a spring joint's tail may point.

use glam::{Quat, Vec3};

use crate::math::{bounded, unit_quat};

/// In the limit's frame, where the tail at rest is along +Y. Angles are radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LimitShape {
    Cone {
        angle: f32,
    },
    /// It swings only about X.
    Hinge {
        angle: f32,
    },
    /// Pitch is about X, and yaw toward it.
    Spherical {
        pitch: f32,
        yaw: f32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SwingLimit {
    pub shape: LimitShape,
    /// Turns the limit away from the tail at rest.
    pub rotation: [f32; 4],
}

impl SwingLimit {
    pub fn is_usable(&self) -> bool {
        let angles = match self.shape {
            LimitShape::Cone { angle } | LimitShape::Hinge { angle } => [angle; 2],
            LimitShape::Spherical { pitch, yaw } => [pitch, yaw],
        };
        bounded(&angles) && angles.iter().all(|&angle| angle >= 0.0) && unit_quat(self.rotation).is_some()
    }

    /// Takes the limit's frame to the bone's, whose tail at rest lies along the unit vector `axis`.
    pub fn frame(&self, axis: Vec3) -> Quat {
        // The specification picks half a turn about X where there is no shortest rotation.
        let to_axis = unit_quat([axis.z, 0.0, -axis.x, 1.0 + axis.y]).filter(|_| axis.y > -1.0 + f32::EPSILON);
        to_axis.unwrap_or(Quat::from_xyzw(1.0, 0.0, 0.0, 0.0)) * unit_quat(self.rotation).unwrap_or_default()
    }
}

impl LimitShape {
    /// The unit direction that is allowed in place of one.
    pub fn clamp(self, direction: Vec3) -> Vec3 {
        let from_angles = |pitch: f32, yaw: f32| Vec3::new(yaw.sin(), yaw.cos() * pitch.cos(), yaw.cos() * pitch.sin());
        let pitch_within = |most: f32| direction.z.atan2(direction.y).clamp(-most, most);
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
