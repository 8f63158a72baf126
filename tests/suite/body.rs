//! Three-point and six-point IK, and calibration, on a bare skeleton.

use aether_avatar::*;
use glam::{Quat, Vec3};

use crate::support::*;

fn index(name: &str) -> usize {
    person().bone_names.iter().position(|bone_name| bone_name == name).unwrap()
}

fn joint(result: &IkResult, name: &str) -> Vec3 {
    result.bones[index(name)].position.into()
}

fn assert_lengths_kept(result: &IkResult) {
    let length = |bones: &[Bone], bone: usize| {
        bones[bone]
            .parent
            .map_or(0.0, |parent| Vec3::from(bones[bone].position).distance(bones[parent].position.into()))
    };
    (0..result.bones.len())
        .for_each(|bone| assert_close(length(&result.bones, bone), length(&person().bones, bone), 1e-5));
}

#[test]
fn three_points_are_reached_in_a_crouch_with_feet_on_the_floor() {
    let skeleton = person();
    let (head, left_hand, right_hand) = (at([0.0, 1.2, 0.1]), at([0.3, 0.9, 0.3]), at([-0.25, 1.2, 0.4]));
    let result: IkResult = solve_three_point(&skeleton, &head, &left_hand, &right_hand);
    assert_eq!(result.status, IkStatus::Reached);
    for (name, target) in [("head", head), ("leftHand", left_hand), ("rightHand", right_hand)] {
        assert_near(joint(&result, name), target.position, 1e-3);
    }
    assert_lengths_kept(&result);
    assert_close(joint(&result, "leftFoot").y, 0.08, 1e-3);
    assert!(joint(&result, "leftLowerLeg").z > joint(&result, "leftFoot").z + 0.1, "knees bend forward");
    assert!(joint(&result, "rightLowerArm").y < joint(&result, "rightUpperArm").y, "elbows hang");
}

#[test]
fn six_points_are_reached() {
    let skeleton = person();
    let (head, left_hand, right_hand) = (at([0.0, 1.38, 0.12]), at([0.4, 1.0, 0.2]), at([-0.4, 1.0, 0.2]));
    let (hip, left_foot, right_foot) = (at([0.0, 0.8, 0.0]), at([0.15, 0.3, 0.35]), at([-0.1, 0.08, -0.1]));
    let result: IkResult = solve_six_point(&skeleton, &head, &left_hand, &right_hand, &hip, &left_foot, &right_foot);
    let targets =
        [("head", head), ("leftHand", left_hand), ("hips", hip), ("leftFoot", left_foot), ("rightFoot", right_foot)];
    targets.into_iter().for_each(|(name, target)| assert_near(joint(&result, name), target.position, 1e-3));
    assert_eq!(result.status, IkStatus::Reached);
    assert_lengths_kept(&result);
}

#[test]
fn hand_out_of_reach_leaves_a_gap_and_no_stretch() {
    let result = solve_three_point(&person(), &at([0.0, 1.55, 0.0]), &at([2.0, 1.4, 0.0]), &at([-0.5, 1.3, 0.0]));
    assert_eq!(result.status, IkStatus::Unreached);
    assert_close(result.distance, 2.0 - 0.72, 1e-3);
    assert_lengths_kept(&result);
}

#[test]
fn elbow_never_jumps_as_the_hand_circles() {
    let elbows: Vec<Vec3> = (0..=360)
        .map(|degrees| {
            let hand = Vec3::new(0.3, 1.3, 0.25) + Quat::from_rotation_z((degrees as f32).to_radians()) * Vec3::X * 0.3;
            joint(
                &solve_three_point(&person(), &at([0.0, 1.55, 0.0]), &at(hand), &at([-0.3, 1.0, 0.0])),
                "leftLowerArm",
            )
        })
        .collect();
    // The hand moves 5 mm a step.
    elbows.windows(2).for_each(|pair| assert_near(pair[0], pair[1], 0.02));
}

#[test]
fn bad_input_gives_the_rest_pose_and_a_status() {
    let (good, bad) = (at([0.0, 1.5, 0.0]), at([f32::NAN; 3]));
    let mut cyclic = person();
    cyclic.bones[0].parent = Some(4);
    let bone = Bone { position: [0.0, 1.0, 0.0], rotation: [0.0, 0.0, 0.0, 1.0], length: 0.3, parent: None };
    let lone = Skeleton { bones: vec![bone], bone_names: vec!["hips".to_string()] };
    for (skeleton, hand, status) in [
        (person(), bad, IkStatus::InvalidInput),
        (cyclic, good, IkStatus::InvalidInput),
        (lone, good, IkStatus::NotHumanoid),
        (Skeleton::default(), good, IkStatus::NotHumanoid),
    ] {
        let result = solve_three_point(&skeleton, &good, &hand, &good);
        assert_eq!((result.status, result.bones), (status, skeleton.bones));
    }
}

#[test]
fn calibration_scales_arms_by_span_and_the_rest_by_height() {
    // The user faces +X, and is a tenth taller and has arms a twentieth shorter than the skeleton.
    let tracking_frame = three_point([1.0, 1.705, 2.0], [1.0, 1.5, 2.0 - 0.684], [1.0, 1.5, 2.0 + 0.684]);
    let reference_skeleton = person();
    let calibration: CalibrationData = calibrate_from_tpose(&tracking_frame, &reference_skeleton);
    assert_eq!(calibration.status, CalibrationStatus::Calibrated);
    assert_close(calibration.height, 1.705, 1e-5);
    assert_close(calibration.arm_span, 1.368, 1e-5);
    assert_close(calibration.bone_lengths[index("leftUpperLeg")], 0.4 * 1.1, 1e-5);
    assert_close(calibration.bone_lengths[index("rightUpperArm")], 0.28 * 0.95, 1e-5);
}

#[test]
fn calibration_says_when_the_pose_is_no_t() {
    let status = |frame: TrackingFrame| calibrate_from_tpose(&frame, &person()).status;
    assert_eq!(status(three_point([0.0, 1.6, 0.0], [0.25, 0.8, 0.0], [-0.25, 0.8, 0.0])), CalibrationStatus::NotTPose);
    assert_eq!(status(three_point([0.0, 1.6, 0.0], [0.7, 1.7, 0.0], [-0.7, 1.1, 0.0])), CalibrationStatus::NotTPose);
    assert_eq!(status(TrackingFrame::default()), CalibrationStatus::MissingTracker);
}
