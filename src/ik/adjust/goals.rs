//! The targets that a pose is adjusted toward.

use glam::{Quat, Vec3};

use crate::math::Transform;
use crate::skeleton::Side;

/// What a target moves. A target's rotation is measured from a T-pose that faces forward with the palms down.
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
    /// The right elbow swings toward the position, while the hand stays.
    RightElbow,
    /// The left knee swings toward the position, while the foot stays.
    LeftKnee,
    /// The right knee swings toward the position, while the foot stays.
    RightKnee,
    /// Eyes, head and chest turn toward the position.
    Look,
    /// The left arm and its index finger point at the position.
    LeftPoint,
    /// The right arm and its index finger point at the position.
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

    /// Returns the kind for `side`. `self` must be a left kind.
    pub(crate) fn for_side(self, side: Side) -> Self {
        Self::ALL[self as usize + side as usize]
    }
}

/// A target in the model's space and size.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Goal {
    pub position: Vec3,
    pub rotation: Quat,
    /// How far the joint goes from where the pose has it to `position`, from 0 to 1.
    pub position_weight: f32,
    /// How far the joint rotates to `rotation`, from 0 to 1.
    pub rotation_weight: f32,
    /// The blend weight of the whole result, which goes from 0 to 1 as the target comes and goes.
    pub fade: f32,
}

impl Goal {
    /// A goal at `pose`, with full weights.
    pub(in crate::ik) fn at(pose: &Transform, fade: f32) -> Self {
        Self { position: pose.position(), rotation: pose.quat(), position_weight: 1.0, rotation_weight: 1.0, fade }
    }

    /// Returns this goal with its fade multiplied into its weights.
    pub(super) fn faded(self) -> Self {
        let [position_weight, rotation_weight] =
            [self.position_weight, self.rotation_weight].map(|weight| weight * self.fade);
        Self { position_weight, rotation_weight, fade: 1.0, ..self }
    }

    /// The model-space rotation that takes a bone from `rotation` toward the goal's, by the goal's weight.
    pub(super) fn correction_from(&self, rotation: Quat) -> Quat {
        Quat::IDENTITY.slerp(self.rotation * rotation.inverse(), self.rotation_weight)
    }
}

/// All of a pose's goals in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Goals {
    pub by_kind: [Option<Goal>; TargetKind::COUNT],
    /// Whether a tracker holds the head, so that it stays fixed as the hips move.
    pub holds_head: bool,
    /// Whether a tracker holds each hand, so that it stays fixed as the trunk moves.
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
