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

/// The settings that a [`World`](crate::World) is created with.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WorldConfig {
    /// The host's space. Models must be loaded in the same one.
    pub space: Space,
    /// The back end to try. The CPU by default.
    pub backend: Backend,
    /// The skinning method, which is linear by default, the limit on joints, and the size of the GPU's batches.
    pub skinning: GpuSkinningConfig,
    /// The vertex format that the GPU back end writes.
    pub gpu_format: GpuFormat,
    /// The distances at which tiers change. They are metres in every space, for an avatar whose eyes are 1.6 m high.
    pub lod: AvatarLodConfig,
    /// The distances at which fingers, face and springs stop moving.
    pub details: DetailDistances,
    /// Limits on the detail of the crowd as a whole.
    pub crowd: CrowdBudget,
    /// How many threads update the world, from 1, the default, to 64. The calling thread is one, and a pool has the
    /// others.
    pub threads: u32,
    /// The budgets that models are rated by on entry.
    pub budget: PerformanceBudgetTable,
    /// Models rated below this are refused. `C` by default; `OverBudget` admits all.
    pub minimum_rating: AvatarRatingBucket,
    /// Seconds in which the mouth follows a change of visemes. 0.05 by default.
    pub viseme_smoothing: f32,
    /// The most morphs that are active on one avatar. No limit by default.
    pub max_active_morphs: u32,
    /// The limit on eye height, in metres in every space. An avatar whose eyes would be higher is shrunk, whatever its
    /// model, its calibration or its sender's packets say. No limit by default.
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

    /// The scale at which the model reaches `max_eye_height`, or `None` if there is no limit.
    pub(super) fn max_scale(&self, model: &Model) -> Option<f32> {
        (self.max_eye_height < f32::MAX).then(|| self.max_eye_height / model.prepared.measurements.height)
    }

    /// Checks a model's space, rating and joint count against these settings.
    pub(super) fn admit(&self, model: &Model) -> Result<()> {
        let loaded = model.space();
        let space = self.space;
        ensure!(
            loaded == space,
            SpaceMismatch,
            "the model was loaded in {loaded:?} space, but the world is in {space:?} space"
        );
        if !model.prepared.is_trusted {
            self.budget.admit(model.stats(), self.minimum_rating)?;
        }
        self.skinning.ensure_joints_fit(model.joints().len())
    }
}
