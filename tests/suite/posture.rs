//! Trunk and limbs of a tracked avatar.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use crate::support::*;

fn head(position: impl Into<[f32; 3]>, rotation: Quat) -> TrackingFrame {
    TrackingFrame::default().with(Role::Head, turned(position, rotation))
}

fn heading(solo: &mut Solo, bone: HumanBone) -> f32 {
    let forward = solo.rotation(bone) * Vec3::Z;
    forward.x.atan2(forward.z)
}

#[test]
fn body_ignores_a_glance_and_follows_a_turn() {
    for mut solo in both_solvers() {
        solo.perform(1.0, |_| standing(Vec3::ZERO, 0.0));
        solo.perform(0.8, |time| {
            standing(Vec3::ZERO, 0.0)
                .with(Role::Head, turned([0.0, 1.54, 0.0], Quat::from_rotation_y(0.7 * (time * 5.0).min(1.0))))
        });
        assert_close(heading(&mut solo, Hips), 0.0, 0.25);
        let twists = [Hips, Chest, Neck, Head].map(|bone| heading(&mut solo, bone));
        assert!(twists[1] < twists[3] && twists[0] < twists[2] + 0.05, "{twists:?}");
        solo.perform(4.0, |time| standing(Vec3::ZERO, 0.7 + (time * 2.0).min(1.8)));
        assert_close(heading(&mut solo, Hips), 2.5, 0.5);
    }
}

#[test]
fn hips_go_back_in_a_crouch_and_the_feet_stay() {
    for mut solo in both_solvers() {
        solo.perform(1.0, |_| standing(Vec3::ZERO, 0.0));
        let foot = solo.position(LeftFoot);
        solo.perform(2.0, |time| standing(vec3(0.0, -0.5, 0.15) * time.min(1.0), 0.0));
        let [hips, knee] = [Hips, LeftLowerLeg].map(|bone| solo.position(bone));
        assert!(hips.z < -0.05 && knee.z > foot.z + 0.1, "{hips} {knee} {foot}");
        assert_near(solo.position(LeftFoot).with_y(0.0), foot.with_y(0.0), 0.05);
    }
}

#[test]
fn body_sits_and_lies_on_the_floor_and_jumps_off_it() {
    for mut solo in both_solvers() {
        solo.perform(2.0, |_| head([0.0, 0.71, 0.0], Quat::IDENTITY));
        assert!(solo.position(Hips).y < 0.2 && solo.position(LeftFoot).z > 0.5, "seated, with the legs in front");

        // On the back, on the face and on the side, each with the crown toward -Z.
        for roll in [0.0, PI, FRAC_PI_2] {
            solo.perform(3.0, |_| {
                head([0.0, 0.15, 0.0], Quat::from_rotation_x(-FRAC_PI_2) * Quat::from_rotation_y(roll))
            });
            assert_near(solo.position(Hips), [0.0, 0.14, 0.6], 0.08);
            assert!(solo.position(LeftFoot).z > 1.3 && solo.position(LeftLowerLeg).y > -0.02, "{roll}");
            let knee = solo.position(LeftLowerLeg) - solo.position(LeftUpperLeg).midpoint(solo.position(LeftFoot));
            assert!(knee.dot(solo.rotation(Hips) * Vec3::Z) > 0.0, "knees bend forward");
        }

        solo.perform(3.0, |_| standing(Vec3::ZERO, 0.0));
        solo.perform(0.3, |time| standing(Vec3::Y * 1.3 * time, 0.0));
        assert!(solo.position(LeftFoot).y > 0.35);
    }
}

#[test]
fn lock_says_which_end_of_the_spine_gives_way() {
    for height in [1.2, 1.7] {
        for (lock, holds) in
            [(SpineLock::Head, [true, false]), (SpineLock::Hips, [false, true]), (SpineLock::Both, [true; 2])]
        {
            let (mut solo, mut config) = (Solo::new(&figure().model()), BodyConfig::default());
            config.lock = lock;
            solo.avatar().set_body_config(config);
            let targets = [vec3(0.0, height, 0.05), vec3(0.0, 0.9, 0.0)];
            solo.perform(0.2, |_| head(targets[0], Quat::IDENTITY).with(Role::Hips, at(targets[1])));
            let gaps = [solo.position(Head).distance(targets[0]), solo.position(Hips).distance(targets[1])];
            assert_eq!(gaps.map(|gap| gap < 1e-4), holds, "{lock:?} {gaps:?}");
            assert!(solo.rotation(Hips).angle_between(Quat::IDENTITY) < 1e-3);
        }
    }
}

