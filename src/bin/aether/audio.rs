//! Reads WAV files, and feeds audio to a [`Voice`] piece by piece, as it would arrive live.

use std::path::Path;

use aether_avatar::Voice;
use anyhow::{Context, Result, anyhow, ensure};
use ryf::{ChannelMode, DecodeOptions};

/// The fraction of a sample that is added before rounding down, so that a time exactly on a sample does not fall short.
const ROUNDING_SLACK: f64 = 1e-3;

#[derive(Clone)]
pub struct Audio {
    /// The samples, with the channels interleaved.
    pub samples: Vec<f32>,
    /// Samples per second in each channel.
    pub rate: u32,
    pub channels: u32,
}

impl Audio {
    /// Reads a WAV file, mixed down to mono.
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_wav(path).with_context(|| path.display().to_string())
    }

    fn read_wav(path: &Path) -> Result<Self> {
        let options = DecodeOptions::default().with_channel_mode(ChannelMode::Mono);
        // The decoder's message already includes its cause, so the chain of causes is dropped.
        let wav =
            ryf::read_with(path, &options).map_err(|cause| anyhow!("the file cannot be read as a WAV: {cause}"))?;
        ensure!(wav.frames() > 0, "the WAV says that it has no samples; if its recorder did not finish, save it again");
        let audio = Self { samples: wav.channels.concat(), rate: wav.sample_rate, channels: 1 };
        // Report a sample rate that a voice refuses now, while the error can name the file.
        audio.feed()?;
        Ok(audio)
    }

    /// The length in seconds.
    pub fn duration(&self) -> f32 {
        self.samples.len() as f32 / (self.rate * self.channels) as f32
    }

    /// Makes a new voice, and a feed that pushes this audio to it from the start.
    pub fn feed(&self) -> Result<VoiceFeed<'_>> {
        Ok(VoiceFeed { voice: Voice::new(self.rate, self.channels)?, audio: self, pushed_samples: 0 })
    }
}

/// A voice, and the audio that is being pushed to it.
pub struct VoiceFeed<'a> {
    pub voice: Voice,
    audio: &'a Audio,
    pushed_samples: usize,
}

impl VoiceFeed<'_> {
    /// Pushes the samples before `time`, in seconds, that have not been pushed yet.
    pub fn push_until(&mut self, time: f64) {
        let samples_per_channel = (time * f64::from(self.audio.rate) + ROUNDING_SLACK) as usize;
        let start = self.pushed_samples;
        let end = (samples_per_channel * self.audio.channels as usize).clamp(start, self.audio.samples.len());
        self.voice.push(&self.audio.samples[start..end]);
        self.pushed_samples = end;
    }
}
