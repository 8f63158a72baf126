//! A frame, as a list of passes over batches of avatars.
//!
//! ```text
//! schedule -> animation -> IK | gaze, face -> constraints -> hierarchy || springs -> palette -> snapshot
//! ```
//!
//! `World::solve` ends at the single bar. At the double bar the world waits for every avatar's hands.
//!
//! In each list below, a pass's arguments say what it touches: it reads those that it borrows with `&`, writes those that
//! it borrows with `&mut`, and writes whatever its result is assigned to. A pass is given `&mut inputs` where it advances
//! or uses up an input, as with packets, a voice, triggers and the root's walk.

use std::sync::MutexGuard;

use glam::Vec3;
use smallvec::SmallVec;

use super::config::WorldConfig;
use super::id::Identity;
use super::inputs::AvatarInputs;
use super::inputs::source::Source;
use super::instance::{Instance, PassStates, Progress};
use super::passes::{animation, body, face, springs};
use super::results::pose::{Draft, PoseResult};
use super::results::state::AvatarState;
use super::schedule::{SpringMode, Workload};
use crate::math::lanes::LANES;
use crate::model::Model;
use crate::secondary::{Hands, Obstacle, TouchPoints};
use crate::skeleton::pose_frames;

/// What is the same for every avatar in a frame. In the library's space.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a> {
    pub config: &'a WorldConfig,
    pub cameras: &'a [Vec3],
    pub wind: Vec3,
    pub dt: f32,
    /// The serial number of the snapshot that it will make.
    pub serial: u64,
}

/// One avatar of a batch. Its inputs stay locked until the batch is done, so every pass sees the same ones.
struct Lane<'a> {
    model: &'a Model,
    inputs: MutexGuard<'a, AvatarInputs>,
    state: &'a mut PassStates,
    /// The result that is being written.
    out: Draft,
}

type Batch<'a> = SmallVec<[Lane<'a>; LANES]>;

// ---- The passes, in order.

/// Lets time pass for the source, and decides the avatar's tier and its work. This is all that a distant avatar gets.
fn schedule(frame: &Frame<'_>, identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates) {
    let heading = state.body.catch_up(&mut inputs.tracking);
    animation::advance(inputs, state.graph.as_deref_mut(), heading.unwrap_or(0.0), frame.dt);
    let stance = animation::stance(inputs);
    state.schedule.advance(inputs, stance, frame.cameras, frame.config, frame.dt);
    state.happenings.has_graph_events = matches!(inputs.source, Source::Graph(_));
    if inputs.tracking.is_in_use {
        state.happenings.lost_trackers = std::mem::take(&mut inputs.tracking.newly_lost);
    }
    plan_body(identity, inputs, state, heading.is_some(), frame.dt);
}

