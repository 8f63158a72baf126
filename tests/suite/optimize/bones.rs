//! Merging bones, and thinning spring chains.

use aether_avatar::*;
use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::{add_tile, bare, optimized, options, within};
use crate::support::*;

/// A tile on each of eight bones that hang from the head in a chain, which is a spring with six colliders if
/// `swings`.
pub(super) fn strand(swings: bool) -> Glb {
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
