//! Costs, budgets and ratings.

use bytemuck::{Pod, Zeroable};
use libc::c_char;

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::AetherModel;
use super::pointer::{Growable, Out, read_or_default, read_sized, write_defaults, write_text};
use crate::{AvatarMeshStats, AvatarRatingBucket, Metric, PerformanceBudgetTable, validate_avatar};

/// The ratings. Better ones are greater.
pub const AETHER_RATING_OVER_BUDGET: u32 = 0;
pub const AETHER_RATING_C: u32 = 1;
pub const AETHER_RATING_B: u32 = 2;
pub const AETHER_RATING_A: u32 = 3;
pub const AETHER_RATING_S: u32 = 4;

pub(super) fn rating(constant: u32) -> Outcome<AvatarRatingBucket> {
    choose(&AvatarRatingBucket::ALL, constant, "AETHER_RATING")
}

/// What an avatar costs.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AetherStats {
    pub struct_size: u32,
    /// Triangles drawn.
    pub triangles: u32,
    /// Distinct bones that skins list.
    pub bones: u32,
    /// Submeshes, each a draw call.
    pub material_slots: u32,
    /// Images at one byte a texel with mips. A thumbnail and a few that nothing draws are free.
    pub texture_mib: u32,
    /// Vertices skinned.
    pub vertices: u32,
    /// Vertices moved, summed over morph targets. Widely scattered ones count several times.
    pub morph_deltas: u32,
    /// Spring joints times the colliders that each is tested against.
    pub collision_checks: u32,
    /// Node constraints.
    pub constraints: u32,
    /// Nodes, all of which are posed each frame.
    pub nodes: u32,
    /// Meshes, encoded images and clips in memory.
    pub size_mib: u32,
    /// Joints that springs move. They never lower the rating.
    pub spring_joints: u32,
    /// The longest side of a box around it, with its morphs and outlines, in percent of its eye height.
    pub extent: u32,
    /// The area of its triangles, in squares of its eye height.
    pub surface_area: u32,
}

/// The inclusive maximum of each of `AetherStats`' counts for S, A, B and C. The worst count decides.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct AetherBudget {
    pub struct_size: u32,
    pub triangles: [u32; 4],
    pub bones: [u32; 4],
    pub material_slots: [u32; 4],
    pub texture_mib: [u32; 4],
    pub vertices: [u32; 4],
    pub morph_deltas: [u32; 4],
    pub collision_checks: [u32; 4],
    pub constraints: [u32; 4],
    pub nodes: [u32; 4],
    pub size_mib: [u32; 4],
    pub spring_joints: [u32; 4],
    pub extent: [u32; 4],
    pub surface_area: [u32; 4],
}

/// The fields after `struct_size`, which are in the order of [`Metric::ALL`].
fn fields<T: Pod>(value: &mut T) -> &mut [u32] {
    &mut bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(value))[1..]
}

fn narrow(count: u64) -> u32 {
    u32::try_from(count).unwrap_or(u32::MAX)
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherStats {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherBudget {
    fn defaults() -> Self {
        use AvatarRatingBucket::{A, B, C, S};
        let (mut budget, table) = (Self::zeroed(), PerformanceBudgetTable::default());
        for (row, &metric) in fields(&mut budget).as_chunks_mut().0.iter_mut().zip(Metric::ALL) {
            *row = [S, A, B, C].map(|rating| narrow(table.limit(metric, rating)));
        }
        budget
    }
}

pub(super) unsafe fn read_budget(budget: *const AetherBudget) -> Outcome<PerformanceBudgetTable> {
    // SAFETY: the header's rules.
    let mut budget = unsafe { read_or_default(budget) }?;
    let rows = Metric::ALL.iter().zip(fields(&mut budget).as_chunks().0);
    Ok(rows.fold(PerformanceBudgetTable::default(), |table, (&metric, row)| table.with(metric, row.map(u64::from))))
}

unsafe fn read_stats(stats: *const AetherStats) -> Outcome<AvatarMeshStats> {
    // SAFETY: the header's rules.
    let mut stats = unsafe { read_sized(stats) }?;
    let counts = Metric::ALL.iter().zip(fields(&mut stats));
    Ok(counts.fold(AvatarMeshStats::default(), |stats, (&metric, count)| stats.with(metric, (*count).into())))
}

/// Fills in zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_stats_default(out: *mut AetherStats, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Fills in the default budgets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_budget_default(out: *mut AetherBudget, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Gives what a model costs, as counted when it was loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_get_stats(
    model: AetherModel,
    out: *mut AetherStats,
    size: usize,
) -> AetherStatus {
    boundary(|| {
        let (model, mut stats) = (model.get()?, AetherStats::zeroed());
        fields(&mut stats)
            .iter_mut()
            .zip(Metric::ALL)
            .for_each(|(field, &metric)| *field = narrow(model.stats().get(metric)));
        // SAFETY: the header's rules.
        unsafe { Out::sized(out, size) }.map(|out| out.write(stats))
    })
}

/// Gives the `AETHER_RATING_` that `stats` earn. A null `budget` is the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_stats_rate(
    stats: *const AetherStats,
    budget: *const AetherBudget,
    rating: *mut u32,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (stats, budget, rating) = unsafe { (read_stats(stats)?, read_budget(budget)?, Out::new(rating)?) };
        rating.write(validate_avatar(&stats, &budget) as u32);
        Ok(())
    })
}

/// Gives the cuts that earn the rating `goal`, a line each: "remove 2,752 triangles to reach A". A null `budget` is
/// the default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_stats_get_advice(
    stats: *const AetherStats,
    budget: *const AetherBudget,
    goal: u32,
    out: *mut c_char,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let cuts: Vec<String> =
            read_budget(budget)?.advice(&read_stats(stats)?, rating(goal)?).iter().map(ToString::to_string).collect();
        write_text(&cuts.join("\n"), out, capacity, size)
    })
}
