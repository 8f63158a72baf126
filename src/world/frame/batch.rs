//! Groups avatars into batches, with one avatar for each SIMD lane.

use std::sync::MutexGuard;

use smallvec::SmallVec;

use super::context::FrameContext;
use crate::math::lanes::LANES;
use crate::math::simd::prefetch_value;
use crate::model::Model;
use crate::world::identity::Identity;
use crate::world::inputs::AvatarInputs;
use crate::world::instance::{Instance, PassStates, prefetch_ahead};
use crate::world::profile::Pass;
use crate::world::results::pose::WritableResult;

/// A batch holds its avatars' locks, which blocks their setters. So a batch that is not full runs anyway once this many
/// avatars have been visited since it was started.
const MAX_VISITS_PER_BATCH: usize = 256;

/// One avatar of a batch. Its inputs stay locked while passes read them, so that every pass sees the same values.
pub(super) struct Lane<'a, Inputs = MutexGuard<'a, AvatarInputs>> {
    pub model: &'a Model,
    pub inputs: Inputs,
    pub state: &'a mut PassStates,
    pub out: WritableResult,
}

/// A lane whose inputs have been unlocked, for the passes from the hierarchy on, which read no inputs.
pub(super) type UnlockedLane<'a> = Lane<'a, ()>;

pub(super) type Batch<'a> = SmallVec<[Lane<'a>; LANES]>;
pub(super) type UnlockedBatch<'a> = SmallVec<[UnlockedLane<'a>; LANES]>;

pub(super) fn unlock(Lane { model, state, out, .. }: Lane<'_>) -> UnlockedLane<'_> {
    Lane { model, inputs: (), state, out }
}

/// Calls `prepare` on every avatar, and batches those for which it returns a buffer to write. Calls `passes` on each
/// batch, which it must leave empty.
pub(super) fn for_each_batch<'a>(
    frame: &FrameContext<'_>,
    mut avatars: &'a mut [impl AsMut<Instance>],
    prepare: impl Fn(&Identity, &mut AvatarInputs, &mut PassStates) -> Option<WritableResult>,
    mut passes: impl FnMut(&mut Batch<'a>),
) {
    frame.start_stopwatch();
    let mut batch = Batch::new();
    let mut visits = 0;
    while let Some(Instance { identity, inputs, state }) = avatars.split_off_first_mut().map(AsMut::as_mut) {
        prefetch_ahead(avatars);
        let mut inputs = inputs.lock();
        if let Some(out) = prepare(identity, &mut inputs, state) {
            prefetch_value(&*out);
            inputs.prefetch_for_posing();
            batch.push(Lane { model: &identity.model, inputs, state, out });
        } else {
            drop(inputs);
        }
        visits = if batch.is_empty() { 0 } else { visits + 1 };
        if batch.len() == LANES || visits == MAX_VISITS_PER_BATCH {
            visits = 0;
            frame.lap(Pass::Schedule, 0);
            passes(&mut batch);
        }
    }
    frame.lap(Pass::Schedule, 0);
    if !batch.is_empty() {
        passes(&mut batch);
    }
}
