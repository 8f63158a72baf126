//! Trilinear texture sampling, as a GPU does it.

use glam::{UVec2, Vec2, Vec4};

use crate::error::Result;
use crate::mesh::{Image, MipChain, Texture, Wrap, to_linear};
use crate::shading::Uploads;

/// A pixel's UV, and the UVs of the pixels to its right and below it.
pub(crate) type Footprint = [Vec2; 3];

/// A decoded texture, with its wrapping and filtering.
pub(crate) struct Sampler {
    pub chain: MipChain,
    pub texture: Texture,
    pub is_srgb: bool,
    /// Each mip's size, and the index of its first texel.
    mips: Vec<([u32; 2], usize)>,
}

impl Sampler {
    pub fn new(chain: MipChain, texture: Texture, is_srgb: bool) -> Self {
        let mut mips = Vec::new();
        let mut start = 0;
        for (size, texels) in chain.mips() {
            mips.push((size, start));
            start += texels.len();
        }
        Self { chain, texture, is_srgb, mips }
    }

    /// Decodes one of a model's texture uploads. If the image is unusable, the sampler is a neutral colour and comes
    /// with a warning that says why.
    pub fn decode(uploads: &Uploads, index: usize, images: &[Image], max_side: u32) -> Result<(Self, Option<String>)> {
        let upload = uploads.describe(index, images, max_side)?;
        let (chain, warning) = uploads.decode(index, images, max_side)?;
        Ok((Self::new(chain, upload.texture, upload.is_srgb), warning))
    }

    /// The texture's mean colour, which is its smallest mip.
    #[cfg(feature = "optimize")]
    pub fn mean(&self) -> Vec4 {
        self.texel(self.mips.len() - 1, [0; 2])
    }

    /// Returns linear RGBA. The size of the footprint chooses the mips.
    pub fn sample(&self, [uv, right, below]: Footprint) -> Vec4 {
        let size = UVec2::from(self.chain.size).as_vec2();
        let texels_per_pixel_squared =
            ((right - uv) * size).length_squared().max(((below - uv) * size).length_squared());
        if texels_per_pixel_squared <= 1.0 && self.texture.nearest {
            let position = (uv * size).floor();
            return self.texel(0, [self.wrap(0, 0, position.x), self.wrap(0, 1, position.y)]);
        }
        if self.texture.skips_mips {
            return self.bilinear(0, uv);
        }
        let level = (0.5 * texels_per_pixel_squared.max(1.0).log2()).min((self.mips.len() - 1) as f32);
        let finer = self.bilinear(level as usize, uv);
        if level.fract() > 0.0 { finer.lerp(self.bilinear(level as usize + 1, uv), level.fract()) } else { finer }
    }

    fn bilinear(&self, mip: usize, uv: Vec2) -> Vec4 {
        let position = uv * UVec2::from(self.mips[mip].0).as_vec2() - 0.5;
        let corner = position.floor();
        let t = position - corner;
        let [left, right] = [corner.x, corner.x + 1.0].map(|x| self.wrap(mip, 0, x));
        let row = |y: f32| {
            let y = self.wrap(mip, 1, y);
            self.texel(mip, [left, y]).lerp(self.texel(mip, [right, y]), t.x)
        };
        row(corner.y).lerp(row(corner.y + 1.0), t.y)
    }

    /// Applies the wrap mode of an axis (0 for U, 1 for V) to a whole texel coordinate.
    fn wrap(&self, mip: usize, axis: usize, coordinate: f32) -> usize {
        let index = coordinate as i64;
        let count = i64::from(self.mips[mip].0[axis]);
        let wrapped_index = match self.texture.wrap[axis] {
            _ if (0..count).contains(&index) => index,
            Wrap::Repeat => index.rem_euclid(count),
            Wrap::Mirror => index.rem_euclid(2 * count).min(2 * count - 1 - index.rem_euclid(2 * count)),
            Wrap::Clamp => index.clamp(0, count - 1),
        };
        wrapped_index as usize
    }

    /// Reads one texel as linear RGBA.
    fn texel(&self, mip: usize, [x, y]: [usize; 2]) -> Vec4 {
        let ([width, _], start) = self.mips[mip];
        let [r, g, b, alpha] = self.chain.texels[start + y * width as usize + x].map(usize::from);
        let levels = to_linear(self.is_srgb);
        Vec4::new(levels[r], levels[g], levels[b], alpha as f32 / 255.0)
    }
}
