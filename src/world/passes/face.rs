//! An avatar's eyes, mouth and expressions, and the gestures of its speech.

use glam::{Quat, Vec2, Vec3};

use crate::animation::GraphPlayer;
use crate::blend::{Idle, Look, gaze_angles, limit_active};
use crate::ik::TargetKind;
use crate::lipsync::{HeadGesture, LipSyncFrame, Prosody, VisemeEvaluator, VisemeWeights};
use crate::model::{FaceSignals, Model};
use crate::replication::Receiver;
use crate::skeleton::{AvatarPose, HumanBone, Side};
use crate::world::config::WorldConfig;
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::face::{FaceInput, Gaze};
use crate::world::inputs::source::Source;
use crate::world::results::pose::FaceResult;
use crate::world::schedule::Schedule;

/// What these passes carry from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::world) struct FaceState {
    signals: FaceSignals,
    saccade: Vec2,
    head: HeadGesture,
}

/// ARKit's weights from the host, or else from packets.
fn tracked_shapes(inputs: &AvatarInputs) -> Option<[f32; 52]> {
    match &inputs.source {
        _ if inputs.face.tracking.is_some() => inputs.face.tracking,
        Source::Packets(packets) => packets.receiver.face(),
        _ => None,
    }
}

/// Lets time pass for speech, blinks and saccades. Returns whether any has moved.
pub(in crate::world) fn advance(
    config: &WorldConfig,
    schedule: &Schedule,
    serial: u64,
    inputs: &mut AvatarInputs,
    state: &mut FaceState,
) -> bool {
    let (before, visemes) = (*state, &mut state.signals.visemes);
    // A face that stops lets its mouth close, since half a word would stay on it.
    let target = if schedule.moves_face() { inputs.face.visemes } else { VisemeWeights::default() };
    let mut prosody = Prosody::default();
    if let Some(voice) = inputs.face.voice.as_mut().filter(|_| schedule.moves_face()) {
        prosody = voice.advance(visemes, config.viseme_smoothing, schedule.dt);
    } else if *visemes != target {
        let step = LipSyncFrame { previous: *visemes, target, elapsed: schedule.dt };
        *visemes = VisemeEvaluator::new(config.viseme_smoothing).evaluate(&step);
    }
    let behavior = &inputs.behavior;
    let idle = Idle { seed: if behavior.seed == 0 { serial } else { behavior.seed }, time: schedule.placement.time };
    state.signals.blink = if behavior.blinks && schedule.moves_face() { idle.blink() } else { 0.0 };
    state.saccade = if behavior.saccades && schedule.moves_eyes() { idle.saccade() } else { Vec2::ZERO };
    if prosody != Prosody::default() || state.signals.brows > 0.0 || !state.head.is_at_rest() {
        advance_gestures(schedule, inputs, prosody, &idle, state);
    }
    *state != before
}

fn advance_gestures(schedule: &Schedule, inputs: &AvatarInputs, prosody: Prosody, idle: &Idle, state: &mut FaceState) {
    let may_gesture = schedule.moves_eyes() && tracked_shapes(inputs).is_none();
    let prosody_if = |is_on: bool| if may_gesture && is_on { prosody } else { Prosody::default() };
    state.signals.brows = prosody_if(inputs.behavior.speech_brows).raise_brows(state.signals.brows, schedule.dt);
    let is_held = inputs.actions.as_ref().is_some_and(|actions| !actions.targets[TargetKind::Head as usize].is_empty());
    // A packet already has its sender's nods.
    if schedule.leaves_head_free() && !matches!(inputs.source, Source::Packets(_)) {
        state.head.advance(prosody_if(inputs.behavior.speech_head && !is_held), idle.wander(), schedule.dt);
    } else {
        state.head = HeadGesture::default();
    }
}

