//! Finding the humanoid in rigs that declare none, and posing rigs that do not rest in a T.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3};

use crate::clips::BVH;
use crate::support::*;

const WORDS: [&str; 2] = ["Left", "Right"];
const LETTERS: [&str; 2] = ["L", "R"];

/// Names for [`person`]'s five trunk bones and the seven of each side. `%` stands for the side.
pub const CONVENTIONS: [(&str, [&str; 2]); 11] = [
    ("Hips Spine Spine1 Neck Head %Shoulder %Arm %ForeArm %Hand %UpLeg %Leg %Foot", WORDS),
    ("Hips Spine Chest Neck Head %Shoulder %UpperArm %LowerArm %Hand %UpperLeg %LowerLeg %Foot", WORDS),
    ("pelvis spine_01 spine_02 neck_01 head clavicle_% upperarm_% lowerarm_% hand_% thigh_% calf_% foot_%", LETTERS),
    (
        "spine spine.001 spine.002 spine.004 spine.006 shoulder.% upper_arm.% forearm.% hand.% thigh.% shin.% foot.%",
        LETTERS,
    ),
    (
        "J_Bip_C_Hips J_Bip_C_Spine J_Bip_C_Chest J_Bip_C_Neck J_Bip_C_Head J_Bip_%_Shoulder J_Bip_%_UpperArm J_Bip_%_LowerArm J_Bip_%_Hand J_Bip_%_UpperLeg J_Bip_%_LowerLeg J_Bip_%_Foot",
        LETTERS,
    ),
    ("Hips LowerBack Spine1 Neck Head %Shoulder %Arm %ForeArm %Hand %UpLeg %Leg %Foot", WORDS),
    ("Hips Chest Chest2 Neck Head %Collar %Shoulder %Elbow %Wrist %Hip %Knee %Ankle", WORDS),
    ("hip abdomen chest neck head %Collar %Shldr %ForeArm %Hand %Thigh %Shin %Foot", ["l", "r"]),
    ("root lowerback thorax lowerneck head %clavicle %humerus %radius %wrist %femur %tibia %foot", ["l", "r"]),
    ("下半身 上半身 上半身2 首 頭 %肩 %腕 %ひじ %手首 %足 %ひざ %足首", ["左", "右"]),
    ("pelvis waist torso neck skull %_collar %_shoulder %_elbow %_wrist %_hip %_knee %_ankle", ["l", "r"]),
];

pub fn bone_names(names: &str, sides: [&str; 2]) -> Vec<String> {
    let names: Vec<&str> = names.split(' ').collect();
    let limbs = sides.into_iter().flat_map(|side| names[5..].iter().map(move |name| name.replace('%', side)));
    names[..5].iter().map(|name| name.to_string()).chain(limbs).collect()
}

fn renamed(names: &str, sides: [&str; 2], restyle: impl Fn(&str) -> String) -> Glb {
    let mut file = figure();
    for (node, name) in bone_names(names, sides).into_iter().enumerate() {
        file.json["nodes"][node]["name"] = restyle(&name).into();
    }
    file
}

#[test]
fn each_convention_is_mapped_in_any_case_and_under_any_prefix() {
    let styles: [fn(&str) -> String; 9] = [
        str::to_owned,
        |name| format!("R2D2_{name}"),
        |name| format!("Bright_{name}"),
        |name| format!("Top_L_{name}"),
        str::to_uppercase,
        str::to_lowercase,
        |name| format!("mixamorig7:{name}"),
        |name| format!("Left Handed Armature|DEF-{name}"),
        |name| format!("Character1_{name}"),
    ];
    for ((names, sides), style) in CONVENTIONS.into_iter().flat_map(|names| styles.map(|style| (names, style))) {
        // Only the name of the hips shows that a prefix which looks like a side is not one.
        if !["hips", "pelvis"].iter().any(|hips| names.to_lowercase().starts_with(hips))
            && style("").starts_with(['R', 'B', 'T'])
        {
            continue;
        }
        let model = renamed(names, sides, style).model();
        for (node, name) in person().bone_names.iter().enumerate() {
            assert_eq!(model.human_bone(HumanBone::from_name(name).unwrap()), Some(node), "{name} in {}", style(names));
        }
    }
}

