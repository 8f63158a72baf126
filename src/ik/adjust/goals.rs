//! What a pose is asked to do.

use glam::{Quat, Vec3};

use crate::math::Transform;
use crate::skeleton::Side;

/// What a target moves. A rotation is the turn away from a T-pose that faces forward with the palms down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TargetKind {
    /// The left palm's socket.
    LeftHand,
    /// The right palm's socket.
    RightHand,
    /// The left ankle.
    LeftFoot,
    /// The right ankle.
    RightFoot,
    /// The hips' joint. The feet stay where they are, as do a tracked head and tracked hands.
    Hips,
    /// The head's joint. The spine bends toward it, and hips that have no target make up the rest.
    Head,
    /// The left elbow swings toward the position, while the hand stays.
    LeftElbow,
    /// The right elbow.
    RightElbow,
    /// The left knee swings toward the position, while the foot stays.
    LeftKnee,
    /// The right knee.
    RightKnee,
    /// Eyes, head and chest turn toward the position.
    Look,
    /// The left arm and its index finger point at the position.
    LeftPoint,
    /// The right arm.
    RightPoint,
}

impl TargetKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::LeftHand,
        Self::RightHand,
        Self::LeftFoot,
        Self::RightFoot,
        Self::Hips,
        Self::Head,
        Self::LeftElbow,
        Self::RightElbow,
        Self::LeftKnee,
        Self::RightKnee,
        Self::Look,
        Self::LeftPoint,
        Self::RightPoint,
    ];
    pub(crate) const COUNT: usize = Self::ALL.len();

    /// The kind on this side, given the left one.
    pub(crate) fn on(self, side: Side) -> Self {
        Self::ALL[self as usize + side as usize]
    }
}

/// A target in the model's space and size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub position: Vec3,
    pub rotation: Quat,
    pub position_weight: f32,
    pub rotation_weight: f32,
    /// From 0 to 1, as the target comes and goes.
    pub fade: f32,
}

impl Goal {
    pub(in crate::ik) fn at(pose: &Transform, fade: f32) -> Self {
        Self { position: pose.position(), rotation: pose.quat(), position_weight: 1.0, rotation_weight: 1.0, fade }
    }

    /// The same with its fade as a part of its weights.
    pub(super) fn faded(self) -> Self {
        let [position_weight, rotation_weight] =
            [self.position_weight, self.rotation_weight].map(|weight| weight * self.fade);
        Self { position_weight, rotation_weight, fade: 1.0, ..self }
    }

    /// The turn that takes a bone from `rotation` toward the goal's.
    pub(super) fn turn_from(&self, rotation: Quat) -> Quat {
        Quat::IDENTITY.slerp(self.rotation * rotation.inverse(), self.rotation_weight)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goals {
    pub by_kind: [Option<Goal>; TargetKind::COUNT],
    /// The head and the hands that trackers hold, and that stay in place as the trunk moves.
    pub holds_head: bool,
    pub holds_hands: [bool; 2],
}

impl Goals {
    pub fn get(&self, kind: TargetKind) -> Option<Goal> {
        self.by_kind[kind as usize]
    }

    pub fn set(&mut self, kind: TargetKind, goal: Goal) {
        self.by_kind[kind as usize] = Some(goal);
    }

    pub fn is_empty(&self) -> bool {
        self.by_kind.iter().all(Option::is_none)
    }
}
