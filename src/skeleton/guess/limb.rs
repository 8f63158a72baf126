//! Choosing a limb's three joints among the bones along it, by scoring every choice for its names and proportions.

use super::evidence::Evidence;
use super::names::Part;
use crate::skeleton::Side;

/// A limb is searched along at most this many bones.
const MAX_BONES: usize = 20;
/// And this many beyond its last named one.
const MAX_UNNAMED_BONES: usize = 2;
/// Joints that are nearer than this fraction of the limb's length are one joint, split for the animator.
const SAME_JOINT: f32 = 0.02;

// Scores.
/// A name that says just this joint, and one that says another.
const NAMED: f32 = 3.0;
const MISNAMED: f32 = -3.0;
/// A name that says only the limb, where the other names do not say which half.
const VAGUE: f32 = 1.0;
/// The second half of a split bone, as `upperarm02` is.
const REPEATED: f32 = -2.5;
/// A bone that is named as the limb, and lies within its upper half.
const SKIPPED: f32 = -0.4;
/// A joint that is missing.
const ABSENT: f32 = -0.5;
/// For the two halves together being as long as all the bones.
const LENGTH: f32 = 3.0;
/// For the square of the logarithm of their ratio, which is near 1 in people.
const IMBALANCE: f32 = -2.0;
/// A choice that beats another by less than this is unsure.
const SURE_MARGIN: f32 = 0.5;
/// So is one whose shorter half is less than this fraction of its longer.
const LEAST_HALF_RATIO: f32 = 0.4;

/// The names that one kind of limb has.
pub(super) struct LimbKind {
    root: Part,
    either: Part,
    upper: Part,
    lower: Part,
    end: Part,
}

pub(super) const ARM: LimbKind =
    LimbKind { root: Part::Shoulder, either: Part::Arm, upper: Part::UpperArm, lower: Part::Forearm, end: Part::Hand };
pub(super) const LEG: LimbKind =
    LimbKind { root: Part::Hips, either: Part::Leg, upper: Part::Thigh, lower: Part::Shin, end: Part::Foot };

pub(super) struct Limb {
    /// A collarbone, or half of a pelvis.
    pub root: Option<u32>,
    /// Both are `None` for a hand that has no arm.
    pub upper: Option<u32>,
    pub lower: Option<u32>,
    pub end: Option<u32>,
    /// The named bone that follows the end.
    pub next: Option<u32>,
    pub is_sure: bool,
}

/// Indices into the bones along a limb.
#[derive(Clone, Copy)]
struct Choice {
    upper: usize,
    lower: usize,
    end: Option<usize>,
    score: f32,
}

impl LimbKind {
    pub fn find(&self, evidence: &Evidence<'_>, side: Side) -> Option<Limb> {
        let named = evidence.chain(Some(side), &[self.root, self.either, self.upper, self.lower, self.end], None);
        let (&first, &last) = (named.first()?, named.last()?);
        let has_no_middle = evidence.part(last) == Some(self.end) && evidence.hierarchy.parent(last) == Some(first);
        if evidence.part(first) == Some(self.end) || has_no_middle {
            let end = named.iter().copied().find(|&bone| evidence.part(bone) == Some(self.end));
            return Some(Limb { root: None, upper: None, lower: None, end, next: None, is_sure: true });
        }
        let above =
            evidence.hierarchy.ancestors(last).take_while(|&bone| Some(bone) != evidence.hierarchy.parent(first));
        let mut bones: Vec<u32> = above.collect();
        bones.reverse();
        let unnamed = if evidence.part(last) == Some(self.end) { 0 } else { MAX_UNNAMED_BONES };
        bones.extend(evidence.longest_run(last).take(1 + unnamed));
        bones.truncate(MAX_BONES);

        let choices = self.choices(evidence, &bones);
        // Of equal choices, the first has the bones that are highest in the tree.
        let best = *choices.iter().rev().max_by(|a, b| a.score.total_cmp(&b.score))?;
        let length = evidence.distance(bones[0], bones[bones.len() - 1]);
        let differs = |a: usize, b: usize| evidence.distance(bones[a], bones[b]) > SAME_JOINT * length;
        let is_rival = |other: &Choice| {
            other.score > best.score - SURE_MARGIN
                && (differs(other.upper, best.upper) || differs(other.lower, best.lower))
        };
        let is_lopsided = best.end.is_some_and(|end| {
            let upper = evidence.distance(bones[best.upper], bones[best.lower]);
            let lower = evidence.distance(bones[best.lower], bones[end]);
            upper.min(lower) < LEAST_HALF_RATIO * upper.max(lower)
        });
        let mut roots = named.iter().copied().take_while(|&bone| evidence.hierarchy.is_below(bones[best.upper], bone));
        let end = best.end.map(|end| bones[end]);
        Some(Limb {
            root: roots.next(),
            upper: Some(bones[best.upper]),
            lower: Some(bones[best.lower]),
            end,
            next: named.iter().copied().find(|&bone| end.is_some_and(|end| evidence.hierarchy.is_below(bone, end))),
            is_sure: best.score > 0.0 && !is_lopsided && !choices.iter().any(is_rival),
        })
    }

