//! A snapshot's avatars as work for a GPU.

use slotmap::Key;

use super::snapshot::Snapshot;
use super::state::AvatarState;
use crate::skinning::gpu::{GpuAddress, Job, Stamp};

impl Snapshot {
    /// `None` for an avatar that has nothing to skin. `state` is one of its own, and `level` the index of a skin.
    #[inline]
    pub(crate) fn gpu_job<'a>(
        &self,
        state: &'a AvatarState,
        level: usize,
        mesh_address: GpuAddress,
        output: GpuAddress,
        is_forced: bool,
    ) -> Option<Job<'a>> {
        let result = state.result.as_deref().filter(|_| state.is_seen())?;
        let subject = [self.world, state.identity.id.key.data().as_ffi(), level as u64, result.mesh_revision];
        Some(Job {
            deformation: state.deformation()?,
            mesh: state.model().gpu_mesh(level),
            shown: state.shown_meshes(),
            stamp: Stamp { subject, revision: result.pose_revision, frame: self.frame },
            mesh_address,
            output,
            is_forced,
        })
    }
}
