//! Untracked feet, the ground and the host's root motion.

use aether_avatar::HumanBone::*;
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};

use crate::support::*;

/// The ankles in the world for each frame at 90 Hz, and the footsteps.
fn record(solo: &mut Solo, seconds: f32, mut drive: impl FnMut(&mut Avatar, f32)) -> (Vec<[Vec3; 2]>, Vec<Footstep>) {
    let frames = (0..(seconds * 90.0) as usize).map(|frame| {
        drive(solo.avatar(), frame as f32 / 90.0);
        let root = solo.after(1.0 / 90.0, AvatarState::root);
        [LeftFoot, RightFoot]
            .map(|foot| Vec3::from(root.translation) + Quat::from_array(root.rotation) * solo.position(foot))
    });
    (frames.collect(), std::iter::from_fn(|| solo.world.poll_footstep()).collect())
}

/// The median horizontal speed of whichever foot is slower in each frame.
fn sliding(ankles: &[[Vec3; 2]]) -> f32 {
    let speed = |pair: &[[Vec3; 2]], side: usize| (pair[1][side] - pair[0][side]).with_y(0.0).length() * 90.0;
    let mut speeds: Vec<f32> = ankles.windows(2).map(|pair| speed(pair, 0).min(speed(pair, 1))).collect();
    speeds.sort_by(f32::total_cmp);
    speeds[speeds.len() / 2]
}

const CROUCH: Vec3 = vec3(0.0, -0.04, 0.0);

#[test]
fn swaying_user_takes_no_step() {
    for mut solo in both_solvers() {
        let sway = |avatar: &mut Avatar, time: f32| {
            avatar.set_tracking(&standing(vec3((2.0 * time).sin(), 0.0, (1.3 * time).sin()) * 0.03, 0.0))
        };
        record(&mut solo, 2.0, |avatar, _| sway(avatar, 0.0));
        let (ankles, steps) = record(&mut solo, 20.0, sway);
        assert_eq!((steps.len(), sliding(&ankles) < 0.01), (0, true));
    }
}

#[test]
fn feet_plant_and_take_turns_in_any_direction_without_crossing() {
    for velocity in [vec3(0.0, 0.0, 1.1), vec3(0.0, 0.0, -0.7), vec3(0.6, 0.0, 0.0), vec3(-0.4, 0.0, 0.3)] {
        for (index, mut solo) in both_solvers().into_iter().chain(both_solvers()).enumerate() {
            let (ankles, steps) = record(&mut solo, 6.0, |avatar, time| {
                let (tracked, rooted) =
                    if index < 2 { (velocity * time, Vec3::ZERO) } else { (Vec3::ZERO, velocity * time) };
                avatar.set_tracking(&standing(tracked + CROUCH, 0.0));
                avatar.move_root(rooted.into(), IDENTITY).unwrap();
            });
            let case = format!("{velocity} by solver {index}: {} steps, sliding at {}", steps.len(), sliding(&ankles));
            assert!(sliding(&ankles) < 0.05 && (6..22).contains(&steps.len()), "{case}");
            assert!(steps.windows(2).filter(|pair| pair[0].side == pair[1].side).count() <= 2, "{case}");
            assert!(ankles.iter().all(|[left, right]| left.x > right.x && left.y.min(right.y) > 0.075), "{case}");
            assert_near(steps.last().unwrap().position, velocity * 6.0, 0.7);
        }
    }
}

#[test]
fn feet_step_round_in_a_turn() {
    for mut solo in both_solvers() {
        let (ankles, steps) = record(&mut solo, 6.0, |avatar, time| {
            avatar.set_tracking(&standing(CROUCH, (time * 1.5).min(std::f32::consts::PI)))
        });
        let [left, right] = ankles[ankles.len() - 1];
        assert!(
            steps.len() >= 3 && sliding(&ankles) < 0.02 && left.x < right.x - 0.05,
            "{} {left} {right}",
            steps.len()
        );
    }
}

#[test]
fn teleports_platforms_and_origin_shifts_do_not_disturb_the_feet() {
    let mut solo = Solo::new(&figure().model());
    solo.perform(2.0, |_| standing(CROUCH, 0.0));
    let foot = solo.position(LeftFoot);
    while solo.world.poll_footstep().is_some() {}
    solo.world.shift_origin([-5_000.0, 0.0, 0.0]).unwrap();
    let (_, steps) = record(&mut solo, 2.0, |avatar, time| {
        avatar.set_root([time.floor() * 100.0, time, 3.0 * time], Quat::from_rotation_y(time).into()).unwrap()
    });
    assert_eq!(steps, []);
    assert_near(solo.position(LeftFoot), foot, 2e-3);
}

#[test]
fn each_foot_stands_on_its_own_ground() {
    let mut solo = both_solvers().into_iter().next().unwrap();
    let (stair, slope) = (
        Ground { point: [0.0, 0.18, 0.0], normal: [0.0, 2.0, 0.0] },
        Ground { point: [0.0, -0.2, 1.0], normal: [0.0, 1.0, 0.2] },
    );
    solo.avatar().set_ground([stair, slope]).unwrap();
    solo.perform(1.0, |_| standing(CROUCH, 0.0));
    assert_close(solo.position(LeftFoot).y, 0.26, 1e-3);
    assert_close(solo.position(RightFoot).y, 0.08 - 0.2 * solo.position(RightFoot).z, 1e-3);
    assert_near(solo.rotation(RightFoot) * Vec3::Y, Vec3::from(slope.normal).normalize(), 1e-3);
    assert_refused(
        solo.avatar().set_ground([Ground { normal: [1.0, 0.0, 0.0], ..stair }; 2]),
        ErrorKind::InvalidArgument,
        "does not point up",
    );
}

#[test]
fn tracked_foot_reports_its_landing() {
    let (_, steps) = record(&mut Solo::new(&figure().model()), 2.0, |avatar, time| {
        let foot = at([-0.1, 0.08 + 0.2 * (time * 3.0).sin().max(0.0), 0.1]);
        avatar.set_tracking(
            &standing(CROUCH, 0.0).with(TrackerRole::RightFoot, foot).with(TrackerRole::LeftFoot, at([0.1, 0.08, 0.0])),
        );
    });
    assert_eq!(steps.iter().map(|step| step.side).collect::<Vec<_>>(), [Side::Right]);
    assert_near(steps[0].position, [-0.1, 0.0, 0.1], 1e-3);
}

#[test]
fn running_by_stick_plants_the_feet_and_falling_does_not_lift_them() {
    let mut solo = Solo::new(&figure().model());
    solo.perform(1.0, |_| standing(CROUCH, 0.0));
    let (ankles, steps) =
        record(&mut solo, 4.0, |avatar, time| avatar.move_root([0.0, 0.0, 3.0 * time], IDENTITY).unwrap());
    assert!(sliding(&ankles) < 0.5 && (10..20).contains(&steps.len()), "{} {}", sliding(&ankles), steps.len());
    record(&mut solo, 3.0, |avatar, time| avatar.move_root([0.0, -8.0 * time, 12.0], IDENTITY).unwrap());
    assert_close(solo.position(LeftFoot).y, 0.08, 0.01);
}
