//! Draco, node visibility, spring limits and look-at curves, and extensions that are not read.

use aether_avatar::*;
use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute, PointIndex,
};
use glam::{Vec3, vec3};
use serde_json::{Value, json};

use crate::support::*;

const DRACO: &str = "KHR_draco_mesh_compression";

/// The figure, with its square's positions and triangles in Draco alone. Its other attributes are the same at each
/// corner.
pub fn draco() -> Glb {
    let (mut mesh, mut positions) = (Mesh::new(), PointAttribute::new());
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, SQUARE.len());
    positions.buffer_mut().write(0, bytemuck::cast_slice(&SQUARE));
    mesh.add_attribute(positions);
    [[0, 1, 2], [2, 1, 3]].into_iter().for_each(|face| mesh.add_face(face.map(PointIndex)));
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut file = figure();
    file.primitive()["extensions"][DRACO] =
        json!({"bufferView": file.view(encoded.data()), "attributes": {"POSITION": 0}});
    for accessor in [file.primitive()["indices"].clone(), file.primitive()["attributes"]["POSITION"].clone()] {
        remove(&mut file.json["accessors"][accessor.as_u64().unwrap() as usize], "bufferView");
    }
    file.json["extensionsRequired"] = json!([DRACO]);
    file
}

#[test]
fn draco_gives_the_same_triangles() {
    let model = draco().model();
    let corners: Vec<_> = model.indices().iter().map(|&index| model.vertices()[index as usize].position).collect();
    assert!(corners.len() == 6 && SQUARE.iter().all(|corner| corners.contains(corner)));
    for &[a, b, c] in corners.as_chunks::<3>().0 {
        assert_near((Vec3::from(b) - Vec3::from(a)).cross(Vec3::from(c) - Vec3::from(a)), Vec3::Z * 0.04, 1e-6);
    }
}

#[test]
fn draco_that_is_damaged_or_past_a_limit_is_refused() {
    let mut options = LoadOptions::default();
    options.limits.triangles = 1;
    assert_refused(Model::load(&draco().to_bytes(), &options), ErrorKind::LimitExceeded, "Draco");
    let mut file = draco();
    let view = file.primitive()["extensions"][DRACO]["bufferView"].as_u64().unwrap() as usize;
    file.json["bufferViews"][view]["byteLength"] = 20.into();
    assert_refused(file.load(), ErrorKind::InvalidData, "Draco data of mesh 0 is damaged");
}

