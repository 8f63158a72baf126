//! Packs the avatar as a VRM 1.0 file.

use glam::{Mat4, Vec3};
use serde_json::{Map, Value, json};

use super::face::{MORPHS, NEUTRAL};
use super::glb::Glb;
use super::shape::Shape;
use super::skeleton::{CHAINS, Skeleton};
use super::{head, paint};

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const CLAMP_TO_EDGE: u32 = 33071;

pub fn write(skeleton: &Skeleton, body: &Shape) -> Glb {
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
    let targets = MORPHS.map(|(_, settings)| {
        let moved = settings.build(skeleton).positions;
        let deltas: Vec<[f32; 3]> =
            moved.into_iter().zip(&neutral.positions).map(|(moved, rest)| (moved - rest).into()).collect();
        json!({"POSITION": targeted(&mut glb, &deltas, ARRAY_BUFFER)})
    });
    face["targets"] = json!(targets);
    let body = primitive(&mut glb, body, &body.normals(), 0);
    glb.json["meshes"] = json!([
        {"name": "Body", "primitives": [body]},
        {"name": "Face", "primitives": [face], "extras": {"targetNames": MORPHS.map(|morph| morph.0)}},
    ]);
    let body_node = glb.push("nodes", json!({"name": "Body", "mesh": 0, "skin": 0}));
    let face_node = glb.push("nodes", json!({"name": "Face", "mesh": 1, "skin": 0}));
    glb.json["scene"] = json!(0);
    glb.json["scenes"] = json!([{"nodes": [0, body_node, face_node]}]);
    glb.json["extensionsUsed"] = json!(["VRMC_vrm", "VRMC_springBone", "VRMC_materials_mtoon", "KHR_materials_unlit"]);
    glb.json["extensions"] = json!({"VRMC_vrm": vrm(skeleton, face_node), "VRMC_springBone": springs(skeleton)});
    glb
}

fn targeted<T: super::glb::Component, const N: usize>(glb: &mut Glb, elements: &[[T; N]], target: u32) -> usize {
    let accessor = glb.accessor(elements);
    // Each accessor has the newest view to itself.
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

fn primitive(glb: &mut Glb, shape: &Shape, normals: &[[f32; 3]], material: usize) -> Value {
    let (mut joints, mut weights) = (Vec::<[u8; 4]>::new(), Vec::<[f32; 4]>::new());
    for influences in &shape.influences {
        let mut kept: Vec<_> = influences.iter().copied().filter(|influence| influence.1 > 1e-3).take(4).collect();
        let total: f32 = kept.iter().map(|influence| influence.1).sum();
        kept.resize(4, (0, 0.0));
        joints.push(std::array::from_fn(|place| kept[place].0 as u8));
        weights.push(std::array::from_fn(|place| kept[place].1 / total));
    }
    let positions: Vec<[f32; 3]> = shape.positions.iter().map(Vec3::to_array).collect();
    json!({
        "attributes": {
            "POSITION": targeted(glb, &positions, ARRAY_BUFFER),
            "NORMAL": targeted(glb, normals, ARRAY_BUFFER),
            "TEXCOORD_0": targeted(glb, &shape.uvs, ARRAY_BUFFER),
            "JOINTS_0": targeted(glb, &joints, ARRAY_BUFFER),
            "WEIGHTS_0": targeted(glb, &weights, ARRAY_BUFFER),
        },
        "indices": targeted::<u16, 1>(glb, bytemuck::cast_slice(&shape.triangles), ELEMENT_ARRAY_BUFFER),
        "material": material,
    })
}

fn vrm(skeleton: &Skeleton, face_node: usize) -> Value {
    let humans = skeleton.bones.iter().enumerate().filter(|entry| entry.1.is_human);
    let human_bones: Map<_, _> = humans.map(|(node, bone)| (bone.name.clone(), json!({"node": node}))).collect();
    let expression = |morphs: &[&str]| {
        let bound = MORPHS.iter().enumerate().filter(|(_, morph)| morphs.contains(&morph.0));
        json!({"morphTargetBinds": bound.map(|(index, _)| json!({"node": face_node, "index": index, "weight": 1})).collect::<Vec<_>>()})
    };
    let mut presets = json!({"blink": expression(&["blinkLeft", "blinkRight"])});
    for (vowel, viseme) in [("aa", "aa"), ("ih", "ih"), ("ou", "ou"), ("ee", "E"), ("oh", "oh")] {
        presets[vowel] = expression(&[&format!("viseme_{viseme}")]);
    }
    for (name, _) in MORPHS.iter().filter(|morph| !morph.0.starts_with("viseme_") && morph.0 != "browsUp") {
        presets[name] = expression(&[name]);
    }
    // These have used the eyelids or the mouth already.
    for (mood, overridden) in
        [("happy", "Blink"), ("relaxed", "Blink"), ("sad", "Blink"), ("happy", "Mouth"), ("surprised", "Mouth")]
    {
        presets[mood][format!("override{overridden}")] = json!("blend");
    }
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

fn springs(skeleton: &Skeleton) -> Value {
    let skull = head::CENTRE - skeleton.bones[skeleton.index("head")].position;
    let springs = CHAINS.map(|(name, ..)| {
        let (stiffness, gravity) = if name == "tuft" { (3.0, 0.0) } else { (0.9, 0.08) };
        let joints = [0, 1, 2, 3].map(|joint| {
            json!({"node": skeleton.index(&format!("{name}{joint}")), "hitRadius": 0.015, "stiffness": stiffness, "gravityPower": gravity, "dragForce": 0.45})
        });
        json!({"name": name, "joints": joints, "colliderGroups": [0]})
    });
    json!({
        "specVersion": "1.0",
        "colliders": [
            {"node": skeleton.index("head"), "shape": {"sphere": {"offset": skull.to_array(), "radius": 0.17}}},
            {"node": skeleton.index("chest"), "shape": {"capsule": {"offset": [0, -0.1, 0], "tail": [0, 0.1, 0], "radius": 0.105}}},
        ],
        "colliderGroups": [{"name": "body", "colliders": [0, 1]}],
        "springs": springs,
    })
}
