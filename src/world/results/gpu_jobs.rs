//! Turns a snapshot's avatars into GPU skinning jobs.

use slotmap::Key;

use super::snapshot::Snapshot;
use super::state::AvatarState;
use crate::skinning::gpu::{GpuAddress, GpuJob, VertexStamp};

impl Snapshot {
    /// Returns the job that skins one skin of an avatar, or `None` if the avatar is unseen or not posed. `state` must
    /// be from this snapshot, and `level` is the index of the skin.
    #[inline]
    pub(crate) fn gpu_job<'a>(
        &self,
        state: &'a AvatarState,
        level: usize,
        mesh_address: GpuAddress,
        output: GpuAddress,
        is_forced: bool,
    ) -> Option<GpuJob<'a>> {
        let result = state.result.as_deref().filter(|_| state.is_seen())?;
        let subject = [self.world, state.identity.id.key.data().as_ffi(), level as u64, result.mesh_revision];
        Some(GpuJob {
            deformation: state.deformation()?,
            mesh: state.model().gpu_mesh(level),
            shown: (!result.face.shows_all_meshes).then(|| state.shown_meshes()),
            stamp: VertexStamp { subject, revision: result.pose_revision, frame: self.frame },
            mesh_address,
            output,
            is_forced,
            staged_palette: None,
        })
    }

    /// The index of the first vec4 of a skin's palette in staging memory, if the update that made this snapshot staged
    /// it.
    #[cfg(feature = "gpu")]
    pub(in crate::world) fn staged_palette(&self, state: &AvatarState, level: usize) -> Option<u32> {
        let staged = state.result.as_ref()?.staged_palette?;
        (staged.serial.get() == self.serial && usize::from(staged.level) == level).then_some(staged.first_vec4)
    }
}
