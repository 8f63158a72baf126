//! Reads spring bones and their colliders. A node is simulated only by the first spring that includes it.

use glam::Vec3;
use serde_json::Value;

use crate::error::Result;
use crate::import::json::LenientJson;
use crate::math::are_bounded;
use crate::model::LoadBudget;
use crate::secondary::{Collider, ColliderShape, LimitShape, Spring, SpringJoint, Springs, SwingLimit};
use crate::skeleton::Hierarchy;

/// In VRM 0.x, a bone with no children gets a tail of this many metres.
const LEAF_TAIL_LENGTH: f32 = 0.07;

/// Gravity's power is clamped to this, so that the gravity vector stays in the range that a model allows.
const MAX_GRAVITY: f32 = 1e6;

/// The items of an array that are indices below `count`.
fn valid_indices(json: &Value, count: usize) -> Vec<u32> {
    json.list().iter().filter_map(|index| index.index_below(count)).collect()
}

fn gravity(direction: [f32; 3], power: &Value) -> [f32; 3] {
    (Vec3::from(direction).normalize_or_zero() * power.float_or(0.0).clamp(-MAX_GRAVITY, MAX_GRAVITY)).into()
}

/// Reads an `{x, y, z}` object of the 0.x extension, and negates Z. Those vectors are left-handed, unlike the rest of
/// the file.
pub(super) fn vector_v0(json: &Value, default: [f32; 3]) -> [f32; 3] {
    [json["x"].float_or(default[0]), json["y"].float_or(default[1]), -json["z"].float_or(default[2])]
}

/// Reads VRM 0.x's `secondaryAnimation`, in the file's space.
pub(super) fn read_v0(json: &Value, hierarchy: &Hierarchy, budget: &LoadBudget) -> Result<Springs> {
    let node_count = hierarchy.len();
    let mut springs = Springs::default();
    for group in json["colliderGroups"].list() {
        let first_collider = springs.colliders.len() as u32;
        if let Some(bone) = group["node"].index_below(node_count) {
            springs.colliders.extend(group["colliders"].list().iter().map(|json| read_collider_v0(json, bone)));
        }
        springs.groups.push((first_collider..springs.colliders.len() as u32).collect());
    }
    let mut is_simulated = vec![false; node_count];
    for group in json["boneGroups"].list() {
        let mut joints = Vec::new();
        // A group lists only roots, and every bone below them is simulated too.
        for root in valid_indices(&group["bones"], node_count) {
            if is_simulated[root as usize] {
                continue;
            }
            budget.spend(hierarchy.subtree(root).len(), size_of::<SpringJoint>(), "the springs")?;
            for bone in hierarchy.subtree(root) {
                if !is_simulated[bone as usize] {
                    is_simulated[bone as usize] = true;
                    joints.push(read_joint_v0(group, bone, hierarchy));
                }
            }
        }
        add_spring(&mut springs, joints, group, node_count);
    }
    Ok(springs)
}

/// Every 0.x collider is a sphere, which is held as a capsule with both ends at its centre.
fn read_collider_v0(json: &Value, bone: u32) -> Collider {
    let offset = vector_v0(&json["offset"], [0.0; 3]);
    let shape = ColliderShape::Capsule { tail: offset, radius: json["radius"].float_or(0.0), inside: false };
    Collider { bone, offset, shape }
}

/// A joint with its group's settings. Its tail is the bone's first child, or for a leaf, a point beyond the bone.
fn read_joint_v0(group: &Value, bone: u32, hierarchy: &Hierarchy) -> SpringJoint {
    let local_position = |bone: u32| Vec3::from(hierarchy.bones[bone as usize].rest.translation);
    let tail = match hierarchy.children(bone).next() {
        Some(child) => local_position(child),
        None => local_position(bone).normalize_or_zero() * LEAF_TAIL_LENGTH,
    };
    SpringJoint {
        bone,
        tail: tail.into(),
        radius: group["hitRadius"].float_or(0.0),
        // The 0.x schema misspells this key, and some exporters correct it.
        stiffness: group["stiffiness"].float_or(group["stiffness"].float_or(1.0)),
        gravity: gravity(vector_v0(&group["gravityDir"], [0.0, -1.0, 0.0]), &group["gravityPower"]),
        drag: group["dragForce"].float_or(0.4),
        limit: None,
    }
}

