//! `aether lipsync`.

use std::fmt::Write;
use std::path::PathBuf;

use aether_avatar::{Model, Viseme, WorldConfig};
use anyhow::Result;
use indicatif::ProgressIterator;

use crate::audio::Audio;
use crate::stage::{BackendChoice, Stage, seconds};
use crate::{files, terminal};

const ROWS_A_SECOND: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    /// A WAV file
    audio: PathBuf,
    /// Seconds in which the mouth follows a change. 0 gives the recogniser's raw weights [default: a world's, 0.05]
    #[arg(long, value_name = "S", value_parser = seconds)]
    smoothing: Option<f32>,
    /// The .tsv file to write, with a row for each 10 ms
    #[arg(long, value_name = "FILE", value_parser = files::ending_in("tsv"))]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let (audio, mut config) = (Audio::read(&options.audio)?, WorldConfig::default());
    config.viseme_smoothing = options.smoothing.unwrap_or(config.viseme_smoothing);
    let mut stage = Stage::new(&Model::from_arrays(&[], &[], &[], &Default::default())?, BackendChoice::Cpu, config)?;
    let mut speaker = audio.speaker()?;
    stage.avatar().set_voice(Some(&speaker.voice));

    let rows = audio.samples.len() * ROWS_A_SECOND / (audio.rate * audio.channels) as usize;
    let mut text = format!("time\t{}\n", Viseme::ALL.map(Viseme::name).join("\t"));
    for row in (1..=rows).progress_with(terminal::progress("listening", rows)) {
        let time = row as f64 / ROWS_A_SECOND as f64;
        speaker.speak_until(time);
        stage.advance(1.0 / ROWS_A_SECOND as f32)?;
        write!(text, "{time:.2}")?;
        stage.read(|state| state.visemes())?.0.iter().try_for_each(|weight| write!(text, "\t{weight:.4}"))?;
        text.push('\n');
    }
    files::write(&options.out, text.as_bytes())
}
