//! Skinning snapshots into a host's own GPU buffers.

use std::sync::{Arc, PoisonError, RwLock};

use super::id::AvatarId;
use super::results::snapshot::Snapshot;
use crate::error::{Error, Result, WithCommas, ensure, error};
use crate::lod::AvatarLodTier;
use crate::model::Model;
use crate::skinning::GpuSkinningConfig;
use crate::skinning::gpu::vulkan::{VulkanMeshes, VulkanSkinner};
use crate::skinning::gpu::{GpuAddress, GpuDispatch, GpuFailure, GpuFormat, GpuJob, Planner, VulkanDevice, shaders};
use crate::workers::Workers;

/// The settings that a [`Skinner`] is created with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SkinnerConfig {
    /// The vertex format that the shader writes.
    pub format: GpuFormat,
    /// The vertices in a batch: 4,096 by default. Larger meshes are split.
    pub batch_vertices: u32,
    /// The most bytes that the host's device can bind: at least 1 MiB, and 128 MiB by default. A Vulkan device's limit
    /// is used if it is less.
    pub max_binding_bytes: u64,
}

impl Default for SkinnerConfig {
    fn default() -> Self {
        let batch_vertices = GpuSkinningConfig::default().max_vertices;
        Self { format: GpuFormat::default(), batch_vertices, max_binding_bytes: 128 << 20 }
    }
}

impl SkinnerConfig {
    fn skinning(&self) -> GpuSkinningConfig {
        GpuSkinningConfig {
            workgroup_size: shaders::WORKGROUP_SIZE,
            max_vertices: self.batch_vertices,
            ..GpuSkinningConfig::default()
        }
    }
}

/// One tier of one avatar, and where its vertices go. Offsets are multiples of 16.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuTarget {
    /// The avatar to skin, which must be in the snapshot.
    pub avatar: AvatarId,
    /// The full mesh, which is the default, or the simplified one.
    pub tier: AvatarLodTier,
    /// Where the vertices go.
    pub output: GpuAddress,
    /// The bytes available at `output`: at least [`GpuLayout::size`](crate::GpuLayout::size).
    pub output_size: u64,
    /// Where the host has put [`Model::gpu_mesh_bytes`] of that tier. Unused if the library dispatches.
    pub mesh: GpuAddress,
    /// Skins the target even if it has not changed. Set this if the output may no longer hold what the last plan wrote
    /// there.
    pub force: bool,
}

impl GpuTarget {
    /// A target for the avatar's full mesh.
    pub fn new(avatar: AvatarId, output: GpuAddress, output_size: u64) -> Self {
        Self { avatar, tier: AvatarLodTier::FullMesh, output, output_size, mesh: GpuAddress::default(), force: false }
    }
}

/// Skins any world's snapshots into the host's GPU buffers. It makes a plan, which either the host dispatches or the
/// skinner submits to the host's Vulkan device.
///
/// A skinner remembers the last plan that was carried out, and leaves out a target whose output already holds its
/// vertices. So give each world, camera or alternating buffer a separate skinner.
pub struct Skinner {
    planner: Planner,
    vulkan: Option<VulkanSkinner>,
    link: SkinnerLink,
    /// The last plan's targets, with their meshes' real addresses. `None` for a target that failed.
    targets: Vec<Option<GpuTarget>>,
    failures: Vec<GpuFailure>,
    /// The most joints that any of `targets` has.
    max_joints: usize,
}

/// A skinner as a loading thread sees it. It comes from [`Skinner::link`].
#[derive(Clone)]
pub struct SkinnerLink {
    /// `None` if the host dispatches, or once the skinner is dropped. Dropping takes the write lock, and so waits for
    /// an upload that is under way.
    meshes: Arc<RwLock<Option<Arc<VulkanMeshes>>>>,
}

/// One frame's skinning work. The plan has no effect, and the skinner does not remember it, until it is committed or
/// submitted.
#[must_use]
pub struct SkinningPlan<'a> {
    skinner: &'a mut Skinner,
    snapshot: &'a Snapshot,
}

impl Skinner {
    /// Creates a skinner for a host that makes the dispatches itself, with any graphics API.
    ///
    /// # Errors
    /// A setting is out of range.
    pub fn new(config: SkinnerConfig) -> Result<Self, Error> {
        Ok(Self::with_planner(Planner::new(config.skinning(), config.format, config.max_binding_bytes)?, None))
    }

