//! What trackers leave open about a body, as the rule or the learned model estimates it.

use glam::{FloatExt, Quat, Vec3};

use crate::math::wrapped;

/// The most of each part that the learned model decides. On people whom it never saw, a mix with the rule does best.
const HIPS_WEIGHT: f32 = 0.85;
const SPINE_WEIGHT: f32 = 0.7;
const SHOULDER_WEIGHT: f32 = 0.9;
const ELBOW_WEIGHT: f32 = 0.7;

/// Where an untracked foot should be. The gait decides when it steps there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootTarget {
    /// The ankle's position over the ground when the foot is flat. Y is the lift.
    pub position: Vec3,
    pub yaw: f32,
    /// Positive raises the heel, and negative the toes.
    pub pitch: f32,
    /// How likely it is to be on the ground.
    pub contact: f32,
}

/// How far the learned model is believed, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct LearnedWeights {
    pub body: f32,
    pub feet: f32,
}

/// Angles are radians, and positions are in the play space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Posture {
    pub hips: Quat,
    /// Rotation vectors of spine, chest, upper chest and neck, each relative to the hips.
    pub spine: [Vec3; 4],
    /// Rotation vectors, relative to the upper chest.
    pub shoulders: [Vec3; 2],
    /// Swivels: how far each joint is swung around its limb's line from its natural side, mirrored on the right.
    pub elbows: [f32; 2],
    pub knees: [f32; 2],
    /// The most that a tracked foot's roll swivels its knee.
    pub knee_roll: f32,
    pub feet: [FootTarget; 2],
}

impl Posture {
    /// Moves toward the learned posture.
    pub fn blend(&mut self, learned: &Self, LearnedWeights { body, feet }: LearnedWeights) {
        self.hips = self.hips.lerp(learned.hips, body * HIPS_WEIGHT);
        self.knee_roll = self.knee_roll.lerp(learned.knee_roll, body);
        for (bone, learned) in self.spine.iter_mut().zip(learned.spine) {
            *bone = bone.lerp(learned, body * SPINE_WEIGHT);
        }
        for side in 0..2 {
            self.shoulders[side] = self.shoulders[side].lerp(learned.shoulders[side], body * SHOULDER_WEIGHT);
            self.elbows[side] = self.elbows[side].lerp(learned.elbows[side], body * ELBOW_WEIGHT);
            self.knees[side] = self.knees[side].lerp(learned.knees[side], body);
            self.feet[side] = self.feet[side].lerp(&learned.feet[side], feet);
        }
    }
}

impl FootTarget {
    fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            yaw: self.yaw + wrapped(other.yaw - self.yaw) * t,
            pitch: self.pitch.lerp(other.pitch, t),
            contact: self.contact.lerp(other.contact, t),
        }
    }
}
