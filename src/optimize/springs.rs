//! Fitting colliders and node constraints into their budgets.

use glam::Vec3A;

use super::bones::subtree_skin_weights;
use super::draft::ModelDraft;
use super::indexing::retain_marked;
use super::optimizer::Optimizer;
use crate::secondary::{Collider, ColliderShape, Spring};
use crate::skeleton::Hierarchy;

/// Drops the constraints that move the fewest vertices, until the cost of the rest is at most `max_cost`.
pub(super) fn fit_constraints(draft: &mut ModelDraft<'_>, max_cost: usize, optimizer: &mut Optimizer<'_>) {
    let skin_weights = subtree_skin_weights(draft);
    let hierarchy = &draft.rig.hierarchy;
    let constraints = &mut draft.data.constraints;
    let moved_weight = |index: usize| skin_weights[constraints[index].bone as usize];
    let mut ranked: Vec<usize> = (0..constraints.len()).collect();
    ranked.sort_by(|&a, &b| moved_weight(b).total_cmp(&moved_weight(a)));
    let mut is_kept = vec![false; constraints.len()];
    let mut cost = 0;
    for index in ranked {
        cost += constraints[index].cost(hierarchy);
        is_kept[index] = cost <= max_cost as u64;
    }
    retain_marked(constraints, &is_kept);
    optimizer.note_loss("node constraints", is_kept.len(), constraints.len());
}

/// Keeps the closest pairs of spring and collider, up to `max_checks` checks of a joint against a collider. Each spring
/// gets one new collider group, which holds the colliders that it keeps.
pub(super) fn fit_colliders(draft: &mut ModelDraft<'_>, max_checks: usize, optimizer: &mut Optimizer<'_>) {
    let springs = &mut draft.data.springs;
    let hierarchy = &draft.rig.hierarchy;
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
        for collider in colliders {
            let distance = rest_distance(spring, &springs.colliders[collider as usize], hierarchy);
            pairs.push((distance, index, collider));
        }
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

/// The distance at rest from a capsule's bounding sphere to the nearest of a spring's joint tails. It is 0 for a plane,
/// and for a collider that keeps the spring inside it.
fn rest_distance(spring: &Spring, collider: &Collider, hierarchy: &Hierarchy) -> f32 {
    let ColliderShape::Capsule { tail, radius, inside: false } = collider.shape else { return 0.0 };
    let to_model = |bone: u32, point: [f32; 3]| hierarchy.rest[bone as usize].transform_point3a(point.into());
    let start = to_model(collider.bone, collider.offset);
    let end = to_model(collider.bone, tail);
    let distance = |point: Vec3A| point.distance(start.midpoint(end)) - 0.5 * start.distance(end) - radius;
    spring.joints.iter().map(|joint| distance(to_model(joint.bone, joint.tail))).fold(f32::MAX, f32::min)
}
