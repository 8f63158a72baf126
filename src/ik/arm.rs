//! Solves a clavicle, an arm and a wrist, by two-bone IK on a target and a pole that earlier stages adjust.
//!
//! 1. The wrist's target comes from the hand's tracker, or else from the elbow's, or else hangs at the side.
//! 2. The arm's length changes so that it straightens when the user's does (`reach`).
//! 3. The clavicle *shrugs*: it rotates toward a target that is out of reach.
//! 4. The posture and the hand's rotation swivel the elbow (`elbow`).
//! 5. The swivel and the target are corrected to keep the arm out of the body and the floor (`clearance`).
//! 6. Two-bone IK bends the arm (`limb`), and limits on acceleration keep the elbow from flipping (`inertia`).
//! 7. A swing-twist decomposition of the wrist's rotation gives the forearm its part of the twist.
//!
//! Here *shoulder* means the upper arm's joint, and *clavicle* the bone that the humanoid calls the shoulder.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::body::SolverBody;
use super::clearance::{ArmCorrection, Clearance};
use super::elbow::{ArmPose, ElbowGuide};
use super::inertia::LimbInertia;
use super::limb::{ARM, LimbState, TwoBoneLimb};
use super::obstacles::Obstacles;
use super::reach::UserArm;
use super::tracking::TrackerRole;
use crate::math::{MIN_LENGTH, Ramp, angle_about, shortest_arc, soft_positive, swing_twist, wrap_angle};
use crate::skeleton::Side;

/// Where an untracked left wrist hangs, from the shoulder, in the chest's axes and in arm lengths. It is out to the
/// side, to clear the hip.
const RELAXED_WRIST: Vec3 = vec3(0.26, -0.93, 0.1);

/// The fraction of the arm's length past which the clavicle helps it reach, just before the elbow locks.
pub(super) const SHRUG_START_REACH: f32 = 0.985;
/// The margin on either side of that, in arm lengths, over which the shrug eases in.
pub(super) const SHRUG_ONSET: f32 = 0.02;
/// The greatest rotation of a shrug in radians, which is about a clavicle's range.
const MAX_SHRUG: f32 = 0.45;
/// The shrug's damping, in squared lengths of the clavicle. Without it, a target along that bone would call for an
/// unbounded rotation.
const SHRUG_DAMPING: f32 = 0.08;

/// The fraction of the wrist's twist that the forearm takes. Half spreads the pinch evenly between elbow and wrist.
const FOREARM_TWIST_FRACTION: f32 = 0.5;
/// By the radians of twist from the middle of the wrist's range: fades the forearm's twist out near π, where the angle
/// changes sign.
const TWIST_IN_RANGE: Ramp = Ramp(PI, 2.2);
/// The middle of the wrist's range, in radians of pronation from palm down. A hand rolls further toward thumb down than
/// toward palm up.
pub(super) const MIDDLE_TWIST: f32 = 0.5;
/// By the cosine of half the wrist's bend: fades the twist out for a hand that is bent right back, where it is
/// undefined.
const WRIST_IS_STRAIGHT: Ramp = Ramp(0.1, 0.45);

/// An arm's state from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ArmState {
    limb: LimbState,
    guide: ElbowGuide,
    clearance: Clearance,
    inertia: LimbInertia,
}

