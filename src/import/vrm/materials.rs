//! Migrates the Unity shader properties of VRM 0.x to the materials of 1.0.

use serde_json::Value;

use crate::import::gltf::MAX_RENDER_QUEUE_OFFSET;
use crate::import::json::LenientJson;
use crate::mesh::{AlphaMode, Material, Mtoon, OutlineMode, Shading, TextureBinding, TextureSlot};
use crate::model::ModelData;

/// Colours and speeds are clamped to this before they are scaled, so that the results stay in a model's allowed range.
const MAX_PROPERTY: f32 = 1000.0;

// Values of MToon 0.x's `_BlendMode` and `_CullMode`. Blend modes above the transparent one blend too.
const BLEND_CUTOUT: f32 = 1.0;
const BLEND_TRANSPARENT: f32 = 2.0;
const CULL_BACK: f32 = 2.0;

/// Converts a VRM 0.x colour, which is in sRGB as Unity's inspector shows it, to linear. Alpha is unchanged.
pub(super) fn linear_color(srgb: [f32; 4]) -> [f32; 4] {
    let to_linear = |channel: f32| crate::math::srgb_to_linear(channel.clamp(0.0, MAX_PROPERTY));
    let [r, g, b, alpha] = srgb;
    [to_linear(r), to_linear(g), to_linear(b), alpha]
}

/// Converts the offset of a Unity texture transform, whose V runs up, to glTF's, whose V runs down.
pub(super) fn uv_offset(scale: [f32; 2], [u, v]: [f32; 2]) -> [f32; 2] {
    [u, 1.0 - scale[1] - v]
}

/// Overwrites the glTF materials with their `materialProperties`. A material with an unknown shader is left as it is.
pub(super) fn migrate(properties: &Value, data: &mut ModelData) {
    let mut blended = Vec::new();
    for (index, (json, material)) in properties.list().iter().zip(&mut data.materials).enumerate() {
        let shader = json["shader"].text();
        if shader == "VRM/MToon" {
            migrate_mtoon(json, material);
        } else if let Some(kind) = shader.strip_prefix("VRM/Unlit") {
            material.shading = Shading::Unlit;
            material.mtoon.transparent_with_z_write = kind == "TransparentZWrite";
            material.alpha_mode = match kind {
                "Cutout" => AlphaMode::Mask,
                "Transparent" | "TransparentZWrite" => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            };
        } else {
            continue;
        }
        material.alpha_cutoff = json["floatProperties"]["_Cutoff"].float_or(material.alpha_cutoff);
        if let Some(color) = json["vectorProperties"].get("_Color") {
            material.base_color = linear_color(color.floats_or([1.0; 4]));
        }
        migrate_textures(json, material, data.textures.len());
        if material.alpha_mode == AlphaMode::Blend {
            blended.push(BlendedMaterial {
                writes_depth: material.mtoon.transparent_with_z_write,
                unity_queue: json["renderQueue"].as_i64().unwrap_or(0),
                index,
            });
        }
    }
    set_render_queue_offsets(blended, &mut data.materials);
}

/// An alpha-blended material. The order of the fields is the sort order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct BlendedMaterial {
    writes_depth: bool,
    unity_queue: i64,
    index: usize,
}

/// Converts Unity's absolute render queues to MToon 1.0's offsets, keeping their order. The distinct queues are
/// numbered up from 0 for materials that write depth, and up to 0 for the others.
fn set_render_queue_offsets(mut blended: Vec<BlendedMaterial>, materials: &mut [Material]) {
    blended.sort_unstable();
    for group in blended.chunk_by(|a, b| a.writes_depth == b.writes_depth) {
        let queues = || group.chunk_by(|a, b| a.unity_queue == b.unity_queue);
        let first_offset = if group[0].writes_depth { 0 } else { 1 - queues().count() as i32 };
        for (offset, queue) in (first_offset..).zip(queues()) {
            let offset = offset.clamp(-MAX_RENDER_QUEUE_OFFSET, MAX_RENDER_QUEUE_OFFSET);
            for entry in queue {
                materials[entry.index].mtoon.render_queue_offset = offset;
            }
        }
    }
}

