//! Finds which joint each body tracker is worn on, from where it is in a T-pose.
//!
//! This is the assignment problem: give each tracker a different role, with the least sum of squared distances to where
//! those roles are worn. With only eight roles it is solved exactly, by dynamic programming over bit sets of roles.
//!
//! Positions are in eye heights, with the feet at the origin and the user facing +Z.

use glam::{Vec3, vec3};

use crate::ik::tracking::TrackerRole;

/// Where an average adult wears each body tracker.
const WORN_AT: [(TrackerRole, Vec3); 8] = [
    (TrackerRole::Hips, vec3(0.0, 0.6, 0.0)),
    (TrackerRole::Chest, vec3(0.0, 0.8, 0.0)),
    (TrackerRole::LeftFoot, vec3(0.07, 0.05, 0.0)),
    (TrackerRole::RightFoot, vec3(-0.07, 0.05, 0.0)),
    (TrackerRole::LeftKnee, vec3(0.07, 0.32, 0.0)),
    (TrackerRole::RightKnee, vec3(-0.07, 0.32, 0.0)),
    (TrackerRole::LeftElbow, vec3(0.26, 0.87, 0.0)),
    (TrackerRole::RightElbow, vec3(-0.26, 0.87, 0.0)),
];
/// The distance in eye heights from all of those beyond which a tracker is lying in the room, and not worn.
const WORN_WITHIN: f32 = 0.25;
/// The cost, in squared eye heights, of a role other than the one that the host gave. It is small, and only settles a
/// close call.
const RELABELLING_COST: f32 = 0.005;

/// Whether a tracker is near enough to the body to be worn on it.
pub(super) fn is_worn(position: Vec3) -> bool {
    WORN_AT.iter().any(|(_, worn_at)| position.distance(*worn_at) < WORN_WITHIN)
}

/// Returns the role of each of up to eight trackers, given the host's label for it and its position.
pub(super) fn assign(trackers: &[(TrackerRole, Vec3)]) -> Vec<TrackerRole> {
    // `best[set]` has the cost and the roles of the cheapest way to give the n roles in `set` to the first n trackers.
    let mut best = vec![(f32::INFINITY, Vec::new()); 1 << WORN_AT.len()];
    best[0].0 = 0.0;
    for taken in 0..best.len() {
        let Some(&(label, position)) = trackers.get(taken.count_ones() as usize) else { continue };
        for (bit, &(role, worn_at)) in WORN_AT.iter().enumerate().filter(|(bit, _)| taken >> bit & 1 == 0) {
            // A tracker may be on the front or the back, so depth does not count.
            let distance_squared = position.truncate().distance_squared(worn_at.truncate());
            let relabelling = if role == label { 0.0 } else { RELABELLING_COST };
            let (cost_so_far, roles_so_far) = &best[taken];
            let cost = cost_so_far + distance_squared + relabelling;
            let with_role = taken | 1 << bit;
            if cost < best[with_role].0 {
                best[with_role] = (cost, [&roles_so_far[..], &[role]].concat());
            }
        }
    }
    let complete = best.into_iter().filter(|(_, roles)| roles.len() == trackers.len());
    complete.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, roles)| roles).unwrap_or_default()
}
