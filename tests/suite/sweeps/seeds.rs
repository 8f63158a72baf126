//! Valid inputs for each fuzz target, in its own form, that use as much of each format as they can.

use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::*;

/// The first node of the figure's strand of hair. The nodes of its eyes follow the strand's.
const STRAND: usize = FACE + 1;
const EYE: usize = STRAND + 3;

/// The figure with a textured material, a clip, a strand and eyes.
fn furnished(mut file: Glb) -> Glb {
    let link = json!({"translation": [0, 0.1, -0.05], "rotation": IDENTITY, "scale": [1, 1, 1]});
    (0..3).fold(HEAD, |parent, _| file.node(Some(parent), link.clone()));
    for (name, x) in [("leftEye", 0.03), ("rightEye", -0.03)] {
        file.node(Some(HEAD), json!({"name": name, "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0.07, 0.09, 1]}));
    }
    file.node(Some(LEFT_HAND), json!({"mesh": 0, "weights": [0.25]}));
    let mut png = std::io::Cursor::new(Vec::new());
    image::RgbaImage::from_pixel(2, 2, [200, 100, 50, 255].into()).write_to(&mut png, image::ImageFormat::Png).unwrap();
    let view = file.view(png.get_ref());
    file.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    file.push("samplers", json!({"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}));
    file.push("textures", json!({"source": 0, "sampler": 0}));
    let moved =
        json!({"KHR_texture_transform": {"offset": [0.1, 0.2], "scale": [2, 2], "rotation": 0.5, "texCoord": 1}});
    file.push("materials", json!({
        "name": "Skin", "alphaMode": "MASK", "alphaCutoff": 0.3, "doubleSided": true, "emissiveFactor": [0.1, 0, 0],
        "pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 1, 1], "baseColorTexture": {"index": 0, "extensions": moved}},
        "normalTexture": {"index": 0, "scale": 1},
        "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}, "VRMC_materials_mtoon": {
            "specVersion": "1.0", "shadeColorFactor": [0.5, 0.5, 0.5], "shadeMultiplyTexture": {"index": 0},
            "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.01, "renderQueueOffsetNumber": 1,
        }},
    }));
    (file.primitive()["material"], file.primitive()["mode"]) = (json!(0), json!(4));
    for set in ["TEXCOORD_0", "TEXCOORD_1"] {
        file.attribute(set, &[[0.0_f32, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]]);
    }
    file.attribute("COLOR_0", &[[255_u8, 128, 0, 255]; 4])["normalized"] = json!(true);
    let (indices, values) = (file.view(&[1]), file.view(bytemuck::cast_slice(&[0.0_f32, 1.0, 0.0, -1.0])));
    file.attribute("TANGENT", &[[1.0_f32, 0.0, 0.0, 1.0]; 4])["sparse"] = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    file.animate((LEFT_UPPER_ARM, "rotation"), "LINEAR", &[0.0, 1.0], &[IDENTITY, Quat::from_rotation_z(1.0).into()]);
    file.animate((HIPS, "translation"), "CUBICSPLINE", &[0.0, 1.0], &[[0.0_f32, 0.95, 0.0]; 6]);
    file.animate((STRAND, "scale"), "STEP", &[0.0, 0.2], &[[1.0_f32; 3], [1.5; 3]]);
    file.animate((FACE, "weights"), "LINEAR", &[0.0, 1.0], &[[0.0_f32], [1.0]]);
    file
}

pub fn full_vrm1() -> Glb {
    let mut file = furnished(vrm1());
    let (vrm, range) = (&mut file.json["extensions"]["VRMC_vrm"], json!({"inputMaxValue": 90, "outputScale": 10}));
    vrm["humanoid"]["humanBones"]["leftEye"] = json!({"node": EYE});
    vrm["humanoid"]["humanBones"]["rightEye"] = json!({"node": EYE + 1});
    vrm["meta"] =
        json!({"name": "Figure", "authors": ["aether-avatar"], "thumbnailImage": 0, "avatarPermission": "everyone"});
    vrm["firstPerson"] = json!({"meshAnnotations": [{"node": FACE, "type": "thirdPersonOnly"}]});
    vrm["lookAt"] = json!({"type": "bone", "offsetFromHeadBone": [0, 0.07, 0.09], "rangeMapHorizontalInner": range, "rangeMapVerticalUp": range});
    vrm["expressions"] = json!({
        "preset": {"aa": {"morphTargetBinds": [{"node": FACE, "index": 0, "weight": 1}]}},
        "custom": {"blush": {
            "isBinary": true, "overrideBlink": "block", "overrideMouth": "blend",
            "materialColorBinds": [{"material": 0, "type": "color", "targetValue": [1, 0, 0, 1]}],
            "textureTransformBinds": [{"material": 0, "scale": [1, 2], "offset": [0.5, 0]}],
        }},
    });
    let joint = |node| json!({"node": node, "hitRadius": 0.02, "stiffness": 1, "gravityPower": 0.2, "gravityDir": [0, -1, 0], "dragForce": 0.4});
    let plane =
        json!({"VRMC_springBone_extended_collider": {"shape": {"plane": {"offset": [0, 0, 0], "normal": [0, 1, 0]}}}});
    file.json["extensions"]["VRMC_springBone"] = json!({
        "specVersion": "1.0",
        "colliders": [
            {"node": HEAD, "shape": {"capsule": {"offset": [0, 0.1, 0], "tail": [0, 0.2, 0], "radius": 0.1}}},
            {"node": HIPS, "shape": {"sphere": {"offset": [0, 0, 0], "radius": 0.1}}, "extensions": plane},
        ],
        "colliderGroups": [{"colliders": [0, 1]}],
        "springs": [{"joints": [joint(STRAND), joint(STRAND + 1), joint(STRAND + 2)], "colliderGroups": [0], "center": HIPS}],
    });
    for (kind, axis) in [("roll", "X"), ("aim", "PositiveY"), ("rotation", "")] {
        let constraint = json!({kind: {"source": LEFT_UPPER_ARM, format!("{kind}Axis"): axis, "weight": 0.5}});
        file.node(
            Some(HIPS),
            json!({"extensions": {"VRMC_node_constraint": {"specVersion": "1.0", "constraint": constraint}}}),
        );
    }
    file
}

fn full_vrm0() -> Glb {
    let mut file = furnished(vrm0());
    let (vrm, point) = (&mut file.json["extensions"]["VRM"], json!({"x": 0, "y": 0.1, "z": 0}));
    vrm["meta"] = json!({"title": "Figure", "texture": 0, "allowedUserName": "Everyone", "licenseName": "CC0"});
    vrm["firstPerson"] = json!({
        "firstPersonBone": HEAD, "firstPersonBoneOffset": point, "meshAnnotations": [{"mesh": 0, "firstPersonFlag": "Auto"}],
        "lookAtTypeName": "BlendShape", "lookAtHorizontalOuter": {"xRange": 90, "yRange": 1},
    });
    let values = [("_Color", [1, 0, 0, 1]), ("_MainTex_ST", [2, 2, 0, 1])]
        .map(|(name, value)| json!({"materialName": "Skin", "propertyName": name, "targetValue": value}));
    vrm["blendShapeMaster"] = json!({"blendShapeGroups": [
        {"name": "A", "presetName": "a", "binds": [{"mesh": 0, "index": 0, "weight": 100}], "materialValues": values},
    ]});
    vrm["secondaryAnimation"] = json!({
        "colliderGroups": [{"node": HEAD, "colliders": [{"offset": point, "radius": 0.1}]}],
        "boneGroups": [{"bones": [STRAND], "stiffiness": 1, "gravityPower": 0.1, "gravityDir": point, "dragForce": 0.4,
                        "center": -1, "hitRadius": 0.02, "colliderGroups": [0]}],
    });
    vrm["materialProperties"] = json!([{
        "name": "Skin", "shader": "VRM/MToon", "renderQueue": 3000, "keywordMap": {"_ALPHABLEND_ON": true},
        "floatProperties": {"_BlendMode": 2, "_ShadeShift": 0, "_ShadeToony": 0.9, "_OutlineWidthMode": 1, "_OutlineWidth": 0.2},
        "vectorProperties": {"_Color": [1, 1, 1, 1], "_ShadeColor": [0.5, 0.5, 0.5, 1], "_MainTex": [0, 0, 1, 1]},
        "textureProperties": {"_MainTex": 0, "_ShadeTexture": 0},
    }]);
    file
}

fn vrma() -> Glb {
    let mut file = furnished(vrm1());
    let mut vrm = remove(&mut file.json["extensions"], "VRMC_vrm");
    (vrm["expressions"], vrm["lookAt"]) = (json!({"preset": {"aa": {"node": EYE}}}), json!({"node": EYE + 1}));
    file.json["extensions"]["VRMC_vrm_animation"] = vrm;
    file.animate((EYE, "translation"), "LINEAR", &[0.0, 1.0], &[[0.0_f32; 3], [1.0, 0.0, 0.0]]);
    file.animate((EYE + 1, "rotation"), "STEP", &[0.0], &[Quat::from_rotation_y(0.3).to_array()]);
    file
}

fn unpacked(mut file: Glb) -> Vec<u8> {
    if file.json["buffers"].is_null() {
        file.json["buffers"] = json!([{"byteLength": file.binary.len()}]);
    }
    [file.json.to_string().as_bytes(), &file.binary].join(&0)
}

/// A T-pose of devices, moved by `offset`.
pub fn t_pose(offset: Vec3) -> TrackingFrame {
    let positions = [
        [0.0, 1.6],
        [0.75, 1.4],
        [-0.75, 1.4],
        [0.0, 0.95],
        [0.1, 0.08],
        [-0.1, 0.08],
        [0.0, 1.3],
        [0.45, 1.4],
        [-0.45, 1.4],
        [0.1, 0.5],
        [-0.1, 0.5],
    ];
    let devices = TrackerRole::ALL.iter().zip(positions);
    devices.fold(TrackingFrame::default(), |frame, (&role, [x, y])| {
        frame.with(role, turned(vec3(x, y, 0.0) + offset, Quat::IDENTITY))
    })
}

fn tracking(roles: usize) -> Vec<u8> {
    let line = |index: usize| {
        let frame = t_pose(vec3(0.05, -0.1, 0.0) * index as f32);
        let trackers = TrackerRole::ALL[..roles].iter().map(|&role| {
            (role.name(), json!({"position": frame.get(role).unwrap().position, "rotation": [0, 0, 0, 1]}))
        });
        format!("{}\n", trackers.chain([("time", json!(index as f64 / 10.0))]).collect::<Value>())
    };
    (0..4).map(line).collect::<String>().into()
}

pub fn calibration(mode: CalibrationMode) -> Vec<u8> {
    let mut solo = Solo::new(&full_vrm1().model());
    solo.avatar().calibrate(&t_pose(Vec3::ZERO), mode).unwrap();
    solo.avatar().calibration().unwrap().to_bytes()
}

/// A packet with every part at each quality, the best last, of an avatar that stands still at (3, 0, 4).
pub fn packets() -> Vec<u8> {
    let mut solo = Solo::new(&full_vrm1().model());
    solo.avatar().set_root([3.0, 0.0, 4.0], IDENTITY).unwrap();
    solo.avatar().set_tracking(&three_point([0.0, 1.4, 0.0], [0.4, 1.5, 0.2], [-0.3, 1.0, 0.2]));
    solo.avatar().set_finger_curls(Side::Left, [0.5; 5]);
    solo.avatar().set_visemes(&Viseme::Aa.into());
    solo.avatar().set_face_tracking(Some(&[0.25; 52]));
    solo.express("blush", 1.0);
    let qualities = [PacketQuality::Lowest, PacketQuality::Low, PacketQuality::Medium, PacketQuality::Top];
    let framed = qualities.map(|quality| {
        let (mut options, mut packet) = (PacketOptions::default(), [0; PacketOptions::MAX_BYTES]);
        (options.quality, options.gaze, options.expressions, options.face_tracking) = (quality, true, true, true);
        solo.world.update(0.05).unwrap();
        let size = solo.avatar().write_packet(&options, &mut packet).unwrap();
        [&[size as u8, 50], &packet[..size]].concat()
    });
    framed.concat()
}

/// Packets of an avatar that boards a vehicle, sits down with a hand on a target, and leaves.
fn packets_of_a_passenger() -> Vec<u8> {
    let mut solo = Solo::new(&full_vrm1().model());
    solo.world.set_vehicle(super::targets::VEHICLE, Some(&Transform::IDENTITY)).unwrap();
    solo.avatar().set_seat(Some(Seat::new([0.0, 0.5, 0.0], IDENTITY))).unwrap();
    solo.avatar().set_target(TargetKind::LeftHand, Some(BodyTarget::at([0.3, 1.0, 0.3]))).unwrap();
    let framed = (0..10).map(|index| {
        solo.world.ride(solo.id, (1..6).contains(&index).then_some(super::targets::VEHICLE)).unwrap();
        solo.world.update(0.1).unwrap();
        let packet = crate::packets::packet(&mut solo);
        [&[packet.len() as u8, 100], &packet[..]].concat()
    });
    framed.flatten().collect()
}

fn appearance() -> Vec<u8> {
    let mut solo = Solo::new(&load(include_bytes!("../../frozen/v1/figure.aavatar")).unwrap());
    solo.avatar().set_mesh_shown(0, false).unwrap();
    solo.avatar().set_morph(0, -2.0).unwrap();
    solo.avatar().set_expression(0, 0.5).unwrap();
    solo.avatar().write_appearance().unwrap()
}

fn graph() -> Value {
    let plane = json!([["idle", [0, 0]], ["walk", [0, 1.3]], ["walk_left", [0.6, 0]], ["own", [-1, 0]]]);
    json!({
        "parameters": {"go": "trigger", "seated": "bool", "amount": "float"},
        "layers": [
            {"states": [
                {"name": "a", "blend": ["speed"], "clips": [["idle", [0]], ["run", [3.6]]], "smoothing": 0.1, "events": [["step", 0.5]]},
                {"name": "b", "blend": ["velocity_x", "velocity_z"], "clips": plane, "root_motion": true, "speed": 1.5},
             ],
             "transitions": [{"from": "*", "to": "b", "when": ["go", "amount > 0.5"], "duration": 0.2, "curve": "cubic"},
                             {"from": "b", "to": "a", "when": ["!seated"], "exit_time": 0.5}]},
            {"mask": ["spine", "!head"], "additive": true, "weight": "amount", "states": [{"name": "c", "clip": "own", "loop": false}]},
        ],
    })
}

pub fn seeds(target: &str) -> Vec<Vec<u8>> {
    match target {
        "gltf" => {
            let inline = furnished(figure());
            let uri =
                format!("data:;base64,{}", base64::Engine::encode(&base64::prelude::BASE64_STANDARD, &inline.binary));
            vec![
                unpacked(full_vrm1()),
                unpacked(full_vrm0()),
                inline.to_text(&uri).into(),
                figure().to_bytes(),
                unpacked(crate::extensions::draco()),
                unpacked(crate::extensions::curved_gaze()),
                unpacked(crate::extensions::limited_spring(json!({"hinge": {"angle": 0.5}}), glam::Vec3::X)),
                #[cfg(feature = "meshopt")]
                unpacked(crate::gltf::compressed::file()),
            ]
        }
        "vrma" => vec![unpacked(vrma())],
        "bvh" => vec![crate::clips::BVH.into(), crate::foreign_clips::unusual_bvh().into()],
        "aavatar" => Vec::from([full_vrm1(), vrma()].map(|file| {
            let bytes = file.model().to_aavatar();
            let length = u64::from_le_bytes(bytes[40..48].try_into().unwrap()) as usize;
            [&bytes[48..48 + length], &bytes[48 + length.next_multiple_of(16)..]].join(&0)
        })),
        "graph" => vec![graph().to_string().into()],
        "calibration" => [CalibrationMode::Height, CalibrationMode::Seated].map(calibration).into(),
        "packets" => vec![packets(), packets_of_a_passenger()],
        "appearance" => vec![appearance()],
        _ => [3, 6, 11].map(tracking).into(),
    }
}
