//! Gaze, blinks and face tracking.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::json;

use crate::support::*;

fn with_eyes(mut file: Glb) -> Glb {
    ["LeftEye", "RightEye"]
        .into_iter()
        .for_each(|name| _ = file.node(Some(HEAD), json!({"name": name, "translation": [0, 0.07, 0.09]})));
    file
}

fn arkit(weights: &[(&str, f32)]) -> [f32; 52] {
    ARKIT_SHAPES.map(|name| weights.iter().find(|entry| entry.0 == name).map_or(0.0, |entry| entry.1))
}

#[test]
fn plain_eyes_meet_a_target_or_follow_a_tracker_each() {
    let mut solo = Solo::new(&with_eyes(figure()).model());
    solo.avatar().set_root([5.0, 0.0, 0.0], Quat::from_rotation_y(std::f32::consts::PI).into()).unwrap();
    solo.avatar().set_gaze(Gaze::Target([4.5, 1.12, -2.09])).unwrap();
    assert_near(solo.rotation(LeftEye) * Vec3::Z, vec3(0.5, -0.5, 2.0).normalize(), 1e-5);
    let crossed = [vec3(-0.2, 0.1, 1.0), vec3(0.2, 0.1, 1.0)].map(Vec3::normalize);
    solo.avatar().set_gaze(Gaze::Eyes(crossed.map(Into::into))).unwrap();
    [LeftEye, RightEye]
        .into_iter()
        .zip(crossed)
        .for_each(|(eye, wanted)| assert_near(solo.rotation(eye) * Vec3::Z, wanted, 1e-5));
    assert_refused(solo.avatar().set_gaze(Gaze::Target([f32::NAN; 3])), ErrorKind::InvalidArgument, "NaN");
}

#[test]
fn looking_down_uses_the_downward_range() {
    let mut file = crate::three_vrm::lively();
    file.json["extensions"]["VRMC_vrm"]["lookAt"]["rangeMapVerticalDown"] =
        json!({"inputMaxValue": 0, "outputScale": 3});
    let mut solo = Solo::new(&file.model());
    let rest = solo.rotation(LeftEye);
    solo.avatar().set_gaze(Gaze::Eyes([[0.0, -1.0, 1.0]; 2])).unwrap();
    assert_near((solo.rotation(LeftEye) * rest.inverse()).to_scaled_axis(), Vec3::X * 3_f32.to_radians(), 1e-4);
}

#[test]
fn vrma_turns_the_eyes() {
    let mut clip = vrm1();
    let mut extension = remove(&mut clip.json["extensions"], "VRMC_vrm");
    extension["lookAt"] = json!({"node": FACE});
    clip.json["extensions"]["VRMC_vrm_animation"] = extension;
    clip.animate((FACE, "rotation"), "STEP", &[0.0], &[Quat::from_rotation_y(0.3).to_array()]);
    let mut solo = Solo::new(&with_eyes(figure()).model());
    solo.avatar().set_clip(&clip.model(), 0, 0.0).unwrap();
    assert_near(solo.rotation(RightEye).to_scaled_axis(), Vec3::Y * 0.3, 1e-4);
}

#[test]
fn blinks_and_saccades_depend_on_the_seed_and_not_on_the_frame_rate() {
    let model = with_eyes(with_morphs(figure(), &["eyeBlink_L", "eyeBlink_R"])).model();
    let minute = |seed: u64, steps: usize| -> Vec<(f32, Quat)> {
        let (mut solo, mut behavior) = (Solo::new(&model), Behavior::default());
        behavior.seed = seed;
        solo.avatar().set_behavior(behavior);
        let frames = (0..32 * 60).map(|_| {
            (0..steps).for_each(|_| solo.world.update(1.0 / (32 * steps) as f32).unwrap());
            (solo.after(0.0, |state| state.morph_weights()[1]), solo.rotation(LeftEye))
        });
        frames.collect()
    };
    let frames = minute(7, 1);
    assert!(frames == minute(7, 4) && frames != minute(8, 1));
    let blinks = frames.windows(2).filter(|pair| pair[0].0 < 0.9 && pair[1].0 >= 0.9).count();
    let furthest = frames.iter().map(|frame| frame.1.to_scaled_axis().length()).fold(0.0, f32::max);
    assert!((14..20).contains(&blinks) && (0.03..0.1).contains(&furthest), "{blinks} {furthest}");

    let mut still = Solo::new(&model);
    assert!((0..500).all(|_| still.morphs(0.02).is_empty() && still.rotation(LeftEye) == Quat::IDENTITY));
}

#[test]
fn arkit_weights_reach_their_own_shapes() {
    let names: Vec<String> = ARKIT_SHAPES.iter().rev().map(|name| format!("Face.{}", name.to_uppercase())).collect();
    let mut solo = Solo::new(&with_morphs(vrm1(), &names.iter().map(String::as_str).collect::<Vec<_>>()).model());
    solo.avatar().set_face_tracking(Some(&std::array::from_fn(|shape| shape as f32 / 64.0)));
    solo.after(0.0, |state| {
        assert!(state.morph_weights().iter().rev().enumerate().all(|(shape, &weight)| weight == shape as f32 / 64.0))
    });
    solo.avatar().set_face_tracking(None);
    solo.avatar().set_gaze(Gaze::Eyes([[9.0, 0.0, 1.0]; 2])).unwrap();
    assert_eq!(solo.morphs(0.0), ["Face.EYELOOKOUTLEFT", "Face.EYELOOKINRIGHT"].map(|name| (name.to_owned(), 1.0)));
}

#[test]
fn model_without_arkit_shapes_still_winks_looks_and_opens_its_mouth() {
    let mut solo = Solo::new(&pip());
    solo.avatar().set_face_tracking(Some(&arkit(&[("eyeBlinkLeft", 1.0), ("jawOpen", 0.5), ("eyeLookOutRight", 1.0)])));
    let wink = solo.after(0.0, |state| {
        ["blinkLeft", "blinkRight"].map(|name| state.expression_weights()[state.model().find_expression(name).unwrap()])
    });
    assert_eq!(wink, [1.0, 0.0]);
    assert!(solo.morphs(0.0).contains(&("viseme_aa".to_owned(), 0.5)) && (solo.rotation(RightEye) * Vec3::Z).x < -0.02);
}
