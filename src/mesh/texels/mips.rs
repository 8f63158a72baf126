//! Mip chains that keep a cut-out's coverage, after Castaño, "Computing Alpha Mipmaps" (2010).

use super::shrink::{Averaging, Shrinker};
use crate::error::Result;
use crate::mesh::Image;

/// The fraction of a mip that may be covered beyond what is wanted, before it is dithered.
const MAX_SURPLUS: f64 = 0.05;
/// Steps of the golden ratio spread evenly over any run of them.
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
    pub size: [u32; 2],
    pub texels: Vec<[u8; 4]>,
}

impl MipChain {
    pub fn total_texels(size: [u32; 2]) -> usize {
        mip_sizes(size).map(texel_count).sum()
    }

    /// One colour throughout.
    pub fn filled(size: [u32; 2], texel: [u8; 4]) -> Self {
        Self { size, texels: vec![texel; Self::total_texels(size)] }
    }

    /// With a `cutoff`, each mip has as large a part of its texels at or above that alpha as the image has.
    pub fn decode(image: &Image, size: [u32; 2], averaging: Averaging, cutoff: Option<u8>) -> Result<Self> {
        let mut covered = 0;
        let texels = super::decode(image, size, averaging, |row| {
            covered += cutoff.map_or(0, |cutoff| row.iter().filter(|texel| texel[3] >= cutoff).count());
        })?;
        let mut chain = Self::from_largest(size, texels, averaging);

        let full_size = image.decodable_size()?;
        let mut shrunk: Vec<_> = chain.mips_mut().filter(|(size, _)| *size != full_size).collect();
        if let Some(cutoff) = cutoff {
            let coverage = covered as f64 / texel_count(full_size) as f64;
            shrunk.iter_mut().for_each(|(_, texels)| keep_coverage(texels, cutoff, coverage));
        }
        if averaging.weights_by_alpha {
            color_clear_texels(shrunk);
        }
        Ok(chain)
    }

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
fn keep_coverage(texels: &mut [[u8; 4]], cutoff: u8, coverage: f64) {
    let mut reaching = [0_usize; 256];
    texels.iter().for_each(|texel| reaching[usize::from(texel[3])] += 1);
    (0..255).rev().for_each(|alpha| reaching[alpha] += reaching[alpha + 1]);
    let wanted = (coverage * texels.len() as f64).round() as usize;
    // Of thresholds that do equally well, the nearest to the cutoff changes least.
    let enough = (1..=u8::MAX).filter(|&threshold| reaching[usize::from(threshold)] >= wanted);
    let threshold =
        enough.min_by_key(|&threshold| (reaching[usize::from(threshold)], threshold.abs_diff(cutoff))).unwrap_or(1);

    // A regular pattern averages to one alpha, which no threshold can divide. Such texels are dithered.
    let surplus = reaching[usize::from(threshold)].saturating_sub(wanted);
    let tied_alpha = texels.iter().map(|texel| texel[3]).filter(|&alpha| alpha >= threshold).min();
    let tied_alpha = tied_alpha.filter(|_| surplus as f64 > MAX_SURPLUS * texels.len() as f64);
    let tied = texels.iter().filter(|texel| Some(texel[3]) == tied_alpha).count();
    let mut dither = 0.0_f64;
    for texel in texels {
        texel[3] = if Some(texel[3]) == tied_alpha {
            dither = (dither + GOLDEN_STEP).fract();
            if dither * (tied as f64) < surplus as f64 { cutoff / 2 } else { cutoff.midpoint(u8::MAX) }
        } else {
            (u32::from(texel[3]) * u32::from(cutoff) / u32::from(threshold)).min(255) as u8
        };
    }
}

/// Gives each clear texel the colour of the next smaller mip there, since a sampler blends it into the edge beside it.
fn color_clear_texels(mut mips: Vec<([u32; 2], &mut [[u8; 4]])>) {
    while let (Some(([small_width, small_height], small)), Some(([width, _], texels))) = (mips.pop(), mips.last_mut()) {
        for (y, row) in (0_u32..).zip(texels.chunks_exact_mut(*width as usize)) {
            let small_row = &small[(y / 2).min(small_height - 1) as usize * small_width as usize..];
            for (x, texel) in (0_u32..).zip(row).filter(|(_, texel)| texel[3] == 0) {
                let [r, g, b, _] = small_row[(x / 2).min(small_width - 1) as usize];
                *texel = [r, g, b, 0];
            }
        }
    }
}
