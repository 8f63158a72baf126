//! Legs and feet.
//!
//! ```text
//! the foot's pose (stepping, on the floor, tracked or animated) -> floor -> the knee's pole -> two-bone IK -> floor
//! ```

use glam::{FloatExt, Quat, Vec3, vec3};

use super::body::Body;
use super::floor::{make_room_to_fold, raise_foot, raise_knee};
use super::gait::Footing;
use super::ground::FootGround;
use super::inertia::LimbInertia;
use super::limb::{LEG, Limb, LimbState, softened};
use super::mix::AnimatedFoot;
use super::rule::OnFloor;
use super::tracking::TrackerRole;
use crate::math::dense::tanh;
use crate::math::{Ramp, TINY, arc};
use crate::skeleton::HumanBone::Hips;
use crate::skeleton::Side;

// ---- The knee. `tools/train_body.py` has the same numbers.

/// The knee's part of the foot's turn in or out: upright, and on the floor.
const KNEE_FOLLOWS_FOOT: f32 = 0.9;
const KNEE_FOLLOWS_FOOT_ON_FLOOR: f32 = 0.6;
/// That fades where the foot is turned too far to mean it, by the cosine of the turn, and where its sideways axis lies
/// along the leg, by the sine between them.
const FOOT_FACES_KNEE: Ramp = Ramp(-0.6, 0.3);
const FOOT_HAS_HEADING: Ramp = Ramp(0.1, 0.5);
/// The gain from a tracked foot's roll to its knee's swivel. The less a knee is bent, the further it must go.
const STRAIGHT_ROLL_GAIN: f32 = 4.4;
const FOLDED_ROLL_GAIN: f32 = 0.3;

// ---- A standing foot.

/// The most radians that a heel rises to let its leg reach.
const MAX_HEEL_RISE: f32 = 0.9;
/// The cosine past which raising the heel brings the ankle hardly any nearer.
const MAX_HEEL_COSINE: f32 = 0.9;
/// What each leg a second of speed adds to the leg's softness, up to the second.
const SOFTNESS_BY_SPEED: f32 = 0.04;
const SOFTEST_SPEED: f32 = 2.0;
/// By its lift in legs. In the air, the toes go with the foot.
const IS_AIRBORNE: Ramp = Ramp(0.0, 0.04);

// ---- A leg along the floor.

/// The ankle's height in legs, and its direction's sideways part.
const RESTING_ANKLE_HEIGHT: f32 = 0.1;
const RESTING_SPREAD: f32 = 0.12;
/// The fraction of its reach, seated and lying.
const SEATED_REACH: f32 = 0.84;
const LYING_REACH: f32 = 0.94;
/// The reach shrinks as the level part of the leg's direction gets shorter than this.
const FULL_REACH_DIRECTION: f32 = 0.5;
/// The foot's pitch from the hips: seated, lying on the back, and lying face down.
const SEATED_PITCH: f32 = -0.7;
const SUPINE_PITCH: f32 = 0.4;
const PRONE_PITCH: f32 = 1.1;

/// What a leg is asked to do, apart from its trackers.
pub(super) struct LegGoal<'a> {
    pub footing: &'a Footing,
    pub ground: &'a FootGround,
    pub on_floor: OnFloor,
    pub animated: Option<AnimatedFoot>,
}

/// What a leg remembers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LegState {
    limb: LimbState,
    inertia: LimbInertia,
}

/// In model space.
#[derive(Clone, Copy)]
struct FootPose {
    ankle: Vec3,
    foot: Quat,
    toes: Quat,
}

impl FootPose {
    fn lerp(&self, other: &Self, t: f32) -> Self {
        Self {
            ankle: self.ankle.lerp(other.ankle, t),
            foot: self.foot.slerp(other.foot, t),
            toes: self.toes.slerp(other.toes, t),
        }
    }
}

