//! The objects that handles name, and the ways in which an export reaches them.
//!
//! The table's lock is held only to copy or swap an entry, or to copy out one avatar's array: never during a frame, a load or a release.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use super::boundary::{AetherStatus, Failure, Outcome, boundary};
use super::cell::{AvatarEntry, WorldCell};
use super::handle::{AetherAvatar, AetherGraph, AetherJobs, AetherModel, AetherSkinner, AetherSnapshot, AetherWorld};
use super::skinner_state::SkinnerCell;
use crate::workers::SharedWork;
use crate::{AnimationGraph, Avatar, AvatarId, AvatarInputs, AvatarState, Model, Snapshot, World};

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

static TABLE: LazyLock<RwLock<SlotMap<DefaultKey, Object>>> = LazyLock::new(RwLock::default);

impl Object {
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

    /// Gives the object a handle.
    pub fn register(self) -> u64 {
        TABLE.write().unwrap_or_else(PoisonError::into_inner).insert(self).data().as_ffi()
    }
}

/// Gives an avatar a handle, unless its world has just been destroyed.
pub(super) fn register_avatar(world: AetherWorld, entry: AvatarEntry) -> Outcome<AetherAvatar> {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    find(&table, world.id, "world")?;
    Ok(AetherAvatar { id: table.insert(Object::Avatar(Arc::new(entry))).data().as_ffi() })
}

fn lookup(table: &SlotMap<DefaultKey, Object>, id: u64) -> Option<(DefaultKey, &Object)> {
    // Keys are rounded to a live generation on the way in, so one that does not survive the trip was never issued.
    let key = DefaultKey::from(KeyData::from_ffi(id));
    table.get(key).filter(|_| key.data().as_ffi() == id).map(|object| (key, object))
}

/// Why a handle does not name an object of this kind.
#[cold]
fn invalid(table: &SlotMap<DefaultKey, Object>, id: u64, kind: &str) -> Failure {
    let fault = match lookup(table, id) {
        _ if id == 0 => "is null".into(),
        Some((_, found)) => format!("is of the wrong kind: it names a live {}", found.kind()),
        None => "is stale: it was destroyed, or never issued".into(),
    };
    AetherStatus::InvalidHandle.because(format_args!("the {kind} handle {fault}"))
}

fn find(table: &SlotMap<DefaultKey, Object>, id: u64, kind: &str) -> Outcome<DefaultKey> {
    let found = lookup(table, id).filter(|(_, object)| object.kind() == kind);
    found.map(|(key, _)| key).ok_or_else(|| invalid(table, id, kind))
}

/// Ends a handle, and for a world, its avatars'. The object goes once its last user is done with it.
pub(super) fn release(id: u64, kind: &str) -> Outcome {
    let mut table = TABLE.write().unwrap_or_else(PoisonError::into_inner);
    let key = find(&table, id, kind)?;
    let object = table.remove(key);
    if let Some(Object::World(world)) = &object {
        table.retain(|_, other| !matches!(other, Object::Avatar(entry) if Arc::ptr_eq(&entry.world, world)));
    }
    drop(table);
    drop(object);
    Ok(())
}

macro_rules! lookups {
    ($($handle:ident $kind:literal: $variant:ident => $type:ty;)+) => {$(
        impl $handle {
            #[inline]
            pub(super) fn get(self) -> Outcome<$type> {
                let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
                match lookup(&table, self.id) {
                    Some((_, Object::$variant(object))) => Ok(object.clone()),
                    _ => Err(invalid(&table, self.id, $kind)),
                }
            }
        }
    )+};
}

lookups! {
    AetherModel "model": Model => Model;
    AetherWorld "world": World => Arc<WorldCell>;
    AetherAvatar "avatar": Avatar => Arc<AvatarEntry>;
    AetherGraph "graph": Graph => AnimationGraph;
    AetherJobs "jobs": Jobs => Arc<SharedWork>;
    AetherSkinner "skinner": Skinner => Arc<SkinnerCell>;
    AetherSnapshot "snapshot": Snapshot => Snapshot;
}

