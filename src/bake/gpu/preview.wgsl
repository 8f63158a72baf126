// The tool's GPU renderer. It is appended to shade.wgsl to make one module. software.rs does the same on the CPU.

struct DrawUniforms {
    to_clip: mat4x4<f32>,
    eye: vec3<f32>,
    seconds: f32,
    camera_up: vec3<f32>,
    // The length that fills the picture's height at a distance of 1.
    screen_height: f32,
    to_light: vec3<f32>,
    direct: f32,
    ambient: f32,
    permutation: u32,
    fade_weight: f32,
    is_coarser: u32,
}

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) tangent: vec4<f32>,
    // The first UV set in xy, and the second in zw.
    @location(3) uvs: vec4<f32>,
    @location(4) color: vec4<f32>,
}

struct Varyings {
    @builtin(position) clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) tangent: vec4<f32>,
    @location(3) uvs: vec4<f32>,
    @location(4) color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> draw: DrawUniforms;
@group(0) @binding(1) var<uniform> material: AetherMaterialConstants;
// A texture and its sampler for each slot, in order.
@group(0) @binding(2) var base_color_map: texture_2d<f32>;
@group(0) @binding(3) var base_color_sampler: sampler;
@group(0) @binding(4) var metallic_roughness_map: texture_2d<f32>;
@group(0) @binding(5) var metallic_roughness_sampler: sampler;
@group(0) @binding(6) var normal_map: texture_2d<f32>;
@group(0) @binding(7) var normal_sampler: sampler;
@group(0) @binding(8) var occlusion_map: texture_2d<f32>;
@group(0) @binding(9) var occlusion_sampler: sampler;
@group(0) @binding(10) var emissive_map: texture_2d<f32>;
@group(0) @binding(11) var emissive_sampler: sampler;
@group(0) @binding(12) var shade_map: texture_2d<f32>;
@group(0) @binding(13) var shade_sampler: sampler;
@group(0) @binding(14) var shading_shift_map: texture_2d<f32>;
@group(0) @binding(15) var shading_shift_sampler: sampler;
@group(0) @binding(16) var matcap_map: texture_2d<f32>;
@group(0) @binding(17) var matcap_sampler: sampler;
@group(0) @binding(18) var rim_map: texture_2d<f32>;
@group(0) @binding(19) var rim_sampler: sampler;
@group(0) @binding(20) var outline_width_map: texture_2d<f32>;
@group(0) @binding(21) var outline_width_sampler: sampler;
@group(0) @binding(22) var uv_animation_mask_map: texture_2d<f32>;
@group(0) @binding(23) var uv_animation_mask_sampler: sampler;

const WHITE = vec4(1.0);

// Samples a slot, or returns `default_texel` if the slot has no texture.
fn sample_or(default_texel: vec4<f32>, slot: u32, map: texture_2d<f32>, map_sampler: sampler, uvs: vec4<f32>) -> vec4<f32> {
    if !aether_has_texture(draw.permutation, slot) {
        return default_texel;
    }
    return textureSample(map, map_sampler, aether_texture_uv(material, slot, uvs.xy, uvs.zw));
}

// Samples without derivatives, for the vertex stage. A slot with no texture is bound to white.
fn sample_mip_0(slot: u32, map: texture_2d<f32>, map_sampler: sampler, uvs: vec4<f32>) -> vec4<f32> {
    return textureSampleLevel(map, map_sampler, aether_texture_uv(material, slot, uvs.xy, uvs.zw), 0.0);
}

fn animate_uvs(uvs: vec4<f32>, mask: vec4<f32>) -> vec4<f32> {
    return vec4(aether_animate_uv(material, uvs.xy, mask, draw.seconds), aether_animate_uv(material, uvs.zw, mask, draw.seconds));
}

fn scene_light() -> AetherLight {
    return AetherLight(draw.to_light, vec3(draw.direct), 1.0);
}

fn scene_environment() -> AetherEnvironment {
    return AetherEnvironment(vec3(draw.ambient), vec3(draw.ambient), vec3(draw.ambient));
}

