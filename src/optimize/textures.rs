//! Shrinking textures to their budgets, by greedily halving the image that loses least for each texel saved.
//!
//! The loss of a halving is measured: it is the mean squared difference between a mip and the next, times the
//! importance of the materials that use the image.

use super::limits::Limits;
use super::optimizer::Optimizer;
use crate::error::{Result, error};
use crate::mesh::{Averaging, Image, MipChain, TextureSlot, mip_sizes};
use crate::model::ModelData;
use crate::shading::{Uploads, compressed_byte_count};

/// Losses are measured on mips up to this size. A larger mip is assumed to lose as much as the largest measured one.
const MAX_MEASURED_SIDE: u32 = 2048;
/// Added to every loss, in squared 8-bit levels, so that among flat images the largest is halved first.
const MIN_LOSS: f32 = 0.01;
/// Halving an image whose sides are at most this long costs [`SMALL_PENALTY`] times more, since an atlas's patches
/// would bleed into each other.
const SMALL_SIDE: u32 = 512;
const SMALL_PENALTY: f32 = 8.0;
/// If the model is over budget, its thumbnail is halved until no side is longer than this.
const MAX_THUMBNAIL_SIDE: u32 = 2048;
/// While the model has too many bytes, each round keeps at most this fraction of the texels.
const MAX_KEPT_FRACTION: f64 = 0.85;
/// A low level of deflate, since encoding large atlases at a high one is slow.
const PNG_LEVEL: u8 = 2;
/// The fractions of what is left of the stage by which measuring, and each round of shrinking, advance progress.
const MEASURING_PROGRESS: f32 = 0.5;
const SHRINKING_PROGRESS: f32 = 0.8;

/// Encodes texels as a PNG image, with no alpha channel if they are all opaque.
pub(super) fn encode_png(name: &str, [width, height]: [u32; 2], texels: &[[u8; 4]]) -> Result<Image> {
    let is_opaque = texels.iter().all(|texel| texel[3] == u8::MAX);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_deflate_compression(png::DeflateCompression::Level(PNG_LEVEL));
    let channels = if is_opaque { 3 } else { 4 };
    let samples: Vec<u8> = texels.iter().flat_map(|texel| &texel[..channels]).copied().collect();
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(&samples));
    written.map_err(|cause| error!(InvalidData, "an image could not be encoded: {cause}"))?;
    let mut image = Image { name: name.to_owned(), bytes, ..Image::default() };
    image.read_header();
    Ok(image)
}

fn texel_count([width, height]: [u32; 2]) -> u64 {
    u64::from(width) * u64::from(height)
}

/// An image that materials use, and how far it is to be shrunk.
struct ShrinkableImage {
    image: usize,
    /// The index of the image's first upload.
    upload: usize,
    /// How many uploads the image has. Each counts against the budget.
    upload_count: u64,
    importance: f32,
    /// The image's size after each number of halvings, starting with none.
    sizes: Vec<[u32; 2]>,
    /// The loss of going from each size to the next.
    losses: Vec<f32>,
    halvings: usize,
}

impl ShrinkableImage {
    /// The size after the halvings so far.
    fn size(&self) -> [u32; 2] {
        self.sizes[self.halvings]
    }

    fn texels(&self) -> u64 {
        self.upload_count * texel_count(self.size())
    }

    /// The cost of one more halving, relative to the texels that it saves. `None` if the image is a single texel.
    fn halving_cost(&self) -> Option<f32> {
        let loss = self.losses.get(self.halvings)?;
        let is_small = self.size().iter().all(|&side| side <= SMALL_SIDE);
        let penalty = if is_small { SMALL_PENALTY } else { 1.0 };
        Some(self.importance * loss * penalty / self.texels() as f32)
    }
}

