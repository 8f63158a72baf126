//! The posture: what the trackers leave open about a body, as the rule or the learned model estimates it.
//!
//! The solver blends the two estimates. The learned model's weights stop short of 1 because, on people outside its
//! training set, a mix with the rule is more accurate than either alone.

use glam::{FloatExt, Quat, Vec3};

use crate::math::wrap_angle;

/// The learned model's greatest blend weight in the hips' rotation.
const MAX_HIPS_WEIGHT: f32 = 0.85;
/// The learned model's greatest blend weight in the spine's bend.
const MAX_SPINE_WEIGHT: f32 = 0.7;
/// The learned model's greatest blend weight in the clavicles' rotations.
const MAX_SHOULDER_WEIGHT: f32 = 0.9;
/// The learned model's greatest blend weight in the elbows' swivels.
const MAX_ELBOW_WEIGHT: f32 = 0.7;

/// Where an untracked foot should be. The gait decides when it steps there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootTarget {
    /// X and Z are those of the ankle when the foot is flat. Y is the foot's lift above the ground.
    pub position: Vec3,
    /// The foot's heading, in radians about +Y.
    pub yaw: f32,
    /// The foot's pitch in radians. Positive raises the heel, and negative raises the toes.
    pub pitch: f32,
    /// The probability that the foot is on the ground.
    pub contact: f32,
}

/// The learned model's blend weights against the rule, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct LearnedWeights {
    /// The weight in the trunk, the shoulders, the elbows and the knees.
    pub body: f32,
    /// The weight in the foot targets.
    pub feet: f32,
}

/// An estimate of a body's untracked parts. Angles are radians, and positions are in the play space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Posture {
    /// The hips' rotation away from the T-pose.
    pub hips: Quat,
    /// Rotation vectors of spine, chest, upper chest and neck, each relative to the hips.
    pub spine: [Vec3; 4],
    /// Rotation vectors of the left and the right clavicle, relative to the upper chest.
    pub shoulders: [Vec3; 2],
    /// Each elbow's swivel away from its natural pole. The right one is mirrored, so equal values are symmetric.
    pub elbows: [f32; 2],
    /// Each knee's swivel, measured as the elbows' are.
    pub knees: [f32; 2],
    /// The most that a tracked foot's roll swivels its knee.
    pub max_roll_swivel: f32,
    pub feet: [FootTarget; 2],
}

impl Posture {
    /// Blends this posture toward the learned one.
    pub fn blend(&mut self, learned: &Self, LearnedWeights { body, feet }: LearnedWeights) {
        self.hips = self.hips.lerp(learned.hips, body * MAX_HIPS_WEIGHT);
        self.max_roll_swivel = self.max_roll_swivel.lerp(learned.max_roll_swivel, body);
        for (bone, learned) in self.spine.iter_mut().zip(learned.spine) {
            *bone = bone.lerp(learned, body * MAX_SPINE_WEIGHT);
        }
        for side in 0..2 {
            self.shoulders[side] = self.shoulders[side].lerp(learned.shoulders[side], body * MAX_SHOULDER_WEIGHT);
            self.elbows[side] = self.elbows[side].lerp(learned.elbows[side], body * MAX_ELBOW_WEIGHT);
            self.knees[side] = self.knees[side].lerp(learned.knees[side], body);
            self.feet[side] = self.feet[side].lerp(&learned.feet[side], feet);
        }
    }
}

impl FootTarget {
    fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            position: self.position.lerp(other.position, t),
            yaw: self.yaw + wrap_angle(other.yaw - self.yaw) * t,
            pitch: self.pitch.lerp(other.pitch, t),
            contact: self.contact.lerp(other.contact, t),
        }
    }
}
