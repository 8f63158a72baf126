//! Palettes that go to a GPU's staging memory straight from the pass that makes them.
//!
//! A large crowd's palettes have left the cache by the end of an update, and reading them again would cost more than all
//! the rest of a submit.

use std::cell::Cell;
use std::sync::Mutex;

use super::upload_memory::PaletteEntry;
use super::{UploadMemory, VEC4, lock};
use crate::skinning::{BoneMatrixPalette, Skin};

/// One update's staging memory, of which any threads take parts.
pub(crate) struct PaletteStaging<'a> {
    memory: UploadMemory<'a>,
    claims: Mutex<Claims>,
}

/// The bytes of staging memory that an update has claimed.
#[derive(Clone, Copy, Default)]
pub(crate) struct Claims {
    /// Those that were handed out, from the memory's start on.
    pub granted: usize,
    /// Those that were asked for, with or without room. The next update gets that much.
    pub wanted: usize,
}

/// Room for a few palettes.
pub(crate) struct StagingPart<'a> {
    memory: UploadMemory<'a>,
    /// For [`BoneMatrixPalette::update`] to fill.
    pub readable_copy: Vec<PaletteEntry>,
}

thread_local! {
    /// The readable copy's room between parts, so that a batch allocates nothing.
    static SPARE_COPY: Cell<Vec<PaletteEntry>> = const { Cell::new(Vec::new()) };
}

fn palette_bytes(skin: &Skin) -> usize {
    skin.used_joints.len() * size_of::<PaletteEntry>()
}

impl<'a> PaletteStaging<'a> {
    #[cfg(feature = "gpu")]
    pub fn new(memory: UploadMemory<'a>) -> Self {
        Self { memory, claims: Mutex::default() }
    }

    /// Room for a palette for each of these, or `None` if there is too little. Then the submit copies them.
    #[allow(unsafe_code)]
    pub fn claim<'s>(&self, skins: impl Iterator<Item = &'s Skin>) -> Option<StagingPart<'_>> {
        let size: usize = skins.map(palette_bytes).sum();
        let mut claims = lock(&self.claims);
        claims.wanted += size;
        let bytes = claims.granted..claims.granted + size;
        if bytes.end > self.memory.bytes().end {
            return None;
        }
        claims.granted = bytes.end;
        // SAFETY: `granted` only grows, so no other part has these bytes, and nothing writes through `memory` itself.
        let memory = unsafe { self.memory.part(bytes) };
        Some(StagingPart { memory, readable_copy: SPARE_COPY.take() })
    }

    #[cfg(feature = "gpu")]
    pub fn finish(self) -> Claims {
        *lock(&self.claims)
    }
}

impl StagingPart<'_> {
    /// `skin` is one that the room was claimed for. Returns the palette's first vec4 in the staging memory.
    pub fn write(&mut self, skin: &Skin, palette: &BoneMatrixPalette) -> u32 {
        let entries = if self.readable_copy.is_empty() { palette.entries() } else { &self.readable_copy };
        let offset = self.memory.bytes().start;
        self.memory.gather(offset, entries, &skin.used_joints, None);
        self.memory.skip(palette_bytes(skin));
        (offset / VEC4) as u32
    }
}

impl Drop for StagingPart<'_> {
    fn drop(&mut self) {
        SPARE_COPY.set(std::mem::take(&mut self.readable_copy));
    }
}
