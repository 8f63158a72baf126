//! Makes a world's snapshots, from a few lists of states that are written again once their readers have let go.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use triomphe::Arc;

use super::pose::PoseResult;
use super::snapshot::{Roster, Snapshot, States};
use super::state::{AvatarState, LateState};
use crate::model::Model;
use crate::world::identity::Identity;
use crate::world::schedule::Placement;

/// More than a render thread needs. A host that hoards snapshots gets fresh lists, which are not kept.
const MAX_KEPT: usize = 4;
/// After so many late updates of one avatar with no whole update, the next starts a new list.
const MAX_LATE_UPDATES: usize = 3;
/// How many states ahead a large crowd's results are asked for, since they are not in the cache.
const PREFETCH_DISTANCE: usize = 6;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What other threads can reach during an update.
#[derive(Debug)]
pub(in crate::world) struct Outlet {
    snapshot: Mutex<Snapshot>,
    /// Models that avatars have taken off, each with the first roster that lacks it. An update may drop the last state
    /// that names one, and these keep that from freeing it.
    retired: Mutex<Vec<(u64, Model)>>,
    /// The oldest roster among the lists that an update may write.
    oldest_roster: AtomicU64,
}

impl Outlet {
    pub fn snapshot(&self) -> Snapshot {
        lock(&self.snapshot).clone()
    }

    /// Lets go of the retired models that no update can still meet. It is never called from an update.
    pub fn free_retired(&self) {
        let oldest = self.oldest_roster.load(Ordering::Acquire);
        let freed: Vec<_> = lock(&self.retired).extract_if(.., |entry| entry.0 <= oldest).collect();
        drop(freed);
    }
}

#[derive(Debug)]
pub(in crate::world) struct Publisher {
    pub current: Snapshot,
    pub outlet: std::sync::Arc<Outlet>,
    /// The one that has waited longest comes first.
    lists: Vec<Arc<States>>,
    roster_revision: u64,
}

impl Publisher {
    pub fn new(world: u64) -> Self {
        let current = Snapshot::empty(world);
        let outlet =
            Outlet { snapshot: Mutex::new(current.clone()), retired: Mutex::default(), oldest_roster: 0.into() };
        Self { current, outlet: outlet.into(), lists: Vec::with_capacity(MAX_KEPT), roster_revision: 0 }
    }

    /// Notes that an avatar has joined, left or changed its model, with the model that it no longer wears.
    pub fn note_change(&mut self, retired: Option<Model>) {
        self.roster_revision += 1;
        self.outlet.free_retired();
        lock(&self.outlet.retired).extend(retired.map(|model| (self.roster_revision, model)));
    }

    /// The serial number of the next snapshot.
    pub fn next_serial(&self) -> u64 {
        self.current.serial + 1
    }

    /// Has the lists that nobody reads let go of their results, so that the passes can write those again.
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
        self.announce();
    }

    /// Publishes one avatar's late update, in a time that does not depend on the others. It is in the current snapshot.
    pub fn publish_late(&mut self, identity: &Identity, placement: &Placement, result: Option<&Arc<PoseResult>>) {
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
        self.announce();
    }

    /// Copies what the current snapshot shows into a list that has had no late updates.
    fn flatten_late_updates(&mut self) {
        let shown = self.current.clone();
        self.release_results();
        self.write_list(shown.states.roster.clone(), |list, _| {
            list.clear();
            list.extend(shown.iter().map(AvatarState::copy));
        });
    }

    /// Writes an idle list, or else a new one, and makes it the current snapshot's.
    fn write_list(&mut self, roster: Arc<Roster>, write: impl FnOnce(&mut Vec<AvatarState>, bool)) {
        let mut list =
            self.lists.iter().position(Arc::is_unique).map_or_else(Arc::default, |index| self.lists.remove(index));
        let states = Arc::get_mut(&mut list).expect("nothing else holds an idle list");
        release(states);
        let is_new_roster = states.roster.revision != roster.revision;
        if is_new_roster {
            lock(&states.spare_late).clear();
            states.roster = roster;
        }
        write(&mut states.list, is_new_roster);
        states.is_filled = true;
        if self.lists.len() == MAX_KEPT {
            self.lists.remove(0);
        }
        self.current.states = list.clone();
        self.lists.push(list);
    }

    fn announce(&mut self) {
        self.current.serial += 1;
        *lock(&self.outlet.snapshot) = self.current.clone();
        let oldest = self.lists.iter().map(|states| states.roster.revision).min();
        self.outlet.oldest_roster.store(oldest.unwrap_or(0), Ordering::Release);
    }
}

fn release(states: &mut States) {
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
