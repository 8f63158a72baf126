//! Audio to visemes, and the mouth shapes that they become.

mod activity;
mod arkit;
mod feed;
mod gesture;
mod mouth;
mod recogniser;
mod sleep;
mod spectrum;
mod viseme;
mod voice;
mod vowels;

pub use activity::{VoiceActivity, VoiceControl};
pub(crate) use feed::Listener;
pub(crate) use gesture::{HeadGesture, Prosody};
pub(crate) use mouth::Mouth;
pub use viseme::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights};
pub use voice::Voice;
