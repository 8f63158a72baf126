//! The clip that `--clip` names.

use std::path::Path;

use aether_avatar::Model;
use anyhow::{Context, Result, ensure};

use crate::files;

pub struct ChosenClip {
    pub source: Model,
    pub index: usize,
}

impl ChosenClip {
    /// `choice` is an index or a name among the model's own clips, or a file whose first clip is meant.
    pub fn find(choice: &str, model: &Model) -> Result<Self> {
        let names: Vec<&str> = model.clips().iter().map(|clip| clip.name.as_str()).collect();
        let named = || names.iter().position(|name| *name == choice).filter(|_| !Path::new(choice).is_file());
        if let Some(index) = choice.parse().ok().or_else(named) {
            ensure!(index < names.len(), "there is no clip {index}; the model has {names:?}");
            return Ok(Self { source: model.clone(), index });
        }
        let source = files::model(Path::new(choice));
        let source = source.with_context(|| format!("the clip is not one of the model's own, {names:?}"))?;
        ensure!(!source.clips().is_empty(), "{choice}: the file has no clip");
        Ok(Self { source, index: 0 })
    }

    pub fn duration(&self) -> f32 {
        self.source.clips()[self.index].duration
    }
}
