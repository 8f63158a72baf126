//! Two-bone IK that starts from how a limb is bent already.

use glam::{FloatExt, Quat, Vec3};

use super::goals::Goal;
use super::posed::PosedBody;
use crate::ik::arm::{EASY_REACH, MIDDLE_TWIST, SHRUG_ONSET, forearm_twist, shrug_rotation};
use crate::ik::limb::{ARM, LEG, LimbKind, softened};
use crate::ik::two_bone;
use crate::math::{Ramp, TINY, angle_about, frame, perpendicular, soft_positive, swing_twist};
use crate::skeleton::{HumanBone, Side};

/// By how far a middle joint is off its limb's line, in lengths of the limb. That says little about a straight limb's
/// pole, so the upper bone's own hinge counts for this much.
const IS_STRAIGHT: Ramp = Ramp(0.2, 0.04);
const OWN_HINGE_WEIGHT: f32 = 0.15;
/// By the cosine between a limb's old line and its new one. It keeps its swivel near by, and takes the natural one far off.
const KEEPS_SWIVEL: Ramp = Ramp(0.2, 0.9);
/// The least fraction of its length to which a limb folds.
const LEAST_REACH: f32 = 0.15;
/// A hand that goes with its forearm moves its palm as the arm bends, so the arm is solved so many times.
const PALM_ITERATIONS: usize = 5;

struct Limb {
    kind: &'static LimbKind,
    side: Side,
    /// The upper bone, the lower bone, and the hand or foot.
    bones: [HumanBone; 3],
    /// The rotation of the bone that it hangs from.
    trunk: Quat,
}

impl Limb {
    /// Brings its end to `target`, with its middle joint toward a goal for that. The end turns with the lower bone.
    fn bend(&self, body: &mut PosedBody<'_>, target: Vec3, middle_goal: Option<Goal>) {
        let ([upper, lower, tip], [root, middle, end]) = (self.bones, self.bones.map(|bone| body.position(bone)));
        let lengths = [middle.distance(root), end.distance(middle)];
        let length = (lengths[0] + lengths[1]).max(TINY);

        let old_axis = (end - root).normalize_or(Vec3::NEG_Y);
        let off_line = (middle - root).reject_from_normalized(old_axis) / length;
        let own_pole = old_axis.cross(body.rotations[upper] * self.kind.rest_hinge(body.humanoid.offset(lower)));
        let old_pole =
            perpendicular(old_axis, off_line + own_pole * OWN_HINGE_WEIGHT * IS_STRAIGHT.at(off_line.length()));

        let axis = (target - root).normalize_or(old_axis);
        let natural = |axis: Vec3| self.kind.natural_pole(self.side, self.trunk, axis);
        let swivel = angle_about(old_axis, natural(old_axis), old_pole) * KEEPS_SWIVEL.at(axis.dot(old_axis));
        let mut pole = Quat::from_axis_angle(axis, swivel) * natural(axis);
        if let Some(goal) = middle_goal.map(Goal::faded) {
            pole = Quat::from_axis_angle(axis, angle_about(axis, pole, goal.position - root) * goal.position_weight)
                * pole;
        }

        // It eases into being straight, but may stay as straight and as folded as it was.
        let (reach, old_reach) = (target.distance(root) / length, end.distance(root) / length);
        let reach = softened(reach, self.kind.softness).max(reach.max(LEAST_REACH).min(old_reach));
        let bend = two_bone::bend(lengths, axis * reach * length, pole);
        let rotation = |old: Vec3, new: Vec3| frame(new, bend.hinge) * frame(old, old_pole.cross(old_axis)).inverse();
        body.rotate(&[upper], rotation(middle - root, bend.middle));
        body.rotate(&[lower, tip], rotation(end - middle, bend.end - bend.middle));
    }
}

