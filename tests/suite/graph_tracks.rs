//! A graph plays a clip as `set_clip` does: every kind of curve, and every kind of track.

use aether_avatar::*;
use glam::{Quat, Vec3};
use serde_json::json;

use crate::support::*;

const TAIL: usize = FACE + 1;

/// The figure with a tail, and a clip whose keys lie between a graph's even frames.
fn animated() -> Glb {
    let mut file = vrm1();
    file.node(Some(HIPS), json!({"name": "tail", "translation": [0.0, 0.0, -0.1]}));
    file.node(Some(TAIL), json!({"translation": [0.0, 0.0, -0.3]}));
    let times: Vec<f32> = (0..=24).map(|key| key as f32 / 24.0).collect();
    let zigzag: Vec<[f32; 4]> = (0..=24).map(|key| Quat::from_rotation_y(0.3 * (key % 2) as f32).into()).collect();
    let (flat, raised): ([f32; 4], [f32; 4]) = ([0.0; 4], Quat::from_rotation_z(1.2).into());
    file.animate((LEFT_UPPER_ARM, "rotation"), "LINEAR", &times, &zigzag);
    file.animate((LEFT_UPPER_ARM + 1, "rotation"), "STEP", &[0.0, 0.333, 0.5], &[IDENTITY, raised, IDENTITY]);
    file.animate((HEAD, "rotation"), "CUBICSPLINE", &[0.1, 0.4], &[flat, IDENTITY, flat, flat, raised, flat]);
    file.animate((TAIL, "rotation"), "LINEAR", &[0.0, 1.0], &[IDENTITY, Quat::from_rotation_y(1.0).into()]);
    file.animate((TAIL, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0_f32, 0.0, -0.1], [0.0, 0.2, -0.1]]);
    file.animate((TAIL, "scale"), "LINEAR", &[0.0, 1.0], &[[1.0_f32; 3], [2.0; 3]]);
    file.animate((FACE, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0_f32], [1.0]]);
    file
}

fn playing(wearer: &Model, source: &Model, layers: serde_json::Value) -> (Solo, AnimationGraph) {
    let json = json!({"parameters": {"weight": "float"}, "layers": layers}).to_string();
    let graph =
        AnimationGraph::new(&GraphDefinition::from_json(json.as_bytes()).unwrap(), &[("wag", source, 0)]).unwrap();
    let mut solo = Solo::new(wearer);
    solo.avatar().set_graph(&graph);
    (solo, graph)
}

fn once() -> serde_json::Value {
    json!([{"name": "wag", "clip": "wag", "loop": false}])
}

fn tail_tip(state: &AvatarState) -> (Vec3, f32) {
    (state.bones().nth(TAIL + 1).unwrap().translation.into(), state.morph_weights()[0])
}

#[test]
fn graph_and_clip_give_the_same_pose_between_frames() {
    let source = animated().model();
    for wearer in [source.clone(), pip()] {
        let ((mut graph, _), mut clip) = (playing(&wearer, &source, json!([{"states": once()}])), Solo::new(&wearer));
        let mut behavior = Behavior::default();
        (behavior.springs, behavior.blinks, behavior.saccades) = (false, false, false);
        graph.avatar().set_behavior(behavior);
        clip.avatar().set_behavior(behavior);
        let read = |state: &AvatarState| (state.bones().collect::<Vec<_>>(), state.morph_weights().to_vec());
        for frame in 1..140 {
            clip.avatar().set_clip(&source, 0, frame as f32 * 0.007).unwrap();
            let (found, expected) = (graph.after(0.007, read), clip.after(0.007, read));
            for (found, expected) in found.0.iter().zip(&expected.0) {
                assert_near(found.translation, expected.translation, 1e-4);
                assert!(Quat::from_array(found.rotation).dot(Quat::from_array(expected.rotation)).abs() > 1.0 - 1e-6);
            }
            found.1.iter().zip(expected.1).for_each(|(&found, expected)| assert_close(found, expected, 1e-4));
        }
    }
}

#[test]
fn tail_and_morph_follow_a_layers_weight_mask_and_kind() {
    let model = animated().model();
    let at_end = |layers: serde_json::Value| {
        let (mut solo, graph) = playing(&model, &model, layers);
        solo.avatar().set_parameter(graph.find_parameter("weight").unwrap(), 0.5).unwrap();
        solo.after(2.0, tail_tip)
    };
    // The tail's root rises 0.2 m, rotates a radian and doubles in length, each scaled by `weight`.
    let tip = |weight: f32| {
        Vec3::new(0.0, 0.95 + 0.2 * weight, -0.1) + Quat::from_rotation_y(weight) * Vec3::NEG_Z * 0.3 * (1.0 + weight)
    };
    for (layers, weight, morph) in [
        (json!([{"states": once()}]), 1.0, 1.0),
        (json!([{"states": once(), "weight": "weight"}]), 0.5, 0.5),
        (json!([{"states": once(), "mask": ["head"]}]), 0.0, 1.0),
        (json!([{"states": once()}, {"states": once(), "additive": true, "weight": "weight"}]), 1.5, 1.5),
    ] {
        let found = at_end(layers);
        assert_near(found.0, tip(weight), 1e-4);
        assert_close(found.1, morph, 1e-5);
    }
}

#[test]
fn another_models_clip_leaves_the_tail_at_rest() {
    let (mut solo, _) = playing(&animated().model(), &animated().model(), json!([{"states": once()}]));
    let (tip, morph) = solo.after(2.0, tail_tip);
    assert_near(tip, [0.0, 0.95, -0.4], 1e-5);
    assert_eq!(morph, 0.0);
}

#[test]
fn graph_moves_a_model_that_is_no_humanoid() {
    let mut file = animated();
    remove(&mut file.json, "extensions");
    file.json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = "part".into());
    let model = file.model();
    assert_eq!(model.human_bone(HumanBone::Hips), None);
    let (mut solo, _) = playing(&model, &model, json!([{"states": once()}]));
    assert_close(solo.after(2.0, tail_tip).0.y, 1.15, 1e-5);
}
