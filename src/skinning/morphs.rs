//! Morph targets by block, so that a frame pays only for the vertices that its active morphs move.

use bytemuck::{Pod, Zeroable};

use super::{BLOCK, Row};
use crate::error::{Grouped, Result, ensure};
use crate::mesh::{Geometry, Morph, span};

/// The morphs among 32 consecutive ones that move some vertex of one block.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PatchGroup {
    /// The first morph's index over 32.
    pub word: u32,
    /// A bit for each morph that has a patch.
    pub mask: u32,
    /// The lowest bit's patch. The others follow it.
    pub first_patch: u32,
}

/// A patch is one morph's deltas for one block, stored by component. Both back ends read this form.
#[derive(Debug, Default)]
pub(crate) struct MorphPatches {
    /// Where each block's groups start, and where the last one's end.
    pub(super) starts: Vec<u32>,
    pub(super) groups: Vec<PatchGroup>,
    /// 3 for positions alone, 6 with normals, 9 with tangents.
    pub(super) patch_rows: usize,
    pub(super) rows: Vec<Row>,
}

impl MorphPatches {
    /// Refuses to take more than `max_bytes`, which a few widely scattered deltas could ask for.
    pub fn new(geometry: &Geometry, max_bytes: u64) -> Result<Self> {
        let block_of = |delta: &crate::mesh::VertexDelta| delta.vertex as usize / BLOCK;
        let patches =
            |morph: &Morph| geometry.deltas[span(&morph.deltas)].chunk_by(move |a, b| block_of(a) == block_of(b));
        let blocks = geometry.vertices.len().div_ceil(BLOCK);

        let mut next_patch = vec![0_u32; blocks];
        let mut groups = vec![Vec::<PatchGroup>::new(); blocks];
        let (mut normals, mut tangents) = (false, false);
        for (index, morph) in geometry.morphs.iter().enumerate() {
            let (word, bit) = (index as u32 / 32, 1 << (index % 32));
            for patch in patches(morph) {
                let block = block_of(&patch[0]);
                match groups[block].last_mut() {
                    Some(group) if group.word == word => group.mask |= bit,
                    _ => groups[block].push(PatchGroup { word, mask: bit, first_patch: next_patch[block] }),
                }
                next_patch[block] += 1;
                normals = normals || patch.iter().any(|delta| delta.normal != [0.0; 3]);
                tangents = tangents || patch.iter().any(|delta| delta.tangent != [0.0; 3]);
            }
        }

        let patch_rows = if tangents { 9 } else { 3 + 3 * usize::from(normals) };
        let mut built = Self { starts: vec![0], patch_rows, ..Self::default() };
        let mut total = 0;
        for (groups, next) in groups.iter().zip(&mut next_patch) {
            built
                .groups
                .extend(groups.iter().map(|group| PatchGroup { first_patch: total + group.first_patch, ..*group }));
            built.starts.push(built.groups.len() as u32);
            total += std::mem::replace(next, total);
        }
        let bytes = u64::from(total) * (patch_rows * size_of::<Row>()) as u64;
        ensure!(
            bytes <= max_bytes,
            LimitExceeded,
            "the morphs need {} bytes when prepared, past the limit on decoded bytes",
            Grouped(bytes)
        );

        built.rows = bytemuck::zeroed_vec(total as usize * patch_rows);
        for patch in geometry.morphs.iter().flat_map(patches) {
            let next = &mut next_patch[block_of(&patch[0])];
            let rows = &mut built.rows[*next as usize * patch_rows..][..patch_rows];
            *next += 1;
            for delta in patch {
                rows.iter_mut()
                    .zip(delta.values())
                    .for_each(|(row, &value)| row.0[delta.vertex as usize % BLOCK] = value);
            }
        }
        Ok(built)
    }

    /// Calls `apply` with the weight and rows of each active morph that moves `block`.
    #[inline(always)]
    pub(super) fn for_each_active(&self, block: usize, weights: &MorphWeights, mut apply: impl FnMut(f32, &[Row])) {
        for group in &self.groups[self.starts[block] as usize..self.starts[block + 1] as usize] {
            let mut active = group.mask & weights.active[group.word as usize];
            while active != 0 {
                let bit = active.trailing_zeros();
                active &= active - 1;
                let patch = (group.first_patch + (group.mask & ((1 << bit) - 1)).count_ones()) as usize;
                apply(
                    weights.weights[(32 * group.word + bit) as usize],
                    &self.rows[patch * self.patch_rows..][..self.patch_rows],
                );
            }
        }
    }
}

/// One weight for each of a model's morphs, and which of them are not zero.
#[derive(Clone, Debug, Default)]
pub(crate) struct MorphWeights {
    pub weights: Vec<f32>,
    /// A bit for each morph.
    pub(super) active: Vec<u32>,
    pub(super) any_active: bool,
}

impl MorphWeights {
    pub fn set(&mut self, weights: &[f32]) {
        self.weights.clear();
        self.weights.extend(weights.iter().map(|&weight| Morph::usable_weight(weight)));
        self.active.clear();
        let bits = |word: &[f32]| word.iter().rev().fold(0, |bits, &weight| bits << 1 | u32::from(weight != 0.0));
        self.active.extend(self.weights.chunks(32).map(bits));
        self.any_active = self.active.iter().any(|&word| word != 0);
    }
}
