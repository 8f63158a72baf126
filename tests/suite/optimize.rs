//! The optimiser: what it keeps, what it gives up, and what it says.

use std::collections::BTreeSet;

use AvatarRatingBucket::S;
use aether_avatar::tool::{Painter, Picture, Style, View};
use aether_avatar::*;
use glam::{Quat, Vec3};
use image::RgbImage;
use serde_json::{Value, json};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

fn options(limits: &[(Metric, u64)]) -> OptimizeOptions<'static> {
    let mut options = OptimizeOptions::new(S);
    options.budget = limits.iter().fold(options.budget, |budget, &(metric, most)| budget.with(metric, [most; 4]));
    options.texture_formats = &[];
    options
}

/// As a client gets it, after saving and loading.
#[track_caller]
fn optimized(model: &Model, options: &OptimizeOptions<'_>) -> Optimized {
    let mut result = model.optimize(options, |_| true).unwrap();
    result.model = Model::load(&result.model.to_aavatar(), &LoadOptions::in_space(model.space())).unwrap();
    assert_eq!(options.budget.advice(result.model.stats(), options.goal), []);
    result
}

fn within(model: &Model, limits: &[(Metric, u64)]) -> Optimized {
    optimized(model, &options(limits))
}

/// The figure, with no mesh but those that [`add_tile`] adds.
fn bare() -> Glb {
    vrm1().with(|file| drop(remove(&mut file.json["nodes"][FACE], "mesh")))
}

/// Adds a square of 0.2 m, as a mesh of its own on a bone. Tiles make a row from x = 0, at the face's height.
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

fn texture(file: &mut Glb, side: u32, texel: impl Fn(u32, u32) -> [u8; 4]) -> Value {
    let view = file.view(&png(side, side, texel));
    let image = file.push("images", json!({"bufferView": view}));
    json!({"index": file.push("textures", json!({"source": image}))})
}

fn halves(file: &mut Glb, left: [u8; 4], right: [u8; 4]) -> Value {
    texture(file, 64, |x, _| if x < 32 { left } else { right })
}

fn unlit(base: Value) -> Value {
    let key = if base.is_array() { "baseColorFactor" } else { "baseColorTexture" };
    json!({"pbrMetallicRoughness": {key: base}, "extensions": {"KHR_materials_unlit": {}}})
}

fn with_keys(mut object: Value, keys: Value) -> Value {
    object.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    object
}