/// Animation or packets, then IK.
fn pose_bodies(batch: &mut [Lane<'_>]) {
    for Lane { model, inputs, state, out } in &mut *batch {
        animation::sample(model, &state.schedule.body, &mut inputs.source, state.graph.as_deref_mut(), &mut out.pose);
        body::observe(model, &state.schedule.body, inputs, &mut state.body);
    }
    body::infer(batch.iter_mut().map(|Lane { state, .. }| (&state.schedule.body, &mut *state.body)));
    for Lane { model, inputs, state, out } in batch {
        state.happenings.landings = body::solve(model, &state.schedule.body, inputs, &mut state.body, &mut out.pose);
        body::smooth(&state.schedule.body, &state.results.committed().pose, &mut state.body, &mut out.pose);
        out.pose.retarget(&model.0.rig, &model.0.layout, state.schedule.placement.scale);
    }
}

/// Gaze, expressions and constraints: all that still turns bones before they become matrices.
fn pose_faces(config: &WorldConfig, batch: &mut [Lane<'_>]) {
    for Lane { model, inputs, state, out } in batch {
        let PoseResult { pose, face, aim, .. } = &mut **out;
        *aim = face::gaze(model, &state.schedule, inputs, state.graph.as_deref(), &mut state.face, pose);
        face::weights((model, config), inputs, state.graph.as_deref_mut(), &state.face, face, pose);
        springs::constrain(model, &inputs.behavior, pose);
    }
}

/// Forward kinematics, with an avatar in each SIMD lane. It writes each pose's frames.
fn hierarchy(batch: &mut [Lane<'_>]) {
    pose_frames(batch.iter_mut().map(|Lane { model, out, .. }| (&*model.0.rig, &model.0.layout, &mut out.pose)));
}

/// Springs, with a chain in each SIMD lane, and the palette, with a joint in each.
fn follow_through(frame: &Frame<'_>, model: &Model, hands: &[Obstacle], state: &mut PassStates, mut out: Draft) {
    springs::simulate(model, &state.schedule, (frame.wind, hands), &out.pose, &mut state.springs);
    skin_pose(frame.config, model, state, &mut out);
    state.results.commit(out, frame.serial);
}

/// The part of that which takes no time step, and so is a late update's too.
fn skin_pose(config: &WorldConfig, model: &Model, state: &PassStates, out: &mut PoseResult) {
    springs::swing(model, Some(&state.springs), &mut out.swings, &mut out.pose);
    out.write_palette(model, config.skinning.method);
}

// ---- The ways to run them.

/// A whole update, up to the wait for hands.
pub(super) fn update<'a>(frame: &Frame<'_>, avatars: impl Iterator<Item = &'a mut Instance>) {
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        schedule(frame, identity, inputs, state);
        // A solve that was never finished is dropped.
        if let Progress::Solved(Some(draft)) = std::mem::take(&mut state.progress) {
            state.results.give_back(draft.shareable());
        }
        is_awake(frame, identity, inputs, state).then(|| state.results.take_draft(&identity.model, frame.config))
    };
    in_batches(avatars, choose, |batch| {
        pose_bodies(batch);
        finish_batch(frame, batch);
    });
}

/// The first half of an update, after which bones can be read and overridden.
pub(super) fn solve<'a>(frame: &Frame<'_>, avatars: impl Iterator<Item = &'a mut Instance>) {
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        schedule(frame, identity, inputs, state);
        begin_solve(frame.config, &identity.model, state)
    };
    in_batches(avatars, choose, solve_batch);
}

/// The same with no time passed, for an avatar that has joined or changed its model since the others were solved.
pub(super) fn solve_again(frame: &Frame<'_>, avatar: &mut Instance) {
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        replan(frame, identity, inputs, state);
        begin_solve(frame.config, &identity.model, state)
    };
    in_batches([avatar].into_iter(), choose, solve_batch);
}

/// The second half, up to the wait for hands. Every avatar has been solved.
pub(super) fn finish<'a>(frame: &Frame<'_>, avatars: impl Iterator<Item = &'a mut Instance>) {
    let choose = |identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates| {
        let Progress::Solved(draft) = std::mem::take(&mut state.progress) else { return None };
        state.schedule.placement.follow(inputs);
        if is_awake(frame, identity, inputs, state) {
            return draft;
        }
        state.results.give_back(draft?.shareable());
        None
    };
    in_batches(avatars, choose, |batch| finish_batch(frame, batch));
}

/// The end of an update, once `hands` has everyone's. It records the avatar in the next snapshot.
pub(super) fn conclude(
    frame: &Frame<'_>,
    hands: &Hands,
    Instance { identity, state, .. }: &mut Instance,
    out: &mut AvatarState,
) {
    let near = |state: &PassStates| match &state.touch_points {
        Some(points) if state.schedule.springs == SpringMode::Touchable => {
            hands.near(identity.serial, &state.schedule.placement.root, points)
        }
        _ => SmallVec::new(),
    };
    match std::mem::take(&mut state.progress) {
        Progress::AwaitingHands(draft) => follow_through(frame, &identity.model, &near(state), state, draft),
        Progress::Asleep => state.springs.rest(&near(state), state.schedule.dt),
        Progress::Finished | Progress::Solved(_) => {}
    }
    out.record(&state.schedule.placement, state.results.current());
}

