//! Angular limits on a joint, and the axes in which they are measured.
//!
//! A rotation is clamped by swing-twist decomposition: the twist about the bone and the two components of the swing's
//! rotation vector are each clamped to a range.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::math::{rotation_from_y_z, swing_twist};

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
    /// Pairs of a bone's index in the chain and its limits. If a bone is listed twice, the first entry holds.
    pub constraints: Vec<(usize, JointConstraint)>,
}

impl ConstraintSet {
    pub(super) fn get(&self, bone: usize) -> Option<&JointConstraint> {
        self.constraints.iter().find(|(limited_bone, _)| *limited_bone == bone).map(|(_, limits)| limits)
    }
}

impl JointConstraint {
    /// Whether every range is in order, and no limit is NaN.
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

/// A bone counts as running along an axis within this cosine, 30 degrees, which allows for rest poses that are not
/// quite square.
const ALONG_AXIS_COSINE: f32 = 0.87;

impl JointFrame {
    /// The axes of a joint whose bone runs `along` at rest. A bone that hangs down flexes backward like a knee, unless
    /// `is_chain_root` says that it is the root of its chain.
    pub fn new(along: Vec3, is_right: bool, is_chain_root: bool) -> Self {
        let along = along.normalize_or(Vec3::Y);
        let flexes_toward = match along {
            Vec3 { z, .. } if z.abs() > ALONG_AXIS_COSINE => Vec3::Y,
            Vec3 { y, .. } if y < -ALONG_AXIS_COSINE && !is_chain_root => Vec3::NEG_Z,
            _ => Vec3::Z,
        };
        Self { axes: rotation_from_y_z(along, flexes_toward), mirror: if is_right { -1.0 } else { 1.0 } }
    }

    /// The unit axis about which the joint flexes, at rest.
    pub fn hinge(&self) -> Vec3 {
        self.axes * Vec3::X
    }

    /// Clamps `rotation` to the limits. It is relative to the parent, and in the rest pose's axes.
    pub fn clamp(&self, rotation: Quat, limits: &JointConstraint) -> Quat {
        let (swing, twist) = swing_twist(self.axes.inverse() * rotation * self.axes, Vec3::Y);
        let swing = swing.to_scaled_axis();
        let mirror = Vec3::new(1.0, self.mirror, self.mirror);
        let angles = Vec3::new(swing.x, twist, swing.z) * mirror;
        let mut angles = angles.max(limits.min_angle.into()).min(limits.max_angle.into());
        angles.y = angles.y.max(-limits.twist_limit).min(limits.twist_limit);
        let angles = angles.clamp(Vec3::splat(-PI), Vec3::splat(PI)) * mirror;

        let swing = Quat::from_scaled_axis(Vec3::new(angles.x, 0.0, angles.z));
        let twist = Quat::from_rotation_y(angles.y);
        (self.axes * swing * twist * self.axes.inverse()).normalize()
    }
}
