//! The built-in avatar, padded to the size and make-up of a VRoid Studio export, for measuring loads.

use std::f32::consts::TAU;

use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde_json::{Value, json};

use super::glb::Glb;

const BONES: usize = 200;
const MORPHS: usize = 100;
/// Vertices around a tube.
const AROUND: usize = 64;
/// Rings of the tube that has the morphs, and of the other.
const FACE_RINGS: usize = 72;
const BODY_RINGS: usize = 408;
/// Each morph is stored for the whole face, and moves one ring in this many.
const MOVED_SHARE: usize = 5;
/// Of 512 texels a side, and a MiB each.
const IMAGES: usize = 8;

/// About 70,000 triangles, 200 bones and 20 MB for each unit of `scale`, with 100 morphs.
pub fn vrm(scale: usize) -> Vec<u8> {
    let mut file = super::document();
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    let added = scale * BONES - count(&file.json["skins"][0]["joints"]);
    let joints: Vec<usize> = (0..added).map(|index| root(&mut file, json!({"name": format!("Hair{index}")}))).collect();
    let inverse_binds = file.accessor(&vec![glam::Mat4::IDENTITY.to_cols_array(); added]);
    let skin = file.push("skins", json!({"joints": joints, "inverseBindMatrices": inverse_binds}));

    let morphs = MORPHS - count(&file.json["meshes"][1]["primitives"][0]["targets"]);
    for (rings, morphs) in [(FACE_RINGS, morphs), (BODY_RINGS, 0)] {
        let primitive = tube(&mut file, scale * rings, added, morphs);
        let mesh = file.push("meshes", json!({"primitives": [primitive]}));
        root(&mut file, json!({"mesh": mesh, "skin": skin}));
    }

    let (texels, mut png) = (vec![200; 4 << 18], Vec::new());
    PngEncoder::new_with_quality(&mut png, CompressionType::Uncompressed, FilterType::NoFilter)
        .write_image(&texels, 512, 512, image::ExtendedColorType::Rgba8)
        .expect("the texels fill the image");
    for _ in 0..scale * IMAGES {
        let view = file.view(&png);
        file.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    }
    file.to_bytes()
}

fn root(file: &mut Glb, node: Value) -> usize {
    let index = file.push("nodes", node);
    file.json["scenes"][0]["nodes"].as_array_mut().into_iter().for_each(|roots| roots.push(index.into()));
    index
}

fn tube(file: &mut Glb, rings: usize, joints: usize, morphs: usize) -> Value {
    fn each<T>(rings: usize, value: impl Fn(usize, f32) -> T) -> Vec<T> {
        (0..rings * AROUND).map(|vertex| value(vertex / AROUND, (vertex % AROUND) as f32 / AROUND as f32)).collect()
    }
    let outward = |turn: f32, length: f32| [(turn * TAU).cos() * length, 0.0, (turn * TAU).sin() * length];
    let height = |ring: usize| ring as f32 / rings as f32;
    let influences = |ring: usize, _| [0, 1, 2, 3].map(|step| ((ring * joints / rings + step) % joints) as u16);
    let attributes = json!({
        "POSITION": file.accessor(&each(rings, |ring, turn| { let [x, _, z] = outward(turn, 0.3); [x, height(ring), z] })),
        "NORMAL": file.accessor(&each(rings, |_, turn| outward(turn, 1.0))),
        "TEXCOORD_0": file.accessor(&each(rings, |ring, turn| [turn, height(ring)])),
        "JOINTS_0": file.accessor(&each(rings, influences)),
        "WEIGHTS_0": file.accessor(&each(rings, |_, turn| [0.6, 0.4 - 0.2 * turn, 0.2 * turn, 0.0])),
    });
    let quads = (0..(rings - 1) * AROUND).map(|vertex| [vertex, vertex / AROUND * AROUND + (vertex + 1) % AROUND]);
    let indices = quads.flat_map(|[a, b]| [a, a + AROUND, b, b, a + AROUND, b + AROUND]).map(|index| [index as u32]);
    let mut primitive = json!({"attributes": attributes, "indices": file.accessor(&indices.collect::<Vec<_>>())});
    if morphs > 0 {
        let target = |morph: usize| {
            let moves = |ring: usize| ring * MOVED_SHARE / rings == morph % MOVED_SHARE;
            let deltas = each(rings, |ring, turn| if moves(ring) { outward(turn, 0.01) } else { [0.0; 3] });
            json!({"POSITION": file.accessor(&deltas), "NORMAL": file.accessor(&deltas)})
        };
        primitive["targets"] = (0..morphs).map(target).collect();
    }
    primitive
}
