//! One frame's palettes, morph weights and batches, and the submit that skins them.

use std::collections::VecDeque;
use std::ops::Range;

use wgpu::BufferUsages;

use super::device::Gpu;
use super::heap::Heap;
use super::mesh::GpuMesh;
use crate::error::Result;
use crate::skinning::dispatch::MAX_WORKGROUPS;
use crate::skinning::{Deformation, SkinningMethod};

/// The shader's `NO_MORPHS`.
const NO_MORPHS: u32 = u32::MAX;

/// Words from one dispatch's uniform to the next: the alignment that every device accepts.
const UNIFORM_WORDS: usize = 64;

/// A host that updates faster than the device can skin waits, so that staging memory cannot pile up.
const FRAMES_IN_FLIGHT: usize = 3;

/// What the batches of one dispatch must share.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Route {
    pub mesh_page: usize,
    pub output_page: usize,
    pub method: SkinningMethod,
}

struct QueuedAvatar {
    route: Route,
    mesh: u32,
    /// Its part of [`Frame::batches`].
    batches: Range<usize>,
}

struct Dispatch {
    route: Route,
    /// Its part of [`Frame::data`].
    batches: Range<usize>,
}

#[derive(Default)]
pub(super) struct Frame {
    /// The shader's `frame`.
    data: Vec<[u32; 4]>,
    avatars: Vec<QueuedAvatar>,
    batches: Vec<[u32; 4]>,
    dispatches: Vec<Dispatch>,
    buffer: Option<wgpu::Buffer>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

impl Frame {
    /// Appends words from the start of a vec4, and returns its index.
    fn append(&mut self, words: &[u32]) -> u32 {
        let (first, (whole, rest)) = (self.data.len(), words.as_chunks::<4>());
        self.data.extend_from_slice(whole);
        if !rest.is_empty() {
            self.data.push(std::array::from_fn(|word| rest.get(word).copied().unwrap_or(0)));
        }
        first as u32
    }

    pub fn push(
        &mut self,
        route: Route,
        mesh: &GpuMesh,
        output: u32,
        deformation: Deformation<'_>,
        batches: impl Iterator<Item = Range<u32>>,
    ) {
        let Deformation { palette, morphs } = deformation;
        let palette = self.append(bytemuck::cast_slice(palette.entries()));
        let [weights, active] = match morphs.any_active {
            true => [4 * self.append(bytemuck::cast_slice(&morphs.weights)), 4 * self.append(&morphs.active)],
            false => [NO_MORPHS; 2],
        };
        let vertices = mesh.allocation.first_vec4();
        let avatar = self.append([[vertices, palette, weights, active], mesh.morphs].as_flattened());
        let first = self.batches.len();
        self.batches.extend(batches.map(|batch| [batch.start, batch.end, avatar, output]));
        self.avatars.push(QueuedAvatar { route, mesh: vertices, batches: first..self.batches.len() });
    }

    /// Lays out the batches by route, and within one by mesh, so that a mesh stays in the device's cache.
    fn plan(&mut self) {
        self.avatars.sort_unstable_by_key(|QueuedAvatar { route, mesh, batches }| {
            (route.output_page, route.mesh_page, route.method as u8, *mesh, batches.start)
        });
        self.dispatches.clear();
        for avatars in self.avatars.chunk_by(|a, b| a.route == b.route) {
            let first = self.data.len();
            avatars.iter().for_each(|avatar| self.data.extend_from_slice(&self.batches[avatar.batches.clone()]));
            let (route, end, most) = (avatars[0].route, self.data.len(), MAX_WORKGROUPS as usize);
            self.dispatches.extend(
                (first..end).step_by(most).map(|start| Dispatch { route, batches: start..end.min(start + most) }),
            );
        }
        self.avatars.clear();
        self.batches.clear();
    }

    pub fn submit(&mut self, gpu: &Gpu, meshes: &Heap, outputs: &Heap, passes: u32) -> Result<()> {
        self.plan();
        let first_uniform = self.data.len().next_multiple_of(UNIFORM_WORDS / 4);
        self.data.resize(first_uniform + self.dispatches.len() * UNIFORM_WORDS / 4, [0; 4]);
        for (uniform, dispatch) in self.data[first_uniform..].chunks_mut(UNIFORM_WORDS / 4).zip(&self.dispatches) {
            uniform[0][0] = dispatch.batches.start as u32;
        }
        let submitted = if self.dispatches.is_empty() {
            gpu.check()
        } else {
            self.encode(gpu, meshes, outputs, passes, first_uniform)
        };
        self.data.clear();
        submitted
    }

    fn encode(&mut self, gpu: &Gpu, meshes: &Heap, outputs: &Heap, passes: u32, first_uniform: usize) -> Result<()> {
        if self.in_flight.len() == FRAMES_IN_FLIGHT {
            gpu.wait_for(self.in_flight.pop_front())?;
        }
        let bytes: &[u8] = bytemuck::cast_slice(&self.data);
        let size = bytes.len() as u64;
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM | BufferUsages::COPY_DST;
        let frame = match self.buffer.take().filter(|buffer| buffer.size() >= size) {
            Some(buffer) => buffer,
            None => gpu.buffer("aether frame", size.next_power_of_two().min(gpu.max_bytes).max(size), usage)?,
        };
        gpu.queue.write_buffer(&frame, 0, bytes);

        let mut encoder = gpu.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        for (index, Dispatch { route, batches }) in (0..passes).flat_map(|_| self.dispatches.iter().enumerate()) {
            let group = bind_group(gpu, meshes.buffer(route.mesh_page), &frame, outputs.buffer(route.output_page));
            let widest = self.data[batches.clone()].iter().map(|batch| batch[1] - batch[0]).max().unwrap_or(0);
            pass.set_pipeline(gpu.pipeline(route.method));
            pass.set_bind_group(0, &group, &[(16 * first_uniform + 4 * UNIFORM_WORDS * index) as u32]);
            pass.dispatch_workgroups(widest.div_ceil(gpu.workgroup_size), batches.len() as u32, 1);
        }
        drop(pass);
        let commands = encoder.finish();
        gpu.check()?;
        self.in_flight.extend(gpu.queue.submit([commands]));
        self.buffer = Some(frame);
        gpu.check()
    }
}

fn bind_group(gpu: &Gpu, models: &wgpu::Buffer, frame: &wgpu::Buffer, output: &wgpu::Buffer) -> wgpu::BindGroup {
    let buffers = [(models, 0), (models, 0), (frame, 0), (frame, 0), (output, 0), (frame, 16)];
    let entries: [_; 6] = std::array::from_fn(|binding| {
        let (buffer, size) = buffers[binding];
        let resource =
            wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(size) });
        wgpu::BindGroupEntry { binding: binding as u32, resource }
    });
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &gpu.layout, entries: &entries })
}