/// Poses one arm, from the clavicle to the hand. The trunk and the legs must have been solved.
pub(super) fn solve_arm(body: &mut SolverBody<'_>, side: Side, obstacles: &Obstacles<'_>, state: &mut ArmState) {
    let context = body.context;
    let index = side as usize;
    let [clavicle, upper_arm, lower_arm, hand] = side.arm();
    let chest = body.rotations[context.humanoid.parents[clavicle]];
    for bone in side.arm() {
        body.rotations[bone] = chest;
    }
    if !body.has(&[upper_arm, lower_arm, hand]) {
        return;
    }
    let tracker = context.trackers[TrackerRole::hand(side)];
    let elbow_tracker = context.trackers[TrackerRole::elbow(side)];
    let is_armless = context.humanoid.is_hand_free(side);
    body.rotations[clavicle] = chest * Quat::from_scaled_axis(body.posture.shoulders[index]);

    let target = wrist_target(body, side, chest);
    let user_arm = UserArm::measure(body, side, chest).map(|user_arm| user_arm.raise_low_shoulder(body, side));
    let target = target + user_arm.as_ref().map_or(Vec3::ZERO, |user_arm| user_arm.overshoot(target));
    // Clearance depends on the arm's length and the shoulder's position, so those two use the last frame's correction.
    let expected_wrist = target + state.clearance.last_hand_offset(chest);
    body.stretch.arms[index] = user_arm.as_ref().map_or(0.0, |user_arm| user_arm.stretch(expected_wrist));
    let limb = TwoBoneLimb::new(body, &ARM, [upper_arm, lower_arm, hand], body.stretch.arms[index]);
    shrug_toward_target(body, side, &limb, expected_wrist);

    let shoulder = body.position(upper_arm);
    let reach = target - shoulder;
    let swivel = posture_swivel(body, side, chest, reach, user_arm.as_ref()) * tracker.weight;
    // An untracked hand points along the arm.
    let hand_rotation = match tracker.rotation {
        Some(rotation) if tracker.weight == 1.0 => rotation,
        _ => tracker.blend_rotation(shortest_arc(Vec3::X * side.sign(), reach)),
    };
    let user_reach = user_arm.as_ref().map_or(reach, |user_arm| user_arm.reach);
    let mut arm = ArmPose { side, lengths: limb.lengths, reach, user_reach, swivel, chest, hand: hand_rotation };
    let is_guided = context.config.guide_elbows && !is_armless;
    if is_guided {
        let weight = if tracker.rotation.is_some() { tracker.weight } else { 0.0 };
        arm.swivel += state.guide.update(context, &arm, weight);
    }
    let mut correction = ArmCorrection::default();
    if obstacles.is_empty() || is_armless {
        state.clearance = Clearance::default();
    } else {
        correction = state.clearance.update(context, obstacles, shoulder, &arm);
    }

    let reach = arm.reach + correction.hand;
    let pole = arm.pole(reach.normalize_or(Vec3::NEG_Y), correction.swivel);
    let mut bend = limb.bend(body, reach, pole, &mut state.limb);
    if is_guided && elbow_tracker.weight == 0.0 {
        bend = state.inertia.apply(context, target, shoulder, limb.lengths, bend);
    } else {
        state.inertia = LimbInertia::default();
    }
    limb.write(&bend, body);
    body.rotations[hand] = tracker.blend_rotation(body.rotations[lower_arm]);
    distribute_twist(body, side);
    body.constrain(&[upper_arm, lower_arm, hand]);
    body.stretch.free_hands[index] = is_armless.then_some(target);
}

/// The wrist's model-space target: from the hand's tracker, or else from the elbow's, or else hanging at the side.
fn wrist_target(body: &SolverBody<'_>, side: Side, chest: Quat) -> Vec3 {
    let context = body.context;
    let [_, upper_arm, _, hand] = side.arm();
    let mut tracker = context.trackers[TrackerRole::hand(side)];
    let elbow = context.trackers[TrackerRole::elbow(side)];
    if context.config.match_palms
        && let Some(arms) = context.arms
        && let Some(rotation) = tracker.rotation
    {
        tracker.position += rotation * arms[side as usize].wrist_offset;
    }
    if tracker.weight == 1.0 {
        return tracker.position;
    }
    let length_factor = context.fitted_arm(side).map_or(1.0, |fit| fit.length_factor(context.config));
    let shoulder = body.position(upper_arm);
    let forearm = context.humanoid.offset(hand) * length_factor;
    let relaxed =
        shoulder + chest * (RELAXED_WRIST * side.mirror()) * context.humanoid.arm_length(side) * length_factor;
    let straight_forearm = (elbow.position - shoulder).normalize_or_zero() * forearm.length();
    let from_elbow = elbow.position + elbow.rotation.map_or(straight_forearm, |rotation| rotation * forearm);
    tracker.blend_position(relaxed.lerp(from_elbow, elbow.weight))
}

