//! Carrying a plan out on the host's Vulkan device, into the host's buffers.
//!
//! This calls Vulkan itself. wgpu would assume that the host had enabled every feature of the device, aborts where it
//! has not, and uses the queue when it is dropped.
#![allow(unsafe_code)]

mod device;
mod meshes;
mod objects;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ash::vk::{self, AccessFlags as Access, Handle, PipelineStageFlags as Stage};

use self::device::Device;
pub use self::device::VulkanDevice;
use self::meshes::Upload;
pub(crate) use self::meshes::VulkanMeshes;
use self::objects::{Flight, Pipeline};
use super::{FRAMES_IN_FLIGHT, GpuDispatch, GpuFormat, Job, Planner, TIMEOUT};
use crate::error::Result;
use crate::skinning::GpuSkinningConfig;
use crate::workers::Workers;

pub(crate) struct VulkanSkinner {
    /// The oldest first.
    flights: VecDeque<Flight>,
    pub meshes: Arc<VulkanMeshes>,
    /// Those that no submit has taken to the device yet.
    uploads: Vec<Upload>,
    pipeline: Pipeline,
    device: Arc<Device>,
}

impl VulkanSkinner {
    /// Also gives a planner that keeps within both `max_bytes` and the device's limit.
    ///
    /// # Safety
    /// The handles belong together, and outlive it.
    pub unsafe fn new(
        host: &VulkanDevice,
        config: GpuSkinningConfig,
        format: GpuFormat,
        max_bytes: u64,
    ) -> Result<(Self, Planner)> {
        // SAFETY: the caller vouches for the handles.
        let device = Arc::new(unsafe { Device::adopt(host) }?);
        let planner = Planner::new(config, format, max_bytes.min(device.max_bytes))?;
        let skinner = Self {
            flights: (0..FRAMES_IN_FLIGHT).map(|_| Flight::new(&device)).collect::<Result<_>>()?,
            meshes: Arc::new(VulkanMeshes::new(device.clone(), format, planner.max_bytes())),
            uploads: Vec::new(),
            pipeline: Pipeline::new(&device)?,
            device,
        };
        Ok((skinner, planner))
    }

    /// Frees it all, unless the device is stuck and may still use it.
    pub fn close(self) {
        let start = Instant::now();
        if !self.flights.iter().all(|flight| flight.is_over(TIMEOUT.saturating_sub(start.elapsed()))) {
            std::mem::forget(self);
        }
    }

    /// Submits the staged meshes and the planner's last plan, between barriers against all else on the queue. `job` is the
    /// function that the plan was made with.
    ///
    /// # Safety
    /// The outputs are live `VkBuffer`s with storage usage and room, and no other thread is using the queue.
    pub unsafe fn submit<'a>(
        &mut self,
        planner: &mut Planner,
        job: &(impl Fn(usize) -> Option<Job<'a>> + Sync),
    ) -> Result<()> {
        self.meshes.take_uploads(&mut self.uploads);
        let size = planner.data_size() as u64;
        if size > 0 || !self.uploads.is_empty() {
            let frame = self.flights[0].begin(size, planner.dispatches.len())?;
            // SAFETY: the flight has waited for the device's last reading of its staging buffer.
            planner.write_data(job, unsafe { frame.staging.mapped(0..size) }, &Workers::default());
            let (staging, data) = (frame.staging.raw, frame.data.raw);
            // SAFETY: the flight is recording, its buffers hold `size`, and the caller vouches for the outputs and the queue.
            unsafe {
                self.record_copies(staging, data, size);
                self.record_dispatches(&planner.dispatches, data)?;
                self.flights[0].submit()?;
            }
            let uploaded = self.uploads.drain(..).flat_map(|upload| [Arc::new(upload.source), upload.target]);
            self.flights[0].retired.extend(uploaded);
            self.flights.rotate_left(1);
        }
        planner.commit();
        self.flights[FRAMES_IN_FLIGHT - 1].retired.extend(self.meshes.store.sweep());
        // In order, since what a flight has retired may be in use by an older one.
        let last_with_any = self.flights.iter().rposition(|flight| !flight.retired.is_empty());
        for flight in self.flights.iter_mut().take(last_with_any.map_or(0, |last| last + 1)) {
            if !flight.is_over(Duration::ZERO) {
                break;
            }
            flight.retired.clear();
        }
        Ok(())
    }

    /// # Safety
    /// The first flight is recording.
    unsafe fn barrier(&self, from: Stage, to: Stage) {
        let all = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE);
        let commands = self.flights[0].commands;
        // SAFETY: the caller has begun the command buffer.
        unsafe { self.device.raw.cmd_pipeline_barrier(commands, from, to, Default::default(), &[all], &[], &[]) }
    }

    /// # Safety
    /// The first flight is recording, and both buffers have `size` bytes.
    unsafe fn record_copies(&self, staging: vk::Buffer, data: vk::Buffer, size: u64) {
        let (device, commands) = (&self.device.raw, self.flights[0].commands);
        // SAFETY: the caller vouches for the frame's buffers, and an upload keeps its own two alive.
        unsafe {
            // First, so that it can overlap with the host's earlier work.
            if size > 0 {
                device.cmd_copy_buffer(commands, staging, data, &[vk::BufferCopy::default().size(size)]);
            }
            if !self.uploads.is_empty() {
                self.barrier(Stage::COMPUTE_SHADER | Stage::TRANSFER, Stage::TRANSFER);
            }
            for Upload { source, target, size } in &self.uploads {
                let copy =
                    vk::BufferCopy { src_offset: source.bytes.start, dst_offset: target.bytes.start, size: *size };
                device.cmd_copy_buffer(commands, source.buffer().raw, target.buffer().raw, &[copy]);
            }
        }
    }

    /// # Safety
    /// The first flight is recording, `data` holds the plan's data, and the outputs are live and large enough.
    unsafe fn record_dispatches(&self, dispatches: &[GpuDispatch], data: vk::Buffer) -> Result<()> {
        let (device, flight) = (&self.device.raw, &self.flights[0]);
        let mut last_output = None;
        // SAFETY: the caller vouches for the data and the outputs, and the snapshot's models keep their meshes alive.
        unsafe {
            self.barrier(Stage::ALL_COMMANDS, Stage::COMPUTE_SHADER);
            device.cmd_bind_pipeline(flight.commands, vk::PipelineBindPoint::COMPUTE, self.pipeline.raw);
            for dispatch in dispatches {
                let GpuDispatch { meshes, output, groups: [x, y, z], .. } = *dispatch;
                // Their writes are apart, but their bindings may overlap.
                if last_output.replace(output.start.buffer) == Some(output.start.buffer) {
                    self.barrier(Stage::COMPUTE_SHADER, Stage::COMPUTE_SHADER);
                }
                let bound = [
                    (self.meshes.store.pool.page(meshes.start).buffer.raw, meshes.start.offset, meshes.size),
                    (data, dispatch.data.start, dispatch.data.end - dispatch.data.start),
                    (vk::Buffer::from_raw(output.start.buffer), output.start.offset, output.size),
                ];
                let bound = bound.map(|(buffer, offset, range)| vk::DescriptorBufferInfo { buffer, offset, range });
                flight.bind(&self.pipeline, &bound)?;
                device.cmd_dispatch(flight.commands, x, y, z);
            }
            self.barrier(Stage::COMPUTE_SHADER, Stage::ALL_COMMANDS);
        }
        Ok(())
    }
}
