//! An avatar worn with calibrated devices: its arms, its mesh against itself and the floor, and its view.

use std::f32::consts::{FRAC_PI_2, PI};

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use crate::support::user::*;
use crate::support::*;

fn without(switch: impl Fn(&mut BodyConfig) -> &mut bool) -> BodyConfig {
    let mut config = BodyConfig::default();
    *switch(&mut config) = false;
    config
}

fn left_arm(solo: &mut Solo) -> [Vec3; 3] {
    [LeftUpperArm, LeftLowerArm, LeftHand].map(|bone| solo.position(bone))
}

fn palm(solo: &mut Solo) -> Vec3 {
    solo.position(LeftHand).lerp(solo.position(LeftMiddleProximal), 0.75)
}

fn flex_degrees([shoulder, elbow, wrist]: [Vec3; 3]) -> f32 {
    (elbow - shoulder).angle_between(wrist - elbow).to_degrees()
}

/// The way that the elbow leaves the line from shoulder to wrist.
fn pole([shoulder, elbow, wrist]: [Vec3; 3]) -> Vec3 {
    (elbow - shoulder).reject_from(wrist - shoulder).normalize()
}

/// The barrel's trunk is a cylinder about the spine. This is how deep the left forearm is in it.
fn depth_in_barrel(solo: &mut Solo) -> f32 {
    let ([_, elbow, wrist], axis) = (left_arm(solo), solo.position(Spine));
    let depth = |step: u8| BARREL_RADIUS - (elbow.lerp(wrist, f32::from(step) / 8.0) - axis).with_y(0.0).length();
    (0..=8).map(depth).fold(f32::MIN, f32::max)
}

#[test]
fn forearm_leaves_the_trunk_by_the_elbow_while_the_hand_stays_on_its_target() {
    let wrist = vec3(0.03, 1.2, 0.19);
    for (config, is_clear) in [(BodyConfig::default(), true), (without(|config| &mut config.avoid_body), false)] {
        let mut solo = Solo::new(&barrel().model());
        solo.avatar().set_body_config(config);
        let hand = turned(wrist, Quat::from_rotation_y(-2.6) * Quat::from_rotation_x(-1.2));
        solo.perform(1.0, |_| standing(Vec3::ZERO, 0.0).with(Role::LeftHand, hand));
        assert_eq!(depth_in_barrel(&mut solo) < 0.0, is_clear, "{}", depth_in_barrel(&mut solo));
        assert_near(solo.position(LeftHand), wrist, 0.03);
    }
}

#[test]
fn hand_whose_target_passes_through_the_trunk_slides_round_it_without_a_jump() {
    let mut solo = Solo::new(&barrel().model());
    let target = |time: f32| vec3(0.08, 1.15, 0.4).lerp(vec3(0.12, 1.15, -0.4), time / 2.0);
    let mut last = None;
    for frame in 0..180 {
        let hand = turned(target(frame as f32 / 90.0), Quat::from_rotation_z(-FRAC_PI_2));
        solo.perform(0.011, |_| standing(Vec3::ZERO, 0.0).with(Role::LeftHand, hand));
        let wrist = solo.position(LeftHand);
        assert!(depth_in_barrel(&mut solo) < 0.01, "frame {frame}");
        assert_near(wrist, last.replace(wrist).unwrap_or(wrist), 0.02);
    }
    assert_near(solo.position(LeftHand), target(2.0), 0.02);
}

#[test]
fn avatar_with_no_mesh_keeps_its_hand_out_of_its_middle() {
    let model = Model::from_arrays(&rig_bones(&person()), &[], &[], &LoadOptions::default()).unwrap();
    let mut solo = Solo::new(&model);
    solo.perform(1.0, |_| standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at([0.0, 1.15, 0.02])));
    assert!((solo.position(LeftHand) - solo.position(Spine)).with_y(0.0).length() > 0.07);
}

