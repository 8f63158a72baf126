//! Costs, budgets and ratings.
//!
//! A load counts what a model costs. A budget sets the most of each cost for each rating, and the worst cost, other
//! than spring joints, decides the model's rating. A world refuses a model that is rated below the world's minimum.

use bytemuck::{Pod, Zeroable};
use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::AetherModel;
use super::pointer::{Growable, Out, read_or_default, read_sized, write_defaults, write_text};
use crate::{AvatarMeshStats, AvatarRatingBucket, Metric, PerformanceBudgetTable, validate_avatar};

/// The ratings, from worst to best, so a better one compares greater.
pub const AETHER_RATING_OVER_BUDGET: u32 = 0;
pub const AETHER_RATING_C: u32 = 1;
pub const AETHER_RATING_B: u32 = 2;
pub const AETHER_RATING_A: u32 = 3;
pub const AETHER_RATING_S: u32 = 4;

/// Converts an `AETHER_RATING_` constant.
pub(super) fn rating_from_constant(constant: u32) -> Outcome<AvatarRatingBucket> {
    from_constant(&AvatarRatingBucket::ALL, constant, "AETHER_RATING")
}

/// What an avatar costs. `aether_model_get_stats` gives a model's costs, and a host may fill in its own.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AetherStats {
    /// The size of this struct in bytes, as the call that fills it sets it.
    pub struct_size: u32,
    /// Triangles drawn. Default: 0.
    pub triangles: u32,
    /// Distinct bones that skins list. Default: 0.
    pub bones: u32,
    /// Submeshes, each of which is a draw call. Default: 0.
    pub material_slots: u32,
    /// MiB of the images that are drawn, at one byte a texel with mips. Undrawn images and repeated uploads add to
    /// it, except for their first 32 MiB. Default: 0.
    pub texture_mib: u32,
    /// Vertices skinned. Default: 0.
    pub vertices: u32,
    /// Vertices moved, summed over the morph targets. Morphs are stored in blocks of vertices, so widely scattered
    /// deltas raise this above the plain count. Default: 0.
    pub morph_deltas: u32,
    /// Spring joints times the colliders that each is tested against. Default: 0.
    pub collision_checks: u32,
    /// Node constraints. An aim counts once more for each 32 ancestors of its two bones. Default: 0.
    pub constraints: u32,
    /// Nodes, all of which are posed each frame, or an eighth of the palette's joints if that is more. Default: 0.
    pub nodes: u32,
    /// MiB of meshes, materials, clips, and encoded and compressed images. If the load takes over 96 MiB, this is at
    /// least a third of what it takes. Default: 0.
    pub size_mib: u32,
    /// Joints that springs move. They never lower the rating. Default: 0.
    pub spring_joints: u32,
    /// The longest side of a box around the avatar, with its morphs and outlines, in percent of its eye height. A
    /// person has about 110. Default: 0.
    pub extent: u32,
    /// The triangles' total area divided by the eye height squared, which estimates overdraw. A person has about 2.
    /// Default: 0.
    pub surface_area: u32,
}

/// For each cost in `AetherStats`, the most that still earns S, A, B and C, in that order.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AetherBudget {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The most triangles. Default: 10,000; 25,000; 50,000; 75,000.
    pub triangles: [u32; 4],
    /// The most bones. Default: 90; 150; 256; 400.
    pub bones: [u32; 4],
    /// The most material slots. Default: 2; 8; 16; 32.
    pub material_slots: [u32; 4],
    /// The most MiB of textures. Default: 18; 40; 75; 150.
    pub texture_mib: [u32; 4],
    /// The most vertices. Default: 30,000; 75,000; 150,000; 225,000.
    pub vertices: [u32; 4],
    /// The most morph deltas. Default: 500,000; 1,000,000; 2,000,000; 4,000,000.
    pub morph_deltas: [u32; 4],
    /// The most collision checks. Default: 4,096; 8,192; 16,384; 32,768.
    pub collision_checks: [u32; 4],
    /// The most node constraints. Default: 64; 128; 256; 512.
    pub constraints: [u32; 4],
    /// The most nodes. Default: 512; 1,024; 2,048; 4,096.
    pub nodes: [u32; 4],
    /// The most MiB of data. Default: 64; 128; 192; 256.
    pub size_mib: [u32; 4],
    /// The most spring joints. A world switches off an avatar's springs if it has more than the world's minimum rating
    /// allows. Default: 16; 64; 128; 256.
    pub spring_joints: [u32; 4],
    /// The most extent, in percent of the eye height. Default: 400; 600; 800; 1,200.
    pub extent: [u32; 4],
    /// The most surface area, divided by the eye height squared. Default: 48; 96; 192; 384.
    pub surface_area: [u32; 4],
}

