//! What each tier draws: simplified meshes, billboards and dots.

use aether_avatar::AvatarLodTier::{FullMesh, Simplified};
use aether_avatar::*;
use glam::{Quat, Vec3, vec3};
use serde_json::json;

use crate::support::*;

fn walking(model: &Model, tier: AvatarLodTier) -> Solo {
    let mut solo = Solo::new(model);
    solo.avatar().pin_tier(Some(tier));
    solo.avatar().set_graph(&AnimationGraph::locomotion());
    solo
}

fn distance_to_triangle(point: Vec3, [a, b, c]: [Vec3; 3]) -> f32 {
    let (normal, edges) = ((b - a).cross(c - a).normalize_or_zero(), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal).abs();
    }
    let to_edge = |(from, to): (Vec3, Vec3)| {
        point.distance(from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)))
    };
    edges.map(to_edge).into_iter().fold(f32::MAX, f32::min)
}

fn check_simplified(model: &Model) {
    let small = model.simplified();
    assert!(
        small.indices().len() * 10 <= model.indices().len() * 3
            && small.vertices().len() * 10 <= model.vertices().len() * 4
    );
    let mut solo = walking(model, FullMesh);
    solo.avatar().set_parameter(2, 3.0).unwrap();
    let [full, reduced] = solo.after(0.1, |state| [FullMesh, Simplified].map(|tier| state.vertices(tier)));
    let triangles: Vec<_> = small
        .indices()
        .as_chunks::<3>()
        .0
        .iter()
        .map(|triangle| triangle.map(|corner| Vec3::from(reduced[corner as usize].position)))
        .collect();
    let gap = |vertex: &SkinnedVertex| {
        triangles
            .iter()
            .map(|&triangle| distance_to_triangle(vertex.position.into(), triangle))
            .fold(f32::MAX, f32::min)
    };
    let mut gaps: Vec<f32> = full.iter().step_by(full.len().div_ceil(5000)).map(gap).collect();
    gaps.sort_by(f32::total_cmp);
    assert!(gaps[gaps.len() * 99 / 100] < 0.015, "{:?}", gaps[gaps.len() * 99 / 100]);
}

#[test]
fn simplified_mesh_has_a_quarter_of_the_triangles_and_runs_like_the_full_one() {
    check_simplified(&pip());
    data("avatars/glb/rpm_male_arkit.glb").into_iter().for_each(|path| check_simplified(&load_path(&path)));
    let mut options = LoadOptions::default();
    options.skip_simplifying = true;
    assert_eq!(Model::load(&PIP, &options).unwrap().simplified().indices(), pip().indices());
}

#[test]
fn simplified_mesh_still_speaks_and_blinks() {
    let (model, mut solo) = (pip(), walking(&pip(), Simplified));
    let moving = |model: &Model| model.morphs().iter().filter(|morph| !morph.deltas.is_empty()).count();
    assert!(moving(&model.simplified()) == moving(&model) && moving(&model) > 18);
    let mut moved = |change: &dyn Fn(&mut Solo)| {
        let before = solo.after(4.0, |state| state.vertices(Simplified));
        change(&mut solo);
        let (after, permutation) = solo.after(4.0, |state| (state.vertices(Simplified), state.permutation(Simplified)));
        assert!(permutation.has_morphs && permutation.influences >= 2 && !permutation.is_fading);
        before.iter().zip(after).map(|(a, b)| Vec3::from(a.position).distance(b.position.into())).fold(0.0, f32::max)
    };
    assert!(
        moved(&|solo| solo.avatar().set_visemes(&Viseme::Aa.into())) > 0.01
            && moved(&|solo| solo.express("blink", 1.0)) > 0.01
    );
}

#[test]
fn hosts_own_simplified_mesh_is_checked_and_saved() {
    let half = |change: fn(&mut Glb)| {
        figure()
            .with(|file| file.primitive()["indices"] = file.accessor(&[[0_u16], [1], [2]]).into())
            .with(change)
            .model()
    };
    let model = figure().model().with_simplified(&half(|_| {})).unwrap();
    let saved = load(&model.to_aavatar()).unwrap();
    assert_eq!(
        (saved.indices().len(), saved.simplified().indices(), saved.simplified().morph_deltas().len()),
        (6, &[0, 1, 2][..], 1)
    );
    let refused =
        |other: Model, words: &str| assert_refused(half(|_| {}).with_simplified(&other), ErrorKind::InvalidData, words);
    refused(figure().model(), "more vertices, triangles");
    refused(half(|file| file.json["nodes"][HEAD]["name"] = json!("skull")), "no bone \"skull\"");
    refused(
        half(|file| _ = file.attribute("POSITION", &SQUARE.map(|[x, y, z]| [50.0 * x, y, z]))),
        "reaches well beyond",
    );
    refused(pip(), "other meshes");
}

/// The colour that a quad shows at a point of its plane.
fn color_at(quad: &Billboard, atlas: &BillboardAtlas, space: Space, point: Vec3) -> [u8; 4] {
    let along = |axis: [f32; 3]| (point - Vec3::from(quad.center)).dot(axis.into()) / Vec3::from(axis).length_squared();
    let [[left, top], [right, bottom]] = quad.uvs;
    let (u, v) =
        (left + (right - left) * (0.5 + 0.5 * along(quad.right)), top + (bottom - top) * (0.5 - 0.5 * along(quad.up)));
    atlas.pixels()[(512.0 * if space == Space::Unity { 1.0 - v } else { v }) as usize * 512 + (512.0 * u) as usize]
}

