//! Looking at a point with the head and the chest, and pointing at one.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::goals::Goal;
use super::limbs::reach_arm;
use super::posed::PosedBody;
use crate::ik::fingers::hand_rotation;
use crate::math::{Ramp, Spring, arc, yaw};
use crate::skeleton::HumanBone::*;
use crate::skeleton::Side;

/// The stiffness with which the head and an arm follow a point that moves. The eyes are there at once.
const FOLLOW_RATE: f32 = 10.0;
/// By the length of a direction that is being followed. It is short halfway to its opposite, and the body passes through its own pose.
const HAS_DIRECTION: Ramp = Ramp(0.05, 0.8);

// ---- Looking. Pairs are yaw and pitch.

/// The fraction of the angle that is left to the eyes.
const EYES_SHARE: f32 = 0.2;
/// The most radians that the head turns, with the chest.
const MAX_HEAD_TURN: Vec2 = vec2(1.9, 1.0);
/// By the yaw. Nobody looks straight behind, where left and right would trade places.
const IS_IN_VIEW: Ramp = Ramp(PI, 2.3);
/// By the cosine of the pitch. Straight up, the yaw means nothing.
const HAS_YAW: Ramp = Ramp(0.05, 0.4);
/// The chest's fraction of the head's turn: for a glance, and for a look over the shoulder.
const GLANCE_CHEST_SHARE: Vec2 = vec2(0.1, 0.2);
const FAR_CHEST_SHARE: Vec2 = vec2(0.42, 0.2);
const IS_FAR: Ramp = Ramp(0.3, MAX_HEAD_TURN.x);
/// The fraction of the chest's turn that the spine and the lower chest take.
const SPINE_SHARES: [f32; 3] = [0.35, 0.7, 1.0];

// ---- Pointing. Directions are of a left arm, in the chest's axes.

/// The fraction of its length that the arm reaches.
const POINTING_REACH: f32 = 0.96;
/// The middle of where an arm can point, and by the cosine with that, how much it does. It cannot point through its own back.
const EASY_DIRECTION: Vec3 = vec3(0.6, 0.0, 0.8);
const CAN_POINT: Ramp = Ramp(-0.75, -0.3);
/// The thumb's side of a hand that points straight ahead.
const THUMB_SIDE: Vec3 = vec3(-0.75, 0.65, 0.0);

/// A direction in model space that trails the one toward a goal. `None` while there is no goal.
pub(super) type Following = Option<Spring<Vec3>>;

/// Returns the unit direction, and the weight to give it.
fn follow(state: &mut Following, origin: Vec3, goal: Option<Goal>, dt: f32) -> Option<(Vec3, f32)> {
    let Some(goal) = goal.map(Goal::faded) else {
        *state = None;
        return None;
    };
    let wanted = (goal.position - origin).normalize_or_zero();
    let direction = state.get_or_insert(Spring::at(wanted)).follow(wanted, FOLLOW_RATE, dt);
    Some((direction.normalize_or(Vec3::Z), goal.position_weight * HAS_DIRECTION.at(direction.length())))
}

pub(super) fn look(body: &mut PosedBody<'_>, goal: Option<Goal>, state: &mut Following, dt: f32) {
    let (head, chest) = (body.rotations[Head], body.rotations[body.chest()]);
    let Some((direction, weight)) = follow(state, body.position(Head) + head * body.humanoid.view, goal, dt) else {
        return;
    };
    let direction = head.inverse() * direction;
    let level = direction.with_y(0.0).length();
    let heading = yaw(direction) * IS_IN_VIEW.at(yaw(direction).abs()) * HAS_YAW.at(level);
    let angles = (vec2(heading, direction.y.atan2(level)) * (1.0 - EYES_SHARE)).clamp(-MAX_HEAD_TURN, MAX_HEAD_TURN);
    let chest_share = GLANCE_CHEST_SHARE.lerp(FAR_CHEST_SHARE, IS_FAR.at(angles.x.abs()));

    let rotation = |share: Vec2| {
        let angles = angles * share * weight;
        head * Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y) * head.inverse()
    };
    for (bone, share) in [Spine, Chest, UpperChest].into_iter().zip(SPINE_SHARES) {
        let share = if bone >= body.chest() { 1.0 } else { share };
        body.rotate(&[bone], rotation(chest_share * share));
    }
    body.rotate(&[Neck], rotation(chest_share.midpoint(Vec2::ONE)));
    body.rotate(&[Head], rotation(Vec2::ONE));
    body.carry_arms(chest);
}

/// Returns the weight with which the arm points.
pub(super) fn point(body: &mut PosedBody<'_>, side: Side, goal: Option<Goal>, state: &mut Following, dt: f32) -> f32 {
    let ([_, upper, ..], chest) = (side.arm(), body.rotations[body.chest()]);
    let shoulder = body.position(upper);
    let Some((direction, weight)) = follow(state, shoulder, goal, dt) else { return 0.0 };
    let fade = weight * CAN_POINT.at(direction.dot(chest * (EASY_DIRECTION * side.mirror())));

    let thumb_side = arc(chest * Vec3::Z, direction) * (chest * (THUMB_SIDE * side.mirror()));
    let rotation = hand_rotation(side, direction, thumb_side);
    let reach = POINTING_REACH * body.humanoid.arm_length(side) * (1.0 + body.stretch.arms[side as usize]);
    let position = shoulder + direction * reach + rotation * body.shape.arms[side as usize].palm;
    reach_arm(body, side, Some(Goal { position, rotation, position_weight: 1.0, rotation_weight: 1.0, fade }), None);
    fade
}
