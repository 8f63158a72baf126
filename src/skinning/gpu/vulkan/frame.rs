//! The Vulkan objects that one frame in flight needs: its command buffer, fence, descriptors and data buffers.

use std::sync::Arc;
use std::time::Duration;

use ash::vk;

use super::device::{Buffer, BufferKind, Device, vulkan_error};
use super::pipeline::{BINDING_COUNT, DESCRIPTOR_TYPE, Pipeline};
use crate::error::Result;
use crate::skinning::gpu::pool::Allocation;
use crate::skinning::gpu::{MIN_FRAME_BYTES, TIMEOUT};

/// The buffers for a plan's data, which the CPU writes to `staging` and the device copies to `data`.
pub(super) struct FrameBuffers {
    pub staging: Buffer,
    pub data: Buffer,
}

impl FrameBuffers {
    fn new(device: &Arc<Device>, size: u64) -> Result<Self> {
        let capacity = size.max(MIN_FRAME_BYTES).next_power_of_two();
        let staging = Buffer::new(device, capacity, BufferKind::Staging)?;
        let data = Buffer::new(device, capacity, BufferKind::DeviceLocal)?;
        Ok(Self { staging, data })
    }
}

/// Everything that one submit uses. It is reused for a later frame once its fence has signalled.
pub(super) struct FrameResources {
    device: Arc<Device>,
    command_pool: vk::CommandPool,
    pub commands: vk::CommandBuffer,
    fence: vk::Fence,
    /// Whether the commands were submitted, and [`Self::wait`] has not yet seen them finish.
    is_submitted: bool,
    descriptor_pool: vk::DescriptorPool,
    /// The capacity of `descriptor_pool`.
    max_sets: usize,
    buffers: Option<FrameBuffers>,
    /// Memory that is no longer needed, but that the device may use until this frame and all before it have finished.
    pub retired: Vec<Arc<Allocation<Buffer>>>,
}

impl FrameResources {
    pub fn new(device: &Arc<Device>) -> Result<Self> {
        // If a step fails, dropping this destroys whatever has been created.
        let mut frame = Self {
            device: device.clone(),
            command_pool: vk::CommandPool::null(),
            commands: vk::CommandBuffer::null(),
            fence: vk::Fence::null(),
            is_submitted: false,
            descriptor_pool: vk::DescriptorPool::null(),
            max_sets: 0,
            buffers: None,
            retired: Vec::new(),
        };
        // SAFETY: the host keeps the device alive, and `Device::adopt` checked that it has this queue family.
        unsafe {
            let pool_info = vk::CommandPoolCreateInfo::default().queue_family_index(device.queue_family);
            frame.command_pool = device.raw.create_command_pool(&pool_info, None).map_err(vulkan_error)?;
            let commands_info =
                vk::CommandBufferAllocateInfo::default().command_pool(frame.command_pool).command_buffer_count(1);
            frame.commands = device.raw.allocate_command_buffers(&commands_info).map_err(vulkan_error)?[0];
            frame.fence = device.raw.create_fence(&vk::FenceCreateInfo::default(), None).map_err(vulkan_error)?;
        }
        Ok(frame)
    }

    fn wait_for_fence(&self, timeout: Duration) -> Result<(), vk::Result> {
        // SAFETY: `new` created the fence on this device, and only `drop` destroys it.
        unsafe { self.device.raw.wait_for_fences(&[self.fence], true, timeout.as_nanos() as u64) }
    }

    /// Waits for this frame's last submit to finish. Fails if the device is lost or hung.
    fn wait(&mut self) -> Result<()> {
        if self.is_submitted {
            self.wait_for_fence(TIMEOUT).map_err(vulkan_error)?;
        }
        self.is_submitted = false;
        Ok(())
    }

    /// Waits up to `timeout`, and returns whether the device has stopped using this frame. A lost device has.
    pub fn is_finished_within(&self, timeout: Duration) -> bool {
        !self.is_submitted || matches!(self.wait_for_fence(timeout), Ok(()) | Err(vk::Result::ERROR_DEVICE_LOST))
    }

