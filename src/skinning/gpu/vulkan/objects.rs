//! The pipeline, and what one frame in flight needs. Each frees whatever it has made, even halfway.

use std::sync::Arc;

use ash::vk;

use super::device::{Buffer, Device, Memory, failed};
use crate::error::Result;
use crate::skinning::gpu::pool::Allocation;
use crate::skinning::gpu::{MIN_FRAME_BYTES, SkinningShader, TIMEOUT};

const STORAGE: vk::DescriptorType = vk::DescriptorType::STORAGE_BUFFER;

pub(super) struct Pipeline {
    device: Arc<Device>,
    module: vk::ShaderModule,
    set_layout: vk::DescriptorSetLayout,
    pub layout: vk::PipelineLayout,
    pub raw: vk::Pipeline,
}

impl Pipeline {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (module, set_layout, layout, raw) = Default::default();
        let mut own = Self { device: device.clone(), module, set_layout, layout, raw };
        let (device, code, stage) =
            (&device.raw, bytemuck::pod_collect_to_vec(SkinningShader::SpirV.code()), vk::ShaderStageFlags::COMPUTE);
        let bindings = [0, 1, 2].map(|binding| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(binding)
                .descriptor_type(STORAGE)
                .descriptor_count(1)
                .stage_flags(stage)
        });
        // SAFETY: the device is live, and the shader is our own.
        unsafe {
            own.module = device
                .create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)
                .map_err(failed)?;
            own.set_layout = device
                .create_descriptor_set_layout(&vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings), None)
                .map_err(failed)?;
            own.layout = device
                .create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&[own.set_layout]), None)
                .map_err(failed)?;
            let stage = vk::PipelineShaderStageCreateInfo::default().stage(stage).module(own.module).name(c"skin");
            let wanted = vk::ComputePipelineCreateInfo::default().stage(stage).layout(own.layout);
            own.raw = device
                .create_compute_pipelines(vk::PipelineCache::null(), &[wanted], None)
                .map_err(|cause| failed(cause.1))?[0];
        }
        Ok(own)
    }
}

impl Drop for Pipeline {
    fn drop(&mut self) {
        // SAFETY: each is ours or null, and the frames that used them have been waited for.
        unsafe {
            self.device.raw.destroy_pipeline(self.raw, None);
            self.device.raw.destroy_pipeline_layout(self.layout, None);
            self.device.raw.destroy_descriptor_set_layout(self.set_layout, None);
            self.device.raw.destroy_shader_module(self.module, None);
        }
    }
}

/// A plan's data in staging memory, and on the device.
pub(super) struct FrameBuffers {
    pub staging: Buffer,
    pub data: Buffer,
}

impl FrameBuffers {
    fn new(device: &Arc<Device>, size: u64) -> Result<Self> {
        let capacity = size.max(MIN_FRAME_BYTES).next_power_of_two();
        let staging = Buffer::new(device, capacity, Memory::Staging)?;
        Ok(Self { staging, data: Buffer::new(device, capacity, Memory::OnDevice)? })
    }
}

pub(super) struct Flight {
    device: Arc<Device>,
    pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    fence: vk::Fence,
    is_running: bool,
    descriptors: vk::DescriptorPool,
    max_sets: usize,
    buffers: Option<FrameBuffers>,
    /// What this frame, or one before it, was the last to use.
    pub retired: Vec<Arc<Allocation<Buffer>>>,
}

