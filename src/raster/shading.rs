//! MToon, glTF PBR and unlit shading on the CPU. It is the twin of `shaders/shade.wgsl`: change both together.
//!
//! The shader's comments explain the formulas, and each function here names its counterpart. This version has only one
//! light, which casts no shadow, and a uniform environment.

use glam::{FloatExt, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec4};

use crate::mesh::TextureSlot;
use crate::shading::{Draw, MaterialConstants};

/// Keeps divisions and powers defined.
const EPSILON: f32 = 1e-5;
/// The reflectance of a non-metal at normal incidence (F0).
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
/// On a smoother surface, a light's highlight would be smaller than a pixel.
const MIN_ROUGHNESS: f32 = 0.0525;
/// The flags of a draw that is an outline, of either kind.
pub(crate) const OUTLINE: u32 = Draw::WORLD_OUTLINE | Draw::SCREEN_OUTLINE;

/// One white directional light, and white ambient light.
#[derive(Clone, Copy)]
pub(crate) struct Lighting {
    pub to_light: Vec3,
    /// The directional light's intensity. At 1, a matte surface that faces the light shows its base colour.
    pub direct: f32,
    /// The ambient light's intensity, in the same unit.
    pub ambient: f32,
}

impl Lighting {
    /// Lighting whose intensities sum to 1, so that a matte surface that faces the light shows its base colour.
    pub fn studio(to_light: Vec3) -> Self {
        Self { to_light, direct: 0.8, ambient: 0.2 }
    }
}

/// The interpolated inputs of one pixel. Directions are of unit length.
pub(crate) struct Pixel {
    pub normal: Vec3,
    pub to_eye: Vec3,
    pub vertex_color: Vec4,
}

fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

/// Rotates and scrolls a UV, as `aether_animate_uv` does.
pub(crate) fn animate_uv(material: &MaterialConstants, uv: Vec2, mask: Vec4, seconds: f32) -> Vec2 {
    let time = seconds * mask.z;
    Vec2::from_angle(-material.uv_rotation_speed * time).rotate(uv - 0.5) + 0.5 + Vec2::from(material.uv_scroll) * time
}

/// Where to sample a slot's texture, given both UV sets, as in `aether_texture_uv`.
pub(crate) fn texture_uv(material: &MaterialConstants, slot: TextureSlot, sets: [Vec2; 2]) -> Vec2 {
    let [u_row, v_row] = material.uv_rows[slot as usize].map(Vec4::from);
    let uv = sets[usize::from(u_row.w > 0.0)].extend(1.0);
    vec2(u_row.xyz().dot(uv), v_row.xyz().dot(uv))
}

/// Where to sample the matcap, as in `aether_matcap_uv`.
pub(crate) fn matcap_uv(material: &MaterialConstants, normal: Vec3, to_eye: Vec3, camera_up: Vec3) -> Vec2 {
    let right = camera_up.cross(to_eye).normalize_or_zero();
    let disc = vec2(right.dot(normal), to_eye.cross(right).dot(normal));
    texture_uv(material, TextureSlot::Matcap, [disc; 2])
}

/// How far an outline's vertex moves along its normal: the length of `aether_outline_offset`.
pub(crate) fn outline_width(material: &MaterialConstants, draw: &Draw, texel: Vec4, screen_height: f32) -> f32 {
    material.outline_width * texel.y * if draw.has(Draw::SCREEN_OUTLINE) { screen_height } else { 1.0 }
}

/// Applies a texel of a normal map to a unit normal, as `aether_normal` does.
pub(crate) fn mapped_normal(material: &MaterialConstants, normal: Vec3, tangent: Vec4, texel: Vec4) -> Vec3 {
    let unit_tangent = tangent.xyz().normalize_or_zero();
    let bitangent = normal.cross(unit_tangent) * tangent.w;
    let tangent_space_normal = texel.xyz() * 2.0 - 1.0;
    ((unit_tangent * tangent_space_normal.x + bitangent * tangent_space_normal.y) * material.normal_scale
        + normal * tangent_space_normal.z)
        .normalize_or(normal)
}