#[test]
fn fingers_are_found_and_twist_bones_and_controls_are_not() {
    let mut file = figure();
    let mut chain = |parent, names: &str| {
        names.split(' ').fold(parent, |above, name| {
            file.node(Some(above), serde_json::json!({"name": name, "translation": [0.02, 0, 0]}))
        })
    };
    chain(LEFT_UPPER_ARM, "upperarm_twist_01_l");
    chain(HIPS, "ik_hand_root ik_hand_l");
    let index = chain(LEFT_HAND, "index_metacarpal_l index_01_l index_02_l index_03_l");
    let thumb = chain(LEFT_HAND, "LeftHandThumb1 LeftHandThumb2 LeftHandThumb3 LeftHandThumb4");
    let model = file.model();
    let found = [LeftHand, LeftIndexProximal, LeftIndexDistal, LeftThumbMetacarpal, LeftThumbDistal]
        .map(|bone| model.human_bone(bone));
    assert_eq!(found, [LEFT_HAND, index - 2, index, thumb - 3, thumb - 1].map(Some));
}

#[test]
fn host_corrects_the_map() {
    let mut options = LoadOptions::default();
    options.human_bones = &[(UpperChest, Some(2)), (Neck, None)];
    let model = Model::load(&vrm1().to_bytes(), &options).unwrap();
    assert_eq!([UpperChest, Chest, Neck, Head].map(|bone| model.human_bone(bone)), [Some(2), None, None, Some(HEAD)]);
    options.human_bones = &[(Jaw, Some(99))];
    assert_refused(Model::load(&vrm1().to_bytes(), &options), ErrorKind::InvalidData, "jaw is node 99");
}

/// [`person`] with its arms lowered by `droop`, all turned by `heading`, and every bone's axes at random.
fn odd_rig(droop: f32, heading: Quat) -> Model {
    let (mut person, mut random) = (person(), fastrand::Rng::with_seed(5));
    for bone in &mut person.bones {
        let (position, side) = (Vec3::from(bone.position), bone.position[0].signum());
        let shoulder = Vec3::new(0.18 * side, 1.4, 0.0);
        let lowered = shoulder + Quat::from_rotation_z(-side * droop) * (position - shoulder);
        bone.position = (heading * if position.x.abs() > 0.2 { lowered } else { position }).into();
        bone.rotation = Quat::from_array([0; 4].map(|_| random.f32() - 0.5)).normalize().into();
    }
    Model::from_arrays(&rig_bones(&person), &[], &[], &LoadOptions::default()).unwrap()
}

#[test]
fn a_pose_odd_axes_and_another_heading_retarget_as_a_t_pose_does() {
    let clip = load(BVH.as_bytes()).unwrap();
    for (droop, heading) in [(0.0, 0.0), (0.8, 0.0), (1.4, std::f32::consts::PI)] {
        let mut solo = Solo::new(&odd_rig(droop, Quat::from_rotation_y(heading)));
        solo.avatar().set_clip(&clip, 0, 1.0).unwrap();
        assert_near(solo.position(LeftHand), [0.18, 1.94, 0.38], 1e-4);
        assert_near(solo.position(RightHand), [-0.72, 1.4, 0.38], 1e-4);
        assert_near(solo.position(LeftFoot), [0.09, 0.08, 0.38], 1e-4);
    }
}

#[test]
fn half_body_with_no_arms_or_legs_follows_head_and_hands() {
    let mut half = Skeleton::default();
    for (name, position, parent) in [
        ("Hips", [0.0, 0.0, 0.0], None),
        ("Spine", [0.0, 0.2, 0.0], Some(0)),
        ("Head", [0.0, 0.6, 0.0], Some(1)),
        ("LeftHand", [0.3, 0.1, 0.2], Some(1)),
        ("RightHand", [-0.3, 0.1, 0.2], Some(1)),
    ] {
        half.bones.push(Bone { position, rotation: IDENTITY, length: 0.1, parent });
        half.bone_names.push(name.into());
    }
    let mut solo = Solo::new(&Model::from_arrays(&rig_bones(&half), &[], &[], &LoadOptions::default()).unwrap());
    let targets = [[0.0, 1.6, 0.0], [0.9, 1.9, 0.3], [-0.2, 1.2, 0.3]];
    solo.avatar().set_tracking(&three_point(targets[0], targets[1], targets[2]));
    for (bone, target) in [Head, LeftHand, RightHand].into_iter().zip(targets) {
        assert_near(solo.position(bone), target, 1e-4);
    }
    assert_close(solo.position(Hips).y, 1.0, 0.03);
}

#[test]
fn toes_are_not_a_corrective_bone_of_the_ankle() {
    let (mut file, foot) = (figure(), figure().model().human_bone(HumanBone::LeftFoot));
    let [_, ball] = ["ankle_fwd_l", "ball_l"]
        .map(|name| file.node(foot, serde_json::json!({"name": name, "translation": [0, 0, 0.1]})));
    assert_eq!(file.model().human_bone(HumanBone::LeftToes), Some(ball));
}
