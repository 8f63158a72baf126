//! Fits a capsule to each part of a body, for rays to hit.
//!
//! A bone that has a next joint gets a capsule all the way there, so that no joint is a gap. Its radius is the mean
//! distance of the vertices from its axis. The head, the hands and the feet get capsules that fill their bounding
//! boxes.

use glam::{Vec3, Vec3A};

use crate::math::Capsule;
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::{Humanoid, PerBone};

/// The least radius in eye heights, so that a thin limb, or one with no vertices, can still be hit.
const MIN_RADIUS: f32 = 0.02;
/// A capsule is moved toward its vertices by at most this fraction of its radius, so that its bone stays well inside.
const MAX_OFFSET: f32 = 0.5;

/// Returns a capsule for each bone of the trunk and limbs. `parts` holds each bone's vertices. Both are relative to the
/// bone's joint.
pub(super) fn fit_capsules(humanoid: &Humanoid, parts: &PerBone<Vec<Vec3A>>) -> Vec<(HumanBone, Capsule)> {
    let min_radius = MIN_RADIUS * humanoid.eye_height();
    let has_capsule = |bone: &HumanBone| {
        bone.is_trunk_or_limb() && humanoid.present[*bone] && !matches!(bone, LeftShoulder | RightShoulder)
    };
    let bones = || HumanBone::ALL.iter().copied().filter(has_capsule);
    // `HumanBone::ALL` lists the trunk first, so a bone's first child is up the spine or down its limb.
    let next_of = |bone: HumanBone| {
        let has_end = matches!(bone, Head | LeftFoot | RightFoot);
        bones().find(|&child| child != Hips && humanoid.parents[child] == bone && !has_end)
    };
    let mut capsules: Vec<(HumanBone, Capsule)> = Vec::new();
    for bone in bones() {
        let mut capsule = match next_of(bone) {
            Some(next) => capsule_along(humanoid.offset(next), &parts[bone]),
            None => capsule_in_bounds(&parts[bone]),
        };
        if parts[bone].is_empty() && matches!(bone, Spine | Chest | UpperChest) {
            capsule.radius = capsules.last().map_or(0.0, |(_, below)| below.radius);
        }
        capsule.radius = capsule.radius.max(min_radius);
        if bone == humanoid.chest() {
            // The chest's round end would cover the chin, so pull it back.
            capsule.end = capsule.end.move_towards(capsule.start, capsule.radius - min_radius);
        }
        capsules.push((bone, capsule));
    }
    capsules
}

/// A capsule from the joint to `end`, whose radius is the points' mean distance from their centre line.
fn capsule_along(end: Vec3, points: &[Vec3A]) -> Capsule {
    let axis = Vec3A::from(end.normalize_or(Vec3::Y));
    let count = points.len().max(1) as f32;
    let across = || points.iter().map(|point| point.reject_from_normalized(axis));
    let center = across().fold(Vec3A::ZERO, Vec3A::min).midpoint(across().fold(Vec3A::ZERO, Vec3A::max));
    let radius = across().map(|point| point.distance(center)).sum::<f32>() / count;
    let offset = Vec3::from(center).clamp_length_max(MAX_OFFSET * radius);
    Capsule { start: offset, end: end + offset, radius }
}

/// A capsule that fills the bounding box of the points and the joint.
fn capsule_in_bounds(points: &[Vec3A]) -> Capsule {
    let [low, high] = [Vec3A::min, Vec3A::max].map(|pick| points.iter().copied().fold(Vec3A::ZERO, pick));
    Capsule::in_box(low.into(), high.into())
}
