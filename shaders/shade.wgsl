// MToon 1.0, glTF's metallic-roughness PBR and unlit, as pure functions with no bindings.
//
// An engine's shader gathers its own lights and textures, and calls these. For a pixel:
//
//   1. aether_animate_uv and aether_texture_uv say where to sample each texture.
//   2. aether_normal applies the normal map, and aether_matcap_uv says where to sample the matcap.
//   3. aether_surface combines the material and the texels. Discard the pixel if the result's is_hole is true.
//   4. aether_shade gives the pixel's colour under one light. For several lights, sum aether_indirect and each
//      light's aether_direct, and pass the sum to aether_finish.
//
// Colours are linear. Directions are of unit length, in any one space. `permutation` is the draw's set of
// AETHER_DRAW_ flags. If it is a compile-time constant, the compiler removes the code that the draw does not use.
//
// src/raster/shading.rs is this file's twin for the CPU. Change both together.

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
// The reflectance of a non-metal at normal incidence (F0).
const AETHER_DIELECTRIC_REFLECTANCE: f32 = 0.04;
// On a smoother surface, a light's highlight would be smaller than a pixel.
const AETHER_MIN_ROUGHNESS: f32 = 0.0525;

// One material's constants, in the 512 bytes that the library writes.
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
    // For each slot, the two rows of a 2 x 3 matrix that gives U and V. The first row's w is the UV set, 0 or 1.
    uv_rows: array<vec4<f32>, 22>,
}

// Each texture's sample at a pixel, after sRGB decoding. Start from aether_no_texels.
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
    // The matcap's up direction. Pass the camera's up, or in a headset the world's, so that highlights do not roll with
    // the head.
    up: vec3<f32>,
}

struct AetherLight {
    // From the surface toward the light.
    to_light: vec3<f32>,
    // The light's colour after falloff. At 1, a matte surface that faces the light shows its base colour.
    color: vec3<f32>,
    // 0 in shadow, and 1 outside it.
    visibility: f32,
}

// Ambient light, in the unit of a light's colour. For a uniform environment all three are its colour.
struct AetherEnvironment {
    // The irradiance on a surface with this pixel's normal.
    diffuse: vec3<f32>,
    // The mean of the irradiance on a surface that faces up and on one that faces down.
    mean: vec3<f32>,
    // The radiance from the reflected view direction, blurred for the surface's roughness.
    reflected: vec3<f32>,
}

