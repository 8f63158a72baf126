//! `aether bench lipsync`: the share of a core that one speaker takes.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Figure, figure, medians, seconds};
use crate::audio::Audio;
use crate::sample;

const ROUNDS: usize = 15;

pub fn run(path: Option<&Path>) -> Result<Vec<Figure>> {
    let built_in = || {
        let mono = sample::voice::speak(&"meloamisanipu".repeat(8), 48_000);
        Ok(Audio { samples: mono.into_iter().flat_map(|sample| [sample; 2]).collect(), rate: 48_000, channels: 2 })
    };
    let speech = path.map_or_else(built_in, Audio::read)?;
    ensure!(speech.duration() >= 1.0, "the audio must last at least a second");
    let mut random = fastrand::Rng::with_seed(1);
    // A quiet room, 60 dB below full scale.
    let room = Audio { samples: speech.samples.iter().map(|_| (random.f32() - 0.5) * 0.0035).collect(), ..speech };
    let muted = Audio { samples: vec![0.0; speech.samples.len()], ..speech };

    let percent = |audio: &Audio| {
        let mut speaker = audio.speaker()?;
        let spent = seconds(|| {
            (1..=(audio.duration() * 100.0) as usize).for_each(|chunk| speaker.speak_until(chunk as f64 / 100.0));
            Ok(())
        });
        anyhow::Ok(100.0 * spent? / f64::from(audio.duration()))
    };
    let [speaking, quiet, silent] = medians(ROUNDS, || Ok([percent(&speech)?, percent(&room)?, percent(&muted)?]))?;
    Ok(vec![
        figure("speech_percent", speaking, "of one core, in chunks of 10 ms"),
        figure("quiet_room_percent", quiet, "the same with only hiss"),
        figure("muted_percent", silent, "the same with zeros"),
        ("sample_rate", speech.rate.into(), ""),
        ("channels", speech.channels.into(), ""),
    ])
}
