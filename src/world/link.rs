//! Handles through which other threads use a world and its avatars, even during an update.

use std::sync::Arc;

use super::config::WorldConfig;
use super::gpu::GpuLink;
use super::id::removed_error;
use super::inputs::{AvatarInputs, SharedInputs};
use super::results::publisher::SharedSnapshot;
use super::results::snapshot::Snapshot;
use crate::error::Error;
use crate::model::Model;

/// A world as a loading, network or render thread sees it. It comes from [`World::link`](crate::World::link).
#[derive(Clone, Debug)]
pub struct WorldLink {
    pub(super) config: WorldConfig,
    pub(super) shared: Arc<SharedSnapshot>,
    pub(super) gpu: GpuLink,
}

impl WorldLink {
    /// As [`World::admit`](crate::World::admit).
    ///
    /// # Errors
    /// The model may not enter.
    pub fn admit(&self, model: &Model) -> Result<(), Error> {
        self.config.admit(model)
    }

    /// Uploads the meshes of both of a model's tiers to the world's GPU, and reserves memory for one avatar's vertices,
    /// so that the model's first frame need not. This call waits for the device. The meshes stay until the model is
    /// dropped, and serve every world.
    ///
    /// # Errors
    /// The world has no GPU, a mesh is larger than the GPU can bind, or the GPU is out of memory. Avatars can still use
    /// the model.
    pub fn upload(&self, model: &Model) -> Result<(), Error> {
        self.gpu.upload(model)
    }

    /// As [`World::snapshot`](crate::World::snapshot). During an update, it returns the previous update's snapshot.
    pub fn snapshot(&self) -> Snapshot {
        self.shared.free_retired();
        self.shared.snapshot()
    }
}

/// One avatar's inputs, for any thread. It comes from [`Avatar::link`](crate::Avatar::link).
#[derive(Clone, Debug)]
pub struct AvatarLink(pub(super) SharedInputs);

impl AvatarLink {
    /// Prefetches the memory that [`Self::with_inputs`] will need.
    pub(crate) fn prefetch(&self) {
        self.0.prefetch();
    }

    /// Calls `change` with the avatar's inputs locked, so an update sees all of its changes or none.
    ///
    /// This call waits while an update is posing the avatar's batch, and an update waits for `change`. So keep `change`
    /// short, and do not use the avatar or another link within it. What is set during an update shows in that update or
    /// the next.
    ///
    /// # Errors
    /// The avatar was removed, or its world dropped.
    pub fn with_inputs<T>(&self, change: impl FnOnce(&mut AvatarInputs) -> T) -> Result<T, Error> {
        let mut inputs = self.0.lock();
        if inputs.is_removed { Err(removed_error()) } else { Ok(change(&mut inputs)) }
    }
}