/// Shades a pixel, as `aether_surface` and `aether_shade` do. Returns linear colour with straight alpha, or `None` if
/// the alpha mask discards the pixel. `texel` samples a slot, and returns `None` if the slot has no texture.
pub(crate) fn shade(
    material: &MaterialConstants,
    draw: &Draw,
    pixel: &Pixel,
    lighting: &Lighting,
    texel: impl Fn(TextureSlot) -> Option<Vec4>,
) -> Option<Vec4> {
    let vertex_color = if draw.has(Draw::MTOON) { Vec4::ONE } else { pixel.vertex_color };
    let base = Vec4::from(material.base_color) * texel(TextureSlot::BaseColor).unwrap_or(Vec4::ONE) * vertex_color;
    if draw.has(Draw::MASK) && base.w < material.alpha_cutoff {
        return None;
    }
    let alpha = if draw.has(Draw::BLEND) { saturate(base.w) } else { 1.0 };
    if draw.has(Draw::UNLIT) {
        return Some(base.with_w(alpha));
    }
    let lit = if draw.has(Draw::MTOON) {
        mtoon(material, base.xyz(), pixel, lighting, &texel)
    } else {
        PbrSurface::new(material, base.xyz(), &texel).shade(pixel, lighting)
    };
    let mut color = lit + Vec3::from(material.emissive) * texel(TextureSlot::Emissive).unwrap_or(Vec4::ONE).xyz();
    if draw.has(OUTLINE) {
        color = Vec3::from(material.outline_color) * Vec3::ONE.lerp(color, material.outline_lighting_mix);
    }
    Some(color.extend(alpha))
}

/// MToon's direct, ambient and rim light: `aether_mtoon_direct`, and MToon's part of `aether_indirect` and
/// `aether_finish`.
fn mtoon(
    material: &MaterialConstants,
    base: Vec3,
    pixel: &Pixel,
    lighting: &Lighting,
    texel: impl Fn(TextureSlot) -> Option<Vec4>,
) -> Vec3 {
    let shade = Vec3::from(material.shade_color) * texel(TextureSlot::Shade).unwrap_or(Vec4::ONE).xyz();
    let shift =
        material.shading_shift + material.shading_shift_scale * texel(TextureSlot::ShadingShift).unwrap_or_default().x;
    let half_width = (1.0 - material.shading_toony).max(EPSILON);
    let lit_fraction = saturate(0.5 + 0.5 * (pixel.normal.dot(lighting.to_light) + shift) / half_width);

    let grazing = (1.0 - pixel.normal.dot(pixel.to_eye) + material.rim_lift).clamp(EPSILON, 1.0);
    let parametric_rim = Vec3::from(material.rim_color) * grazing.powf(material.rim_fresnel_power.max(EPSILON));
    let matcap = Vec3::from(material.matcap_color) * texel(TextureSlot::Matcap).unwrap_or_default().xyz();
    let rim = (matcap + parametric_rim) * texel(TextureSlot::Rim).unwrap_or(Vec4::ONE).xyz();
    let rim_light = FloatExt::lerp(1.0, lighting.direct + lighting.ambient, material.rim_lighting_mix);
    shade.lerp(base, lit_fraction) * lighting.direct + base * lighting.ambient + rim * rim_light
}

/// A metallic-roughness material at one pixel.
struct PbrSurface {
    diffuse: Vec3,
    /// The reflectance at normal incidence (F0).
    reflectance: Vec3,
    roughness: f32,
    occlusion: f32,
}

impl PbrSurface {
    fn new(material: &MaterialConstants, base: Vec3, texel: impl Fn(TextureSlot) -> Option<Vec4>) -> Self {
        let metallic_roughness = texel(TextureSlot::MetallicRoughness).unwrap_or(Vec4::ONE);
        let metallic = saturate(material.metallic * metallic_roughness.z);
        let occlusion = texel(TextureSlot::Occlusion).unwrap_or(Vec4::ONE).x;
        Self {
            diffuse: base * (1.0 - metallic),
            reflectance: Vec3::splat(DIELECTRIC_REFLECTANCE).lerp(base, metallic),
            roughness: (material.roughness * metallic_roughness.y).clamp(MIN_ROUGHNESS, 1.0),
            occlusion: FloatExt::lerp(1.0, occlusion, material.occlusion_strength),
        }
    }

