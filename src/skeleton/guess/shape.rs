//! Labels a rig whose names say nothing, by its shape.
//!
//! The limbs are the two longest pairs of equally long sibling branches. The head is on the branch that rises from
//! between the arms, and the toes tell left from right.

use glam::Vec3;

use super::evidence::Evidence;
use super::names::{BodyPart, Label};
use crate::skeleton::Side;

/// The lengths of a pair's two limbs differ by less than this fraction.
const PAIR_TOLERANCE: f32 = 0.08;
/// The shorter pair of limbs is at least this fraction of the longer. Fingers and ears are less.
const MIN_PAIR_RATIO: f32 = 0.45;
const MIN_LIMB_BONES: usize = 3;
/// Only this many of a bone's longest branches are compared, which bounds the number of pairs.
const MAX_BRANCHES: usize = 8;
/// Toes that are less than this fraction of a leg's length ahead do not show which way the body faces.
const MIN_FOOT_LENGTH: f32 = 0.04;

/// Two sibling branches that could be a left and a right limb, in either order.
#[derive(Clone, Copy)]
struct LimbPair {
    /// Their common parent.
    fork: u32,
    /// The first bone of each.
    limbs: [u32; 2],
    /// The length of the longer, from the fork to its tip.
    length: f32,
}

impl LimbPair {
    /// Whether a bone is part of either limb.
    fn contains(&self, evidence: &Evidence<'_>, bone: u32) -> bool {
        self.limbs.iter().any(|&limb| evidence.hierarchy.is_in_subtree(bone, limb))
    }
}

/// A label for each bone, or `None` if the rig has no humanoid's shape.
pub(super) fn labels(evidence: &Evidence<'_>) -> Option<Vec<Label>> {
    let hierarchy = evidence.hierarchy;
    let (legs, arms) = find_legs_and_arms(evidence)?;
    let tip = |bone: u32| evidence.position(evidence.longest_path(bone).last().unwrap_or(bone));
    let feet = tip(legs.limbs[0]).midpoint(tip(legs.limbs[1]));
    let up = (evidence.position(arms.fork) - feet).try_normalize()?;
    let is_no_limb = |&bone: &u32| !arms.contains(evidence, bone) && !legs.contains(evidence, bone);
    let by_tip_height = |&a: &u32, &b: &u32| tip(a).dot(up).total_cmp(&tip(b).dot(up));
    let neck = hierarchy.children(arms.fork).filter(is_no_limb).max_by(by_tip_height)?;

    let mut labels = vec![Label::default(); hierarchy.len()];
    let mut mark = |bone: u32, side, part| labels[bone as usize] = Label { side, part: Some(part), is_in_palm: false };
    for bone in [arms.fork].into_iter().chain(hierarchy.ancestors(arms.fork)) {
        mark(bone, None, BodyPart::Spine);
    }
    mark(neck, None, BodyPart::Neck);
    mark(find_head(evidence, neck), None, BodyPart::Head);

    let left = up.cross(facing(evidence, &legs, up));
    for (pair, part) in [(legs, BodyPart::Leg), (arms, BodyPart::Arm)] {
        // The first bones of both limbs may start at the same point, so the second ones are compared.
        let [a, b] = pair.limbs.map(|limb| evidence.position(evidence.longest_path(limb).nth(1).unwrap_or(limb)));
        let sides = if (a - b).dot(left) > 0.0 { [Side::Left, Side::Right] } else { [Side::Right, Side::Left] };
        for (limb, side) in pair.limbs.into_iter().zip(sides) {
            for bone in evidence.longest_path(limb) {
                mark(bone, Some(side), part);
                // An arm ends at the hand, where the fingers branch off.
                if part == BodyPart::Arm && hierarchy.children(bone).count() > 2 {
                    break;
                }
            }
        }
    }
    Some(labels)
}

fn find_legs_and_arms(evidence: &Evidence<'_>) -> Option<(LimbPair, LimbPair)> {
    let hierarchy = evidence.hierarchy;
    let mut pairs: Vec<LimbPair> = hierarchy.parents_first().flat_map(|fork| pairs_at(evidence, fork)).collect();
    pairs.sort_by(|a, b| b.length.total_cmp(&a.length));
    let longest = *pairs.first()?;
    let is_separate = |pair: &&LimbPair| !pair.limbs.iter().any(|&limb| longest.contains(evidence, limb));
    let second = *pairs.iter().find(is_separate).filter(|pair| pair.length > MIN_PAIR_RATIO * longest.length)?;
    // The legs fork nearer to the root. If both pairs are as near, the legs are the longer.
    let depth = |pair: &LimbPair| hierarchy.ancestors(pair.fork).count();
    Some(if depth(&longest) <= depth(&second) { (longest, second) } else { (second, longest) })
}

/// The first bone above the neck that branches, or else is one of the last two. With none, the neck is the head.
fn find_head(evidence: &Evidence<'_>, neck: u32) -> u32 {
    let path: Vec<u32> = evidence.longest_path(neck).collect();
    // In a path of three or more, the last bone only marks the top of the head.
    let is_head = |&index: &usize| index + 2 >= path.len() || evidence.hierarchy.children(path[index]).count() > 1;
    (1..path.len()).find(is_head).map_or(neck, |index| path[index])
}

/// The pairs, among a bone's longest [`MAX_BRANCHES`] branches, that are alike in length, and whose numbers of bones
/// differ by less than half.
fn pairs_at(evidence: &Evidence<'_>, fork: u32) -> Vec<LimbPair> {
    let is_limb = |&bone: &u32| {
        let has_skin =
            evidence.carries_skin.is_empty() || evidence.longest_path(bone).any(|bone| evidence.is_skinned(bone));
        evidence.longest_path(bone).nth(MIN_LIMB_BONES - 1).is_some() && has_skin
    };
    let length = |bone: u32| evidence.distance(fork, bone) + evidence.longest_path_length(bone);
    let bone_count = |bone: u32| evidence.hierarchy.subtree(bone).len();
    let mut branches: Vec<u32> = evidence.hierarchy.children(fork).filter(is_limb).collect();
    branches.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
    branches.truncate(MAX_BRANCHES);
    let mut pairs = Vec::new();
    for (index, &longer) in branches.iter().enumerate() {
        for &shorter in &branches[index + 1..] {
            let has_like_length = length(shorter) > (1.0 - PAIR_TOLERANCE) * length(longer);
            let has_like_count = 2 * bone_count(longer).abs_diff(bone_count(shorter)) < bone_count(longer);
            if has_like_length && has_like_count {
                pairs.push(LimbPair { fork, limbs: [longer, shorter], length: length(longer) });
            }
        }
    }
    pairs
}

/// The direction in which the toes point, not normalised, or else glTF's +Z.
fn facing(evidence: &Evidence<'_>, legs: &LimbPair, up: Vec3) -> Vec3 {
    let foot_direction = |leg: u32| {
        let path: Vec<Vec3> = evidence.longest_path(leg).map(|bone| evidence.position(bone)).collect();
        // The last few bones of a leg are its foot, and every limb has at least this many.
        (path[path.len() - 1] - path[path.len() - MIN_LIMB_BONES]).reject_from_normalized(up)
    };
    let forward = foot_direction(legs.limbs[0]).midpoint(foot_direction(legs.limbs[1]));
    if forward.length() > MIN_FOOT_LENGTH * legs.length { forward } else { Vec3::Z }
}
