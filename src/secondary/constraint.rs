//! Bones that copy or follow other bones.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::error::{Result, ensure};
use crate::math::{Transform, arc, bounded};
use crate::skeleton::Hierarchy;

/// The kinds of `VRMC_node_constraint`. Axes are in the constrained bone's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ConstraintKind {
    Roll { axis: [f32; 3] },
    Aim { axis: [f32; 3] },
    Rotation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NodeConstraint {
    pub bone: u32,
    pub source: u32,
    pub kind: ConstraintKind,
    pub weight: f32,
}

impl NodeConstraint {
    /// What it counts as. Aiming walks up from both of its bones.
    pub fn cost(&self, hierarchy: &Hierarchy) -> u64 {
        const BONES_A_CONSTRAINT: usize = 32;
        let ends = [self.bone, self.source].into_iter().filter(|_| matches!(self.kind, ConstraintKind::Aim { .. }));
        1 + (ends.flat_map(|bone| hierarchy.ancestors(bone)).count() / BONES_A_CONSTRAINT) as u64
    }

    pub fn validate(&self, bones: usize) -> Result<()> {
        let Self { bone, source, kind, weight } = *self;
        let axis = match kind {
            ConstraintKind::Roll { axis } | ConstraintKind::Aim { axis } => bounded(&axis),
            ConstraintKind::Rotation => true,
        };
        let usable = (bone.max(source) as usize) < bones && axis && (0.0..=1.0).contains(&weight);
        ensure!(usable, InvalidData, "the constraint on node {bone} has an absent node, or an unusable axis or weight");
        Ok(())
    }
}

/// Sorts constraints so that each follows those that it depends on. Returns how many were dropped for a cycle.
pub(crate) fn sort_constraints(constraints: &mut Vec<NodeConstraint>, hierarchy: &Hierarchy) -> usize {
    let mut of_bone = vec![None; hierarchy.len()];
    constraints.iter().enumerate().for_each(|(index, constraint)| of_bone[constraint.bone as usize] = Some(index));
    let (mut waiting, mut followers) = (vec![0; constraints.len()], vec![Vec::new(); constraints.len()]);
    for (index, &NodeConstraint { bone, source, kind, .. }) in constraints.iter().enumerate() {
        // Aiming needs both bones' places, and the other kinds only the source's own rotation.
        let is_aim = matches!(kind, ConstraintKind::Aim { .. });
        let above = [bone, source].into_iter().flat_map(|bone| hierarchy.ancestors(bone)).filter(|_| is_aim);
        for needed in above.chain((!is_aim).then_some(source)).filter_map(|bone| of_bone[bone as usize]) {
            waiting[index] += 1;
            followers[needed].push(index as u32);
        }
    }
    // Always the first that is ready, so that sorting again changes nothing.
    let mut ready: BTreeSet<usize> = (0..constraints.len()).filter(|&index| waiting[index] == 0).collect();
    let mut sorted = Vec::new();
    while let Some(index) = ready.pop_first() {
        sorted.push(constraints[index]);
        for follower in followers[index].iter().map(|&follower| follower as usize) {
            waiting[follower] -= 1;
            ready.extend((waiting[follower] == 0).then_some(follower));
        }
    }
    std::mem::replace(constraints, sorted).len() - constraints.len()
}

/// Applies sorted constraints to a pose's local transforms.
pub(crate) fn apply_constraints(constraints: &[NodeConstraint], hierarchy: &Hierarchy, locals: &mut [Transform]) {
    for &NodeConstraint { bone, source, kind, weight } in constraints {
        let [rest, source_rest] = [bone, source].map(|bone| hierarchy.bones[bone as usize].rest.quat());
        let source_now = locals[source as usize].quat();
        let target = match kind {
            ConstraintKind::Rotation => rest * source_rest.inverse() * source_now,
            ConstraintKind::Roll { axis } => {
                let turn = rest.inverse() * source_now * source_rest.inverse() * rest;
                rest * arc(turn * Vec3::from(axis), axis.into()) * turn
            }
            ConstraintKind::Aim { axis } => {
                let parent = hierarchy.model_rotation(locals, hierarchy.parent(bone));
                let [from, to] = [bone, source].map(|bone| hierarchy.model_matrix(locals, Some(bone)).translation);
                arc(rest * Vec3::from(axis), parent.inverse() * Vec3::from(to - from)) * rest
            }
        };
        locals[bone as usize].rotation = rest.slerp(target, weight).normalize().into();
    }
}