/// Shrinks images until the model fits the limits on texels and bytes. The bytes include a compressed copy of each
/// texture in each of `format_count` formats, which are made later.
pub(super) fn fit(
    data: &mut ModelData,
    material_importances: &[f32],
    limits: &Limits,
    format_count: usize,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    let uploads = data.uploads();
    let mut candidates = shrinkable_images(data, &uploads, material_importances);
    let total_texels = |candidates: &[ShrinkableImage]| candidates.iter().map(ShrinkableImage::texels).sum::<u64>();
    let fixed_bytes = data.size_without_images();
    let total_bytes = |images: &[Image], candidates: &[ShrinkableImage]| {
        let blocks = |candidate: &ShrinkableImage| candidate.upload_count * compressed_byte_count(candidate.size());
        let compressed = format_count as u64 * candidates.iter().map(blocks).sum::<u64>();
        fixed_bytes + compressed + images.iter().map(|image| image.bytes.len() as u64).sum::<u64>()
    };
    let fits = |data: &ModelData| {
        data.rated_texels() <= limits.texels && total_bytes(&data.images, &candidates) <= limits.bytes
    };
    if !fits(data) {
        shrink_thumbnail(data, optimizer)?;
    }
    if fits(data) || fixed_bytes > limits.bytes {
        return Ok(());
    }

    let losses = optimizer
        .parallel_map(&candidates, MEASURING_PROGRESS, |candidate| measure_losses(candidate, &uploads, &data.images))?;
    for (candidate, losses) in candidates.iter_mut().zip(losses) {
        candidate.losses = losses;
    }
    // A PNG's bytes are known only once it is encoded, so shrink to a number of texels, encode, and repeat with fewer
    // texels while there are too many bytes.
    let mut images = data.images.clone();
    let mut texel_goal = limits.texels;
    loop {
        let reached_goal = halve_until(&mut candidates, texel_goal);
        let is_stale = |candidate: &&ShrinkableImage| images[candidate.image].size != Some(candidate.size());
        let stale: Vec<&ShrinkableImage> = candidates.iter().filter(is_stale).collect();
        let shrunk = optimizer.parallel_map(&stale, SHRINKING_PROGRESS, |candidate| {
            let chain = shrink(candidate, &uploads, &data.images)?;
            encode_png(
                &data.images[candidate.image].name,
                chain.size,
                &chain.texels[..texel_count(chain.size) as usize],
            )
        })?;
        for (candidate, image) in stale.iter().zip(shrunk) {
            images[candidate.image] = image;
        }
        let bytes = total_bytes(&images, &candidates);
        if bytes <= limits.bytes || !reached_goal || texel_goal == 0 {
            break;
        }
        let fraction = (limits.bytes - fixed_bytes) as f64 / (bytes - fixed_bytes) as f64;
        texel_goal = (total_texels(&candidates) as f64 * fraction.min(MAX_KEPT_FRACTION)) as u64;
    }
    data.images = images;
    let shrunk_count = candidates.iter().filter(|candidate| candidate.halvings > 0).count();
    if shrunk_count > 0 {
        let loss = format!("sharpness: {shrunk_count} of the {} textures that are left are shrunk", candidates.len());
        optimizer.losses.push(loss);
    }
    Ok(())
}

/// Decodes an image at its new size.
fn shrink(candidate: &ShrinkableImage, uploads: &Uploads, images: &[Image]) -> Result<MipChain> {
    let size = candidate.size();
    // An image with several uploads is averaged plainly. Weighting by alpha for one upload would change the colours
    // that another reads under transparent texels.
    if candidate.upload_count > 1
        && let Some(reading) = uploads.image_usage(candidate.upload)
    {
        let averaging = Averaging { is_srgb: reading.is_srgb, weights_by_alpha: false };
        if let Ok(chain) = MipChain::decode(&images[candidate.image], size, averaging, None) {
            return Ok(chain);
        }
    }
    Ok(uploads.decode_at(candidate.upload, images, size)?.0)
}

/// Halves the cheapest image until at most `texel_goal` texels are left. Returns whether that was reached.
fn halve_until(candidates: &mut [ShrinkableImage], texel_goal: u64) -> bool {
    let mut total: u64 = candidates.iter().map(ShrinkableImage::texels).sum();
    while total > texel_goal {
        let costs = candidates.iter_mut().filter_map(|candidate| Some((candidate.halving_cost()?, candidate)));
        let Some((_, cheapest)) = costs.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        total -= cheapest.texels();
        cheapest.halvings += 1;
        total += cheapest.texels();
    }
    true
}

