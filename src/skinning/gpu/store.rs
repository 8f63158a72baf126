//! The cache of meshes on a device. Each mesh stays from its upload until its model is dropped. Any thread may use the
//! cache.

use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

use super::pool::{Allocation, MAX_KEPT_PAGE_BYTES, Pool};
use super::{GpuAddress, GpuMesh, lock};
use crate::error::Result;
use crate::skinning::skin::SkinToken;

/// A mesh's allocation. It is shared so that unfinished GPU work can keep it alive.
pub(super) type MeshMemory<B> = Arc<Allocation<B>>;

struct StoredMesh<B> {
    /// Tells when the skin is dropped. It also keeps the token's address, which is the key, from being reused.
    token: Weak<SkinToken>,
    memory: MeshMemory<B>,
}

pub(super) struct MeshStore<B> {
    pub pool: Pool<B>,
    /// Keyed by the address of each skin's token.
    meshes: Mutex<FxHashMap<usize, StoredMesh<B>>>,
}

fn key(mesh: &GpuMesh<'_>) -> usize {
    Arc::as_ptr(&mesh.skin.token).addr()
}

impl<B> MeshStore<B> {
    pub fn new(max_binding_bytes: u64) -> Self {
        Self { pool: Pool::new(max_binding_bytes, MAX_KEPT_PAGE_BYTES), meshes: Mutex::default() }
    }

    pub fn find(&self, mesh: &GpuMesh<'_>) -> Option<GpuAddress> {
        lock(&self.meshes).get(&key(mesh)).map(|stored| stored.memory.address())
    }

    /// Returns the mesh's address on the device. A new mesh is first given memory by [`Pool::allocate`], which takes
    /// `expected_bytes` and `create_buffer`, and `upload` is called to fill that memory.
    pub fn find_or_upload(
        &self,
        mesh: &GpuMesh<'_>,
        expected_bytes: u64,
        create_buffer: impl Fn(u64) -> Result<B>,
        upload: impl FnOnce(&MeshMemory<B>) -> Result<()>,
    ) -> Result<GpuAddress> {
        if let Some(address) = self.find(mesh) {
            return Ok(address);
        }
        let memory = Arc::new(self.pool.allocate(mesh.size(), expected_bytes, create_buffer)?);
        upload(&memory)?;
        // If another thread has uploaded the mesh meanwhile, keep that copy, which may be in use by now.
        let stored = StoredMesh { token: Arc::downgrade(&mesh.skin.token), memory };
        Ok(lock(&self.meshes).entry(key(mesh)).or_insert(stored).memory.address())
    }

    /// Removes the meshes whose models have been dropped. Returns their memory, for the caller to drop once the device
    /// is done with it.
    pub fn remove_unused(&self) -> Vec<MeshMemory<B>> {
        let mut meshes = lock(&self.meshes);
        meshes.extract_if(|_, stored| stored.token.strong_count() == 0).map(|(_, stored)| stored.memory).collect()
    }
}