impl Flight {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        let (pool, commands, fence, descriptors) = Default::default();
        let mut own = Self {
            device: device.clone(),
            pool,
            commands,
            fence,
            is_running: false,
            descriptors,
            max_sets: 0,
            buffers: None,
            retired: Vec::new(),
        };
        // SAFETY: the device is live, and has this queue family.
        unsafe {
            own.pool = device
                .raw
                .create_command_pool(
                    &vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family),
                    None,
                )
                .map_err(failed)?;
            let wanted = vk::CommandBufferAllocateInfo::default().command_pool(own.pool).command_buffer_count(1);
            own.commands = device.raw.allocate_command_buffers(&wanted).map_err(failed)?[0];
            own.fence = device.raw.create_fence(&vk::FenceCreateInfo::default(), None).map_err(failed)?;
        }
        Ok(own)
    }

    fn wait(&mut self) -> Result<()> {
        if self.is_running {
            // SAFETY: the fence is ours, and was submitted.
            unsafe { self.device.raw.wait_for_fences(&[self.fence], true, TIMEOUT.as_nanos() as u64) }
                .map_err(failed)?;
        }
        self.is_running = false;
        Ok(())
    }

    /// Whether the device is done with it, or is lost, within that time.
    pub fn is_over(&self, patience: std::time::Duration) -> bool {
        // SAFETY: the fence is ours.
        let wait = || unsafe { self.device.raw.wait_for_fences(&[self.fence], true, patience.as_nanos() as u64) };
        !self.is_running || matches!(wait(), Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST))
    }

    /// Waits for its last use, makes room, and starts recording.
    pub fn begin(&mut self, data_bytes: u64, sets: usize) -> Result<&FrameBuffers> {
        self.wait()?;
        self.retired.clear();
        let kept = self.buffers.take().filter(|buffers| buffers.data.size >= data_bytes);
        let buffers = self.buffers.insert(kept.map_or_else(|| FrameBuffers::new(&self.device, data_bytes), Ok)?);
        // A submit that only uploads meshes has no dispatch, but a pool cannot be empty.
        let sets = sets.max(1);
        let device = &self.device.raw;
        // SAFETY: all are ours, and the device is done with them.
        unsafe {
            if sets > self.max_sets {
                device.destroy_descriptor_pool(std::mem::take(&mut self.descriptors), None);
                self.max_sets = 0;
                let most = sets.next_power_of_two();
                let sizes = [vk::DescriptorPoolSize { ty: STORAGE, descriptor_count: 3 * most as u32 }];
                let wanted = vk::DescriptorPoolCreateInfo::default().max_sets(most as u32).pool_sizes(&sizes);
                (self.descriptors, self.max_sets) =
                    (device.create_descriptor_pool(&wanted, None).map_err(failed)?, most);
            }
            device.reset_descriptor_pool(self.descriptors, vk::DescriptorPoolResetFlags::empty()).map_err(failed)?;
            device.reset_command_pool(self.pool, vk::CommandPoolResetFlags::empty()).map_err(failed)?;
            device.reset_fences(&[self.fence]).map_err(failed)?;
            let once = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            device.begin_command_buffer(self.commands, &once).map_err(failed)?;
        }
        Ok(buffers)
    }

    /// # Safety
    /// It is recording, and the buffers are live and that large.
    pub unsafe fn bind(&self, pipeline: &Pipeline, buffers: &[vk::DescriptorBufferInfo; 3]) -> Result<()> {
        let (device, layouts) = (&self.device.raw, [pipeline.set_layout]);
        // SAFETY: the caller's contract.
        unsafe {
            let wanted =
                vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.descriptors).set_layouts(&layouts);
            let sets = device.allocate_descriptor_sets(&wanted).map_err(failed)?;
            device.update_descriptor_sets(
                &[vk::WriteDescriptorSet::default().dst_set(sets[0]).descriptor_type(STORAGE).buffer_info(buffers)],
                &[],
            );
            device.cmd_bind_descriptor_sets(
                self.commands,
                vk::PipelineBindPoint::COMPUTE,
                pipeline.layout,
                0,
                &sets,
                &[],
            );
        }
        Ok(())
    }

    /// # Safety
    /// It is recording, and no other thread is using the queue.
    pub unsafe fn submit(&mut self) -> Result<()> {
        // SAFETY: the caller's contract.
        unsafe {
            self.device.raw.end_command_buffer(self.commands).map_err(failed)?;
            self.device
                .raw
                .queue_submit(
                    self.device.queue,
                    &[vk::SubmitInfo::default().command_buffers(&[self.commands])],
                    self.fence,
                )
                .map_err(failed)?;
        }
        self.is_running = true;
        Ok(())
    }
}

impl Drop for Flight {
    fn drop(&mut self) {
        // SAFETY: each is ours or null, and the device is done with them.
        unsafe {
            self.device.raw.destroy_descriptor_pool(self.descriptors, None);
            self.device.raw.destroy_fence(self.fence, None);
            self.device.raw.destroy_command_pool(self.pool, None);
        }
    }
}
