//! Executes plans on the host's Vulkan device, writing into the host's buffers.
//!
//! This module calls Vulkan directly. wgpu would assume that the host had enabled every feature of the device, abort
//! where it has not, and use the queue when dropped.
#![allow(unsafe_code)]

mod device;
mod frame;
mod meshes;
mod pipeline;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk::{self, AccessFlags as Access, Handle, PipelineStageFlags as Stage};

use self::device::Device;
pub use self::device::VulkanDevice;
use self::frame::FrameResources;
use self::meshes::MeshUpload;
pub(crate) use self::meshes::VulkanMeshes;
use self::pipeline::Pipeline;
use super::{FRAMES_IN_FLIGHT, GpuDispatch, GpuFormat, GpuJob, Planner, TIMEOUT};
use crate::error::Result;
use crate::skinning::GpuSkinningConfig;
use crate::workers::Workers;

/// Submits plans to the host's Vulkan queue.
pub(crate) struct VulkanSkinner {
    /// A ring of resources for the frames in flight, oldest first. The first is the next to be recorded.
    frames: VecDeque<FrameResources>,
    pub meshes: Arc<VulkanMeshes>,
    /// Staged meshes that no submit has copied to the device yet.
    uploads: Vec<MeshUpload>,
    pipeline: Pipeline,
    device: Arc<Device>,
}

impl VulkanSkinner {
    /// Creates the skinner, and a planner whose bindings keep within both `max_bytes` and the device's limit.
    ///
    /// # Safety
    /// The handles in `host` must be live, belong together, and outlive the skinner.
    pub unsafe fn new(
        host: &VulkanDevice,
        config: GpuSkinningConfig,
        format: GpuFormat,
        max_bytes: u64,
    ) -> Result<(Self, Planner)> {
        // SAFETY: the caller promises that the handles are live and belong together.
        let device = Arc::new(unsafe { Device::adopt(host) }?);
        let planner = Planner::new(config, format, max_bytes.min(device.max_bytes))?;
        let skinner = Self {
            frames: (0..FRAMES_IN_FLIGHT).map(|_| FrameResources::new(&device)).collect::<Result<_>>()?,
            meshes: Arc::new(VulkanMeshes::new(device.clone(), format, planner.max_bytes())),
            uploads: Vec::new(),
            pipeline: Pipeline::new(&device)?,
            device,
        };
        Ok((skinner, planner))
    }

    /// Waits for the frames in flight and frees everything. If the device hangs it may still use the resources, so they
    /// are leaked instead.
    pub fn close(self) {
        let start = Instant::now();
        if !self.frames.iter().all(|frame| frame.is_finished_within(TIMEOUT.saturating_sub(start.elapsed()))) {
            std::mem::forget(self);
        }
    }

    /// Submits the staged meshes and the planner's latest plan, with barriers against all earlier and later work on the
    /// queue, and commits the plan. `job` must be the function that the plan was made with.
    ///
    /// # Safety
    /// The jobs' outputs must be live `VkBuffer`s with storage usage and enough room, and no other thread may be using
    /// the queue.
    pub unsafe fn submit<'a>(
        &mut self,
        planner: &mut Planner,
        job: &(impl Fn(usize) -> Option<GpuJob<'a>> + Sync),
    ) -> Result<()> {
        self.meshes.take_uploads(&mut self.uploads);
        let size = planner.data_size() as u64;
        if size > 0 || !self.uploads.is_empty() {
            let buffers = self.frames[0].begin(size, planner.dispatches.len())?;
            // SAFETY: `begin` has waited for the device to finish reading this frame's staging buffer.
            planner.write_data(job, unsafe { buffers.staging.mapped(0..size) }, &Workers::default());
            let staging = buffers.staging.raw;
            let data = buffers.data.raw;
            // SAFETY: `begin` started recording, and made both buffers at least `size` bytes. The caller promises valid
            // outputs and exclusive use of the queue.
            unsafe {
                self.record_copies(staging, data, size);
                self.record_dispatches(&planner.dispatches, data)?;
                self.frames[0].submit()?;
            }
            let uploaded = self.uploads.drain(..).flat_map(|upload| [Arc::new(upload.source), upload.target]);
            self.frames[0].retired.extend(uploaded);
            self.frames.rotate_left(1);
        }
        planner.commit();
        self.frames[FRAMES_IN_FLIGHT - 1].retired.extend(self.meshes.store.remove_unused());
        self.free_retired_memory();
        Ok(())
    }

