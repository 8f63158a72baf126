//! Many avatars: their tiers, the budget, the work that is left out, and threads.

use aether_avatar::AvatarLodTier::{Dot, FullMesh, Simplified};
use aether_avatar::*;
use glam::Vec3;

use crate::packets::packet;
use crate::support::*;

/// Avatars whose eyes are 1.6 m high, at these distances from the camera.
fn crowd(distances: &[f32], configure: impl FnOnce(&mut WorldConfig)) -> (World, Vec<AvatarId>) {
    let (mut config, model) = (WorldConfig::default(), pip());
    configure(&mut config);
    let mut world = World::new(config).unwrap();
    world.set_cameras(&[[0.0, 1.6, 0.0]]).unwrap();
    let ids = distances.iter().map(|&distance| {
        let id = world.add_avatar(&model).unwrap();
        world.avatar_mut(id).unwrap().set_root([distance, 0.0, 0.0], IDENTITY).unwrap();
        world.avatar_mut(id).unwrap().set_eye_height(Some(1.6)).unwrap();
        id
    });
    let ids = ids.collect();
    (world, ids)
}

/// Updates, and returns each avatar's tier as a letter: full, simplified, billboard or dot.
fn tiers(world: &mut World, ids: &[AvatarId]) -> String {
    world.update(1.0).unwrap();
    ids.iter().map(|&id| ['F', 'S', 'B', 'D'][world.snapshot().avatar(id).unwrap().lod().tier as usize]).collect()
}

#[test]
fn tier_follows_the_nearest_camera_the_size_and_the_host() {
    let (mut world, ids) = crowd(&[4.0, 20.0, 60.0, 200.0], |_| {});
    assert_eq!(tiers(&mut world, &ids), "FSBD");
    world.avatar_mut(ids[0]).unwrap().set_eye_height(Some(0.4)).unwrap();
    world.avatar_mut(ids[2]).unwrap().set_eye_height(Some(4.0)).unwrap();
    world.avatar_mut(ids[1]).unwrap().pin_tier(Some(Dot));
    world.set_cameras(&[[0.0, 1.6, 0.0], [203.0, 1.6, 0.0]]).unwrap();
    assert_eq!(tiers(&mut world, &ids), "SDSF");
    // Distance is measured to a tracked user, even one who has walked away from the root.
    world
        .avatar_mut(ids[3])
        .unwrap()
        .set_tracking(&TrackingFrame::default().with(TrackerRole::Head, at([0.0, 1.0, 9.0])));
    world.avatar_mut(ids[0]).unwrap().set_seen(false);
    assert_eq!(tiers(&mut world, &ids), "SDSS");
    let snapshot = world.snapshot();
    let unseen = snapshot.avatar(ids[0]).unwrap();
    assert!(!unseen.is_posed() && unseen.weight(Simplified) == 0.0 && unseen.bones().len() == 0);
    assert_refused(
        world.avatar(ids[0]).unwrap().write_packet(&PacketOptions::default(), &mut [0; 256]),
        ErrorKind::InvalidArgument,
        "pin its tier",
    );
}

#[test]
fn budget_demotes_the_furthest_first_and_does_not_flicker() {
    let [full, small] = [pip(), pip().simplified()].map(|model| model.vertices().len() as u32);
    let distances = [3.0, 1.0, 2.0, 4.0, 12.0, 9.0, 20.0];
    let (mut world, ids) = crowd(&distances, |config| config.crowd.max_full_avatars = 2);
    assert_eq!(tiers(&mut world, &ids), "SFFSSSS");
    for (distance, expected) in [(1.9, "SFFSSSS"), (1.5, "FFSSSSS"), (2.1, "FFSSSSS")] {
        world.avatar_mut(ids[0]).unwrap().set_root([distance, 0.0, 0.0], IDENTITY).unwrap();
        assert_eq!(tiers(&mut world, &ids), expected);
    }
    let (mut world, ids) = crowd(&distances, |config| config.crowd.max_skinned_vertices = full + 4 * small);
    assert_eq!(tiers(&mut world, &ids), "SFSSBSB");
    world.avatar_mut(ids[6]).unwrap().pin_tier(Some(FullMesh));
    assert_eq!(tiers(&mut world, &ids), "SSSSBBF");
}

