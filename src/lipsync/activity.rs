//! Voice activity detection: a voice's level, whether someone is speaking, and the handle that other threads use.
//!
//! The recogniser's likelihood of speech is smoothed and thresholded, with a hangover that bridges the gaps between
//! words.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::feed::{FRAME_SECONDS, Feed};
use crate::error::{Error, ensure};
use crate::math::smoothing_weight;

/// The largest gain, which is 40 dB.
const MAX_GAIN: f32 = 100.0;
/// The time constant, in seconds, with which the reported level falls.
const LEVEL_RELEASE_TIME: f32 = 0.1;
/// A falling level snaps to 0 below this.
const MIN_LEVEL: f32 = 1e-6;
/// The time constant, in seconds, with which the likelihood of speech is smoothed.
const SPEECH_SMOOTHING_TIME: f32 = 0.04;
/// Someone is speaking while the smoothed likelihood is above this.
const SPEECH_THRESHOLD: f32 = 0.75;
/// The frames for which `is_speaking` stays on after the likelihood falls below the threshold.
const HANGOVER_FRAMES: u32 = 30;
/// A stream has stopped when the next chunk is this late.
const STREAM_TIMEOUT: Duration = Duration::from_millis(500);
/// A longer chunk counts as this long, which is as much audio as avatars keep.
const LONGEST_CHUNK: Duration = Duration::from_secs(2);

/// What a voice hears, as of the end of the last chunk. The default is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VoiceActivity {
    /// The root-mean-square level after the gain, with 1 as full scale. It rises at once and falls gradually, as a
    /// meter does.
    pub level: f32,
    /// Whether the sound is speech or song. This stays true for 0.3 s after a word.
    pub is_speaking: bool,
}

/// Works the activity out frame by frame, on the audio thread.
#[derive(Default)]
pub(super) struct ActivityDetector {
    level: f32,
    smoothed_speech: f32,
    /// The frames left until `is_speaking` turns off.
    hangover: u32,
}

impl ActivityDetector {
    /// Takes a frame's level and its likelihood of being speech.
    pub fn add_frame(&mut self, level: f32, speech: f32) {
        let decayed = self.level * (1.0 - smoothing_weight(FRAME_SECONDS, LEVEL_RELEASE_TIME));
        self.level = level.max(if decayed < MIN_LEVEL { 0.0 } else { decayed });
        // The floor keeps a long silence clear of subnormal numbers, which are slow.
        self.smoothed_speech +=
            (speech.max(f32::EPSILON) - self.smoothed_speech) * smoothing_weight(FRAME_SECONDS, SPEECH_SMOOTHING_TIME);
        self.hangover =
            if self.smoothed_speech > SPEECH_THRESHOLD { HANGOVER_FRAMES } else { self.hangover.saturating_sub(1) };
    }

    pub fn activity(&self) -> VoiceActivity {
        VoiceActivity { level: self.level, is_speaking: self.hangover > 0 }
    }
}

/// The state that a voice shares with its [`VoiceControl`]s. Each value stands alone, so relaxed ordering is enough.
#[derive(Debug)]
pub(super) struct Controls {
    /// The bits of an `f32`.
    gain: AtomicU32,
    /// The bits of an `f32`.
    level: AtomicU32,
    is_speaking: AtomicBool,
    created: Instant,
    /// Milliseconds from `created` until the activity is out of date.
    expiry: AtomicU64,
}

impl Controls {
    pub fn new() -> Self {
        Self {
            gain: 1.0_f32.to_bits().into(),
            level: 0.into(),
            is_speaking: false.into(),
            created: Instant::now(),
            expiry: 0.into(),
        }
    }

    pub fn gain(&self) -> f32 {
        f32::from_bits(self.gain.load(Relaxed))
    }

    /// Stores the activity at the end of a chunk of audio that lasted for `chunk`.
    pub fn publish(&self, activity: VoiceActivity, chunk: Duration, now: Instant) {
        let expiry = now - self.created + chunk.min(LONGEST_CHUNK) + STREAM_TIMEOUT;
        self.level.store(activity.level.to_bits(), Relaxed);
        self.is_speaking.store(activity.is_speaking, Relaxed);
        self.expiry.store(expiry.as_millis() as u64, Relaxed);
    }

    pub fn has_stream_stopped(&self, now: Instant) -> bool {
        now - self.created > Duration::from_millis(self.expiry.load(Relaxed))
    }

    fn activity(&self, now: Instant) -> VoiceActivity {
        if self.has_stream_stopped(now) {
            return VoiceActivity::default();
        }
        VoiceActivity { level: f32::from_bits(self.level.load(Relaxed)), is_speaking: self.is_speaking.load(Relaxed) }
    }
}

/// A lock-free handle to a [`Voice`](super::Voice), which any thread can use while the audio thread owns the voice.
#[derive(Clone, Debug)]
pub struct VoiceControl {
    pub(crate) feed: Arc<Feed>,
}

impl VoiceControl {
    /// Returns the level and whether someone is speaking, or silence once the next chunk is half a second overdue.
    pub fn activity(&self) -> VoiceActivity {
        self.feed.controls.activity(Instant::now())
    }

    /// Sets the factor by which the voice multiplies audio before analysing it. The gain is 1 at first, and 0 mutes.
    ///
    /// # Errors
    /// `InvalidArgument` if the gain is not from 0 to 100.
    pub fn set_gain(&self, gain: f32) -> Result<(), Error> {
        ensure!((0.0..=MAX_GAIN).contains(&gain), InvalidArgument, "the gain is {gain}, but must be from 0 to 100");
        self.feed.controls.gain.store(gain.to_bits(), Relaxed);
        Ok(())
    }
}

#[test]
fn activity_lasts_for_its_chunk_and_half_a_second_more() {
    let controls = Controls::new();
    let speaking = VoiceActivity { level: 0.2, is_speaking: true };
    let at = |milliseconds| controls.created + Duration::from_millis(milliseconds);
    controls.publish(speaking, Duration::from_millis(200), at(1_000));
    assert_eq!(controls.activity(at(1_690)), speaking);
    assert_eq!(controls.activity(at(1_710)), VoiceActivity::default());
}
