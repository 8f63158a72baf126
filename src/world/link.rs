//! What other threads can do with a world and its avatars, during an update too.

use std::sync::Arc;

use super::config::WorldConfig;
use super::gpu::GpuLink;
use super::id::removed;
use super::inputs::{AvatarInputs, SharedInputs};
use super::results::publisher::Outlet;
use super::results::snapshot::Snapshot;
use crate::error::Error;
use crate::model::Model;

/// A world as a loading, network or render thread sees it. It comes from [`World::link`](crate::World::link).
#[derive(Clone, Debug)]
pub struct WorldLink {
    pub(super) config: WorldConfig,
    pub(super) outlet: Arc<Outlet>,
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

    /// Puts the meshes of both of a model's tiers on the world's GPU, and makes room for one avatar's vertices, so that its
    /// first frame need not. It waits for the device. The meshes stay until the model is gone, for every world.
    ///
    /// # Errors
    /// The world has no GPU, a mesh is more than that can bind, or it has no memory. The model can be worn all the same.
    pub fn upload(&self, model: &Model) -> Result<(), Error> {
        self.gpu.upload(model)
    }

    /// As [`World::snapshot`](crate::World::snapshot). During an update it is the one before.
    pub fn snapshot(&self) -> Snapshot {
        self.outlet.free_retired();
        self.outlet.snapshot()
    }
}

/// One avatar's inputs, for any thread. It comes from [`Avatar::link`](crate::Avatar::link).
#[derive(Clone, Debug)]
pub struct AvatarLink(pub(super) SharedInputs);

impl AvatarLink {
    /// Asks for the memory that [`Self::with_inputs`] will need.
    pub(crate) fn prefetch(&self) {
        self.0.prefetch();
    }

    /// Calls `change` with the inputs. No update sees only a part of what it does.
    ///
    /// It waits while an update is posing this avatar's batch, and an update waits for `change`, so keep that short, and
    /// do not use the avatar or another link within it. What is set during an update shows in that one or the next.
    ///
    /// # Errors
    /// The avatar was removed, or its world dropped.
    pub fn with_inputs<T>(&self, change: impl FnOnce(&mut AvatarInputs) -> T) -> Result<T, Error> {
        let mut inputs = self.0.lock();
        if inputs.is_removed { Err(removed()) } else { Ok(change(&mut inputs)) }
    }
}
