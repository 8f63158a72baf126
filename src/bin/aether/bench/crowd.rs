//! `aether bench crowd`: updates up to the palette, in the baseline's vertices that take as long, and whole
//! frames of full-detail crowds, in microseconds.

use std::f32::consts::TAU;

use aether_avatar::tool::with_spring_joints;
use aether_avatar::{
    AnimationGraph, Avatar, AvatarId, AvatarLodTier, AvatarRatingBucket, Backend, Gaze, IkTarget, Model, PacketOptions,
    Side, TrackerRole, TrackingFrame, Viseme, World, WorldConfig,
};
use anyhow::{Context, Result, ensure};
use glam::{Quat, Vec3, vec3};

use super::cpu::Baseline;
use super::workload::Workload;
use super::{Figure, figure, medians, seconds};
use crate::heap;

const STEP: f32 = 1.0 / 90.0;
/// In these many frames each remote avatar gets two packets: 20 a second.
const CYCLE: usize = 9;
const WARM_UP: usize = 6;
const ROUNDS: usize = 41;
/// Of a thousand avatars, how many are in each tier, and their distance in eye heights.
const TIERS: [(usize, f32); 4] = [(10, 2.0), (140, 10.0), (500, 40.0), (350, 90.0)];
const EYE_HEIGHT: f32 = 1.6;
/// The spring joints of an avatar with hair, and the metres between neighbours in a room, 32 to a row.
const HAIR_JOINTS: usize = 120;
const SPACING: f32 = 1.5;
const ROOM_ROUNDS: usize = 15;

/// Walks, waves, looks about and talks.
fn perform(avatar: &mut Avatar, frame: usize, home: Vec3) -> Result<()> {
    let (time, viewpoint) = (frame as f32 * STEP, avatar.viewpoint().context("a model is no humanoid")?);
    let wave = |rate: f32| (rate * time).sin();
    let pose = |place: Vec3, turn: Quat| IkTarget {
        position: (place * viewpoint.eye_height / viewpoint.play_scale).into(),
        rotation: Some(turn.into()),
    };
    let trackers = TrackingFrame::default()
        .with(
            TrackerRole::Head,
            pose(vec3(0.03 * wave(1.3), 0.91, 0.02 * wave(0.7)), Quat::from_rotation_y(0.4 * wave(0.9))),
        )
        .with(TrackerRole::LeftHand, pose(vec3(0.2, 0.6 + 0.1 * wave(3.0), 0.12), Quat::from_rotation_z(-wave(2.0))))
        .with(TrackerRole::RightHand, pose(vec3(-0.2 + 0.05 * wave(5.0), 0.8, 0.15), Quat::from_rotation_x(wave(1.7))));
    avatar.set_tracking(&trackers);
    avatar.set_finger_curls(Side::Left, [0.5 + 0.5 * wave(2.0); 5]);
    avatar.set_visemes(&Viseme::ALL[frame / 8 % 15].into());
    avatar.set_gaze(Gaze::Target([0.0, EYE_HEIGHT, 0.0]))?;
    // Fast enough, and turning enough, that clips always blend.
    Ok(avatar.move_root((home + 0.4 * vec3(wave(2.0), 0.0, (2.0 * time).cos())).into(), Quat::IDENTITY.into())?)
}

fn world(threads: u32) -> Result<World> {
    world_on(Backend::Cpu, threads)
}

fn world_on(backend: Backend, threads: u32) -> Result<World> {
    let mut config = WorldConfig::default();
    config.minimum_rating = AvatarRatingBucket::OverBudget;
    config.backend = backend;
    config.threads = threads;
    let mut world = World::new(config)?;
    world.set_cameras(&[[0.0, EYE_HEIGHT, 0.0]])?;
    Ok(world)
}

fn add_performer(world: &mut World, model: &Model) -> Result<AvatarId> {
    let id = world.add_avatar(model)?;
    let avatar = world.avatar_mut(id)?;
    avatar.set_graph(&AnimationGraph::locomotion());
    avatar.set_eye_height(Some(EYE_HEIGHT))?;
    avatar.pin_tier(Some(AvatarLodTier::FullMesh));
    Ok(id)
}

/// For each sender, the packet that it sends in each frame, if any.
type Recordings = Vec<Vec<Option<Vec<u8>>>>;

/// Of a sender at each of `homes`, for the warm-up and so many rounds.
fn record(model: &Model, homes: impl Iterator<Item = Vec3>, rounds: usize) -> Result<Recordings> {
    let sender = |(index, home): (usize, Vec3)| {
        let mut world = world(1)?;
        let id = add_performer(&mut world, model)?;
        let frames = (0..CYCLE * (WARM_UP + rounds)).map(|frame| {
            perform(world.avatar_mut(id)?, frame + 40 * index, home)?;
            world.update(STEP)?;
            let mut bytes = [0; PacketOptions::MAX_BYTES];
            let length = [0, 4]
                .contains(&((frame + index) % CYCLE))
                .then(|| world.avatar(id)?.write_packet(&PacketOptions::default(), &mut bytes));
            Ok(length.transpose()?.map(|length| bytes[..length].to_vec()))
        });
        frames.collect()
    };
    homes.enumerate().map(sender).collect()
}