    fn shade(&self, pixel: &Pixel, lighting: &Lighting) -> Vec3 {
        let n_dot_v = saturate(pixel.normal.dot(pixel.to_eye));
        self.direct(pixel, lighting.to_light, n_dot_v) * lighting.direct + self.indirect(n_dot_v) * lighting.ambient
    }

    /// The reflection of the directional light, as in `aether_pbr_direct`.
    fn direct(&self, pixel: &Pixel, to_light: Vec3, n_dot_v: f32) -> Vec3 {
        let halfway = (to_light + pixel.to_eye).normalize_or_zero();
        let n_dot_l = saturate(pixel.normal.dot(to_light));
        let n_dot_h = saturate(pixel.normal.dot(halfway));
        let schlick_weight = (1.0 - pixel.to_eye.dot(halfway)).clamp(EPSILON, 1.0).powi(5);
        let fresnel = self.reflectance.lerp(Vec3::ONE, schlick_weight);

        let alpha_squared = self.roughness.powi(4);
        let ggx_denominator = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
        let distribution = alpha_squared / (ggx_denominator * ggx_denominator);
        let masking = n_dot_l * FloatExt::lerp(n_dot_v * n_dot_v, 1.0, alpha_squared).sqrt();
        let shadowing = n_dot_v * FloatExt::lerp(n_dot_l * n_dot_l, 1.0, alpha_squared).sqrt();
        let specular = fresnel * distribution * 0.5 / (masking + shadowing).max(EPSILON);

        let diffuse = self.diffuse * (1.0 - FloatExt::lerp(DIELECTRIC_REFLECTANCE, 1.0, schlick_weight));
        (diffuse + specular) * n_dot_l
    }

    /// The reflection of the ambient light, as in `aether_environment_brdf` and `aether_pbr_indirect`.
    fn indirect(&self, n_dot_v: f32) -> Vec3 {
        let coefficients = self.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
        let grazing = (coefficients.x * coefficients.x).min((-9.28 * n_dot_v).exp2()) * coefficients.x + coefficients.y;
        let brdf = vec2(-1.04, 1.04) * grazing + coefficients.zw();
        let single_scatter = self.reflectance * brdf.x + brdf.y;
        let missing_energy = 1.0 - brdf.x - brdf.y;
        let mean_fresnel = self.reflectance + (1.0 - self.reflectance) / 21.0;
        let multi_scatter = single_scatter * mean_fresnel * missing_energy / (1.0 - missing_energy * mean_fresnel);
        (single_scatter + multi_scatter + self.diffuse * (1.0 - single_scatter - multi_scatter)) * self.occlusion
    }
}

/// Whether a tier draws a pixel during a cross-fade, as in `aether_fade_keeps`.
pub(crate) fn fade_keeps(pixel: Vec2, weight: f32, is_coarser: bool) -> bool {
    let dither = pixel.dot(vec2(0.754_877_7, 0.569_840_3)).fract();
    if is_coarser { dither >= 1.0 - weight } else { dither < weight }
}

/// Shades a billboard, as `aether_shade_billboard` does. Returns `None` if the pixel is discarded.
pub(crate) fn shade_billboard(texel: Vec4, lighting: &Lighting) -> Option<Vec4> {
    (texel.w >= 0.5).then(|| (texel * (lighting.direct + lighting.ambient)).with_w(1.0))
}

/// Shades a dot, as `aether_shade_dot` does. Returns `None` outside its disc.
pub(crate) fn shade_dot(color: Vec3, corner: Vec2, lighting: &Lighting) -> Option<Vec4> {
    shade_billboard(color.extend(f32::from(corner.length_squared() <= 1.0)), lighting)
}
