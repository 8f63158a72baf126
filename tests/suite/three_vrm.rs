//! Springs, constraints and gaze against what `tools/three_vrm_reference.mjs` computed with three-vrm 3.5.

use std::path::Path;

use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::*;

/// A chain of four nodes that hangs from `parent`.
fn strand(file: &mut Glb, parent: usize, start: [f32; 3], step: [f32; 3]) -> [usize; 4] {
    let mut above = parent;
    [start, step, step, step].map(|offset| {
        above = file.node(Some(above), json!({"translation": offset}));
        above
    })
}

/// VRM 1.0 with eyes, every kind of collider, a centre, and constraints that are listed before their sources.
pub fn lively() -> Glb {
    let mut file = vrm1();
    let strands = [[0.1, 0.1, 0.0], [-0.1, 0.1, 0.0], [0.0, 0.1, -0.1]]
        .map(|start| strand(&mut file, HEAD, start, [0.6 * start[0], -0.06, 0.6 * start[2]]));
    let joints = |strand: usize, gravity: f32| {
        strands[strand].map(|node| json!({"node": node, "hitRadius": 0.01, "stiffness": 0.7, "gravityPower": gravity, "dragForce": 0.3}))
    };
    let extended = |shape: Value| json!({"node": HEAD, "extensions": {"VRMC_springBone_extended_collider": {"specVersion": "1.0", "shape": shape}}});
    file.json["extensions"]["VRMC_springBone"] = json!({
        "specVersion": "1.0",
        "colliders": [
            {"node": HEAD, "shape": {"sphere": {"offset": [0.12, -0.06, 0.0], "radius": 0.08}}},
            {"node": 2, "shape": {"capsule": {"offset": [-0.14, 0.21, -0.2], "tail": [-0.14, 0.21, 0.2], "radius": 0.07}}},
            extended(json!({"plane": {"offset": [0.0, -0.1, 0.0], "normal": [0.0, 1.0, 0.0]}})),
            extended(json!({"sphere": {"radius": 0.31, "inside": true}})),
        ],
        "colliderGroups": [{"colliders": [0, 1]}, {"colliders": [2, 3]}],
        "springs": [
            {"joints": joints(0, 0.5), "colliderGroups": [0]},
            {"joints": joints(1, 0.5), "colliderGroups": [0], "center": HIPS},
            {"joints": joints(2, 0.4), "colliderGroups": [1]},
        ],
    });

    let (tilt, first) = (Quat::from_rotation_z(0.5).to_array(), strands[2][3] + 1);
    for (parent, constraint) in [
        (HIPS, json!({"aim": {"source": first + 3, "aimAxis": "NegativeY", "weight": 0.8}})),
        (HIPS, json!({"roll": {"source": first + 2, "rollAxis": "Y", "weight": 0.5}})),
        (LEFT_HAND, json!({"rotation": {"source": HEAD}})),
        (first + 2, json!({"rotation": {"source": HEAD, "weight": 0.3}})),
    ] {
        let extension = json!({"VRMC_node_constraint": {"specVersion": "1.0", "constraint": constraint}});
        file.node(Some(parent), json!({"translation": [0.2, 0.1, 0.1], "rotation": tilt, "extensions": extension}));
    }

    let eyes = [0.03, -0.03].map(|x| file.node(Some(HEAD), json!({"translation": [x, 0.07, 0.08], "rotation": tilt})));
    let (vrm, range) = (
        &mut file.json["extensions"]["VRMC_vrm"],
        |input: u8, output: u8| json!({"inputMaxValue": input, "outputScale": output}),
    );
    ["leftEye", "rightEye"]
        .into_iter()
        .zip(eyes)
        .for_each(|(name, node)| vrm["humanoid"]["humanBones"][name] = json!({"node": node}));
    vrm["meta"] = json!({"licenseUrl": "https://vrm.dev/licenses/1.0/"});
    vrm["expressions"] = json!({"preset": {}});
    vrm["lookAt"] = json!({
        "type": "bone", "offsetFromHeadBone": [0.0, 0.07, 0.09],
        "rangeMapHorizontalInner": range(60, 20), "rangeMapHorizontalOuter": range(20, 30),
        "rangeMapVerticalDown": range(45, 25), "rangeMapVerticalUp": range(45, 25),
    });
    file.json["extensionsUsed"] =
        json!(["VRMC_vrm", "VRMC_springBone", "VRMC_springBone_extended_collider", "VRMC_node_constraint"]);
    file
}

