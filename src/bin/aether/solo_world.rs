//! A world with exactly one avatar, which is what most commands work on.

use aether_avatar::tool::{Painter, Style, View};
use aether_avatar::{
    Avatar, AvatarId, AvatarLodTier, AvatarRatingBucket, AvatarState, Backend, Behavior, DebugKind, HumanBone, Model,
    SkinnedVertex, Transform, VertexLayout, Warning, World, WorldConfig,
};
use anyhow::{Result, bail, ensure};
use glam::Vec3;

use crate::clip::ChosenClip;
use crate::{scene, terminal};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum BackendChoice {
    /// The GPU if there is one, else the CPU
    Auto,
    Cpu,
    /// Fail if there is no GPU
    Gpu,
}

/// A world and its one avatar. Every method that reads a result gives that of the last update.
pub struct SoloWorld {
    model: Model,
    /// The clip that [`Self::seek_clip`] plays.
    pub clip: Option<ChosenClip>,
    world: World,
    avatar: AvatarId,
    /// Whether falling back to the CPU is an error.
    needs_gpu: bool,
}

impl SoloWorld {
    /// Makes the world, adds the avatar whatever its rating or number of bones, and updates once.
    pub fn new(model: &Model, backend: BackendChoice, mut config: WorldConfig) -> Result<Self> {
        config.backend = if backend == BackendChoice::Cpu { Backend::Cpu } else { Backend::Gpu };
        config.minimum_rating = AvatarRatingBucket::OverBudget;
        config.skinning.max_bones = u32::MAX;
        let mut world = World::new(config)?;
        let avatar = world.add_avatar(model)?;
        let mut solo =
            Self { model: model.clone(), clip: None, world, avatar, needs_gpu: backend == BackendChoice::Gpu };
        solo.update(0.0)?;
        Ok(solo)
    }

    pub fn avatar(&mut self) -> &mut Avatar {
        self.world.avatar_mut(self.avatar).expect("the one avatar is never removed")
    }

    /// Sets the time in the clip, in seconds. Does nothing if there is no clip.
    pub fn seek_clip(&mut self, time: f32) -> Result<()> {
        let Some(ChosenClip { source, index }) = &self.clip else { return Ok(()) };
        Ok(self.world.avatar_mut(self.avatar)?.set_clip(source, *index, time)?)
    }

    /// Updates the world by `dt` seconds, and prints its warnings.
    pub fn update(&mut self, dt: f32) -> Result<()> {
        self.world.update(dt)?;
        while let Some(warning) = self.world.poll_warning() {
            match warning {
                Warning::GpuUnavailable(cause) if self.needs_gpu => {
                    bail!("the GPU cannot be used: {cause}")
                }
                warning => terminal::note(format_args!("warning: {warning}")),
            }
        }
        Ok(())
    }

    /// The full mesh's skinned vertices.
    pub fn vertices(&self) -> Result<Vec<SkinnedVertex>> {
        let (vertices, _) = self.vertices_and_backend()?;
        Ok(vertices)
    }

    /// The full mesh's skinned vertices, and the back end that skinned them.
    pub fn vertices_and_backend(&self) -> Result<(Vec<SkinnedVertex>, Backend)> {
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

    /// Draws the avatar in its current tier, with the debug lines of the kinds in `debug` over it.
    pub fn draw(&self, painter: &Painter, view: &View, style: Style, debug: &[DebugKind]) -> Result<image::RgbImage> {
        let mut picture = scene::picture(painter, &self.world.snapshot(), &[self.avatar], view, style)?;
        for line in self.world.debug_lines(self.avatar)?.iter().filter(|line| debug.contains(&line.kind)) {
            picture.line([line.start, line.end], line.kind.color());
        }
        Ok(picture.finish()?)
    }

    /// Calls `read` with the avatar's state.
    pub fn read<T>(&self, read: impl FnOnce(&AvatarState) -> T) -> Result<T> {
        Ok(read(self.world.snapshot().avatar(self.avatar)?))
    }

    /// Switches off blinks, saccades, constraints and springs, so that only the inputs move the avatar.
    pub fn disable_automatic_motion(&mut self) {
        let mut behavior = Behavior::default();
        behavior.blinks = false;
        behavior.saccades = false;
        behavior.constraints = false;
        behavior.springs = false;
        self.avatar().set_behavior(behavior);
    }

    /// Every bone's transform in model space.
    pub fn bones(&self) -> Result<Vec<Transform>> {
        self.read(|state| state.bones().collect())
    }

    /// A human bone's position in model space. `None` if the model lacks that bone.
    pub fn bone_position(&self, bone: HumanBone) -> Option<Vec3> {
        let avatar = self.world.avatar(self.avatar).ok()?;
        let transform = avatar.bone(self.model.human_bone(bone)?).ok()?;
        Some(transform.translation.into())
    }

    /// The name of the GPU that skins, or "the CPU".
    pub fn processor_name(&self) -> &str {
        self.world.adapter().unwrap_or("the CPU")
    }
}
