//! An animation graph from models' clips.

use super::Model;
use crate::animation::{AnimationGraph, GraphDefinition};
use crate::error::{Error, ensure};

impl AnimationGraph {
    /// Validates a definition, and makes its clips ready for any humanoid. Each of `clips` is a name, a model in any
    /// space, and an index into its clips. A name that is not among them may be a built-in clip's.
    ///
    /// # Errors
    /// The message names the layer and the state or transition that is at fault.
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
            clips.iter().find(|clip| clip.0 == name).map(|(_, model, index)| (&model.clips()[*index], &model.0.rig))
        })
    }
}
