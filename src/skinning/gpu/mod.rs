//! Skinning with wgpu: the whole world in one submit.

mod device;
mod frame;
mod heap;
mod mesh;

use std::ops::Range;

use wgpu::BufferUsages;

use self::device::Gpu;
use self::frame::{Frame, Route};
use self::heap::{Allocation, Heap};
pub(crate) use self::mesh::GpuMesh;
use super::layout::VERTEX_BYTES;
use super::{Deformation, GpuSkinningConfig, MorphPatches, VertexLayout};
use crate::error::{Result, error};
use crate::mesh::SkinVertex;

/// One avatar's vertices on the device.
#[derive(Debug)]
pub(crate) struct GpuOutput(Allocation);

/// A device with the meshes and outputs of one world.
pub(crate) struct GpuSkinner {
    gpu: Gpu,
    config: GpuSkinningConfig,
    meshes: Heap,
    outputs: Heap,
    frame: Frame,
}

impl GpuSkinner {
    /// Opens the fastest adapter that can run the shader. The configuration is valid.
    pub fn new(config: GpuSkinningConfig) -> Result<Self> {
        let gpu = Gpu::open(config.workgroup_size)?;
        Ok(Self {
            meshes: Heap::new("aether models", BufferUsages::STORAGE | BufferUsages::COPY_DST),
            outputs: Heap::new(
                "aether vertices",
                BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::VERTEX,
            ),
            frame: Frame::default(),
            config,
            gpu,
        })
    }

    /// The adapter's name and API.
    pub fn adapter(&self) -> &str {
        &self.gpu.name
    }

    pub fn add_mesh(&mut self, vertices: &[SkinVertex], patches: &MorphPatches) -> Result<GpuMesh> {
        GpuMesh::upload(&self.gpu, &mut self.meshes, vertices, patches)
    }

    pub fn remove_mesh(&mut self, mesh: GpuMesh) {
        self.meshes.free(mesh.allocation);
    }

    pub fn add_output(&mut self, mesh: &GpuMesh) -> Result<GpuOutput> {
        self.outputs.allocate(&self.gpu, u64::from(mesh.vertex_count) * VERTEX_BYTES as u64).map(GpuOutput)
    }

    pub fn remove_output(&mut self, output: GpuOutput) {
        self.outputs.free(output.0);
    }

    /// Adds some runs of an avatar's vertices to the next submit.
    pub fn queue(&mut self, mesh: &GpuMesh, output: &GpuOutput, deformation: Deformation<'_>, runs: &[Range<u32>]) {
        let route =
            Route { mesh_page: mesh.allocation.page, output_page: output.0.page, method: deformation.palette.method() };
        let even = runs.iter().map(|run| run.start & !1..run.end.next_multiple_of(2));
        self.frame.push(route, mesh, output.0.first_vec4(), deformation, even.flat_map(|run| self.config.batches(run)));
    }

    /// Starts the queued work, and does not wait for it. A frame has one pass; a benchmark repeats it.
    pub fn submit(&mut self, passes: u32) -> Result<()> {
        self.frame.submit(&self.gpu, &self.meshes, &self.outputs, passes)
    }

    /// Waits for all that was submitted.
    pub fn wait(&self) -> Result<()> {
        self.gpu.wait_for(None)
    }

    /// Waits for the device, and copies runs of an avatar's vertices into a checked buffer.
    pub fn read(&self, output: &GpuOutput, runs: &[Range<u32>], layout: &VertexLayout, out: &mut [u8]) -> Result<()> {
        let Gpu { device, queue, .. } = &self.gpu;
        let size = output.0.bytes.end - output.0.bytes.start;
        let staging = self.gpu.buffer("aether read-back", size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        encoder.copy_buffer_to_buffer(self.outputs.buffer(output.0.page), output.0.bytes.start, &staging, 0, size);
        queue.submit([encoder.finish()]);
        let (mapped, outcome) = std::sync::mpsc::channel();
        staging.map_async(wgpu::MapMode::Read, .., move |result| drop(mapped.send(result)));
        self.wait()?;
        let failed = |cause: &dyn std::fmt::Display| error!(Gpu, "the vertices could not be read back: {cause}");
        // Another reader's wait may be the one that runs this callback, a moment after ours returns.
        outcome.recv_timeout(device::TIMEOUT).map_err(|cause| failed(&cause))?.map_err(|cause| failed(&cause))?;
        let bytes = staging.get_mapped_range(..).map_err(|cause| failed(&cause))?;
        for run in runs.iter().map(crate::mesh::span) {
            layout.scatter(&bytes[run.start * VERTEX_BYTES..run.end * VERTEX_BYTES], run.start, out);
        }
        Ok(())
    }

    /// Loses the device, as a driver reset would.
    #[cfg(test)]
    pub fn lose_device(&self) {
        self.gpu.device.destroy();
    }
}
