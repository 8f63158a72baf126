//! A WAV file, fed to a voice as it would arrive live.

use std::path::Path;

use aether_avatar::Voice;
use anyhow::{Context, Result, ensure};
use ryf::{ChannelMode, DecodeOptions};

#[derive(Clone)]
pub struct Audio {
    /// Interleaved.
    pub samples: Vec<f32>,
    pub rate: u32,
    pub channels: u32,
}

impl Audio {
    pub fn read(path: &Path) -> Result<Self> {
        Self::read_wav(path).with_context(|| path.display().to_string())
    }

    fn read_wav(path: &Path) -> Result<Self> {
        let options = DecodeOptions::default().with_channel_mode(ChannelMode::Mono);
        let wav = ryf::read_with(path, &options).context("the file cannot be read as a WAV")?;
        ensure!(wav.frames() > 0, "the WAV says that it has no samples; if its recorder did not finish, save it again");
        let audio = Self { samples: wav.channels.concat(), rate: wav.sample_rate, channels: 1 };
        audio.speaker().map(drop).map(|()| audio)
    }

    pub fn duration(&self) -> f32 {
        self.samples.len() as f32 / (self.rate * self.channels) as f32
    }

    pub fn speaker(&self) -> Result<Speaker<'_>> {
        Ok(Speaker { voice: Voice::new(self.rate, self.channels)?, audio: self, pushed: 0 })
    }
}

pub struct Speaker<'a> {
    pub voice: Voice,
    audio: &'a Audio,
    pushed: usize,
}

impl Speaker<'_> {
    /// Pushes what is left up to this second.
    pub fn speak_until(&mut self, time: f64) {
        let end = ((time * f64::from(self.audio.rate) + 1e-3) as usize * self.audio.channels as usize)
            .clamp(self.pushed, self.audio.samples.len());
        self.voice.push(&self.audio.samples[std::mem::replace(&mut self.pushed, end)..end]);
    }
}
