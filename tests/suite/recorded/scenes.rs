//! Short performances, one for each source of a pose. They use only the first release's API, but for
//! `BodyConfig::PLAIN`, which there is the default with `learned` off.

use aether_avatar::*;
use glam::{Quat, Vec3};

use super::rigs;
use crate::support::*;

const DT: f32 = 1.0 / 90.0;
const FRAMES: usize = 100;
const PACKET_INTERVAL: usize = 4;
/// At these frames the springs are on a step, a third past one and two thirds past one.
const KEPT_FRAMES: [usize; 3] = [20, 61, 99];

pub const SCENES: [&str; 11] = [
    "rest",
    "own_clip",
    "foreign_clip",
    "graph",
    "simplified",
    "host_pose",
    "packets",
    "trackers",
    "override",
    "plain_trackers",
    "plain_override",
];
/// These were recorded with the first release's network and none of the corrections that are now on by default. The plain
/// scenes hold the rest of the solver to the release.
pub const CORRECTED_SCENES: [&str; 2] = ["trackers", "override"];

const GRAPH: &str = r#"{"parameters": {"wave": "trigger"}, "layers": [
    {"states": [{"name": "move", "blend": ["speed"], "clips": [["idle", [0]], ["walk", [1.3]], ["run", [3.6]]]}]},
    {"mask": ["leftShoulder"], "states": [{"name": "none"}, {"name": "waving", "clip": "wave", "loop": false}],
     "transitions": [{"from": "*", "to": "waving", "when": ["wave"], "duration": 0.5}]},
    {"additive": true, "mask": ["head"], "states": [{"name": "nod", "clip": "wave"}]}]}"#;

fn trackers(time: f32, model: &Model) -> TrackingFrame {
    let head = model.skeleton().bones[model.human_bone(HumanBone::Head).unwrap()].position[1];
    let sway = Vec3::new(0.05 * (3.0 * time).sin(), -0.05 * time, 0.3 * time);
    let target = |position: Vec3, rotation: Quat| turned((position + sway) * head, rotation);
    TrackingFrame::default()
        .with(TrackerRole::Head, target(Vec3::Y * 0.98, Quat::from_rotation_y(0.6 * (2.0 * time).sin())))
        .with(TrackerRole::LeftHand, target(Vec3::new(0.25, 0.65 + 0.2 * time, 0.15), Quat::from_rotation_z(-time)))
        .with(TrackerRole::RightHand, target(Vec3::new(-0.2, 0.6, 0.1), Quat::from_rotation_x(time)))
}

fn track(avatar: &mut Avatar, time: f32) {
    avatar.set_tracking(&trackers(time, avatar.model()));
    avatar.set_finger_curls(Side::Left, [0.8 * time; 5]);
    avatar.move_root([0.2 * time, 0.0, 0.1 * time], Quat::from_rotation_y(0.3 * time).into()).unwrap();
}

fn make_faces(avatar: &mut Avatar, frame: usize) {
    avatar.set_visemes(&Viseme::ALL[10 + frame / 20].into());
    avatar.set_gaze(Gaze::Target([1.0, 1.2, 2.0])).unwrap();
    if let Some(happy) = avatar.model().find_expression("happy") {
        avatar.set_expression(happy, 0.004 * frame as f32).unwrap();
    }
}

fn host_pose(model: &Model, time: f32) -> Vec<Transform> {
    let bent = |(index, bone): (usize, &RigBone)| {
        let bend = Quat::from_rotation_x(0.1 * (3.0 * time + index as f32).sin());
        Transform { rotation: (Quat::from_array(bone.rest.rotation) * bend).into(), ..bone.rest }
    };
    model.bones().iter().enumerate().map(bent).collect()
}

/// The packets of a tracked performer. They are stored, since a last bit in its pose can change how one is rounded.
pub fn write_packets() -> Vec<Vec<u8>> {
    let mut sender = Solo::new(&rigs::dressed().model());
    let mut options = PacketOptions::default();
    options.gaze = true;
    let packets = (0..FRAMES).map(|frame| {
        track(sender.avatar(), frame as f32 * DT);
        make_faces(sender.avatar(), frame);
        sender.world.update(DT).unwrap();
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        let length = sender.avatar().write_packet(&options, &mut bytes).unwrap();
        bytes[..length].to_vec()
    });
    packets.collect::<Vec<_>>().into_iter().step_by(PACKET_INTERVAL).collect()
}

/// Plays a scene, and calls `keep` at each frame that is recorded.
pub fn perform(scene: &str, model: &Model, packets: &[Vec<u8>], mut keep: impl FnMut(&AvatarState)) {
    let performer = rigs::dressed().model();
    let graph = GraphDefinition::from_json(GRAPH.as_bytes()).unwrap();
    let graph = AnimationGraph::new(&graph, &[("wave", &performer, 0)]).unwrap();
    let mut solo = Solo::with(model, |config| config.minimum_rating = AvatarRatingBucket::OverBudget);
    solo.avatar().set_behavior(Behavior::default());
    solo.world.set_wind([0.1, 0.0, 0.05]).unwrap();
    if ["graph", "simplified"].contains(&scene) {
        solo.avatar().set_graph(&graph);
        solo.avatar().set_eye_height(Some(1.3)).unwrap();
    }
    if scene == "simplified" {
        solo.avatar().pin_tier(Some(AvatarLodTier::Simplified));
    }
    let plain_scene = scene.strip_prefix("plain_");
    if plain_scene.is_some() {
        solo.avatar().set_body_config(BodyConfig::PLAIN);
    }
    let scene = plain_scene.unwrap_or(scene);
    for frame in 0..FRAMES {
        let (time, avatar) = (frame as f32 * DT, solo.avatar());
        match scene {
            "own_clip" if !model.clips().is_empty() => avatar.set_clip(&avatar.model().clone(), 0, time).unwrap(),
            "foreign_clip" => avatar.set_clip(&performer, 0, time).unwrap(),
            "graph" | "simplified" => {
                avatar.move_root([0.0, 0.0, time * time], IDENTITY).unwrap();
                avatar.set_parameter(graph.find_parameter("wave").unwrap(), f32::from(frame == 30)).unwrap();
            }
            "host_pose" => avatar.set_base_pose(&host_pose(model, time)).unwrap(),
            // One packet is lost.
            "packets" if frame % PACKET_INTERVAL == 0 && frame != 48 => {
                avatar.receive_packet(&packets[frame / PACKET_INTERVAL]).unwrap()
            }
            "trackers" | "override" => track(avatar, time),
            _ => {}
        }
        if scene != "packets" {
            make_faces(avatar, frame);
        }
        if scene == "override" {
            solo.world.solve(DT).unwrap();
            let hand = model.human_bone(HumanBone::LeftHand).unwrap();
            let mut moved = solo.avatar().bone(hand).unwrap();
            moved.translation[1] += 0.1;
            solo.avatar().override_bone(hand, &moved).unwrap();
            solo.world.finish();
        } else {
            solo.world.update(DT).unwrap();
        }
        if KEPT_FRAMES.contains(&frame) {
            keep(solo.world.snapshot().avatar(solo.id).unwrap());
        }
    }
}