    /// Waits for this frame's last submit, makes room for a plan's data and dispatches, and starts recording.
    pub fn begin(&mut self, data_bytes: u64, dispatch_count: usize) -> Result<&FrameBuffers> {
        self.wait()?;
        self.retired.clear();
        // Buffers that are too small are freed before larger ones are created.
        let reusable = self.buffers.take().filter(|buffers| buffers.data.size >= data_bytes);
        let buffers = match reusable {
            Some(buffers) => buffers,
            None => FrameBuffers::new(&self.device, data_bytes)?,
        };
        let buffers = self.buffers.insert(buffers);
        // A submit that only uploads meshes has no dispatch, but a descriptor pool cannot be empty.
        let set_count = dispatch_count.max(1);
        let device = &self.device.raw;
        // SAFETY: these objects belong to this frame alone, and `wait` has seen the device finish with them.
        unsafe {
            if set_count > self.max_sets {
                // Leave a null pool with no capacity, in case creating the larger one fails.
                device.destroy_descriptor_pool(std::mem::take(&mut self.descriptor_pool), None);
                self.max_sets = 0;
                let max_sets = set_count.next_power_of_two();
                let descriptor_count = (BINDING_COUNT * max_sets) as u32;
                let sizes = [vk::DescriptorPoolSize { ty: DESCRIPTOR_TYPE, descriptor_count }];
                let pool_info = vk::DescriptorPoolCreateInfo::default().max_sets(max_sets as u32).pool_sizes(&sizes);
                self.descriptor_pool = device.create_descriptor_pool(&pool_info, None).map_err(vulkan_error)?;
                self.max_sets = max_sets;
            }
            device
                .reset_descriptor_pool(self.descriptor_pool, vk::DescriptorPoolResetFlags::empty())
                .map_err(vulkan_error)?;
            device.reset_command_pool(self.command_pool, vk::CommandPoolResetFlags::empty()).map_err(vulkan_error)?;
            device.reset_fences(&[self.fence]).map_err(vulkan_error)?;
            let begin_info = vk::CommandBufferBeginInfo::default().flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
            device.begin_command_buffer(self.commands, &begin_info).map_err(vulkan_error)?;
        }
        Ok(buffers)
    }

    /// Binds `buffers` for the next dispatch, through a new descriptor set.
    ///
    /// # Safety
    /// The frame must be recording, and each buffer must be live and contain its range.
    pub unsafe fn bind(&self, pipeline: &Pipeline, buffers: &[vk::DescriptorBufferInfo; BINDING_COUNT]) -> Result<()> {
        let device = &self.device.raw;
        let set_layouts = [pipeline.set_layout];
        let set_info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(self.descriptor_pool).set_layouts(&set_layouts);
        // SAFETY: the caller promises a recording command buffer and valid ranges, and `begin` created the pool.
        unsafe {
            let sets = device.allocate_descriptor_sets(&set_info).map_err(vulkan_error)?;
            // One write of three descriptors runs on from binding 0 into bindings 1 and 2.
            let write = vk::WriteDescriptorSet::default()
                .dst_set(sets[0])
                .descriptor_type(DESCRIPTOR_TYPE)
                .buffer_info(buffers);
            device.update_descriptor_sets(&[write], &[]);
            let bind_point = vk::PipelineBindPoint::COMPUTE;
            device.cmd_bind_descriptor_sets(self.commands, bind_point, pipeline.layout, 0, &sets, &[]);
        }
        Ok(())
    }

    /// Ends recording, and submits the commands with this frame's fence.
    ///
    /// # Safety
    /// The frame must be recording, and no other thread may be using the queue.
    pub unsafe fn submit(&mut self) -> Result<()> {
        let command_buffers = [self.commands];
        let submit_info = vk::SubmitInfo::default().command_buffers(&command_buffers);
        // SAFETY: the caller promises a recording command buffer and exclusive use of the queue, and `begin` reset the
        // fence.
        unsafe {
            self.device.raw.end_command_buffer(self.commands).map_err(vulkan_error)?;
            self.device.raw.queue_submit(self.device.queue, &[submit_info], self.fence).map_err(vulkan_error)?;
        }
        self.is_submitted = true;
        Ok(())
    }
}

impl Drop for FrameResources {
    fn drop(&mut self) {
        // SAFETY: each handle was created by this frame or is null, and `VulkanSkinner::close` has waited for the
        // device to finish with them.
        unsafe {
            self.device.raw.destroy_descriptor_pool(self.descriptor_pool, None);
            self.device.raw.destroy_fence(self.fence, None);
            self.device.raw.destroy_command_pool(self.command_pool, None);
        }
    }
}
