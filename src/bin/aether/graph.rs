//! The graph that `--graph` names.

use std::path::{Path, PathBuf};

use aether_avatar::{AnimationGraph, Avatar, BodyConfig, GraphDefinition};
use anyhow::{Context, Result};

use crate::files;
use crate::stage::weighted;

#[derive(clap::Args)]
pub struct Animating {
    /// Play a graph's JSON, or "locomotion". A clip's name that ends in .vrma, .bvh or .glb is a file beside it
    #[arg(long, value_name = "FILE", conflicts_with = "clip")]
    graph: Option<PathBuf>,
    /// Set one of its parameters; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = weighted, requires = "graph")]
    parameter: Vec<(String, f32)>,
}

fn load(path: &Path) -> Result<AnimationGraph> {
    let definition = GraphDefinition::from_json(&files::read(path)?)?;
    let states = definition.layers.iter().flat_map(|layer| &layer.states);
    let names: std::collections::BTreeSet<&String> =
        states.flat_map(|state| state.clip.iter().chain(state.clips.iter().map(|clip| &clip.0))).collect();
    let models = names
        .into_iter()
        .filter(|name| name.contains('.'))
        .map(|name| Ok((name, files::model_beside(path, name).with_context(|| format!("clip {name:?}"))?)));
    let models = models.collect::<Result<Vec<_>>>()?;
    Ok(AnimationGraph::new(
        &definition,
        &models.iter().map(|(name, model)| (name.as_str(), model, 0)).collect::<Vec<_>>(),
    )?)
}

impl Animating {
    /// Under trackers, the graph keeps the legs.
    pub fn prepare(&self, avatar: &mut Avatar, config: &mut BodyConfig) -> Result<()> {
        let Some(path) = &self.graph else { return Ok(()) };
        let graph = if path == "locomotion" {
            AnimationGraph::locomotion()
        } else {
            load(path).with_context(|| path.display().to_string())?
        };
        avatar.set_graph(&graph);
        for (name, value) in &self.parameter {
            avatar.set_parameter(
                graph.find_parameter(name).with_context(|| format!("the graph has no parameter {name:?}"))?,
                *value,
            )?;
        }
        config.leg_weights = [0.0; 2];
        avatar.set_body_config(*config);
        Ok(())
    }
}
