//! What real exporters write, one kind to a test.

use aether_avatar::*;
use glam::{Mat4, Quat, Vec3};
use serde_json::{Value, json};

use crate::support::*;

fn vector(json: &Value) -> [f32; 3] {
    serde_json::from_value(json.clone()).unwrap()
}

fn old(key: &str, section: Value) -> Glb {
    vrm0().with(|file| file.json["extensions"]["VRM"][key] = section)
}

fn expression_names(model: &Model) -> Vec<&str> {
    model.expressions().iter().map(|expression| expression.name.as_str()).collect()
}

#[test]
fn vrm0_is_turned_to_face_as_vrm1_does() {
    for file in [vrm0(), vrm1()] {
        let mut solo = Solo::new(&file.model());
        assert_near(solo.position(HumanBone::LeftHand), [0.72, 1.4, 0.0], 1e-6);
        assert_near(solo.vertices()[3].position, SQUARE[3], 1e-6);
        assert_near(solo.vertices()[3].normal, Vec3::Z, 1e-6);
    }
}

#[test]
fn vrm0_collider_offsets_and_gravity_are_mirrored() {
    let springs = json!({
        "colliderGroups": [{"node": HEAD, "colliders": [{"offset": {"x": 0.1, "y": 0.2, "z": 0.3}, "radius": 0.1}]}],
        "boneGroups": [{"bones": [LEFT_HAND], "gravityDir": {"x": 0.6, "y": 0, "z": 0.8}, "gravityPower": 1}],
    });
    let springs = &manifest(&old("secondaryAnimation", springs).model())["springs"];
    assert_near(vector(&springs["colliders"][0]["offset"]), [-0.1, 0.2, 0.3], 1e-6);
    assert_near(vector(&springs["springs"][0]["joints"][0]["gravity"]), [-0.6, 0.0, 0.8], 1e-6);
}

#[test]
fn vrm0_bind_is_a_percentage_for_every_node_with_its_mesh() {
    let binds = json!([{"mesh": 0, "index": 0, "weight": 40}, {"mesh": 0, "index": 9}, {"mesh": 5, "index": 0}]);
    let mut file = old("blendShapeMaster", json!({"blendShapeGroups": [{"name": "Smirk", "binds": binds}]}));
    file.node(None, json!({"mesh": 0, "skin": 0}));
    let mut solo = Solo::new(&file.model());
    solo.express("Smirk", 1.0);
    for first in [0, 4] {
        assert_near(solo.vertices()[first].position, [0.0, 1.48, 0.1], 1e-6);
    }
}

#[test]
fn vrm0_presets_take_their_new_names() {
    let presets = ["a", "i", "u", "e", "o", "joy", "sorrow", "fun", "blink_l", "blink_r"];
    let mut groups: Vec<_> = presets.map(|preset| json!({"name": "Anything", "presetName": preset})).into();
    groups.push(json!({"name": "ANGRY", "presetName": "unknown"}));
    let model = old("blendShapeMaster", json!({"blendShapeGroups": groups})).model();
    let renamed = ["aa", "ih", "ou", "ee", "oh", "happy", "sad", "relaxed", "blinkLeft", "blinkRight", "angry"];
    assert_eq!(expression_names(&model), renamed);
}

#[test]
fn old_thumb_names_move_up_a_bone_in_vrm0_and_in_the_beta() {
    let (mut old, mut beta) = (vrm0(), vrm1());
    beta.json["extensions"]["VRMC_vrm"]["specVersion"] = "1.0-beta".into();
    let mut parent = LEFT_HAND;
    for name in ["leftThumbProximal", "leftThumbIntermediate", "leftThumbDistal"] {
        old.node(Some(parent), json!({}));
        parent = beta.node(Some(parent), json!({}));
        append(&mut old.json["extensions"]["VRM"]["humanoid"]["humanBones"], json!({"bone": name, "node": parent}));
        beta.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][name] = json!({"node": parent});
    }
    for model in [old.model(), beta.model()] {
        let thumb = [HumanBone::LeftThumbMetacarpal, HumanBone::LeftThumbProximal, HumanBone::LeftThumbDistal];
        assert_eq!(thumb.map(|bone| model.human_bone(bone)), [1, 2, 3].map(|step| Some(FACE + step)));
    }
}

