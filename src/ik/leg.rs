//! Solves a leg and its foot, by two-bone IK toward a foot pose that is blended from several sources.
//!
//! 1. The foot's pose starts as the gait's, and is blended in turn toward a leg along the floor, a tracked knee, a
//!    tracked foot and the animation.
//! 2. The foot is raised until its mesh clears the ground (`floor`).
//! 3. The knee's pole is swivelled by the posture, the foot's heading and the foot's roll.
//! 4. Two-bone IK bends the leg (`limb`), and limits on acceleration keep the knee from flipping (`inertia`).
//! 5. A knee that is under the ground is raised (`floor`).
//!
//! A standing foot has a *foot roll*: when the leg is too short to reach, the heel rises about the ball.

use glam::{FloatExt, Quat, Vec3, vec3};

use super::body::SolverBody;
use super::floor::{make_room_to_fold, raise_foot, raise_knee};
use super::gait::FootPlacement;
use super::ground::SmoothedGround;
use super::inertia::LimbInertia;
use super::limb::{LEG, LimbState, TwoBoneLimb, soften_reach};
use super::mix::AnimatedFoot;
use super::rule::FloorWeights;
use super::tracking::TrackerRole;
use crate::math::dense::tanh;
use crate::math::{MIN_LENGTH, Ramp, shortest_arc};
use crate::skeleton::HumanBone::Hips;
use crate::skeleton::Side;

// ---- The knee. `tools/train_body.py` has the same numbers.

/// The fraction of the foot's toe-in or toe-out angle by which an upright body's knee swivels. A knee is a hinge, so it
/// takes nearly all.
const KNEE_FOLLOWS_FOOT: f32 = 0.9;
/// That fraction when sitting or lying on the floor, where an unloaded foot turns more freely.
const KNEE_FOLLOWS_FOOT_ON_FLOOR: f32 = 0.6;
/// By the cosine of that angle: fades the swivel out for a foot that points backward, where the angle wraps.
const FOOT_FACES_KNEE: Ramp = Ramp(-0.6, 0.3);
/// By the sine between the foot's sideways axis and the leg's axis: fades the swivel out as they align and the angle
/// becomes undefined.
const FOOT_HAS_HEADING: Ramp = Ramp(0.1, 0.5);
/// The gain from the sine of a tracked foot's roll to the swivel of a straight knee. It is high, since such a knee must
/// swivel far to tilt the shin.
const STRAIGHT_ROLL_GAIN: f32 = 4.4;
/// That gain for a fully folded knee, whose shin tilts with a little swivel.
const FOLDED_ROLL_GAIN: f32 = 0.3;

// ---- A standing foot.

/// The greatest pitch in radians by which a heel rises to let its leg reach, which is about as far as toes bend.
const MAX_HEEL_RISE: f32 = 0.9;
/// The limit on the cosine in [`heel_rise`]. Past it, more pitch brings the ankle hardly any nearer, and the arc cosine
/// is steep enough to jitter.
const MAX_HEEL_COSINE: f32 = 0.9;
/// The fraction of full reach that each leg length per second adds to the leg's softness, so that the knee does not
/// snap straight in each stride.
const SOFTNESS_BY_SPEED: f32 = 0.04;
/// The speed in leg lengths per second past which the softness grows no more, or a runner's knees would stay bent.
const SOFTEST_SPEED: f32 = 2.0;
/// By the foot's lift in leg lengths: the weight with which the toes pitch with the foot. On the ground they stay flat.
const IS_AIRBORNE: Ramp = Ramp(0.0, 0.04);

// ---- A leg along the floor.

/// The height in leg lengths of the ankle of a foot that rests on its heel or its toes.
const RESTING_ANKLE_HEIGHT: f32 = 0.1;
/// The sideways distance of the ankle for each unit along the leg, which parts the legs slightly.
const RESTING_SPREAD: f32 = 0.12;
/// The fraction of full reach of a leg when sitting on the floor, which leaves the knee raised.
const SEATED_REACH: f32 = 0.84;
/// The fraction of full reach of a leg when lying, which is nearly straight.
const LYING_REACH: f32 = 0.94;
/// The horizontal length of the leg's direction below which its reach shrinks, so that the foot does not flip when that
/// direction is near vertical.
const FULL_REACH_DIRECTION: f32 = 0.5;
/// The foot's pitch in radians against the hips when sitting on the floor, with the toes up.
const SEATED_PITCH: f32 = -0.7;
/// The foot's pitch in radians against the hips when lying on the back, with the toes relaxed.
const SUPINE_PITCH: f32 = 0.4;
/// The foot's pitch in radians against the hips when lying face down, with the toes pointed along the floor.
const PRONE_PITCH: f32 = 1.1;

/// What a leg is asked to do, apart from its trackers.
pub(super) struct LegGoal<'a> {
    /// Where the gait has the foot.
    pub placement: &'a FootPlacement,
    pub ground: &'a SmoothedGround,
    pub on_floor: FloorWeights,
    /// Where the animation has the foot. `None` if nothing is blended with the animation.
    pub animated: Option<AnimatedFoot>,
}

