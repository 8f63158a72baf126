//! Transposes vectors that each hold one component into whole vertices (structure of arrays to array of structures).
//!
//! The method is a repeated inverse perfect shuffle. Laid end to end, `W` vectors of `n` lanes are a `W` by `n` matrix.
//! Moving the even elements before the odd ones halves each index modulo `W * n - 1`, so doing that log2(n) times
//! transposes the matrix, using only whole-vector shuffles.

use fearless_simd::prelude::*;

/// One inverse perfect shuffle of `W` vectors, in place. Each of the three functions takes two vectors and returns one:
///
/// - `$evens`: the even elements of both.
/// - `$mixed`: the first's even elements and the second's odd ones. An odd `W` needs this for its middle vector.
/// - `$odds`: the odd elements of both.
macro_rules! unshuffle {
    ($vectors:ident, $evens:expr, $mixed:expr, $odds:expr) => {{
        let before = $vectors;
        for index in 0..W {
            let first = before[2 * index % W];
            let second = before[(2 * index + 1) % W];
            $vectors[index] = match (2 * index + 1).cmp(&W) {
                std::cmp::Ordering::Less => $evens(first, second),
                std::cmp::Ordering::Equal => $mixed(first, second),
                std::cmp::Ordering::Greater => $odds(first, second),
            };
        }
    }};
}

/// Reorders the floats of `W` component vectors by lane: all of lane 0's components, then all of lane 1's, and so on.
#[inline(always)]
pub(super) fn interleave<S: Simd, const W: usize>(simd: S, mut vectors: [S::f32s; W]) -> [S::f32s; W] {
    #[cfg(target_arch = "x86_64")]
    if let fearless_simd::Level::Avx2(token) = simd.level() {
        let mut rows = [[0.0; 8]; W];
        for index in 0..W {
            vectors[index].store_slice(&mut rows[index]);
        }
        let rows = interleave_avx2(token, rows);
        for index in 0..W {
            vectors[index] = S::f32s::from_slice(simd, &rows[index]);
        }
        return vectors;
    }
    let _ = simd;
    for _ in 0..S::f32s::LEN.ilog2() {
        unshuffle!(vectors, S::f32s::unzip_low, evens_and_odds::<S>, S::f32s::unzip_high);
    }
    vectors
}

/// The even elements of `first`, and then the odd elements of `second`.
#[inline(always)]
fn evens_and_odds<S: Simd>(first: S::f32s, second: S::f32s) -> S::f32s {
    first.unzip_low(second.slide::<1>(second))
}

// AVX2 shuffles cheaply only within each 128-bit half of a vector. So two rounds transpose the low halves and the high
// halves side by side, and a last round moves whole halves into order.
#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn interleave_avx2<const W: usize>(_token: Avx2, rows: [[f32; 8]; W]) -> [[f32; 8]; W] {
        use std::arch::x86_64::{__m256, _mm256_permute2f128_ps as halves, _mm256_shuffle_ps as shuffle};
        let mut vectors: [__m256; W] = bytemuck::cast(rows);
        unshuffle!(vectors, shuffle::<0b10_00_10_00>, shuffle::<0b11_01_10_00>, shuffle::<0b11_01_11_01>);
        unshuffle!(vectors, shuffle::<0b10_00_10_00>, shuffle::<0b11_01_10_00>, shuffle::<0b11_01_11_01>);
        unshuffle!(vectors, halves::<0x20>, halves::<0x30>, halves::<0x31>);
        bytemuck::cast(vectors)
    }
);
