//! A body while it is being solved, from the hips outward.

use glam::{Quat, Vec3};

use super::constraint::{JointConstraint, JointFrame};
use super::posture::Posture;
use super::scene::Scene;
use crate::skeleton::HumanBone::*;
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Stretch};

/// The bones from the hips up to the head, which is not among them.
pub(super) const TRUNK: [HumanBone; 5] = [Hips, Spine, Chest, UpperChest, Neck];

pub(super) struct Body<'a> {
    pub scene: &'a Scene<'a>,
    pub posture: &'a Posture,
    pub hips: Vec3,
    pub stretch: Stretch,
    /// Each bone's rotation away from the T-pose, in model space.
    pub rotations: HumanRotations,
}

impl<'a> Body<'a> {
    pub fn new(scene: &'a Scene<'a>, posture: &'a Posture) -> Self {
        Self { scene, posture, hips: Vec3::ZERO, stretch: Stretch::default(), rotations: HumanRotations::IDENTITY }
    }

    /// It leaves out the arms' stretch, so it is not for elbows and wrists.
    pub fn position(&self, bone: HumanBone) -> Vec3 {
        self.scene.humanoid.position(self.hips, self.stretch.spine, &self.rotations, bone)
    }

    pub fn has(&self, bones: &[HumanBone]) -> bool {
        bones.iter().all(|&bone| self.scene.humanoid.present[bone])
    }

    /// Turns each of these bones further, in model space.
    pub fn rotate(&mut self, bones: &[HumanBone], rotation: Quat) {
        for &bone in bones {
            self.rotations[bone] = rotation * self.rotations[bone];
        }
    }

    pub fn constraint(&self, bone: HumanBone) -> Option<&JointConstraint> {
        self.scene.constraints.iter().find(|entry| entry.0 == bone).map(|entry| &entry.1)
    }

    /// Holds these bones, parents first, to the host's limits. The bones below keep their rotations.
    pub fn constrain(&mut self, bones: &[HumanBone]) {
        for &bone in bones.iter().filter(|&&bone| bone != Hips) {
            let Some(limits) = self.constraint(bone) else { continue };
            let parent = self.rotations[self.scene.humanoid.parents[bone]];
            let local = self.joint_frame(bone).clamp(parent.inverse() * self.rotations[bone], limits);
            self.rotations[bone] = parent * local;
        }
    }

    fn joint_frame(&self, bone: HumanBone) -> JointFrame {
        let humanoid = self.scene.humanoid;
        let child = HumanBone::ALL.iter().find(|&&child| humanoid.present[child] && humanoid.parents[child] == bone);
        let along = match bone {
            Head => Vec3::Y,
            LeftFoot | RightFoot | LeftToes | RightToes => Vec3::Z,
            LeftHand | RightHand => humanoid.offset(bone),
            _ => humanoid.offset(child.copied().unwrap_or(bone)),
        };
        let is_knee = matches!(bone, LeftLowerLeg | RightLowerLeg);
        JointFrame::new(along, bone.name().starts_with("right"), !is_knee)
    }

    /// Writes trunk and limbs, and leaves the face and fingers as they are.
    pub fn write(&self, pose: &mut HumanPose) {
        pose.hips = self.hips;
        pose.stretch = self.stretch;
        pose.set_trunk_and_limbs(&self.rotations);
    }
}
