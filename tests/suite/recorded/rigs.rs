//! Rigs that have what plain avatars lack: bones between the human ones, scale, constraints and every kind of spring.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use crate::support::*;

const CHEST: usize = 2;
const LEFT_LOWER_ARM: usize = 7;
const RIGHT_UPPER_ARM: usize = 13;

fn rotation(x: f32, y: f32, z: f32) -> [f32; 4] {
    Quat::from_scaled_axis(Vec3::new(x, y, z)).into()
}

fn map_human(file: &mut Glb, name: &str, node: usize) {
    file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][name] = json!({"node": node});
}

/// Adds `count` nodes, each below the last.
fn chain(file: &mut Glb, parent: usize, first: [f32; 3], count: usize) -> Vec<usize> {
    let mut nodes = vec![file.node(Some(parent), json!({"translation": first, "rotation": rotation(0.3, 0.2, 0.0)}))];
    for index in 1..count {
        let node = json!({"translation": [0.0, -0.08, -0.01], "rotation": rotation(-0.1, 0.0, 0.05)});
        nodes.push(file.node(Some(nodes[index - 1]), node));
    }
    nodes
}

fn spring(nodes: &[usize], groups: &[usize], stiffness: f32) -> Value {
    let joint = |node: &usize| json!({"node": node, "hitRadius": 0.02, "stiffness": stiffness, "gravityPower": 0.3, "dragForce": 0.4});
    json!({"joints": nodes.iter().map(joint).collect::<Vec<_>>(), "colliderGroups": groups})
}

/// Eleven strands of hair of several lengths, a branch, a strand with a gap, and a tail with a centre.
fn add_springs(file: &mut Glb) {
    let mut springs = Vec::new();
    let mut strands = Vec::new();
    for index in 0..11 {
        let (sin, cos) = (0.57 * index as f32).sin_cos();
        let strand = chain(file, HEAD, [0.13 * sin, 0.12, 0.13 * cos], 3 + index % 3);
        springs.push(spring(&strand, [&[0][..], &[1, 0], &[]][index % 3], 0.6 + 0.1 * index as f32));
        strands.push(strand);
    }
    let branch = chain(file, strands[2][1], [0.03, -0.02, 0.0], 3);
    springs.push(spring(&branch, &[0], 1.0));
    let gapped = chain(file, CHEST, [0.1, 0.0, 0.15], 5);
    springs.push(spring(&[gapped[0], gapped[2], gapped[4]], &[3], 1.0));
    let tail = chain(file, HIPS, [0.0, 0.0, -0.12], 5);
    springs.push(spring(&tail, &[2], 0.8));
    springs[13]["center"] = HIPS.into();

    let extended = |node: usize, shape: Value| {
        let extension = json!({"VRMC_springBone_extended_collider": {"specVersion": "1.0", "shape": shape}});
        json!({"node": node, "shape": {"sphere": {"radius": 0.0}}, "extensions": extension})
    };
    let colliders = json!([
        {"node": HEAD, "shape": {"sphere": {"offset": [0.0, 0.05, 0.0], "radius": 0.1}}},
        {"node": CHEST, "shape": {"capsule": {"offset": [-0.1, 0.1, 0.0], "tail": [0.1, 0.1, 0.0], "radius": 0.08}}},
        extended(HIPS, json!({"plane": {"offset": [0.0, 0.0, -0.13], "normal": [0.0, 0.2, -1.0]}})),
        extended(HIPS, json!({"sphere": {"radius": 0.36, "inside": true}})),
        {"node": strands[0][1], "shape": {"sphere": {"offset": [0.08, -0.25, 0.0], "radius": 0.05}}},
    ]);
    let groups = [&[0][..], &[1], &[2, 3], &[4, 1]].map(|colliders| json!({"colliders": colliders}));
    file.json["extensions"]["VRMC_springBone"] =
        json!({"specVersion": "1.0", "colliders": colliders, "colliderGroups": groups, "springs": springs});
}

/// A clip of the trunk, an arm and the hips' travel, with 30 keys a second.
fn add_body_clip(file: &mut Glb) {
    let times: Vec<f32> = (0..=60).map(|key| key as f32 / 30.0).collect();
    for (node, reach) in [(HIPS, 0.3), (CHEST, -0.25), (HEAD, 0.4), (LEFT_UPPER_ARM, 0.9), (LEFT_HAND, 0.6)] {
        let key = |time: &f32| rotation(0.4 * reach * (3.0 * time).sin(), reach * (2.0 * time).sin(), 0.3 * reach);
        file.animate((node, "rotation"), "LINEAR", &times, &times.iter().map(key).collect::<Vec<_>>());
    }
    file.animate((HIPS, "translation"), "LINEAR", &[0.0, 2.0], &[[0.0_f32, 0.95, 0.0], [0.3, 0.85, 0.6]]);
}

