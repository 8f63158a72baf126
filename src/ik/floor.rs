//! Keeps the mesh of the trunk, the head, the knees and the feet above the floor.
//!
//! An avatar's hips, head and shoes are seldom its user's size, so joints that follow trackers exactly would bury them.

use glam::{Quat, Vec3};

use super::body::{Body, TRUNK};
use super::ground::FootGround;
use super::limb::Limb;
use super::two_bone::Bend;
use crate::math::{Ramp, TINY, approach, saturate};
use crate::skeleton::HumanBone::{Head, Hips};
use crate::skeleton::Side;

/// A trunk swings the way that its hips already lie from under the head, and by this many torsos more, backward.
const BACKWARD_BIAS: f32 = 0.15;
/// In torsos. An upright trunk must swing far to rise at all, and this keeps it from jerking.
const SWING_DAMPING: f32 = 0.25;
const MAX_SWING: f32 = 1.4;
/// The most by which what hangs from the trunk raises the body, in eye heights. A rigid gown goes through the floor instead.
const MAX_TRUNK_LIFT: f32 = 0.2;
/// The same for the head, so that a body does not lie on the brim of its hat.
const MAX_HEAD_LIFT: f32 = 0.25;
const SWING_ITERATIONS: usize = 4;
const SWING_SECONDS: f32 = 0.04;

/// For each length by which a knee is raised, it is taken to lie this much further out to its side. So a knee that
/// passes under its hip goes round by the outside, and does not jump from front to back.
const KNEE_OUTWARD_BIAS: f32 = 1.0;
/// The same for the ankle of a leg that cannot fold any further, which goes forward.
const ANKLE_FORWARD_BIAS: f32 = 1.0;

/// The trunk's swing about the head, as a rotation vector.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TrunkLift {
    swing: Vec3,
}

impl TrunkLift {
    /// Swings the trunk about the head, which keeps the view in place. Where that is not enough, as for a large head that
    /// lies on the floor, the whole body is raised.
    pub fn keep_above_floor(&mut self, body: &mut Body<'_>) {
        let scene = body.scene;
        if !scene.build.has_legs {
            return;
        }
        let head = body.position(Head);
        let head_depth = scene.shape.head_hull.depth(body.rotations[Head], Vec3::Y, head.y - scene.floor);
        let head_depth = head_depth.clamp(0.0, MAX_HEAD_LIFT * scene.humanoid.eye_height());
        body.hips.y += head_depth;
        let head = head + Vec3::Y * head_depth;

        let depth = trunk_depth(body, head, Quat::IDENTITY);
        if depth <= 0.0 && self.swing == Vec3::ZERO {
            return;
        }
        let goal = if depth > 0.0 { clearing_swing(body, head, depth) } else { Vec3::ZERO };
        self.swing = self.swing.lerp(goal, if scene.is_first { 1.0 } else { approach(scene.dt, SWING_SECONDS) });
        if self.swing.length() < TINY {
            self.swing = Vec3::ZERO;
        }
        let swing = Quat::from_scaled_axis(self.swing);
        let remaining = trunk_depth(body, head, swing).clamp(0.0, MAX_TRUNK_LIFT * scene.humanoid.eye_height());
        body.hips = head + swing * (body.hips - head) + Vec3::Y * remaining;
        body.stretch.spine = swing * body.stretch.spine;
        body.rotate(&TRUNK, swing);
    }
}

/// How far the trunk would be under the floor, if it were swung about the head.
fn trunk_depth(body: &Body<'_>, head: Vec3, swing: Quat) -> f32 {
    let (scene, mut depth) = (body.scene, f32::NEG_INFINITY);
    let height = |bone| (head + swing * (body.position(bone) - head)).y - scene.floor;
    for (bone, hull) in TRUNK.into_iter().zip(&scene.shape.trunk_hulls).filter(|(bone, _)| body.has(&[*bone])) {
        depth = depth.max(hull.depth(swing * body.rotations[bone], Vec3::Y, height(bone)));
    }
    for (side, leg) in Side::BOTH.into_iter().zip(&scene.shape.legs) {
        depth = depth.max(leg.hip - height(side.leg()[0]));
    }
    depth
}

