//! `VRMC_vrm_animation`: what the tracks of a VRMA file mean.

use std::collections::HashMap;

use serde_json::Value;

use crate::animation::Target;
use crate::import::json::Loose;
use crate::model::short_name;
use crate::skeleton::{HumanBone, HumanoidMap};

/// Keeps the human bones' rotations and the hips' translation, and reads expressions and gaze from their nodes.
///
/// Files made from motion capture also turn the nodes between human bones, which other players of VRMA ignore.
pub(super) fn meaning(json: &Value, map: HumanoidMap, nodes: usize) -> impl Fn(Target) -> Option<Target> {
    let named = ["custom", "preset"].into_iter().flat_map(|kind| json["expressions"][kind].members());
    let expressions: HashMap<u32, String> =
        named.filter_map(|(name, json)| Some((json["node"].index_below(nodes)?, short_name(name)))).collect();
    let gaze = json["lookAt"]["node"].index_below(nodes);
    move |target| match target {
        Target::Rotation(node) if gaze == Some(node) => Some(Target::Gaze),
        Target::Rotation(node) => map.entries().any(|entry| entry.1 == node).then_some(target),
        Target::Translation(node) if map.get(HumanBone::Hips) == Some(node) => Some(target),
        Target::Translation(node) => expressions.get(&node).cloned().map(Target::Expression),
        _ => None,
    }
}