/// For each tier, a sender for each frame of a cycle, in a ring around the camera.
fn ring_home(index: usize) -> Vec3 {
    let (sin, cos) = (TAU * index as f32 / CYCLE as f32).sin_cos();
    vec3(sin, 0.0, cos) * TIERS[index / CYCLE].1 * EYE_HEIGHT
}

fn room_home(index: usize) -> Vec3 {
    vec3((index % 32) as f32, 0.0, (index / 32) as f32) * SPACING
}

struct Crowd<'a> {
    world: World,
    tracked: Option<AvatarId>,
    /// Each with its recording.
    remote: Vec<(AvatarId, usize)>,
    recordings: &'a Recordings,
    frame: usize,
}

impl<'a> Crowd<'a> {
    fn new(
        tracked: Option<&Model>,
        models: &[Model],
        counts: [usize; 4],
        threads: u32,
        recordings: &'a Recordings,
    ) -> Result<Self> {
        let mut senders: Vec<usize> =
            (0..4).flat_map(|tier| (0..counts[tier]).map(move |index| tier * CYCLE + index % CYCLE)).collect();
        // People join in no order of distance.
        fastrand::Rng::with_seed(1).shuffle(&mut senders);
        let crowd = Self::of_senders(world(threads)?, tracked, models, senders, recordings)?;
        let snapshot = crowd.world.snapshot();
        let is_placed = |&(id, sender): &(AvatarId, usize)| {
            snapshot.avatar(id).is_ok_and(|state| state.lod().previous as usize == sender / CYCLE)
        };
        ensure!(crowd.remote.iter().all(is_placed), "the avatars are not in the tiers that were meant");
        Ok(crowd)
    }

    fn of_senders(
        mut world: World,
        tracked: Option<&Model>,
        models: &[Model],
        senders: Vec<usize>,
        recordings: &'a Recordings,
    ) -> Result<Self> {
        let tracked = tracked.map(|model| add_performer(&mut world, model)).transpose()?;
        let remote = senders
            .into_iter()
            .zip(models.iter().cycle())
            .map(|(sender, model)| Ok((world.add_avatar(model)?, sender)));
        let mut crowd = Self { remote: remote.collect::<Result<_>>()?, world, tracked, recordings, frame: 0 };
        (0..WARM_UP).try_for_each(|_| crowd.time().map(drop))?;
        Ok(crowd)
    }

    /// The mean seconds of a cycle's frames, with all their inputs.
    fn time(&mut self) -> Result<f64> {
        self.time_with(|_| Ok(()))
    }

    /// The same, with `read` after each update.
    fn time_with(&mut self, mut read: impl FnMut(&Self) -> Result<()>) -> Result<f64> {
        let mut step = || {
            self.tracked.iter().try_for_each(|&id| perform(self.world.avatar_mut(id)?, self.frame, Vec3::ZERO))?;
            for &(id, sender) in &self.remote {
                self.recordings[sender][self.frame]
                    .iter()
                    .try_for_each(|bytes| self.world.avatar_mut(id)?.receive_packet(bytes))?;
            }
            self.frame += 1;
            self.world.update(STEP)?;
            read(self)
        };
        Ok(seconds(|| (0..CYCLE).try_for_each(|_| step()))? / CYCLE as f64)
    }
}

/// The microseconds of a frame in which `count` remote avatars are all at full detail: receiving their packets, the
/// update, and copying out each one's root, bounds, palette and morph weights.
fn room_microseconds(models: &[Model], count: usize, recordings: &Recordings) -> Result<f64> {
    let mut world = world(1)?;
    world.set_cameras(&[])?;
    let mut room = Crowd::of_senders(world, None, models, (0..count).collect(), recordings)?;
    let (mut placements, mut palettes, mut weights) = (Vec::new(), Vec::<[f32; 12]>::new(), Vec::<f32>::new());
    let mut read = |room: &Crowd<'_>| {
        let snapshot = room.world.snapshot();
        placements.clear();
        palettes.clear();
        weights.clear();
        for &(id, _) in &room.remote {
            let state = snapshot.avatar(id)?;
            ensure!(state.lod().previous == AvatarLodTier::FullMesh, "an avatar is not at full detail");
            placements.push((state.root(), state.bounds()));
            palettes.extend_from_slice(state.palette().matrices());
            weights.extend_from_slice(state.morph_weights());
        }
        std::hint::black_box((&placements, &palettes, &weights));
        Ok(())
    };
    let [frame] = medians(ROOM_ROUNDS, || Ok([room.time_with(&mut read)?]))?;
    Ok((frame * 1e6).round())
}