#[test]
fn minus_one_means_absent() {
    let springs = json!({
        "colliderGroups": [{"node": -1, "colliders": [{"radius": 1}]}],
        "boneGroups": [{"bones": [-1, LEFT_HAND], "center": -1, "colliderGroups": [-1, 0]}],
    });
    let mut file = old("secondaryAnimation", springs);
    let vrm = &mut file.json["extensions"]["VRM"];
    append(&mut vrm["humanoid"]["humanBones"], json!({"bone": "jaw", "node": -1}));
    (vrm["meta"], vrm["firstPerson"]) = (json!({"texture": -1}), json!({"firstPersonBone": -1}));
    file.primitive()["material"] = json!(-1);
    file.primitive()["targets"][0]["NORMAL"] = json!(-1);
    file.json["nodes"][HEAD]["mesh"] = json!(-1);
    let model = file.model();
    assert_eq!(
        (model.human_bone(HumanBone::Jaw), model.meta().thumbnail, model.submeshes()[0].material),
        (None, None, None)
    );
    assert_eq!([Metric::SpringJoints, Metric::CollisionChecks].map(|metric| model.stats().get(metric)), [1, 0]);
    assert_eq!(model.warnings(), [""; 0]);
}

#[test]
fn primitives_that_share_vertices_count_them_once() {
    let mut file = figure();
    file.json["materials"] = json!([{}, {}]);
    let mut second = file.primitive().clone();
    second["material"] = json!(1);
    append(&mut file.json["meshes"][0]["primitives"], second);
    let model = file.model();
    let counts = [Metric::Vertices, Metric::Triangles, Metric::MaterialSlots, Metric::MorphDeltas];
    assert_eq!(counts.map(|metric| model.stats().get(metric)), [4, 4, 2, 1]);
}

#[test]
fn morph_names_are_found_in_each_of_their_homes_in_order() {
    let mut file = figure();
    file.primitive()["extras"] = json!({"targetNames": ["primitive"]});
    file.primitive()["targets"][0]["extra"] = json!({"targetName": "target"});
    let name = |file: &Glb| file.model().morphs()[0].name.clone();
    assert_eq!(name(&file), "open");
    remove(&mut file.json["meshes"][0], "extras");
    assert_eq!(name(&file), "primitive");
    remove(file.primitive(), "extras");
    assert_eq!(name(&file), "target");
    remove(&mut file.primitive()["targets"][0], "extra");
    assert_eq!(name(&file), "0");
}

#[test]
fn morph_targets_that_are_missing_or_empty_move_nothing() {
    let mut file = figure();
    let mut fuller = file.primitive().clone();
    fuller["targets"] = json!([{}, fuller["targets"][0]]);
    append(&mut file.json["meshes"][0]["primitives"], fuller);
    let model = file.model();
    let moved = |morph: &Morph| morph.deltas.clone().map(|delta| model.morph_deltas()[delta as usize].vertex).collect();
    assert_eq!(model.morphs().iter().map(moved).collect::<Vec<Vec<_>>>(), [[0], [4]]);
}

#[test]
fn sparse_accessors_replace_zeros_or_their_base() {
    let mut file = figure();
    let (indices, values) = (file.view(&[2]), file.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 0.5])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let target = file.push("accessors", json!({"componentType": 5126, "count": 4, "type": "VEC3", "sparse": sparse}));
    file.primitive()["targets"][0]["POSITION"] = target.into();
    file.attribute("POSITION", &SQUARE)["sparse"] = sparse;
    let mut solo = Solo::new(&file.model());
    solo.express("open", 1.0);
    for (vertex, expected) in solo.vertices().iter().zip([SQUARE[0], SQUARE[1], [0.0, 0.0, 1.0], SQUARE[3]]) {
        assert_near(vertex.position, expected, 1e-6);
    }
}

