//! Which joint each body tracker is worn on, from where it is in a T-pose.
//!
//! Positions are in eye heights, with the feet at the origin and the user facing +Z.

use glam::{Vec3, vec3};

use crate::ik::tracking::TrackerRole;

/// Where each body tracker is worn.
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
/// A tracker that is further than this from all of those is lying about.
const WORN_WITHIN: f32 = 0.25;
/// The cost of a role other than the host's own label, as a squared distance. It settles a close call.
const RELABELLING_COST: f32 = 0.005;

pub(super) fn is_worn(position: Vec3) -> bool {
    WORN_AT.iter().any(|(_, worn_at)| position.distance(*worn_at) < WORN_WITHIN)
}

/// A role for each of up to eight trackers, given its label and position, so that all together are nearest to where
/// such trackers are worn. It is the assignment problem, solved by dynamic programming over sets of roles.
pub(super) fn assign(trackers: &[(TrackerRole, Vec3)]) -> Vec<TrackerRole> {
    // For each set of roles, as bits: the cheapest way to give them to as many of the first trackers.
    let mut best = vec![(f32::INFINITY, Vec::new()); 1 << WORN_AT.len()];
    best[0].0 = 0.0;
    for taken in 0..best.len() {
        let Some(&(label, position)) = trackers.get(taken.count_ones() as usize) else { continue };
        for (bit, &(role, worn_at)) in WORN_AT.iter().enumerate().filter(|(bit, _)| taken >> bit & 1 == 0) {
            // A tracker may be on the front or the back, so depth does not count.
            let distance_squared = position.truncate().distance_squared(worn_at.truncate());
            let cost = best[taken].0 + distance_squared + if role == label { 0.0 } else { RELABELLING_COST };
            if cost < best[taken | 1 << bit].0 {
                best[taken | 1 << bit] = (cost, [&best[taken].1[..], &[role]].concat());
            }
        }
    }
    let complete = best.into_iter().filter(|(_, roles)| roles.len() == trackers.len());
    complete.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, roles)| roles).unwrap_or_default()
}
