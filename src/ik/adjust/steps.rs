//! The steps that take a pose to its goals, in order.

use glam::{FloatExt, Quat, Vec3};

use super::aim::{SmoothedDirection, look, point};
use super::goals::{Goal, Goals, TargetKind};
use super::limbs::{reach_arm, reach_leg};
use super::posed::PosedBody;
use crate::ik::fingers::{FingerInput, FingerRig};
use crate::ik::seat::SeatedPose;
use crate::ik::shape::volumes::BodyShape;
use crate::ik::spine::{MIN_SPINE_FRACTION, SpineChain};
use crate::skeleton::HumanBone::{Head, Hips};
use crate::skeleton::{HumanPose, Humanoid, Side};

/// The curls of a hand that points, from the thumb on: a fist with the index finger straight.
const POINTING_CURLS: [f32; 5] = [0.85, 0.0, 1.0, 1.0, 1.0];

/// What looking and pointing carry from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct AimState {
    look: SmoothedDirection,
    points: [SmoothedDirection; 2],
}

/// The parts of a model that adjusting its poses needs.
#[derive(Clone, Copy)]
pub(crate) struct PoseAdjuster<'a> {
    pub humanoid: &'a Humanoid,
    pub shape: &'a BodyShape,
    pub hands: &'a [FingerRig; 2],
}

impl PoseAdjuster<'_> {
    /// Moves `pose` toward all of `goals`. `dt` is the seconds by which looking and pointing advance.
    pub fn apply_goals(&self, goals: &Goals, state: &mut AimState, dt: f32, pose: &mut HumanPose) {
        let mut body = PosedBody::new(self.humanoid, self.shape, pose);
        let before = body;
        move_trunk(&mut body, goals);
        look(&mut body, goals.get(TargetKind::Look), &mut state.look, dt);

        let have_hips_moved = goals.get(TargetKind::Hips).or(goals.get(TargetKind::Head)).is_some();
        let has_chest_moved = have_hips_moved || goals.get(TargetKind::Look).is_some();
        for side in Side::BOTH {
            let goal = |left: TargetKind| goals.get(left.for_side(side));
            if have_hips_moved {
                // Put the foot back where it was before the hips moved.
                let [_, _, foot, _] = side.leg();
                reach_leg(&mut body, side, Some(Goal::at(&before.joint(foot), 1.0)), None);
            }
            reach_leg(&mut body, side, goal(TargetKind::LeftFoot), goal(TargetKind::LeftKnee));
            if has_chest_moved && goals.holds_hands[side as usize] {
                reach_arm(&mut body, side, Some(Goal::at(&before.palm(side), 1.0)), None);
            }
            reach_arm(&mut body, side, goal(TargetKind::LeftHand), goal(TargetKind::LeftElbow));
            let weight = point(&mut body, side, goal(TargetKind::LeftPoint), &mut state.points[side as usize], dt);
            self.point_finger(side, weight, pose);
        }
        body.write(pose);
    }

    /// Seats a body that no tracked head drives.
    pub fn sit(&self, seated: &SeatedPose, pose: &mut HumanPose) {
        let mut body = PosedBody::new(self.humanoid, self.shape, pose);
        body.move_rigidly(seated.view_offset.transform_point(body.hips).with_y(body.hips.y), seated.view_offset.quat());
        body.write(pose);
        let mut goals = Goals::default();
        goals.set(TargetKind::Hips, Goal::at(&seated.hips, seated.weight));
        for (side, foot) in Side::BOTH.into_iter().zip(&seated.feet) {
            goals.set(TargetKind::LeftFoot.for_side(side), Goal::at(foot, seated.weight));
        }
        self.apply_goals(&goals, &mut AimState::default(), 0.0, pose);
    }

    /// For each kind, the goal that `pose` already meets. It is `None` unless the kind is a hand, a foot or the hips.
    pub fn effectors<const N: usize>(&self, kinds: [TargetKind; N], pose: &HumanPose) -> [Option<Goal>; N] {
        let body = PosedBody::new(self.humanoid, self.shape, pose);
        kinds.map(|kind| Some(Goal::at(&body.effector(kind)?, 1.0)))
    }

    /// Blends a hand's fingers toward pointing, by `weight`.
    fn point_finger(&self, side: Side, weight: f32, pose: &mut HumanPose) {
        if weight == 0.0 {
            return;
        }
        let mut pointing = *pose;
        self.hands[side as usize].pose(&FingerInput::Curls(POINTING_CURLS), 0.0, true, self.humanoid, &mut pointing);
        for bone in (0..POINTING_CURLS.len()).flat_map(|finger| side.finger(finger)) {
            pose.rotations[bone] = pose.rotations[bone].slerp(pointing.rotations[bone], weight);
        }
    }
}

/// Moves the hips and then the head toward their goals.
///
/// A fade blends rotations and not the goal's position, since a straight spine bends fastest in the first centimetre
/// that its ends come closer.
fn move_trunk(body: &mut PosedBody<'_>, goals: &Goals) {
    let hips = goals.get(TargetKind::Hips);
    if let Some(hips) = hips {
        let before = *body;
        body.move_rigidly(
            body.hips.lerp(hips.position, hips.position_weight),
            hips.correction_from(body.rotations[Hips]),
        );
        if goals.holds_head {
            reach_head(body, &Goal::at(&before.joint(Head), 1.0), MIN_SPINE_FRACTION);
        }
        body.fade_from(&before, hips.fade);
    }
    if let Some(head) = goals.get(TargetKind::Head) {
        let before = *body;
        let hips_weight = hips.map_or(0.0, |hips| hips.faded().position_weight);
        let head_error = reach_head(body, &head, 1.0.lerp(MIN_SPINE_FRACTION, hips_weight));
        body.move_rigidly(body.hips + head_error * (1.0 - hips_weight), Quat::IDENTITY);
        body.fade_from(&before, head.fade);
    }
}

/// Bends the spine toward the head's goal, keeping at least `min_fraction` of its chord. Returns the remaining offset
/// from the head to the goal.
fn reach_head(body: &mut PosedBody<'_>, goal: &Goal, min_fraction: f32) -> Vec3 {
    let spine = SpineChain::new(body.humanoid, 0.0);
    let chest = body.rotations[body.chest()];
    let target = body.position(Head).lerp(goal.position, goal.position_weight);
    let chord = target - body.stretch.spine - body.position(spine.base());
    spine.bend(chord, chord.length(), min_fraction, &mut body.rotations);
    body.carry_arms(chest);
    body.rotate(&[Head], goal.correction_from(body.rotations[Head]));
    target - body.position(Head)
}
