//! PBR, unlit and MToon parameters, with glTF's and VRM 1.0's meanings. Colours are linear.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use serde::{Deserialize, Serialize};

use crate::error::{Result, ensure};
use crate::math::are_bounded;

/// The lighting model that a material asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shading {
    /// glTF's metallic-roughness model.
    #[default]
    Pbr,
    /// The base colour alone.
    Unlit,
    /// VRM's toon shader.
    Mtoon,
}

impl Shading {
    /// Whether this lighting model samples the texture in `slot`.
    pub(crate) fn reads(self, slot: TextureSlot) -> bool {
        use TextureSlot::*;
        match self {
            Self::Unlit => slot == BaseColor,
            Self::Pbr => matches!(slot, BaseColor | MetallicRoughness | Normal | Occlusion | Emissive),
            Self::Mtoon => !matches!(slot, MetallicRoughness | Occlusion),
        }
    }
}

/// What a material's alpha means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AlphaMode {
    /// Alpha is ignored.
    #[default]
    Opaque,
    /// The surface has a hole wherever alpha is below the cutoff.
    Mask,
    /// The surface is blended over what is behind it, with alpha as its opacity.
    Blend,
}

/// How the width of an MToon outline is measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OutlineMode {
    /// There is no outline.
    #[default]
    None,
    /// In the model's unit of length.
    World,
    /// As a fraction of the screen's height.
    Screen,
}

/// What a texture does in a material.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TextureSlot {
    /// Multiplies the base colour. sRGB.
    BaseColor,
    /// Roughness in green and metalness in blue.
    MetallicRoughness,
    /// Tangent-space normals, green up.
    Normal,
    /// Ambient occlusion in red.
    Occlusion,
    /// Multiplies the emission. sRGB.
    Emissive,
    /// Multiplies MToon's shade colour. sRGB.
    Shade,
    /// Adds to MToon's shading shift, in red.
    ShadingShift,
    /// MToon's matcap. sRGB.
    Matcap,
    /// Multiplies MToon's rim light. sRGB.
    Rim,
    /// Multiplies MToon's outline width, in green.
    OutlineWidth,
    /// Multiplies MToon's UV animation, in blue.
    UvAnimationMask,
}

impl TextureSlot {
    pub(crate) const COUNT: usize = Self::UvAnimationMask as usize + 1;

    /// Whether the slot's texture holds colour, and not data.
    pub(crate) fn is_color(self) -> bool {
        matches!(self, Self::BaseColor | Self::Emissive | Self::Shade | Self::Matcap | Self::Rim)
    }
}

/// A material's use of a texture. UVs are scaled, then rotated, then offset.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TextureBinding {
    /// An index into the model's textures.
    pub texture: u32,
    /// 0 for the first UVs, 1 for the second.
    pub uv_set: u32,
    /// The offset of the UVs, which is added last.
    pub offset: [f32; 2],
    /// The rotation of the UVs in radians: `(u, v)` becomes `(u cos + v sin, v cos - u sin)`.
    pub rotation: f32,
    /// The scale of the UVs, which is applied first.
    pub scale: [f32; 2],
    /// The normal scale, occlusion strength or shading shift scale. 1 in other slots.
    pub strength: f32,
}

impl TextureBinding {
    pub(crate) fn new(texture: u32) -> Self {
        Self { texture, uv_set: 0, offset: [0.0; 2], rotation: 0.0, scale: [1.0; 2], strength: 1.0 }
    }

    pub(crate) fn uv_matrix(&self) -> Affine2 {
        Affine2::from_scale_angle_translation(self.scale.into(), -self.rotation, self.offset.into())
    }

    /// Converts the transform for UVs and images whose V runs the other way.
    pub(crate) fn flip_v(&mut self) {
        let [u, v] = self.uv_matrix().transform_point2(Vec2::Y).into();
        self.offset = [u, 1.0 - v];
        self.rotation = -self.rotation;
    }
}

/// The parameters of `VRMC_materials_mtoon`, to which those of VRM 0.x are migrated.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mtoon {
    /// Whether a blended surface writes depth.
    pub transparent_with_z_write: bool,
    /// Draw order among blended materials, -9 to 9.
    pub render_queue_offset: i32,
    /// The colour of the unlit side.
    pub shade_color: [f32; 3],
    /// Moves the border between lit and shaded.
    pub shading_shift: f32,
    /// The sharpness of that border, 0 to 1.
    pub shading_toony: f32,
    /// How far ambient light is made even, 0 to 1.
    pub gi_equalization: f32,
    /// Multiplies the matcap.
    pub matcap_color: [f32; 3],
    /// The colour of the rim light.
    pub rim_color: [f32; 3],
    /// How far scene light tints the rim, 0 to 1.
    pub rim_lighting_mix: f32,
    /// Narrows the rim.
    pub rim_fresnel_power: f32,
    /// Widens the rim.
    pub rim_lift: f32,
    /// The unit of `outline_width`.
    pub outline_mode: OutlineMode,
    /// The width of the outline, in the unit that `outline_mode` gives.
    pub outline_width: f32,
    /// The colour of the outline.
    pub outline_color: [f32; 3],
    /// How far shading tints the outline, 0 to 1.
    pub outline_lighting_mix: f32,
    /// How far the UVs scroll each second, along U and V.
    pub uv_scroll: [f32; 2],
    /// How fast the UVs rotate about the middle of the texture, in radians a second.
    pub uv_rotation_speed: f32,
}