#[test]
fn palm_goes_to_the_users_palm_and_arms_straighten_with_theirs() {
    let reaching = Hand { wrist: vec3(0.3, 1.3, 0.35), rotation: Quat::from_rotation_y(-1.2) };
    let mut solo = worn(&pip(), BodyConfig::default());
    solo.perform(1.0, |_| devices(Hand::T_POSE));
    assert!(flex_degrees(left_arm(&mut solo)) < 20.0);
    assert_near(palm(&mut solo), Hand::T_POSE.palm(), 0.01);
    solo.perform(1.0, |_| devices(reaching));
    assert_near(palm(&mut solo), reaching.palm(), 0.005);

    let mut solo = worn(&pip(), without(|config| &mut config.match_palms));
    solo.perform(1.0, |_| devices(reaching));
    assert_near(solo.position(LeftHand), reaching.wrist, 0.01);

    // Pip's own arms are too short for this user.
    let mut solo = worn(&pip(), without(|config| &mut config.fit_arms));
    solo.perform(1.0, |_| devices(Hand::T_POSE));
    assert!(palm(&mut solo).distance(Hand::T_POSE.palm()) > 0.03);
}

#[test]
fn fitted_arm_gives_only_a_little_and_shows_in_bones_and_palette_alike() {
    let mut solo = worn(&pip(), BodyConfig::default());
    let lengths = [Hand::T_POSE.wrist, vec3(2.0, 1.4, 0.0), vec3(0.25, 1.3, 0.2), Hand::HANGING.wrist].map(|wrist| {
        solo.perform(0.5, |_| devices(Hand { wrist, ..Hand::T_POSE }));
        let [shoulder, elbow, wrist] = left_arm(&mut solo);
        shoulder.distance(elbow) + elbow.distance(wrist)
    });
    lengths.into_iter().for_each(|length| assert_close(length / lengths[0], 1.0, 0.09));

    solo.after(0.0, |state| {
        let (model, locals) = (state.model(), state.local_bones().collect::<Vec<_>>());
        let matrix = |local: &Transform| {
            let rotation = Quat::from_array(local.rotation);
            glam::Affine3A::from_scale_rotation_translation(local.scale.into(), rotation, local.translation.into())
        };
        let hand = model.human_bone(LeftHand).unwrap();
        let lineage = std::iter::successors(Some(hand), |&bone| Some(model.bones()[bone].parent? as usize));
        let by_locals = lineage.fold(Vec3::ZERO, |point, bone| matrix(&locals[bone]).transform_point3(point));
        assert_near(by_locals, state.bones().nth(hand).unwrap().translation, 1e-4);

        let joint = model.joints().iter().position(|joint| joint.bone as usize == hand).unwrap();
        let affine =
            |rows: &[f32; 12]| glam::Mat4::from_cols_slice(&[&rows[..], &[0.0, 0.0, 0.0, 1.0]].concat()).transpose();
        let bone = affine(&state.palette().matrices()[joint]) * affine(&model.joints()[joint].inverse_bind).inverse();
        assert_near(bone.w_axis.truncate(), by_locals, 1e-4);
    });
}

#[test]
fn copy_has_the_same_arms_spine_and_free_hands() {
    let mut stretched = BodyConfig::default();
    stretched.lock = SpineLock::Both;
    let mut tall = Solo::new(&figure().model());
    tall.avatar().set_body_config(stretched);
    let joints = standing(Vec3::Y * 0.1, 0.0).with(Role::Hips, at([0.0, 0.9, 0.0]));
    let far = standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at([1.2, 1.4, 0.3]));
    let armless = Solo::new(&crate::recorded::rigs::armless().model());
    for (mut sender, frame) in
        [(worn(&pip(), BodyConfig::default()), devices(Hand::T_POSE)), (tall, joints), (armless, far)]
    {
        let mut copy = Solo::new(sender.avatar().model());
        for _ in 0..30 {
            sender.perform(0.045, |_| frame);
            let mut bytes = [0; PacketOptions::MAX_BYTES];
            let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
            assert!(length <= 128);
            copy.avatar().receive_packet(&bytes[..length]).unwrap();
            copy.world.update(4.0 / 90.0).unwrap();
        }
        [LeftHand, Head].into_iter().for_each(|bone| assert_near(copy.position(bone), sender.position(bone), 0.008));
    }
}

fn copy_of(sender: &mut Solo, model: &Model) -> Solo {
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
    let mut copy = Solo::new(model);
    copy.avatar().receive_packet(&bytes[..length]).unwrap();
    copy
}

