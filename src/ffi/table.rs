//! The process-wide table from handles to objects, and the methods by which an export reaches an object.
//!
//! A handle is a slot map's key: a slot's index and its generation, so a stale handle never names a newer object.
//! Objects are reference-counted. A call clones its object out of the table, which keeps the object alive even if
//! another thread destroys the handle meanwhile.
//!
//! The table's lock is held only to clone, insert or remove an entry, or to copy out one avatar's array. It is never
//! held during a frame or a load, or while a released object is dropped.

use std::sync::{Arc, LazyLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::boundary::{AetherStatus, Failure, Outcome, boundary};
use super::cell::{AvatarEntry, WorldCell};
use super::handle::{AetherAvatar, AetherGraph, AetherJobs, AetherModel, AetherSkinner, AetherSnapshot, AetherWorld};
use super::skinner_state::SkinnerCell;
use crate::workers::SharedWork;
use crate::{AnimationGraph, Avatar, AvatarId, AvatarInputs, AvatarState, Model, Snapshot, World};

/// What a handle names. A clone shares the object.
#[derive(Clone)]
pub(super) enum Object {
    Model(Model),
    World(Arc<WorldCell>),
    Avatar(Arc<AvatarEntry>),
    Snapshot(Snapshot),
    Graph(AnimationGraph),
    Jobs(Arc<SharedWork>),
    Skinner(Arc<SkinnerCell>),
}

type HandleTable = SlotMap<DefaultKey, Object>;

static TABLE: LazyLock<RwLock<HandleTable>> = LazyLock::new(RwLock::default);

/// Poisoning is ignored here and in [`write_table`], so that one panic cannot disable every handle in the process.
#[inline]
fn read_table() -> RwLockReadGuard<'static, HandleTable> {
    TABLE.read().unwrap_or_else(PoisonError::into_inner)
}

fn write_table() -> RwLockWriteGuard<'static, HandleTable> {
    TABLE.write().unwrap_or_else(PoisonError::into_inner)
}

impl Object {
    /// The word for this kind of object, by which kinds are compared and named in messages.
    fn kind(&self) -> &'static str {
        match self {
            Self::Model(_) => "model",
            Self::World(_) => "world",
            Self::Avatar(_) => "avatar",
            Self::Snapshot(_) => "snapshot",
            Self::Graph(_) => "graph",
            Self::Jobs(_) => "jobs",
            Self::Skinner(_) => "skinner",
        }
    }

    /// Adds the object to the table, and returns the id for its handle.
    pub fn register(self) -> u64 {
        write_table().insert(self).data().as_ffi()
    }
}

/// Adds an avatar to the table. Fails if another thread has just destroyed its world, since nothing would then remove
/// the avatar's entry.
pub(super) fn register_avatar(world: AetherWorld, entry: AvatarEntry) -> Outcome<AetherAvatar> {
    let mut table = write_table();
    checked_key(&table, world.id, "world")?;
    let key = table.insert(Object::Avatar(Arc::new(entry)));
    Ok(AetherAvatar { id: key.data().as_ffi() })
}

/// The live object, of any kind, that a handle's id names.
fn lookup(table: &HandleTable, id: u64) -> Option<(DefaultKey, &Object)> {
    let key = DefaultKey::from(KeyData::from_ffi(id));
    let object = table.get(key)?;
    // `from_ffi` forces the generation to be odd, as a live one is. An id that this changed was never issued.
    (key.data().as_ffi() == id).then_some((key, object))
}

/// The failure for an id that names no object of this kind, with the reason in its message.
#[cold]
fn invalid_handle(table: &HandleTable, id: u64, kind: &str) -> Failure {
    let reason = match lookup(table, id) {
        _ if id == 0 => "is null".into(),
        Some((_, found)) => format!("is of the wrong kind: it names a live {}", found.kind()),
        None => "is stale: it was destroyed, or never issued".into(),
    };
    AetherStatus::InvalidHandle.because(format_args!("the {kind} handle {reason}"))
}

/// The key for an id, which must name a live object of this kind.
fn checked_key(table: &HandleTable, id: u64, kind: &str) -> Outcome<DefaultKey> {
    match lookup(table, id) {
        Some((key, object)) if object.kind() == kind => Ok(key),
        _ => Err(invalid_handle(table, id, kind)),
    }
}

/// Removes a handle from the table, and for a world, its avatars' handles too. The object is freed once its last user
/// is done with it.
pub(super) fn release(id: u64, kind: &str) -> Outcome {
    let mut table = write_table();
    let key = checked_key(&table, id, kind)?;
    let object = table.remove(key);
    if let Some(Object::World(world)) = &object {
        table.retain(|_, other| !matches!(other, Object::Avatar(entry) if Arc::ptr_eq(&entry.world, world)));
    }
    // Unlock first: freeing a model is slow, and freeing a world may wait for the GPU.
    drop(table);
    drop(object);
    Ok(())
}

/// Gives each type of handle a `get` method.
macro_rules! handle_getters {
    ($($handle:ident $kind:literal: $variant:ident => $type:ty;)+) => {$(
        impl $handle {
            /// Shares the object that this handle names, or fails with `InvalidHandle`.
            #[inline]
            pub(super) fn get(self) -> Outcome<$type> {
                let table = read_table();
                match lookup(&table, self.id) {
                    Some((_, Object::$variant(object))) => Ok(object.clone()),
                    _ => Err(invalid_handle(&table, self.id, $kind)),
                }
            }
        }
    )+};
}

