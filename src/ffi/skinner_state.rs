//! What a skinner keeps between calls.

use crate::skinning::gpu::vulkan::VulkanSkinner;
use crate::skinning::gpu::{Job, Place, Planner};
use crate::{AvatarId, Snapshot};

/// A host's target, once it has been checked.
#[derive(Clone, Copy)]
pub(super) struct CheckedTarget {
    pub avatar: AvatarId,
    /// The index of the skin.
    pub level: usize,
    pub mesh: Place,
    pub output: Place,
    pub is_forced: bool,
}

impl CheckedTarget {
    pub fn job(self, snapshot: &Snapshot) -> Option<Job<'_>> {
        snapshot.gpu_job(snapshot.avatar(self.avatar).ok()?, self.level, self.mesh, self.output, self.is_forced)
    }
}

pub(super) struct Skinner {
    pub planner: Planner,
    pub vulkan: Option<VulkanSkinner>,
    pub targets: Vec<CheckedTarget>,
}

impl Drop for Skinner {
    fn drop(&mut self) {
        if let Some(vulkan) = self.vulkan.take() {
            vulkan.close();
        }
    }
}
