//! The meshes that are on a device: each from its upload until its model is gone. Any threads may share it.

use std::sync::{Arc, Mutex, Weak};

use rustc_hash::FxHashMap;

use super::pool::{Allocation, KEPT_BYTES, Pool};
use super::{GpuAddress, GpuMesh, lock};
use crate::error::Result;
use crate::skinning::skin::SkinToken;

/// Work that is still to copy to a mesh's memory, or to read it, shares it.
pub(super) type MeshMemory<B> = Arc<Allocation<B>>;

struct StoredMesh<B> {
    /// It also keeps the key from being used again.
    token: Weak<SkinToken>,
    memory: MeshMemory<B>,
}

pub(super) struct MeshStore<B> {
    pub pool: Pool<B>,
    /// By the address of a skin's token.
    meshes: Mutex<FxHashMap<usize, StoredMesh<B>>>,
}

fn key(mesh: &GpuMesh<'_>) -> usize {
    Arc::as_ptr(&mesh.skin.token).addr()
}

impl<B> MeshStore<B> {
    pub fn new(max_bytes: u64) -> Self {
        Self { pool: Pool::new(max_bytes, KEPT_BYTES), meshes: Mutex::default() }
    }

    pub fn find(&self, mesh: &GpuMesh<'_>) -> Option<GpuAddress> {
        lock(&self.meshes).get(&key(mesh)).map(|stored| stored.memory.address())
    }

    /// Where a mesh is. If it is new, it gets memory as [`Pool::allocate`] gives it, and `upload` is to fill that.
    pub fn find_or_upload(
        &self,
        mesh: &GpuMesh<'_>,
        expected: u64,
        create: impl Fn(u64) -> Result<B>,
        upload: impl FnOnce(&MeshMemory<B>) -> Result<()>,
    ) -> Result<GpuAddress> {
        if let Some(address) = self.find(mesh) {
            return Ok(address);
        }
        let memory = Arc::new(self.pool.allocate(mesh.size(), expected, create)?);
        upload(&memory)?;
        // Another thread may have uploaded it meanwhile, and its copy may be in use by now.
        let stored = StoredMesh { token: Arc::downgrade(&mesh.skin.token), memory };
        Ok(lock(&self.meshes).entry(key(mesh)).or_insert(stored).memory.address())
    }

    /// Forgets the meshes of models that are gone, and returns their memory.
    pub fn sweep(&self) -> Vec<MeshMemory<B>> {
        let mut meshes = lock(&self.meshes);
        meshes.extract_if(|_, stored| stored.token.strong_count() == 0).map(|(_, stored)| stored.memory).collect()
    }
}