/// Adds the nod and sway of speech. It comes before [`gaze`], so that the eyes hold their target.
pub(in crate::world) fn gesture(model: &Model, state: &FaceState, pose: &mut AvatarPose) {
    if !state.head.is_at_rest() {
        pose.rotate_face_bone(&model.0.rig, HumanBone::Head, state.head.rotation(), false);
    }
}

/// Decides where the eyes look. A distant avatar's stay as they last were.
pub(in crate::world) fn gaze(
    model: &Model,
    schedule: &Schedule,
    inputs: &mut AvatarInputs,
    graph: Option<&GraphPlayer>,
    state: &mut FaceState,
    pose: &mut AvatarPose,
) -> Option<[Vec2; 2]> {
    let (rig, eyes, tracked) = (&model.0.rig, &model.0.face.eyes, tracked_shapes(inputs));
    let both = |direction: Vec3| [gaze_angles(direction); 2];
    let by_tracking = tracked.as_ref().and_then(|shapes| eyes.tracked_aim(shapes));
    let view = inputs.tracking.view;
    let toward = |point: Vec3| pose.view(rig, view).map(|(viewpoint, head)| both(head.inverse() * (point - viewpoint)));
    let mut aim = match (inputs.face.gaze, &mut inputs.source) {
        (Gaze::Eyes(directions), _) => Some(directions.map(|direction| gaze_angles(direction.into()))),
        (Gaze::Target(point), _) => {
            let root = &schedule.placement.root;
            toward(root.quat().inverse() * (Vec3::from(point) - root.position()))
        }
        (Gaze::Ahead, Source::Packets(packets)) => packets.receiver.gaze().or(by_tracking),
        (Gaze::Ahead, Source::Clip(clip)) => {
            let (player, instant) = clip.open();
            by_tracking.or_else(|| player.gaze(instant).map(|turn| both(turn * Vec3::Z)))
        }
        (Gaze::Ahead, Source::Graph(_)) => by_tracking.or_else(|| graph?.gaze().map(|turn| both(turn * Vec3::Z))),
        (Gaze::Ahead, _) => by_tracking,
    };
    let look = inputs.actions.as_ref().and_then(|actions| actions.targets[TargetKind::Look as usize].get());
    if let Some(look) = look.filter(|_| inputs.face.gaze == Gaze::Ahead) {
        let (own, t) = (aim.unwrap_or_default(), look.weight * look.settings.position_weight);
        aim = toward(look.pose.position()).map(|angles| [0, 1].map(|eye| own[eye].lerp(angles[eye], t)));
    }
    if schedule.moves_eyes() {
        let darts = tracked.is_none() && !matches!(inputs.face.gaze, Gaze::Eyes(_));
        state.signals.look = Look::new(aim, if darts { state.saccade } else { Vec2::ZERO });
    }
    aim
}

/// Works out the weights of expressions, morphs and materials, and turns the bones of the eyes and the jaw.
///
/// `out` was last written a frame or two ago. If nothing that it depends on has changed since, it is left as it is.
/// `held` is the last frame's, for a face that has stopped.
pub(in crate::world) fn weights(
    (model, config): (&Model, &WorldConfig),
    inputs: &mut AvatarInputs,
    graph: Option<&mut GraphPlayer>,
    (state, held): (&FaceState, Option<&FaceResult>),
    out: &mut FaceResult,
    pose: &mut AvatarPose,
) {
    let is_emoting = inputs
        .actions
        .iter_mut()
        .flat_map(|actions| actions.playing_emotes())
        .any(|emote| emote.player.moves_face_weights());
    let is_animated = is_emoting
        || match &mut inputs.source {
            Source::Clip(clip) => clip.open().0.moves_face_weights(),
            Source::Graph(_) => graph.as_ref().is_some_and(|graph| graph.moves_face_weights()),
            Source::Packets(packets) => packets.receiver.has_face_weights(),
            Source::Rest | Source::Host(_) | Source::Humanoid(_) => false,
        };
    let mut signals = state.signals;
    if let Some(look) = signals.look.as_mut().filter(|_| !model.0.face.eyes.looks_by_weights) {
        look.angles = [Vec2::ZERO; 2];
    }
    let causes = (!is_animated).then_some((inputs.face.revision, signals, held.is_some()));
    if is_animated || out.causes != causes {
        out.causes = causes;
        out.tracked_shapes = held.map_or_else(|| tracked_shapes(inputs), |last| last.tracked_shapes);
        choose_weights(model, inputs, graph, out);
        mix_weights(model, config, &signals, out);
    }
    if let Some(look) = &state.signals.look {
        for side in Side::BOTH {
            if let Some(rotation) = model.0.face.eyes.bone_rotation(look, side) {
                let allowed =
                    if out.gaze_freedom < 1.0 { Quat::IDENTITY.slerp(rotation, out.gaze_freedom) } else { rotation };
                pose.rotate_face_bone(&model.0.rig, side.eye(), allowed, look.is_aimed);
            }
        }
    }
    if out.jaw > 0.0 {
        pose.rotate_face_bone(&model.0.rig, HumanBone::Jaw, Quat::from_rotation_x(out.jaw), false);
    }
}

