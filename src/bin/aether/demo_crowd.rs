//! `aether demo --crowd`: draws a thousand avatars across all four levels of detail.

use std::path::Path;

use aether_avatar::tool::{Style, View};
use aether_avatar::{AnimationGraph, AvatarId, AvatarLodTier, AvatarRatingBucket, Model, Snapshot, World, WorldConfig};
use anyhow::Result;
use glam::{Quat, Vec3, vec3};
use indicatif::ProgressIterator;

use crate::picture::{self, FRAME_RATE};
use crate::{scene, terminal};

const AVATARS: usize = 1000;
/// The range of the avatars' distances from the origin, in metres. The camera is near the origin.
const NEAREST: f32 = 3.2;
const FURTHEST: f32 = 160.0;
/// The power that maps an avatar's rank to its distance. Below 1, it leaves the foreground less crowded.
const DISTANCE_POWER: f32 = 0.85;
/// The angle of the sector that the crowd stands in, in radians.
const SECTOR_ANGLE: f32 = 1.4;
/// The fraction of the sector between one avatar and the next. The golden ratio spreads any run of them evenly.
const SECTOR_STEP: f32 = 0.618;
/// The nearest avatar's bearing, as a fraction of the sector. It stands a little off centre.
const SECTOR_START: f32 = 0.35;
/// The frames that run before the first is drawn, so that the tiers and the walks have faded in.
const WARM_UP_FRAMES: usize = FRAME_RATE as usize;
/// The frames of a GIF, which last two seconds.
const GIF_FRAMES: usize = 2 * FRAME_RATE as usize;

/// An avatar that stands, or walks in a straight line.
struct Walker {
    id: AvatarId,
    /// The position in the first frame that is drawn.
    start: Vec3,
    heading: Quat,
    /// Metres per second.
    speed: f32,
}

/// Draws the crowd in frames that are `height` pixels high, and writes them to `out`.
pub fn run(model: &Model, height: u32, out: &Path) -> Result<()> {
    let view = View {
        centre: [0.0, 0.6, -8.0],
        extent: 7.0,
        distance: 1.25,
        yaw: 0.0,
        pitch: 0.33,
        size: [height * 5 / 2, height],
    };
    let mut config = WorldConfig::default();
    config.minimum_rating = AvatarRatingBucket::OverBudget;
    let mut world = World::new(config)?;
    world.set_cameras(&[view.eye()])?;
    model.bake_atlas()?;
    let walkers = add_walkers(&mut world, model)?;
    let avatars: Vec<AvatarId> = walkers.iter().map(|walker| walker.id).collect();

    let painter = picture::painter(model)?;
    let frame_count = WARM_UP_FRAMES + if picture::is_animated(out) { GIF_FRAMES } else { 1 };
    let mut frames = Vec::new();
    for frame in (0..frame_count).progress_with(terminal::progress("drawing", frame_count)) {
        let time = (frame as f32 - WARM_UP_FRAMES as f32) / f32::from(FRAME_RATE);
        for walker in &walkers {
            let position = walker.start + walker.heading * Vec3::Z * walker.speed * time;
            world.avatar_mut(walker.id)?.move_root(position.into(), walker.heading.into())?;
        }
        world.update(f32::from(FRAME_RATE).recip())?;
        if frame >= WARM_UP_FRAMES {
            let style = Style { seconds: time, ..Style::default() };
            frames.push(scene::picture(&painter, &world.snapshot(), &avatars, &view, style)?.finish()?);
        }
    }
    picture::write(out, &frames)?;

    let [full, simplified, billboards, dots] = count_by_tier(&world.snapshot(), &avatars);
    terminal::note(format_args!(
        "wrote {}: {full} full, {simplified} simplified, {billboards} billboards and {dots} dots",
        out.display()
    ));
    Ok(())
}

/// Adds the crowd, nearest first, with random heights and headings. About half of the avatars walk.
fn add_walkers(world: &mut World, model: &Model) -> Result<Vec<Walker>> {
    let mut random = fastrand::Rng::with_seed(7);
    let graph = AnimationGraph::locomotion();
    let mut walkers = Vec::new();
    for index in 0..AVATARS {
        let id = world.add_avatar(model)?;
        let avatar = world.avatar_mut(id)?;
        avatar.set_graph(&graph);
        avatar.set_eye_height(Some(1.45 + 0.3 * random.f32()))?;

        let distance = NEAREST + (FURTHEST - NEAREST) * (index as f32 / AVATARS as f32).powf(DISTANCE_POWER);
        let bearing = SECTOR_ANGLE * ((index as f32 * SECTOR_STEP + SECTOR_START).fract() - 0.5);
        let start = Quat::from_rotation_y(bearing) * vec3(0.0, 0.0, -distance);
        let heading = Quat::from_rotation_y(4.0 * random.f32() - 2.0);
        let is_walking = random.bool();
        let walking_speed = 0.6 + 0.6 * random.f32();
        walkers.push(Walker { id, start, heading, speed: if is_walking { walking_speed } else { 0.0 } });
    }
    Ok(walkers)
}

/// The number of `avatars` in each tier, from the full mesh to the dot.
fn count_by_tier(snapshot: &Snapshot, avatars: &[AvatarId]) -> [usize; 4] {
    [AvatarLodTier::FullMesh, AvatarLodTier::Simplified, AvatarLodTier::Billboard, AvatarLodTier::Dot].map(|tier| {
        avatars.iter().filter(|&&id| snapshot.avatar(id).is_ok_and(|state| state.lod().tier == tier)).count()
    })
}
