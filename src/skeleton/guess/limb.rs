//! Picks a limb's three joints from the bones along it, by exhaustive search.
//!
//! Every candidate for the upper bone, the lower bone and the end is scored by its names and its proportions.

use super::evidence::Evidence;
use super::names::BodyPart;
use crate::skeleton::Side;

/// The most bones that are searched along a limb, since the search takes cubic time.
const MAX_BONES: usize = 20;
/// The most bones that are searched beyond the last named one, for a hand or a foot whose name is not known.
const MAX_UNNAMED_BONES: usize = 2;
/// Joints that are nearer than this fraction of the limb's length are one joint, split for the animator.
const SAME_JOINT_DISTANCE: f32 = 0.02;

// The terms of a candidate's score.
/// The bone's name says that it is this joint.
const NAMED_SCORE: f32 = 3.0;
/// The bone's name says that it is something else.
const MISNAMED_SCORE: f32 = -3.0;
/// The bone's name says only "arm" or "leg", and the other names do not settle which half it is.
const VAGUE_SCORE: f32 = 1.0;
/// The bone is the second half of a split bone, as `upperarm02` is.
const REPEATED_SCORE: f32 = -2.5;
/// Added for each bone named "arm" or "leg" that lies between the upper and the lower bone.
const SKIPPED_SCORE: f32 = -0.4;
/// The candidate has no hand or foot.
const NO_END_SCORE: f32 = -0.5;
/// Multiplies the fraction of the searched bones' length that the candidate covers.
const COVERAGE_SCORE: f32 = 3.0;
/// Multiplies the squared logarithm of the ratio of the two halves' lengths, which is near 1 in people.
const IMBALANCE_SCORE: f32 = -2.0;
/// Odd proportions count for no more than two wrong names.
const WORST_IMBALANCE_SCORE: f32 = 2.0 * MISNAMED_SCORE;

/// The best candidate is doubtful if a different one comes within this much of its score.
const MIN_SCORE_MARGIN: f32 = 0.5;
/// The best candidate is also doubtful if its shorter half is less than this fraction of its longer.
const MIN_HALF_RATIO: f32 = 0.4;

/// The body parts that make up an arm or a leg.
pub(super) struct LimbKind {
    root: BodyPart,
    /// The name that does not say which half it is: "arm" or "leg".
    either_half: BodyPart,
    upper: BodyPart,
    lower: BodyPart,
    end: BodyPart,
}

pub(super) const ARM: LimbKind = LimbKind {
    root: BodyPart::Shoulder,
    either_half: BodyPart::Arm,
    upper: BodyPart::UpperArm,
    lower: BodyPart::Forearm,
    end: BodyPart::Hand,
};
pub(super) const LEG: LimbKind = LimbKind {
    root: BodyPart::Hips,
    either_half: BodyPart::Leg,
    upper: BodyPart::Thigh,
    lower: BodyPart::Shin,
    end: BodyPart::Foot,
};

/// The bones that were found for one limb.
pub(super) struct LimbBones {
    /// A collarbone, or half of a pelvis.
    pub root: Option<u32>,
    /// `upper` and `lower` are both `None` for a hand that has no arm.
    pub upper: Option<u32>,
    pub lower: Option<u32>,
    /// The hand or the foot.
    pub end: Option<u32>,
    /// The first bone below the end that is named as part of the limb. In a leg it may be the toes.
    pub after_end: Option<u32>,
    pub is_confident: bool,
}

/// One way to pick the joints, as indices into the bones along a limb.
#[derive(Clone, Copy)]
struct Candidate {
    upper: usize,
    lower: usize,
    end: Option<usize>,
    score: f32,
}