/// Reads `VRMC_springBone`.
pub(super) fn read_v1(json: &Value, hierarchy: &Hierarchy) -> Springs {
    let node_count = hierarchy.len();
    let mut springs = Springs::default();
    // The model's index for each of the file's colliders, or `None` for one that is skipped.
    let mut collider_indices = Vec::new();
    for collider in json["colliders"].list() {
        match read_collider_v1(collider, node_count) {
            Some(collider) => {
                collider_indices.push(Some(springs.colliders.len() as u32));
                springs.colliders.push(collider);
            }
            None => collider_indices.push(None),
        }
    }
    for group in json["colliderGroups"].list() {
        let file_indices = valid_indices(&group["colliders"], collider_indices.len());
        springs.groups.push(file_indices.into_iter().filter_map(|index| collider_indices[index as usize]).collect());
    }
    let mut is_simulated = vec![false; node_count];
    for spring in json["springs"].list() {
        let joints = read_joints_v1(spring["joints"].list(), hierarchy, &mut is_simulated);
        add_spring(&mut springs, joints, spring, node_count);
    }
    springs
}

/// Reads one spring's joints, and marks their bones in `is_simulated`. Each entry's tail is the next entry's node, so
/// the last entry is only a tail.
fn read_joints_v1(entries: &[Value], hierarchy: &Hierarchy, is_simulated: &mut [bool]) -> Vec<SpringJoint> {
    let chain: Vec<(u32, &Value)> =
        entries.iter().filter_map(|json| Some((json["node"].index_below(hierarchy.len())?, json))).collect();
    let mut joints = Vec::new();
    for pair in chain.windows(2) {
        let (bone, json) = pair[0];
        let (tail_bone, _) = pair[1];
        let model_to_bone = hierarchy.rest[bone as usize].inverse();
        let tail = model_to_bone.transform_point3a(hierarchy.rest[tail_bone as usize].translation).to_array();
        if !are_bounded(&tail) || is_simulated[bone as usize] {
            continue;
        }
        is_simulated[bone as usize] = true;
        joints.push(SpringJoint {
            bone,
            tail,
            radius: json["hitRadius"].float_or(0.0),
            stiffness: json["stiffness"].float_or(1.0),
            gravity: gravity(json["gravityDir"].floats_or([0.0, -1.0, 0.0]), &json["gravityPower"]),
            drag: json["dragForce"].float_or(0.5),
            limit: read_limit(&json["extensions"]["VRMC_springBone_limit"]["limit"]),
        });
    }
    joints
}

/// Reads a joint's `VRMC_springBone_limit`. `None` if there is none, or if it is unusable.
fn read_limit(json: &Value) -> Option<SwingLimit> {
    let (kind, json) = json.members().find(|(kind, _)| ["cone", "hinge", "spherical"].contains(&kind.as_str()))?;
    let angle = |key: &str| json[key].float_or(std::f32::consts::PI).clamp(0.0, std::f32::consts::PI);
    let shape = match kind.as_str() {
        "cone" => LimitShape::Cone { angle: angle("angle") },
        "hinge" => LimitShape::Hinge { angle: angle("angle") },
        _ => LimitShape::Spherical { pitch: angle("pitch"), yaw: angle("yaw") },
    };
    let limit = SwingLimit { shape, rotation: json["rotation"].floats_or([0.0, 0.0, 0.0, 1.0]) };
    limit.is_usable().then_some(limit)
}

/// Adds a spring with the collider groups and the centre that `json` gives, unless it has no joints.
fn add_spring(springs: &mut Springs, joints: Vec<SpringJoint>, json: &Value, node_count: usize) {
    if !joints.is_empty() {
        let groups = valid_indices(&json["colliderGroups"], springs.groups.len());
        springs.springs.push(Spring { joints, groups, center: json["center"].index_below(node_count) });
    }
}

/// `None` if the collider's node is absent or its shape is unknown.
fn read_collider_v1(json: &Value, node_count: usize) -> Option<Collider> {
    // The extension's shape takes precedence over the core one, which is a fallback and may be missing.
    let shapes = [&json["extensions"]["VRMC_springBone_extended_collider"]["shape"], &json["shape"]];
    let mut kinds = shapes.into_iter().flat_map(LenientJson::members);
    let (kind, shape) = kinds.find(|(kind, _)| ["sphere", "capsule", "plane"].contains(&kind.as_str()))?;
    let offset = shape["offset"].floats_or([0.0; 3]);
    let capsule =
        |tail| ColliderShape::Capsule { tail, radius: shape["radius"].float_or(0.0), inside: shape["inside"].flag() };
    let shape = match kind.as_str() {
        "sphere" => capsule(offset),
        "capsule" => capsule(shape["tail"].floats_or([0.0; 3])),
        _ => ColliderShape::Plane { normal: shape["normal"].floats_or([0.0, 0.0, 1.0]) },
    };
    Some(Collider { bone: json["node"].index_below(node_count)?, offset, shape })
}
