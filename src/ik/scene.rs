//! What every step of the body solver reads in a frame.

use glam::Quat;

use super::calibration::fit::ArmFit;
use super::config::BodyConfig;
use super::constraint::JointConstraint;
use super::fade::Trackers;
use super::ground::Ground;
use super::overhang::Overhang;
use super::seat::Seated;
use super::shape::volumes::BodyShape;
use super::tracking::TrackerRole;
use crate::skeleton::{Build, HumanBone, Humanoid, Side};

/// After a longer frame the body starts afresh.
pub(super) const MAX_SECONDS: f32 = 0.5;

/// One frame's inputs, in the model's space and size.
pub(crate) struct BodyInput<'a> {
    pub humanoid: &'a Humanoid,
    pub shape: &'a BodyShape,
    /// `None` until the avatar is calibrated.
    pub arms: Option<&'a [ArmFit; 2]>,
    pub overhang: Overhang,
    pub config: &'a BodyConfig,
    pub constraints: &'a [(HumanBone, JointConstraint)],
    pub ground: [Ground; 2],
    pub seated: Option<&'a Seated>,
    /// Whether the pose that it is given is an animation, and not just the T-pose.
    pub is_animated: bool,
    pub dt: f32,
}

impl BodyInput<'_> {
    /// The seconds that the solver advances by.
    pub(super) fn step(&self, is_first: bool) -> f32 {
        if is_first { 0.0 } else { self.dt.min(MAX_SECONDS) }
    }
}

/// The inputs, with the trackers as the solver follows them.
pub(super) struct Scene<'a> {
    pub humanoid: &'a Humanoid,
    pub build: &'a Build,
    pub shape: &'a BodyShape,
    pub arms: Option<&'a [ArmFit; 2]>,
    pub trackers: &'a Trackers,
    pub config: &'a BodyConfig,
    pub constraints: &'a [(HumanBone, JointConstraint)],
    /// The ground's height under the body.
    pub floor: f32,
    /// Whether there is no earlier frame to go on from.
    pub is_first: bool,
    pub dt: f32,
}

impl<'a> Scene<'a> {
    pub fn new(input: &BodyInput<'a>, trackers: &'a Trackers, floor: f32, is_first: bool) -> Self {
        let BodyInput { humanoid, shape, arms, config, constraints, .. } = *input;
        let dt = input.step(is_first);
        Self { humanoid, build: &humanoid.build, shape, arms, trackers, config, constraints, floor, is_first, dt }
    }

    pub fn head_rotation(&self) -> Quat {
        self.trackers[TrackerRole::Head].rotation.or(self.trackers[TrackerRole::Hips].rotation).unwrap_or_default()
    }

    /// The user's arm, if the avatar's is fitted to it.
    pub fn fitted_arm(&self, side: Side) -> Option<&'a ArmFit> {
        let is_fitted = self.config.fit_arms && !self.humanoid.is_hand_free(side);
        self.arms.filter(|_| is_fitted).map(|arms| &arms[side as usize])
    }
}
