//! The passes of a frame, in order.
//!
//! A pass's arguments say what it touches: it reads those that it borrows with `&`, writes those that it borrows with
//! `&mut`, and writes whatever its result is assigned to. A pass is given `&mut inputs` where it advances or consumes
//! an input, as with packets, a voice, triggers and the root's walk. Sampling takes `&mut` of a source or a graph only
//! for its cursors and scratch space, which change no result.

use std::num::NonZeroU64;

use super::batch::{Lane, UnlockedLane};
use super::context::FrameContext;
use crate::math::simd::StreamingStores;
use crate::model::Model;
use crate::secondary::{NearHands, TouchPoints};
use crate::skeleton::FrameBuffer;
use crate::world::identity::Identity;
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::source::AnimationSource;
use crate::world::instance::{FrameProgress, PassStates};
use crate::world::passes::{actions, animation, body, face, springs, stance};
use crate::world::profile::Pass;
use crate::world::results::pose::{PoseResult, StagedPalette};
use crate::world::schedule::{SpringMode, Workload};

/// Advances the source of animation, and decides the avatar's tier and workload. A distant avatar gets only this pass.
pub(super) fn schedule(
    frame: &FrameContext<'_>,
    identity: &Identity,
    inputs: &mut AvatarInputs,
    state: &mut PassStates,
) {
    let heading = state.body.sync_with_tracking(&mut inputs.tracking);
    animation::advance(inputs, state.graph.as_deref_mut(), heading.unwrap_or(0.0), frame.dt);
    follow_vehicles(frame, inputs, state, frame.dt);
    let stance = stance::stance(inputs, state.graph.as_deref());
    state.schedule.advance(inputs, stance, frame.cameras, frame.config, frame.dt);
    state.packet_source_address = 0;
    if let AnimationSource::Packets(packets) = &mut inputs.source {
        state.packet_source_address = std::ptr::from_ref(&**packets).addr();
        state.pending_events.received_steps = packets.receiver.take_steps();
    }
    state.pending_events.has_graph_events = matches!(inputs.source, AnimationSource::Graph(_));
    if inputs.tracking.is_in_use {
        state.pending_events.lost_trackers = std::mem::take(&mut inputs.tracking.newly_lost);
    }
    plan_body(identity, inputs, state, heading.is_some(), frame.dt);
}

/// As [`schedule`], but no time passes, and an avatar that has a tier keeps it.
pub(super) fn reschedule(
    frame: &FrameContext<'_>,
    identity: &Identity,
    inputs: &mut AvatarInputs,
    state: &mut PassStates,
) {
    let is_tracked = state.body.sync_with_tracking(&mut inputs.tracking).is_some();
    follow_vehicles(frame, inputs, state, 0.0);
    if !state.schedule.has_tier() {
        let stance = stance::stance(inputs, state.graph.as_deref());
        state.schedule.advance(inputs, stance, frame.cameras, frame.config, 0.0);
    }
    state.schedule.placement.copy_root_and_scale(inputs);
    plan_body(identity, inputs, state, is_tracked, 0.0);
}

/// Moves the root with its vehicle, then resolves the anchors of seats, targets and grabs, and advances their fades.
#[inline]
pub(super) fn follow_vehicles(frame: &FrameContext<'_>, inputs: &mut AvatarInputs, state: &mut PassStates, dt: f32) {
    if let Some(vehicle_move) = inputs.follow_vehicle(frame.vehicles, dt) {
        state.springs.move_with_vehicle(&vehicle_move);
    }
    inputs.advance_actions(frame.vehicles, dt);
}

/// Decides how the body is posed in this frame, if it is posed at all.
fn plan_body(identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates, is_tracked: bool, dt: f32) {
    if state.schedule.workload == Workload::Unposed {
        return animation::skip(inputs);
    }
    let has_human_pose = || state.results.current().is_some() && state.results.committed().pose.human().is_some();
    state.schedule.plan_body(inputs, is_tracked, has_human_pose, identity.serial, dt);
}

