//! The 15 Oculus visemes, and smoothing between them.

use crate::math::{approach, saturate};

/// A mouth shape of speech, in the Oculus order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viseme {
    /// Silence.
    Sil,
    /// p, b, m.
    Pp,
    /// f, v.
    Ff,
    /// th.
    Th,
    /// t, d.
    Dd,
    /// k, g.
    Kk,
    /// ch, j, sh.
    Ch,
    /// s, z.
    Ss,
    /// n, l.
    Nn,
    /// r.
    Rr,
    /// The vowel of "car".
    Aa,
    /// The vowel of "bed".
    E,
    /// The vowel of "tip".
    Ih,
    /// The vowel of "toe".
    Oh,
    /// The vowel of "book".
    Ou,
}

impl Viseme {
    /// Every viseme, in the order of [`VisemeWeights`].
    pub const ALL: [Self; 15] = {
        use Viseme::*;
        [Sil, Pp, Ff, Th, Dd, Kk, Ch, Ss, Nn, Rr, Aa, E, Ih, Oh, Ou]
    };

    /// The Oculus name, such as `PP` or `aa`.
    pub fn name(self) -> &'static str {
        ["sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "ih", "oh", "ou"][self as usize]
    }
}

/// A weight from 0 to 1 for each of [`Viseme::ALL`]. The default is silence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VisemeWeights(pub [f32; 15]);

impl Default for VisemeWeights {
    fn default() -> Self {
        Viseme::Sil.into()
    }
}

impl From<Viseme> for VisemeWeights {
    /// That viseme alone, at full weight.
    fn from(viseme: Viseme) -> Self {
        Self(Viseme::ALL.map(|other| f32::from(u8::from(other == viseme))))
    }
}

impl std::ops::Index<Viseme> for VisemeWeights {
    type Output = f32;

    fn index(&self, viseme: Viseme) -> &f32 {
        &self.0[viseme as usize]
    }
}

/// One step of smoothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LipSyncFrame {
    /// What the last step returned.
    pub previous: VisemeWeights,
    /// What the audio asks for now.
    pub target: VisemeWeights,
    /// Seconds since the last step.
    pub elapsed: f32,
}

/// Smooths the change from one viseme to the next, in the same way at any frame rate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VisemeEvaluator {
    interpolation_time: f32,
}

/// After three time constants, 95% of a change is done.
const TIME_CONSTANTS: f32 = 3.0;

/// A weight this near its target takes it, so that finished shapes stop costing anything.
const SETTLED: f32 = 1e-4;
/// Lips meet for so short a time that smoothing would miss it. From this weight of `PP` they close this much faster.
const CLOSURE: f32 = 0.3;
const CLOSING_HASTE: f32 = 5.0;

impl VisemeEvaluator {
    /// `interpolation_time` is the seconds in which 95% of a change is done. At 0 there is no smoothing.
    pub fn new(interpolation_time: f32) -> Self {
        Self { interpolation_time }
    }

    /// The weights to show now. Lips that close do so faster. Inputs are clamped to 0..=1, and NaN counts as 0.
    pub fn evaluate(&self, frame: &LipSyncFrame) -> VisemeWeights {
        let is_closing = frame.target[Viseme::Pp] > frame.previous[Viseme::Pp].max(CLOSURE);
        let step = approach(
            frame.elapsed,
            self.interpolation_time / TIME_CONSTANTS / if is_closing { CLOSING_HASTE } else { 1.0 },
        );
        VisemeWeights(std::array::from_fn(|index| {
            let (previous, target) = (saturate(frame.previous.0[index]), saturate(frame.target.0[index]));
            let gap = (previous - target) * (1.0 - step);
            if gap.abs() < SETTLED { target } else { target + gap }
        }))
    }
}
