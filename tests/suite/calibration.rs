//! Devices, calibration and size.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Affine3A, Quat, Vec3, vec3};

use crate::support::*;

/// The joint that each of [`TrackerRole::ALL`] is strapped to.
const WORN_ON: [HumanBone; 11] = [
    Head,
    LeftHand,
    RightHand,
    Hips,
    LeftFoot,
    RightFoot,
    Chest,
    LeftLowerArm,
    RightLowerArm,
    LeftLowerLeg,
    RightLowerLeg,
];
const EYES: Vec3 = vec3(0.0, 0.07, 0.09);

/// The figure, whose eyes are 1.62 m high.
fn model() -> Model {
    vrm1()
        .with(|file| file.json["extensions"]["VRMC_vrm"]["lookAt"]["offsetFromHeadBone"] = EYES.to_array().into())
        .model()
}

/// A user of the figure's build and `size` times its size, with devices strapped on at arbitrary offsets and
/// listed in any order.
struct User {
    body: Solo,
    size: f32,
    mounts: [(TrackerRole, Affine3A); 11],
}

impl User {
    fn new(size: f32, seed: u64) -> Self {
        let (mut random, mut slots) = (fastrand::Rng::with_seed(seed), TrackerRole::ALL.to_vec());
        random.shuffle(&mut slots[3..]);
        let mounts = std::array::from_fn(|index| {
            let [x, y, z, w] = [(); 4].map(|()| random.f32() - 0.5);
            let (rotation, offset) = match index {
                0 => (Quat::IDENTITY, EYES),
                1 | 2 => (Quat::from_xyzw(x, y, z, w), vec3([0.08, -0.08][index - 1], -0.02, 0.0)),
                _ => (Quat::from_xyzw(w, z, x, y), vec3(0.1 * x, 0.1 * y, 0.3 * z)),
            };
            (slots[index], Affine3A::from_rotation_translation(rotation.normalize(), offset))
        });
        Self { body: Solo::new(&model()), size, mounts }
    }

    fn devices(&mut self, user_to_room: Affine3A) -> TrackingFrame {
        let mut frame = TrackingFrame::default();
        for (bone, (slot, mount)) in WORN_ON.into_iter().zip(self.mounts) {
            let joint = Affine3A::from_rotation_translation(self.body.rotation(bone), self.body.position(bone));
            let (_, rotation, position) = (user_to_room * joint * mount).to_scale_rotation_translation();
            frame.set(slot, Some(turned(position * self.size, rotation)));
        }
        frame
    }

    fn lunge(&mut self) {
        let limbs = standing(vec3(0.1, -0.25, 0.2), 0.4)
            .with(TrackerRole::LeftHand, turned([0.5, 1.3, 0.3], Quat::from_rotation_x(1.0)));
        let foot = turned([0.15, 0.3, 0.3], Quat::from_rotation_y(0.5));
        self.body.perform(0.5, |_| limbs.with(TrackerRole::LeftFoot, foot));
    }
}

#[test]
fn any_mountings_in_any_order_are_recovered_and_recalibrating_forgets() {
    let mut solo = Solo::new(&model());
    // These hands' devices are not OpenXR grips, so they say nothing of where a palm is or how it is rolled.
    let mut config = BodyConfig::default();
    config.straighten_t_pose = false;
    config.match_palms = false;
    solo.avatar().set_body_config(config);
    for seed in 0..20 {
        let mut user = User::new(0.6 + 0.04 * seed as f32, seed);
        let somewhere = Affine3A::from_rotation_translation(Quat::from_rotation_y(seed as f32), vec3(1.0, 0.0, -2.0));
        solo.avatar()
            .calibrate(&user.devices(somewhere), [CalibrationMode::Height, CalibrationMode::ArmSpan][seed as usize % 2])
            .unwrap();
        let found = solo.avatar().calibration().unwrap();
        assert_close(found.eye_height(), 1.62 * user.size, 1e-4);
        assert_close(found.arm_span(), 1.44 * user.size, 1e-4);
        assert!(user.mounts.iter().zip(TrackerRole::ALL).all(|(mount, &role)| found.role_of(mount.0) == Some(role)));

        user.lunge();
        let devices = user.devices(Affine3A::IDENTITY);
        solo.perform(0.5, |_| devices);
        for (index, bone) in WORN_ON.into_iter().enumerate() {
            assert_near(solo.position(bone) / user.size, user.body.position(bone), if index < 6 { 3e-3 } else { 0.02 });
            assert!(index >= 6 || solo.rotation(bone).angle_between(user.body.rotation(bone)) < 2e-3, "{bone:?}");
        }
        assert_near(
            solo.avatar().viewpoint().unwrap().position,
            devices.get(TrackerRole::Head).unwrap().position,
            1e-4,
        );
    }
}

