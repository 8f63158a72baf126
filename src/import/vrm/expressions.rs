//! Reads VRM 1.0's expressions and VRM 0.x's blend shape groups. Presets get their 1.0 names.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::materials::{linear_color, uv_offset};
use crate::blend::{ColorBind, Expression, MaterialProperty, MorphBind, Override, UvBind};
use crate::error::Result;
use crate::import::gltf::{Document, Scene, emissive_strength};
use crate::import::json::LenientJson;
use crate::mesh::{Material, TextureSlot};
use crate::model::short_name;

/// Each preset's name in 0.x and in 1.0.
const PRESETS: [(&str, &str); 18] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("angry", "angry"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("surprised", "surprised"),
    ("blink", "blink"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
    ("lookup", "lookUp"),
    ("lookdown", "lookDown"),
    ("lookleft", "lookLeft"),
    ("lookright", "lookRight"),
    ("neutral", "neutral"),
];

/// Each material colour's name in 0.x, its name in 1.0, and the property that it is.
const COLORS: [(&str, &str, MaterialProperty); 6] = [
    ("_Color", "color", MaterialProperty::BaseColor),
    ("_EmissionColor", "emissionColor", MaterialProperty::Emissive),
    ("_ShadeColor", "shadeColor", MaterialProperty::ShadeColor),
    ("_MatcapColor", "matcapColor", MaterialProperty::MatcapColor),
    ("_RimColor", "rimColor", MaterialProperty::RimColor),
    ("_OutlineColor", "outlineColor", MaterialProperty::OutlineColor),
];

/// The memory charged for each morph bind of VRM 0.x, where one entry of the file makes a bind for many nodes.
const BIND_BYTES: usize = 256;

/// The 1.0 name of the preset that has this name in either version, in any letter case.
fn preset_name(name: &str) -> Option<&'static str> {
    let preset = PRESETS.iter().find(|(v0, v1)| v0.eq_ignore_ascii_case(name) || v1.eq_ignore_ascii_case(name));
    preset.map(|&(_, v1)| v1)
}

fn warn_about_absent_morph(scene: &mut Scene, name: &str) {
    scene.data.warnings.add(format_args!("expression {name:?} binds a morph target that is absent"));
}

/// Reads the `expressions` object: the presets, and then the custom expressions whose names no preset has.
pub(super) fn read_v1(json: &Value, document: &Document<'_>, scene: &mut Scene) -> Vec<Expression> {
    let custom = json["custom"].members().filter(|&(name, _)| json["preset"].get(name).is_none());
    let entries = json["preset"].members().chain(custom);
    entries.map(|(name, json)| read_expression_v1(short_name(name), json, document, scene)).collect()
}

fn read_expression_v1(name: String, json: &Value, document: &Document<'_>, scene: &mut Scene) -> Expression {
    let material_count = scene.data.materials.len();
    let mut morphs = Vec::new();
    for bind in json["morphTargetBinds"].list() {
        let node = bind["node"].index_below(scene.node_meshes.len());
        match node.and_then(|node| scene.morph(node, &bind["index"])) {
            Some(morph) => morphs.push(MorphBind { morph, weight: bind["weight"].float_or(0.0) }),
            None => warn_about_absent_morph(scene, &name),
        }
    }
    let color_binds = json["materialColorBinds"].list().iter();
    let colors = color_binds.filter_map(|bind| read_color_bind_v1(bind, document, material_count)).collect();
    let uv_binds = json["textureTransformBinds"].list().iter();
    let uvs = uv_binds.filter_map(|bind| read_uv_bind_v1(bind, material_count)).collect();
    let overrides = ["overrideMouth", "overrideBlink", "overrideLookAt"].map(|key| match json[key].text() {
        "block" => Override::Block,
        "blend" => Override::Blend,
        _ => Override::None,
    });
    Expression { name, is_binary: json["isBinary"].flag(), overrides, morphs, colors, uvs }
}

fn read_color_bind_v1(bind: &Value, document: &Document<'_>, material_count: usize) -> Option<ColorBind> {
    let &(_, _, target) = COLORS.iter().find(|&&(_, v1_name, _)| bind["type"] == v1_name)?;
    let material = bind["material"].index_below(material_count)?;
    // A bind replaces the emissive factor, which the material's strength still multiplies.
    let strength = match target {
        MaterialProperty::Emissive => emissive_strength(&document.json["materials"][material as usize]),
        _ => 1.0,
    };
    let [r, g, b, a] = bind["targetValue"].floats_or([1.0; 4]);
    Some(ColorBind { material, target, value: [r * strength, g * strength, b * strength, a] })
}

fn read_uv_bind_v1(bind: &Value, material_count: usize) -> Option<UvBind> {
    Some(UvBind {
        material: bind["material"].index_below(material_count)?,
        scale: bind["scale"].floats_or([1.0; 2]),
        offset: bind["offset"].floats_or([0.0; 2]),
    })
}