#[test]
fn simplified_avatar_is_solved_less_often_but_moves_as_smoothly_and_holds_its_fingers() {
    let paths = [FullMesh, Simplified].map(|tier| {
        let (mut world, ids) = crowd(&[0.0], |_| {});
        world.avatar_mut(ids[0]).unwrap().pin_tier(Some(tier));
        let positions = (0..180).map(|frame| {
            let avatar = world.avatar_mut(ids[0]).unwrap();
            avatar.set_tracking(&three_point(
                [0.0, 1.15, 0.0],
                [0.3, 0.9 + 0.15 * (frame as f32 / 15.0).sin(), 0.2],
                [-0.3, 0.9, 0.2],
            ));
            avatar.set_finger_curls(Side::Left, [frame as f32 / 180.0; 5]);
            world.update(1.0 / 90.0).unwrap();
            let (snapshot, model) = (world.snapshot(), world.avatar(ids[0]).unwrap().model());
            let [hand, finger] =
                [HumanBone::LeftHand, HumanBone::LeftIndexProximal].map(|bone| model.human_bone(bone).unwrap());
            let state = snapshot.avatar(ids[0]).unwrap();
            (
                Vec3::from(state.bones().nth(hand).unwrap().translation),
                state.local_bones().nth(finger).unwrap().rotation,
            )
        });
        positions.collect::<Vec<_>>()
    });
    for frame in 20..180 {
        assert_near(paths[1][frame].0, paths[0][frame - 3].0, 0.008);
        assert_near(paths[1][frame].0.midpoint(paths[1][frame - 2].0), paths[1][frame - 1].0, 0.004);
    }
    assert!(paths[0][0].1 != paths[0][179].1 && paths[1][0].1 == paths[1][179].1);
}

#[test]
fn remote_avatar_that_comes_near_again_has_its_pose_at_once() {
    let (mut sender, mut copies) =
        (Solo::new(&pip()), [(); 2].map(|()| Solo::with(&pip(), |config| config.lod.transition_duration = 0.0)));
    sender.avatar().set_graph(&AnimationGraph::locomotion());
    for frame in 0..120 {
        sender.avatar().move_root([0.0, 0.0, 0.01 * frame as f32], IDENTITY).unwrap();
        sender.world.update(1.0 / 60.0).unwrap();
        copies[1].avatar().pin_tier((frame < 80).then_some(Dot));
        let roots = copies.each_mut().map(|copy| {
            (frame % 3 == 0).then(|| copy.avatar().receive_packet(&packet(&mut sender)).unwrap());
            copy.after(1.0 / 60.0, AvatarState::root)
        });
        assert_eq!(roots[0], roots[1]);
        let [near, returned] = copies.each_mut().map(|copy| (frame >= 80).then(|| copy.position(HumanBone::LeftFoot)));
        near.zip(returned)
            .into_iter()
            .for_each(|(near, returned)| assert_near(near, returned, if frame < 87 { 0.08 } else { 1e-3 }));
    }
}

/// Returns every result of a mixed crowd over some frames, as bits, and the allocation count of the last ten frames.
fn results(threads: u32, prepare: impl FnOnce(&mut World), is_split: bool) -> (Vec<u32>, u64) {
    let distances: Vec<f32> = (0..100).map(|index| 0.3 * index as f32 + 0.02 * (index * index) as f32).collect();
    let (mut world, ids) = crowd(&distances, |config| (config.threads, config.crowd.max_full_avatars) = (threads, 6));
    let (graph, mut bits, mut allocations) = (AnimationGraph::locomotion(), Vec::new(), 0);
    prepare(&mut world);
    ids.iter().step_by(2).for_each(|&id| world.avatar_mut(id).unwrap().set_graph(&graph));
    for frame in 0..20 {
        let before = heap::allocations();
        for (index, &id) in ids.iter().enumerate() {
            let (avatar, time) = (world.avatar_mut(id).unwrap(), 0.011 * frame as f32);
            avatar.move_root([distances[index], 0.0, time], IDENTITY).unwrap();
            (index % 3 == 0)
                .then(|| avatar.set_tracking(&three_point([0.0, 1.1, 0.0], [0.3, 1.0 + time, 0.0], [-0.3, 0.9, time])));
        }
        if is_split { world.solve(0.011).map(|()| world.finish()) } else { world.update(0.011) }.unwrap();
        allocations += (heap::allocations() - before) * u64::from(frame >= 10);
        bits.extend(
            std::iter::from_fn(|| world.poll_animation_event())
                .map(|event| ids.iter().position(|&id| id == event.avatar).unwrap() as u32),
        );
        let snapshot = world.snapshot();
        ids.iter().for_each(|&id| {
            bits.extend(
                snapshot.avatar(id).unwrap().palette().matrices().as_flattened().iter().map(|number| number.to_bits()),
            )
        });
    }
    let mut buffers = vec![vec![0; 40 * pip().vertices().len()]; 8];
    let mut targets: Vec<_> = ids.iter().zip(&mut buffers).map(|(&id, out)| (id, FullMesh, &mut out[..])).collect();
    world.skin(&VertexLayout::default(), &mut targets).unwrap();
    assert!(buffers[7] == bytemuck::cast_slice::<_, u8>(&world.snapshot().avatar(ids[7]).unwrap().vertices(FullMesh)));
    bits.extend(buffers.concat().into_iter().map(u32::from));
    (bits, allocations)
}

