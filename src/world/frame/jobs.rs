//! The jobs that run the passes over a slice of avatars: a whole update, its two halves, the end that both share, and a
//! late update.

use smallvec::SmallVec;

use super::batch::{Batch, Lane, UnlockedBatch, for_each_batch, unlock};
use super::context::FrameContext;
use super::pass_order::{
    SpringAction, find_touch_points, follow_vehicles, hierarchy, pose_bodies, pose_faces, reschedule, schedule,
    schedule_finish, springs_and_palettes,
};
use crate::math::lanes::LANES;
use crate::model::Model;
use crate::secondary::{Hands, NearHands};
use crate::skeleton::FrameBuffer;
use crate::world::config::WorldConfig;
use crate::world::identity::Identity;
use crate::world::inputs::AvatarInputs;
use crate::world::instance::{FrameProgress, Instance, PassStates, prefetch_ahead_to_publish};
use crate::world::passes::springs;
use crate::world::profile::Pass;
use crate::world::results::pose::WritableResult;
use crate::world::results::state::AvatarState;
use crate::world::schedule::{SpringMode, Workload};

/// Runs a whole update, up to the wait for hands.
pub(in crate::world) fn update(frame: &FrameContext<'_>, avatars: &mut [impl AsMut<Instance>]) {
    let buffer = &mut FrameBuffer::new();
    let prepare = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        schedule(frame, identity, inputs, state);
        // Discard the result of a solve that was never finished.
        if let FrameProgress::Solved(Some(result)) = std::mem::take(&mut state.progress) {
            state.results.recycle(result.shareable());
        }
        let needs_result = schedule_finish(frame, identity, inputs, state);
        needs_result.then(|| state.results.take_writable(&identity.model, frame.config))
    };
    for_each_batch(frame, avatars, prepare, |batch| {
        pose_bodies(frame, batch);
        finish_batch(frame, batch, buffer);
    });
}

/// Runs the first half of an update, after which bones can be read and overridden.
pub(in crate::world) fn solve(frame: &FrameContext<'_>, avatars: &mut [impl AsMut<Instance>]) {
    let prepare = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        schedule(frame, identity, inputs, state);
        begin_solve(frame.config, &identity.model, state)
    };
    for_each_batch(frame, avatars, prepare, |batch| solve_batch(frame, batch));
}

/// As [`solve`] with no time passed, for an avatar that was added or changed its model after the others were solved.
pub(in crate::world) fn solve_again(frame: &FrameContext<'_>, avatar: &mut impl AsMut<Instance>) {
    let prepare = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        reschedule(frame, identity, inputs, state);
        begin_solve(frame.config, &identity.model, state)
    };
    for_each_batch(frame, std::slice::from_mut(avatar), prepare, |batch| solve_batch(frame, batch));
}

/// Runs the second half of an update, up to the wait for hands. Every avatar must have been solved.
pub(in crate::world) fn finish(frame: &FrameContext<'_>, avatars: &mut [impl AsMut<Instance>]) {
    let buffer = &mut FrameBuffer::new();
    let prepare = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        let FrameProgress::Solved(mut result) = std::mem::take(&mut state.progress) else { return None };
        // The host may have moved the root or its vehicle since the solve.
        follow_vehicles(frame, inputs, state, 0.0);
        state.schedule.placement.copy_root_and_scale(inputs);
        if let Some(result) = &mut result
            && (inputs.may_ride || result.restraints.is_some())
        {
            result.restraints.get_or_insert_default().ride = inputs.ride.ride;
        }
        if schedule_finish(frame, identity, inputs, state) {
            return result;
        }
        state.results.recycle(result?.shareable());
        None
    };
    for_each_batch(frame, avatars, prepare, |batch| finish_batch(frame, batch, buffer));
}

/// Ends an update, once `hands` has every avatar's hands. Runs the springs and palettes that waited for them, and
/// records each avatar in its entry of `snapshot_states`.
pub(in crate::world) fn finish_springs_and_record(
    frame: &FrameContext<'_>,
    hands: &Hands,
    mut avatars: &mut [impl AsMut<Instance>],
    snapshot_states: &mut [AvatarState],
) {
    frame.start_stopwatch();
    let mut batch = UnlockedBatch::new();
    let mut buffer = None;
    // For each lane of the batch: the avatar's serial number, and its entry in the snapshot.
    let mut entries = SmallVec::<[(u64, &mut AvatarState); LANES]>::new();
    for snapshot_state in snapshot_states {
        let Some(Instance { identity, state, .. }) = avatars.split_off_first_mut().map(AsMut::as_mut) else { break };
        prefetch_ahead_to_publish(avatars);
        match std::mem::take(&mut state.progress) {
            FrameProgress::AwaitingHands(out) => {
                state.springs.prefetch();
                entries.push((identity.serial, snapshot_state));
                batch.push(Lane { model: &identity.model, inputs: (), state, out });
            }
            progress => {
                if matches!(progress, FrameProgress::Asleep) {
                    let hands = near_hands(hands, identity.serial, state);
                    springs::rest(&identity.model, &state.schedule, frame.colliders, &hands, &mut state.springs);
                }
                snapshot_state.record(&state.schedule.placement, state.results.current());
            }
        }
        if batch.len() == LANES || (avatars.is_empty() && !batch.is_empty()) {
            frame.lap(Pass::Publish, 0);
            // Bone frames are not kept across the wait, since computing them again is faster than fetching them.
            let buffer = buffer.get_or_insert_with(FrameBuffer::new);
            hierarchy(&batch, buffer);
            frame.lap(Pass::Hierarchy, 0);
            let simulate = |lane: usize, state: &PassStates| {
                let (serial, _) = entries[lane];
                SpringAction::Simulate(near_hands(hands, serial, state))
            };
            springs_and_palettes(frame, &mut batch, buffer, |_| false, simulate);
            for (Lane { state, out, .. }, (_, snapshot_state)) in batch.drain(..).zip(entries.drain(..)) {
                state.results.commit(out, frame.serial);
                snapshot_state.record(&state.schedule.placement, state.results.current());
            }
        }
    }
    frame.lap(Pass::Publish, 0);
}

