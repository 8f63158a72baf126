//! When a voice may skip its analysis. Most voices in a room are silent most of the time.

/// Frames of recognised silence after which analysis stops, until the level is this many times the loudest of them.
const DROWSY_FRAMES: usize = 30;
const WAKING_RATIO: f32 = 1.4;
/// The likelihood of silence from which a frame counts as that.
const SILENCE: f32 = 0.7;
/// A level that no microphone makes of speech: 90 dB below full scale.
const INAUDIBLE: f32 = 3e-5;
/// A level that always wakes it, 40 dB below full scale. Under music, speech can start and make the sound no louder.
const LOUD: f32 = 0.01;
/// Frames of sleep after which it listens again anyway, in case the room has grown quieter.
const LONGEST_SLEEP: usize = 500;

#[derive(Default)]
pub(super) struct Sleep {
    silent_frames: usize,
    loudest_silence: f32,
}

impl Sleep {
    /// Whether a frame of this level is silence with no analysis.
    pub fn skips(&mut self, level: f32) -> bool {
        let is_as_before = level <= (WAKING_RATIO * self.loudest_silence).min(LOUD);
        let is_quiet = level < INAUDIBLE || (is_as_before && self.silent_frames < LONGEST_SLEEP);
        let skips = self.silent_frames >= DROWSY_FRAMES && is_quiet;
        self.silent_frames = self.silent_frames.saturating_add(usize::from(skips));
        skips
    }

    /// Takes an analysed frame's likelihood of silence. `earlier_level` is that of audio which the recogniser has already
    /// judged, so that the start of a word is not taken for the room.
    pub fn hear(&mut self, silence: f32, earlier_level: f32) {
        // A voice that has just woken measures the room afresh.
        if silence <= SILENCE || self.silent_frames >= DROWSY_FRAMES {
            *self = Self::default();
            return;
        }
        // The first half may hold the end of a word.
        if self.silent_frames >= DROWSY_FRAMES / 2 {
            self.loudest_silence = self.loudest_silence.max(earlier_level);
        }
        self.silent_frames += 1;
    }
}
