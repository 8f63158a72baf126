//! Each face tracker's weights, and how they become ARKit's shapes.

mod openxr;
mod weight;

use self::weight::{TrackerWeight, drives, unused};
use super::ARKIT_SHAPES;
use crate::error::{Error, ensure};
use crate::math::saturate;

/// A face-tracking API, which sets the order and meaning of an array of weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FaceTracker {
    /// The 52 weights of [`ARKIT_SHAPES`].
    Arkit,
    /// The 70 weights of `XR_FB_face_tracking2`.
    Meta,
    /// The 68 weights of `XR_ANDROID_face_tracking`.
    AndroidXr,
    /// The 37 lip weights of `XR_HTC_facial_tracking`, and then its 14 eye weights.
    Htc,
    /// The 52 weights of `XR_BD_facial_simulation`.
    Pico,
    /// The 52 weights of MediaPipe's face landmarker, which start with `_neutral` and lack `tongueOut`.
    MediaPipe,
}

/// ARKit's table, in which each weight drives the shape of the same name.
const ARKIT: [TrackerWeight; ARKIT_SHAPES.len()] = {
    let mut weights = [unused(""); ARKIT_SHAPES.len()];
    let mut index = 0;
    while index < weights.len() {
        weights[index] = drives(ARKIT_SHAPES[index], ARKIT_SHAPES[index]);
        index += 1;
    }
    weights
};
const MEDIAPIPE_NEUTRAL: [TrackerWeight; 1] = [unused("_neutral")];

impl FaceTracker {
    /// Every tracker, in the order of C's constants.
    pub const ALL: &[Self] = &[Self::Arkit, Self::Meta, Self::AndroidXr, Self::Htc, Self::Pico, Self::MediaPipe];

    /// A row for each of the tracker's weights, in order.
    fn table(self) -> impl Iterator<Item = &'static TrackerWeight> {
        let (first, rest): (&[TrackerWeight], &[TrackerWeight]) = match self {
            Self::Arkit => (&ARKIT, &[]),
            Self::Meta => (&openxr::ACTION_UNITS, &openxr::META_TONGUE),
            Self::AndroidXr => (&openxr::ACTION_UNITS, &openxr::ANDROID_TONGUE),
            Self::Htc => (&openxr::HTC_LIPS, &openxr::HTC_EYES),
            Self::Pico => (&openxr::PICO, &[]),
            Self::MediaPipe => (&MEDIAPIPE_NEUTRAL, &ARKIT[..ARKIT.len() - 1]),
        };
        first.iter().chain(rest)
    }

    /// The names of the tracker's weights in order, as in its specification but without an enum's prefix and suffix.
    pub fn weight_names(self) -> impl Iterator<Item = &'static str> {
        self.table().map(|weight| weight.name)
    }

    /// Converts this tracker's weights to those of [`ARKIT_SHAPES`]. Each is clamped to 0..=1, and NaN counts as 0.
    ///
    /// # Errors
    /// `InvalidArgument` if there are more or fewer weights than this tracker gives.
    pub fn to_arkit(self, weights: &[f32]) -> Result<[f32; 52], Error> {
        let expected = self.table().count();
        let given = weights.len();
        ensure!(
            given == expected,
            InvalidArgument,
            "{self:?} face tracking has {expected} weights, but there are {given}"
        );
        let mut shapes = [0.0; 52];
        for (row, &weight) in self.table().zip(weights) {
            for &shape in row.shapes.iter().flatten() {
                shapes[shape] += row.gain * saturate(weight);
            }
        }
        Ok(shapes.map(saturate))
    }
}
