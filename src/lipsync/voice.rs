//! One speaker's audio: mixed down to mono, cut into frames of 10 ms, and analysed as it arrives.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::activity::{ActivityDetector, VoiceControl};
use super::feed::Feed;
use super::recogniser::Recogniser;
use super::silence_gate::SilenceGate;
use super::spectrum::{Spectrum, rms_level};
use super::{Viseme, VisemeWeights};
use crate::error::{Error, ensure};

const FRAMES_PER_SECOND: u32 = 100;
const SAMPLE_RATES: std::ops::RangeInclusive<u32> = 8_000..=192_000;
const MAX_CHANNELS: u32 = 8;
/// A float sample of larger magnitude counts as 0, as NaN does. This leaves 24 dB of headroom above full scale.
const MAX_SAMPLE: f32 = 16.0;
/// How many frames' levels are kept. The recogniser's answer trails the audio, so it is paired with earlier levels.
const LEVEL_HISTORY: usize = 6;

/// Turns one speaker's audio into visemes, 30 ms behind it, for [`Avatar::set_voice`](crate::Avatar::set_voice).
///
/// Move it to the audio thread: pushing never blocks or allocates. It needs no calibration.
pub struct Voice {
    pub(crate) feed: Arc<Feed>,
    rate: u32,
    channels: usize,
    /// Mono samples: the last analysis window, followed by the frame that is being filled.
    samples: Vec<f32>,
    /// The length of `samples` at which the frame is complete.
    frame_end: usize,
    /// The index of the frame within its second of audio.
    frame_in_second: u32,
    partial_sample: PartialSample,
    spectrum: Spectrum,
    recogniser: Recogniser,
    /// The root-mean-square levels of the last frames, newest first.
    levels: [f32; LEVEL_HISTORY],
    silence_gate: SilenceGate,
    detector: ActivityDetector,
}

/// The first channels of an interleaved sample, kept when a chunk ends before the last channel.
#[derive(Default)]
struct PartialSample {
    sum: f32,
    channels: usize,
}

impl std::fmt::Debug for Voice {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Voice").field("rate", &self.rate).field("channels", &self.channels).finish_non_exhaustive()
    }
}

impl Voice {
    /// Makes a voice for interleaved audio with this sample rate in Hz and this many channels.
    ///
    /// # Errors
    /// `InvalidArgument` if the rate is not from 8,000 to 192,000, or the channels are not from 1 to 8.
    pub fn new(sample_rate: u32, channels: u32) -> Result<Self, Error> {
        ensure!(
            SAMPLE_RATES.contains(&sample_rate),
            InvalidArgument,
            "the sample rate is {sample_rate} Hz, but must be from 8,000 to 192,000"
        );
        ensure!(
            (1..=MAX_CHANNELS).contains(&channels),
            InvalidArgument,
            "there are {channels} channels, but there must be from 1 to 8"
        );
        let spectrum = Spectrum::new(sample_rate);
        let frame_length = (sample_rate / FRAMES_PER_SECOND) as usize;
        // The 1 is for rates at which some frames are a sample longer.
        let mut samples = Vec::with_capacity(spectrum.window_length() + frame_length + 1);
        samples.resize(spectrum.window_length(), 0.0);
        Ok(Self {
            feed: Feed::new(),
            rate: sample_rate,
            channels: channels as usize,
            frame_end: samples.len() + frame_length,
            samples,
            frame_in_second: 0,
            partial_sample: PartialSample::default(),
            spectrum,
            recogniser: Recogniser::new(),
            levels: [0.0; LEVEL_HISTORY],
            silence_gate: SilenceGate::default(),
            detector: ActivityDetector::default(),
        })
    }

    /// Returns a handle for any thread, which gives the level, says whether someone is speaking, and sets the gain.
    pub fn control(&self) -> VoiceControl {
        VoiceControl { feed: self.feed.clone() }
    }

    /// Takes any number of samples from -1 to 1, as they are captured or played. NaN counts as 0.
    ///
    /// Avatars play a chunk's visemes back in real time, and keep up to two seconds of them.
    pub fn push(&mut self, samples: &[f32]) {
        self.push_converted(samples, |sample| if sample.abs() <= MAX_SAMPLE { sample } else { 0.0 });
    }

