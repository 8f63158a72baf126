//! Arms: avoiding the trunk, fitting the user's reach, elbows, wrists, idle controllers and fingers.

use std::f32::consts::{FRAC_PI_2, PI};

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use super::{left_arm, palm, without};
use crate::support::user::*;
use crate::support::*;

fn flex_degrees([shoulder, elbow, wrist]: [Vec3; 3]) -> f32 {
    (elbow - shoulder).angle_between(wrist - elbow).to_degrees()
}

/// The direction in which the elbow sticks out from the line between shoulder and wrist.
fn pole([shoulder, elbow, wrist]: [Vec3; 3]) -> Vec3 {
    (elbow - shoulder).reject_from(wrist - shoulder).normalize()
}

/// How deep the left forearm is in the barrel's trunk, a cylinder about the spine. Negative means that it is outside.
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

    // Pip's unfitted arms are too short for this user.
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

/// Swings the hand past the shoulder at 60 Hz. Returns the most by which the second difference of the elbow's or the
/// wrist's position exceeds the tracker's, in metres.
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
