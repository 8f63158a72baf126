//! A frame, as a list of passes over batches of avatars.
//!
//! ```text
//! schedule -> animation -> IK -> actions -> retarget | gaze, face -> constraints -> hierarchy || springs -> palette -> snapshot
//! ```
//!
//! `World::solve` ends at the single bar. At the double bar the world waits for every avatar's hands.
//!
//! In each list below, a pass's arguments say what it touches: it reads those that it borrows with `&`, writes those that
//! it borrows with `&mut`, and writes whatever its result is assigned to. A pass is given `&mut inputs` where it advances
//! or uses up an input, as with packets, a voice, triggers and the root's walk. Sampling takes `&mut` of a source or a graph
//! only for its cursors and scratch space, which change no result.

use std::num::NonZeroU64;
use std::sync::MutexGuard;

use glam::Vec3;
use smallvec::SmallVec;

use super::config::WorldConfig;
use super::identity::Identity;
use super::inputs::AvatarInputs;
use super::inputs::source::Source;
use super::instance::{Instance, PassStates, Progress, prefetch_ahead, prefetch_ahead_to_conclude};
use super::passes::{actions, animation, body, face, springs, stance};
use super::profile::{Pass, Profiler};
use super::results::pose::{Draft, PoseResult, StagedPalette};
use super::results::state::AvatarState;
use super::schedule::{SpringMode, Workload};
use super::vehicles::Vehicles;
use crate::math::Capsule;
use crate::math::lanes::LANES;
use crate::math::simd::{StreamingStores, prefetch_all};
use crate::model::Model;
use crate::secondary::{Hands, NearHands, TouchPoints};
use crate::skeleton::FrameBuffer;
use crate::skinning::gpu::PaletteStaging;

/// What is the same for every avatar in a frame. In the library's space.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub config: &'a WorldConfig,
    pub cameras: &'a [Vec3],
    pub wind: Vec3,
    pub vehicles: &'a Vehicles,
    pub colliders: &'a [Capsule],
    pub profiler: Option<&'a Profiler>,
    pub dt: f32,
    /// The serial number of the snapshot that it will make.
    pub serial: u64,
    /// Whether so many are posed that their palettes will have left the cache before they are read.
    pub is_large: bool,
    /// Where palettes also go, in a whole update of a world with a GPU.
    pub palette_staging: Option<&'a PaletteStaging<'a>>,
}

impl Frame<'_> {
    /// Starts this thread's stopwatch, if the host is profiling.
    #[inline]
    pub fn start_laps(&self) {
        if let Some(profiler) = self.profiler {
            profiler.start();
        }
    }

    /// Says that a pass has just taken so many avatars.
    #[inline]
    pub fn lap(&self, pass: Pass, avatars: usize) {
        if let Some(profiler) = self.profiler {
            profiler.lap(pass, avatars);
        }
    }
}

/// One avatar of a batch. Its inputs stay locked while passes read them, so that each sees the same ones.
struct Lane<'a, Inputs = MutexGuard<'a, AvatarInputs>> {
    model: &'a Model,
    inputs: Inputs,
    state: &'a mut PassStates,
    out: Draft,
}

type Batch<'a> = SmallVec<[Lane<'a>; LANES]>;
/// The later passes need no inputs.
type PosedBatch<'a> = SmallVec<[Lane<'a, ()>; LANES]>;

// ---- The passes, in order.

/// Lets time pass for the source, and decides the avatar's tier and its work. This is all that a distant avatar gets.
fn schedule(frame: &Frame<'_>, identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates) {
    let heading = state.body.catch_up(&mut inputs.tracking);
    animation::advance(inputs, state.graph.as_deref_mut(), heading.unwrap_or(0.0), frame.dt);
    follow_vehicles(frame, inputs, state, frame.dt);
    let stance = stance::stance(inputs, state.graph.as_deref());
    state.schedule.advance(inputs, stance, frame.cameras, frame.config, frame.dt);
    state.player_address = 0;
    if let Source::Packets(packets) = &mut inputs.source {
        state.player_address = std::ptr::from_ref(&**packets).addr();
        state.happenings.received_steps = packets.receiver.take_steps();
    }
    state.happenings.has_graph_events = matches!(inputs.source, Source::Graph(_));
    if inputs.tracking.is_in_use {
        state.happenings.lost_trackers = std::mem::take(&mut inputs.tracking.newly_lost);
    }
    plan_body(identity, inputs, state, heading.is_some(), frame.dt);
}