/// How visible errors in a slot's texture are, relative to errors in the base colour.
fn slot_weight(slot: TextureSlot) -> f32 {
    match slot {
        TextureSlot::BaseColor | TextureSlot::Emissive => 1.0,
        TextureSlot::Shade | TextureSlot::Normal => 0.4,
        _ => 0.1,
    }
}

/// Lists the images that have an upload and can be decoded. Their losses are not measured yet.
fn shrinkable_images(data: &ModelData, uploads: &Uploads, material_importances: &[f32]) -> Vec<ShrinkableImage> {
    let mut image_importances = vec![0.0; data.images.len()];
    for (material, importance) in data.materials.iter().zip(material_importances) {
        for (&slot, binding) in &material.textures {
            if let Some(image) = data.textures[binding.texture as usize].image {
                image_importances[image as usize] += importance * slot_weight(slot);
            }
        }
    }
    let mut upload_counts = uploads.counts_by_image(data.images.len());
    let candidate = |upload: usize| {
        let image = uploads.image_usage(upload)?.image as usize;
        let sizes = mip_sizes(data.images[image].decodable_size().ok()?).collect();
        // Taking the count leaves 0 for the image's later uploads, so each image is listed once.
        let upload_count = std::mem::take(&mut upload_counts[image]);
        if upload_count == 0 {
            return None;
        }
        Some(ShrinkableImage {
            image,
            upload,
            upload_count,
            importance: image_importances[image],
            sizes,
            losses: Vec::new(),
            halvings: 0,
        })
    };
    (0..uploads.len()).filter_map(candidate).collect()
}

/// Returns the loss of each successive halving of an image.
fn measure_losses(candidate: &ShrinkableImage, uploads: &Uploads, images: &[Image]) -> Result<Vec<f32>> {
    let skipped = candidate.sizes.iter().take_while(|size| size[0].max(size[1]) > MAX_MEASURED_SIDE).count();
    let (chain, _) = uploads.decode_at(candidate.upload, images, candidate.sizes[skipped])?;
    let losses = mip_differences(&chain);
    let assumed_loss = losses.first().copied().unwrap_or(MIN_LOSS);
    Ok(std::iter::repeat_n(assumed_loss, skipped).chain(losses).collect())
}

/// For each mip but the last, the mean squared difference from the next mip, plus [`MIN_LOSS`].
fn mip_differences(chain: &MipChain) -> Vec<f32> {
    let pairs = chain.mips().zip(chain.mips().skip(1));
    let differences = pairs.map(|(([width, _], texels), ([half_width, half_height], halved))| {
        let mut sum = 0_u64;
        for (y, row) in (0_u32..).zip(texels.chunks_exact(width as usize)) {
            let halved_row = &halved[((y / 2).min(half_height - 1) * half_width) as usize..];
            for (x, texel) in (0_u32..).zip(row) {
                let mean = halved_row[(x / 2).min(half_width - 1) as usize];
                sum += texel.iter().zip(mean).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum::<u64>();
            }
        }
        MIN_LOSS + sum as f32 / texels.len() as f32
    });
    differences.collect()
}

/// Shrinks an oversized thumbnail, unless a material also uses the image.
fn shrink_thumbnail(data: &mut ModelData, optimizer: &mut Optimizer<'_>) -> Result<()> {
    let Some(index) = data.meta.thumbnail.map(|image| image as usize) else { return Ok(()) };
    let is_drawn = data.textures.iter().any(|texture| texture.image == data.meta.thumbnail);
    let image = &data.images[index];
    if is_drawn {
        return Ok(());
    }
    let Some(size) = image.size else { return Ok(()) };
    let smaller = mip_sizes(size).find(|size| size[0].max(size[1]) <= MAX_THUMBNAIL_SIDE).unwrap_or(size);
    // A thumbnail that cannot be decoded stays as it is, and counts against the budget.
    if smaller != size
        && let Ok(chain) = MipChain::decode(image, smaller, Averaging::COVERED_COLOR, None)
    {
        data.images[index] = encode_png(&image.name, smaller, &chain.texels[..texel_count(smaller) as usize])?;
        optimizer.note_loss("texels of the thumbnail", texel_count(size) as usize, texel_count(smaller) as usize);
    }
    Ok(())
}
