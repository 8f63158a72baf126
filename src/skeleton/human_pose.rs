//! The rig-independent pose that clips, IK and packets all produce. `HumanoidPose` is its form for hosts.

use glam::{Quat, Vec3};

use super::{HumanBone, HumanRotations, Stretch};

/// A pose that is independent of any rig's bone axes: all rotations are identity in a T-pose facing +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HumanPose {
    /// The hips' position in model space, in metres.
    pub hips: Vec3,
    /// Each is relative to the bone's parent in a humanoid that has every bone.
    pub rotations: HumanRotations,
    pub stretch: Stretch,
}

impl HumanPose {
    /// Moves the fraction `t` of the way to `goal`, by slerp.
    pub fn blend(&mut self, goal: &Self, t: f32) {
        for (rotation, goal) in self.rotations.0.iter_mut().zip(&goal.rotations.0) {
            *rotation = rotation.slerp(*goal, t);
        }
        self.blend_positions(goal, t);
    }

    /// A cheaper [`Self::blend`] for a goal that is near. It uses nlerp, and leaves the fingers as they are.
    pub fn nlerp_body_toward(&mut self, goal: &Self, t: f32) {
        for (rotation, goal) in self.rotations.0[..HumanBone::FINGERS.start].iter_mut().zip(&goal.rotations.0) {
            *rotation = rotation.lerp(*goal, t);
        }
        self.blend_positions(goal, t);
    }

    fn blend_positions(&mut self, goal: &Self, t: f32) {
        self.hips = self.hips.lerp(goal.hips, t);
        self.stretch = self.stretch.lerp(&goal.stretch, t);
    }

    /// Sets the trunk and the limbs from model-space rotations, and leaves the face and the fingers as they are.
    pub fn set_trunk_and_limbs(&mut self, model: &HumanRotations) {
        for &bone in HumanBone::ALL.iter().filter(|bone| bone.is_trunk_or_limb()) {
            let parent = bone.parent().map_or(Quat::IDENTITY, |parent| model[parent]);
            self.rotations[bone] = (parent.inverse() * model[bone]).normalize();
        }
    }

    /// Each bone's rotation away from the T-pose, in model space.
    pub fn model_rotations(&self) -> HumanRotations {
        let mut model = self.rotations;
        for &bone in HumanBone::ALL {
            if let Some(parent) = bone.parent() {
                model[bone] = model[parent] * model[bone];
            }
        }
        model
    }
}
