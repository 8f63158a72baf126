//! The public pose of a whole rig, as the stand-alone solvers and palettes take it.

use std::sync::Arc;

use glam::Affine3A;

use super::{HumanPose, Rig};
use crate::math::Transform;

/// The transform of every bone of a rig. A pose keeps its rig, with the inverse bind matrices that skinning needs.
#[derive(Clone, Debug)]
pub struct SkeletonPose {
    pub(crate) rig: Arc<Rig>,
    /// Each bone relative to its parent.
    pub(crate) locals: Vec<Transform>,
    /// Each bone in model space, as of the last [`Self::refresh`].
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

    /// Sets the local transforms of the human bones, if the rig is a humanoid. Call [`Self::refresh`] afterward.
    pub(crate) fn set_human(&mut self, pose: &HumanPose) {
        if let Some(humanoid) = &self.rig.humanoid {
            humanoid.apply(pose, &self.rig.hierarchy, &mut self.locals);
        }
    }
}
