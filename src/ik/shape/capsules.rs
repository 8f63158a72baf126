//! A capsule for each part of a body, for rays to hit.
//!
//! One that has a next joint runs all the way there, so that no joint is a gap. The head, hands and feet fill their boxes.

use glam::{Vec3, Vec3A};

use crate::math::Capsule;
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::{Humanoid, PerBone};

/// In eye heights. It also serves a limb that has no vertices.
const LEAST_RADIUS: f32 = 0.02;
/// A capsule is moved toward its vertices by at most this fraction of its radius, so that its bone stays well inside.
const MAX_OFFSET: f32 = 0.5;

/// Each is relative to its bone's joint, as `parts` are.
pub(super) fn fit_capsules(humanoid: &Humanoid, parts: &PerBone<Vec<Vec3A>>) -> Vec<(HumanBone, Capsule)> {
    let least_radius = LEAST_RADIUS * humanoid.eye_height();
    let has_capsule = |bone: &HumanBone| {
        bone.is_trunk_or_limb() && humanoid.present[*bone] && !matches!(bone, LeftShoulder | RightShoulder)
    };
    let bones = || HumanBone::ALL.iter().copied().filter(has_capsule);
    // The trunk comes first in that order, so each bone's next is up the spine or down its limb.
    let next_of = |bone: HumanBone| {
        let has_end = matches!(bone, Head | LeftFoot | RightFoot);
        bones().find(|&child| child != Hips && humanoid.parents[child] == bone && !has_end)
    };
    let mut capsules: Vec<(HumanBone, Capsule)> = Vec::new();
    for bone in bones() {
        let mut capsule = match next_of(bone) {
            Some(next) => along(humanoid.offset(next), &parts[bone]),
            None => around(&parts[bone]),
        };
        if parts[bone].is_empty() && matches!(bone, Spine | Chest | UpperChest) {
            capsule.radius = capsules.last().map_or(0.0, |below| below.1.radius);
        }
        capsule.radius = capsule.radius.max(least_radius);
        if bone == humanoid.chest() {
            // Its round end would cover the chin.
            capsule.end = capsule.end.move_towards(capsule.start, capsule.radius - least_radius);
        }
        capsules.push((bone, capsule));
    }
    capsules
}

/// From the origin to `end`, as thick as the points are on average.
fn along(end: Vec3, points: &[Vec3A]) -> Capsule {
    let (axis, count) = (Vec3A::from(end.normalize_or(Vec3::Y)), points.len().max(1) as f32);
    let across = || points.iter().map(|point| point.reject_from_normalized(axis));
    let center = across().fold(Vec3A::ZERO, Vec3A::min).midpoint(across().fold(Vec3A::ZERO, Vec3A::max));
    let radius = across().map(|point| point.distance(center)).sum::<f32>() / count;
    let offset = Vec3::from(center).clamp_length_max(MAX_OFFSET * radius);
    Capsule { start: offset, end: end + offset, radius }
}

/// In the box of the points and the origin.
fn around(points: &[Vec3A]) -> Capsule {
    let [low, high] = [Vec3A::min, Vec3A::max].map(|pick| points.iter().copied().fold(Vec3A::ZERO, pick));
    Capsule::in_box(low.into(), high.into())
}