#[test]
fn pool_host_jobs_and_two_phases_give_the_same_bits_and_one_thread_allocates_nothing() {
    let (alone, allocations) = results(1, |_| {}, false);
    let on_three_threads = |world: &mut World| {
        world.set_job_runner(|work| std::thread::scope(|scope| (0..3).for_each(|_| drop(scope.spawn(work)))))
    };
    assert!(
        results(4, |_| {}, false).0 == alone
            && results(1, on_three_threads, false).0 == alone
            && results(3, |_| {}, true).0 == alone
    );
    assert_eq!(allocations, 0);
}

#[test]
fn avatars_that_join_and_leave_keep_their_own_results() {
    let (mut world, mut ids) = crowd(&[0.0, 1.0, 2.0, 3.0], |_| {});
    world.update(0.1).unwrap();
    let (before, gone) = (world.snapshot(), ids.remove(0));
    world.solve(0.1).unwrap();
    world.remove_avatar(gone).unwrap();
    let new = world.add_avatar(&figure().model()).unwrap();
    world.finish();
    for &late in &ids[1..] {
        world.avatar_mut(late).unwrap().set_root([9.0, 0.0, 0.0], IDENTITY).unwrap();
        world.update_late(late).unwrap();
    }
    let after = world.snapshot();
    assert_eq!(
        ids.iter().map(|&id| after.avatar(id).unwrap().root().translation[0]).collect::<Vec<_>>(),
        [1.0, 9.0, 9.0]
    );
    assert!(
        after.avatar(gone).is_err() && before.avatar(gone).is_ok() && after.avatar(new).unwrap().bones().len() == 20
    );
}

#[test]
fn avatar_with_pose_output_holds_under_64_kb() {
    let (model, mut sender) = (pip(), Solo::new(&pip()));
    sender.world.update(0.0).unwrap();
    let ((), bytes) = heap::peak(|| {
        let mut world = World::new(WorldConfig::default()).unwrap();
        for _ in 0..128 {
            let id = world.add_avatar(&model).unwrap();
            world.avatar_mut(id).unwrap().receive_packet(&packet(&mut sender)).unwrap();
            world.avatar_mut(id).unwrap().set_tracking(&three_point(
                [0.0, 1.1, 0.0],
                [0.3, 1.0, 0.0],
                [-0.3, 0.9, 0.0],
            ));
        }
        (0..5).for_each(|_| world.update(0.01).unwrap());
    });
    assert!((10_000..64_000).contains(&(bytes / 128)), "{}", bytes / 128);
}

#[test]
fn avatars_that_come_into_view_are_within_the_budget_at_once() {
    let (mut world, ids) = crowd(&[2.0; 9], |config| config.crowd.max_full_avatars = 2);
    for is_seen in [false, true] {
        ids.iter().for_each(|&id| world.avatar_mut(id).unwrap().set_seen(is_seen));
        world.update(0.01).unwrap();
    }
    assert_eq!(ids.iter().filter(|&&id| world.snapshot().avatar(id).unwrap().weight(FullMesh) > 0.0).count(), 2);
}

#[test]
fn base_pose_brings_a_far_avatar_back() {
    let (mut world, ids) = crowd(&[1.0], |_| {});
    let (mut locals, hips) =
        (pip().bones().iter().map(|bone| bone.rest).collect::<Vec<_>>(), pip().human_bone(HumanBone::Hips).unwrap());
    for (z, tier) in [(200.0, Dot), (0.0, FullMesh)] {
        locals[hips].translation[2] = z;
        world.avatar_mut(ids[0]).unwrap().set_base_pose(&locals).unwrap();
        (0..3).for_each(|_| world.update(1.0).unwrap());
        assert_eq!(world.snapshot().avatar(ids[0]).unwrap().lod().tier, tier);
    }
}

#[test]
fn baking_leaves_a_held_snapshot_as_it_was() {
    let (mut world, ids) = crowd(&[50.0], |_| {});
    world.update(0.01).unwrap();
    let held = world.snapshot();
    world.avatar(ids[0]).unwrap().model().bake_atlas().unwrap();
    world.update(0.01).unwrap();
    assert_eq!(
        [held, world.snapshot()].map(|snapshot| (snapshot.dots().count(), snapshot.billboards([0.0; 3]).count())),
        [(1, 0), (0, 1)]
    );
}

#[test]
fn remote_avatar_comes_back_into_view_where_it_would_have_been() {
    let (mut sender, mut copies) = (Solo::new(&pip()), [Solo::new(&pip()), Solo::new(&pip())]);
    sender.avatar().set_graph(&AnimationGraph::locomotion());
    sender.avatar().set_parameter(2, 2.5).unwrap();
    for frame in 0..240 {
        sender.world.update(1.0 / 90.0).unwrap();
        copies[1].avatar().set_seen(frame % 23 < 3);
        for copy in &mut copies {
            if frame % 6 == 0 {
                copy.avatar().receive_packet(&packet(&mut sender)).unwrap();
            }
            copy.world.update(1.0 / 90.0).unwrap();
        }
        if frame % 23 == 0 && frame > 60 {
            assert_near(copies[1].position(HumanBone::LeftFoot), copies[0].position(HumanBone::LeftFoot), 0.02);
        }
    }
}
