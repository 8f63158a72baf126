//! A model's meshes as a GPU skins them.

use super::Model;
use crate::error::{Error, Result, ensure};
use crate::lod::AvatarLodTier;
use crate::skinning::gpu::{GpuFormat, GpuLayout, GpuMesh};

impl Model {
    /// The bytes that the skinning shader reads for a tier's mesh, for a host that dispatches to upload once. They are not
    /// for storing: another release may lay them out differently.
    ///
    /// # Errors
    /// The tier has no mesh, or memory has run out.
    pub fn gpu_mesh_bytes(&self, tier: AvatarLodTier) -> Result<Vec<u8>, Error> {
        self.gpu_mesh_of(tier)?.to_bytes()
    }

    /// Where the GPU puts the vertices of a tier's mesh, and the size of that output.
    ///
    /// # Errors
    /// The tier has no mesh.
    pub fn gpu_layout(&self, tier: AvatarLodTier, format: GpuFormat) -> Result<GpuLayout, Error> {
        Ok(format.layout(self.gpu_mesh_of(tier)?.vertex_count()))
    }

    pub(crate) fn gpu_mesh_of(&self, tier: AvatarLodTier) -> Result<GpuMesh<'_>> {
        ensure!(tier <= AvatarLodTier::Simplified, InvalidArgument, "the tier {tier:?} has no mesh");
        Ok(self.gpu_mesh(self.level(tier)))
    }

    /// `level` is the index of a skin.
    pub(crate) fn gpu_mesh(&self, level: usize) -> GpuMesh<'_> {
        GpuMesh { geometry: self.geometry_at(level), skin: &self.0.skins[level], joints: self.joints().len() }
    }

    /// Calls `upload` for each tier's mesh, also after one has failed, and returns the first failure.
    pub(crate) fn for_each_gpu_mesh(&self, mut upload: impl FnMut(&GpuMesh<'_>) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        for (level, tier) in (0..self.0.skins.len()).zip(["full", "simplified"]) {
            let uploaded = upload(&self.gpu_mesh(level));
            outcome =
                outcome.and(uploaded.map_err(|cause| cause.kind().because(format_args!("{tier} detail: {cause}"))));
        }
        outcome
    }
}