/// The elbow's swivel in radians that the posture calls for. `reach` is from the shoulder to the wrist's target.
fn posture_swivel(body: &SolverBody<'_>, side: Side, chest: Quat, reach: Vec3, user_arm: Option<&UserArm>) -> f32 {
    let swivel = body.posture.elbows[side as usize] * side.sign();
    let Some(user_arm) = user_arm else { return swivel };
    // The posture describes the user's arm, which starts at a different shoulder. So find the user's pole, and point
    // the avatar's elbow as nearly that way as it can.
    let axis = reach.normalize_or(Vec3::NEG_Y);
    let user_axis = user_arm.reach.normalize_or(Vec3::NEG_Y);
    let user_pole = Quat::from_axis_angle(user_axis, swivel) * ARM.natural_pole(side, chest, user_axis);
    // The user's pole may lie along the avatar's arm and give no direction. Adding a transported copy covers that case.
    let pole = user_pole + shortest_arc(user_axis, axis) * user_pole;
    angle_about(axis, ARM.natural_pole(side, chest, axis), pole)
}

/// Rotates the clavicle toward a tracked elbow, and toward a wrist target that is out of reach.
fn shrug_toward_target(body: &mut SolverBody<'_>, side: Side, limb: &TwoBoneLimb, wrist: Vec3) {
    let [clavicle, upper_arm, ..] = side.arm();
    let elbow = body.context.trackers[TrackerRole::elbow(side)];
    if elbow.weight > 0.0 {
        let gap = elbow.position.distance(body.position(upper_arm)) - limb.lengths[0];
        shrug(body, side, elbow.position, gap * elbow.weight);
    }
    let excess = wrist.distance(body.position(upper_arm)) / limb.length() - SHRUG_START_REACH;
    shrug(body, side, wrist, soft_positive(excess, SHRUG_ONSET) * limb.length());
    body.constrain(&[clavicle]);
}

/// Rotates the clavicle so that the shoulder comes up to `distance` nearer to `target`.
fn shrug(body: &mut SolverBody<'_>, side: Side, target: Vec3, distance: f32) {
    let [clavicle, upper_arm, ..] = side.arm();
    if distance == 0.0 || !body.has(&[clavicle]) {
        return;
    }
    let bone = body.rotations[clavicle] * body.context.humanoid.offset(upper_arm);
    body.rotate(&[clavicle], shrug_rotation(bone, target - body.position(upper_arm), distance));
}

/// The rotation of the clavicle `bone` that moves its end by up to `distance` along `direction`. It is one step of
/// damped least squares.
pub(super) fn shrug_rotation(bone: Vec3, direction: Vec3, distance: f32) -> Quat {
    let lever = bone.cross(direction.normalize_or_zero());
    let damping = SHRUG_DAMPING * bone.length_squared() + MIN_LENGTH * MIN_LENGTH;
    let rotation = lever * distance / (lever.length_squared() + damping);
    Quat::from_scaled_axis(rotation.clamp_length_max(MAX_SHRUG))
}

/// Rolls the forearm part of the way to the hand, so that the wrist's skin does not pinch.
fn distribute_twist(body: &mut SolverBody<'_>, side: Side) {
    let [_, _, lower_arm, hand] = side.arm();
    let axis = body.context.humanoid.offset(hand).normalize_or(Vec3::X);
    let middle = if body.context.config.relax_wrists { MIDDLE_TWIST * side.sign() } else { 0.0 };
    let twist = forearm_twist(body.rotations[lower_arm].inverse() * body.rotations[hand], axis, middle);
    body.rotations[lower_arm] *= Quat::from_axis_angle(axis, twist);
}

/// The twist in radians that a forearm takes about its unit `axis`. `wrist` is the hand's rotation relative to the
/// forearm, and `middle` is the twist at the middle of the wrist's range.
pub(super) fn forearm_twist(wrist: Quat, axis: Vec3, middle: f32) -> f32 {
    let (swing, twist) = swing_twist(wrist, axis);
    let from_middle = wrap_angle(twist - middle);
    let weight = FOREARM_TWIST_FRACTION * TWIST_IN_RANGE.at(from_middle.abs()) * WRIST_IS_STRAIGHT.at(swing.w.abs());
    (middle + from_middle) * weight
}
