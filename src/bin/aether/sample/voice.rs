//! A voice for the built-in avatar, by source-filter formant synthesis.
//!
//! Glottal pulses pass through a cascade of four resonators, whose frequencies glide from each sound's formants to the
//! next's. Noise through a fifth resonator adds the hiss of `s` and `t`.

use std::f32::consts::{PI, TAU};

/// The synthesiser's settings for one sound.
#[derive(Clone, Copy)]
struct Sound {
    /// The first three formants, in hertz.
    formants: [f32; 3],
    /// The loudness of the glottal pulses, from 0 to 1.
    voicing: f32,
    /// The loudness of the hiss, from 0 to 1.
    hiss: f32,
}

/// Silence, with the formants of a relaxed vocal tract.
const PAUSE: Sound = Sound { formants: [500.0, 1500.0, 2500.0], voicing: 0.0, hiss: 0.0 };
/// Each letter that can be spoken, with its sound.
const SOUNDS: [(char, Sound); 11] = [
    ('a', Sound { formants: [780.0, 1250.0, 2600.0], voicing: 1.0, hiss: 0.0 }),
    ('e', Sound { formants: [600.0, 1950.0, 2700.0], voicing: 1.0, hiss: 0.0 }),
    ('i', Sound { formants: [320.0, 2450.0, 3100.0], voicing: 0.8, hiss: 0.0 }),
    ('o', Sound { formants: [500.0, 820.0, 2600.0], voicing: 1.0, hiss: 0.0 }),
    ('u', Sound { formants: [330.0, 800.0, 2400.0], voicing: 0.8, hiss: 0.0 }),
    ('l', Sound { formants: [350.0, 1150.0, 2900.0], voicing: 0.5, hiss: 0.0 }),
    ('m', Sound { formants: [240.0, 950.0, 2200.0], voicing: 0.3, hiss: 0.0 }),
    ('n', Sound { formants: [250.0, 1600.0, 2700.0], voicing: 0.3, hiss: 0.0 }),
    ('p', Sound { formants: [300.0, 850.0, 2100.0], voicing: 0.0, hiss: 0.0 }),
    ('t', Sound { formants: [320.0, 1900.0, 2800.0], voicing: 0.0, hiss: 0.1 }),
    ('s', Sound { formants: [320.0, 1700.0, 2700.0], voicing: 0.0, hiss: 1.0 }),
];
/// The seconds that each letter lasts.
const LETTER_SECONDS: f32 = 0.1;
/// The fourth formant in hertz, which is the same for every sound.
const FOURTH_FORMANT: f32 = 3_800.0;
/// The bandwidths of the four formants, in hertz.
const BANDWIDTHS: [f32; 4] = [90.0, 110.0, 170.0, 280.0];
/// The centre and the bandwidth of the hiss, in hertz.
const HISS_HERTZ: f32 = 6_000.0;
const HISS_BANDWIDTH: f32 = 1_800.0;
/// The time constants in seconds with which the formants and the loudness approach a new sound's.
const FORMANT_GLIDE: f32 = 0.018;
const LOUDNESS_GLIDE: f32 = 0.007;
/// The fraction of each pitch period in which the glottis is open.
const OPEN_QUOTIENT: f32 = 0.6;
/// The gains that balance the pulses, the breath noise in them, the hiss, and the constant background noise.
const PULSE_GAIN: f32 = 2.5e-4;
const BREATH_GAIN: f32 = 0.01;
const HISS_GAIN: f32 = 0.01;
const BACKGROUND_GAIN: f32 = 3e-4;

impl Sound {
    fn of(letter: char) -> Self {
        SOUNDS.into_iter().find(|&(known, _)| known == letter).map_or(PAUSE, |(_, sound)| sound)
    }

    /// Moves toward `target` by one sample, at `rate` samples per second.
    fn glide_toward(&mut self, target: &Self, rate: f32) {
        for (formant, target) in self.formants.iter_mut().zip(target.formants) {
            *formant += (target - *formant) / (rate * FORMANT_GLIDE);
        }
        self.voicing += (target.voicing - self.voicing) / (rate * LOUDNESS_GLIDE);
        self.hiss += (target.hiss - self.hiss) / (rate * LOUDNESS_GLIDE);
    }
}

/// A two-pole resonant filter, with a gain of 1 at 0 Hz.
#[derive(Clone, Copy, Default)]
struct Resonator {
    /// The last two outputs, newest first.
    history: [f32; 2],
}

impl Resonator {
    /// Filters one sample. The centre `hertz` and the `bandwidth` may change from sample to sample.
    fn filter(&mut self, input: f32, hertz: f32, bandwidth: f32, rate: f32) -> f32 {
        let pole_radius = (-PI * bandwidth / rate).exp();
        let a1 = 2.0 * pole_radius * (TAU * hertz / rate).cos();
        let a2 = -pole_radius * pole_radius;
        let output = (1.0 - a1 - a2) * input + a1 * self.history[0] + a2 * self.history[1];
        self.history = [output, self.history[0]];
        output
    }
}

/// The pitch in hertz at `time` seconds: a slow intonation and a slight vibrato.
fn pitch(time: f32) -> f32 {
    175.0 + 25.0 * (2.3 * time).sin() + 4.0 * (31.0 * time).sin()
}

/// The airflow through the glottis at a `phase` of its period, from 0 to 1. It rises slowly and stops sharply.
fn glottal_flow(phase: f32) -> f32 {
    let t = (phase / OPEN_QUOTIENT).min(1.0);
    t * t * (1.0 - t)
}

/// Speaks `letters`, and returns mono samples at `rate` per second. Each letter lasts [`LETTER_SECONDS`], and a letter
/// that is not in [`SOUNDS`] is a pause.
pub fn speak(letters: &str, rate: u32) -> Vec<f32> {
    let rate = rate as f32;
    let samples_per_letter = (rate * LETTER_SECONDS) as usize;
    let targets = letters.chars().flat_map(|letter| std::iter::repeat_n(Sound::of(letter), samples_per_letter));

    let mut random = fastrand::Rng::with_seed(1);
    let mut vocal_tract = [Resonator::default(); 4];
    let mut hiss_filter = Resonator::default();
    let mut sound = PAUSE;
    let mut phase = 0.0_f32;
    let mut last_flow = 0.0;
    let mut last_noise = 0.0;
    let mut samples = Vec::new();
    for (index, target) in targets.enumerate() {
        sound.glide_toward(&target, rate);
        let noise = random.f32() - 0.5;
        phase = (phase + pitch(index as f32 / rate) / rate).fract();

        // The lips radiate the derivative of the flow.
        let flow = glottal_flow(phase);
        let mut voiced = ((flow - last_flow) * rate * PULSE_GAIN + noise * BREATH_GAIN) * sound.voicing;
        last_flow = flow;
        let [first, second, third] = sound.formants;
        let formants = [first, second, third, FOURTH_FORMANT];
        for ((resonator, hertz), bandwidth) in vocal_tract.iter_mut().zip(formants).zip(BANDWIDTHS) {
            voiced = resonator.filter(voiced, hertz, bandwidth, rate);
        }

        let high_passed_noise = noise - last_noise;
        last_noise = noise;
        let hiss = hiss_filter.filter(high_passed_noise * HISS_GAIN * sound.hiss, HISS_HERTZ, HISS_BANDWIDTH, rate);
        samples.push(voiced + hiss + noise * BACKGROUND_GAIN);
    }
    samples
}
