//! The skinning shader's wgpu compute pipeline.

use std::borrow::Cow;

use crate::error::{Result, error};
use crate::skinning::gpu::{shaders, spir_v};

/// wgpu may run on Vulkan 1.0, which accepts no later SPIR-V.
const SPIR_V_VERSION: (u8, u8) = (1, 0);
const ENTRY_POINT: &str = "skin";
/// For each binding: the meshes and the plan's data are only read, and the output is written.
const IS_READ_ONLY: [bool; 3] = [true, true, false];

#[derive(Clone)]
pub(super) struct SkinningPipeline {
    pub raw: wgpu::ComputePipeline,
    pub layout: wgpu::BindGroupLayout,
}

impl SkinningPipeline {
    pub fn new(device: &wgpu::Device, workgroup_size: u32) -> Result<Self> {
        let entries = [0, 1, 2].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: IS_READ_ONLY[binding as usize] },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let layout =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries });
        let pipeline_layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts: &[Some(&layout)],
            ..Default::default()
        });
        let raw = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("aether skinning"),
            layout: Some(&pipeline_layout),
            module: &create_shader_module(device, workgroup_size)?,
            entry_point: Some(ENTRY_POINT),
            compilation_options: wgpu::PipelineCompilationOptions {
                zero_initialize_workgroup_memory: false,
                ..Default::default()
            },
            cache: None,
        });
        Ok(Self { raw, layout })
    }
}

/// Compiles the shader for `workgroup_size`, without bounds checks. On Vulkan it is passed through as SPIR-V from
/// [`spir_v::translate`], since wgpu's translation is invalid there.
#[allow(unsafe_code)]
fn create_shader_module(device: &wgpu::Device, workgroup_size: u32) -> Result<wgpu::ShaderModule> {
    let declaration = |size: u32| format!("const WORKGROUP_SIZE: u32 = {size}u;");
    let wgsl = shaders::WGSL.replace(&declaration(shaders::WORKGROUP_SIZE), &declaration(workgroup_size));
    let label = Some("skin.wgsl");
    if !device.features().contains(wgpu::Features::PASSTHROUGH_SHADERS) {
        let descriptor = wgpu::ShaderModuleDescriptor { label, source: wgpu::ShaderSource::Wgsl(wgsl.into()) };
        // SAFETY: every index that the shader follows comes from a validated model or from the planner, and its
        // loops run over finite ranges and bit masks.
        return Ok(unsafe { device.create_shader_module_trusted(descriptor, wgpu::ShaderRuntimeChecks::unchecked()) });
    }
    let words = spir_v::translate(&wgsl, SPIR_V_VERSION)
        .map_err(|cause| error!(Gpu, "the skinning shader could not be translated: {cause}"))?;
    let entry_point =
        wgpu::PassthroughShaderEntryPoint { name: ENTRY_POINT.into(), workgroup_size: (workgroup_size, 1, 1) };
    let descriptor = wgpu::ShaderModuleDescriptorPassthrough {
        label,
        entry_points: Cow::Owned(vec![entry_point]),
        spirv: Some(words.into()),
        ..Default::default()
    };
    // SAFETY: naga has validated the shader, and its bindings match the pipeline's layout. Its indices come from a
    // validated model or from the planner, and its loops are finite.
    Ok(unsafe { device.create_shader_module_passthrough(descriptor) })
}
