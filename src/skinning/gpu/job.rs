//! One mesh of one avatar, as work for a GPU.

use std::ops::Range;

use super::{GpuAddress, GpuMesh, Stamp};
use crate::mesh::shown_runs;
use crate::skinning::{Deformation, GpuSkinningConfig};

/// The vec4s of a palette's entry, and the morphs whose active bits, or whose weights, fill one vec4.
pub(super) const ENTRY_VEC4S: usize = 3;
pub(super) const BITS_IN_VEC4: usize = 128;
const WEIGHTS_IN_VEC4: usize = 4;

/// One tier of one avatar.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub mesh: GpuMesh<'a>,
    pub deformation: Deformation<'a>,
    /// For each of the geometry's meshes. `None` if all are on.
    pub shown: Option<&'a [bool]>,
    pub stamp: Stamp,
    pub mesh_address: GpuAddress,
    pub output: GpuAddress,
    /// The output may no longer hold what was last written there.
    pub is_forced: bool,
    /// The vec4 at which its palette is among the staged ones, which follow the plan's data. `None` if it is not there.
    pub staged_palette: Option<u32>,
}

/// The parts of a job's data, in vec4s, in the order in which they are stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct PoseSize {
    /// Only the joints that move a vertex of the mesh are sent. It is 0 for a staged palette.
    pub palette: usize,
    /// Both are 0 when no morph is active.
    pub active_bits: usize,
    pub weights: usize,
}

impl PoseSize {
    pub fn total(&self) -> usize {
        self.palette + self.active_bits + self.weights
    }
}

impl Job<'_> {
    pub(super) fn pose_size(&self) -> PoseSize {
        let morphs = self.deformation.morphs;
        let morph_count = if morphs.any_active { morphs.weights.len() } else { 0 };
        PoseSize {
            palette: if self.staged_palette.is_some() { 0 } else { ENTRY_VEC4S * self.mesh.skin.used_joints.len() },
            active_bits: morph_count.div_ceil(BITS_IN_VEC4),
            weights: morph_count.div_ceil(WEIGHTS_IN_VEC4),
        }
    }

    /// The vertices of the meshes that are on, widened to whole fours and cut into batches.
    pub(super) fn batches(&self, config: &GpuSkinningConfig) -> impl Iterator<Item = Range<u32>> {
        let mut covered = 0;
        let meshes = &self.mesh.geometry.meshes;
        let whole = self.shown.is_none().then_some(0..self.mesh.vertex_count());
        whole.into_iter().chain(shown_runs(meshes, self.shown.unwrap_or_default())).flat_map(move |run| {
            let start = (run.start - run.start % 4).max(covered);
            covered = run.end.next_multiple_of(4);
            config.batches(start..covered)
        })
    }
}
