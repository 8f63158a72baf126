//! Builds an animation graph from the clips of loaded models.

use super::Model;
use crate::animation::{AnimationGraph, GraphDefinition};
use crate::error::{Error, ensure};

impl AnimationGraph {
    /// Validates a definition, and prepares its clips to play on any humanoid.
    ///
    /// Each of `clips` is the name that the definition uses, a model in any space, and an index into that model's
    /// clips. The definition may also name built-in clips.
    ///
    /// # Errors
    /// Fails if a clip's index is out of range or the definition is invalid. The message names the clip, or the layer
    /// and the state or transition, that is at fault.
    pub fn new(definition: &GraphDefinition, clips: &[(&str, &Model, usize)]) -> Result<Self, Error> {
        for (name, model, index) in clips {
            ensure!(
                *index < model.clips().len(),
                InvalidArgument,
                "{name:?} is clip {index} of a model that has {}",
                model.clips().len()
            );
        }
        Self::build(definition, &|name| {
            let &(_, model, index) = clips.iter().find(|&&(clip_name, ..)| clip_name == name)?;
            Some((&model.clips()[index], &model.prepared.rig))
        })
    }
}
