//! Plain glTF: external files, compression, quantisation and untidy text.

use aether_avatar::*;
use base64::Engine;
use serde_json::json;

use crate::support::*;

#[test]
fn host_supplies_the_external_files() {
    let mut file = figure();
    file.json["images"] = json!([{"uri": "skin.png"}]);
    let (text, mut options) = (file.to_text("my%20body.bin"), LoadOptions::default());
    assert_eq!(Model::external_files(text.as_bytes(), &options).unwrap(), ["my body.bin", "skin.png"]);
    assert_refused(load(text.as_bytes()), ErrorKind::InvalidData, "\"my body.bin\", which is missing");

    let files = [("my body.bin", &file.binary[..])];
    options.files = &files;
    let model = Model::load(text.as_bytes(), &options).unwrap();
    assert_eq!(model.vertices()[3].position, SQUARE[3]);
    assert!(model.warnings()[0].contains("skin.png"));
}

#[test]
fn untidy_text_reads_like_clean_text() {
    let file = figure();
    let text = file.to_text(&format!(
        "data:application/octet-stream;base64,{}",
        base64::prelude::BASE64_STANDARD.encode(&file.binary)
    ));
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in untidy(&text).into_iter().chain([utf16]) {
        assert!(load(&variant).unwrap().to_aavatar() == file.model().to_aavatar());
    }
}

#[test]
fn quantised_attributes_are_decoded() {
    let mut file = figure();
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["nodes"][FACE] = json!({"mesh": 0, "scale": [0.001, 0.001, 0.001]});
    file.attribute("POSITION", &SQUARE.map(|corner| corner.map(|metres| (metres * 1000.0).round() as i16)));
    file.attribute("NORMAL", &[[0_i8, -128, 127]; 4])["normalized"] = true.into();
    file.attribute("TEXCOORD_0", &[[13_107_u16, 65_535]; 4])["normalized"] = true.into();
    file.attribute("COLOR_0", &[[255_u8, 51, 0]; 4])["normalized"] = true.into();
    file.primitive()["targets"][0]["POSITION"] = file.accessor(&[[0_i8, -50, 0]; 4]).into();
    let model = file.model();
    assert_eq!((model.uvs()[0], model.colors()[0]), ([0.2, 1.0], [1.0, 0.2, 0.0, 1.0]));
    let mut solo = Solo::new(&model);
    solo.express("open", 1.0);
    assert_near(solo.vertices()[3].position, [0.2, 1.65, 0.1], 1e-5);
    assert_near(solo.vertices()[3].normal, [0.0, -0.707, 0.707], 1e-3);
}

#[test]
fn scene_with_no_nodes_and_model_with_no_humanoid_load() {
    let empty = figure().with(|file| file.json["scenes"] = json!([{}])).model();
    assert_eq!((empty.vertices().len(), empty.bones().len()), (0, 20));
    let prop = figure().with(|file| {
        file.json["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["name"] = "part".into())
    });
    assert_eq!(prop.model().human_bone(HumanBone::Hips), None);
    assert_near(Solo::new(&prop.model()).vertices()[3].position, SQUARE[3], 1e-6);
}

#[cfg(feature = "meshopt")]
pub mod compressed {
    use serde_json::Value;

    use super::*;

    /// Points an accessor at encoded bytes, with a fallback buffer that is not there.
    fn compress(file: &mut Glb, accessor: &Value, encoded: &[u8], mut extension: Value) {
        let view = file.view(encoded);
        let view = &mut file.json["bufferViews"][view];
        ["buffer", "byteOffset", "byteLength"].into_iter().for_each(|key| extension[key] = view[key].clone());
        *view = json!({"buffer": 1, "byteLength": 1000, "byteStride": extension["byteStride"], "extensions": {"EXT_meshopt_compression": extension}});
        file.json["accessors"][accessor.as_u64().unwrap() as usize]["bufferView"] =
            (file.json["bufferViews"].as_array().unwrap().len() - 1).into();
    }

    pub fn file() -> Glb {
        let mut file = figure();
        file.json["extensionsRequired"] = json!(["EXT_meshopt_compression", "KHR_mesh_quantization"]);
        file.attribute("NORMAL", &[[0_i8; 3]; 4])["normalized"] = true.into();
        let primitive = file.primitive().clone();
        // The exponential filter keeps a 24-bit mantissa under an 8-bit exponent, here -16.
        let positions = SQUARE.map(|corner| corner.map(|metres| 0xf000_0000 | (metres * 65_536.0).round() as u32));
        let encoded = meshopt::encode_vertex_buffer(&positions).unwrap();
        compress(
            &mut file,
            &primitive["attributes"]["POSITION"],
            &encoded,
            json!({"mode": "ATTRIBUTES", "filter": "EXPONENTIAL", "count": 4, "byteStride": 12}),
        );
        // In the octahedral encoding, this is +X.
        let encoded = meshopt::encode_vertex_buffer(&[[127_i8, 0, 127, 0]; 4]).unwrap();
        compress(
            &mut file,
            &primitive["attributes"]["NORMAL"],
            &encoded,
            json!({"mode": "ATTRIBUTES", "filter": "OCTAHEDRAL", "count": 4, "byteStride": 4}),
        );
        let encoded = meshopt::encode_index_buffer(&[0, 1, 2, 2, 1, 3], 4).unwrap();
        compress(&mut file, &primitive["indices"], &encoded, json!({"mode": "TRIANGLES", "count": 6, "byteStride": 2}));
        file
    }

    #[test]
    fn meshopt_views_and_filters_are_decoded() {
        let model = file().model();
        assert_eq!(model.indices(), [0, 1, 2, 2, 1, 3]);
        for (vertex, corner) in model.vertices().iter().zip(SQUARE) {
            assert_near(vertex.position, corner, 2e-5);
            assert_near(vertex.normal, [1.0, 0.0, 0.0], 1e-6);
        }
    }

    #[test]
    fn meshopt_views_that_lie_are_refused() {
        for (key, value, kind, words) in [
            ("count", 7, ErrorKind::InvalidData, "do not fit"),
            ("byteStride", 3, ErrorKind::InvalidData, "do not fit"),
            ("byteLength", 5, ErrorKind::InvalidData, "damaged meshopt data"),
            ("count", 3_000_000_000_u32, ErrorKind::LimitExceeded, "decoded bytes"),
        ] {
            let mut file = file();
            file.json["bufferViews"].as_array_mut().unwrap().last_mut().unwrap()["extensions"]["EXT_meshopt_compression"]
                [key] = value.into();
            assert_refused(file.load(), kind, words);
        }
    }
}