/// Takes the weights that the host and the source of animation have chosen.
fn choose_weights(model: &Model, inputs: &mut AvatarInputs, graph: Option<&mut GraphPlayer>, out: &mut FaceResult) {
    if out.mesh_revision != inputs.face.mesh_revision {
        out.mesh_revision = inputs.face.mesh_revision;
        out.shown_meshes.copy_from_slice(&inputs.face.shown_meshes);
        out.shows_all_meshes = !out.shown_meshes.contains(&false);
    }
    let (expressions, morphs) = (&mut out.chosen_expressions, &mut out.morphs.weights);
    expressions.copy_from_slice(&inputs.face.expressions);
    morphs.copy_from_slice(&inputs.face.morphs);
    match (&mut inputs.source, graph) {
        (Source::Clip(clip), _) => {
            let (player, instant) = clip.open();
            player.face(instant, 1.0, expressions, morphs);
        }
        (Source::Graph(_), Some(player)) => player.face(expressions, morphs),
        (Source::Packets(packets), _) => add_received(model, &packets.receiver, &inputs.face, expressions),
        _ => {}
    }
    for emote in inputs.actions.iter_mut().flat_map(|actions| actions.playing_emotes()) {
        let (player, clip) = emote.open();
        player.face(clip, expressions, morphs);
    }
}

/// Adds the packets' expressions to those that were set. An appearance has the same ones, so there the greater counts.
fn add_received(model: &Model, receiver: &Receiver, set: &FaceInput, expressions: &mut [f32]) {
    if set.received.is_some() {
        expressions.fill(0.0);
    }
    for (hash, weight) in receiver.expressions() {
        if let Some(index) = model.0.face.hashes.iter().position(|&known| known == hash) {
            expressions[index] += weight;
        }
    }
    for (weight, set) in expressions.iter_mut().zip(&set.expressions) {
        *weight = weight.max(*set);
    }
}

fn mix_weights(model: &Model, config: &WorldConfig, signals: &FaceSignals, out: &mut FaceResult) {
    let (face, morphs) = (&model.0.face, &mut out.morphs.weights);
    out.visemes = signals.visemes;
    out.expressions.copy_from_slice(&out.chosen_expressions);
    let bones = face.mix(model.expressions(), signals, out.tracked_shapes.as_ref(), &mut out.expressions, morphs);
    out.jaw = bones.jaw;
    out.gaze_freedom = bones.gaze_freedom;
    limit_active(morphs, config.max_active_morphs as usize, &mut out.morph_order);
    out.morphs.finish();
    face.tints.evaluate(&out.expressions, &mut out.materials);
    for (has_morphs, skin) in out.has_morphs.iter_mut().zip(&model.0.skins) {
        *has_morphs = out.morphs.moves(&skin.patches);
    }
}
