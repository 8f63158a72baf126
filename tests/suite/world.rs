//! A world's avatars, snapshots and threads.

use aether_avatar::*;

use crate::support::*;

#[test]
fn untracked_avatar_is_skinned_to_its_bind_pose() {
    let model = pip();
    let vertices = Solo::new(&model).vertices();
    vertices.iter().zip(model.vertices()).for_each(|(now, bound)| assert_near(now.position, bound.position, 1e-5));
}

#[test]
fn calibrated_avatar_stands_as_tall_as_its_user() {
    let mut solo = Solo::new(&pip());
    let (head, foot) = (solo.position(HumanBone::Head).y, solo.position(HumanBone::LeftFoot).y);
    let t_pose = three_point([0.0, 1.7, 0.0], [0.75, 1.5, 0.0], [-0.75, 1.5, 0.0]);
    solo.avatar().calibrate(&t_pose).unwrap();
    let slouch = three_point([0.0, 1.2, 0.0], [0.2, 0.6, 0.0], [-0.2, 0.6, 0.0]);
    assert_refused(solo.avatar().calibrate(&slouch), ErrorKind::InvalidArgument, "no T");
    solo.avatar().set_tracking(&t_pose);
    assert_near(solo.position(HumanBone::Head), [0.0, 1.7, 0.0], 1e-4);
    assert_close(solo.position(HumanBone::LeftFoot).y, foot * 1.7 / head, 1e-3);
}

#[test]
fn nan_tracker_poses_as_an_absent_one_and_a_nan_head_stays() {
    let frame = three_point([0.1, 1.0, 0.0], [0.3, 0.7, 0.2], [f32::NAN; 3]);
    let (mut lost, mut absent) = (Solo::new(&pip()), Solo::new(&pip()));
    lost.avatar().set_tracking(&frame);
    let mut without = frame;
    without.set(TrackerRole::RightHand, None);
    absent.avatar().set_tracking(&without);
    assert!(lost.vertices() == absent.vertices());
    assert_eq!(lost.world.poll_warning(), Some(Warning::TrackerLost(lost.id, TrackerRole::RightHand)));

    lost.avatar().set_tracking(&frame.with(TrackerRole::Head, at([f32::INFINITY; 3])));
    assert!(lost.vertices() == absent.vertices());
    assert_eq!(lost.world.poll_warning(), Some(Warning::TrackerLost(lost.id, TrackerRole::Head)));
    assert_eq!(lost.world.poll_warning(), None);
}

#[test]
fn removed_and_foreign_avatars_are_refused() {
    let (mut own, other) = (Solo::new(&pip()), Solo::new(&pip()));
    assert_refused(own.world.avatar(other.id), ErrorKind::UnknownAvatar, "another world");
    own.world.remove_avatar(own.id).unwrap();
    own.world.add_avatar(&pip()).unwrap();
    assert_refused(own.world.remove_avatar(own.id), ErrorKind::UnknownAvatar, "removed");
}

#[test]
fn snapshot_stays_the_same_on_other_threads_while_the_world_goes_on() {
    let mut solo = Solo::new(&pip());
    let (expected, snapshot, id) = (solo.vertices(), solo.world.snapshot(), solo.id);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| (0..20).for_each(|_| assert!(snapshot.avatar(id).unwrap().vertices() == expected)));
        }
        solo.avatar().set_tracking(&three_point([0.0, 0.8, 0.0], [0.3, 0.7, 0.2], [-0.3, 0.7, 0.2]));
        (0..20).for_each(|_| assert!(solo.vertices() != expected));
    });
    drop(solo);
    assert!(snapshot.avatar(id).unwrap().vertices() == expected);
}
