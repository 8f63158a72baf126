//! Meshes on their way to the host's device, and on it. Any thread can stage one, since only the copy needs the queue.

use std::sync::{Arc, Mutex};

use super::device::{Buffer, Device, Memory};
use crate::error::Result;
use crate::skinning::gpu::plan::admit;
use crate::skinning::gpu::pool::{Allocation, FIRST_PAGE_BYTES, Pool};
use crate::skinning::gpu::store::{MeshMemory, MeshStore};
use crate::skinning::gpu::{GpuAddress, GpuFormat, GpuMesh, lock};

/// A copy that the next submit makes.
pub(super) struct Upload {
    pub source: Allocation<Buffer>,
    pub target: MeshMemory<Buffer>,
    pub size: u64,
}

pub(crate) struct VulkanMeshes {
    device: Arc<Device>,
    format: GpuFormat,
    /// The most that a dispatch binds.
    max_bytes: u64,
    pub(super) store: MeshStore<Buffer>,
    staging: Pool<Buffer>,
    uploads: Mutex<Vec<Upload>>,
}

impl VulkanMeshes {
    pub(super) fn new(device: Arc<Device>, format: GpuFormat, max_bytes: u64) -> Self {
        let (store, staging) = (MeshStore::new(max_bytes), Pool::new(max_bytes, FIRST_PAGE_BYTES));
        Self { device, format, max_bytes, store, staging, uploads: Mutex::default() }
    }

    /// Where a mesh is, once the next submit has copied it.
    pub fn find_or_stage(&self, mesh: &GpuMesh<'_>) -> Result<GpuAddress> {
        admit(mesh, self.format, self.max_bytes)?;
        let create = |size| Buffer::new(&self.device, size, Memory::OnDevice);
        self.store.find_or_upload(mesh, 0, create, |target| {
            let source =
                self.staging.allocate(mesh.size(), 0, |size| Buffer::new(&self.device, size, Memory::Staging))?;
            let bytes = mesh.to_bytes()?;
            // SAFETY: these bytes of the buffer were just allocated, and an allocation is kept until the device has read it.
            unsafe { source.buffer().mapped(source.bytes.clone()) }.write(0, &bytes);
            lock(&self.uploads).push(Upload { source, target: target.clone(), size: mesh.size() as u64 });
            Ok(())
        })
    }

    pub(super) fn take_uploads(&self, out: &mut Vec<Upload>) {
        out.append(&mut lock(&self.uploads));
    }
}
