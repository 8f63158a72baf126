//! Memory that a GPU will read. It may be uncached and across a bus, so it is only ever written.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use bytemuck::NoUninit;

use crate::math::simd::prefetch_to_l2;

/// From this many bytes on, palettes are written past the cache, which they would only flush.
const STREAMED_BYTES: usize = 1 << 20;

/// A matrix's three rows, or a dual quaternion with its scale.
pub(super) type PaletteEntry = [f32; 12];

/// Some bytes of a buffer. Offsets count from the buffer's start, also in a part that has been split off.
pub(crate) struct UploadMemory<'a> {
    buffer: NonNull<u8>,
    bytes: Range<usize>,
    is_streamed: bool,
    borrow: PhantomData<&'a mut [u8]>,
}

// SAFETY: like the `&mut [u8]` that it stands for, it is the only way to its bytes.
unsafe impl Send for UploadMemory<'_> {}
// SAFETY: a shared one reaches no byte, but through `part`, whose callers keep apart.
unsafe impl Sync for UploadMemory<'_> {}

impl<'a> From<&'a mut [u8]> for UploadMemory<'a> {
    fn from(bytes: &'a mut [u8]) -> Self {
        let size = bytes.len();
        // SAFETY: the slice is borrowed for as long.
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
    /// # Safety
    /// The bytes can be written, and nothing else touches them, for as long as this lives.
    pub unsafe fn new(buffer: NonNull<u8>, size: usize) -> Self {
        Self { buffer, bytes: 0..size, is_streamed: size >= STREAMED_BYTES, borrow: PhantomData }
    }

    /// Its range within the buffer.
    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    /// # Safety
    /// While the part lives, these bytes are written through no other part, and not through `self`.
    pub unsafe fn part(&self, bytes: Range<usize>) -> UploadMemory<'_> {
        assert!(self.bytes.start <= bytes.start && bytes.start <= bytes.end && bytes.end <= self.bytes.end);
        UploadMemory { bytes, ..*self }
    }

    /// Gives up its first bytes.
    pub fn skip(&mut self, size: usize) {
        self.bytes.start = (self.bytes.start + size).min(self.bytes.end);
    }

    /// Splits off all that it has before `end`.
    pub fn take_until(&mut self, end: usize) -> Self {
        assert!(self.bytes.start <= end && end <= self.bytes.end);
        let start = std::mem::replace(&mut self.bytes.start, end);
        Self { bytes: start..end, ..*self }
    }

    fn checked_pointer(&mut self, offset: usize, size: usize) -> *mut u8 {
        assert!(self.bytes.start <= offset && offset <= self.bytes.end && size <= self.bytes.end - offset);
        self.buffer.as_ptr().wrapping_add(offset)
    }

    pub fn write<T: NoUninit>(&mut self, offset: usize, items: &[T]) {
        let bytes: &[u8] = bytemuck::cast_slice(items);
        let out = self.checked_pointer(offset, bytes.len());
        // SAFETY: the pointer was checked for so many bytes, which no shared slice can overlap.
        unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len()) }
    }

    /// Writes the entries of `palette` that `joints` name, end to end. Meanwhile it asks for the same ones of `next`.
    pub fn gather(&mut self, offset: usize, palette: &[PaletteEntry], joints: &[u16], next: Option<&[PaletteEntry]>) {
        let out = self.checked_pointer(offset, joints.len() * size_of::<PaletteEntry>()).cast::<PaletteEntry>();
        let is_streamed = self.is_streamed && out.addr().is_multiple_of(size_of::<[f32; 4]>());
        for (index, &joint) in joints.iter().enumerate() {
            if let Some(next) = next {
                prefetch_to_l2(next.as_ptr().wrapping_add(usize::from(joint)));
            }
            let entry = &palette[usize::from(joint)];
            // SAFETY: the pointer was checked for an entry for each joint, and for its alignment if it is streamed to.
            // Nothing reads it before this is dropped, which completes the stores.
            unsafe { if is_streamed { stream(out.add(index), entry) } else { out.add(index).write_unaligned(*entry) } }
        }
    }
}

/// # Safety
/// `out` can be written, and is a multiple of 16.
#[inline(always)]
unsafe fn stream(out: *mut PaletteEntry, entry: &PaletteEntry) {
    #[cfg(target_arch = "x86_64")]
    for (index, row) in entry.as_chunks::<4>().0.iter().enumerate() {
        // SAFETY: SSE is part of x86-64, and the caller vouches for the pointer.
        unsafe { std::arch::x86_64::_mm_stream_ps(out.cast::<[f32; 4]>().add(index).cast(), bytemuck::cast(*row)) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    // SAFETY: the caller vouches for the pointer.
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