#[test]
fn fitted_arms_reach_a_copy_after_an_override_and_a_stand_in_of_another_build() {
    let mut sender = worn(&pip(), BodyConfig::default());
    sender.perform(0.5, |_| devices(Hand::T_POSE));
    let length = |[shoulder, elbow, wrist]: [Vec3; 3]| shoulder.distance(elbow) + elbow.distance(wrist);
    let fitted = length(left_arm(&mut sender));
    assert_close(length(left_arm(&mut copy_of(&mut sender, &figure().model()))), fitted, 0.002);

    sender.world.solve(0.0).unwrap();
    let head = sender.avatar().model().human_bone(Head).unwrap();
    let transform = sender.avatar().bone(head).unwrap();
    sender.avatar().override_bone(head, &transform).unwrap();
    sender.world.finish();
    assert_close(length(left_arm(&mut copy_of(&mut sender, &pip()))), fitted, 0.002);
}

#[test]
fn solved_bones_that_come_back_as_the_base_pose_do_not_lengthen_the_arms_again() {
    let mut solo = worn(&pip(), BodyConfig::default());
    solo.perform(0.5, |_| devices(Hand::T_POSE));
    let wrist = solo.position(LeftHand);
    for _ in 0..5 {
        let mut locals: Vec<_> = solo.after(0.011, |state| state.local_bones().collect());
        locals.iter_mut().for_each(|local| local.scale = [1.0; 3]);
        solo.avatar().set_base_pose(&locals).unwrap();
    }
    assert_near(solo.position(LeftHand), wrist, 0.01);
}

#[test]
fn guessed_viewpoint_does_not_change_the_size_that_packets_give() {
    // The two have the same bones, and only the barrel has a head to guess from.
    let bare = Model::from_arrays(&rig_bones(&person()), &[], &[], &LoadOptions::default()).unwrap();
    let mut sender = Solo::new(&bare);
    let head = sender.position(Head);
    assert_near(copy_of(&mut sender, &barrel().model()).position(Head), head, 0.002);
}

#[test]
fn trailers_that_are_unknown_or_cut_off_are_skipped() {
    let mut sender = worn(&pip(), BodyConfig::default());
    sender.perform(0.5, |_| devices(Hand::T_POSE));
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = sender.avatar().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
    let (fields, arms) = bytes[..length - 2].split_at(length - 7);
    assert_eq!(arms[..2], [1, 3]);
    let wrist = |trailers: &[&[u8]]| {
        let mut packet = [fields, &trailers.concat()].concat();
        packet.extend((crc32fast::hash(&packet) as u16).to_le_bytes());
        let mut copy = Solo::new(&pip());
        copy.avatar().receive_packet(&packet).unwrap();
        copy.position(LeftHand)
    };
    assert_eq!(wrist(&[&[200, 3, 1, 2, 99], arms]), wrist(&[arms]));
    assert_eq!(wrist(&[&[1, 250, 9, 9]]), wrist(&[]));
    assert!(wrist(&[arms]).x > wrist(&[]).x + 0.03);
}

#[test]
fn hand_on_the_hip_sends_the_elbow_out_and_a_thumb_down_raises_it() {
    let on_hip = Hand::pointing(vec3(0.21, 1.08, 0.0), vec3(-0.5, -0.5, 0.7), Vec3::X);
    let thumb_down = Hand::pointing(vec3(0.25, 1.35, 0.4), Vec3::Z, Vec3::NEG_X);
    let poles = |config| {
        [on_hip, thumb_down].map(|hand| {
            let mut solo = worn(&pip(), config);
            solo.perform(1.0, |_| devices(hand));
            pole(left_arm(&mut solo))
        })
    };
    let (guided, plain) = (poles(BodyConfig::default()), poles(without(|config| &mut config.guide_elbows)));
    assert!(guided[0].x > 0.75 && plain[0].x < 0.5, "{guided:?} {plain:?}");
    assert!(guided[1].y > plain[1].y + 0.3, "{guided:?} {plain:?}");
}

#[test]
fn wrist_is_never_left_with_most_of_a_half_turn() {
    let worst_twist = |config| {
        let mut solo = worn(&pip(), config);
        let twists = (-18..=10).map(|step| {
            let rotation = Quat::from_rotation_y(-FRAC_PI_2) * Quat::from_rotation_x(step as f32 * PI / 18.0);
            solo.perform(0.3, |_| devices(Hand { wrist: vec3(0.25, 1.3, 0.4), rotation }));
            let wrist = solo.rotation(LeftLowerArm).inverse() * solo.rotation(LeftHand);
            2.0 * wrist.x.abs().atan2(wrist.w.abs()).to_degrees()
        });
        twists.fold(0.0, f32::max)
    };
    assert!(worst_twist(BodyConfig::default()) < 90.0, "{}", worst_twist(BodyConfig::default()));
    assert!(worst_twist(BodyConfig::PLAIN) > 110.0, "{}", worst_twist(BodyConfig::PLAIN));
}

