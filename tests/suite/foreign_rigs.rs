//! Rigs that are not a tidy humanoid in a T-pose: what is mapped, what is straightened, and the warnings.

use std::f32::consts::{FRAC_PI_2, PI};

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3};
use serde_json::json;

use crate::clips::BVH;
use crate::support::*;

const LEFT_LOWER_ARM: usize = LEFT_UPPER_ARM + 1;
const RIGHT_UPPER_ARM: usize = 13;
const LEFT_UPPER_LEG: usize = 9;
const RIGHT_UPPER_LEG: usize = 16;

fn name(model: &Model, bone: HumanBone) -> &str {
    model.human_bone(bone).map_or("", |index| &model.bones()[index].name)
}

/// Adds a chain of bones, each given as its name and its offset along X from its parent.
fn add_run(file: &mut Glb, parent: usize, bones: &[(&str, f32)]) {
    bones
        .iter()
        .fold(parent, |parent, (name, x)| file.node(Some(parent), json!({"name": name, "translation": [x, 0, 0]})));
}

/// The figure with these bones as its left arm, below its collarbone.
fn with_arm(bones: &[(&str, f32)]) -> Model {
    let mut file = figure();
    (LEFT_UPPER_ARM..=LEFT_HAND).for_each(|node| file.json["nodes"][node]["name"] = "Ribbon".into());
    file.json["nodes"][LEFT_UPPER_ARM]["translation"] = json!([0, 0, 0]);
    file.json["nodes"][LEFT_LOWER_ARM]["translation"] = json!([0, 0, 0]);
    file.json["nodes"][LEFT_HAND]["translation"] = json!([0, 0, 0]);
    add_run(&mut file, LEFT_UPPER_ARM - 1, bones);
    file.model()
}

fn arm(model: &Model) -> [&str; 3] {
    [LeftUpperArm, LeftLowerArm, LeftHand].map(|bone| name(model, bone))
}

/// The positions of the hands, half a second into [`BVH`].
fn hands(model: &Model) -> [Vec3; 2] {
    let mut solo = Solo::new(model);
    solo.avatar().set_clip(&load(BVH.as_bytes()).unwrap(), 0, 0.5).unwrap();
    [LeftHand, RightHand].map(|hand| solo.position(hand))
}

#[track_caller]
fn assert_straightened(model: &Model, warning: &str) {
    hands(model).into_iter().zip(hands(&figure().model())).for_each(|(found, wanted)| assert_near(found, wanted, 1e-3));
    assert_warned(model, warning);
}

fn set_rotation(file: &mut Glb, node: usize, rotation: Quat) {
    file.json["nodes"][node]["rotation"] = json!(rotation.to_array());
}

#[test]
fn split_limb_is_mapped_by_the_first_of_each_half() {
    let bones = [
        ("upperarm01.L", 0.14),
        ("upperarm02.L", 0.1),
        ("lowerarm01.L", 0.18),
        ("lowerarm02.L", 0.13),
        ("wrist.L", 0.13),
    ];
    assert_eq!(arm(&with_arm(&bones)), ["upperarm01.L", "lowerarm01.L", "wrist.L"]);
}

#[test]
fn bones_that_only_link_two_joints_are_passed_over() {
    let model = with_arm(&[("__UpArm_L", 0.05), ("UpArm_L", 0.09), ("LoArm_L", 0.28), ("Hand_L", 0.26)]);
    assert_eq!(arm(&model), ["UpArm_L", "LoArm_L", "Hand_L"]);
}

#[test]
fn unknown_or_misleading_word_costs_no_bone() {
    assert_eq!(arm(&with_arm(&[("LeftArm", 0.14), ("Cubit", 0.28), ("LeftHand", 0.26)]))[1], "Cubit");
    assert_eq!(
        name(&figure().with(|file| file.json["nodes"][2]["name"] = "SpineMid".into()).model(), Chest),
        "SpineMid"
    );
}

#[test]
fn skeleton_that_lies_outside_its_skin_is_a_warning() {
    let file = figure().with(|file| _ = file.attribute("POSITION", &SQUARE.map(|[x, y, z]| [x, z, y])));
    assert_warned(&file.model(), "outside its skin");
}

#[test]
fn arm_with_no_hand_keeps_its_two_bones_with_a_warning() {
    let model = with_arm(&[("LeftArm", 0.14), ("LeftForeArm", 0.28)]);
    assert_eq!(arm(&model), ["LeftArm", "LeftForeArm", ""]);
    assert_warned(&model, "no bone was found for leftHand");
}

#[test]
fn names_that_fight_the_proportions_make_an_unsure_map() {
    assert_warned(&with_arm(&[("LeftArm", 0.14), ("LeftForeArm", 0.28), ("LeftHand", 0.07)]), "--bone");
}