fn migrate_textures(json: &Value, material: &mut Material, texture_count: usize) {
    // The main texture's transform applies to every texture except the matcap.
    let [u, v, scale_u, scale_v] = json["vectorProperties"]["_MainTex"].floats_or([0.0, 0.0, 1.0, 1.0]);
    let scale = [scale_u, scale_v];
    let slots = [
        ("_MainTex", TextureSlot::BaseColor),
        ("_BumpMap", TextureSlot::Normal),
        ("_EmissionMap", TextureSlot::Emissive),
        ("_ShadeTexture", TextureSlot::Shade),
        ("_SphereAdd", TextureSlot::Matcap),
        ("_RimTexture", TextureSlot::Rim),
        ("_OutlineWidthTexture", TextureSlot::OutlineWidth),
        ("_UvAnimMaskTexture", TextureSlot::UvAnimationMask),
    ];
    for (key, slot) in slots {
        let Some(texture) = json["textureProperties"][key].index_below(texture_count) else { continue };
        let mut binding = TextureBinding::new(texture);
        if slot != TextureSlot::Matcap {
            binding.scale = scale;
            binding.offset = uv_offset(scale, [u, v]);
        }
        if slot == TextureSlot::Normal {
            binding.strength = json["floatProperties"]["_BumpScale"].float_or(1.0);
        }
        material.textures.insert(slot, binding);
    }
    // The shade texture defaults to the main one, as in UniVRM. Otherwise the shaded side would be one flat colour.
    if material.shading == Shading::Mtoon
        && let Some(&main) = material.textures.get(&TextureSlot::BaseColor)
    {
        material.textures.entry(TextureSlot::Shade).or_insert(main);
    }
}

/// Migrates MToon's parameters other than its textures. The defaults here are those of the 0.x shader.
fn migrate_mtoon(json: &Value, material: &mut Material) {
    let float = |key: &str, default: f32| json["floatProperties"][key].float_or(default);
    let color = |key: &str, [r, g, b]: [f32; 3]| {
        let [r, g, b, _] = linear_color(json["vectorProperties"][key].floats_or([r, g, b, 1.0]));
        [r, g, b]
    };
    let keywords = &json["keywordMap"];
    let blend_mode = float("_BlendMode", 0.0);
    material.shading = Shading::Mtoon;
    material.alpha_mode = if keywords["_ALPHABLEND_ON"].flag() || blend_mode >= BLEND_TRANSPARENT {
        AlphaMode::Blend
    } else if keywords["_ALPHATEST_ON"].flag() || blend_mode == BLEND_CUTOUT {
        AlphaMode::Mask
    } else {
        AlphaMode::Opaque
    };
    // Mode 0 culls nothing, and mode 1 the front. VRM 1.0 cannot cull the front, so both sides are drawn, as in UniVRM.
    material.double_sided = float("_CullMode", CULL_BACK) < CULL_BACK;
    // Unity's HDR colours are linear already.
    material.emissive = json["vectorProperties"]["_EmissionColor"].floats_or([0.0; 3]);

    // Both versions ramp from shade to light over the cosine between the normal and the light. VRM 0.x gives the ramp's
    // start and sharpness. VRM 1.0 gives the negative of its middle, and one minus its half width.
    let ramp_start = float("_ShadeShift", 0.0).clamp(-1.0, 1.0);
    let ramp_end = 1.0 + (ramp_start - 1.0) * float("_ShadeToony", 0.9).clamp(0.0, 1.0);
    let (outline_mode, outline_unit) = match float("_OutlineWidthMode", 0.0) as i32 {
        // The width is in centimetres.
        1 => (OutlineMode::World, 0.01),
        // The width is in hundredths of half the screen's height.
        2 => (OutlineMode::Screen, 0.005),
        _ => (OutlineMode::None, 0.0),
    };
    material.mtoon = Mtoon {
        transparent_with_z_write: material.alpha_mode == AlphaMode::Blend && float("_ZWrite", 0.0) == 1.0,
        shade_color: color("_ShadeColor", [0.97, 0.81, 0.86]),
        shading_shift: -0.5 * (ramp_start + ramp_end),
        shading_toony: 1.0 - 0.5 * (ramp_end - ramp_start),
        gi_equalization: 1.0 - float("_IndirectLightIntensity", 0.1).clamp(0.0, 1.0),
        rim_color: color("_RimColor", [0.0; 3]),
        rim_lighting_mix: float("_RimLightingMix", 0.0),
        rim_fresnel_power: float("_RimFresnelPower", 1.0),
        rim_lift: float("_RimLift", 0.0),
        outline_mode,
        outline_width: float("_OutlineWidth", 0.0) * outline_unit,
        outline_color: color("_OutlineColor", [0.0; 3]),
        outline_lighting_mix: if float("_OutlineColorMode", 0.0) == 1.0 {
            float("_OutlineLightingMix", 1.0)
        } else {
            0.0
        },
        uv_scroll: [float("_UvAnimScrollX", 0.0), -float("_UvAnimScrollY", 0.0)],
        // VRM 0.x gives revolutions a second, and 1.0 radians a second.
        uv_rotation_speed: float("_UvAnimRotation", 0.0).clamp(-MAX_PROPERTY, MAX_PROPERTY) * std::f32::consts::TAU,
        ..Mtoon::default()
    };
}