#[test]
fn elbow_never_flips_while_the_hand_roams_and_spins() {
    for mut solo in both_solvers() {
        let mut before = None::<(Vec3, Quat)>;
        for frame in 0..2_700 {
            let time = frame as f32 / 90.0;
            let direction = Quat::from_rotation_y(1.4 * (1.1 * time).sin() - 0.6)
                * Quat::from_rotation_z(1.5 * (0.7 * time).sin())
                * Vec3::X;
            let hand = turned(
                vec3(0.18, 1.4, 0.0) + direction * (0.45 + 0.2 * (1.7 * time).sin()),
                Quat::from_rotation_x(time * 2.0) * Quat::from_rotation_z(time),
            );
            solo.avatar().set_tracking(&standing(Vec3::ZERO, 0.0).with(Role::LeftHand, hand));
            solo.world.update(1.0 / 90.0).unwrap();
            let now = (solo.position(LeftLowerArm), solo.rotation(LeftLowerArm));
            let before = before.replace(now).unwrap_or(now);
            assert!(now.0.distance(before.0) < 0.03 && now.1.angle_between(before.1) < 0.35, "frame {frame}");
        }
    }
}

fn flex(solo: &mut Solo, [root, middle, end]: [HumanBone; 3]) -> f32 {
    (solo.position(middle) - solo.position(root)).angle_between(solo.position(end) - solo.position(middle))
}

#[test]
fn elbow_keeps_a_human_limit_unless_the_host_sets_another() {
    let (mut solo, arm) = (Solo::new(&figure().model()), [LeftUpperArm, LeftLowerArm, LeftHand]);
    let folded = |_| standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at([0.2, 1.39, 0.02]));
    solo.perform(0.1, folded);
    assert_close(flex(&mut solo, arm), 2.7, 0.01);
    for most in [1.0, 2.9] {
        let limits = JointConstraint { min_angle: [0.0, -1.5, 0.0], max_angle: [most, 1.5, 0.0], twist_limit: 1.5 };
        solo.avatar()
            .set_joint_constraints(&ConstraintSet { constraints: vec![(LEFT_UPPER_ARM + 1, limits)] })
            .unwrap();
        solo.perform(0.5, folded);
        assert_close(flex(&mut solo, arm), most, 0.15);
        assert_refused(
            solo.avatar().set_joint_constraints(&ConstraintSet { constraints: vec![(FACE, limits)] }),
            ErrorKind::InvalidArgument,
            "bone 19",
        );
    }
}

#[test]
fn forearm_takes_half_of_the_twist_and_the_shoulder_follows_a_reach() {
    let mut solo = both_solvers().into_iter().next().unwrap();
    let mut roll = |angle| {
        solo.perform(0.1, |_| {
            standing(Vec3::ZERO, 0.0).with(Role::LeftHand, turned([0.72, 1.39, 0.0], Quat::from_rotation_x(angle)))
        });
        [LeftUpperArm, LeftLowerArm, LeftHand].map(|bone| solo.rotation(bone))
    };
    let [upper, lower, hand] = roll(-1.6);
    assert!(upper.angle_between(hand) > 0.6);
    assert_close(lower.angle_between(hand), 0.5 * upper.angle_between(hand), 0.15);
    solo.perform(0.1, |_| standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at([0.25, 1.95, 0.0])));
    assert!(solo.position(LeftUpperArm).y > solo.position(RightUpperArm).y + 0.03);
}

#[test]
fn one_elbow_one_knee_or_the_chest_alone_is_followed() {
    for mut solo in both_solvers() {
        let (wrist, elbow) = (vec3(0.25, 1.35, 0.3), vec3(0.44, 1.36, 0.12));
        let forearm = Quat::from_rotation_arc(Vec3::X, (wrist - elbow).normalize());
        let chest = Quat::from_rotation_y(0.3);
        let knee = vec3(0.09, 0.8, 0.38);
        solo.perform(1.0, |_| {
            standing(Vec3::ZERO, 0.0)
                .with(Role::LeftHand, at(wrist))
                .with(Role::LeftElbow, turned(elbow, forearm))
                .with(Role::LeftKnee, at(knee))
        });
        assert_near(solo.position(LeftLowerArm), elbow, 0.03);
        assert_near(solo.position(LeftLowerLeg), knee, 0.08);
        solo.perform(1.0, |_| standing(Vec3::ZERO, 0.0).with(Role::Chest, turned([0.0, 1.24, 0.0], chest)));
        assert!(solo.rotation(Chest).angle_between(chest) < 1e-2);
    }
}

