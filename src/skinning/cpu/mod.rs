//! Skinning on the CPU, with the SIMD instruction set chosen at run time.
//!
//! `blocks` stores the mesh, `kernel` morphs it and blends the joints, `vertices` applies the blended matrices, and
//! `output` writes the result. The kernel is compiled once for each instruction set, skinning method and kind of
//! output.

mod blocks;
mod interleave;
mod kernel;
mod output;
mod stream;
mod vertices;

use std::ops::Range;

pub(crate) use blocks::SkinBlocks;
use fearless_simd::dispatch;

use self::output::{AnyLayout, Interleaved, Output, Planar};
use super::{BLOCK, Deformation, MorphPatches, SkinningMethod, VertexLayout};
use crate::math::simd::Level;
use crate::mesh::SkinnedVertex;

/// The inputs for skinning one mesh on the CPU.
pub(crate) struct CpuJob<'a> {
    pub blocks: &'a SkinBlocks,
    pub patches: &'a MorphPatches,
    pub deformation: Deformation<'a>,
    pub layout: &'a VertexLayout,
}

impl CpuJob<'_> {
    /// Skins `vertices` into `out`, which is the whole mesh's buffer and has passed [`VertexLayout::check`].
    pub fn run(&self, level: Level, vertices: Range<usize>, out: &mut [u8]) {
        let whole_start = vertices.start.next_multiple_of(BLOCK).min(vertices.end);
        let whole_end = (vertices.end - vertices.end % BLOCK).max(whole_start);
        self.skin_partial_block(level, vertices.start..whole_start, out);
        if whole_start < whole_end {
            self.skin_whole_blocks(level, whole_start / BLOCK..whole_end / BLOCK, out);
        }
        self.skin_partial_block(level, whole_end..vertices.end, out);
    }

    /// Skins whole blocks with the fastest output that matches the layout.
    fn skin_whole_blocks(&self, level: Level, blocks: Range<usize>, out: &mut [u8]) {
        let layout = self.layout.starting_at(blocks.start * BLOCK);
        let vertex_count = blocks.len() * BLOCK;
        if let Some(output) = Interleaved::<3, false>::matching(&layout, vertex_count, out) {
            self.run_kernel(level, blocks, output);
        } else if let Some(output) = Interleaved::<3, true>::matching(&layout, vertex_count, out) {
            self.run_kernel(level, blocks, output);
        } else if let Some(output) = Interleaved::<2, false>::matching(&layout, vertex_count, out) {
            self.run_kernel(level, blocks, output);
        } else if let Some(output) = Interleaved::<1, false>::matching(&layout, vertex_count, out) {
            self.run_kernel(level, blocks, output);
        } else if let Some(output) = Planar::<true>::matching(&layout, out) {
            self.run_kernel(level, blocks, output);
        } else if let Some(output) = Planar::<false>::matching(&layout, out) {
            self.run_kernel(level, blocks, output);
        } else {
            self.run_kernel(level, blocks, AnyLayout { layout, out });
        }
    }

    /// Skins `vertices`, which lie within one block, by skinning that block to a scratch buffer and copying them out.
    fn skin_partial_block(&self, level: Level, vertices: Range<usize>, out: &mut [u8]) {
        if vertices.is_empty() {
            return;
        }
        let block = vertices.start / BLOCK;
        let first_vertex = block * BLOCK;
        let scratch_layout = VertexLayout::planar(BLOCK, self.layout.packed);
        let mut scratch = [0; BLOCK * size_of::<SkinnedVertex>()];
        self.run_kernel(level, block..block + 1, AnyLayout { layout: scratch_layout, out: &mut scratch });
        let lanes = vertices.start - first_vertex..vertices.end - first_vertex;
        self.layout.starting_at(first_vertex).copy_from(&scratch_layout, &scratch, lanes, out);
    }

    #[inline(never)]
    fn run_kernel(&self, level: Level, blocks: Range<usize>, output: impl Output) {
        match self.deformation.palette.method() {
            SkinningMethod::Linear => dispatch!(level, simd => kernel::skin::<_, false>(simd, self, blocks, output)),
            SkinningMethod::DualQuaternion => {
                dispatch!(level, simd => kernel::skin::<_, true>(simd, self, blocks, output))
            }
        }
    }
}
