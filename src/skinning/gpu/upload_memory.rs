//! Write-only access to memory that a GPU will read. The memory may be uncached and across a bus, so it is never read.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use bytemuck::NoUninit;

use crate::math::simd::prefetch_to_l2;
use crate::skinning::PaletteEntry;

/// Palettes are written with non-temporal stores to a buffer of at least this size, since they would only flush the
/// cache.
const MIN_STREAMED_BYTES: usize = 1 << 20;

/// Exclusive write access to a range of bytes in a buffer. Offsets always count from the start of the buffer, not of
/// the range. Dropping the value fences its non-temporal stores.
pub(crate) struct UploadMemory<'a> {
    buffer: NonNull<u8>,
    bytes: Range<usize>,
    is_streamed: bool,
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: like the `&mut [u8]` that it stands for, an `UploadMemory` is the only access to its bytes.
unsafe impl Send for UploadMemory<'_> {}
// SAFETY: a shared reference gives access to bytes only through `share_range`, whose callers promise disjoint ranges.
unsafe impl Sync for UploadMemory<'_> {}

impl<'a> From<&'a mut [u8]> for UploadMemory<'a> {
    fn from(bytes: &'a mut [u8]) -> Self {
        let size = bytes.len();
        // SAFETY: the slice is writable, and stays exclusively borrowed for the result's lifetime `'a`.
        unsafe { Self::new(NonNull::from(bytes).cast(), size) }
    }
}

#[cfg(feature = "gpu")]
impl<'a> From<wgpu::WriteOnly<'a, [u8]>> for UploadMemory<'a> {
    fn from(mut bytes: wgpu::WriteOnly<'a, [u8]>) -> Self {
        // SAFETY: a `WriteOnly` is an exclusive borrow for writing, which this takes over.
        unsafe { Self::new(bytes.as_raw_element_ptr(), bytes.len()) }
    }
}

impl UploadMemory<'_> {
    /// Wraps `size` bytes from `buffer` on.
    ///
    /// # Safety
    /// The bytes must be writable, and nothing else may touch them, for as long as the result lives.
    pub unsafe fn new(buffer: NonNull<u8>, size: usize) -> Self {
        Self { buffer, bytes: 0..size, is_streamed: size >= MIN_STREAMED_BYTES, borrow: PhantomData }
    }

    /// The range of the buffer that may be written.
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    /// Gives access to `bytes` through a shared reference, so that several threads can each take a range.
    ///
    /// # Safety
    /// While the result lives, these bytes must not be written through `self` or through any other range of it.
    pub unsafe fn share_range(&self, bytes: Range<usize>) -> UploadMemory<'_> {
        assert!(self.bytes.start <= bytes.start && bytes.start <= bytes.end && bytes.end <= self.bytes.end);
        UploadMemory { bytes, ..*self }
    }

    /// Removes `size` bytes from the front of the range.
    pub fn skip(&mut self, size: usize) {
        self.bytes.start = (self.bytes.start + size).min(self.bytes.end);
    }

    /// Removes the bytes before the offset `end` from the range, and returns access to them.
    pub fn split_off_before(&mut self, end: usize) -> Self {
        assert!(self.bytes.start <= end && end <= self.bytes.end);
        let start = std::mem::replace(&mut self.bytes.start, end);
        Self { bytes: start..end, ..*self }
    }

    /// The address of `offset`. Panics unless the `size` bytes from there are within the range.
    fn checked_pointer(&mut self, offset: usize, size: usize) -> *mut u8 {
        assert!(self.bytes.start <= offset && offset <= self.bytes.end && size <= self.bytes.end - offset);
        self.buffer.as_ptr().wrapping_add(offset)
    }

    pub fn write<T: NoUninit>(&mut self, offset: usize, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let out = self.checked_pointer(offset, bytes.len());
        // SAFETY: `checked_pointer` found room for the bytes, and `items` cannot overlap them, since `self` has
        // exclusive access.
        unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// Writes the entries of `palette` that `joints` lists, end to end from `offset`. Meanwhile it prefetches the same
    /// entries of `next_palette`.
    pub fn write_palette(
        &mut self,
        offset: usize,
        palette: &[PaletteEntry],
        joints: &[u16],
        next_palette: Option<&[PaletteEntry]>,
    ) {
        let out = self.checked_pointer(offset, joints.len() * size_of::<PaletteEntry>()).cast::<PaletteEntry>();
        let is_streamed = self.is_streamed && out.addr().is_multiple_of(size_of::<[f32; 4]>());
        for (index, &joint) in joints.iter().enumerate() {
            if let Some(next_palette) = next_palette {
                prefetch_to_l2(next_palette.as_ptr().wrapping_add(usize::from(joint)));
            }
            let entry = &palette[usize::from(joint)];
            // SAFETY: `checked_pointer` found room for an entry for each joint, and `is_streamed` includes the
            // alignment. Nothing reads the memory before `self` is dropped, which fences the stores.
            unsafe {
                if is_streamed { stream_entry(out.add(index), entry) } else { out.add(index).write_unaligned(*entry) }
            }
        }
    }
}

/// Writes one entry with non-temporal stores, where the processor has them.
///
/// # Safety
/// `out` must be writable and 16-byte aligned.
#[inline(always)]
unsafe fn stream_entry(out: *mut PaletteEntry, entry: &PaletteEntry) {
    #[cfg(target_arch = "x86_64")]
    for (index, row) in entry.as_chunks::<4>().0.iter().enumerate() {
        // SAFETY: SSE is part of x86-64. The caller promises that `out` is writable and aligned, and so each row is.
        unsafe { std::arch::x86_64::_mm_stream_ps(out.cast::<[f32; 4]>().add(index).cast(), bytemuck::cast(*row)) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    // SAFETY: the caller promises that `out` is writable and aligned.
    unsafe {
        out.write(*entry);
    }
}

impl Drop for UploadMemory<'_> {
    fn drop(&mut self) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: SSE is part of x86-64.
        unsafe {
            std::arch::x86_64::_mm_sfence();
        }
    }
}
