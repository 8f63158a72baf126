//! Run-time SIMD dispatch, and the few operations that portable SIMD does not offer: fast inverse square roots,
//! prefetches, streaming stores and 4 x 8 transposes.

pub(crate) use fearless_simd::Level;
use fearless_simd::{f32x4, f32x8, prelude::*};

/// Every instruction set that this processor can run, widest first.
#[cfg(test)]
pub(crate) fn available_levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return [
        best.as_avx512().map(Level::Avx512),
        best.as_avx2().map(Level::Avx2),
        best.as_sse4_2().map(Level::Sse4_2),
        best.as_sse2().map(Level::Sse2),
    ]
    .into_iter()
    .flatten()
    .collect();
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    vec![best]
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn estimate_inverse_sqrt8(token: Avx2, x: &[f32]) -> [f32; 8] {
        f32x8::simd_from(token, std::arch::x86_64::_mm256_rsqrt_ps(f32x8::from_slice(token, x).into())).to_array()
    }
);

/// [`inverse_sqrt`] in eight lanes, whatever the processor's own width.
#[inline(always)]
fn inverse_sqrt8<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = simd.level().as_avx2() {
        let y = f32x8::load_array(simd, estimate_inverse_sqrt8(token, x.as_slice()));
        // One Newton-Raphson step doubles the estimate's 12 bits.
        return y * (x * y).mul_add(y * -0.5, 1.5);
    }
    f32x8::splat(simd, 1.0) / x.sqrt()
}

/// `1 / sqrt(x)` for positive, normal `x`, within a few units in the last place.
#[inline(always)]
pub(crate) fn inverse_sqrt<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::_mm512_rsqrt14_ps;

        use fearless_simd::{f32x16, kernel};
        kernel!(
            #[inline(always)]
            fn estimate_inverse_sqrt16(token: Avx512, x: &[f32]) -> [f32; 16] {
                f32x16::simd_from(token, _mm512_rsqrt14_ps(f32x16::from_slice(token, x).into())).to_array()
            }
        );
        let estimate = match simd.level() {
            Level::Avx512(token) => Some(S::f32s::from_slice(simd, &estimate_inverse_sqrt16(token, x.as_slice()))),
            Level::Avx2(token) => Some(S::f32s::from_slice(simd, &estimate_inverse_sqrt8(token, x.as_slice()))),
            _ => None,
        };
        if let Some(y) = estimate {
            // One Newton-Raphson step doubles the estimate's 12 or 14 bits.
            return y * (x * y).mul_add(y * -0.5, 1.5);
        }
    }
    S::f32s::splat(simd, 1.0) / x.sqrt()
}

/// Prefetches the cache line at `address` into every cache level, for data that is needed at once. The address need not
/// be valid. Like the other prefetches here, it does nothing except on x86-64.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch_to_l1<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Prefetches the cache line at `address` into the L2 cache but not L1. The address need not be valid.
///
/// A processor can have more L2 requests outstanding than L1 requests, so this suits a long run of prefetches for data
/// that is needed a little later.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch_to_l2<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// Prefetches every cache line of `value` itself, but nothing that it points to.
#[inline(always)]
pub(crate) fn prefetch_value<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).addr(), size_of_val(value));
}

/// Prefetches every cache line of the `bytes` bytes from `address` on. The range need not be valid.
#[inline(always)]
pub(crate) fn prefetch_bytes(address: usize, bytes: usize) {
    const CACHE_LINE_BYTES: usize = 64;
    let mut line = address / CACHE_LINE_BYTES * CACHE_LINE_BYTES;
    while line < address + bytes {
        prefetch_to_l1(std::ptr::without_provenance::<u8>(line));
        line += CACHE_LINE_BYTES;
    }
}

/// A scope for non-temporal stores, which bypass the cache and so do not first read the memory that they overwrite.
/// Dropping the scope completes the stores.
pub(crate) struct StreamingStores {
    /// A store fence covers only its own thread's stores, so the scope must stay on one thread.
    not_send: std::marker::PhantomData<*const ()>,
}

#[allow(unsafe_code)]
impl StreamingStores {
    /// Opens the scope.
    ///
    /// # Safety
    /// Nothing may read or write the memory that [`Self::store`] has written until the scope is completed or dropped.
    pub unsafe fn begin() -> Self {
        Self { not_send: std::marker::PhantomData }
    }

