//! Carrying a plan out with wgpu, on the library's own device.

mod belt;
mod device;
mod memory;
mod pipeline;
mod read_back;
mod resident;

use std::collections::VecDeque;
use std::sync::Arc;

use wgpu::BufferUsages;

use self::belt::{Belt, Mapped};
pub use self::device::GpuDevice;
pub(crate) use self::memory::{DeviceMemory, OutputMemory};
use self::pipeline::SkinningPipeline;
pub(crate) use self::read_back::ReadBack;
use super::pool::{KEPT_BYTES, Pool};
use super::{
    FRAMES_IN_FLIGHT, GpuDispatch, GpuFailure, GpuFormat, GpuSelfTest, Job, MIN_FRAME_BYTES, PaletteStaging, Planner,
};
use crate::error::Result;
use crate::skinning::GpuSkinningConfig;
use crate::workers::Workers;

/// Skins one world's avatars.
pub(crate) struct OwnSkinner {
    pub memory: Arc<DeviceMemory>,
    planner: Planner,
    pipeline: SkinningPipeline,
    /// A plan's data and the staged palettes, on the device.
    data: wgpu::Buffer,
    data_belt: Belt,
    palette_belt: Belt,
    /// The chunk that palettes are staged in. It stays mapped until a submit uploads some.
    palettes: Option<Mapped>,
    /// The bytes of it that the passes have written since the last submit.
    staged_bytes: u64,
    /// The bytes that the last passes asked for, with or without room.
    wanted_bytes: u64,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

fn data_buffer(gpu: &GpuDevice, size: u64) -> Result<wgpu::Buffer> {
    let capacity = size.max(MIN_FRAME_BYTES).next_power_of_two();
    gpu.buffer("aether frame", capacity, BufferUsages::STORAGE | BufferUsages::COPY_DST)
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
            data: data_buffer(&gpu, 0)?,
            data_belt: Belt::new(&gpu, 0),
            palette_belt: Belt::new(&gpu, 0),
            palettes: None,
            staged_bytes: 0,
            wanted_bytes: 0,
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

    /// Calls `passes` with room for as many palettes as they wanted the last time. The next submit takes what they write.
    /// With no room, as when memory is short, that copies the palettes instead.
    pub fn stage_palettes(&mut self, passes: impl FnOnce(&PaletteStaging<'_>)) {
        let gpu = &*self.memory.gpu;
        // The other half of a binding is for the plan's data.
        let max_staged_bytes = self.memory.max_bytes / 2;
        let size = self.wanted_bytes.min(max_staged_bytes);
        if self.palettes.as_ref().is_none_or(|mapped| mapped.size() < size) {
            self.palettes = gpu.capturing_errors(|| Ok(self.palette_belt.map(gpu, size))).ok();
        }
        let mut view = self.palettes.as_ref().and_then(|mapped| mapped.view(mapped.size().min(max_staged_bytes)).ok());
        if view.is_none() {
            // A belt keeps a chunk whose creation failed, so start a new one.
            self.palette_belt = Belt::new(gpu, 0);
            self.palettes = None;
        }
        let staging = PaletteStaging::new(match &mut view {
            Some(view) => view.slice(..).into(),
            None => <&mut [u8]>::default().into(),
        });
        passes(&staging);
        let claims = staging.finish();
        self.staged_bytes = claims.granted as u64;
        self.wanted_bytes = claims.wanted as u64;
    }

    /// Whether the next submit has the palettes that the passes last staged.
    pub fn has_staged_palettes(&self) -> bool {
        self.staged_bytes > 0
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
        let mut staged_bytes = std::mem::take(&mut self.staged_bytes);
        self.planner.plan(count, job)?;
        // Every dispatch binds the staged palettes, so they must be within reach of the first.
        let is_out_of_reach = staged_bytes > 0 && self.planner.staged_offset() + staged_bytes > self.memory.max_bytes;
        let job =
            &|index| job(index).map(|job| if is_out_of_reach { Job { staged_palette: None, ..job } } else { job });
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
                self.data = data_buffer(&gpu, staged.end)?;
            }
            gpu.capturing_errors(|| {
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                let mapped = self.data_belt.map(&gpu, size);
                self.planner.write_data(job, mapped.view(size)?.slice(..).into(), workers);
                self.data_belt.upload(&mut encoder, mapped, size, (&self.data, 0));
                if let Some(palettes) = self.palettes.take_if(|_| staged_bytes > 0) {
                    self.palette_belt.upload(&mut encoder, palettes, staged_bytes, (&self.data, staged.start));
                }
                self.record_dispatches(&mut encoder, passes, (staged_bytes > 0).then_some(staged.end));
                self.in_flight.extend(gpu.queue.submit([encoder.finish()]));
                Ok(())
            })?;
        }
        self.planner.commit();
        Ok(&self.planner.failures)
    }

    /// With staged palettes, each dispatch's data is bound as far as their end.
    fn record_dispatches(&self, encoder: &mut wgpu::CommandEncoder, passes: u32, staged_end: Option<u64>) {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline.raw);
        for dispatch in (0..passes).flat_map(|_| &self.planner.dispatches) {
            pass.set_bind_group(0, &self.bind_group(dispatch, staged_end.unwrap_or(dispatch.data.end)), &[]);
            let [x, y, z] = dispatch.groups;
            pass.dispatch_workgroups(x, y, z);
        }
    }

    fn bind_group(&self, GpuDispatch { meshes, data, output, .. }: &GpuDispatch, data_end: u64) -> wgpu::BindGroup {
        let gpu = &self.memory.gpu;
        let mesh_page = gpu.meshes.pool.page(meshes.start);
        let output_page = self.memory.outputs.page(output.start);
        let bound = [
            (0, &mesh_page.buffer, meshes.start.offset, meshes.size),
            (1, &self.data, data.start, data_end - data.start),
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
