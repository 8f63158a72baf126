// MToon 1.0, glTF's metallic-roughness PBR and unlit, as pure functions with no bindings.
//
// An engine's shader gathers its own lights and textures, and calls these. For a pixel:
//
//   1. aether_animate_uv and aether_texture_uv say where to sample each texture.
//   2. aether_normal bends the normal, and aether_matcap_uv says where to sample the matcap.
//   3. aether_surface gathers it all. Discard the pixel if the result's is_hole is true.
//   4. aether_shade gives its colour under one light. For several, add aether_direct for each to aether_indirect,
//      and give the sum to aether_finish.
//
// Colours are linear. Directions are of unit length, in any one space. `permutation` is a draw's: where it is a
// constant, the compiler removes what the draw does not use.
//
// src/raster/shading.rs is this file's twin for the CPU. Change both.

const AETHER_DRAW_UNLIT: u32 = 1u;
const AETHER_DRAW_MTOON: u32 = 2u;
const AETHER_DRAW_MASK: u32 = 4u;
const AETHER_DRAW_BLEND: u32 = 8u;
const AETHER_DRAW_WORLD_OUTLINE: u32 = 128u;
const AETHER_DRAW_SCREEN_OUTLINE: u32 = 256u;
const AETHER_DRAW_UV_ANIMATION: u32 = 512u;
const AETHER_DRAW_FIRST_TEXTURE: u32 = 65536u;

const AETHER_SLOT_BASE_COLOR: u32 = 0u;
const AETHER_SLOT_METALLIC_ROUGHNESS: u32 = 1u;
const AETHER_SLOT_NORMAL: u32 = 2u;
const AETHER_SLOT_OCCLUSION: u32 = 3u;
const AETHER_SLOT_EMISSIVE: u32 = 4u;
const AETHER_SLOT_SHADE: u32 = 5u;
const AETHER_SLOT_SHADING_SHIFT: u32 = 6u;
const AETHER_SLOT_MATCAP: u32 = 7u;
const AETHER_SLOT_RIM: u32 = 8u;
const AETHER_SLOT_OUTLINE_WIDTH: u32 = 9u;
const AETHER_SLOT_UV_ANIMATION_MASK: u32 = 10u;

// Keeps divisions and powers defined.
const AETHER_EPSILON: f32 = 0.00001;
// What a surface that is no metal reflects head-on.
const AETHER_DIELECTRIC_REFLECTANCE: f32 = 0.04;
// A smoother surface would show a light as less than a pixel.
const AETHER_MIN_ROUGHNESS: f32 = 0.0525;

// 512 bytes, as the library gives them.
struct AetherMaterialConstants {
    base_color: vec4<f32>,
    emissive: vec3<f32>,
    alpha_cutoff: f32,
    shade_color: vec3<f32>,
    shading_shift: f32,
    matcap_color: vec3<f32>,
    shading_toony: f32,
    rim_color: vec3<f32>,
    rim_lighting_mix: f32,
    outline_color: vec3<f32>,
    outline_lighting_mix: f32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    shading_shift_scale: f32,
    gi_equalization: f32,
    rim_fresnel_power: f32,
    rim_lift: f32,
    uv_scroll: vec2<f32>,
    uv_rotation_speed: f32,
    outline_width: f32,
    reserved: vec4<f32>,
    // For each slot, the rows of a 2 x 3 matrix that gives U and V. The first row's w is 1 for the second UV set.
    uv_rows: array<vec4<f32>, 22>,
}

// What each texture gave at a pixel, after sRGB decoding. Start from aether_no_texels.
struct AetherTexels {
    base_color: vec4<f32>,
    metallic_roughness: vec4<f32>,
    occlusion: vec4<f32>,
    emissive: vec4<f32>,
    shade: vec4<f32>,
    shading_shift: vec4<f32>,
    matcap: vec4<f32>,
    rim: vec4<f32>,
}

struct AetherView {
    // From the surface toward the eye.
    to_eye: vec3<f32>,
    // Up in the matcap. Pass the camera's, or in a headset the world's, so that highlights do not roll with the head.
    up: vec3<f32>,
}

struct AetherLight {
    // From the surface toward the light.
    to_light: vec3<f32>,
    // After falloff. 1 shows a matte surface that faces it in its base colour.
    color: vec3<f32>,
    // 0 in shadow, and 1 outside it.
    visibility: f32,
}

// Ambient light, in the unit of a light's colour. For a uniform environment all three are its colour.
struct AetherEnvironment {
    // What falls on a surface with this pixel's normal.
    diffuse: vec3<f32>,
    // The mean of what falls on a surface that faces up and on one that faces down.
    mean: vec3<f32>,
    // What comes from the reflected view direction, blurred for the surface's roughness.
    reflected: vec3<f32>,
}

