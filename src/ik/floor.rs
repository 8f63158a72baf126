//! Keeps the mesh of the trunk, the head, the knees and the feet above the floor.
//!
//! An avatar's hips, head and shoes are seldom its user's size, so joints that follow trackers exactly would bury them.
//! Convex hulls and joint radii say how deep each part is, and each is taken out in the way that shows least:
//!
//! - The body rises until the head is clear. The trunk then swings about the head like a pendulum, which leaves the
//!   view where it is. Damped Newton steps find the angle. The body rises again by any depth that is left.
//! - A foot bends its toes up, and then rises.
//! - A knee rises to the floor's surface, and the ankle slides along to keep the shin's length.

use glam::{Quat, Vec3};

use super::body::{SolverBody, TRUNK};
use super::ground::SmoothedGround;
use super::limb::TwoBoneLimb;
use super::two_bone::LimbBend;
use crate::math::{MIN_LENGTH, Ramp, saturate, smoothing_weight};
use crate::skeleton::HumanBone::{Head, Hips};
use crate::skeleton::Side;

/// When the swing's direction is chosen, the hips count as further behind the head by this fraction of their drop below
/// it. That gives an upright trunk a side to swing to.
const BACKWARD_BIAS: f32 = 0.15;
/// The damping of the Newton steps, in torso lengths. An upright trunk must swing far to rise at all, and would jerk
/// without it.
const SWING_DAMPING: f32 = 0.25;
/// The greatest swing in radians, which stops short of horizontal.
const MAX_SWING: f32 = 1.4;
/// The most that the trunk's mesh lifts the body, in eye heights. A rigid gown that needs more goes through the floor.
const MAX_TRUNK_LIFT: f32 = 0.2;
/// The most that the head's mesh lifts the body, in eye heights, so that a body does not lie on the brim of its hat.
const MAX_HEAD_LIFT: f32 = 0.25;
/// The number of Newton steps. It is fixed, since a lift makes up any depth that is left.
const SWING_ITERATIONS: usize = 4;
/// The time constant in seconds of the swing, which hides jumps as the lowest point passes from one hull to another.
const SWING_SECONDS: f32 = 0.04;

/// The distance that a raised knee is biased outward, for each unit that it is raised. A knee that passes under its hip
/// then goes round by the outside, and does not jump from front to back.
const KNEE_OUTWARD_BIAS: f32 = 1.0;
/// The distance that the ankle of a fully folded leg is biased forward, for each unit of missing room. It keeps the
/// ankle from jumping as it passes under the hip.
const ANKLE_FORWARD_BIAS: f32 = 1.0;

/// The state that keeps the trunk above the floor.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TrunkLift {
    /// The trunk's smoothed swing about the head, as a rotation vector.
    swing: Vec3,
}

impl TrunkLift {
    /// Lifts the body until the head clears the floor, swings the trunk about the head until that clears it too, and
    /// lifts the body by any depth that is left.
    pub fn keep_above_floor(&mut self, body: &mut SolverBody<'_>) {
        let context = body.context;
        if !context.proportions.has_legs {
            return;
        }
        let head = body.position(Head);
        let head_depth = context.shape.head_hull.depth(body.rotations[Head], Vec3::Y, head.y - context.floor);
        let head_depth = head_depth.clamp(0.0, MAX_HEAD_LIFT * context.humanoid.eye_height());
        body.hips.y += head_depth;
        let head = head + Vec3::Y * head_depth;

        let depth = trunk_depth(body, head, Quat::IDENTITY);
        if depth <= 0.0 && self.swing == Vec3::ZERO {
            return;
        }
        let goal = if depth > 0.0 { clearing_swing(body, head, depth) } else { Vec3::ZERO };
        let t = if context.is_first_frame { 1.0 } else { smoothing_weight(context.dt, SWING_SECONDS) };
        self.swing = self.swing.lerp(goal, t);
        if self.swing.length() < MIN_LENGTH {
            self.swing = Vec3::ZERO;
        }
        let swing = Quat::from_scaled_axis(self.swing);
        let remaining = trunk_depth(body, head, swing).clamp(0.0, MAX_TRUNK_LIFT * context.humanoid.eye_height());
        body.hips = head + swing * (body.hips - head) + Vec3::Y * remaining;
        body.stretch.spine = swing * body.stretch.spine;
        body.rotate(&TRUNK, swing);
    }
}

/// How far the trunk's lowest point would be under the floor after `swing` about the head. It is negative if the trunk
/// is clear.
fn trunk_depth(body: &SolverBody<'_>, head: Vec3, swing: Quat) -> f32 {
    let context = body.context;
    let mut depth = f32::NEG_INFINITY;
    let height = |bone| (head + swing * (body.position(bone) - head)).y - context.floor;
    for (bone, hull) in TRUNK.into_iter().zip(&context.shape.trunk_hulls).filter(|(bone, _)| body.has(&[*bone])) {
        depth = depth.max(hull.depth(swing * body.rotations[bone], Vec3::Y, height(bone)));
    }
    for (side, leg) in Side::BOTH.into_iter().zip(&context.shape.legs) {
        let [upper_leg, ..] = side.leg();
        depth = depth.max(leg.hip_radius - height(upper_leg));
    }
    depth
}

