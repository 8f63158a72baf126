//! Textures that a model carries in a GPU's own formats, beside the images that they were made from.

use crate::mesh::{Image, mip_sizes};

/// Both formats have a block of 16 bytes for each 4 by 4 texels.
pub(crate) const BLOCK_SIDE: u32 = 4;
pub(crate) const BLOCK_BYTES: usize = 16;

/// A way to compress a texture that GPUs sample directly, at a byte a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureFormat {
    /// BC7, for PCs.
    Bc7,
    /// ASTC with blocks of 4 by 4, in its LDR profile, for standalone headsets and phones.
    Astc4x4,
}

impl TextureFormat {
    pub(crate) const ALL: [Self; 2] = [Self::Bc7, Self::Astc4x4];
}

/// One of a model's texture uploads, ready for the GPU.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CompressedTexture<'a> {
    /// The width and height of its largest mip, which are multiples of 4. Each further mip halves both, rounding down
    /// but not to 0.
    pub size: [u32; 2],
    /// How many mips it has, down to 1 by 1.
    pub mip_count: u32,
    /// Every mip, largest first, each in whole blocks and in rows from the top.
    pub blocks: &'a [u8],
}

/// All that decides an upload's texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Reading {
    pub image: u32,
    pub is_srgb: bool,
    /// Whether alpha is coverage, and not unused.
    pub has_coverage: bool,
    /// For a mask, the least alpha that it keeps.
    pub cutoff: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CompressedImage {
    pub reading: Reading,
    pub format: TextureFormat,
    /// As in [`CompressedTexture`].
    pub size: [u32; 2],
    pub blocks: Vec<u8>,
}

fn mip_bytes([width, height]: [u32; 2]) -> u64 {
    (u64::from(width.div_ceil(BLOCK_SIDE)) * u64::from(height.div_ceil(BLOCK_SIDE))).saturating_mul(BLOCK_BYTES as u64)
}

/// Of all the mips of a texture of this size.
pub(crate) fn block_bytes(size: [u32; 2]) -> u64 {
    mip_sizes(size).map(mip_bytes).fold(0, u64::saturating_add)
}

fn is_whole_blocks(size: [u32; 2]) -> bool {
    size.iter().all(|&side| side > 0 && side.is_multiple_of(BLOCK_SIDE))
}

impl CompressedImage {
    /// Whether it has all its blocks, and no more texels than its image, which the rating counts.
    pub fn agrees_with(&self, images: &[Image]) -> bool {
        let image = images.get(self.reading.image as usize);
        let most = image.and_then(|image| image.decodable_size().ok()).unwrap_or_default();
        let fits = is_whole_blocks(self.size) && self.size[0] <= most[0] && self.size[1] <= most[1];
        fits && self.blocks.len() as u64 == block_bytes(self.size)
    }

    /// From its first mip that is no longer than `max_side`. `None` if that is not whole blocks.
    pub fn within(&self, max_side: u32) -> Option<CompressedTexture<'_>> {
        let size =
            mip_sizes(self.size).find(|size| size[0].max(size[1]) <= max_side).filter(|&size| is_whole_blocks(size))?;
        let blocks = &self.blocks[self.blocks.len() - block_bytes(size) as usize..];
        Some(CompressedTexture { size, mip_count: mip_sizes(size).count() as u32, blocks })
    }
}
