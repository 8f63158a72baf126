//! Angular limits on a joint, and the frame in which they are measured.

use glam::{Quat, Vec3};

use crate::math::{frame, swing_twist};

/// How far a joint may turn from its rest pose, in radians.
///
/// Y runs along the bone, and X is the hinge: a positive angle flexes. That is forward (+Z) for most bones, up
/// for a bone that points forward, and backward for a knee, which is any joint past the first in a chain that
/// hangs down. Y and Z are mirrored on the avatar's right (-X), so one constraint serves both sides. A chain
/// is on the right if, at rest, it ends more than a fiftieth of its length that way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointConstraint {
    /// The least angle about X, Y and Z.
    pub min_angle: [f32; 3],
    /// The greatest angle about X, Y and Z.
    pub max_angle: [f32; 3],
    /// The greatest twist either way. The tighter of this and the Y range holds.
    pub twist_limit: f32,
}

/// Limits for some of a chain's joints.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ConstraintSet {
    /// Each with the index of its bone. Of two for one bone, the first holds.
    pub constraints: Vec<(usize, JointConstraint)>,
}

impl ConstraintSet {
    pub(super) fn get(&self, bone: usize) -> Option<&JointConstraint> {
        self.constraints.iter().find(|entry| entry.0 == bone).map(|entry| &entry.1)
    }
}

impl JointConstraint {
    pub(crate) fn is_usable(&self) -> bool {
        (0..3).all(|axis| self.min_angle[axis] <= self.max_angle[axis]) && self.twist_limit >= 0.0
    }
}

/// A joint's axes at rest.
#[derive(Clone, Copy)]
pub(super) struct JointFrame {
    axes: Quat,
    /// -1 on the avatar's right, else 1.
    mirror: f32,
}

/// The cosine within which a bone counts as running along an axis.
const ALONG_AXIS: f32 = 0.87;

impl JointFrame {
    pub fn new(along: Vec3, is_right: bool, is_first: bool) -> Self {
        let along = along.normalize_or(Vec3::Y);
        let flexes_toward = match along {
            Vec3 { z, .. } if z.abs() > ALONG_AXIS => Vec3::Y,
            Vec3 { y, .. } if y < -ALONG_AXIS && !is_first => Vec3::NEG_Z,
            _ => Vec3::Z,
        };
        Self { axes: frame(along, flexes_toward), mirror: if is_right { -1.0 } else { 1.0 } }
    }

    pub fn hinge(&self) -> Vec3 {
        self.axes * Vec3::X
    }

    /// The nearest allowed rotation to `rotation`, which is relative to the parent and in the rest pose's axes.
    pub fn clamp(&self, rotation: Quat, limits: &JointConstraint) -> Quat {
        let (swing, twist) = swing_twist(self.axes.inverse() * rotation * self.axes, Vec3::Y);
        let swing = swing.to_scaled_axis();
        let mirror = Vec3::new(1.0, self.mirror, self.mirror);
        let mut angles =
            (Vec3::new(swing.x, twist, swing.z) * mirror).max(limits.min_angle.into()).min(limits.max_angle.into());
        angles.y = angles.y.max(-limits.twist_limit).min(limits.twist_limit);
        let Vec3 { x, y, z } =
            angles.clamp(Vec3::splat(-std::f32::consts::PI), Vec3::splat(std::f32::consts::PI)) * mirror;
        (self.axes * Quat::from_scaled_axis(Vec3::new(x, 0.0, z)) * Quat::from_rotation_y(y) * self.axes.inverse())
            .normalize()
    }
}