/// Four tiles' width, at 64 pixels a tile.
fn picture(model: &Model, yaw: f32, expression: Option<&str>) -> RgbImage {
    let view = View { centre: [0.4, 1.6, 0.1], extent: 0.2, distance: 200.0, yaw, pitch: 0.0, size: [256, 64] };
    let (painter, mut solo) = (Painter::new(model).unwrap(), Solo::new(model));
    expression.into_iter().for_each(|name| solo.express(name, 1.0));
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

#[test]
fn lossless_steps_come_first_and_are_enough_if_they_fit() {
    let mut file = bare();
    for _ in 0..3 {
        let material = unlit(halves(&mut file, RED, BLUE));
        add_tile(&mut file, HEAD, material, 1.0);
    }
    let clear = with_keys(unlit(halves(&mut file, CLEAR, CLEAR)), json!({"alphaMode": "MASK"}));
    add_tile(&mut file, HEAD, clear, 1.0);
    let unused = unlit(halves(&mut file, GREEN, GREEN));
    file.push("materials", unused);
    let model = file.model();
    let result = within(&model, &[]);
    let lighter = &result.model;
    assert_eq!(result.losses, [""; 0]);
    assert_eq!(
        [lighter.meshes().len(), lighter.submeshes().len(), lighter.materials().len(), lighter.images().len()],
        [1; 4]
    );
    assert_eq!((lighter.indices().len(), lighter.joints().len()), (3 * 6, 1));
    assert_eq!(lighter.images()[0].bytes, model.images()[0].bytes);
    assert!(result.savings.contains(&"meshes, from 4 to 1".to_owned()), "{result}");
    assert_looks_the_same(&model, lighter, None);
}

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

/// The first of its three tiles is changed by the expression `happy`.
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

#[test]
fn toggles_stay_apart_and_morphs_of_one_name_become_one() {
    let mut file = bare();
    for _ in 0..3 {
        add_tile(&mut file, HEAD, unlit(json!([1, 0, 0, 1])), 1.0);
    }
    let (model, mut options) = (file.model(), options(&[]));
    options.toggles = &["tile1"];
    let lighter = optimized(&model, &options).model;
    let meshes = lighter.meshes().iter().map(|mesh| (mesh.name.as_str(), mesh.vertices.len(), mesh.morphs.len()));
    assert_eq!(meshes.collect::<Vec<_>>(), [("merged", 8, 1), ("tile1", 4, 1)]);
    assert_eq!(lighter.morphs().iter().map(|morph| morph.deltas.len()).collect::<Vec<_>>(), [2, 1]);

    options.toggles = &["tile0", "tile1"];
    assert_refused(model.optimize(&options, |_| true), ErrorKind::Blocked, "3 material slots, and the most is 2");
    options.toggles = &["hat"];
    assert_refused(
        model.optimize(&options, |_| true),
        ErrorKind::InvalidArgument,
        "\"hat\" is none of the meshes: \"tile0\"",
    );
}

#[test]
fn each_view_sees_the_same_triangles_of_merged_meshes() {
    let mut file = bare();
    let kinds = [(HEAD, "auto"), (HIPS, "auto"), (HEAD, "both"), (HIPS, "thirdPersonOnly"), (HIPS, "firstPersonOnly")];
    let annotations =
        kinds.map(|(bone, kind)| json!({"node": add_tile(&mut file, bone, json!({}), 1.0), "type": kind}));
    file.json["extensions"]["VRMC_vrm"]["firstPerson"] = json!({"meshAnnotations": annotations});
    let lighter = within(&file.model(), &[]).model;
    for model in [lighter.simplified(), lighter] {
        let tiles = |view: fn(&Submesh) -> &std::ops::Range<u32>| {
            let indices = model.submeshes().iter().flat_map(|submesh| view(submesh).clone().step_by(3));
            let middle = |first: u32| {
                (0..3)
                    .map(|k| model.vertices()[model.indices()[(first + k) as usize] as usize].position[0])
                    .sum::<f32>()
                    / 3.0
            };
            indices.map(|first| (middle(first) / 0.2) as usize).collect::<BTreeSet<_>>()
        };
        assert_eq!(tiles(|submesh| &submesh.first_person), [1, 2, 4].into());
        assert_eq!(tiles(|submesh| &submesh.third_person), [0, 1, 2, 3].into());
    }
}

/// A tile on each of eight bones that hang from the head in a chain, which may be a spring that meets six colliders.
fn strand(swings: bool) -> Glb {
    let mut file = bare();
    let mut chain = vec![HEAD];
    for link in 0..9 {
        chain.push(file.node(Some(chain[link]), json!({"name": format!("link{link}"), "translation": [0.1, 0, 0]})));
    }
    file.json["skins"][0] = json!({"joints": (0..=chain[9]).collect::<Vec<_>>()});
    for &bone in &chain[1..9] {
        add_tile(&mut file, bone, json!({}), 1.0);
    }
    // With no bind matrices, a tile would rest a bone's height too high.
    let rest = file.model().skeleton();
    let binds = rest.bones[..=chain[9]]
        .iter()
        .map(|bone| glam::Mat4::from_translation(-Vec3::from(bone.position)).to_cols_array());
    file.json["skins"][0]["inverseBindMatrices"] = file.accessor(&binds.collect::<Vec<_>>()).into();
    if swings {
        let collider = |depth: usize| json!({"node": HEAD, "shape": {"sphere": {"offset": [0.4, -0.1 * depth as f32, 0], "radius": 0.01}}});
        file.json["extensions"]["VRMC_springBone"] = json!({
            "colliders": (1..=6).rev().map(collider).collect::<Value>(),
            "colliderGroups": [{"colliders": [0, 1, 2, 3, 4, 5]}],
            "springs": [{"joints": chain[1..].iter().map(|node| json!({"node": node})).collect::<Value>(), "colliderGroups": [0]}],
        });
    }
    file
}

fn with_head_turned(model: &Model) -> Vec<SkinnedVertex> {
    let mut solo = Solo::with(model, |config| config.minimum_rating = AvatarRatingBucket::OverBudget);
    let mut locals: Vec<Transform> = model.bones().iter().map(|bone| bone.rest).collect();
    locals[model.human_bone(HumanBone::Head).unwrap()].rotation = Quat::from_rotation_y(1.0).into();
    solo.avatar().set_base_pose(&locals).unwrap();
    solo.vertices()
}

#[test]
fn bones_that_never_move_are_merged_and_dropped_without_moving_a_vertex() {
    let model = strand(false).model();
    let result = within(&model, &[(Metric::Bones, 1), (Metric::Nodes, 19)]);
    assert_eq!((result.model.joints().len(), result.model.bones().len()), (1, 19));
    assert_eq!(result.losses, ["nodes that nothing used, from 37 to 19"]);
    for (after, before) in with_head_turned(&result.model).iter().zip(with_head_turned(&model)) {
        assert_near(after.position, before.position, 1e-5);
    }
}

#[test]
fn spring_chain_thins_evenly_and_keeps_its_length_and_nearest_colliders() {
    let model = strand(true).model();
    let result = within(&model, &[(Metric::Bones, 4), (Metric::CollisionChecks, 8)]);
    let springs = &manifest(&result.model)["springs"];
    let joints = springs["springs"][0]["joints"].as_array().unwrap();
    let names = joints.iter().map(|joint| result.model.bones()[joint["bone"].as_u64().unwrap() as usize].name.as_str());
    assert_eq!(names.collect::<Vec<_>>(), ["link0", "link2", "link4", "link6"]);
    joints.iter().for_each(|joint| assert_close(joint["tail"][0].as_f64().unwrap() as f32, 0.2, 1e-5));
    assert_eq!(springs["groups"], json!([[4, 5]]));

    let mut options = options(&[(Metric::SpringJoints, 2)]);
    assert!(optimized(&model, &options).to_string().contains("its 8 spring joints hold still"));
    options.fits_springs = true;
    assert_eq!(optimized(&model, &options).model.stats().get(Metric::SpringJoints), 2);
}

#[test]
fn textures_that_show_least_or_are_flat_shrink_first() {
    let noise =
        |x: u32, y: u32| [(x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(40_503_317)).to_le_bytes()[2], 0, 0, 255];
    let mut file = bare();
    for (bone, is_flat) in [(HEAD, false), (HIPS, false), (HEAD, true)] {
        let material = unlit(texture(&mut file, 1024, |x, y| if is_flat { GREEN } else { noise(x + bone as u32, y) }));
        add_tile(&mut file, bone, material, 1.0);
    }
    let widths = |mib| {
        let lighter = within(&file.model(), &[(Metric::MaterialSlots, 3), (Metric::TextureMib, mib)]).model;
        lighter.images().iter().map(|image| image.size.unwrap()[0]).collect::<Vec<_>>()
    };
    assert_eq!(widths(3), [1024, 1024, 512]);
    assert_eq!(widths(2)[..2], [1024, 512]);
}

fn triangles_on(model: &Model, human: HumanBone) -> usize {
    let bone = model.human_bone(human).unwrap() as u32;
    let is_on =
        |index: &&u32| model.joints()[usize::from(model.vertices()[**index as usize].bone_indices[0])].bone == bone;
    model.indices().iter().step_by(3).filter(is_on).count()
}

#[test]
fn simplifying_favours_the_face_and_keeps_the_humanoid_expressions_speech_and_credits() {
    let model = pip();
    let half = model.stats().get(Metric::Triangles) / 2;
    let lighter = within(&model, &[(Metric::Triangles, half), (Metric::MaterialSlots, 1)]).model;
    assert!(lighter.stats().get(Metric::Triangles) > half * 9 / 10);
    let kept = |bone| triangles_on(&lighter, bone) as f32 / triangles_on(&model, bone) as f32;
    assert!(kept(HumanBone::Head) > kept(HumanBone::LeftUpperLeg));
    assert_eq!(
        (lighter.meta().name.as_str(), &lighter.meta().authors),
        (model.meta().name.as_str(), &model.meta().authors)
    );
    assert_eq!(lighter.meta().terms, model.meta().terms);
    assert!(HumanBone::ALL.iter().all(|&bone| lighter.human_bone(bone) == model.human_bone(bone)));
    let furthest_move = |model: &Model, name: &str| {
        let mut solo = Solo::new(model);
        let rest = solo.vertices();
        solo.express(name, 1.0);
        let moves =
            solo.vertices().into_iter().zip(rest).map(|(a, b)| Vec3::from(a.position).distance(b.position.into()));
        moves.fold(0.0, f32::max)
    };
    for name in model.expressions().iter().map(|expression| &expression.name) {
        assert!(furthest_move(&lighter, name) >= 0.8 * furthest_move(&model, name), "{name}");
    }
}

#[test]
fn any_one_limit_is_met_or_named() {
    let model = pip();
    for &metric in Metric::ALL {
        for most in [0, model.stats().get(metric) / 3, model.stats().get(metric) * 4 / 5] {
            let options = options(&[(metric, most)]);
            match model.optimize(&options, |_| true) {
                Ok(result) => {
                    assert_eq!(validate_avatar(result.model.stats(), &options.budget), S, "{metric:?} {most}")
                }
                Err(cause) => {
                    assert!(cause.kind() == ErrorKind::Blocked && cause.to_string().contains(metric.unit()), "{cause}");
                    assert!(most == 0 || ![Metric::Triangles, Metric::Vertices, Metric::MorphDeltas].contains(&metric));
                }
            }
        }
    }
}

#[test]
fn result_is_the_same_on_any_threads_and_progress_rises_to_one() {
    let model = pip();
    let mut options = options(&[(Metric::Triangles, 1500), (Metric::MaterialSlots, 1)]);
    options.texture_formats = &[TextureFormat::Astc4x4, TextureFormat::Bc7];
    let [one, three] = [1, 3].map(|threads| {
        options.threads = threads;
        let (caller, mut fractions) = (std::thread::current().id(), Vec::new());
        let watch = |fraction| {
            fractions.push(fraction);
            std::thread::current().id() == caller
        };
        let bytes = model.optimize(&options, watch).unwrap().model.to_aavatar();
        assert!(fractions.is_sorted() && fractions.len() > 10 && fractions.last() == Some(&1.0), "{fractions:?}");
        bytes
    });
    assert!(one == three);
    assert_refused(model.optimize(&options, |fraction| fraction < 0.3), ErrorKind::Cancelled, "cancelled");
}

#[test]
fn result_is_in_the_models_space() {
    let bytes = strand(true).to_bytes();
    let [gltf, unreal] = [Space::Gltf, Space::Unreal].map(|space| {
        let lighter = within(&Model::load(&bytes, &LoadOptions::in_space(space)).unwrap(), &[(Metric::Bones, 4)]).model;
        assert_eq!(lighter.space(), space);
        Solo::new(&load(&lighter.to_aavatar()).unwrap()).vertices()
    });
    assert_eq!(gltf.len(), unreal.len());
    gltf.iter().zip(unreal).for_each(|(a, b)| assert_near(a.position, b.position, 1e-5));
}

#[test]
fn licence_that_forbids_modification_is_reported() {
    let report = |modification: &str| {
        let file =
            vrm1().with(|file| file.json["extensions"]["VRMC_vrm"]["meta"] = json!({"modification": modification}));
        within(&file.model(), &[]).warnings
    };
    assert!(report("prohibited")[0].contains("forbids modification"));
    assert_eq!(report("allowModification"), [""; 0]);
}

fn gradient_model() -> Model {
    let mut file = bare();
    let gradient = texture(&mut file, 66, |x, y| [3 * x as u8, 3 * y as u8, 100, if x < 33 { 255 } else { 120 }]);
    add_tile(&mut file, HEAD, with_keys(unlit(gradient), json!({"alphaMode": "BLEND"})), 1.0);
    optimized(&file.model(), &OptimizeOptions::new(S)).model
}

#[test]
fn compressed_mips_decode_to_the_texture_by_another_decoder() {
    let model = gradient_model();
    for format in [TextureFormat::Bc7, TextureFormat::Astc4x4] {
        for (max_side, side, mip_count) in [(4096, 64, 7), (20, 16, 5)] {
            let texture = model.compressed_texture(0, format, max_side).unwrap().unwrap();
            assert_eq!((texture.size, texture.mip_count), ([side; 2], mip_count));
            let expected = model.decode_texture(0, side).unwrap().texels;
            let (mut blocks, mut expected) = (texture.blocks, &expected[..]);
            for side in (0..mip_count).map(|mip| (side >> mip) as usize) {
                let (mip, mut bgra) = (blocks.split_off(..16 * side.div_ceil(4).pow(2)).unwrap(), vec![0; side * side]);
                match format {
                    TextureFormat::Bc7 => texture2ddecoder::decode_bc7(mip, side, side, &mut bgra).unwrap(),
                    _ => texture2ddecoder::decode_astc(mip, side, side, 4, 4, &mut bgra).unwrap(),
                }
                let found = bgra.iter().map(|texel| texel.to_le_bytes()).flat_map(|[b, g, r, a]| [r, g, b, a]);
                let wanted = expected.split_off(..side * side).unwrap().as_flattened();
                let error: usize = found.zip(wanted).map(|(a, &b)| usize::from(a.abs_diff(b))).sum();
                // A block of a small mip spans a gradient along both axes, which one line of colours cannot hold.
                assert!(error <= (2 + 96 / side) * wanted.len(), "{format:?}, {side}: {error}");
            }
            assert!(blocks.is_empty());
        }
        assert_eq!(model.compressed_texture(0, format, 2).unwrap(), None);
    }
    assert_refused(
        model.compressed_texture(1, TextureFormat::Bc7, 64),
        ErrorKind::InvalidArgument,
        "no texture upload 1",
    );
}

#[test]
fn compressed_textures_that_disagree_with_their_file_are_ignored() {
    let bytes = gradient_model().to_aavatar();
    for (old, new) in [
        (&b"\"size\":[64,64]"[..], &b"\"size\":[68,64]"[..]),
        (b"gpu1", b"gpu9"),
        (b"{\"image\":0,\"is", b"{\"image\":7,\"is"),
    ] {
        let (mut bytes, at) = (bytes.clone(), bytes.windows(old.len()).position(|window| window == old).unwrap());
        bytes[at..][..new.len()].copy_from_slice(new);
        let checksum = crc32fast::hash(&bytes[16..]);
        bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
        let model = load(&bytes).unwrap();
        assert_eq!(model.compressed_texture(0, TextureFormat::Bc7, 64).unwrap(), None);
        assert_eq!(model.decode_texture(0, 64).unwrap().warning, None);
    }
}

#[test]
fn models_with_no_mesh_or_no_humanoid_pass_through() {
    let lighter = within(&bare().model(), &[]).model;
    assert_eq!((lighter.bones().len(), lighter.vertices().len()), (20, 0));
    let Some(folder) = data("avatars/khronos") else { return };
    for name in ["MorphStressTest.glb", "InterpolationTest.glb", "CesiumMan.glb"] {
        let model = load_path(&folder.join(name));
        let lighter = within(&model, &[]).model;
        let lengths = |model: &Model| model.clips().iter().map(|clip| clip.duration).collect::<Vec<_>>();
        assert_eq!(lengths(&lighter), lengths(&model));
    }
}

#[test]
fn avatar_that_fits_gives_up_nothing_and_faint_texels_are_not_clear() {
    let mut file = bare();
    let dots = texture(&mut file, 2048, |x, y| [0, 255, 0, if x % 64 == 0 && y % 64 == 0 { 3 } else { 0 }]);
    let material =
        json!({"pbrMetallicRoughness": {"baseColorTexture": dots}, "emissiveTexture": dots, "alphaMode": "BLEND"});
    add_tile(&mut file, HEAD, material, 1.0);
    let result = within(&file.model(), &[(Metric::TextureMib, 6)]);
    assert_eq!((result.losses.len(), result.model.indices().len()), (0, 6));
}

#[test]
fn rigid_meshes_at_the_root_share_a_bone() {
    let mut file = vrm1();
    for step in 0..100 {
        file.node(None, json!({"mesh": 0, "translation": [0.01 * step as f32, 0, 0]}));
    }
    let model = file.model();
    let lighter = within(&model, &[(Metric::Bones, 2)]).model;
    assert_eq!(lighter.vertices().len(), 404);
    for (after, before) in with_head_turned(&lighter).iter().zip(with_head_turned(&model)) {
        assert_near(after.position, before.position, 1e-5);
    }
}
