//! Lets the palette pass write palettes straight to a GPU's staging memory.
//!
//! A large crowd's palettes have left the cache by the end of an update, and reading them again would cost more than
//! all the rest of a submit.

use std::cell::Cell;
use std::sync::Mutex;

use super::{UploadMemory, VEC4_BYTES, lock};
use crate::skinning::{BoneMatrixPalette, PaletteEntry, Skin};

/// One update's staging memory, with a bump allocator that any thread may claim ranges from.
pub(crate) struct PaletteStaging<'a> {
    memory: UploadMemory<'a>,
    usage: Mutex<StagingUsage>,
}

/// How much staging memory an update has claimed.
#[derive(Clone, Copy, Default)]
pub(crate) struct StagingUsage {
    /// The bytes that were handed out, which are contiguous from the start of the memory.
    pub granted_bytes: usize,
    /// The bytes that were asked for, whether or not they fitted. The next update's memory is sized by this.
    pub requested_bytes: usize,
}

/// A claimed range of staging memory, to which one thread writes palettes end to end.
pub(crate) struct PaletteWriter<'a> {
    memory: UploadMemory<'a>,
    /// Scratch space for [`BoneMatrixPalette::update`] to fill when it streams a palette past the cache.
    pub readable_copy: Vec<PaletteEntry>,
}

thread_local! {
    /// Keeps the allocation of `readable_copy` between writers, so that a batch of avatars allocates nothing.
    static SPARE_READABLE_COPY: Cell<Vec<PaletteEntry>> = const { Cell::new(Vec::new()) };
}

fn palette_bytes(skin: &Skin) -> usize {
    skin.used_joints.len() * size_of::<PaletteEntry>()
}

impl<'a> PaletteStaging<'a> {
    #[cfg(feature = "gpu")]
    pub fn new(memory: UploadMemory<'a>) -> Self {
        Self { memory, usage: Mutex::default() }
    }

    /// Claims room for one palette for each of `skins`. Returns `None` if there is too little, in which case the submit
    /// copies those palettes instead.
    #[allow(unsafe_code)]
    pub fn claim<'s>(&self, skins: impl Iterator<Item = &'s Skin>) -> Option<PaletteWriter<'_>> {
        let size: usize = skins.map(palette_bytes).sum();
        let mut usage = lock(&self.usage);
        usage.requested_bytes += size;
        let bytes = usage.granted_bytes..usage.granted_bytes + size;
        if bytes.end > self.memory.bytes().end {
            return None;
        }
        usage.granted_bytes = bytes.end;
        // SAFETY: `granted_bytes` only grows, so no other writer has these bytes, and nothing writes through
        // `self.memory`.
        let memory = unsafe { self.memory.share_range(bytes) };
        Some(PaletteWriter { memory, readable_copy: SPARE_READABLE_COPY.take() })
    }

    #[cfg(feature = "gpu")]
    pub fn finish(self) -> StagingUsage {
        *lock(&self.usage)
    }
}

impl PaletteWriter<'_> {
    /// Appends the entries of `palette` that `skin` uses, and returns their offset in the staging memory, in vec4s.
    /// `skin` must be one of those that the range was claimed for.
    pub fn write(&mut self, skin: &Skin, palette: &BoneMatrixPalette) -> u32 {
        let entries = if self.readable_copy.is_empty() { palette.entries() } else { &self.readable_copy };
        let offset = self.memory.bytes().start;
        self.memory.write_palette(offset, entries, &skin.used_joints, None);
        self.memory.skip(palette_bytes(skin));
        (offset / VEC4_BYTES) as u32
    }
}

impl Drop for PaletteWriter<'_> {
    fn drop(&mut self) {
        SPARE_READABLE_COPY.set(std::mem::take(&mut self.readable_copy));
    }
}