/// The most by which the elbow's or the wrist's step changes beyond the tracker's, at 60 Hz.
fn worst_pop(config: BodyConfig) -> f32 {
    let (mut random, model, mut worst) = (fastrand::Rng::with_seed(3), pip(), 0.0_f32);
    for _ in 0..100 {
        let mut direction = || Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize();
        let (along, aside) = (direction(), direction());
        let (miss, speed) = (aside.reject_from(along).normalize() * 0.15 * random.f32(), 2.0 + 4.0 * random.f32());
        let mut solo = worn(&model, config);
        let frames: Vec<[Vec3; 3]> = (-50..40)
            .map(|frame| {
                let wrist = USER_SHOULDER + miss + along * 0.45 * (frame as f32 / 60.0 * speed / 0.45).tanh();
                solo.avatar().set_tracking(&devices(Hand { wrist, ..Hand::T_POSE }));
                solo.world.update(1.0 / 60.0).unwrap();
                [wrist, solo.position(LeftLowerArm), solo.position(LeftHand)]
            })
            .collect();
        for three in frames[20..].windows(3) {
            let jolt = |joint: usize| (three[0][joint] - 2.0 * three[1][joint] + three[2][joint]).length();
            worst = worst.max(jolt(1).max(jolt(2)) - jolt(0));
        }
    }
    worst
}

#[test]
fn fast_swing_past_the_shoulder_in_any_direction_makes_no_pop() {
    assert!(worst_pop(BodyConfig::default()) < 0.03, "{}", worst_pop(BodyConfig::default()));
    assert!(worst_pop(without(|config| &mut config.guide_elbows)) > 0.1);
}

/// The lowest vertex that no spring swings.
fn lowest_vertex(solo: &mut Solo) -> f32 {
    let model = solo.avatar().model().clone();
    let human_bones: Vec<_> = HumanBone::ALL.iter().filter_map(|&bone| model.human_bone(bone)).collect();
    let is_firm = |vertex: &SkinVertex| {
        human_bones.contains(&(model.joints()[usize::from(vertex.bone_indices[0])].bone as usize))
    };
    let heights = solo.vertices().into_iter().zip(model.vertices()).filter(|(_, vertex)| is_firm(vertex));
    heights.map(|(vertex, _)| vertex.position[1]).fold(f32::MAX, f32::min)
}

#[test]
fn mesh_stays_above_the_floor_crouching_kneeling_and_lying() {
    let head = |height: f32, rotation| TrackingFrame::default().with(Role::Head, turned([0.0, height, 0.0], rotation));
    let toes_down = |x: f32| turned([x, 0.06, -0.3], Quat::from_rotation_x(1.3));
    let kneeling =
        head(0.72, Quat::IDENTITY).with(Role::LeftFoot, toes_down(0.08)).with(Role::RightFoot, toes_down(-0.08));
    let poses = [
        head(0.58, Quat::from_rotation_x(0.4))
            .with(Role::LeftHand, turned([0.2, 0.02, 0.2], Quat::from_rotation_z(-1.0))),
        kneeling.with(Role::Hips, at([0.0, 0.28, 0.0])),
        head(0.06, Quat::from_rotation_x(-FRAC_PI_2)),
        head(0.06, Quat::from_rotation_x(FRAC_PI_2)),
    ];
    for (index, pose) in poses.into_iter().enumerate() {
        let [kept, sunk] = [BodyConfig::default(), without(|config| &mut config.avoid_floor)].map(|config| {
            let mut solo = Solo::new(&pip());
            solo.avatar().set_body_config(config);
            solo.perform(2.0, |_| pose);
            lowest_vertex(&mut solo)
        });
        assert!((-0.02..0.03).contains(&kept) && sunk < -0.04, "pose {index}: {kept} and {sunk}");
    }
}

#[test]
fn large_head_nods_and_glances_with_its_eyes_at_the_headset() {
    for (config, is_held) in [(BodyConfig::default(), true), (without(|config| &mut config.hold_view), false)] {
        let mut solo = worn(&pip(), config);
        let rotation = Quat::from_rotation_y(0.5) * Quat::from_rotation_x(0.5);
        let eyes = USER_HEAD + rotation * USER_VIEW;
        solo.perform(1.0, |_| devices(Hand::HANGING).with(Role::Head, turned(eyes, rotation)));
        let gap = eyes.distance(solo.avatar().viewpoint().unwrap().position.into());
        // The body does not rise on its toes for a nod, which leaves a little.
        assert!(if is_held { gap < 0.025 } else { gap > 0.05 }, "{gap}");
        assert_close(lowest_vertex(&mut solo), 0.0, 0.01);
    }
}

