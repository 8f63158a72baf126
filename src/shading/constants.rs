//! A material's shader constants, in the layout of `AetherMaterialConstants` in `shaders/shade.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};

use crate::math::Basis;
use crate::mesh::{Material, TextureBinding, TextureSlot};

/// The size in bytes of one material's constants. It is a multiple of every device's alignment for uniform buffers.
pub const MATERIAL_CONSTANTS_SIZE: usize = 512;
const _: () = assert!(size_of::<MaterialConstants>() == MATERIAL_CONSTANTS_SIZE);

/// The radius of the matcap's disc in UVs. MToon leaves a margin, so that filtering does not wrap.
const MATCAP_RADIUS: f32 = 0.495;

/// One material's constants. [`Material`] and the shader document the fields.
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
    /// `basis` converts from glTF's space to the space that the material is in.
    pub fn new(material: &Material, basis: &Basis) -> Self {
        let mtoon = &material.mtoon;
        let strength = |slot| material.textures.get(&slot).map_or(1.0, |binding| binding.strength);
        let mut uv_rows = [uv_transform_rows(Affine2::IDENTITY, 0, basis); TextureSlot::COUNT];
        for (&slot, binding) in &material.textures {
            uv_rows[slot as usize] = match slot {
                TextureSlot::Matcap => uv_transform_rows(binding.uv_matrix() * disc_to_uv(basis), 0, basis),
                _ => uv_transform_rows(binding.uv_matrix(), binding.uv_set, basis),
            };
        }
        Self {
            base_color: material.base_color,
            emissive: material.emissive,
            alpha_cutoff: material.alpha_cutoff,
            shade_color: mtoon.shade_color,
            shading_shift: mtoon.shading_shift,
            matcap_color: mtoon.matcap_color,
            shading_toony: mtoon.shading_toony,
            rim_color: mtoon.rim_color,
            rim_lighting_mix: mtoon.rim_lighting_mix,
            outline_color: mtoon.outline_color,
            outline_lighting_mix: mtoon.outline_lighting_mix,
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: strength(TextureSlot::Normal),
            occlusion_strength: strength(TextureSlot::Occlusion),
            shading_shift_scale: strength(TextureSlot::ShadingShift),
            gi_equalization: mtoon.gi_equalization,
            rim_fresnel_power: mtoon.rim_fresnel_power,
            rim_lift: mtoon.rim_lift,
            uv_scroll: mtoon.uv_scroll,
            uv_rotation_speed: mtoon.uv_rotation_speed,
            outline_width: mtoon.outline_width,
            reserved: [0.0; 4],
            uv_rows,
        }
    }

    /// Sets the UV scale and offset of every texture but the matcap, as an expression does.
    ///
    /// The first texture's scale and offset stand for the material's rest value. Given that value nothing changes, so
    /// textures whose transforms differ at rest keep them.
    pub fn set_uv_transform(&mut self, material: &Material, scale: [f32; 2], offset: [f32; 2], basis: &Basis) {
        let first = material.uv_transformed_textures().next();
        let is_at_rest = first.is_some_and(|(_, binding)| binding.scale == scale && binding.offset == offset);
        if is_at_rest {
            return;
        }
        for (slot, &binding) in material.uv_transformed_textures() {
            let matrix = TextureBinding { scale, offset, ..binding }.uv_matrix();
            self.uv_rows[slot as usize] = uv_transform_rows(matrix, binding.uv_set, basis);
        }
    }
}

/// Maps the unit disc of view-space normals to the matcap's UVs. The shader finds the view's right by a cross product,
/// which points left in a left-handed space, so U is mirrored there.
fn disc_to_uv(basis: &Basis) -> Affine2 {
    let axes = Vec2::new(basis.handedness, if basis.flips_v { 1.0 } else { -1.0 });
    Affine2::from_translation(Vec2::splat(0.5)) * Affine2::from_scale(axes * MATCAP_RADIUS)
}

/// Packs a UV transform and its UV set as one entry of `uv_rows`.
///
/// In a space whose V runs upward, the transform also flips V. Textures are uploaded top row first in every space,
/// since compressed ones cannot be flipped.
fn uv_transform_rows(matrix: Affine2, uv_set: u32, basis: &Basis) -> [[f32; 4]; 2] {
    let flip_v = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
    let matrix = if basis.flips_v { flip_v * matrix } else { matrix };
    let [from_u, from_v, offset] = matrix.to_cols_array_2d();
    [[from_u[0], from_v[0], offset[0], uv_set as f32], [from_u[1], from_v[1], offset[1], 0.0]]
}
