//! Makes an avatar's arm straighten when its user's does.
//!
//! The arm has the length at which it is straight in the T-pose. The avatar's shoulder is not where the user's is, so in
//! other directions that length is a little off, and the arm gives.

use glam::{FloatExt, Quat, Vec3};

use super::body::Body;
use super::tracking::TrackerRole;
use crate::math::{Ramp, TINY, soft_positive};
use crate::skeleton::Side;

/// The fractions by which an arm shortens and lengthens as it moves. With more it looks like rubber.
const GIVE_SHORTER: f32 = 0.05;
const GIVE_LONGER: f32 = 0.08;
/// The fraction of its length over which it begins to lengthen toward a target that it cannot reach.
const GIVE_ONSET: f32 = 0.01;
/// By the user's reach as a fraction of their arm.
const USER_IS_STRAIGHT: Ramp = Ramp(0.75, 0.95);
/// A straight arm is at this fraction of its reach.
const STRAIGHT: f32 = 0.995;

/// By how far the avatar's shoulder is below the user's, in eye heights, as it is under a very large head.
const SHOULDER_IS_LOW: Ramp = Ramp(0.08, 0.13);
/// Such an arm shortens further, and its hand goes this much of the way past its tracker that would straighten it.
const LOW_GIVE_SHORTER: f32 = 0.14;
const OVERSHOOT: f32 = 0.85;
/// By the user's reach as a fraction of their arm.
const OVERSHOOT_ONSET: Ramp = Ramp(0.6, 0.98);
/// The fraction of its length over which it begins to fall short.
const SHORTFALL_ONSET: f32 = 0.1;
/// The most radians by which its shoulder is drawn toward the user's.
const MAX_COLLAR_TURN: f32 = 0.45;

/// The user's arm in this frame, beside the avatar's.
pub(super) struct UserArm {
    /// From their shoulder to their wrist, in lengths of their arm.
    pub reach: Vec3,
    /// The avatar's shoulder, and its arm's length in the rig.
    shoulder: Vec3,
    rig_length: f32,
    /// From that shoulder to the user's, but for their widths.
    shoulder_offset: Vec3,
    /// The factor on that length which was fitted, and the least to which it gives.
    usual_factor: f32,
    least_factor: f32,
    /// From 0 to 1, by [`SHOULDER_IS_LOW`].
    lowness: f32,
    /// The hand's tracker's.
    weight: f32,
}

impl UserArm {
    /// `None` unless the arm is fitted to a user.
    pub fn of(body: &Body<'_>, side: Side, chest: Quat) -> Option<Self> {
        let (scene, fit) = (body.scene, body.scene.fitted_arm(side)?);
        let (tracker, shoulder) = (scene.trackers[TrackerRole::hand(side)], body.position(side.arm()[1]));
        let lowness = SHOULDER_IS_LOW.at(fit.shoulder_offset.y / scene.humanoid.eye_height());
        let usual_factor = fit.length_factor(scene.config);
        Some(Self {
            reach: (tracker.position - shoulder - chest * fit.shoulder_offset) / fit.user_length,
            shoulder,
            shoulder_offset: chest * fit.shoulder_offset.with_x(0.0),
            rig_length: scene.humanoid.arm_length(side).max(TINY),
            usual_factor,
            least_factor: usual_factor * (1.0 - GIVE_SHORTER.lerp(LOW_GIVE_SHORTER, lowness)),
            lowness,
            weight: tracker.weight,
        })
    }

    /// Turns the collar bone of a low shoulder toward the user's, which is higher and further forward.
    pub fn draw_shoulder(self, body: &mut Body<'_>, side: Side) -> Self {
        let [collar, upper, ..] = side.arm();
        if self.lowness == 0.0 || !body.has(&[collar]) {
            return self;
        }
        let bone = body.rotations[collar] * body.scene.humanoid.offset(upper);
        let rotation = bone.cross(self.shoulder_offset) / bone.length_squared().max(TINY * TINY);
        let rotation = rotation.clamp_length_max(MAX_COLLAR_TURN) * self.lowness * self.weight;
        body.rotate(&[collar], Quat::from_scaled_axis(rotation));
        Self { shoulder: body.position(upper), ..self }
    }

    /// How far the hand goes on past its target. From a low shoulder, an arm that should hang would fold up at the hip.
    pub fn overshoot(&self, target: Vec3) -> Vec3 {
        let weight = OVERSHOOT * self.lowness * OVERSHOOT_ONSET.at(self.reach.length()) * self.weight;
        if weight == 0.0 {
            return Vec3::ZERO;
        }
        let straight_reach = self.rig_length * self.least_factor * self.reach.length().min(1.0);
        let shortfall =
            soft_positive(straight_reach - target.distance(self.shoulder), SHORTFALL_ONSET * self.rig_length);
        (target - self.shoulder).normalize_or_zero() * shortfall * weight
    }

    /// The fraction by which the arm is longer than the rig's, so as to bend as the user's does and reach its target.
    pub fn stretch(&self, target: Vec3) -> f32 {
        let (reach, user_reach) = (target.distance(self.shoulder) / self.rig_length, self.reach.length());
        let same_bend = reach / user_reach.clamp(USER_IS_STRAIGHT.0, STRAIGHT);
        let wanted = self.usual_factor.lerp(same_bend, USER_IS_STRAIGHT.at(user_reach));
        let wanted = wanted + soft_positive(reach / STRAIGHT - wanted, GIVE_ONSET);
        let factor = wanted.clamp(self.least_factor, self.usual_factor * (1.0 + GIVE_LONGER));
        self.usual_factor.lerp(factor, self.weight) - 1.0
    }
}
