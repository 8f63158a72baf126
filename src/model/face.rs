//! Mixes gaze, blinks, face tracking and speech into a model's expression and morph weights.
//!
//! The expressions and morphs that play each role are found by name at load, so that a frame uses only indices.

use std::collections::HashMap;

use super::ModelData;
use crate::blend::{
    ArkitMap, BlendShapeWeights, Expression, EyeAngles, EyeRig, MaterialBinds, Presets, add_weights, shape,
};
use crate::lipsync::{Mouth, Viseme, VisemeWeights};
use crate::math::Space;
use crate::skeleton::{HumanBone, Rig, Side};

/// Which of a model's expressions, morphs and materials each facial feature drives.
#[derive(Debug)]
pub(crate) struct FaceRig {
    pub presets: Presets,
    pub arkit: ArkitMap,
    pub eyes: EyeRig,
    pub mouth: Mouth,
    pub tints: MaterialBinds,
    /// The hash of each expression's name, by which packets identify it.
    pub name_hashes: Vec<u16>,
}

/// The procedural inputs to a face, which are added to the weights that the host and the animation set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FaceSignals {
    pub visemes: VisemeWeights,
    /// How far an automatic blink has closed the lids, from 0 to 1.
    pub blink: f32,
    /// How far speech has raised the brows, from 0 to 1.
    pub brows: f32,
    pub look: Option<EyeAngles>,
}

/// The results of [`FaceRig::mix`] that apply to bones and not to morphs.
pub(crate) struct FaceBones {
    /// The radians by which to open the jaw.
    pub jaw_angle: f32,
    /// The fraction of the eye bones' rotation that the expressions' overrides allow, from 0 to 1.
    pub gaze_weight: f32,
}

impl ModelData {
    /// Warns if speech cannot move the mouth, or if two expressions' names have the same hash.
    pub(super) fn warn_about_face(&mut self, rig: &Rig) {
        /// A model with fewer morphs than the five vowels was not made to talk.
        const MIN_MORPHS_TO_TALK: usize = 5;
        let face = FaceRig::new(self, Space::Gltf);
        let can_talk =
            face.mouth.has_morphs() || face.presets.vowels.iter().any(Option::is_some) || rig.map.has(HumanBone::Jaw);
        if !can_talk && rig.humanoid.is_some() && self.geometry.morphs.len() >= MIN_MORPHS_TO_TALK {
            self.warnings.add("its mouth will not move: name its morphs aa, ih, ou, ee and oh, or as visemes or ARKit's shapes are named");
        }
        let mut first_name_by_hash = HashMap::new();
        for (expression, hash) in self.expressions.iter().zip(face.name_hashes) {
            let name = &expression.name;
            let first = *first_name_by_hash.entry(hash).or_insert(name);
            if first != name {
                self.warnings.add(format_args!(
                    "packets cannot tell the expression {name:?} from {first:?}, and show that one; rename either"
                ));
            }
        }
    }
}

impl FaceRig {
    /// Adds gaze, blinks, face tracking and speech to the weights in `expressions` and `morphs`, and then adds the
    /// expressions' binds to `morphs`.
    ///
    /// `definitions` are the model's expressions. `tracked` holds the 52 ARKit shapes if the face is tracked, and then
    /// replaces the automatic blink and brows.
    pub fn mix(
        &self,
        definitions: &[Expression],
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
        let visemes = self.combine_visemes(&shapes, signals.visemes);
        if shapes != [0.0; 52] {
            self.arkit.add(&shapes, expressions, morphs);
        }
        add_weights(expressions, self.presets.vowels, self.mouth.vowel_expressions(&visemes));
        let [mouth_freedom, _, gaze_freedom] = self.presets.apply(definitions, expressions, morphs);
        self.mouth.add_morphs(&visemes, mouth_freedom, morphs);
        FaceBones { jaw_angle: self.mouth.jaw_angle(&visemes) * mouth_freedom, gaze_weight: gaze_freedom }
    }

