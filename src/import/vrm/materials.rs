//! Migrates the Unity shader properties of VRM 0.x to the materials of 1.0.

use serde_json::Value;

use crate::import::json::Loose;
use crate::mesh::{AlphaMode, Material, Mtoon, OutlineMode, Shading, TextureBinding, TextureSlot};
use crate::model::ModelData;

/// 0.x stores colours as Unity's inspector shows them.
pub(super) fn linear(srgb: [f32; 4]) -> [f32; 4] {
    let [r, g, b] = [srgb[0], srgb[1], srgb[2]].map(|channel| crate::math::srgb_to_linear(channel.clamp(0.0, 1000.0)));
    [r, g, b, srgb[3]]
}

/// A Unity tiling and offset, whose V runs up, with glTF's UV origin.
pub(super) fn uv_offset(scale: [f32; 2], [u, v]: [f32; 2]) -> [f32; 2] {
    [u, 1.0 - scale[1] - v]
}

pub(super) fn migrate(properties: &Value, data: &mut ModelData) {
    let mut queues = Vec::new();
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
            material.base_color = linear(color.floats_or([1.0; 4]));
        }
        migrate_textures(json, material, data.textures.len());
        if material.alpha_mode == AlphaMode::Blend {
            queues.push((material.mtoon.transparent_with_z_write, json["renderQueue"].as_i64().unwrap_or(0), index));
        }
    }
    rank_queues(queues, &mut data.materials);
}

/// Unity's absolute queues become ranks: up from 0 for materials that write depth, and down from 0 for the rest.
fn rank_queues(mut queues: Vec<(bool, i64, usize)>, materials: &mut [Material]) {
    queues.sort_unstable();
    for kind in queues.chunk_by(|a, b| a.0 == b.0) {
        let ranks = || kind.chunk_by(|a, b| a.1 == b.1);
        let first = if kind[0].0 { 0 } else { 1 - ranks().count() as i32 };
        for (rank, same) in (first..).zip(ranks()) {
            same.iter().for_each(|entry| materials[entry.2].mtoon.render_queue_offset = rank.clamp(-9, 9));
        }
    }
}

fn migrate_textures(json: &Value, material: &mut Material, textures: usize) {
    // The main texture's transform serves them all.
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
        let Some(texture) = json["textureProperties"][key].index_below(textures) else { continue };
        let mut binding = TextureBinding::new(texture);
        if slot != TextureSlot::Matcap {
            (binding.scale, binding.offset) = (scale, uv_offset(scale, [u, v]));
        }
        if slot == TextureSlot::Normal {
            binding.strength = json["floatProperties"]["_BumpScale"].float_or(1.0);
        }
        material.textures.insert(slot, binding);
    }
    // As in UniVRM. Without it, the shaded side is one flat colour.
    if let Some(&main) = material.textures.get(&TextureSlot::BaseColor).filter(|_| material.shading == Shading::Mtoon) {
        material.textures.entry(TextureSlot::Shade).or_insert(main);
    }
}

fn migrate_mtoon(json: &Value, material: &mut Material) {
    let float = |key: &str, default: f32| json["floatProperties"][key].float_or(default);
    let color = |key: &str, [r, g, b]: [f32; 3]| {
        let [r, g, b, _] = linear(json["vectorProperties"][key].floats_or([r, g, b, 1.0]));
        [r, g, b]
    };
    let (keywords, blend_mode) = (&json["keywordMap"], float("_BlendMode", 0.0));
    material.shading = Shading::Mtoon;
    material.alpha_mode = if keywords["_ALPHABLEND_ON"].flag() || blend_mode >= 2.0 {
        AlphaMode::Blend
    } else if keywords["_ALPHATEST_ON"].flag() || blend_mode == 1.0 {
        AlphaMode::Mask
    } else {
        AlphaMode::Opaque
    };
    // 0 culls nothing and 1 the front. 1.0 cannot cull the front, so UniVRM draws both sides there too.
    material.double_sided = float("_CullMode", 2.0) < 2.0;
    // Unity's HDR colours are linear already.
    material.emissive = json["vectorProperties"]["_EmissionColor"].floats_or([0.0; 3]);

    // 0.x gives where shade starts and how soon it ends. 1.0 gives the middle of that ramp and its half width.
    let ramp_start = float("_ShadeShift", 0.0).clamp(-1.0, 1.0);
    let ramp_end = 1.0 + (ramp_start - 1.0) * float("_ShadeToony", 0.9).clamp(0.0, 1.0);
    let (outline_mode, outline_unit) = match float("_OutlineWidthMode", 0.0) as i32 {
        1 => (OutlineMode::World, 0.01),
        // Hundredths of half the screen's height.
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
        // 0.x counts whole turns.
        uv_rotation_speed: float("_UvAnimRotation", 0.0).clamp(-1000.0, 1000.0) * std::f32::consts::TAU,
        ..Mtoon::default()
    };
}
