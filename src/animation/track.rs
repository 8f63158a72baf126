//! The keyframes of one animated value, and glTF's step, linear and cubic Hermite interpolation between them.

use std::ops::Range;

use glam::Quat;
use serde::{Deserialize, Serialize};

use crate::math::unit_quat;

/// What a track animates. The names of the variants are stored in `.aavatar` files.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Target {
    /// The translation of the bone with this index, relative to its parent, as are its rotation and scale.
    Translation(u32),
    Rotation(u32),
    Scale(u32),
    /// The weights of a range of the model's morphs.
    Morphs(Range<u32>),
    /// The weight of the expression with this name, on whichever model plays the clip.
    Expression(String),
    /// The rotation of the line of sight, in the head's axes.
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

    /// How many floats one value has.
    pub fn width(&self) -> usize {
        match self {
            Self::Translation(_) | Self::Scale(_) => 3,
            Self::Rotation(_) | Self::Gaze => 4,
            Self::Morphs(morphs) => morphs.len(),
            Self::Expression(_) => 1,
        }
    }
}

/// glTF's interpolation modes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Interpolation {
    Step,
    Linear,
    /// Each key has three values: the in-tangent, the value and the out-tangent.
    Cubic,
}

impl Interpolation {
    pub fn values_per_key(self) -> usize {
        if self == Self::Cubic { 3 } else { 1 }
    }
}

/// Describes one animated value. Its key times and values are in its clip's `numbers`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Track {
    pub target: Target,
    pub interpolation: Interpolation,
    /// The number of keys, which is at least one.
    pub keys: u32,
}

impl Track {
    /// How many of the clip's numbers this track takes: all its key times, then all its keys' values.
    pub fn len(&self) -> usize {
        let per_key = self.target.width().saturating_mul(self.interpolation.values_per_key()).saturating_add(1);
        per_key.saturating_mul(self.keys as usize)
    }

    /// Finds the keys around `time` in this track's `numbers`. Beyond its ends, a track holds its first or last value.
    pub(super) fn sample<'a>(&self, numbers: &'a [f32], time: f32) -> TrackSample<'a> {
        let (times, values) = numbers.split_at(self.keys as usize);
        let next = times.partition_point(|&key_time| key_time <= time);
        let before = next.saturating_sub(1);
        let after = next.min(times.len() - 1);
        let interval = times[after] - times[before];
        let floats_per_key = values.len() / times.len();
        TrackSample {
            interpolation: self.interpolation,
            keys: [before, after].map(|key| &values[key * floats_per_key..][..floats_per_key]),
            t: if interval > 0.0 { (time - times[before]) / interval } else { 0.0 },
            interval,
        }
    }
}

/// A track at one instant. Its components are interpolated as they are read.
pub(super) struct TrackSample<'a> {
    interpolation: Interpolation,
    /// The values of the keys before and after the instant.
    keys: [&'a [f32]; 2],
    /// From 0 at the first of those keys to 1 at the second.
    t: f32,
    /// The seconds between them.
    interval: f32,
}

impl TrackSample<'_> {
    pub fn component(&self, index: usize) -> f32 {
        let [from, to] = self.keys;
        let t = self.t;
        match self.interpolation {
            Interpolation::Step => from[index],
            Interpolation::Linear => from[index] + (to[index] - from[index]) * t,
            Interpolation::Cubic => {
                let width = from.len() / 3;
                let start = from[width + index];
                let end = to[width + index];
                let out_tangent = from[2 * width + index];
                let in_tangent = to[index];
                let tangents = out_tangent * (1.0 - t) - in_tangent * t;
                start + (end - start) * t * t * (3.0 - 2.0 * t) + tangents * self.interval * t * (1.0 - t)
            }
        }
    }

    pub fn components<const N: usize>(&self) -> [f32; N] {
        std::array::from_fn(|index| self.component(index))
    }

    /// The value as a unit quaternion, by slerp if the track is linear. A zero quaternion counts as the identity.
    pub fn rotation(&self) -> Quat {
        if self.interpolation != Interpolation::Linear {
            return unit_quat(self.components()).unwrap_or_default();
        }
        let [from, to] = self.keys.map(|key| unit_quat([key[0], key[1], key[2], key[3]]).unwrap_or_default());
        from.slerp(to, self.t).normalize()
    }
}
