//! A finished pose in model space, while it is being changed.

use glam::{Quat, Vec3};

use super::goals::TargetKind;
use crate::ik::shape::volumes::BodyShape;
use crate::math::Transform;
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Humanoid, Side, Stretch};

/// A copy of a pose that the adjuster's steps work on.
#[derive(Clone, Copy)]
pub(super) struct PosedBody<'a> {
    pub humanoid: &'a Humanoid,
    pub shape: &'a BodyShape,
    /// The position of the hips joint, in model space.
    pub hips: Vec3,
    pub stretch: Stretch,
    /// Each bone's rotation away from the T-pose, in model space. Only those of the trunk and limbs are kept up to
    /// date.
    pub rotations: HumanRotations,
}

impl<'a> PosedBody<'a> {
    pub fn new(humanoid: &'a Humanoid, shape: &'a BodyShape, pose: &HumanPose) -> Self {
        Self { humanoid, shape, hips: pose.hips, stretch: pose.stretch, rotations: pose.model_rotations() }
    }

    /// Writes the trunk and limbs back, and leaves the face and fingers as they are.
    pub fn write(&self, pose: &mut HumanPose) {
        pose.hips = self.hips;
        pose.stretch = self.stretch;
        pose.set_trunk_and_limbs(&self.rotations);
    }

    /// Whether the rig has all of these bones.
    pub fn has(&self, bones: &[HumanBone]) -> bool {
        bones.iter().all(|&bone| self.humanoid.present[bone])
    }

    /// A joint's model-space position, with the arms' stretch. A hand that has no arm is at the end of its virtual arm,
    /// and [`Self::palm`] gives where it really is.
    pub fn position(&self, bone: HumanBone) -> Vec3 {
        let Some(side) = bone.stretched_arm_side() else {
            return self.humanoid.position(self.hips, self.stretch.spine, &self.rotations, bone);
        };
        let parent = self.humanoid.parents[bone];
        let factor = 1.0 + self.stretch.arms[side as usize];
        self.position(parent) + self.rotations[parent] * self.humanoid.offset(bone) * factor
    }

    /// A joint's position and rotation, in model space.
    pub fn joint(&self, bone: HumanBone) -> Transform {
        Transform::rigid(self.position(bone), self.rotations[bone])
    }

    /// The pose of the palm's socket, in model space.
    pub fn palm(&self, side: Side) -> Transform {
        let [.., hand] = side.arm();
        let wrist = self.stretch.free_hands[side as usize].unwrap_or_else(|| self.position(hand));
        Transform::rigid(wrist + self.rotations[hand] * self.shape.arms[side as usize].palm, self.rotations[hand])
    }

    /// The present pose of what a target for a hand, a foot or the hips moves. `None` for the other kinds.
    pub fn effector(&self, kind: TargetKind) -> Option<Transform> {
        match kind {
            TargetKind::LeftHand => Some(self.palm(Side::Left)),
            TargetKind::RightHand => Some(self.palm(Side::Right)),
            TargetKind::LeftFoot => Some(self.joint(HumanBone::LeftFoot)),
            TargetKind::RightFoot => Some(self.joint(HumanBone::RightFoot)),
            TargetKind::Hips => Some(self.joint(HumanBone::Hips)),
            _ => None,
        }
    }

    /// Applies a model-space rotation to each of these bones. Their children do not follow.
    pub fn rotate(&mut self, bones: &[HumanBone], rotation: Quat) {
        for &bone in bones {
            self.rotations[bone] = rotation * self.rotations[bone];
        }
    }

    /// Rotates the whole body about its hips, and moves the hips to `hips`.
    pub fn move_rigidly(&mut self, hips: Vec3, rotation: Quat) {
        self.rotate(&HumanBone::ALL[..HumanBone::FINGERS.start], rotation);
        self.stretch.spine = rotation * self.stretch.spine;
        self.stretch.free_hands = self.stretch.free_hands.map(|hand| Some(hips + rotation * (hand? - self.hips)));
        self.hips = hips;
    }

    /// Blends from the pose `before`, at `t` = 0, to the present one, at `t` = 1.
    pub fn fade_from(&mut self, before: &Self, t: f32) {
        self.hips = before.hips.lerp(self.hips, t);
        self.stretch = before.stretch.lerp(&self.stretch, t);
        for &bone in &HumanBone::ALL[..HumanBone::FINGERS.start] {
            self.rotations[bone] = before.rotations[bone].slerp(self.rotations[bone], t);
        }
    }

    /// Rotates the arms by as much as the chest has rotated since it was `chest_before`.
    pub fn carry_arms(&mut self, chest_before: Quat) {
        let rotation = self.rotations[self.chest()] * chest_before.inverse();
        for side in Side::BOTH {
            self.rotate(&side.arm(), rotation);
        }
    }

    /// The bone that the arms hang from.
    pub fn chest(&self) -> HumanBone {
        self.humanoid.chest()
    }
}
