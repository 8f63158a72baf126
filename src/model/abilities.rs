//! What a model's face can do and where its viewpoint is, for the tool's reports.

use super::Model;
use crate::skeleton::HumanBone;

/// A summary of a model's features. `talks`, `blinks` and `looks` are words for a report, such as "morphs", or `None`
/// if the model cannot do that.
pub struct Abilities {
    /// What speech moves.
    pub talks: Option<&'static str>,
    /// What closes the eyes.
    pub blinks: Option<&'static str>,
    /// What turns the eyes.
    pub looks: Option<&'static str>,
    /// The eyes' height above the soles, in metres. For a model that is not a humanoid, its longest side.
    pub height: f32,
    /// A humanoid's viewpoint in its T-pose, in glTF's space, and whether that viewpoint was guessed.
    pub viewpoint: Option<([f32; 3], bool)>,
}

impl Abilities {
    /// Inspects a model by the same rules that a frame uses to animate it.
    pub fn of(model: &Model) -> Self {
        let face = &model.prepared.face;
        let rig = &model.prepared.rig;
        let has_vowels = face.presets.vowels.iter().any(Option::is_some);
        let has_jaw = rig.humanoid.is_some() && rig.map.has(HumanBone::Jaw);
        let talks = if face.mouth.has_morphs() {
            Some("morphs")
        } else if has_vowels {
            Some("expressions")
        } else if has_jaw {
            Some("its jaw bone")
        } else {
            None
        };
        let viewpoint = rig.humanoid.as_ref().map(|humanoid| {
            let position = humanoid.positions[HumanBone::Head] + humanoid.view;
            (position.into(), humanoid.is_view_guessed)
        });
        Self {
            talks,
            blinks: face.eyes.means_of_blinking(),
            looks: face.eyes.means_of_looking(),
            height: model.prepared.measurements.height,
            viewpoint,
        }
    }
}