#[test]
fn billboard_shows_the_side_that_the_camera_sees_in_any_space() {
    // A red square on the left of the face, which shows only from the front.
    let file = figure().with(|file| {
        let red = json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}, "extensions": {"KHR_materials_unlit": {}}});
        file.primitive()["material"] = file.push("materials", red).into();
    });
    type Convert = fn(Vec3) -> Vec3;
    let spaces: [(Space, Convert); 3] = [
        (Space::Gltf, |p| p),
        (Space::Unity, |p| vec3(-p.x, p.y, p.z)),
        (Space::Unreal, |p| 100.0 * vec3(p.z, -p.x, p.y)),
    ];
    for (space, convert) in spaces {
        let model = Model::load(&file.to_bytes(), &LoadOptions::in_space(space)).unwrap();
        let (mut solo, home) = (Solo::new(&model), vec3(7.0, 0.0, -3.0));
        solo.avatar().pin_tier(Some(AvatarLodTier::Billboard));
        solo.avatar().set_root(convert(home).into(), IDENTITY).unwrap();
        solo.world.update(0.0).unwrap();
        let snapshot = solo.world.snapshot();
        assert_eq!((snapshot.billboards([0.0; 3]).count(), snapshot.dots().count()), (0, 1));
        let atlas = model.bake_atlas().unwrap();
        solo.world.update(0.0).unwrap();
        let snapshot = solo.world.snapshot();
        for (toward, x, is_red) in
            [(Vec3::Z, 0.1, true), (Vec3::Z, -0.1, false), (vec3(1.0, 0.0, 1.0), 0.1, true), (Vec3::NEG_Z, 0.1, false)]
        {
            let camera = convert(home + 50.0 * toward + 1.6 * Vec3::Y);
            let quad = snapshot.billboards(camera.into()).next().unwrap();
            let [r, g, _, a] = color_at(&quad, atlas, space, convert(home + vec3(x, 1.6, 0.1)));
            assert_eq!(a > 200 && r > 150 && g < 20, is_red, "{space:?} {toward} {x}");
            assert_close(
                Vec3::from(quad.right)
                    .cross(quad.up.into())
                    .normalize()
                    .dot((camera - Vec3::from(quad.center)).normalize())
                    .abs(),
                1.0,
                1e-4,
            );
        }
        assert_eq!(snapshot.dots().count(), 0);
        assert!(load(&model.to_aavatar()).unwrap().atlas() == Some(atlas));
    }
}

#[test]
fn billboard_walks_when_it_moves_and_a_dot_has_its_avatars_colour() {
    let model = pip();
    model.bake_atlas().unwrap();
    let mut solo = walking(&model, AvatarLodTier::Billboard);
    let mut cells = |speed: f32| {
        let cells = (0..200).map(|frame| {
            solo.avatar()
                .move_root([speed * frame as f32 * 0.02, 0.0, 0.0], Quat::from_rotation_y(1.57).into())
                .unwrap();
            solo.world.update(0.02).unwrap();
            solo.world.snapshot().billboards([0.0, 0.0, 900.0]).next().unwrap().uvs[0].map(|at| (8.0 * at) as u8)
        });
        Vec::from_iter(cells.skip(20).collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(cells(0.0), [[6, 0]]);
    assert_eq!(cells(1.0), [2, 3, 4, 5, 6, 7].map(|row| [6, row]));
    let mut solo = walking(&model, AvatarLodTier::Dot);
    solo.world.update(0.0).unwrap();
    let dot = solo.world.snapshot().dots().next().unwrap();
    // Orange hair, a green jumper and dark trousers, all from a texture.
    assert!(dot.color[0] > dot.color[2] && dot.color.iter().all(|part| (0.05..0.5).contains(part)), "{dot:?}");
    assert_near(dot.position, [0.0, 0.65, 0.0], 0.05);
    assert_refused(
        solo.after(0.0, |state| state.skin(FullMesh, &VertexLayout::default(), &mut [])),
        ErrorKind::InvalidArgument,
        "not posed",
    );
}

#[test]
fn bounds_hold_every_vertex_and_little_more() {
    for (space, method) in [(Space::Gltf, SkinningMethod::Linear), (Space::Unreal, SkinningMethod::DualQuaternion)] {
        let mut solo = Solo::with(&Model::load(&PIP, &LoadOptions::in_space(space)).unwrap(), |config| {
            config.skinning.method = method
        });
        solo.avatar().set_graph(&AnimationGraph::locomotion());
        solo.avatar().set_parameter(2, 3.6).unwrap();
        for _ in 0..8 {
            solo.avatar().set_seen(true);
            let (posed, vertices) = solo.after(0.1, |state| (state.bounds().map(Vec3::from), state.vertices(FullMesh)));
            solo.avatar().set_seen(false);
            let points = || vertices.iter().map(|vertex| Vec3::from(vertex.position));
            let tight = [points().fold(Vec3::MAX, Vec3::min), points().fold(Vec3::MIN, Vec3::max)];
            for [low, high] in [posed, solo.after(0.0, AvatarState::bounds).map(Vec3::from)] {
                assert!(low.cmple(tight[0]).all() && high.cmpge(tight[1]).all());
            }
            assert!(posed[0].distance(posed[1]) < 1.3 * tight[0].distance(tight[1]));
        }
    }
}
