//! Mel bands of the last 25 ms. They are measured at the audio's own rate, so nothing is resampled or delayed.

use std::sync::Arc;

use glam::Vec4;
use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

pub(super) const BANDS: usize = 48;
const WINDOW_SECONDS: f32 = 0.025;
/// The window is padded to at least this, so that the narrowest band has some bins.
const TRANSFORM_SECONDS: f32 = 0.032;
const LOWEST_HZ: f32 = 60.0;
const HIGHEST_HZ: f32 = 7_400.0;

pub(super) struct Spectrum {
    /// Scaled so that a band's power is the same at any rate.
    window: Vec<f32>,
    transform: Arc<dyn RealToComplex<f32>>,
    padded: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    /// For each bin up to the last band, its place among the bands, whose centres are at 1 to [`BANDS`].
    places: Vec<f32>,
}

impl Spectrum {
    pub fn new(rate: u32) -> Self {
        let rate = rate as f32;
        let least = (rate * TRANSFORM_SECONDS).round() as usize;
        // Powers of two, and three times those, are the fastest.
        let size = least.next_power_of_two().min(3 * least.div_ceil(3).next_power_of_two());
        let length = (rate * WINDOW_SECONDS).round() as usize;
        let scale = (size as f32 * 0.375 * length as f32).sqrt().recip();
        let window =
            (0..length).map(|index| (std::f32::consts::PI * index as f32 / length as f32).sin().powi(2) * scale);

        let mel = |hertz: f32| (hertz / 700.0).ln_1p();
        let places = (0..=size / 2).map(|bin| {
            (mel(bin as f32 * rate / size as f32) - mel(LOWEST_HZ)) / (mel(HIGHEST_HZ) - mel(LOWEST_HZ))
                * (BANDS + 1) as f32
        });
        let transform = RealFftPlanner::new().plan_fft_forward(size);
        Self {
            window: window.collect(),
            padded: transform.make_input_vec(),
            bins: transform.make_output_vec(),
            scratch: transform.make_scratch_vec(),
            places: places.map(|place| place.max(0.0)).take_while(|&place| place < (BANDS + 1) as f32).collect(),
            transform,
        }
    }

    /// The samples that [`Self::bands`] takes.
    pub fn len(&self) -> usize {
        self.window.len()
    }

    /// The power in each band. The samples' mean is taken out, since a constant would leak into the lowest ones.
    pub fn bands(&mut self, samples: &[f32]) -> [f32; BANDS] {
        let (windowed, padding) = self.padded.split_at_mut(self.window.len());
        let offset = mean(samples, |quad| quad);
        for (out, (sample, weight)) in windowed.iter_mut().zip(samples.iter().zip(&self.window)) {
            *out = (sample - offset) * weight;
        }
        padding.fill(0.0);
        self.transform
            .process_with_scratch(&mut self.padded, &mut self.bins, &mut self.scratch)
            .expect("the transform made these buffers");
        let mut bands = [0.0; BANDS + 2];
        for (bin, place) in self.bins.iter().zip(&self.places) {
            let below = *place as usize;
            let upper_share = bin.norm_sqr() * (place - below as f32);
            bands[below] += bin.norm_sqr() - upper_share;
            bands[below + 1] += upper_share;
        }
        std::array::from_fn(|band| bands[band + 1])
    }
}

/// The root-mean-square about the mean, since some microphones add a constant.
pub(super) fn level(samples: &[f32]) -> f32 {
    let offset = mean(samples, |quad| quad);
    mean(samples, |quad| (quad - offset) * (quad - offset)).sqrt()
}

/// The mean of a function of the samples, which are taken four at a time. Up to three at the end are left out.
fn mean(samples: &[f32], function: impl Fn(Vec4) -> Vec4) -> f32 {
    let quads = samples.as_chunks::<4>().0;
    quads.iter().map(|&quad| function(quad.into())).sum::<Vec4>().element_sum() / (4 * quads.len()) as f32
}
