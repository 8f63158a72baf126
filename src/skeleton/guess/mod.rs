//! Finds the humanoid in a rig that declares none, by its names, its tree, its proportions and which bones carry skin.

mod evidence;
mod fingers;
mod limb;
mod names;
mod shape;
mod trunk;

use self::evidence::Evidence;
use self::limb::{ARM, LEG};
use self::names::Part;
use super::HumanBone::*;
use super::{Hierarchy, HumanBone, HumanoidMap, Side};

/// Two limbs of one kind are a pair if one is at least this fraction of the other.
const LEAST_LIMB_RATIO: f32 = 0.75;

#[derive(Default)]
pub(crate) struct Guess {
    /// Empty unless hips, a head and two of a kind of limb were found.
    pub map: HumanoidMap,
    /// Why it may be wrong, each as the end of a sentence.
    pub doubts: Vec<String>,
}

impl Guess {
    /// `carries_skin` has an entry for each bone, or is empty. The rig may be in any pose, and may be an animal.
    pub fn new(hierarchy: &Hierarchy, carries_skin: &[bool]) -> Self {
        let mut evidence = Evidence::new(hierarchy, names::labels(hierarchy), carries_skin);
        Self::from_labels(&evidence).unwrap_or_else(|| {
            let by_shape = shape::labels(&evidence).and_then(|labels| {
                evidence.labels = labels;
                Self::from_labels(&evidence)
            });
            let doubts = vec!["the bones' names are not known, so it goes by their shape alone".to_owned()];
            by_shape.map(|guess| Self { doubts, ..guess }).unwrap_or_default()
        })
    }

    fn from_labels(evidence: &Evidence<'_>) -> Option<Self> {
        let mut guess = Self::default();
        for side in Side::BOTH {
            guess.find_arm(evidence, side);
            guess.find_leg(evidence, side);
        }
        let pairs = [(LeftHand, RightHand), (LeftLowerArm, RightLowerArm), (LeftLowerLeg, RightLowerLeg)];
        if !pairs.into_iter().any(|(left, right)| guess.map.has(left) && guess.map.has(right)) {
            return None;
        }
        trunk::find(evidence, &mut guess.map)?;
        guess.check(evidence);
        Some(guess)
    }

    fn find_arm(&mut self, evidence: &Evidence<'_>, side: Side) {
        let Some(arm) = ARM.find(evidence, side) else { return };
        self.set_limb(side.arm(), [arm.root, arm.upper, arm.lower, arm.end], arm.is_sure, side.arm()[1]);
        for (finger, bones) in arm.end.into_iter().flat_map(|hand| fingers::find(evidence, side, hand)).enumerate() {
            for (human, bone) in side.finger(finger).into_iter().zip(bones) {
                self.map.0[human] = Some(bone);
            }
        }
    }

    fn find_leg(&mut self, evidence: &Evidence<'_>, side: Side) {
        let Some(leg) = LEG.find(evidence, side).filter(|leg| leg.upper.is_some()) else { return };
        let named_toes =
            leg.end.and_then(|foot| evidence.chain(Some(side), &[Part::Toes], Some(foot)).first().copied());
        self.set_limb(side.leg(), [leg.upper, leg.lower, leg.end, named_toes.or(leg.next)], leg.is_sure, side.leg()[0]);
    }

    fn set_limb(&mut self, humans: [HumanBone; 4], bones: [Option<u32>; 4], is_sure: bool, upper: HumanBone) {
        for (human, bone) in humans.into_iter().zip(bones) {
            self.map.0[human] = bone;
        }
        if !is_sure {
            self.doubts.push(format!("another bone could be {}", upper.name()));
        }
    }

    fn check(&mut self, evidence: &Evidence<'_>) {
        let map = self.map;
        let has_legs = map.has(LeftUpperLeg) || map.has(RightUpperLeg);
        let has_arms = map.has(LeftUpperArm) || map.has(RightUpperArm);
        let mut missing = Vec::new();
        for side in Side::BOTH {
            let ([_, upper_arm, _, hand], [thigh, _, foot, _]) = (side.arm(), side.leg());
            let expected = [(upper_arm, has_arms), (hand, true), (thigh, has_arms || has_legs), (foot, has_legs)];
            missing
                .extend(expected.into_iter().filter(|&(bone, is)| is && !map.has(bone)).map(|(bone, _)| bone.name()));
        }
        if !missing.is_empty() {
            self.doubts.push(format!("no bone was found for {}", missing.join(", ")));
        }

        let length = |from: HumanBone, to: HumanBone| Some(evidence.distance(map.get(from)?, map.get(to)?));
        let pairs = [
            [LeftUpperArm, LeftLowerArm, RightUpperArm, RightLowerArm],
            [LeftUpperLeg, LeftLowerLeg, RightUpperLeg, RightLowerLeg],
        ];
        for [left, left_end, right, right_end] in pairs {
            let lengths = length(left, left_end).zip(length(right, right_end));
            if lengths.is_some_and(|(a, b)| a.min(b) < LEAST_LIMB_RATIO * a.max(b)) {
                self.doubts.push(format!("{} and {} differ in length", left.name(), right.name()));
            }
        }

        // The skin of a limb whose bones hang from elsewhere, as in a control rig, will not follow it.
        let is_stray = |&bone: &u32| {
            let is_of_limb = matches!(evidence.part(bone), Some(Part::Forearm | Part::Hand | Part::Shin | Part::Foot));
            is_of_limb && evidence.is_skinned(bone) && !is_carried(&map, evidence.hierarchy, bone)
        };
        if let Some(bone) = evidence.hierarchy.parents_first().find(is_stray) {
            let name = &evidence.hierarchy.bones[bone as usize].name;
            self.doubts.push(format!("{name:?} carries skin but hangs from no limb"));
        }
    }
}

fn is_carried(map: &HumanoidMap, hierarchy: &Hierarchy, bone: u32) -> bool {
    let limbs = [LeftUpperArm, RightUpperArm, LeftUpperLeg, RightUpperLeg, LeftHand, RightHand];
    limbs.into_iter().filter_map(|limb| map.get(limb)).any(|limb| limb == bone || hierarchy.is_below(bone, limb))
}
