//! An adaptive noise gate, which lets a voice skip its analysis. Most voices in a room are silent most of the time.
//!
//! While the recogniser reports silence, the gate measures the room's noise, and then it closes. It opens again when
//! the level rises above that noise.

/// The number of consecutive silent frames after which the gate closes.
const FRAMES_TO_CLOSE: usize = 30;
/// The number of consecutive silent frames after which the gate opens anyway, in case the room has grown quieter.
const FRAMES_TO_RECHECK: usize = 500;
/// The gate opens at a level of this many times the room's noise.
const OPENING_RATIO: f32 = 1.4;
/// An analysed frame is silent if the likelihood of silence is above this.
const SILENCE_THRESHOLD: f32 = 0.7;
/// A level that never opens the gate, since no microphone makes speech so quiet: 90 dB below full scale.
const INAUDIBLE_LEVEL: f32 = 3e-5;
/// A level that always opens the gate: 40 dB below full scale. Under music, speech can start and add no loudness.
const LOUD_LEVEL: f32 = 0.01;

#[derive(Default)]
pub(super) struct SilenceGate {
    /// The number of consecutive frames that were recognised as silent, or skipped.
    silent_frames: usize,
    /// The highest root-mean-square level measured in that silence.
    noise_level: f32,
}

impl SilenceGate {
    /// Returns whether a frame of this level can be taken as silent without analysis, and if so counts it.
    pub fn skip_frame(&mut self, level: f32) -> bool {
        let is_room_noise = level <= (OPENING_RATIO * self.noise_level).min(LOUD_LEVEL);
        let is_quiet = level < INAUDIBLE_LEVEL || (is_room_noise && self.silent_frames < FRAMES_TO_RECHECK);
        let skips = self.silent_frames >= FRAMES_TO_CLOSE && is_quiet;
        self.silent_frames = self.silent_frames.saturating_add(usize::from(skips));
        skips
    }

    /// Takes the likelihood of silence for a frame that was not skipped.
    ///
    /// `earlier_level` is the level of audio that the recogniser has already judged, so that the start of a word is not
    /// taken for the room's noise.
    pub fn add_analysed_frame(&mut self, silence: f32, earlier_level: f32) {
        // Speech ends the silence. A gate that has just opened also measures the room afresh.
        if silence <= SILENCE_THRESHOLD || self.silent_frames >= FRAMES_TO_CLOSE {
            *self = Self::default();
            return;
        }
        // The first half of the silence may hold the end of a word, so it is not measured.
        if self.silent_frames >= FRAMES_TO_CLOSE / 2 {
            self.noise_level = self.noise_level.max(earlier_level);
        }
        self.silent_frames += 1;
    }
}
