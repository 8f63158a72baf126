//! Merging materials into atlases, with no change in how they look.

use aether_avatar::*;
use serde_json::{Value, json};

use super::{
    BLUE, CLEAR, RED, add_tile, assert_looks_the_same, bare, difference, halves, picture, unlit, with_keys, within,
};
use crate::support::*;

#[test]
fn atlas_keeps_tiled_uvs_masks_and_factors() {
    let mut file = bare();
    let tiled = unlit(halves(&mut file, RED, BLUE));
    add_tile(&mut file, HEAD, tiled, 4.0);
    let faint = halves(&mut file, [0, 255, 0, 40], [0, 255, 0, 70]);
    add_tile(&mut file, HEAD, with_keys(unlit(faint), json!({"alphaMode": "MASK", "alphaCutoff": 0.2})), 1.0);
    add_tile(&mut file, HEAD, unlit(json!([1, 1, 0, 0])), 1.0);
    let mut moved = halves(&mut file, RED, BLUE);
    moved["extensions"]["KHR_texture_transform"] = json!({"offset": [0.5, 0]});
    add_tile(&mut file, HEAD, unlit(moved), 1.0);
    let model = file.model();
    let lighter = within(&model, &[(Metric::MaterialSlots, 1)]).model;
    assert_eq!((lighter.images().len(), lighter.materials()[0].alpha_mode), (1, AlphaMode::Mask));
    let found = picture(&lighter, 0.0, None);
    let colors = [4, 12, 52, 60, 80, 112, 160, 208, 240].map(|x| found[(x, 32)].0);
    let [red, green, blue] = [[255, 0, 0], [0, 255, 0], [0, 0, 255]];
    assert_eq!(colors, [red, blue, red, blue, [128; 3], green, [255, 255, 0], blue, red]);
}

#[test]
fn vertex_alpha_cuts_no_hole_in_an_opaque_member_of_a_masked_atlas() {
    let mut file = bare();
    let cut_out = halves(&mut file, RED, CLEAR);
    add_tile(&mut file, HEAD, with_keys(unlit(cut_out), json!({"alphaMode": "MASK"})), 1.0);
    let opaque = add_tile(&mut file, HEAD, unlit(json!([1, 1, 1, 1])), 1.0);
    let mesh = file.json["nodes"][opaque]["mesh"].as_u64().unwrap() as usize;
    let clear_green = file.accessor(&[[0.0_f32, 1.0, 0.0, 0.0]; 4]);
    file.json["meshes"][mesh]["primitives"][0]["attributes"]["COLOR_0"] = json!(clear_green);
    let lighter = within(&file.model(), &[(Metric::MaterialSlots, 1)]).model;
    let found = picture(&lighter, 0.0, None);
    assert_eq!([16, 48, 96].map(|x| found[(x, 32)].0), [[255, 0, 0], [128; 3], [0, 255, 0]]);
}

#[test]
fn blended_materials_share_a_slot_of_their_own() {
    let mut file = bare();
    for (color, mode) in
        [([1.0, 0.0, 0.0, 0.5], "BLEND"), ([0.0, 1.0, 0.0, 1.0], "OPAQUE"), ([0.0, 0.0, 1.0, 0.3], "BLEND")]
    {
        add_tile(&mut file, HEAD, with_keys(unlit(json!(color)), json!({"alphaMode": mode})), 1.0);
    }
    add_tile(&mut file, HEAD, unlit(json!([1, 0, 1, 1])), 1.0);
    let model = file.model();
    let lighter = within(&model, &[]).model;
    let modes =
        lighter.submeshes().iter().map(|submesh| lighter.materials()[submesh.material.unwrap() as usize].alpha_mode);
    assert_eq!(modes.collect::<Vec<_>>(), [AlphaMode::Opaque, AlphaMode::Blend]);
    assert_looks_the_same(&model, &lighter, None);
    let forced = within(&model, &[(Metric::MaterialSlots, 1)]);
    assert!(forced.to_string().contains("gave up: some of the shading, transparency or outline"), "{forced}");
}

