//! Late updates show the newest inputs, and leave no trace.

use aether_avatar::*;
use glam::Vec3;

use crate::batches::{add_performer, bits, cast, open_world, perform};
use crate::support::*;

const DT: f32 = 1.0 / 90.0;

#[test]
fn next_update_is_the_same_with_or_without_late_ones() {
    let play = |has_late_updates: bool| {
        let (cast, mut world) = (cast(), open_world(1));
        let ids: Vec<_> = (0..9).map(|number| add_performer(&mut world, &cast, number)).collect();
        world.avatar_mut(ids[3]).unwrap().pin_tier(Some(AvatarLodTier::Simplified));
        let mut results = Vec::new();
        for frame in 0..40 {
            for (number, &id) in ids.iter().enumerate() {
                perform(world.avatar_mut(id).unwrap(), &cast, number, frame);
            }
            world.update(DT).unwrap();
            results.extend(ids.iter().map(|&id| bits(world.snapshot().avatar(id).unwrap())));
            for &id in ids.iter().step_by(3).filter(|_| has_late_updates) {
                world.avatar_mut(id).unwrap().set_tracking(&standing(Vec3::new(0.0, -0.6, 3.0), 2.0));
                world.update_late(id).unwrap();
                let head = world.avatar(id).unwrap().viewpoint().unwrap().position;
                assert!(head[2] > 2.5, "{head:?}");
            }
        }
        results
    };
    assert!(play(true) == play(false));
}

#[test]
fn footsteps_arrive_when_each_frame_has_a_late_update() {
    let count_steps = |has_late_updates: bool| {
        let mut solo = Solo::new(&figure().model());
        let trackers = |frame: usize| {
            let foot = |x: f32, phase: usize| at([x, if (frame + phase) % 40 < 10 { 0.25 } else { 0.08 }, 0.0]);
            standing(Vec3::ZERO, 0.0)
                .with(TrackerRole::LeftFoot, foot(0.09, 0))
                .with(TrackerRole::RightFoot, foot(-0.09, 20))
        };
        for frame in 0..800 {
            solo.avatar().set_tracking(&trackers(frame));
            solo.world.update(DT).unwrap();
            if has_late_updates {
                solo.avatar().set_tracking(&trackers(frame + 1));
                solo.world.update_late(solo.id).unwrap();
            }
        }
        std::iter::from_fn(|| solo.world.poll_footstep()).count()
    };
    assert_eq!([count_steps(false), count_steps(true)], [40, 40]);
}

#[test]
fn each_snapshot_keeps_what_it_showed_through_any_number_of_late_updates() {
    let mut world = open_world(1);
    let ids = [(); 2].map(|()| world.add_avatar(&figure().model()).unwrap());
    world.update(DT).unwrap();
    let snapshots: Vec<Snapshot> = (0..20)
        .map(|step| {
            world.avatar_mut(ids[step % 2]).unwrap().set_tracking(&standing(Vec3::X * step as f32, 0.0));
            world.update_late(ids[step % 2]).unwrap();
            world.snapshot()
        })
        .collect();
    world.update(DT).unwrap();
    for (step, snapshot) in snapshots.iter().enumerate().skip(1) {
        let head = |step: usize| snapshot.avatar(ids[step % 2]).unwrap().bones().nth(HEAD).unwrap().translation[0];
        assert_close(head(step), step as f32, 1e-3);
        assert_close(head(step - 1), (step - 1) as f32, 1e-3);
    }
}

#[test]
fn late_update_poses_no_other_avatar_again() {
    let mut world = open_world(1);
    let [first, second] = [(); 2].map(|()| world.add_avatar(&figure().model()).unwrap());
    world.update(DT).unwrap();
    let palette = |world: &World| world.snapshot().avatar(first).unwrap().palette().matrices().as_ptr();
    world.update_late(first).unwrap();
    let written = palette(&world);
    world.update_late(second).unwrap();
    assert_eq!(palette(&world), written);
}
