//! Core, unlit and MToon 1.0 materials.

use glam::{Vec3, Vec4};
use serde_json::Value;

use super::Document;
use crate::import::json::Loose;
use crate::mesh::{AlphaMode, Material, Mtoon, OutlineMode, Shading, TextureBinding, TextureSlot};
use crate::model::{ModelData, short_name};

/// What a surface that is no metal reflects head-on.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
/// For a material whose glossiness is in a texture that is not read. It is that of skin and cloth.
const UNKNOWN_ROUGHNESS: f32 = 0.7;

/// Returns, for each material, which of the file's UV sets serves as its second, if it uses one.
pub(super) fn read(document: &Document<'_>, data: &mut ModelData) -> Vec<Option<u32>> {
    let mut second_uv_sets = Vec::new();
    for (index, json) in document.json["materials"].list().iter().enumerate() {
        let mut material = parameters(json);
        let (pbr, toon) = (&json["pbrMetallicRoughness"], &json["extensions"]["VRMC_materials_mtoon"]);
        let mut base_texture = &pbr["baseColorTexture"];
        // An exporter that writes both models has converted one to the other, with its textures.
        let glossy = &json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        let is_converted =
            base_texture.is_object() || (pbr["baseColorFactor"].is_array() && glossy["diffuseTexture"].is_null());
        if glossy.is_object() && !is_converted {
            convert_specular_glossiness(glossy, &mut material);
            base_texture = &glossy["diffuseTexture"];
            if glossy["specularGlossinessTexture"].is_object() {
                data.warnings.add(format_args!(
                    "material {index} has a specular-glossiness texture, which is left out; export it as metallic-roughness"
                ));
            }
        }
        let slots = [
            (TextureSlot::BaseColor, base_texture),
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
        let mut second_set = None;
        for (slot, info) in
            slots.into_iter().filter(|slot| slot.1["index"].as_i64().is_some_and(|texture| texture >= 0))
        {
            let Some(texture) = info["index"].index_below(data.textures.len()) else {
                data.warnings.add(format_args!("material {index} uses a texture that is missing"));
                continue;
            };
            let set = uv_set(info);
            if set == 0 || *second_set.get_or_insert(set) == set {
                material.textures.insert(slot, binding(texture, set.min(1), info));
            } else {
                data.warnings.add(format_args!(
                    "material {index} uses more than one UV set beside the first, so its texture on set {set} is left out"
                ));
            }
        }
        second_uv_sets.push(second_set);
        data.materials.push(material);
    }
    second_uv_sets
}

/// Without textures, a dark diffuse colour under a bright specular one is a metal of that colour.
fn convert_specular_glossiness(json: &Value, material: &mut Material) {
    let diffuse = Vec4::from(json["diffuseFactor"].floats_or([1.0; 4]));
    let specular = Vec3::from(json["specularFactor"].floats_or([1.0; 3]));
    let has_gloss_map = json["specularGlossinessTexture"].is_object();
    let above_dielectric = (specular.max_element() - DIELECTRIC_REFLECTANCE) / (1.0 - DIELECTRIC_REFLECTANCE);
    let metallic = above_dielectric.clamp(0.0, 1.0) * (1.0 - diffuse.truncate().max_element()).clamp(0.0, 1.0);
    material.metallic = if has_gloss_map || json["diffuseTexture"].is_object() { 0.0 } else { metallic };
    material.base_color = diffuse.lerp(specular.extend(diffuse.w), material.metallic).into();
    material.roughness = if has_gloss_map { UNKNOWN_ROUGHNESS } else { 1.0 - json["glossinessFactor"].float_or(1.0) };
}

/// What multiplies a material's emissive factor.
pub(in crate::import) fn emissive_strength(material: &Value) -> f32 {
    let extensions = &material["extensions"];
    let archived = extensions["VRMC_materials_hdr_emissiveMultiplier"]["emissiveMultiplier"].float_or(1.0);
    extensions["KHR_materials_emissive_strength"]["emissiveStrength"].float_or(archived)
}

/// Which of the file's UV sets a texture is sampled with.
fn uv_set(info: &Value) -> u32 {
    let overridden = info["extensions"]["KHR_texture_transform"]["texCoord"].index_below(usize::MAX);
    overridden.or(info["texCoord"].index_below(usize::MAX)).unwrap_or(0)
}

fn binding(texture: u32, uv_set: u32, info: &Value) -> TextureBinding {
    let transform = &info["extensions"]["KHR_texture_transform"];
    TextureBinding {
        texture,
        uv_set,
        offset: transform["offset"].floats_or([0.0; 2]),
        rotation: transform["rotation"].float_or(0.0),
        scale: transform["scale"].floats_or([1.0; 2]),
        strength: info["scale"].float_or(info["strength"].float_or(1.0)),
    }
}

fn parameters(json: &Value) -> Material {
    let (pbr, extensions, default) = (&json["pbrMetallicRoughness"], &json["extensions"], Material::default());
    let toon = &extensions["VRMC_materials_mtoon"];
    let strength = emissive_strength(json);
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
