//! Finding the hips, spine, neck, head and face, once the limbs are known.

use super::evidence::Evidence;
use super::names::Part;
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::{HumanoidMap, Side};

/// `None` if there is no head, or no hips.
pub(super) fn find(evidence: &Evidence<'_>, map: &mut HumanoidMap) -> Option<()> {
    let hierarchy = evidence.hierarchy;
    let named = evidence.chain(None, &[Part::Hips, Part::Spine, Part::Neck, Part::Head], None);
    let found = |bones: &[HumanBone]| bones.iter().filter_map(|&bone| map.get(bone)).collect::<Vec<_>>();
    let arms = found(&[LeftHand, RightHand, LeftLowerArm, RightLowerArm]);
    let thighs = found(&[LeftUpperLeg, RightUpperLeg]);
    let carries = |bone: u32, limbs: &[u32]| limbs.iter().all(|&limb| hierarchy.is_below(limb, bone));
    let first = |chain: &[u32], part| chain.iter().position(|&bone| evidence.part(bone) == Some(part));

    // Rigify numbers its spine all the way up, and some rigs end with a second neck joint.
    let unnamed_head = named.last().copied().filter(|&last| !arms.is_empty() && !carries(last, &arms));
    let head = first(&named, Part::Head).map(|index| named[index]).or(unnamed_head)?;
    let mut trunk: Vec<u32> = hierarchy.ancestors(head).collect();
    let fork = trunk.iter().position(|&bone| !thighs.is_empty() && carries(bone, &thighs));
    let named_hips = trunk.iter().position(|&bone| evidence.is(bone, None, &[Part::Hips]) && carries(bone, &thighs));
    let hips = named_hips.or(fork).or_else(|| trunk.iter().rposition(|bone| named.contains(bone)))?;
    map.0[Hips] = Some(trunk[hips]);
    map.0[Head] = Some(head);
    trunk.truncate(fork.map_or(hips, |fork| fork.min(hips)));
    trunk.reverse();

    let above_arms = trunk.iter().position(|&bone| !arms.is_empty() && !carries(bone, &arms));
    let neck = first(&trunk, Part::Neck).or(above_arms).unwrap_or(trunk.len());
    map.0[Neck] = trunk.get(neck).copied();
    // The chest carries the arms.
    trunk.truncate(above_arms.filter(|&count| count > 0).map_or(neck, |count| count.min(neck)));
    // A bone with another name is part of the spine only if it carries skin, or if nothing else is.
    if trunk.iter().any(|bone| named.contains(bone)) {
        trunk.retain(|&bone| named.contains(&bone) || (evidence.is_skinned(bone) && evidence.part(bone).is_none()));
    }
    let picks = match trunk.len() {
        count @ 0..=3 => (0..count).collect(),
        count => vec![0, count / 2, count - 1],
    };
    for (human, pick) in [Spine, Chest, UpperChest].into_iter().zip(picks) {
        map.0[human] = Some(trunk[pick]);
    }

    map.0[Jaw] = evidence.chain(None, &[Part::Jaw], Some(head)).first().copied();
    for side in Side::BOTH {
        map.0[side.eye()] = evidence.chain(Some(side), &[Part::Eye], Some(head)).first().copied();
    }
    Some(())
}
