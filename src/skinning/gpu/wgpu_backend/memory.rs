//! A world's meshes and outputs on the wgpu device. A loading thread shares this, to upload a model ahead of its use.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use wgpu::BufferUsages;

use super::GpuDevice;
use crate::error::{Result, error};
use crate::skinning::gpu::plan::ensure_bindable;
use crate::skinning::gpu::pool::{Allocation, Pool, aligned_size};
use crate::skinning::gpu::{GpuAddress, GpuFormat, GpuMesh};

/// The memory for one avatar's skinned vertices.
pub(crate) type OutputMemory = Allocation<wgpu::Buffer>;

/// One world's pool of outputs, and the shared device, which holds the meshes.
pub(crate) struct DeviceMemory {
    pub gpu: Arc<GpuDevice>,
    pub(super) outputs: Pool<wgpu::Buffer>,
    pub format: GpuFormat,
    /// The largest binding that a dispatch may have, in bytes.
    pub(super) max_bytes: u64,
}

/// The bytes that are about to be allocated, so that a new page can be made large enough for all of them.
#[derive(Default)]
pub(crate) struct ExpectedBytes {
    meshes: u64,
    outputs: u64,
}

impl DeviceMemory {
    /// The bytes that [`Self::add_output`] will allocate for all of `meshes`, leaving out those that the device cannot
    /// bind.
    pub fn demand<'a>(&self, meshes: impl Iterator<Item = GpuMesh<'a>>) -> ExpectedBytes {
        let mut new_meshes = FxHashMap::default();
        let mut outputs = 0;
        for mesh in meshes.filter(|mesh| ensure_bindable(mesh, self.format, self.max_bytes).is_ok()) {
            outputs += aligned_size(self.output_size(&mesh));
            if self.gpu.meshes.find(&mesh).is_none() {
                new_meshes.insert(std::ptr::from_ref(mesh.skin), aligned_size(mesh.size()));
            }
        }
        ExpectedBytes { meshes: new_meshes.values().sum(), outputs }
    }

    /// Allocates one avatar's output, and uploads the mesh if it is new. Returns the mesh's address and the output, and
    /// subtracts what it allocated from `demand`.
    pub fn add_output(&self, mesh: &GpuMesh<'_>, demand: &mut ExpectedBytes) -> Result<(GpuAddress, OutputMemory)> {
        ensure_bindable(mesh, self.format, self.max_bytes)?;
        let (address, upload) = self.find_or_upload(mesh, demand.meshes)?;
        if upload.is_some() {
            demand.meshes = demand.meshes.saturating_sub(aligned_size(mesh.size()));
        }
        let size = self.output_size(mesh);
        let output = self.allocate_output(size, demand.outputs)?;
        demand.outputs = demand.outputs.saturating_sub(aligned_size(size));
        Ok((address, output))
    }

    /// Uploads a mesh if it is new, and waits for the upload. Returns the bytes that one output for it takes.
    pub fn upload_ahead(&self, mesh: &GpuMesh<'_>) -> Result<usize> {
        ensure_bindable(mesh, self.format, self.max_bytes)?;
        if let (_, Some(upload)) = self.find_or_upload(mesh, 0)? {
            self.gpu.wait_for(Some(upload))?;
        }
        Ok(aligned_size(self.output_size(mesh)) as usize)
    }

    /// Creates a buffer ahead of time if an output of `size` bytes would need one.
    pub fn reserve_output(&self, size: usize) -> Result<()> {
        self.outputs.reserve(size, |size| self.create_output_buffer(size))
    }

    fn output_size(&self, mesh: &GpuMesh<'_>) -> usize {
        self.format.output_size(mesh.vertex_count())
    }

    pub(super) fn allocate_output(&self, size: usize, expected_bytes: u64) -> Result<OutputMemory> {
        self.outputs.allocate(size, expected_bytes, |size| self.create_output_buffer(size))
    }

    fn create_output_buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        self.gpu.buffer("aether vertices", size, BufferUsages::STORAGE | BufferUsages::COPY_SRC | BufferUsages::VERTEX)
    }

    /// Returns the mesh's address, and if the mesh was new, the submission that uploads it.
    pub(super) fn find_or_upload(
        &self,
        mesh: &GpuMesh<'_>,
        expected_bytes: u64,
    ) -> Result<(GpuAddress, Option<wgpu::SubmissionIndex>)> {
        let gpu = &*self.gpu;
        let create_buffer = |size| gpu.buffer("aether meshes", size, BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let mut submission = None;
        let address = gpu.meshes.find_or_upload(mesh, expected_bytes, create_buffer, |memory| {
            // `Queue::write_buffer` would lose the whole device if it had no memory for its staging buffer.
            let size = mesh.size() as u64;
            let staging = gpu.buffer("aether upload", size, BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC)?;
            let bytes = mesh.to_bytes()?;
            gpu.capturing_errors(|| {
                let view = staging.get_mapped_range_mut(..);
                let mut view = view.map_err(|cause| error!(Gpu, "{} failed: {cause}", gpu.name))?;
                view.copy_from_slice(&bytes);
                drop(view);
                staging.unmap();
                let mut encoder = gpu.device.create_command_encoder(&Default::default());
                encoder.copy_buffer_to_buffer(&staging, 0, memory.buffer(), memory.bytes.start, size);
                submission = gpu.queue.submit([encoder.finish()]);
                Ok(())
            })
        })?;
        if submission.is_some() {
            let gpu = self.gpu.clone();
            mesh.skin.token.on_drop(move || drop(gpu.meshes.remove_unused()));
        }
        Ok((address, submission))
    }
}

impl OutputMemory {
    pub fn slice(&self) -> wgpu::BufferSlice<'_> {
        self.buffer().slice(self.bytes.clone())
    }
}
