//! Core, unlit and MToon 1.0 materials.

use serde_json::Value;

use super::Document;
use crate::import::json::Loose;
use crate::mesh::{AlphaMode, Material, Mtoon, OutlineMode, Shading, TextureBinding, TextureSlot};
use crate::model::{ModelData, short_name};

pub(super) fn read(document: &Document<'_>, data: &mut ModelData) {
    for (index, json) in document.json["materials"].list().iter().enumerate() {
        let mut material = parameters(json);
        let (pbr, toon) = (&json["pbrMetallicRoughness"], &json["extensions"]["VRMC_materials_mtoon"]);
        let slots = [
            (TextureSlot::BaseColor, &pbr["baseColorTexture"]),
            (TextureSlot::MetallicRoughness, &pbr["metallicRoughnessTexture"]),
            (TextureSlot::Normal, &json["normalTexture"]),
            (TextureSlot::Occlusion, &json["occlusionTexture"]),
            (TextureSlot::Emissive, &json["emissiveTexture"]),
            (TextureSlot::Shade, &toon["shadeMultiplyTexture"]),
            (TextureSlot::ShadingShift, &toon["shadingShiftTexture"]),
            (TextureSlot::Matcap, &toon["matcapTexture"]),
            (TextureSlot::Rim, &toon["rimMultiplyTexture"]),
            (TextureSlot::OutlineWidth, &toon["outlineWidthMultiplyTexture"]),
            (TextureSlot::UvAnimationMask, &toon["uvAnimationMaskTexture"]),
        ];
        for (slot, info) in
            slots.into_iter().filter(|slot| slot.1["index"].as_i64().is_some_and(|texture| texture >= 0))
        {
            match info["index"].index_below(data.textures.len()) {
                Some(texture) => drop(material.textures.insert(slot, binding(texture, info))),
                None => data.warnings.add(format_args!("material {index} uses a texture that is missing")),
            }
        }
        data.materials.push(material);
    }
}

fn binding(texture: u32, info: &Value) -> TextureBinding {
    let transform = &info["extensions"]["KHR_texture_transform"];
    TextureBinding {
        texture,
        uv_set: transform["texCoord"].index_below(2).or(info["texCoord"].index_below(2)).unwrap_or(0),
        offset: transform["offset"].floats_or([0.0; 2]),
        rotation: transform["rotation"].float_or(0.0),
        scale: transform["scale"].floats_or([1.0; 2]),
        strength: info["scale"].float_or(info["strength"].float_or(1.0)),
    }
}

fn parameters(json: &Value) -> Material {
    let (pbr, extensions, default) = (&json["pbrMetallicRoughness"], &json["extensions"], Material::default());
    let toon = &extensions["VRMC_materials_mtoon"];
    let archived_strength = extensions["VRMC_materials_hdr_emissiveMultiplier"]["emissiveMultiplier"].float_or(1.0);
    let strength = extensions["KHR_materials_emissive_strength"]["emissiveStrength"].float_or(archived_strength);
    Material {
        name: short_name(json["name"].text()),
        shading: match (toon.is_object(), extensions["KHR_materials_unlit"].is_object()) {
            (true, _) => Shading::Mtoon,
            (false, true) => Shading::Unlit,
            (false, false) => Shading::Pbr,
        },
        base_color: pbr["baseColorFactor"].floats_or(default.base_color),
        metallic: pbr["metallicFactor"].float_or(default.metallic),
        roughness: pbr["roughnessFactor"].float_or(default.roughness),
        emissive: json["emissiveFactor"].floats_or(default.emissive).map(|channel| channel * strength),
        alpha_mode: match json["alphaMode"].text() {
            "MASK" => AlphaMode::Mask,
            "BLEND" => AlphaMode::Blend,
            _ => AlphaMode::Opaque,
        },
        alpha_cutoff: json["alphaCutoff"].float_or(default.alpha_cutoff),
        double_sided: json["doubleSided"].flag(),
        mtoon: mtoon(toon),
        textures: default.textures,
    }
}

fn mtoon(json: &Value) -> Mtoon {
    let default = Mtoon::default();
    Mtoon {
        transparent_with_z_write: json["transparentWithZWrite"].flag(),
        render_queue_offset: json["renderQueueOffsetNumber"].float_or(0.0).clamp(-9.0, 9.0) as i32,
        shade_color: json["shadeColorFactor"].floats_or(default.shade_color),
        shading_shift: json["shadingShiftFactor"].float_or(default.shading_shift),
        shading_toony: json["shadingToonyFactor"].float_or(default.shading_toony),
        gi_equalization: json["giEqualizationFactor"].float_or(default.gi_equalization),
        matcap_color: json["matcapFactor"].floats_or(default.matcap_color),
        rim_color: json["parametricRimColorFactor"].floats_or(default.rim_color),
        rim_lighting_mix: json["rimLightingMixFactor"].float_or(default.rim_lighting_mix),
        rim_fresnel_power: json["parametricRimFresnelPowerFactor"].float_or(default.rim_fresnel_power),
        rim_lift: json["parametricRimLiftFactor"].float_or(default.rim_lift),
        outline_mode: match json["outlineWidthMode"].text() {
            "worldCoordinates" => OutlineMode::World,
            "screenCoordinates" => OutlineMode::Screen,
            _ => OutlineMode::None,
        },
        outline_width: json["outlineWidthFactor"].float_or(default.outline_width),
        outline_color: json["outlineColorFactor"].floats_or(default.outline_color),
        outline_lighting_mix: json["outlineLightingMixFactor"].float_or(default.outline_lighting_mix),
        uv_scroll: ["uvAnimationScrollXSpeedFactor", "uvAnimationScrollYSpeedFactor"]
            .map(|key| json[key].float_or(0.0)),
        uv_rotation_speed: json["uvAnimationRotationSpeedFactor"].float_or(default.uv_rotation_speed),
    }
}