#[test]
fn controller_that_is_left_on_a_desk_lets_its_arm_fall_until_it_is_picked_up() {
    let on_desk = Hand { wrist: vec3(0.3, 1.2, 0.4), ..Hand::T_POSE };
    let mut random = fastrand::Rng::with_seed(1);
    let mut play = |solo: &mut Solo, seconds: f32, head: &dyn Fn(f32) -> Vec3, tremor: f32| {
        for frame in 0..(seconds * 90.0) as u32 {
            let time = frame as f32 / 90.0;
            let wrist = on_desk.wrist + Vec3::Y * (0.001 * random.f32() + tremor * time.sin());
            let frame = devices(Hand { wrist, ..on_desk }).with(Role::Head, at(USER_HEAD + USER_VIEW + head(time)));
            solo.perform(0.011, |_| frame);
        }
        solo.position(LeftHand).y < 1.0
    };
    let (still, swaying, leaving) = (|_| Vec3::ZERO, |time: f32| Vec3::X * 0.1 * time.sin(), |time| Vec3::NEG_Z * time);
    let fresh = || worn(&pip(), BodyConfig::default());
    assert!(!play(&mut fresh(), 12.0, &still, 0.0), "a pose that is held");
    assert!(!play(&mut fresh(), 12.0, &swaying, 0.02), "a hand that is alive");
    assert!(play(&mut fresh(), 3.0, &leaving, 0.0), "a user who walks away");
    assert!(!play(&mut worn(&pip(), without(|config| &mut config.drop_idle_hands)), 12.0, &swaying, 0.0));
    assert!(!play(&mut Solo::new(&pip()), 1.4, &|time| Vec3::Z * -(2.0 * time).min(1.0), 0.0), "a joint on a prop");

    let mut solo = fresh();
    assert!(play(&mut solo, 12.0, &swaying, 0.0));
    let raised = Hand { wrist: on_desk.wrist + Vec3::Y * 0.1, ..on_desk };
    solo.perform(1.0, |_| devices(raised));
    assert_near(palm(&mut solo), raised.palm(), 0.01);
}

#[test]
fn person_who_stands_and_talks_does_not_shuffle() {
    let steps = |config| {
        let mut solo = worn(&pip(), config);
        solo.perform(30.0, |time| {
            let wave = |rate: f32| (rate * time).sin();
            let wrist = vec3(0.25 + 0.1 * wave(3.1), 1.15 + 0.15 * wave(2.3), 0.3 + 0.1 * wave(4.0));
            let rotation = Quat::from_rotation_y(0.4 * wave(1.1)) * Quat::from_rotation_x(0.15 * wave(3.7));
            let head = USER_HEAD + vec3(0.07 * wave(1.3), 0.01 * wave(2.9) - 0.01, 0.06 * wave(1.9));
            let hand = Hand { wrist, rotation: Quat::from_rotation_y(-1.3) };
            devices(hand).with(Role::Head, turned(head + rotation * USER_VIEW, rotation))
        });
        std::iter::from_fn(|| solo.world.poll_footstep()).count()
    };
    let (steady, plain) = (steps(BodyConfig::default()), steps(without(|config| &mut config.steady_feet)));
    assert!(steady <= 3 && plain >= 8, "{steady} and {plain}");
}

#[test]
fn steady_feet_step_under_a_body_that_keeps_leaning() {
    let mut solo = worn(&pip(), BodyConfig::default());
    for forward in [0.0, 0.2] {
        solo.perform(10.0, |time| {
            let shift = Vec3::Z * forward * (time / 2.0).min(1.0);
            let hand = Hand { wrist: Hand::HANGING.wrist + shift, ..Hand::HANGING };
            devices(hand).with(Role::Head, at(USER_HEAD + USER_VIEW + shift))
        });
        let feet = solo.position(LeftFoot).midpoint(solo.position(RightFoot));
        // Ankles stand a little behind the hips.
        assert_close(feet.z, solo.position(Hips).z - 0.04, 0.07);
    }
}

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