#[test]
fn lit_materials_fold_their_factors_and_maps_into_the_atlas() {
    let toon = |shade: [f32; 3], shift: f32| {
        let toon = json!({"specVersion": "1.0", "shadeColorFactor": shade, "shadingShiftFactor": shift, "shadingToonyFactor": 0.2});
        json!({"extensions": {"VRMC_materials_mtoon": toon}})
    };
    let mut pbr_file = bare();
    let bumps = with_keys(halves(&mut pbr_file, [220, 128, 215, 255], [40, 128, 215, 255]), json!({"scale": 0.5}));
    let pbr = [
        json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0.6}, "normalTexture": bumps}),
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.9, 0.6, 0.1, 1], "roughnessFactor": 0.7}}),
        json!({"pbrMetallicRoughness": {"baseColorFactor": [0.1, 0.1, 0.1, 1]}, "emissiveFactor": [0, 0.5, 0.2]}),
    ];
    let toons = [toon([0.5, 0.0, 0.0], -0.9), toon([0.0, 0.0, 0.5], -0.5), unlit(json!([0.2, 0.5, 0.1, 1]))];
    for (mut file, materials) in [(pbr_file, pbr), (bare(), toons)] {
        for material in materials {
            add_tile(&mut file, HEAD, material, 1.0);
        }
        let model = file.model();
        assert_looks_the_same(&model, &within(&model, &[(Metric::MaterialSlots, 1)]).model, None);
    }
}

#[test]
fn two_sided_member_of_a_one_sided_atlas_keeps_its_back() {
    let mut file = bare();
    for (color, is_double_sided) in [([1, 0, 0, 1], false), ([0, 1, 0, 1], true), ([0, 0, 1, 1], false)] {
        add_tile(&mut file, HEAD, with_keys(unlit(json!(color)), json!({"doubleSided": is_double_sided})), 1.0);
    }
    let behind = picture(&within(&file.model(), &[(Metric::MaterialSlots, 1)]).model, std::f32::consts::PI, None);
    assert_eq!([224, 160, 96].map(|x| behind[(x, 32)].0), [[128; 3], [0, 255, 0], [128; 3]]);
}

/// A model of three tiles. The expression `happy` changes the first tile's colour property of this `kind`.
fn changing(kind: &str, shading: impl Fn(Value) -> Value) -> Model {
    let mut file = bare();
    for color in [[0.2, 0.0, 0.0, 1.0], [0.0, 0.2, 0.0, 1.0], [0.0, 0.0, 0.2, 1.0]] {
        add_tile(&mut file, HEAD, shading(json!(color)), 1.0);
    }
    let bind = json!({"material": 0, "type": kind, "targetValue": [1, 1, 0, 1]});
    file.json["extensions"]["VRMC_vrm"]["expressions"] = json!({"preset": {"happy": {"materialColorBinds": [bind]}}});
    file.model()
}

#[test]
fn colours_that_expressions_change_keep_a_slot_or_are_reported() {
    let model = changing("color", unlit);
    let lighter = within(&model, &[]).model;
    assert_eq!(picture(&lighter, 0.0, Some("happy"))[(32, 32)].0, [255, 255, 0]);
    assert_looks_the_same(&model, &lighter, Some("happy"));

    let forced = within(&model, &[(Metric::MaterialSlots, 1)]);
    assert!(forced.losses.iter().any(|loss| loss.starts_with("what expressions")), "{forced}");
    assert_eq!(forced.model.expressions()[0].name, "happy");
    assert!(difference(&picture(&model, 0.0, None), &picture(&forced.model, 0.0, Some("happy"))) <= 3);
}

#[test]
fn glow_that_an_expression_changes_survives_in_a_shared_atlas() {
    let model = changing("emissionColor", |color| json!({"pbrMetallicRoughness": {"baseColorFactor": color}}));
    let lighter = within(&model, &[(Metric::MaterialSlots, 1)]).model;
    assert!(difference(&picture(&lighter, 0.0, None), &picture(&lighter, 0.0, Some("happy"))) > 100);
    assert_looks_the_same(&model, &lighter, None);
    assert_looks_the_same(&model, &lighter, Some("happy"));
}
