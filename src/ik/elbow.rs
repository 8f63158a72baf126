//! Swivels an untracked elbow according to the hand's pose, on top of the posture's swivel.
//!
//! Two heuristics are added together, and the sum is low-pass filtered:
//!
//! - *Akimbo*: a low hand at the side with its fingers inward is on the hip, so the elbow points outward.
//! - *Roll*: a forearm can pronate only so far, so a hand that rolls further must have raised its elbow.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::context::SolveContext;
use super::limb::ARM;
use super::two_bone;
use crate::math::{Ramp, angle_about, perpendicular, shortest_arc, smoothing_weight, soft_positive, wrap_angle};
use crate::skeleton::Side;

// ---- A hand on the hip. Directions are of a left arm, in the chest's axes.

/// The pole of an arm whose hand is on the hip: outward and a little back.
const AKIMBO_POLE: Vec3 = vec3(1.0, 0.0, -0.3);
/// The greatest fraction of the swivel to that pole that is applied, which leaves the posture some say.
const AKIMBO_WEIGHT: f32 = 0.85;
/// By the downward component of the arm's unit direction: whether the hand is as low as the hip.
const HAND_IS_LOW: Ramp = Ramp(0.7, 0.9);
/// By the inward component of the fingers' unit direction: whether they point at the body.
const FINGERS_POINT_IN: Ramp = Ramp(0.1, 0.45);
/// By the forward component of the arm's unit direction: rules out a hand in the lap, which points inward too.
const HAND_IS_AT_SIDE: Ramp = Ramp(0.5, 0.25);

// ---- The hand's roll. Pronation is the roll that turns the thumb inward and then down, from a handshake.

/// The pronation in radians that a forearm manages alone, which is a little past palm down.
const MAX_FOREARM_PRONATION: f32 = 1.75;
/// The margin in radians on either side of that, over which the elbow eases in.
const PRONATION_ONSET: f32 = 0.3;
/// The fraction of any further pronation that becomes swivel. The wrist takes the rest.
const EXCESS_TO_SWIVEL: f32 = 0.75;
/// The middle of an arm's range of roll, in radians. Angles wrap opposite it, where no arm goes.
const MIDDLE_PRONATION: f32 = 1.0;
/// By the radians of roll from that middle: fades the swivel out near π, so that the wrap causes no jump.
const WITHIN_RANGE: Ramp = Ramp(PI, 2.3);
/// By the cosine of the wrist's bend: fades the swivel out for a hand that is bent right back, whose roll is undefined.
const WRIST_IS_STRAIGHT: Ramp = Ramp(-0.5, 0.2);
/// The time constant in seconds with which the elbow follows the hand, so that a flick of the wrist does not throw it.
const GUIDE_SECONDS: f32 = 0.07;

/// An arm as it would be with nothing in its way, in model space.
pub(super) struct ArmPose {
    pub side: Side,
    /// The lengths of the upper arm and the forearm.
    pub lengths: [f32; 2],
    /// From the shoulder to the wrist.
    pub reach: Vec3,
    /// From the user's shoulder to their wrist. Only its direction is used.
    pub user_reach: Vec3,
    /// The elbow's swivel in radians, away from its natural pole.
    pub swivel: f32,
    /// The chest's rotation away from the T-pose.
    pub chest: Quat,
    /// The hand's rotation away from the T-pose.
    pub hand: Quat,
}

impl ArmPose {
    /// The unit pole when the arm lies along the unit vector `axis`, with `extra_swivel` radians added to its swivel.
    pub fn pole(&self, axis: Vec3, extra_swivel: f32) -> Vec3 {
        let natural = ARM.natural_pole(self.side, self.chest, axis);
        let (sin, cos) = (self.swivel + extra_swivel).sin_cos();
        natural * cos + axis.cross(natural) * sin
    }
}

/// The filtered swivel in radians that the hand's pose calls for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ElbowGuide {
    swivel: f32,
}

impl ElbowGuide {
    /// Advances by one frame, and returns the swivel to add to the arm's. `weight` is the blend weight of the hand's
    /// tracked rotation.
    pub fn update(&mut self, context: &SolveContext<'_>, arm: &ArmPose, weight: f32) -> f32 {
        let pole = arm.pole(arm.reach.normalize_or(Vec3::NEG_Y), 0.0);
        let akimbo = akimbo_swivel(arm, pole);
        let goal = weight * (akimbo + roll_swivel(arm, pole, akimbo));
        let t = if context.is_first_frame { 1.0 } else { smoothing_weight(context.dt, GUIDE_SECONDS) };
        self.swivel += (goal - self.swivel) * t;
        self.swivel
    }
}

/// The swivel from `pole` that points the elbow outward, as far as the hand seems to be on the hip.
fn akimbo_swivel(arm: &ArmPose, pole: Vec3) -> f32 {
    let mirror = arm.side.mirror();
    let axis = arm.reach.normalize_or(Vec3::NEG_Y);
    let as_left = |direction: Vec3| arm.chest.inverse() * direction * mirror;
    let direction = as_left(arm.user_reach.normalize_or(axis));
    let fingers = as_left(arm.hand * (Vec3::X * mirror));
    let weight = HAND_IS_LOW.at(-direction.y) * HAND_IS_AT_SIDE.at(direction.z) * FINGERS_POINT_IN.at(-fingers.x);
    if weight == 0.0 {
        return 0.0;
    }
    let outward = perpendicular(axis, arm.chest * (AKIMBO_POLE * mirror));
    AKIMBO_WEIGHT * weight * angle_about(axis, pole, outward)
}

/// The swivel that raises the elbow of a hand that rolls further than a forearm can. `swivel` has already been added to
/// `pole`.
fn roll_swivel(arm: &ArmPose, pole: Vec3, swivel: f32) -> f32 {
    let sign = arm.side.sign();
    let bend = two_bone::bend(arm.lengths, arm.reach, pole);
    let forearm = (bend.end - bend.middle).normalize_or_zero();
    let fingers = arm.hand * Vec3::X * sign;
    // Take out the wrist's bend, and measure the thumb's angle about the forearm.
    let thumb = shortest_arc(fingers, forearm) * (arm.hand * Vec3::Z);
    let pronation = thumb.dot(bend.hinge * sign).atan2(thumb.dot(bend.hinge.cross(forearm)));
    let from_middle = wrap_angle(pronation - swivel * sign - MIDDLE_PRONATION);
    let excess = soft_positive(MIDDLE_PRONATION + from_middle - MAX_FOREARM_PRONATION, PRONATION_ONSET);
    sign * EXCESS_TO_SWIVEL * excess * WITHIN_RANGE.at(from_middle.abs()) * WRIST_IS_STRAIGHT.at(fingers.dot(forearm))
}
