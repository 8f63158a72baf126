//! `VRMC_node_constraint`: bones that copy another bone's rotation, or aim at it.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::error::{Result, ensure};
use crate::math::{Transform, are_bounded, shortest_arc};
use crate::skeleton::Hierarchy;

/// The kinds of `VRMC_node_constraint`. Axes are in the constrained bone's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConstraintKind {
    /// Copies the part of the source's rotation that is a twist about `axis`.
    Roll { axis: [f32; 3] },
    /// Points `axis` at the source.
    Aim { axis: [f32; 3] },
    /// Copies the source's rotation away from its rest pose.
    Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NodeConstraint {
    /// The bone that is constrained.
    pub bone: u32,
    pub source: u32,
    pub kind: ConstraintKind,
    /// From 0, which leaves the bone at rest, to 1.
    pub weight: f32,
}

impl NodeConstraint {
    /// How many constraints this counts as in the rating. An aim costs more, since it walks both bones' ancestors.
    pub fn cost(&self, hierarchy: &Hierarchy) -> u64 {
        /// Walking this many ancestors counts as one more constraint.
        const ANCESTORS_PER_CONSTRAINT: usize = 32;
        1 + (self.walked_ancestors(hierarchy).count() / ANCESTORS_PER_CONSTRAINT) as u64
    }

    fn is_aim(&self) -> bool {
        matches!(self.kind, ConstraintKind::Aim { .. })
    }

    /// The ancestors of both bones for an aim, which needs their positions in model space. Other kinds have none.
    fn walked_ancestors(&self, hierarchy: &Hierarchy) -> impl Iterator<Item = u32> {
        let ends = if self.is_aim() { Some([self.bone, self.source]) } else { None };
        ends.into_iter().flatten().flat_map(|bone| hierarchy.ancestors(bone))
    }

    pub fn validate(&self, bone_count: usize) -> Result<()> {
        let Self { bone, source, kind, weight } = *self;
        let is_axis_usable = match kind {
            ConstraintKind::Roll { axis } | ConstraintKind::Aim { axis } => are_bounded(&axis),
            ConstraintKind::Rotation => true,
        };
        let is_usable = (bone.max(source) as usize) < bone_count && is_axis_usable && (0.0..=1.0).contains(&weight);
        ensure!(
            is_usable,
            InvalidData,
            "the constraint on node {bone} has an absent node, or an unusable axis or weight"
        );
        Ok(())
    }
}

/// Sorts constraints topologically, by Kahn's algorithm, so that each follows those whose bones it reads.
///
/// Constraints that are in a cycle, or depend on one, are dropped. Returns how many were dropped.
pub(crate) fn sort_constraints(constraints: &mut Vec<NodeConstraint>, hierarchy: &Hierarchy) -> usize {
    let count = constraints.len();
    let mut constraint_on_bone = vec![None; hierarchy.len()];
    for (index, constraint) in constraints.iter().enumerate() {
        constraint_on_bone[constraint.bone as usize] = Some(index);
    }

    let mut unmet_dependencies = vec![0; count];
    let mut dependents = vec![Vec::new(); count];
    for (index, constraint) in constraints.iter().enumerate() {
        // An aim reads the rotations of both bones' ancestors. The other kinds read only the source's rotation.
        let source = (!constraint.is_aim()).then_some(constraint.source);
        for bone in constraint.walked_ancestors(hierarchy).chain(source) {
            if let Some(dependency) = constraint_on_bone[bone as usize] {
                unmet_dependencies[index] += 1;
                dependents[dependency].push(index as u32);
            }
        }
    }

    // Always taking the first constraint that is ready makes sorting again change nothing.
    let mut ready: BTreeSet<usize> = (0..count).filter(|&index| unmet_dependencies[index] == 0).collect();
    let mut sorted = Vec::new();
    while let Some(index) = ready.pop_first() {
        sorted.push(constraints[index]);
        for dependent in dependents[index].iter().map(|&dependent| dependent as usize) {
            unmet_dependencies[dependent] -= 1;
            if unmet_dependencies[dependent] == 0 {
                ready.insert(dependent);
            }
        }
    }
    *constraints = sorted;
    count - constraints.len()
}

/// Applies sorted constraints to a pose's local transforms.
pub(crate) fn apply_constraints(constraints: &[NodeConstraint], hierarchy: &Hierarchy, locals: &mut [Transform]) {
    for &NodeConstraint { bone, source, kind, weight } in constraints {
        let [rest, source_rest] = [bone, source].map(|bone| hierarchy.bones[bone as usize].rest.quat());
        let source_rotation = locals[source as usize].quat();
        let target = match kind {
            ConstraintKind::Rotation => rest * source_rest.inverse() * source_rotation,
            ConstraintKind::Roll { axis } => {
                // The source's rotation away from rest, in the bone's frame. Undoing its swing leaves the twist.
                let delta = rest.inverse() * source_rotation * source_rest.inverse() * rest;
                rest * shortest_arc(delta * Vec3::from(axis), axis.into()) * delta
            }
            ConstraintKind::Aim { axis } => {
                let parent = hierarchy.model_rotation(locals, hierarchy.parent(bone));
                let [from, to] = [bone, source].map(|bone| hierarchy.model_matrix(locals, Some(bone)).translation);
                shortest_arc(rest * Vec3::from(axis), parent.inverse() * Vec3::from(to - from)) * rest
            }
        };
        locals[bone as usize].rotation = rest.slerp(target, weight).normalize().into();
    }
}