impl Default for Mtoon {
    fn default() -> Self {
        Self {
            transparent_with_z_write: false,
            render_queue_offset: 0,
            shade_color: [1.0; 3],
            shading_shift: 0.0,
            shading_toony: 0.9,
            gi_equalization: 0.9,
            matcap_color: [1.0; 3],
            rim_color: [0.0; 3],
            rim_lighting_mix: 1.0,
            rim_fresnel_power: 5.0,
            rim_lift: 0.0,
            outline_mode: OutlineMode::None,
            outline_width: 0.0,
            outline_color: [0.0; 3],
            outline_lighting_mix: 1.0,
            uv_scroll: [0.0; 2],
            uv_rotation_speed: 0.0,
        }
    }
}

/// How a surface looks. The default is glTF's default material.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Material {
    /// The name in the file, which may be empty.
    pub name: String,
    /// The lighting model.
    pub shading: Shading,
    /// The base colour, in linear RGBA.
    pub base_color: [f32; 4],
    /// The metalness, from 0 to 1.
    pub metallic: f32,
    /// The roughness, from 0 to 1.
    pub roughness: f32,
    /// The emitted colour, with the emissive strength multiplied in, so it may exceed 1.
    pub emissive: [f32; 3],
    /// What alpha means.
    pub alpha_mode: AlphaMode,
    /// The alpha below which [`AlphaMode::Mask`] leaves a hole.
    pub alpha_cutoff: f32,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// The parameters that [`Shading::Mtoon`] uses.
    pub mtoon: Mtoon,
    /// The slots that have a texture.
    pub textures: BTreeMap<TextureSlot, TextureBinding>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            name: String::new(),
            shading: Shading::Pbr,
            base_color: [1.0; 4],
            metallic: 1.0,
            roughness: 1.0,
            emissive: [0.0; 3],
            alpha_mode: AlphaMode::Opaque,
            alpha_cutoff: 0.5,
            double_sided: false,
            mtoon: Mtoon::default(),
            textures: BTreeMap::new(),
        }
    }
}

impl Material {
    /// The textures that an expression's UV transform moves: all but the matcap.
    pub(crate) fn uv_transformed_textures(&self) -> impl Iterator<Item = (TextureSlot, &TextureBinding)> {
        self.textures.iter().map(|(&slot, binding)| (slot, binding)).filter(|&(slot, _)| slot != TextureSlot::Matcap)
    }

    /// The outline's width in the model's unit of length, or 0 if there is none. A width that is a fraction of the
    /// screen is taken as if an avatar of this `height` filled the screen.
    pub(crate) fn outline_length(&self, height: f32) -> f32 {
        let width = if self.shading == Shading::Mtoon { self.mtoon.outline_width.max(0.0) } else { 0.0 };
        match self.mtoon.outline_mode {
            OutlineMode::None => 0.0,
            OutlineMode::World => width,
            OutlineMode::Screen => width * height,
        }
    }

    pub(crate) fn validate(&self, texture_count: usize) -> Result<()> {
        let name = &self.name;
        let toon = &self.mtoon;
        let numbers: [&[f32]; 10] = [
            &self.base_color,
            &self.emissive,
            &[self.metallic, self.roughness, self.alpha_cutoff],
            &toon.shade_color,
            &toon.matcap_color,
            &toon.rim_color,
            &toon.outline_color,
            &toon.uv_scroll,
            &[toon.shading_shift, toon.shading_toony, toon.gi_equalization, toon.rim_lighting_mix, toon.rim_lift],
            &[toon.rim_fresnel_power, toon.outline_width, toon.outline_lighting_mix, toon.uv_rotation_speed],
        ];
        ensure!(numbers.into_iter().all(are_bounded), InvalidData, "material {name:?} has a NaN or huge parameter");
        for TextureBinding { texture, uv_set, offset, rotation, scale, strength } in self.textures.values() {
            ensure!(
                (*texture as usize) < texture_count,
                InvalidData,
                "material {name:?} uses texture {texture} of {texture_count}"
            );
            let is_usable =
                *uv_set < 2 && are_bounded(offset) && are_bounded(scale) && are_bounded(&[*rotation, *strength]);
            ensure!(is_usable, InvalidData, "material {name:?} has an unusable UV set or texture transform");
        }
        Ok(())
    }

    /// Converts the material to another space's unit of length and direction of V.
    pub(crate) fn convert(&mut self, basis: &crate::math::Basis) {
        if self.mtoon.outline_mode == OutlineMode::World {
            self.mtoon.outline_width *= basis.units;
        }
        if basis.flips_v {
            for binding in self.textures.values_mut() {
                binding.flip_v();
            }
            self.mtoon.uv_scroll[1] *= -1.0;
            self.mtoon.uv_rotation_speed *= -1.0;
        }
    }
}
