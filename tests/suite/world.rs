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
fn removed_and_foreign_avatars_are_refused() {
    let (mut solo, other) = (Solo::new(&pip()), Solo::new(&pip()));
    assert_refused(solo.world.avatar(other.id), ErrorKind::UnknownAvatar, "another world");
    solo.world.remove_avatar(solo.id).unwrap();
    solo.world.add_avatar(&pip()).unwrap();
    assert_refused(solo.world.remove_avatar(solo.id), ErrorKind::UnknownAvatar, "removed");
}

#[test]
fn snapshot_stays_the_same_on_other_threads_while_the_world_goes_on() {
    let mut solo = Solo::new(&pip());
    let (expected, snapshot, id) = (solo.vertices(), solo.world.snapshot(), solo.id);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                (0..20)
                    .for_each(|_| assert!(snapshot.avatar(id).unwrap().vertices(AvatarLodTier::FullMesh) == expected))
            });
        }
        solo.avatar().set_tracking(&three_point([0.0, 0.8, 0.0], [0.3, 0.7, 0.2], [-0.3, 0.7, 0.2]));
        (0..20).for_each(|_| assert!(solo.vertices() != expected));
    });
    drop(solo);
    assert!(snapshot.avatar(id).unwrap().vertices(AvatarLodTier::FullMesh) == expected);
}