impl AetherModel {
    pub(super) fn new(model: Model) -> Self {
        Self { id: Object::Model(model).register() }
    }

    pub(super) fn read(self, call: impl FnOnce(&Model) -> Outcome) -> AetherStatus {
        boundary(|| call(&self.get()?))
    }
}

impl AetherWorld {
    pub(super) fn read<T>(self, call: impl FnOnce(&World) -> Outcome<T>) -> Outcome<T> {
        self.get()?.read(call)
    }

    pub(super) fn write<T>(self, call: impl FnOnce(&mut World) -> Outcome<T>) -> Outcome<T> {
        self.get()?.write(call)
    }
}

impl AetherAvatar {
    /// Null once the avatar is destroyed.
    pub(super) fn of(world: &World, avatar: AvatarId) -> Self {
        Self { id: world.avatar(avatar).map_or(0, Avatar::handle) }
    }

    /// As a reader of its world.
    pub(super) fn read<T>(self, call: impl FnOnce(&Avatar) -> Outcome<T>) -> Outcome<T> {
        let entry = self.get()?;
        entry.world.read(|world| call(world.avatar(entry.id)?))
    }

    /// As the writer of its world.
    pub(super) fn write<T>(self, call: impl FnOnce(&mut Avatar) -> Outcome<T>) -> Outcome<T> {
        self.write_world(|world, avatar| call(world.avatar_mut(avatar)?))
    }

    pub(super) fn write_world<T>(self, call: impl FnOnce(&mut World, AvatarId) -> Outcome<T>) -> Outcome<T> {
        let entry = self.get()?;
        entry.world.write(|world| call(world, entry.id))
    }

    /// Whatever else its world is doing.
    pub(super) fn with_inputs<T>(self, call: impl FnOnce(&mut AvatarInputs) -> Outcome<T>) -> Outcome<T> {
        self.get()?.with_inputs(call)
    }

    /// The same, for a setter that cannot fail.
    pub(super) fn set(self, call: impl FnOnce(&mut AvatarInputs)) -> Outcome {
        self.with_inputs(|inputs| {
            call(inputs);
            Ok(())
        })
    }

    /// Its results. A snapshot honours the handles that its avatars had, after they are destroyed too.
    pub(super) fn state_in(self, snapshot: &Snapshot) -> Outcome<&AvatarState> {
        // For any other handle, the table says what is wrong with it.
        snapshot.find_handle(self.id).map_or_else(|| Ok(snapshot.avatar(self.get()?.id)?), Ok)
    }
}

impl AetherSnapshot {
    pub(super) fn read(self, avatar: AetherAvatar, call: impl FnOnce(&AvatarState) -> Outcome) -> AetherStatus {
        boundary(|| call(avatar.state_in(&self.get()?)?))
    }

    /// The same for a call that only copies. It holds the table meanwhile, which is cheaper than sharing the snapshot.
    pub(super) fn copy_out(self, avatar: AetherAvatar, call: impl FnOnce(&AvatarState) -> Outcome) -> AetherStatus {
        let table = TABLE.read().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, Object::Snapshot(snapshot))) = lookup(&table, self.id)
            && let Some(state) = snapshot.find_handle(avatar.id)
        {
            return boundary(|| call(state));
        }
        drop(table);
        self.read(avatar, call)
    }
}

/// The next item of a world's queue whose avatar still exists.
pub(super) fn poll_living<T>(
    world: &mut World,
    poll: fn(&mut World) -> Option<T>,
    avatar: fn(&T) -> AvatarId,
) -> Option<(AetherAvatar, T)> {
    loop {
        let item = poll(world)?;
        let handle = AetherAvatar::of(world, avatar(&item));
        if handle.id != 0 {
            return Some((handle, item));
        }
    }
}
