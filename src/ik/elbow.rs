//! Where an untracked elbow points, beyond what the posture says.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::limb::ARM;
use super::scene::Scene;
use super::two_bone;
use crate::math::{Ramp, angle_about, approach, arc, perpendicular, soft_positive, wrapped};
use crate::skeleton::Side;

// ---- A hand on the hip. Directions are of a left arm, in the chest's axes.

/// Where its elbow points, and how much of the way there it goes.
const AKIMBO_POLE: Vec3 = vec3(1.0, 0.0, -0.3);
const AKIMBO_WEIGHT: f32 = 0.85;
/// By the downward part of the arm's direction, and by the inward part of the fingers'.
const HAND_IS_LOW: Ramp = Ramp(0.7, 0.9);
const FINGERS_POINT_IN: Ramp = Ramp(0.1, 0.45);
/// By the forward part of the arm's direction. A hand in the lap points inward too.
const HAND_IS_AT_SIDE: Ramp = Ramp(0.5, 0.25);

// ---- The hand's roll. Pronation is the roll that turns the thumb inward and then down, from a handshake.

/// The radians of pronation that a forearm takes alone, and how gently the elbow then joins in.
const EASY_PRONATION: f32 = 1.75;
const PRONATION_ONSET: f32 = 0.3;
/// The elbow's part of any more.
const ELBOW_TAKES: f32 = 0.75;
/// The middle of an arm's range of roll. Half a turn from there, where no arm goes, the elbow lets go.
const MIDDLE_PRONATION: f32 = 1.0;
const WITHIN_RANGE: Ramp = Ramp(PI, 2.3);
/// By the cosine of the wrist's bend. A hand that is bent right back has no roll.
const WRIST_IS_STRAIGHT: Ramp = Ramp(-0.5, 0.2);
/// Seconds over which the elbow follows the hand.
const GUIDE_SECONDS: f32 = 0.07;

/// An arm as it would be with nothing in its way, in model space.
pub(super) struct ArmPose {
    pub side: Side,
    pub lengths: [f32; 2],
    /// From the shoulder to the wrist.
    pub reach: Vec3,
    /// The same on the user's own body, of any length.
    pub user_reach: Vec3,
    /// Radians about the arm's line, from the elbow's natural side.
    pub swivel: f32,
    pub chest: Quat,
    pub hand: Quat,
}

impl ArmPose {
    /// Where the elbow points when the arm lies along the unit vector `axis`, and is swivelled further.
    pub fn pole(&self, axis: Vec3, further: f32) -> Vec3 {
        let natural = ARM.natural_pole(self.side, self.chest, axis);
        let (sin, cos) = (self.swivel + further).sin_cos();
        natural * cos + axis.cross(natural) * sin
    }
}

/// The swivel that the hand calls for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ElbowGuide {
    swivel: f32,
}

impl ElbowGuide {
    /// Returns radians about the arm's line. `weight` is that of the hand's rotation.
    pub fn update(&mut self, scene: &Scene<'_>, arm: &ArmPose, weight: f32) -> f32 {
        let pole = arm.pole(arm.reach.normalize_or(Vec3::NEG_Y), 0.0);
        let akimbo = akimbo_swivel(arm, pole);
        let goal = weight * (akimbo + roll_swivel(arm, pole, akimbo));
        self.swivel += (goal - self.swivel) * if scene.is_first { 1.0 } else { approach(scene.dt, GUIDE_SECONDS) };
        self.swivel
    }
}

/// A low hand at the side, with its fingers inward, sends the elbow out.
fn akimbo_swivel(arm: &ArmPose, pole: Vec3) -> f32 {
    let (mirror, axis) = (arm.side.mirror(), arm.reach.normalize_or(Vec3::NEG_Y));
    let as_left = |direction: Vec3| arm.chest.inverse() * direction * mirror;
    let (direction, fingers) = (as_left(arm.user_reach.normalize_or(axis)), as_left(arm.hand * (Vec3::X * mirror)));
    let weight = HAND_IS_LOW.at(-direction.y) * HAND_IS_AT_SIDE.at(direction.z) * FINGERS_POINT_IN.at(-fingers.x);
    if weight == 0.0 {
        return 0.0;
    }
    let outward = perpendicular(axis, arm.chest * (AKIMBO_POLE * mirror));
    AKIMBO_WEIGHT * weight * angle_about(axis, pole, outward)
}

/// A hand that rolls further than a forearm can raises the elbow, which is already swivelled from `pole` by `swivel`.
fn roll_swivel(arm: &ArmPose, pole: Vec3, swivel: f32) -> f32 {
    let sign = arm.side.sign();
    let bend = two_bone::bend(arm.lengths, arm.reach, pole);
    let (forearm, fingers) = ((bend.end - bend.middle).normalize_or_zero(), arm.hand * Vec3::X * sign);
    let thumb = arc(fingers, forearm) * (arm.hand * Vec3::Z);
    let pronation = thumb.dot(bend.hinge * sign).atan2(thumb.dot(bend.hinge.cross(forearm)));
    let from_middle = wrapped(pronation - swivel * sign - MIDDLE_PRONATION);
    let excess = soft_positive(MIDDLE_PRONATION + from_middle - EASY_PRONATION, PRONATION_ONSET);
    sign * ELBOW_TAKES * excess * WITHIN_RANGE.at(from_middle.abs()) * WRIST_IS_STRAIGHT.at(fingers.dot(forearm))
}
