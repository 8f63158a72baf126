//! How a mesh's vertices are divided among GPU workgroups.

use std::ops::Range;

use super::{BoneMatrixPalette, SkinningMethod};
use crate::error::{Error, Result, ensure};

/// The workgroup size, limits and method of GPU skinning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuSkinningConfig {
    /// Vertices in a workgroup: 16, 32, 64, 128 or 256.
    pub workgroup_size: u32,
    /// The most joints that a palette may have. More is an error, never a truncation.
    pub max_bones: u32,
    /// The most vertices in a batch, rounded down to whole workgroups. Larger meshes are split.
    pub max_vertices: u32,
    /// The skinning method. The CPU back end uses it too.
    pub method: SkinningMethod,
}

impl Default for GpuSkinningConfig {
    fn default() -> Self {
        // Every batch is dispatched as wide as the widest, so small batches waste least in a mixed crowd.
        Self { workgroup_size: 128, max_bones: 4096, max_vertices: 4096, method: SkinningMethod::Linear }
    }
}

/// The number of workgroups along one dimension of a dispatch that every device allows.
pub(super) const MAX_WORKGROUPS: u32 = 65_535;

impl GpuSkinningConfig {
    pub(crate) fn validate(&self) -> Result<()> {
        let Self { workgroup_size: size, max_vertices, .. } = *self;
        ensure!(
            size.is_power_of_two() && (16..=256).contains(&size),
            InvalidArgument,
            "workgroup_size is {size}; use 16, 32, 64, 128 or 256"
        );
        ensure!(
            max_vertices >= size,
            InvalidArgument,
            "a batch of {max_vertices} vertices is less than one workgroup of {size}"
        );
        Ok(())
    }

    /// Fails if a palette of `joints` joints exceeds `max_bones`.
    pub(crate) fn ensure_joints_fit(&self, joints: usize) -> Result<()> {
        let max_bones = self.max_bones;
        ensure!(
            joints <= max_bones as usize,
            LimitExceeded,
            "the palette has {joints} joints, but the most that is allowed is {max_bones}"
        );
        Ok(())
    }

    /// Splits `vertices` into batches of at most `max_vertices`. The configuration must have passed [`Self::validate`].
    pub(super) fn batches(&self, vertices: Range<u32>) -> impl Iterator<Item = Range<u32>> + use<> {
        let workgroups_per_batch = (self.max_vertices / self.workgroup_size).min(MAX_WORKGROUPS);
        let batch_size = workgroups_per_batch * self.workgroup_size;
        let end = vertices.end;
        vertices.step_by(batch_size as usize).map(move |start| start..start.saturating_add(batch_size).min(end))
    }
}

/// How the GPU would divide the skinning of one mesh. Working it out needs no device.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SkinningDispatch {
    /// An error if nothing can be dispatched: the configuration is invalid, or the palette has more than `max_bones`
    /// joints.
    pub status: Result<(), Error>,
    /// The vertices of each batch. Empty on an error.
    pub batches: Vec<Range<u32>>,
    /// The total number of workgroups in all batches.
    pub workgroup_count: u32,
    /// The number of joints in the palette.
    pub bone_count: u32,
    /// The configured method, or linear where dual quaternions cannot hold the palette's scale.
    pub method: SkinningMethod,
}

impl SkinningDispatch {
    /// Describes the skinning of `vertex_count` vertices with `palette`. A failure is reported in [`Self::status`].
    pub fn new(config: &GpuSkinningConfig, vertex_count: u32, palette: &BoneMatrixPalette) -> Self {
        let status = config.validate().and_then(|()| config.ensure_joints_fit(palette.matrices().len()));
        let batches: Vec<_> = if status.is_ok() { config.batches(0..vertex_count).collect() } else { Vec::new() };
        // Only converting the matrices shows whether dual quaternions can hold them.
        let mut converted = BoneMatrixPalette::default();
        converted.fill(palette.matrices().iter().map(crate::math::affine_from_rows), config.method);
        Self {
            status,
            workgroup_count: batches.iter().map(|batch| (batch.len() as u32).div_ceil(config.workgroup_size)).sum(),
            batches,
            bone_count: palette.matrices().len() as u32,
            method: converted.method(),
        }
    }
}
