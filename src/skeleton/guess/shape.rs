//! Labelling a rig whose names say nothing, by its shape: two pairs of equally long branches, and a head between one.

use glam::Vec3;

use super::evidence::Evidence;
use super::names::{Label, Part};
use crate::skeleton::Side;

/// The lengths of a pair's two limbs differ by less than this fraction.
const PAIR_TOLERANCE: f32 = 0.08;
/// An arm is at least this fraction of a leg, and a leg of an arm. Fingers and ears are shorter.
const LEAST_LIMB: f32 = 0.45;
const LEAST_LIMB_BONES: usize = 3;
/// A bone's longest branches are compared, up to this many.
const MAX_BRANCHES: usize = 8;

#[derive(Clone, Copy)]
struct Pair {
    fork: u32,
    limbs: [u32; 2],
    length: f32,
}

/// `None` if it has no such shape.
pub(super) fn labels(evidence: &Evidence<'_>) -> Option<Vec<Label>> {
    let hierarchy = evidence.hierarchy;
    let mut pairs: Vec<Pair> = hierarchy.parents_first().flat_map(|fork| pairs_at(evidence, fork)).collect();
    pairs.sort_by(|a, b| b.length.total_cmp(&a.length));
    let longest = *pairs.first()?;
    let is_within =
        |bone: u32, pair: &Pair| pair.limbs.iter().any(|&limb| bone == limb || hierarchy.is_below(bone, limb));
    let is_apart = |pair: &&Pair| !pair.limbs.iter().any(|&limb| is_within(limb, &longest));
    let other = *pairs.iter().find(is_apart).filter(|pair| pair.length > LEAST_LIMB * longest.length)?;
    // Legs hang nearer to the root. From one fork, they are the longer pair.
    let depth = |pair: &Pair| hierarchy.ancestors(pair.fork).count();
    let (legs, arms) = if depth(&longest) <= depth(&other) { (longest, other) } else { (other, longest) };

    let tip = |limb: u32| evidence.position(evidence.longest_run(limb).last().unwrap_or(limb));
    let feet = tip(legs.limbs[0]).midpoint(tip(legs.limbs[1]));
    let up = (evidence.position(arms.fork) - feet).try_normalize()?;
    let is_neck = |&bone: &u32| !is_within(bone, &arms) && !is_within(bone, &legs);
    let neck =
        hierarchy.children(arms.fork).filter(is_neck).max_by(|&a, &b| tip(a).dot(up).total_cmp(&tip(b).dot(up)))?;

    let mut labels = vec![Label::default(); hierarchy.len()];
    let mut mark = |bone: u32, side, part| labels[bone as usize] = Label { side, part: Some(part), is_in_palm: false };
    for bone in [arms.fork].into_iter().chain(hierarchy.ancestors(arms.fork)) {
        mark(bone, None, Part::Spine);
    }
    let above: Vec<u32> = evidence.longest_run(neck).collect();
    let is_head = |&(index, &bone): &(usize, &u32)| index + 2 >= above.len() || hierarchy.children(bone).count() > 1;
    // The last bone of three or more is the top of the head.
    let head =
        above.iter().enumerate().skip(usize::from(above.len() > 1)).find(is_head).map_or(neck, |(_, &bone)| bone);
    mark(neck, None, Part::Neck);
    mark(head, None, Part::Head);

    let left = up.cross(front(evidence, &legs, up));
    for (pair, part) in [(legs, Part::Leg), (arms, Part::Arm)] {
        let offsets =
            pair.limbs.map(|limb| evidence.longest_run(limb).take(2).map(|bone| evidence.position(bone)).last());
        let is_left_first = (offsets[0]? - offsets[1]?).dot(left) > 0.0;
        for (limb, side) in
            pair.limbs.into_iter().zip(if is_left_first { Side::BOTH } else { [Side::Right, Side::Left] })
        {
            for bone in evidence.longest_run(limb) {
                mark(bone, Some(side), part);
                // A hand is where fingers branch off.
                if part == Part::Arm && hierarchy.children(bone).count() > 2 {
                    break;
                }
            }
        }
    }
    Some(labels)
}

fn pairs_at(evidence: &Evidence<'_>, fork: u32) -> Vec<Pair> {
    let is_limb = |&bone: &u32| {
        let has_skin =
            evidence.carries_skin.is_empty() || evidence.longest_run(bone).any(|bone| evidence.is_skinned(bone));
        evidence.longest_run(bone).nth(LEAST_LIMB_BONES - 1).is_some() && has_skin
    };
    let length = |bone: u32| evidence.distance(fork, bone) + evidence.reach(bone);
    let mut branches: Vec<u32> = evidence.hierarchy.children(fork).filter(is_limb).collect();
    branches.sort_by(|&a, &b| length(b).total_cmp(&length(a)));
    branches.truncate(MAX_BRANCHES);
    let size = |bone: u32| evidence.hierarchy.subtree(bone).len();
    let mut pairs = Vec::new();
    for (index, &a) in branches.iter().enumerate() {
        let is_twin =
            |&&b: &&u32| length(b) > (1.0 - PAIR_TOLERANCE) * length(a) && 2 * size(a).abs_diff(size(b)) < size(a);
        pairs.extend(branches[index + 1..].iter().filter(is_twin).map(|&b| Pair {
            fork,
            limbs: [a, b],
            length: length(a),
        }));
    }
    pairs
}

/// Where the toes point, or else as glTF has it.
fn front(evidence: &Evidence<'_>, legs: &Pair, up: Vec3) -> Vec3 {
    /// Feet are at least this fraction of a leg.
    const LEAST_FOOT: f32 = 0.04;
    let toes = |limb: u32| {
        let run: Vec<Vec3> = evidence.longest_run(limb).map(|bone| evidence.position(bone)).collect();
        (run[run.len() - 1] - run[run.len() - LEAST_LIMB_BONES]).reject_from_normalized(up)
    };
    let front = toes(legs.limbs[0]).midpoint(toes(legs.limbs[1]));
    if front.length() > LEAST_FOOT * legs.length { front } else { Vec3::Z }
}
