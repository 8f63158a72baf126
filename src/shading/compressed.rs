//! Textures that a model stores in GPU block-compressed formats, in addition to their source images.

use crate::mesh::{Image, mip_sizes};

/// Both formats have a block of 16 bytes for each 4 by 4 texels.
pub(crate) const BLOCK_SIDE: u32 = 4;
pub(crate) const BLOCK_BYTES: usize = 16;

/// A block-compressed texture format that GPUs sample directly, at one byte for each texel.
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

/// One of a model's texture uploads in a compressed format, ready to copy to the GPU.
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

/// How materials read an image. Uploads with equal readings have equal texels, so this is the key of a compressed
/// image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ImageUsage {
    /// An index into the model's images.
    pub image: u32,
    pub is_srgb: bool,
    /// Whether alpha is opacity. If not, alpha is unused.
    pub has_coverage: bool,
    /// For an alpha mask, the lowest alpha that is not discarded.
    pub cutoff: Option<u8>,
}

/// An image's mips in one compressed format, as a model stores them.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CompressedImage {
    pub usage: ImageUsage,
    pub format: TextureFormat,
    /// `size` and `blocks` are as in [`CompressedTexture`].
    pub size: [u32; 2],
    pub blocks: Vec<u8>,
}

fn mip_bytes([width, height]: [u32; 2]) -> u64 {
    (u64::from(width.div_ceil(BLOCK_SIDE)) * u64::from(height.div_ceil(BLOCK_SIDE))).saturating_mul(BLOCK_BYTES as u64)
}

/// The bytes of all the compressed mips of a texture of this size.
pub(crate) fn compressed_byte_count(size: [u32; 2]) -> u64 {
    mip_sizes(size).map(mip_bytes).fold(0, u64::saturating_add)
}

fn is_whole_blocks(size: [u32; 2]) -> bool {
    size.iter().all(|&side| side > 0 && side.is_multiple_of(BLOCK_SIDE))
}

impl CompressedImage {
    /// Whether the blocks are complete, and the size is no larger than the source image's. The rating counts the
    /// image's size, so a larger compressed copy would escape it.
    pub fn is_valid_for(&self, images: &[Image]) -> bool {
        let image = images.get(self.usage.image as usize);
        let image_size = image.and_then(|image| image.decodable_size().ok()).unwrap_or_default();
        let fits = is_whole_blocks(self.size) && self.size[0] <= image_size[0] && self.size[1] <= image_size[1];
        fits && self.blocks.len() as u64 == compressed_byte_count(self.size)
    }

    /// Returns the mips from the first whose sides are at most `max_side`, or `None` if that mip is not a whole number
    /// of blocks.
    pub fn mips_within(&self, max_side: u32) -> Option<CompressedTexture<'_>> {
        let size = mip_sizes(self.size).find(|size| size[0].max(size[1]) <= max_side)?;
        if !is_whole_blocks(size) {
            return None;
        }
        let blocks = &self.blocks[self.blocks.len() - compressed_byte_count(size) as usize..];
        Some(CompressedTexture { size, mip_count: mip_sizes(size).count() as u32, blocks })
    }
}