// A material at a pixel.
struct AetherSurface {
    permutation: u32,
    // Whether the alpha mask discards the pixel.
    is_hole: bool,
    // 1 unless the draw is blended.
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

// Whether a permutation has any of the given AETHER_DRAW_ flags.
fn aether_has(permutation: u32, flags: u32) -> bool {
    return (permutation & flags) != 0u;
}

fn aether_has_texture(permutation: u32, slot: u32) -> bool {
    return aether_has(permutation, AETHER_DRAW_FIRST_TEXTURE << slot);
}

fn aether_is_outline(permutation: u32) -> bool {
    return aether_has(permutation, AETHER_DRAW_WORLD_OUTLINE | AETHER_DRAW_SCREEN_OUTLINE);
}

// The texels to use for slots that have no texture.
fn aether_no_texels() -> AetherTexels {
    let white = vec4(1.0);
    let black = vec4(0.0);
    return AetherTexels(white, white, white, white, white, black, black, white);
}

// Rotates a UV about the centre of the texture, and then scrolls it. `mask` is the texel of
// AETHER_SLOT_UV_ANIMATION_MASK, sampled at the UVs before animation, or white if that slot has no texture.
fn aether_animate_uv(material: AetherMaterialConstants, uv: vec2<f32>, mask: vec4<f32>, seconds: f32) -> vec2<f32> {
    let time = seconds * mask.b;
    let angle = material.uv_rotation_speed * time;
    let from_center = uv - 0.5;
    let rotated = vec2(
        from_center.x * cos(angle) + from_center.y * sin(angle),
        from_center.y * cos(angle) - from_center.x * sin(angle)
    );
    return rotated + 0.5 + material.uv_scroll * time;
}

// Where to sample a slot's texture, given the two UV sets.
fn aether_texture_uv(material: AetherMaterialConstants, slot: u32, first: vec2<f32>, second: vec2<f32>) -> vec2<f32> {
    let u_row = material.uv_rows[2u * slot];
    let v_row = material.uv_rows[2u * slot + 1u];
    let uv = vec3(mix(first, second, u_row.w), 1.0);
    return vec2(dot(u_row.xyz, uv), dot(v_row.xyz, uv));
}

// Where to sample the matcap. The normal is projected onto a unit disc that faces the eye, and the matcap's uv_rows map
// that disc to the image, allowing for the handedness of the model's space.
fn aether_matcap_uv(material: AetherMaterialConstants, normal: vec3<f32>, view: AetherView) -> vec2<f32> {
    let unscaled_right = cross(view.up, view.to_eye);
    let right = unscaled_right / max(length(unscaled_right), AETHER_EPSILON);
    let up = cross(view.to_eye, right);
    let disc = vec2(dot(right, normal), dot(up, normal));
    return aether_texture_uv(material, AETHER_SLOT_MATCAP, disc, disc);
}

// The offset to add to a vertex's position in an outline's draw, or zero in any other draw. `texel` is the texel of
// AETHER_SLOT_OUTLINE_WIDTH at mip 0, or white. `screen_height` is the length that fills the screen's height at the
// vertex: 2 * clip.w / abs(projection[1][1]).
fn aether_outline_offset(
    material: AetherMaterialConstants, permutation: u32, normal: vec3<f32>, texel: vec4<f32>, screen_height: f32,
) -> vec3<f32> {
    if !aether_is_outline(permutation) {
        return vec3(0.0);
    }
    let width_unit = select(1.0, screen_height, aether_has(permutation, AETHER_DRAW_SCREEN_OUTLINE));
    return normal * material.outline_width * texel.g * width_unit;
}

// The normal to shade with, from the interpolated normal and tangent, and the texel of AETHER_SLOT_NORMAL.
fn aether_normal(
    material: AetherMaterialConstants, permutation: u32, normal: vec3<f32>, tangent: vec4<f32>, texel: vec4<f32>,
    is_front_face: bool,
) -> vec3<f32> {
    var shading_normal = normalize(normal);
    if aether_has_texture(permutation, AETHER_SLOT_NORMAL) {
        let unit_tangent = normalize(tangent.xyz);
        let bitangent = cross(shading_normal, unit_tangent) * tangent.w;
        let tangent_space_normal = texel.xyz * 2.0 - 1.0;
        shading_normal = normalize(
            (unit_tangent * tangent_space_normal.x + bitangent * tangent_space_normal.y) * material.normal_scale
                + shading_normal * tangent_space_normal.z
        );
    }
    // Back faces flip their normal, except in an outline: that is an inverted hull, lit like the surface inside it.
    let keeps_direction = is_front_face || aether_is_outline(permutation);
    return shading_normal * select(-1.0, 1.0, keeps_direction);
}

// Combines a material's constants and texels at a pixel. Pass white as `vertex_color` for a mesh that has none. MToon
// ignores vertex colours, as its specification says.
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

// The surface's reflectance at normal incidence (F0).
fn aether_reflectance(surface: AetherSurface) -> vec3<f32> {
    return mix(vec3(AETHER_DIELECTRIC_REFLECTANCE), surface.base_color, surface.metallic);
}

// MToon's response to one light: a linear ramp from the shade colour to the base colour.
fn aether_mtoon_direct(surface: AetherSurface, light: AetherLight) -> vec3<f32> {
    let half_width = max(1.0 - surface.shading_toony, AETHER_EPSILON);
    let facing = dot(surface.normal, light.to_light) + surface.shading_shift;
    let lit_fraction = saturate(0.5 + 0.5 * facing / half_width) * light.visibility;
    return mix(surface.shade_color, surface.base_color, lit_fraction) * light.color;
}

// glTF's BRDF for one light: Lambert diffuse, and GGX specular with height-correlated Smith masking and Schlick's
// Fresnel. There is no division by pi, since the unit of a light's colour includes it.
fn aether_pbr_direct(surface: AetherSurface, view: AetherView, light: AetherLight) -> vec3<f32> {
    let unscaled_halfway = light.to_light + view.to_eye;
    let halfway = unscaled_halfway / max(length(unscaled_halfway), AETHER_EPSILON);
    let n_dot_l = saturate(dot(surface.normal, light.to_light));
    let n_dot_v = saturate(dot(surface.normal, view.to_eye));
    let n_dot_h = saturate(dot(surface.normal, halfway));
    let schlick_weight = pow(clamp(1.0 - dot(view.to_eye, halfway), AETHER_EPSILON, 1.0), 5.0);
    let fresnel = mix(aether_reflectance(surface), vec3(1.0), schlick_weight);

    let alpha_squared = pow(surface.roughness, 4.0);
    let ggx_denominator = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    let distribution = alpha_squared / (ggx_denominator * ggx_denominator);
    let masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha_squared));
    let shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha_squared));
    let specular = fresnel * distribution * 0.5 / max(masking + shadowing, AETHER_EPSILON);

    let diffuse =
        surface.base_color * (1.0 - surface.metallic) * (1.0 - mix(AETHER_DIELECTRIC_REFLECTANCE, 1.0, schlick_weight));
    return (diffuse + specular) * n_dot_l * light.color * light.visibility;
}

