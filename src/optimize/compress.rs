//! Encoding textures for the GPU: BC7 by a port of Intel's ISPC compressor, and ASTC by Arm's astcenc.

use std::collections::HashSet;

use block_compression::{BC7Settings, CompressionVariant};
use ctt_astcenc::bindings::{astcenc_image, astcenc_type_ASTCENC_TYPE_U8};
use ctt_astcenc::{Context, Flags, Preset, Profile, Swizzle};

use super::optimizer::Optimizer;
use crate::error::{Result, error};
use crate::model::ModelData;
use crate::shading::{BLOCK_BYTES, BLOCK_SIDE, CompressedImage, ImageUsage, TextureFormat};

/// About how many texels one job encodes. That takes a few hundredths of a second, so progress is reported often.
const STRIP_TEXELS: usize = 1 << 17;

/// Returns the formats without repeats, in a fixed order.
pub(super) fn distinct_formats(formats: &[TextureFormat]) -> Vec<TextureFormat> {
    TextureFormat::ALL.into_iter().filter(|format| formats.contains(format)).collect()
}

/// Encodes each of a model's texture uploads in each format. Uploads with equal texels are encoded once, and images
/// that are damaged or smaller than a block are skipped.
pub(super) fn compress(
    data: &ModelData,
    formats: &[TextureFormat],
    optimizer: &mut Optimizer<'_>,
) -> Result<Vec<CompressedImage>> {
    let uploads = data.uploads();
    let mut seen_readings = HashSet::new();
    let plan_upload = |upload: usize| {
        let reading = uploads.image_usage(upload)?;
        if !seen_readings.insert(reading) {
            return None;
        }
        let image_size = data.images[reading.image as usize].decodable_size().ok()?;
        // Direct3D requires whole blocks in the largest mip.
        let size = image_size.map(|side| side / BLOCK_SIDE * BLOCK_SIDE);
        (!size.contains(&0)).then_some((upload, reading, size))
    };
    let plans: Vec<_> = (0..uploads.len()).filter_map(plan_upload).collect();
    let texel_count = |[width, height]: [u32; 2]| width as f32 * height as f32;
    let mut texels_left: f32 = plans.iter().map(|&(_, _, size)| texel_count(size)).sum();

    let mut compressed = Vec::new();
    for (upload, reading, size) in plans {
        let progress_fraction = texel_count(size) / texels_left.max(texel_count(size));
        texels_left -= texel_count(size);
        let (chain, warning) = uploads.decode_at(upload, &data.images, size)?;
        if warning.is_some() {
            continue;
        }
        let strips: Vec<Strip<'_>> = chain.mips().flat_map(|(size, texels)| Strip::split(size, texels)).collect();
        let encode_all = |strip: &Strip<'_>| -> Result<Vec<Vec<u8>>> {
            formats.iter().map(|&format| strip.encode(format, reading)).collect()
        };
        let encoded = optimizer.parallel_map(&strips, progress_fraction, encode_all)?;
        for (index, &format) in formats.iter().enumerate() {
            let blocks = encoded.iter().flat_map(|strip| &strip[index]).copied().collect();
            compressed.push(CompressedImage { usage: reading, format, size, blocks });
        }
    }
    Ok(compressed)
}

/// Consecutive rows of one mip, which one job encodes.
struct Strip<'a> {
    width: usize,
    texels: &'a [[u8; 4]],
}

impl<'a> Strip<'a> {
    /// Cuts a mip into strips. All but the last are a whole number of blocks high.
    fn split([width, _]: [u32; 2], texels: &'a [[u8; 4]]) -> impl Iterator<Item = Self> {
        let width = width as usize;
        let rows = (STRIP_TEXELS / width).max(1).next_multiple_of(BLOCK_SIDE as usize);
        texels.chunks(rows * width).map(move |texels| Self { width, texels })
    }

    /// Returns the strip's size and texels, padded to whole blocks by repeating its edges. Alpha that nothing reads is
    /// made opaque, which encodes best.
    fn padded(&self, reading: ImageUsage) -> ([u32; 2], Vec<[u8; 4]>) {
        let height = self.texels.len() / self.width;
        let size = [self.width, height].map(|side| side.next_multiple_of(BLOCK_SIDE as usize));
        let mut texels = Vec::with_capacity(size[0] * size[1]);
        for y in 0..size[1] {
            let row = &self.texels[y.min(height - 1) * self.width..][..self.width];
            texels.extend((0..size[0]).map(|x| row[x.min(self.width - 1)]));
        }
        if !reading.has_coverage {
            for texel in &mut texels {
                texel[3] = u8::MAX;
            }
        }
        (size.map(|side| side as u32), texels)
    }

    fn encode(&self, format: TextureFormat, reading: ImageUsage) -> Result<Vec<u8>> {
        let (size, mut texels) = self.padded(reading);
        let mut blocks = vec![0; texels.len() / BLOCK_SIDE.pow(2) as usize * BLOCK_BYTES];
        match format {
            TextureFormat::Bc7 => encode_bc7(size, &texels, &mut blocks),
            TextureFormat::Astc4x4 => encode_astc(size, &mut texels, reading.is_srgb, &mut blocks)
                .map_err(|cause| error!(LimitExceeded, "ASTC could not be encoded: {cause}"))?,
        }
        Ok(blocks)
    }
}

fn encode_bc7([width, height]: [u32; 2], texels: &[[u8; 4]], blocks: &mut [u8]) {
    let is_opaque = texels.iter().all(|texel| texel[3] == u8::MAX);
    let settings = if is_opaque { BC7Settings::opaque_ultra_fast() } else { BC7Settings::alpha_ultrafast() };
    let variant = CompressionVariant::BC7(settings);
    block_compression::encode::compress_rgba8(variant, texels.as_flattened(), blocks, width, height, 4 * width);
}

fn encode_astc(
    size: [u32; 2],
    texels: &mut [[u8; 4]],
    is_srgb: bool,
    blocks: &mut [u8],
) -> Result<(), ctt_astcenc::Error> {
    let profile = if is_srgb { Profile::LdrSrgb } else { Profile::Ldr };
    let config =
        ctt_astcenc::config_init(profile, BLOCK_SIDE, BLOCK_SIDE, 1, Preset::Fast, Flags::SELF_DECOMPRESS_ONLY)?;
    let mut slices = [texels.as_mut_ptr().cast()];
    let mut image = astcenc_image {
        dim_x: size[0],
        dim_y: size[1],
        dim_z: 1,
        data_type: astcenc_type_ASTCENC_TYPE_U8,
        data: slices.as_mut_ptr(),
    };
    Context::new(&config)?.compress(&mut image, Swizzle::IDENTITY, blocks)
}
