//! A rig's bones at one instant.

use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};

use super::{HumanBone, HumanPose, Rig};
use crate::math::{Transform, bounded};

/// The transform of every bone of a rig. It knows its rig, and so its inverse bind matrices.
#[derive(Clone, Debug)]
pub struct SkeletonPose {
    pub(crate) rig: Arc<Rig>,
    /// Relative to each bone's parent.
    pub(crate) locals: Vec<Transform>,
    /// Relative to the avatar's root, as of the last [`Self::refresh`].
    pub(crate) model: Vec<Affine3A>,
}

impl SkeletonPose {
    pub(crate) fn at_rest(rig: Arc<Rig>) -> Self {
        Self { locals: rig.hierarchy.rest_locals(), model: rig.hierarchy.rest.clone(), rig }
    }

    /// A pose of no bones.
    pub(crate) fn empty() -> Self {
        Self::at_rest(Arc::default())
    }

    /// A bone's transform in model space, or `None` past the last bone.
    pub fn bone(&self, index: usize) -> Option<Transform> {
        self.model.get(index).map(Transform::from_affine)
    }

    pub(crate) fn reset(&mut self) {
        for (local, bone) in self.locals.iter_mut().zip(&self.rig.hierarchy.bones) {
            *local = bone.rest;
        }
    }

    /// Brings the model-space transforms up to date with the local ones.
    pub(crate) fn refresh(&mut self) {
        self.rig.hierarchy.to_model(&self.locals, &mut self.model);
    }

    /// The same for one bone and all that hangs from it.
    pub(crate) fn refresh_from(&mut self, bone: u32) {
        self.rig.hierarchy.subtree_to_model(bone, &self.locals, &mut self.model);
    }

    /// Turns a human bone, if the rig has it, in the axes of the T-pose: from there if `afresh`, else from how it is.
    pub(crate) fn turn_human(&mut self, human: HumanBone, turn: Quat, afresh: bool) {
        if let Some(bone) =
            self.rig.humanoid.as_ref().and_then(|humanoid| humanoid.turn(human, turn, afresh, &mut self.locals))
        {
            self.refresh_from(bone);
        }
    }

    /// Whether every model-space transform is within range. A clip's scales can multiply out of it.
    pub(crate) fn is_bounded(&self) -> bool {
        self.model.iter().all(|matrix| bounded(&matrix.to_cols_array()))
    }

    /// Poses the humanoid bones, if the rig has any.
    pub(crate) fn set_human(&mut self, pose: &HumanPose) {
        if let Some(humanoid) = &self.rig.humanoid {
            humanoid.apply(pose, &self.rig.hierarchy, &mut self.locals);
        }
    }

    /// Scales the whole pose about the origin.
    pub(crate) fn scale(&mut self, factor: f32) {
        if factor == 1.0 {
            return;
        }
        for (local, _) in self.locals.iter_mut().zip(&self.rig.hierarchy.bones).filter(|pair| pair.1.parent.is_none()) {
            local.translation = (Vec3::from(local.translation) * factor).into();
            local.scale = (Vec3::from(local.scale) * factor).into();
        }
    }

    /// Moves a bone, with all below it, to a model-space transform. A bone under a flattened parent stays.
    pub(crate) fn place(&mut self, bone: u32, transform: &Transform) {
        let parent = self.rig.hierarchy.parent(bone).map_or(Affine3A::IDENTITY, |parent| self.model[parent as usize]);
        if let Some(local) = Transform::from_affine(&(parent.inverse() * transform.affine())).checked() {
            self.locals[bone as usize] = local;
            self.refresh_from(bone);
        }
    }

    /// Like `clone_from`, without allocating.
    pub(crate) fn copy_from(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.rig, &other.rig) {
            self.rig = other.rig.clone();
        }
        self.locals.clone_from(&other.locals);
        self.model.clone_from(&other.model);
    }
}