#[test]
fn viewpoint_is_found_on_the_face_says_that_it_was_guessed_and_can_be_set() {
    assert!(!Solo::new(&pip()).avatar().viewpoint().unwrap().is_guessed);
    // The barrel's head is a drum from 1.56 to 1.80 m, and its lids are at 1.73.
    for (file, height) in [(barrel(), 1.68), (with_morphs(barrel(), &["Blink"]), 1.73)] {
        let view = Solo::new(&file.model()).avatar().viewpoint().unwrap();
        assert!(view.is_guessed);
        assert_near(view.position, [0.0, height, HEAD_RADIUS], 0.025);
    }

    let mut solo = worn(&barrel().model(), BodyConfig::default());
    let (chosen, eyes) = (vec3(0.0, 1.6, 0.05), USER_HEAD + USER_VIEW);
    solo.avatar().set_viewpoint(Some(chosen.into())).unwrap();
    solo.perform(0.2, |_| devices(Hand::HANGING));
    assert!(!solo.avatar().viewpoint().unwrap().is_guessed);
    assert_near(solo.avatar().viewpoint().unwrap().position, eyes, 1e-3);
    assert_near(solo.position(Head), eyes + (Vec3::Y * 1.55 - chosen) * eyes.y / chosen.y, 1e-3);
    assert_near(solo.avatar().viewpoint().unwrap().model_position, chosen, 1e-5);
    for far in [[0.0, 160.0, 5.0], [0.0, 0.07, 0.1], [f32::NAN; 3]] {
        assert_refused(solo.avatar().set_viewpoint(Some(far)), ErrorKind::InvalidArgument, "far from the head");
    }
    solo.world.set_model(solo.id, &barrel().model()).unwrap();
    assert!(solo.avatar().viewpoint().unwrap().is_guessed);
}

#[test]
fn cap_closes_the_neck_and_faces_up() {
    for space in [Space::Gltf, Space::Unity] {
        let mut options = LoadOptions::default();
        options.space = space;
        let model = Model::load(&barrel().to_bytes(), &options).unwrap();
        let corner = |index: u32| Vec3::from(model.vertices()[index as usize].position);
        let triangles = model.first_person_cap(0).as_chunks::<3>().0.iter().map(|triangle| triangle.map(corner));
        assert!(triangles.clone().flatten().all(|corner| corner.y == BARREL_TOP));
        let area: Vec3 = triangles.map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).sum();
        assert_near(area, Vec3::Y * PI * BARREL_RADIUS.powi(2), 1e-3);
        assert!(model.first_person_cap(1).is_empty());
    }
}

#[test]
fn curls_and_spread_make_a_fist_a_point_a_v_and_a_thumbs_up() {
    let real = ["glb/rpm_male_arkit.glb", "glb/rpm_brunette_visemes.glb", "vrm0/crimsom.vrm"];
    let real = real.iter().filter_map(|name| data(&format!("avatars/{name}"))).map(|path| load_path(&path));
    for model in real.chain([pip()]) {
        let mut solo = Solo::new(&model);
        // The direction of each finger's middle bone. The left hand's fingers are along +X, and its thumb's side is +Z.
        let mut gesture = |curls: [f32; 5], spread: f32| {
            solo.avatar().set_finger_curls(Side::Left, curls);
            solo.avatar().set_finger_spread(Side::Left, spread);
            let bones = [
                [LeftThumbProximal, LeftThumbDistal],
                [LeftIndexIntermediate, LeftIndexDistal],
                [LeftMiddleIntermediate, LeftMiddleDistal],
            ];
            bones.map(|[from, to]| (solo.position(to) - solo.position(from)).normalize())
        };
        let [thumb, index, middle] = gesture([1.0; 5], 1.0);
        assert!(index.x < -0.9 && middle.x < -0.9 && thumb.z < 0.0 && thumb.y < 0.0, "fist");
        let [_, index, middle] = gesture([1.0, 0.0, 1.0, 1.0, 1.0], 0.0);
        assert!(index.x > 0.95 && middle.x < -0.9, "point");
        let [_, index, middle] = gesture([1.0, 0.0, 0.0, 1.0, 1.0], 1.0);
        assert!((20.0..30.0).contains(&index.angle_between(middle).to_degrees()) && index.z > middle.z, "V");
        let [thumb, index, _] = gesture([0.0, 1.0, 1.0, 1.0, 1.0], 0.0);
        assert!(thumb.z > 0.8 && index.x < -0.9, "thumbs-up");
    }
}
