//! `aether`: inspects, poses, draws and benchmarks avatars.

mod audio;
mod bench;
mod bvh;
mod clip;
mod crowd;
mod demo;
mod files;
mod graph;
mod heap;
mod inspect;
mod lipsync;
mod picture;
mod pose;
mod recording;
mod render;
mod sample;
mod scene;
mod shot;
mod solve;
mod stage;
mod terminal;
mod tracking;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use aether_avatar::{Error, ErrorKind};
use clap::Parser;

/// Inspects, poses, draws and benchmarks avatars.
///
/// MODEL is a .vrm, .glb, .gltf or .aavatar file. Coordinates are glTF's: metres, Y up, facing +Z.
/// Exit codes: 0 done, 1 bad input, 2 wrong usage, 3 blocked by --minimum.
#[derive(Parser)]
#[command(name = "aether", version, verbatim_doc_comment)]
enum Command {
    /// Run the whole pipeline on the built-in avatar or MODEL, and write an animated picture
    Demo(demo::Options),
    /// Write the built-in avatar as a VRM 1.0 file
    Sample {
        /// The .vrm file to write
        #[arg(long, value_name = "FILE", value_parser = files::ending_in("vrm"))]
        out: PathBuf,
    },
    /// Show a model's contents, licence, warnings and rating, and what to cut for a better one
    Inspect(inspect::Options),
    /// Write a model, a VRMA or a BVH in the native format, which loads fastest, with its simplified mesh and its billboard
    Convert {
        /// The avatar's file
        model: PathBuf,
        /// The .aavatar file to write
        #[arg(long, value_name = "FILE", value_parser = files::ending_in("aavatar"))]
        out: PathBuf,
    },
    /// Write the deformed mesh as an OBJ file
    Pose(pose::Options),
    /// Turn recorded tracking into full-body motion, as BVH
    Solve(solve::Options),
    /// Turn speech into visemes
    Lipsync(lipsync::Options),
    /// Draw a textured picture, with no GPU or display
    Render(Box<render::Options>),
    /// Measure speed on this hardware
    #[command(subcommand)]
    Bench(bench::Options),
}

fn convert(path: &Path, out: &Path) -> anyhow::Result<()> {
    let model = files::model(path)?;
    if let Some(Err(cause)) = (!model.indices().is_empty()).then(|| model.bake_atlas()) {
        terminal::note(format_args!("warning: {}: there will be no billboard, because {cause}", path.display()));
    }
    files::write(out, &model.to_aavatar())
}

const BAD_INPUT: u8 = 1;
const BLOCKED: u8 = 3;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Demo(options) => demo::run(&options),
        Command::Sample { out } => files::write(&out, &sample::vrm()),
        Command::Inspect(options) => inspect::run(&options),
        Command::Convert { model, out } => convert(&model, &out),
        Command::Pose(options) => pose::run(&options),
        Command::Solve(options) => solve::run(&options),
        Command::Lipsync(options) => lipsync::run(&options),
        Command::Render(options) => render::run(&options),
        Command::Bench(options) => bench::run(&options),
    };
    let Err(cause) = outcome else { return ExitCode::SUCCESS };
    terminal::note(format_args!("error: {cause:#}"));
    let is_blocked = cause.downcast_ref::<Error>().is_some_and(|cause| cause.kind() == ErrorKind::Blocked);
    ExitCode::from(if is_blocked { BLOCKED } else { BAD_INPUT })
}
