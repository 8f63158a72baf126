//! A material as `AetherMaterialConstants` in `shaders/shade.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use crate::math::Basis;
use crate::mesh::{Material, TextureBinding, TextureSlot};

/// The bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.
pub const MATERIAL_CONSTANTS_SIZE: usize = 512;
const _: () = assert!(size_of::<MaterialConstants>() == MATERIAL_CONSTANTS_SIZE);

/// The radius of the matcap's disc in UVs. MToon leaves a margin, so that filtering does not wrap.
const MATCAP_RADIUS: f32 = 0.495;

/// The fields have the meanings that they have in [`Material`], or in the shader.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MaterialConstants {
    pub base_color: [f32; 4],
    pub emissive: [f32; 3],
    pub alpha_cutoff: f32,
    pub shade_color: [f32; 3],
    pub shading_shift: f32,
    pub matcap_color: [f32; 3],
    pub shading_toony: f32,
    pub rim_color: [f32; 3],
    pub rim_lighting_mix: f32,
    pub outline_color: [f32; 3],
    pub outline_lighting_mix: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    pub shading_shift_scale: f32,
    pub gi_equalization: f32,
    pub rim_fresnel_power: f32,
    pub rim_lift: f32,
    pub uv_scroll: [f32; 2],
    pub uv_rotation_speed: f32,
    pub outline_width: f32,
    reserved: [f32; 4],
    pub uv_rows: [[[f32; 4]; 2]; TextureSlot::COUNT],
}

impl MaterialConstants {
    /// `basis` leads to the space that the material is in.
    pub fn new(material: &Material, basis: &Basis) -> Self {
        let toon = &material.mtoon;
        let strength = |slot| material.textures.get(&slot).map_or(1.0, |binding| binding.strength);
        let mut uv_rows = [rows(Affine2::IDENTITY, 0, basis); TextureSlot::COUNT];
        for (&slot, binding) in &material.textures {
            uv_rows[slot as usize] = match slot {
                TextureSlot::Matcap => rows(binding.uv_matrix() * disc_to_uv(basis), 0, basis),
                _ => rows(binding.uv_matrix(), binding.uv_set, basis),
            };
        }
        Self {
            base_color: material.base_color,
            emissive: material.emissive,
            alpha_cutoff: material.alpha_cutoff,
            shade_color: toon.shade_color,
            shading_shift: toon.shading_shift,
            matcap_color: toon.matcap_color,
            shading_toony: toon.shading_toony,
            rim_color: toon.rim_color,
            rim_lighting_mix: toon.rim_lighting_mix,
            outline_color: toon.outline_color,
            outline_lighting_mix: toon.outline_lighting_mix,
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: strength(TextureSlot::Normal),
            occlusion_strength: strength(TextureSlot::Occlusion),
            shading_shift_scale: strength(TextureSlot::ShadingShift),
            gi_equalization: toon.gi_equalization,
            rim_fresnel_power: toon.rim_fresnel_power,
            rim_lift: toon.rim_lift,
            uv_scroll: toon.uv_scroll,
            uv_rotation_speed: toon.uv_rotation_speed,
            outline_width: toon.outline_width,
            reserved: [0.0; 4],
            uv_rows,
        }
    }

    /// Gives every texture of its material but the matcap another scale and offset. The first texture's own are the
    /// value at rest, at which each keeps its own.
    pub fn set_uv_transform(&mut self, material: &Material, scale: [f32; 2], offset: [f32; 2], basis: &Basis) {
        if material.moving_textures().next().is_some_and(|(_, first)| first.scale == scale && first.offset == offset) {
            return;
        }
        for (slot, &binding) in material.moving_textures() {
            self.uv_rows[slot as usize] =
                rows(TextureBinding { scale, offset, ..binding }.uv_matrix(), binding.uv_set, basis);
        }
    }
}

/// The shader finds the view's right by a cross product, which points left in a left-handed space.
fn disc_to_uv(basis: &Basis) -> Affine2 {
    let axes = Vec2::new(basis.handedness, if basis.flips_v { 1.0 } else { -1.0 });
    Affine2::from_translation(Vec2::splat(0.5)) * Affine2::from_scale(axes * MATCAP_RADIUS)
}

/// Textures are uploaded with their top row first in every space, since compressed ones cannot be flipped.
fn rows(matrix: Affine2, uv_set: u32, basis: &Basis) -> [[f32; 4]; 2] {
    let from_top = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let matrix = if basis.flips_v { from_top * matrix } else { matrix };
    let [from_u, from_v, offset] = matrix.to_cols_array_2d();
    [[from_u[0], from_v[0], offset[0], uv_set as f32], [from_u[1], from_v[1], offset[1], 0.0]]
}