// A material at a pixel.
struct AetherSurface {
    permutation: u32,
    // Whether the alpha mask cuts the pixel away.
    is_hole: bool,
    // 1 unless it is blended.
    alpha: f32,
    normal: vec3<f32>,
    base_color: vec3<f32>,
    emissive: vec3<f32>,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    shade_color: vec3<f32>,
    shading_shift: f32,
    shading_toony: f32,
    gi_equalization: f32,
    // The matcap and the parametric rim, before light tints them.
    rim: vec3<f32>,
    rim_lighting_mix: f32,
    outline_color: vec3<f32>,
    outline_lighting_mix: f32,
}

// Whether a permutation has any of some AETHER_DRAW_ flags.
fn aether_has(permutation: u32, flags: u32) -> bool {
    return (permutation & flags) != 0u;
}

fn aether_has_texture(permutation: u32, slot: u32) -> bool {
    return aether_has(permutation, AETHER_DRAW_FIRST_TEXTURE << slot);
}

fn aether_is_outline(permutation: u32) -> bool {
    return aether_has(permutation, AETHER_DRAW_WORLD_OUTLINE | AETHER_DRAW_SCREEN_OUTLINE);
}

// What a slot with no texture gives.
fn aether_no_texels() -> AetherTexels {
    let white = vec4(1.0);
    let black = vec4(0.0);
    return AetherTexels(white, white, white, white, white, black, black, white);
}

// Rotates a UV about the middle of the texture, and then scrolls it. `mask` is the texel of
// AETHER_SLOT_UV_ANIMATION_MASK, which is sampled at UVs that are not animated, or white.
fn aether_animate_uv(material: AetherMaterialConstants, uv: vec2<f32>, mask: vec4<f32>, seconds: f32) -> vec2<f32> {
    let time = seconds * mask.b;
    let angle = material.uv_rotation_speed * time;
    let arm = uv - 0.5;
    let rotated = vec2(arm.x * cos(angle) + arm.y * sin(angle), arm.y * cos(angle) - arm.x * sin(angle));
    return rotated + 0.5 + material.uv_scroll * time;
}

// Where to sample a slot's texture, given the two UV sets.
fn aether_texture_uv(material: AetherMaterialConstants, slot: u32, first: vec2<f32>, second: vec2<f32>) -> vec2<f32> {
    let u_row = material.uv_rows[2u * slot];
    let v_row = material.uv_rows[2u * slot + 1u];
    let uv = vec3(mix(first, second, u_row.w), 1.0);
    return vec2(dot(u_row.xyz, uv), dot(v_row.xyz, uv));
}

// Where to sample the matcap. Its rows hold the step from the unit disc to the image, in the model's space.
fn aether_matcap_uv(material: AetherMaterialConstants, normal: vec3<f32>, view: AetherView) -> vec2<f32> {
    let across = cross(view.up, view.to_eye);
    let right = across / max(length(across), AETHER_EPSILON);
    let up = cross(view.to_eye, right);
    let disc = vec2(dot(right, normal), dot(up, normal));
    return aether_texture_uv(material, AETHER_SLOT_MATCAP, disc, disc);
}

// What to add to a vertex's position for an outline's draw, and zero for any other. `texel` is that of
// AETHER_SLOT_OUTLINE_WIDTH at mip 0, or white. `screen_height` is the length that fills the screen's height at the
// vertex: 2 * clip.w / abs(projection[1][1]).
fn aether_outline_offset(
    material: AetherMaterialConstants, permutation: u32, normal: vec3<f32>, texel: vec4<f32>, screen_height: f32,
) -> vec3<f32> {
    if !aether_is_outline(permutation) {
        return vec3(0.0);
    }
    let unit = select(1.0, screen_height, aether_has(permutation, AETHER_DRAW_SCREEN_OUTLINE));
    return normal * material.outline_width * texel.g * unit;
}

// The normal to shade with, from the interpolated normal and tangent, and the texel of AETHER_SLOT_NORMAL.
fn aether_normal(
    material: AetherMaterialConstants, permutation: u32, normal: vec3<f32>, tangent: vec4<f32>, texel: vec4<f32>,
    is_front_face: bool,
) -> vec3<f32> {
    var bent = normalize(normal);
    if aether_has_texture(permutation, AETHER_SLOT_NORMAL) {
        let along_u = normalize(tangent.xyz);
        let along_v = cross(bent, along_u) * tangent.w;
        let mapped = texel.xyz * 2.0 - 1.0;
        bent = normalize((along_u * mapped.x + along_v * mapped.y) * material.normal_scale + bent * mapped.z);
    }
    // An outline is the back of a swollen mesh, lit as the surface inside it.
    let keeps_side = is_front_face || aether_is_outline(permutation);
    return bent * select(-1.0, 1.0, keeps_side);
}