/// Poses the bodies: animation or packets, then IK, then seats, emotes and targets, and last the retargeting to the rig
/// and its size.
pub(super) fn pose_bodies(frame: &FrameContext<'_>, batch: &mut [Lane<'_>]) {
    for Lane { model, inputs, state, out } in &mut *batch {
        animation::sample(model, &state.schedule, &mut inputs.source, state.graph.as_deref_mut(), &mut out.pose);
    }
    frame.lap(Pass::Animation, batch.len());
    for Lane { model, inputs, state, out } in &mut *batch {
        actions::prepare(model, &state.schedule, inputs, &mut out.pose);
        body::observe(model, &state.schedule.body, inputs, &mut state.body);
    }
    body::infer(batch.iter_mut().map(|Lane { state, .. }| (&state.schedule.body, &mut *state.body)));
    for Lane { model, inputs, state, out } in &mut *batch {
        state.pending_events.landings =
            body::solve(model, &state.schedule.body, inputs, &mut state.body, &mut out.pose);
        out.restraints = actions::adjust(model, &state.schedule, inputs, || state.body.has_solver(), &mut out.pose);
        body::smooth(&state.schedule.body, &state.results.committed().pose, &mut state.body, &mut out.pose);
        out.pose.retarget(&model.prepared.rig, &model.prepared.layout, state.schedule.placement.scale);
    }
    frame.lap(Pass::Body, batch.len());
}

/// Advances the face, and decides whether the avatar sleeps. Returns whether there is a new result to write.
///
/// A whole update runs this before [`pose_bodies`], so that a sleeping avatar is not posed at all.
pub(super) fn schedule_finish(
    frame: &FrameContext<'_>,
    identity: &Identity,
    inputs: &mut AvatarInputs,
    state: &mut PassStates,
) -> bool {
    if state.schedule.workload == Workload::Unposed {
        state.schedule.wake();
        state.results.keep_last(false);
        return false;
    }
    state.schedule.plan_finish(inputs, frame.config);
    let has_face_moved = face::advance(frame.config, &state.schedule, identity.serial, inputs, &mut state.face);
    if !state.schedule.is_unchanged(inputs, frame.wind) {
        state.springs.wake();
    } else if !has_face_moved && state.springs.is_settled() {
        state.progress = FrameProgress::Asleep;
        state.results.keep_last(true);
        return false;
    }
    true
}

/// Runs the last passes that rotate bones: gestures, gaze, expressions and constraints. Then runs forward kinematics
/// for the poses that are held as a transform for each bone.
pub(super) fn pose_faces(frame: &FrameContext<'_>, batch: &mut [Lane<'_>]) {
    for Lane { model, inputs, state, out } in &mut *batch {
        let PoseResult { pose, face, aim, .. } = &mut **out;
        let frozen_face = (!state.schedule.moves_face()).then(|| &state.results.committed().face);
        face::gesture(model, &state.face, pose);
        *aim = face::gaze(model, &state.schedule, inputs, state.graph.as_deref(), &mut state.face, pose);
        face::evaluate(model, frame.config, inputs, state.graph.as_deref_mut(), &state.face, frozen_face, face);
        face::rotate_eyes_and_jaw(model, &state.face, face, pose);
        springs::constrain(model, &inputs.behavior, pose);
        springs::copy_contacts(&state.schedule, inputs, &mut state.contacts);
    }
    frame.lap(Pass::Face, batch.len());
    for Lane { model, out, .. } in batch {
        out.pose.pose_locals(&model.prepared.rig);
    }
}

