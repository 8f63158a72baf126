//! One speaker's audio, as it arrives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::activity::{ActivityDetector, VoiceControl};
use super::feed::Feed;
use super::recogniser::Recogniser;
use super::sleep::Sleep;
use super::spectrum::{Spectrum, level};
use super::{Viseme, VisemeWeights};
use crate::error::{Error, ensure};

const FRAMES_A_SECOND: u32 = 100;
const RATES: std::ops::RangeInclusive<u32> = 8_000..=192_000;
const MAX_CHANNELS: u32 = 8;

/// Turns one speaker's audio into visemes, 30 ms behind it, for [`Avatar::set_voice`](crate::Avatar::set_voice).
///
/// Move it to the audio thread: pushing never blocks or allocates. It needs no calibration.
pub struct Voice {
    pub(crate) feed: Arc<Feed>,
    rate: u32,
    channels: usize,
    /// Mono. The last window's samples, then those of the frame that is being filled.
    samples: Vec<f32>,
    /// The length of `samples` that completes this frame, and the frame's place within its second.
    full: usize,
    frame: u32,
    /// The sum and count of the channels so far of a sample that a chunk ended within.
    partial: (f32, usize),
    spectrum: Spectrum,
    recogniser: Recogniser,
    /// Of the last frames, newest first.
    levels: [f32; 6],
    sleep: Sleep,
    detector: ActivityDetector,
}

impl std::fmt::Debug for Voice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Voice").field("rate", &self.rate).field("channels", &self.channels).finish_non_exhaustive()
    }
}

impl Voice {
    /// A voice for audio of this many samples a second, with its channels interleaved.
    ///
    /// # Errors
    /// The rate is not from 8,000 to 192,000, or the channels are not from 1 to 8.
    pub fn new(sample_rate: u32, channels: u32) -> Result<Self, Error> {
        ensure!(
            RATES.contains(&sample_rate),
            InvalidArgument,
            "the sample rate is {sample_rate} Hz, but must be from 8,000 to 192,000"
        );
        ensure!(
            (1..=MAX_CHANNELS).contains(&channels),
            InvalidArgument,
            "there are {channels} channels, but there must be from 1 to 8"
        );
        let (spectrum, hop) = (Spectrum::new(sample_rate), (sample_rate / FRAMES_A_SECOND) as usize);
        let mut samples = Vec::with_capacity(spectrum.len() + hop + 1);
        samples.resize(spectrum.len(), 0.0);
        Ok(Self {
            feed: Feed::new(),
            rate: sample_rate,
            channels: channels as usize,
            full: samples.len() + hop,
            samples,
            frame: 0,
            partial: (0.0, 0),
            spectrum,
            recogniser: Recogniser::new(),
            levels: [0.0; 6],
            sleep: Sleep::default(),
            detector: ActivityDetector::default(),
        })
    }

    /// A handle for any thread, which gives the level, says whether someone is speaking, and sets the gain.
    pub fn control(&self) -> VoiceControl {
        VoiceControl { feed: self.feed.clone() }
    }

    /// Takes any number of samples from -1 to 1, as they are captured or played. NaN counts as 0.
    ///
    /// Avatars play a chunk out over its own length, up to two seconds.
    pub fn push(&mut self, samples: &[f32]) {
        self.take(samples, |sample| if sample.abs() <= 16.0 { sample } else { 0.0 });
    }

    /// As [`Self::push`], for 16-bit samples.
    pub fn push_i16(&mut self, samples: &[i16]) {
        self.take(samples, |sample| f32::from(sample) / 32_768.0);
    }

    fn take<T: Copy>(&mut self, mut input: &[T], convert: impl Fn(T) -> f32 + Copy) {
        let (channels, share) = (self.channels, (self.channels as f32).recip());
        let length = Duration::from_secs_f32(input.len() as f32 * share / self.rate as f32);
        let now = Instant::now();
        if self.feed.controls.has_stream_stopped(now) {
            self.detector = ActivityDetector::default();
        }

        while let Some(&first) = input.first() {
            let whole = (input.len() / channels).min(self.full - self.samples.len());
            if self.partial.1 > 0 || whole == 0 {
                self.partial = (self.partial.0 + convert(first), self.partial.1 + 1);
                input = &input[1..];
                if self.partial.1 == channels {
                    self.samples.push(std::mem::take(&mut self.partial).0 * share);
                }
            } else {
                let taken = input.split_off(..whole * channels).unwrap_or(&[]);
                // The usual layouts are apart so that they vectorise.
                match channels {
                    1 => self.samples.extend(taken.iter().map(|&sample| convert(sample))),
                    2 => self.samples.extend(
                        taken.as_chunks().0.iter().map(|&[left, right]| (convert(left) + convert(right)) * share),
                    ),
                    _ => self.samples.extend(
                        taken
                            .chunks_exact(channels)
                            .map(|all| all.iter().map(|&sample| convert(sample)).sum::<f32>() * share),
                    ),
                }
            }
            if self.samples.len() == self.full {
                self.finish_frame();
            }
        }
        if !length.is_zero() {
            self.feed.controls.publish(self.detector.activity(), length, now);
        }
    }

    fn finish_frame(&mut self) {
        let (window, gain) = (self.spectrum.len(), self.feed.controls.gain());
        let level = gain * level(&self.samples[window..]);
        self.samples.drain(..self.full - window);
        // A frame of 22,050 Hz audio is 220 and 221 samples by turns.
        self.frame = (self.frame + 1) % FRAMES_A_SECOND;
        self.full = window
            + (self.rate * (self.frame + 1) / FRAMES_A_SECOND - self.rate * self.frame / FRAMES_A_SECOND) as usize;
        self.levels.rotate_right(1);
        self.levels[0] = level;

        if self.sleep.skips(level) {
            self.detector.hear(level, 0.0);
            return self.feed.write(&VisemeWeights::default(), level);
        }
        let visemes = self.recogniser.hear(&self.spectrum.bands(&self.samples).map(|power| power * gain * gain));
        self.detector.hear(level, 1.0 - visemes[Viseme::Sil]);
        self.sleep.hear(visemes[Viseme::Sil], self.levels[5]);
        self.feed.write(&visemes, self.levels[1..].iter().copied().fold(0.0, f32::max));
    }
}
