//! Executes plans with wgpu, on a device that the library opens itself.

mod belt;
mod device;
mod memory;
mod pipeline;
mod read_back;
mod resident;

use std::collections::VecDeque;
use std::sync::Arc;

use wgpu::BufferUsages;

use self::belt::{MappedChunk, UploadBelt};
pub use self::device::GpuDevice;
pub(crate) use self::memory::{DeviceMemory, OutputMemory};
use self::pipeline::SkinningPipeline;
pub(crate) use self::read_back::ReadBack;
use super::pool::{MAX_KEPT_PAGE_BYTES, Pool};
use super::{
    FRAMES_IN_FLIGHT, GpuDispatch, GpuFailure, GpuFormat, GpuJob, GpuSelfTest, MIN_FRAME_BYTES, PaletteStaging, Planner,
};
use crate::error::{Result, error};
use crate::skinning::GpuSkinningConfig;
use crate::workers::Workers;

/// Skins one world's avatars on the library's wgpu device.
pub(crate) struct WgpuSkinner {
    pub memory: Arc<DeviceMemory>,
    planner: Planner,
    pipeline: SkinningPipeline,
    /// The device buffer that holds a plan's data (its batches, avatars and poses), and then the staged palettes.
    data: wgpu::Buffer,
    data_belt: UploadBelt,
    palette_belt: UploadBelt,
    /// The chunk that palettes are staged in. It stays mapped until a submit uploads from it.
    palette_chunk: Option<MappedChunk>,
    /// The bytes of `palette_chunk` that have been written since the last submit.
    staged_bytes: u64,
    /// The bytes of palettes that the last update asked to stage, whether or not they fitted.
    requested_bytes: u64,
    /// The submissions that may be unfinished, oldest first.
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

fn create_data_buffer(gpu: &GpuDevice, size: u64) -> Result<wgpu::Buffer> {
    let capacity = size.max(MIN_FRAME_BYTES).next_power_of_two();
    gpu.buffer("aether frame", capacity, BufferUsages::STORAGE | BufferUsages::COPY_DST)
}

impl WgpuSkinner {
    /// Opens the shared device if needed, and runs the self-test on it. The test also spares the first frame the cost
    /// of the driver's first dispatch. Fails if there is no device or the test fails.
    pub fn new(config: GpuSkinningConfig, format: GpuFormat) -> Result<Self> {
        let gpu = GpuDevice::shared()?;
        let planner = Planner::new(config, format, gpu.max_bytes)?;
        let max_bytes = planner.max_bytes();
        let mut skinner = Self {
            planner,
            pipeline: gpu.pipeline(config.workgroup_size)?,
            data: create_data_buffer(&gpu, 0)?,
            data_belt: UploadBelt::new(&gpu, 0),
            palette_belt: UploadBelt::new(&gpu, 0),
            palette_chunk: None,
            staged_bytes: 0,
            requested_bytes: 0,
            memory: Arc::new(DeviceMemory {
                gpu,
                outputs: Pool::new(max_bytes, MAX_KEPT_PAGE_BYTES),
                format,
                max_bytes,
            }),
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
        let outcome = read.finish(&self.memory.gpu, true, |bytes| test.check(bytes))?;
        outcome.ok_or_else(|| error!(Gpu, "the device did not finish its self-test"))?
    }

    /// Calls `passes`, an update's last CPU passes, with mapped memory to write palettes into. It has room for as many
    /// as the last update asked for. The next submit uploads it. A palette that did not fit is copied into the
    /// plan's data.
    pub fn stage_palettes(&mut self, passes: impl FnOnce(&PaletteStaging<'_>)) {
        let gpu = &*self.memory.gpu;
        // The other half of a binding is for the plan's data.
        let max_staged_bytes = self.memory.max_bytes / 2;
        let size = self.requested_bytes.min(max_staged_bytes);
        if self.palette_chunk.as_ref().is_none_or(|mapped| mapped.size() < size) {
            self.palette_chunk = gpu.capturing_errors(|| Ok(self.palette_belt.map(gpu, size))).ok();
        }
        let mut view =
            self.palette_chunk.as_ref().and_then(|mapped| mapped.view(mapped.size().min(max_staged_bytes)).ok());
        if view.is_none() {
            // A belt keeps a chunk whose creation failed, so start a new one.
            self.palette_belt = UploadBelt::new(gpu, 0);
            self.palette_chunk = None;
        }
        let staging = PaletteStaging::new(match &mut view {
            Some(view) => view.slice(..).into(),
            None => <&mut [u8]>::default().into(),
        });
        passes(&staging);
        let usage = staging.finish();
        self.staged_bytes = usage.granted_bytes as u64;
        self.requested_bytes = usage.requested_bytes as u64;
    }

    /// Whether the next submit has the palettes that the passes last staged.
    pub fn has_staged_palettes(&self) -> bool {
        self.staged_bytes > 0
    }

    /// Plans and submits `count` jobs, without waiting for them to finish. Returns the jobs that could not be
    /// planned, because they exceed a limit or have an invalid address.
    ///
    /// The dispatches are recorded `repetitions` times, which is 1 except in a benchmark.
    pub fn submit<'a>(
        &mut self,
        count: usize,
        job: &(impl Fn(usize) -> Option<GpuJob<'a>> + Sync),
        repetitions: u32,
        workers: &Workers,
    ) -> Result<&[GpuFailure]> {
        let gpu = self.memory.gpu.clone();
        gpu.ensure_not_lost()?;
        let mut staged_bytes = std::mem::take(&mut self.staged_bytes);
        self.planner.plan(count, job)?;
        // Every dispatch binds the staged palettes, so they must be within one binding of the start of the data. If
        // they are not, plan again with the palettes copied into the data.
        let is_out_of_reach = staged_bytes > 0 && self.planner.staged_offset() + staged_bytes > self.memory.max_bytes;
        let job =
            &|index| job(index).map(|job| if is_out_of_reach { GpuJob { staged_palette: None, ..job } } else { job });
        if is_out_of_reach {
            staged_bytes = 0;
            self.planner.plan(count, job)?;
        }
        let size = self.planner.data_size() as u64;
        if size > 0 {
            if self.in_flight.len() == FRAMES_IN_FLIGHT {
                gpu.wait_for(self.in_flight.pop_front())?;
            }
            let staged = self.planner.staged_offset()..self.planner.staged_offset() + staged_bytes;
            if self.data.size() < staged.end {
                self.data = create_data_buffer(&gpu, staged.end)?;
            }
            gpu.capturing_errors(|| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let mapped = self.data_belt.map(&gpu, size);
                self.planner.write_data(job, mapped.view(size)?.slice(..).into(), workers);
                self.data_belt.upload(&mut encoder, mapped, size, &self.data, 0);
                if let Some(palette_chunk) = self.palette_chunk.take_if(|_| staged_bytes > 0) {
                    self.palette_belt.upload(&mut encoder, palette_chunk, staged_bytes, &self.data, staged.start);
                }
                self.record_dispatches(&mut encoder, repetitions, (staged_bytes > 0).then_some(staged.end));
                if let Some(submission) = gpu.queue.submit([encoder.finish()]) {
                    self.in_flight.push_back(submission);
                }
                Ok(())
            })?;
        }
        self.planner.commit();
        Ok(&self.planner.failures)
    }

    /// Records the plan's dispatches. If palettes are staged, each dispatch's data binding extends to `staged_end`, so
    /// that it covers them.
    fn record_dispatches(&self, encoder: &mut wgpu::CommandEncoder, repetitions: u32, staged_end: Option<u64>) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline.raw);
        for dispatch in (0..repetitions).flat_map(|_| &self.planner.dispatches) {
            let data_end = staged_end.unwrap_or(dispatch.data.end);
            pass.set_bind_group(0, &self.bind_group(dispatch, data_end), &[]);
            let [x, y, z] = dispatch.groups;
            pass.dispatch_workgroups(x, y, z);
        }
    }

    fn bind_group(&self, GpuDispatch { meshes, data, output, .. }: &GpuDispatch, data_end: u64) -> wgpu::BindGroup {
        let gpu = &self.memory.gpu;
        let mesh_page = gpu.meshes.pool.page(meshes.start);
        let output_page = self.memory.outputs.page(output.start);
        let bindings = [
            (0, &mesh_page.buffer, meshes.start.offset, meshes.size),
            (1, &self.data, data.start, data_end - data.start),
            (2, &output_page.buffer, output.start.offset, output.size),
        ];
        let entries = bindings.map(|(binding, buffer, offset, size)| wgpu::BindGroupEntry {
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

impl Drop for WgpuSkinner {
    /// Waits for the last submission. wgpu frees a buffer only once a poll has seen its work end, and nothing else may
    /// ever poll the device again.
    fn drop(&mut self) {
        if let Some(last) = self.in_flight.pop_back() {
            drop(self.memory.gpu.wait_for(Some(last)));
        }
    }
}
