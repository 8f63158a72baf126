//! `aether`: inspects, poses, draws and benchmarks avatars.
//!
//! Each subcommand has a module with its `Options` and a `run` function. The doc comments on clap's fields and variants
//! are the text of `--help`.

mod audio;
mod bench;
mod bvh;
mod camera;
mod clip;
mod costs;
mod demo;
mod demo_crowd;
mod files;
mod framing;
mod graph;
mod heap;
mod inspect;
mod lipsync;
mod optimize;
mod overrides;
mod parse;
mod picture;
mod pose;
mod posing;
mod rating;
mod recording;
mod render;
mod sample;
mod scene;
mod solo_world;
mod solve;
mod terminal;
mod tracking;

use std::path::PathBuf;
use std::process::ExitCode;

use aether_avatar::{Error, ErrorKind};
use clap::Parser;

use crate::overrides::LoadOverrides;

/// Inspects, poses, draws and benchmarks avatars.
///
/// MODEL is a .vrm, .glb, .gltf or .aavatar file. Coordinates are glTF's: metres, Y up, facing +Z.
/// Exit codes: 0 done, 1 bad input, 2 wrong usage, 3 blocked by --minimum.
#[derive(Parser)]
#[command(name = "aether", version, verbatim_doc_comment)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    overrides: LoadOverrides,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Run the whole pipeline on the built-in avatar or MODEL, and write an animated picture
    Demo(demo::Options),
    /// Write the built-in avatar as a VRM 1.0 file
    Sample {
        /// The .vrm file to write
        #[arg(long, value_name = "FILE", value_parser = parse::output_path("vrm"))]
        out: PathBuf,
    },
    /// Show a model's contents, licence, warnings and rating, and what to cut for a better one
    Inspect(inspect::Options),
    /// Write a model, a VRMA or a BVH in the native format, which loads fastest, with its simplified mesh and its billboard
    Convert {
        /// The avatar's file
        model: PathBuf,
        /// The .aavatar file to write
        #[arg(long, value_name = "FILE", value_parser = parse::output_path("aavatar"))]
        out: PathBuf,
    },
    /// Make a lighter avatar that has a rating, and say what it gave up
    Optimize(optimize::Options),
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

/// The exit code for any failure but a blocked avatar. Clap exits with 2 on wrong usage.
const EXIT_BAD_INPUT: u8 = 1;
/// The exit code for an avatar that is rated below `--minimum`.
const EXIT_BLOCKED: u8 = 3;

fn main() -> ExitCode {
    let Arguments { command, overrides } = Arguments::parse();
    overrides.install();
    let outcome = match command {
        Command::Demo(options) => demo::run(&options),
        Command::Sample { out } => files::write(&out, &sample::vrm()),
        Command::Inspect(options) => inspect::run(&options),
        Command::Convert { model, out } => {
            files::load_model(&model).and_then(|loaded| files::write_model(&loaded, &model, &out))
        }
        Command::Optimize(options) => optimize::run(&options),
        Command::Pose(options) => pose::run(&options),
        Command::Solve(options) => solve::run(&options),
        Command::Lipsync(options) => lipsync::run(&options),
        Command::Render(options) => render::run(&options),
        Command::Bench(options) => bench::run(&options),
    };
    LoadOverrides::get().warn_of_unused_bones();
    let Err(cause) = outcome else { return ExitCode::SUCCESS };
    terminal::note(format_args!("error: {cause:#}"));
    let is_blocked = cause.downcast_ref::<Error>().is_some_and(|cause| cause.kind() == ErrorKind::Blocked);
    ExitCode::from(if is_blocked { EXIT_BLOCKED } else { EXIT_BAD_INPUT })
}
