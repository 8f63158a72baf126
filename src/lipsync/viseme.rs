//! The 15 Oculus visemes, and exponential smoothing of their weights.

use crate::math::{saturate, smoothing_weight};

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
    /// Gives this viseme a weight of 1, and the others 0.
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

/// The inputs to one step of [`VisemeEvaluator::evaluate`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct LipSyncFrame {
    /// The weights that the last step returned.
    pub previous: VisemeWeights,
    /// The weights to move toward.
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

/// A weight this near its target snaps to it, so that a finished viseme reaches 0 and stops costing skinning time.
const SNAP_DISTANCE: f32 = 1e-4;
/// The lips are closing when the target weight of `PP` is above both this and its current weight.
const CLOSURE_THRESHOLD: f32 = 0.3;
/// How much faster weights move while the lips are closing. Lips meet so briefly that smoothing would miss it.
const CLOSURE_SPEEDUP: f32 = 5.0;

impl VisemeEvaluator {
    /// Makes an evaluator that does 95% of a change in `interpolation_time` seconds. At 0 there is no smoothing.
    pub fn new(interpolation_time: f32) -> Self {
        Self { interpolation_time }
    }

    /// Returns the weights to show now. They move faster while the lips are closing.
    ///
    /// Input weights are clamped to 0..=1, and NaN counts as 0.
    pub fn evaluate(&self, frame: &LipSyncFrame) -> VisemeWeights {
        let is_closing = frame.target[Viseme::Pp] > frame.previous[Viseme::Pp].max(CLOSURE_THRESHOLD);
        let speedup = if is_closing { CLOSURE_SPEEDUP } else { 1.0 };
        let t = smoothing_weight(frame.elapsed, self.interpolation_time / TIME_CONSTANTS / speedup);
        VisemeWeights(std::array::from_fn(|index| {
            let previous = saturate(frame.previous.0[index]);
            let target = saturate(frame.target.0[index]);
            let gap = (previous - target) * (1.0 - t);
            if gap.abs() < SNAP_DISTANCE { target } else { target + gap }
        }))
    }
}
