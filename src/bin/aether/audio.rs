//! A WAV file, fed to a voice as it would arrive live.

use std::path::Path;

use aether_avatar::Voice;
use anyhow::{Context, Result};
use hound::{SampleFormat, WavReader};

use crate::files;

#[derive(Clone)]
pub struct Audio {
    /// Interleaved.
    pub samples: Vec<f32>,
    pub rate: u32,
    pub channels: u32,
}

impl Audio {
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(files::read(path)?).with_context(|| path.display().to_string())
    }

    fn parse(bytes: Vec<u8>) -> Result<Self> {
        let bytes = tidy(&bytes).unwrap_or(bytes);
        let reader = WavReader::new(&bytes[..]).context("the file is not a WAV of integers or 32-bit floats")?;
        let format = reader.spec();
        let unit = 0.5_f32.powi(i32::from(format.bits_per_sample) - 1);
        let mut samples = Vec::new();
        match format.sample_format {
            SampleFormat::Float => {
                reader.into_samples().try_for_each(|sample| sample.map(|sample| samples.push(sample)))
            }
            SampleFormat::Int => reader
                .into_samples()
                .try_for_each(|sample| sample.map(|sample: i32| samples.push(sample as f32 * unit))),
        }
        .context("the samples are truncated or damaged")?;
        let audio = Self { samples, rate: format.sample_rate, channels: format.channels.into() };
        audio.speaker().map(drop).map(|()| audio)
    }

    pub fn duration(&self) -> f32 {
        self.samples.len() as f32 / (self.rate * self.channels) as f32
    }

    pub fn speaker(&self) -> Result<Speaker<'_>> {
        Ok(Speaker { voice: Voice::new(self.rate, self.channels)?, audio: self, pushed: 0 })
    }
}

/// Leaves only the format and the data, since the reader trips over the padding of other chunks. A writer to a pipe cannot
/// go back to fill in the length of its data, and leaves a huge one or zero.
fn tidy(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, mut rest) = bytes.split_at_checked(12)?;
    let mut format: &[u8] = &[];
    loop {
        let length = u32::from_le_bytes(*rest.get(4..)?.first_chunk()?);
        if rest.starts_with(b"data") {
            let (data, block) = (&rest[8..], u16::from_le_bytes(*format.get(20..)?.first_chunk()?).max(1));
            let is_unknown = length >= 0x7f00_0000 || length == 0 && !data.starts_with(b"LIST");
            let length = if is_unknown { data.len() as u32 / u32::from(block) * u32::from(block) } else { length };
            return Some([header, format, b"data", &length.to_le_bytes(), data].concat());
        }
        let (chunk, later) = rest.split_at_checked((length as usize).checked_add(8 + length as usize % 2)?)?;
        (format, rest) = (if chunk.starts_with(b"fmt ") { chunk } else { format }, later);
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
