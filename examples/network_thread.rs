//! A network thread relays a pose while the main thread updates: `cargo run --example network_thread AVATAR.vrm`.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use aether_avatar::{AnimationGraph, AvatarId, AvatarLink, Error, Model, PacketOptions, World, WorldConfig, WorldLink};

const FRAME: Duration = Duration::from_millis(11);
const PACKET_INTERVAL: Duration = Duration::from_millis(50);

fn relay(world: &WorldLink, local: AvatarId, remote: &AvatarLink) -> Result<(), Error> {
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = world.snapshot().avatar(local)?.write_packet(&PacketOptions::default(), &mut bytes)?;
    remote.with_inputs(|inputs| inputs.receive_packet(&bytes[..length]))?
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name an avatar")?;
    let model = Model::load(&std::fs::read(path)?, &Default::default())?;
    let mut world = World::new(WorldConfig::default())?;
    let (local, remote) = (world.add_avatar(&model)?, world.add_avatar(&model)?);
    world.avatar_mut(local)?.set_graph(&AnimationGraph::locomotion());
    world.update(0.0)?;

    let (world_link, remote_link) = (world.link(), world.avatar(remote)?.link());
    let is_done = AtomicBool::new(false);
    std::thread::scope(|scope| {
        let network = scope.spawn(|| {
            while !is_done.load(Ordering::Relaxed) {
                relay(&world_link, local, &remote_link)?;
                std::thread::sleep(PACKET_INTERVAL);
            }
            Ok(())
        });
        let updated = (0..90).try_for_each(|_| {
            std::thread::sleep(FRAME);
            world.update(FRAME.as_secs_f32())
        });
        is_done.store(true, Ordering::Relaxed);
        updated.and(network.join().expect("the network thread does not panic"))
    })?;
    let delay = world.avatar(remote)?.packet_delay().ok_or("no packet arrived")?;
    println!("the copy plays {delay:.2} s behind");
    Ok(())
}
