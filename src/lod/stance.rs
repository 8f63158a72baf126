//! Where a body is and how it holds itself: all that a distant avatar's picture needs.

use glam::{Quat, Vec3};

/// Hips that are lower than at rest by more than so many legs are not standing.
const SITTING_DROP: f32 = 0.2;
/// The cosine of the spine's tilt past which a body that is not standing lies.
const LYING_TILT: f32 = 0.5;
/// A head that is lower than this fraction of its standing height belongs to a body that lies.
const LYING_HEAD: f32 = 0.35;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attitude {
    Standing,
    /// Or crouching, or kneeling.
    Sitting,
    Lying,
}

/// Within the play space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stance {
    /// On the floor, under the hips.
    pub position: Vec3,
    /// Of the hips, above where they are at rest, in legs.
    pub rise: f32,
    /// Of the hips, away from the T-pose. It is no `Quat`, which would pad every avatar's state.
    rotation: [f32; 4],
    /// Whether a seat holds it, however high.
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

    /// From the head alone. `height` is the head's, and `leg` the hips' at rest, as fractions of the head's when it stands.
    pub fn under_head(position: Vec3, rotation: Quat, height: f32, leg: f32) -> Self {
        if height < LYING_HEAD {
            return Self::new(position, height / leg - 1.0, rotation);
        }
        let heading = Quat::from_rotation_y(crate::math::yaw(crate::math::ahead(rotation)));
        Self::new(position, ((height - 1.0) / leg).max(-1.0), heading)
    }

    pub fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    pub fn attitude(&self) -> Attitude {
        if !self.is_seated && self.rise > -SITTING_DROP {
            Attitude::Standing
        } else if (self.rotation() * Vec3::Y).y < LYING_TILT {
            Attitude::Lying
        } else {
            Attitude::Sitting
        }
    }
}
