//! A material's colour at a point, under one soft light. It is a likeness, not a full PBR or MToon shader.

use glam::{Vec2, Vec3, Vec4};

use super::Texels;
use crate::math::smoothstep;
use crate::mesh::{AlphaMode, Material, Shading, Texture, TextureSlot};

/// Toward the light, in the camera's axes.
pub(crate) const LIGHT: Vec3 = Vec3::new(0.36, 0.6, 0.714);

/// The least half width of a toon ramp, which keeps it from aliasing.
const SOFTEST_EDGE: f32 = 0.03;

/// A material with its images.
pub(crate) struct Surface<'a> {
    pub material: &'a Material,
    pub textures: &'a [Texture],
    pub images: &'a [Option<Texels>],
}

impl Surface<'_> {
    /// The slots that [`Self::shade`] reads.
    pub const SLOTS: [TextureSlot; 3] = [TextureSlot::BaseColor, TextureSlot::Shade, TextureSlot::Emissive];

    fn sample(&self, slot: TextureSlot, uvs: [Vec2; 2]) -> Vec4 {
        let sampled = self.material.textures.get(&slot).and_then(|binding| {
            let texture = &self.textures[binding.texture as usize];
            let uv = binding.transform_uv(uvs[binding.uv_set as usize].into());
            Some(self.images[texture.image? as usize].as_ref()?.sample(texture, uv.into()))
        });
        sampled.unwrap_or(Vec4::ONE)
    }

    /// Linear colour and coverage. The normal is in the camera's axes.
    pub fn shade(&self, normal: Vec3, uvs: [Vec2; 2], tint: Vec4) -> Vec4 {
        let material = self.material;
        // MToon ignores vertex colours, in which exporters leave all sorts of things.
        let tint = if material.shading == Shading::Mtoon { Vec4::ONE } else { tint };
        let base = Vec4::from(material.base_color) * tint * self.sample(TextureSlot::BaseColor, uvs);
        let facing = normal.dot(LIGHT);
        let mut color = match material.shading {
            // A little shape, so that a pose can be read.
            Shading::Unlit => base.truncate() * (0.82 + 0.18 * facing),
            Shading::Pbr => base.truncate() * (0.32 + 0.08 * normal.y + 0.75 * facing.max(0.0)),
            Shading::Mtoon => {
                let shade = Vec3::from(material.mtoon.shade_color) * self.sample(TextureSlot::Shade, uvs).truncate();
                let edge = (1.0 - material.mtoon.shading_toony).max(SOFTEST_EDGE);
                shade.lerp(base.truncate(), smoothstep(-edge, edge, facing + material.mtoon.shading_shift))
                    * (0.88 + 0.12 * facing)
            }
        };
        if material.shading != Shading::Unlit && material.emissive != [0.0; 3] {
            color += Vec3::from(material.emissive) * self.sample(TextureSlot::Emissive, uvs).truncate();
        }
        color.clamp(Vec3::ZERO, Vec3::ONE).extend(match material.alpha_mode {
            AlphaMode::Opaque => 1.0,
            AlphaMode::Mask => f32::from(u8::from(base.w >= material.alpha_cutoff)),
            AlphaMode::Blend => base.w.clamp(0.0, 1.0),
        })
    }
}