pub(super) fn solve_leg(body: &mut Body<'_>, side: Side, goal: &LegGoal<'_>, state: &mut LegState) {
    let [upper, lower, foot, toes] = side.leg();
    for bone in side.leg() {
        body.rotations[bone] = body.rotations[Hips];
    }
    if !body.has(&[upper, lower, foot]) {
        return;
    }
    let (limb, hip) = (Limb::new(body, &LEG, [upper, lower, foot], 0.0), body.position(upper));
    let pose = foot_pose(body, side, goal, hip, limb.length());
    body.rotations[foot] = pose.foot;
    body.rotations[toes] = pose.toes;

    let avoids_floor = body.scene.config.avoid_floor;
    let mut reach = pose.ankle - hip;
    if avoids_floor {
        reach = raise_foot(body, side, goal.ground, pose.ankle) - hip;
        reach = make_room_to_fold(body, &limb, reach);
    }
    let pole = knee_pole(body, side, goal, reach, limb.length());
    let mut bend = limb.bend(body, reach, pole, &mut state.limb);
    if body.scene.config.steady_feet {
        bend = state.inertia.apply(body.scene, pose.ankle, hip, limb.lengths, bend);
    }
    if avoids_floor {
        bend = raise_knee(body, side, &limb, hip, goal.ground.height, bend);
    }
    limb.write(&bend, body);
    body.constrain(&side.leg());
}

/// Each source goes over the one before by its weight: the gait, the floor, a knee's tracker, the foot's, the animation.
fn foot_pose(body: &Body<'_>, side: Side, goal: &LegGoal<'_>, hip: Vec3, length: f32) -> FootPose {
    let (scene, foot) = (body.scene, side.leg()[2]);
    let mut pose = standing(body, side, goal, hip, length);
    let on_floor = goal.on_floor.total();
    if on_floor > 0.0 {
        let (ankle, rotation) = along_floor(body, side, goal.on_floor.lying / on_floor, hip, length);
        let foot = pose.foot.slerp(rotation, on_floor);
        pose = FootPose { ankle: pose.ankle.lerp(ankle, on_floor), foot, toes: pose.toes.slerp(foot, on_floor) };
    }
    let knee = scene.trackers[TrackerRole::knee(side)];
    if knee.weight > 0.0 {
        // The shin goes on from the knee, as far as the ground lets it.
        let shin = scene.humanoid.offset(foot);
        let below = knee.position + knee.rotation.map_or(Vec3::NEG_Y * shin.length(), |rotation| rotation * shin);
        let lowest = goal.ground.height + scene.humanoid.positions[foot].y - scene.build.sole;
        pose.ankle = pose.ankle.lerp(below.with_y(below.y.max(lowest)), knee.weight);
    }
    let tracker = scene.trackers[TrackerRole::foot(side)];
    let pose = FootPose {
        ankle: tracker.position_over(pose.ankle),
        foot: tracker.rotation_over(pose.foot),
        toes: tracker.rotation_over(pose.toes),
    };
    match goal.animated {
        Some(AnimatedFoot { ankle, rotation, weight }) if weight > 0.0 => {
            pose.lerp(&FootPose { ankle, foot: rotation, toes: rotation }, weight)
        }
        _ => pose,
    }
}

/// The knee follows the posture, the foot's heading, and a tracked foot's roll.
fn knee_pole(body: &Body<'_>, side: Side, goal: &LegGoal<'_>, reach: Vec3, length: f32) -> Vec3 {
    let (tracked, on_floor) = (body.scene.trackers[TrackerRole::foot(side)].weight, goal.on_floor.total());
    let axis = reach.normalize_or(Vec3::NEG_Y);
    let pole = LEG.natural_pole(side, body.rotations[Hips], axis);
    let solved = 1.0 - goal.animated.map_or(0.0, |animated| animated.weight);
    let by_posture = body.posture.knees[side as usize] * side.sign() * (1.0 - on_floor * tracked) * solved;

    // The foot's sideways axis lies along the knee's hinge however far the toes are pointed.
    let hinge = body.rotations[side.leg()[2]] * Vec3::X;
    let (sine, cosine) = (hinge.dot(pole), hinge.dot(pole.cross(axis)));
    let toe_in = sine.atan2(cosine) * FOOT_FACES_KNEE.at(cosine) * FOOT_HAS_HEADING.at(sine.hypot(cosine));
    let by_heading = KNEE_FOLLOWS_FOOT.lerp(KNEE_FOLLOWS_FOOT_ON_FLOOR, on_floor) * toe_in;

    // A knee that swings over a rolled foot lets the ankle be straight.
    let bend = (1.0 - reach.length_squared() / (length * length)).max(0.0).sqrt();
    let roll = tanh(hinge.dot(axis) * STRAIGHT_ROLL_GAIN.lerp(FOLDED_ROLL_GAIN, bend));
    let by_roll = -body.posture.knee_roll * roll * tracked;
    Quat::from_axis_angle(axis, by_posture + by_heading + by_roll) * pole
}

