//! Small decoded copies of the textures, for measuring what is visible and for comparing materials.

use glam::{Vec2, Vec4};

use super::draft::ModelDraft;
use super::optimizer::Optimizer;
use crate::error::Result;
use crate::mesh::{Material, TextureSlot};
use crate::raster::Sampler;
use crate::shading::Uploads;

/// The longest side of a preview, in texels.
const MAX_SIDE: u32 = 512;
/// With many textures the previews get smaller, so that they have at most this many texels in all.
const MAX_TOTAL_TEXELS: usize = 1 << 24;
/// The report names at most this many images that cannot be decoded.
const MAX_IMAGE_WARNINGS: usize = 5;

/// The textures of a draft's materials, as they are before any materials are merged into atlases.
pub(super) struct TexturePreviews {
    pub uploads: Uploads,
    /// One for each upload.
    samplers: Vec<Sampler>,
}

impl TexturePreviews {
    pub fn decode(draft: &ModelDraft<'_>, optimizer: &mut Optimizer<'_>) -> Result<Self> {
        let data = &draft.data;
        let uploads = Uploads::new(&data.materials, 0..data.materials.len() as u32, &data.textures);
        let side = ((MAX_TOTAL_TEXELS / uploads.len().max(1)).isqrt() as u32).clamp(1, MAX_SIDE);
        let indices: Vec<usize> = (0..uploads.len()).collect();
        let decoded =
            optimizer.parallel_map(&indices, 1.0, |&index| Sampler::decode(&uploads, index, &data.images, side))?;
        let (samplers, warnings): (_, Vec<_>) = decoded.into_iter().unzip();
        for warning in warnings.into_iter().flatten().take(MAX_IMAGE_WARNINGS) {
            optimizer.warnings.push(format!("{warning}; if it is merged or shrunk, a plain colour takes its place"));
        }
        Ok(Self { uploads, samplers })
    }

    /// The preview of the texture in a material's slot, if it has one.
    pub fn sampler(&self, material: usize, slot: TextureSlot) -> Option<&Sampler> {
        let upload = self.uploads.of_material(material as u32)[slot as usize]?;
        Some(&self.samplers[upload as usize])
    }

    /// Samples a slot of `material`, whose index is `index`, at a point given in both UV sets. Returns linear RGBA, or
    /// `None` if the slot has no texture.
    pub fn texel(&self, index: usize, material: &Material, slot: TextureSlot, uvs: [Vec2; 2]) -> Option<Vec4> {
        let binding = material.textures.get(&slot)?;
        let footprint = [binding.uv_matrix().transform_point2(uvs[binding.uv_set as usize]); 3];
        Some(self.sampler(index, slot)?.sample(footprint))
    }
}
