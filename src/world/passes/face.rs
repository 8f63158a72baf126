//! The face passes: an avatar's eyes, mouth and expressions, and the gestures of its speech.

use glam::{Quat, Vec2, Vec3};

use crate::animation::GraphPlayer;
use crate::blend::{EyeAngles, IdleMotion, gaze_angles, limit_active};
use crate::ik::TargetKind;
use crate::lipsync::{HeadGesture, LipSyncFrame, Prosody, VisemeEvaluator, VisemeWeights};
use crate::model::{FaceSignals, Model};
use crate::replication::Receiver;
use crate::skeleton::{AvatarPose, HumanBone, Side};
use crate::world::config::WorldConfig;
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::face::{FaceInput, Gaze};
use crate::world::inputs::source::AnimationSource;
use crate::world::results::pose::{FaceDependencies, FaceResult};
use crate::world::schedule::Schedule;

/// The state that the face passes keep from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::world) struct FaceState {
    signals: FaceSignals,
    saccade: Vec2,
    head: HeadGesture,
}

/// The weights of the ARKit shapes, from the host or else from packets.
fn tracked_shapes(inputs: &AvatarInputs) -> Option<[f32; 52]> {
    match &inputs.source {
        _ if inputs.face.tracking.is_some() => inputs.face.tracking,
        AnimationSource::Packets(packets) => packets.receiver.arkit_weights(),
        _ => None,
    }
}

/// Advances speech, blinks and saccades. Returns whether any has changed. `serial` is the avatar's, and is its default
/// random seed.
pub(in crate::world) fn advance(
    config: &WorldConfig,
    schedule: &Schedule,
    serial: u64,
    inputs: &mut AvatarInputs,
    state: &mut FaceState,
) -> bool {
    let before = *state;
    let visemes = &mut state.signals.visemes;
    // A face that is too far away to move closes its mouth, so that it does not freeze in the middle of a word.
    let target = if schedule.moves_face() { inputs.face.visemes } else { VisemeWeights::default() };
    let mut prosody = Prosody::default();
    if let Some(voice) = inputs.face.voice.as_mut().filter(|_| schedule.moves_face()) {
        prosody = voice.advance(visemes, config.viseme_smoothing, schedule.dt);
    } else if *visemes != target {
        let lip_sync_frame = LipSyncFrame { previous: *visemes, target, elapsed: schedule.dt };
        *visemes = VisemeEvaluator::new(config.viseme_smoothing).evaluate(&lip_sync_frame);
    }
    let behavior = &inputs.behavior;
    let seed = if behavior.seed == 0 { serial } else { behavior.seed };
    let idle = IdleMotion { seed, time: schedule.placement.time };
    state.signals.blink = if behavior.blinks && schedule.moves_face() { idle.blink() } else { 0.0 };
    state.saccade = if behavior.saccades && schedule.moves_eyes() { idle.saccade() } else { Vec2::ZERO };
    if prosody != Prosody::default() || state.signals.brows > 0.0 || !state.head.is_at_rest() {
        advance_gestures(schedule, inputs, prosody, &idle, state);
    }
    *state != before
}

/// Advances the brows and the head's nod and sway, which follow the stress of speech.
fn advance_gestures(
    schedule: &Schedule,
    inputs: &AvatarInputs,
    prosody: Prosody,
    idle: &IdleMotion,
    state: &mut FaceState,
) {
    let may_gesture = schedule.moves_eyes() && tracked_shapes(inputs).is_none();
    let prosody_if = |is_on: bool| if may_gesture && is_on { prosody } else { Prosody::default() };
    state.signals.brows = prosody_if(inputs.behavior.speech_brows).raise_brows(state.signals.brows, schedule.dt);
    let has_head_target =
        inputs.actions.as_ref().is_some_and(|actions| !actions.targets[TargetKind::Head as usize].is_empty());
    // A packet already has its sender's nods.
    if schedule.allows_head_gestures() && !matches!(inputs.source, AnimationSource::Packets(_)) {
        state.head.advance(prosody_if(inputs.behavior.speech_head && !has_head_target), idle.wander(), schedule.dt);
    } else {
        state.head = HeadGesture::default();
    }
}

/// Adds the nod and sway of speech. This comes before [`gaze`], so that the eyes hold their target.
pub(in crate::world) fn gesture(model: &Model, state: &FaceState, pose: &mut AvatarPose) {
    if !state.head.is_at_rest() {
        pose.rotate_face_bone(&model.prepared.rig, HumanBone::Head, state.head.rotation(), false);
    }
}

