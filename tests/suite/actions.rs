//! Seats, vehicles, targets, emotes and humanoid poses. tests/c/social.c plays them over a lossy link, and
//! looks for pops.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use crate::packets::{in_world, packet, packet_with, showing, walker, with_fingers};
use crate::support::user::{self, Hand};
use crate::support::*;

/// The figure, with a clip of two seconds that holds its left arm straight up.
pub fn raising_an_arm() -> Model {
    let up = Quat::from_rotation_z(FRAC_PI_2).to_array();
    figure().with(|file| file.animate((LEFT_UPPER_ARM, "rotation"), "LINEAR", &[0.0, 2.0], &[up; 2])).model()
}

pub fn play(solo: &mut Solo, seconds: f32) {
    for _ in 0..(seconds * 60.0).round() as usize {
        solo.world.update(1.0 / 60.0).unwrap();
    }
}

fn socket(solo: &mut Solo, socket: Socket) -> Transform {
    solo.after(0.0, |state| state.socket(socket).unwrap())
}

fn hold(solo: &mut Solo, kind: TargetKind, target: BodyTarget) {
    solo.avatar().set_target(kind, Some(target)).unwrap();
    play(solo, 1.0);
}

fn placed(position: Vec3, yaw: f32) -> Transform {
    Transform { translation: position.into(), rotation: Quat::from_rotation_y(yaw).into(), scale: [1.0; 3] }
}

fn yaw_of(rotation: Quat) -> f32 {
    (rotation * Vec3::Z).x.atan2((rotation * Vec3::Z).z)
}

#[test]
fn each_joint_meets_its_target_at_any_size_and_root() {
    let (root, scale) = (Quat::from_rotation_y(2.0), 0.5);
    let to_world = |point: Vec3| vec3(7.0, 1.0, -3.0) + root * point * scale;
    for (kind, bone, point) in [
        (TargetKind::LeftFoot, LeftFoot, vec3(0.2, 0.4, 0.3)),
        (TargetKind::RightFoot, RightFoot, vec3(-0.3, 0.3, -0.2)),
        (TargetKind::Hips, Hips, vec3(0.1, 0.7, -0.1)),
        (TargetKind::Head, Head, vec3(0.1, 1.3, 0.25)),
    ] {
        let mut solo = Solo::new(&figure().model());
        let height = solo.avatar().viewpoint().unwrap().eye_height;
        solo.avatar().set_eye_height(Some(scale * height)).unwrap();
        solo.avatar().set_root(to_world(Vec3::ZERO).into(), root.into()).unwrap();
        hold(&mut solo, kind, BodyTarget::at(to_world(point).into()));
        assert_near(in_world(&mut solo, bone), to_world(point), 2e-3);
        if matches!(bone, Hips | Head) {
            assert_near(solo.position(LeftFoot), vec3(0.09, 0.08, 0.0) * scale, 5e-3);
        }
    }
}

#[test]
fn elbow_and_knee_swing_toward_their_targets_while_the_limbs_end_stays() {
    for (end, end_at, middle, bones) in [
        (TargetKind::LeftHand, [0.2, 1.3, 0.4], TargetKind::LeftElbow, [LeftLowerArm, LeftHand]),
        (TargetKind::LeftFoot, [0.09, 0.35, 0.0], TargetKind::LeftKnee, [LeftLowerLeg, LeftFoot]),
    ] {
        let mut solo = Solo::new(&figure().model());
        hold(&mut solo, end, BodyTarget::at(end_at).with_rotation(IDENTITY));
        let [middle_before, end_before] = bones.map(|bone| solo.position(bone));
        hold(&mut solo, middle, BodyTarget::at([2.0, middle_before.y + 0.2, middle_before.z]));
        assert!(solo.position(bones[0]).x > middle_before.x + 0.05);
        assert_near(solo.position(bones[1]), end_before, 1e-3);
    }
}

