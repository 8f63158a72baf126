//! What other threads may do during an update, and what an update never does.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use aether_avatar::*;
use glam::Vec3;

use crate::batches::open_world;
use crate::support::*;

const DT: f32 = 1.0 / 90.0;

#[test]
fn another_thread_sets_inputs_and_relays_packets_in_the_middle_of_an_update() {
    let (model, mut world) = (figure().model(), open_world(1));
    let ids: Vec<_> = (0..20).map(|_| world.add_avatar(&model).unwrap()).collect();
    world.avatar_mut(ids[0]).unwrap().set_root([1.0, 0.0, 2.0], IDENTITY).unwrap();
    world.update(DT).unwrap();
    let (link, sender) = (world.link(), ids[0]);
    let [copy, talker] = [1, 2].map(|index| world.avatar(ids[index]).unwrap().link());
    let network = move || {
        link.admit(&model).unwrap();
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        let length =
            link.snapshot().avatar(sender).unwrap().write_packet(&PacketOptions::default(), &mut bytes).unwrap();
        copy.with_inputs(|inputs| inputs.receive_packet(&bytes[..length])).unwrap().unwrap();
        talker.with_inputs(|inputs| inputs.set_morph(0, 0.5)).unwrap().unwrap();
    };
    // The runner is called from within the update.
    let network = Mutex::new(Some(network));
    world.set_job_runner(move |_| {
        network.lock().unwrap().take().into_iter().for_each(|network| std::thread::spawn(network).join().unwrap())
    });
    world.update(DT).unwrap();
    let snapshot = world.snapshot();
    assert_near(snapshot.avatar(ids[1]).unwrap().root().translation, [1.0, 0.0, 2.0], 1e-3);
    assert_eq!(snapshot.avatar(ids[2]).unwrap().morph_weights(), [0.5]);
}

#[test]
fn update_never_sees_half_of_what_another_thread_sets() {
    let (model, mut world) = (figure().model(), open_world(2));
    let ids: Vec<_> = (0..20).map(|_| world.add_avatar(&model).unwrap()).collect();
    let (links, is_done) =
        (ids.iter().map(|&id| world.avatar(id).unwrap().link()).collect::<Vec<_>>(), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            for (step, link) in links.iter().cycle().enumerate().take_while(|_| !is_done.load(Ordering::Relaxed)) {
                let value = (step % 97) as f32;
                link.with_inputs(|inputs| inputs.set_morph(0, value).and(inputs.set_root([value, 0.0, 0.0], IDENTITY)))
                    .unwrap()
                    .unwrap();
            }
        });
        let agrees = (0..300).all(|_| {
            world.update(DT).unwrap();
            let snapshot = world.snapshot();
            ids.iter()
                .map(|&id| snapshot.avatar(id).unwrap())
                .all(|state| state.morph_weights()[0] == state.root().translation[0])
        });
        is_done.store(true, Ordering::Relaxed);
        assert!(agrees);
    });
}

#[test]
fn link_to_a_removed_avatar_is_refused() {
    let mut solo = Solo::new(&figure().model());
    let link = solo.avatar().link();
    solo.world.remove_avatar(solo.id).unwrap();
    assert_refused(link.with_inputs(|inputs| inputs.set_seen(false)), ErrorKind::UnknownAvatar, "removed");
}

#[test]
fn model_is_freed_soon_after_its_last_avatar_and_never_in_an_update() {
    let (mut world, plain) = (open_world(1), figure().model());
    let before = heap::held();
    let [leaver, changer] = [(); 2].map(|()| world.add_avatar(&pip()).unwrap());
    let model_bytes = (heap::held() - before) / 4;
    for _ in 0..3 {
        world.update(DT).unwrap();
        world.update_late(changer).unwrap();
    }
    world.remove_avatar(leaver).unwrap();
    world.set_model(changer, &plain).unwrap();
    let loaded = heap::held();
    (0..5).for_each(|_| world.update(DT).unwrap());
    assert!(loaded - heap::held() < model_bytes / 4);
    world.snapshot();
    assert!(loaded - heap::held() > 2 * model_bytes);
}

#[test]
fn viewpoint_is_the_new_models_as_soon_as_it_is_worn() {
    let mut solo = Solo::new(&figure().model());
    solo.avatar().set_eye_height(Some(0.8)).unwrap();
    solo.world.update(DT).unwrap();
    solo.world.set_model(solo.id, &pip()).unwrap();
    assert_close(Vec3::from(solo.avatar().viewpoint().unwrap().position).y, 0.8, 1e-3);
}
