//! The flags that override what a load would guess. They hold for every file that a command reads.

use std::collections::BTreeSet;
use std::sync::{Mutex, OnceLock};

use aether_avatar::{BvhOptions, BvhRest, HumanBone, Model, RootPositions, UpAxis};
use anyhow::{Context, Result, bail};

static OVERRIDES: OnceLock<Overrides> = OnceLock::new();
/// The nodes that `--bone` names and that some file has had.
static FOUND_NODES: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Overriding what a load guesses")]
pub struct Overrides {
    /// The node that plays a human bone, in any file that has a node of this name, such as leftHand=wrist.L
    #[arg(long, global = true, value_name = "BONE=NODE", value_parser = bone)]
    bone: Vec<(HumanBone, String)>,
    /// A BVH's up axis
    #[arg(long, global = true, value_name = "x|y|z|-x|-y|-z", value_parser = axis, allow_hyphen_values = true)]
    bvh_up: Option<UpAxis>,
    /// A BVH's length unit: mm, cm, m, in, or a number of metres
    #[arg(long, global = true, value_name = "UNIT", value_parser = metres)]
    bvh_unit: Option<f32>,
    /// What a BVH's root positions do to its offset
    #[arg(long, global = true, value_name = "replace|add", value_parser = root_positions)]
    bvh_root: Option<RootPositions>,
    /// The pose in which a BVH's body stands: its offsets, or a frame's number, from 0
    #[arg(long, global = true, value_name = "offsets|FRAME", value_parser = rest)]
    bvh_rest: Option<BvhRest>,
    /// Leave a BVH's body where it is, although it is never on the floor
    #[arg(long, global = true)]
    bvh_keep_height: bool,
}

impl Overrides {
    /// Makes them hold from now on.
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

    /// Those of the bones that a model has nodes for.
    pub fn human_bones(&self, model: &Model) -> Vec<(HumanBone, Option<u32>)> {
        let node = |name: &str| model.bones().iter().position(|bone| bone.name == name);
        let found = self.bone.iter().filter(|(_, name)| node(name).is_some());
        FOUND_NODES.lock().unwrap().extend(found.clone().map(|(_, name)| name.clone()));
        found.map(|(human, name)| (*human, node(name).map(|node| node as u32))).collect()
    }

    /// For when every file has been read.
    pub fn warn_of_unused(&self) {
        for (_, name) in self.bone.iter().filter(|(_, name)| !FOUND_NODES.lock().unwrap().contains(name)) {
            crate::terminal::note(format_args!("warning: --bone did nothing: no file has a node named {name:?}"));
        }
    }
}

fn bone(text: &str) -> Result<(HumanBone, String)> {
    let (human, node) = text.split_once('=').context("give a human bone and a node, such as leftHand=wrist.L")?;
    let human = HumanBone::from_name(human).context("human bones have VRM 1.0's names, such as leftUpperArm")?;
    Ok((human, node.to_owned()))
}

fn axis(text: &str) -> Result<UpAxis> {
    let axes = [UpAxis::X, UpAxis::Y, UpAxis::Z, UpAxis::NegativeX, UpAxis::NegativeY, UpAxis::NegativeZ];
    axes.into_iter().find(|axis| axis.to_string().eq_ignore_ascii_case(text)).context("give x, y, z, -x, -y or -z")
}

pub fn metres(unit: &str) -> Result<f32> {
    let named = [("mm", 0.001), ("cm", 0.01), ("m", 1.0), ("in", 0.0254)].into_iter().find(|entry| entry.0 == unit);
    let metres = named.map(|entry| entry.1).or_else(|| unit.parse().ok());
    metres.filter(|metres| (1e-4..=10.0).contains(metres)).context("give mm, cm, m, in, or from 0.0001 to 10 metres")
}

fn root_positions(text: &str) -> Result<RootPositions> {
    match text {
        "replace" => Ok(RootPositions::ReplaceOffset),
        "add" => Ok(RootPositions::AddToOffset),
        _ => bail!("give replace or add"),
    }
}

fn rest(text: &str) -> Result<BvhRest> {
    if text == "offsets" {
        Ok(BvhRest::Offsets)
    } else {
        text.parse().map(BvhRest::Frame).context("give offsets, or a frame's number")
    }
}