/// The fields of an `AetherStats` or an `AetherBudget` after its `struct_size`, as one slice. Both structs must keep
/// their fields in the order of [`Metric::ALL`].
fn metric_fields<T: Pod>(value: &mut T) -> &mut [u32] {
    let words = bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(value));
    &mut words[1..]
}

fn saturating_u32(count: u64) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherStats {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherBudget {
    fn defaults() -> Self {
        use AvatarRatingBucket::{A, B, C, S};
        let table = PerformanceBudgetTable::default();
        let mut budget = Self::zeroed();
        let (rows, _) = metric_fields(&mut budget).as_chunks_mut();
        for (row, &metric) in rows.iter_mut().zip(Metric::ALL) {
            *row = [S, A, B, C].map(|rating| saturating_u32(table.limit(metric, rating)));
        }
        budget
    }
}

/// Converts a host's budget. Null gives the default one.
///
/// # Safety
/// `budget` is null or is as long as its `struct_size`.
pub(super) unsafe fn read_budget(budget: *const AetherBudget) -> Outcome<PerformanceBudgetTable> {
    // SAFETY: the caller promises that a non-null `budget` is as long as its `struct_size`.
    let mut budget = unsafe { read_or_default(budget) }?;
    let (rows, _) = metric_fields(&mut budget).as_chunks();
    let mut table = PerformanceBudgetTable::default();
    for (&metric, row) in Metric::ALL.iter().zip(rows) {
        table = table.with(metric, row.map(u64::from));
    }
    Ok(table)
}

/// # Safety
/// `stats` is null or is as long as its `struct_size`.
unsafe fn read_stats(stats: *const AetherStats) -> Outcome<AvatarMeshStats> {
    // SAFETY: the caller promises that a non-null `stats` is as long as its `struct_size`.
    let mut host_stats = unsafe { read_sized(stats) }?;
    let mut stats = AvatarMeshStats::default();
    for (&metric, &mut count) in Metric::ALL.iter().zip(metric_fields(&mut host_stats)) {
        stats = stats.with(metric, count.into());
    }
    Ok(stats)
}

/// Gives what a model costs, as counted when it was loaded.
///
/// - `out`, `size`: an output `AetherStats`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_stats(
    model: AetherModel,
    out: *mut AetherStats,
    size: usize,
) -> AetherStatus {
    model.read(|model| {
        let mut stats = AetherStats::zeroed();
        for (field, &metric) in metric_fields(&mut stats).iter_mut().zip(Metric::ALL) {
            *field = saturating_u32(model.stats().get(metric));
        }
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        let out = unsafe { Out::sized(out, size) }?;
        out.write(stats);
        Ok(())
    })
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherStats`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_stats_default(out: *mut AetherStats, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherBudget`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_budget_default(out: *mut AetherBudget, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Rates a set of costs against a budget.
///
/// - `stats`: the costs.
/// - `budget`: null for the default.
/// - `rating`: gets the `AETHER_RATING_` that the costs earn.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_stats_rate(
    stats: *const AetherStats,
    budget: *const AetherBudget,
    rating: *mut u32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `stats` is as long as its `struct_size`.
        let stats = unsafe { read_stats(stats) }?;
        // SAFETY: the caller promises that a non-null `budget` is as long as its `struct_size`.
        let budget = unsafe { read_budget(budget) }?;
        // SAFETY: the caller promises that a non-null `rating` has room for a `u32`.
        let out = unsafe { Out::new(rating) }?;
        out.write(validate_avatar(&stats, &budget) as u32);
        Ok(())
    })
}

/// Says what to cut to earn a rating, with a line for each cost, such as "remove 2,752 triangles to reach A".
///
/// - `stats`: the costs.
/// - `budget`: null for the default.
/// - `goal`: the `AETHER_RATING_` to earn.
/// - `out`, `capacity`, `size`: output text. It is empty if the goal is met already.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_stats_get_advice(
    stats: *const AetherStats,
    budget: *const AetherBudget,
    goal: u32,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `budget` is as long as its `struct_size`.
        let budget = unsafe { read_budget(budget) }?;
        // SAFETY: the caller promises that a non-null `stats` is as long as its `struct_size`.
        let stats = unsafe { read_stats(stats) }?;
        let advice = budget.advice(&stats, rating_from_constant(goal)?);
        let lines: Vec<String> = advice.iter().map(ToString::to_string).collect();
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_text(&lines.join("\n"), out, capacity, size) }
    })
}
