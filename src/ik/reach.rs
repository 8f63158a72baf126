//! Stretches an avatar's arm so that it straightens when its user's does.
//!
//! Calibration gives the arm the length at which it is straight in the T-pose. The avatar's shoulder is not where the
//! user's is, so in other directions that length is a little off. As the user's arm nears straight, the avatar's takes
//! the length that gives it the same *extension*, the distance to the wrist over the arm's length.
//!
//! Under a very large head the shoulders are far below the user's, and an arm that should hang would fold up at the
//! hip. For such a *low shoulder* the arm may shorten further, the clavicle rises, and the hand overshoots its tracker.

use glam::{FloatExt, Quat, Vec3};

use super::body::SolverBody;
use super::tracking::TrackerRole;
use crate::math::{MIN_LENGTH, Ramp, soft_positive};
use crate::skeleton::Side;

/// The fraction by which an arm may get shorter than its calibrated length. With more it looks like rubber.
const MAX_SHORTENING: f32 = 0.05;
/// The fraction by which it may get longer, which is limited for the same reason.
const MAX_LENGTHENING: f32 = 0.08;
/// The margin in arm lengths over which the arm eases into lengthening toward a target that it cannot reach.
const LENGTHENING_ONSET: f32 = 0.01;
/// By the user's extension: the weight with which the avatar's arm matches it. A mismatch does not show in a bent arm.
const USER_IS_STRAIGHT: Ramp = Ramp(0.75, 0.95);
/// The extension that counts as straight. It is just under 1, where the elbow's position is most sensitive.
const STRAIGHT_EXTENSION: f32 = 0.995;

/// By how far the avatar's shoulder is below the user's, in eye heights: whether it is a low shoulder. Human
/// proportions stay under the first value.
const SHOULDER_IS_LOW: Ramp = Ramp(0.08, 0.13);
/// The fraction by which the arm of a low shoulder may get shorter, so that the hand need not overshoot as far.
const MAX_LOW_SHORTENING: f32 = 0.14;
/// The fraction of the distance that would straighten such an arm, by which its hand goes past its tracker.
const OVERSHOOT_FRACTION: f32 = 0.85;
/// By the user's extension: fades the overshoot in, so that a hand near the body stays on its tracker.
const OVERSHOOT_ONSET: Ramp = Ramp(0.6, 0.98);
/// The margin in arm lengths over which the overshoot eases in as the target comes too near for a straight arm.
const SHORTFALL_ONSET: f32 = 0.1;
/// The greatest rotation in radians of a low shoulder's clavicle toward the user's shoulder, which is about a
/// clavicle's range.
const MAX_CLAVICLE_ROTATION: f32 = 0.45;

/// The user's arm in this frame, and what is needed to compare the avatar's with it. Vectors are in model space.
pub(super) struct UserArm {
    /// From the user's shoulder to their wrist, in lengths of their arm.
    pub reach: Vec3,
    /// The position of the avatar's shoulder.
    shoulder: Vec3,
    /// The length of the avatar's arm in the rig.
    rig_length: f32,
    /// From the avatar's shoulder to the user's, without the sideways component.
    shoulder_offset: Vec3,
    /// The factor on `rig_length` that calibration found.
    calibrated_factor: f32,
    /// The least factor on `rig_length` to which the arm may shorten.
    min_factor: f32,
    /// How far the shoulder counts as low, from 0 to 1. See [`SHOULDER_IS_LOW`].
    low_shoulder_weight: f32,
    /// The blend weight of the hand's tracker.
    weight: f32,
}

impl UserArm {
    /// Measures the user's arm. Returns `None` unless the avatar's arm is fitted to a user.
    pub fn measure(body: &SolverBody<'_>, side: Side, chest: Quat) -> Option<Self> {
        let context = body.context;
        let fit = body.context.fitted_arm(side)?;
        let [_, upper_arm, ..] = side.arm();
        let tracker = context.trackers[TrackerRole::hand(side)];
        let shoulder = body.position(upper_arm);
        let low_shoulder_weight = SHOULDER_IS_LOW.at(fit.shoulder_offset.y / context.humanoid.eye_height());
        let calibrated_factor = fit.length_factor(context.config);
        Some(Self {
            reach: (tracker.position - shoulder - chest * fit.shoulder_offset) / fit.user_length,
            shoulder,
            shoulder_offset: chest * fit.shoulder_offset.with_x(0.0),
            rig_length: context.humanoid.arm_length(side).max(MIN_LENGTH),
            calibrated_factor,
            min_factor: calibrated_factor * (1.0 - MAX_SHORTENING.lerp(MAX_LOW_SHORTENING, low_shoulder_weight)),
            low_shoulder_weight,
            weight: tracker.weight,
        })
    }

    /// Rotates the clavicle of a low shoulder toward the user's shoulder, which is higher and further forward. Returns
    /// `self` with the new position.
    pub fn raise_low_shoulder(self, body: &mut SolverBody<'_>, side: Side) -> Self {
        let [clavicle, upper_arm, ..] = side.arm();
        if self.low_shoulder_weight == 0.0 || !body.has(&[clavicle]) {
            return self;
        }
        let bone = body.rotations[clavicle] * body.context.humanoid.offset(upper_arm);
        let rotation = bone.cross(self.shoulder_offset) / bone.length_squared().max(MIN_LENGTH * MIN_LENGTH);
        let rotation = rotation.clamp_length_max(MAX_CLAVICLE_ROTATION) * self.low_shoulder_weight * self.weight;
        body.rotate(&[clavicle], Quat::from_scaled_axis(rotation));
        Self { shoulder: body.position(upper_arm), ..self }
    }

    /// The offset by which the hand of a low shoulder goes past `target`, so that the arm can straighten.
    pub fn overshoot(&self, target: Vec3) -> Vec3 {
        let weight =
            OVERSHOOT_FRACTION * self.low_shoulder_weight * OVERSHOOT_ONSET.at(self.reach.length()) * self.weight;
        if weight == 0.0 {
            return Vec3::ZERO;
        }
        let straight_reach = self.rig_length * self.min_factor * self.reach.length().min(1.0);
        let shortfall =
            soft_positive(straight_reach - target.distance(self.shoulder), SHORTFALL_ONSET * self.rig_length);
        (target - self.shoulder).normalize_or_zero() * shortfall * weight
    }

    /// The fraction by which the arm should be longer than the rig's, so as to bend as the user's does and still reach
    /// `target`.
    pub fn stretch(&self, target: Vec3) -> f32 {
        let reach = target.distance(self.shoulder) / self.rig_length;
        let user_reach = self.reach.length();
        let matching_factor = reach / user_reach.clamp(USER_IS_STRAIGHT.0, STRAIGHT_EXTENSION);
        let target_factor = self.calibrated_factor.lerp(matching_factor, USER_IS_STRAIGHT.at(user_reach));
        let target_factor =
            target_factor + soft_positive(reach / STRAIGHT_EXTENSION - target_factor, LENGTHENING_ONSET);
        let factor = target_factor.clamp(self.min_factor, self.calibrated_factor * (1.0 + MAX_LENGTHENING));
        self.calibrated_factor.lerp(factor, self.weight) - 1.0
    }
}
