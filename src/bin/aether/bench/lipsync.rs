//! `aether bench lipsync`: the percentage of a core that recognising visemes takes, for one voice and for fifty.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Figure, exact_figure, figure, medians, seconds_taken};
use crate::audio::Audio;
use crate::sample;

const ROUNDS: usize = 15;
/// The voices in a room, and how many of them speak in a typical one.
const ROOM_VOICES: usize = 50;
const TYPICAL_TALKERS: usize = 5;
/// A room is slow to time, so it gets at most this many seconds of audio, and fewer rounds.
const ROOM_SECONDS: f32 = 3.0;
const ROOM_ROUNDS: usize = 5;
/// The peak-to-peak amplitude of a quiet room's hiss, whose RMS is then 60 dB below full scale.
const HISS_AMPLITUDE: f32 = 0.0035;

/// Makes a voice for each of `sounds`, feeds them in turn in chunks of 10 ms for `duration` seconds of audio, and
/// returns the time taken as a percentage of `duration`.
fn percent_of_core(sounds: &[&Audio], duration: f32) -> Result<f64> {
    let mut feeds = sounds.iter().map(|audio| audio.feed()).collect::<Result<Vec<_>>>()?;
    let spent = seconds_taken(|| {
        for chunk in 1..=(duration * 100.0) as usize {
            for feed in &mut feeds {
                feed.push_until(chunk as f64 / 100.0);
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
    let hiss =
        Audio { samples: speech.samples.iter().map(|_| (random.f32() - 0.5) * HISS_AMPLITUDE).collect(), ..speech };
    let muted = Audio { samples: vec![0.0; speech.samples.len()], ..speech };

    let alone = |audio: &Audio| percent_of_core(&[audio], audio.duration());
    let [speaking, quiet, silent] = medians(ROUNDS, || Ok([alone(&speech)?, alone(&hiss)?, alone(&muted)?]))?;
    let together = |talkers: usize| {
        let sounds: Vec<_> = (0..ROOM_VOICES).map(|index| if index < talkers { &speech } else { &hiss }).collect();
        percent_of_core(&sounds, speech.duration().min(ROOM_SECONDS))
    };
    let [full_room, typical_room] = medians(ROOM_ROUNDS, || Ok([together(ROOM_VOICES)?, together(TYPICAL_TALKERS)?]))?;
    Ok(vec![
        figure("speech_percent", speaking, "of one core, in chunks of 10 ms"),
        figure("quiet_room_percent", quiet, "the same with only hiss"),
        figure("muted_percent", silent, "the same with zeros"),
        figure("fifty_speaking_percent", full_room, "of one core, for 50 voices that all speak"),
        figure("five_of_fifty_percent", typical_room, "the same if 5 speak and 45 have only hiss"),
        exact_figure("sample_rate", speech.rate, ""),
        exact_figure("channels", speech.channels, ""),
    ])
}
