//! Packs the avatar as a VRM 1.0 file.

use glam::{Mat4, Vec3};
use serde_json::{Map, Value, json};

use super::face::{MORPHS, NEUTRAL};
use super::glb::{Component, Glb};
use super::skeleton::{SPRING_CHAINS, Skeleton};
use super::surface::Surface;
use super::{head, paint};

// glTF's codes for buffer views' targets and for wrapping.
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

/// A lighter influence on a vertex is dropped.
const MIN_WEIGHT: f32 = 1e-3;

/// Builds the document, with `body` and the face as its two meshes. A bone's node has the bone's index.
pub fn write(skeleton: &Skeleton, body: &Surface) -> Glb {
    let mut glb = Glb::new();
    write_skeleton(&mut glb, skeleton);
    write_materials(&mut glb);

    let neutral = NEUTRAL.build(skeleton);
    // The face takes the skull's normals, so that it is lit as the skin beneath it is.
    let normals: Vec<[f32; 3]> = neutral
        .positions
        .iter()
        .map(|&point| ((point - head::CENTRE) / head::RADII / head::RADII).normalize().into())
        .collect();
    let mut face = primitive(&mut glb, &neutral, &normals, 1);
    let targets = MORPHS.map(|(_, pose)| {
        let moved = pose.build(skeleton).positions;
        let deltas: Vec<[f32; 3]> =
            moved.into_iter().zip(&neutral.positions).map(|(moved, rest)| (moved - rest).into()).collect();
        json!({"POSITION": accessor_with_target(&mut glb, &deltas, ARRAY_BUFFER)})
    });
    face["targets"] = json!(targets);
    let body = primitive(&mut glb, body, &body.normals(), 0);
    glb.json["meshes"] = json!([
        {"name": "Body", "primitives": [body]},
        {"name": "Face", "primitives": [face], "extras": {"targetNames": MORPHS.map(|(name, _)| name)}},
    ]);
    let body_node = glb.push("nodes", json!({"name": "Body", "mesh": 0, "skin": 0}));
    let face_node = glb.push("nodes", json!({"name": "Face", "mesh": 1, "skin": 0}));
    glb.json["scene"] = json!(0);
    glb.json["scenes"] = json!([{"nodes": [0, body_node, face_node]}]);
    glb.json["extensionsUsed"] = json!(["VRMC_vrm", "VRMC_springBone", "VRMC_materials_mtoon", "KHR_materials_unlit"]);
    glb.json["extensions"] =
        json!({"VRMC_vrm": vrm_extension(skeleton, face_node), "VRMC_springBone": spring_extension(skeleton)});
    glb
}

/// Adds an accessor whose buffer view has `target`, and returns its index.
fn accessor_with_target<T: Component, const N: usize>(glb: &mut Glb, elements: &[[T; N]], target: u32) -> usize {
    let accessor = glb.accessor(elements);
    // The last view is the one that was just added for this accessor.
    if let Some(view) = glb.json["bufferViews"].as_array_mut().and_then(|views| views.last_mut()) {
        view["target"] = json!(target);
    }
    accessor
}

fn write_skeleton(glb: &mut Glb, skeleton: &Skeleton) {
    let bones = &skeleton.bones;
    for (index, bone) in bones.iter().enumerate() {
        let offset = bone.position - bone.parent.map_or(Vec3::ZERO, |parent| bones[parent].position);
        let mut node = json!({"name": bone.name, "translation": offset.to_array()});
        let children: Vec<usize> = (0..bones.len()).filter(|&child| bones[child].parent == Some(index)).collect();
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        glb.push("nodes", node);
    }
    let inverse_binds: Vec<[f32; 16]> =
        bones.iter().map(|bone| Mat4::from_translation(-bone.position).to_cols_array()).collect();
    let inverse_binds = glb.accessor(&inverse_binds);
    glb.push("skins", json!({"inverseBindMatrices": inverse_binds, "joints": (0..bones.len()).collect::<Vec<_>>()}));
}

fn write_materials(glb: &mut Glb) {
    let view = glb.view(&paint::png());
    glb.push("images", json!({"name": "Paints", "mimeType": "image/png", "bufferView": view}));
    glb.push("samplers", json!({"wrapS": CLAMP_TO_EDGE, "wrapT": CLAMP_TO_EDGE}));
    glb.push("textures", json!({"source": 0, "sampler": 0}));
    for (name, shade) in [("Body", [0.68, 0.58, 0.66]), ("Face", [0.86, 0.8, 0.84])] {
        let toon = json!({
            "specVersion": "1.0", "shadeColorFactor": shade, "shadeMultiplyTexture": {"index": 0},
            "shadingShiftFactor": -0.05, "shadingToonyFactor": 0.72,
            "parametricRimColorFactor": [0.3, 0.27, 0.22], "parametricRimFresnelPowerFactor": 4,
            "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.004, "outlineColorFactor": [0.12, 0.08, 0.1],
        });
        let pbr = json!({"baseColorTexture": {"index": 0}, "metallicFactor": 0});
        let extensions = json!({"KHR_materials_unlit": {}, "VRMC_materials_mtoon": toon});
        glb.push("materials", json!({"name": name, "pbrMetallicRoughness": pbr, "extensions": extensions}));
    }
}