/// A leg's state from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LegState {
    limb: LimbState,
    inertia: LimbInertia,
}

/// The ankle's position, and the foot's and the toes' rotations away from the T-pose, in model space.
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

/// Poses one leg, from the thigh to the toes. The trunk must have been solved.
pub(super) fn solve_leg(body: &mut SolverBody<'_>, side: Side, goal: &LegGoal<'_>, state: &mut LegState) {
    let [upper_leg, lower_leg, foot, toes] = side.leg();
    for bone in side.leg() {
        body.rotations[bone] = body.rotations[Hips];
    }
    if !body.has(&[upper_leg, lower_leg, foot]) {
        return;
    }
    let limb = TwoBoneLimb::new(body, &LEG, [upper_leg, lower_leg, foot], 0.0);
    let hip = body.position(upper_leg);
    let pose = foot_pose(body, side, goal, hip, limb.length());
    body.rotations[foot] = pose.foot;
    body.rotations[toes] = pose.toes;

    let avoids_floor = body.context.config.avoid_floor;
    let mut reach = pose.ankle - hip;
    if avoids_floor {
        reach = raise_foot(body, side, goal.ground, pose.ankle) - hip;
        reach = make_room_to_fold(body, &limb, reach);
    }
    let pole = knee_pole(body, side, goal, reach, limb.length());
    let mut bend = limb.bend(body, reach, pole, &mut state.limb);
    if body.context.config.steady_feet {
        bend = state.inertia.apply(body.context, pose.ankle, hip, limb.lengths, bend);
    }
    if avoids_floor {
        bend = raise_knee(body, side, &limb, hip, goal.ground.height, bend);
    }
    limb.write(&bend, body);
    body.constrain(&side.leg());
}

/// The foot's target pose. Each source is blended over the last by its weight: the gait, the floor, a knee's tracker,
/// the foot's tracker, and the animation.
fn foot_pose(body: &SolverBody<'_>, side: Side, goal: &LegGoal<'_>, hip: Vec3, length: f32) -> FootPose {
    let context = body.context;
    let [_, _, foot, _] = side.leg();
    let mut pose = standing_foot(body, side, goal, hip, length);
    let on_floor = goal.on_floor.total();
    if on_floor > 0.0 {
        let (ankle, rotation) = foot_along_floor(body, side, goal.on_floor.lying / on_floor, hip, length);
        let foot = pose.foot.slerp(rotation, on_floor);
        pose = FootPose { ankle: pose.ankle.lerp(ankle, on_floor), foot, toes: pose.toes.slerp(foot, on_floor) };
    }
    let knee = context.trackers[TrackerRole::knee(side)];
    if knee.weight > 0.0 {
        // The ankle hangs from the tracked knee, but no lower than it is when standing.
        let shin = context.humanoid.offset(foot);
        let shin_end = knee.position + knee.rotation.map_or(Vec3::NEG_Y * shin.length(), |rotation| rotation * shin);
        let min_height = goal.ground.height + context.humanoid.positions[foot].y - context.proportions.sole_height;
        pose.ankle = pose.ankle.lerp(shin_end.with_y(shin_end.y.max(min_height)), knee.weight);
    }
    let tracker = context.trackers[TrackerRole::foot(side)];
    let pose = FootPose {
        ankle: tracker.blend_position(pose.ankle),
        foot: tracker.blend_rotation(pose.foot),
        toes: tracker.blend_rotation(pose.toes),
    };
    match goal.animated {
        Some(AnimatedFoot { ankle, rotation, weight }) if weight > 0.0 => {
            pose.lerp(&FootPose { ankle, foot: rotation, toes: rotation }, weight)
        }
        _ => pose,
    }
}

/// The knee's pole: the natural one, swivelled by the posture, the foot's heading and a tracked foot's roll. `reach` is
/// from the hip to the ankle.
fn knee_pole(body: &SolverBody<'_>, side: Side, goal: &LegGoal<'_>, reach: Vec3, length: f32) -> Vec3 {
    let tracker_weight = body.context.trackers[TrackerRole::foot(side)].weight;
    let on_floor = goal.on_floor.total();
    let axis = reach.normalize_or(Vec3::NEG_Y);
    let pole = LEG.natural_pole(side, body.rotations[Hips], axis);
    let solver_weight = 1.0 - goal.animated.map_or(0.0, |animated| animated.weight);
    let by_posture =
        body.posture.knees[side as usize] * side.sign() * (1.0 - on_floor * tracker_weight) * solver_weight;

    // The foot's sideways axis lies along the knee's hinge however far the toes are pointed.
    let [_, _, foot, _] = side.leg();
    let hinge = body.rotations[foot] * Vec3::X;
    let sine = hinge.dot(pole);
    let cosine = hinge.dot(pole.cross(axis));
    let toe_in = sine.atan2(cosine) * FOOT_FACES_KNEE.at(cosine) * FOOT_HAS_HEADING.at(sine.hypot(cosine));
    let by_heading = KNEE_FOLLOWS_FOOT.lerp(KNEE_FOLLOWS_FOOT_ON_FLOOR, on_floor) * toe_in;

    // Swivelling the knee over a rolled foot keeps the ankle straight. `bend` is the sine of half the flex.
    let bend = (1.0 - reach.length_squared() / (length * length)).max(0.0).sqrt();
    let roll = tanh(hinge.dot(axis) * STRAIGHT_ROLL_GAIN.lerp(FOLDED_ROLL_GAIN, bend));
    let by_roll = -body.posture.max_roll_swivel * roll * tracker_weight;
    Quat::from_axis_angle(axis, by_posture + by_heading + by_roll) * pole
}

