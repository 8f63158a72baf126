//! Rating files that have low triangle and texture counts but are costly to use, and avatars that are huge.

use AvatarRatingBucket::{OverBudget, S};
use aether_avatar::*;
use serde_json::json;

use crate::support::*;

fn count(file: &Glb, metric: Metric) -> u64 {
    file.model().stats().get(metric)
}

#[test]
fn images_that_nothing_draws_count_past_an_allowance() {
    let with_images = |count: usize| {
        vrm1().with(|file| {
            let view = file.view(&png_header(2048));
            file.json["images"] = json!(vec![json!({"bufferView": view}); count]);
        })
    };
    assert_eq!(count(&with_images(6), Metric::TextureMib), 0);
    // The three extra images have 12 Mi texels, and their mips add a third.
    assert_eq!(count(&with_images(9), Metric::TextureMib), 16);
}

#[test]
fn further_uploads_of_one_image_count_past_the_same_allowance() {
    let mut file = painted(vrm1(), &png_header(4096), json!({}));
    for cutoff in [0.3, 0.6] {
        let material = json!({"alphaMode": "MASK", "alphaCutoff": cutoff, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}});
        let mut primitive = file.primitive().clone();
        primitive["material"] = file.push("materials", material).into();
        append(&mut file.json["meshes"][0]["primitives"], primitive);
    }
    assert_eq!(count(&file, Metric::TextureMib), (3 * 16 - 24) * 4 / 3);
}

/// Triangles that share no vertex, all on one bone.
fn soup(corners: impl Iterator<Item = [f32; 3]>, deltas: &[VertexDelta], limits: LoadLimits) -> Result<Model, Error> {
    let vertices: Vec<_> = corners.map(|position| SkinVertex { position, ..SkinVertex::default() }).collect();
    let indices: Vec<u32> = (0..vertices.len() as u32).collect();
    let (mut mesh, morphs) = (MeshArrays::new(&vertices, &indices), [MorphArrays::new("m", deltas); 100]);
    mesh.morphs = &morphs;
    let mut options = LoadOptions::default();
    options.limits = limits;
    Model::from_arrays(&rig_bones(&person()), &[], &[mesh], &options)
}

fn one_triangle_repeated(times: usize) -> impl Iterator<Item = [f32; 3]> {
    std::iter::repeat_n([[0.0, 1.0, 0.0], [0.01, 1.0, 0.0], [0.0, 1.01, 0.0]], times).flatten()
}

#[test]
fn scattered_morph_deltas_count_and_are_spent_as_they_are_stored() {
    let delta = |vertex| VertexDelta { vertex, position: [1e-4; 3], normal: [1e-4; 3], tangent: [1e-4; 3] };
    let deltas = |step: u32| (0..320).map(|index| delta(index * step)).collect::<Vec<_>>();
    let rated = |step| {
        soup(one_triangle_repeated(1800), &deltas(step), LoadLimits::default())
            .unwrap()
            .stats()
            .get(Metric::MorphDeltas)
    };
    assert_eq!(rated(1), 32_000);
    // Each scattered delta takes a whole block of 9 rows of 64 bytes. The first 4 MiB are not counted.
    assert_eq!(rated(16), (32_000 * 576 - (4 << 20)) / 24);
    let mut limits = LoadLimits::default();
    limits.decoded_bytes = 12 << 20;
    assert!(soup(one_triangle_repeated(1800), &deltas(1), limits).is_ok());
    assert_refused(soup(one_triangle_repeated(1800), &deltas(16), limits), ErrorKind::LimitExceeded, "the morphs");
}

#[cfg(feature = "meshopt")]
#[test]
fn triangles_that_crowd_one_point_are_not_simplified() {
    let model = soup(one_triangle_repeated(20_000), &[], LoadLimits::default()).unwrap();
    assert_eq!(model.simplified().indices().len(), 60_000);
}

/// The figure's eyes are about 1.7 m high, and its arms span about as much.
#[test]
fn extent_and_area_are_rated_against_the_avatars_own_height() {
    let sized = |file: &Glb| [Metric::Extent, Metric::SurfaceArea].map(|metric| count(file, metric));
    let [extent, area] = sized(&vrm1());
    assert!((90..110).contains(&extent) && area == 1);
    let in_centimetres = vrm1().with(|file| {
        let root = file.node(None, json!({"scale": [100, 100, 100], "children": [HIPS]}));
        file.json["scenes"][0]["nodes"] = json!([root, FACE]);
    });
    assert_eq!((sized(&in_centimetres), in_centimetres.model().rating()), ([extent, area], S));

    let mut wide = vrm1();
    wide.attribute("POSITION", &SQUARE.map(|[x, y, z]| [5e4 * x, y, z]));
    assert_refused(
        World::new(WorldConfig::default()).unwrap().admit(&wide.model()),
        ErrorKind::Blocked,
        "percent of its height in extent",
    );
    // Each of these triangles covers a square metre.
    let layers = std::iter::repeat_n([[0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]], 3000).flatten();
    let layers = soup(layers, &[], LoadLimits::default()).unwrap();
    assert!((1000..1250).contains(&layers.stats().get(Metric::SurfaceArea)) && layers.rating() == OverBudget);
}

