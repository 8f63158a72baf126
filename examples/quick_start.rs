//! A tracked, talking avatar: `cargo run --example quick_start AVATAR.vrm`.

use aether_avatar::*;

const FRAME_SECONDS: f32 = 1.0 / 90.0;
const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args().nth(1).ok_or("name an avatar")?;
    let file = std::fs::read(path)?;
    let model = Model::load(&file, &LoadOptions::default())?;
    let mut world = World::new(WorldConfig::default())?;
    let id = world.add_avatar(&model)?;

    // Each frame: set the inputs, then update. Positions are in metres, with Y up.
    let head = IkTarget { position: [0.0, 1.1, 0.0], rotation: Some(NO_ROTATION) };
    let trackers = TrackingFrame::default().with(TrackerRole::Head, head);
    let avatar = world.avatar_mut(id)?;
    avatar.set_tracking(&trackers);
    avatar.set_visemes(&Viseme::Aa.into());
    world.update(FRAME_SECONDS)?;

    // A snapshot holds the results of the update.
    let snapshot = world.snapshot();
    let vertices = snapshot.avatar(id)?.vertices(AvatarLodTier::FullMesh);
    println!("skinned {} vertices", vertices.len());
    Ok(())
}