// `vertex_color` is white for a mesh that has none. MToon ignores it, as its specification says.
fn aether_surface(
    material: AetherMaterialConstants, permutation: u32, texels: AetherTexels, vertex_color: vec4<f32>,
    normal: vec3<f32>, view: AetherView,
) -> AetherSurface {
    var base = material.base_color * texels.base_color;
    if !aether_has(permutation, AETHER_DRAW_MTOON) {
        base *= vertex_color;
    }
    let grazing = clamp(1.0 - dot(normal, view.to_eye) + material.rim_lift, AETHER_EPSILON, 1.0);
    let parametric_rim = material.rim_color * pow(grazing, max(material.rim_fresnel_power, AETHER_EPSILON));

    var surface: AetherSurface;
    surface.permutation = permutation;
    surface.is_hole = aether_has(permutation, AETHER_DRAW_MASK) && base.a < material.alpha_cutoff;
    surface.alpha = select(1.0, saturate(base.a), aether_has(permutation, AETHER_DRAW_BLEND));
    surface.normal = normal;
    surface.base_color = base.rgb;
    surface.emissive = material.emissive * texels.emissive.rgb;
    surface.metallic = saturate(material.metallic * texels.metallic_roughness.b);
    surface.roughness = clamp(material.roughness * texels.metallic_roughness.g, AETHER_MIN_ROUGHNESS, 1.0);
    surface.occlusion = mix(1.0, texels.occlusion.r, material.occlusion_strength);
    surface.shade_color = material.shade_color * texels.shade.rgb;
    surface.shading_shift = material.shading_shift + material.shading_shift_scale * texels.shading_shift.r;
    surface.shading_toony = material.shading_toony;
    surface.gi_equalization = material.gi_equalization;
    surface.rim = (material.matcap_color * texels.matcap.rgb + parametric_rim) * texels.rim.rgb;
    surface.rim_lighting_mix = material.rim_lighting_mix;
    surface.outline_color = material.outline_color;
    surface.outline_lighting_mix = material.outline_lighting_mix;
    return surface;
}

// What the surface reflects head-on.
fn aether_reflectance(surface: AetherSurface) -> vec3<f32> {
    return mix(vec3(AETHER_DIELECTRIC_REFLECTANCE), surface.base_color, surface.metallic);
}

// A linear ramp from the shade colour to the base colour.
fn aether_mtoon_direct(surface: AetherSurface, light: AetherLight) -> vec3<f32> {
    let half_width = max(1.0 - surface.shading_toony, AETHER_EPSILON);
    let facing = dot(surface.normal, light.to_light) + surface.shading_shift;
    let lit = saturate(0.5 + 0.5 * facing / half_width) * light.visibility;
    return mix(surface.shade_color, surface.base_color, lit) * light.color;
}

// glTF's BRDF: Lambert, and GGX with height-correlated Smith masking and Schlick's Fresnel. The light's unit cancels pi.
fn aether_pbr_direct(surface: AetherSurface, view: AetherView, light: AetherLight) -> vec3<f32> {
    let sum = light.to_light + view.to_eye;
    let halfway = sum / max(length(sum), AETHER_EPSILON);
    let n_dot_l = saturate(dot(surface.normal, light.to_light));
    let n_dot_v = saturate(dot(surface.normal, view.to_eye));
    let n_dot_h = saturate(dot(surface.normal, halfway));
    let grazing = pow(clamp(1.0 - dot(view.to_eye, halfway), AETHER_EPSILON, 1.0), 5.0);
    let fresnel = mix(aether_reflectance(surface), vec3(1.0), grazing);

    let alpha_squared = pow(surface.roughness, 4.0);
    let spread = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    let distribution = alpha_squared / (spread * spread);
    let masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha_squared));
    let shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha_squared));
    let specular = fresnel * distribution * 0.5 / max(masking + shadowing, AETHER_EPSILON);

    let diffuse = surface.base_color * (1.0 - surface.metallic) * (1.0 - mix(AETHER_DIELECTRIC_REFLECTANCE, 1.0, grazing));
    return (diffuse + specular) * n_dot_l * light.color * light.visibility;
}

// What one light adds.
fn aether_direct(surface: AetherSurface, view: AetherView, light: AetherLight) -> vec3<f32> {
    if aether_has(surface.permutation, AETHER_DRAW_UNLIT) {
        return vec3(0.0);
    }
    if aether_has(surface.permutation, AETHER_DRAW_MTOON) {
        return aether_mtoon_direct(surface, light);
    }
    return aether_pbr_direct(surface, view, light);
}