fn t_pose(eyes: f32, span: f32) -> TrackingFrame {
    three_point([0.0, eyes, 0.09], [span / 1.8, eyes - 0.22, 0.0], [-span / 1.8, eyes - 0.22, 0.0])
}

#[test]
fn each_mode_sizes_the_avatar_and_stands_it_on_the_floor() {
    for (mode, eyes, scale) in [
        (CalibrationMode::Height, 1.458, 0.9),
        (CalibrationMode::ArmSpan, 1.458, 1.1),
        (CalibrationMode::Seated, 1.0, 1.1),
    ] {
        let (mut solo, pose) = (Solo::new(&model()), t_pose(eyes, 1.584));
        solo.avatar().calibrate(&pose, mode).unwrap();
        solo.perform(1.0, |_| pose);
        let view = solo.avatar().viewpoint().unwrap();
        assert_near([view.eye_height, view.play_lift, view.play_scale], [1.62 * scale, 1.62 * scale - eyes, 1.0], 1e-4);
        assert_close(view.position[1], 1.62 * scale, 1e-4);
        assert_close(solo.position(LeftFoot).y, 0.08 * scale, 0.015);
    }
}

#[test]
fn resizing_scales_the_play_space_with_the_avatar() {
    let (mut solo, pose) = (Solo::new(&model()), t_pose(1.8, 1.6));
    solo.avatar().calibrate(&pose, CalibrationMode::Height).unwrap();
    solo.perform(0.5, |_| pose);
    let hand = solo.position(LeftHand);
    solo.avatar().set_eye_height(Some(0.45)).unwrap();
    assert_near(solo.position(LeftHand), hand / 4.0, 1e-4);
    assert_close(solo.avatar().viewpoint().unwrap().play_scale, 0.25, 1e-5);
    assert_refused(solo.avatar().set_eye_height(Some(f32::NAN)), ErrorKind::InvalidArgument, "above 0");
}

/// An avatar of the figure, modelled in another unit of length, and calibrated to a user of the figure's real size.
fn calibrated_in(units_per_metre: f32) -> Solo {
    let mut file = vrm1();
    for bone in 0..person().bones.len() {
        let offset = &mut file.json["nodes"][bone]["translation"];
        let metres: [f32; 3] = serde_json::from_value(offset.take()).unwrap();
        *offset = metres.map(|length| length * units_per_metre).into();
    }
    file.json["extensions"]["VRMC_vrm"]["lookAt"]["offsetFromHeadBone"] = (EYES * units_per_metre).to_array().into();
    let mut solo = Solo::new(&file.model());
    solo.avatar().calibrate(&t_pose(1.62, 1.6), CalibrationMode::Height).unwrap();
    solo
}

#[test]
fn calibrated_body_moves_alike_whatever_unit_its_model_is_in() {
    let mut metres = calibrated_in(1.0);
    let mut others = [0.1, 100.0].map(|units_per_metre| (units_per_metre, calibrated_in(units_per_metre)));
    // The user walks and raises a hand, whose tracker is then lost.
    for frame in 0..180 {
        let seconds = frame as f32 / 90.0;
        let walked = Vec3::Z * seconds;
        let mut devices = standing(walked + EYES, 0.0);
        let hand = at(walked + vec3(0.3, 0.9 + 0.5 * seconds, 0.3));
        devices.set(TrackerRole::LeftHand, Some(hand).filter(|_| seconds < 1.0));
        metres.perform(1.0 / 90.0, |_| devices);
        for (units_per_metre, other) in &mut others {
            other.perform(1.0 / 90.0, |_| devices);
            for bone in [LeftFoot, RightFoot, LeftHand] {
                let error = other.position(bone).distance(metres.position(bone));
                assert!(error < 2e-3, "{bone:?} is {error} m off in frame {frame}, at {units_per_metre} units a metre");
            }
        }
    }
}

