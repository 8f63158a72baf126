//! The process's one device, its pipelines, and its failures as errors.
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
use crate::skinning::gpu::{BINDING_BYTES, TIMEOUT, lock};

/// It is locked while a device opens.
static DEVICE: Mutex<Option<Arc<GpuDevice>>> = Mutex::new(None);

/// The device that all worlds with the GPU back end share. A Rust host can render with it.
///
/// An error of the host's own calls harms no world. It is dropped, unless the host captures it with an error scope or
/// `on_uncaptured_error`. Leave the callback for the device's loss as it is.
#[non_exhaustive]
pub struct GpuDevice {
    /// For making surfaces.
    pub instance: wgpu::Instance,
    /// The fastest that was found.
    pub adapter: wgpu::Adapter,
    /// It has all its adapter's limits, and no feature but, on Vulkan, `PASSTHROUGH_SHADERS`.
    pub device: wgpu::Device,
    /// Work that is submitted after an update sees that update's vertices.
    pub queue: wgpu::Queue,
    pub(crate) name: String,
    /// The most that can be bound.
    pub(super) max_bytes: u64,
    pub(super) meshes: MeshStore<wgpu::Buffer>,
    /// By the size of a workgroup.
    pipelines: Mutex<BTreeMap<u32, SkinningPipeline>>,
    /// Why it was lost, once it is.
    loss: Arc<OnceLock<String>>,
}

impl std::fmt::Debug for GpuDevice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("GpuDevice").field("name", &self.name).finish_non_exhaustive()
    }
}

impl GpuDevice {
    /// Opens it, if this is its first use or it has been lost.
    pub(crate) fn shared() -> Result<Arc<Self>> {
        // Polling is what reports a loss. It may call the host, so it comes before the lock.
        let known = lock(&DEVICE).clone();
        if let Some(gpu) = known.filter(|gpu| gpu.poll(wgpu::PollType::Poll).is_ok()) {
            return Ok(gpu);
        }
        let mut shared = lock(&DEVICE);
        if let Some(gpu) = shared.as_ref().filter(|gpu| gpu.check().is_ok()) {
            return Ok(gpu.clone());
        }
        let gpu = Arc::new(Self::open(instance()?)?);
        // Worlds on other threads may still be calling the lost one.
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
        let max_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(*BINDING_BYTES.end());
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

        // wgpu's default would be to panic.
        device.on_uncaptured_error(Arc::new(drop));
        let loss = Arc::new(OnceLock::new());
        let on_loss = loss.clone();
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(cause)));
        let meshes = MeshStore::new(max_bytes);
        Ok(Self { instance, adapter, device, queue, name, max_bytes, meshes, pipelines: Mutex::default(), loss })
    }

    /// An error once the device is lost.
    pub(crate) fn check(&self) -> Result<()> {
        self.loss.get().map_or(Ok(()), |cause| Err(error!(Gpu, "{} was lost. {}", self.name, cause.trim())))
    }

    /// Runs `work`, and fails if any of its calls did. Other threads' errors do not count.
    pub(crate) fn capturing_errors<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        self.check()?;
        // Scopes must end in reverse order, as these variables would when unwinding.
        let internal = self.device.push_error_scope(Internal);
        let validation = self.device.push_error_scope(Validation);
        let memory = self.device.push_error_scope(OutOfMemory);
        let outcome = work();
        let causes = [memory, validation, internal].map(|scope| pollster::block_on(scope.pop()));
        self.check()?;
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

    /// One that can be mapped for writing starts out mapped.
    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let mapped_at_creation = usage.contains(wgpu::BufferUsages::MAP_WRITE);
        let descriptor = wgpu::BufferDescriptor { label: Some(label), size, usage, mapped_at_creation };
        self.capturing_errors(|| Ok(self.device.create_buffer(&descriptor)))
    }

    /// Waits for one submission, or for `None`, the latest.
    pub(crate) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.poll(wgpu::PollType::Wait { submission_index, timeout: Some(TIMEOUT) })
    }

    pub(super) fn poll(&self, how: wgpu::PollType) -> Result<()> {
        self.check()?;
        // wgpu panics if the driver reports a loss during a poll. A host's callback may panic too, but it runs only once.
        let poll = || catch_unwind(AssertUnwindSafe(|| self.device.poll(how.clone())));
        match poll().or_else(|_| poll()) {
            Ok(Ok(_)) => {}
            Ok(Err(cause)) => return Err(error!(Gpu, "{} did not finish: {cause}", self.name)),
            Err(_) => drop(self.loss.set("It could not be polled.".into())),
        }
        self.check()
    }
}

/// It too lasts as long as the process.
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
