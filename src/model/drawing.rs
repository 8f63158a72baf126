//! What a renderer needs of a model: its draw calls, its materials' constants and its textures.

use super::Model;
use crate::blend::{MaterialProperty, MaterialValue};
use crate::error::{Error, Result, ensure};
use crate::mesh::{Material, span};
use crate::shading::{
    CompressedTexture, DecodedTexture, Draw, MATERIAL_CONSTANTS_SIZE, MaterialConstants, TextureFormat, TextureUpload,
    Uploads,
};

/// A model's shader constants and texture uploads, which are computed on first use.
pub(crate) struct Drawing {
    /// The constants of each material, followed by those of the default material.
    pub constants: Vec<MaterialConstants>,
    pub uploads: Uploads,
}

impl Model {
    pub(crate) fn drawing(&self) -> &Drawing {
        self.prepared.drawing.get_or_init(|| {
            let default = Material::default();
            let basis = self.space().to_host();
            let materials = self.materials().iter().chain([&default]);
            Drawing {
                constants: materials.map(|material| MaterialConstants::new(material, &basis)).collect(),
                uploads: self.prepared.data.uploads(),
            }
        })
    }

    /// Returns the model's draw calls, in the order in which to issue them. They never change, so call this once for
    /// each mesh tier.
    pub fn draws(&self) -> Vec<Draw> {
        let default = Material::default();
        let mut draws = Vec::new();
        for (mesh_index, mesh) in (0..).zip(self.meshes()) {
            for (submesh_index, submesh) in mesh.submeshes.clone().zip(&self.submeshes()[span(&mesh.submeshes)]) {
                // The default material's index is one past the model's materials.
                let index = submesh.material.unwrap_or(self.materials().len() as u32);
                let material = self.materials().get(index as usize).unwrap_or(&default);
                let uploads = self.drawing().uploads.of_material(index);
                draws.extend(Draw::of_submesh(mesh_index, submesh_index, index, material, uploads));
            }
        }
        draws.sort_by_key(|draw| draw.queue);
        draws
    }

    /// The bytes of a uniform buffer: [`MATERIAL_CONSTANTS_SIZE`] for each material, and then for the default material.
    ///
    /// Expressions can change the constants. See
    /// [`AvatarState::write_material_constants`](crate::AvatarState::write_material_constants).
    pub fn material_constants(&self) -> &[u8] {
        bytemuck::cast_slice(&self.drawing().constants)
    }

    /// Copies the material constants to `out`, with `values` applied. Each value must name one of this model's
    /// materials. Fails if `out` is too short.
    pub(crate) fn write_material_constants(&self, values: &[MaterialValue], out: &mut [u8]) -> Result<()> {
        let at_rest = self.material_constants();
        ensure!(
            out.len() >= at_rest.len(),
            InvalidArgument,
            "the constants need {} bytes, but the buffer holds {}",
            at_rest.len(),
            out.len()
        );
        out[..at_rest.len()].copy_from_slice(at_rest);
        for &MaterialValue { material, property, value: [r, g, b, a] } in values {
            let bytes = &mut out[material as usize * MATERIAL_CONSTANTS_SIZE..][..MATERIAL_CONSTANTS_SIZE];
            let mut constants: MaterialConstants = bytemuck::pod_read_unaligned(bytes);
            match property {
                MaterialProperty::BaseColor => constants.base_color = [r, g, b, a],
                MaterialProperty::Emissive => constants.emissive = [r, g, b],
                MaterialProperty::ShadeColor => constants.shade_color = [r, g, b],
                MaterialProperty::MatcapColor => constants.matcap_color = [r, g, b],
                MaterialProperty::RimColor => constants.rim_color = [r, g, b],
                MaterialProperty::OutlineColor => constants.outline_color = [r, g, b],
                // This value is a scale followed by an offset.
                MaterialProperty::UvTransform => {
                    constants.set_uv_transform(
                        &self.materials()[material as usize],
                        [r, g],
                        [b, a],
                        &self.space().to_host(),
                    );
                }
            }
            bytes.copy_from_slice(bytemuck::bytes_of(&constants));
        }
        Ok(())
    }

    /// Describes the textures that the model's draw calls sample. A texture whose longer side is above `max_side` is
    /// shrunk to fit, keeping its aspect ratio.
    ///
    /// # Errors
    /// Fails if `max_side` is 0 and the model has a texture.
    pub fn texture_uploads(&self, max_side: u32) -> Result<Vec<TextureUpload>, Error> {
        let uploads = &self.drawing().uploads;
        (0..uploads.len()).map(|index| uploads.describe(index, self.images(), max_side)).collect()
    }

    /// Decodes the texture at index `upload` of [`Self::texture_uploads`], with all its mips.
    ///
    /// Decoding takes tens of milliseconds, so call this on a worker thread. An image that is missing, damaged or past
    /// the load limits gives neutral texels and a warning.
    ///
    /// # Errors
    /// Fails if there is no such upload, or if `max_side` is 0.
    pub fn decode_texture(&self, upload: usize, max_side: u32) -> Result<DecodedTexture, Error> {
        let (mips, warning) = self.drawing().uploads.decode(upload, self.images(), max_side)?;
        Ok(DecodedTexture { texels: mips.texels, warning })
    }

    /// Returns the texture at index `upload` of [`Self::texture_uploads`] in a GPU block format, without the mips that
    /// are longer than `max_side`. Nothing is decoded.
    ///
    /// The result is `None` unless [`Self::optimize`] has stored the texture in that format. Use
    /// [`Self::decode_texture`] then.
    ///
    /// # Errors
    /// Fails if there is no such upload, or if `max_side` is 0.
    pub fn compressed_texture(
        &self,
        upload: usize,
        format: TextureFormat,
        max_side: u32,
    ) -> Result<Option<CompressedTexture<'_>>, Error> {
        let uploads = &self.drawing().uploads;
        // This call only checks the arguments.
        uploads.describe(upload, self.images(), max_side)?;
        let reading = uploads.image_usage(upload);
        let mut images = self.prepared.data.compressed_images.iter();
        let stored = images.find(|image| Some(image.usage) == reading && image.format == format);
        Ok(stored.and_then(|image| image.mips_within(max_side)))
    }
}
