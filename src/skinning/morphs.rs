//! Morph targets in a block-sparse layout, so that a frame pays only for the vertices that its active morphs move.
//!
//! A *patch* is one morph's deltas for one block of vertices, and exists only if the morph moves a vertex of that
//! block. Each block has bit masks of the morphs that have a patch for it. ANDing those with the masks of the active
//! morphs, the ones whose weight is not zero, gives the patches to add. The CPU kernel and the shader both read this
//! layout.

use bytemuck::{Pod, Zeroable};
use fearless_simd::dispatch;

use super::{BLOCK, Row};
use crate::math::simd::Level;
use crate::mesh::{Geometry, Morph, VertexDelta, span};

/// Morphs in one word of a bit mask.
const MORPHS_PER_WORD: u32 = u32::BITS;

/// One block's patches for the 32 morphs of one mask word.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PatchGroup {
    /// The index of the mask word. Bit `b` of `mask` stands for morph `32 * word + b`.
    pub word: u32,
    /// A bit for each morph that has a patch for this block.
    pub mask: u32,
    /// The index of the patch of the lowest set bit. The other bits' patches follow it in order.
    pub first_patch: u32,
}

/// All of a mesh's patches, sorted by block and then by morph.
#[derive(Debug, Default)]
pub(crate) struct MorphPatches {
    /// For each block, the index of its first group, and one more for the end of the last block's groups.
    pub(super) group_starts: Vec<u32>,
    pub(super) groups: Vec<PatchGroup>,
    /// 3 if the morphs move only positions, 6 with normals, or 9 with tangents too.
    pub(super) rows_per_patch: usize,
    /// The patches end to end: a row for each component of the position, normal and tangent deltas.
    pub(super) rows: Vec<Row>,
    /// A bit for each morph that has any patch.
    nonempty_morphs: Vec<u32>,
}

/// The morph index, block index and deltas of each patch, sorted by morph.
fn list_patches(geometry: &Geometry) -> impl Iterator<Item = (u32, u32, &[VertexDelta])> {
    let block = |delta: &VertexDelta| delta.vertex / BLOCK as u32;
    (0..).zip(&geometry.morphs).flat_map(move |(index, morph)| {
        let runs = geometry.deltas[span(&morph.deltas)].chunk_by(move |a, b| block(a) == block(b));
        runs.map(move |deltas| (index, block(&deltas[0]), deltas))
    })
}

/// The indices of `patches`, sorted by block. This is a counting sort, which keeps each block's morphs in order.
fn order_by_block(patches: &[(u32, u32, &[VertexDelta])], block_count: usize) -> Vec<u32> {
    let mut next_slots = vec![0_u32; block_count];
    for &(_, block, _) in patches {
        next_slots[block as usize] += 1;
    }
    // A prefix sum turns each block's count into its first slot.
    let mut total = 0;
    for slot in &mut next_slots {
        let count = *slot;
        *slot = total;
        total += count;
    }
    let mut order = vec![0_u32; patches.len()];
    for (index, &(_, block, _)) in (0..).zip(patches) {
        order[next_slots[block as usize] as usize] = index;
        next_slots[block as usize] += 1;
    }
    order
}

fn rows_per_patch(geometry: &Geometry) -> usize {
    if geometry.deltas.iter().any(|delta| delta.tangent != [0.0; 3]) {
        9
    } else if geometry.deltas.iter().any(|delta| delta.normal != [0.0; 3]) {
        6
    } else {
        3
    }
}

impl MorphPatches {
    /// The bytes of patches that [`Self::new`] would allocate. A lone delta in a block still takes a whole patch, so
    /// scattered deltas cost up to 16 times as much as dense ones.
    pub fn byte_count(geometry: &Geometry) -> u64 {
        list_patches(geometry).count() as u64 * (rows_per_patch(geometry) * size_of::<Row>()) as u64
    }