/// Decides where the eyes look, and returns each eye's angles, or `None` if nothing aims them. A distant avatar's eyes
/// stay as they last were.
pub(in crate::world) fn gaze(
    model: &Model,
    schedule: &Schedule,
    inputs: &mut AvatarInputs,
    graph: Option<&GraphPlayer>,
    state: &mut FaceState,
    pose: &mut AvatarPose,
) -> Option<[Vec2; 2]> {
    let rig = &model.prepared.rig;
    let eyes = &model.prepared.face.eyes;
    let tracked = tracked_shapes(inputs);
    let for_both_eyes = |direction: Vec3| [gaze_angles(direction); 2];
    let tracked_aim = tracked.as_ref().and_then(|shapes| eyes.tracked_aim(shapes));
    let view_offset = inputs.tracking.view_offset;
    // `point` is relative to the root.
    let aim_at = |point: Vec3| {
        let (viewpoint, head_rotation) = pose.view(rig, view_offset)?;
        Some(for_both_eyes(head_rotation.inverse() * (point - viewpoint)))
    };
    let mut aim = match (inputs.face.gaze, &mut inputs.source) {
        (Gaze::Eyes(directions), _) => Some(directions.map(|direction| gaze_angles(direction.into()))),
        (Gaze::Target(point), _) => {
            let root = &schedule.placement.root;
            aim_at(root.quat().inverse() * (Vec3::from(point) - root.position()))
        }
        (Gaze::Ahead, AnimationSource::Packets(packets)) => packets.receiver.gaze().or(tracked_aim),
        (Gaze::Ahead, AnimationSource::Clip(clip)) => {
            let (player, instant) = clip.playback();
            tracked_aim.or_else(|| player.gaze(instant).map(|rotation| for_both_eyes(rotation * Vec3::Z)))
        }
        (Gaze::Ahead, AnimationSource::Graph(_)) => {
            tracked_aim.or_else(|| graph?.gaze().map(|rotation| for_both_eyes(rotation * Vec3::Z)))
        }
        (Gaze::Ahead, _) => tracked_aim,
    };
    let look = inputs.actions.as_ref().and_then(|actions| actions.targets[TargetKind::Look as usize].get());
    if let Some(look) = look.filter(|_| inputs.face.gaze == Gaze::Ahead) {
        let base_aim = aim.unwrap_or_default();
        let t = look.weight * look.settings.position_weight;
        aim = aim_at(look.pose.position()).map(|angles| [0, 1].map(|eye| base_aim[eye].lerp(angles[eye], t)));
    }
    if schedule.moves_eyes() {
        let has_saccades = tracked.is_none() && !matches!(inputs.face.gaze, Gaze::Eyes(_));
        state.signals.look = EyeAngles::new(aim, if has_saccades { state.saccade } else { Vec2::ZERO });
    }
    aim
}

/// Computes the weights of expressions, morphs and materials.
///
/// `out` was last written a frame or two ago, and is left as it is if nothing that it depends on has changed since.
/// `frozen_face` is the last frame's result if the face is too far away to move, and supplies the tracked shapes.
pub(in crate::world) fn evaluate(
    model: &Model,
    config: &WorldConfig,
    inputs: &mut AvatarInputs,
    graph: Option<&mut GraphPlayer>,
    state: &FaceState,
    frozen_face: Option<&FaceResult>,
    out: &mut FaceResult,
) {
    let is_animated = animates_weights(inputs, graph.as_deref());
    let mut signals = state.signals;
    // Eyes that move by bones leave the weights alone, so their angles must not count as a change.
    if let Some(look) = &mut signals.look
        && !model.prepared.face.eyes.looks_by_weights
    {
        look.angles = [Vec2::ZERO; 2];
    }
    let dependencies = (!is_animated).then_some(FaceDependencies {
        input_revision: inputs.face.revision,
        signals,
        is_frozen: frozen_face.is_some(),
    });
    if is_animated || out.dependencies != dependencies {
        out.dependencies = dependencies;
        out.tracked_shapes = frozen_face.map_or_else(|| tracked_shapes(inputs), |last| last.tracked_shapes);
        choose_weights(model, inputs, graph, out);
        mix_weights(model, config, &signals, out);
    }
}

