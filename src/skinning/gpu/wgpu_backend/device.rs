//! The process's one wgpu device. This module opens it, caches its pipelines, and turns its failures into errors.
//!
//! NVIDIA's driver hangs or crashes if one thread destroys a device while another opens or uses one. So there is one
//! device, which is never destroyed, and is replaced only when it is lost.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};

use super::pipeline::SkinningPipeline;
use super::resident::keep_library_loaded;
use crate::error::{Result, ensure, error};
use crate::skinning::gpu::store::MeshStore;
use crate::skinning::gpu::{BINDING_LIMIT_RANGE, TIMEOUT, lock};

/// The shared device. The lock is held while a device opens, so that only one does.
static DEVICE: Mutex<Option<Arc<GpuDevice>>> = Mutex::new(None);

/// The wgpu device that all worlds with the GPU back end share. A Rust host can render with it.
///
/// An error in the host's own calls harms no world. It is ignored, unless the host captures it with an error scope or
/// `on_uncaptured_error`. Do not replace the device-lost callback.
#[non_exhaustive]
pub struct GpuDevice {
    /// The instance, for creating surfaces.
    pub instance: wgpu::Instance,
    /// The adapter, which was chosen for high performance.
    pub adapter: wgpu::Adapter,
    /// The device. It has all its adapter's limits, and no features except `PASSTHROUGH_SHADERS` on Vulkan.
    pub device: wgpu::Device,
    /// The queue. Work that is submitted to it after an update sees that update's vertices.
    pub queue: wgpu::Queue,
    pub(crate) name: String,
    /// The largest binding that the device allows, in bytes.
    pub(super) max_bytes: u64,
    pub(super) meshes: MeshStore<wgpu::Buffer>,
    /// The pipeline for each workgroup size that has been used.
    pipelines: Mutex<BTreeMap<u32, SkinningPipeline>>,
    /// Set when the device is lost.
    loss_reason: Arc<OnceLock<String>>,
}

impl std::fmt::Debug for GpuDevice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("GpuDevice").field("name", &self.name).finish_non_exhaustive()
    }
}

impl GpuDevice {
    /// Returns the shared device, opening one on first use or after a loss.
    pub(crate) fn shared() -> Result<Arc<Self>> {
        // Only polling reports a loss. A poll may run the host's callbacks, so the lock is not held during it.
        let existing = lock(&DEVICE).clone();
        if let Some(gpu) = existing.filter(|gpu| gpu.poll(wgpu::PollType::Poll).is_ok()) {
            return Ok(gpu);
        }
        let mut shared = lock(&DEVICE);
        if let Some(gpu) = shared.as_ref().filter(|gpu| gpu.ensure_not_lost().is_ok()) {
            return Ok(gpu.clone());
        }
        let gpu = Arc::new(Self::open(instance()?)?);
        // Leak the lost device, since worlds on other threads may still be calling it.
        std::mem::forget(shared.replace(gpu.clone()));
        Ok(gpu)
    }

    fn open(instance: wgpu::Instance) -> Result<Self> {
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| error!(Gpu, "no Vulkan, Metal or Direct3D 12 adapter was found"))?;
        let info = adapter.get_info();
        let name = format!("{} ({:?})", info.name, info.backend);
        let limits = adapter.limits();
        let max_bytes =
            limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(*BINDING_LIMIT_RANGE.end());
        let is_vulkan = info.backend == wgpu::Backend::Vulkan;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("aether"),
            required_features: if is_vulkan { wgpu::Features::PASSTHROUGH_SHADERS } else { wgpu::Features::empty() },
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| error!(Gpu, "{name} would not open: {cause}"))?;

        // Ignore uncaptured errors, on which wgpu would otherwise panic.
        device.on_uncaptured_error(Arc::new(drop));
        let loss_reason = Arc::new(OnceLock::new());
        let callback_loss_reason = loss_reason.clone();
        device.set_device_lost_callback(move |_, cause| drop(callback_loss_reason.set(cause)));
        let meshes = MeshStore::new(max_bytes);
        Ok(Self { instance, adapter, device, queue, name, max_bytes, meshes, pipelines: Mutex::default(), loss_reason })
    }

    /// Fails if the device is lost.
    pub(crate) fn ensure_not_lost(&self) -> Result<()> {
        match self.loss_reason.get() {
            Some(cause) => Err(error!(Gpu, "{} was lost. {}", self.name, cause.trim())),
            None => Ok(()),
        }
    }

    /// Runs `work`, and fails if any wgpu call in it raised an error or the device is lost. Other threads' errors do
    /// not count.
    pub(crate) fn capturing_errors<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.ensure_not_lost()?;
        // Scopes must end in reverse order, as these variables would when unwinding.
        let internal = self.device.push_error_scope(Internal);
        let validation = self.device.push_error_scope(Validation);
        let memory = self.device.push_error_scope(OutOfMemory);
        let outcome = work();
        let causes = [memory, validation, internal].map(|scope| pollster::block_on(scope.pop()));
        self.ensure_not_lost()?;
        match causes.into_iter().flatten().next() {
            Some(cause) => Err(error!(Gpu, "{} failed: {}", self.name, cause.to_string().trim())),
            None => outcome,
        }
    }

    pub(super) fn pipeline(&self, workgroup_size: u32) -> Result<SkinningPipeline> {
        let mut pipelines = lock(&self.pipelines);
        if let Some(pipeline) = pipelines.get(&workgroup_size) {
            return Ok(pipeline.clone());
        }
        let pipeline = self.capturing_errors(|| SkinningPipeline::new(&self.device, workgroup_size))?;
        pipelines.insert(workgroup_size, pipeline.clone());
        Ok(pipeline)
    }

    /// Creates a buffer. With `MAP_WRITE` usage, it starts out mapped.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        self.capturing_errors(|| Ok(self.device.create_buffer(&descriptor)))
    }

    /// Waits for a submission, or for the latest one if `None`. Fails after [`TIMEOUT`].
    pub(crate) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: Some(TIMEOUT) })
    }

    pub(super) fn poll(&self, poll_type: wgpu::PollType) -> Result<()> {
        self.ensure_not_lost()?;
        // wgpu panics if the driver reports a loss during a poll. A host's callback may panic too, but it runs only
        // once, so a second panic in a row means that the device is lost.
        let poll = || catch_unwind(AssertUnwindSafe(|| self.device.poll(poll_type.clone())));
        match poll().or_else(|_| poll()) {
            Ok(Ok(_)) => {}
            Ok(Err(cause)) => return Err(error!(Gpu, "{} did not finish: {cause}", self.name)),
            Err(_) => drop(self.loss_reason.set("It could not be polled.".into())),
        }
        self.ensure_not_lost()
    }
}

/// The process's wgpu instance, which like the device is never destroyed.
fn instance() -> Result<wgpu::Instance> {
    static INSTANCE: OnceLock<wgpu::Instance> = OnceLock::new();
    ensure!(!wgpu::Instance::enabled_backend_features().is_empty(), Gpu, "wgpu has no back end for this platform");
    let create = || {
        keep_library_loaded();
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        wgpu::Instance::new(descriptor.with_env())
    };
    Ok(INSTANCE.get_or_init(create).clone())
}
