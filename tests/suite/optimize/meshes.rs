//! Merging and simplifying meshes.

use std::collections::BTreeSet;

use aether_avatar::*;
use glam::Vec3;
use serde_json::json;

use super::{add_tile, bare, optimized, options, unlit, within};
use crate::support::*;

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

/// Counts the triangles whose first vertex has this bone as its first influence.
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
