//! A model with its textures decoded, ready for either renderer.

use std::sync::OnceLock;

use crate::error::{Error, Result, ensure};
use crate::lod::BillboardAtlas;
use crate::math::Space;
use crate::mesh::{Averaging, MipChain, Texture};
use crate::model::Model;
use crate::raster::Sampler;

/// At most this many source texels are decoded, so that a small file cannot ask for minutes of decoding. A texture that
/// would exceed it is drawn neutral.
const MAX_TEXELS: u64 = 1 << 28;
/// The longest side of a texture in the tool's pictures.
const PICTURE_TEXTURE_SIDE: u32 = 2048;

/// A model with its textures decoded.
pub struct Painter {
    pub(super) model: Model,
    /// One for each of the model's texture uploads.
    pub(super) samplers: Vec<Sampler>,
    /// The model's billboard atlas with its mips, made on first use.
    atlas: OnceLock<Sampler>,
    warnings: Vec<String>,
    #[cfg(all(feature = "cli", feature = "gpu"))]
    pub(super) gpu: super::gpu::SharedRenderer,
}

impl Painter {
    /// Decodes the model's textures.
    ///
    /// # Errors
    /// `SpaceMismatch` if the model is not in glTF's space, and `LimitExceeded` if memory runs out.
    pub fn new(model: &Model) -> Result<Self, Error> {
        Self::with_texture_side(model, PICTURE_TEXTURE_SIDE)
    }

    /// Decodes the model's textures, each shrunk so that no side is longer than `max_side`.
    pub(super) fn with_texture_side(model: &Model, max_side: u32) -> Result<Self> {
        ensure!(model.space() == Space::Gltf, SpaceMismatch, "a preview needs a model in glTF's space");
        let uploads = &model.drawing().uploads;
        let mut samplers = Vec::new();
        let mut warnings = Vec::new();
        let mut texels_left = MAX_TEXELS;
        for (index, upload) in model.texture_uploads(max_side)?.into_iter().enumerate() {
            let [width, height] = uploads.describe(index, model.images(), u32::MAX)?.size.map(u64::from);
            let (sampler, warning) = match texels_left.checked_sub(width * height) {
                Some(left) => {
                    texels_left = left;
                    Sampler::decode(uploads, index, model.images(), max_side)?
                }
                None => {
                    let neutral = Sampler::new(uploads.neutral(index, [1; 2]), upload.texture, upload.is_srgb);
                    (neutral, Some(format!("texture {index} is too large for a preview")))
                }
            };
            if let Some(warning) = warning {
                warnings.push(warning);
            }
            samplers.push(sampler);
        }
        warnings.dedup();
        Ok(Self {
            model: model.clone(),
            samplers,
            atlas: OnceLock::new(),
            warnings,
            #[cfg(all(feature = "cli", feature = "gpu"))]
            gpu: Default::default(),
        })
    }

    /// A line for each texture that was not decoded, which says why. Such a texture is drawn as a neutral colour.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The model's billboard atlas, or `None` if it has not been baked.
    pub(super) fn atlas(&self) -> Option<&Sampler> {
        let pixels = self.model.atlas()?.pixels();
        Some(self.atlas.get_or_init(|| {
            let averaging = Averaging::COVERED_COLOR;
            let chain = MipChain::from_largest([BillboardAtlas::SIZE as u32; 2], pixels.to_vec(), averaging);
            Sampler::new(chain, Texture::default(), averaging.is_srgb)
        }))
    }
}
