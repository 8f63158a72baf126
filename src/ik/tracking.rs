//! The poses that trackers report, and the joints that they stand for.

use glam::{Quat, Vec3};

use crate::math::{Basis, are_bounded, unit_quat};
use crate::skeleton::{HumanBone, Side};

/// Where a joint should be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct IkTarget {
    /// The joint's position, in the same space as the bones.
    pub position: [f32; 3],
    /// A quaternion as xyzw, or `None` to leave the rotation to the solver. For a chain it is the last bone's rotation.
    /// For a body it is the rotation away from a T-pose that faces forward with the palms down.
    pub rotation: Option<[f32; 4]>,
}

impl IkTarget {
    /// Whether the numbers are finite and the rotation is not zero.
    pub(crate) fn is_usable(&self) -> bool {
        are_bounded(&self.position) && self.rotation.is_none_or(|rotation| unit_quat(rotation).is_some())
    }

    pub(crate) fn point(&self) -> Vec3 {
        self.position.into()
    }

    /// The normalised rotation. `None` if there is none, or if it is zero or not finite.
    pub(crate) fn quat(&self) -> Option<Quat> {
        self.rotation.and_then(unit_quat)
    }

    /// Returns this target in another coordinate space.
    pub(crate) fn converted(&self, basis: &Basis) -> Self {
        Self { position: basis.point(self.position), rotation: self.rotation.map(|rotation| basis.rotation(rotation)) }
    }
}

/// The joint that a tracker follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TrackerRole {
    /// The head joint, at the base of the skull.
    Head,
    /// The left wrist.
    LeftHand,
    /// The right wrist.
    RightHand,
    /// The hips joint.
    Hips,
    /// The left ankle.
    LeftFoot,
    /// The right ankle.
    RightFoot,
    /// The highest joint of the spine below the neck.
    Chest,
    /// The left elbow, turning with the forearm.
    LeftElbow,
    /// The right elbow, turning with the forearm.
    RightElbow,
    /// The left knee, turning with the shin.
    LeftKnee,
    /// The right knee, turning with the shin.
    RightKnee,
}

impl TrackerRole {
    /// Every role.
    pub const ALL: &[Self] = &[
        Self::Head,
        Self::LeftHand,
        Self::RightHand,
        Self::Hips,
        Self::LeftFoot,
        Self::RightFoot,
        Self::Chest,
        Self::LeftElbow,
        Self::RightElbow,
        Self::LeftKnee,
        Self::RightKnee,
    ];
    pub(crate) const COUNT: usize = Self::ALL.len();

    /// The role's name in tracking files, such as `left_hand`.
    pub fn name(self) -> &'static str {
        [
            "head",
            "left_hand",
            "right_hand",
            "hips",
            "left_foot",
            "right_foot",
            "chest",
            "left_elbow",
            "right_elbow",
            "left_knee",
            "right_knee",
        ][self as usize]
    }

    /// The bone whose joint this role tracks.
    pub(crate) fn bone(self) -> HumanBone {
        use HumanBone::*;
        [
            Head,
            LeftHand,
            RightHand,
            Hips,
            LeftFoot,
            RightFoot,
            UpperChest,
            LeftLowerArm,
            RightLowerArm,
            LeftLowerLeg,
            RightLowerLeg,
        ][self as usize]
    }

    /// The role that tracks a bone's joint, if there is one.
    pub(super) fn for_bone(bone: HumanBone) -> Option<Self> {
        Self::ALL.iter().copied().find(|role| role.bone() == bone)
    }

    pub(super) fn is_below_chest(self) -> bool {
        matches!(self, Self::Hips | Self::LeftFoot | Self::RightFoot | Self::LeftKnee | Self::RightKnee)
    }

    pub(super) fn elbow(side: Side) -> Self {
        [Self::LeftElbow, Self::RightElbow][side as usize]
    }

    pub(super) fn knee(side: Side) -> Self {
        [Self::LeftKnee, Self::RightKnee][side as usize]
    }

    pub(crate) fn hand(side: Side) -> Self {
        [Self::LeftHand, Self::RightHand][side as usize]
    }

    pub(crate) fn foot(side: Side) -> Self {
        [Self::LeftFoot, Self::RightFoot][side as usize]
    }
}

/// The trackers at one instant, in the play space: relative to the avatar's root, with the floor at height 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrackingFrame {
    targets: [Option<IkTarget>; TrackerRole::COUNT],
}

impl TrackingFrame {
    /// Returns this frame with a tracker added or replaced.
    #[must_use]
    pub fn with(mut self, role: TrackerRole, target: IkTarget) -> Self {
        self.set(role, Some(target));
        self
    }

    /// Sets a tracker, or removes it.
    pub fn set(&mut self, role: TrackerRole, target: Option<IkTarget>) {
        self.targets[role as usize] = target;
    }

    /// Returns a role's tracker, or `None` if the frame has none.
    pub fn get(&self, role: TrackerRole) -> Option<IkTarget> {
        self.targets[role as usize]
    }

    /// Returns this frame with `change` applied to each tracker.
    pub(crate) fn map(&self, change: impl Fn(IkTarget) -> IkTarget) -> Self {
        Self { targets: self.targets.map(|target| target.map(&change)) }
    }

    /// Returns this frame without the trackers whose numbers are unusable.
    pub(crate) fn usable(&self) -> Self {
        Self { targets: self.targets.map(|target| target.filter(IkTarget::is_usable)) }
    }
}
