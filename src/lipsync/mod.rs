//! Audio to visemes, and the mouth shapes that they become.
//!
//! On the audio thread, `voice` cuts the audio into frames of 10 ms. `spectrum` gives each frame's mel bands,
//! `recogniser` turns those into viseme likelihoods, and `feed` queues them. In a world's update, each avatar's
//! `FeedPlayer` plays the queue back, and `mouth` applies the visemes to the model.

mod activity;
mod arkit;
mod feed;
mod gesture;
mod listener;
mod mouth;
mod recogniser;
mod silence_gate;
mod spectrum;
mod viseme;
mod voice;
mod vowels;

pub use activity::{VoiceActivity, VoiceControl};
pub(crate) use gesture::{HeadGesture, Prosody};
pub(crate) use listener::FeedPlayer;
pub(crate) use mouth::Mouth;
pub use viseme::{LipSyncFrame, Viseme, VisemeEvaluator, VisemeWeights};
pub use voice::Voice;