/// The other avatars' hands that can touch the springs of the avatar with this serial number, relative to its root.
#[inline]
fn near_hands(hands: &Hands, serial: u64, state: &PassStates) -> NearHands {
    match &state.touch_points {
        Some(points) if state.schedule.springs == SpringMode::Touchable => {
            hands.near(serial, &state.schedule.placement.root, points)
        }
        _ => NearHands::new(),
    }
}

/// Poses one avatar again with its newest inputs. No time passes, and the passes' state is put back afterward, so that
/// the next frame is not affected.
pub(in crate::world) fn update_late(frame: &FrameContext<'_>, Instance { identity, inputs, state }: &mut Instance) {
    let frame = &FrameContext { profiler: None, ..*frame };
    let saved_schedule = state.schedule.clone();
    let saved_body = (*state.body).clone();
    let saved_face = state.face;
    let saved_events = state.pending_events;

    let model = &identity.model;
    let mut inputs = inputs.lock();
    reschedule(frame, identity, &mut inputs, state);
    if state.schedule.workload != Workload::Unposed {
        state.schedule.body.dt = Some(0.0);
        let out = state.results.take_writable(model, frame.config);
        let mut batch = [Lane { model, inputs, state, out }];
        pose_bodies(frame, &mut batch);
        pose_faces(frame, &mut batch);
        let mut batch = batch.map(unlock);
        let buffer = &mut FrameBuffer::new();
        hierarchy(&batch, buffer);
        springs_and_palettes(frame, &mut batch, buffer, |_| false, |_, _| SpringAction::Skip);
        let [Lane { state, out, .. }] = batch;
        state.results.commit_late(out, frame.serial);
    }

    // Only the new placement is kept, since the caller publishes it.
    let placement = state.schedule.placement;
    state.schedule = saved_schedule;
    state.schedule.placement = placement;
    *state.body = saved_body;
    state.face = saved_face;
    state.pending_events = saved_events;
}

/// Marks the avatar as solved. Returns a buffer for its pose, or `None` if it is not posed.
fn begin_solve(config: &WorldConfig, model: &Model, state: &mut PassStates) -> Option<WritableResult> {
    state.progress = FrameProgress::Solved(None);
    (state.schedule.workload != Workload::Unposed).then(|| state.results.take_writable(model, config))
}

/// Poses a batch's bodies, and leaves each result where the host can read and override its bones.
fn solve_batch(frame: &FrameContext<'_>, batch: &mut Batch<'_>) {
    pose_bodies(frame, batch);
    for Lane { model, state, mut out, .. } in batch.drain(..) {
        out.pose.pose_locals(&model.prepared.rig);
        out.swings.clear();
        state.progress = FrameProgress::Solved(Some(out));
    }
    frame.lap(Pass::Hierarchy, 0);
}

/// Runs the passes after the solve on a batch, and empties it. An avatar whose springs can be touched stops before them
/// to wait for hands. The others are finished now, while they are in the cache.
fn finish_batch(frame: &FrameContext<'_>, batch: &mut Batch<'_>, buffer: &mut FrameBuffer) {
    pose_faces(frame, batch);
    let mut batch: UnlockedBatch<'_> = batch.drain(..).map(unlock).collect();
    hierarchy(&batch, buffer);
    find_touch_points(&mut batch, buffer);
    frame.lap(Pass::Hierarchy, batch.len());
    let awaits_hands = |state: &PassStates| state.schedule.springs == SpringMode::Touchable;
    springs_and_palettes(frame, &mut batch, buffer, awaits_hands, |_, _| SpringAction::Simulate(NearHands::new()));
    for Lane { state, out, .. } in batch {
        if awaits_hands(state) {
            state.progress = FrameProgress::AwaitingHands(out);
        } else {
            state.results.commit(out, frame.serial);
        }
    }
}
