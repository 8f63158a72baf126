//! Look-at and point-at.
//!
//! Both follow the direction to their target with a spring. A look splits that direction into yaw and pitch, leaves a
//! part to the eyes, and spreads the rest up the spine to the head. Pointing puts the hand along the direction at
//! nearly full reach, and solves the arm by two-bone IK.

use std::f32::consts::PI;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::goals::Goal;
use super::limbs::reach_arm;
use super::posed::PosedBody;
use crate::ik::fingers::hand_rotation;
use crate::math::{DampedSpring, Ramp, shortest_arc, yaw};
use crate::skeleton::HumanBone::*;
use crate::skeleton::Side;

/// The spring rate with which the head and an arm follow a target that moves. They take about 0.4 seconds, while the
/// eyes are there at once.
const FOLLOW_SPRING_RATE: f32 = 10.0;
/// By the length of the smoothed direction: fades the aim out as that passes through zero toward its opposite, so that
/// the body does not flip.
const HAS_DIRECTION: Ramp = Ramp(0.05, 0.8);

// ---- Looking. Pairs are yaw and pitch.

/// The fraction of the angle that is left to the eyes, since people do not turn their heads all the way.
const EYES_FRACTION: f32 = 0.2;
/// The greatest yaw and pitch of the head in radians, with the chest's help.
const MAX_HEAD_ANGLES: Vec2 = vec2(1.9, 1.0);
/// By the yaw in radians: fades it out straight behind, where left and right would swap.
const IS_IN_VIEW: Ramp = Ramp(PI, 2.3);
/// By the cosine of the pitch: fades the yaw out straight up and down, where it is undefined.
const HAS_YAW: Ramp = Ramp(0.05, 0.4);
/// The fractions of the head's yaw and pitch that the chest takes in a glance, which is mostly the neck's work.
const GLANCE_CHEST_FRACTION: Vec2 = vec2(0.1, 0.2);
/// Those fractions in a look over the shoulder, which the neck cannot do alone.
const FAR_CHEST_FRACTION: Vec2 = vec2(0.42, 0.2);
/// By the head's yaw in radians: the blend from a glance to a look over the shoulder.
const IS_FAR: Ramp = Ramp(0.3, MAX_HEAD_ANGLES.x);
/// The fraction of the chest's rotation that spine, chest and upper chest have reached, which spreads it evenly.
const SPINE_FRACTIONS: [f32; 3] = [0.35, 0.7, 1.0];

// ---- Pointing. Directions are of a left arm, in the chest's axes.

/// The fraction of its length that a pointing arm reaches, which leaves the elbow slightly bent.
const POINTING_REACH: f32 = 0.96;
/// The middle of the directions in which an arm can point: forward and outward.
const EASY_DIRECTION: Vec3 = vec3(0.6, 0.0, 0.8);
/// By the cosine between the target's direction and that one: fades the pointing out where the arm would go through the
/// body.
const CAN_POINT: Ramp = Ramp(-0.75, -0.3);
/// The direction of the thumb's side of a hand that points straight ahead: inward and up.
const THUMB_SIDE: Vec3 = vec3(-0.75, 0.65, 0.0);

/// A smoothed model-space direction toward a goal. `None` while there is no goal.
pub(super) type SmoothedDirection = Option<DampedSpring<Vec3>>;

/// Advances the smoothed direction from `origin` toward the goal. Returns it as a unit vector with the weight to give
/// it, or `None` if there is no goal.
fn follow_goal(state: &mut SmoothedDirection, origin: Vec3, goal: Option<Goal>, dt: f32) -> Option<(Vec3, f32)> {
    let Some(goal) = goal.map(Goal::faded) else {
        *state = None;
        return None;
    };
    let to_goal = (goal.position - origin).normalize_or_zero();
    let direction = state.get_or_insert(DampedSpring::at(to_goal)).follow(to_goal, FOLLOW_SPRING_RATE, dt);
    Some((direction.normalize_or(Vec3::Z), goal.position_weight * HAS_DIRECTION.at(direction.length())))
}

/// Rotates the spine and the head toward the goal. The arms go with the chest.
pub(super) fn look(body: &mut PosedBody<'_>, goal: Option<Goal>, state: &mut SmoothedDirection, dt: f32) {
    let head = body.rotations[Head];
    let chest = body.rotations[body.chest()];
    let viewpoint = body.position(Head) + head * body.humanoid.view;
    let Some((direction, weight)) = follow_goal(state, viewpoint, goal, dt) else { return };
    let direction = head.inverse() * direction;
    let horizontal_length = direction.with_y(0.0).length();
    let heading = yaw(direction) * IS_IN_VIEW.at(yaw(direction).abs()) * HAS_YAW.at(horizontal_length);
    let angles = (vec2(heading, direction.y.atan2(horizontal_length)) * (1.0 - EYES_FRACTION))
        .clamp(-MAX_HEAD_ANGLES, MAX_HEAD_ANGLES);
    let chest_fraction = GLANCE_CHEST_FRACTION.lerp(FAR_CHEST_FRACTION, IS_FAR.at(angles.x.abs()));

    let rotation = |fraction: Vec2| {
        let angles = angles * fraction * weight;
        head * Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y) * head.inverse()
    };
    for (bone, fraction) in [Spine, Chest, UpperChest].into_iter().zip(SPINE_FRACTIONS) {
        let fraction = if bone >= body.chest() { 1.0 } else { fraction };
        body.rotate(&[bone], rotation(chest_fraction * fraction));
    }
    body.rotate(&[Neck], rotation(chest_fraction.midpoint(Vec2::ONE)));
    body.rotate(&[Head], rotation(Vec2::ONE));
    body.carry_arms(chest);
}

/// Points an arm at the goal. Returns the weight with which it points, for the fingers to use.
pub(super) fn point(
    body: &mut PosedBody<'_>,
    side: Side,
    goal: Option<Goal>,
    state: &mut SmoothedDirection,
    dt: f32,
) -> f32 {
    let [_, upper_arm, ..] = side.arm();
    let chest = body.rotations[body.chest()];
    let shoulder = body.position(upper_arm);
    let Some((direction, weight)) = follow_goal(state, shoulder, goal, dt) else { return 0.0 };
    let fade = weight * CAN_POINT.at(direction.dot(chest * (EASY_DIRECTION * side.mirror())));

    let thumb_side = shortest_arc(chest * Vec3::Z, direction) * (chest * (THUMB_SIDE * side.mirror()));
    let rotation = hand_rotation(side, direction, thumb_side);
    let reach = POINTING_REACH * body.humanoid.arm_length(side) * (1.0 + body.stretch.arms[side as usize]);
    let position = shoulder + direction * reach + rotation * body.shape.arms[side as usize].palm;
    reach_arm(body, side, Some(Goal { position, rotation, position_weight: 1.0, rotation_weight: 1.0, fade }), None);
    fade
}
