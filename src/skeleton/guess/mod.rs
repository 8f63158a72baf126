//! Finds the humanoid in a rig that declares none, by its names, its tree, its proportions and which bones carry skin.
//!
//! Each bone first gets a label: from its name (`names`), or if that finds no humanoid, from the rig's shape (`shape`).
//! The labels then guide the search for the limbs (`limb`, `fingers`), and the limbs that for the trunk (`trunk`).

mod evidence;
mod fingers;
mod limb;
mod names;
mod shape;
mod trunk;

use self::evidence::Evidence;
use self::limb::{ARM, LEG};
use self::names::BodyPart;
use super::HumanBone::*;
use super::{Hierarchy, HumanBone, HumanoidMap, Side};

/// A left and a right limb are doubted if one's upper half is shorter than this fraction of the other's.
const MIN_LIMB_RATIO: f32 = 0.75;

/// A guessed humanoid map.
#[derive(Default)]
pub(crate) struct HumanoidGuess {
    /// Empty unless hips, a head and a pair of arms or legs were found.
    pub map: HumanoidMap,
    /// Reasons why the map may be wrong, each worded as the end of a sentence.
    pub doubts: Vec<String>,
}

impl HumanoidGuess {
    /// Guesses the map of a rig, which may be in any pose, and may be an animal.
    ///
    /// `carries_skin` says for each bone whether it moves a vertex, or is empty if that is not known.
    pub fn new(hierarchy: &Hierarchy, carries_skin: &[bool]) -> Self {
        let evidence = Evidence::new(hierarchy, names::labels(hierarchy), carries_skin);
        Self::from_labels(&evidence).or_else(|| Self::from_shape(evidence)).unwrap_or_default()
    }

    fn from_shape(mut evidence: Evidence<'_>) -> Option<Self> {
        evidence.labels = shape::labels(&evidence)?;
        let map = Self::from_labels(&evidence)?.map;
        let doubts = vec!["the bones' names are not known, so it goes by their shape alone".to_owned()];
        Some(Self { map, doubts })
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
        guess.doubt_missing_bones();
        guess.doubt_unequal_limbs(evidence);
        guess.doubt_stray_skin(evidence);
        Some(guess)
    }

    fn find_arm(&mut self, evidence: &Evidence<'_>, side: Side) {
        let Some(arm) = ARM.find(evidence, side) else { return };
        self.map_limb(side.arm(), [arm.root, arm.upper, arm.lower, arm.end]);
        if !arm.is_confident {
            let [_, upper_arm, ..] = side.arm();
            self.doubt_choice_of(upper_arm);
        }
        let Some(hand) = arm.end else { return };
        for (finger, bones) in fingers::find(evidence, side, hand).into_iter().enumerate() {
            for (human, bone) in side.finger(finger).into_iter().zip(bones) {
                self.map.0[human] = Some(bone);
            }
        }
    }

    fn find_leg(&mut self, evidence: &Evidence<'_>, side: Side) {
        let Some(leg) = LEG.find(evidence, side).filter(|leg| leg.upper.is_some()) else { return };
        let named_toes = leg.end.and_then(|foot| evidence.find_below(foot, Some(side), BodyPart::Toes));
        self.map_limb(side.leg(), [leg.upper, leg.lower, leg.end, named_toes.or(leg.after_end)]);
        if !leg.is_confident {
            let [thigh, ..] = side.leg();
            self.doubt_choice_of(thigh);
        }
    }

    fn map_limb(&mut self, humans: [HumanBone; 4], bones: [Option<u32>; 4]) {
        for (human, bone) in humans.into_iter().zip(bones) {
            self.map.0[human] = bone;
        }
    }

    fn doubt_choice_of(&mut self, human: HumanBone) {
        self.doubts.push(format!("another bone could be {}", human.name()));
    }

    /// Notes the bones that a body with these limbs should have. A half-body avatar needs only hands.
    fn doubt_missing_bones(&mut self) {
        let map = &self.map;
        let has_legs = map.has(LeftUpperLeg) || map.has(RightUpperLeg);
        let has_arms = map.has(LeftUpperArm) || map.has(RightUpperArm);
        let mut missing = Vec::new();
        for side in Side::BOTH {
            let [_, upper_arm, _, hand] = side.arm();
            let [thigh, _, foot, _] = side.leg();
            let expectations = [(upper_arm, has_arms), (hand, true), (thigh, has_arms || has_legs), (foot, has_legs)];
            for (bone, is_expected) in expectations {
                if is_expected && !map.has(bone) {
                    missing.push(bone.name());
                }
            }
        }
        if !missing.is_empty() {
            self.doubts.push(format!("no bone was found for {}", missing.join(", ")));
        }
    }

    fn doubt_unequal_limbs(&mut self, evidence: &Evidence<'_>) {
        let map = &self.map;
        let length = |from: HumanBone, to: HumanBone| Some(evidence.distance(map.get(from)?, map.get(to)?));
        let pairs = [
            [LeftUpperArm, LeftLowerArm, RightUpperArm, RightLowerArm],
            [LeftUpperLeg, LeftLowerLeg, RightUpperLeg, RightLowerLeg],
        ];
        for [left, left_end, right, right_end] in pairs {
            let lengths = length(left, left_end).zip(length(right, right_end));
            if lengths.is_some_and(|(a, b)| a.min(b) < MIN_LIMB_RATIO * a.max(b)) {
                self.doubts.push(format!("{} and {} differ in length", left.name(), right.name()));
            }
        }
    }

    /// Notes a limb's skinned bone that hangs from elsewhere, as in a control rig. Its skin will not follow the limb.
    fn doubt_stray_skin(&mut self, evidence: &Evidence<'_>) {
        let is_stray = |&bone: &u32| {
            let is_limb_part = matches!(
                evidence.part(bone),
                Some(BodyPart::Forearm | BodyPart::Hand | BodyPart::Shin | BodyPart::Foot)
            );
            is_limb_part && evidence.is_skinned(bone) && !is_in_mapped_limb(&self.map, evidence.hierarchy, bone)
        };
        if let Some(bone) = evidence.hierarchy.parents_first().find(is_stray) {
            let name = &evidence.hierarchy.bones[bone as usize].name;
            self.doubts.push(format!("{name:?} carries skin but hangs from no limb"));
        }
    }
}

fn is_in_mapped_limb(map: &HumanoidMap, hierarchy: &Hierarchy, bone: u32) -> bool {
    let limbs = [LeftUpperArm, RightUpperArm, LeftUpperLeg, RightUpperLeg, LeftHand, RightHand];
    limbs.into_iter().filter_map(|limb| map.get(limb)).any(|limb| hierarchy.is_in_subtree(bone, limb))
}
