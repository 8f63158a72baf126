//! The flags that override what a load would guess. They apply to every file that a command reads.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use aether_avatar::{BvhOptions, BvhRest, HumanBone, Model, RootPositions, UpAxis};
use anyhow::{Context, Result, bail};

use crate::{parse, terminal};

static OVERRIDES: OnceLock<LoadOverrides> = OnceLock::new();
/// The node names from `--bone` that have been found in any file so far.
static FOUND_NODES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Overriding what a load guesses")]
pub struct LoadOverrides {
    /// The node that plays a human bone, in any file that has a node of this name, such as leftHand=wrist.L
    #[arg(long, global = true, value_name = "BONE=NODE", value_parser = parse_bone)]
    bone: Vec<(HumanBone, String)>,
    /// A BVH's up axis
    #[arg(long, global = true, value_name = "x|y|z|-x|-y|-z", value_parser = parse_axis, allow_hyphen_values = true)]
    bvh_up: Option<UpAxis>,
    /// A BVH's length unit: mm, cm, m, in, or a number of metres
    #[arg(long, global = true, value_name = "UNIT", value_parser = parse::length_unit)]
    bvh_unit: Option<f32>,
    /// What a BVH's root positions do to its offset
    #[arg(long, global = true, value_name = "replace|add", value_parser = parse_root_positions)]
    bvh_root: Option<RootPositions>,
    /// The pose in which a BVH's body stands: its offsets, or a frame's number, from 0
    #[arg(long, global = true, value_name = "offsets|FRAME", value_parser = parse_rest)]
    bvh_rest: Option<BvhRest>,
    /// Leave a BVH's body where it is, although it is never on the floor
    #[arg(long, global = true)]
    bvh_keep_height: bool,
}

impl LoadOverrides {
    /// Makes these the overrides that [`Self::get`] returns. It must be called before any file is loaded.
    pub fn install(self) {
        OVERRIDES.get_or_init(|| self);
    }

    pub fn get() -> &'static Self {
        OVERRIDES.get_or_init(Self::default)
    }

    pub fn bvh(&self) -> BvhOptions {
        let mut options = BvhOptions::default();
        options.up = self.bvh_up;
        options.metres_per_unit = self.bvh_unit;
        options.root_positions = self.bvh_root;
        options.rest = self.bvh_rest;
        options.keeps_height = self.bvh_keep_height;
        options
    }

    /// The `--bone` pairs whose nodes `model` has, each as a human bone and its node's index.
    pub fn human_bones(&self, model: &Model) -> Vec<(HumanBone, Option<u32>)> {
        let mut human_bones = Vec::new();
        for (human, name) in &self.bone {
            if let Some(node) = model.bones().iter().position(|bone| bone.name == *name) {
                FOUND_NODES.lock().unwrap().insert(name.clone());
                human_bones.push((*human, Some(node as u32)));
            }
        }
        human_bones
    }

    /// Warns of each `--bone` whose node was in no file. Call it after every file has been read.
    pub fn warn_of_unused_bones(&self) {
        for (_, name) in self.bone.iter().filter(|(_, name)| !FOUND_NODES.lock().unwrap().contains(name)) {
            terminal::note(format_args!("warning: --bone did nothing: no file has a node named {name:?}"));
        }
    }
}

fn parse_bone(text: &str) -> Result<(HumanBone, String)> {
    let (human, node) = text.split_once('=').context("give a human bone and a node, such as leftHand=wrist.L")?;
    let human = HumanBone::from_name(human).context("human bones have VRM 1.0's names, such as leftUpperArm")?;
    Ok((human, node.to_owned()))
}

fn parse_axis(text: &str) -> Result<UpAxis> {
    let axes = [UpAxis::X, UpAxis::Y, UpAxis::Z, UpAxis::NegativeX, UpAxis::NegativeY, UpAxis::NegativeZ];
    axes.into_iter().find(|axis| axis.to_string().eq_ignore_ascii_case(text)).context("give x, y, z, -x, -y or -z")
}

fn parse_root_positions(text: &str) -> Result<RootPositions> {
    match text {
        "replace" => Ok(RootPositions::ReplaceOffset),
        "add" => Ok(RootPositions::AddToOffset),
        _ => bail!("give replace or add"),
    }
}

fn parse_rest(text: &str) -> Result<BvhRest> {
    if text == "offsets" {
        Ok(BvhRest::Offsets)
    } else {
        text.parse().map(BvhRest::Frame).context("give offsets, or a frame's number")
    }
}