// The scale and bias of the head-on reflectance under an even environment. The numbers are Karis's fit, from
// "Physically Based Shading on Mobile" (2014).
fn aether_environment_brdf(roughness: f32, n_dot_v: f32) -> vec2<f32> {
    let fit = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * n_dot_v)) * fit.x + fit.y;
    return vec2(-1.04, 1.04) * grazing + fit.zw;
}

// With the light that bounces more than once among the microfacets, after Fdez-Aguera (2019).
fn aether_pbr_indirect(surface: AetherSurface, view: AetherView, environment: AetherEnvironment) -> vec3<f32> {
    let brdf = aether_environment_brdf(surface.roughness, saturate(dot(surface.normal, view.to_eye)));
    let reflectance = aether_reflectance(surface);
    let once = reflectance * brdf.x + brdf.y;
    let missed = 1.0 - brdf.x - brdf.y;
    let mean_fresnel = reflectance + (1.0 - reflectance) / 21.0;
    let repeatedly = once * mean_fresnel * missed / (1.0 - missed * mean_fresnel);
    let diffuse = surface.base_color * (1.0 - surface.metallic) * (1.0 - once - repeatedly);
    return (once * environment.reflected + (repeatedly + diffuse) * environment.diffuse) * surface.occlusion;
}

// MToon's ambient light, evened out over the body.
fn aether_mtoon_ambient(surface: AetherSurface, environment: AetherEnvironment) -> vec3<f32> {
    return mix(environment.diffuse, environment.mean, surface.gi_equalization);
}

// What the environment adds.
fn aether_indirect(surface: AetherSurface, view: AetherView, environment: AetherEnvironment) -> vec3<f32> {
    if aether_has(surface.permutation, AETHER_DRAW_UNLIT) {
        return vec3(0.0);
    }
    if aether_has(surface.permutation, AETHER_DRAW_MTOON) {
        return surface.base_color * aether_mtoon_ambient(surface, environment);
    }
    return aether_pbr_indirect(surface, view, environment);
}

// The pixel's colour with straight alpha. `lit` is the sum of aether_indirect and each aether_direct. `incoming`
// tints MToon's rim: it is the sum of aether_mtoon_ambient and each light's colour times its visibility.
fn aether_finish(surface: AetherSurface, lit: vec3<f32>, incoming: vec3<f32>) -> vec4<f32> {
    if aether_has(surface.permutation, AETHER_DRAW_UNLIT) {
        return vec4(surface.base_color, surface.alpha);
    }
    var color = lit + surface.emissive;
    if aether_has(surface.permutation, AETHER_DRAW_MTOON) {
        color += surface.rim * mix(vec3(1.0), incoming, surface.rim_lighting_mix);
    }
    if aether_is_outline(surface.permutation) {
        color = surface.outline_color * mix(vec3(1.0), color, surface.outline_lighting_mix);
    }
    return vec4(color, surface.alpha);
}

// The pixel's colour with straight alpha, under one light.
fn aether_shade(surface: AetherSurface, view: AetherView, light: AetherLight, environment: AetherEnvironment) -> vec4<f32> {
    let lit = aether_direct(surface, view, light) + aether_indirect(surface, view, environment);
    let incoming = light.color * light.visibility + aether_mtoon_ambient(surface, environment);
    return aether_finish(surface, lit, incoming);
}

// Whether a tier draws a pixel during a fade. The finer of the two tiers keeps the low part of a dither (the R2
// sequence) and the coarser the rest, so that each pixel is drawn once. `pixel` is its position on the screen.
fn aether_fade_keeps(pixel: vec2<f32>, weight: f32, is_coarser: bool) -> bool {
    let dither = fract(dot(pixel, vec2(0.7548777, 0.5698403)));
    if is_coarser {
        return dither >= 1.0 - weight;
    }
    return dither < weight;
}

// A billboard's colour, from its atlas's texel. Discard the pixel where alpha is 0. The atlas is drawn under lights
// that sum to 1.
fn aether_shade_billboard(texel: vec4<f32>, light: AetherLight, environment: AetherEnvironment) -> vec4<f32> {
    return vec4(texel.rgb * (light.color * light.visibility + environment.mean), step(0.5, texel.a));
}

// A dot's colour at `corner`, which runs from -1 to 1 over its quad. Discard the pixel where alpha is 0.
fn aether_shade_dot(color: vec3<f32>, corner: vec2<f32>, light: AetherLight, environment: AetherEnvironment) -> vec4<f32> {
    return aether_shade_billboard(vec4(color, step(dot(corner, corner), 1.0)), light, environment);
}
