//! Two-bone IK that starts from a limb's present pose, so that a target that is already met changes nothing.
//!
//! The limb's swivel away from its natural pole is measured in the present pose, and used again about the new axis. The
//! bones are then rotated by the difference between the old bend and the new, which keeps their twist.

use glam::{FloatExt, Quat, Vec3};

use super::goals::Goal;
use super::posed::PosedBody;
use crate::ik::arm::{MIDDLE_TWIST, SHRUG_ONSET, SHRUG_START_REACH, forearm_twist, shrug_rotation};
use crate::ik::limb::{ARM, LEG, LimbKind, soften_reach};
use crate::ik::two_bone;
use crate::math::{MIN_LENGTH, Ramp, angle_about, perpendicular, rotation_from_y_z, soft_positive, swing_twist};
use crate::skeleton::{HumanBone, Side};

/// By the middle joint's distance from the limb's axis, in limb lengths: whether the limb is too straight for that
/// offset to give a pole.
const IS_STRAIGHT: Ramp = Ramp(0.2, 0.04);
/// The weight, in limb lengths, of the pole that the upper bone's rotation implies. It decides for a straight limb.
const BONE_HINGE_WEIGHT: f32 = 0.15;
/// By the cosine between the limb's old axis and its new one: the fraction of the swivel that is kept. Far from the old
/// pose, the natural pole is the better guess.
const KEEPS_SWIVEL: Ramp = Ramp(0.2, 0.9);
/// The least fraction of its length to which a limb folds, unless the pose had it folded further. It keeps the bones
/// from overlapping.
const MIN_REACH: f32 = 0.15;
/// The number of times that an arm is solved if its hand rotates with the forearm. The palm then moves as the arm
/// bends, so the wrist's target is found by fixed-point iteration.
const PALM_ITERATIONS: usize = 5;

/// One arm or leg of a finished pose.
struct PosedLimb {
    kind: &'static LimbKind,
    side: Side,
    /// The upper bone, the lower bone, and the hand or foot.
    bones: [HumanBone; 3],
    /// The rotation of the bone that the limb hangs from.
    trunk: Quat,
}

impl PosedLimb {
    /// Brings the limb's end to `target`, and swivels its middle joint toward `middle_goal`. The hand or foot rotates
    /// with the lower bone.
    fn bend(&self, body: &mut PosedBody<'_>, target: Vec3, middle_goal: Option<Goal>) {
        let [upper, lower, end_bone] = self.bones;
        let [root, middle, end] = self.bones.map(|bone| body.position(bone));
        let lengths = [middle.distance(root), end.distance(middle)];
        let length = (lengths[0] + lengths[1]).max(MIN_LENGTH);

        let old_axis = (end - root).normalize_or(Vec3::NEG_Y);
        let middle_offset = (middle - root).reject_from_normalized(old_axis) / length;
        let bone_pole = old_axis.cross(body.rotations[upper] * self.kind.rest_hinge(body.humanoid.offset(lower)));
        let old_pole = perpendicular(
            old_axis,
            middle_offset + bone_pole * BONE_HINGE_WEIGHT * IS_STRAIGHT.at(middle_offset.length()),
        );

        let axis = (target - root).normalize_or(old_axis);
        let natural = |axis: Vec3| self.kind.natural_pole(self.side, self.trunk, axis);
        let swivel = angle_about(old_axis, natural(old_axis), old_pole) * KEEPS_SWIVEL.at(axis.dot(old_axis));
        let mut pole = Quat::from_axis_angle(axis, swivel) * natural(axis);
        if let Some(goal) = middle_goal.map(Goal::faded) {
            let toward_goal = angle_about(axis, pole, goal.position - root) * goal.position_weight;
            pole = Quat::from_axis_angle(axis, toward_goal) * pole;
        }

        // The reach is softened and limited, but the limb may stay as straight or as folded as it was.
        let reach = target.distance(root) / length;
        let old_reach = end.distance(root) / length;
        let reach = soften_reach(reach, self.kind.softness).max(reach.max(MIN_REACH).min(old_reach));
        let bend = two_bone::bend(lengths, axis * reach * length, pole);
        let rotation = |old: Vec3, new: Vec3| {
            rotation_from_y_z(new, bend.hinge) * rotation_from_y_z(old, old_pole.cross(old_axis)).inverse()
        };
        body.rotate(&[upper], rotation(middle - root, bend.middle));
        body.rotate(&[lower, end_bone], rotation(end - middle, bend.end - bend.middle));
    }
}

