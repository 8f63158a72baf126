//! What the host has set for an avatar's face and meshes.

use crate::lipsync::{Listener, VisemeWeights};
use crate::model::Model;
use crate::replication::Appearance;

/// Where an avatar looks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Gaze {
    /// Straight on, or where its clip or its face tracking says.
    #[default]
    Ahead,
    /// At a point of the world.
    Target([f32; 3]),
    /// Along a direction for the left eye and one for the right, in the head's axes. There are then no saccades.
    Eyes([[f32; 3]; 2]),
}

/// In the library's space.
#[derive(Debug, Default)]
#[repr(C)]
pub(in crate::world) struct FaceInput {
    /// Rises when `expressions`, `morphs`, `shown_meshes` or `tracking` changes.
    pub revision: u64,
    /// Rises when `shown_meshes` does.
    pub mesh_revision: u64,
    pub gaze: Gaze,
    pub visemes: VisemeWeights,
    pub voice: Option<Listener>,
    pub tracking: Option<[f32; 52]>,
    pub expressions: Vec<f32>,
    /// The weights that expressions add to.
    pub morphs: Vec<f32>,
    pub shown_meshes: Vec<bool>,
    /// Rises when one of those three changes. The epoch is random.
    pub appearance_revision: u64,
    pub appearance_epoch: u32,
    /// The last appearance that it was sent.
    pub received: Option<Box<Appearance>>,
}

impl FaceInput {
    /// Starts afresh with a model's morphs and meshes. Expressions that are on stay so, if it has them by name.
    pub fn wear(&mut self, old: &Model, new: &Model) {
        let old_weights = std::mem::replace(&mut self.expressions, vec![0.0; new.expressions().len()]);
        for (expression, weight) in old.expressions().iter().zip(old_weights).filter(|entry| entry.1 > 0.0) {
            if let Some(index) = new.find_expression(&expression.name) {
                self.expressions[index] = weight;
            }
        }
        self.morphs = new.morphs().iter().map(|morph| morph.default_weight).collect();
        self.shown_meshes = vec![true; new.meshes().len()];
        self.appearance_revision += 1;
    }
}
