//! What a model's face can do and where it sees from, for the tool's reports.

use super::Model;
use crate::skeleton::HumanBone;

/// Each of the first three names what does it, or is `None` if nothing does.
pub struct Abilities {
    /// What speech moves.
    pub talks: Option<&'static str>,
    /// What closes the eyes.
    pub blinks: Option<&'static str>,
    /// What turns the eyes.
    pub looks: Option<&'static str>,
    /// Of its eyes above its soles, or for a model that is no humanoid, its extent. In glTF's space.
    pub height: f32,
    /// Where a humanoid sees from in its T-pose, and whether that is a guess.
    pub viewpoint: Option<([f32; 3], bool)>,
}

impl Abilities {
    /// Finds them as a frame would.
    pub fn of(model: &Model) -> Self {
        let (face, rig) = (&model.0.face, &model.0.rig);
        let has_vowels = face.presets.vowels.iter().any(Option::is_some);
        let has_jaw = rig.humanoid.is_some() && rig.map.has(HumanBone::Jaw);
        let talks = [(face.mouth.has_morphs(), "morphs"), (has_vowels, "expressions"), (has_jaw, "its jaw bone")];
        let viewpoint = rig
            .humanoid
            .as_ref()
            .map(|humanoid| ((humanoid.positions[HumanBone::Head] + humanoid.view).into(), humanoid.is_view_guessed));
        Self {
            talks: talks.into_iter().find_map(|(has, means)| has.then_some(means)),
            blinks: face.eyes.means_of_blinking(),
            looks: face.eyes.means_of_looking(),
            height: model.0.figure.height,
            viewpoint,
        }
    }
}