/// `foot` is for the ankle. A leg fades by where its foot is, which keeps that above the floor.
pub(super) fn reach_leg(body: &mut PosedBody<'_>, side: Side, foot: Option<Goal>, knee: Option<Goal>) {
    let [upper, lower, ankle, toes] = side.leg();
    if (foot.is_none() && knee.is_none()) || !body.has(&[upper, lower, ankle]) {
        return;
    }
    let (start, kept) = (body.position(ankle), body.rotations[ankle]);
    let foot = foot.map(Goal::faded);
    let limb = Limb { kind: &LEG, side, bones: [upper, lower, ankle], trunk: body.rotations[HumanBone::Hips] };
    limb.bend(body, foot.map_or(start, |goal| start.lerp(goal.position, goal.position_weight)), knee);
    body.rotations[ankle] = kept;
    body.rotate(&[ankle, toes], foot.map_or(Quat::IDENTITY, |goal| goal.turn_from(kept)));
}

/// `hand` is for the palm's socket. An arm fades by its joints' angles, so that the hand swings round the shoulder and not through it.
pub(super) fn reach_arm(body: &mut PosedBody<'_>, side: Side, hand: Option<Goal>, elbow: Option<Goal>) {
    let (bones @ [_, upper, lower, wrist], before) = (side.arm(), *body);
    if (hand.is_none() && elbow.is_none()) || !body.has(&[upper, lower, wrist]) {
        return;
    }
    let palm = before.palm(side);
    let goal = hand.unwrap_or(Goal::at(&palm, 1.0));
    let (target, lever) =
        (palm.position().lerp(goal.position, goal.position_weight), body.shape.arms[side as usize].palm);
    let limb = Limb { kind: &ARM, side, bones: [upper, lower, wrist], trunk: body.rotations[body.chest()] };

    let mut rotation = goal.turn_from(palm.quat()) * palm.quat();
    for _ in 0..if goal.rotation_weight == 1.0 { 1 } else { PALM_ITERATIONS } {
        *body = before;
        help_reach(body, side, target - rotation * lever);
        limb.bend(body, target - rotation * lever, elbow);
        rotation = goal.turn_from(body.rotations[wrist]) * body.rotations[wrist];
    }
    body.rotations[wrist] = rotation;
    share_twist(body, side, goal.rotation_weight);

    let (solved, mut parent) = (body.rotations, body.chest());
    for bone in bones {
        let [from, to] = [&before.rotations, &solved].map(|rotations| rotations[parent].inverse() * rotations[bone]);
        body.rotations[bone] = body.rotations[parent] * from.slerp(to, goal.fade);
        parent = bone;
    }
    if body.humanoid.is_hand_free(side) {
        let position = palm.position().lerp(target, goal.fade);
        body.stretch.free_hands[side as usize] = Some(position - body.rotations[wrist] * lever);
    }
}

/// Turns the shoulder toward a wrist that is further out of reach than the last was.
fn help_reach(body: &mut PosedBody<'_>, side: Side, wrist: Vec3) {
    let ([collar, upper, _, hand], index) = (side.arm(), side as usize);
    if !body.has(&[collar]) {
        return;
    }
    let (shoulder, length) = (body.position(upper), body.humanoid.arm_length(side) * (1.0 + body.stretch.arms[index]));
    let excess = |wrist: Vec3| soft_positive(wrist.distance(shoulder) / length.max(TINY) - EASY_REACH, SHRUG_ONSET);
    let distance = (excess(wrist) - excess(body.position(hand))).max(0.0) * length;
    let bone = body.rotations[collar] * body.humanoid.offset(upper);
    body.rotate(&[collar], shrug_rotation(bone, wrist - shoulder, distance));
}

/// Gives the forearm its part of the wrist's twist, in place of the twist that it had.
fn share_twist(body: &mut PosedBody<'_>, side: Side, weight: f32) {
    let [_, upper, lower, hand] = side.arm();
    let axis = body.humanoid.offset(hand).normalize_or(Vec3::X);
    let old_twist = swing_twist(body.rotations[upper].inverse() * body.rotations[lower], axis).1;
    let untwisted = body.rotations[lower] * Quat::from_axis_angle(axis, -old_twist);
    let twist = forearm_twist(untwisted.inverse() * body.rotations[hand], axis, MIDDLE_TWIST * side.sign());
    body.rotations[lower] = untwisted * Quat::from_axis_angle(axis, old_twist.lerp(twist, weight));
}
