//! The optimiser: what it keeps, what it gives up, and what it reports. This file has the shared fixtures.

mod api;
mod bones;
mod materials;
mod meshes;
mod textures;

use aether_avatar::AvatarRatingBucket::S;
use aether_avatar::tool::{Painter, Picture, Style, View};
use aether_avatar::*;
use image::RgbImage;
use serde_json::{Value, json};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// Options with the goal S and no texture compression, in which each given metric has this limit at every rating.
fn options(limits: &[(Metric, u64)]) -> OptimizeOptions<'static> {
    let mut options = OptimizeOptions::new(S);
    for &(metric, limit) in limits {
        options.budget = options.budget.with(metric, [limit; 4]);
    }
    options.texture_formats = &[];
    options
}

/// Optimises a model, saves and reloads it as a client would, and asserts that it meets the goal.
#[track_caller]
fn optimized(model: &Model, options: &OptimizeOptions<'_>) -> Optimized {
    let mut result = model.optimize(options, |_| true).unwrap();
    result.model = Model::load(&result.model.to_aavatar(), &LoadOptions::in_space(model.space())).unwrap();
    assert_eq!(options.budget.advice(result.model.stats(), options.goal), []);
    result
}

/// Optimises a model to these limits.
fn within(model: &Model, limits: &[(Metric, u64)]) -> Optimized {
    optimized(model, &options(limits))
}

/// The figure, with no mesh but those that [`add_tile`] adds.
fn bare() -> Glb {
    vrm1().with(|file| drop(remove(&mut file.json["nodes"][FACE], "mesh")))
}

/// Adds a square of 0.2 m, as a mesh of its own on a bone. Returns its node. Tiles make a row from
/// x = 0, at the face's height. The UVs run from 0 to `uv_side`.
fn add_tile(file: &mut Glb, bone: usize, material: Value, uv_side: f32) -> usize {
    let column = file.json["meshes"].as_array().unwrap().len() - 1;
    let primitive = json!({
        "indices": file.accessor(&[[0_u16], [1], [2], [2], [1], [3]]),
        "material": file.push("materials", material),
        "targets": [{"POSITION": file.accessor(&[OPENING, [0.0; 3], [0.0; 3], [0.0; 3]])}],
        "attributes": {
            "POSITION": file.accessor(&SQUARE.map(|[x, y, z]| [x + 0.2 * column as f32, y, z])),
            "NORMAL": file.accessor(&[[0.0_f32, 0.0, 1.0]; 4]),
            "TEXCOORD_0": file.accessor(&[[0.0, uv_side], [uv_side; 2], [0.0; 2], [uv_side, 0.0]]),
            "JOINTS_0": file.accessor(&[[bone as u8, 0, 0, 0]; 4]),
            "WEIGHTS_0": file.accessor(&[[1.0_f32, 0.0, 0.0, 0.0]; 4]),
        },
    });
    let mesh = file.push("meshes", json!({"primitives": [primitive], "extras": {"targetNames": ["open"]}}));
    file.node(None, json!({"name": format!("tile{column}"), "mesh": mesh, "skin": 0}))
}

/// Adds a square texture, and returns the JSON by which a material refers to it.
fn texture(file: &mut Glb, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Value {
    let view = file.view(&png(side, side, texel));
    let image = file.push("images", json!({"bufferView": view}));
    json!({"index": file.push("textures", json!({"source": image}))})
}

/// Adds a texture with a colour in each half.
fn halves(file: &mut Glb, left: [u8; 4], right: [u8; 4]) -> Value {
    texture(file, 64, |x, _| if x < 32 { left } else { right })
}

/// An unlit material, whose base colour is an RGBA array or a [`texture`].
fn unlit(base: Value) -> Value {
    let key = if base.is_array() { "baseColorFactor" } else { "baseColorTexture" };
    json!({"pbrMetallicRoughness": {key: base}, "extensions": {"KHR_materials_unlit": {}}})
}

/// Adds the members of `keys` to a JSON object.
fn with_keys(mut object: Value, keys: Value) -> Value {
    object.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    object
}

/// Draws the first four tiles at 64 pixels each, with an optional expression at full weight.
fn picture(model: &Model, yaw: f32, expression: Option<&str>) -> RgbImage {
    let view = View { centre: [0.4, 1.6, 0.1], extent: 0.2, distance: 200.0, yaw, pitch: 0.0, size: [256, 64] };
    let painter = Painter::new(model).unwrap();
    let mut solo = Solo::new(model);
    if let Some(name) = expression {
        solo.express(name, 1.0);
    }
    let values = solo.after(0.0, |state| state.material_values().to_vec());
    let style = Style { light: Some([0.6, 0.0, 0.8]), seconds: 0.0, is_plain: true, uses_gpu: false };
    let mut picture = Picture::new(&painter, &view, style);
    picture.mesh(model, &solo.vertices(), &Transform::IDENTITY, &values, None).unwrap();
    picture.finish().unwrap()
}

/// The worst channel's difference, at points that are clear of every edge in these tests.
fn difference(a: &RgbImage, b: &RgbImage) -> u8 {
    let points = (4..256).step_by(8).map(|x| (x, 28));
    points.flat_map(|point| (0..3).map(move |channel| a[point][channel].abs_diff(b[point][channel]))).max().unwrap()
}

#[track_caller]
fn assert_looks_the_same(before: &Model, after: &Model, expression: Option<&str>) {
    let found = difference(&picture(before, 0.0, expression), &picture(after, 0.0, expression));
    assert!(found <= 3, "they differ by {found} levels");
}