    /// Combines the visemes of speech with the mouth's tracked ARKit `shapes`.
    fn combine_visemes(&self, shapes: &[f32; 52], mut visemes: VisemeWeights) -> VisemeWeights {
        if self.arkit.has(shape::JAW_OPEN) {
            // The tracked jaw already opens the mouth, so speech is scaled down to the rest. Viseme 0 is silence.
            for weight in &mut visemes.0[1..] {
                *weight *= 1.0 - shapes[shape::JAW_OPEN];
            }
        } else {
            // The model has no ARKit jaw, so the tracked mouth is shown through the nearest visemes.
            for (viseme, shape) in
                [(Viseme::Aa, shape::JAW_OPEN), (Viseme::Oh, shape::FUNNEL), (Viseme::Ou, shape::PUCKER)]
            {
                visemes.0[viseme as usize] = visemes[viseme].max(shapes[shape]);
            }
        }
        visemes
    }

    /// Finds the face's expressions and morphs by name. `data` must already be in `space`.
    pub fn new(data: &ModelData, space: Space) -> Self {
        let expressions = &data.expressions;
        let morphs = &data.geometry.morphs;
        let presets = Presets::new(expressions);
        let arkit = ArkitMap::new(expressions, morphs);
        let mouth = Mouth::new(morphs, presets.vowels.iter().any(Option::is_some), |shape| arkit.morphs_of(shape));
        let hashes = expressions.iter().map(|expression| crate::replication::name_hash(&expression.name)).collect();
        let has_eye_bones = Side::BOTH.map(|side| data.humanoid.is_some_and(|map| map.has(side.eye())));
        let eyes = EyeRig::new(data.look_at, has_eye_bones, &presets, &arkit);
        Self {
            name_hashes: hashes,
            presets,
            arkit,
            eyes,
            mouth,
            tints: MaterialBinds::new(expressions, &data.materials, space.to_host().flips_v),
        }
    }
}

#[cfg(feature = "meshopt")]
impl ModelData {
    /// For each morph, whether it is on at rest, or is used by a vowel or a blink. Simplifying favours those.
    pub fn essential_morphs(&self) -> Vec<bool> {
        // Turn on both blinks and every vowel by each route that a frame has, and see which morphs get a weight.
        let face = FaceRig::new(self, Space::Gltf);
        let mut expression_weights = vec![0.0; self.expressions.len()];
        let mut morph_weights = vec![0.0; self.geometry.morphs.len()];

        let mut shapes = [0.0; 52];
        shapes[shape::BLINK..][..2].fill(1.0);
        face.arkit.add(&shapes, &mut expression_weights, &mut morph_weights);

        for &preset in face.presets.vowels.iter().chain(&face.presets.blinks).flatten() {
            expression_weights[preset] = 1.0;
        }
        for (expression, weight) in self.expressions.iter().zip(expression_weights) {
            if weight > 0.0 {
                for bind in &expression.morphs {
                    morph_weights[bind.morph as usize] = 1.0;
                }
            }
        }

        // The vowels are the last visemes, from `Aa` on.
        let vowels = VisemeWeights(Viseme::ALL.map(|viseme| f32::from(viseme as usize >= Viseme::Aa as usize)));
        face.mouth.add_morphs(&vowels, 1.0, &mut morph_weights);

        let morphs = self.geometry.morphs.iter().zip(morph_weights);
        morphs.map(|(morph, weight)| weight != 0.0 || morph.default_weight != 0.0).collect()
    }
}

/// Converts the visemes to a mix of VRM's five vowels: `aa`, `ih`, `ou`, `ee` and `oh`.
impl From<&VisemeWeights> for BlendShapeWeights {
    fn from(visemes: &VisemeWeights) -> Self {
        let mut weights = Self::new();
        for (name, weight) in ["aa", "ih", "ou", "ee", "oh"].into_iter().zip(visemes.vowels()) {
            weights.set(name, weight);
        }
        weights
    }
}
