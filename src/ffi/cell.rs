//! What world and avatar handles name, with the locking that lets any thread use them.

use std::sync::{Arc, RwLock};

use super::boundary::{Outcome, lock_failure, poisoned};
use crate::{AvatarId, AvatarInputs, AvatarLink, World, WorldLink};

/// A world behind a lock that is never waited for: a call that conflicts with another fails with `Busy`.
///
/// A panic in a writer poisons the lock, which disables this world and no other.
pub(super) struct WorldCell {
    world: RwLock<World>,
    link: WorldLink,
}

impl WorldCell {
    pub fn new(world: World) -> Self {
        Self { link: world.link(), world: RwLock::new(world) }
    }

    /// Runs `call` as one of the world's readers.
    pub fn read<T>(&self, call: impl FnOnce(&World) -> Outcome<T>) -> Outcome<T> {
        let world = self.world.try_read().map_err(lock_failure("world"))?;
        call(&world)
    }

    /// Runs `call` as the world's only writer.
    pub fn write<T>(&self, call: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        let mut world = self.world.try_write().map_err(lock_failure("world"))?;
        call(&mut world)
    }

    /// The part of the world that needs no lock, for calls that may overlap with any other. Fails if the world is
    /// poisoned.
    pub fn link(&self) -> Outcome<&WorldLink> {
        if self.world.is_poisoned() { Err(poisoned("world")) } else { Ok(&self.link) }
    }
}

/// What an avatar's handle names: the avatar's world, its id there, and a link to its inputs.
pub(super) struct AvatarEntry {
    pub world: Arc<WorldCell>,
    pub id: AvatarId,
    pub link: AvatarLink,
}

impl AvatarEntry {
    /// Runs `call` on the avatar's inputs. This takes only the avatar's lock, so it is never `Busy` and never makes an
    /// update `Busy`.
    pub fn with_inputs<T>(&self, call: impl FnOnce(&mut AvatarInputs) -> Outcome<T>) -> Outcome<T> {
        // Only to fail if the world is poisoned.
        self.world.link()?;
        self.link.with_inputs(call)?
    }
}