#[test]
fn fingers_start_past_the_palm_and_may_be_numbered() {
    let mut file = figure();
    add_run(&mut file, LEFT_HAND, &[("index0_l", 0.02), ("index1_l", 0.07), ("index2_l", 0.04), ("index3_l", 0.02)]);
    let model = file.model();
    assert_eq!([LeftIndexProximal, LeftIndexDistal].map(|bone| name(&model, bone)), ["index1_l", "index3_l"]);

    let mut file = figure();
    add_run(&mut file, LEFT_HAND, &[("L Finger0", 0.03), ("L Finger01", 0.03), ("L Finger02", 0.02)]);
    add_run(&mut file, LEFT_HAND, &[("L Finger1", 0.09), ("L Finger11", 0.04), ("L Finger12", 0.02)]);
    let model = file.model();
    assert_eq!([LeftThumbMetacarpal, LeftIndexDistal].map(|bone| name(&model, bone)), ["L Finger0", "L Finger12"]);
}

#[test]
fn skeleton_that_carries_skin_wins_over_one_that_does_not() {
    let mut file = figure();
    file.attribute("JOINTS_0", &[HEAD, LEFT_UPPER_ARM, LEFT_LOWER_ARM, LEFT_HAND].map(|joint| [joint as u8, 0, 0, 0]));
    let twin = [("ORG-shoulder.L", 0.04), ("ORG-upper_arm.L", 0.14), ("ORG-forearm.L", 0.28), ("ORG-hand.L", 0.26)];
    add_run(&mut file, 2, &[&twin[..], &[("ORG-hand.L.001", 0.05)]].concat());
    assert_eq!(arm(&file.model()), ["leftUpperArm", "leftLowerArm", "leftHand"]);
}

#[test]
fn rig_with_no_names_is_mapped_by_its_shape_with_a_warning() {
    let mut file = figure();
    let limbs = [LEFT_UPPER_ARM, RIGHT_UPPER_ARM, LEFT_UPPER_LEG, RIGHT_UPPER_LEG];
    file.attribute("JOINTS_0", &limbs.map(|joint| [joint as u8, 0, 0, 0]));
    (0..FACE).for_each(|node| file.json["nodes"][node]["name"] = format!("Bone.{node:03}").into());
    let model = file.model();
    let found = [Hips, Head, LeftUpperArm, LeftHand, RightUpperLeg].map(|bone| model.human_bone(bone));
    assert_eq!(found, [HIPS, HEAD, LEFT_UPPER_ARM, LEFT_HAND, RIGHT_UPPER_LEG].map(Some));
    assert_warned(&model, "shape alone");
}

#[test]
fn animal_is_no_humanoid_unless_the_host_says_so() {
    let mut file = figure();
    remove(&mut file.json["skins"][0], "inverseBindMatrices");
    set_rotation(&mut file, HIPS, Quat::from_rotation_x(FRAC_PI_2));
    for leg in [LEFT_UPPER_LEG, RIGHT_UPPER_LEG] {
        set_rotation(&mut file, leg, Quat::from_rotation_x(-FRAC_PI_2));
    }
    set_rotation(&mut file, LEFT_UPPER_ARM, Quat::from_rotation_y(-FRAC_PI_2));
    set_rotation(&mut file, RIGHT_UPPER_ARM, Quat::from_rotation_y(FRAC_PI_2));
    let model = file.model();
    assert_eq!(model.human_bone(Hips), None);
    assert_warned(&model, "animal");

    let mut options = LoadOptions::default();
    options.human_bones = &[(Hips, Some(0))];
    assert_eq!(Model::load(&file.to_bytes(), &options).unwrap().human_bone(Head), Some(HEAD));
}

#[test]
fn meshes_that_the_humanoid_does_not_move_are_a_warning() {
    let file = figure().with(|file| (0..2).for_each(|_| _ = file.node(None, json!({"mesh": 0}))));
    assert_warned(&file.model(), "most of its vertices");
}

#[test]
fn rig_that_was_saved_in_mid_pose_is_posed_from_its_bind_pose() {
    let mut file = figure();
    set_rotation(&mut file, 2, Quat::from_rotation_y(0.8));
    set_rotation(&mut file, LEFT_UPPER_ARM, Quat::from_rotation_y(-1.2) * Quat::from_rotation_x(1.0));
    set_rotation(&mut file, LEFT_LOWER_ARM, Quat::from_rotation_y(-1.5));
    set_rotation(&mut file, LEFT_UPPER_LEG, Quat::from_rotation_x(-1.0));
    assert_straightened(&file.model(), "mid-pose");
}

#[test]
fn vrm_that_faces_backward_or_rests_in_an_a_pose_is_straightened() {
    let mut backward = vrm1();
    set_rotation(&mut backward, HIPS, Quat::from_rotation_y(PI));
    assert_straightened(&backward.model(), "does not face forward");

    let mut drooping = vrm1();
    set_rotation(&mut drooping, LEFT_UPPER_ARM, Quat::from_rotation_z(-0.8));
    set_rotation(&mut drooping, RIGHT_UPPER_ARM, Quat::from_rotation_z(0.8));
    assert_straightened(&drooping.model(), "does not rest in a T-pose");
    assert_eq!(hands(&load(&drooping.model().to_aavatar()).unwrap()), hands(&drooping.model()));
}
