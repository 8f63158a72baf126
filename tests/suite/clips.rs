//! Clips from glTF, VRMA and BVH, on their own rig and on others.

use std::f32::consts::{FRAC_PI_2, PI};

use aether_avatar::*;
use glam::{Quat, Vec3};
use serde_json::json;

use crate::support::*;

/// A performer with hips 50 cm high, who in a second moves 20 cm forward and raises the left arm.
pub const BVH: &str = "HIERARCHY
ROOT Hips {
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Head { OFFSET 0 40 0 CHANNELS 0 End Site { OFFSET 0 9 0 } }
  JOINT LeftArm { OFFSET 10 30 0 CHANNELS 2 Zrotation Xrotation
    JOINT LeftForeArm { OFFSET 15 0 0 CHANNELS 0 JOINT LeftHand { OFFSET 15 0 0 CHANNELS 0 } } }
  JOINT RightArm { OFFSET -10 30 0 CHANNELS 0
    JOINT RightForeArm { OFFSET -15 0 0 CHANNELS 0 JOINT RightHand { OFFSET -15 0 0 CHANNELS 0 } } }
  JOINT LeftUpLeg { OFFSET 5 0 0 CHANNELS 0
    JOINT LeftLeg { OFFSET 0 -25 0 CHANNELS 0 JOINT LeftFoot { OFFSET 0 -23 0 CHANNELS 0 } } }
  JOINT RightUpLeg { OFFSET -5 0 0 CHANNELS 0
    JOINT RightLeg { OFFSET 0 -25 0 CHANNELS 0 JOINT RightFoot { OFFSET 0 -23 0 CHANNELS 0 } } }
}
MOTION
Frames: 2
Frame Time: 1.0
0 50 0 0 0 0 0 0
0 50 20 0 0 0 90 30
";

fn playing(model: &Model, source: &Model, time: f32) -> Solo {
    let mut solo = Solo::new(model);
    solo.avatar().set_clip(source, 0, time).unwrap();
    solo
}

#[test]
fn curves_are_step_linear_and_cubic_and_hold_beyond_their_ends() {
    let heights = |curve, keys: &[f32]| {
        let keys: Vec<_> = keys.iter().map(|&height| [0.0, height, 0.0]).collect();
        let model = figure().with(|file| file.animate((HIPS, "translation"), curve, &[1.0, 3.0], &keys)).model();
        assert_eq!((model.clips()[0].name.as_str(), model.clips()[0].duration), ("Wave", 3.0));
        [-5.0, 1.5, 3.0, 9.0].map(|time| playing(&model, &model, time).position(HumanBone::Hips).y)
    };
    assert_eq!(heights("STEP", &[1.0, 9.0]), [1.0, 1.0, 9.0, 9.0]);
    assert_eq!(heights("LINEAR", &[1.0, 9.0]), [1.0, 3.0, 9.0, 9.0]);
    // These slopes and values make the curve t³.
    assert_eq!(heights("CUBICSPLINE", &[0.0, 1.0, 3.0, 27.0, 27.0, 0.0]), [1.0, 3.375, 27.0, 27.0]);
}

#[test]
fn quantised_rotation_takes_the_short_way_at_an_even_pace() {
    let keys = [Quat::IDENTITY, -Quat::from_rotation_z(0.75 * PI)]
        .map(|key| key.to_array().map(|part| (part * 32_767.0) as i16));
    let model = figure().with(|file| file.animate((LEFT_UPPER_ARM, "rotation"), "LINEAR", &[0.0, 3.0], &keys)).model();
    assert_near(playing(&model, &model, 1.0).position(HumanBone::LeftHand), [0.18 + 0.3818, 1.4 + 0.3818, 0.0], 2e-4);
}

#[test]
fn own_clip_moves_morphs_until_it_is_cleared() {
    let model =
        figure().with(|file| file.animate((FACE, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0_f32], [0.5]])).model();
    let mut solo = playing(&model, &model, 0.5);
    assert_eq!(solo.morphs(0.0), [("open".to_owned(), 0.25)]);
    solo.avatar().clear_animation();
    assert_eq!(solo.morphs(0.0), []);
}

