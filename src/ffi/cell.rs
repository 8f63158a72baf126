//! A world that any thread may call, and its avatars.

use std::sync::{Arc, RwLock};

use super::boundary::{Outcome, poisoned, refusal};
use crate::{AvatarId, AvatarInputs, AvatarLink, World, WorldLink};

/// It refuses a second writer instead of waiting. A panic while writing poisons the lock, and so this world alone.
pub(super) struct WorldCell {
    world: RwLock<World>,
    link: WorldLink,
}

impl WorldCell {
    pub fn new(world: World) -> Self {
        Self { link: world.link(), world: RwLock::new(world) }
    }

    pub fn read<T>(&self, call: impl FnOnce(&World) -> Outcome<T>) -> Outcome<T> {
        call(&*self.world.try_read().map_err(refusal("world"))?)
    }

    pub fn write<T>(&self, call: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        call(&mut *self.world.try_write().map_err(refusal("world"))?)
    }

    /// For the calls that may overlap with any other.
    pub fn link(&self) -> Outcome<&WorldLink> {
        if self.world.is_poisoned() { Err(poisoned("world")) } else { Ok(&self.link) }
    }
}

pub(super) struct AvatarEntry {
    pub world: Arc<WorldCell>,
    pub id: AvatarId,
    pub link: AvatarLink,
}

impl AvatarEntry {
    /// It takes no lock on the world, and so neither fails nor makes an update fail.
    pub fn with_inputs<T>(&self, call: impl FnOnce(&mut AvatarInputs) -> Outcome<T>) -> Outcome<T> {
        self.world.link()?;
        self.link.with_inputs(call)?
    }
}