/// Animation or packets, then IK, then seats, emotes and targets, and last the fit to the rig and its size.
fn pose_bodies(frame: &Frame<'_>, batch: &mut [Lane<'_>]) {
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
        state.happenings.landings = body::solve(model, &state.schedule.body, inputs, &mut state.body, &mut out.pose);
        out.restraints = actions::adjust(model, &state.schedule, inputs, || state.body.has_solver(), &mut out.pose);
        body::smooth(&state.schedule.body, &state.results.committed().pose, &mut state.body, &mut out.pose);
        out.pose.retarget(&model.0.rig, &model.0.layout, state.schedule.placement.scale);
    }
    frame.lap(Pass::Body, batch.len());
}

/// Lets time pass for the face, and decides who sleeps. Returns whether there is a new result to write.
///
/// A whole update runs it before [`pose_bodies`], so that a sleeper is not posed at all.
fn schedule_finish(frame: &Frame<'_>, identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates) -> bool {
    if state.schedule.workload == Workload::Unposed {
        state.schedule.wake();
        state.results.keep(false);
        return false;
    }
    state.schedule.plan_finish(inputs, frame.config);
    let has_face_moved = face::advance(frame.config, &state.schedule, identity.serial, inputs, &mut state.face);
    if !state.schedule.is_unchanged(inputs, frame.wind) {
        state.springs.stir();
    } else if !has_face_moved && state.springs.is_settled() {
        state.progress = Progress::Asleep;
        state.results.keep(true);
        return false;
    }
    true
}

/// Gaze, expressions and constraints: all that still turns bones. Then forward kinematics for a pose of any bones.
fn pose_faces(frame: &Frame<'_>, batch: &mut [Lane<'_>]) {
    for Lane { model, inputs, state, out } in &mut *batch {
        let PoseResult { pose, face, aim, .. } = &mut **out;
        let held = (!state.schedule.moves_face()).then(|| &state.results.committed().face);
        face::gesture(model, &state.face, pose);
        *aim = face::gaze(model, &state.schedule, inputs, state.graph.as_deref(), &mut state.face, pose);
        face::weights((model, frame.config), inputs, state.graph.as_deref_mut(), (&state.face, held), face, pose);
        springs::constrain(model, &inputs.behavior, pose);
        springs::note_touches(&state.schedule, inputs, &mut state.touches);
    }
    frame.lap(Pass::Face, batch.len());
    for Lane { model, out, .. } in batch {
        out.pose.pose_locals(&model.0.rig);
    }
}

