//! Run-time SIMD dispatch, and the few instructions that portable SIMD does not offer.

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
    fn estimate_inverse_sqrt(token: Avx2, x: &[f32]) -> [f32; 8] {
        f32x8::simd_from(token, std::arch::x86_64::_mm256_rsqrt_ps(f32x8::from_slice(token, x).into())).to_array()
    }
);

/// [`inverse_sqrt`] in eight lanes, whatever the processor's own width.
#[inline(always)]
fn inverse_sqrt8<S: Simd>(simd: S, x: f32x8<S>) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = simd.level().as_avx2() {
        let y = f32x8::load_array(simd, estimate_inverse_sqrt(token, x.as_slice()));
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
            fn estimate16(token: Avx512, x: &[f32]) -> [f32; 16] {
                f32x16::simd_from(token, _mm512_rsqrt14_ps(f32x16::from_slice(token, x).into())).to_array()
            }
        );
        let estimate = match simd.level() {
            Level::Avx512(token) => Some(S::f32s::from_slice(simd, &estimate16(token, x.as_slice()))),
            Level::Avx2(token) => Some(S::f32s::from_slice(simd, &estimate_inverse_sqrt(token, x.as_slice()))),
            _ => None,
        };
        if let Some(y) = estimate {
            // One Newton step doubles the estimate's 12 or 14 bits.
            return y * (x * y).mul_add(y * -0.5, 1.5);
        }
    }
    S::f32s::splat(simd, 1.0) / x.sqrt()
}

/// Asks for the cache line at `address`, which need not be valid.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: SSE is part of x86-64, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// The same, but only as far as the second-level cache, of which more requests can be under way.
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

/// Asks for all of a value.
#[inline(always)]
pub(crate) fn prefetch_all<T: ?Sized>(value: &T) {
    prefetch_bytes(std::ptr::from_ref(value).addr(), size_of_val(value));
}

/// Asks for the memory at an address, which need not be valid.
#[inline(always)]
pub(crate) fn prefetch_bytes(address: usize, bytes: usize) {
    const LINE: usize = 64;
    let mut line = address / LINE * LINE;
    while line < address + bytes {
        prefetch(std::ptr::without_provenance::<u8>(line));
        line += LINE;
    }
}

/// Stores that go past the cache, and so do not first read the memory that they replace. Dropping it completes them.
pub(crate) struct StreamingStores {
    stays_on_its_thread: std::marker::PhantomData<*const ()>,
}

#[allow(unsafe_code)]
impl StreamingStores {
    /// # Safety
    /// Nothing may read or write what [`Self::store`] has written until this is completed or dropped, on the same thread.
    pub unsafe fn begin() -> Self {
        Self { stays_on_its_thread: std::marker::PhantomData }
    }

    /// Where the processor or the alignment does not allow streaming, it is a plain store.
    #[inline(always)]
    pub fn store(&self, out: &mut [f32; 4], value: [f32; 4]) {
        #[cfg(target_arch = "x86_64")]
        if out.as_ptr().addr().is_multiple_of(16) {
            // SAFETY: SSE is part of x86-64, `out` is aligned, and whoever began this has promised not to touch it early.
            return unsafe { std::arch::x86_64::_mm_stream_ps(out.as_mut_ptr(), bytemuck::cast(value)) };
        }
        *out = value;
    }

    /// Waits for the stores so far, after which their memory may be touched again.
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

/// Loads four floats for each of eight lanes, as a vector for each component.
#[inline(always)]
pub(crate) fn gather<S: Simd>(simd: S, items: [&[f32; 4]; 8]) -> [f32x8<S>; 4] {
    #[inline(always)]
    fn pair<S: Simd>(simd: S, low: &[f32; 4], high: &[f32; 4]) -> f32x8<S> {
        f32x4::load_array_ref(simd, low).combine(f32x4::load_array_ref(simd, high))
    }
    let [a, b, c, d, e, f, g, h] = items;
    transpose_halves(simd, [pair(simd, a, e), pair(simd, b, f), pair(simd, c, g), pair(simd, d, h)])
}

/// The inverse of [`gather`].
#[inline(always)]
pub(crate) fn scatter<S: Simd>(simd: S, components: [f32x8<S>; 4]) -> [[f32; 4]; 8] {
    let [first, second, third, fourth] = transpose_halves(simd, components);
    let [(a, e), (b, f), (c, g), (d, h)] = [first.split(), second.split(), third.split(), fourth.split()];
    [*a, *b, *c, *d, *e, *f, *g, *h]
}

/// Transposes the 4 x 4 matrix in the low halves of four vectors, and the one in their high halves.
#[inline(always)]
fn transpose_halves<S: Simd>(simd: S, [a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_halves(simd, a, c), zip_halves(simd, b, d));
    let ((first, second), (third, fourth)) = (zip_halves(simd, ac_low, bd_low), zip_halves(simd, ac_high, bd_high));
    [first, second, third, fourth]
}

/// Interleaves two vectors, each half by itself.
#[inline(always)]
fn zip_halves<S: Simd>(simd: S, a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn unpack(token: Avx2, a: [f32; 8], b: [f32; 8]) -> [[f32; 8]; 2] {
                let (a, b) = (f32x8::load_array(token, a).into(), f32x8::load_array(token, b).into());
                [*f32x8::simd_from(token, _mm256_unpacklo_ps(a, b)), *f32x8::simd_from(token, _mm256_unpackhi_ps(a, b))]
            }
        );
        if let Some(token) = simd.level().as_avx2() {
            let [low, high] = unpack(token, *a, *b);
            return (f32x8::load_array(simd, low), f32x8::load_array(simd, high));
        }
    }
    let _ = simd;
    let ((a_low, a_high), (b_low, b_high)) = (a.split(), b.split());
    (a_low.zip_low(b_low).combine(a_high.zip_low(b_high)), a_low.zip_high(b_low).combine(a_high.zip_high(b_high)))
}

/// For vectors that each hold two quaternions: each pair's dot product, in all four of its elements.
#[inline(always)]
pub(crate) fn pair_dot<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> f32x8<S> {
    // In this order all four elements add the same two sums, and so round alike.
    let products = a * b;
    let sums = products + products.slide_within_blocks::<2>(products);
    sums + sums.slide_within_blocks::<1>(sums)
}

/// Normalises two quaternions. One that is zero or not finite becomes identity.
#[inline(always)]
pub(crate) fn pair_normalize<S: Simd>(simd: S, pair: f32x8<S>) -> f32x8<S> {
    let square = pair_dot(pair, pair);
    let identity = f32x8::load_array(simd, [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0]);
    let is_usable = square.simd_ge(f32::MIN_POSITIVE) & square.simd_lt(f32::INFINITY);
    is_usable.select(pair * inverse_sqrt8(simd, square), identity)
}
