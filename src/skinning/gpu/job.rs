//! The planner's input: a request to skin one mesh of one avatar.

use std::ops::Range;

use super::{GpuAddress, GpuMesh, VERTEX_ALIGNMENT, VertexStamp};
use crate::mesh::shown_runs;
use crate::skinning::{Deformation, GpuSkinningConfig};

const PALETTE_ENTRY_VEC4S: usize = 3;
pub(super) const BITS_PER_VEC4: usize = 128;
const WEIGHTS_PER_VEC4: usize = 4;

/// A request to skin one LOD tier of one avatar.
#[derive(Clone, Copy)]
pub(crate) struct GpuJob<'a> {
    pub mesh: GpuMesh<'a>,
    pub deformation: Deformation<'a>,
    /// Whether each of the geometry's meshes is shown, or `None` if all are. Hidden meshes are not skinned.
    pub shown: Option<&'a [bool]>,
    pub stamp: VertexStamp,
    /// Where the serialised mesh is on the device.
    pub mesh_address: GpuAddress,
    /// Where the skinned vertices go.
    pub output: GpuAddress,
    /// Skin even if the stamp is unchanged, because the output may no longer hold what was last written there.
    pub is_forced: bool,
    /// The offset in vec4s of the job's palette among the staged palettes, which follow the plan's data. `None` if it
    /// was not staged, and must be copied into the plan's data.
    pub staged_palette: Option<u32>,
}

/// The sizes in vec4s of the parts of a job's *pose*, its per-frame data, in the order in which they are stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoseSize {
    /// The entries of the joints that the mesh uses, or 0 if the palette is staged.
    pub palette: usize,
    /// A bit for each morph, or 0 if no morph is active.
    pub active_mask: usize,
    /// A weight for each morph, or 0 if no morph is active.
    pub weights: usize,
}

impl PoseSize {
    pub fn total(&self) -> usize {
        self.palette + self.active_mask + self.weights
    }
}

impl GpuJob<'_> {
    pub(super) fn pose_size(&self) -> PoseSize {
        let morphs = self.deformation.morphs;
        let morph_count = if morphs.any_active { morphs.weights.len() } else { 0 };
        PoseSize {
            palette: if self.staged_palette.is_some() {
                0
            } else {
                PALETTE_ENTRY_VEC4S * self.mesh.skin.used_joints.len()
            },
            active_mask: morph_count.div_ceil(BITS_PER_VEC4),
            weights: morph_count.div_ceil(WEIGHTS_PER_VEC4),
        }
    }

    /// The vertex ranges to skin: those of the shown meshes, widened to [`VERTEX_ALIGNMENT`] without overlapping, and
    /// split into batches.
    pub(super) fn batches(&self, config: &GpuSkinningConfig) -> impl Iterator<Item = Range<u32>> {
        // Only one of these two yields anything.
        let all_vertices = self.shown.is_none().then_some(0..self.mesh.vertex_count());
        let shown_ranges = shown_runs(&self.mesh.geometry.meshes, self.shown.unwrap_or_default());
        let mut covered_end = 0;
        all_vertices.into_iter().chain(shown_ranges).flat_map(move |range| {
            let start = (range.start - range.start % VERTEX_ALIGNMENT).max(covered_end);
            covered_end = range.end.next_multiple_of(VERTEX_ALIGNMENT);
            config.batches(start..covered_end)
        })
    }
}