#[test]
fn hand_out_of_reach_stretches_no_bone_and_half_a_weight_goes_half_way() {
    let mut solo = Solo::new(&figure().model());
    let start = Vec3::from(socket(&mut solo, Socket::LeftPalm).translation);
    let mut target = BodyTarget::at([0.1, 1.0, 0.3]);
    target.position_weight = 0.5;
    hold(&mut solo, TargetKind::LeftHand, target);
    assert_near(socket(&mut solo, Socket::LeftPalm).translation, start.midpoint(target.position.into()), 3e-3);

    hold(&mut solo, TargetKind::LeftHand, BodyTarget::at([0.2, 1.4, 5.0]));
    let [shoulder, elbow, wrist] = [LeftUpperArm, LeftLowerArm, LeftHand].map(|bone| solo.position(bone));
    assert_close(shoulder.distance(elbow), 0.28, 1e-4);
    assert_close(elbow.distance(wrist), 0.26, 1e-4);
    assert!(wrist.z > 0.52);
}

#[test]
fn target_ignores_calibration_and_works_in_every_space() {
    let mut solo = user::worn(&pip(), BodyConfig::default());
    solo.avatar().set_tracking(&user::devices(Hand::HANGING));
    let rotation = Quat::from_rotation_y(-1.0);
    hold(&mut solo, TargetKind::LeftHand, BodyTarget::at([0.15, 1.1, 0.3]).with_rotation(rotation.into()));
    let palm = socket(&mut solo, Socket::LeftPalm);
    assert_near(palm.translation, [0.15, 1.1, 0.3], 2e-3);
    assert!(Quat::from_array(palm.rotation).angle_between(rotation) < 0.01);

    for (space, point) in [(Space::Unity, [-0.2, 1.3, 0.3]), (Space::Unreal, [30.0, -20.0, 130.0])] {
        let mut solo = Solo::new(&Model::load(&figure().to_bytes(), &LoadOptions::in_space(space)).unwrap());
        hold(&mut solo, TargetKind::LeftHand, BodyTarget::at(point).with_anchor(Anchor::Root));
        assert_near(socket(&mut solo, Socket::LeftPalm).translation, point, 2e-3 * Vec3::from(point).length());
    }
}

#[test]
fn stand_in_of_another_build_has_its_palm_and_hips_where_the_senders_are() {
    let mut sender = walker(&figure().model());
    sender.avatar().set_seat(Some(Seat::new([0.0, 0.5, 0.0], IDENTITY))).unwrap();
    hold(&mut sender, TargetKind::RightHand, BodyTarget::at([-0.15, 0.8, 0.3]));
    for quality in [PacketQuality::Lowest, PacketQuality::Top] {
        let mut copy = showing(&pip(), &packet_with(&mut sender, |options| options.quality = quality));
        assert_near(socket(&mut copy, Socket::RightPalm).translation, [-0.15, 0.8, 0.3], 0.01);
        assert_near(in_world(&mut copy, Hips), [0.0, 0.5, 0.0], 0.01);
    }
}

