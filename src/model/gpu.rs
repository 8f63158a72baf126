//! A model's meshes in the form that the GPU skinning shader reads.

use super::Model;
use crate::error::{Error, Result, ensure};
use crate::lod::AvatarLodTier;
use crate::skinning::gpu::{GpuFormat, GpuLayout, GpuMesh};

impl Model {
    /// Returns the buffer that the skinning shader reads for a tier's mesh. A host that dispatches the shader itself
    /// uploads it once. Do not store the bytes, because another release may lay them out differently.
    ///
    /// # Errors
    /// Fails if the tier has no mesh, or if memory has run out.
    pub fn gpu_mesh_bytes(&self, tier: AvatarLodTier) -> Result<Vec<u8>, Error> {
        self.gpu_mesh_for_tier(tier)?.to_bytes()
    }

    /// Returns the layout and the size of the skinning shader's output for a tier's mesh.
    ///
    /// # Errors
    /// Fails if the tier has no mesh.
    pub fn gpu_layout(&self, tier: AvatarLodTier, format: GpuFormat) -> Result<GpuLayout, Error> {
        Ok(format.layout(self.gpu_mesh_for_tier(tier)?.vertex_count()))
    }

    /// The mesh that a tier draws. Fails for a tier that draws no mesh.
    pub(crate) fn gpu_mesh_for_tier(&self, tier: AvatarLodTier) -> Result<GpuMesh<'_>> {
        ensure!(tier <= AvatarLodTier::Simplified, InvalidArgument, "the tier {tier:?} has no mesh");
        Ok(self.gpu_mesh(self.mesh_level(tier)))
    }

    /// The mesh of a level: 0 for the full mesh, and 1 for the simplified one.
    pub(crate) fn gpu_mesh(&self, level: usize) -> GpuMesh<'_> {
        GpuMesh {
            geometry: self.geometry_at(level),
            skin: &self.prepared.skins[level],
            joint_count: self.joints().len(),
        }
    }

    /// Calls `upload` for each tier's mesh, also after one has failed, and returns the first failure.
    pub(crate) fn for_each_gpu_mesh(&self, mut upload: impl FnMut(&GpuMesh<'_>) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        for (level, level_name) in (0..self.prepared.skins.len()).zip(["full", "simplified"]) {
            if let Err(cause) = upload(&self.gpu_mesh(level))
                && outcome.is_ok()
            {
                outcome = Err(cause.kind().because(format_args!("{level_name} detail: {cause}")));
            }
        }
        outcome
    }
}
