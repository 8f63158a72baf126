//! Heap allocations made by frames and by loads.

use aether_avatar::*;

use crate::support::*;

#[test]
fn steady_frame_allocates_nothing() {
    let model = pip();
    let mut solo = Solo::with(&model, |config| {
        config.skinning.method = SkinningMethod::DualQuaternion;
        config.max_active_morphs = 1;
    });
    let mut out = vec![0; VertexLayout::default().size(model.vertices().len())];
    // As a render thread does, this holds the last frame while the next one is made.
    let mut held = solo.world.snapshot();
    let (mut voice, speech) = (Voice::new(44_100, 1).unwrap(), sample::voice::speak("mama", 44_100));
    solo.avatar().set_voice(Some(&voice));
    solo.avatar().set_behavior(Behavior::default());
    let mut frame = |step: usize| {
        voice.push(&speech[step * 500..][..500]);
        let tracking = three_point([0.0, 1.0 - 0.01 * step as f32, 0.0], [0.3, 0.7, 0.2], [-0.3, 0.7, 0.2]);
        solo.avatar().set_tracking(&tracking.with(TrackerRole::Hips, at([0.0, 0.5, 0.0])));
        solo.avatar().set_visemes(&Viseme::ALL[step % 15].into());
        solo.world.set_cameras(&[[step as f32, 0.0, 0.0]]).unwrap();
        solo.world.update(0.011).unwrap();
        solo.world.update_late(solo.id).unwrap();
        held = solo.world.snapshot();
        held.avatar(solo.id).unwrap().skin(AvatarLodTier::FullMesh, &VertexLayout::default(), &mut out).unwrap();
    };
    (0..5).for_each(&mut frame);
    let before = heap::allocations();
    (5..30).for_each(&mut frame);
    assert!(before > 0);
    assert_eq!(heap::allocations(), before);
}

#[test]
fn seats_targets_emotes_grabs_and_their_copies_allocate_nothing() {
    let model = pip();
    let (mut solo, mut copy) = (Solo::new(&model), Solo::new(&model));
    for world in [&mut solo.world, &mut copy.world] {
        world.set_vehicle(1, Some(&Transform::IDENTITY)).unwrap();
        world.set_colliders(&[HostCollider { start: [0.0; 3], end: [0.0, 1.0, 0.0], radius: 0.1 }; 12]).unwrap();
        world.set_profiling(true);
    }
    solo.world.ride(solo.id, Some(1)).unwrap();
    let bone = solo.after(0.0, |state| state.volumes(VolumeKind::Spring)[0].bone.unwrap());
    let avatar = solo.avatar();
    avatar.set_cross_fade(0.3).unwrap();
    avatar.set_seat(Some(Seat::new([0.0, 0.4, 0.0], IDENTITY))).unwrap();
    avatar.set_target(TargetKind::LeftHand, Some(BodyTarget::at([0.2, 0.6, 0.2]))).unwrap();
    avatar.grab_spring(0, Some(SpringGrab::new(bone, [1.0; 3]))).unwrap();
    avatar.play_emote(&crate::actions::raising_an_arm(), 0, &Emote::default()).unwrap();
    let mut frame = |_| {
        let mut packet = [0; PacketOptions::MAX_BYTES];
        solo.world.update(0.05).unwrap();
        let size = solo.avatar().write_packet(&PacketOptions::default(), &mut packet).unwrap();
        copy.avatar().receive_packet(&packet[..size]).unwrap();
        copy.world.update(0.05).unwrap();
    };
    (0..5).for_each(&mut frame);
    let before = heap::allocations();
    (0..60).for_each(&mut frame);
    assert_eq!(heap::allocations(), before);
}

#[test]
fn ten_times_the_avatar_takes_at_most_twelve_times_the_memory() {
    let [small, large] = [1, 10].map(|scale| {
        let file = sample::large::vrm(scale);
        let (model, source) = heap::peak(|| load(&file).unwrap());
        let file = model.to_aavatar();
        [source, heap::peak(|| load(&file).unwrap()).1].map(|bytes| bytes as f32 / 1e6)
    });
    println!("peak MB from VRM and from .aavatar: {small:?}, and at ten times the size {large:?}");
    assert!(small[0] > 10.0 && large[0] <= 12.0 * small[0] && large[1] <= 12.0 * small[1]);
}

#[test]
fn mixed_crowd_on_a_pool_allocates_nothing() {
    use crate::batches::{add_performer, cast, open_world, perform};
    let (cast, mut world) = (cast(), open_world(3));
    let ids: Vec<_> = (0..40).map(|number| add_performer(&mut world, &cast, number)).collect();
    let mut frame = |frame: usize| {
        for (number, &id) in ids.iter().enumerate() {
            perform(world.avatar_mut(id).unwrap(), &cast, number, frame);
        }
        // As the camera flies past, avatars are posed for the first time.
        world.set_cameras(&[[frame as f32, 1.5, 0.0]]).unwrap();
        world.update(0.011).unwrap();
        world.snapshot();
    };
    (0..3).for_each(&mut frame);
    let before = heap::allocations();
    (3..200).for_each(&mut frame);
    assert_eq!(heap::allocations(), before);
}
