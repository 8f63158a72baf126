//! `aether bench crowd`: the cost of updating avatars as far as the palette, alone and in crowds.
//!
//! Some costs are in *baseline vertices*: the number of vertices that [`Baseline`] skins in the same time. That unit
//! depends less on the machine than seconds do.

use aether_avatar::{AvatarLodTier, Backend, Model};
use anyhow::{Result, ensure};

use super::cpu::Baseline;
use super::crowd_world::{CrowdWorld, ROOM_ROUNDS, RemoteAvatar, record_rings, record_room};
use super::hair::with_spring_joints;
use super::senders::{CYCLE_FRAMES, FRAME_SECONDS, PacketRecordings};
use super::workload::Workload;
use super::{Figure, figure, medians, seconds_taken};
use crate::heap;

/// The cycles that are recorded for the rings. No crowd can be timed for more.
const RECORDED_CYCLES: usize = 41;
/// The rounds in which the large crowds are timed, with one cycle in each.
const CROWD_ROUNDS: usize = RECORDED_CYCLES - 2;
/// The number of avatars in each tier of a crowd of a thousand, from the full mesh to the dot.
const THOUSAND_BY_TIER: [usize; 4] = [10, 140, 500, 350];
/// The spring joints of the local user's avatar, and of an avatar with long hair.
const TRACKED_SPRING_JOINTS: usize = 32;
const HAIR_SPRING_JOINTS: usize = 120;
/// The number of avatars over which one avatar's memory is averaged.
const MEMORY_CROWD: usize = 100;

/// The costs of one avatar at full detail. Each is that of the model for which it is highest.
#[derive(Default)]
struct SingleAvatarCosts {
    /// A frame of an avatar that is driven by trackers, in baseline vertices.
    tracked: f64,
    /// A frame of an avatar that is driven by packets, in baseline vertices.
    remote: f64,
    /// A remote avatar's memory, without its model's.
    bytes: usize,
}

fn single_avatar_costs(
    models: &[Model],
    baseline: &mut Baseline,
    recordings: &PacketRecordings,
) -> Result<SingleAvatarCosts> {
    let mut worst = SingleAvatarCosts::default();
    for model in models {
        let remote_crowd =
            |count: usize| CrowdWorld::in_rings(None, std::slice::from_ref(model), [count, 0, 0, 0], 1, recordings);
        let mut tracked =
            CrowdWorld::in_rings(Some(&with_spring_joints(model, TRACKED_SPRING_JOINTS)?), &[], [0; 4], 1, recordings)?;
        let mut remote = remote_crowd(1)?;
        // The baseline is timed with warm caches, so each avatar also runs one cycle before the one that counts.
        let time_warm = |crowd: &mut CrowdWorld<'_>| {
            crowd.time_cycle()?;
            crowd.time_cycle()
        };
        let [tracked_cost, remote_cost] = medians(RECORDED_CYCLES / 2, || {
            let vertex_seconds = baseline.seconds_per_vertex();
            Ok([time_warm(&mut tracked)? / vertex_seconds, time_warm(&mut remote)? / vertex_seconds])
        })?;
        let (crowd, peak_bytes) = heap::peak(|| remote_crowd(MEMORY_CROWD));
        crowd?;
        worst.tracked = worst.tracked.max(tracked_cost);
        worst.remote = worst.remote.max(remote_cost);
        worst.bytes = worst.bytes.max(peak_bytes / MEMORY_CROWD);
    }
    Ok(worst)
}

/// The time of a frame in which one avatar leaves and one with `model` joins, as a multiple of a steady frame's.
fn churn_cost(crowd: &mut CrowdWorld<'_>, model: &Model) -> Result<f64> {
    let [cost] = medians(2 * CYCLE_FRAMES, || {
        let steady = seconds_taken(|| Ok(crowd.world.update(FRAME_SECONDS)?))?;
        let changed = seconds_taken(|| {
            crowd.world.remove_avatar(crowd.remote.swap_remove(0).id)?;
            crowd.remote.push(RemoteAvatar { id: crowd.world.add_avatar(model)?, sender: 0 });
            Ok(crowd.world.update(FRAME_SECONDS)?)
        })?;
        // One more frame keeps the change's after-effects out of the next steady frame.
        crowd.world.update(FRAME_SECONDS)?;
        Ok([changed / steady])
    })?;
    Ok(cost)
}

