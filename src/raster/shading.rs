//! The CPU's twin of `shaders/shade.wgsl`, which explains each function. Change both.
//!
//! It has one light with no shadow, and a uniform environment.

use glam::{FloatExt, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec4};

use crate::mesh::TextureSlot;
use crate::shading::{Draw, MaterialConstants};

const EPSILON: f32 = 1e-5;
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
const MIN_ROUGHNESS: f32 = 0.0525;
pub(crate) const OUTLINE: u32 = Draw::WORLD_OUTLINE | Draw::SCREEN_OUTLINE;

/// White light.
#[derive(Clone, Copy)]
pub(crate) struct Lighting {
    pub to_light: Vec3,
    pub direct: f32,
    pub ambient: f32,
}

impl Lighting {
    /// The two lights sum to 1, so a matte surface that faces the direct one shows its base colour.
    pub fn studio(to_light: Vec3) -> Self {
        Self { to_light, direct: 0.8, ambient: 0.2 }
    }
}

/// What shading needs to know of a pixel.
pub(crate) struct Pixel {
    pub normal: Vec3,
    pub to_eye: Vec3,
    pub vertex_color: Vec4,
}

fn saturate(value: f32) -> f32 {
    value.clamp(0.0, 1.0)
}

pub(crate) fn animate_uv(material: &MaterialConstants, uv: Vec2, mask: Vec4, seconds: f32) -> Vec2 {
    let time = seconds * mask.z;
    Vec2::from_angle(-material.uv_rotation_speed * time).rotate(uv - 0.5) + 0.5 + Vec2::from(material.uv_scroll) * time
}

pub(crate) fn texture_uv(material: &MaterialConstants, slot: TextureSlot, sets: [Vec2; 2]) -> Vec2 {
    let [u_row, v_row] = material.uv_rows[slot as usize].map(Vec4::from);
    let uv = sets[usize::from(u_row.w > 0.0)].extend(1.0);
    vec2(u_row.xyz().dot(uv), v_row.xyz().dot(uv))
}

pub(crate) fn matcap_uv(material: &MaterialConstants, normal: Vec3, to_eye: Vec3, camera_up: Vec3) -> Vec2 {
    let right = camera_up.cross(to_eye).normalize_or_zero();
    let disc = vec2(right.dot(normal), to_eye.cross(right).dot(normal));
    texture_uv(material, TextureSlot::Matcap, [disc; 2])
}

/// How far an outline's vertex moves along its normal.
pub(crate) fn outline_width(material: &MaterialConstants, draw: &Draw, texel: Vec4, screen_height: f32) -> f32 {
    material.outline_width * texel.y * if draw.has(Draw::SCREEN_OUTLINE) { screen_height } else { 1.0 }
}

/// A unit normal, bent by a texel of a normal map.
pub(crate) fn mapped_normal(material: &MaterialConstants, normal: Vec3, tangent: Vec4, texel: Vec4) -> Vec3 {
    let along_u = tangent.xyz().normalize_or_zero();
    let along_v = normal.cross(along_u) * tangent.w;
    let mapped = texel.xyz() * 2.0 - 1.0;
    ((along_u * mapped.x + along_v * mapped.y) * material.normal_scale + normal * mapped.z).normalize_or(normal)
}

/// Linear colour with straight alpha, or `None` for a hole. `texel` samples a slot, if that has a texture.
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
        Pbr::new(material, base.xyz(), &texel).shade(pixel, lighting)
    };
    let mut color = lit + Vec3::from(material.emissive) * texel(TextureSlot::Emissive).unwrap_or(Vec4::ONE).xyz();
    if draw.has(OUTLINE) {
        color = Vec3::from(material.outline_color) * Vec3::ONE.lerp(color, material.outline_lighting_mix);
    }
    Some(color.extend(alpha))
}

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
    let lit = saturate(0.5 + 0.5 * (pixel.normal.dot(lighting.to_light) + shift) / half_width);

    let grazing = (1.0 - pixel.normal.dot(pixel.to_eye) + material.rim_lift).clamp(EPSILON, 1.0);
    let parametric_rim = Vec3::from(material.rim_color) * grazing.powf(material.rim_fresnel_power.max(EPSILON));
    let matcap = Vec3::from(material.matcap_color) * texel(TextureSlot::Matcap).unwrap_or_default().xyz();
    let rim = (matcap + parametric_rim) * texel(TextureSlot::Rim).unwrap_or(Vec4::ONE).xyz();
    let rim_light = FloatExt::lerp(1.0, lighting.direct + lighting.ambient, material.rim_lighting_mix);
    shade.lerp(base, lit) * lighting.direct + base * lighting.ambient + rim * rim_light
}