#[test]
fn invisible_node_hides_the_meshes_below_it() {
    let mut file = figure();
    let hidden =
        file.node(Some(HEAD), json!({"name": "Hat", "extensions": {"KHR_node_visibility": {"visible": false}}}));
    file.node(Some(hidden), json!({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": true}}}));
    let model = file.model();
    assert_eq!(model.vertices().len(), SQUARE.len());
    assert_warned(&model, "\"Hat\") is invisible");
}

#[test]
fn unread_extension_is_a_warning_and_metadata_is_not() {
    let requiring = |name: &str| figure().with(|file| file.json["extensionsRequired"] = json!([name]));
    assert_eq!(requiring("KHR_xmp_json_ld").model().warnings(), [""; 0]);
    assert_warned(&requiring("KHR_materials_sheen").model(), "\"KHR_materials_sheen\" is not read");
    assert_refused(requiring("EXT_mesh_gpu_instancing").load(), ErrorKind::Unsupported, "EXT_mesh_gpu_instancing");
}

/// One upright spring bone on the head, which a strong gravity pulls toward `pull`.
pub fn limited_spring(limit: Value, pull: Vec3) -> Glb {
    let mut file = vrm1();
    let root = file.node(Some(HEAD), json!({}));
    let tail = file.node(Some(root), json!({"translation": [0, 0.1, 0]}));
    let joint = json!({
        "node": root, "stiffness": 0, "dragForce": 1, "gravityPower": 2, "gravityDir": pull.to_array(),
        "extensions": {"VRMC_springBone_limit": {"limit": limit}},
    });
    file.json["extensions"]["VRMC_springBone"] = json!({"springs": [{"joints": [joint, {"node": tail}]}]});
    file
}

#[test]
fn spring_stops_at_its_limit_also_after_saving() {
    let (slanted, (sin, cos)) = (vec3(1.0, 0.0, 1.0).normalize(), 0.5_f32.sin_cos());
    let tilted = glam::Quat::from_rotation_x(0.2).to_array();
    let cases = [
        (Value::Null, Vec3::X, Vec3::X),
        (json!({"cone": {"angle": 0.5}}), slanted, slanted * sin + Vec3::Y * cos),
        (json!({"cone": {"angle": 0.3, "rotation": tilted}}), Vec3::Z, vec3(0.0, cos, sin)),
        (json!({"hinge": {"angle": 0.5}}), slanted, vec3(0.0, cos, sin)),
        (json!({"spherical": {"pitch": 0, "yaw": 0.5}}), slanted, vec3(sin, cos, 0.0)),
    ];
    for (limit, pull, expected) in cases {
        let model = limited_spring(limit, pull).model();
        for model in [load(&model.to_aavatar()).unwrap(), model] {
            let mut solo = Solo::new(&model);
            (0..200).for_each(|_| solo.world.update(1.0 / 90.0).unwrap());
            let [root, tail] = [1, 2].map(|node| Vec3::from(solo.avatar().bone(FACE + node).unwrap().translation));
            assert_near((tail - root).normalize(), expected, 2e-3);
        }
    }
}

/// VRM 0.x with eyes that rotate by 20 degrees for a target 40 degrees off, along the curve t².
pub fn curved_gaze() -> Glb {
    let mut file = vrm0();
    for bone in ["leftEye", "rightEye"] {
        let node = file.node(Some(HEAD), json!({"translation": [0, 0.07, -0.09]}));
        append(&mut file.json["extensions"]["VRM"]["humanoid"]["humanBones"], json!({"bone": bone, "node": node}));
    }
    let range = json!({"xRange": 40, "yRange": 20, "curve": [0, 0, 0, 0, 1, 1, 2, 2]});
    file.json["extensions"]["VRM"]["firstPerson"] = json!({"lookAtTypeName": "Bone", "lookAtHorizontalOuter": range});
    file
}

fn left_eye_degrees(solo: &mut Solo, degrees: f32) -> f32 {
    solo.avatar().set_gaze(Gaze::Eyes([[0.0, 0.0, 1.0]; 2])).unwrap();
    let ahead = solo.rotation(HumanBone::LeftEye);
    let (sin, cos) = degrees.to_radians().sin_cos();
    solo.avatar().set_gaze(Gaze::Eyes([[sin, 0.0, cos]; 2])).unwrap();
    solo.rotation(HumanBone::LeftEye).angle_between(ahead).to_degrees()
}

#[test]
fn old_look_at_follows_its_curve_also_after_saving() {
    let model = curved_gaze().model();
    for model in [load(&model.to_aavatar()).unwrap(), model] {
        assert_close(left_eye_degrees(&mut Solo::new(&model), 20.0), 5.0, 0.1);
    }
}

#[test]
fn expression_that_overrides_look_at_holds_the_eye_bones() {
    let mut file = vrm1();
    for bone in ["leftEye", "rightEye"] {
        let node = file.node(Some(HEAD), json!({"translation": [0, 0.07, 0.09]}));
        file.json["extensions"]["VRMC_vrm"]["humanoid"]["humanBones"][bone] = json!({"node": node});
    }
    let extension = &mut file.json["extensions"]["VRMC_vrm"];
    extension["lookAt"] = json!({"type": "bone", "rangeMapHorizontalOuter": {"inputMaxValue": 40, "outputScale": 40}});
    extension["expressions"] = json!({"preset": {"happy": {"overrideLookAt": "blend"}}});
    let mut solo = Solo::new(&file.model());
    assert_close(left_eye_degrees(&mut solo, 20.0), 20.0, 0.1);
    solo.express("happy", 0.75);
    assert_close(left_eye_degrees(&mut solo, 20.0), 5.0, 0.1);
}
