//! Skinning with SIMD, chosen at run time.

mod blocks;
mod interleave;
mod kernel;
mod lanes;
mod output;
mod stream;

use std::ops::Range;

pub(crate) use blocks::SkinBlocks;
use fearless_simd::dispatch;

use self::output::{Interleaved, Output, Planar, Separate};
use super::{BLOCK, Deformation, MorphPatches, SkinningMethod, VertexLayout};
use crate::math::simd::Level;
use crate::mesh::SkinnedVertex;

/// One call's worth of skinning.
pub(crate) struct CpuJob<'a> {
    pub blocks: &'a SkinBlocks,
    pub patches: &'a MorphPatches,
    pub deformation: Deformation<'a>,
    pub layout: &'a VertexLayout,
}

impl CpuJob<'_> {
    /// Writes `vertices` to their places in `out`, which the layout has checked.
    pub fn run(&self, level: Level, vertices: Range<usize>, out: &mut [u8]) {
        let whole_start = vertices.start.next_multiple_of(BLOCK).min(vertices.end);
        let whole_end = (vertices.end - vertices.end % BLOCK).max(whole_start);
        self.skin_part_of_block(level, vertices.start..whole_start, out);
        if whole_start < whole_end {
            self.skin_whole_blocks(level, whole_start / BLOCK..whole_end / BLOCK, out);
        }
        self.skin_part_of_block(level, whole_end..vertices.end, out);
    }

    /// Picks the kernel for the layout.
    fn skin_whole_blocks(&self, level: Level, blocks: Range<usize>, out: &mut [u8]) {
        let layout = self.layout.starting_at(blocks.start * BLOCK);
        let count = blocks.len() * BLOCK;
        if let Some(output) = Interleaved::<3, false>::of(&layout, count, out) {
            self.skin_to(level, blocks, output);
        } else if let Some(output) = Interleaved::<3, true>::of(&layout, count, out) {
            self.skin_to(level, blocks, output);
        } else if let Some(output) = Interleaved::<2, false>::of(&layout, count, out) {
            self.skin_to(level, blocks, output);
        } else if let Some(output) = Interleaved::<1, false>::of(&layout, count, out) {
            self.skin_to(level, blocks, output);
        } else if let Some(output) = Planar::<true>::of(&layout, out) {
            self.skin_to(level, blocks, output);
        } else if let Some(output) = Planar::<false>::of(&layout, out) {
            self.skin_to(level, blocks, output);
        } else {
            self.skin_to(level, blocks, Separate { layout, out });
        }
    }

    /// Skins the whole block aside, and copies the vertices that are wanted.
    fn skin_part_of_block(&self, level: Level, vertices: Range<usize>, out: &mut [u8]) {
        if vertices.is_empty() {
            return;
        }
        let block = vertices.start / BLOCK;
        let first = block * BLOCK;
        let staged_layout = VertexLayout::planar(BLOCK, self.layout.packed);
        let mut staged = [0; BLOCK * size_of::<SkinnedVertex>()];
        self.skin_to(level, block..block + 1, Separate { layout: staged_layout, out: &mut staged });
        let lanes = vertices.start - first..vertices.end - first;
        self.layout.starting_at(first).copy_from(&staged_layout, &staged, lanes, out);
    }

    #[inline(never)]
    fn skin_to(&self, level: Level, blocks: Range<usize>, output: impl Output) {
        match self.deformation.palette.method() {
            SkinningMethod::Linear => dispatch!(level, simd => kernel::skin::<_, false>(simd, self, blocks, output)),
            SkinningMethod::DualQuaternion => {
                dispatch!(level, simd => kernel::skin::<_, true>(simd, self, blocks, output))
            }
        }
    }
}
