//! The device, its pipelines, and its failures as errors.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::error::{Result, ensure, error};
use crate::skinning::SkinningMethod;

const SHADER: &str = include_str!("../../../shaders/skin.wgsl");

/// The shader's line that a configuration replaces.
const WORKGROUP_SIZE: &str = "const WORKGROUP_SIZE: u32 = 128u;";

/// A device that takes this long over one frame is taken to have hung.
pub(super) const TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub name: String,
    pub layout: wgpu::BindGroupLayout,
    /// The largest buffer that can be bound whole.
    pub max_bytes: u64,
    pub workgroup_size: u32,
    linear: wgpu::ComputePipeline,
    dual_quaternion: wgpu::ComputePipeline,
    /// The first thing that went wrong. wgpu's default would be to panic.
    failure: Arc<OnceLock<String>>,
}

impl Gpu {
    pub fn open(workgroup_size: u32) -> Result<Self> {
        ensure!(!wgpu::Instance::enabled_backend_features().is_empty(), Gpu, "wgpu has no back end for this platform");
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty();
        let instance = wgpu::Instance::new(descriptor.with_env());
        let options = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&options))
            .map_err(|_| error!(Gpu, "no Vulkan, Metal or Direct3D 12 adapter was found"))?;
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let name = format!("{} ({:?})", info.name, info.backend);
        // The shader counts words in 32 bits.
        let max_bytes = limits.max_storage_buffer_binding_size.min(limits.max_buffer_size).min(1 << 31) & !0xff;
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("aether"),
            required_limits: limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|cause| error!(Gpu, "{name} would not open: {cause}"))?;

        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |cause: wgpu::Error| drop(on_error.set(cause.to_string()))));
        device.set_device_lost_callback(move |_, cause| drop(on_loss.set(format!("the device was lost. {cause}"))));

        let layout = bind_group_layout(&device);
        let [linear, dual_quaternion] = pipelines(&device, &layout, workgroup_size);
        let gpu = Self { device, queue, name, layout, max_bytes, workgroup_size, linear, dual_quaternion, failure };
        gpu.check().map(|()| gpu)
    }

    pub fn pipeline(&self, method: SkinningMethod) -> &wgpu::ComputePipeline {
        match method {
            SkinningMethod::Linear => &self.linear,
            SkinningMethod::DualQuaternion => &self.dual_quaternion,
        }
    }

    /// An error once anything has failed.
    pub fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |cause| Err(error!(Gpu, "{} failed: {}", self.name, cause.trim())))
    }

    pub fn buffer(&self, label: &str, size: u64, usage: wgpu::BufferUsages) -> Result<wgpu::Buffer> {
        ensure!(size <= self.max_bytes, Gpu, "{} cannot bind a buffer of {size} bytes", self.name);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        });
        self.check().map(|()| buffer)
    }

    /// Waits for one submission, or for `None`, the latest.
    pub fn wait_for(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.check()?;
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: Some(TIMEOUT) });
        waited.map_err(|cause| error!(Gpu, "{} did not finish: {cause}", self.name))?;
        self.check()
    }
}

fn bind_group_layout(device: &wgpu::Device) -> wgpu::BindGroupLayout {
    use wgpu::BufferBindingType::{Storage, Uniform};
    let input = Storage { read_only: true };
    let kinds = [input, input, input, input, Storage { read_only: false }, Uniform];
    let entries: [_; 6] = std::array::from_fn(|binding| wgpu::BindGroupLayoutEntry {
        binding: binding as u32,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: kinds[binding],
            has_dynamic_offset: kinds[binding] == Uniform,
            min_binding_size: None,
        },
        count: None,
    });
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("aether skinning"),
        entries: &entries,
    })
}

#[allow(unsafe_code)]
fn pipelines(device: &wgpu::Device, layout: &wgpu::BindGroupLayout, workgroup_size: u32) -> [wgpu::ComputePipeline; 2] {
    let source = SHADER.replace(WORKGROUP_SIZE, &WORKGROUP_SIZE.replace("128", &workgroup_size.to_string()));
    let descriptor =
        wgpu::ShaderModuleDescriptor { label: Some("skin.wgsl"), source: wgpu::ShaderSource::Wgsl(source.into()) };
    // SAFETY: every index that the shader follows comes from a validated model or is computed here, and its
    // loops run over finite ranges and bit masks.
    let module = unsafe { device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) };
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        bind_group_layouts: &[Some(layout)],
        ..Default::default()
    });
    ["skin_linear", "skin_dual_quaternion"].map(|entry| {
        device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some(entry),
            layout: Some(&layout),
            module: &module,
            entry_point: Some(entry),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        })
    })
}
