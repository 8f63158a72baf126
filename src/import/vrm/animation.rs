//! Reads `VRMC_vrm_animation`, which says what the channels of a VRMA file animate.

use std::collections::HashMap;

use serde_json::Value;

use crate::animation::Target;
use crate::import::json::LenientJson;
use crate::model::short_name;
use crate::skeleton::{HumanBone, HumanoidMap};

/// Returns a function that maps a glTF channel's target to the target that VRMA means, or to `None` to drop it.
///
/// It keeps the human bones' rotations and the hips' translation. The look-at node's rotation becomes the gaze, and an
/// expression node's translation becomes that expression's weight. Files made from motion capture also rotate the nodes
/// between human bones. Those channels are dropped, as other VRMA players ignore them.
pub(super) fn target_remapper(json: &Value, map: HumanoidMap, node_count: usize) -> impl Fn(Target) -> Option<Target> {
    let declared = ["custom", "preset"].into_iter().flat_map(|kind| json["expressions"][kind].members());
    let expression_by_node: HashMap<u32, String> =
        declared.filter_map(|(name, json)| Some((json["node"].index_below(node_count)?, short_name(name)))).collect();
    let gaze_node = json["lookAt"]["node"].index_below(node_count);
    move |target| match target {
        Target::Rotation(node) if gaze_node == Some(node) => Some(Target::Gaze),
        Target::Rotation(node) => map.entries().any(|(_, bone)| bone == node).then_some(target),
        Target::Translation(node) if map.get(HumanBone::Hips) == Some(node) => Some(target),
        Target::Translation(node) => expression_by_node.get(&node).cloned().map(Target::Expression),
        _ => None,
    }
}
