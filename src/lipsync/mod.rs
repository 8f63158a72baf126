//! Visemes, and the mouth shapes that they become.

mod mouth;
mod viseme;
mod vowels;

pub(crate) use mouth::Mouth;
pub use viseme::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights};
