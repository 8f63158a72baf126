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
            shown: (!result.face.shows_all_meshes).then(|| state.shown_meshes()),
            stamp: Stamp { subject, revision: result.pose_revision, frame: self.frame },
            mesh_address,
            output,
            is_forced,
            staged_palette: None,
        })
    }

    /// Where the update that made this snapshot staged the palette for one of an avatar's skins, if it did.
    #[cfg(feature = "gpu")]
    pub(in crate::world) fn staged_palette(&self, state: &AvatarState, level: usize) -> Option<u32> {
        let staged = state.result.as_ref()?.staged_palette?;
        (staged.serial.get() == self.serial && usize::from(staged.level) == level).then_some(staged.first_vec4)
    }
}
