//! The flags that choose a clip, expressions and visemes, which `pose` and `render` share.

use aether_avatar::{Model, SkinningMethod, Viseme, VisemeWeights, WorldConfig};
use anyhow::{Context, Result};

use crate::clip::ChosenClip;
use crate::parse;
use crate::solo_world::{BackendChoice, SoloWorld};

#[derive(clap::Args)]
pub struct PosingFlags {
    /// Play one of the model's own clips, by index or name, or the first in a VRMA, BVH or other file
    #[arg(long, value_name = "INDEX|NAME|FILE")]
    clip: Option<String>,
    /// The second to show, or to start from
    #[arg(long, value_name = "S", default_value = "0", value_parser = parse::seconds, allow_negative_numbers = true)]
    pub time: f32,
    /// Set an expression's weight, from 0 to 1; may be repeated
    #[arg(long, value_name = "NAME=W", value_parser = parse::named_weight)]
    expression: Vec<(String, f32)>,
    /// Set a viseme's weight: sil PP FF TH DD kk CH SS nn RR aa E ih oh ou; may be repeated
    #[arg(long, value_name = "NAME=W", value_parser = parse_viseme_weight)]
    viseme: Vec<(Viseme, f32)>,
    /// Skin with dual quaternions
    #[arg(long)]
    dual_quaternion: bool,
}

fn parse_viseme_weight(text: &str) -> Result<(Viseme, f32)> {
    let (name, weight) = parse::named_weight(text)?;
    let viseme = Viseme::ALL.into_iter().find(|viseme| viseme.name().eq_ignore_ascii_case(&name));
    let viseme = viseme.with_context(|| format!("the visemes are {}", Viseme::ALL.map(Viseme::name).join(" ")))?;
    Ok((viseme, weight))
}

impl PosingFlags {
    /// Makes a world whose avatar has the clip and the face that the flags ask for, from its next update on.
    ///
    /// Visemes are smoothed only if `has_voice`, so that those from the flags show in full at once.
    pub fn posed_world(&self, model: &Model, backend: BackendChoice, has_voice: bool) -> Result<SoloWorld> {
        let mut config = WorldConfig::default();
        config.lod.transition_duration = 0.0;
        if !has_voice {
            config.viseme_smoothing = 0.0;
        }
        if self.dual_quaternion {
            config.skinning.method = SkinningMethod::DualQuaternion;
        }
        let mut world = SoloWorld::new(model, backend, config)?;
        if let Some(choice) = &self.clip {
            world.clip = Some(ChosenClip::find(choice, model)?);
        }
        world.seek_clip(self.time)?;
        for (name, weight) in &self.expression {
            let names = || model.expressions().iter().map(|expression| expression.name.as_str()).collect::<Vec<_>>();
            let index = model
                .find_expression(name)
                .with_context(|| format!("there is no expression {name:?}; the model has {:?}", names()))?;
            world.avatar().set_expression(index, *weight)?;
        }
        let mut visemes = VisemeWeights([0.0; Viseme::ALL.len()]);
        for &(viseme, weight) in &self.viseme {
            visemes.0[viseme as usize] = weight;
        }
        world.avatar().set_visemes(&visemes);
        Ok(world)
    }
}
