//! The setters for an avatar's face and meshes.

use super::appearance::{appearance_of, apply_appearance};
use super::avatar_inputs::{AvatarInputs, item_mut, store_counting_change};
use super::face::Gaze;
use crate::blend::FaceTracker;
use crate::error::{Error, ensure};
use crate::lipsync::{FeedPlayer, VisemeWeights, Voice};
use crate::math::{are_bounded, saturate};
use crate::mesh::Morph;
#[cfg(doc)]
use crate::model::Model;
use crate::replication::Appearance;

/// The face and the meshes.
impl AvatarInputs {
    /// Sets the weight of one of [`Model::expressions`], clamped to 0..=1. NaN counts as 0.
    ///
    /// # Errors
    /// The model has no such expression.
    pub fn set_expression(&mut self, index: usize, weight: f32) -> Result<(), Error> {
        let changes =
            store_counting_change(item_mut(&mut self.face.expressions, index, "expression")?, saturate(weight));
        self.raise_appearance_revision(changes);
        Ok(())
    }

    /// Sets the weight of one of [`Model::morphs`], in place of its default. Expressions and visemes add to it,
    /// and a clip that animates it replaces it.
    ///
    /// It is clamped to -100..=100, and NaN counts as 0.
    ///
    /// # Errors
    /// The model has no such morph.
    pub fn set_morph(&mut self, index: usize, weight: f32) -> Result<(), Error> {
        let changes =
            store_counting_change(item_mut(&mut self.face.morphs, index, "morph")?, Morph::usable_weight(weight));
        self.raise_appearance_revision(changes);
        Ok(())
    }

    /// Switches one of [`Model::meshes`] on or off. A mesh that is off is not skinned, so its submeshes must not be
    /// drawn.
    ///
    /// # Errors
    /// The model has no such mesh.
    pub fn set_mesh_shown(&mut self, index: usize, shown: bool) -> Result<(), Error> {
        let changes = store_counting_change(item_mut(&mut self.face.shown_meshes, index, "mesh")?, shown);
        self.face.mesh_revision += changes;
        self.raise_appearance_revision(changes);
        Ok(())
    }

    /// A number that changes whenever a mesh, a morph, an expression or the model does. Send an appearance when it
    /// changes.
    pub fn appearance_revision(&self) -> u64 {
        self.face.appearance_revision
    }

    /// Writes the avatar's meshes, morphs and expressions as a message for its remote copies. The message takes 20
    /// bytes, and 6 for each item that differs from the model's default. Send it reliably, when it changes and to
    /// whoever joins.
    ///
    /// # Errors
    /// More than 65,535 of one kind are set.
    pub fn write_appearance(&self) -> Result<Vec<u8>, Error> {
        Ok(appearance_of(&self.face, &self.model)?.to_bytes())
    }

    /// Sets all meshes, morphs and expressions, by name, from a message of [`Self::write_appearance`]. The message is
    /// applied again after a change of model. A message that is older than the last is ignored.
    ///
    /// # Errors
    /// The bytes are not an appearance, or are of a later version. Nothing changes.
    pub fn receive_appearance(&mut self, bytes: &[u8]) -> Result<(), Error> {
        let appearance = Appearance::from_bytes(bytes)?;
        if self.face.received.as_ref().is_none_or(|last| appearance.supersedes(last)) {
            apply_appearance(&appearance, &self.model, &mut self.face);
            self.face.received = Some(Box::new(appearance));
            self.raise_appearance_revision(1);
        }
        Ok(())
    }

    fn raise_appearance_revision(&mut self, changes: u64) {
        self.face.appearance_revision += changes;
        self.raise_face_revision(changes);
    }

    /// Sets a weight from 0 to 1 for each of [`ARKIT_SHAPES`](crate::ARKIT_SHAPES), which stops blinks and saccades
    /// until `None` is set. A model that lacks the shapes uses the blinks, gaze and vowels that it has.
    pub fn set_face_tracking(&mut self, weights: Option<&[f32; 52]>) {
        let changes = store_counting_change(&mut self.face.tracking, weights.map(|weights| weights.map(saturate)));
        self.raise_face_revision(changes);
    }

    /// As [`Self::set_face_tracking`], with the weights in the order in which a tracker gives them.
    ///
    /// # Errors
    /// There are more or fewer weights than that tracker gives. Nothing changes.
    pub fn set_face_tracker_weights(&mut self, tracker: FaceTracker, weights: &[f32]) -> Result<(), Error> {
        self.set_face_tracking(Some(&tracker.to_arkit(weights)?));
        Ok(())
    }

    fn raise_face_revision(&mut self, changes: u64) {
        self.face.revision += changes;
        self.revision += changes;
    }

    /// Sets the visemes that the mouth moves toward while the avatar has no voice.
    pub fn set_visemes(&mut self, weights: &VisemeWeights) {
        self.face.visemes = VisemeWeights(weights.0.map(saturate));
    }

    /// Makes the mouth follow what a voice hears from now on, or with `None`, the visemes that were set.
    pub fn set_voice(&mut self, voice: Option<&Voice>) {
        self.listen(voice.map(|voice| FeedPlayer::new(voice.feed.clone())));
    }

    /// Sets the listener that the mouth follows. A listener on the same feed as the current one is ignored, so that
    /// setting a voice in every frame loses no state.
    pub(crate) fn listen(&mut self, listener: Option<FeedPlayer>) {
        let is_same_feed =
            listener.as_ref().zip(self.face.voice.as_ref()).is_some_and(|(new, old)| new.shares_feed(old));
        if !is_same_feed {
            self.face.voice = listener;
        }
    }

    /// Sets where the avatar looks. The eyes turn as far as the model's author allows.
    ///
    /// # Errors
    /// A number is not finite.
    pub fn set_gaze(&mut self, gaze: Gaze) -> Result<(), Error> {
        let to_internal = self.model.space().to_internal();
        let (gaze, is_usable) = match gaze {
            Gaze::Ahead => (gaze, true),
            Gaze::Target(point) => (Gaze::Target(to_internal.point(point)), are_bounded(&point)),
            Gaze::Eyes(directions) => (
                Gaze::Eyes(directions.map(|direction| to_internal.direction(direction))),
                are_bounded(directions.as_flattened()),
            ),
        };
        ensure!(is_usable, InvalidArgument, "the gaze is NaN or huge");
        self.revision += store_counting_change(&mut self.face.gaze, gaze);
        Ok(())
    }
}