    /// As [`Self::push`], for 16-bit samples.
    pub fn push_i16(&mut self, samples: &[i16]) {
        self.push_converted(samples, |sample| f32::from(sample) / 32_768.0);
    }

    /// Mixes interleaved samples down to mono, and analyses each frame that they complete.
    fn push_converted<T: Copy>(&mut self, mut input: &[T], convert: impl Fn(T) -> f32 + Copy) {
        let channels = self.channels;
        let channel_weight = (channels as f32).recip();
        let duration = Duration::from_secs_f32(input.len() as f32 * channel_weight / self.rate as f32);
        let now = Instant::now();
        if self.feed.controls.has_stream_stopped(now) {
            self.detector = ActivityDetector::default();
        }

        while let Some(&first) = input.first() {
            let whole_samples = (input.len() / channels).min(self.frame_end - self.samples.len());
            if self.partial_sample.channels > 0 || whole_samples == 0 {
                // A sample that is split between chunks is taken one channel at a time.
                self.partial_sample.sum += convert(first);
                self.partial_sample.channels += 1;
                input = &input[1..];
                if self.partial_sample.channels == channels {
                    self.samples.push(self.partial_sample.sum * channel_weight);
                    self.partial_sample = PartialSample::default();
                }
            } else {
                let interleaved = input.split_off(..whole_samples * channels).unwrap_or(&[]);
                self.append_mono(interleaved, channel_weight, convert);
            }
            if self.samples.len() == self.frame_end {
                self.finish_frame();
            }
        }
        if !duration.is_zero() {
            self.feed.controls.publish(self.detector.activity(), duration, now);
        }
    }

    /// Appends the mean of each sample's channels. `channel_weight` is 1 over the number of channels.
    #[inline]
    fn append_mono<T: Copy>(&mut self, interleaved: &[T], channel_weight: f32, convert: impl Fn(T) -> f32 + Copy) {
        // Mono and stereo have separate loops so that they vectorise.
        match self.channels {
            1 => self.samples.extend(interleaved.iter().map(|&value| convert(value))),
            2 => {
                let mix = |&[left, right]: &[T; 2]| (convert(left) + convert(right)) * channel_weight;
                self.samples.extend(interleaved.as_chunks().0.iter().map(mix));
            }
            channels => {
                let mix = |sample: &[T]| sample.iter().map(|&value| convert(value)).sum::<f32>() * channel_weight;
                self.samples.extend(interleaved.chunks_exact(channels).map(mix));
            }
        }
    }

    /// Analyses the frame that has just been filled, and writes its visemes to the feed.
    fn finish_frame(&mut self) {
        let gain = self.feed.controls.gain();
        let level = gain * rms_level(&self.samples[self.spectrum.window_length()..]);
        self.start_next_frame();
        self.levels.rotate_right(1);
        self.levels[0] = level;

        if self.silence_gate.skip_frame(level) {
            self.detector.add_frame(level, 0.0);
            self.feed.write(&VisemeWeights::default(), level);
            return;
        }
        let band_powers = self.spectrum.band_powers(&self.samples).map(|power| power * gain * gain);
        let likelihoods = self.recogniser.step(&band_powers);
        let silence = likelihoods[Viseme::Sil];
        self.detector.add_frame(level, 1.0 - silence);
        self.silence_gate.add_analysed_frame(silence, self.levels[LEVEL_HISTORY - 1]);
        // The likelihoods are for the audio of three frames ago, so they get the peak level around that frame.
        let delayed_level = self.levels[1..].iter().copied().fold(0.0, f32::max);
        self.feed.write(&likelihoods, delayed_level);
    }

    /// Keeps only the latest analysis window in `samples`, and sets where the next frame ends.
    fn start_next_frame(&mut self) {
        let window_length = self.spectrum.window_length();
        self.samples.drain(..self.frame_end - window_length);
        self.frame_in_second = (self.frame_in_second + 1) % FRAMES_PER_SECOND;
        // The rate need not be a multiple of the frame rate: at 22,050 Hz, frames have 220 and 221 samples alternately.
        let first_sample = |frame: u32| self.rate * frame / FRAMES_PER_SECOND;
        let frame_length = first_sample(self.frame_in_second + 1) - first_sample(self.frame_in_second);
        self.frame_end = window_length + frame_length as usize;
    }
}