// The colour that one light adds to the surface.
fn aether_direct(surface: AetherSurface, view: AetherView, light: AetherLight) -> vec3<f32> {
    if aether_has(surface.permutation, AETHER_DRAW_UNLIT) {
        return vec3(0.0);
    }
    if aether_has(surface.permutation, AETHER_DRAW_MTOON) {
        return aether_mtoon_direct(surface, light);
    }
    return aether_pbr_direct(surface, view, light);
}

// The split-sum environment BRDF: a scale and a bias for the reflectance at normal incidence. The numbers are Karis's
// analytic fit, from "Physically Based Shading on Mobile" (2014).
fn aether_environment_brdf(roughness: f32, n_dot_v: f32) -> vec2<f32> {
    let coefficients = roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(coefficients.x * coefficients.x, exp2(-9.28 * n_dot_v)) * coefficients.x + coefficients.y;
    return vec2(-1.04, 1.04) * grazing + coefficients.zw;
}

// The PBR response to ambient light, with multiple scattering among the microfacets, after Fdez-Aguera (2019).
fn aether_pbr_indirect(surface: AetherSurface, view: AetherView, environment: AetherEnvironment) -> vec3<f32> {
    let brdf = aether_environment_brdf(surface.roughness, saturate(dot(surface.normal, view.to_eye)));
    let reflectance = aether_reflectance(surface);
    let single_scatter = reflectance * brdf.x + brdf.y;
    let missing_energy = 1.0 - brdf.x - brdf.y;
    // Schlick's Fresnel, averaged over the hemisphere.
    let mean_fresnel = reflectance + (1.0 - reflectance) / 21.0;
    let multi_scatter = single_scatter * mean_fresnel * missing_energy / (1.0 - missing_energy * mean_fresnel);
    let diffuse = surface.base_color * (1.0 - surface.metallic) * (1.0 - single_scatter - multi_scatter);
    return (single_scatter * environment.reflected + (multi_scatter + diffuse) * environment.diffuse)
        * surface.occlusion;
}

// MToon's ambient light. gi_equalization blends it toward the mean, which evens it out over the body.
fn aether_mtoon_ambient(surface: AetherSurface, environment: AetherEnvironment) -> vec3<f32> {
    return mix(environment.diffuse, environment.mean, surface.gi_equalization);
}

// The colour that the environment adds to the surface.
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

// Whether a tier draws a pixel during a cross-fade. The finer of the two tiers keeps the low values of a dither pattern
// (the R2 sequence) and the coarser keeps the rest, so each pixel is drawn once. `pixel` is the position on the screen,
// in pixels.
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
