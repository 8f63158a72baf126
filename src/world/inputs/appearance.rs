//! Converts between an avatar's mesh, morph and expression settings and an `Appearance`, which replicates them by
//! hashes of their names.

use std::collections::HashMap;

use super::face::FaceInput;
use crate::error::{Result, ensure};
use crate::math::saturate;
use crate::mesh::Morph;
use crate::model::Model;
use crate::replication::{Appearance, MAX_APPEARANCE_ENTRIES, name_keys};

/// The name keys of a model's meshes, morphs and expressions, in that order.
fn keys(model: &Model) -> [Vec<u32>; 3] {
    [
        name_keys(model.meshes().iter().map(|mesh| mesh.name.as_str())).collect(),
        name_keys(model.morphs().iter().map(|morph| morph.name.as_str())).collect(),
        name_keys(model.expressions().iter().map(|expression| expression.name.as_str())).collect(),
    ]
}

/// Returns the key and weight of each item whose weight differs from its default. `weights` gives each item's weight
/// and default, and `what` names the items in the error for too many.
fn non_default_entries(
    keys: Vec<u32>,
    weights: impl Iterator<Item = (f32, f32)>,
    what: &str,
) -> Result<Vec<(u32, f32)>> {
    let entries = keys.into_iter().zip(weights).filter(|(_, (weight, default))| weight != default);
    let entries: Vec<_> = entries.map(|(key, (weight, _))| (key, weight)).collect();
    let count = entries.len();
    ensure!(
        count <= MAX_APPEARANCE_ENTRIES,
        InvalidArgument,
        "{count} {what} are set, but an appearance holds {MAX_APPEARANCE_ENTRIES}"
    );
    Ok(entries)
}

/// For each key, the weight that `list` gives it, if any.
fn weights_by_key(keys: Vec<u32>, list: &[(u32, f32)]) -> impl Iterator<Item = Option<f32>> {
    let weights: HashMap<u32, f32> = list.iter().copied().collect();
    keys.into_iter().map(move |key| weights.get(&key).copied())
}

pub(super) fn appearance_of(face: &FaceInput, model: &Model) -> Result<Appearance> {
    let [meshes, morphs, expressions] = keys(model);
    let defaults = model.morphs().iter().map(|morph| morph.default_weight);
    Ok(Appearance {
        epoch: face.appearance_epoch,
        revision: face.appearance_revision as u32,
        meshes: non_default_entries(
            meshes,
            face.shown_meshes.iter().map(|&is_shown| (is_shown.into(), 1.0)),
            "meshes",
        )?,
        morphs: non_default_entries(morphs, face.morphs.iter().copied().zip(defaults), "morphs")?,
        expressions: non_default_entries(
            expressions,
            face.expressions.iter().map(|&weight| (weight, 0.0)),
            "expressions",
        )?,
    })
}

/// Sets every mesh, morph and expression. Those that the appearance does not name return to the model's defaults.
pub(super) fn apply_appearance(appearance: &Appearance, model: &Model, face: &mut FaceInput) {
    let [meshes, morphs, expressions] = keys(model);
    let shown_meshes: Vec<bool> =
        weights_by_key(meshes, &appearance.meshes).map(|weight| weight != Some(0.0)).collect();
    face.mesh_revision += u64::from(shown_meshes != face.shown_meshes);
    face.shown_meshes = shown_meshes;
    let morphs = weights_by_key(morphs, &appearance.morphs).zip(model.morphs());
    face.morphs = morphs.map(|(weight, morph)| weight.map_or(morph.default_weight, Morph::usable_weight)).collect();
    face.expressions =
        weights_by_key(expressions, &appearance.expressions).map(|weight| weight.map_or(0.0, saturate)).collect();
}