    /// Creates a skinner that dispatches on the host's Vulkan device. This call does not use the queue.
    ///
    /// Dropping the skinner waits for the work that it has submitted. After 30 seconds it gives up, and leaks what that
    /// work uses.
    ///
    /// # Errors
    /// A setting is out of range, or the device lacks what is needed.
    ///
    /// # Safety
    /// The handles are live, belong together, and outlive the skinner.
    #[allow(unsafe_code)]
    pub unsafe fn with_vulkan(config: SkinnerConfig, device: &VulkanDevice) -> Result<Self, Error> {
        // SAFETY: this function's caller promises that the handles in `device` are live, belong together and outlive
        // the skinner, which owns the `VulkanSkinner`.
        let (vulkan, planner) =
            unsafe { VulkanSkinner::new(device, config.skinning(), config.format, config.max_binding_bytes) }?;
        Ok(Self::with_planner(planner, Some(vulkan)))
    }

    fn with_planner(planner: Planner, vulkan: Option<VulkanSkinner>) -> Self {
        let link = SkinnerLink { meshes: Arc::new(RwLock::new(vulkan.as_ref().map(|vulkan| vulkan.meshes.clone()))) };
        Self { planner, vulkan, link, targets: Vec::new(), failures: Vec::new(), max_joints: 0 }
    }

    /// Returns a link through which another thread can upload meshes in advance, even during a plan.
    pub fn link(&self) -> SkinnerLink {
        self.link.clone()
    }

    /// Plans the skinning of `targets`, which are all that are to be drawn. The plan leaves out targets that have not
    /// changed since the last plan, and avatars that are unseen or not posed. It also leaves out a target that is
    /// invalid or exceeds a limit, and lists it in [`Self::failures`].
    ///
    /// # Errors
    /// Two targets' outputs overlap.
    pub fn plan<'a>(&'a mut self, snapshot: &'a Snapshot, targets: &[GpuTarget]) -> Result<SkinningPlan<'a>, Error> {
        self.plan_each(snapshot, targets.iter().copied().map(Ok))
    }

    /// The targets that the last plan could not take, in their order. Skin those that exceeded a limit or ran out of
    /// memory with [`AvatarState::skin`](crate::AvatarState::skin), in [`GpuFormat::vertex_layout`].
    pub fn failures(&self) -> &[GpuFailure] {
        &self.failures
    }

    /// As [`Self::plan`], for targets of which some may have failed already.
    pub(crate) fn plan_each<'a>(
        &'a mut self,
        snapshot: &'a Snapshot,
        targets: impl Iterator<Item = Result<GpuTarget>>,
    ) -> Result<SkinningPlan<'a>> {
        self.targets.clear();
        self.failures.clear();
        self.max_joints = 0;
        for (index, target) in targets.enumerate() {
            match target.and_then(|target| self.check_target(snapshot, target)) {
                Ok(target) => self.targets.push(Some(target)),
                Err(error) => {
                    self.failures.push(GpuFailure { target: index, error });
                    self.targets.push(None);
                }
            }
        }
        self.planner.plan(self.targets.len(), &jobs(snapshot, &self.targets))?;
        self.failures.append(&mut self.planner.failures);
        self.failures.sort_unstable_by_key(|failure| failure.target);
        Ok(SkinningPlan { skinner: self, snapshot })
    }

    /// Validates a target. With a Vulkan device, also stages its mesh and fills in the mesh's address.
    fn check_target(&mut self, snapshot: &Snapshot, mut target: GpuTarget) -> Result<GpuTarget> {
        let state = snapshot.avatar(target.avatar)?;
        state.prefetch();
        let mesh = state.model().gpu_mesh_for_tier(target.tier)?;
        let needed = self.planner.format.output_size(mesh.vertex_count()) as u64;
        ensure!(
            needed <= target.output_size,
            InvalidArgument,
            "the vertices need {} bytes, but output_size is {}",
            WithCommas(needed),
            WithCommas(target.output_size)
        );
        if let Some(vulkan) = self.vulkan.as_ref().filter(|_| state.is_posed() && state.is_seen()) {
            ensure!(target.output.buffer != 0, InvalidArgument, "the output's buffer is null");
            target.mesh = vulkan.meshes.find_or_stage(&mesh)?;
        }
        self.max_joints = self.max_joints.max(mesh.joint_count);
        Ok(target)
    }

    pub(crate) fn check_host_dispatches(&self) -> Result<()> {
        ensure!(
            self.vulkan.is_none(),
            InvalidArgument,
            "this skinner dispatches by itself, so it must be asked to submit"
        );
        Ok(())
    }

    pub(crate) fn check_library_dispatches(&self) -> Result<()> {
        ensure!(self.vulkan.is_some(), InvalidArgument, "this skinner has no Vulkan device, so it cannot submit");
        Ok(())
    }
}