/// A foot on or over the ground. It rolls on its ball or its heel, so that one of them keeps its place.
fn standing(body: &Body<'_>, side: Side, goal: &LegGoal<'_>, hip: Vec3, length: f32) -> FootPose {
    let (build, footing) = (body.scene.build, goal.footing);
    let ball = build.balls[side as usize];
    let flat = arc(Vec3::Y, goal.ground.normal) * Quat::from_rotation_y(footing.yaw);
    let ankle_height = body.scene.humanoid.positions[side.leg()[2]].y - build.sole;
    let flat_ankle = footing.position + Vec3::Y * (goal.ground.height + ankle_height);
    let ankle_at = |pitch: f32| flat_ankle + flat * (ball - Quat::from_rotation_x(pitch.max(0.0)) * ball);

    // On the move, a leg eases into being straight over more of its length, and the heel makes up the rest.
    let softness = LEG.softness + SOFTNESS_BY_SPEED * footing.speed.min(SOFTEST_SPEED);
    let reach = softened(hip.distance(ankle_at(footing.pitch)) / length, softness) * length;
    let rise = heel_rise(flat.inverse() * (hip - flat_ankle) - ball, ball, reach);
    let pitch = if rise > 0.0 { (footing.pitch.min(0.0) + rise).max(footing.pitch) } else { footing.pitch };

    let toes_follow = pitch * IS_AIRBORNE.at(footing.position.y / build.leg);
    FootPose {
        ankle: hip + (ankle_at(pitch) - hip).clamp_length_max(reach),
        foot: flat * Quat::from_rotation_x(pitch),
        toes: flat * Quat::from_rotation_x(pitch.min(toes_follow.max(pitch - MAX_HEEL_RISE))),
    }
}

/// The pitch about the ball at which the ankle is `reach` from the hip, by the law of cosines. `hip` is relative to the
/// ball, and `ball` to the ankle, both in the flat foot's axes.
fn heel_rise(hip: Vec3, ball: Vec3, reach: f32) -> f32 {
    let nearest_pitch = hip.z.atan2(hip.y) - (-ball.z).atan2(-ball.y);
    let radii = hip.y.hypot(hip.z) * ball.y.hypot(ball.z);
    let dot = 0.5 * (hip.length_squared() + ball.length_squared() - reach * reach) + hip.x * ball.x;
    let cosine = (dot / radii.max(TINY * TINY)).clamp(-1.0, MAX_HEEL_COSINE);
    (nearest_pitch - cosine.acos()).min(MAX_HEEL_RISE)
}

/// The ankle and rotation of a foot along the floor: in front of a seated body, or in line with one that lies.
fn along_floor(body: &Body<'_>, side: Side, lying: f32, hip: Vec3, length: f32) -> (Vec3, Quat) {
    let hips = body.rotations[Hips];
    let direction = (hips * vec3(RESTING_SPREAD * side.sign(), -lying, 1.0 - lying)).with_y(0.0);
    let height = body.scene.floor + RESTING_ANKLE_HEIGHT * body.scene.build.leg;
    let reach = length * SEATED_REACH.lerp(LYING_REACH, lying);
    let distance = (reach.powi(2) - (hip.y - height).powi(2)).max(0.0).sqrt();
    let ankle = hip.with_y(height) + direction / direction.length().max(FULL_REACH_DIRECTION) * distance;

    let prone = (-(hips * Vec3::Z).y).max(0.0);
    let pitch = SEATED_PITCH.lerp(SUPINE_PITCH.lerp(PRONE_PITCH, prone), lying);
    (ankle, hips * Quat::from_rotation_x(pitch))
}
