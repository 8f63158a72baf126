//! Fitting colliders and node constraints into their budgets.

use glam::Vec3A;

use super::bones::subtree_masses;
use super::draft::{Draft, retain_marked};
use super::optimizer::Optimizer;
use crate::secondary::{Collider, ColliderShape, Spring};
use crate::skeleton::Hierarchy;

/// Drops the constraints that move the fewest vertices.
pub(super) fn fit_constraints(draft: &mut Draft<'_>, max_cost: usize, optimizer: &mut Optimizer<'_>) {
    let (masses, hierarchy) = (subtree_masses(draft), &draft.rig.hierarchy);
    let constraints = &mut draft.data.constraints;
    let mass = |index: usize| masses[constraints[index].bone as usize];
    let mut ranked: Vec<usize> = (0..constraints.len()).collect();
    ranked.sort_by(|&a, &b| mass(b).total_cmp(&mass(a)));
    let (mut is_kept, mut cost) = (vec![false; constraints.len()], 0);
    for index in ranked {
        cost += constraints[index].cost(hierarchy);
        is_kept[index] = cost <= max_cost as u64;
    }
    retain_marked(constraints, &is_kept);
    optimizer.note_loss("node constraints", is_kept.len(), constraints.len());
}

/// Gives each spring a group of its own, without the colliders that it is furthest from.
pub(super) fn fit_colliders(draft: &mut Draft<'_>, max_checks: usize, optimizer: &mut Optimizer<'_>) {
    let (springs, hierarchy) = (&mut draft.data.springs, &draft.rig.hierarchy);
    let before = springs.collision_checks();
    if before <= max_checks as u64 {
        return;
    }
    let mut pairs = Vec::new();
    for (index, spring) in springs.springs.iter().enumerate().filter(|(_, spring)| !spring.joints.is_empty()) {
        let mut colliders: Vec<u32> =
            spring.groups.iter().flat_map(|&group| &springs.groups[group as usize]).copied().collect();
        colliders.sort_unstable();
        colliders.dedup();
        let with_gap = |collider: u32| (gap(spring, &springs.colliders[collider as usize], hierarchy), index, collider);
        pairs.extend(colliders.into_iter().map(with_gap));
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));

    springs.groups = vec![Vec::new(); springs.springs.len()];
    let mut checks_left = max_checks;
    for (_, spring, collider) in pairs {
        if let Some(left) = checks_left.checked_sub(springs.springs[spring].joints.len()) {
            checks_left = left;
            springs.groups[spring].push(collider);
        }
    }
    for ((index, spring), group) in (0..).zip(&mut springs.springs).zip(&mut springs.groups) {
        group.sort_unstable();
        spring.groups = vec![index];
    }
    optimizer.note_loss(
        "collision checks with the furthest colliders",
        before as usize,
        springs.collision_checks() as usize,
    );
}

/// At rest, from a collider to the nearest of a spring's tails. One that fills half of space, or holds the spring in, has none.
fn gap(spring: &Spring, collider: &Collider, hierarchy: &Hierarchy) -> f32 {
    let ColliderShape::Capsule { tail, radius, inside: false } = collider.shape else { return 0.0 };
    let at = |bone: u32, point: [f32; 3]| hierarchy.rest[bone as usize].transform_point3a(point.into());
    let (start, end) = (at(collider.bone, collider.offset), at(collider.bone, tail));
    let distance = |point: Vec3A| point.distance(start.midpoint(end)) - 0.5 * start.distance(end) - radius;
    spring.joints.iter().map(|joint| distance(at(joint.bone, joint.tail))).fold(f32::MAX, f32::min)
}