struct Pbr {
    diffuse: Vec3,
    reflectance: Vec3,
    roughness: f32,
    occlusion: f32,
}

impl Pbr {
    fn new(material: &MaterialConstants, base: Vec3, texel: impl Fn(TextureSlot) -> Option<Vec4>) -> Self {
        let factors = texel(TextureSlot::MetallicRoughness).unwrap_or(Vec4::ONE);
        let metallic = saturate(material.metallic * factors.z);
        let occlusion = texel(TextureSlot::Occlusion).unwrap_or(Vec4::ONE).x;
        Self {
            diffuse: base * (1.0 - metallic),
            reflectance: Vec3::splat(DIELECTRIC_REFLECTANCE).lerp(base, metallic),
            roughness: (material.roughness * factors.y).clamp(MIN_ROUGHNESS, 1.0),
            occlusion: FloatExt::lerp(1.0, occlusion, material.occlusion_strength),
        }
    }

    fn shade(&self, pixel: &Pixel, lighting: &Lighting) -> Vec3 {
        let n_dot_v = saturate(pixel.normal.dot(pixel.to_eye));
        self.direct(pixel, lighting.to_light, n_dot_v) * lighting.direct + self.indirect(n_dot_v) * lighting.ambient
    }

    fn direct(&self, pixel: &Pixel, to_light: Vec3, n_dot_v: f32) -> Vec3 {
        let halfway = (to_light + pixel.to_eye).normalize_or_zero();
        let n_dot_l = saturate(pixel.normal.dot(to_light));
        let n_dot_h = saturate(pixel.normal.dot(halfway));
        let grazing = (1.0 - pixel.to_eye.dot(halfway)).clamp(EPSILON, 1.0).powi(5);
        let fresnel = self.reflectance.lerp(Vec3::ONE, grazing);

        let alpha_squared = self.roughness.powi(4);
        let spread = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
        let distribution = alpha_squared / (spread * spread);
        let masking = n_dot_l * FloatExt::lerp(n_dot_v * n_dot_v, 1.0, alpha_squared).sqrt();
        let shadowing = n_dot_v * FloatExt::lerp(n_dot_l * n_dot_l, 1.0, alpha_squared).sqrt();
        let specular = fresnel * distribution * 0.5 / (masking + shadowing).max(EPSILON);

        let diffuse = self.diffuse * (1.0 - FloatExt::lerp(DIELECTRIC_REFLECTANCE, 1.0, grazing));
        (diffuse + specular) * n_dot_l
    }

    fn indirect(&self, n_dot_v: f32) -> Vec3 {
        let fit = self.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
        let grazing = (fit.x * fit.x).min((-9.28 * n_dot_v).exp2()) * fit.x + fit.y;
        let brdf = vec2(-1.04, 1.04) * grazing + fit.zw();
        let once = self.reflectance * brdf.x + brdf.y;
        let missed = 1.0 - brdf.x - brdf.y;
        let mean_fresnel = self.reflectance + (1.0 - self.reflectance) / 21.0;
        let repeatedly = once * mean_fresnel * missed / (1.0 - missed * mean_fresnel);
        (once + repeatedly + self.diffuse * (1.0 - once - repeatedly)) * self.occlusion
    }
}

pub(crate) fn fade_keeps(pixel: Vec2, weight: f32, is_coarser: bool) -> bool {
    let dither = pixel.dot(vec2(0.754_877_7, 0.569_840_3)).fract();
    if is_coarser { dither >= 1.0 - weight } else { dither < weight }
}

/// `None` where the pixel is not drawn.
pub(crate) fn shade_billboard(texel: Vec4, lighting: &Lighting) -> Option<Vec4> {
    (texel.w >= 0.5).then(|| (texel * (lighting.direct + lighting.ambient)).with_w(1.0))
}

pub(crate) fn shade_dot(color: Vec3, corner: Vec2, lighting: &Lighting) -> Option<Vec4> {
    shade_billboard(color.extend(f32::from(corner.length_squared() <= 1.0)), lighting)
}