/// Poses one avatar again with its newest inputs. No time passes, and the next frame starts as if this had not been.
pub(super) fn update_late(frame: &Frame<'_>, Instance { identity, inputs, state }: &mut Instance) {
    let saved = (state.schedule.clone(), (*state.body).clone(), state.face, state.happenings);
    let (model, mut inputs) = (&identity.model, inputs.lock());
    replan(frame, identity, &mut inputs, state);
    if state.schedule.workload != Workload::Unposed {
        state.schedule.body.dt = Some(0.0);
        let out = state.results.take_draft(model, frame.config);
        let mut batch = [Lane { model, inputs, state, out }];
        pose_bodies(&mut batch);
        pose_faces(frame.config, &mut batch);
        hierarchy(&mut batch);
        let [Lane { state, mut out, .. }] = batch;
        skin_pose(frame.config, model, state, &mut out);
        state.results.commit_late(out, frame.serial);
    }
    let placement = state.schedule.placement;
    (state.schedule, *state.body, state.face, state.happenings) = saved;
    state.schedule.placement = placement;
}

// ---- What those share.

/// Runs `passes` on the avatars for which `choose` gives a buffer to write, eight at a time. `passes` empties the batch.
fn in_batches<'a>(
    avatars: impl Iterator<Item = &'a mut Instance>,
    choose: impl Fn(&Identity, &mut AvatarInputs, &mut PassStates) -> Option<Draft>,
    passes: impl Fn(&mut Batch<'a>),
) {
    let mut batch = Batch::new();
    for Instance { identity, inputs, state } in avatars {
        let mut inputs = inputs.lock();
        if let Some(out) = choose(identity, &mut inputs, state) {
            batch.push(Lane { model: &identity.model, inputs, state, out });
        }
        if batch.len() == LANES {
            passes(&mut batch);
        }
    }
    if !batch.is_empty() {
        passes(&mut batch);
    }
}

fn plan_body(identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates, is_tracked: bool, dt: f32) {
    if state.schedule.workload == Workload::Unposed {
        return animation::skip(&mut inputs.source);
    }
    let has_human_pose = || state.results.current().is_some() && state.results.committed().pose.human().is_some();
    state.schedule.plan_body(&inputs.source, is_tracked, has_human_pose, identity.serial, dt);
}

/// As [`schedule`], but no time passes for the source, and an avatar that has a tier keeps it.
fn replan(frame: &Frame<'_>, identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates) {
    let is_tracked = state.body.catch_up(&mut inputs.tracking).is_some();
    if !state.schedule.has_tier() {
        let stance = animation::stance(inputs);
        state.schedule.advance(inputs, stance, frame.cameras, frame.config, 0.0);
    }
    state.schedule.placement.follow(inputs);
    plan_body(identity, inputs, state, is_tracked, 0.0);
}

fn begin_solve(config: &WorldConfig, model: &Model, state: &mut PassStates) -> Option<Draft> {
    state.progress = Progress::Solved(None);
    (state.schedule.workload != Workload::Unposed).then(|| state.results.take_draft(model, config))
}

fn solve_batch(batch: &mut Batch<'_>) {
    pose_bodies(batch);
    hierarchy(batch);
    for Lane { model, state, mut out, .. } in batch.drain(..) {
        let PoseResult { swings, pose, .. } = &mut *out;
        springs::swing(model, None, swings, pose);
        state.progress = Progress::Solved(Some(out));
    }
}

/// Lets time pass for the face, and returns whether there is a new result to write. If not, the avatar keeps its last.
fn is_awake(frame: &Frame<'_>, identity: &Identity, inputs: &mut AvatarInputs, state: &mut PassStates) -> bool {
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

fn finish_batch(frame: &Frame<'_>, batch: &mut Batch<'_>) {
    pose_faces(frame.config, batch);
    hierarchy(batch);
    for Lane { model, inputs, state, out } in batch.drain(..) {
        drop(inputs);
        if state.schedule.workload == Workload::Full {
            let pose = &out.pose;
            state.touch_points =
                TouchPoints::of(&model.0.rig, pose.frame_map(&model.0.layout), &pose.frames, pose.scale);
        }
        // Any other avatar is finished while it is in the cache.
        if state.schedule.springs == SpringMode::Touchable {
            state.progress = Progress::AwaitingHands(out);
        } else {
            follow_through(frame, model, &[], state, out);
        }
    }
}
