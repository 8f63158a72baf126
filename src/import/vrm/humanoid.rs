//! Reads the humanoid map that a VRM or VRMA file declares.

use serde_json::Value;

use crate::import::json::LenientJson;
use crate::model::Warnings;
use crate::skeleton::{HumanBone, HumanoidMap};

/// Returns `None` if the file names no bone, so that validation guesses the map.
pub(super) fn read_v0(json: &Value, node_count: usize, warnings: &mut Warnings) -> Option<HumanoidMap> {
    let entries = json["humanBones"].list().iter().map(|entry| (entry["bone"].text(), &entry["node"]));
    read(entries, true, node_count, warnings)
}

/// Returns `None` if the file names no bone, so that validation guesses the map.
pub(super) fn read_v1(json: &Value, node_count: usize, warnings: &mut Warnings) -> Option<HumanoidMap> {
    let entries = || json["humanBones"].members().map(|(name, entry)| (name.as_str(), &entry["node"]));
    // Some 1.0-beta files keep the thumb names of 0.x.
    let has_v0_thumb_names = entries().any(|(name, _)| name.ends_with("ThumbIntermediate"));
    read(entries(), has_v0_thumb_names, node_count, warnings)
}

/// Builds the map from pairs of a human bone's name and its node. Where a bone or a node repeats, the first pair wins.
fn read<'a>(
    entries: impl Iterator<Item = (&'a str, &'a Value)>,
    has_v0_thumb_names: bool,
    node_count: usize,
    warnings: &mut Warnings,
) -> Option<HumanoidMap> {
    let mut map = HumanoidMap::default();
    for (name, node) in entries {
        let name = if has_v0_thumb_names {
            name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal")
        } else {
            name.to_owned()
        };
        let Some(human) = HumanBone::from_name(&name).filter(|&human| !map.has(human)) else { continue };
        match node.index_below(node_count) {
            Some(node) if map.entries().any(|(_, bone)| bone == node) => {
                warnings.add(format_args!("node {node} is two human bones, so {} is left out", human.name()));
            }
            None if node.as_u64().is_some() => {
                warnings.add(format_args!("{} is node {node}, which is absent", human.name()))
            }
            node => map.0[human] = node,
        }
    }
    let has_bones = map.entries().next().is_some();
    has_bones.then_some(map)
}
