//! Turns vectors of one component each into whole vertices.

use fearless_simd::prelude::*;

use super::blocks::ATTRIBUTE_ROWS;
use crate::skinning::Row;
use crate::skinning::layout::VERTEX_BYTES;

/// Room for one block of whole vertices.
pub(super) type Staged = [Row; ATTRIBUTE_ROWS];

/// Writes one `SkinnedVertex` for each lane.
#[inline(always)]
pub(super) fn interleave<S: Simd>(_simd: S, components: [S::f32s; 10], out: &mut [u8]) {
    let [a, b, c, d, e, f, g, h, i, j] = components;
    let (first, second, (low, high)) = (transpose::<S>([a, b, c, d]), transpose::<S>([e, f, g, h]), i.interleave(j));
    let (quads, pairs) = (S::f32s::LEN / 4, S::f32s::LEN / 2);
    for lane in 0..S::f32s::LEN {
        let out = &mut out[lane * VERTEX_BYTES..][..VERTEX_BYTES];
        out[..16].copy_from_slice(bytemuck::cast_slice(&first[lane / quads].as_slice()[lane % quads * 4..][..4]));
        out[16..32].copy_from_slice(bytemuck::cast_slice(&second[lane / quads].as_slice()[lane % quads * 4..][..4]));
        out[32..].copy_from_slice(bytemuck::cast_slice(&[low, high][lane / pairs].as_slice()[lane % pairs * 2..][..2]));
    }
}

/// Four vectors that hold, end to end, `a b c d` of each lane in turn.
#[inline(always)]
fn transpose<S: Simd>([a, b, c, d]: [S::f32s; 4]) -> [S::f32s; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (a.interleave(c), b.interleave(d));
    let ((first, second), (third, fourth)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
    [first, second, third, fourth]
}
