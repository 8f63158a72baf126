//! Each headset's face-tracking weights.

use std::fmt::Debug;

use aether_avatar::*;
use openxr_sys as xr;

use crate::support::*;

/// The names of an OpenXR enum's values, from the bindings that are generated from Khronos's registry.
fn registry_names<T: Debug>(from_raw: fn(i32) -> T) -> Vec<String> {
    let names = (0..).map(|index| format!("{:?}", from_raw(index)));
    names.take_while(|name| name != "COUNT" && name.parse::<i32>().is_err()).collect()
}

fn weights(tracker: FaceTracker, on: &[&str]) -> Vec<f32> {
    tracker.weight_names().map(|name| f32::from(on.contains(&name))).collect()
}

/// The ARKit shapes that these weights drive, with their weights.
fn driven(tracker: FaceTracker, on: &[&str]) -> Vec<(&'static str, f32)> {
    let shapes = tracker.to_arkit(&weights(tracker, on)).unwrap();
    ARKIT_SHAPES.into_iter().zip(shapes).filter(|shape| shape.1 > 0.0).collect()
}

#[test]
fn tables_have_the_registrys_names_in_its_order() {
    let htc = [registry_names(xr::LipExpressionHTC::from_raw), registry_names(xr::EyeExpressionHTC::from_raw)];
    for (tracker, count, names) in [
        (FaceTracker::Meta, 70, registry_names(xr::FaceExpression2FB::from_raw)),
        (FaceTracker::AndroidXr, 68, registry_names(xr::FaceParameterIndicesANDROID::from_raw)),
        (FaceTracker::Htc, 37 + 14, htc.concat()),
        (FaceTracker::Pico, 52, registry_names(xr::FaceExpressionBD::from_raw)),
    ] {
        assert_eq!(names.len(), count);
        assert_eq!(tracker.weight_names().collect::<Vec<_>>(), names);
    }
}

#[test]
fn mediapipe_starts_with_a_neutral_weight() {
    let names: Vec<_> = FaceTracker::MediaPipe.weight_names().collect();
    let picked = [0, 1, 9, 25, 44, 51].map(|index| names[index]);
    assert_eq!(picked, ["_neutral", "browDownLeft", "eyeBlinkLeft", "jawOpen", "mouthSmileLeft", "noseSneerRight"]);
    assert_eq!(driven(FaceTracker::MediaPipe, &["_neutral", "jawOpen"]), [("jawOpen", 1.0)]);
}

#[test]
fn no_weight_crosses_to_the_other_side_of_the_face() {
    let side = |name: &str| {
        let name = name.to_ascii_uppercase();
        let has = |letter, word| name.ends_with(letter) || name.starts_with(word) || name.ends_with(word);
        [has("_L", "LEFT"), has("_R", "RIGHT")]
    };
    for &tracker in FaceTracker::ALL {
        for name in tracker.weight_names() {
            for (shape, _) in driven(tracker, &[name]) {
                assert!(side(shape) == [false; 2] || side(shape) == side(name), "{tracker:?}: {name} drives {shape}");
            }
        }
    }
}

#[test]
fn full_weights_reach_every_shape_that_a_tracker_can_tell() {
    let lacking = |tracker: FaceTracker| {
        let reached = driven(tracker, &tracker.weight_names().collect::<Vec<_>>());
        ARKIT_SHAPES.into_iter().filter(|&shape| !reached.contains(&(shape, 1.0))).collect::<Vec<_>>()
    };
    for tracker in [FaceTracker::Arkit, FaceTracker::Meta, FaceTracker::AndroidXr, FaceTracker::Pico] {
        assert_eq!(lacking(tracker), [""; 0], "{tracker:?}");
    }
    assert_eq!(lacking(FaceTracker::MediaPipe), ["tongueOut"]);
    let unseen = ["brow", "cheekSquint", "nose", "mouthDimple", "mouthPress", "mouthStretch", "mouthShrugUpper"];
    assert!(lacking(FaceTracker::Htc).iter().all(|shape| unseen.iter().any(|part| shape.starts_with(part))));
}

#[test]
fn looking_left_is_outward_for_the_left_eye_and_inward_for_the_right() {
    for (tracker, names) in [
        (FaceTracker::Meta, ["EYES_LOOK_LEFT_L", "EYES_LOOK_LEFT_R"]),
        (FaceTracker::Htc, ["LEFT_OUT", "RIGHT_IN"]),
        (FaceTracker::Pico, ["EYE_LOOK_OUT_L", "EYE_LOOK_IN_R"]),
    ] {
        assert_eq!(driven(tracker, &names), [("eyeLookInRight", 1.0), ("eyeLookOutLeft", 1.0)]);
    }
}

#[test]
fn halves_of_a_shape_are_averaged_and_the_ape_shape_keeps_the_lips_shut() {
    let halves = driven(FaceTracker::Meta, &["CHEEK_PUFF_L", "LIP_FUNNELER_LB", "LIP_SUCK_LT", "LIP_SUCK_RT"]);
    assert_eq!(halves, [("cheekPuff", 0.5), ("mouthFunnel", 0.25), ("mouthRollUpper", 1.0)]);
    assert_eq!(driven(FaceTracker::Htc, &["MOUTH_APE_SHAPE", "JAW_OPEN"]), [("jawOpen", 1.0), ("mouthClose", 1.0)]);
}

#[test]
fn avatar_follows_a_tracker_and_a_wrong_length_changes_nothing() {
    let mut solo = Solo::new(&with_morphs(figure(), &["jawOpen", "tongueOut"]).model());
    let mut given = weights(FaceTracker::AndroidXr, &["TONGUE_OUT"]);
    given[24] = f32::NAN;
    solo.avatar().set_face_tracker_weights(FaceTracker::AndroidXr, &given).unwrap();
    let refused = solo.avatar().set_face_tracker_weights(FaceTracker::Meta, &[1.0; 68]);
    assert_refused(refused, ErrorKind::InvalidArgument, "70 weights, but there are 68");
    assert_eq!(solo.morphs(0.0), [("tongueOut".into(), 1.0)]);
}