#[test]
fn morphs_and_outlines_count_toward_extent() {
    let bind = json!({"node": FACE, "index": 0, "weight": 1});
    let expression = json!({"custom": {"grow": {"morphTargetBinds": vec![bind; 100]}}});
    let overdriven = vrm1().with(|file| file.json["extensions"]["VRMC_vrm"]["expressions"] = expression);
    // The corner sinks by 5 m, from 1.5 m.
    assert!((290..330).contains(&count(&overdriven, Metric::Extent)));
    let toon = json!({"specVersion": "1.0", "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 50});
    let outlined = painted(vrm1(), &[], json!({"extensions": {"VRMC_materials_mtoon": toon}}));
    assert_eq!(outlined.model().rating(), OverBudget);
}

fn eye_height(solo: &mut Solo) -> f32 {
    solo.after(0.01, |_| ());
    solo.avatar().viewpoint().unwrap().eye_height
}

#[test]
fn world_limits_the_eye_height_of_its_own_avatars_and_of_senders() {
    let limited = || Solo::with(&pip(), |config| config.max_eye_height = 2.5);
    let (mut sender, mut local, mut copy) = (Solo::new(&pip()), limited(), limited());
    for (height, expected) in [(2.0, 2.0), (40.0, 2.5)] {
        local.avatar().set_eye_height(Some(height)).unwrap();
        assert_close(eye_height(&mut local), expected, 0.01);
    }
    sender.avatar().set_eye_height(Some(400.0)).unwrap();
    for _ in 0..40 {
        let mut packet = [0; 1024];
        let length = sender.after(0.05, |state| state.write_packet(&PacketOptions::default(), &mut packet).unwrap());
        copy.avatar().receive_packet(&packet[..length]).unwrap();
        copy.after(0.05, |_| ());
    }
    assert_close(eye_height(&mut sender), 400.0, 0.1);
    assert_close(eye_height(&mut copy), 2.5, 0.01);
    let top = copy.vertices().iter().map(|vertex| vertex.position[1]).fold(0.0, f32::max);
    assert!((2.5..4.0).contains(&top), "{top}");

    let mut config = WorldConfig::default();
    config.max_eye_height = 0.0;
    assert_refused(World::new(config), ErrorKind::InvalidArgument, "max_eye_height");
}

/// The tiers of an ordinary avatar at 3 m and of another at 150 m, where only one may have full detail.
fn tiers_beside(other: &Model, eye_height: Option<f32>) -> [AvatarLodTier; 2] {
    let mut config = WorldConfig::default();
    config.crowd.max_full_avatars = 1;
    let mut world = World::new(config).unwrap();
    world.set_cameras(&[[0.0, 1.6, 0.0]]).unwrap();
    let avatars = [(&pip(), 3.0, None), (other, 150.0, eye_height)].map(|(model, distance, height)| {
        let id = world.add_avatar(model).unwrap();
        let avatar = world.avatar_mut(id).unwrap();
        avatar.set_root([0.0, 0.0, distance], Transform::IDENTITY.rotation).unwrap();
        avatar.set_eye_height(height).unwrap();
        id
    });
    world.update(0.01).unwrap();
    avatars.map(|id| world.snapshot().avatar(id).unwrap().lod().tier)
}

#[test]
fn nobody_takes_the_crowds_budget_by_being_huge() {
    use AvatarLodTier::*;
    assert_eq!(tiers_beside(&pip(), Some(400.0)), [FullMesh, Simplified]);
    let far_head = vrm1().with(|file| {
        file.json["nodes"][HEAD]["translation"] = json!([0, 500, 0]);
        file.attribute("JOINTS_0", &[[HIPS as u8, 0, 0, 0]; 4]);
    });
    assert_eq!(tiers_beside(&far_head.model(), None), [FullMesh, Dot]);
}

#[cfg(target_os = "linux")]
#[test]
fn running_out_of_memory_is_an_error() {
    let program = Program::new("tests/c/low_memory.c");
    let path = program.pip().with_file_name("morphs.vrm");
    let mut file = vrm1();
    let corners: Vec<[f32; 3]> =
        (0..30_000).map(|index| [index as f32 * 1e-5, (index % 3) as f32 * 0.01, 0.0]).collect();
    let target = json!({"POSITION": file.accessor(&corners)});
    *file.primitive() = json!({"attributes": {"POSITION": file.accessor(&corners)}, "targets": vec![target; 40]});
    std::fs::write(&path, file.to_bytes()).unwrap();
    let (out, _) = succeed(&mut program.on(&path));
    assert!(out.starts_with("out of memory") && out.ends_with("loaded\n"), "{out}");
}

#[test]
fn what_reading_takes_and_materials_that_nothing_draws_count_as_data() {
    let padded = vrm1().with(|file| _ = file.view(&vec![0; 120 << 20]));
    assert_eq!(count(&padded, Metric::SizeMib), 120 / 3 + 1);
    let materials = vrm1().with(|file| file.json["materials"] = json!(vec![json!({}); 50_000]));
    assert_eq!(materials.model().rating(), AvatarRatingBucket::A);
}

#[test]
fn exact_tangents_stop_when_a_load_has_spent_its_time_on_them() {
    // A fan of 250 triangles, whose hub has 62,500 pairs of corners.
    let rim = (0..=250).map(|step| [(step as f32 / 50.0).cos(), (step as f32 / 50.0).sin(), 0.0]);
    let corners: Vec<[f32; 3]> = [[0.0; 3]].into_iter().chain(rim).collect();
    let indices: Vec<[u16; 1]> = (1..=250).flat_map(|step| [[0], [step], [step + 1]]).collect();
    let mut file = painted(figure(), &png_header(4), json!({"normalTexture": {"index": 0}}));
    let attributes =
        json!({"POSITION": file.accessor(&corners), "TEXCOORD_0": file.accessor(&vec![[0.0_f32; 2]; corners.len()])});
    *file.primitive() = json!({"attributes": attributes, "indices": file.accessor(&indices), "material": 0});
    let gives_up = |file: &Glb| file.model().warnings().iter().any(|warning| warning.contains("export it with them"));
    assert!(!gives_up(&file));
    for _ in 0..400 {
        file.node(None, json!({"mesh": 0}));
    }
    assert!(gives_up(&file));
}
