//! `aether solve`: runs the body solver on recorded tracking, and writes the motion as BVH.

use std::path::PathBuf;

use aether_avatar::{HumanBone, Model, WorldConfig};
use anyhow::{Context, Result, bail};
use indicatif::ProgressIterator;

use crate::bvh::BvhWriter;
use crate::recording::Recording;
use crate::solo_world::{BackendChoice, SoloWorld};
use crate::tracking::TrackingFlags;
use crate::{files, parse, terminal};

/// The default length unit of the output, in metres.
const CENTIMETRE: f32 = 0.01;
/// The shortest frame time that is written, in seconds. The file's seven decimals could hardly show a shorter one.
const MIN_FRAME_TIME: f32 = 1e-6;
/// The frame time for a recording that has one frame, or no duration.
const DEFAULT_FRAME_TIME: f32 = 1.0 / 60.0;

#[derive(clap::Args)]
pub struct Options {
    /// A model, or a BVH
    skeleton: PathBuf,
    /// Recorded trackers in metres, one JSON object a line
    #[arg(long, value_name = "FILE")]
    tracking: PathBuf,
    #[command(flatten)]
    tracking_flags: TrackingFlags,
    /// The length unit of the BVH files, in and out, in place of --bvh-unit: mm, cm, m, in, or a number of metres [default: the skeleton's, or cm]
    #[arg(long, value_parser = parse::length_unit)]
    unit: Option<f32>,
    /// The .bvh file to write, with a frame for each line
    #[arg(long, value_name = "FILE", value_parser = parse::output_path("bvh"))]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    options.tracking_flags.warn_of_unused();
    let (model, metres_per_unit) = load_skeleton(options)?;
    let (Some(hips), Some(_)) = (model.human_bone(HumanBone::Hips), model.human_bone(HumanBone::Head)) else {
        bail!("{}: no humanoid with hips and a head was found", options.skeleton.display());
    };
    let recording = Recording::read(&options.tracking)?;

    let mut world = SoloWorld::new(&model, BackendChoice::Cpu, WorldConfig::default())?;
    world.disable_automatic_motion();
    options.tracking_flags.apply(world.avatar(), &recording).with_context(|| options.tracking.display().to_string())?;
    world.update(0.0)?;
    let mut writer = BvhWriter::new(&model, hips, &world.bones()?);
    let frame_count = recording.frames.len();
    for (dt, frame) in recording.steps().progress_with(terminal::progress("solving", frame_count)) {
        world.avatar().set_tracking(frame);
        world.update(dt)?;
        writer.push_frame(&world.bones()?);
    }
    // A BVH has one frame time, so the recording's mean is used. With one frame, the mean is NaN and fails the test.
    let mean_frame_time = recording.duration() / (frame_count - 1) as f32;
    let frame_time = if mean_frame_time >= MIN_FRAME_TIME { mean_frame_time } else { DEFAULT_FRAME_TIME };
    files::write(&options.out, writer.to_text(frame_time, metres_per_unit)?.as_bytes())
}

/// Loads the skeleton, and returns it with the output's length unit in metres.
fn load_skeleton(options: &Options) -> Result<(Model, f32)> {
    let load_in = |unit: Option<f32>| {
        files::load_model_quietly(&options.skeleton, |load| {
            load.bvh.metres_per_unit = unit.or(load.bvh.metres_per_unit)
        })
    };
    let model = load_in(options.unit)?;
    files::show_warnings(&model, &options.skeleton);
    if let Some(unit) = options.unit {
        return Ok((model, unit));
    }
    // A model does not say which unit its BVH was read in, so load the file again in centimetres and compare the sizes.
    // Other formats ignore the unit, which gives a ratio of 1.
    let ratio = total_bone_length(&model) / total_bone_length(&load_in(Some(CENTIMETRE))?);
    Ok((model, if ratio.is_normal() { ratio * CENTIMETRE } else { CENTIMETRE }))
}

fn total_bone_length(model: &Model) -> f32 {
    let children = model.bones().iter().filter(|bone| bone.parent.is_some());
    children.map(|bone| glam::Vec3::from(bone.rest.translation).length()).sum()
}
