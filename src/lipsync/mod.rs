//! Visemes, and the mouth shapes that they become.

mod viseme;
mod vowels;

pub use viseme::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights};
