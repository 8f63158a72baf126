//! A frame's results, which outlive the frame.

use std::sync::Mutex;

use rustc_hash::FxHashMap;
use slotmap::{DefaultKey, SecondaryMap};
use triomphe::Arc;

use super::distant::{Billboard, Dot};
use super::state::{AvatarState, LateState};
use crate::error::{Error, error};
use crate::world::id::AvatarId;
use crate::world::identity::Identity;

/// An index from each avatar's key and handle to its entry in a list of states. Snapshots share it until an avatar is
/// added, is removed or changes its model.
#[derive(Debug, Default)]
pub(super) struct Roster {
    /// How many of those changes the world had had when this roster was made.
    pub revision: u64,
    by_key: SecondaryMap<DefaultKey, u32>,
    by_handle: FxHashMap<u64, u32>,
}

impl Roster {
    pub fn new<'a>(revision: u64, avatars: impl ExactSizeIterator<Item = &'a Identity>) -> Self {
        let mut roster = Self { revision, by_key: SecondaryMap::with_capacity(avatars.len()), ..Self::default() };
        for (index, avatar) in (0..).zip(avatars) {
            roster.by_key.insert(avatar.id.key, index);
            if avatar.handle != 0 {
                roster.by_handle.insert(avatar.handle, index);
            }
        }
        roster
    }
}

/// Every avatar's state after one whole update. The snapshots of later late updates share the list.
#[derive(Debug, Default)]
pub(super) struct StateList {
    pub list: Vec<AvatarState>,
    pub roster: Arc<Roster>,
    /// Whether the states may hold results.
    pub is_filled: bool,
    /// Late states from earlier frames, for reuse. Each stays boxed, since a state links to it by that box.
    #[allow(clippy::vec_box)]
    pub spare_late: Mutex<Vec<Box<LateState>>>,
}

/// Every avatar's results from one update. Cloning it is cheap, and any number of threads may read it.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub(in crate::world) world: u64,
    /// How many whole updates the world has had.
    pub(in crate::world) frame: u64,
    /// How many updates the world has had, whole and late.
    pub(in crate::world) serial: u64,
    pub(super) states: Arc<StateList>,
}

impl Snapshot {
    pub(super) fn empty(world: u64) -> Self {
        Self { world, frame: 0, serial: 0, states: Arc::default() }
    }

    /// The state at `index`, with the late updates up to this snapshot's serial number and none after.
    fn at(&self, index: u32) -> &AvatarState {
        self.states.list[index as usize].as_of(self.serial)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &AvatarState> + Clone {
        self.states.list.iter().map(|state| state.as_of(self.serial))
    }

    pub(super) fn index_of(&self, key: DefaultKey) -> Option<u32> {
        self.states.roster.by_key.get(key).copied()
    }

    pub(in crate::world) fn find(&self, key: DefaultKey) -> Option<&AvatarState> {
        self.index_of(key).map(|index| self.at(index))
    }

    /// The avatar that had this handle in the C ABI.
    pub(crate) fn find_handle(&self, handle: u64) -> Option<&AvatarState> {
        self.states.roster.by_handle.get(&handle).map(|&index| self.at(index))
    }

    /// One avatar's results.
    ///
    /// # Errors
    /// The avatar belongs to another world, or was not in this one during the update.
    pub fn avatar(&self, avatar: AvatarId) -> Result<&AvatarState, Error> {
        self.find(avatar.key_in(self.world)?).ok_or_else(|| {
            error!(UnknownAvatar, "the avatar was not in the world during this update; a new one needs an update first")
        })
    }

    /// A quad that faces a camera at this position, for each avatar that shows as a billboard.
    pub fn billboards(&self, camera: [f32; 3]) -> impl Iterator<Item = Billboard> {
        self.iter().filter_map(move |state| state.billboard(camera))
    }

    /// Each avatar that shows as a dot, as does a billboard whose model has no atlas.
    pub fn dots(&self) -> impl Iterator<Item = Dot> {
        self.iter().filter_map(AvatarState::dot)
    }
}
