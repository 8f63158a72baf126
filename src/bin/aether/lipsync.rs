//! `aether lipsync`: writes the viseme weights of a WAV file as a table.

use std::fmt::Write;
use std::path::PathBuf;

use aether_avatar::{Model, Viseme, WorldConfig};
use anyhow::Result;
use indicatif::ProgressIterator;

use crate::audio::Audio;
use crate::solo_world::{BackendChoice, SoloWorld};
use crate::{files, parse, terminal};

const ROWS_PER_SECOND: usize = 100;

#[derive(clap::Args)]
pub struct Options {
    /// A WAV file
    audio: PathBuf,
    /// Seconds in which the mouth follows a change. 0 gives the recogniser's raw weights [default: a world's, 0.05]
    #[arg(long, value_name = "S", value_parser = parse::seconds, allow_negative_numbers = true)]
    smoothing: Option<f32>,
    /// The .tsv file to write, with a row for each 10 ms
    #[arg(long, value_name = "FILE", value_parser = parse::output_path("tsv"))]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let audio = Audio::read(&options.audio)?;
    let mut config = WorldConfig::default();
    config.viseme_smoothing = options.smoothing.unwrap_or(config.viseme_smoothing);
    // A world smooths the visemes of an avatar, but the avatar needs no bones or meshes for that.
    let empty_model = Model::from_arrays(&[], &[], &[], &Default::default())?;
    let mut world = SoloWorld::new(&empty_model, BackendChoice::Cpu, config)?;
    let mut feed = audio.feed()?;
    world.avatar().set_voice(Some(&feed.voice));

    let rows = audio.samples.len() * ROWS_PER_SECOND / (audio.rate * audio.channels) as usize;
    let mut text = format!("time\t{}\n", Viseme::ALL.map(Viseme::name).join("\t"));
    for row in (1..=rows).progress_with(terminal::progress("listening", rows)) {
        let time = row as f64 / ROWS_PER_SECOND as f64;
        feed.push_until(time);
        world.update(1.0 / ROWS_PER_SECOND as f32)?;
        write!(text, "{time:.2}")?;
        for weight in world.read(|state| state.visemes())?.0 {
            write!(text, "\t{weight:.4}")?;
        }
        text.push('\n');
    }
    files::write(&options.out, text.as_bytes())
}
