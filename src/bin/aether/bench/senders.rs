//! The scripted users of the crowd benchmarks, and recordings of the packets that they send.

use aether_avatar::{
    AnimationGraph, Avatar, AvatarId, AvatarLodTier, AvatarRatingBucket, Backend, Gaze, IkTarget, Model, PacketOptions,
    Side, TrackerRole, TrackingFrame, Viseme, World, WorldConfig,
};
use anyhow::{Context, Result};
use glam::{Quat, Vec3, vec3};

/// The seconds of a frame.
pub const FRAME_SECONDS: f32 = 1.0 / 90.0;
/// The frames after which a sender's pattern of packets repeats. Crowds are timed over whole cycles.
pub const CYCLE_FRAMES: usize = 9;
/// The frames of a cycle in which a sender sends, which makes 20 packets a second.
const SENDING_FRAMES: [usize; 2] = [0, 4];
/// The cycles that a crowd runs before it is timed.
pub const WARM_UP_CYCLES: usize = 6;
/// The frames by which each sender's performance is ahead of the one before, so that their poses differ.
const FRAMES_BETWEEN_SENDERS: usize = 40;
/// The height in metres of every avatar's eyes, and of the camera.
pub const EYE_HEIGHT: f32 = 1.6;
/// The radius in metres of the circle that a performer walks. It walks fast enough, and turns enough, that its
/// locomotion clips always blend.
const WALK_RADIUS: f32 = 0.4;

/// For each sender, and then for each frame, the packet that it sends, if any.
pub type PacketRecordings = Vec<Vec<Option<Vec<u8>>>>;

/// Makes an empty world that admits any model, with a camera above the origin.
pub fn new_world(backend: Backend, threads: u32) -> Result<World> {
    let mut config = WorldConfig::default();
    config.minimum_rating = AvatarRatingBucket::OverBudget;
    config.backend = backend;
    config.threads = threads;
    let mut world = World::new(config)?;
    world.set_cameras(&[[0.0, EYE_HEIGHT, 0.0]])?;
    Ok(world)
}

/// Adds an avatar for [`perform`] to drive, at full detail and with the locomotion graph.
pub fn add_performer(world: &mut World, model: &Model) -> Result<AvatarId> {
    let id = world.add_avatar(model)?;
    let avatar = world.avatar_mut(id)?;
    avatar.set_graph(&AnimationGraph::locomotion());
    avatar.set_eye_height(Some(EYE_HEIGHT))?;
    avatar.pin_tier(Some(AvatarLodTier::FullMesh));
    Ok(id)
}

/// Sets one frame's inputs for a user who walks around `home`, waves, looks about and talks. The rates and amplitudes
/// are arbitrary, and only keep every input changing.
pub fn perform(avatar: &mut Avatar, frame: usize, home: Vec3) -> Result<()> {
    let time = frame as f32 * FRAME_SECONDS;
    let viewpoint = avatar.viewpoint().context("a model is no humanoid")?;
    let wave = |rate: f32| (rate * time).sin();
    let tracker = |position_in_eye_heights: Vec3, rotation: Quat| IkTarget {
        position: (position_in_eye_heights * viewpoint.eye_height / viewpoint.play_scale).into(),
        rotation: Some(rotation.into()),
    };
    let head = tracker(vec3(0.03 * wave(1.3), 0.91, 0.02 * wave(0.7)), Quat::from_rotation_y(0.4 * wave(0.9)));
    let left_hand = tracker(vec3(0.2, 0.6 + 0.1 * wave(3.0), 0.12), Quat::from_rotation_z(-wave(2.0)));
    let right_hand = tracker(vec3(-0.2 + 0.05 * wave(5.0), 0.8, 0.15), Quat::from_rotation_x(wave(1.7)));
    let trackers = TrackingFrame::default()
        .with(TrackerRole::Head, head)
        .with(TrackerRole::LeftHand, left_hand)
        .with(TrackerRole::RightHand, right_hand);
    avatar.set_tracking(&trackers);
    avatar.set_finger_curls(Side::Left, [0.5 + 0.5 * wave(2.0); 5]);
    avatar.set_visemes(&Viseme::ALL[frame / 8 % Viseme::ALL.len()].into());
    avatar.set_gaze(Gaze::Target([0.0, EYE_HEIGHT, 0.0]))?;
    let position = home + WALK_RADIUS * vec3(wave(2.0), 0.0, (2.0 * time).cos());
    Ok(avatar.move_root(position.into(), Quat::IDENTITY.into())?)
}

/// Records a sender at each of `homes`, for the warm-up and `cycles` more cycles.
pub fn record(model: &Model, homes: impl Iterator<Item = Vec3>, cycles: usize) -> Result<PacketRecordings> {
    let record_sender = |(sender, home): (usize, Vec3)| {
        let mut world = new_world(Backend::Cpu, 1)?;
        let id = add_performer(&mut world, model)?;
        let packets = (0..CYCLE_FRAMES * (WARM_UP_CYCLES + cycles)).map(|frame| {
            perform(world.avatar_mut(id)?, frame + FRAMES_BETWEEN_SENDERS * sender, home)?;
            world.update(FRAME_SECONDS)?;
            // The senders are staggered, so that every frame gets about as many packets.
            if !SENDING_FRAMES.contains(&((frame + sender) % CYCLE_FRAMES)) {
                return Ok(None);
            }
            let mut bytes = [0; PacketOptions::MAX_BYTES];
            let length = world.avatar(id)?.write_packet(&PacketOptions::default(), &mut bytes)?;
            Ok(Some(bytes[..length].to_vec()))
        });
        packets.collect()
    };
    homes.enumerate().map(record_sender).collect()
}
