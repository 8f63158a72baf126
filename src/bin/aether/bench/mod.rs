//! `aether bench`: each benchmark returns a list of [`Figure`]s, which are printed here as a table or as JSON.

mod cpu;
mod crowd;
mod crowd_world;
#[cfg(feature = "gpu")]
mod gpu;
mod hair;
mod layouts;
mod lipsync;
mod load;
mod replication;
mod senders;
mod workload;

use std::path::PathBuf;
use std::time::Instant;

use aether_avatar::Model;
use anyhow::Result;
use serde_json::{Map, Value};

use crate::{files, terminal};

#[derive(clap::Subcommand)]
pub enum Options {
    /// Skinning on one thread, in each vertex layout, against plain loops and memcpy in the same run
    Cpu(ModelOptions),
    /// Updating one avatar and a thousand, against the same loop
    Crowd(ModelOptions),
    /// Skinning a crowd on the GPU
    Gpu(ModelOptions),
    /// Turning one speaker's audio into visemes
    Lipsync {
        /// A WAV file [default: ten seconds of the built-in voice, as 48 kHz stereo]
        audio: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Packet size against pose error, and playback over a bad link
    Replication {
        /// BVH or VRMA files
        #[arg(value_name = "CLIP", required = true)]
        clips: Vec<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Loading a model from memory, in its own format and as .aavatar
    Load {
        /// [default: a generated avatar of VRoid Studio's size, and one ten times that]
        model: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
}

#[derive(clap::Args)]
pub struct ModelOptions {
    /// Their vertices are timed, in order, repeated up to 50,000 [default: the built-in avatar]
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl ModelOptions {
    fn load(&self) -> Result<Vec<Model>> {
        match &self.models[..] {
            [] => Ok(vec![files::load_model_or_sample(None)?]),
            paths => paths.iter().map(|path| files::load_model(path)).collect(),
        }
    }
}

/// One result of a benchmark.
struct Figure {
    /// The figure's name in the table, and its key in JSON.
    key: &'static str,
    value: Value,
    /// The words after the value in the table. They may refer to the row above.
    meaning: &'static str,
}

pub fn run(options: &Options) -> Result<()> {
    if cfg!(debug_assertions) {
        terminal::note("warning: this is not a release build, so the figures mean little");
    }
    let (figures, json) = match options {
        Options::Cpu(options) => (cpu::run(&options.load()?)?, options.json),
        Options::Crowd(options) => (crowd::run(&options.load()?)?, options.json),
        #[cfg(not(feature = "gpu"))]
        Options::Gpu(_) => anyhow::bail!("this tool was built without the gpu feature"),
        #[cfg(feature = "gpu")]
        Options::Gpu(options) => (gpu::run(&options.load()?)?, options.json),
        Options::Lipsync { audio, json } => (lipsync::run(audio.as_deref())?, *json),
        Options::Replication { clips, json } => (replication::run(clips)?, *json),
        Options::Load { model, json } => (load::run(model.as_deref())?, *json),
    };
    if json {
        let object: Map<_, _> = figures.into_iter().map(|figure| (figure.key.to_owned(), figure.value)).collect();
        return terminal::print(Value::from(object));
    }
    for Figure { key, value, meaning } in figures {
        terminal::print(format_args!("{key:<26}{:>9}  {meaning}", value.to_string()))?;
    }
    Ok(())
}

/// A measurement, rounded to three decimals.
fn figure(key: &'static str, value: f64, meaning: &'static str) -> Figure {
    exact_figure(key, (value * 1000.0).round() / 1000.0, meaning)
}

/// A figure that is printed as it is, such as a count or a name.
fn exact_figure(key: &'static str, value: impl Into<Value>, meaning: &'static str) -> Figure {
    Figure { key, value: value.into(), meaning }
}

fn seconds_taken(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// Calls `round` `rounds` times, and returns the median of each of its `N` results.
///
/// Things that are compared belong in the same round, so that other work on the machine slows them alike.
fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let bar = terminal::progress("timing", rounds);
    let mut results = bar.wrap_iter(0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    bar.finish_and_clear();
    Ok(std::array::from_fn(|column| {
        let (_, median_round, _) = results.select_nth_unstable_by(rounds / 2, |a, b| a[column].total_cmp(&b[column]));
        median_round[column]
    }))
}