    /// Writes `value` to `out`, bypassing the cache on x86-64 if `out` is 16-byte aligned. Otherwise it is a plain
    /// store.
    #[inline(always)]
    pub fn store(&self, out: &mut [f32; 4], value: [f32; 4]) {
        #[cfg(target_arch = "x86_64")]
        if out.as_ptr().addr().is_multiple_of(16) {
            // SAFETY: SSE is part of x86-64, the alignment of `out` was just checked, and the caller of `begin`
            // promised not to touch `out` before the fence.
            return unsafe { std::arch::x86_64::_mm_stream_ps(out.as_mut_ptr(), bytemuck::cast(value)) };
        }
        *out = value;
    }

    /// Fences the stores so far, after which their memory may be read or written again.
    pub fn complete(&self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is part of x86-64.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}

impl Drop for StreamingStores {
    fn drop(&mut self) {
        self.complete();
    }
}

/// Transposes eight items of four floats into four vectors: one for each component, with an item in each lane.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, items: [&[f32; 4]; 8]) -> [f32x8<S>; 4] {
    #[inline(always)]
    fn pair<S: Simd>(simd: S, low: &[f32; 4], high: &[f32; 4]) -> f32x8<S> {
        f32x4::load_array_ref(simd, low).combine(f32x4::load_array_ref(simd, high))
    }
    let [a, b, c, d, e, f, g, h] = items;
    transpose_halves(simd, [pair(simd, a, e), pair(simd, b, f), pair(simd, c, g), pair(simd, d, h)])
}

/// Transposes four component vectors back into eight items of four floats: the inverse of [`gather`].
#[inline(always)]
pub(crate) fn scatter<S: Simd>(simd: S, components: [f32x8<S>; 4]) -> [[f32; 4]; 8] {
    let [first, second, third, fourth] = transpose_halves(simd, components);
    let (a, e) = first.split();
    let (b, f) = second.split();
    let (c, g) = third.split();
    let (d, h) = fourth.split();
    [*a, *b, *c, *d, *e, *f, *g, *h]
}

/// Transposes the 4 x 4 matrix in the low halves of four vectors, and the one in their high halves.
#[inline(always)]
fn transpose_halves<S: Simd>(simd: S, [a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let (ac_low, ac_high) = zip_halves(simd, a, c);
    let (bd_low, bd_high) = zip_halves(simd, b, d);
    let (first, second) = zip_halves(simd, ac_low, bd_low);
    let (third, fourth) = zip_halves(simd, ac_high, bd_high);
    [first, second, third, fourth]
}

/// Interleaves two vectors within each half, as AVX's `unpacklo` and `unpackhi` do. The results are `a0 b0 a1 b1 a4 b4
/// a5 b5` and `a2 b2 a3 b3 a6 b6 a7 b7`.
#[inline(always)]
fn zip_halves<S: Simd>(simd: S, a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(token: Avx2, a: [f32; 8], b: [f32; 8]) -> [[f32; 8]; 2] {
                let a = f32x8::load_array(token, a).into();
                let b = f32x8::load_array(token, b).into();
                [*f32x8::simd_from(token, _mm256_unpacklo_ps(a, b)), *f32x8::simd_from(token, _mm256_unpackhi_ps(a, b))]
            }
        );
        if let Some(token) = simd.level().as_avx2() {
            let [low, high] = unpack(token, *a, *b);
            return (f32x8::load_array(simd, low), f32x8::load_array(simd, high));
        }
    }
    let _ = simd;
    let (a_low, a_high) = a.split();
    let (b_low, b_high) = b.split();
    let low = a_low.zip_low(b_low).combine(a_high.zip_low(b_high));
    let high = a_low.zip_high(b_low).combine(a_high.zip_high(b_high));
    (low, high)
}

/// Two quaternion dot products at once. Each vector holds a quaternion in each half, and each half of the result holds
/// its dot product four times.
#[inline(always)]
pub(crate) fn pair_dot<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    // In this order all four elements add the same two sums, and so round alike.
    let products = a * b;
    let sums = products + products.slide_within_blocks::<2>(products);
    sums + sums.slide_within_blocks::<1>(sums)
}

/// Normalises the quaternion in each half of `pair`. A quaternion that is zero or not finite becomes the identity.
#[inline(always)]
pub(crate) fn pair_normalize<S: Simd>(simd: S, pair: f32x8<S>) -> f32x8<S> {
    let length_squared = pair_dot(pair, pair);
    let identity = f32x8::load_array(simd, [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
    let is_usable = length_squared.simd_ge(f32::MIN_POSITIVE) & length_squared.simd_lt(f32::INFINITY);
    is_usable.select(pair * inverse_sqrt8(simd, length_squared), identity)
}
