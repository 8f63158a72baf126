//! Keeping the mesh above the floor, and the feet steady on it.

use std::f32::consts::FRAC_PI_2;

use aether_avatar::HumanBone::*;
use aether_avatar::TrackerRole as Role;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use super::{lowest_vertex, without};
use crate::support::user::*;
use crate::support::*;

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
