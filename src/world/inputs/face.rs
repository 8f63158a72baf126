//! What the host has set for an avatar's face and meshes.

use crate::lipsync::{FeedPlayer, VisemeWeights};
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

/// The face and mesh inputs, in the library's space.
#[derive(Debug, Default)]
#[repr(C)]
pub(in crate::world) struct FaceInput {
    /// Rises when `expressions`, `morphs`, `shown_meshes` or `tracking` changes.
    pub revision: u64,
    /// Rises when `shown_meshes` changes.
    pub mesh_revision: u64,
    pub gaze: Gaze,
    pub visemes: VisemeWeights,
    pub voice: Option<FeedPlayer>,
    /// The weight of each ARKit shape, while the face is tracked.
    pub tracking: Option<[f32; 52]>,
    pub expressions: Vec<f32>,
    /// The base weights of the morphs, which expressions add to.
    pub morphs: Vec<f32>,
    pub shown_meshes: Vec<bool>,
    /// Rises when `expressions`, `morphs` or `shown_meshes` changes.
    pub appearance_revision: u64,
    /// A random number that tells this avatar's appearance revisions from those of an earlier sender.
    pub appearance_epoch: u32,
    /// The last appearance that was received. It is applied again after a change of model.
    pub received: Option<Box<Appearance>>,
}

impl FaceInput {
    /// Resets morphs and meshes to the new model's defaults. Expressions keep their weights if the new model has them
    /// by name.
    pub fn change_model(&mut self, old: &Model, new: &Model) {
        let old_weights = std::mem::replace(&mut self.expressions, vec![0.0; new.expressions().len()]);
        for (expression, weight) in old.expressions().iter().zip(old_weights).filter(|&(_, weight)| weight > 0.0) {
            if let Some(index) = new.find_expression(&expression.name) {
                self.expressions[index] = weight;
            }
        }
        self.morphs = new.morphs().iter().map(|morph| morph.default_weight).collect();
        self.shown_meshes = vec![true; new.meshes().len()];
        self.appearance_revision += 1;
    }
}