/// Runs forward kinematics for the poses that move only human bones, with an avatar in each SIMD lane.
pub(super) fn hierarchy<Inputs>(batch: &[Lane<'_, Inputs>], buffer: &mut FrameBuffer) {
    buffer.pose_trees(batch.iter().map(|Lane { model, out, .. }| (&model.prepared.layout, &out.pose)));
}

/// Records where each full-detail avatar's hands and head are, so that they can touch springs.
pub(super) fn find_touch_points(batch: &mut [UnlockedLane<'_>], buffer: &mut FrameBuffer) {
    for (lane, Lane { model, state, out, .. }) in batch.iter_mut().enumerate() {
        if state.schedule.workload == Workload::Full {
            let frames = buffer.frames(lane, &model.prepared.layout, &mut out.pose);
            state.touch_points = TouchPoints::of(&model.prepared.rig, &frames);
        }
    }
}

/// Runs springs, with a chain in each SIMD lane, and then builds the palette, with a joint in each.
///
/// Skips the avatars for which `awaits_hands` is true. They come through here again once every avatar's hands are
/// known. `spring_action` is given an avatar's lane.
#[allow(unsafe_code)]
pub(super) fn springs_and_palettes(
    frame: &FrameContext<'_>,
    batch: &mut [UnlockedLane<'_>],
    buffer: &mut FrameBuffer,
    awaits_hands: impl Fn(&PassStates) -> bool,
    spring_action: impl Fn(usize, &PassStates) -> SpringAction,
) {
    let mut staging = frame.palette_staging.and_then(|staging| {
        let ready = batch.iter().filter(|lane| !awaits_hands(lane.state));
        staging.claim(ready.map(|lane| &lane.model.prepared.skins[current_level(lane.model, lane.state)]))
    });
    frame.lap(Pass::Palette, 0);
    // SAFETY: `begin` requires that streamed memory is left alone until `streaming` is dropped, at the end of this
    // function. Only `palette.update` streams, once for each palette, and `staging.write` then reads `readable_copy`
    // and not the streamed palette.
    let streaming = frame.is_large_crowd.then(|| unsafe { StreamingStores::begin() });
    let forces = springs::WorldForces { wind: frame.wind, colliders: frame.colliders };
    // Go backward, since a lane's spring bones overwrite the later lanes' bone frames in `buffer`.
    for (lane, Lane { model, state, out, .. }) in batch.iter_mut().enumerate().rev() {
        let PoseResult { pose, swings, palette, bounds, staged_palette, .. } = &mut **out;
        let mut frames = buffer.frames(lane, &model.prepared.layout, pose);
        if awaits_hands(state) {
            continue;
        }
        match spring_action(lane, state) {
            SpringAction::Skip => {}
            SpringAction::Simulate(hands) => {
                let obstacles = springs::Obstacles {
                    contacts: &state.contacts,
                    touch_points: &state.touch_points,
                    other_hands: &hands,
                };
                springs::simulate(model, &state.schedule, forces, obstacles, &frames, &mut state.springs);
            }
        }
        springs::swing(model, &state.springs, swings, &mut frames);
        let is_simulated = matches!(state.schedule.springs, SpringMode::Free | SpringMode::Touchable);
        frame.lap(Pass::Springs, is_simulated.into());

        let to_host = model.space().conversion();
        let method = frame.config.skinning.method;
        let readable_copy = staging.as_mut().map(|staging| &mut staging.readable_copy);
        *bounds =
            palette.update(&frames, &model.prepared.boxes, to_host.as_ref(), method, streaming.as_ref(), readable_copy);
        *staged_palette = None;
        if let (Some(staging), Some(serial)) = (&mut staging, NonZeroU64::new(frame.serial)) {
            let level = current_level(model, state);
            let first_vec4 = staging.write(&model.prepared.skins[level], palette);
            *staged_palette = Some(StagedPalette { serial, level: level as u8, first_vec4 });
        }
        frame.lap(Pass::Palette, 1);
    }
}

/// The index of the skin of the avatar's current tier. During a fade between tiers, the submit copies the palette for
/// the other skin.
fn current_level(model: &Model, state: &PassStates) -> usize {
    model.mesh_level(state.schedule.placement.lod.tier)
}

/// What becomes of one avatar's springs in [`springs_and_palettes`].
// The value is returned and matched at once, and never stored.
#[allow(clippy::large_enum_variant)]
pub(super) enum SpringAction {
    /// The springs stay as they are, as in a late update.
    Skip,
    /// The springs advance, and collide with these hands of other avatars.
    Simulate(NearHands),
}
