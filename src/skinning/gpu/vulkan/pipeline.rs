//! The skinning shader's Vulkan compute pipeline.

use std::sync::Arc;

use ash::vk;

use super::device::{Device, vulkan_error};
use crate::error::Result;
use crate::skinning::gpu::SkinningShader;

/// The shader binds three storage buffers: the meshes, the plan's data and the output.
pub(super) const BINDING_COUNT: usize = 3;
pub(super) const DESCRIPTOR_TYPE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

pub(super) struct Pipeline {
    device: Arc<Device>,
    module: vk::ShaderModule,
    pub set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub raw: vk::Pipeline,
}

impl Pipeline {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        // If a step fails, dropping this destroys whatever has been created.
        let mut pipeline = Self {
            device: device.clone(),
            module: vk::ShaderModule::null(),
            set_layout: vk::DescriptorSetLayout::null(),
            layout: vk::PipelineLayout::null(),
            raw: vk::Pipeline::null(),
        };
        let device = &device.raw;
        let code: Vec<u32> = bytemuck::pod_collect_to_vec(SkinningShader::SpirV.code());
        let stage = vk::ShaderStageFlags::COMPUTE;
        let bindings: [_; BINDING_COUNT] = std::array::from_fn(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding as u32)
                .descriptor_type(DESCRIPTOR_TYPE)
                .descriptor_count(1)
                .stage_flags(stage)
        });
        // SAFETY: the host keeps the device alive, and the code is the library's valid SPIR-V, with these bindings.
        unsafe {
            let module_info = vk::ShaderModuleCreateInfo::default().code(&code);
            pipeline.module = device.create_shader_module(&module_info, None).map_err(vulkan_error)?;

            let set_layout_info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            pipeline.set_layout = device.create_descriptor_set_layout(&set_layout_info, None).map_err(vulkan_error)?;

            let set_layouts = [pipeline.set_layout];
            let layout_info = vk::PipelineLayoutCreateInfo::default().set_layouts(&set_layouts);
            pipeline.layout = device.create_pipeline_layout(&layout_info, None).map_err(vulkan_error)?;

            let stage_info =
                vk::PipelineShaderStageCreateInfo::default().stage(stage).module(pipeline.module).name(c"skin");
            let pipeline_info = vk::ComputePipelineCreateInfo::default().stage(stage_info).layout(pipeline.layout);
            let created = device.create_compute_pipelines(vk::PipelineCache::null(), &[pipeline_info], None);
            pipeline.raw = created.map_err(|(_, cause)| vulkan_error(cause))?[0];
        }
        Ok(pipeline)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: each handle was created by `new` or is null, and `VulkanSkinner::close` has waited for the frames
        // that used them.
        unsafe {
            self.device.raw.destroy_pipeline(self.raw, None);
            self.device.raw.destroy_pipeline_layout(self.layout, None);
            self.device.raw.destroy_descriptor_set_layout(self.set_layout, None);
            self.device.raw.destroy_shader_module(self.module, None);
        }
    }
}