/// The swing, as a rotation vector, that raises the trunk by `depth`.
fn clearing_swing(body: &SolverBody<'_>, head: Vec3, mut depth: f32) -> Vec3 {
    let torso = body.context.proportions.torso_length;
    let head_to_hips = body.hips - head;
    let backward = body.rotations[Hips] * Vec3::NEG_Z * (-head_to_hips.y).max(0.0);
    let away = (head_to_hips + BACKWARD_BIAS * backward).with_y(0.0);
    // The axis shrinks where the hips' offset and the bias cancel, so that the swing passes smoothly from one side to
    // the other.
    let axis = away.cross(Vec3::Y) / away.length().max(BACKWARD_BIAS * torso);
    // A swing past horizontal would stand the body on its head.
    let max_angle = (-head_to_hips.y).max(0.0).atan2(head_to_hips.with_y(0.0).length()).min(MAX_SWING);
    let mut angle = 0.0;
    for _ in 0..SWING_ITERATIONS {
        // How fast the hips rise with the angle.
        let lever = axis.cross(Quat::from_scaled_axis(axis * angle) * head_to_hips).y.max(0.0);
        angle = (angle + depth / (lever + SWING_DAMPING * torso)).clamp(0.0, max_angle);
        depth = trunk_depth(body, head, Quat::from_scaled_axis(axis * angle));
    }
    axis * angle
}

/// Bends the toes up and raises the ankle until the foot's mesh is out of the ground. Returns the raised ankle.
pub(super) fn raise_foot(body: &mut SolverBody<'_>, side: Side, ground: &SmoothedGround, ankle: Vec3) -> Vec3 {
    let context = body.context;
    let [_, _, foot, toes] = side.leg();
    let shape = &context.shape.legs[side as usize];
    let up = ground.normal.normalize_or(Vec3::Y);
    let rotation = body.rotations[foot];
    let height = (ankle.y - ground.height) * up.y;
    let mut depth = shape.foot.depth(rotation, up, height);
    if body.has(&[toes]) {
        let toes_height = height + (rotation * body.context.humanoid.offset(toes)).dot(up);
        let toes_depth = |toes: Quat| shape.toes.depth(toes, up, toes_height);
        let unbent_depth = toes_depth(body.rotations[toes]);
        if unbent_depth > depth.max(0.0) {
            let level = level_toes(body.rotations[toes], up);
            let depth_saved = unbent_depth - toes_depth(level);
            // Bend only until the toes are no deeper than the rest of the foot.
            let t = saturate((unbent_depth - depth.max(0.0)) / depth_saved);
            body.rotations[toes] = body.rotations[toes].lerp(level, t);
        }
        depth = depth.max(toes_depth(body.rotations[toes]));
    }
    ankle + Vec3::Y * depth.max(0.0) / up.y.max(MIN_LENGTH)
}

/// Returns the rotation of toes that point into the ground, bent up about their hinge as far as they can to lie along
/// it.
fn level_toes(rotation: Quat, up: Vec3) -> Quat {
    /// The furthest that toes bend up, in radians.
    const MAX_BEND: f32 = 1.0;
    /// By the cosine between the toes' up axis and the ground's normal: fades the bend out for a foot that is upside
    /// down.
    const TOE_BEND_FADE: Ramp = Ramp(-0.5, 0.0);
    let up = rotation.inverse() * up;
    let pitch = (-up.z).atan2(up.y).clamp(0.0, MAX_BEND);
    rotation * Quat::from_rotation_x(-pitch * TOE_BEND_FADE.at(up.y))
}

/// Returns `reach`, from the hip to the ankle, lengthened horizontally to the least that the leg can fold to. Otherwise
/// the leg would push its foot past the target and into the floor.
pub(super) fn make_room_to_fold(body: &SolverBody<'_>, limb: &TwoBoneLimb, reach: Vec3) -> Vec3 {
    let shortfall = limb.min_span - reach.length();
    if shortfall <= 0.0 {
        return reach;
    }
    let forward = body.rotations[Hips] * Vec3::Z;
    let direction = (reach + forward * ANKLE_FORWARD_BIAS * shortfall).with_y(0.0).normalize_or(Vec3::Z);
    (direction * (limb.min_span.powi(2) - reach.y.powi(2)).max(0.0).sqrt()).with_y(reach.y)
}

/// Raises a knee that is under the ground, and aims the shin from there toward the ankle. `hip` is the bend's root in
/// model space, and `ground` the ground's height.
pub(super) fn raise_knee(
    body: &SolverBody<'_>,
    side: Side,
    limb: &TwoBoneLimb,
    hip: Vec3,
    ground: f32,
    bend: LimbBend,
) -> LimbBend {
    let [thigh, shin] = limb.lengths;
    let min_knee_height = (ground + body.context.shape.legs[side as usize].knee_radius - hip.y).min(thigh);
    let depth = min_knee_height - bend.middle.y;
    if depth <= 0.0 {
        return bend;
    }
    // The point at this height and distance, in the level direction of `toward`.
    let at_height = |toward: Vec3, height: f32, distance: f32| {
        let horizontal =
            toward.with_y(0.0).normalize_or(Vec3::Z) * (distance * distance - height * height).max(0.0).sqrt();
        horizontal.with_y(height)
    };
    let outward = body.rotations[Hips] * Vec3::X * side.sign();
    let knee = at_height(bend.middle + outward * KNEE_OUTWARD_BIAS * depth, min_knee_height, thigh);
    let ankle = knee + at_height(bend.end - knee, bend.end.y - knee.y, shin);
    bend.reaimed(limb.lengths, knee, ankle)
}
