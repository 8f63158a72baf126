//! Calibrating from a poor T-pose, or from the headset alone.

use std::f32::consts::FRAC_PI_2;

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use super::without;
use crate::support::user::*;
use crate::support::*;

#[test]
fn rolled_palms_and_low_arms_calibrate_as_a_good_t_pose_does() {
    let good = worn(&pip(), BodyConfig::default()).avatar().calibration().unwrap().arm_span();
    let later = Hand { wrist: vec3(0.3, 1.3, 0.35), rotation: Quat::from_rotation_y(-1.0) };
    let poses = [(90.0, 0.0, 60.0), (0.0, 20.0, 40.0), (90.0, 25.0, 60.0), (-20.0, 15.0, 0.0_f32), (180.0, 0.0, 60.0)];
    for (roll, droop, grip_angle) in poses {
        let lowered = Quat::from_rotation_z(-f32::to_radians(droop));
        let wrist = USER_SHOULDER + lowered * (Hand::T_POSE.wrist - USER_SHOULDER);
        let sloppy = Hand { wrist, rotation: lowered * Quat::from_rotation_x(-f32::to_radians(roll)) };
        let mut solo = Solo::new(&pip());
        solo.avatar().calibrate(&devices_with(sloppy, grip_angle), CalibrationMode::Height).unwrap();
        assert_close(solo.avatar().calibration().unwrap().arm_span(), good, 0.03);
        solo.perform(0.5, |_| devices_with(later, grip_angle));
        assert_close(solo.rotation(LeftHand).angle_between(later.rotation).to_degrees(), 0.0, 3.0);
    }

    let mut solo = Solo::new(&pip());
    solo.avatar().set_body_config(without(|config| &mut config.straighten_t_pose));
    let palms_forward = Hand { rotation: Quat::from_rotation_x(-FRAC_PI_2), ..Hand::T_POSE };
    solo.avatar().calibrate(&devices(palms_forward), CalibrationMode::Height).unwrap();
    solo.perform(0.5, |_| devices(later));
    assert_close(solo.rotation(LeftHand).angle_between(later.rotation), FRAC_PI_2, 0.01);
}

#[test]
fn headset_alone_gives_the_height_and_the_host_may_give_the_grip_angle() {
    let mut solo = Solo::new(&pip());
    let nod = Quat::from_rotation_x(0.4);
    let headset = |position: Vec3, rotation| TrackingFrame::default().with(Role::Head, turned(position, rotation));
    solo.avatar().calibrate(&headset(USER_HEAD + nod * USER_VIEW, nod), CalibrationMode::Headset).unwrap();
    assert_close(solo.avatar().calibration().unwrap().eye_height(), (USER_HEAD + USER_VIEW).y, 0.005);
    for (frame, words) in [
        (TrackingFrame::default(), "needs the headset"),
        (headset(Vec3::Y * 0.1, Quat::IDENTITY), "stand upright"),
        (headset(USER_HEAD, Quat::from_rotation_x(1.0)), "look straight ahead"),
    ] {
        assert_refused(solo.avatar().calibrate(&frame, CalibrationMode::Headset), ErrorKind::InvalidArgument, words);
    }

    let hand = Hand { wrist: vec3(0.3, 1.3, 0.35), rotation: Quat::from_rotation_y(-1.0) };
    for (given, real) in [(None, 60.0), (Some(40.0_f32), 40.0), (Some(0.0), 0.0)] {
        let mut config = BodyConfig::default();
        config.grip_angle = given.map(f32::to_radians);
        solo.avatar().set_body_config(config);
        solo.perform(0.1, |_| devices_with(hand, real));
        assert_close(solo.rotation(LeftHand).angle_between(hand.rotation), 0.0, 0.005);
    }
}