/// Adds a surface's accessors, and returns its glTF primitive.
fn primitive(glb: &mut Glb, surface: &Surface, normals: &[[f32; 3]], material: usize) -> Value {
    let mut joints = Vec::<[u8; 4]>::new();
    let mut weights = Vec::<[f32; 4]>::new();
    for influences in &surface.influences {
        let mut kept: Vec<_> = influences.iter().copied().filter(|&(_, weight)| weight > MIN_WEIGHT).take(4).collect();
        let total: f32 = kept.iter().map(|&(_, weight)| weight).sum();
        kept.resize(4, (0, 0.0));
        joints.push(std::array::from_fn(|slot| kept[slot].0 as u8));
        weights.push(std::array::from_fn(|slot| kept[slot].1 / total));
    }
    let positions: Vec<[f32; 3]> = surface.positions.iter().map(Vec3::to_array).collect();
    json!({
        "attributes": {
            "POSITION": accessor_with_target(glb, &positions, ARRAY_BUFFER),
            "NORMAL": accessor_with_target(glb, normals, ARRAY_BUFFER),
            "TEXCOORD_0": accessor_with_target(glb, &surface.uvs, ARRAY_BUFFER),
            "JOINTS_0": accessor_with_target(glb, &joints, ARRAY_BUFFER),
            "WEIGHTS_0": accessor_with_target(glb, &weights, ARRAY_BUFFER),
        },
        "indices": accessor_with_target::<u16, 1>(glb, bytemuck::cast_slice(&surface.triangles), ELEMENT_ARRAY_BUFFER),
        "material": material,
    })
}

/// VRM's preset expressions, each bound to the morphs of the face's node.
fn expression_presets(face_node: usize) -> Value {
    let expression = |morph_names: &[&str]| {
        let morphs = (0..MORPHS.len()).filter(|&index| morph_names.contains(&MORPHS[index].0));
        let binds: Vec<_> = morphs.map(|index| json!({"node": face_node, "index": index, "weight": 1})).collect();
        json!({"morphTargetBinds": binds})
    };
    let mut presets = json!({"blink": expression(&["blinkLeft", "blinkRight"])});
    for (vowel, viseme) in [("aa", "aa"), ("ih", "ih"), ("ou", "ou"), ("ee", "E"), ("oh", "oh")] {
        presets[vowel] = expression(&[&format!("viseme_{viseme}")]);
    }
    // Every other morph but `browsUp` has the name of a preset.
    for (name, _) in MORPHS.iter().filter(|(name, _)| !name.starts_with("viseme_") && *name != "browsUp") {
        presets[name] = expression(&[name]);
    }
    // These emotions move the eyelids or the mouth themselves, so they fade out blinking or speech.
    let overrides =
        [("happy", "Blink"), ("relaxed", "Blink"), ("sad", "Blink"), ("happy", "Mouth"), ("surprised", "Mouth")];
    for (emotion, overridden) in overrides {
        presets[emotion][format!("override{overridden}")] = json!("blend");
    }
    presets
}

/// The `VRMC_vrm` extension.
fn vrm_extension(skeleton: &Skeleton, face_node: usize) -> Value {
    let humans = skeleton.bones.iter().enumerate().filter(|(_, bone)| bone.is_human);
    let human_bones: Map<_, _> = humans.map(|(node, bone)| (bone.name.clone(), json!({"node": node}))).collect();
    let presets = expression_presets(face_node);
    let range = json!({"inputMaxValue": 90, "outputScale": 6});
    json!({
        "specVersion": "1.0",
        "meta": {
            "name": "Pip", "version": "1", "authors": ["aether-avatar"], "licenseUrl": "https://vrm.dev/licenses/1.0/",
            "avatarPermission": "everyone", "commercialUsage": "corporation", "creditNotation": "unnecessary",
            "allowRedistribution": true, "modification": "allowModificationRedistribution",
        },
        "humanoid": {"humanBones": human_bones},
        "expressions": {"preset": presets},
        "lookAt": {
            "type": "bone", "offsetFromHeadBone": [0, 0.13, 0.14],
            "rangeMapHorizontalInner": range, "rangeMapHorizontalOuter": range, "rangeMapVerticalDown": range, "rangeMapVerticalUp": range,
        },
    })
}

/// The `VRMC_springBone` extension.
fn spring_extension(skeleton: &Skeleton) -> Value {
    let skull_offset = head::CENTRE - skeleton.bones[skeleton.index("head")].position;
    let springs = SPRING_CHAINS.map(|(name, ..)| {
        let (stiffness, gravity) = if name == "tuft" { (3.0, 0.0) } else { (0.9, 0.08) };
        let joints = [0, 1, 2, 3].map(|joint| {
            json!({"node": skeleton.index(&format!("{name}{joint}")), "hitRadius": 0.015, "stiffness": stiffness, "gravityPower": gravity, "dragForce": 0.45})
        });
        json!({"name": name, "joints": joints, "colliderGroups": [0]})
    });
    json!({
        "specVersion": "1.0",
        "colliders": [
            {"node": skeleton.index("head"), "shape": {"sphere": {"offset": skull_offset.to_array(), "radius": 0.17}}},
            {"node": skeleton.index("chest"), "shape": {"capsule": {"offset": [0, -0.1, 0], "tail": [0, 0.1, 0], "radius": 0.105}}},
        ],
        "colliderGroups": [{"name": "body", "colliders": [0, 1]}],
        "springs": springs,
    })
}
