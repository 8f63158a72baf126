//! The humanoid map that a file declares.

use serde_json::Value;

use crate::import::json::Loose;
use crate::model::Warnings;
use crate::skeleton::{HumanBone, HumanoidMap};

/// `None` if it names no bone, so that one can be guessed.
pub(super) fn read_v0(json: &Value, nodes: usize, warnings: &mut Warnings) -> Option<HumanoidMap> {
    let entries = json["humanBones"].list().iter().map(|entry| (entry["bone"].text(), &entry["node"]));
    read(entries, true, nodes, warnings)
}

/// `None` if it names no bone.
pub(super) fn read_v1(json: &Value, nodes: usize, warnings: &mut Warnings) -> Option<HumanoidMap> {
    let entries = || json["humanBones"].members().map(|(name, entry)| (name.as_str(), &entry["node"]));
    // Some 1.0-beta files keep the old names.
    read(entries(), entries().any(|entry| entry.0.ends_with("ThumbIntermediate")), nodes, warnings)
}

fn read<'a>(
    entries: impl Iterator<Item = (&'a str, &'a Value)>,
    old_thumbs: bool,
    nodes: usize,
    warnings: &mut Warnings,
) -> Option<HumanoidMap> {
    let mut map = HumanoidMap::default();
    for (name, node) in entries {
        let name = match old_thumbs {
            true => name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal"),
            false => name.to_owned(),
        };
        let Some(human) = HumanBone::from_name(&name).filter(|&human| !map.has(human)) else { continue };
        match node.index_below(nodes) {
            Some(node) if map.entries().any(|entry| entry.1 == node) => {
                warnings.add(format_args!("node {node} is two human bones, so {} is left out", human.name()));
            }
            None if node.as_u64().is_some() => {
                warnings.add(format_args!("{} is node {node}, which is absent", human.name()))
            }
            node => map.0[human] = node,
        }
    }
    Some(map).filter(|map| map.entries().next().is_some())
}