    /// Frees the retired memory of the frames that have finished, without waiting for any.
    fn free_retired_memory(&mut self) {
        let Some(last) = self.frames.iter().rposition(|frame| !frame.retired.is_empty()) else { return };
        // Stop at the first unfinished frame, since it may still use memory that a newer frame has retired.
        for frame in self.frames.range_mut(..=last) {
            if !frame.is_finished_within(Duration::ZERO) {
                break;
            }
            frame.retired.clear();
        }
    }

    /// Records a barrier for all memory between two pipeline stages.
    ///
    /// # Safety
    /// The first frame must be recording.
    unsafe fn barrier(&self, from: Stage, to: Stage) {
        let all_memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let commands = self.frames[0].commands;
        // SAFETY: the caller has begun the command buffer.
        unsafe { self.device.raw.cmd_pipeline_barrier(commands, from, to, Default::default(), &[all_memory], &[], &[]) }
    }

    /// Records the copies of the plan's data, from `staging` to `data`, and of the staged meshes.
    ///
    /// # Safety
    /// The first frame must be recording, and both buffers must have at least `size` bytes.
    unsafe fn record_copies(&self, staging: vk::Buffer, data: vk::Buffer, size: u64) {
        let device = &self.device.raw;
        let commands = self.frames[0].commands;
        // SAFETY: the caller promises a recording command buffer and `size` bytes in both buffers. Each upload keeps
        // its source and target alive.
        unsafe {
            // This copy comes before any barrier, so that it can overlap with the host's earlier work.
            if size > 0 {
                device.cmd_copy_buffer(commands, staging, data, &[vk::BufferCopy::default().size(size)]);
            }
            if !self.uploads.is_empty() {
                self.barrier(Stage::COMPUTE_SHADER | Stage::TRANSFER, Stage::TRANSFER);
            }
            for MeshUpload { source, target, size } in &self.uploads {
                let copy =
                    vk::BufferCopy { src_offset: source.bytes.start, dst_offset: target.bytes.start, size: *size };
                device.cmd_copy_buffer(commands, source.buffer().raw, target.buffer().raw, &[copy]);
            }
        }
    }

    /// Records the dispatches, between two barriers.
    ///
    /// # Safety
    /// The first frame must be recording, `data` must hold the plan's data, and the outputs must be live and large
    /// enough.
    unsafe fn record_dispatches(&self, dispatches: &[GpuDispatch], data: vk::Buffer) -> Result<()> {
        let device = &self.device.raw;
        let frame = &self.frames[0];
        let mut last_output_buffer = None;
        // SAFETY: the caller promises a recording command buffer, and valid data and outputs. The snapshot's models
        // keep their meshes alive.
        unsafe {
            self.barrier(Stage::ALL_COMMANDS, Stage::COMPUTE_SHADER);
            device.cmd_bind_pipeline(frame.commands, vk::PipelineBindPoint::COMPUTE, self.pipeline.raw);
            for dispatch in dispatches {
                let GpuDispatch { meshes, output, groups: [x, y, z], .. } = *dispatch;
                // Two dispatches never write the same bytes, but their bindings of one buffer may overlap.
                if last_output_buffer.replace(output.start.buffer) == Some(output.start.buffer) {
                    self.barrier(Stage::COMPUTE_SHADER, Stage::COMPUTE_SHADER);
                }
                let bindings = [
                    (self.meshes.store.pool.page(meshes.start).buffer.raw, meshes.start.offset, meshes.size),
                    (data, dispatch.data.start, dispatch.data.end - dispatch.data.start),
                    (vk::Buffer::from_raw(output.start.buffer), output.start.offset, output.size),
                ];
                let bindings =
                    bindings.map(|(buffer, offset, range)| vk::DescriptorBufferInfo { buffer, offset, range });
                frame.bind(&self.pipeline, &bindings)?;
                device.cmd_dispatch(frame.commands, x, y, z);
            }
            self.barrier(Stage::COMPUTE_SHADER, Stage::ALL_COMMANDS);
        }
        Ok(())
    }
}
