//! Writes whole blocks of vertices with AVX-512 non-temporal stores, which bypass the cache and so do not first read
//! the memory that they overwrite.
//!
//! Such a store must fill an aligned cache line, but a host's buffer need not start on one. So each line is assembled
//! from the end of one vector and the start of the next.
#![allow(unsafe_code)]

use fearless_simd::prelude::*;

use super::blocks::ATTRIBUTE_ROWS;
use crate::skinning::Row;

const LINE_BYTES: usize = size_of::<Row>();

/// The state that is carried from one streamed block to the next.
pub(super) struct StreamWriter {
    /// How many floats after the start of a cache line each block starts.
    misalignment: usize,
    /// The previous block's last vector, whose last `misalignment` floats go in the next line to be written.
    carry: Row,
}

impl StreamWriter {
    /// Starts streaming after `written`, which ends with a block that was stored normally. Returns `None` without
    /// AVX-512, or if the buffer is not aligned for floats.
    #[inline(always)]
    pub fn start_after<S: Simd>(_: S, written: &[u8]) -> Option<Self> {
        let end = written.as_ptr_range().end.addr();
        let carry = bytemuck::pod_read_unaligned(written.last_chunk::<LINE_BYTES>()?);
        let has_avx512 = cfg!(target_arch = "x86_64") && S::f32s::LEN == 16;
        (has_avx512 && end.is_multiple_of(4)).then_some(Self { misalignment: end % LINE_BYTES / 4, carry })
    }

    /// Writes the block at the end of `out`, as whole cache lines. They begin with the previous block's last
    /// `misalignment` floats, and this block's last are left for the next call or for [`Self::finish`].
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, simd: S, vectors: [S::f32s; ATTRIBUTE_ROWS], out: &mut [u8]) {
        let start = out.len() - ATTRIBUTE_ROWS * LINE_BYTES - 4 * self.misalignment;
        let lines = out[start..][..ATTRIBUTE_ROWS * LINE_BYTES].as_mut_ptr();
        assert!(lines.addr().is_multiple_of(LINE_BYTES) && S::f32s::LEN == 16);
        #[cfg(target_arch = "x86_64")]
        if let fearless_simd::Level::Avx512(_) = simd.level() {
            use std::arch::x86_64::*;
            // SAFETY: the level proves that AVX-512 is available. `carry` is an aligned line and each vector has 16
            // floats, for the loads. `lines` was sliced from `out` and asserted to be aligned, for the stores.
            unsafe {
                // Selects the last `misalignment` floats of one vector, and then the first ones of the next.
                let permutation = _mm512_add_epi32(
                    _mm512_set_epi32(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0),
                    _mm512_set1_epi32(16 - self.misalignment as i32),
                );
                let mut previous = _mm512_load_ps(self.carry.0.as_ptr());
                for (line, vector) in vectors.iter().enumerate() {
                    let vector = _mm512_loadu_ps(vector.as_slice().as_ptr());
                    _mm512_stream_ps(
                        lines.add(line * LINE_BYTES).cast(),
                        _mm512_permutex2var_ps(previous, permutation, vector),
                    );
                    previous = vector;
                }
            }
        }
        let _ = simd;
        vectors[ATTRIBUTE_ROWS - 1].store_slice(&mut self.carry.0[..S::f32s::LEN]);
    }

    /// Fences the streamed stores, and writes the remaining floats of the block at the end of `out`.
    pub fn finish(self, out: &mut [u8]) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is part of x86-64.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
        if let Some(tail) = out.last_chunk_mut::<LINE_BYTES>() {
            *tail = bytemuck::cast(self.carry);
        }
    }
}
