//! A whole body from a head and any of hands, hips and feet.

use glam::{Quat, Vec3};

use super::{TrackerRole, TrackingFrame};
use crate::skeleton::{HumanBone, HumanPose, Humanoid, PerBone, Side};

/// A body while it is being solved, from the hips outward.
pub(super) struct Body<'a> {
    pub humanoid: &'a Humanoid,
    pub hips: Vec3,
    /// Each bone's turn away from the T-pose, in model space.
    pub turns: PerBone<Quat>,
}

impl Body<'_> {
    pub fn position(&self, bone: HumanBone) -> Vec3 {
        self.humanoid.position(self.hips, &self.turns, bone)
    }

    pub fn has(&self, bones: &[HumanBone]) -> bool {
        bones.iter().all(|&bone| self.humanoid.present[bone])
    }
}

/// Poses trunk and limbs, and leaves the face and fingers as they are. Without a head it changes nothing.
///
/// The trackers are usable, in model space and metres. The head always reaches its own.
pub(crate) fn solve_body(humanoid: &Humanoid, tracking: &TrackingFrame, pose: &mut HumanPose) {
    use HumanBone::*;
    let Some(head) = tracking.get(TrackerRole::Head) else { return };
    let mut body = Body { humanoid, hips: Vec3::ZERO, turns: PerBone::default() };
    let stance = body.solve_torso(&head, tracking.get(TrackerRole::Hips));
    for side in Side::BOTH {
        let hand = tracking.get(TrackerRole::hand(side));
        body.solve_arm(side, hand);
        body.solve_leg(side, tracking.get(TrackerRole::foot(side)), &stance);
        pose.free_hands[side as usize] = hand.map(|hand| hand.point());
    }
    pose.hips = body.hips;
    for &bone in HumanBone::ALL.iter().filter(|bone| !bone.is_finger() && !matches!(bone, LeftEye | RightEye | Jaw)) {
        let parent = bone.parent().map_or(Quat::IDENTITY, |parent| body.turns[parent]);
        pose.rotations[bone] = (parent.inverse() * body.turns[bone]).normalize();
    }
}
