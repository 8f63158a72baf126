//! `aether bench lipsync`: the share of a core that one speaker takes, and that a room of them does.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Figure, figure, medians, seconds};
use crate::audio::Audio;
use crate::sample;

const ROUNDS: usize = 15;
const ROOM_VOICES: usize = 50;
/// A room is timed for so many seconds of audio at most, in fewer rounds.
const ROOM_SECONDS: f32 = 3.0;
const ROOM_ROUNDS: usize = 5;

/// For a voice for each of these, which take their chunks of 10 ms by turns for `duration` seconds.
fn percent_of_core(voices: &[&Audio], duration: f32) -> Result<f64> {
    let mut speakers = voices.iter().map(|audio| audio.speaker()).collect::<Result<Vec<_>>>()?;
    let spent = seconds(|| {
        for chunk in 1..=(duration * 100.0) as usize {
            for speaker in &mut speakers {
                speaker.speak_until(chunk as f64 / 100.0);
            }
        }
        Ok(())
    })?;
    Ok(100.0 * spent / f64::from(duration))
}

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

    let alone = |audio: &Audio| percent_of_core(&[audio], audio.duration());
    let [speaking, quiet, silent] = medians(ROUNDS, || Ok([alone(&speech)?, alone(&room)?, alone(&muted)?]))?;
    let together = |talkers: usize| {
        let voices: Vec<_> = (0..ROOM_VOICES).map(|index| if index < talkers { &speech } else { &room }).collect();
        percent_of_core(&voices, speech.duration().min(ROOM_SECONDS))
    };
    let [all, five] = medians(ROOM_ROUNDS, || Ok([together(ROOM_VOICES)?, together(5)?]))?;
    Ok(vec![
        figure("speech_percent", speaking, "of one core, in chunks of 10 ms"),
        figure("quiet_room_percent", quiet, "the same with only hiss"),
        figure("muted_percent", silent, "the same with zeros"),
        figure("fifty_speaking_percent", all, "of one core, for 50 voices that all speak"),
        figure("five_of_fifty_percent", five, "the same if 5 speak and 45 have only hiss"),
        ("sample_rate", speech.rate.into(), ""),
        ("channels", speech.channels.into(), ""),
    ])
}
