//! A voice for the built-in avatar, from a buzz and a hiss through four resonances.

use std::f32::consts::{PI, TAU};

/// A sound's letter, its first three resonances in hertz, and how loud its buzz and its hiss are.
const SOUNDS: [(char, [f32; 3], f32, f32); 12] = [
    ('a', [780.0, 1250.0, 2600.0], 1.0, 0.0),
    ('e', [600.0, 1950.0, 2700.0], 1.0, 0.0),
    ('i', [320.0, 2450.0, 3100.0], 0.8, 0.0),
    ('o', [500.0, 820.0, 2600.0], 1.0, 0.0),
    ('u', [330.0, 800.0, 2400.0], 0.8, 0.0),
    ('l', [350.0, 1150.0, 2900.0], 0.5, 0.0),
    ('m', [240.0, 950.0, 2200.0], 0.3, 0.0),
    ('n', [250.0, 1600.0, 2700.0], 0.3, 0.0),
    ('p', [300.0, 850.0, 2100.0], 0.0, 0.0),
    ('t', [320.0, 1900.0, 2800.0], 0.0, 0.1),
    ('s', [320.0, 1700.0, 2700.0], 0.0, 1.0),
    (' ', [500.0, 1500.0, 2500.0], 0.0, 0.0),
];
const BANDWIDTHS: [f32; 4] = [90.0, 110.0, 170.0, 280.0];
pub const LETTER_SECONDS: f32 = 0.1;

/// A two-pole resonance with a gain of 1 at rest.
#[derive(Clone, Copy, Default)]
struct Resonance([f32; 2]);

impl Resonance {
    fn pass(&mut self, input: f32, hertz: f32, bandwidth: f32, rate: f32) -> f32 {
        let radius = (-PI * bandwidth / rate).exp();
        let (first, second) = (2.0 * radius * (TAU * hertz / rate).cos(), -radius * radius);
        self.0 = [(1.0 - first - second) * input + first * self.0[0] + second * self.0[1], self.0[0]];
        self.0[0]
    }
}

/// Mono samples of `letters`, each of which lasts [`LETTER_SECONDS`]. One that is not in [`SOUNDS`] is a pause.
pub fn speak(letters: &str, rate: u32) -> Vec<f32> {
    let (rate, mut random) = (rate as f32, fastrand::Rng::with_seed(1));
    let (mut throat, mut teeth) = ([Resonance::default(); 4], Resonance::default());
    let (mut now, mut phase, mut last_flow, mut last_noise) = ([500.0, 1500.0, 2500.0, 0.0, 0.0], 0.0_f32, 0.0, 0.0);
    let sounds = letters.chars().map(|letter| SOUNDS.into_iter().find(|sound| sound.0 == letter).unwrap_or(SOUNDS[11]));
    let samples = sounds.flat_map(|sound| std::iter::repeat_n(sound, (rate * LETTER_SECONDS) as usize)).enumerate();
    let sample = |(index, (_, [first, second, third], buzz, hiss)): (usize, (char, [f32; 3], f32, f32))| {
        for (place, (value, goal)) in now.iter_mut().zip([first, second, third, buzz, hiss]).enumerate() {
            *value += (goal - *value) / (rate * if place < 3 { 0.018 } else { 0.007 });
        }
        let (time, noise) = (index as f32 / rate, random.f32() - 0.5);
        phase = (phase + (175.0 + 25.0 * (2.3 * time).sin() + 4.0 * (31.0 * time).sin()) / rate).fract();
        // The folds are open for six tenths of a period, and shut sharply.
        let open = (phase / 0.6).min(1.0);
        let flow = open * open * (1.0 - open);
        let source = ((flow - std::mem::replace(&mut last_flow, flow)) * rate * 2.5e-4 + noise * 0.01) * now[3];
        let resonances = throat.iter_mut().zip([now[0], now[1], now[2], 3_800.0]).zip(BANDWIDTHS);
        let voiced =
            resonances.fold(source, |input, ((own, hertz), bandwidth)| own.pass(input, hertz, bandwidth, rate));
        let sharp = noise - std::mem::replace(&mut last_noise, noise);
        voiced + teeth.pass(sharp * 0.01 * now[4], 6_000.0, 1_800.0, rate) + noise * 3e-4
    };
    samples.map(sample).collect()
}