/// Whether an emote or the source of animation sets any expression or morph.
#[inline]
fn animates_weights(inputs: &mut AvatarInputs, graph: Option<&GraphPlayer>) -> bool {
    if let Some(actions) = &mut inputs.actions
        && actions.playing_emotes().any(|emote| emote.player.moves_face_weights())
    {
        return true;
    }
    match &mut inputs.source {
        AnimationSource::Clip(clip) => {
            let (player, _) = clip.playback();
            player.moves_face_weights()
        }
        AnimationSource::Graph(_) => graph.is_some_and(|graph| graph.moves_face_weights()),
        AnimationSource::Packets(packets) => packets.receiver.has_face_weights(),
        AnimationSource::Rest | AnimationSource::Host(_) | AnimationSource::Humanoid(_) => false,
    }
}

/// Rotates the eye bones toward the gaze, as far as the expressions in `face` allow, and opens the jaw bone.
#[inline]
pub(in crate::world) fn rotate_eyes_and_jaw(
    model: &Model,
    state: &FaceState,
    face: &FaceResult,
    pose: &mut AvatarPose,
) {
    if let Some(look) = &state.signals.look {
        for side in Side::BOTH {
            if let Some(rotation) = model.prepared.face.eyes.bone_rotation(look, side) {
                let allowed =
                    if face.gaze_freedom < 1.0 { Quat::IDENTITY.slerp(rotation, face.gaze_freedom) } else { rotation };
                pose.rotate_face_bone(&model.prepared.rig, side.eye(), allowed, look.is_aimed);
            }
        }
    }
    if face.jaw > 0.0 {
        pose.rotate_face_bone(&model.prepared.rig, HumanBone::Jaw, Quat::from_rotation_x(face.jaw), false);
    }
}

/// Takes the weights that the host and the source of animation have chosen.
fn choose_weights(model: &Model, inputs: &mut AvatarInputs, graph: Option<&mut GraphPlayer>, out: &mut FaceResult) {
    if out.mesh_revision != inputs.face.mesh_revision {
        out.mesh_revision = inputs.face.mesh_revision;
        out.shown_meshes.copy_from_slice(&inputs.face.shown_meshes);
        out.shows_all_meshes = !out.shown_meshes.contains(&false);
    }
    let expressions = &mut out.chosen_expressions;
    let morphs = &mut out.morphs.weights;
    expressions.copy_from_slice(&inputs.face.expressions);
    morphs.copy_from_slice(&inputs.face.morphs);
    match (&mut inputs.source, graph) {
        (AnimationSource::Clip(clip), _) => {
            let (player, instant) = clip.playback();
            player.face(instant, 1.0, expressions, morphs);
        }
        (AnimationSource::Graph(_), Some(player)) => player.face(expressions, morphs),
        (AnimationSource::Packets(packets), _) => {
            add_packet_expressions(model, &packets.receiver, &inputs.face, expressions)
        }
        _ => {}
    }
    for emote in inputs.actions.iter_mut().flat_map(|actions| actions.playing_emotes()) {
        let (player, clip) = emote.playback();
        player.face(clip, expressions, morphs);
    }
}

/// Adds the packets' expressions to those that the host has set. A received appearance repeats the packets'
/// expressions, so with one the greater weight counts, and not the sum.
fn add_packet_expressions(model: &Model, receiver: &Receiver, input: &FaceInput, expressions: &mut [f32]) {
    if input.received.is_some() {
        expressions.fill(0.0);
    }
    for (hash, weight) in receiver.expressions() {
        if let Some(index) = model.prepared.face.name_hashes.iter().position(|&known| known == hash) {
            expressions[index] += weight;
        }
    }
    for (weight, input_weight) in expressions.iter_mut().zip(&input.expressions) {
        *weight = weight.max(*input_weight);
    }
}

/// Mixes speech, blinks, gaze and face tracking into the chosen weights, and derives the morphs and materials.
fn mix_weights(model: &Model, config: &WorldConfig, signals: &FaceSignals, out: &mut FaceResult) {
    let face = &model.prepared.face;
    let morphs = &mut out.morphs.weights;
    out.visemes = signals.visemes;
    out.expressions.copy_from_slice(&out.chosen_expressions);
    let bones = face.mix(model.expressions(), signals, out.tracked_shapes.as_ref(), &mut out.expressions, morphs);
    out.jaw = bones.jaw_angle;
    out.gaze_freedom = bones.gaze_weight;
    limit_active(morphs, config.max_active_morphs as usize, &mut out.morph_order);
    out.morphs.finish();
    face.tints.evaluate(&out.expressions, &mut out.materials);
    for (has_morphs, skin) in out.has_morphs.iter_mut().zip(&model.prepared.skins) {
        *has_morphs = out.morphs.moves(&skin.patches);
    }
}