/// The seconds of the same room's frame on one thread with the GPU back end: receiving the packets, the update, and `wait`.
#[cfg(feature = "gpu")]
pub fn room_on_gpu(models: &[Model], count: usize, wait: impl Fn(&World) -> Result<()>) -> Result<f64> {
    let recordings = &record(&models[0], (0..count).map(room_home), ROOM_ROUNDS)?;
    let mut world = world_on(Backend::Gpu, 1)?;
    world.set_cameras(&[])?;
    let mut room = Crowd::of_senders(world, None, models, (0..count).collect(), recordings)?;
    let [frame] = medians(ROOM_ROUNDS, || Ok([room.time_with(|room| wait(&room.world))?]))?;
    Ok(frame)
}

fn room_figures(models: &[Model]) -> Result<[Figure; 4]> {
    let recordings = &record(&models[0], (0..1_000).map(room_home), ROOM_ROUNDS)?;
    let hairy = &models.iter().map(|model| with_spring_joints(model, HAIR_JOINTS)).collect::<Result<Vec<_>, _>>()?;
    Ok([
        figure(
            "full_80_us",
            room_microseconds(models, 80, recordings)?,
            "a frame of 80 remote avatars, all posed at full detail, with reading",
        ),
        figure("full_80_hair_us", room_microseconds(hairy, 80, recordings)?, "the same with 120 spring joints each"),
        figure("full_1000_us", room_microseconds(models, 1_000, recordings)?, "1,000 of the models as they are"),
        figure("full_1000_hair_us", room_microseconds(hairy, 1_000, recordings)?, "1,000 with 120 spring joints each"),
    ])
}

pub fn run(models: &[Model]) -> Result<Vec<Figure>> {
    let mut baseline = Baseline::new(&Workload::new(models)?)?;
    let recordings = &record(&models[0], (0..TIERS.len() * CYCLE).map(ring_home), ROUNDS)?;
    let (mut tracked, mut remote, mut bytes) = (0.0_f64, 0.0_f64, 0);
    for model in models {
        let mut own = Crowd::new(Some(&with_spring_joints(model, 32)?), &[], [0; 4], 1, recordings)?;
        let mut other = Crowd::new(None, std::slice::from_ref(model), [1, 0, 0, 0], 1, recordings)?;
        let [own, other] = medians(ROUNDS / 2, || {
            // Each once to warm the caches, as the baseline is.
            let vertex = baseline.time();
            Ok([own.time().and(own.time())? / vertex, other.time().and(other.time())? / vertex])
        })?;
        let (hundred, peak) =
            heap::peak(|| Crowd::new(None, std::slice::from_ref(model), [100, 0, 0, 0], 1, recordings));
        (tracked, remote, bytes) = (tracked.max(own), remote.max(other), bytes.max(hundred.map(|_| peak / 100)?));
    }
    let local = with_spring_joints(&models[0], 32)?;
    let crowd = |thousands: usize, threads: u32| {
        let mut counts = TIERS.map(|tier| tier.0 * thousands);
        counts[0] -= 1;
        Crowd::new(Some(&local), models, counts, threads, recordings)
    };
    let (mut small, mut large, mut shared, mut allocations) = (crowd(1, 1)?, crowd(10, 1)?, crowd(1, 2)?, 0);
    let [vertices, frame, growth, threads] = medians(ROUNDS - 2, || {
        let before = heap::allocations();
        let (vertex, small, large) = (baseline.time(), small.time()?, large.time()?);
        allocations += heap::allocations() - before;
        Ok([small / vertex, small, large / small, small / shared.time()?])
    })?;
    let [churn] = medians(2 * CYCLE, || {
        let steady = seconds(|| Ok(small.world.update(STEP)?))?;
        let changed = seconds(|| {
            small.world.remove_avatar(small.remote.swap_remove(0).0)?;
            small.remote.push((small.world.add_avatar(&models[0])?, 0));
            Ok(small.world.update(STEP)?)
        })?;
        small.world.update(STEP)?;
        Ok([changed / steady])
    })?;
    let mut figures = vec![
        figure(
            "tracked_avatar",
            tracked.round(),
            "baseline vertices: clip blend, 3-point IK, face, 32 spring joints; the slowest model",
        ),
        figure("remote_avatar", remote.round(), "the same from packets, at full detail"),
        figure(
            "thousand_avatars",
            vertices.round(),
            "the same for 150 posed (10 full, 140 simplified), 500 billboards and 350 dots",
        ),
        figure("thousand_avatars_ms", frame * 1e3, ""),
        figure("growth_10x", growth, "times as long for 10,000"),
        figure("two_threads_update", threads, "times as fast for the thousand"),
        figure("join_and_leave", churn, "times as long for its frame when one leaves and one joins"),
        figure("allocations_per_frame", allocations as f64 / (2 * CYCLE * (ROUNDS - 2)) as f64, ""),
        figure("avatar_kb", bytes as f64 / 1e3, "beside its model, remote and at full detail; the largest model"),
    ];
    figures.extend(room_figures(models)?);
    Ok(figures)
}
