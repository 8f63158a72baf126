//! A rig's bones at one instant.

use std::sync::Arc;

use glam::Affine3A;

use super::{HumanPose, Rig};
use crate::math::Transform;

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

    /// Brings the model-space transforms up to date with the local ones.
    pub(crate) fn refresh(&mut self) {
        self.rig.hierarchy.to_model(&self.locals, &mut self.model);
    }

    /// Poses the humanoid bones, if the rig has any.
    pub(crate) fn set_human(&mut self, pose: &HumanPose) {
        if let Some(humanoid) = &self.rig.humanoid {
            humanoid.apply(pose, &self.rig.hierarchy, &mut self.locals);
        }
    }
}
