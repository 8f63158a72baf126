//! The device, its pipeline, and its failures as errors.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use crate::error::{Result, ensure, error};
use crate::skinning::gpu::{TIMEOUT, shaders};

/// The shader's line that a configuration replaces.
const WORKGROUP_SIZE: &str = "const WORKGROUP_SIZE: u32 = 128u;";

/// It lasts as long as the process, and is locked while a device opens. With an instance for each world, worlds that
/// come and go on several threads crash on NVIDIA's driver.
static INSTANCE: Mutex<Option<wgpu::Instance>> = Mutex::new(None);

/// The device that a world has opened for itself. A Rust host can render with it.
///
/// The world takes any error that is left uncaptured on it as the GPU's failure.
#[derive(Debug)]
#[non_exhaustive]
pub struct GpuDevice {
    /// For making surfaces.
    pub instance: wgpu::Instance,
    /// The fastest that was found.
    pub adapter: wgpu::Adapter,
    /// It has all its adapter's limits, and no features.
    pub device: wgpu::Device,
    /// Work that is submitted after an update sees that update's vertices.
    pub queue: wgpu::Queue,
    pub(crate) name: String,
    pub(super) pipeline: wgpu::ComputePipeline,
    /// The first thing that went wrong. wgpu's default would be to panic.
    failure: Arc<OnceLock<String>>,
}

impl GpuDevice {
    pub(crate) fn open(workgroup_size: u32) -> Result<Self> {
        ensure!(!wgpu::Instance::enabled_backend_features().is_empty(), Gpu, "wgpu has no back end for this platform");
        let mut shared = INSTANCE.lock().unwrap_or_else(PoisonError::into_inner);
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = shared.get_or_insert_with(|| wgpu::Instance::new(descriptor.with_env())).clone();
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| error!(Gpu, "no Vulkan, Metal or Direct3D 12 adapter was found"))?;
        let info = adapter.get_info();
        let name = format!("{} ({:?})", info.name, info.backend);
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("aether"),
            required_limits: adapter.limits(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| error!(Gpu, "{name} would not open: {cause}"))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |cause: wgpu::Error| drop(on_error.set(cause.to_string()))));
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("the device was lost. {cause}"))));

        let gpu = Self { pipeline: pipeline(&device, workgroup_size), instance, adapter, device, queue, name, failure };
        gpu.check().map(|()| gpu)
    }

    /// An error once anything has failed.
    pub(crate) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(error!(Gpu, "{} failed: {}", self.name, cause.trim())))
    }

    pub(crate) fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        self.check().map(|()| buffer)
    }

    /// Waits for one submission, or for `None`, the latest.
    pub(crate) fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(TIMEOUT) });
        waited.map_err(|cause| error!(Gpu, "{} did not finish: {cause}", self.name))?;
        self.check()
    }
}

#[allow(unsafe_code)]
fn pipeline(device: &wgpu::Device, workgroup_size: u32) -> wgpu::ComputePipeline {
    let source = shaders::WGSL.replace(WORKGROUP_SIZE, &WORKGROUP_SIZE.replace("128", &workgroup_size.to_string()));
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: Some("skin.wgsl"), source: wgpu::ShaderSource::Wgsl(source.into()) };
    // SAFETY: every index that the shader follows comes from a validated model or is computed here, and its
    // loops run over finite ranges and bit masks.
    let module = unsafe { device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) };
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some("aether skinning"),
        layout: None,
        module: &module,
        entry_point: None,
        compilation_options: wgpu::PipelineCompilationOptions {
            zero_initialize_workgroup_memory: false,
            ..Default::default()
        },
        cache: None,
    })
}
