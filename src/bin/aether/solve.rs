//! `aether solve`.

use std::path::PathBuf;

use aether_avatar::{HumanBone, WorldConfig};
use anyhow::{Context, Result};
use indicatif::ProgressIterator;

use crate::bvh::Motion;
use crate::stage::{BackendChoice, Stage};
use crate::tracking::{Following, Recording};
use crate::{files, terminal};

/// The metres in a length of a BVH, as the library reads it.
const CENTIMETRE: f32 = 0.01;

#[derive(clap::Args)]
pub struct Options {
    /// A model, or a BVH whose first frame is its T-pose
    skeleton: PathBuf,
    /// Recorded trackers in metres, one JSON object a line
    #[arg(long, value_name = "FILE")]
    tracking: PathBuf,
    #[command(flatten)]
    following: Following,
    /// The length unit of the BVH files, in and out: mm, cm, m, in, or a number of metres
    #[arg(long, default_value = "cm", value_parser = metres)]
    unit: f32,
    /// The .bvh file to write, with a frame for each line
    #[arg(long, value_name = "FILE", value_parser = files::ending_in("bvh"))]
    out: PathBuf,
}

fn metres(unit: &str) -> Result<f32> {
    let named =
        [("mm", 0.001), ("cm", CENTIMETRE), ("m", 1.0), ("in", 0.0254)].into_iter().find(|entry| entry.0 == unit);
    let metres = named.map(|entry| entry.1).or_else(|| unit.parse().ok());
    metres.filter(|metres| (1e-4..=10.0).contains(metres)).context("give mm, cm, m, in, or from 0.0001 to 10 metres")
}

pub fn run(options: &Options) -> Result<()> {
    let mut model = files::model(&options.skeleton)?;
    let named = || options.skeleton.display().to_string();
    if options.unit != CENTIMETRE
        && files::read(&options.skeleton)?.windows(9).take(64).any(|word| word.eq_ignore_ascii_case(b"HIERARCHY"))
    {
        let mut bones = model.bones().to_vec();
        bones.iter_mut().for_each(|bone| {
            bone.rest.translation = bone.rest.translation.map(|length| length * options.unit / CENTIMETRE)
        });
        model = aether_avatar::Model::from_arrays(&bones, &[], &[], &Default::default()).with_context(named)?;
    }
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
    files::write(&options.out, motion.to_text(frame_time.unwrap_or(1.0 / 60.0), options.unit)?.as_bytes())
}
