//! An avatar's eyes, mouth and expressions.

use glam::{Quat, Vec2, Vec3};

use crate::animation::GraphPlayer;
use crate::blend::{Idle, Look, gaze_angles, limit_active};
use crate::lipsync::{LipSyncFrame, VisemeEvaluator};
use crate::model::{FaceSignals, Model};
use crate::skeleton::{AvatarPose, HumanBone, Side};
use crate::world::config::WorldConfig;
use crate::world::inputs::AvatarInputs;
use crate::world::inputs::face::Gaze;
use crate::world::inputs::source::Source;
use crate::world::results::pose::FaceResult;
use crate::world::schedule::{Schedule, Workload};

/// What these passes carry from frame to frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::world) struct FaceState {
    signals: FaceSignals,
    saccade: Vec2,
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
    if let Some(voice) = &mut inputs.face.voice {
        voice.advance(visemes, config.viseme_smoothing, schedule.dt);
    } else if *visemes != inputs.face.visemes {
        let step = LipSyncFrame { previous: *visemes, target: inputs.face.visemes, elapsed: schedule.dt };
        *visemes = VisemeEvaluator::new(config.viseme_smoothing).evaluate(&step);
    }
    let behavior = &inputs.behavior;
    let idle = Idle { seed: if behavior.seed == 0 { serial } else { behavior.seed }, time: schedule.placement.time };
    state.signals.blink = if behavior.blinks { idle.blink() } else { 0.0 };
    state.saccade = if behavior.saccades && schedule.workload == Workload::Full { idle.saccade() } else { Vec2::ZERO };
    *state != before
}

/// Decides where the eyes look, and turns their bones. A simplified avatar's stay as they last were.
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
    let aim = match (inputs.face.gaze, &mut inputs.source) {
        (Gaze::Eyes(directions), _) => Some(directions.map(|direction| gaze_angles(direction.into()))),
        (Gaze::Target(point), _) => pose.view(rig, inputs.tracking.view).map(|(viewpoint, head)| {
            let root = &schedule.placement.root;
            let point = root.quat().inverse() * (Vec3::from(point) - Vec3::from(root.translation));
            both(head.inverse() * (point - viewpoint))
        }),
        (Gaze::Ahead, Source::Packets(packets)) => packets.receiver.gaze().or(by_tracking),
        (Gaze::Ahead, Source::Clip(clip)) => {
            let (player, instant) = clip.open();
            by_tracking.or_else(|| player.gaze(instant).map(|turn| both(turn * Vec3::Z)))
        }
        (Gaze::Ahead, Source::Graph(_)) => by_tracking.or_else(|| graph?.gaze().map(|turn| both(turn * Vec3::Z))),
        (Gaze::Ahead, _) => by_tracking,
    };
    if schedule.workload == Workload::Full {
        let darts = tracked.is_none() && !matches!(inputs.face.gaze, Gaze::Eyes(_));
        state.signals.look = Look::new(aim, if darts { state.saccade } else { Vec2::ZERO });
    }
    if let Some(look) = &state.signals.look {
        for side in Side::BOTH {
            if let Some(rotation) = eyes.bone_rotation(look, side) {
                pose.rotate_face_bone(rig, side.eye(), rotation, look.is_aimed);
            }
        }
    }
    aim
}

/// Works out the weights of expressions, morphs and materials, and opens the jaw bone.
///
/// `out` was last written a frame or two ago. If nothing that it depends on has changed since, it is left as it is.
pub(in crate::world) fn weights(
    (model, config): (&Model, &WorldConfig),
    inputs: &mut AvatarInputs,
    graph: Option<&mut GraphPlayer>,
    state: &FaceState,
    out: &mut FaceResult,
    pose: &mut AvatarPose,
) {
    let is_animated = match &mut inputs.source {
        Source::Clip(clip) => clip.open().0.moves_face_weights(),
        Source::Graph(_) => graph.as_ref().is_some_and(|graph| graph.moves_face_weights()),
        Source::Packets(packets) => packets.receiver.has_face_weights(),
        Source::Rest | Source::Host(_) => false,
    };
    let mut signals = state.signals;
    if let Some(look) = signals.look.as_mut().filter(|_| !model.0.face.eyes.looks_by_weights) {
        look.angles = [Vec2::ZERO; 2];
    }
    let causes = (!is_animated).then_some((inputs.face.revision, signals));
    if is_animated || out.causes != causes {
        out.causes = causes;
        choose_weights(model, inputs, graph, out);
        mix_weights(model, config, &signals, out);
    }
    if out.jaw > 0.0 {
        pose.rotate_face_bone(&model.0.rig, HumanBone::Jaw, Quat::from_rotation_x(out.jaw), false);
    }
}

/// Takes the weights that the host and the source of animation have chosen.
fn choose_weights(model: &Model, inputs: &mut AvatarInputs, graph: Option<&mut GraphPlayer>, out: &mut FaceResult) {
    out.tracked_shapes = tracked_shapes(inputs);
    if out.mesh_revision != inputs.face.mesh_revision {
        out.mesh_revision = inputs.face.mesh_revision;
        out.shown_meshes.copy_from_slice(&inputs.face.shown_meshes);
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
        (Source::Packets(packets), _) => {
            for (hash, weight) in packets.receiver.expressions() {
                if let Some(index) = model.0.face.hashes.iter().position(|&known| known == hash) {
                    expressions[index] += weight;
                }
            }
        }
        _ => {}
    }
}

fn mix_weights(model: &Model, config: &WorldConfig, signals: &FaceSignals, out: &mut FaceResult) {
    let (face, morphs) = (&model.0.face, &mut out.morphs.weights);
    out.visemes = signals.visemes;
    out.expressions.copy_from_slice(&out.chosen_expressions);
    out.jaw = face.mix(model.expressions(), signals, out.tracked_shapes.as_ref(), &mut out.expressions, morphs);
    limit_active(morphs, config.max_active_morphs as usize, &mut out.morph_order);
    out.morphs.finish();
    face.tints.evaluate(&out.expressions, &mut out.materials);
    for (has_morphs, skin) in out.has_morphs.iter_mut().zip(&model.0.skins) {
        *has_morphs = out.morphs.moves(&skin.patches);
    }
}
