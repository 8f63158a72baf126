//! `aether demo --crowd`: a thousand avatars across all four tiers.

use std::path::Path;

use aether_avatar::tool::{Style, View};
use aether_avatar::{AnimationGraph, AvatarLodTier, AvatarRatingBucket, Model, World, WorldConfig};
use anyhow::Result;
use glam::{Quat, Vec3, vec3};
use indicatif::ProgressIterator;

use crate::picture::{self, FRAME_RATE};
use crate::{scene, terminal};

const COUNT: usize = 1000;
/// Metres from the camera.
const NEAREST: f32 = 3.2;
const FURTHEST: f32 = 160.0;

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
    let (mut world, mut random, graph) =
        (World::new(config)?, fastrand::Rng::with_seed(7), AnimationGraph::locomotion());
    world.set_cameras(&[view.eye()])?;
    model.bake_atlas()?;
    let (mut avatars, mut walks) = (Vec::new(), Vec::new());
    for index in 0..COUNT {
        let (id, distance) =
            (world.add_avatar(model)?, NEAREST + (FURTHEST - NEAREST) * (index as f32 / COUNT as f32).powf(0.85));
        world.avatar_mut(id)?.set_graph(&graph);
        world.avatar_mut(id)?.set_eye_height(Some(1.45 + 0.3 * random.f32()))?;
        let place =
            Quat::from_rotation_y(1.4 * ((index as f32 * 0.618 + 0.35).fract() - 0.5)) * vec3(0.0, 0.0, -distance);
        avatars.push(id);
        walks.push((
            place,
            Quat::from_rotation_y(4.0 * random.f32() - 2.0),
            f32::from(random.bool()) * (0.6 + 0.6 * random.f32()),
        ));
    }
    let (painter, mut frames) = (picture::painter(model)?, Vec::new());
    let (first, count) =
        (usize::from(FRAME_RATE), if picture::is_animated(out) { 2 * usize::from(FRAME_RATE) } else { 1 });
    for frame in (0..first + count).progress_with(terminal::progress("drawing", first + count)) {
        let time = (frame as f32 - first as f32) / f32::from(FRAME_RATE);
        for (&id, &(place, heading, speed)) in avatars.iter().zip(&walks) {
            world.avatar_mut(id)?.move_root((place + heading * Vec3::Z * speed * time).into(), heading.into())?;
        }
        world.update(f32::from(FRAME_RATE).recip())?;
        if frame >= first {
            let style = Style { seconds: time, ..Style::default() };
            frames.push(scene::picture(&painter, &world.snapshot(), &avatars, &view, style)?.finish()?);
        }
    }
    picture::write(out, &frames)?;
    let (snapshot, tiers) = (
        world.snapshot(),
        [AvatarLodTier::FullMesh, AvatarLodTier::Simplified, AvatarLodTier::Billboard, AvatarLodTier::Dot],
    );
    let [full, simplified, billboards, dots] = tiers.map(|tier| {
        avatars.iter().filter(|&&id| snapshot.avatar(id).is_ok_and(|state| state.lod().tier == tier)).count()
    });
    terminal::note(format_args!(
        "wrote {}: {full} full, {simplified} simplified, {billboards} billboards and {dots} dots",
        out.display()
    ));
    Ok(())
}