handle_getters! {
    AetherModel "model": Model => Model;
    AetherWorld "world": World => Arc<WorldCell>;
    AetherAvatar "avatar": Avatar => Arc<AvatarEntry>;
    AetherGraph "graph": Graph => AnimationGraph;
    AetherJobs "jobs": Jobs => Arc<SharedWork>;
    AetherSkinner "skinner": Skinner => Arc<SkinnerCell>;
    AetherSnapshot "snapshot": Snapshot => Snapshot;
}

impl AetherModel {
    /// Adds a model to the table, and returns its handle.
    pub(super) fn new(model: Model) -> Self {
        Self { id: Object::Model(model).register() }
    }

    /// Runs `call` on the model as the whole body of an export, inside [`boundary`].
    pub(super) fn read(self, call: impl FnOnce(&Model) -> Outcome) -> AetherStatus {
        boundary(|| call(&self.get()?))
    }
}

impl AetherWorld {
    /// Runs `call` as one of the world's readers. The export must already be inside [`boundary`].
    pub(super) fn read<T>(self, call: impl FnOnce(&World) -> Outcome<T>) -> Outcome<T> {
        self.get()?.read(call)
    }

    /// Runs `call` as the world's only writer. The export must already be inside [`boundary`].
    pub(super) fn write<T>(self, call: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        self.get()?.write(call)
    }
}

/// None of these methods catches a panic, so an export calls them inside [`boundary`].
impl AetherAvatar {
    /// The handle of one of a world's avatars, or a null handle if that avatar has been destroyed.
    pub(super) fn from_id(world: &World, avatar: AvatarId) -> Self {
        Self { id: world.avatar(avatar).map_or(0, Avatar::handle) }
    }

    /// Runs `call` on the avatar, as a reader of its world.
    pub(super) fn read<T>(self, call: impl FnOnce(&Avatar) -> Outcome<T>) -> Outcome<T> {
        let entry = self.get()?;
        entry.world.read(|world| call(world.avatar(entry.id)?))
    }

    /// Runs `call` on the avatar, as the writer of its world.
    pub(super) fn write<T>(self, call: impl FnOnce(&mut Avatar) -> Outcome<T>) -> Outcome<T> {
        self.write_world(|world, avatar| call(world.avatar_mut(avatar)?))
    }

    /// Runs `call` on the avatar's world and the avatar's id in it, as the writer of that world.
    pub(super) fn write_world<T>(self, call: impl FnOnce(&mut World, AvatarId) -> Outcome<T>) -> Outcome<T> {
        let entry = self.get()?;
        entry.world.write(|world| call(world, entry.id))
    }

    /// Runs `call` on the avatar's inputs, without locking its world.
    pub(super) fn with_inputs<T>(self, call: impl FnOnce(&mut AvatarInputs) -> Outcome<T>) -> Outcome<T> {
        self.get()?.with_inputs(call)
    }

    /// [`Self::with_inputs`] for a setter that cannot fail.
    pub(super) fn set_input(self, call: impl FnOnce(&mut AvatarInputs)) -> Outcome {
        self.with_inputs(|inputs| {
            call(inputs);
            Ok(())
        })
    }

    /// The avatar's results in a snapshot. A snapshot records its avatars' handles, so this works after the avatar is
    /// destroyed too.
    pub(super) fn state_in(self, snapshot: &Snapshot) -> Outcome<&AvatarState> {
        if let Some(state) = snapshot.find_handle(self.id) {
            return Ok(state);
        }
        // The handle is bad, from another world, or newer than the snapshot. These two calls say which.
        let entry = self.get()?;
        Ok(snapshot.avatar(entry.id)?)
    }
}

impl AetherSnapshot {
    /// Runs `call` on one avatar's results as the whole body of an export, inside [`boundary`].
    pub(super) fn read(self, avatar: AetherAvatar, call: impl FnOnce(&AvatarState) -> Outcome) -> AetherStatus {
        boundary(|| call(avatar.state_in(&self.get()?)?))
    }

    /// [`Self::read`] for a `call` that only copies data out and uses no other handle. It runs under the table's read
    /// lock, which is cheaper than cloning the snapshot out of the table.
    pub(super) fn copy_out(self, avatar: AetherAvatar, call: impl FnOnce(&AvatarState) -> Outcome) -> AetherStatus {
        let table = read_table();
        if let Some((_, Object::Snapshot(snapshot))) = lookup(&table, self.id)
            && let Some(state) = snapshot.find_handle(avatar.id)
        {
            return boundary(|| call(state));
        }
        // One of the handles is wrong. `read` says which, and takes the lock again to do so.
        drop(table);
        self.read(avatar, call)
    }
}

/// Takes the next item from one of a world's queues, with its avatar's handle. Items whose avatar has been destroyed
/// are discarded.
pub(super) fn poll_skipping_destroyed<T>(
    world: &mut World,
    poll: fn(&mut World) -> Option<T>,
    avatar_of: fn(&T) -> AvatarId,
) -> Option<(AetherAvatar, T)> {
    loop {
        let item = poll(world)?;
        let handle = AetherAvatar::from_id(world, avatar_of(&item));
        if handle.id != 0 {
            return Some((handle, item));
        }
    }
}
