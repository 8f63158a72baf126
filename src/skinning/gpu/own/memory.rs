//! A world's memory on the device. A loading thread shares it, to upload ahead.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::GpuDevice;
use crate::error::{Result, error};
use crate::skinning::gpu::plan::admit;
use crate::skinning::gpu::pool::{Allocation, Pool, padded};
use crate::skinning::gpu::{GpuAddress, GpuFormat, GpuMesh};

pub(crate) type OutputMemory = Allocation<wgpu::Buffer>;

pub(crate) struct DeviceMemory {
    pub gpu: Arc<GpuDevice>,
    pub(super) outputs: Pool<wgpu::Buffer>,
    pub format: GpuFormat,
    /// The most that a dispatch binds.
    pub(super) max_bytes: u64,
}

/// The bytes that are about to be asked for, so that they can share buffers.
#[derive(Default)]
pub(crate) struct Demand {
    meshes: u64,
    outputs: u64,
}

impl DeviceMemory {
    /// What an output for each of these would need, leaving out those that the device cannot bind.
    pub fn demand<'a>(&self, meshes: impl Iterator<Item = GpuMesh<'a>>) -> Demand {
        let mut new_meshes = FxHashMap::default();
        let mut outputs = 0;
        for mesh in meshes.filter(|mesh| admit(mesh, self.format, self.max_bytes).is_ok()) {
            outputs += padded(self.output_size(&mesh));
            if self.gpu.meshes.find(&mesh).is_none() {
                new_meshes.insert(std::ptr::from_ref(mesh.skin), padded(mesh.size()));
            }
        }
        Demand { meshes: new_meshes.values().sum(), outputs }
    }

    /// Where a mesh is, which is uploaded if it is new, and room for one avatar's vertices. It takes both off `demand`.
    pub fn add_output(&self, mesh: &GpuMesh<'_>, demand: &mut Demand) -> Result<(GpuAddress, OutputMemory)> {
        admit(mesh, self.format, self.max_bytes)?;
        let (address, upload) = self.find_or_upload(mesh, demand.meshes)?;
        if upload.is_some() {
            demand.meshes = demand.meshes.saturating_sub(padded(mesh.size()));
        }
        let size = self.output_size(mesh);
        let output = self.allocate_output(size, demand.outputs)?;
        demand.outputs = demand.outputs.saturating_sub(padded(size));
        Ok((address, output))
    }

    /// Uploads a mesh and waits for that. Returns the bytes that an output for it takes.
    pub fn upload_ahead(&self, mesh: &GpuMesh<'_>) -> Result<usize> {
        admit(mesh, self.format, self.max_bytes)?;
        if let (_, Some(upload)) = self.find_or_upload(mesh, 0)? {
            self.gpu.wait_for(Some(upload))?;
        }
        Ok(padded(self.output_size(mesh)) as usize)
    }

    /// Makes sure that outputs of so many bytes need no new buffer.
    pub fn reserve_output(&self, size: usize) -> Result<()> {
        self.outputs.reserve(size, |size| self.output_buffer(size))
    }

    fn output_size(&self, mesh: &GpuMesh<'_>) -> usize {
        self.format.output_size(mesh.vertex_count())
    }

    pub(super) fn allocate_output(&self, size: usize, expected: u64) -> Result<OutputMemory> {
        self.outputs.allocate(size, expected, |size| self.output_buffer(size))
    }

    fn output_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        self.gpu.buffer("aether vertices", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::VERTEX)
    }

    /// Also gives the submission that uploads it, if it was new.
    pub(super) fn find_or_upload(
        &self,
        mesh: &GpuMesh<'_>,
        expected: u64,
    ) -> Result<(GpuAddress, Option<wgpu::SubmissionIndex>)> {
        let gpu = &*self.gpu;
        let create = |size| gpu.buffer("aether meshes", size, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let mut submission = None;
        let address = gpu.meshes.find_or_upload(mesh, expected, create, |memory| {
            // `Queue::write_buffer` would lose the whole device if it had no memory for its staging buffer.
            let size = mesh.size() as u64;
            let staging = gpu.buffer("aether upload", size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?;
            let bytes = mesh.to_bytes()?;
            gpu.capturing_errors(|| {
                let view = staging.get_mapped_range_mut(..);
                view.map_err(|cause| error!(Gpu, "{} failed: {cause}", gpu.name))?.copy_from_slice(&bytes);
                staging.unmap();
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                encoder.copy_buffer_to_buffer(&staging, 0, memory.buffer(), memory.bytes.start, size);
                submission = gpu.queue.submit([encoder.finish()]);
                Ok(())
            })
        })?;
        if submission.is_some() {
            let gpu = self.gpu.clone();
            mesh.skin.token.on_drop(move || drop(gpu.meshes.sweep()));
        }
        Ok((address, submission))
    }
}

impl OutputMemory {
    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer().slice(self.bytes.clone())
    }
}