/// The pose of a foot where the gait has it. A raised heel pivots about the ball, which stays fixed, and raised toes
/// pivot about the ankle.
fn standing_foot(body: &SolverBody<'_>, side: Side, goal: &LegGoal<'_>, hip: Vec3, length: f32) -> FootPose {
    let proportions = body.context.proportions;
    let placement = goal.placement;
    let ball = proportions.balls[side as usize];
    let flat = shortest_arc(Vec3::Y, goal.ground.normal) * Quat::from_rotation_y(placement.yaw);
    let [_, _, foot, _] = side.leg();
    let ankle_height = body.context.humanoid.positions[foot].y - proportions.sole_height;
    let flat_ankle = placement.position + Vec3::Y * (goal.ground.height + ankle_height);
    let ankle_at = |pitch: f32| flat_ankle + flat * (ball - Quat::from_rotation_x(pitch.max(0.0)) * ball);

    // On the move, a leg eases into being straight over more of its length, and the heel makes up the rest.
    let softness = LEG.softness + SOFTNESS_BY_SPEED * placement.speed.min(SOFTEST_SPEED);
    let reach = soften_reach(hip.distance(ankle_at(placement.pitch)) / length, softness) * length;
    let rise = heel_rise(flat.inverse() * (hip - flat_ankle) - ball, ball, reach);
    let pitch = if rise > 0.0 { (placement.pitch.min(0.0) + rise).max(placement.pitch) } else { placement.pitch };

    // The toes stay flat on the ground as far as they can bend, and go with the foot in the air.
    let airborne_pitch = pitch * IS_AIRBORNE.at(placement.position.y / proportions.leg_length);
    let toes_pitch = pitch.min(airborne_pitch.max(pitch - MAX_HEEL_RISE));
    FootPose {
        ankle: hip + (ankle_at(pitch) - hip).clamp_length_max(reach),
        foot: flat * Quat::from_rotation_x(pitch),
        toes: flat * Quat::from_rotation_x(toes_pitch),
    }
}

/// The pitch about the ball at which the ankle is `reach` from the hip, by the law of cosines. `hip` is relative to the
/// ball, and `ball` to the ankle, both in the flat foot's axes.
fn heel_rise(hip: Vec3, ball: Vec3, reach: f32) -> f32 {
    // The ankle moves on a circle in the YZ plane, and is nearest to the hip at this pitch.
    let nearest_pitch = hip.z.atan2(hip.y) - (-ball.z).atan2(-ball.y);
    let radii = hip.y.hypot(hip.z) * ball.y.hypot(ball.z);
    let dot = 0.5 * (hip.length_squared() + ball.length_squared() - reach * reach) + hip.x * ball.x;
    let cosine = (dot / radii.max(MIN_LENGTH * MIN_LENGTH)).clamp(-1.0, MAX_HEEL_COSINE);
    (nearest_pitch - cosine.acos()).min(MAX_HEEL_RISE)
}

/// The ankle's position and the foot's rotation for a leg along the floor. `lying` goes from 0, with the leg in front
/// of a sitting body, to 1, with it in line with the trunk.
fn foot_along_floor(body: &SolverBody<'_>, side: Side, lying: f32, hip: Vec3, length: f32) -> (Vec3, Quat) {
    let hips = body.rotations[Hips];
    let direction = (hips * vec3(RESTING_SPREAD * side.sign(), -lying, 1.0 - lying)).with_y(0.0);
    let height = body.context.floor + RESTING_ANKLE_HEIGHT * body.context.proportions.leg_length;
    let reach = length * SEATED_REACH.lerp(LYING_REACH, lying);
    let distance = (reach.powi(2) - (hip.y - height).powi(2)).max(0.0).sqrt();
    let ankle = hip.with_y(height) + direction / direction.length().max(FULL_REACH_DIRECTION) * distance;

    let prone = (-(hips * Vec3::Z).y).max(0.0);
    let pitch = SEATED_PITCH.lerp(SUPINE_PITCH.lerp(PRONE_PITCH, prone), lying);
    (ankle, hips * Quat::from_rotation_x(pitch))
}