impl Drop for Skinner {
    fn drop(&mut self) {
        *self.link.meshes.write().unwrap_or_else(PoisonError::into_inner) = None;
        if let Some(vulkan) = self.vulkan.take() {
            vulkan.close();
        }
    }
}

/// Returns a function that gives the job for the target at an index, or `None` if that has nothing to skin.
fn jobs<'a>(snapshot: &'a Snapshot, targets: &[Option<GpuTarget>]) -> impl Fn(usize) -> Option<GpuJob<'a>> + Sync {
    move |index| {
        let target = targets[index].as_ref()?;
        let state = snapshot.avatar(target.avatar).ok()?;
        snapshot.gpu_job(state, state.model().mesh_level(target.tier), target.mesh, target.output, target.force)
    }
}

impl<'a> SkinningPlan<'a> {
    /// The bytes that [`Self::commit`] needs, or 0 if there is nothing to skin.
    pub fn data_size(&self) -> usize {
        // Unused joints are not sent, but the first release's C++ harness in `tests/frozen` counts on more than a whole
        // palette. The padding is neither written nor bound.
        let min_size = (self.skinner.max_joints + 1) * size_of::<[f32; 12]>();
        match self.skinner.planner.data_size() {
            0 => 0,
            size => size.max(min_size),
        }
    }

    /// The dispatches that the host must make once it commits, in order.
    pub fn dispatches(&self) -> &[GpuDispatch] {
        &self.skinner.planner.dispatches
    }

    /// As [`Skinner::failures`].
    pub fn failures(&self) -> &[GpuFailure] {
        self.skinner.failures()
    }

    /// Writes the frame's data, and returns the dispatches. The host must then upload `data` and make the dispatches.
    /// `data` is never read, so it may be mapped memory.
    ///
    /// # Errors
    /// The skinner has a Vulkan device, or `data` is shorter than [`Self::data_size`].
    pub fn commit(self, data: &mut [u8]) -> Result<&'a [GpuDispatch], Error> {
        self.skinner.check_host_dispatches()?;
        let needed = self.data_size();
        let given = data.len();
        ensure!(needed <= given, BufferTooSmall, "the plan's data has {needed} bytes, but the buffer has {given}");
        let Skinner { planner, targets, .. } = self.skinner;
        planner.write_data(&jobs(self.snapshot, targets), (&mut data[..needed]).into(), &Workers::default());
        planner.commit();
        Ok(&planner.dispatches)
    }

    /// Uploads and dispatches, in one `vkQueueSubmit`. It waits only for a device that is three submits behind.
    ///
    /// # Errors
    /// The skinner has no Vulkan device, or the device is lost or has no memory for the frame's data.
    ///
    /// # Safety
    /// Each target's output is a live `VkBuffer` with storage usage, and as large as the target says. No other thread
    /// uses the queue meanwhile.
    #[allow(unsafe_code)]
    pub unsafe fn submit(self) -> Result<(), Error> {
        let Skinner { planner, targets, vulkan: Some(vulkan), .. } = self.skinner else {
            return self.skinner.check_library_dispatches();
        };
        // SAFETY: the jobs' outputs are those of `targets`, which this function's caller promises are live storage
        // buffers of the stated sizes. The caller also promises that no other thread uses the queue.
        unsafe { vulkan.submit(planner, &jobs(self.snapshot, targets)) }
    }
}

impl SkinnerLink {
    /// Prepares the meshes of both of a model's tiers in staging memory, so that the model's first frame need not. This
    /// call does not use the queue: the next submit copies the meshes. They stay until the model is dropped.
    ///
    /// # Errors
    /// The skinner is gone or has no Vulkan device, a mesh is larger than the device can bind, or the device is out of
    /// memory. If one tier fails, the other is still prepared.
    pub fn upload(&self, model: &Model) -> Result<(), Error> {
        let meshes = self.meshes.read().unwrap_or_else(PoisonError::into_inner);
        let meshes = meshes.as_ref().ok_or_else(|| {
            error!(InvalidArgument, "the skinner is gone, or has no Vulkan device and so leaves meshes to the host")
        })?;
        model.for_each_gpu_mesh(|mesh| meshes.find_or_stage(mesh).map(drop))
    }
}

impl std::fmt::Debug for Skinner {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Skinner").field("format", &self.planner.format).finish_non_exhaustive()
    }
}

impl std::fmt::Debug for SkinnerLink {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("SkinnerLink").finish_non_exhaustive()
    }
}

impl std::fmt::Debug for SkinningPlan<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("SkinningPlan").field("dispatches", &self.dispatches()).finish_non_exhaustive()
    }
}
