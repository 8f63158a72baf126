//! Finds the hips, spine, neck, head and face, once the limbs are known.
//!
//! The trunk is the path from the head up to the root. Names say which of its bones is which, and where they do not,
//! the bones at which the legs and the arms branch off do.

use super::evidence::Evidence;
use super::names::BodyPart;
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::{HumanoidMap, Side};

/// Adds the trunk and the face to a map that has the limbs. `None` if no head or no hips are found.
pub(super) fn find(evidence: &Evidence<'_>, map: &mut HumanoidMap) -> Option<()> {
    let hierarchy = evidence.hierarchy;
    let named = evidence.best_chain(None, &[BodyPart::Hips, BodyPart::Spine, BodyPart::Neck, BodyPart::Head], None);
    let mapped = |bones: &[HumanBone]| bones.iter().filter_map(|&bone| map.get(bone)).collect::<Vec<_>>();
    let arms = mapped(&[LeftHand, RightHand, LeftLowerArm, RightLowerArm]);
    let thighs = mapped(&[LeftUpperLeg, RightUpperLeg]);
    let carries_all = |bone: u32, limbs: &[u32]| limbs.iter().all(|&limb| hierarchy.is_below(limb, bone));
    let is_beyond_arms = |bone: u32| !arms.is_empty() && !carries_all(bone, &arms);

    // With no bone named as the head, the last named one will do if it is beyond the arms. Rigify numbers its spine all
    // the way up, and some rigs end with a second neck joint.
    let named_head = named.iter().copied().find(|&bone| evidence.part(bone) == Some(BodyPart::Head));
    let head = named_head.or(named.last().copied().filter(|&last| is_beyond_arms(last)))?;

    // Here the trunk runs from the head's parent to the root.
    let mut trunk: Vec<u32> = hierarchy.ancestors(head).collect();
    let leg_fork = trunk.iter().position(|&bone| !thighs.is_empty() && carries_all(bone, &thighs));
    let is_named_hips = |&bone: &u32| evidence.has_label(bone, None, &[BodyPart::Hips]) && carries_all(bone, &thighs);
    let named_hips = trunk.iter().position(is_named_hips);
    let hips = named_hips.or(leg_fork).or_else(|| trunk.iter().rposition(|bone| named.contains(bone)))?;
    map.0[Hips] = Some(trunk[hips]);
    map.0[Head] = Some(head);

    // From here on it runs the other way, from just above the hips and the legs to the head's parent.
    trunk.truncate(leg_fork.map_or(hips, |fork| fork.min(hips)));
    trunk.reverse();
    let beyond_arms = trunk.iter().position(|&bone| is_beyond_arms(bone));
    let named_neck = trunk.iter().position(|&bone| evidence.part(bone) == Some(BodyPart::Neck));
    let neck = named_neck.or(beyond_arms).unwrap_or(trunk.len());
    map.0[Neck] = trunk.get(neck).copied();

    // The spine ends below the neck, with the last bone that carries the arms.
    let spine_length = match beyond_arms {
        Some(count) if count > 0 => count.min(neck),
        _ => neck,
    };
    trunk.truncate(spine_length);
    map_spine(evidence, trunk, &named, map);
    map_face(evidence, head, map);
    Some(())
}

/// Picks the spine, the chest and the upper chest from `bones`, which run upward. `named` are those with a trunk's
/// names.
fn map_spine(evidence: &Evidence<'_>, mut bones: Vec<u32>, named: &[u32], map: &mut HumanoidMap) {
    // If any bone has a trunk's name, the others count only if they carry skin and are not named as something else.
    if bones.iter().any(|bone| named.contains(bone)) {
        bones.retain(|&bone| named.contains(&bone) || (evidence.is_skinned(bone) && evidence.part(bone).is_none()));
    }
    let picks = match bones.len() {
        count @ 0..=3 => (0..count).collect(),
        count => vec![0, count / 2, count - 1],
    };
    for (human, pick) in [Spine, Chest, UpperChest].into_iter().zip(picks) {
        map.0[human] = Some(bones[pick]);
    }
}

fn map_face(evidence: &Evidence<'_>, head: u32, map: &mut HumanoidMap) {
    map.0[Jaw] = evidence.find_below(head, None, BodyPart::Jaw);
    for side in Side::BOTH {
        map.0[side.eye()] = evidence.find_below(head, Some(side), BodyPart::Eye);
    }
}
