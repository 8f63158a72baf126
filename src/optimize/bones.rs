//! Reducing bones, spring joints and nodes to their budgets, by greedily merging bones into their ancestors.
//!
//! Each round takes the cheapest bone, and hands its vertices to the nearest ancestor that has vertices or moves. A
//! merged spring bone also leaves its chain, and the joint before it is lengthened to span the gap. Chains therefore
//! thin out evenly before any of them goes stiff.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3A};

use super::draft::ModelDraft;
use super::joints::JointListBuilder;
use super::limits::Limits;
use super::nodes::{needed_by_rig, with_ancestors};
use super::optimizer::Optimizer;
use crate::error::Result;
use crate::math::{affine_from_rows, affine_rows, are_bounded};
use crate::mesh::strongest_influences;
use crate::model::ModelData;
use crate::skeleton::{Hierarchy, HumanBone, Joint};

// The cost of merging a bone, for each unit of skin weight affected. A joint in the middle of a spring chain costs 1.

/// The first joint of a spring chain: everything that hung from it stops swinging there.
const CHAIN_START_COST: f32 = 4.0;
/// A bone that a clip or a constraint moves: that motion is lost.
const DRIVEN_COST: f32 = 8.0;
/// A finger or a toe: the cost is high enough to make these the last resort.
const FINGER_COST: f32 = 1e4;
/// A spring joint points at a bone if its tail is this near to the bone, as a fraction of the joint's length.
const TAIL_TOLERANCE: f32 = 0.05;

/// What moves a bone relative to its parent.
#[derive(Clone, Copy, PartialEq)]
enum BoneRole {
    /// Nothing: the bone follows its parent rigidly.
    Static,
    /// A spring. The value is the joint's tail at rest, in model space.
    Spring(Vec3A),
    /// A clip or a constraint.
    Driven,
    /// The humanoid pose, for a finger or a toe.
    Finger,
    /// The humanoid pose, for any other human bone. These bones are never merged.
    Body,
}

fn bone_roles(draft: &ModelDraft<'_>) -> Vec<BoneRole> {
    let data = &draft.data;
    let rest = &draft.rig.hierarchy.rest;
    let mut roles = vec![BoneRole::Static; rest.len()];
    let animated = data.clips.iter().flat_map(|clip| &clip.tracks).filter_map(|track| track.target.bone());
    for bone in animated.chain(data.constraints.iter().map(|constraint| constraint.bone)) {
        roles[bone as usize] = BoneRole::Driven;
    }
    for joint in data.springs.springs.iter().flat_map(|spring| &spring.joints) {
        roles[joint.bone as usize] = BoneRole::Spring(rest[joint.bone as usize].transform_point3a(joint.tail.into()));
    }
    for (human, bone) in draft.rig.map.entries() {
        let is_toe = matches!(human, HumanBone::LeftToes | HumanBone::RightToes);
        let is_finger_or_toe = is_toe || HumanBone::FINGERS.contains(&(human as usize));
        roles[bone as usize] = if is_finger_or_toe { BoneRole::Finger } else { BoneRole::Body };
    }
    roles
}

/// For each bone, the sum of its skin weights over all vertices: roughly how many vertices it moves.
fn skin_weights(draft: &ModelDraft<'_>) -> Vec<f32> {
    let mut skin_weights = vec![0.0; draft.rig.hierarchy.len()];
    for (joint, weight) in draft.vertices.iter().flat_map(|vertex| vertex.skin.influences()) {
        skin_weights[draft.data.joints[joint].bone as usize] += weight;
    }
    skin_weights
}

/// For each bone, the sum of the skin weights of the bone and all of its descendants.
pub(super) fn subtree_skin_weights(draft: &ModelDraft<'_>) -> Vec<f32> {
    let mut skin_weights = skin_weights(draft);
    let hierarchy = &draft.rig.hierarchy;
    let parents_first: Vec<u32> = hierarchy.parents_first().collect();
    for bone in parents_first.into_iter().rev() {
        if let Some(parent) = hierarchy.parent(bone) {
            skin_weights[parent as usize] += skin_weights[bone as usize];
        }
    }
    skin_weights
}

/// The state of the merging. Each list has an entry for each bone.
#[derive(Clone)]
struct BoneMerger<'a> {
    hierarchy: &'a Hierarchy,
    roles: Vec<BoneRole>,
    /// The total skin weight of each bone. A merge moves a bone's weight to its target.
    skin_weights: Vec<f32>,
    /// The total skin weight of each bone and its descendants, before any merge.
    subtree_skin_weights: Vec<f32>,
    /// The bone that took over this bone's vertices, if it has been merged.
    merged_into: Vec<Option<u32>>,
}