/// The swing that brings the trunk up by `depth`, by damped Newton steps.
fn clearing_swing(body: &Body<'_>, head: Vec3, mut depth: f32) -> Vec3 {
    let (torso, hanging) = (body.scene.build.torso, body.hips - head);
    let backward = body.rotations[Hips] * Vec3::NEG_Z * (-hanging.y).max(0.0);
    let away = (hanging + BACKWARD_BIAS * backward).with_y(0.0);
    // It shrinks where the two cancel, so that the swing passes smoothly from one side to the other.
    let axis = away.cross(Vec3::Y) / away.length().max(BACKWARD_BIAS * torso);
    // Past level, swinging would stand the body on its head.
    let max_angle = (-hanging.y).max(0.0).atan2(hanging.with_y(0.0).length()).min(MAX_SWING);
    let mut angle = 0.0;
    for _ in 0..SWING_ITERATIONS {
        let lever = axis.cross(Quat::from_scaled_axis(axis * angle) * hanging).y.max(0.0);
        angle = (angle + depth / (lever + SWING_DAMPING * torso)).clamp(0.0, max_angle);
        depth = trunk_depth(body, head, Quat::from_scaled_axis(axis * angle));
    }
    axis * angle
}

/// Bends the toes up and raises the ankle until the foot's mesh is out of the ground. Returns the ankle.
pub(super) fn raise_foot(body: &mut Body<'_>, side: Side, ground: &FootGround, ankle: Vec3) -> Vec3 {
    let (scene, [_, _, foot, toes]) = (body.scene, side.leg());
    let shape = &scene.shape.legs[side as usize];
    let (up, rotation) = (ground.normal.normalize_or(Vec3::Y), body.rotations[foot]);
    let height = (ankle.y - ground.height) * up.y;
    let mut depth = shape.foot.depth(rotation, up, height);
    if body.has(&[toes]) {
        let toes_height = height + (rotation * body.scene.humanoid.offset(toes)).dot(up);
        let toes_depth = |toes: Quat| shape.toes.depth(toes, up, toes_height);
        let unbent = toes_depth(body.rotations[toes]);
        if unbent > depth.max(0.0) {
            let level = level_toes(body.rotations[toes], up);
            let gain = unbent - toes_depth(level);
            body.rotations[toes] = body.rotations[toes].lerp(level, saturate((unbent - depth.max(0.0)) / gain));
        }
        depth = depth.max(toes_depth(body.rotations[toes]));
    }
    ankle + Vec3::Y * depth.max(0.0) / up.y.max(TINY)
}

/// Toes that point into the ground, bent up about their own hinge as far as they can to lie along it.
fn level_toes(rotation: Quat, up: Vec3) -> Quat {
    /// Radians. Past the ramp the foot is upside down, and they let go.
    const MAX_BEND: f32 = 1.0;
    const SOLE_IS_DOWN: Ramp = Ramp(-0.5, 0.0);
    let up = rotation.inverse() * up;
    let pitch = (-up.z).atan2(up.y).clamp(0.0, MAX_BEND);
    rotation * Quat::from_rotation_x(-pitch * SOLE_IS_DOWN.at(up.y))
}

/// A leg that cannot fold far enough would push its foot past the target, into the floor. So the foot slides along.
pub(super) fn make_room_to_fold(body: &Body<'_>, limb: &Limb, reach: Vec3) -> Vec3 {
    let shortfall = limb.shortest - reach.length();
    if shortfall <= 0.0 {
        return reach;
    }
    let forward = body.rotations[Hips] * Vec3::Z;
    let direction = (reach + forward * ANKLE_FORWARD_BIAS * shortfall).with_y(0.0).normalize_or(Vec3::Z);
    (direction * (limb.shortest.powi(2) - reach.y.powi(2)).max(0.0).sqrt()).with_y(reach.y)
}

/// Raises a knee that is under the floor, and lays the shin from there toward the ankle. `hip` is the bend's root.
pub(super) fn raise_knee(body: &Body<'_>, side: Side, limb: &Limb, hip: Vec3, ground: f32, bend: Bend) -> Bend {
    let [thigh, shin] = limb.lengths;
    let lowest = (ground + body.scene.shape.legs[side as usize].knee - hip.y).min(thigh);
    let depth = lowest - bend.middle.y;
    if depth <= 0.0 {
        return bend;
    }
    // The point at this height and distance, in the level direction of `toward`.
    let at_height = |toward: Vec3, height: f32, distance: f32| {
        let level = toward.with_y(0.0).normalize_or(Vec3::Z) * (distance * distance - height * height).max(0.0).sqrt();
        level.with_y(height)
    };
    let outward = body.rotations[Hips] * Vec3::X * side.sign();
    let knee = at_height(bend.middle + outward * KNEE_OUTWARD_BIAS * depth, lowest, thigh);
    let ankle = knee + at_height(bend.end - knee, bend.end.y - knee.y, shin);
    bend.aimed(limb.lengths, knee, ankle)
}
