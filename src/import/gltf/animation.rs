//! glTF animations, as clips.

use std::collections::HashSet;

use gltf::json::Index;
use serde_json::Value;

use super::accessor::{FLOAT, FLOAT_OR_SMALL};
use super::{Document, Scene, item};
use crate::animation::{Clip, Interpolation, Target};
use crate::error::{Result, error};
use crate::import::json::Loose;
use crate::model::short_name;

/// `meaning` may drop a track, or take a translation's X as an expression's weight.
pub(in crate::import) fn read(
    document: &Document<'_>,
    scene: &mut Scene,
    meaning: impl Fn(Target) -> Option<Target>,
) -> Result<()> {
    for (index, json) in document.json["animations"].list().iter().enumerate() {
        let mut clip = Clip { name: short_name(json["name"].text()), ..Clip::default() };
        let mut animated = HashSet::new();
        for (number, channel) in json["channels"].list().iter().enumerate() {
            let user = format!("channel {number} of animation {index}");
            let Some(target) = target(&channel["target"], document, scene, &user)?.and_then(&meaning) else { continue };
            if !animated.insert(target.clone()) {
                scene.data.warnings.add(format_args!("{user} repeats an earlier channel's target, and is left out"));
                continue;
            }
            let sampler = channel["sampler"].index_below(usize::MAX).unwrap_or(u32::MAX) as usize;
            let sampler = item(json["samplers"].list(), sampler, "sampler", format_args!("the curve of {user}"))?;
            let interpolation = match sampler["interpolation"].text() {
                "STEP" => Interpolation::Step,
                "CUBICSPLINE" => Interpolation::Cubic,
                _ => Interpolation::Linear,
            };
            let [times, values] = keys(document, sampler, &target, &user)?;
            if times.is_empty() || values.len() != times.len() * interpolation.values_per_key() * target.width() {
                scene
                    .data
                    .warnings
                    .add(format_args!("{user} has no keys, or values that do not fit them, and is left out"));
                continue;
            }
            // Twice, since the clip's numbers grow by doubling.
            document.allowance.spend(times.len() + values.len(), 2 * size_of::<f32>(), &user)?;
            clip.push(target, interpolation, &times, &values);
        }
        scene.data.clips.push(clip);
    }
    Ok(())
}

/// `None` for what nothing here can show: a pointer to a material, or the weights of a mesh that is not drawn.
fn target(json: &Value, document: &Document<'_>, scene: &Scene, user: &str) -> Result<Option<Target>> {
    let Some(node) = json["node"].index_below(usize::MAX) else { return Ok(None) };
    item(&document.nodes, node as usize, "node", format_args!("the target of {user}"))?;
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

/// Times and values.
fn keys(document: &Document<'_>, sampler: &Value, target: &Target, user: &str) -> Result<[Vec<f32>; 2]> {
    let open = |key: &str, width: usize, components| {
        let index = sampler[key].index_below(usize::MAX).ok_or_else(|| error!(InvalidData, "{user} has no {key}"))?;
        document.accessor(Index::new(index), format_args!("{key} of {user}"), &[width], components)
    };
    let values = match target {
        Target::Translation(_) | Target::Scale(_) => open("output", 3, FLOAT)?.read::<f32, 3>()?.into_flattened(),
        Target::Rotation(_) | Target::Gaze => open("output", 4, FLOAT_OR_SMALL)?.read::<f32, 4>()?.into_flattened(),
        Target::Morphs(_) => open("output", 1, FLOAT_OR_SMALL)?.read::<f32, 1>()?.into_flattened(),
        Target::Expression(_) => open("output", 3, FLOAT)?.read::<f32, 1>()?.into_flattened(),
    };
    Ok([open("input", 1, FLOAT)?.read::<f32, 1>()?.into_flattened(), values])
}
