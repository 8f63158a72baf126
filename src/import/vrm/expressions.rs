//! Expressions, under their VRM 1.0 names.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::materials::{linear, uv_offset};
use crate::blend::{ColorBind, Expression, MaterialProperty, MorphBind, Override, UvBind};
use crate::error::Result;
use crate::import::gltf::emissive_strength;
use crate::import::gltf::{Document, Scene};
use crate::import::json::Loose;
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

/// Each colour's name in 0.x and in 1.0.
const COLORS: [(&str, &str, MaterialProperty); 6] = [
    ("_Color", "color", MaterialProperty::BaseColor),
    ("_EmissionColor", "emissionColor", MaterialProperty::Emissive),
    ("_ShadeColor", "shadeColor", MaterialProperty::ShadeColor),
    ("_MatcapColor", "matcapColor", MaterialProperty::MatcapColor),
    ("_RimColor", "rimColor", MaterialProperty::RimColor),
    ("_OutlineColor", "outlineColor", MaterialProperty::OutlineColor),
];

fn preset(name: &str) -> Option<&'static str> {
    PRESETS
        .iter()
        .find(|(old, new)| old.eq_ignore_ascii_case(name) || new.eq_ignore_ascii_case(name))
        .map(|names| names.1)
}

fn warn_of_lost_bind(scene: &mut Scene, name: &str) {
    scene.data.warnings.add(format_args!("expression {name:?} binds a morph target that is absent"));
}

pub(super) fn read_v1(json: &Value, document: &Document<'_>, scene: &mut Scene) -> Vec<Expression> {
    let materials = scene.data.materials.len();
    let custom = json["custom"].members().filter(|entry| json["preset"].get(entry.0).is_none());
    let mut expressions = Vec::new();
    for (name, json) in json["preset"].members().chain(custom) {
        let name = short_name(name);
        let mut morphs = Vec::new();
        for bind in json["morphTargetBinds"].list() {
            match bind["node"].index_below(scene.node_meshes.len()).and_then(|node| scene.morph(node, &bind["index"])) {
                Some(morph) => morphs.push(MorphBind { morph, weight: bind["weight"].float_or(0.0) }),
                None => warn_of_lost_bind(scene, &name),
            }
        }
        let colors = json["materialColorBinds"].list().iter().filter_map(|bind| {
            let target = COLORS.iter().find(|color| bind["type"] == color.1)?.2;
            let material = bind["material"].index_below(materials)?;
            // A bind replaces the emissive factor, which the material's strength still multiplies.
            let strength = match target {
                MaterialProperty::Emissive => emissive_strength(&document.json["materials"][material as usize]),
                _ => 1.0,
            };
            let [r, g, b, a] = bind["targetValue"].floats_or([1.0; 4]);
            Some(ColorBind { material, target, value: [r * strength, g * strength, b * strength, a] })
        });
        let uvs = json["textureTransformBinds"].list().iter().filter_map(|bind| {
            let (scale, offset) = (bind["scale"].floats_or([1.0; 2]), bind["offset"].floats_or([0.0; 2]));
            Some(UvBind { material: bind["material"].index_below(materials)?, scale, offset })
        });
        let overrides = ["overrideMouth", "overrideBlink", "overrideLookAt"].map(|key| match json[key].text() {
            "block" => Override::Block,
            "blend" => Override::Blend,
            _ => Override::None,
        });
        expressions.push(Expression {
            name,
            is_binary: json["isBinary"].flag(),
            overrides,
            morphs,
            colors: colors.collect(),
            uvs: uvs.collect(),
        });
    }
    expressions
}

pub(super) fn read_v0(json: &Value, document: &Document<'_>, scene: &mut Scene) -> Result<Vec<Expression>> {
    let mut users = HashMap::<u32, Vec<u32>>::new();
    for (index, node) in (0..).zip(&document.nodes) {
        node.mesh.into_iter().for_each(|mesh| users.entry(mesh.value() as u32).or_default().push(index));
    }
    let materials: HashMap<String, u32> =
        (0..).zip(&scene.data.materials).map(|(index, material)| (material.name.clone(), index)).collect();
    let groups = json["blendShapeGroups"].list();
    let declared: HashSet<&str> = groups.iter().filter_map(|group| preset(group["presetName"].text())).collect();

    let (mut expressions, mut taken) = (Vec::new(), HashSet::new());
    for group in groups {
        let written = group["name"].text();
        let mut expression = Expression { is_binary: group["isBinary"].flag(), ..Expression::default() };
        // A bind names a mesh, not a node, and its weight runs to 100.
        for bind in group["binds"].list() {
            let nodes =
                bind["mesh"].index_below(usize::MAX).and_then(|mesh| users.get(&mesh)).map_or(&[][..], Vec::as_slice);
            document.allowance.spend(nodes.len(), 256, "the expressions")?;
            let (before, weight) = (expression.morphs.len(), 0.01 * bind["weight"].float_or(100.0));
            expression.morphs.extend(
                nodes.iter().filter_map(|&node| Some(MorphBind { morph: scene.morph(node, &bind["index"])?, weight })),
            );
            if expression.morphs.len() == before {
                warn_of_lost_bind(scene, &short_name(written));
            }
        }
        for bind in group["materialValues"].list() {
            if let Some(&material) = materials.get(bind["materialName"].text()) {
                read_material_value(bind, material, &scene.data.materials[material as usize], &mut expression);
            }
        }
        // A custom group named like a preset that is otherwise absent serves as it, and still answers to its own name.
        let implied = preset(written).filter(|name| !declared.contains(name));
        let own = Some(written)
            .filter(|name| !name.is_empty() && implied.is_none_or(|implied| !implied.eq_ignore_ascii_case(name)));
        let names = preset(group["presetName"].text()).map_or([implied, own], |name| [Some(name), None]);
        for name in names.into_iter().flatten().map(short_name).filter(|name| taken.insert(name.clone())) {
            expressions.push(Expression { name, ..expression.clone() });
        }
    }
    Ok(expressions)
}

fn read_material_value(bind: &Value, material: u32, at_rest: &Material, expression: &mut Expression) {
    let (property, value) = (bind["propertyName"].text(), &bind["targetValue"]);
    if property.starts_with("_MainTex_ST") {
        let [scale_u, scale_v, u, v] = value.floats_or([1.0, 1.0, 0.0, 0.0]);
        let mut bind = UvBind { material, scale: [scale_u, scale_v], offset: uv_offset([scale_u, scale_v], [u, v]) };
        // `_S` moves U alone, and `_T` V alone.
        if let Some(still) = ["_MainTex_ST_T", "_MainTex_ST_S"].iter().position(|&name| name == property) {
            let main = at_rest.textures.get(&TextureSlot::BaseColor);
            bind.scale[still] = main.map_or(1.0, |main| main.scale[still]);
            bind.offset[still] = main.map_or(0.0, |main| main.offset[still]);
        }
        expression.uvs.push(bind);
    } else if let Some(&(_, _, target)) = COLORS.iter().find(|color| color.0 == property) {
        let value = value.floats_or([1.0; 4]);
        expression.colors.push(ColorBind {
            material,
            target,
            value: if target == MaterialProperty::Emissive { value } else { linear(value) },
        });
    }
}
