//! Uploads meshes to the host's Vulkan device, and keeps them there. Any thread can stage a mesh, since only the copy
//! needs the queue.

use std::sync::{Arc, Mutex};

use super::device::{Buffer, BufferKind, Device};
use crate::error::Result;
use crate::skinning::gpu::plan::ensure_bindable;
use crate::skinning::gpu::pool::{Allocation, FIRST_PAGE_BYTES, Pool};
use crate::skinning::gpu::store::{MeshMemory, MeshStore};
use crate::skinning::gpu::{GpuAddress, GpuFormat, GpuMesh, lock};

/// A copy of a mesh from staging memory to the device, for the next submit to record.
pub(super) struct MeshUpload {
    pub source: Allocation<Buffer>,
    pub target: MeshMemory<Buffer>,
    pub size: u64,
}

pub(crate) struct VulkanMeshes {
    device: Arc<Device>,
    format: GpuFormat,
    /// The largest binding that a dispatch may have, in bytes.
    max_bytes: u64,
    pub(super) store: MeshStore<Buffer>,
    staging: Pool<Buffer>,
    uploads: Mutex<Vec<MeshUpload>>,
}

impl VulkanMeshes {
    pub(super) fn new(device: Arc<Device>, format: GpuFormat, max_bytes: u64) -> Self {
        let store = MeshStore::new(max_bytes);
        let staging = Pool::new(max_bytes, FIRST_PAGE_BYTES);
        Self { device, format, max_bytes, store, staging, uploads: Mutex::default() }
    }

    /// Returns the mesh's address on the device. A new mesh is staged, and arrives there with the next submit.
    pub fn find_or_stage(&self, mesh: &GpuMesh<'_>) -> Result<GpuAddress> {
        ensure_bindable(mesh, self.format, self.max_bytes)?;
        let create_device_local = |size| Buffer::new(&self.device, size, BufferKind::DeviceLocal);
        let create_staging = |size| Buffer::new(&self.device, size, BufferKind::Staging);
        self.store.find_or_upload(mesh, 0, create_device_local, |target| {
            let source = self.staging.allocate(mesh.size(), 0, create_staging)?;
            let bytes = mesh.to_bytes()?;
            // SAFETY: these bytes were just allocated, so no other thread has them. The device is not reading them,
            // since an earlier allocation is kept until it has been copied.
            unsafe { source.buffer().mapped(source.bytes.clone()) }.write(0, &bytes);
            lock(&self.uploads).push(MeshUpload { source, target: target.clone(), size: mesh.size() as u64 });
            Ok(())
        })
    }

    /// Moves the pending uploads to the end of `out`.
    pub(super) fn take_uploads(&self, out: &mut Vec<MeshUpload>) {
        out.append(&mut lock(&self.uploads));
    }
}
