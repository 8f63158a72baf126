//! Morph targets by block, so that a frame pays only for the vertices that its active morphs move.

use bytemuck::{Pod, Zeroable};
use fearless_simd::dispatch;

use super::{BLOCK, Row};
use crate::math::simd::Level;
use crate::mesh::{Geometry, Morph, VertexDelta, span};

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
    /// A bit for each morph that has any patch.
    moving: Vec<u32>,
}

/// Each patch's morph, block and deltas.
fn patches(geometry: &Geometry) -> impl Iterator<Item = (u32, u32, &[VertexDelta])> {
    let block = |delta: &VertexDelta| delta.vertex / BLOCK as u32;
    (0..).zip(&geometry.morphs).flat_map(move |(index, morph)| {
        let runs = geometry.deltas[span(&morph.deltas)].chunk_by(move |a, b| block(a) == block(b));
        runs.map(move |deltas| (index, block(&deltas[0]), deltas))
    })
}

fn patch_rows(geometry: &Geometry) -> usize {
    if geometry.deltas.iter().any(|delta| delta.tangent != [0.0; 3]) {
        9
    } else if geometry.deltas.iter().any(|delta| delta.normal != [0.0; 3]) {
        6
    } else {
        3
    }
}

impl MorphPatches {
    /// What [`Self::new`] would hold. Widely scattered deltas take 16 times what dense ones do.
    pub fn byte_count(geometry: &Geometry) -> u64 {
        patches(geometry).count() as u64 * (patch_rows(geometry) * size_of::<Row>()) as u64
    }

    pub fn new(geometry: &Geometry) -> Self {
        let patch_rows = patch_rows(geometry);
        let patches: Vec<_> = patches(geometry).collect();
        let mut next_patch = vec![0_u32; geometry.vertices.len().div_ceil(BLOCK)];
        for &(_, block, _) in &patches {
            next_patch[block as usize] += 1;
        }

        // A counting sort by block, which keeps each block's morphs in order.
        next_patch.iter_mut().fold(0, |total, next| total + std::mem::replace(next, total));
        let mut order = vec![0_u32; patches.len()];
        for (index, &(_, block, _)) in (0..).zip(&patches) {
            order[next_patch[block as usize] as usize] = index;
            next_patch[block as usize] += 1;
        }
        let mut built = Self { patch_rows, rows: Vec::with_capacity(patches.len() * patch_rows), ..Self::default() };
        for (first_patch, index) in (0..).zip(order) {
            let (morph, block, deltas) = patches[index as usize];
            let (word, bit, is_first) = (morph / 32, 1 << (morph % 32), built.starts.len() <= block as usize);
            built.starts.resize(block as usize + 1, built.groups.len() as u32);
            match built.groups.last_mut() {
                Some(group) if !is_first && group.word == word => group.mask |= bit,
                _ => built.groups.push(PatchGroup { word, mask: bit, first_patch }),
            }
            match patch_rows {
                3 => built.push_rows::<3>(deltas),
                6 => built.push_rows::<6>(deltas),
                _ => built.push_rows::<9>(deltas),
            }
        }
        built.starts.resize(next_patch.len() + 1, built.groups.len() as u32);
        built.moving.resize(geometry.morphs.len().div_ceil(32), 0);
        for group in &built.groups {
            built.moving[group.word as usize] |= group.mask;
        }
        built
    }

    fn push_rows<const ROWS: usize>(&mut self, deltas: &[VertexDelta]) {
        let first = self.rows.len();
        self.rows.extend_from_slice(&[Row::default(); ROWS]);
        let rows = &mut self.rows[first..][..ROWS];
        for delta in deltas {
            rows.iter_mut().zip(delta.values()).for_each(|(row, &value)| row.0[delta.vertex as usize % BLOCK] = value);
        }
    }

    #[inline(always)]
    fn groups_of(&self, block: usize) -> &[PatchGroup] {
        &self.groups[self.starts[block] as usize..self.starts[block + 1] as usize]
    }

    /// Whether an active morph moves `block`.
    #[inline(always)]
    pub(super) fn moves_block(&self, block: usize, weights: &MorphWeights) -> bool {
        self.groups_of(block).iter().any(|group| group.mask & weights.active[group.word as usize] != 0)
    }

    /// Calls `apply` with the weight and rows of each active morph that moves `block`.
    #[inline(always)]
    pub(super) fn for_each_active(&self, block: usize, weights: &MorphWeights, mut apply: impl FnMut(f32, &[Row])) {
        for group in self.groups_of(block) {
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
        weights.clone_into(&mut self.weights);
        self.finish();
    }

    /// After `weights` were written in place: clamps them as [`Morph::usable_weight`] does, and notes which are active.
    pub fn finish(&mut self) {
        self.active.resize(self.weights.len().div_ceil(32), 0);
        let (weights, active) = (&mut self.weights, &mut self.active);
        dispatch!(Level::new(), _ => for (word, bits) in weights.chunks_mut(32).zip(active) {
            let mut found = 0;
            for (bit, weight) in word.iter_mut().enumerate() {
                *weight = Morph::usable_weight(*weight);
                found |= u32::from(*weight != 0.0) << bit;
            }
            *bits = found;
        });
        self.any_active = self.active.iter().any(|&word| word != 0);
    }

    /// Whether an active morph moves any vertex of a mesh.
    pub fn moves(&self, patches: &MorphPatches) -> bool {
        self.any_active && self.active.iter().zip(&patches.moving).any(|(active, moving)| active & moving != 0)
    }
}