#[test]
fn weights_are_normalised_and_zeros_go_to_the_first_joint() {
    let mut file = figure();
    file.attribute("JOINTS_0", &[[3_u16, 4, 0, 0]; 4]);
    let check = |file: &Glb| {
        let model = file.model();
        let [uneven, zero, ..] = model.vertices() else { panic!() };
        assert_eq!((&uneven.bone_indices[..2], zero.bone_indices[0], zero.bone_weights[0]), (&[4, 3][..], 3, 1.0));
        assert_near(Vec3::from_slice(&uneven.bone_weights), [0.75, 0.25, 0.0], 1e-6);
    };
    file.attribute("WEIGHTS_0", &[[0.5_f32, 1.5, 0.0, 0.0], [0.0; 4], [0.0; 4], [0.0; 4]]);
    check(&file);
    file.attribute("WEIGHTS_0", &[[50_u8, 150, 0, 0], [0; 4], [0; 4], [0; 4]])["normalized"] = true.into();
    check(&file);
    file.attribute("WEIGHTS_0", &[[9_000_u16, 27_000, 0, 0], [0; 4], [0; 4], [0; 4]])["normalized"] = true.into();
    check(&file);
}

#[test]
fn of_eight_joints_the_largest_four_are_kept_with_a_warning() {
    let mut file = figure();
    file.attribute("JOINTS_0", &[[0_u8, 1, 2, 3]; 4]);
    file.attribute("WEIGHTS_0", &[[0.05_f32, 0.24, 0.05, 0.08]; 4]);
    file.attribute("JOINTS_1", &[[4_u8, 5, 6, 7]; 4]);
    file.attribute("WEIGHTS_1", &[[0.32_f32, 0.05, 0.16, 0.05]; 4]);
    let model = file.model();
    assert_eq!(model.vertices()[0].bone_indices, [4, 1, 6, 3]);
    assert_near(Vec3::from_slice(&model.vertices()[0].bone_weights), [0.4, 0.3, 0.2], 1e-6);
    assert!(model.warnings()[0].contains("more than four joints"));
}

/// Where the left hand goes when a clip of the plain figure raises its arm straight up.
fn raised_hand(file: &Glb) -> Vec3 {
    let up = Quat::from_rotation_z(std::f32::consts::FRAC_PI_2).to_array();
    let clip = figure().with(|file| file.animate((LEFT_UPPER_ARM, "rotation"), "STEP", &[0.0], &[up]));
    let mut solo = Solo::new(&file.model());
    solo.avatar().set_clip(&clip.model(), 0, 0.0).unwrap();
    solo.position(HumanBone::LeftHand)
}

#[test]
fn rest_rotations_and_scale_do_not_change_a_retargeted_pose() {
    let mut file = vrm1();
    let odd = Quat::from_euler(glam::EulerRot::XYZ, 0.7, -1.9, 0.4);
    for (node, offset) in [(LEFT_UPPER_ARM + 1, 0.28), (LEFT_HAND, 0.26)] {
        file.json["nodes"][node]["translation"] = json!((odd.inverse() * Vec3::X * offset / 4.0).to_array());
    }
    file.json["nodes"][LEFT_UPPER_ARM]["rotation"] = json!(odd.to_array());
    file.json["nodes"][LEFT_UPPER_ARM]["scale"] = json!([4, 4, 4]);
    assert_near(raised_hand(&file), [0.18, 1.94, 0.0], 1e-5);
}

