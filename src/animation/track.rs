//! The keys of one animated value, and the curve between them.

use std::ops::Range;

use glam::Quat;
use serde::{Deserialize, Serialize};

use crate::math::unit_quat;

/// What a track animates.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// Of a bone, relative to its parent.
    Translation(u32),
    Rotation(u32),
    Scale(u32),
    /// The weights of a run of the model's morphs.
    Morphs(Range<u32>),
    /// The weight of whichever model's expression has this name.
    Expression(String),
    /// The turn of the line of sight, in the head's axes.
    Gaze,
}

impl Target {
    #[cfg(feature = "optimize")]
    pub fn bone(&self) -> Option<u32> {
        match *self {
            Self::Translation(bone) | Self::Rotation(bone) | Self::Scale(bone) => Some(bone),
            _ => None,
        }
    }

    /// The numbers in one value.
    pub fn width(&self) -> usize {
        match self {
            Self::Translation(_) | Self::Scale(_) => 3,
            Self::Rotation(_) | Self::Gaze => 4,
            Self::Morphs(morphs) => morphs.len(),
            Self::Expression(_) => 1,
        }
    }
}

/// glTF's curves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the slope in, the value and the slope out.
    Cubic,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    pub target: Target,
    pub interpolation: Interpolation,
    /// At least one.
    pub keys: u32,
}

impl Track {
    /// How many of its clip's numbers are its own: each key's time, then each key's values.
    pub fn len(&self) -> usize {
        let per_key = self.target.width().saturating_mul(self.interpolation.values_per_key()).saturating_add(1);
        per_key.saturating_mul(self.keys as usize)
    }

    /// The curve at `time`. It holds its first and last values beyond its ends.
    pub(super) fn at<'a>(&self, numbers: &'a [f32], time: f32) -> Sample<'a> {
        let (times, values) = numbers.split_at(self.keys as usize);
        let next = times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(times.len() - 1));
        let (seconds, size) = (times[after] - times[before], values.len() / times.len());
        Sample {
            interpolation: self.interpolation,
            keys: [before, after].map(|key| &values[key * size..][..size]),
            along: if seconds > 0.0 { (time - times[before]) / seconds } else { 0.0 },
            seconds,
        }
    }
}

/// A place between two keys.
pub(super) struct Sample<'a> {
    interpolation: Interpolation,
    keys: [&'a [f32]; 2],
    /// From 0 to 1.
    along: f32,
    seconds: f32,
}

impl Sample<'_> {
    pub fn number(&self, place: usize) -> f32 {
        let ([from, to], t) = (self.keys, self.along);
        match self.interpolation {
            Interpolation::Step => from[place],
            Interpolation::Linear => from[place] + (to[place] - from[place]) * t,
            Interpolation::Cubic => {
                let width = from.len() / 3;
                let (start, end) = (from[width + place], to[width + place]);
                let slopes = from[2 * width + place] * (1.0 - t) - to[place] * t;
                start + (end - start) * t * t * (3.0 - 2.0 * t) + slopes * self.seconds * t * (1.0 - t)
            }
        }
    }

    pub fn numbers<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|place| self.number(place))
    }

    /// A zero quaternion counts as no rotation.
    pub fn rotation(&self) -> Quat {
        if self.interpolation != Interpolation::Linear {
            return unit_quat(self.numbers()).unwrap_or_default();
        }
        let [from, to] = self.keys.map(|key| unit_quat([key[0], key[1], key[2], key[3]]).unwrap_or_default());
        from.slerp(to, self.along).normalize()
    }
}
