//! A coarse pose, the position and rotation of the hips, which is all that a billboard or a dot needs.

use glam::{Quat, Vec3};

/// A body is not standing if its hips are this many leg lengths or more below their height at rest.
const SITTING_DROP: f32 = 0.2;
/// A body that is not standing is lying if the cosine of its tilt from upright is below this: 60 degrees.
const LYING_COSINE: f32 = 0.5;
/// A body is lying if its head is below this fraction of the head's standing height.
const LYING_HEAD_HEIGHT: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyPosture {
    Standing,
    /// Sitting, crouching or kneeling.
    Sitting,
    Lying,
}

/// Where the hips are within the play space, and how they are rotated.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// The point on the floor under the hips.
    pub position: Vec3,
    /// The height of the hips above their height at rest, in leg lengths.
    pub rise: f32,
    /// The hips' rotation from the T-pose. It is stored as an array because a `Quat`'s alignment would pad every
    /// avatar's state.
    rotation: [f32; 4],
    /// Whether the avatar is in a seat, and so is not standing however high its hips are.
    pub is_seated: bool,
}

impl Default for Stance {
    fn default() -> Self {
        Self::new(Vec3::ZERO, 0.0, Quat::IDENTITY)
    }
}

impl Stance {
    pub fn new(position: Vec3, rise: f32, rotation: Quat) -> Self {
        Self { position: position.with_y(0.0), rise, rotation: rotation.into(), is_seated: false }
    }

    /// Estimates the stance from the head's position and rotation alone.
    ///
    /// `head_height` is the head's current height and `leg_length` is the hips' height at rest, both as fractions of
    /// the head's standing height.
    pub fn under_head(position: Vec3, rotation: Quat, head_height: f32, leg_length: f32) -> Self {
        if head_height < LYING_HEAD_HEIGHT {
            // A lying body has its hips as high as its head, and rotated as the head is.
            return Self::new(position, head_height / leg_length - 1.0, rotation);
        }
        // An upright body has its hips lowered by as much as its head is, down to the floor at most.
        let heading = Quat::from_rotation_y(crate::math::yaw(crate::math::heading_vector(rotation)));
        Self::new(position, ((head_height - 1.0) / leg_length).max(-1.0), heading)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub fn posture(&self) -> BodyPosture {
        if !self.is_seated && self.rise > -SITTING_DROP {
            BodyPosture::Standing
        } else if (self.rotation() * Vec3::Y).y < LYING_COSINE {
            BodyPosture::Lying
        } else {
            BodyPosture::Sitting
        }
    }
}