    fn choices(&self, evidence: &Evidence<'_>, bones: &[u32]) -> Vec<Choice> {
        // Along the bones, so that a bent limb measures as a straight one does.
        let mut distances = vec![0.0];
        for pair in bones.windows(2) {
            distances.push(distances[distances.len() - 1] + evidence.distance(pair[0], pair[1]));
        }
        let total = distances[distances.len() - 1].max(f32::MIN_POSITIVE);
        let name = |index: usize, wanted: Part| self.name_score(evidence, bones, index, wanted);
        let mut choices = Vec::new();
        for upper in 0..bones.len() {
            for lower in upper + 1..bones.len() {
                let skipped = bones[upper + 1..lower].iter().filter(|&&bone| evidence.part(bone) == Some(self.either));
                let names = name(upper, self.upper) + name(lower, self.lower) + SKIPPED * skipped.count() as f32;
                let upper_length = (distances[lower] - distances[upper]) / total;
                choices.push(Choice { upper, lower, end: None, score: names + ABSENT + LENGTH * upper_length });
                for end in lower + 1..bones.len() {
                    let lower_length = (distances[end] - distances[lower]) / total;
                    let imbalance = (upper_length.max(SAME_JOINT) / lower_length.max(SAME_JOINT)).ln().powi(2);
                    let shape = LENGTH * (upper_length + lower_length) + (IMBALANCE * imbalance).max(2.0 * MISNAMED);
                    choices.push(Choice { upper, lower, end: Some(end), score: names + name(end, self.end) + shape });
                }
            }
        }
        choices
    }

    fn name_score(&self, evidence: &Evidence<'_>, bones: &[u32], index: usize, wanted: Part) -> f32 {
        let is_end = wanted == self.end;
        let part = evidence.part(bones[index]);
        let has = |bones: &[u32], part: Part| bones.iter().any(|&bone| evidence.part(bone) == Some(part));
        let (above, below) = (&bones[..index], &bones[index + 1..]);
        let score = match part {
            Some(part) if part == wanted => NAMED,
            // `Arm` is the upper half where a forearm follows, and `Leg` the lower half after a thigh.
            Some(part) if part == self.either && wanted == self.upper && has(below, self.lower) => {
                if has(above, self.either) || has(above, self.upper) { VAGUE + REPEATED } else { NAMED }
            }
            Some(part) if part == self.either && wanted == self.lower && has(above, self.upper) => {
                if has(above, self.either) || has(below, self.lower) { VAGUE + REPEATED } else { NAMED }
            }
            Some(part) if part == self.either && !is_end => VAGUE,
            // Rigs that name joints go from the shoulder to the elbow, and from the hip to the knee.
            Some(part) if part == self.root && wanted == self.upper && !has(below, self.root) => {
                match (has(below, self.upper), has(below, self.either), has(below, self.lower)) {
                    (false, false, _) => NAMED,
                    (false, true, false) => 0.0,
                    _ => MISNAMED,
                }
            }
            // A rig with no hand or foot may mark where the limb ends with a tip.
            Some(Part::Helper) if is_end => 0.0,
            Some(part) if part == self.either => 0.0,
            Some(_) => MISNAMED,
            None => 0.0,
        };
        let is_repeated = part == Some(wanted) && has(above, wanted);
        score + if is_repeated { REPEATED } else { 0.0 }
    }
}