/// Forward kinematics for poses of the human bones alone, with an avatar in each SIMD lane.
fn hierarchy<Inputs>(batch: &[Lane<'_, Inputs>], buffer: &mut FrameBuffer) {
    buffer.pose_trees(batch.iter().map(|Lane { model, out, .. }| (&model.0.layout, &out.pose)));
}

/// Where each full-detail avatar's hands and head are.
fn touch_points(batch: &mut [Lane<'_, ()>], buffer: &mut FrameBuffer) {
    for (lane, Lane { model, state, out, .. }) in batch.iter_mut().enumerate() {
        if state.schedule.workload == Workload::Full {
            state.touch_points = TouchPoints::of(&model.0.rig, &buffer.frames(lane, &model.0.layout, &mut out.pose));
        }
    }
}

/// Springs, with a chain in each SIMD lane, and the palette, with a joint in each. An avatar that `waits` gets neither, until
/// everyone's hands are known.
#[allow(unsafe_code)]
fn follow_through(
    frame: &Frame<'_>,
    batch: &mut [Lane<'_, ()>],
    buffer: &mut FrameBuffer,
    waits: impl Fn(&PassStates) -> bool,
    step: impl Fn(usize, &PassStates) -> SpringStep,
) {
    let mut staging = frame.palette_staging.and_then(|staging| {
        staging.claim(
            batch
                .iter()
                .filter(|lane| !waits(lane.state))
                .map(|lane| &lane.model.0.skins[main_level(lane.model, lane.state)]),
        )
    });
    frame.lap(Pass::Palette, 0);
    // SAFETY: only the palettes are streamed. Staging reads a streamed one from its readable copy, and nothing else in this
    // function touches one again.
    let streaming = frame.is_large.then(|| unsafe { StreamingStores::begin() });
    let around = springs::WorldForces { wind: frame.wind, colliders: frame.colliders };
    // Backward, since a lane's spring bones overwrite the later lanes' frames.
    for (lane, Lane { model, state, out, .. }) in batch.iter_mut().enumerate().rev() {
        let PoseResult { pose, swings, palette, bounds, staged_palette, .. } = &mut **out;
        let mut frames = buffer.frames(lane, &model.0.layout, pose);
        if waits(state) {
            continue;
        }
        match step(lane, state) {
            SpringStep::Skip => {}
            SpringStep::Take(hands) => {
                let touches = (&state.touches, &state.touch_points);
                springs::simulate((model, &state.schedule), around, &hands, touches, &frames, &mut state.springs)
            }
        }
        springs::swing(model, &state.springs, swings, &mut frames);
        frame.lap(Pass::Springs, matches!(state.schedule.springs, SpringMode::Free | SpringMode::Touchable).into());
        let (outward, method) = (model.space().conversion(), frame.config.skinning.method);
        let readable_copy = staging.as_mut().map(|staging| &mut staging.readable_copy);
        *bounds = palette.update(&frames, &model.0.boxes, outward.as_ref(), method, streaming.as_ref(), readable_copy);
        *staged_palette = None;
        if let (Some(staging), Some(serial)) = (&mut staging, NonZeroU64::new(frame.serial)) {
            let level = main_level(model, state);
            let first_vec4 = staging.write(&model.0.skins[level], palette);
            *staged_palette = Some(StagedPalette { serial, level: level as u8, first_vec4 });
        }
        frame.lap(Pass::Palette, 1);
    }
}

/// The index of the skin of its tier. While it fades, the submit copies its palette for the other.
fn main_level(model: &Model, state: &PassStates) -> usize {
    model.level(state.schedule.placement.lod.tier)
}

/// What becomes of one avatar's springs in [`follow_through`].
// It is returned and matched at once.
#[allow(clippy::large_enum_variant)]
enum SpringStep {
    /// Its springs stay as they are, as in a late update.
    Skip,
    /// Time passes for its springs, which these hands touch.
    Take(NearHands),
}

// ---- The ways to run them.

/// A whole update, up to the wait for hands.
pub(super) fn update(frame: &Frame<'_>, avatars: &mut [impl AsMut<Instance>]) {
    let buffer = &mut FrameBuffer::new();
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        schedule(frame, identity, inputs, state);
        // A solve that was never finished is dropped.
        if let Progress::Solved(Some(draft)) = std::mem::take(&mut state.progress) {
            state.results.give_back(draft.shareable());
        }
        schedule_finish(frame, identity, inputs, state).then(|| state.results.take_draft(&identity.model, frame.config))
    };
    in_batches(frame, avatars, choose, |batch| {
        pose_bodies(frame, batch);
        finish_batch(frame, batch, buffer);
    });
}

/// The first half of an update, after which bones can be read and overridden.
pub(super) fn solve(frame: &Frame<'_>, avatars: &mut [impl AsMut<Instance>]) {
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        schedule(frame, identity, inputs, state);
        begin_solve(frame.config, &identity.model, state)
    };
    in_batches(frame, avatars, choose, |batch| solve_batch(frame, batch));
}

/// The same with no time passed, for an avatar that has joined or changed its model since the others were solved.
pub(super) fn solve_again(frame: &Frame<'_>, avatar: &mut impl AsMut<Instance>) {
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        replan(frame, identity, inputs, state);
        begin_solve(frame.config, &identity.model, state)
    };
    in_batches(frame, std::slice::from_mut(avatar), choose, |batch| solve_batch(frame, batch));
}

/// The second half, up to the wait for hands. Every avatar has been solved.
pub(super) fn finish(frame: &Frame<'_>, avatars: &mut [impl AsMut<Instance>]) {
    let buffer = &mut FrameBuffer::new();
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        let Progress::Solved(mut draft) = std::mem::take(&mut state.progress) else { return None };
        follow_vehicles(frame, inputs, state, 0.0);
        state.schedule.placement.follow(inputs);
        if let Some(draft) = draft.as_mut().filter(|draft| inputs.may_ride || draft.restraints.is_some()) {
            draft.restraints.get_or_insert_default().ride = inputs.ride.ride;
        }
        if schedule_finish(frame, identity, inputs, state) {
            return draft;
        }
        state.results.give_back(draft?.shareable());
        None
    };
    in_batches(frame, avatars, choose, |batch| finish_batch(frame, batch, buffer));
}

