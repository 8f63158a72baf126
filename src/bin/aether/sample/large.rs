//! The built-in avatar, padded to the size and make-up of a VRoid Studio export, for measuring loads.

use std::f32::consts::TAU;

use image::ImageEncoder;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use serde_json::{Value, json};

use super::glb::Glb;

/// The skin joints for each unit of scale, including the built-in avatar's.
const BONES: usize = 200;
/// The morph targets at any scale, including the built-in avatar's.
const MORPHS: usize = 100;
/// The vertices in one ring of a tube. Two tubes stand in for the face and the body.
const RING_VERTICES: usize = 64;
/// The rings of each tube, for each unit of scale. Only the face has morphs.
const FACE_RINGS: usize = 72;
const BODY_RINGS: usize = 408;
/// The face is divided into this many bands. Each morph is stored for the whole face, but moves only one band.
const MORPH_BANDS: usize = 5;
/// The images for each unit of scale. They are uncompressed, so each takes a mebibyte.
const IMAGES: usize = 8;
/// The texels along each side of an image.
const IMAGE_SIDE: u32 = 512;

/// Returns a VRM file with about 70,000 triangles, 200 bones and 20 MB for each unit of `scale`, and 100 morphs.
pub fn vrm(scale: usize) -> Vec<u8> {
    let mut file = super::document();
    let count = |list: &Value| list.as_array().map_or(0, Vec::len);
    let added_joints = scale * BONES - count(&file.json["skins"][0]["joints"]);
    let joints: Vec<usize> =
        (0..added_joints).map(|index| add_root_node(&mut file, json!({"name": format!("Hair{index}")}))).collect();
    let inverse_binds = file.accessor(&vec![glam::Mat4::IDENTITY.to_cols_array(); added_joints]);
    let skin = file.push("skins", json!({"joints": joints, "inverseBindMatrices": inverse_binds}));

    let added_morphs = MORPHS - count(&file.json["meshes"][1]["primitives"][0]["targets"]);
    for (rings, morphs) in [(FACE_RINGS, added_morphs), (BODY_RINGS, 0)] {
        let primitive = tube(&mut file, scale * rings, added_joints, morphs);
        let mesh = file.push("meshes", json!({"primitives": [primitive]}));
        add_root_node(&mut file, json!({"mesh": mesh, "skin": skin}));
    }

    let texels = vec![200; (4 * IMAGE_SIDE * IMAGE_SIDE) as usize];
    let mut png = Vec::new();
    PngEncoder::new_with_quality(&mut png, CompressionType::Uncompressed, FilterType::NoFilter)
        .write_image(&texels, IMAGE_SIDE, IMAGE_SIDE, image::ExtendedColorType::Rgba8)
        .expect("the texels fill the image");
    for _ in 0..scale * IMAGES {
        let view = file.view(&png);
        file.push("images", json!({"bufferView": view, "mimeType": "image/png"}));
    }
    file.to_bytes()
}

/// Adds a node at the root of the scene, and returns its index.
fn add_root_node(file: &mut Glb, node: Value) -> usize {
    let index = file.push("nodes", node);
    if let Some(roots) = file.json["scenes"][0]["nodes"].as_array_mut() {
        roots.push(index.into());
    }
    index
}

/// Adds the accessors of an upright tube that is skinned to `joints` joints, and returns its glTF primitive.
fn tube(file: &mut Glb, rings: usize, joints: usize, morphs: usize) -> Value {
    /// Calls `value(ring, u)` for each vertex, where `u` runs from 0 to 1 around the ring.
    fn per_vertex<T>(rings: usize, value: impl Fn(usize, f32) -> T) -> Vec<T> {
        (0..rings * RING_VERTICES)
            .map(|vertex| value(vertex / RING_VERTICES, (vertex % RING_VERTICES) as f32 / RING_VERTICES as f32))
            .collect()
    }
    let outward = |u: f32, length: f32| [(u * TAU).cos() * length, 0.0, (u * TAU).sin() * length];
    let height = |ring: usize| ring as f32 / rings as f32;
    let influences = |ring: usize, _| [0, 1, 2, 3].map(|step| ((ring * joints / rings + step) % joints) as u16);
    let position = |ring: usize, u: f32| {
        let [x, _, z] = outward(u, 0.3);
        [x, height(ring), z]
    };
    let attributes = json!({
        "POSITION": file.accessor(&per_vertex(rings, position)),
        "NORMAL": file.accessor(&per_vertex(rings, |_, u| outward(u, 1.0))),
        "TEXCOORD_0": file.accessor(&per_vertex(rings, |ring, u| [u, height(ring)])),
        "JOINTS_0": file.accessor(&per_vertex(rings, influences)),
        "WEIGHTS_0": file.accessor(&per_vertex(rings, |_, u| [0.6, 0.4 - 0.2 * u, 0.2 * u, 0.0])),
    });
    // A quad is given by its lower edge: a vertex, and the next one around the ring.
    let quads = (0..(rings - 1) * RING_VERTICES)
        .map(|vertex| [vertex, vertex / RING_VERTICES * RING_VERTICES + (vertex + 1) % RING_VERTICES]);
    let indices = quads
        .flat_map(|[a, b]| [a, a + RING_VERTICES, b, b, a + RING_VERTICES, b + RING_VERTICES])
        .map(|index| [index as u32]);
    let mut primitive = json!({"attributes": attributes, "indices": file.accessor(&indices.collect::<Vec<_>>())});
    if morphs > 0 {
        let target = |morph: usize| {
            let moves = |ring: usize| ring * MORPH_BANDS / rings == morph % MORPH_BANDS;
            let deltas = per_vertex(rings, |ring, u| if moves(ring) { outward(u, 0.01) } else { [0.0; 3] });
            json!({"POSITION": file.accessor(&deltas), "NORMAL": file.accessor(&deltas)})
        };
        primitive["targets"] = (0..morphs).map(target).collect();
    }
    primitive
}
