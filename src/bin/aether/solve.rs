//! `aether solve`.

use std::path::PathBuf;

use aether_avatar::Model;
use aether_avatar::{HumanBone, WorldConfig};
use anyhow::{Context, Result};
use indicatif::ProgressIterator;

use crate::bvh::Motion;
use crate::stage::{BackendChoice, Stage};
use crate::tracking::{Following, Recording};
use crate::{files, terminal};

#[derive(clap::Args)]
pub struct Options {
    /// A model, or a BVH
    skeleton: PathBuf,
    /// Recorded trackers in metres, one JSON object a line
    #[arg(long, value_name = "FILE")]
    tracking: PathBuf,
    #[command(flatten)]
    following: Following,
    /// The length unit of the BVH files, in and out: mm, cm, m, in, or a number of metres [default: the skeleton's, or cm]
    #[arg(long, value_parser = crate::loading::metres)]
    unit: Option<f32>,
    /// The .bvh file to write, with a frame for each line
    #[arg(long, value_name = "FILE", value_parser = files::ending_in("bvh"))]
    out: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let (model, unit) = skeleton(options)?;
    let named = || options.skeleton.display().to_string();
    let hips = model.human_bone(HumanBone::Head).and(model.human_bone(HumanBone::Hips));
    let hips = hips.with_context(|| format!("{}: no humanoid with hips and a head was found", named()))?;
    let recording = Recording::read(&options.tracking)?;

    let mut stage = Stage::new(&model, BackendChoice::Cpu, WorldConfig::default())?;
    stage.hold_still();
    options.following.prepare(stage.avatar(), &recording).with_context(|| options.tracking.display().to_string())?;
    stage.advance(0.0)?;
    let mut motion = Motion::new(&model, hips, &stage.bones()?);
    for (dt, frame) in recording.steps().progress_with(terminal::progress("solving", recording.steps().len())) {
        stage.avatar().set_tracking(frame);
        stage.advance(dt)?;
        motion.push(&stage.bones()?);
    }
    let frame_time = Some(recording.duration() / (recording.steps().len() - 1) as f32).filter(|&time| time >= 1e-6);
    files::write(&options.out, motion.to_text(frame_time.unwrap_or(1.0 / 60.0), unit)?.as_bytes())
}

/// With the metres in a length of the output.
fn skeleton(options: &Options) -> Result<(Model, f32)> {
    const CENTIMETRE: f32 = 0.01;
    let load = |unit: Option<f32>| {
        files::model_with(&options.skeleton, |load| load.bvh.metres_per_unit = unit.or(load.bvh.metres_per_unit))
    };
    let model = load(options.unit)?;
    files::show_warnings(&model, &options.skeleton);
    if let Some(unit) = options.unit {
        return Ok((model, unit));
    }
    // A BVH's size shows which unit it was read in. Any other file is as large either way.
    let size = |model: &Model| -> f32 {
        let limbs = model.bones().iter().filter(|bone| bone.parent.is_some());
        limbs.map(|bone| glam::Vec3::from(bone.rest.translation).length()).sum()
    };
    let ratio = size(&model) / size(&load(Some(CENTIMETRE))?);
    Ok((model, if ratio.is_normal() { ratio * CENTIMETRE } else { CENTIMETRE }))
}
