//! What trackers leave open about a body, as a rule or the learned model estimates it.

use glam::{FloatExt, Quat, Vec3};

use crate::math::wrapped;

/// The most of each part that the learned model decides. On people whom it never saw, a mix with the rule does best.
const HIPS_SHARE: f32 = 0.85;
const SPINE_SHARE: f32 = 0.7;
const SHOULDER_SHARE: f32 = 0.9;
const ELBOW_SHARE: f32 = 0.7;

/// Where an untracked foot would like to be.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootWish {
    /// The ankle's place over the ground when the foot is flat. Y is the lift.
    pub place: Vec3,
    pub yaw: f32,
    /// Positive raises the heel, and negative the toes.
    pub pitch: f32,
    /// How likely it is to be on the ground.
    pub contact: f32,
}

/// Angles are radians, and places are in the play space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Posture {
    pub hips: Quat,
    /// Rotation vectors of spine, chest, upper chest and neck, each relative to the hips.
    pub spine: [Vec3; 4],
    /// Rotation vectors, relative to the upper chest.
    pub shoulders: [Vec3; 2],
    /// How far each joint is swung around its limb's line from its natural side, mirrored on the right.
    pub elbows: [f32; 2],
    pub knees: [f32; 2],
    /// The most that a tracked foot's roll swings its knee.
    pub knee_roll: f32,
    pub feet: [FootWish; 2],
}

impl Posture {
    /// Moves the body toward the learned posture `other` by `share`, and the feet by `feet_share`.
    pub fn blend(&mut self, other: &Self, share: f32, feet_share: f32) {
        self.hips = self.hips.lerp(other.hips, share * HIPS_SHARE);
        self.knee_roll = self.knee_roll.lerp(other.knee_roll, share);
        for (own, other) in self.spine.iter_mut().zip(other.spine) {
            *own = own.lerp(other, share * SPINE_SHARE);
        }
        for side in 0..2 {
            self.shoulders[side] = self.shoulders[side].lerp(other.shoulders[side], share * SHOULDER_SHARE);
            self.elbows[side] = self.elbows[side].lerp(other.elbows[side], share * ELBOW_SHARE);
            self.knees[side] = self.knees[side].lerp(other.knees[side], share);
            let (own, other) = (&mut self.feet[side], other.feet[side]);
            own.place = own.place.lerp(other.place, feet_share);
            own.yaw += wrapped(other.yaw - own.yaw) * feet_share;
            own.pitch = own.pitch.lerp(other.pitch, feet_share);
            own.contact = own.contact.lerp(other.contact, feet_share);
        }
    }
}
