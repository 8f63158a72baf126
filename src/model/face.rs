//! What a model's face can do, found once so that a frame uses only indices.

use std::collections::HashMap;

use super::ModelData;
use crate::blend::{ArkitMap, BlendShapeWeights, Expression, Eyes, Look, Presets, Tints, add_weights, shape};
use crate::lipsync::{Mouth, Viseme, VisemeWeights};
use crate::math::Space;
use crate::skeleton::{HumanBone, Rig, Side};

#[derive(Debug)]
pub(crate) struct FaceRig {
    pub presets: Presets,
    pub arkit: ArkitMap,
    pub eyes: Eyes,
    pub mouth: Mouth,
    pub tints: Tints,
    /// What packets call each expression.
    pub hashes: Vec<u16>,
}

/// What moves a face, beside the weights that the host and its animation choose.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FaceSignals {
    pub visemes: VisemeWeights,
    /// How far an automatic blink has closed the lids.
    pub blink: f32,
    /// How far speech has raised the brows.
    pub brows: f32,
    pub look: Option<Look>,
}

/// What a face's weights leave for its bones to do.
pub(crate) struct FaceBones {
    /// The radians by which to open the jaw.
    pub jaw: f32,
    /// The fraction of their turn that expressions allow the eyes.
    pub gaze_freedom: f32,
}

impl ModelData {
    pub(super) fn warn_about_face(&mut self, rig: &Rig) {
        /// A model with fewer morphs was not made to talk.
        const VOWELS: usize = 5;
        let face = FaceRig::new(self, Space::Gltf);
        let talks =
            face.mouth.has_morphs() || face.presets.vowels.iter().any(Option::is_some) || rig.map.has(HumanBone::Jaw);
        if !talks && rig.humanoid.is_some() && self.geometry.morphs.len() >= VOWELS {
            self.warnings.add("its mouth will not move: name its morphs aa, ih, ou, ee and oh, or as visemes or ARKit's shapes are named");
        }
        let mut by_hash = HashMap::new();
        for (expression, hash) in self.expressions.iter().zip(face.hashes) {
            let (first, name) = (*by_hash.entry(hash).or_insert(&expression.name), &expression.name);
            if first != name {
                self.warnings.add(format_args!(
                    "packets cannot tell the expression {name:?} from {first:?}, and show that one; rename either"
                ));
            }
        }
    }
}

impl FaceRig {
    /// Adds gaze, blinks, face tracking and speech to the chosen weights, and then the expressions to the morphs.
    pub fn mix(
        &self,
        list: &[Expression],
        signals: &FaceSignals,
        tracked: Option<&[f32; 52]>,
        expressions: &mut [f32],
        morphs: &mut [f32],
    ) -> FaceBones {
        let mut shapes = tracked.copied().unwrap_or([0.0; 52]);
        if tracked.is_none() {
            shapes[shape::BROWS_UP].fill(signals.brows);
        }
        if let Some(look) = &signals.look {
            self.eyes.add_look(look, expressions, &mut shapes);
        }
        self.eyes.add_blink(tracked.is_none().then_some(signals.blink), expressions, &mut shapes);
        let visemes = self.visemes_beside(&shapes, signals.visemes);
        if shapes != [0.0; 52] {
            self.arkit.add(&shapes, expressions, morphs);
        }
        add_weights(expressions, self.presets.vowels, self.mouth.vowel_expressions(&visemes));
        let [mouth_freedom, _, gaze_freedom] = self.presets.apply(list, expressions, morphs);
        self.mouth.add_morphs(&visemes, mouth_freedom, morphs);
        FaceBones { jaw: self.mouth.jaw(&visemes) * mouth_freedom, gaze_freedom }
    }

    /// The visemes to show together with tracked shapes.
    fn visemes_beside(&self, shapes: &[f32; 52], mut visemes: VisemeWeights) -> VisemeWeights {
        if self.arkit.has(shape::JAW_OPEN) {
            // Speech has what a tracked jaw leaves.
            for weight in &mut visemes.0[1..] {
                *weight *= 1.0 - shapes[shape::JAW_OPEN];
            }
        } else {
            for (viseme, shape) in
                [(Viseme::Aa, shape::JAW_OPEN), (Viseme::Oh, shape::FUNNEL), (Viseme::Ou, shape::PUCKER)]
            {
                visemes.0[viseme as usize] = visemes[viseme].max(shapes[shape]);
            }
        }
        visemes
    }

    /// `data` is already in `space`.
    pub fn new(data: &ModelData, space: Space) -> Self {
        let (expressions, morphs) = (&data.expressions, &data.geometry.morphs);
        let (presets, arkit) = (Presets::new(expressions), ArkitMap::new(expressions, morphs));
        let mouth = Mouth::new(morphs, presets.vowels.iter().any(Option::is_some), |shape| arkit.morphs_of(shape));
        let hashes = expressions.iter().map(|expression| crate::replication::name_hash(&expression.name)).collect();
        let has_eye_bones = Side::BOTH.map(|side| data.humanoid.is_some_and(|map| map.has(side.eye())));
        let eyes = Eyes::new(data.look_at, has_eye_bones, &presets, &arkit);
        Self {
            hashes,
            presets,
            arkit,
            eyes,
            mouth,
            tints: Tints::new(expressions, &data.materials, space.outward().flips_v),
        }
    }
}

#[cfg(feature = "meshopt")]
impl ModelData {
    /// For each morph, whether it is on at rest, speaks a vowel or blinks.
    pub fn essential_morphs(&self) -> Vec<bool> {
        let (rig, mut shapes) = (FaceRig::new(self, Space::Gltf), [0.0; 52]);
        let (mut expressions, mut morphs) = (vec![0.0; self.expressions.len()], vec![0.0; self.geometry.morphs.len()]);
        shapes[shape::BLINK..][..2].fill(1.0);
        rig.arkit.add(&shapes, &mut expressions, &mut morphs);
        rig.presets.vowels.iter().chain(&rig.presets.blinks).flatten().for_each(|&preset| expressions[preset] = 1.0);
        let binds =
            self.expressions.iter().zip(expressions).filter(|pair| pair.1 > 0.0).flat_map(|pair| &pair.0.morphs);
        binds.for_each(|bind| morphs[bind.morph as usize] = 1.0);
        rig.mouth.add_morphs(
            &VisemeWeights(Viseme::ALL.map(|viseme| f32::from(viseme as usize >= Viseme::Aa as usize))),
            1.0,
            &mut morphs,
        );
        morphs
            .into_iter()
            .zip(&self.geometry.morphs)
            .map(|(weight, morph)| weight != 0.0 || morph.default_weight != 0.0)
            .collect()
    }
}

/// The visemes as a mix of VRM's five vowels: `aa`, `ih`, `ou`, `ee` and `oh`.
impl From<&VisemeWeights> for BlendShapeWeights {
    fn from(visemes: &VisemeWeights) -> Self {
        let mut weights = Self::new();
        ["aa", "ih", "ou", "ee", "oh"]
            .into_iter()
            .zip(visemes.vowels())
            .for_each(|(name, weight)| weights.set(name, weight));
        weights
    }
}
