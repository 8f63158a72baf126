//! Finds a hand's fingers, by name or by number, and leaves out the bones that lie in its palm.

use super::evidence::Evidence;
use super::names::BodyPart;
use crate::skeleton::Side;

const FINGERS: usize = 5;
const BONES_PER_FINGER: usize = 3;
/// A thumb starts nearer to the wrist than this fraction of the next finger's distance.
const MAX_THUMB_DISTANCE: f32 = 0.7;

/// Each finger's bones from the knuckle outward, with the thumb first. A missing finger has an empty list.
pub(super) fn find(evidence: &Evidence<'_>, side: Side, hand: u32) -> [Vec<u32>; FINGERS] {
    let mut fingers =
        std::array::from_fn(|finger| evidence.best_chain(Some(side), &[BodyPart::Finger(finger)], Some(hand)));
    if fingers[1..].iter().all(Vec::is_empty) {
        add_numbered_fingers(evidence, side, hand, &mut fingers);
    }
    for bones in &mut fingers[1..] {
        bones.retain(|&bone| !evidence.labels[bone as usize].is_in_palm);
        // Four bones either start in the palm or end with a tip. A bone in the palm starts nearer to the wrist than to
        // the next joint, and a knuckle does not.
        if let [first, second, _, _, ..] = bones[..]
            && evidence.distance(hand, first) < evidence.distance(first, second)
        {
            bones.remove(0);
        }
    }
    for bones in &mut fingers {
        bones.truncate(BONES_PER_FINGER);
    }
    fingers
}

/// Finds fingers that are only numbered, such as Biped's `Finger0` and `Finger1`. Their names sort from the thumb on.
fn add_numbered_fingers(evidence: &Evidence<'_>, side: Side, hand: u32, fingers: &mut [Vec<u32>; FINGERS]) {
    let hierarchy = evidence.hierarchy;
    let is_finger = |bone: u32| evidence.has_label(bone, Some(side), &[BodyPart::AnyFinger]);
    let is_finger_root = |&bone: &u32| is_finger(bone) && !hierarchy.parent(bone).is_some_and(is_finger);
    let mut roots: Vec<u32> = hierarchy.subtree(hand).filter(is_finger_root).take(FINGERS).collect();
    roots.sort_by_key(|&bone| &hierarchy.bones[bone as usize].name);
    let starts_with_thumb = match roots[..] {
        _ if !fingers[0].is_empty() => false,
        [_, _, _, _, _] => true,
        [first, second, ..] => evidence.distance(hand, first) < MAX_THUMB_DISTANCE * evidence.distance(hand, second),
        _ => false,
    };
    let first_finger = if starts_with_thumb { 0 } else { 1 };
    for (bones, root) in fingers[first_finger..].iter_mut().zip(roots) {
        *bones = evidence.longest_path(root).filter(|&bone| is_finger(bone)).collect();
    }
}