/// The end of an update, once `hands` has everyone's. It records each avatar in its state of the next snapshot.
pub(super) fn conclude(
    frame: &Frame<'_>,
    hands: &Hands,
    mut avatars: &mut [impl AsMut<Instance>],
    states: &mut [AvatarState],
) {
    let near = |serial: u64, state: &PassStates| match &state.touch_points {
        Some(points) if state.schedule.springs == SpringMode::Touchable => {
            hands.near(serial, &state.schedule.placement.root, points)
        }
        _ => NearHands::new(),
    };
    frame.start_laps();
    let (mut batch, mut buffer) = (PosedBatch::new(), None);
    let mut records = SmallVec::<[(u64, &mut AvatarState); LANES]>::new();
    for record in states {
        let Some(Instance { identity, state, .. }) = avatars.split_off_first_mut().map(AsMut::as_mut) else { break };
        prefetch_ahead_to_conclude(avatars);
        match std::mem::take(&mut state.progress) {
            Progress::AwaitingHands(out) => {
                state.springs.prefetch();
                records.push((identity.serial, record));
                batch.push(Lane { model: &identity.model, inputs: (), state, out });
            }
            progress => {
                if matches!(progress, Progress::Asleep) {
                    let hands = near(identity.serial, state);
                    springs::rest((&identity.model, &state.schedule), frame.colliders, &hands, &mut state.springs);
                }
                record.record(&state.schedule.placement, state.results.current());
            }
        }
        if batch.len() == LANES || (avatars.is_empty() && !batch.is_empty()) {
            frame.lap(Pass::Publish, 0);
            // Frames are not kept, since making them again is faster than fetching them.
            let buffer = buffer.get_or_insert_with(FrameBuffer::new);
            hierarchy(&batch, buffer);
            frame.lap(Pass::Hierarchy, 0);
            follow_through(
                frame,
                &mut batch,
                buffer,
                |_| false,
                |lane, state| SpringStep::Take(near(records[lane].0, state)),
            );
            for (Lane { state, out, .. }, (_, record)) in batch.drain(..).zip(records.drain(..)) {
                state.results.commit(out, frame.serial);
                record.record(&state.schedule.placement, state.results.current());
            }
        }
    }
    frame.lap(Pass::Publish, 0);
}

/// Poses one avatar again with its newest inputs. No time passes, and the next frame starts as if this had not been.
pub(super) fn update_late(frame: &Frame<'_>, Instance { identity, inputs, state }: &mut Instance) {
    let frame = &Frame { profiler: None, ..*frame };
    let saved = (state.schedule.clone(), (*state.body).clone(), state.face, state.happenings);
    let (model, mut inputs) = (&identity.model, inputs.lock());
    replan(frame, identity, &mut inputs, state);
    if state.schedule.workload != Workload::Unposed {
        state.schedule.body.dt = Some(0.0);
        let out = state.results.take_draft(model, frame.config);
        let mut batch = [Lane { model, inputs, state, out }];
        pose_bodies(frame, &mut batch);
        pose_faces(frame, &mut batch);
        let (mut batch, buffer) = (batch.map(unlock), &mut FrameBuffer::new());
        hierarchy(&batch, buffer);
        follow_through(frame, &mut batch, buffer, |_| false, |_, _| SpringStep::Skip);
        let [Lane { state, out, .. }] = batch;
        state.results.commit_late(out, frame.serial);
    }
    let placement = state.schedule.placement;
    (state.schedule, *state.body, state.face, state.happenings) = saved;
    state.schedule.placement = placement;
}

// ---- What those share.

