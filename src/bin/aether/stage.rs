//! One avatar in a world of its own, and the flags that pose it.

use aether_avatar::tool::{Painter, Style, View};
use aether_avatar::{
    Avatar, AvatarId, AvatarLodTier, AvatarRatingBucket, AvatarState, Backend, Behavior, DebugKind, HumanBone, Model,
    SkinnedVertex, SkinningMethod, VertexLayout, Viseme, VisemeWeights, World, WorldConfig,
};
use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};
use glam::Vec3;

use crate::clip::ChosenClip;
use crate::terminal;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum BackendChoice {
    /// The GPU if there is one, else the CPU
    Auto,
    Cpu,
    /// Fail if there is no GPU
    Gpu,
}

pub fn backend_name(backend: Backend) -> &'static str {
    if backend == Backend::Gpu { "gpu" } else { "cpu" }
}

/// What `pose` and `render` share.
#[derive(Args)]
pub struct Posing {
    /// Play one of the model's own clips, by index or name, or the first in a VRMA, BVH or other file
    #[arg(long, value_name = "INDEX|NAME|FILE")]
    clip: Option<String>,
    /// The second to show, or to start from
    #[arg(long, value_name = "S", default_value = "0", value_parser = seconds)]
    pub time: f32,
    /// Set an expression's weight, from 0 to 1; may be repeated
    #[arg(long, value_name = "NAME=W", value_parser = weighted)]
    expression: Vec<(String, f32)>,
    /// Set a viseme's weight: sil PP FF TH DD kk CH SS nn RR aa E ih oh ou; may be repeated
    #[arg(long, value_name = "NAME=W", value_parser = weighted_viseme)]
    viseme: Vec<(Viseme, f32)>,
    /// Skin with dual quaternions
    #[arg(long)]
    dual_quaternion: bool,
}

pub fn weighted(text: &str) -> Result<(String, f32)> {
    let (name, weight) = text.rsplit_once('=').context("write it as NAME=WEIGHT")?;
    let weight = weight.parse().ok().filter(|weight: &f32| weight.is_finite()).context("the weight is not a number")?;
    Ok((name.to_owned(), weight))
}

fn weighted_viseme(text: &str) -> Result<(Viseme, f32)> {
    let (name, weight) = weighted(text)?;
    let viseme = Viseme::ALL.into_iter().find(|viseme| viseme.name().eq_ignore_ascii_case(&name));
    Ok((viseme.with_context(|| format!("the visemes are {}", Viseme::ALL.map(Viseme::name).join(" ")))?, weight))
}

pub fn seconds(text: &str) -> Result<f32> {
    text.parse().ok().filter(|time: &f32| time.is_finite() && *time >= 0.0).context("give 0 or more seconds")
}

impl Posing {
    /// A stage on which the face and the clip are already as asked.
    pub fn stage(&self, model: &Model, backend: BackendChoice, speaks: bool) -> Result<Stage> {
        let mut config = WorldConfig::default();
        config.lod.transition_duration = 0.0;
        if !speaks {
            config.viseme_smoothing = 0.0;
        }
        if self.dual_quaternion {
            config.skinning.method = SkinningMethod::DualQuaternion;
        }
        let mut stage = Stage::new(model, backend, config)?;
        stage.clip = self.clip.as_ref().map(|choice| ChosenClip::find(choice, model)).transpose()?;
        stage.seek(self.time)?;
        for (name, weight) in &self.expression {
            let names = || model.expressions().iter().map(|expression| expression.name.as_str()).collect::<Vec<_>>();
            let index = model
                .find_expression(name)
                .with_context(|| format!("there is no expression {name:?}; the model has {:?}", names()))?;
            stage.avatar().set_expression(index, *weight)?;
        }
        let mut visemes = VisemeWeights([0.0; 15]);
        self.viseme.iter().for_each(|&(viseme, weight)| visemes.0[viseme as usize] = weight);
        stage.avatar().set_visemes(&visemes);
        Ok(stage)
    }
}