/// Moves a leg toward goals for its ankle and its knee. A fade moves the ankle in a straight line, which keeps the foot
/// above the floor.
pub(super) fn reach_leg(body: &mut PosedBody<'_>, side: Side, foot: Option<Goal>, knee: Option<Goal>) {
    let [upper, lower, ankle, toes] = side.leg();
    if (foot.is_none() && knee.is_none()) || !body.has(&[upper, lower, ankle]) {
        return;
    }
    let start = body.position(ankle);
    let foot_rotation = body.rotations[ankle];
    let foot = foot.map(Goal::faded);
    let limb = PosedLimb { kind: &LEG, side, bones: [upper, lower, ankle], trunk: body.rotations[HumanBone::Hips] };
    let target = foot.map_or(start, |goal| start.lerp(goal.position, goal.position_weight));
    limb.bend(body, target, knee);
    body.rotations[ankle] = foot_rotation;
    body.rotate(&[ankle, toes], foot.map_or(Quat::IDENTITY, |goal| goal.correction_from(foot_rotation)));
}

/// Moves an arm toward goals for its palm's socket and its elbow. A fade blends the joints' rotations, so that the hand
/// swings round the shoulder and not through it.
pub(super) fn reach_arm(body: &mut PosedBody<'_>, side: Side, hand: Option<Goal>, elbow: Option<Goal>) {
    let bones @ [_, upper, lower, wrist] = side.arm();
    let before = *body;
    if (hand.is_none() && elbow.is_none()) || !body.has(&[upper, lower, wrist]) {
        return;
    }
    let palm = before.palm(side);
    let goal = hand.unwrap_or(Goal::at(&palm, 1.0));
    let target = palm.position().lerp(goal.position, goal.position_weight);
    let wrist_to_palm = body.shape.arms[side as usize].palm;
    let limb = PosedLimb { kind: &ARM, side, bones: [upper, lower, wrist], trunk: body.rotations[body.chest()] };

    let mut rotation = goal.correction_from(palm.quat()) * palm.quat();
    let iterations = if goal.rotation_weight == 1.0 { 1 } else { PALM_ITERATIONS };
    for _ in 0..iterations {
        *body = before;
        shrug_toward_target(body, side, target - rotation * wrist_to_palm);
        limb.bend(body, target - rotation * wrist_to_palm, elbow);
        rotation = goal.correction_from(body.rotations[wrist]) * body.rotations[wrist];
    }
    body.rotations[wrist] = rotation;
    distribute_twist(body, side, goal.rotation_weight);

    // Blend from the old pose to the solved one in local space.
    let solved = body.rotations;
    let mut parent = body.chest();
    for bone in bones {
        let [from, to] = [&before.rotations, &solved].map(|rotations| rotations[parent].inverse() * rotations[bone]);
        body.rotations[bone] = body.rotations[parent] * from.slerp(to, goal.fade);
        parent = bone;
    }
    if body.humanoid.is_hand_free(side) {
        let position = palm.position().lerp(target, goal.fade);
        body.stretch.free_hands[side as usize] = Some(position - body.rotations[wrist] * wrist_to_palm);
    }
}

/// Rotates the clavicle toward a wrist target, by as much as that is further out of reach than the present wrist.
fn shrug_toward_target(body: &mut PosedBody<'_>, side: Side, wrist: Vec3) {
    let [clavicle, upper, _, hand] = side.arm();
    let index = side as usize;
    if !body.has(&[clavicle]) {
        return;
    }
    let shoulder = body.position(upper);
    let length = body.humanoid.arm_length(side) * (1.0 + body.stretch.arms[index]);
    let excess =
        |wrist: Vec3| soft_positive(wrist.distance(shoulder) / length.max(MIN_LENGTH) - SHRUG_START_REACH, SHRUG_ONSET);
    let distance = (excess(wrist) - excess(body.position(hand))).max(0.0) * length;
    let bone = body.rotations[clavicle] * body.humanoid.offset(upper);
    body.rotate(&[clavicle], shrug_rotation(bone, wrist - shoulder, distance));
}

/// Replaces the forearm's twist, by `weight`, with its part of the wrist's.
fn distribute_twist(body: &mut PosedBody<'_>, side: Side, weight: f32) {
    let [_, upper, lower, hand] = side.arm();
    let axis = body.humanoid.offset(hand).normalize_or(Vec3::X);
    let (_, old_twist) = swing_twist(body.rotations[upper].inverse() * body.rotations[lower], axis);
    let untwisted = body.rotations[lower] * Quat::from_axis_angle(axis, -old_twist);
    let twist = forearm_twist(untwisted.inverse() * body.rotations[hand], axis, MIDDLE_TWIST * side.sign());
    body.rotations[lower] = untwisted * Quat::from_axis_angle(axis, old_twist.lerp(twist, weight));
}
