//! Reads glTF animations as clips.

use std::collections::HashSet;

use gltf::json::Index;
use serde_json::Value;

use super::accessor::{FLOAT, FLOAT_OR_QUANTIZED};
use super::{Document, Scene, item};
use crate::animation::{Clip, Interpolation, Target};
use crate::error::{Result, error};
use crate::import::json::LenientJson;
use crate::model::short_name;

/// Appends each animation to the scene's clips. A channel that repeats a target or has unusable keys is left out with
/// a warning.
///
/// `remap_target` may change a channel's target, or return `None` to leave the channel out. Where it changes a
/// translation to an expression, the translation's X is read as the weight.
pub(in crate::import) fn read(
    document: &Document<'_>,
    scene: &mut Scene,
    remap_target: impl Fn(Target) -> Option<Target>,
) -> Result<()> {
    for (index, json) in document.json["animations"].list().iter().enumerate() {
        let mut clip = Clip { name: short_name(json["name"].text()), ..Clip::default() };
        let mut animated_targets = HashSet::new();
        for (channel_index, channel) in json["channels"].list().iter().enumerate() {
            let channel_name = format!("channel {channel_index} of animation {index}");
            let file_target = read_target(&channel["target"], document, scene, &channel_name)?;
            let Some(target) = file_target.and_then(&remap_target) else { continue };
            if !animated_targets.insert(target.clone()) {
                scene
                    .data
                    .warnings
                    .add(format_args!("{channel_name} repeats an earlier channel's target, and is left out"));
                continue;
            }
            let sampler_index = channel["sampler"].any_index().unwrap_or(u32::MAX) as usize;
            let sampler =
                item(json["samplers"].list(), sampler_index, "sampler", format_args!("the curve of {channel_name}"))?;
            let interpolation = match sampler["interpolation"].text() {
                "STEP" => Interpolation::Step,
                "CUBICSPLINE" => Interpolation::Cubic,
                _ => Interpolation::Linear,
            };
            let [times, values] = read_keys(document, sampler, &target, &channel_name)?;
            if times.is_empty() || values.len() != times.len() * interpolation.values_per_key() * target.width() {
                scene
                    .data
                    .warnings
                    .add(format_args!("{channel_name} has no keys, or values that do not fit them, and is left out"));
                continue;
            }
            // Each number is charged twice, because the clip's vector grows by doubling.
            document.budget.spend(times.len() + values.len(), 2 * size_of::<f32>(), &channel_name)?;
            clip.push(target, interpolation, &times, &values);
        }
        scene.data.clips.push(clip);
    }
    Ok(())
}

/// Returns what a channel animates. `None` for what the library cannot play, such as a pointer to a material, or the
/// weights of a mesh that is not drawn.
fn read_target(json: &Value, document: &Document<'_>, scene: &Scene, channel_name: &str) -> Result<Option<Target>> {
    let Some(node) = json["node"].any_index() else { return Ok(None) };
    item(&document.nodes, node as usize, "node", format_args!("the target of {channel_name}"))?;
    Ok(match json["path"].text() {
        "translation" => Some(Target::Translation(node)),
        "rotation" => Some(Target::Rotation(node)),
        "scale" => Some(Target::Scale(node)),
        "weights" => {
            let morphs = scene.node_meshes[node as usize].map(|mesh| scene.data.geometry.meshes[mesh].morphs.clone());
            morphs.filter(|morphs| !morphs.is_empty()).map(Target::Morphs)
        }
        _ => None,
    })
}

/// Returns a sampler's key times, and its values with their components flattened.
fn read_keys(document: &Document<'_>, sampler: &Value, target: &Target, channel_name: &str) -> Result<[Vec<f32>; 2]> {
    let open = |key: &str, width: usize, components| {
        let index = sampler[key].any_index().ok_or_else(|| error!(InvalidData, "{channel_name} has no {key}"))?;
        document.accessor(Index::new(index), format_args!("{key} of {channel_name}"), &[width], components)
    };
    let values = match target {
        Target::Translation(_) | Target::Scale(_) => open("output", 3, FLOAT)?.read::<f32, 3>()?.into_flattened(),
        Target::Rotation(_) | Target::Gaze => open("output", 4, FLOAT_OR_QUANTIZED)?.read::<f32, 4>()?.into_flattened(),
        Target::Morphs(_) => open("output", 1, FLOAT_OR_QUANTIZED)?.read::<f32, 1>()?.into_flattened(),
        Target::Expression(_) => open("output", 3, FLOAT)?.read::<f32, 1>()?.into_flattened(),
    };
    let times = open("input", 1, FLOAT)?.read::<f32, 1>()?.into_flattened();
    Ok([times, values])
}
