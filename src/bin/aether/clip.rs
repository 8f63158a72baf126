//! Finds the clip that `--clip` names.

use std::path::Path;

use aether_avatar::Model;
use anyhow::{Context, Result, ensure};

use crate::files;

pub struct ChosenClip {
    /// The model that holds the clip, which need not be the one that plays it.
    pub source: Model,
    /// The index among the source's clips.
    pub index: usize,
}

impl ChosenClip {
    /// Finds a clip by `choice`, which is tried as an index among `model`'s clips, as a file whose first clip is meant,
    /// and as the name of one of `model`'s clips, in that order.
    pub fn find(choice: &str, model: &Model) -> Result<Self> {
        let names: Vec<&str> = model.clips().iter().map(|clip| clip.name.as_str()).collect();
        let find_by_name = || names.iter().position(|name| *name == choice).filter(|_| !Path::new(choice).is_file());
        if let Some(index) = choice.parse().ok().or_else(find_by_name) {
            ensure!(index < names.len(), "there is no clip {index}; the model has {names:?}");
            return Ok(Self { source: model.clone(), index });
        }
        ensure!(
            Path::new(choice).exists(),
            "{choice:?} is neither a file nor one of the model's clips, which are {names:?}"
        );
        let source = files::load_model(Path::new(choice)).context("--clip")?;
        ensure!(!source.clips().is_empty(), "{choice}: the file has no clip");
        Ok(Self { source, index: 0 })
    }

    /// The clip's length in seconds.
    pub fn duration(&self) -> f32 {
        self.source.clips()[self.index].duration
    }
}