/// VRM 0.x with a spring, a collider, and gaze by expressions.
fn lively_old() -> Glb {
    let mut file = vrm0();
    let strand = strand(&mut file, HEAD, [0.05, 0.1, 0.1], [0.02, -0.06, 0.05]);
    let (vrm, range) = (&mut file.json["extensions"]["VRM"], |input: u8| json!({"xRange": input, "yRange": 0.8}));
    vrm["meta"] = json!({"title": "Square"});
    vrm["secondaryAnimation"] = json!({
        "colliderGroups": [{"node": HEAD, "colliders": [{"offset": {"x": 0.08, "y": -0.1, "z": -0.14}, "radius": 0.07}]}],
        "boneGroups": [{"bones": [strand[0]], "colliderGroups": [0], "stiffiness": 0.6, "dragForce": 0.5, "hitRadius": 0.02, "center": -1, "gravityPower": 0.4, "gravityDir": {"x": 0, "y": -1, "z": 0}}],
    });
    let looks = ["lookup", "lookdown", "lookleft", "lookright"]
        .map(|name| json!({"name": name, "presetName": name, "binds": [{"mesh": 0, "index": 0, "weight": 100}]}));
    vrm["blendShapeMaster"] = json!({"blendShapeGroups": looks});
    vrm["firstPerson"] = json!({
        "lookAtTypeName": "BlendShape", "firstPersonBoneOffset": {"x": 0, "y": 0.06, "z": 0.08},
        "lookAtHorizontalInner": range(10), "lookAtHorizontalOuter": range(50), "lookAtVerticalDown": range(70), "lookAtVerticalUp": range(30),
    });
    file
}

fn compare(name: &str, model: &Model) {
    let reference = &serde_json::from_str::<Value>(include_str!("three_vrm.json")).unwrap()[name];
    let [driven, watched]: [Vec<usize>; 2] =
        ["driven", "watched"].map(|key| serde_json::from_value(reference[key].clone()).unwrap());
    let mut solo = Solo::new(model);
    let at_rest: Vec<Quat> =
        watched.iter().map(|&node| Quat::from_array(solo.avatar().bone(node).unwrap().rotation)).collect();
    solo.world.update(0.0).unwrap();
    let mut worst = [0.0_f32; 2];
    for frame in 1..=60 {
        let wave = 1.0 - (frame as f32 / 60.0 * 4.0).cos();
        let (root, heading) = (vec3(0.06, 0.01, -0.04) * wave, Quat::from_rotation_y(0.15 * wave));
        solo.avatar().set_root(root.into(), heading.into()).unwrap();
        solo.avatar().set_gaze(Gaze::Target([3.0 - 2.0 * wave, 2.5 - 1.5 * wave, 3.0])).unwrap();
        solo.world.solve(1.0 / 60.0).unwrap();
        for &node in &driven {
            let mut bone = solo.avatar().bone(node).unwrap();
            bone.rotation =
                (Quat::from_axis_angle(vec3(1.0, 2.0, 2.0) / 3.0, 0.2 * wave) * Quat::from_array(bone.rotation)).into();
            solo.avatar().override_bone(node, &bone).unwrap();
        }
        solo.world.finish();

        let Some(expected) = reference["frames"].get(frame.to_string()) else { continue };
        let poses: Vec<[f32; 7]> = serde_json::from_value(expected["poses"].clone()).unwrap();
        for ((&node, rest), pose) in watched.iter().zip(&at_rest).zip(poses) {
            let bone = solo.avatar().bone(node).unwrap();
            let rotation_error = heading
                * Quat::from_array(bone.rotation)
                * rest.inverse()
                * Quat::from_slice(&pose[3..]).normalize().inverse();
            worst[0] =
                worst[0].max(1e3 * (root + heading * Vec3::from(bone.translation)).distance(Vec3::from_slice(&pose)));
            worst[1] = worst[1].max(2.0 * rotation_error.xyz().length().to_degrees());
        }
        let snapshot = solo.world.snapshot();
        for (index, look) in ["lookUp", "lookDown", "lookLeft", "lookRight"].into_iter().enumerate() {
            let weight = model
                .find_expression(look)
                .map_or(0.0, |look| snapshot.avatar(solo.id).unwrap().expression_weights()[look]);
            assert_close(weight, expected["looks"][index].as_f64().unwrap() as f32, 1e-3);
        }
    }
    println!("{name}: {} nodes are within {} mm and {} degrees", watched.len(), worst[0], worst[1]);
    assert!(!watched.is_empty() && worst[0] < 1.0 && worst[1] < 0.1);
}

#[test]
fn generated_files_move_as_in_three_vrm() {
    let files = [("lively.vrm", lively()), ("lively_old.vrm", lively_old())];
    if let Some(folder) = std::env::var_os("AETHER_WRITE_SCENES") {
        files.iter().for_each(|(name, file)| std::fs::write(Path::new(&folder).join(name), file.to_bytes()).unwrap());
    }
    for (name, file) in files {
        compare(name, &load(&file.model().to_aavatar()).unwrap());
    }
}

/// Loads a file with its gaze curves disabled, because three-vrm ignores them.
fn without_gaze_curves(path: &Path) -> Model {
    let mut bytes = std::fs::read(path).unwrap();
    while let Some(start) = bytes.windows(7).position(|word| word == b"\"curve\"") {
        bytes[start + 1] = b'_';
    }
    load(&bytes).unwrap()
}

#[test]
fn real_files_move_as_in_three_vrm() {
    let Some(folder) = data("avatars") else { return };
    for name in [
        "vrm0/godette.vrm",
        "vrm1/godette_reexport.vrm",
        "glb/constraint_cubes.gltf",
        "glb/spring_inside_collider.gltf",
        "glb/spring_plane_collider.gltf",
    ] {
        let path = folder.join(name);
        let model = if name.starts_with("vrm0") { without_gaze_curves(&path) } else { load_path(&path) };
        compare(name.rsplit('/').next().unwrap(), &model);
    }
}
