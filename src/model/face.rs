//! What a model's face can do, found once so that a frame uses only indices.

use super::ModelData;
use crate::blend::{ArkitMap, Presets, Tints};
use crate::lipsync::Mouth;
use crate::math::Space;

#[derive(Debug)]
pub(crate) struct FaceRig {
    pub presets: Presets,
    pub arkit: ArkitMap,
    pub mouth: Mouth,
    pub tints: Tints,
    /// What packets call each expression.
    pub hashes: Vec<u16>,
}

impl FaceRig {
    /// `data` is already in `space`.
    pub fn new(data: &ModelData, space: Space) -> Self {
        let (expressions, morphs) = (&data.expressions, &data.geometry.morphs);
        let (presets, arkit) = (Presets::new(expressions), ArkitMap::new(expressions, morphs));
        let mouth = Mouth::new(morphs, presets.vowels.iter().any(Option::is_some), |shape| arkit.morphs_of(shape));
        let hashes = expressions.iter().map(|expression| crate::replication::name_hash(&expression.name)).collect();
        Self { hashes, presets, arkit, mouth, tints: Tints::new(expressions, &data.materials, space.outward().flips_v) }
    }
}
