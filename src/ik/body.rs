//! A body while it is being solved, from the hips outward.

use glam::{Quat, Vec3};

use super::JointConstraint;
use super::constraint::JointFrame;
use super::posture::Posture;
use super::solver::Scene;
use crate::skeleton::HumanBone::*;
use crate::skeleton::{HumanBone, HumanPose, HumanRotations};

pub(super) struct Body<'a> {
    pub scene: &'a Scene<'a>,
    pub posture: &'a Posture,
    pub hips: Vec3,
    /// As [`HumanPose::stretch`].
    pub stretch: Vec3,
    /// Each bone's turn away from the T-pose, in model space.
    pub turns: HumanRotations,
}

impl Body<'_> {
    pub fn position(&self, bone: HumanBone) -> Vec3 {
        self.scene.humanoid.position(self.hips, self.stretch, &self.turns, bone)
    }

    pub fn has(&self, bones: &[HumanBone]) -> bool {
        bones.iter().all(|&bone| self.scene.humanoid.present[bone])
    }

    pub fn constraint(&self, bone: HumanBone) -> Option<&JointConstraint> {
        self.scene.constraints.iter().find(|entry| entry.0 == bone).map(|entry| &entry.1)
    }

    /// Holds these bones, parents first, to the host's limits. The bones below keep their turns.
    pub fn constrain(&mut self, bones: &[HumanBone]) {
        let humanoid = self.scene.humanoid;
        for &bone in bones.iter().filter(|&&bone| bone != Hips) {
            let Some(limits) = self.constraint(bone) else { continue };
            let next = HumanBone::ALL.iter().find(|&&next| humanoid.present[next] && humanoid.parents[next] == bone);
            let along = match bone {
                Head => Vec3::Y,
                LeftFoot | RightFoot | LeftToes | RightToes => Vec3::Z,
                LeftHand | RightHand => humanoid.offset(bone),
                _ => humanoid.offset(next.copied().unwrap_or(bone)),
            };
            let frame =
                JointFrame::new(along, bone.name().starts_with("right"), !matches!(bone, LeftLowerLeg | RightLowerLeg));
            let parent = self.turns[humanoid.parents[bone]];
            self.turns[bone] = parent * frame.clamp(parent.inverse() * self.turns[bone], limits);
        }
    }

    /// Writes trunk and limbs, and leaves the face and fingers as they are.
    pub fn write(&self, pose: &mut HumanPose) {
        (pose.hips, pose.stretch) = (self.hips, self.stretch);
        for &bone in HumanBone::ALL.iter().filter(|bone| bone.is_trunk_or_limb()) {
            let parent = bone.parent().map_or(Quat::IDENTITY, |parent| self.turns[parent]);
            pose.rotations[bone] = (parent.inverse() * self.turns[bone]).normalize();
        }
    }
}