#[test]
fn lost_hand_fades_to_the_untracked_pose_and_back_and_a_lost_head_stays() {
    let (mut solo, hand) = (both_solvers().into_iter().next().unwrap(), vec3(0.4, 1.6, 0.3));
    let raised = standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at(hand));
    solo.perform(0.5, |_| raised);
    let lost = raised.with(Role::LeftHand, at([f32::NAN; 3])).with(Role::Head, at([f32::INFINITY; 3]));
    solo.perform(0.05, |_| lost);
    assert_near(solo.position(LeftHand), hand, 0.02);
    solo.perform(1.0, |_| lost);
    assert!(solo.position(LeftHand).y < 0.95);
    assert_near(solo.position(Head), [0.0, 1.54, 0.0], 1e-4);
    let warnings: Vec<_> = std::iter::from_fn(|| solo.world.poll_warning()).collect();
    assert_eq!(warnings, [Role::Head, Role::LeftHand].map(|role| Warning::TrackerLost(solo.id, role)));
    solo.perform(1.0, |_| raised);
    assert_near(solo.position(LeftHand), hand, 1e-3);

    solo.avatar().clear_tracking();
    assert_near(solo.position(LeftHand), [0.72, 1.4, 0.0], 1e-5);
}

#[test]
fn wild_trackers_and_times_never_give_nan() {
    let mut random = fastrand::Rng::with_seed(4);
    for mut solo in both_solvers().into_iter().chain([Solo::new(&pip())]) {
        for frame in 0..4_000 {
            let reach = [0.0, 0.02, 0.3, 2.0, 1e8][frame / 50 % 5];
            let mut tracking = TrackingFrame::default();
            for &role in Role::ALL {
                let [x, y, z, w] = [(); 4].map(|()| random.f32() - 0.5);
                let rotation = (random.u8(..8) > 0).then(|| Quat::from_scaled_axis(vec3(z, w, x) * TAU).into());
                tracking.set(
                    role,
                    (random.u8(..8) > 0)
                        .then_some(IkTarget { position: [x * reach, y * reach + 0.4, z * reach], rotation }),
                );
            }
            solo.avatar().set_tracking(&tracking);
            solo.avatar().move_root([random.f32() * reach, 0.0, 0.0], IDENTITY).unwrap();
            let dt = [0.0, 1e-30, 0.011, 0.011, 0.011, 0.4, 1e30][random.usize(..7)];
            solo.after(dt, |state| {
                assert!(
                    state.palette().matrices().as_flattened().iter().all(|number| number.is_finite()),
                    "frame {frame}"
                )
            });
        }
    }
}

#[test]
fn fingers_follow_curls_or_a_tracked_hand() {
    let mut solo = Solo::new(&pip());
    let bend = |solo: &mut Solo, bones| flex(solo, bones);
    let [index, middle] = [
        [RightIndexProximal, RightIndexIntermediate, RightIndexDistal],
        [RightMiddleProximal, RightMiddleIntermediate, RightMiddleDistal],
    ];
    solo.avatar().set_finger_curls(Side::Right, [1.0, 0.0, 1.0, 1.0, f32::NAN]);
    assert!(bend(&mut solo, index) < 0.05 && bend(&mut solo, middle) > 1.4);
    assert!(solo.position(RightMiddleDistal).y < solo.position(RightHand).y - 0.01);

    // A right hand that points forward, palm down, with its index finger bent square at its second joint.
    let (wrist, mut joints) = (vec3(-0.2, 0.9, 0.2), [[0.0; 3]; 26]);
    joints[1] = wrist.into();
    for (finger, first) in [2, 7, 12, 17, 22].into_iter().enumerate() {
        for step in 0..4 {
            let past = if finger == 1 { (step as f32 - 1.0).max(0.0) } else { 0.0 };
            joints[first + step] =
                (wrist + vec3(0.04 - 0.02 * finger as f32, -0.03 * past, 0.09 + 0.03 * (step as f32 - past))).into();
        }
    }
    solo.avatar().set_hand_joints(Side::Right, Some(&joints));
    solo.perform(0.1, |_| head([0.0, 1.1, 0.0], Quat::IDENTITY));
    assert_near(solo.position(RightHand), wrist, 1e-3);
    let [first, second, third] = index.map(|bone| solo.position(bone));
    assert_near((second - first).normalize(), Vec3::Z, 1e-3);
    assert_near((third - second).normalize(), Vec3::NEG_Y, 1e-3);
    solo.avatar().set_hand_joints(Side::Right, None);
    solo.perform(1.0, |_| head([0.0, 1.1, 0.0], Quat::IDENTITY));
    assert!(solo.position(RightHand).z < 0.1 && bend(&mut solo, index) > 1.5);
}

#[test]
fn flickering_tracker_does_not_lag() {
    let (mut solo, hand) = (Solo::new(&figure().model()), |time: f32| vec3(0.3, 1.3 + 0.2 * (6.0 * time).sin(), 0.3));
    for frame in 0..200 {
        let wanted = hand(frame as f32 / 90.0);
        solo.perform(0.011, |_| {
            standing(Vec3::ZERO, 0.0).with(Role::LeftHand, at(if frame % 10 == 9 { Vec3::NAN } else { wanted }))
        });
        assert_near(solo.position(LeftHand), wanted, 0.01);
    }
}