/// A possible merge of `bone` into `target`.
#[derive(Clone, Copy)]
struct BoneMerge {
    bone: u32,
    target: u32,
    cost: f32,
}

impl BoneMerger<'_> {
    fn is_spring(&self, bone: usize) -> bool {
        matches!(self.roles[bone], BoneRole::Spring(_))
    }

    /// Counts the bones that move vertices.
    fn bone_count(&self) -> usize {
        self.skin_weights.iter().filter(|&&weight| weight > 0.0).count()
    }

    fn spring_count(&self) -> usize {
        (0..self.roles.len()).filter(|&bone| self.is_spring(bone)).count()
    }

    /// Counts the nodes that must be kept: those that move vertices, are springs or are marked in `is_needed`, and
    /// their ancestors.
    fn node_count(&self, is_needed: &[bool]) -> usize {
        let is_used = |bone: usize| is_needed[bone] || self.skin_weights[bone] > 0.0 || self.is_spring(bone);
        let is_kept = with_ancestors((0..is_needed.len()).map(is_used).collect(), self.hierarchy);
        is_kept.iter().filter(|&&is_kept| is_kept).count()
    }

    /// Finds the cheapest merge among the bones for which `is_candidate` is true.
    fn cheapest(&self, is_candidate: impl Fn(usize) -> bool) -> Option<BoneMerge> {
        // A bone's anchor is the nearest bone at or above it that has vertices or moves, or failing that, a root. A
        // bone merges into its parent's anchor.
        let mut anchors = vec![0; self.skin_weights.len()];
        let mut cheapest: Option<BoneMerge> = None;
        // The first static root stands in for the model's origin, so that later roots have something to merge into.
        let mut fixed_root = None;
        for bone in self.hierarchy.parents_first() {
            let index = bone as usize;
            let target = self.hierarchy.parent(bone).map(|parent| anchors[parent as usize]).or(fixed_root);
            if target.is_none() && self.roles[index] == BoneRole::Static {
                fixed_root = Some(bone);
            }
            let is_anchor = self.skin_weights[index] > 0.0 || self.roles[index] != BoneRole::Static;
            anchors[index] = if is_anchor { bone } else { target.unwrap_or(bone) };
            if let Some(target) = target
                && is_candidate(index)
                && let Some(cost) = self.cost(index, target as usize)
                && cheapest.is_none_or(|cheapest| cost < cheapest.cost)
            {
                cheapest = Some(BoneMerge { bone, target, cost });
            }
        }
        cheapest
    }

    /// The cost of merging `bone` into `target`, or `None` if that is not allowed.
    fn cost(&self, bone: usize, target: usize) -> Option<f32> {
        // A target that is scaled to nothing has no inverse bind matrix, and so cannot carry vertices.
        self.hierarchy.joint_at_rest(target as u32)?;
        match self.roles[bone] {
            BoneRole::Static => Some(0.0),
            BoneRole::Spring(_) if self.is_spring(target) => Some(self.skin_weights[bone] + self.skin_weights[target]),
            BoneRole::Spring(_) => Some(CHAIN_START_COST * self.subtree_skin_weights[bone]),
            BoneRole::Driven => Some(DRIVEN_COST * self.skin_weights[bone]),
            BoneRole::Finger => Some(FINGER_COST * self.subtree_skin_weights[bone]),
            BoneRole::Body => None,
        }
    }

    fn apply(&mut self, BoneMerge { bone, target, .. }: BoneMerge) {
        let index = bone as usize;
        let target_index = target as usize;
        self.skin_weights[target_index] += std::mem::take(&mut self.skin_weights[index]);
        self.merged_into[index] = Some(target);
        if let BoneRole::Spring(tail) = self.roles[index] {
            self.roles[index] = BoneRole::Static;
            // If the target is the previous joint of the chain, extend it to this joint's tail.
            let [position, target_position] = [index, target_index].map(|bone| self.hierarchy.rest[bone].translation);
            if let BoneRole::Spring(target_tail) = &mut self.roles[target_index]
                && target_tail.distance(position) <= TAIL_TOLERANCE * target_tail.distance(target_position)
            {
                *target_tail = tail;
            }
        }
    }

    /// Follows the merges from `bone` to the bone that has its vertices in the end.
    fn final_bone(&self, bone: u32) -> u32 {
        std::iter::successors(Some(bone), |&bone| self.merged_into[bone as usize]).last().unwrap_or(bone)
    }
}

