//! Reads materials: glTF's core and unlit models, specular-glossiness, and MToon 1.0.

use glam::{Vec3, Vec4};
use serde_json::Value;

use super::Document;
use crate::import::json::LenientJson;
use crate::mesh::{AlphaMode, Material, Mtoon, OutlineMode, Shading, TextureBinding, TextureSlot};
use crate::model::{ModelData, short_name};

/// The reflectance of a non-metal at normal incidence.
const DIELECTRIC_REFLECTANCE: f32 = 0.04;
/// The roughness of a material whose glossiness is in a texture, which is not read. It suits skin and cloth.
const UNKNOWN_ROUGHNESS: f32 = 0.7;
/// MToon 1.0 allows a render queue offset of up to this much either way.
pub(in crate::import) const MAX_RENDER_QUEUE_OFFSET: i32 = 9;

/// Appends the file's materials to `data`, whose textures must have been read.
///
/// A model has two UV sets: the file's set 0, and one other. Returns for each material which of the file's sets is that
/// other one, if the material uses any.
pub(super) fn read(document: &Document<'_>, data: &mut ModelData) -> Vec<Option<u32>> {
    let mut second_uv_sets = Vec::new();
    for (index, json) in document.json["materials"].list().iter().enumerate() {
        let mut material = read_parameters(json);
        let pbr = &json["pbrMetallicRoughness"];
        let specular_glossiness = &json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        let mut base_texture = &pbr["baseColorTexture"];
        // If the exporter wrote both models, it has already converted the material and its textures.
        let has_metallic_roughness = base_texture.is_object()
            || (pbr["baseColorFactor"].is_array() && specular_glossiness["diffuseTexture"].is_null());
        if specular_glossiness.is_object() && !has_metallic_roughness {
            convert_specular_glossiness(specular_glossiness, &mut material);
            base_texture = &specular_glossiness["diffuseTexture"];
            if specular_glossiness["specularGlossinessTexture"].is_object() {
                data.warnings.add(format_args!(
                    "material {index} has a specular-glossiness texture, which is left out; export it as metallic-roughness"
                ));
            }
        }
        second_uv_sets.push(bind_textures(index, json, base_texture, &mut material, data));
        data.materials.push(material);
    }
    second_uv_sets
}

/// Fills the texture slots of material `index`. Returns the first UV set other than 0 that a texture uses, if any.
fn bind_textures(
    index: usize,
    json: &Value,
    base_texture: &Value,
    material: &mut Material,
    data: &mut ModelData,
) -> Option<u32> {
    let mtoon = &json["extensions"]["VRMC_materials_mtoon"];
    let slots = [
        (TextureSlot::BaseColor, base_texture),
        (TextureSlot::MetallicRoughness, &json["pbrMetallicRoughness"]["metallicRoughnessTexture"]),
        (TextureSlot::Normal, &json["normalTexture"]),
        (TextureSlot::Occlusion, &json["occlusionTexture"]),
        (TextureSlot::Emissive, &json["emissiveTexture"]),
        (TextureSlot::Shade, &mtoon["shadeMultiplyTexture"]),
        (TextureSlot::ShadingShift, &mtoon["shadingShiftTexture"]),
        (TextureSlot::Matcap, &mtoon["matcapTexture"]),
        (TextureSlot::Rim, &mtoon["rimMultiplyTexture"]),
        (TextureSlot::OutlineWidth, &mtoon["outlineWidthMultiplyTexture"]),
        (TextureSlot::UvAnimationMask, &mtoon["uvAnimationMaskTexture"]),
    ];
    let mut second_uv_set = None;
    for (slot, info) in slots {
        if info["index"].as_i64().is_none_or(|texture| texture < 0) {
            continue;
        }
        let Some(texture) = info["index"].index_below(data.textures.len()) else {
            data.warnings.add(format_args!("material {index} uses a texture that is missing"));
            continue;
        };
        let set = uv_set(info);
        if set != 0 && second_uv_set.is_none() {
            second_uv_set = Some(set);
        }
        if set == 0 || second_uv_set == Some(set) {
            material.textures.insert(slot, read_binding(texture, set.min(1), info));
        } else {
            data.warnings.add(format_args!(
                "material {index} uses more than one UV set beside the first, so its texture on set {set} is left out"
            ));
        }
    }
    second_uv_set
}

/// Approximates specular-glossiness factors as metallic-roughness.
///
/// A dark diffuse colour under a bright specular colour becomes a metal of the specular colour. A material with
/// textures is never made a metal, because its factors do not give its real colours.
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

/// The multiplier of a material's emissive factor. The Khronos extension takes precedence over VRM's archived one.
pub(in crate::import) fn emissive_strength(material: &Value) -> f32 {
    let extensions = &material["extensions"];
    let vrm_multiplier = extensions["VRMC_materials_hdr_emissiveMultiplier"]["emissiveMultiplier"].float_or(1.0);
    extensions["KHR_materials_emissive_strength"]["emissiveStrength"].float_or(vrm_multiplier)
}

/// Which of the file's UV sets a texture is sampled with.
fn uv_set(info: &Value) -> u32 {
    let overridden = info["extensions"]["KHR_texture_transform"]["texCoord"].any_index();
    overridden.or(info["texCoord"].any_index()).unwrap_or(0)
}

/// Reads a glTF `textureInfo`. `uv_set` is the model's set, 0 or 1.
fn read_binding(texture: u32, uv_set: u32, info: &Value) -> TextureBinding {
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

/// Reads everything of a material except its textures.
fn read_parameters(json: &Value) -> Material {
    let default = Material::default();
    let pbr = &json["pbrMetallicRoughness"];
    let extensions = &json["extensions"];
    let mtoon = &extensions["VRMC_materials_mtoon"];
    let strength = emissive_strength(json);
    Material {
        name: short_name(json["name"].text()),
        shading: match (mtoon.is_object(), extensions["KHR_materials_unlit"].is_object()) {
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
        mtoon: read_mtoon(mtoon),
        textures: default.textures,
    }
}

fn read_mtoon(json: &Value) -> Mtoon {
    let max_offset = MAX_RENDER_QUEUE_OFFSET as f32;
    let default = Mtoon::default();
    Mtoon {
        transparent_with_z_write: json["transparentWithZWrite"].flag(),
        render_queue_offset: json["renderQueueOffsetNumber"].float_or(0.0).clamp(-max_offset, max_offset) as i32,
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
