//! A voice's level and whether someone is speaking, and the handle by which other threads reach them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::feed::{Feed, HOP};
use crate::error::{Error, ensure};
use crate::math::approach;

/// 40 dB.
const MAX_GAIN: f32 = 100.0;
/// The time constant in seconds with which the level falls, and the level at which it becomes 0.
const LEVEL_RELEASE: f32 = 0.1;
const LEAST_LEVEL: f32 = 1e-6;
/// The likelihood of speech is averaged with this time constant in seconds. Above the threshold, someone is speaking.
const EVIDENCE_TIME: f32 = 0.04;
const SPEECH_THRESHOLD: f32 = 0.75;
/// Frames for which it stays on after that, which bridges the gaps between words.
const HANGOVER_FRAMES: u32 = 30;
/// A stream has stopped when the next chunk is this late. A chunk counts as no longer than avatars keep.
const STREAM_TIMEOUT: Duration = Duration::from_millis(500);
const LONGEST_CHUNK: Duration = Duration::from_secs(2);

/// What a voice hears, as of the end of the last chunk. The default is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VoiceActivity {
    /// The root-mean-square of any sound, after the gain, with 1 as full scale. It rises at once and falls as a meter does.
    pub level: f32,
    /// Whether that is speech or song. It stays on for 0.3 s after a word.
    pub is_speaking: bool,
}

/// Works the activity out frame by frame, on the audio thread.
#[derive(Default)]
pub(super) struct ActivityDetector {
    level: f32,
    evidence: f32,
    hangover: u32,
}

impl ActivityDetector {
    /// Takes a frame's level, and the likelihood that it is speech.
    pub fn hear(&mut self, level: f32, speech: f32) {
        let fallen = self.level * (1.0 - approach(HOP, LEVEL_RELEASE));
        self.level = level.max(if fallen < LEAST_LEVEL { 0.0 } else { fallen });
        // The floor keeps a long silence clear of subnormal numbers, which are slow.
        self.evidence += (speech.max(f32::EPSILON) - self.evidence) * approach(HOP, EVIDENCE_TIME);
        self.hangover =
            if self.evidence > SPEECH_THRESHOLD { HANGOVER_FRAMES } else { self.hangover.saturating_sub(1) };
    }

    pub fn activity(&self) -> VoiceActivity {
        VoiceActivity { level: self.level, is_speaking: self.hangover > 0 }
    }
}

/// What a voice shares with its controls. Each value stands alone, so no order between them is needed.
#[derive(Debug)]
pub(super) struct Controls {
    /// The bits of an `f32`, as is `level`.
    gain: AtomicU32,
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

    /// `chunk` is the length of the audio that has just been heard.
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

/// Reaches a [`Voice`](super::Voice) from any thread, with no lock, while the audio thread has it.
#[derive(Clone, Debug)]
pub struct VoiceControl {
    pub(crate) feed: Arc<Feed>,
}

impl VoiceControl {
    /// The level and whether someone is speaking. It is silence once the next chunk is half a second overdue.
    pub fn activity(&self) -> VoiceActivity {
        self.feed.controls.activity(Instant::now())
    }

    /// Multiplies the audio that is pushed from now on, as the voice hears it. It is 1 at first, and 0 mutes.
    ///
    /// # Errors
    /// The gain is not from 0 to 100.
    pub fn set_gain(&self, gain: f32) -> Result<(), Error> {
        ensure!((0.0..=MAX_GAIN).contains(&gain), InvalidArgument, "the gain is {gain}, but must be from 0 to 100");
        self.feed.controls.gain.store(gain.to_bits(), Relaxed);
        Ok(())
    }
}

#[test]
fn activity_lasts_for_its_chunk_and_half_a_second_more() {
    let (controls, speaking) = (Controls::new(), VoiceActivity { level: 0.2, is_speaking: true });
    let at = |milliseconds| controls.created + Duration::from_millis(milliseconds);
    controls.publish(speaking, Duration::from_millis(200), at(1_000));
    assert_eq!(controls.activity(at(1_690)), speaking);
    assert_eq!(controls.activity(at(1_710)), VoiceActivity::default());
}
