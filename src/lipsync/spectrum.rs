//! The mel spectrum of the last 25 ms of audio: a Hann window, a real FFT and triangular mel filters.
//!
//! The FFT runs at the audio's sample rate, so nothing is resampled or delayed.

use std::sync::Arc;

use glam::Vec4;
use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

pub(super) const BANDS: usize = 48;
const WINDOW_SECONDS: f32 = 0.025;
/// The window is padded with zeros to at least this many seconds, so that the narrowest band has some bins.
const MIN_FFT_SECONDS: f32 = 0.032;
const LOWEST_HZ: f32 = 60.0;
const HIGHEST_HZ: f32 = 7_400.0;
/// The frequency at which the mel scale goes from about linear to about logarithmic.
const MEL_BREAK_HZ: f32 = 700.0;
/// The mean of a Hann window's squares.
const HANN_MEAN_SQUARE: f32 = 0.375;

/// The tables and buffers for one sample rate.
pub(super) struct Spectrum {
    /// The Hann window, scaled so that a band's power is the same at any rate.
    window: Vec<f32>,
    fft: Arc<dyn RealToComplex<f32>>,
    fft_input: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
    /// For each bin below [`HIGHEST_HZ`], its position on a mel scale that has the bands' centres at 1 to [`BANDS`].
    bin_positions: Vec<f32>,
}

impl Spectrum {
    pub fn new(sample_rate: u32) -> Self {
        let rate = sample_rate as f32;
        let min_size = (rate * MIN_FFT_SECONDS).round() as usize;
        // Powers of two, and three times those, are the fastest sizes.
        let fft_size = min_size.next_power_of_two().min(3 * min_size.div_ceil(3).next_power_of_two());
        let fft = RealFftPlanner::new().plan_fft_forward(fft_size);
        Self {
            window: hann_window((rate * WINDOW_SECONDS).round() as usize, fft_size),
            fft_input: fft.make_input_vec(),
            bins: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            bin_positions: bin_positions(rate, fft_size),
            fft,
        }
    }

    /// The number of samples that [`Self::band_powers`] takes.
    pub fn window_length(&self) -> usize {
        self.window.len()
    }

    /// The power in each band. The samples' mean is taken out, since a DC offset would leak into the lowest bands.
    pub fn band_powers(&mut self, samples: &[f32]) -> [f32; BANDS] {
        let (windowed, padding) = self.fft_input.split_at_mut(self.window.len());
        let offset = mean(samples, |quad| quad);
        for (out, (sample, weight)) in windowed.iter_mut().zip(samples.iter().zip(&self.window)) {
            *out = (sample - offset) * weight;
        }
        padding.fill(0.0);
        self.fft
            .process_with_scratch(&mut self.fft_input, &mut self.bins, &mut self.scratch)
            .expect("the transform made these buffers");

        // Each bin's power is split between the two nearest bands. A spare band at each end takes the overhang.
        let mut bands = [0.0; BANDS + 2];
        for (bin, position) in self.bins.iter().zip(&self.bin_positions) {
            let lower_band = *position as usize;
            let upper_power = bin.norm_sqr() * (position - lower_band as f32);
            bands[lower_band] += bin.norm_sqr() - upper_power;
            bands[lower_band + 1] += upper_power;
        }
        std::array::from_fn(|band| bands[band + 1])
    }
}

/// A Hann window of `length` samples, scaled so that its squares sum to `1 / fft_size`.
fn hann_window(length: usize, fft_size: usize) -> Vec<f32> {
    let scale = (fft_size as f32 * HANN_MEAN_SQUARE * length as f32).sqrt().recip();
    (0..length).map(|index| (std::f32::consts::PI * index as f32 / length as f32).sin().powi(2) * scale).collect()
}

/// Computes [`Spectrum::bin_positions`].
fn bin_positions(rate: f32, fft_size: usize) -> Vec<f32> {
    let mel = |hertz: f32| (hertz / MEL_BREAK_HZ).ln_1p();
    let end = (BANDS + 1) as f32;
    let positions = (0..=fft_size / 2).map(|bin| {
        let hertz = bin as f32 * rate / fft_size as f32;
        let fraction = (mel(hertz) - mel(LOWEST_HZ)) / (mel(HIGHEST_HZ) - mel(LOWEST_HZ));
        (fraction * end).max(0.0)
    });
    positions.take_while(|&position| position < end).collect()
}

/// The root-mean-square about the mean, since some microphones add a DC offset.
pub(super) fn rms_level(samples: &[f32]) -> f32 {
    let offset = mean(samples, |quad| quad);
    mean(samples, |quad| (quad - offset) * (quad - offset)).sqrt()
}

/// The mean of a function of the samples, which are taken four at a time. Up to three at the end are left out.
fn mean(samples: &[f32], function: impl Fn(Vec4) -> Vec4) -> f32 {
    let quads = samples.as_chunks::<4>().0;
    quads.iter().map(|&quad| function(quad.into())).sum::<Vec4>().element_sum() / (4 * quads.len()) as f32
}