/// Binds every node, so that each has a palette entry.
fn bind_every_node(file: &mut Glb) {
    let count = file.json["nodes"].as_array().unwrap().len();
    file.json["skins"][0] = json!({"joints": (0..count).filter(|&node| node != FACE).collect::<Vec<_>>()});
}

/// The figure with eyes, a jaw, two fingers, a bone inside its forearm, a flattened hat and springs.
pub fn dressed() -> Glb {
    let mut file = vrm1();
    for (name, x) in [("leftEye", 0.03), ("rightEye", -0.03), ("jaw", 0.0)] {
        let node = file.node(Some(HEAD), json!({"translation": [x, 0.06, 0.08], "rotation": rotation(0.2, x, 0.0)}));
        map_human(&mut file, name, node);
    }
    // The second finger lacks its first bone.
    for names in [["leftIndexProximal", "leftIndexIntermediate"], ["leftRingIntermediate", "leftRingDistal"]] {
        let nodes = chain(&mut file, LEFT_HAND, [0.08, 0.0, 0.02], 2);
        map_human(&mut file, names[0], nodes[0]);
        map_human(&mut file, names[1], nodes[1]);
    }
    file.json["nodes"][LEFT_LOWER_ARM]["children"] = json!([]);
    let twist = json!({"rotation": rotation(0.7, 0.0, 0.0), "scale": [1.1, 1.1, 1.1], "children": [LEFT_HAND]});
    file.node(Some(LEFT_LOWER_ARM), twist);
    file.node(Some(HEAD), json!({"translation": [0.0, 0.2, 0.0], "scale": [1.0, 0.3, 2.0]}));
    add_springs(&mut file);
    add_body_clip(&mut file);
    bind_every_node(&mut file);
    file
}

/// The same with a chest that is scaled unevenly, which shears all above it.
pub fn sheared() -> Glb {
    dressed().with(|file| file.json["nodes"][CHEST]["scale"] = json!([1.2, 0.9, 1.05]))
}

/// The same with a constraint of each kind.
pub fn constrained() -> Glb {
    let mut file = dressed();
    for constraint in [
        json!({"roll": {"source": LEFT_HAND, "rollAxis": "X", "weight": 0.5}}),
        json!({"aim": {"source": LEFT_HAND, "aimAxis": "PositiveY"}}),
        json!({"rotation": {"source": HEAD, "weight": 0.7}}),
    ] {
        let extensions = json!({"VRMC_node_constraint": {"specVersion": "1.0", "constraint": constraint}});
        let node = file.node(Some(CHEST), json!({"translation": [0.1, 0.1, 0.0], "extensions": extensions}));
        file.node(Some(node), json!({"translation": [0.0, 0.2, 0.1]}));
    }
    file.with(bind_every_node)
}

/// The same with hands and no arms.
pub fn armless() -> Glb {
    dressed().with(|file| {
        let bones = &mut file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"];
        for name in ["leftUpperArm", "leftLowerArm", "rightUpperArm", "rightLowerArm"] {
            remove(bones, name);
        }
    })
}

/// The same with a clip that also has a prop, a morph, scale, and curves of each kind.
pub fn with_prop() -> Glb {
    let mut file = dressed();
    let prop = chain(&mut file, LEFT_HAND, [0.1, 0.0, 0.0], 2)[0];
    file.animate((prop, "scale"), "LINEAR", &[0.0, 0.7], &[[1.0_f32; 3], [2.0, 0.5, 1.0]]);
    file.animate((prop, "translation"), "STEP", &[0.0, 0.41], &[[0.1_f32, 0.0, 0.0], [0.2, 0.1, 0.0]]);
    let (flat, raised) = ([0.0; 4], rotation(0.0, 0.4, -1.0));
    file.animate(
        (RIGHT_UPPER_ARM, "rotation"),
        "CUBICSPLINE",
        &[0.0, 0.9],
        &[flat, IDENTITY, flat, flat, raised, flat],
    );
    file.animate((FACE, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0_f32], [1.0]]);
    file.with(bind_every_node)
}
