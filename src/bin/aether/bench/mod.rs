//! `aether bench`.

mod cpu;
mod crowd;
#[cfg(feature = "gpu")]
mod gpu;
mod layouts;
mod lipsync;
mod load;
mod replication;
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
    Cpu(Models),
    /// Updating one avatar and a thousand, against the same loop
    Crowd(Models),
    /// Skinning a crowd on the GPU
    Gpu(Models),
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
pub struct Models {
    /// Their vertices are timed, in order, repeated up to 50,000 [default: the built-in avatar]
    #[arg(value_name = "MODEL")]
    models: Vec<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Models {
    fn load(&self) -> Result<Vec<Model>> {
        match &self.models[..] {
            [] => Ok(vec![files::model_or_sample(None)?]),
            paths => paths.iter().map(|path| files::model(path)).collect(),
        }
    }
}

/// A key, its value, and what it means.
type Figure = (&'static str, Value, &'static str);

pub fn run(options: &Options) -> Result<()> {
    if cfg!(debug_assertions) {
        terminal::note("warning: this is not a release build, so the figures mean little");
    }
    let (figures, json) = match options {
        Options::Cpu(own) => (cpu::run(&own.load()?)?, own.json),
        Options::Crowd(own) => (crowd::run(&own.load()?)?, own.json),
        #[cfg(not(feature = "gpu"))]
        Options::Gpu(_) => anyhow::bail!("this tool was built without the gpu feature"),
        #[cfg(feature = "gpu")]
        Options::Gpu(own) => (gpu::run(&own.load()?)?, own.json),
        Options::Lipsync { audio, json } => (lipsync::run(audio.as_deref())?, *json),
        Options::Replication { clips, json } => (replication::run(clips)?, *json),
        Options::Load { model, json } => (load::run(model.as_deref())?, *json),
    };
    if json {
        return terminal::print(Value::from(
            figures.into_iter().map(|(key, value, _)| (key.to_owned(), value)).collect::<Map<_, _>>(),
        ));
    }
    figures.iter().try_for_each(|(key, value, meaning)| {
        terminal::print(format_args!("{key:<26}{:>9}  {meaning}", value.to_string()))
    })
}

fn figure(key: &'static str, value: f64, meaning: &'static str) -> Figure {
    (key, Value::from((value * 1000.0).round() / 1000.0), meaning)
}

fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work().map(|()| start.elapsed().as_secs_f64())
}

/// The median of each contender's results. Every round runs them all, so a busy neighbour slows each alike.
fn medians<const N: usize>(rounds: usize, mut round: impl FnMut() -> Result<[f64; N]>) -> Result<[f64; N]> {
    let bar = terminal::progress("timing", rounds);
    let mut results = bar.wrap_iter(0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    bar.finish_and_clear();
    Ok(std::array::from_fn(|contender| {
        results.select_nth_unstable_by(rounds / 2, |a, b| a[contender].total_cmp(&b[contender])).1[contender]
    }))
}
