//! A network thread relays a pose while the main thread updates: `cargo run --example network_thread AVATAR.vrm`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use aether_avatar::{AnimationGraph, AvatarId, AvatarLink, Error, Model, PacketOptions, World, WorldConfig, WorldLink};

const FRAME_COUNT: usize = 90;
const FRAME_INTERVAL: Duration = Duration::from_millis(11);
const PACKET_INTERVAL: Duration = Duration::from_millis(50);

/// Writes the latest pose of `local` as a packet and hands it to `remote`. A real host would send it in between.
fn relay(world: &WorldLink, local: AvatarId, remote: &AvatarLink) -> Result<(), Error> {
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = world.snapshot().avatar(local)?.write_packet(&PacketOptions::default(), &mut bytes)?;
    remote.with_inputs(|inputs| inputs.receive_packet(&bytes[..length]))?
}

/// The main thread's frame loop.
fn run_frames(world: &mut World) -> Result<(), Error> {
    for _ in 0..FRAME_COUNT {
        std::thread::sleep(FRAME_INTERVAL);
        world.update(FRAME_INTERVAL.as_secs_f32())?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name an avatar")?;
    let file = std::fs::read(path)?;
    let model = Model::load(&file, &Default::default())?;
    let mut world = World::new(WorldConfig::default())?;
    let local = world.add_avatar(&model)?;
    let remote = world.add_avatar(&model)?;
    world.avatar_mut(local)?.set_graph(&AnimationGraph::locomotion());
    // The first update puts both avatars in the snapshot that the network thread reads.
    world.update(0.0)?;

    // Links may be used on any thread, even during an update.
    let world_link = world.link();
    let remote_link = world.avatar(remote)?.link();
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let network = scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                relay(&world_link, local, &remote_link)?;
                std::thread::sleep(PACKET_INTERVAL);
            }
            Ok(())
        });
        let frames_result = run_frames(&mut world);
        // Stop the network thread even if an update failed, or the scope would never end.
        is_done.store(true, Ordering::Relaxed);
        let network_result = network.join().expect("the network thread does not panic");
        frames_result.and(network_result)
    })?;
    let delay = world.avatar(remote)?.packet_delay().ok_or("no packet arrived")?;
    println!("the copy plays {delay:.2} s behind");
    Ok(())
}