#[test]
fn clip_inside_a_vrm0_is_turned_with_it() {
    let model =
        vrm0().with(|file| file.animate((HIPS, "translation"), "STEP", &[0.0], &[[0.0_f32, 1.0, -2.0]])).model();
    assert_near(playing(&model, &model, 0.0).position(HumanBone::Hips), [0.0, 1.0, 2.0], 1e-6);
}

#[test]
fn vrma_drives_bones_and_expressions_and_scales_the_hips() {
    let mut file = vrm1();
    let mut extension = remove(&mut file.json["extensions"], "VRMC_vrm");
    let happy = file.node(None, json!({}));
    extension["expressions"] = json!({"preset": {"happy": {"node": happy}}});
    file.json["extensions"]["VRMC_vrm_animation"] = extension;
    file.animate((happy, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0_f32; 3], [1.0, 0.0, 0.0]]);
    file.animate((HIPS, "translation"), "STEP", &[0.0], &[[0.95_f32, 0.475, 0.0]]);
    file.animate((HIPS, "rotation"), "STEP", &[0.0], &[Quat::from_rotation_y(FRAC_PI_2).to_array()]);

    let mut still = Solo::new(&pip());
    let (hips, hand) = (still.position(HumanBone::Hips), still.position(HumanBone::LeftHand));
    still.express("happy", 0.25);
    let mut solo = playing(&pip(), &file.model(), 0.25);
    assert_near(solo.position(HumanBone::Hips), [hips.y, hips.y / 2.0, 0.0], 1e-5);
    assert_close(solo.position(HumanBone::LeftHand).z, -hand.x, 1e-5);
    assert_eq!(solo.morphs(0.0), still.morphs(0.0));
}

#[test]
fn bvh_plays_on_any_humanoid_in_any_space() {
    let clip = load(BVH.as_bytes()).unwrap();
    for file in [figure(), vrm0()] {
        let mut solo = playing(&file.model(), &clip, 1.0);
        assert_near(solo.position(HumanBone::Hips), [0.0, 0.95, 0.38], 1e-5);
        assert_near(solo.position(HumanBone::LeftHand), [0.18, 1.94, 0.38], 1e-5);
    }
    let unreal = Model::load(&figure().to_bytes(), &LoadOptions::in_space(Space::Unreal)).unwrap();
    assert_near(playing(&unreal, &clip, 1.0).position(HumanBone::LeftHand), [38.0, -18.0, 194.0], 1e-3);
}

#[test]
fn untidy_bvh_reads_like_a_clean_one() {
    for variant in untidy(BVH).into_iter().chain([BVH.replace(' ', "\t").into(), BVH.replace('\n', "\r").into()]) {
        assert!(load(&variant).unwrap().to_aavatar() == load(BVH.as_bytes()).unwrap().to_aavatar());
    }
    let counted = |frames: &str| load(BVH.replace("Frames: 2", frames).as_bytes());
    assert_eq!(counted("Frames: 1").unwrap().clips()[0].duration, 1.0);
    assert_refused(counted("Frames: 0"), ErrorKind::InvalidData, "the end of the last frame");
    assert_refused(
        load(BVH.replace("90 30", "90 nan").as_bytes()),
        ErrorKind::InvalidData,
        "line 19 of the BVH has \"nan\"",
    );
}

#[test]
fn clip_that_cannot_play_is_refused() {
    let prop = Model::from_arrays(&[], &[], &[], &LoadOptions::default()).unwrap();
    let (clip, mut solo) = (load(BVH.as_bytes()).unwrap(), Solo::new(&prop));
    assert_refused(solo.avatar().set_clip(&clip, 0, 0.0), ErrorKind::InvalidArgument, "the avatar is no humanoid");
    assert_refused(solo.avatar().set_clip(&clip, 1, 0.0), ErrorKind::InvalidArgument, "no clip 1");
    assert_refused(solo.avatar().set_clip(&clip, 0, f32::NAN), ErrorKind::InvalidArgument, "NaN");
}

#[test]
fn trackers_win_over_a_clip() {
    let mut solo = playing(&figure().model(), &load(BVH.as_bytes()).unwrap(), 1.0);
    solo.avatar().set_tracking(&three_point([0.0, 1.5, 0.0], [0.3, 1.1, 0.2], [-0.3, 1.1, 0.2]));
    assert_near(solo.position(HumanBone::LeftHand), Vec3::new(0.3, 1.1, 0.2), 1e-3);
}
