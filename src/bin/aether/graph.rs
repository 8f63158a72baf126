//! Loads the animation graph that `--graph` names, and plays it on an avatar.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aether_avatar::{AnimationGraph, Avatar, BodyConfig, GraphDefinition};
use anyhow::{Context, Result};

use crate::{files, parse};

#[derive(clap::Args)]
pub struct GraphFlags {
    /// Play a graph's JSON, or "locomotion". A clip's name that ends in .vrma, .bvh or .glb is a file beside it
    #[arg(long, value_name = "FILE", conflicts_with = "clip")]
    graph: Option<PathBuf>,
    /// Set one of its parameters; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse::named_weight, requires = "graph")]
    parameter: Vec<(String, f32)>,
}

/// Loads a graph from the JSON that was at `path`. A clip's name that has a dot in it means the first clip of that
/// file, beside the JSON.
fn load(path: &Path, json: &[u8]) -> Result<AnimationGraph> {
    let definition = GraphDefinition::from_json(json)?;
    let mut clip_names = BTreeSet::<&String>::new();
    for state in definition.layers.iter().flat_map(|layer| &layer.states) {
        clip_names.extend(&state.clip);
        clip_names.extend(state.clips.iter().map(|clip| &clip.0));
    }
    let mut models = Vec::new();
    for name in clip_names.into_iter().filter(|name| name.contains('.')) {
        let model = files::load_model_beside(path, name).with_context(|| format!("clip {name:?}"))?;
        models.push((name, model));
    }
    let clips: Vec<_> = models.iter().map(|(name, model)| (name.as_str(), model, 0)).collect();
    Ok(AnimationGraph::new(&definition, &clips)?)
}

impl GraphFlags {
    /// Gives `avatar` the graph and its parameters. Does nothing without `--graph`.
    ///
    /// The avatar also gets `config`, changed so that the graph moves the legs even when there are trackers.
    pub fn apply(&self, avatar: &mut Avatar, mut config: BodyConfig) -> Result<()> {
        let Some(path) = &self.graph else { return Ok(()) };
        let graph = if path == "locomotion" {
            AnimationGraph::locomotion()
        } else {
            let json = files::read(path).context("--graph takes a file, or \"locomotion\"")?;
            load(path, &json).with_context(|| path.display().to_string())?
        };
        avatar.set_graph(&graph);
        for (name, value) in &self.parameter {
            let parameter =
                graph.find_parameter(name).with_context(|| format!("the graph has no parameter {name:?}"))?;
            avatar.set_parameter(parameter, *value)?;
        }
        config.leg_weights = [0.0; 2];
        avatar.set_body_config(config);
        Ok(())
    }
}