#[test]
fn late_update_moves_a_hand_with_its_vehicle_and_leaves_the_next_update_as_it_was() {
    let run = |is_late: bool| {
        let mut solo = walker(&figure().model());
        solo.avatar().set_cross_fade(0.3).unwrap();
        solo.avatar().set_target(TargetKind::Look, Some(BodyTarget::at([2.0, 1.0, 1.0]))).unwrap();
        solo.world.set_vehicle(3, Some(&placed(vec3(0.2, 1.2, 0.3), 0.0))).unwrap();
        hold(&mut solo, TargetKind::LeftHand, BodyTarget::at([0.0; 3]).with_anchor(Anchor::Vehicle(3)));
        solo.world.set_vehicle(3, Some(&placed(vec3(0.3, 1.3, 0.3), 0.0))).unwrap();
        solo.avatar().set_seat(Some(Seat::new([0.0, 0.6, 0.0], IDENTITY))).unwrap();
        if is_late {
            solo.world.update_late(solo.id).unwrap();
            let palm = solo.world.snapshot().avatar(solo.id).unwrap().socket(Socket::LeftPalm).unwrap();
            assert_near(palm.translation, [0.3, 1.3, 0.3], 2e-3);
        }
        solo.after(0.1, |state| state.bones().collect::<Vec<_>>())
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn look_is_shared_by_eyes_head_and_chest_and_an_index_finger_points() {
    let (mut solo, lamp) = (walker(&pip()), vec3(10.0, 1.2, 10.0));
    let bones = [Chest, Head];
    play(&mut solo, 1.0);
    let before = bones.map(|bone| solo.rotation(bone));
    hold(&mut solo, TargetKind::Look, BodyTarget::at(lamp.into()));
    let [chest, head] = [0, 1].map(|index| yaw_of(solo.rotation(bones[index]) * before[index].inverse()));
    assert!((0.04..0.3).contains(&chest) && (0.5..FRAC_PI_4 - 0.05).contains(&head), "{chest} {head}");
    let mut copy = showing(&pip(), &packet_with(&mut solo, |options| options.gaze = true));
    for solo in [&mut solo, &mut copy] {
        let eye = solo.rotation(Head).inverse() * solo.rotation(LeftEye);
        assert!(yaw_of(eye) > 0.01, "{eye}");
    }

    let mut solo = walker(&with_fingers().0);
    hold(&mut solo, TargetKind::LeftPoint, BodyTarget::at(lamp.into()));
    let [knuckle, tip, middle] = [LeftIndexProximal, LeftIndexDistal, LeftMiddleDistal].map(|bone| solo.position(bone));
    assert!((tip - knuckle).angle_between(lamp - knuckle) < 0.15);
    assert!(middle.distance(lamp) > tip.distance(lamp) + 0.03);
}

#[test]
fn seat_takes_the_legs_from_a_graph_and_rests_the_thighs_on_a_surface() {
    for is_tracked in [false, true] {
        let (mut solo, mut config) = (walker(&figure().model()), BodyConfig::default());
        config.leg_weights = [0.0; 2];
        solo.avatar().set_body_config(config);
        if is_tracked {
            solo.avatar().set_tracking(&standing(vec3(1.0, 0.0, 1.0), 2.0));
        }
        let mut seat = Seat::new([0.5, 0.45, 0.0], Quat::from_rotation_y(FRAC_PI_2).into());
        seat.is_surface = true;
        solo.avatar().set_seat(Some(seat)).unwrap();
        play(&mut solo, 2.0);
        let [hip, knee, foot] = [LeftUpperLeg, LeftLowerLeg, LeftFoot].map(|bone| solo.position(bone));
        assert!(
            (0.46..0.55).contains(&hip.y) && knee.x > hip.x + 0.35 && (knee.y - hip.y).abs() < 0.08,
            "{hip} {knee}"
        );
        assert_close(foot.y, 0.08, 0.01);
        let offset = solo.avatar().viewpoint().unwrap().seat_offset;
        assert_eq!(offset != Transform::IDENTITY, is_tracked);
    }
}

#[test]
fn leaving_and_taking_a_seat_at_once_centres_the_user() {
    let (mut solo, mut seat) = (Solo::new(&figure().model()), Seat::new([0.0, 0.5, 0.0], IDENTITY));
    seat.fade = 0.0;
    solo.avatar().set_seat(Some(seat)).unwrap();
    solo.perform(1.0, |time| standing(Vec3::X * 0.2 * time, 0.0));
    assert_close(solo.position(Head).x, 0.2, 0.02);
    for seat in [None, Some(seat)] {
        solo.avatar().set_seat(seat).unwrap();
    }
    play(&mut solo, 0.1);
    assert_close(solo.position(Head).x, 0.0, 0.01);
}

/// Plays for a while, and returns the largest second difference of a joint's position between frames, in metres.
fn worst_pop(solo: &mut Solo, seconds: f32, mut each_frame: impl FnMut(&mut Solo, usize)) -> f32 {
    let frames = (0..(seconds * 60.0) as usize).map(|frame| {
        each_frame(solo, frame);
        play(solo, 1.0 / 60.0);
        [Hips, Head, LeftHand, RightHand, LeftFoot, RightFoot].map(|bone| in_world(solo, bone))
    });
    let frames: Vec<_> = frames.collect();
    let changes = frames
        .windows(3)
        .flat_map(|three| (0..6).map(|joint| three[0][joint] - 2.0 * three[1][joint] + three[2][joint]));
    changes.map(Vec3::length).fold(0.0, f32::max)
}

#[test]
fn body_gets_up_at_the_chair_if_the_root_is_moved_there_and_goes_along_with_a_teleport() {
    let seated = || {
        let mut solo = walker(&figure().model());
        solo.avatar().set_seat(Some(Seat::new([2.0, 0.5, 0.0], IDENTITY))).unwrap();
        play(&mut solo, 1.5);
        solo
    };
    for leaving_frame in [5, 6] {
        let pop = worst_pop(&mut seated(), 1.5, |solo, frame| {
            if frame == 5 {
                solo.avatar().set_root([2.0, 0.0, 0.3], IDENTITY).unwrap();
            }
            if frame == leaving_frame {
                solo.avatar().set_seat(None).unwrap();
            }
        });
        assert!(pop < 0.03, "{pop}");
    }
    let mut solo = seated();
    solo.avatar().set_root([100.0, 0.0, 0.0], IDENTITY).unwrap();
    solo.avatar().set_seat(None).unwrap();
    play(&mut solo, 0.05);
    assert!(solo.position(Hips).length() < 2.1);
}

#[test]
fn copy_is_on_a_seat_that_is_far_from_its_root() {
    let mut sender = Solo::new(&pip());
    sender.avatar().set_seat(Some(Seat::new([0.0, 0.4, 60.0], IDENTITY))).unwrap();
    play(&mut sender, 1.0);
    assert_near(showing(&pip(), &packet(&mut sender)).position(Hips), [0.0, 0.4, 60.0], 0.01);
}

#[test]
fn copy_does_not_drift_as_the_sender_changes_vehicles_at_speed() {
    let (mut sender, mut copy) = (Solo::new(&pip()), Solo::new(&pip()));
    for frame in 0..240 {
        let travel = Vec3::Z * 0.25 * frame as f32;
        for (world, vehicle) in [(&mut sender.world, 1..3), (&mut copy.world, 1..3)] {
            vehicle.for_each(|id| world.set_vehicle(id, Some(&placed(travel + Vec3::X * id as f32, 0.0))).unwrap());
        }
        sender.world.ride(sender.id, Some(1 + frame / 120)).unwrap();
        play(&mut sender, 1.0 / 60.0);
        if frame % 3 == 0 {
            copy.avatar().receive_packet(&packet(&mut sender)).unwrap();
        }
        let root = copy.after(1.0 / 60.0, AvatarState::root);
        assert_near(root.translation, travel, 0.02);
    }
}

#[test]
fn motion_capture_loops_as_an_emote_with_no_more_pop_than_it_has_itself() {
    let Some(clips) = data("motion/clips") else { return };
    for name in ["walk_02_01.bvh", "floor_Male1_A10_LieToCrouch.bvh", "gesture_14_05.bvh"] {
        let (clip, mut emote) = (load_path(&clips.join(name)), Emote::default());
        let (duration, mut solo) = (clip.clips()[0].duration, walker(&figure().model()));
        emote.loops = true;
        solo.avatar().play_emote(&clip, 0, &emote).unwrap();
        play(&mut solo, 0.5);
        let before_the_seam =
            worst_pop(&mut solo, duration - 0.7, |solo, _| assert!(solo.position(Hips).with_y(0.0).length() < 0.35));
        let at_the_seam = worst_pop(&mut solo, 0.8, |_, _| {});
        assert!(at_the_seam < before_the_seam + 0.03, "{name}: {at_the_seam} {before_the_seam}");
    }
}

#[test]
fn rider_keeps_its_place_on_boarding_and_its_hair_does_not_feel_the_vehicle() {
    let (mut solo, tip) = (Solo::new(&crate::three_vrm::lively().model()), FACE + 4);
    solo.avatar().set_root([1.0, 0.0, 0.0], IDENTITY).unwrap();
    assert_refused(solo.world.ride(solo.id, Some(9)), ErrorKind::InvalidArgument, "vehicle 9 has not been set");
    solo.world.set_vehicle(9, Some(&placed(Vec3::Z, FRAC_PI_2))).unwrap();
    solo.world.ride(solo.id, Some(9)).unwrap();
    play(&mut solo, 4.0);
    assert_near(solo.after(0.0, AvatarState::root).translation, Vec3::X, 1e-5);

    let hanging = solo.avatar().bone(tip).unwrap().translation;
    for frame in 1..=120 {
        let seconds = frame as f32 / 60.0;
        solo.world.set_vehicle(9, Some(&placed(Vec3::Z + Vec3::X * 4.0 * seconds * seconds, FRAC_PI_2))).unwrap();
        play(&mut solo, 1.0 / 60.0);
        assert_near(solo.avatar().bone(tip).unwrap().translation, hanging, 2e-3);
    }
    solo.avatar().set_root([0.0, 0.0, 2.0], IDENTITY).unwrap();
    solo.world.shift_origin([-10.0, 0.0, 0.0]).unwrap();
    assert_near(solo.after(0.01, AvatarState::root).translation, [8.0, 0.0, 1.0], 1e-4);
}

#[test]
fn copy_follows_its_own_worlds_vehicle_or_else_the_senders_place_in_the_world() {
    let mut sender = Solo::new(&figure().model());
    sender.world.set_vehicle(4, Some(&placed(Vec3::X * 50.0, 1.0))).unwrap();
    sender.world.ride(sender.id, Some(4)).unwrap();
    sender.avatar().set_root([0.0, 0.0, 1.0], Quat::from_rotation_y(0.5).into()).unwrap();
    play(&mut sender, 0.1);

    let mut copy = showing(&figure().model(), &packet(&mut sender));
    assert_near(copy.after(0.0, AvatarState::root).translation, [50.0 + 1.0_f32.sin(), 0.0, 1.0_f32.cos()], 2e-3);
    assert_eq!(copy.world.poll_warning(), Some(Warning::InputIgnored(copy.id, IgnoredInput::UnknownVehicle(4))));
    assert_refused(copy.world.ride(copy.id, None), ErrorKind::InvalidArgument, "plays packets");
    copy.world.set_vehicle(4, Some(&placed(Vec3::X * 52.0, 0.0))).unwrap();
    play(&mut copy, 1.0);
    let root = copy.after(0.0, AvatarState::root);
    assert_near(root.translation, [52.0, 0.0, 1.0], 1e-3);
    assert_close(yaw_of(Quat::from_array(root.rotation)), 0.5, 1e-3);
}

#[test]
fn packet_with_every_part_fits_and_one_with_none_is_no_longer_than_its_quality() {
    let (model, mut options) = (with_fingers().0, PacketOptions::default());
    let mut solo = walker(&model);
    for frame in 0..120 {
        solo.avatar().move_root([0.0, 0.0, frame as f32 / 50.0], IDENTITY).unwrap();
        play(&mut solo, 1.0 / 60.0);
        assert!(packet_with(&mut solo, |options| options.quality = PacketQuality::Lowest).len() <= 48);
    }
    solo.world.set_vehicle(1, Some(&Transform::IDENTITY)).unwrap();
    solo.world.ride(solo.id, Some(1)).unwrap();
    solo.avatar().set_face_tracking(Some(&[0.5; 52]));
    for &kind in TargetKind::ALL {
        hold(&mut solo, kind, BodyTarget::at([0.3, 1.0, 0.3]).with_anchor(Anchor::Root));
    }
    (options.gaze, options.expressions, options.face_tracking) = (true, true, true);
    let bytes = packet_with(&mut solo, |defaults| *defaults = options);
    assert!((200..=PacketOptions::MAX_BYTES).contains(&bytes.len()), "{}", bytes.len());
    assert_near(showing(&model, &bytes).position(Hips), solo.position(Hips), 2e-3);
}

#[test]
fn emote_plays_over_a_hosts_pose_by_its_mask_and_survives_a_change_of_model() {
    let (clip, model) = (raising_an_arm(), figure().model());
    let mut solo = Solo::new(&model);
    let mut locals: Vec<_> = model.bones().iter().map(|bone| bone.rest).collect();
    locals[HIPS] = placed(vec3(2.0, 0.95, 0.0), FRAC_PI_2);
    solo.avatar().set_base_pose(&locals).unwrap();
    let mut emote = Emote::default();
    emote.mask.arms = [false, true];
    solo.avatar().play_emote(&clip, 0, &emote).unwrap();
    play(&mut solo, 1.0);
    assert_near(solo.position(LeftHand), [2.0, 1.4, -0.72], 1e-3);

    solo.avatar().play_emote(&clip, 0, &Emote::default()).unwrap();
    play(&mut solo, 0.8);
    assert_near(solo.position(LeftHand), [2.0, 1.94, -0.18], 1e-3);
    solo.world.set_model(solo.id, &vrm1().model()).unwrap();
    play(&mut solo, 0.5);
    assert_near(solo.position(LeftHand), [0.18, 1.94, 0.0], 1e-3);
    assert!(solo.avatar().is_emoting());
    play(&mut solo, 0.8);
    assert_near(solo.position(LeftHand), [0.72, 1.4, 0.0], 1e-3);
    assert!(!solo.avatar().is_emoting());
}

#[test]
fn change_of_source_cuts_unless_a_cross_fade_is_set() {
    for (seconds, has_fingers, heights) in [(0.0, false, 1.93..1.95), (1.0, false, 1.6..1.9), (1.0, true, 1.6..1.9)] {
        let mut solo = Solo::new(&figure().model());
        // An avatar that has slept since an earlier action, or has fingers to follow, fades as any other does.
        solo.avatar().play_emote(&raising_an_arm(), 0, &Emote::default()).unwrap();
        play(&mut solo, 3.0);
        solo.avatar().set_cross_fade(seconds).unwrap();
        if has_fingers {
            solo.avatar().set_finger_curls(Side::Left, [1.0; 5]);
        }
        play(&mut solo, 1.0);
        solo.avatar().set_clip(&raising_an_arm(), 0, 0.0).unwrap();
        play(&mut solo, 0.5);
        assert!(heights.contains(&solo.position(LeftHand).y));
        play(&mut solo, 0.6);
        assert_close(solo.position(LeftHand).y, 1.94, 1e-3);
    }
}

#[test]
fn humanoid_pose_goes_in_and_out_free_of_the_rigs_axes() {
    let (up, forward) = (Quat::from_rotation_z(FRAC_PI_2), Quat::from_rotation_y(-FRAC_PI_2));
    for (is_relative_to_root, forearm) in [(false, forward), (true, up * forward)] {
        let mut pose = HumanoidPose::new([0.0, 0.9, 0.5], is_relative_to_root);
        pose.rotations[LeftUpperArm as usize] = up.into();
        pose.rotations[LeftLowerArm as usize] = forearm.into();
        let mut solo = Solo::new(&vrm0().model());
        solo.avatar().set_humanoid_pose(&pose).unwrap();
        assert_near(solo.position(LeftHand), [0.18, 1.63, 0.76], 1e-4);

        let out = solo.after(0.0, |state| state.humanoid_pose(is_relative_to_root).unwrap());
        assert_near(out.hips, pose.hips, 1e-5);
        assert!(Quat::from_array(out.rotations[LeftLowerArm as usize]).angle_between(forearm) < 2e-3);
        pose.hips = [0.0; 3];
        solo.avatar().set_humanoid_pose(&pose).unwrap();
        assert_near(solo.position(Hips), [0.0, 0.95, 0.0], 1e-5);
        pose.rotations[Head as usize][0] = f32::NAN;
        assert_refused(solo.avatar().set_humanoid_pose(&pose), ErrorKind::InvalidArgument, "head");
    }
}

#[test]
fn unusable_seats_targets_and_emotes_are_refused() {
    let (mut solo, invalid) = (Solo::new(&figure().model()), ErrorKind::InvalidArgument);
    assert_refused(solo.avatar().set_seat(Some(Seat::new([0.0; 3], [0.0; 4]))), invalid, "rotation is zero");
    let mut target = BodyTarget::at([0.0; 3]);
    target.fade = f32::NAN;
    assert_refused(solo.avatar().set_target(TargetKind::Look, Some(target)), invalid, "fade");
    assert_refused(solo.avatar().play_emote(&raising_an_arm(), 1, &Emote::default()), invalid, "no clip 1");
    let mut thing = Solo::new(&nameless().model());
    assert_refused(thing.avatar().set_seat(Some(Seat::new([0.0; 3], IDENTITY))), invalid, "no humanoid");
}

/// The figure without its bones' names, so that it is not recognised as a humanoid.
pub fn nameless() -> Glb {
    let mut file = figure();
    for node in 0..FACE {
        file.json["nodes"][node]["name"] = format!("part{node}").into();
    }
    file
}