/// Runs `passes` on the avatars for which `choose` gives a buffer to write, eight at a time. `passes` empties the batch.
fn in_batches<'a>(
    frame: &Frame<'_>,
    mut avatars: &'a mut [impl AsMut<Instance>],
    choose: impl Fn(&Identity, &mut AvatarInputs, &mut PassStates) -> Option<Draft>,
    mut passes: impl FnMut(&mut Batch<'a>),
) {
    /// A batch holds its avatars' locks, so it runs unfilled once it has waited for so many others.
    const MAX_WAIT: usize = 256;
    frame.start_laps();
    let (mut batch, mut waited) = (Batch::new(), 0);
    while let Some(Instance { identity, inputs, state }) = avatars.split_off_first_mut().map(AsMut::as_mut) {
        prefetch_ahead(avatars);
        let mut inputs = inputs.lock();
        if let Some(out) = choose(identity, &mut inputs, state) {
            prefetch_all(&*out);
            inputs.prefetch_for_posing();
            batch.push(Lane { model: &identity.model, inputs, state, out });
        } else {
            drop(inputs);
        }
        waited = if batch.is_empty() { 0 } else { waited + 1 };
        if batch.len() == LANES || waited == MAX_WAIT {
            waited = 0;
            frame.lap(Pass::Schedule, 0);
            passes(&mut batch);
        }
    }
    frame.lap(Pass::Schedule, 0);
    if !batch.is_empty() {
        passes(&mut batch);
    }
}

/// Moves the root with its vehicle, finds where seats and targets are, and lets time pass for them.
#[inline]
fn follow_vehicles(frame: &Frame<'_>, inputs: &mut AvatarInputs, state: &mut PassStates, dt: f32) {
    if let Some(moved) = inputs.follow_vehicle(frame.vehicles, dt) {
        state.springs.carry(&moved);
    }
    inputs.advance_actions(frame.vehicles, dt);
}

fn plan_body(identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates, is_tracked: bool, dt: f32) {
    if state.schedule.workload == Workload::Unposed {
        return animation::skip(inputs);
    }
    let has_human_pose = || state.results.current().is_some() && state.results.committed().pose.human().is_some();
    state.schedule.plan_body(inputs, is_tracked, has_human_pose, identity.serial, dt);
}

/// As [`schedule`], but no time passes for the source, and an avatar that has a tier keeps it.
fn replan(frame: &Frame<'_>, identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates) {
    let is_tracked = state.body.catch_up(&mut inputs.tracking).is_some();
    follow_vehicles(frame, inputs, state, 0.0);
    if !state.schedule.has_tier() {
        let stance = stance::stance(inputs, state.graph.as_deref());
        state.schedule.advance(inputs, stance, frame.cameras, frame.config, 0.0);
    }
    state.schedule.placement.follow(inputs);
    plan_body(identity, inputs, state, is_tracked, 0.0);
}

fn begin_solve(config: &WorldConfig, model: &Model, state: &mut PassStates) -> Option<Draft> {
    state.progress = Progress::Solved(None);
    (state.schedule.workload != Workload::Unposed).then(|| state.results.take_draft(model, config))
}

fn solve_batch(frame: &Frame<'_>, batch: &mut Batch<'_>) {
    pose_bodies(frame, batch);
    for Lane { model, state, mut out, .. } in batch.drain(..) {
        out.pose.pose_locals(&model.0.rig);
        out.swings.clear();
        state.progress = Progress::Solved(Some(out));
    }
    frame.lap(Pass::Hierarchy, 0);
}

fn unlock(Lane { model, state, out, .. }: Lane<'_>) -> Lane<'_, ()> {
    Lane { model, inputs: (), state, out }
}

/// An avatar that feels no hands need not wait for the others, and is finished while it is in the cache.
fn finish_batch(frame: &Frame<'_>, batch: &mut Batch<'_>, buffer: &mut FrameBuffer) {
    pose_faces(frame, batch);
    let mut batch: PosedBatch<'_> = batch.drain(..).map(unlock).collect();
    hierarchy(&batch, buffer);
    touch_points(&mut batch, buffer);
    frame.lap(Pass::Hierarchy, batch.len());
    let waits = |state: &PassStates| state.schedule.springs == SpringMode::Touchable;
    follow_through(frame, &mut batch, buffer, waits, |_, _| SpringStep::Take(NearHands::new()));
    for Lane { state, out, .. } in batch {
        if waits(state) {
            state.progress = Progress::AwaitingHands(out);
        } else {
            state.results.commit(out, frame.serial);
        }
    }
}
