//! Makes a world's snapshots. It keeps a small pool of state lists, and reuses a list once no snapshot holds it.
//!
//! A late update does not write a new list. It links a newer state to the avatar's entry in the current one, which
//! older snapshots skip by its serial number.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use triomphe::Arc;

use super::pose::PoseResult;
use super::snapshot::{Roster, Snapshot, StateList};
use super::state::{AvatarState, LateState};
use crate::model::Model;
use crate::world::identity::Identity;
use crate::world::schedule::WorldPlacement;

/// The most lists that are kept for reuse, which is more than a render thread needs. A host that holds more snapshots
/// causes allocations.
const MAX_POOLED_LISTS: usize = 4;
/// The longest chain of late states on one avatar. The next late update starts a new list, so that reads stay fast.
const MAX_LATE_UPDATES: usize = 3;
/// How many states ahead results are prefetched, since a large crowd's are not in the cache.
const PREFETCH_DISTANCE: usize = 6;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The part of the publisher that other threads can reach during an update.
#[derive(Debug)]
pub(in crate::world) struct SharedSnapshot {
    snapshot: Mutex<Snapshot>,
    /// Models that avatars no longer use, each with the revision of the first roster that lacks it. An update may drop
    /// the last state that refers to such a model, and this reference keeps the update from freeing it.
    retired: Mutex<Vec<(u64, Model)>>,
    /// The oldest roster revision among the lists that an update may write.
    oldest_roster: AtomicU64,
}

impl SharedSnapshot {
    pub fn snapshot(&self) -> Snapshot {
        lock(&self.snapshot).clone()
    }

    /// Drops the retired models that no pooled list still refers to. An update never calls this.
    pub fn free_retired(&self) {
        let oldest = self.oldest_roster.load(Ordering::Acquire);
        let freed: Vec<_> = lock(&self.retired).extract_if(.., |(revision, _)| *revision <= oldest).collect();
        // Freeing a model is slow, so it happens after the lock is released.
        drop(freed);
    }
}

#[derive(Debug)]
pub(in crate::world) struct Publisher {
    pub current: Snapshot,
    pub shared: std::sync::Arc<SharedSnapshot>,
    /// The pool, with the least recently written list first.
    lists: Vec<Arc<StateList>>,
    roster_revision: u64,
}

impl Publisher {
    pub fn new(world: u64) -> Self {
        let current = Snapshot::empty(world);
        let shared = SharedSnapshot {
            snapshot: Mutex::new(current.clone()),
            retired: Mutex::default(),
            oldest_roster: 0.into(),
        };
        Self { current, shared: shared.into(), lists: Vec::with_capacity(MAX_POOLED_LISTS), roster_revision: 0 }
    }

    /// Records that an avatar was added, was removed or changed its model. `retired` is the model that it no longer
    /// uses.
    pub fn record_roster_change(&mut self, retired: Option<Model>) {
        self.roster_revision += 1;
        self.shared.free_retired();
        if let Some(model) = retired {
            lock(&self.shared.retired).push((self.roster_revision, model));
        }
    }

    /// The serial number of the next snapshot.
    pub fn next_serial(&self) -> u64 {
        self.current.serial + 1
    }

    /// Drops the results in the lists that no snapshot holds, so that the passes can reuse those buffers.
    pub fn release_results(&mut self) {
        for states in self.lists.iter_mut().filter_map(Arc::get_mut) {
            release(states);
        }
    }

    /// Publishes a whole update. `fill` is given a state for each of `avatars`, in their order, to record into.
    pub fn publish<A>(
        &mut self,
        avatars: &mut [A],
        identity: fn(&A) -> &Identity,
        fill: impl FnOnce(&mut [A], &mut [AvatarState]),
    ) {
        let mut roster = self.current.states.roster.clone();
        if roster.revision != self.roster_revision {
            roster = Arc::new(Roster::new(self.roster_revision, avatars.iter().map(identity)));
        }
        self.write_list(roster, |list, is_new_roster| {
            if is_new_roster {
                list.truncate(avatars.len());
                for (state, avatar) in list.iter_mut().zip(&*avatars) {
                    state.set_identity(identity(avatar));
                }
                list.extend(avatars[list.len()..].iter().map(|avatar| AvatarState::new(identity(avatar))));
            }
            fill(avatars, list);
        });
        self.current.frame += 1;
        self.share_current();
    }

    /// Publishes one avatar's late update, in a time that does not depend on the size of the crowd. The avatar must be
    /// in the current snapshot.
    pub fn publish_late(&mut self, identity: &Identity, placement: &WorldPlacement, result: Option<&Arc<PoseResult>>) {
        let Some(index) = self.current.index_of(identity.id.key) else { return };
        if self.current.states.list[index as usize].late_updates() == MAX_LATE_UPDATES {
            self.flatten_late_updates();
        }
        let states = &self.current.states;
        let spare = lock(&states.spare_late).pop();
        let mut late = spare.unwrap_or_else(|| Box::new(LateState { serial: 0, state: AvatarState::new(identity) }));
        late.serial = self.next_serial();
        late.state.set_identity(identity);
        late.state.record(placement, result);
        states.list[index as usize].append_late(late);
        self.share_current();
    }

    /// Copies what the current snapshot shows into a list that has had no late updates.
    fn flatten_late_updates(&mut self) {
        let current = self.current.clone();
        self.release_results();
        self.write_list(current.states.roster.clone(), |list, _| {
            list.clear();
            list.extend(current.iter().map(AvatarState::copy));
        });
    }

    /// Writes an idle list, or else a new one, and makes it the current snapshot's. `write` is told whether the list
    /// had another roster before.
    fn write_list(&mut self, roster: Arc<Roster>, write: impl FnOnce(&mut Vec<AvatarState>, bool)) {
        let idle = self.lists.iter().position(Arc::is_unique);
        let mut list = idle.map_or_else(Arc::default, |index| self.lists.remove(index));
        let states = Arc::get_mut(&mut list).expect("nothing else holds an idle list");
        release(states);
        let is_new_roster = states.roster.revision != roster.revision;
        if is_new_roster {
            lock(&states.spare_late).clear();
            states.roster = roster;
        }
        write(&mut states.list, is_new_roster);
        states.is_filled = true;
        if self.lists.len() == MAX_POOLED_LISTS {
            self.lists.remove(0);
        }
        self.current.states = list.clone();
        self.lists.push(list);
    }

    /// Gives the current snapshot its serial number, and makes it visible to other threads.
    fn share_current(&mut self) {
        self.current.serial += 1;
        *lock(&self.shared.snapshot) = self.current.clone();
        let oldest = self.lists.iter().map(|states| states.roster.revision).min();
        self.shared.oldest_roster.store(oldest.unwrap_or(0), Ordering::Release);
    }
}

/// Drops a list's results, and keeps its late states for reuse.
fn release(states: &mut StateList) {
    if std::mem::take(&mut states.is_filled) {
        let spare_late = states.spare_late.get_mut().unwrap_or_else(PoisonError::into_inner);
        for index in 0..states.list.len() {
            if let Some(later) = states.list.get(index + PREFETCH_DISTANCE) {
                later.prefetch();
            }
            states.list[index].release(spare_late);
        }
    }
}