pub struct Stage {
    pub model: Model,
    pub clip: Option<ChosenClip>,
    world: World,
    avatar: AvatarId,
    needs_gpu: bool,
}

impl Stage {
    /// Admits the model whatever it costs.
    pub fn new(model: &Model, backend: BackendChoice, mut config: WorldConfig) -> Result<Self> {
        config.backend = if backend == BackendChoice::Cpu { Backend::Cpu } else { Backend::Gpu };
        config.minimum_rating = AvatarRatingBucket::OverBudget;
        config.skinning.max_bones = u32::MAX;
        let mut world = World::new(config)?;
        let avatar = world.add_avatar(model)?;
        let mut stage =
            Self { model: model.clone(), clip: None, world, avatar, needs_gpu: backend == BackendChoice::Gpu };
        stage.advance(0.0).map(|()| stage)
    }

    pub fn avatar(&mut self) -> &mut Avatar {
        self.world.avatar_mut(self.avatar).expect("the stage never removes its avatar")
    }

    /// Moves to a second of the clip, if there is one.
    pub fn seek(&mut self, time: f32) -> Result<()> {
        let Some(ChosenClip { source, index }) = &self.clip else { return Ok(()) };
        Ok(self.world.avatar_mut(self.avatar)?.set_clip(source, *index, time)?)
    }

    pub fn advance(&mut self, dt: f32) -> Result<()> {
        self.world.update(dt)?;
        while let Some(warning) = self.world.poll_warning() {
            match warning {
                aether_avatar::Warning::GpuUnavailable(cause) if self.needs_gpu => {
                    bail!("the GPU cannot be used: {cause}")
                }
                warning => terminal::note(format_args!("warning: {warning}")),
            }
        }
        Ok(())
    }

    /// As of the last advance, with the back end that skinned them.
    pub fn vertices(&self) -> Result<(Vec<SkinnedVertex>, Backend)> {
        let mut vertices = vec![SkinnedVertex::default(); self.model.vertices().len()];
        let backend = self.world.read_vertices(
            self.avatar,
            AvatarLodTier::FullMesh,
            &VertexLayout::default(),
            bytemuck::cast_slice_mut(&mut vertices),
        )?;
        ensure!(backend == Backend::Gpu || !self.needs_gpu, "the GPU failed while skinning");
        Ok((vertices, backend))
    }

    /// As of the last advance, in its own tier, with the debug lines of these kinds over it.
    pub fn draw(&self, painter: &Painter, view: &View, style: Style, debug: &[DebugKind]) -> Result<image::RgbImage> {
        let mut picture = crate::scene::picture(painter, &self.world.snapshot(), &[self.avatar], view, style)?;
        for line in self.world.debug_lines(self.avatar)?.iter().filter(|line| debug.contains(&line.kind)) {
            picture.line([line.start, line.end], line.kind.color());
        }
        Ok(picture.finish()?)
    }

    /// Reads the results of the last advance.
    pub fn read<T>(&self, read: impl FnOnce(&AvatarState) -> T) -> Result<T> {
        Ok(read(self.world.snapshot().avatar(self.avatar)?))
    }

    /// Switches off all that the avatar does by itself.
    pub fn hold_still(&mut self) {
        let mut still = Behavior::default();
        (still.blinks, still.saccades, still.constraints, still.springs) = (false, false, false, false);
        self.avatar().set_behavior(still);
    }

    /// Every bone as of the last advance, in model space.
    pub fn bones(&self) -> Result<Vec<aether_avatar::Transform>> {
        self.read(|state| state.bones().collect())
    }

    /// Where a human bone is, if the model has it.
    pub fn position(&self, bone: HumanBone) -> Option<Vec3> {
        Some(self.world.avatar(self.avatar).ok()?.bone(self.model.human_bone(bone)?).ok()?.translation.into())
    }

    /// Where the GPU's work runs, or that there is none.
    pub fn processor(&self) -> &str {
        self.world.adapter().unwrap_or("the CPU")
    }
}
