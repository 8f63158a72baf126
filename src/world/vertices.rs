//! A world's skinned vertices, from whichever back end it has.

use super::config::Backend;
use super::crowd::World;
use super::gpu::GpuCrowd;
#[cfg(feature = "gpu")]
use super::gpu::not_skinned_error;
use super::id::AvatarId;
use crate::error::Error;
use crate::lod::AvatarLodTier;
use crate::skinning::VertexLayout;

impl World {
    /// The back end in use, which is the CPU once the GPU has failed.
    pub fn backend(&self) -> Backend {
        if self.gpu.is_some() { Backend::Gpu } else { Backend::Cpu }
    }

    /// The GPU's name and API, if one is in use.
    pub fn adapter(&self) -> Option<&str> {
        self.gpu.as_ref().map(GpuCrowd::adapter)
    }

    /// Writes an avatar's vertices as of the last update, and returns the back end that skinned them.
    ///
    /// With the GPU back end they are read back, which waits for the GPU. Otherwise they are skinned now, as
    /// [`AvatarState::skin`](crate::AvatarState::skin) does.
    ///
    /// # Errors
    /// The avatar has not been through an update, or [`AvatarState::skin`](crate::AvatarState::skin) would fail.
    pub fn read_vertices(
        &self,
        avatar: AvatarId,
        tier: AvatarLodTier,
        layout: &VertexLayout,
        out: &mut [u8],
    ) -> Result<Backend, Error> {
        let state = self.publisher.current.avatar(avatar)?;
        let mesh_level = state.check_skinning(tier, layout, out.len())?;
        // If the read fails for any reason, skin on the CPU. If the device is lost, the next update reports it.
        if self.gpu.as_ref().is_some_and(|gpu| gpu.read(state, mesh_level, layout, out).is_ok()) {
            return Ok(Backend::Gpu);
        }
        state.skin(tier, layout, out).map(|()| Backend::Cpu)
    }

    /// As [`Self::read_vertices`], but it never waits. It writes the vertices that an earlier call asked the GPU for,
    /// if they have arrived, and asks for the next. Returns how many updates old they are, or `None` if nothing was
    /// written. With no GPU result to poll, it skins on this thread and returns `Some(0)`.
    ///
    /// # Errors
    /// As [`Self::read_vertices`].
    pub fn poll_vertices(
        &mut self,
        avatar: AvatarId,
        tier: AvatarLodTier,
        layout: &VertexLayout,
        out: &mut [u8],
    ) -> Result<Option<u32>, Error> {
        let state = self.publisher.current.avatar(avatar)?;
        let mesh_level = state.check_skinning(tier, layout, out.len())?;
        let frame = self.publisher.current.frame;
        if let Some(gpu) = &mut self.gpu
            && let Ok(age) = gpu.poll(state, mesh_level, frame, layout, out)
        {
            return Ok(age);
        }
        state.skin(tier, layout, out).map(|()| Some(0))
    }

    /// As [`AvatarState::skin`](crate::AvatarState::skin) on the last update, for many avatars, on the world's threads.
    ///
    /// # Errors
    /// Returns the error of the first target that would fail. Nothing is written.
    pub fn skin(
        &self,
        layout: &VertexLayout,
        targets: &mut [(AvatarId, AvatarLodTier, &mut [u8])],
    ) -> Result<(), Error> {
        for (avatar, tier, out) in &*targets {
            self.publisher.current.avatar(*avatar)?.check_skinning(*tier, layout, out.len())?;
        }
        self.workers.for_each(targets.iter_mut(), |(avatar, tier, out)| {
            // The loop above has ruled out every error.
            drop(self.publisher.current.avatar(*avatar).and_then(|state| state.skin(*tier, layout, out)))
        });
        Ok(())
    }
}

#[cfg(feature = "gpu")]
impl World {
    /// The device of the GPU back end, while that is in use. All worlds share it.
    pub fn gpu_device(&self) -> Option<&crate::skinning::gpu::wgpu_backend::GpuDevice> {
        self.gpu.as_ref().map(GpuCrowd::device)
    }

    /// An avatar's vertices on that device as of the last update, as
    /// [`WorldConfig::gpu_format`](crate::WorldConfig::gpu_format) lays them out. The buffer is for vertex, storage and
    /// copy-source use. The slice may move at any update.
    ///
    /// # Errors
    /// The avatar has not been through an update, no tier that it shows uses this tier's mesh, or it or the whole
    /// world is skinned on the CPU.
    pub fn gpu_vertices(&self, avatar: AvatarId, tier: AvatarLodTier) -> Result<wgpu::BufferSlice<'_>, Error> {
        let state = self.publisher.current.avatar(avatar)?;
        let gpu = self.gpu.as_ref().filter(|_| tier <= AvatarLodTier::Simplified).ok_or_else(not_skinned_error)?;
        gpu.vertices(state, state.model().mesh_level(tier))
    }
}

/// For `aether bench gpu`: skins all of a world's last update `passes` times in one submit, and does not wait.
///
/// # Errors
/// The world has no GPU, or the GPU fails.
#[cfg(all(feature = "cli", feature = "gpu"))]
pub fn skin_again(world: &mut World, passes: u32) -> Result<(), Error> {
    let gpu = world.gpu.as_mut().ok_or_else(not_skinned_error)?;
    gpu.skin(&world.publisher.current, Some(passes), &world.workers, &mut world.events)
}
