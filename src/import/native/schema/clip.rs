//! The manifest's clips. Their keyframes are in the `KEYS` chunks.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::stored::{Stored, choice, object};
use crate::animation;

object! {
    Clip stores animation::Clip {
        "name" => name: String,
        "tracks" => tracks: Vec<Track>,
    }
    without { duration, numbers }
}

object! {
    Track stores animation::Track {
        "target" => target: Target,
        "interpolation" => interpolation: Interpolation,
        "keys" => keys: u32,
    }
}

choice! {
    Interpolation stores animation::Interpolation {
        "step" => Step,
        "linear" => Linear,
        "cubic" => Cubic,
    }
}

/// What a track animates. The variants' names are part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Target {
    Translation(u32),
    Rotation(u32),
    Scale(u32),
    Morphs(Range<u32>),
    Expression(String),
    Gaze,
}

impl Stored<animation::Target> for Target {
    fn store(value: &animation::Target) -> Self {
        match value {
            animation::Target::Translation(bone) => Self::Translation(*bone),
            animation::Target::Rotation(bone) => Self::Rotation(*bone),
            animation::Target::Scale(bone) => Self::Scale(*bone),
            animation::Target::Morphs(morphs) => Self::Morphs(morphs.clone()),
            animation::Target::Expression(name) => Self::Expression(name.clone()),
            animation::Target::Gaze => Self::Gaze,
        }
    }

    fn restore(self) -> animation::Target {
        match self {
            Self::Translation(bone) => animation::Target::Translation(bone),
            Self::Rotation(bone) => animation::Target::Rotation(bone),
            Self::Scale(bone) => animation::Target::Scale(bone),
            Self::Morphs(morphs) => animation::Target::Morphs(morphs),
            Self::Expression(name) => animation::Target::Expression(name),
            Self::Gaze => animation::Target::Gaze,
        }
    }
}
