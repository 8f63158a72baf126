//! Mip chains that keep a cut-out's coverage, after Castaño, "Computing Alpha Mipmaps" (2010).
//!
//! Coverage is the fraction of texels that pass the alpha test. Averaging changes it, so hair would thin out with
//! distance. Each mip's alpha is therefore scaled until its coverage matches the full image's.

use super::shrink::{Averaging, Shrinker};
use crate::error::Result;
use crate::mesh::Image;

/// A mip is dithered if its coverage would otherwise exceed the image's by more than this.
const MAX_SURPLUS_COVERAGE: f64 = 0.05;
/// The fractional part of the golden ratio, whose multiples spread evenly from 0 to 1 over any run of them.
const GOLDEN_STEP: f64 = 0.618_033_988_749_895;

/// The size of each mip, from `size` down to 1 by 1, as graphics APIs round them.
pub(crate) fn mip_sizes(size: [u32; 2]) -> impl Iterator<Item = [u32; 2]> {
    std::iter::successors(Some(size), |&size| (size != [1; 2]).then(|| size.map(|side| (side / 2).max(1))))
}

fn texel_count([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}

/// All of a texture's mips, largest first, each in rows from the top.
pub(crate) struct MipChain {
    /// The width and height of the largest mip.
    pub size: [u32; 2],
    pub texels: Vec<[u8; 4]>,
}

impl MipChain {
    pub fn total_texels(size: [u32; 2]) -> usize {
        mip_sizes(size).map(texel_count).sum()
    }

    /// A chain in which every texel is `texel`.
    pub fn filled(size: [u32; 2], texel: [u8; 4]) -> Self {
        Self { size, texels: vec![texel; Self::total_texels(size)] }
    }

    /// Decodes an image at `size` and builds its mips. With an alpha test's `cutoff`, each mip keeps the image's
    /// coverage.
    pub fn decode(image: &Image, size: [u32; 2], averaging: Averaging, cutoff: Option<u8>) -> Result<Self> {
        let mut covered_count = 0;
        let texels = super::decode(image, size, averaging, |row| {
            if let Some(cutoff) = cutoff {
                covered_count += row.iter().filter(|texel| texel[3] >= cutoff).count();
            }
        })?;
        let mut chain = Self::from_largest(size, texels, averaging);

        let full_size = image.decodable_size()?;
        let mut shrunk: Vec<_> = chain.mips_mut().filter(|(size, _)| *size != full_size).collect();
        if let Some(cutoff) = cutoff {
            let coverage = covered_count as f64 / texel_count(full_size) as f64;
            for (_, texels) in &mut shrunk {
                preserve_coverage(texels, cutoff, coverage);
            }
        }
        if averaging.weights_by_alpha {
            fill_transparent_colors(shrunk);
        }
        Ok(chain)
    }

    /// Builds the smaller mips from the largest, whose texels these are.
    pub fn from_largest(size: [u32; 2], mut texels: Vec<[u8; 4]>, averaging: Averaging) -> Self {
        texels.reserve_exact(Self::total_texels(size) - texels.len());
        for (from, to) in mip_sizes(size).zip(mip_sizes(size).skip(1)) {
            let mut shrinker = Shrinker::new(from, to, averaging);
            for row in texels[texels.len() - texel_count(from)..].chunks_exact(from[0] as usize) {
                shrinker.push_row(row);
            }
            texels.extend(shrinker.finish());
        }
        Self { size, texels }
    }

    /// Each mip's size and texels.
    pub fn mips(&self) -> impl Iterator<Item = ([u32; 2], &[[u8; 4]])> {
        let mut rest = &self.texels[..];
        mip_sizes(self.size).map_while(move |size| Some((size, rest.split_off(..texel_count(size))?)))
    }

    fn mips_mut(&mut self) -> impl Iterator<Item = ([u32; 2], &mut [[u8; 4]])> {
        let mut rest = &mut self.texels[..];
        mip_sizes(self.size).map_while(move |size| Some((size, rest.split_off_mut(..texel_count(size))?)))
    }
}

/// Scales alpha so that the fraction of texels that reach `cutoff` is as near to `coverage` as it can be.
fn preserve_coverage(texels: &mut [[u8; 4]], cutoff: u8, coverage: f64) {
    // For each alpha, the number of texels that have at least that alpha.
    let mut count_reaching = [0_usize; 256];
    for texel in &*texels {
        count_reaching[usize::from(texel[3])] += 1;
    }
    for alpha in (0..255).rev() {
        count_reaching[alpha] += count_reaching[alpha + 1];
    }

    // The threshold is the alpha that will be scaled to `cutoff`.
    let wanted_count = (coverage * texels.len() as f64).round() as usize;
    // Of thresholds that do equally well, the nearest to the cutoff changes least.
    let candidates = (1..=u8::MAX).filter(|&threshold| count_reaching[usize::from(threshold)] >= wanted_count);
    let threshold = candidates
        .min_by_key(|&threshold| (count_reaching[usize::from(threshold)], threshold.abs_diff(cutoff)))
        .unwrap_or(1);

    // A regular pattern averages to one alpha, which no threshold can divide. Such texels are dithered.
    let surplus = count_reaching[usize::from(threshold)].saturating_sub(wanted_count);
    let lowest_passing = texels.iter().map(|texel| texel[3]).filter(|&alpha| alpha >= threshold).min();
    let needs_dither = surplus as f64 > MAX_SURPLUS_COVERAGE * texels.len() as f64;
    let tied_alpha = if needs_dither { lowest_passing } else { None };
    let tied_count = texels.iter().filter(|texel| Some(texel[3]) == tied_alpha).count();
    let mut dither = 0.0_f64;
    for texel in texels {
        texel[3] = if Some(texel[3]) == tied_alpha {
            dither = (dither + GOLDEN_STEP).fract();
            let is_cut = dither * (tied_count as f64) < surplus as f64;
            if is_cut { cutoff / 2 } else { cutoff.midpoint(u8::MAX) }
        } else {
            (u32::from(texel[3]) * u32::from(cutoff) / u32::from(threshold)).min(255) as u8
        };
    }
}

/// Gives each transparent texel the colour of the next smaller mip at that position, since a sampler blends that colour
/// into the edge beside it. `mips` are largest first.
fn fill_transparent_colors(mut mips: Vec<([u32; 2], &mut [[u8; 4]])>) {
    while let Some(([small_width, small_height], small)) = mips.pop() {
        let Some(([width, _], texels)) = mips.last_mut() else { break };
        for (y, row) in (0_u32..).zip(texels.chunks_exact_mut(*width as usize)) {
            let small_row = &small[(y / 2).min(small_height - 1) as usize * small_width as usize..];
            for (x, texel) in (0_u32..).zip(row).filter(|(_, texel)| texel[3] == 0) {
                let [r, g, b, _] = small_row[(x / 2).min(small_width - 1) as usize];
                *texel = [r, g, b, 0];
            }
        }
    }
}
