//! Shoulders, arms and wrists.
//!
//! ```text
//! the wrist's target -> the arm's length -> the shoulder -> the elbow's pole -> clearance -> two-bone IK -> inertia -> twist
//! ```

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::body::Body;
use super::clearance::{Clearance, Correction};
use super::elbow::{ArmPose, ElbowGuide};
use super::inertia::LimbInertia;
use super::limb::{ARM, Limb, LimbState};
use super::obstacles::Obstacles;
use super::reach::UserArm;
use super::tracking::TrackerRole;
use crate::math::{Ramp, TINY, angle_about, arc, soft_positive, swing_twist, wrapped};
use crate::skeleton::Side;

/// An untracked left wrist, relative to the upper arm's joint, in arm lengths.
const RELAXED_WRIST: Vec3 = vec3(0.26, -0.93, 0.1);

/// The fraction of the arm's length past which the shoulder helps it reach, and the margin over which that sets in.
pub(super) const EASY_REACH: f32 = 0.985;
pub(super) const SHRUG_ONSET: f32 = 0.02;
/// The most radians that a shoulder turns for that.
const MAX_SHRUG: f32 = 0.45;
/// In squared lengths of the collar bone. It damps the shrug toward a target that lies along that bone.
const SHRUG_DAMPING: f32 = 0.08;

/// The forearm's part of the wrist's twist.
const FOREARM_TWIST: f32 = 0.5;
/// That fades toward half a turn from the middle of the wrist's range, where the twist changes sign.
const TWIST_IN_RANGE: Ramp = Ramp(PI, 2.2);
/// The middle, in radians of pronation. A hand rolls further toward thumb down than toward palm up.
pub(super) const MIDDLE_TWIST: f32 = 0.5;
/// By the cosine of half the wrist's bend. A hand that is bent right back has no twist.
const WRIST_IS_STRAIGHT: Ramp = Ramp(0.1, 0.45);

/// What an arm remembers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ArmState {
    limb: LimbState,
    guide: ElbowGuide,
    clearance: Clearance,
    inertia: LimbInertia,
}

pub(super) fn solve_arm(body: &mut Body<'_>, side: Side, obstacles: &Obstacles<'_>, state: &mut ArmState) {
    let (scene, index, [collar, upper, lower, hand]) = (body.scene, side as usize, side.arm());
    let chest = body.rotations[scene.humanoid.parents[collar]];
    for bone in side.arm() {
        body.rotations[bone] = chest;
    }
    if !body.has(&[upper, lower, hand]) {
        return;
    }
    let (tracker, elbow_tracker) = (scene.trackers[TrackerRole::hand(side)], scene.trackers[TrackerRole::elbow(side)]);
    let is_armless = scene.humanoid.is_hand_free(side);
    body.rotations[collar] = chest * Quat::from_scaled_axis(body.posture.shoulders[index]);

    let target = wrist_target(body, side, chest);
    let user = UserArm::of(body, side, chest).map(|user| user.draw_shoulder(body, side));
    let target = target + user.as_ref().map_or(Vec3::ZERO, |user| user.overshoot(target));
    // The correction is not known until the arm's length and shoulder are, so those go by the last frame's.
    let expected = target + state.clearance.last_hand_offset(chest);
    body.stretch.arms[index] = user.as_ref().map_or(0.0, |user| user.stretch(expected));
    let limb = Limb::new(body, &ARM, [upper, lower, hand], body.stretch.arms[index]);
    help_reach(body, side, &limb, expected);

    let shoulder = body.position(upper);
    let reach = target - shoulder;
    let swivel = posture_swivel(body, side, chest, reach, user.as_ref()) * tracker.weight;
    // An untracked hand goes on from the arm.
    let hand_rotation = match tracker.rotation {
        Some(rotation) if tracker.weight == 1.0 => rotation,
        _ => tracker.rotation_over(arc(Vec3::X * side.sign(), reach)),
    };
    let user_reach = user.as_ref().map_or(reach, |user| user.reach);
    let mut arm = ArmPose { side, lengths: limb.lengths, reach, user_reach, swivel, chest, hand: hand_rotation };
    let is_guided = scene.config.guide_elbows && !is_armless;
    if is_guided {
        let weight = if tracker.rotation.is_some() { tracker.weight } else { 0.0 };
        arm.swivel += state.guide.update(scene, &arm, weight);
    }
    let mut correction = Correction::default();
    if obstacles.is_empty() || is_armless {
        state.clearance = Clearance::default();
    } else {
        correction = state.clearance.update(scene, obstacles, shoulder, &arm);
    }

    let reach = arm.reach + correction.hand;
    let pole = arm.pole(reach.normalize_or(Vec3::NEG_Y), correction.swivel);
    let mut bend = limb.bend(body, reach, pole, &mut state.limb);
    if is_guided && elbow_tracker.weight == 0.0 {
        bend = state.inertia.apply(scene, target, shoulder, limb.lengths, bend);
    } else {
        state.inertia = LimbInertia::default();
    }
    limb.write(&bend, body);
    body.rotations[hand] = tracker.rotation_over(body.rotations[lower]);
    share_twist(body, side);
    body.constrain(&[upper, lower, hand]);
    body.stretch.free_hands[index] = is_armless.then_some(target);
}