    pub fn new(geometry: &Geometry) -> Self {
        let rows_per_patch = rows_per_patch(geometry);
        let block_count = geometry.vertices.len().div_ceil(BLOCK);
        let patches: Vec<_> = list_patches(geometry).collect();
        let order = order_by_block(&patches, block_count);

        let rows = Vec::with_capacity(patches.len() * rows_per_patch);
        let mut built = Self { rows_per_patch, rows, ..Self::default() };
        for (sorted_index, index) in (0..).zip(order) {
            let (morph, block, deltas) = patches[index as usize];
            let word = morph / MORPHS_PER_WORD;
            let bit = 1 << (morph % MORPHS_PER_WORD);
            let is_first_of_block = built.group_starts.len() <= block as usize;
            // This also gives an empty range of groups to any blocks that were skipped.
            built.group_starts.resize(block as usize + 1, built.groups.len() as u32);
            match built.groups.last_mut() {
                Some(group) if !is_first_of_block && group.word == word => group.mask |= bit,
                _ => built.groups.push(PatchGroup { word, mask: bit, first_patch: sorted_index }),
            }
            match rows_per_patch {
                3 => built.push_patch::<3>(deltas),
                6 => built.push_patch::<6>(deltas),
                _ => built.push_patch::<9>(deltas),
            }
        }
        built.group_starts.resize(block_count + 1, built.groups.len() as u32);

        built.nonempty_morphs.resize(geometry.morphs.len().div_ceil(MORPHS_PER_WORD as usize), 0);
        for group in &built.groups {
            built.nonempty_morphs[group.word as usize] |= group.mask;
        }
        built
    }

    /// Appends the patch for `deltas`, which all lie in one block. The block's other vertices get zeros.
    fn push_patch<const ROWS: usize>(&mut self, deltas: &[VertexDelta]) {
        let first = self.rows.len();
        self.rows.extend_from_slice(&[Row::default(); ROWS]);
        let rows = &mut self.rows[first..][..ROWS];
        for delta in deltas {
            let lane = delta.vertex as usize % BLOCK;
            for (row, &value) in rows.iter_mut().zip(delta.values()) {
                row.0[lane] = value;
            }
        }
    }

    #[inline(always)]
    fn groups_of(&self, block: usize) -> &[PatchGroup] {
        &self.groups[self.group_starts[block] as usize..self.group_starts[block + 1] as usize]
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
                let earlier_patches = (group.mask & ((1 << bit) - 1)).count_ones();
                let patch = (group.first_patch + earlier_patches) as usize;
                let morph = (MORPHS_PER_WORD * group.word + bit) as usize;
                apply(weights.weights[morph], &self.rows[patch * self.rows_per_patch..][..self.rows_per_patch]);
            }
        }
    }
}

/// One avatar's weight for each of its model's morphs.
#[derive(Clone, Debug, Default)]
pub(crate) struct MorphWeights {
    /// After writing to these, call [`Self::finish`].
    pub weights: Vec<f32>,
    /// A bit for each morph whose weight is not zero.
    pub(super) active: Vec<u32>,
    pub(super) any_active: bool,
}

impl MorphWeights {
    pub fn set(&mut self, weights: &[f32]) {
        weights.clone_into(&mut self.weights);
        self.finish();
    }

    /// Clamps the weights as [`Morph::usable_weight`] does, and updates the mask of active morphs.
    pub fn finish(&mut self) {
        self.active.resize(self.weights.len().div_ceil(MORPHS_PER_WORD as usize), 0);
        let weights = &mut self.weights;
        let active = &mut self.active;
        dispatch!(Level::new(), _ => for (weights, word) in weights.chunks_mut(MORPHS_PER_WORD as usize).zip(active) {
            let mut mask = 0;
            for (bit, weight) in weights.iter_mut().enumerate() {
                *weight = Morph::usable_weight(*weight);
                mask |= u32::from(*weight != 0.0) << bit;
            }
            *word = mask;
        });
        self.any_active = self.active.iter().any(|&word| word != 0);
    }

    /// Whether an active morph moves any vertex of a mesh.
    pub fn moves(&self, patches: &MorphPatches) -> bool {
        let mut words = self.active.iter().zip(&patches.nonempty_morphs);
        self.any_active && words.any(|(active, nonempty)| active & nonempty != 0)
    }
}