/// The microseconds of a frame in which `count` remote avatars are all at full detail: receiving their packets, the
/// update, and copying out each one's root, bounds, palette and morph weights.
fn room_microseconds(models: &[Model], count: usize, recordings: &PacketRecordings) -> Result<f64> {
    let mut room = CrowdWorld::in_room(Backend::Cpu, models, count, recordings)?;
    let mut roots_and_bounds = Vec::new();
    let mut palettes = Vec::<[f32; 12]>::new();
    let mut morph_weights = Vec::<f32>::new();
    let mut read_results = |room: &CrowdWorld<'_>| {
        let snapshot = room.world.snapshot();
        roots_and_bounds.clear();
        palettes.clear();
        morph_weights.clear();
        for avatar in &room.remote {
            let state = snapshot.avatar(avatar.id)?;
            ensure!(state.lod().previous == AvatarLodTier::FullMesh, "an avatar is not at full detail");
            roots_and_bounds.push((state.root(), state.bounds()));
            palettes.extend_from_slice(state.palette().matrices());
            morph_weights.extend_from_slice(state.morph_weights());
        }
        std::hint::black_box((&roots_and_bounds, &palettes, &morph_weights));
        Ok(())
    };
    let [frame_seconds] = medians(ROOM_ROUNDS, || Ok([room.time_cycle_with(&mut read_results)?]))?;
    Ok((frame_seconds * 1e6).round())
}

fn room_figures(models: &[Model]) -> Result<[Figure; 4]> {
    let recordings = &record_room(&models[0], 1_000)?;
    let with_hair =
        &models.iter().map(|model| with_spring_joints(model, HAIR_SPRING_JOINTS)).collect::<Result<Vec<_>>>()?;
    Ok([
        figure(
            "full_80_us",
            room_microseconds(models, 80, recordings)?,
            "a frame of 80 remote avatars, all posed at full detail, with reading",
        ),
        figure(
            "full_80_hair_us",
            room_microseconds(with_hair, 80, recordings)?,
            "the same with 120 spring joints each",
        ),
        figure("full_1000_us", room_microseconds(models, 1_000, recordings)?, "1,000 of the models as they are"),
        figure(
            "full_1000_hair_us",
            room_microseconds(with_hair, 1_000, recordings)?,
            "1,000 with 120 spring joints each",
        ),
    ])
}

pub fn run(models: &[Model]) -> Result<Vec<Figure>> {
    let mut baseline = Baseline::new(&Workload::new(models)?)?;
    let recordings = &record_rings(&models[0], RECORDED_CYCLES)?;
    let single = single_avatar_costs(models, &mut baseline, recordings)?;

    let tracked_model = with_spring_joints(&models[0], TRACKED_SPRING_JOINTS)?;
    let crowd_of = |thousands: usize, threads: u32| {
        let mut counts = THOUSAND_BY_TIER.map(|count| count * thousands);
        // The tracked avatar is one of those at full detail.
        counts[0] -= 1;
        CrowdWorld::in_rings(Some(&tracked_model), models, counts, threads, recordings)
    };
    let mut thousand = crowd_of(1, 1)?;
    let mut ten_thousand = crowd_of(10, 1)?;
    let mut on_two_threads = crowd_of(1, 2)?;
    let mut allocations = 0;
    let [thousand_cost, thousand_seconds, growth, two_thread_speedup] = medians(CROWD_ROUNDS, || {
        let allocations_before = heap::allocations();
        let vertex_seconds = baseline.seconds_per_vertex();
        let seconds = thousand.time_cycle()?;
        let ten_thousand_seconds = ten_thousand.time_cycle()?;
        allocations += heap::allocations() - allocations_before;
        Ok([seconds / vertex_seconds, seconds, ten_thousand_seconds / seconds, seconds / on_two_threads.time_cycle()?])
    })?;
    // Allocations are counted in the two crowds that run on this thread alone.
    let counted_frames = 2 * CYCLE_FRAMES * CROWD_ROUNDS;
    let churn_cost = churn_cost(&mut thousand, &models[0])?;

    let mut figures = vec![
        figure(
            "tracked_avatar",
            single.tracked.round(),
            "baseline vertices: clip blend, 3-point IK, face, 32 spring joints; the slowest model",
        ),
        figure("remote_avatar", single.remote.round(), "the same from packets, at full detail"),
        figure(
            "thousand_avatars",
            thousand_cost.round(),
            "the same for 150 posed (10 full, 140 simplified), 500 billboards and 350 dots",
        ),
        figure("thousand_avatars_ms", thousand_seconds * 1e3, ""),
        figure("growth_10x", growth, "times as long for 10,000"),
        figure("two_threads_update", two_thread_speedup, "times as fast for the thousand"),
        figure("join_and_leave", churn_cost, "times as long for its frame when one leaves and one joins"),
        figure("allocations_per_frame", allocations as f64 / counted_frames as f64, ""),
        figure(
            "avatar_kb",
            single.bytes as f64 / 1e3,
            "beside its model, remote and at full detail; the largest model",
        ),
    ];
    figures.extend(room_figures(models)?);
    Ok(figures)
}
