//! Finding a hand's fingers, by name or by number, without the bones that lie in its palm.

use super::evidence::Evidence;
use super::names::Part;
use crate::skeleton::Side;

const FINGERS: usize = 5;
const BONES: usize = 3;
/// A thumb starts nearer to the wrist than this fraction of the next finger's distance.
const THUMB_DISTANCE: f32 = 0.7;

/// Each finger's bones, from the thumb on. One that is missing has none.
pub(super) fn find(evidence: &Evidence<'_>, side: Side, hand: u32) -> [Vec<u32>; FINGERS] {
    let mut fingers = std::array::from_fn(|finger| evidence.chain(Some(side), &[Part::Finger(finger)], Some(hand)));
    if fingers[1..].iter().all(Vec::is_empty) {
        add_numbered(evidence, side, hand, &mut fingers);
    }
    for bones in &mut fingers[1..] {
        bones.retain(|&bone| !evidence.labels[bone as usize].is_in_palm);
        // A knuckle is further from the wrist than from the next joint. Four bones may also end with a tip.
        if let [first, second, _, _, ..] = bones[..]
            && evidence.distance(hand, first) < evidence.distance(first, second)
        {
            bones.remove(0);
        }
    }
    for bones in &mut fingers {
        bones.truncate(BONES);
    }
    fingers
}

/// Such as Biped's `Finger0`, `Finger01` and `Finger1`. Their names sort from the thumb on.
fn add_numbered(evidence: &Evidence<'_>, side: Side, hand: u32, fingers: &mut [Vec<u32>; FINGERS]) {
    let hierarchy = evidence.hierarchy;
    let is_finger = |bone: u32| evidence.is(bone, Some(side), &[Part::AnyFinger]);
    let is_first = |&bone: &u32| is_finger(bone) && !hierarchy.parent(bone).is_some_and(is_finger);
    let mut firsts: Vec<u32> = hierarchy.subtree(hand).filter(is_first).take(FINGERS).collect();
    firsts.sort_by_key(|&bone| &hierarchy.bones[bone as usize].name);
    let starts_with_thumb = match firsts[..] {
        _ if !fingers[0].is_empty() => false,
        [_, _, _, _, _] => true,
        [first, second, ..] => evidence.distance(hand, first) < THUMB_DISTANCE * evidence.distance(hand, second),
        _ => false,
    };
    for (bones, first) in fingers.iter_mut().skip(usize::from(!starts_with_thumb)).zip(firsts) {
        *bones = evidence.longest_run(first).filter(|&bone| is_finger(bone)).collect();
    }
}