/// Reads `blendShapeMaster`. The materials must have been migrated. Of two groups with one name, the first is kept.
pub(super) fn read_v0(json: &Value, document: &Document<'_>, scene: &mut Scene) -> Result<Vec<Expression>> {
    let mut nodes_by_mesh = HashMap::<u32, Vec<u32>>::new();
    for (index, node) in (0..).zip(&document.nodes) {
        if let Some(mesh) = node.mesh {
            nodes_by_mesh.entry(mesh.value() as u32).or_default().push(index);
        }
    }
    let material_by_name: HashMap<String, u32> =
        (0..).zip(&scene.data.materials).map(|(index, material)| (material.name.clone(), index)).collect();
    let groups = json["blendShapeGroups"].list();
    let declared_presets: HashSet<&str> =
        groups.iter().filter_map(|group| preset_name(group["presetName"].text())).collect();

    let mut expressions = Vec::new();
    let mut used_names = HashSet::new();
    for group in groups {
        let morphs = read_morph_binds_v0(group, &nodes_by_mesh, document, scene)?;
        let mut expression = Expression { is_binary: group["isBinary"].flag(), morphs, ..Expression::default() };
        for bind in group["materialValues"].list() {
            if let Some(&material) = material_by_name.get(bind["materialName"].text()) {
                read_material_bind_v0(bind, material, &scene.data.materials[material as usize], &mut expression);
            }
        }
        for name in group_names(group, &declared_presets).into_iter().flatten().map(short_name) {
            if used_names.insert(name.clone()) {
                expressions.push(Expression { name, ..expression.clone() });
            }
        }
    }
    Ok(expressions)
}

/// The names under which a 0.x group becomes an expression: a preset's name, a custom name, or both.
///
/// A custom group that is named like a preset serves as that preset too, unless another group is declared as it.
fn group_names<'a>(group: &'a Value, declared_presets: &HashSet<&str>) -> [Option<&'a str>; 2] {
    if let Some(preset) = preset_name(group["presetName"].text()) {
        return [Some(preset), None];
    }
    let name = group["name"].text();
    let implied_preset = preset_name(name).filter(|preset| !declared_presets.contains(preset));
    let repeats_preset = implied_preset.is_some_and(|preset| preset.eq_ignore_ascii_case(name));
    let custom_name = if name.is_empty() || repeats_preset { None } else { Some(name) };
    [implied_preset, custom_name]
}

/// A 0.x bind names a mesh and not a node, so it applies to every node that draws that mesh. Its weight is in percent.
fn read_morph_binds_v0(
    group: &Value,
    nodes_by_mesh: &HashMap<u32, Vec<u32>>,
    document: &Document<'_>,
    scene: &mut Scene,
) -> Result<Vec<MorphBind>> {
    let mut morphs = Vec::new();
    for bind in group["binds"].list() {
        let nodes = bind["mesh"].any_index().and_then(|mesh| nodes_by_mesh.get(&mesh)).map_or(&[][..], Vec::as_slice);
        document.budget.spend(nodes.len(), BIND_BYTES, "the expressions")?;
        let weight = 0.01 * bind["weight"].float_or(100.0);
        let count_before = morphs.len();
        for &node in nodes {
            if let Some(morph) = scene.morph(node, &bind["index"]) {
                morphs.push(MorphBind { morph, weight });
            }
        }
        if morphs.len() == count_before {
            warn_about_absent_morph(scene, &short_name(group["name"].text()));
        }
    }
    Ok(morphs)
}

/// Adds one of a 0.x group's `materialValues` to `expression`, as a UV bind or a colour bind. `at_rest` is the material
/// whose index is `material`.
fn read_material_bind_v0(bind: &Value, material: u32, at_rest: &Material, expression: &mut Expression) {
    let property = bind["propertyName"].text();
    let value = &bind["targetValue"];
    if property.starts_with("_MainTex_ST") {
        let [scale_u, scale_v, u, v] = value.floats_or([1.0, 1.0, 0.0, 0.0]);
        let mut bind = UvBind { material, scale: [scale_u, scale_v], offset: uv_offset([scale_u, scale_v], [u, v]) };
        // The suffix `_T` binds only V and `_S` only U. The other axis keeps the material's value.
        if let Some(fixed_axis) = ["_MainTex_ST_T", "_MainTex_ST_S"].iter().position(|&name| name == property) {
            let main_texture = at_rest.textures.get(&TextureSlot::BaseColor);
            bind.scale[fixed_axis] = main_texture.map_or(1.0, |main_texture| main_texture.scale[fixed_axis]);
            bind.offset[fixed_axis] = main_texture.map_or(0.0, |main_texture| main_texture.offset[fixed_axis]);
        }
        expression.uvs.push(bind);
    } else if let Some(&(_, _, target)) = COLORS.iter().find(|&&(v0_name, ..)| v0_name == property) {
        let value = value.floats_or([1.0; 4]);
        expression.colors.push(ColorBind {
            material,
            target,
            value: if target == MaterialProperty::Emissive { value } else { linear_color(value) },
        });
    }
}