/// Where the wrist should be: by its tracker, by its elbow's, or hanging at the side.
fn wrist_target(body: &Body<'_>, side: Side, chest: Quat) -> Vec3 {
    let (scene, [_, upper, _, hand]) = (body.scene, side.arm());
    let (mut tracker, elbow) = (scene.trackers[TrackerRole::hand(side)], scene.trackers[TrackerRole::elbow(side)]);
    if let (Some(arms), Some(rotation), true) = (scene.arms, tracker.rotation, scene.config.match_palms) {
        tracker.position += rotation * arms[side as usize].wrist_offset;
    }
    if tracker.weight == 1.0 {
        return tracker.position;
    }
    let factor = scene.fitted_arm(side).map_or(1.0, |fit| fit.length_factor(scene.config));
    let (shoulder, forearm) = (body.position(upper), scene.humanoid.offset(hand) * factor);
    let relaxed = shoulder + chest * (RELAXED_WRIST * side.mirror()) * scene.humanoid.arm_length(side) * factor;
    let straight_on = (elbow.position - shoulder).normalize_or_zero() * forearm.length();
    let from_elbow = elbow.position + elbow.rotation.map_or(straight_on, |rotation| rotation * forearm);
    tracker.position_over(relaxed.lerp(from_elbow, elbow.weight))
}

/// The radians by which the posture swivels an arm that spans `reach`.
fn posture_swivel(body: &Body<'_>, side: Side, chest: Quat, reach: Vec3, user: Option<&UserArm>) -> f32 {
    let swivel = body.posture.elbows[side as usize] * side.sign();
    let Some(user) = user else { return swivel };
    // The posture is the user's, whose arm starts at another shoulder. The elbow points as nearly as it can as theirs does.
    let (axis, user_axis) = (reach.normalize_or(Vec3::NEG_Y), user.reach.normalize_or(Vec3::NEG_Y));
    let user_pole = Quat::from_axis_angle(user_axis, swivel) * ARM.natural_pole(side, chest, user_axis);
    // The carried pole decides where the user's own lies along the avatar's arm.
    let pole = user_pole + arc(user_axis, axis) * user_pole;
    angle_about(axis, ARM.natural_pole(side, chest, axis), pole)
}

/// Turns the shoulder toward a tracked elbow, and toward a wrist that is out of reach.
fn help_reach(body: &mut Body<'_>, side: Side, limb: &Limb, wrist: Vec3) {
    let ([collar, upper, ..], elbow) = (side.arm(), body.scene.trackers[TrackerRole::elbow(side)]);
    if elbow.weight > 0.0 {
        let gap = elbow.position.distance(body.position(upper)) - limb.lengths[0];
        shrug(body, side, elbow.position, gap * elbow.weight);
    }
    let excess = wrist.distance(body.position(upper)) / limb.length() - EASY_REACH;
    shrug(body, side, wrist, soft_positive(excess, SHRUG_ONSET) * limb.length());
    body.constrain(&[collar]);
}

/// Turns the collar bone so that the arm's root comes up to `distance` nearer to `target`.
fn shrug(body: &mut Body<'_>, side: Side, target: Vec3, distance: f32) {
    let [collar, upper, ..] = side.arm();
    if distance == 0.0 || !body.has(&[collar]) {
        return;
    }
    let bone = body.rotations[collar] * body.scene.humanoid.offset(upper);
    body.rotate(&[collar], shrug_rotation(bone, target - body.position(upper), distance));
}

/// The turn of a collar bone that brings its end up to `distance` further in a direction.
pub(super) fn shrug_rotation(bone: Vec3, direction: Vec3, distance: f32) -> Quat {
    let lever = bone.cross(direction.normalize_or_zero());
    let damping = SHRUG_DAMPING * bone.length_squared() + TINY * TINY;
    let rotation = lever * distance / (lever.length_squared() + damping);
    Quat::from_scaled_axis(rotation.clamp_length_max(MAX_SHRUG))
}

/// Rolls the forearm part of the way to the hand, so that the wrist's skin does not pinch.
fn share_twist(body: &mut Body<'_>, side: Side) {
    let [_, _, lower, hand] = side.arm();
    let axis = body.scene.humanoid.offset(hand).normalize_or(Vec3::X);
    let middle = if body.scene.config.relax_wrists { MIDDLE_TWIST * side.sign() } else { 0.0 };
    let twist = forearm_twist(body.rotations[lower].inverse() * body.rotations[hand], axis, middle);
    body.rotations[lower] *= Quat::from_axis_angle(axis, twist);
}

/// The radians that a forearm takes of its wrist's rotation, about its own axis. `middle` is that of the wrist's range.
pub(super) fn forearm_twist(wrist: Quat, axis: Vec3, middle: f32) -> f32 {
    let (swing, twist) = swing_twist(wrist, axis);
    let from_middle = wrapped(twist - middle);
    let weight = FOREARM_TWIST * TWIST_IN_RANGE.at(from_middle.abs()) * WRIST_IS_STRAIGHT.at(swing.w.abs());
    (middle + from_middle) * weight
}
