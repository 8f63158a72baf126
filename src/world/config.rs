//! A world's settings.

use crate::error::{Result, ensure};
use crate::lod::{AvatarLodConfig, CrowdBudget, DetailDistances};
use crate::math::Space;
use crate::model::Model;
use crate::rating::{AvatarRatingBucket, PerformanceBudgetTable};
use crate::skinning::{GpuFormat, GpuSkinningConfig};

/// Where vertices are skinned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// On the thread that asks for them, and only then. A host that takes only poses pays for no vertex.
    #[default]
    Cpu,
    /// On the library's own device, for the whole world, at the end of each update.
    Gpu,
}

/// What a [`World`](crate::World) is created with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldConfig {
    /// The host's space. Models must be loaded in the same one.
    pub space: Space,
    /// The back end to try. The CPU by default.
    pub backend: Backend,
    /// The method, which is linear by default, the most joints, and the GPU's batches.
    pub skinning: GpuSkinningConfig,
    /// What the GPU back end writes.
    pub gpu_format: GpuFormat,
    /// Where tiers change. Its distances are metres in every space, for an avatar whose eyes are 1.6 m high.
    pub lod: AvatarLodConfig,
    /// Where fingers, face and springs stop.
    pub details: DetailDistances,
    /// The most detail that the whole crowd gets.
    pub crowd: CrowdBudget,
    /// The threads that update it, from 1, the default, to 64. The calling thread is one, and a pool has the others.
    pub threads: u32,
    /// The budgets that models are rated by on entry.
    pub budget: PerformanceBudgetTable,
    /// Models rated below this are refused. `C` by default; `OverBudget` admits all.
    pub minimum_rating: AvatarRatingBucket,
    /// Seconds in which the mouth follows a change of visemes. 0.05 by default.
    pub viseme_smoothing: f32,
    /// The most morphs that are active on one avatar. No limit by default.
    pub max_active_morphs: u32,
    /// Metres in every space. An avatar whose eyes would be higher is shrunk, whatever its model, its calibration or its
    /// sender's packets say. No limit by default.
    pub max_eye_height: f32,
}

impl Default for WorldConfig {
    fn default() -> Self {
        Self {
            space: Space::default(),
            backend: Backend::default(),
            skinning: GpuSkinningConfig::default(),
            gpu_format: GpuFormat::default(),
            lod: AvatarLodConfig::default(),
            details: DetailDistances::default(),
            crowd: CrowdBudget::default(),
            threads: 1,
            budget: PerformanceBudgetTable::default(),
            minimum_rating: AvatarRatingBucket::C,
            viseme_smoothing: 0.05,
            max_active_morphs: u32::MAX,
            max_eye_height: f32::MAX,
        }
    }
}

impl WorldConfig {
    pub(super) fn validate(&self) -> Result<()> {
        ensure!(self.viseme_smoothing >= 0.0, InvalidArgument, "viseme_smoothing must be 0 or more seconds");
        ensure!(
            (1..=64).contains(&self.threads),
            InvalidArgument,
            "threads is {}, but must be from 1 to 64",
            self.threads
        );
        ensure!(self.max_eye_height > 0.0, InvalidArgument, "max_eye_height must be above 0 metres");
        self.skinning.validate()?;
        self.details.validate()?;
        self.lod.validate()
    }

    /// The most by which a model may be enlarged, if there is a limit.
    pub(super) fn max_scale(&self, model: &Model) -> Option<f32> {
        (self.max_eye_height < f32::MAX).then(|| self.max_eye_height / model.0.figure.height)
    }

    pub(super) fn admit(&self, model: &Model) -> Result<()> {
        let (loaded, space) = (model.space(), self.space);
        ensure!(
            loaded == space,
            SpaceMismatch,
            "the model was loaded in {loaded:?} space, but the world is in {space:?} space"
        );
        if !model.0.is_trusted {
            self.budget.admit(model.stats(), self.minimum_rating)?;
        }
        self.skinning.admit_joints(model.joints().len())
    }
}
