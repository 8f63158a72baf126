//! Carrying a plan out with wgpu, on the library's own device.

mod device;
mod memory;
mod pipeline;
mod read_back;
mod resident;

use std::collections::VecDeque;
use std::sync::Arc;

use wgpu::BufferUsages;
use wgpu::util::StagingBelt;

pub use self::device::GpuDevice;
pub(crate) use self::memory::{DeviceMemory, OutputMemory};
use self::pipeline::SkinningPipeline;
pub(crate) use self::read_back::ReadBack;
use super::pool::{KEPT_BYTES, Pool};
use super::{FRAMES_IN_FLIGHT, GpuDispatch, GpuFailure, GpuFormat, GpuSelfTest, Job, MIN_FRAME_BYTES, Planner};
use crate::error::{Result, error};
use crate::skinning::GpuSkinningConfig;
use crate::workers::Workers;

/// Skins one world's avatars.
pub(crate) struct OwnSkinner {
    pub memory: Arc<DeviceMemory>,
    planner: Planner,
    pipeline: SkinningPipeline,
    frame: FrameBuffers,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

/// A plan's data on the device, and the mapped memory that it is written to first.
struct FrameBuffers {
    data: wgpu::Buffer,
    staging: StagingBelt,
}

impl FrameBuffers {
    fn new(gpu: &GpuDevice, size: u64) -> Result<Self> {
        let capacity = size.next_power_of_two();
        let data = gpu.buffer("aether frame", capacity, BufferUsages::STORAGE | BufferUsages::COPY_DST)?;
        Ok(Self { data, staging: StagingBelt::new(gpu.device.clone(), capacity) })
    }
}

impl OwnSkinner {
    /// Fails unless the device passes the self-test, which also spares the first frame the driver's first dispatch.
    pub fn new(config: GpuSkinningConfig, format: GpuFormat) -> Result<Self> {
        let gpu = GpuDevice::shared()?;
        let planner = Planner::new(config, format, gpu.max_bytes)?;
        let max_bytes = planner.max_bytes();
        let mut skinner = Self {
            planner,
            pipeline: gpu.pipeline(config.workgroup_size)?,
            frame: FrameBuffers::new(&gpu, MIN_FRAME_BYTES)?,
            memory: Arc::new(DeviceMemory { gpu, outputs: Pool::new(max_bytes, KEPT_BYTES), format, max_bytes }),
            in_flight: VecDeque::new(),
        };
        skinner.run_self_test()?;
        Ok(skinner)
    }

    fn run_self_test(&mut self) -> Result<()> {
        let test = GpuSelfTest::new(self.memory.format);
        let (mesh, _) = self.memory.find_or_upload(&test.mesh(), 0)?;
        let output = self.memory.allocate_output(test.output_size(), 0)?;
        self.submit(test.avatar_count(), &test.jobs(mesh, output.address()), 1, &Workers::default())?;
        let read = ReadBack::start(&self.memory.gpu, &output, None)?;
        read.finish(&self.memory.gpu, true, |bytes| test.check(bytes))?.unwrap_or(Ok(()))
    }

    /// Starts `count` jobs, and does not wait for them. A frame has one pass; a benchmark repeats it. Returns those that
    /// were left out.
    pub fn submit<'a>(
        &mut self,
        count: usize,
        job: &(impl Fn(usize) -> Option<Job<'a>> + Sync),
        passes: u32,
        workers: &Workers,
    ) -> Result<&[GpuFailure]> {
        let gpu = self.memory.gpu.clone();
        gpu.check()?;
        self.planner.plan(count, job)?;
        if let Some(size) = wgpu::BufferSize::new(self.planner.data_size() as u64) {
            if self.in_flight.len() == FRAMES_IN_FLIGHT {
                gpu.wait_for(self.in_flight.pop_front())?;
            }
            if self.frame.data.size() < size.get() {
                self.frame = FrameBuffers::new(&gpu, size.get())?;
            }
            gpu.capturing_errors(|| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                self.upload_data(&mut encoder, size, job, workers)?;
                self.record_dispatches(&mut encoder, passes);
                self.in_flight.extend(gpu.queue.submit([encoder.finish()]));
                self.frame.staging.recall();
                Ok(())
            })?;
        }
        self.planner.commit();
        Ok(&self.planner.failures)
    }

    fn upload_data<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        size: wgpu::BufferSize,
        job: &(impl Fn(usize) -> Option<Job<'a>> + Sync),
        workers: &Workers,
    ) -> Result<()> {
        // The belt's own `write_buffer` would panic on a device that is lost or out of memory.
        let staging = self.frame.staging.allocate(size, wgpu::BufferSize::MIN);
        let mut view =
            staging.get_mapped_range_mut().map_err(|cause| error!(Gpu, "{} failed: {cause}", self.memory.gpu.name))?;
        self.planner.write_data(job, view.slice(..).into(), workers);
        drop(view);
        encoder.copy_buffer_to_buffer(staging.buffer(), staging.offset(), &self.frame.data, 0, size.get());
        self.frame.staging.finish();
        Ok(())
    }

    fn record_dispatches(&self, encoder: &mut wgpu::CommandEncoder, passes: u32) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline.raw);
        for dispatch in (0..passes).flat_map(|_| &self.planner.dispatches) {
            pass.set_bind_group(0, &self.bind_group(dispatch), &[]);
            let [x, y, z] = dispatch.groups;
            pass.dispatch_workgroups(x, y, z);
        }
    }

    fn bind_group(&self, GpuDispatch { meshes, data, output, .. }: &GpuDispatch) -> wgpu::BindGroup {
        let gpu = &self.memory.gpu;
        let mesh_page = gpu.meshes.pool.page(meshes.start);
        let output_page = self.memory.outputs.page(output.start);
        let bound = [
            (0, &mesh_page.buffer, meshes.start.offset, meshes.size),
            (1, &self.frame.data, data.start, data.end - data.start),
            (2, &output_page.buffer, output.start.offset, output.size),
        ];
        let entries = bound.map(|(binding, buffer, offset, size)| wgpu::BindGroupEntry {
            binding,
            resource: wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer,
                offset,
                size: wgpu::BufferSize::new(size),
            }),
        });
        let descriptor = wgpu::BindGroupDescriptor { label: None, layout: &self.pipeline.layout, entries: &entries };
        gpu.device.create_bind_group(&descriptor)
    }
}

impl Drop for OwnSkinner {
    /// wgpu frees a buffer only once it has seen the buffer's work end, and nothing else may poll the device again.
    fn drop(&mut self) {
        if let Some(last) = self.in_flight.pop_back() {
            drop(self.memory.gpu.wait_for(Some(last)));
        }
    }
}
