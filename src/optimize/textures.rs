//! Fitting textures into their budgets, by halving the one that loses least for the texels that it saves.
//!
//! The loss is measured: the mean squared difference between a mip and the next, times the importance of what shows it.

use super::limits::Limits;
use super::optimizer::Optimizer;
use crate::error::{Result, error};
use crate::mesh::{Averaging, Image, MipChain, TextureSlot, mip_sizes};
use crate::model::ModelData;
use crate::shading::{Uploads, block_bytes};

/// An image is measured at no more than this size. Larger mips are taken to lose what the largest measured one does.
const MEASURED_SIDE: u32 = 2048;
/// Even a flat image has this loss, in squared levels, so that the largest of them goes first.
const LEAST_LOSS: f32 = 0.01;
/// Halving an image that is no longer than this loses this many times more: an atlas's patches would run together.
const SMALL_SIDE: u32 = 512;
const SMALL_PENALTY: f32 = 8.0;
/// A longer thumbnail is shrunk to this.
const THUMBNAIL_SIDE: u32 = 2048;
/// When the data is too large, each round keeps at most this fraction of the texels.
const MOST_KEPT: f64 = 0.85;

pub(super) fn png(name: &str, [width, height]: [u32; 2], texels: &[[u8; 4]]) -> Result<Image> {
    let is_opaque = texels.iter().all(|texel| texel[3] == u8::MAX);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(if is_opaque { png::ColorType::Rgb } else { png::ColorType::Rgba });
    encoder.set_deflate_compression(png::DeflateCompression::Level(2));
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

/// An image that materials read.
struct Candidate {
    image: usize,
    /// The first of its uploads, and how many it has.
    upload: usize,
    copies: u64,
    importance: f32,
    /// Its size and the smaller ones, and what halving each loses.
    sizes: Vec<[u32; 2]>,
    losses: Vec<f32>,
    halvings: usize,
}

impl Candidate {
    fn texels(&self) -> u64 {
        self.copies * texel_count(self.sizes[self.halvings])
    }

    /// Of halving it once more, for each texel that this saves.
    fn price(&self) -> Option<f32> {
        let loss = self.losses.get(self.halvings)?;
        let is_small = self.sizes[self.halvings].iter().all(|&side| side <= SMALL_SIDE);
        Some(self.importance * loss * if is_small { SMALL_PENALTY } else { 1.0 } / self.texels() as f32)
    }
}

/// `importance` is each material's. The textures will also be stored in this many compressed `formats`.
pub(super) fn fit(
    data: &mut ModelData,
    importance: &[f32],
    limits: &Limits,
    formats: usize,
    optimizer: &mut Optimizer<'_>,
) -> Result<()> {
    let (max_texels, max_bytes) = (limits.texels, limits.bytes);
    let uploads = data.uploads();
    let mut candidates = candidates(data, &uploads, importance);
    let total = |candidates: &[Candidate]| candidates.iter().map(Candidate::texels).sum::<u64>();
    let fixed_bytes = data.size_without_images();
    let size = |images: &[Image], candidates: &[Candidate]| {
        let blocks = |candidate: &Candidate| candidate.copies * block_bytes(candidate.sizes[candidate.halvings]);
        let compressed = formats as u64 * candidates.iter().map(blocks).sum::<u64>();
        fixed_bytes + compressed + images.iter().map(|image| image.bytes.len() as u64).sum::<u64>()
    };
    let fits = |data: &ModelData| data.rated_texels() <= max_texels && size(&data.images, &candidates) <= max_bytes;
    if !fits(data) {
        shrink_thumbnail(data, optimizer)?;
    }
    if fits(data) || fixed_bytes > max_bytes {
        return Ok(());
    }

    let losses = optimizer.map(&candidates, 0.5, |candidate| measure(candidate, &uploads, &data.images))?;
    for (candidate, losses) in candidates.iter_mut().zip(losses) {
        candidate.losses = losses;
    }
    let mut images = data.images.clone();
    let mut goal = max_texels;
    loop {
        let can_shrink = halve_until(&mut candidates, goal);
        let is_stale =
            |candidate: &&Candidate| images[candidate.image].size != Some(candidate.sizes[candidate.halvings]);
        let stale: Vec<&Candidate> = candidates.iter().filter(is_stale).collect();
        let shrunk = optimizer.map(&stale, 0.8, |candidate| {
            let chain = shrink(candidate, &uploads, &data.images)?;
            png(&data.images[candidate.image].name, chain.size, &chain.texels[..texel_count(chain.size) as usize])
        })?;
        for (candidate, image) in stale.iter().zip(shrunk) {
            images[candidate.image] = image;
        }
        let bytes = size(&images, &candidates);
        if bytes <= max_bytes || !can_shrink || goal == 0 {
            break;
        }
        let fraction = (max_bytes - fixed_bytes) as f64 / (bytes - fixed_bytes) as f64;
        goal = (total(&candidates) as f64 * fraction.min(MOST_KEPT)) as u64;
    }
    data.images = images;
    let shrunk = candidates.iter().filter(|candidate| candidate.halvings > 0).count();
    if shrunk > 0 {
        optimizer
            .losses
            .push(format!("sharpness: {shrunk} of the {} textures that are left are shrunk", candidates.len()));
    }
    Ok(())
}

fn shrink(candidate: &Candidate, uploads: &Uploads, images: &[Image]) -> Result<MipChain> {
    let size = candidate.sizes[candidate.halvings];
    // One upload's way with alpha would change the colours that another reads under it.
    if let Some(reading) = uploads.reading(candidate.upload).filter(|_| candidate.copies > 1) {
        let averaging = Averaging { is_srgb: reading.is_srgb, weights_by_alpha: false };
        if let Ok(chain) = MipChain::decode(&images[candidate.image], size, averaging, None) {
            return Ok(chain);
        }
    }
    Ok(uploads.decode_at(candidate.upload, images, size)?.0)
}

/// Returns whether the goal was reached.
fn halve_until(candidates: &mut [Candidate], goal: u64) -> bool {
    let mut total: u64 = candidates.iter().map(Candidate::texels).sum();
    while total > goal {
        let priced = candidates.iter_mut().filter_map(|candidate| Some((candidate.price()?, candidate)));
        let Some((_, cheapest)) = priced.min_by(|a, b| a.0.total_cmp(&b.0)) else { return false };
        total -= cheapest.texels();
        cheapest.halvings += 1;
        total += cheapest.texels();
    }
    true
}

/// How much a slot's errors show, beside the base colour's.
fn slot_weight(slot: TextureSlot) -> f32 {
    match slot {
        TextureSlot::BaseColor | TextureSlot::Emissive => 1.0,
        TextureSlot::Shade | TextureSlot::Normal => 0.4,
        _ => 0.1,
    }
}

fn candidates(data: &ModelData, uploads: &Uploads, importance: &[f32]) -> Vec<Candidate> {
    let mut weights = vec![0.0; data.images.len()];
    for (material, importance) in data.materials.iter().zip(importance) {
        for (&slot, binding) in &material.textures {
            if let Some(image) = data.textures[binding.texture as usize].image {
                weights[image as usize] += importance * slot_weight(slot);
            }
        }
    }
    let mut copies = uploads.counts(data.images.len());
    let candidate = |upload: usize| {
        let image = uploads.reading(upload)?.image as usize;
        let sizes = mip_sizes(data.images[image].decodable_size().ok()?).collect();
        // An image's later uploads find 0 here.
        let copies = Some(std::mem::take(&mut copies[image])).filter(|&copies| copies > 0)?;
        Some(Candidate { image, upload, copies, importance: weights[image], sizes, losses: Vec::new(), halvings: 0 })
    };
    (0..uploads.len()).filter_map(candidate).collect()
}

/// What each halving loses.
fn measure(candidate: &Candidate, uploads: &Uploads, images: &[Image]) -> Result<Vec<f32>> {
    let skipped = candidate.sizes.iter().take_while(|size| size[0].max(size[1]) > MEASURED_SIDE).count();
    let (chain, _) = uploads.decode_at(candidate.upload, images, candidate.sizes[skipped])?;
    let losses = mip_differences(&chain);
    Ok(std::iter::repeat_n(losses.first().copied().unwrap_or(LEAST_LOSS), skipped).chain(losses).collect())
}

fn mip_differences(chain: &MipChain) -> Vec<f32> {
    let pairs = chain.mips().zip(chain.mips().skip(1));
    let differences = pairs.map(|(([width, _], texels), ([half_width, half_height], halved))| {
        let mut sum = 0_u64;
        for (y, row) in (0_u32..).zip(texels.chunks_exact(width as usize)) {
            let halved = &halved[((y / 2).min(half_height - 1) * half_width) as usize..];
            for (x, texel) in (0_u32..).zip(row) {
                let mean = halved[(x / 2).min(half_width - 1) as usize];
                sum += texel.iter().zip(mean).map(|(a, b)| u64::from(a.abs_diff(b)).pow(2)).sum::<u64>();
            }
        }
        LEAST_LOSS + sum as f32 / texels.len() as f32
    });
    differences.collect()
}

fn shrink_thumbnail(data: &mut ModelData, optimizer: &mut Optimizer<'_>) -> Result<()> {
    let Some(index) = data.meta.thumbnail.map(|image| image as usize) else { return Ok(()) };
    let is_drawn = data.textures.iter().any(|texture| texture.image == data.meta.thumbnail);
    let image = &data.images[index];
    let Some(size) = image.size.filter(|_| !is_drawn) else { return Ok(()) };
    let smaller = mip_sizes(size).find(|size| size[0].max(size[1]) <= THUMBNAIL_SIDE).unwrap_or(size);
    // One that cannot be decoded stays, and is rated.
    if smaller != size
        && let Ok(chain) = MipChain::decode(image, smaller, Averaging::COVERED_COLOR, None)
    {
        data.images[index] = png(&image.name, smaller, &chain.texels[..texel_count(smaller) as usize])?;
        optimizer.note_loss("texels of the thumbnail", texel_count(size) as usize, texel_count(smaller) as usize);
    }
    Ok(())
}