impl LimbKind {
    /// `None` if no bone is labelled as part of this limb, or if there are too few for two halves.
    pub fn find(&self, evidence: &Evidence<'_>, side: Side) -> Option<LimbBones> {
        let hierarchy = evidence.hierarchy;
        let parts = [self.root, self.either_half, self.upper, self.lower, self.end];
        let named = evidence.best_chain(Some(side), &parts, None);
        let first = *named.first()?;
        let last = *named.last()?;
        let is_end = |bone: u32| evidence.part(bone) == Some(self.end);
        let has_no_middle = is_end(last) && hierarchy.parent(last) == Some(first);
        if is_end(first) || has_no_middle {
            let end = named.iter().copied().find(|&bone| is_end(bone));
            return Some(LimbBones { root: None, upper: None, lower: None, end, after_end: None, is_confident: true });
        }

        let bones = self.bones_to_search(evidence, first, last);
        let candidates = self.candidates(evidence, &bones);
        // `max_by` takes the last of equals, so going backward gives a tie to the bones that are highest in the tree.
        let best = candidates.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score))?;
        let upper = bones[best.upper];
        let end = best.end.map(|end| bones[end]);
        Some(LimbBones {
            root: hierarchy.is_below(upper, first).then_some(first),
            upper: Some(upper),
            lower: Some(bones[best.lower]),
            end,
            after_end: end.and_then(|end| named.iter().copied().find(|&bone| hierarchy.is_below(bone, end))),
            is_confident: is_clear_winner(evidence, &bones, best, &candidates),
        })
    }

    /// Every bone from the `first` named one down to the `last`, and a few more if that is no hand or foot.
    fn bones_to_search(&self, evidence: &Evidence<'_>, first: u32, last: u32) -> Vec<u32> {
        let above_limb = evidence.hierarchy.parent(first);
        let mut bones: Vec<u32> =
            evidence.hierarchy.ancestors(last).take_while(|&bone| Some(bone) != above_limb).collect();
        bones.reverse();
        let unnamed = if evidence.part(last) == Some(self.end) { 0 } else { MAX_UNNAMED_BONES };
        bones.extend(evidence.longest_path(last).take(1 + unnamed));
        bones.truncate(MAX_BONES);
        bones
    }

    fn candidates(&self, evidence: &Evidence<'_>, bones: &[u32]) -> Vec<Candidate> {
        // Distances are measured along the bones, so that a bent limb scores as a straight one does.
        let mut distances = vec![0.0];
        for pair in bones.windows(2) {
            distances.push(distances[distances.len() - 1] + evidence.distance(pair[0], pair[1]));
        }
        let total_length = distances[distances.len() - 1].max(f32::MIN_POSITIVE);
        let name_score = |index: usize, wanted: BodyPart| self.name_score(evidence, bones, index, wanted);
        let is_either_half = |&&bone: &&u32| evidence.part(bone) == Some(self.either_half);
        let mut candidates = Vec::new();
        for upper in 0..bones.len() {
            for lower in upper + 1..bones.len() {
                let skipped = bones[upper + 1..lower].iter().filter(is_either_half).count();
                let halves_score =
                    name_score(upper, self.upper) + name_score(lower, self.lower) + SKIPPED_SCORE * skipped as f32;
                let upper_fraction = (distances[lower] - distances[upper]) / total_length;
                let score = halves_score + NO_END_SCORE + COVERAGE_SCORE * upper_fraction;
                candidates.push(Candidate { upper, lower, end: None, score });
                for end in lower + 1..bones.len() {
                    let lower_fraction = (distances[end] - distances[lower]) / total_length;
                    let score =
                        halves_score + name_score(end, self.end) + proportions_score(upper_fraction, lower_fraction);
                    candidates.push(Candidate { upper, lower, end: Some(end), score });
                }
            }
        }
        candidates
    }

    /// How well the name of `bones[index]` fits the joint `wanted`, given the names above and below it.
    fn name_score(&self, evidence: &Evidence<'_>, bones: &[u32], index: usize, wanted: BodyPart) -> f32 {
        let wants_end = wanted == self.end;
        let part = evidence.part(bones[index]);
        let is_above = |part: BodyPart| bones[..index].iter().any(|&bone| evidence.part(bone) == Some(part));
        let is_below = |part: BodyPart| bones[index + 1..].iter().any(|&bone| evidence.part(bone) == Some(part));
        let score = match part {
            Some(part) if part == wanted => NAMED_SCORE,
            // `Arm` is the upper half where a forearm follows.
            Some(part) if part == self.either_half && wanted == self.upper && is_below(self.lower) => {
                let has_better = is_above(self.either_half) || is_above(self.upper);
                if has_better { VAGUE_SCORE + REPEATED_SCORE } else { NAMED_SCORE }
            }
            // `Leg` is the lower half after a thigh.
            Some(part) if part == self.either_half && wanted == self.lower && is_above(self.upper) => {
                let has_better = is_above(self.either_half) || is_below(self.lower);
                if has_better { VAGUE_SCORE + REPEATED_SCORE } else { NAMED_SCORE }
            }
            Some(part) if part == self.either_half && !wants_end => VAGUE_SCORE,
            // Rigs that name joints call the upper arm `Shoulder`, and the thigh `Hip`.
            Some(part) if part == self.root && wanted == self.upper && !is_below(self.root) => {
                match (is_below(self.upper), is_below(self.either_half), is_below(self.lower)) {
                    (false, false, _) => NAMED_SCORE,
                    (false, true, false) => 0.0,
                    _ => MISNAMED_SCORE,
                }
            }
            // A rig with no hand or foot may mark where the limb ends with a tip.
            Some(BodyPart::Helper) if wants_end => 0.0,
            Some(part) if part == self.either_half => 0.0,
            Some(_) => MISNAMED_SCORE,
            None => 0.0,
        };
        let is_repeated = part == Some(wanted) && is_above(wanted);
        score + if is_repeated { REPEATED_SCORE } else { 0.0 }
    }
}

/// Scores the lengths of a limb's halves, which are fractions of the length of all the searched bones.
fn proportions_score(upper: f32, lower: f32) -> f32 {
    let imbalance = (upper.max(SAME_JOINT_DISTANCE) / lower.max(SAME_JOINT_DISTANCE)).ln().powi(2);
    COVERAGE_SCORE * (upper + lower) + (IMBALANCE_SCORE * imbalance).max(WORST_IMBALANCE_SCORE)
}

/// Whether the best candidate scores well, has plausible proportions, and has no close rival at other joints.
fn is_clear_winner(evidence: &Evidence<'_>, bones: &[u32], best: &Candidate, candidates: &[Candidate]) -> bool {
    let distance = |a: usize, b: usize| evidence.distance(bones[a], bones[b]);
    let limb_length = distance(0, bones.len() - 1);
    let is_other_joint = |a: usize, b: usize| distance(a, b) > SAME_JOINT_DISTANCE * limb_length;
    let is_rival = |other: &Candidate| {
        other.score > best.score - MIN_SCORE_MARGIN
            && (is_other_joint(other.upper, best.upper) || is_other_joint(other.lower, best.lower))
    };
    let is_lopsided = best.end.is_some_and(|end| {
        let upper = distance(best.upper, best.lower);
        let lower = distance(best.lower, end);
        upper.min(lower) < MIN_HALF_RATIO * upper.max(lower)
    });
    best.score > 0.0 && !is_lopsided && !candidates.iter().any(is_rival)
}