#[test]
fn pose_that_is_no_t_keeps_the_old_calibration() {
    let mut solo = Solo::new(&model());
    solo.avatar().calibrate(&t_pose(1.7, 1.5), CalibrationMode::Height).unwrap();
    for (pose, words) in [
        (standing(Vec3::ZERO, 0.0), "no T"),
        (t_pose(1.7, -1.5), "each other's hands"),
        (TrackingFrame::default(), "both hands"),
    ] {
        assert_refused(solo.avatar().calibrate(&pose, CalibrationMode::Height), ErrorKind::InvalidArgument, words);
    }
    assert_eq!(solo.avatar().calibration().unwrap().eye_height(), 1.7);
}

#[test]
fn saved_calibration_is_restored_whole_or_refused() {
    let mut solo = Solo::new(&model());
    solo.avatar().calibrate(&User::new(1.0, 1).devices(Affine3A::IDENTITY), CalibrationMode::ArmSpan).unwrap();
    let text = String::from_utf8(solo.avatar().calibration().unwrap().to_bytes()).unwrap();
    assert_eq!(Calibration::from_bytes(text.as_bytes()).ok().as_ref(), solo.avatar().calibration());
    (0..text.len()).for_each(|length| {
        assert_refused(Calibration::from_bytes(&text.as_bytes()[..length]), ErrorKind::InvalidData, "damaged")
    });
    assert_refused(Calibration::from_bytes(br#"{"aether_calibration": 2}"#), ErrorKind::Unsupported, "version 2");
    assert_refused(
        Calibration::from_bytes(text.replace("right_hand", "hips").as_bytes()),
        ErrorKind::InvalidData,
        "lacks the head or a hand",
    );
}

#[test]
fn nod_does_not_lift_a_large_headed_avatar_and_a_stray_tracker_is_ignored() {
    let (mut solo, pose) = (Solo::new(&pip()), t_pose(1.65, 1.5));
    solo.avatar().calibrate(&pose.with(TrackerRole::Hips, at([2.0, 0.8, 2.0])), CalibrationMode::Height).unwrap();
    assert_eq!(solo.avatar().calibration().unwrap().role_of(TrackerRole::Hips), None);
    solo.perform(1.0, |_| pose);
    let (foot, down) = (solo.position(LeftFoot), Quat::from_rotation_x(1.1));
    let nodding = pose.with(TrackerRole::Head, turned(vec3(0.0, 1.56, 0.0) + down * vec3(0.0, 0.09, 0.09), down));
    solo.perform(1.0, |_| nodding);
    assert_close(solo.position(LeftFoot).y, foot.y, 0.025);
    assert_refused(
        solo.avatar().calibrate(&nodding, CalibrationMode::Height),
        ErrorKind::InvalidArgument,
        "look straight ahead",
    );
}

#[test]
fn height_alone_puts_the_eyes_at_the_headset_and_the_fingers_as_openxr_has_them() {
    assert_refused(Calibration::from_eye_height(f32::NAN), ErrorKind::InvalidArgument, "eye height");
    let mut solo = Solo::new(&model());
    solo.avatar().set_calibration(Some(Calibration::from_eye_height(1.4).unwrap()));
    // An unrotated grip points forward, and the fingers are 60 degrees below that.
    let grips = [(TrackerRole::LeftHand, 0.25), (TrackerRole::RightHand, -0.25)];
    let head = TrackingFrame::default().with(TrackerRole::Head, turned([0.0, 1.4, 0.0], Quat::IDENTITY));
    let frame = grips.iter().fold(head, |frame, &(role, x)| frame.with(role, turned([x, 0.8, 0.1], Quat::IDENTITY)));
    solo.avatar().set_tracking(&frame);
    assert_near(solo.position(Head) + EYES * 1.4 / 1.62, [0.0, 1.4, 0.0], 1e-3);
    for (hand, fingers) in [(LeftHand, Vec3::X), (RightHand, Vec3::NEG_X)] {
        assert_near(solo.rotation(hand) * fingers, [0.0, -0.866, 0.5], 0.01);
        assert_near(solo.rotation(hand) * Vec3::Z, [0.0, 0.5, 0.866], 0.01);
    }
}
