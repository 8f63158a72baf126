//! The budget of the optimiser's goal, in the units that its steps count in.

use super::OptimizeOptions;
use crate::rating::Metric;

const MIB: u64 = 1 << 20;

/// The most of each thing that the result may have.
pub(super) struct Limits {
    pub triangles: usize,
    pub vertices: usize,
    pub material_slots: usize,
    pub bones: usize,
    pub nodes: usize,
    pub spring_joints: usize,
    pub collision_checks: usize,
    pub constraints: usize,
    pub morph_deltas: usize,
    /// The total over the largest mips of all textures.
    pub texels: u64,
    /// The size of all of the model's data.
    pub bytes: u64,
}

impl Limits {
    pub fn new(options: &OptimizeOptions<'_>) -> Self {
        let limit = |metric| options.budget.limit(metric, options.goal);
        let count = |metric| usize::try_from(limit(metric)).unwrap_or(usize::MAX);
        Self {
            triangles: count(Metric::Triangles),
            vertices: count(Metric::Vertices),
            material_slots: count(Metric::MaterialSlots),
            bones: count(Metric::Bones),
            nodes: count(Metric::Nodes),
            spring_joints: if options.fits_springs { count(Metric::SpringJoints) } else { usize::MAX },
            collision_checks: count(Metric::CollisionChecks),
            constraints: count(Metric::Constraints),
            morph_deltas: count(Metric::MorphDeltas),
            // The rating counts a byte for each texel of every mip, and the largest mip holds three quarters of those.
            texels: limit(Metric::TextureMib).saturating_mul(MIB) / 4 * 3,
            bytes: limit(Metric::SizeMib).saturating_mul(MIB),
        }
    }
}
