//! What every step of the body solver reads in a frame.

use glam::Quat;

use super::calibration::fit::ArmFit;
use super::config::BodyConfig;
use super::constraint::JointConstraint;
use super::fade::FadedTrackers;
use super::ground::Ground;
use super::overhang::Overhang;
use super::seat::SeatedPose;
use super::shape::volumes::BodyShape;
use super::tracking::TrackerRole;
use crate::skeleton::{BodyProportions, HumanBone, Humanoid, Side};

/// The longest frame in seconds that the solver goes on from. After a longer one its filters are stale, so it restarts.
pub(super) const MAX_FRAME_SECONDS: f32 = 0.5;

/// One frame's inputs, in the model's space and size.
pub(crate) struct BodyInput<'a> {
    pub humanoid: &'a Humanoid,
    pub shape: &'a BodyShape,
    /// How the user's arms compare with the avatar's. `None` until the avatar is calibrated.
    pub arms: Option<&'a [ArmFit; 2]>,
    /// The user's metres in one unit of the model, which is 1 until the avatar is calibrated. Physical limits, such as
    /// a foot's braking, need it.
    pub metres_per_unit: f32,
    pub overhang: Overhang,
    pub config: &'a BodyConfig,
    /// The host's joint limits.
    pub constraints: &'a [(HumanBone, JointConstraint)],
    /// The ground under the left and the right foot.
    pub ground: [Ground; 2],
    /// `None` unless the avatar is on a seat.
    pub seated: Option<&'a SeatedPose>,
    /// Whether the pose that the solver is given is an animation, and not just the T-pose.
    pub is_animated: bool,
    /// The seconds since the last frame.
    pub dt: f32,
}

impl BodyInput<'_> {
    /// The seconds that the solver advances by.
    pub(super) fn time_step(&self, is_first_frame: bool) -> f32 {
        if is_first_frame { 0.0 } else { self.dt.min(MAX_FRAME_SECONDS) }
    }
}

/// A frame's inputs as the solver's steps read them. The fields that [`BodyInput`] also has mean the same here.
pub(super) struct SolveContext<'a> {
    pub humanoid: &'a Humanoid,
    pub proportions: &'a BodyProportions,
    pub shape: &'a BodyShape,
    pub arms: Option<&'a [ArmFit; 2]>,
    pub trackers: &'a FadedTrackers,
    pub config: &'a BodyConfig,
    pub constraints: &'a [(HumanBone, JointConstraint)],
    /// The ground's height under the body.
    pub floor: f32,
    /// Whether there is no earlier frame to go on from.
    pub is_first_frame: bool,
    /// The seconds that the solver advances by. It is 0 in the first frame, and in a late update.
    pub dt: f32,
}

impl<'a> SolveContext<'a> {
    pub fn new(input: &BodyInput<'a>, trackers: &'a FadedTrackers, floor: f32, is_first_frame: bool) -> Self {
        let BodyInput { humanoid, shape, arms, config, constraints, .. } = *input;
        let dt = input.time_step(is_first_frame);
        Self {
            humanoid,
            proportions: &humanoid.proportions,
            shape,
            arms,
            trackers,
            config,
            constraints,
            floor,
            is_first_frame,
            dt,
        }
    }

    /// The head's rotation. A head tracker that has none takes that of the hips, or else identity.
    pub fn head_rotation(&self) -> Quat {
        self.trackers[TrackerRole::Head].rotation.or(self.trackers[TrackerRole::Hips].rotation).unwrap_or_default()
    }

    /// The user's arm measurements, if the avatar's arm changes its length to match them.
    pub fn fitted_arm(&self, side: Side) -> Option<&'a ArmFit> {
        let is_fitted = self.config.fit_arms && !self.humanoid.is_hand_free(side);
        self.arms.filter(|_| is_fitted).map(|arms| &arms[side as usize])
    }
}
