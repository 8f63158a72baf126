//! The pose that the body solver's steps build up, from the hips outward.

use glam::{Quat, Vec3};

use super::constraint::{JointConstraint, JointFrame};
use super::context::SolveContext;
use super::posture::Posture;
use crate::skeleton::HumanBone::*;
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Stretch};

/// The bones from the hips up to the head, which is not among them.
pub(super) const TRUNK: [HumanBone; 5] = [Hips, Spine, Chest, UpperChest, Neck];

/// A body's pose while it is being solved, with the inputs that every step reads.
pub(super) struct SolverBody<'a> {
    pub context: &'a SolveContext<'a>,
    pub posture: &'a Posture,
    /// The position of the hips joint, in model space.
    pub hips: Vec3,
    /// How far the spine and the arms depart from the rig's lengths.
    pub stretch: Stretch,
    /// Each bone's rotation away from the T-pose, in model space.
    pub rotations: HumanRotations,
}

impl<'a> SolverBody<'a> {
    pub fn new(context: &'a SolveContext<'a>, posture: &'a Posture) -> Self {
        Self { context, posture, hips: Vec3::ZERO, stretch: Stretch::default(), rotations: HumanRotations::IDENTITY }
    }

    /// Returns a joint's model-space position by forward kinematics. It ignores the arms' stretch, so it is wrong for
    /// elbows and wrists.
    pub fn position(&self, bone: HumanBone) -> Vec3 {
        self.context.humanoid.position(self.hips, self.stretch.spine, &self.rotations, bone)
    }

    /// Whether the rig has all of these bones.
    pub fn has(&self, bones: &[HumanBone]) -> bool {
        bones.iter().all(|&bone| self.context.humanoid.present[bone])
    }

    /// Applies a model-space rotation to each of these bones. Their children do not follow.
    pub fn rotate(&mut self, bones: &[HumanBone], rotation: Quat) {
        for &bone in bones {
            self.rotations[bone] = rotation * self.rotations[bone];
        }
    }

    /// The limits that the host has set on a bone's joint, if any.
    pub fn constraint(&self, bone: HumanBone) -> Option<&JointConstraint> {
        self.context.constraints.iter().find(|(limited_bone, _)| *limited_bone == bone).map(|(_, limits)| limits)
    }

    /// Clamps these bones, which are listed parents first, to the host's limits. Their children keep their model-space
    /// rotations.
    pub fn constrain(&mut self, bones: &[HumanBone]) {
        for &bone in bones.iter().filter(|&&bone| bone != Hips) {
            let Some(limits) = self.constraint(bone) else { continue };
            let parent = self.rotations[self.context.humanoid.parents[bone]];
            let local = self.joint_frame(bone).clamp(parent.inverse() * self.rotations[bone], limits);
            self.rotations[bone] = parent * local;
        }
    }

    /// The axes in which a bone's limits are measured.
    fn joint_frame(&self, bone: HumanBone) -> JointFrame {
        let humanoid = self.context.humanoid;
        let child = HumanBone::ALL.iter().find(|&&child| humanoid.present[child] && humanoid.parents[child] == bone);
        let along = match bone {
            Head => Vec3::Y,
            LeftFoot | RightFoot | LeftToes | RightToes => Vec3::Z,
            LeftHand | RightHand => humanoid.offset(bone),
            _ => humanoid.offset(child.copied().unwrap_or(bone)),
        };
        let is_knee = matches!(bone, LeftLowerLeg | RightLowerLeg);
        let is_right = bone.name().starts_with("right");
        JointFrame::new(along, is_right, !is_knee)
    }

    /// Writes trunk and limbs, and leaves the face and fingers as they are.
    pub fn write(&self, pose: &mut HumanPose) {
        pose.hips = self.hips;
        pose.stretch = self.stretch;
        pose.set_trunk_and_limbs(&self.rotations);
    }
}