// Applies the alpha mask and the cross-fade, and encodes to sRGB. The target is not an sRGB format, so blending happens
// on encoded values, as in a browser.
fn output(in: Varyings, color: vec4<f32>, is_discarded: bool) -> vec4<f32> {
    if is_discarded || !aether_fade_keeps(in.clip.xy, draw.fade_weight, draw.is_coarser != 0u) {
        discard;
    }
    let clamped = saturate(color.rgb);
    return vec4(select(1.055 * pow(clamped, vec3(1.0 / 2.4)) - 0.055, clamped * 12.92, clamped <= vec3(0.0031308)), color.a);
}

@vertex
fn vertex_main(in: Vertex) -> Varyings {
    var position = in.position;
    if aether_is_outline(draw.permutation) {
        let mask = sample_mip_0(AETHER_SLOT_UV_ANIMATION_MASK, uv_animation_mask_map, uv_animation_mask_sampler, in.uvs);
        let width = sample_mip_0(AETHER_SLOT_OUTLINE_WIDTH, outline_width_map, outline_width_sampler, animate_uvs(in.uvs, mask));
        let screen_height = draw.screen_height * (draw.to_clip * vec4(position, 1.0)).w;
        position += aether_outline_offset(material, draw.permutation, in.normal, width, screen_height);
    }
    return Varyings(draw.to_clip * vec4(position, 1.0), position, in.normal, in.tangent, in.uvs, in.color);
}

@fragment
fn mesh_main(in: Varyings, @builtin(front_facing) is_front_face: bool) -> @location(0) vec4<f32> {
    var uvs = in.uvs;
    if aether_has(draw.permutation, AETHER_DRAW_UV_ANIMATION) {
        uvs = animate_uvs(uvs, sample_or(WHITE, AETHER_SLOT_UV_ANIMATION_MASK, uv_animation_mask_map, uv_animation_mask_sampler, uvs));
    }
    let view = AetherView(normalize(draw.eye - in.position), draw.camera_up);
    let normal_texel = sample_or(WHITE, AETHER_SLOT_NORMAL, normal_map, normal_sampler, uvs);
    let normal = aether_normal(material, draw.permutation, in.normal, in.tangent, normal_texel, is_front_face);

    var texels = aether_no_texels();
    texels.base_color = sample_or(texels.base_color, AETHER_SLOT_BASE_COLOR, base_color_map, base_color_sampler, uvs);
    texels.metallic_roughness = sample_or(texels.metallic_roughness, AETHER_SLOT_METALLIC_ROUGHNESS, metallic_roughness_map, metallic_roughness_sampler, uvs);
    texels.occlusion = sample_or(texels.occlusion, AETHER_SLOT_OCCLUSION, occlusion_map, occlusion_sampler, uvs);
    texels.emissive = sample_or(texels.emissive, AETHER_SLOT_EMISSIVE, emissive_map, emissive_sampler, uvs);
    texels.shade = sample_or(texels.shade, AETHER_SLOT_SHADE, shade_map, shade_sampler, uvs);
    texels.shading_shift = sample_or(texels.shading_shift, AETHER_SLOT_SHADING_SHIFT, shading_shift_map, shading_shift_sampler, uvs);
    texels.rim = sample_or(texels.rim, AETHER_SLOT_RIM, rim_map, rim_sampler, uvs);
    if aether_has_texture(draw.permutation, AETHER_SLOT_MATCAP) {
        texels.matcap = textureSampleLevel(matcap_map, matcap_sampler, aether_matcap_uv(material, normal, view), 0.0);
    }
    let surface = aether_surface(material, draw.permutation, texels, in.color, normal, view);
    return output(in, aether_shade(surface, view, scene_light(), scene_environment()), surface.is_hole);
}

// A billboard has its atlas as the base colour's texture, and a dot has no texture.
@fragment
fn card_main(in: Varyings) -> @location(0) vec4<f32> {
    var color = aether_shade_dot(in.color.rgb, in.uvs.xy, scene_light(), scene_environment());
    if aether_has_texture(draw.permutation, AETHER_SLOT_BASE_COLOR) {
        color = aether_shade_billboard(textureSample(base_color_map, base_color_sampler, in.uvs.xy), scene_light(), scene_environment());
    }
    return output(in, color, color.a == 0.0);
}
