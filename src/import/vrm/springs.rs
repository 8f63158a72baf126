//! Spring bones and colliders. A node is simulated once, by the first spring that reaches it.

use glam::Vec3;
use serde_json::Value;

use crate::error::Result;
use crate::import::json::Loose;
use crate::math::bounded;
use crate::model::Allowance;
use crate::secondary::{Collider, ColliderShape, LimitShape, Spring, SpringJoint, Springs, SwingLimit};
use crate::skeleton::Hierarchy;

/// The metres by which 0.x extends a leaf.
const LEAF_TAIL: f32 = 0.07;

/// Above this, gravity's power times its direction could leave the range that a model allows.
const MAX_GRAVITY: f32 = 1e6;

fn indices(json: &Value, count: usize) -> Vec<u32> {
    json.list().iter().filter_map(|index| index.index_below(count)).collect()
}

fn gravity(direction: [f32; 3], power: &Value) -> [f32; 3] {
    (Vec3::from(direction).normalize_or_zero() * power.float_or(0.0).clamp(-MAX_GRAVITY, MAX_GRAVITY)).into()
}

/// The vectors of 0.x's extension are left-handed, unlike the rest of its file.
pub(super) fn vector_v0(json: &Value, default: [f32; 3]) -> [f32; 3] {
    [json["x"].float_or(default[0]), json["y"].float_or(default[1]), -json["z"].float_or(default[2])]
}

pub(super) fn read_v0(json: &Value, hierarchy: &Hierarchy, allowance: &Allowance) -> Result<Springs> {
    let (mut springs, nodes) = (Springs::default(), hierarchy.len());
    for group in json["colliderGroups"].list() {
        let first = springs.colliders.len() as u32;
        springs.colliders.extend(group["colliders"].list().iter().filter_map(|collider| {
            let offset = vector_v0(&collider["offset"], [0.0; 3]);
            let shape =
                ColliderShape::Capsule { tail: offset, radius: collider["radius"].float_or(0.0), inside: false };
            Some(Collider { bone: group["node"].index_below(nodes)?, offset, shape })
        }));
        springs.groups.push((first..springs.colliders.len() as u32).collect());
    }
    let mut simulated = vec![false; nodes];
    for group in json["boneGroups"].list() {
        let mut joints = Vec::new();
        // Only roots are listed, and all below them swing.
        for root in indices(&group["bones"], nodes) {
            if simulated[root as usize] {
                continue;
            }
            allowance.spend(hierarchy.subtree(root).len(), size_of::<SpringJoint>(), "the springs")?;
            for bone in hierarchy.subtree(root).filter(|&bone| !std::mem::replace(&mut simulated[bone as usize], true))
            {
                let offset = |bone: u32| Vec3::from(hierarchy.bones[bone as usize].rest.translation);
                let tail = hierarchy.children(bone).next().map_or(offset(bone).normalize_or_zero() * LEAF_TAIL, offset);
                joints.push(SpringJoint {
                    bone,
                    tail: tail.into(),
                    radius: group["hitRadius"].float_or(0.0),
                    stiffness: group["stiffiness"].float_or(group["stiffness"].float_or(1.0)),
                    gravity: gravity(vector_v0(&group["gravityDir"], [0.0, -1.0, 0.0]), &group["gravityPower"]),
                    drag: group["dragForce"].float_or(0.4),
                    limit: None,
                });
            }
        }
        push(&mut springs, joints, group, nodes);
    }
    Ok(springs)
}

pub(super) fn read_v1(json: &Value, hierarchy: &Hierarchy) -> Springs {
    let (mut springs, nodes) = (Springs::default(), hierarchy.len());
    let mut places = Vec::new();
    for collider in json["colliders"].list().iter().map(|json| collider_v1(json, nodes)) {
        places.push(collider.map(|_| springs.colliders.len() as u32));
        springs.colliders.extend(collider);
    }
    for group in json["colliderGroups"].list() {
        springs.groups.push(
            indices(&group["colliders"], places.len()).into_iter().filter_map(|index| places[index as usize]).collect(),
        );
    }
    let mut simulated = vec![false; nodes];
    for spring in json["springs"].list() {
        let listed: Vec<_> = spring["joints"]
            .list()
            .iter()
            .filter_map(|joint| Some((joint["node"].index_below(nodes)?, joint)))
            .collect();
        // The last joint is only a tail.
        let joints = listed.windows(2).filter_map(|pair| {
            let [(bone, json), (next, _)] = [pair[0], pair[1]];
            let tail = hierarchy.rest[bone as usize]
                .inverse()
                .transform_point3a(hierarchy.rest[next as usize].translation)
                .to_array();
            (bounded(&tail) && !std::mem::replace(&mut simulated[bone as usize], true)).then(|| SpringJoint {
                bone,
                tail,
                radius: json["hitRadius"].float_or(0.0),
                stiffness: json["stiffness"].float_or(1.0),
                gravity: gravity(json["gravityDir"].floats_or([0.0, -1.0, 0.0]), &json["gravityPower"]),
                drag: json["dragForce"].float_or(0.5),
                limit: limit(&json["extensions"]["VRMC_springBone_limit"]["limit"]),
            })
        });
        let joints = joints.collect();
        push(&mut springs, joints, spring, nodes);
    }
    springs
}

fn limit(json: &Value) -> Option<SwingLimit> {
    let (kind, json) = json.members().find(|entry| ["cone", "hinge", "spherical"].contains(&entry.0.as_str()))?;
    let angle = |key: &str| json[key].float_or(std::f32::consts::PI).clamp(0.0, std::f32::consts::PI);
    let shape = match kind.as_str() {
        "cone" => LimitShape::Cone { angle: angle("angle") },
        "hinge" => LimitShape::Hinge { angle: angle("angle") },
        _ => LimitShape::Spherical { pitch: angle("pitch"), yaw: angle("yaw") },
    };
    Some(SwingLimit { shape, rotation: json["rotation"].floats_or([0.0, 0.0, 0.0, 1.0]) }).filter(SwingLimit::is_usable)
}

fn push(springs: &mut Springs, joints: Vec<SpringJoint>, json: &Value, nodes: usize) {
    if !joints.is_empty() {
        let groups = indices(&json["colliderGroups"], springs.groups.len());
        springs.springs.push(Spring { joints, groups, center: json["center"].index_below(nodes) });
    }
}

fn collider_v1(json: &Value, nodes: usize) -> Option<Collider> {
    // An extended shape replaces the fallback, which may be missing.
    let shapes = [&json["extensions"]["VRMC_springBone_extended_collider"]["shape"], &json["shape"]];
    let mut kinds = shapes.into_iter().flat_map(Loose::members);
    let (kind, shape) = kinds.find(|entry| ["sphere", "capsule", "plane"].contains(&entry.0.as_str()))?;
    let offset = shape["offset"].floats_or([0.0; 3]);
    let capsule =
        |tail| ColliderShape::Capsule { tail, radius: shape["radius"].float_or(0.0), inside: shape["inside"].flag() };
    let shape = match kind.as_str() {
        "sphere" => capsule(offset),
        "capsule" => capsule(shape["tail"].floats_or([0.0; 3])),
        _ => ColliderShape::Plane { normal: shape["normal"].floats_or([0.0, 0.0, 1.0]) },
    };
    Some(Collider { bone: json["node"].index_below(nodes)?, offset, shape })
}