/// Merges bones until bones, spring joints and nodes fit `limits`, or no merge is left. Joints that move no vertex are
/// dropped in any case.
pub(super) fn merge(draft: &mut ModelDraft<'_>, limits: &Limits, optimizer: &mut Optimizer<'_>) -> Result<()> {
    let hierarchy = &draft.rig.hierarchy;
    let mut merger = BoneMerger {
        hierarchy,
        roles: bone_roles(draft),
        skin_weights: skin_weights(draft),
        subtree_skin_weights: subtree_skin_weights(draft),
        merged_into: vec![None; hierarchy.len()],
    };
    let is_needed = needed_by_rig(&draft.data);
    let before = merger.clone();
    loop {
        let has_excess_nodes = hierarchy.len() > limits.nodes && merger.node_count(&is_needed) > limits.nodes;
        let needs_fewer_bones = has_excess_nodes || merger.bone_count() > limits.bones;
        let needs_fewer_springs = has_excess_nodes || merger.spring_count() > limits.spring_joints;
        let is_candidate = |bone: usize| {
            (needs_fewer_bones && merger.skin_weights[bone] > 0.0) || (needs_fewer_springs && merger.is_spring(bone))
        };
        let Some(merge) = merger.cheapest(is_candidate) else { break };
        merger.apply(merge);
        optimizer.report_progress()?;
    }
    report(&draft.data, &before, &merger, optimizer);
    thin_springs(&mut draft.data, &merger);
    rebind(draft, &merger)
}

/// Adds the difference between two states of the merger to the report.
fn report(data: &ModelData, before: &BoneMerger<'_>, after: &BoneMerger<'_>, optimizer: &mut Optimizer<'_>) {
    let bones_with_joints: BTreeSet<u32> = data.joints.iter().map(|joint| joint.bone).collect();
    optimizer.note_saving("bones that move no vertex", bones_with_joints.len(), before.bone_count());

    let was_merged = |bone: usize| before.skin_weights[bone] > 0.0 && after.skin_weights[bone] == 0.0;
    let count_merged = |roles: &[BoneRole]| {
        (0..before.roles.len()).filter(|&bone| was_merged(bone) && roles.contains(&before.roles[bone])).count()
    };
    let static_bones = count_merged(&[BoneRole::Static]);
    if static_bones > 0 {
        optimizer.savings.push(format!("bones that moved as their parents do: {static_bones}"));
    }
    optimizer.note_loss("spring joints", before.spring_count(), after.spring_count());
    let moving_bones = count_merged(&[BoneRole::Driven, BoneRole::Finger]);
    if moving_bones > 0 {
        let loss = format!("the motion of the smallest bones, which now follow their parents: {moving_bones}");
        optimizer.losses.push(loss);
    }
}

/// Removes merged bones from their spring chains, and writes back the tails of the joints that were lengthened.
fn thin_springs(data: &mut ModelData, merger: &BoneMerger<'_>) {
    for spring in &mut data.springs.springs {
        spring.joints.retain_mut(|joint| {
            let bone = joint.bone as usize;
            let rest = merger.hierarchy.rest[bone];
            match merger.roles[bone] {
                BoneRole::Spring(tail) if tail != rest.transform_point3a(joint.tail.into()) => {
                    let local_tail: [f32; 3] = rest.inverse().transform_point3a(tail).into();
                    if are_bounded(&local_tail) {
                        joint.tail = local_tail;
                    }
                    true
                }
                role => role != BoneRole::Static,
            }
        });
    }
    data.springs.springs.retain(|spring| !spring.joints.is_empty());
}

/// Rebuilds the joints, and points each vertex at the bones that took it over. In the rest pose, no vertex moves.
fn rebind(draft: &mut ModelDraft<'_>, merger: &BoneMerger<'_>) -> Result<()> {
    if draft.vertices.is_empty() {
        return Ok(());
    }
    let rest = &merger.hierarchy.rest;
    let mut joints = JointListBuilder::new(draft.rig, draft.height);
    let mut new_joints = vec![None; draft.data.joints.len()];
    for vertex in &mut draft.vertices {
        let mut renumber = |joint: usize| {
            let Joint { bone, inverse_bind } = draft.data.joints[joint];
            *new_joints[joint].get_or_insert_with(|| {
                let target = merger.final_bone(bone);
                let to_target = if target == bone {
                    Affine3A::IDENTITY
                } else {
                    rest[target as usize].inverse() * rest[bone as usize]
                };
                let matrix = to_target * affine_from_rows(&inverse_bind);
                if are_bounded(&affine_rows(&matrix)) {
                    joints.find_or_add(target, matrix)
                } else {
                    joints.find_or_add(bone, affine_from_rows(&inverse_bind))
                }
            })
        };
        let mut influences: Vec<_> =
            vertex.skin.influences().map(|(joint, weight)| (renumber(joint), weight)).collect();
        (vertex.skin.bone_indices, vertex.skin.bone_weights) = strongest_influences(&mut influences);
    }
    draft.data.joints = joints.finish()?;
    Ok(())
}