#[test]
fn non_uniform_scale_is_skinned_alike_by_both_methods() {
    let model = vrm1().with(|file| file.json["nodes"][HEAD]["scale"] = json!([2, 1, 3])).model();
    for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
        let mut solo = Solo::with(&model, |config| config.skinning.method = method);
        assert_near(solo.vertices()[3].position, [0.4, 1.7, 0.3], 1e-5);
    }
}

#[test]
fn optional_bones_may_be_absent_with_other_nodes_between_the_rest() {
    let mut file = vrm1();
    for bone in ["chest", "neck", "leftShoulder", "rightShoulder"] {
        remove(&mut file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"], bone);
    }
    assert_near(raised_hand(&file), [0.18, 1.94, 0.0], 1e-5);
    file.json["nodes"][HIPS]["translation"] = json!([0, 0.095, 0]);
    file.json["nodes"][HIPS]["scale"] = json!([0.1, 0.1, 0.1]);
    assert_near(raised_hand(&file), [0.018, 0.194, 0.0], 1e-5);
}

#[test]
fn skins_rigid_meshes_and_node_order_follow_the_gltf_rules() {
    let mut file = figure();
    // The rest pose is not the bind pose, and a skinned node's own transform does not count.
    file.json["nodes"][HEAD]["translation"] = json!([0.5, 0.1, 0]);
    file.json["nodes"][FACE]["translation"] = json!([9, 9, 9]);
    // A second skin has the same nodes with no inverse bind matrices, and a third binds the head as the first does.
    let unbound = file.push("skins", json!({"joints": [0, 1, 2, 3, HEAD]}));
    let binds = file.accessor(&[Mat4::from_translation(Vec3::Y * -1.55).to_cols_array(); 5]);
    let same = file.push("skins", json!({"joints": [HEAD, HEAD, HEAD, HEAD, HEAD], "inverseBindMatrices": binds}));
    file.node(None, json!({"name": "head", "mesh": 0, "skin": unbound}));
    file.node(None, json!({"name": "head", "mesh": 0, "skin": same}));
    file.node(Some(LEFT_HAND), json!({"mesh": 0, "scale": [-1, 1, 1]}));
    // The last node is the parent of the first.
    file.json["scenes"][0]["nodes"][0] =
        file.push("nodes", json!({"children": [HIPS], "translation": [0, 0, 1]})).into();

    let model = file.model();
    let vertices = Solo::new(&model).vertices();
    for (mesh, expected) in
        [[0.7, 1.7, 1.1], [0.7, 3.25, 1.1], [0.7, 1.7, 1.1], [0.52, 3.1, 1.1]].into_iter().enumerate()
    {
        assert_near(vertices[4 * mesh + 3].position, expected, 1e-5);
    }
    assert_eq!(model.joints().iter().filter(|joint| joint.bone as usize == HEAD).count(), 2);
    assert_eq!(model.indices()[18..21], [12, 14, 13], "a mirrored mesh keeps its front");
}

#[test]
fn springs_swing_each_node_once_and_end_as_their_version_says() {
    let mut old =
        old("secondaryAnimation", json!({"boneGroups": [{"bones": [LEFT_UPPER_ARM]}, {"bones": [LEFT_HAND]}]}));
    old.node(Some(LEFT_UPPER_ARM), json!({"translation": [0, -0.1, 0]}));
    let mut new = vrm1();
    let chain = json!({"joints": [{"node": LEFT_UPPER_ARM}, {"node": LEFT_UPPER_ARM + 1}, {"node": LEFT_HAND}]});
    new.json["extensions"]["VRMC_springBone"] = json!({"springs": [chain, chain]});
    for (file, tails) in [
        (old, &[[0.28, 0.0, 0.0], [0.26, 0.0, 0.0], [0.07, 0.0, 0.0], [0.0, -0.07, 0.0]][..]),
        (new, &[[0.28, 0.0, 0.0], [0.26, 0.0, 0.0]]),
    ] {
        let model = file.model();
        assert_eq!(model.stats().get(Metric::SpringJoints), tails.len() as u64);
        for (joint, tail) in tails.iter().enumerate() {
            assert_near(vector(&manifest(&model)["springs"]["springs"][0]["joints"][joint]["tail"]), *tail, 1e-6);
        }
    }
}

#[test]
fn loose_vrm0_json_takes_defaults() {
    let groups =
        json!([{}, {"bones": null}, {"bones": [LEFT_HAND], "stiffiness": 2.5, "dragForce": "much", "extra": 1}]);
    let mut file = old("secondaryAnimation", json!({"boneGroups": groups, "colliderGroups": {}}));
    file.json["extensionUsed"] = json!(["VRM"]);
    let vrm = &mut file.json["extensions"]["VRM"];
    vrm["meta"] = json!({"title": 7, "violentUssageName": "Allow", "sexualUsageName": "Allow"});
    vrm["firstPerson"] = json!({"lookAtHorizontalInner": {"curve": [0, 0, 0, 1, 1, 1, 1, 0, 0, 0, 0, 0], "xRange": 0}});
    (vrm["blendShapeMaster"], vrm["materialProperties"]) = (json!([]), json!([{}, null]));
    let model = file.model();
    let (terms, joint) = (model.meta().terms.unwrap(), &manifest(&model)["springs"]["springs"][0]["joints"][0]);
    assert!(terms.allows_violence && terms.allows_sexual_use && !terms.allows_redistribution);
    assert_eq!((&joint["stiffness"], &joint["drag"]), (&json!(2.5), &json!(0.4)));
}

#[test]
fn extension_objects_decide_and_the_lists_do_not() {
    let old = vrm0().with(|file| file.json["extensionsUsed"] = json!(["VRMC_vrm", "VRMC_materials_mtoon"]));
    assert_near(old.model().vertices()[3].position, SQUARE[3], 1e-6);

    let mut new = vrm1();
    new.json["extensionsRequired"] = json!(["VRMC_vrm"]);
    let plane = json!({"VRMC_springBone_extended_collider": {"shape": {"plane": {"offset": [0, 0.5, 0]}}}});
    new.json["extensions"]["VRMC_springBone"] = json!({"colliders": [{"node": HEAD, "extensions": plane}]});
    assert_eq!(vector(&manifest(&new.model())["springs"]["colliders"][0]["offset"]), [0.0, 0.5, 0.0]);
}

#[test]
fn visemes_find_morphs_that_no_expression_binds() {
    for (name, viseme) in [
        ("viseme_aa", Viseme::Aa),
        ("vrc_v_PP", Viseme::Pp),
        ("V_TH", Viseme::Th),
        ("Body.blendShape1.vrc_v_th", Viseme::Th),
    ] {
        let model = vrm0().with(|file| file.json["meshes"][0]["extras"]["targetNames"] = json!([name])).model();
        let mut solo = Solo::new(&model);
        solo.avatar().set_visemes(&viseme.into());
        assert_eq!(solo.morphs(10.0), [(name.to_owned(), 1.0)]);
    }
}

#[test]
fn normals_are_normalised_and_what_is_absent_is_generated() {
    let mut file = figure();
    file.attribute("NORMAL", &[[0.0_f32, 3.0, 4.0], [0.0; 3], [f32::NAN; 3], [0.0; 3]]);
    let normals = |file: &Glb| file.model().vertices().iter().map(|vertex| vertex.normal).collect::<Vec<_>>();
    assert_near(normals(&file)[0], [0.0, 0.6, 0.8], 1e-6);
    assert_eq!(normals(&file)[1..], [[0.0, 0.0, 1.0]; 3]);

    remove(&mut file.primitive()["attributes"], "NORMAL");
    remove(file.primitive(), "indices");
    assert_eq!(file.model().indices(), [0, 1, 2]);
    file.primitive()["mode"] = json!(5);
    assert_eq!(normals(&file), [[0.0, 0.0, 1.0]; 4], "both triangles of a strip face forward");
}
