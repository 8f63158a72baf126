//! Estimates a posture by heuristics alone: standing, crouching, sitting on the floor and lying.
//!
//! The rule is the base that the learned model corrects, and the fallback for motion that the model was not trained on.
//! It reads three measures of the head:
//!
//! - *Room* is the height that is left for the trunk between the head and hips on the floor, in torso lengths. At 1 an
//!   upright trunk just fits.
//! - *Crouch* is how far the head is below its standing height, in leg lengths.
//! - *Gaze* is the sine of the head's pitch: 1 straight up, and -1 straight down.
//!
//! Each frame has four stages:
//!
//! 1. The body's heading follows the head's, with a dead zone for glances.
//! 2. Products of smoothstep ramps, used as fuzzy logic, give weights for sitting and lying. Springs smooth them.
//! 3. Those weights and the crouch give the trunk's lean, and the spine spreads the rotation from the hips to the head.
//! 4. The feet go under the centre of mass, and the shoulders and elbows follow the hands.

use std::f32::consts::PI;

use glam::{FloatExt, Quat, Vec3, vec3};

use super::context::SolveContext;
use super::limb::ARM;
use super::posture::{FootTarget, Posture};
use super::tracking::TrackerRole;
use crate::math::{DampedSpring, Ramp, heading_vector, saturate, shortest_arc, smoothing_weight, wrap_angle, yaw};
use crate::skeleton::HumanBone::*;
use crate::skeleton::Side;

// ---- The heading. Speeds are in leg lengths per second.

/// The yaw in radians that the head may have against the body. Beyond it the neck would look strained, so the body
/// follows at once.
const MAX_GLANCE_YAW: f32 = 0.75;
/// The time constant in seconds with which the body takes up yaw beyond that limit.
const EXCESS_YAW_SECONDS: f32 = 0.08;
/// The rate per second at which a standing body takes up the rest of the yaw. It is slow, so that a glance does not
/// move the feet.
const IDLE_TURN_RATE: f32 = 0.2;
/// What each unit of speed adds to that rate, since people face the way that they walk.
const MOVING_TURN_RATE: f32 = 5.0;
/// What tracked hips, a tracked chest or lying add to that rate, since the heading is then known.
const TRACKED_TURN_RATE: f32 = 15.0;
/// The least rate per second, which keeps its reciprocal finite.
const MIN_TURN_RATE: f32 = 1e-3;
/// The speed below which the body is only swaying, and turns no faster than at rest.
const SWAY_SPEED: f32 = 0.15;
/// The weight with which each tracker's heading is blended, in order, over the head's. Feet splay, so they count for
/// less than the trunk.
const HEADING_WEIGHTS: [(TrackerRole, f32); 4] =
    [(TrackerRole::LeftFoot, 0.4), (TrackerRole::RightFoot, 0.4), (TrackerRole::Chest, 1.0), (TrackerRole::Hips, 1.0)];

// ---- Sitting and lying.

/// The height in leg lengths of the hips joint of a body that sits on the floor.
const FLOOR_HIPS_HEIGHT: f32 = 0.14;
/// By crouch: whether the head is low enough for any pose on the floor.
const IS_LOW: Ramp = Ramp(0.55, 0.75);
/// By room: whether the head is as low as that of someone who sits upright on the floor.
const SEATED_ROOM: Ramp = Ramp(1.06, 0.98);
/// By room: whether the head is low enough for crawling.
const CRAWLING_ROOM: Ramp = Ramp(0.88, 0.72);
/// By room: whether the head is so low that the body lies, whichever way it looks.
const LYING_ROOM: Ramp = Ramp(0.65, 0.4);
/// By room: whether the head is so low that the body lies, however fast it moves.
const NO_ROOM: Ramp = Ramp(0.4, 0.2);
/// By gaze: whether the head is level enough for sitting. A low head that looks down is bending over.
const SEATED_GAZE: Ramp = Ramp(-0.3, -0.1);
/// By gaze: whether a sitting body leans backward and not forward.
const RECLINING_GAZE: Ramp = Ramp(-0.3, 0.0);
/// By gaze: whether the head looks down as it does on all fours.
const CRAWLING_GAZE: Ramp = Ramp(-0.45, -0.65);
/// By the present sitting weight: hysteresis, so that a body that sits already may look down.
const STAYS_SEATED: Ramp = Ramp(0.5, 0.9);
/// By the height of tracked hips in leg lengths: whether they rest on the floor.
const SEATED_HIPS: Ramp = Ramp(0.28, 0.2);
/// By the height of tracked hips in leg lengths: whether they are too low for a standing bow.
const LYING_HIPS: Ramp = Ramp(0.7, 0.55);
/// By the head's height above tracked hips in torso lengths: whether the trunk is near horizontal.
const LYING_TRUNK: Ramp = Ramp(0.55, 0.3);
/// By speed: whether the body is slow enough to be on the floor. A low head that moves fast belongs to a runner who
/// ducks.
const IS_SLOW: Ramp = Ramp(1.3, 0.7);
/// The spring rate with which the body lies down, sits down and gets up. Each takes about two thirds of a second.
const FLOOR_POSE_SPRING_RATE: f32 = 6.0;
/// The weight of the head's up axis in the direction along which a body lies. It dominates once the head is tipped
/// over.
const CROWN_WEIGHT: f32 = 3.0;
/// The weight of the last frame's direction in the same sum. It holds the direction while the head is upright.
const LAST_DIRECTION_WEIGHT: f32 = 0.8;
/// The knees' swivel in radians when lying face down, which points them to the sides and not into the floor.
const PRONE_KNEE_SWIVEL: f32 = -1.1;

// ---- The lean.

/// The forward lean in radians for each leg length of crouch, as the hips go back to keep the balance.
const CROUCH_LEAN: f32 = 2.0;
/// The limit on that lean, in radians. In a deeper crouch the knees do the rest.
const MAX_CROUCH_LEAN: f32 = 0.75;
/// The factor on the crouch's lean with a level gaze. It is below 1 because a head that stays level as it drops is
/// squatting, not bending over.
const LEVEL_GAZE_LEAN: f32 = 0.75;
/// What looking straight down adds to that factor.
const DOWNWARD_GAZE_LEAN: f32 = 0.4;
/// By room: the fraction of the missing room that the trunk makes up by leaning.
const CRAMPED: Ramp = Ramp(1.0, 0.75);
/// The least value of that fraction, so that the lean starts as soon as room runs out.
const MIN_CRAMPED_FRACTION: f32 = 0.35;
/// By room: fades that lean in, because the arc cosine that gives it is infinitely steep at the start.
const CRAMPED_ONSET: Ramp = Ramp(1.0, 0.9);
/// The sine of the steepest slope of a lying trunk, so that a raised head does not lift the body off the floor.
const MAX_LYING_RISE: f32 = 0.15;
/// The length of the smoothed lean direction below which the lean shrinks, so that the trunk passes through upright
/// between forward and backward.
const FULL_LEAN_DIRECTION: f32 = 0.6;

// ---- The spine, the feet and the arms.

/// The fraction of the rotation from the hips to the head that spine, chest, upper chest and neck have reached. Most of
/// it is in the neck.
const SPINE_WEIGHTS: [f32; 4] = [0.05, 0.12, 0.22, 0.55];
/// By that rotation's angle in radians: fades the spine's bend out near π, where the rotation's axis flips.
const SPINE_FOLLOWS: Ramp = Ramp(PI, 2.0);
/// The centre of mass, which the feet stand under, as a fraction of the way from the hips to the head.
const CENTRE_OF_MASS: f32 = 0.45;
/// The fraction of the rotation toward a raised or outstretched hand that the clavicle takes.
const SHOULDER_FOLLOWS: f32 = 0.22;
/// By the hand's distance in arm lengths: fades that in, since a hand near the shoulder does not pull on it.
const SHOULDER_REACH: Ramp = Ramp(0.3, 1.1);
/// The hand counts as at least this many arm lengths out to its side, so that the clavicle never swings across the
/// chest.
const MIN_SIDEWAYS_REACH: f32 = 0.5;
/// The shortest arm that is divided by, in torso lengths. It guards against a rig with no arms.
const MIN_ARM_LENGTH: f32 = 0.01;
/// The greatest swivel in radians that the fingers' direction gives the elbow, which moves behind the hand to
/// straighten the wrist.
const SWIVEL_BY_FINGERS: f32 = 0.5;

/// The weights of lying and of sitting on the floor. Their sum is at most 1, and the rest is standing.
#[derive(Clone, Copy, Debug)]
pub(super) struct FloorWeights {
    pub lying: f32,
    pub sitting: f32,
}

impl FloorWeights {
    pub fn total(self) -> f32 {
        self.lying + self.sitting
    }
}

/// The measures of the head that the rule reads. The module's comment defines room and gaze.
#[derive(Clone, Copy)]
struct HeadMeasures {
    room: f32,
    gaze: f32,
    /// The horizontal part of the head's up axis.
    crown: Vec3,
}

/// The rule's state from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct PostureRule {
    /// The body's yaw within the play space, in radians.
    pub facing: f32,
    /// How far the head is below its standing height, in leg lengths, clamped to 0..=1.
    pub crouch: f32,
    /// The horizontal direction from the hips toward the head. It is shorter than 1 while it changes.
    lean_direction: DampedSpring<Vec3>,
    lying: DampedSpring<f32>,
    sitting: DampedSpring<f32>,
}

impl PostureRule {
    pub fn on_floor(&self) -> FloorWeights {
        let lying = saturate(self.lying.value);
        FloorWeights { lying, sitting: saturate(self.sitting.value) * (1.0 - lying) }
    }

    /// Advances by one frame and returns the posture. `velocity` is the body's over the ground, in model units per
    /// second.
    pub fn update(&mut self, context: &SolveContext<'_>, velocity: Vec3) -> Posture {
        let rest = &context.humanoid.positions;
        let trackers = context.trackers;
        let speed = velocity.length() / context.proportions.leg_length;
        self.update_facing(context, speed);
        let heading = Quat::from_rotation_y(self.facing);
        let tilt = if context.proportions.has_legs {
            self.update_tilt(context, heading * Vec3::Z, speed)
        } else {
            Quat::IDENTITY
        };
        let hips = trackers[TrackerRole::Hips].blend_rotation(tilt * heading);

        let to_head = hips.inverse() * context.head_rotation();
        let to_head = if to_head.w < 0.0 { -to_head } else { to_head };
        let to_head = to_head.to_scaled_axis();
        let spine = SPINE_WEIGHTS.map(|weight| to_head * weight * SPINE_FOLLOWS.at(to_head.length()));
        let mut posture = Posture { hips, spine, ..Posture::default() };

        // The feet keep their rest stance, centred under the centre of mass.
        let head = trackers[TrackerRole::Head].position;
        let hips_position = trackers[TrackerRole::Hips].blend_position(head - hips * (rest[Head] - rest[Hips]));
        let origin = hips_position.lerp(head, CENTRE_OF_MASS) - heading * rest[Hips].lerp(rest[Head], CENTRE_OF_MASS);
        let prone = self.on_floor().lying * saturate(-(hips * Vec3::Z).y);
        for side in Side::BOTH {
            let position = (origin + heading * rest[side.leg()[2]]).with_y(0.0);
            posture.feet[side as usize] = FootTarget { position, yaw: self.facing, pitch: 0.0, contact: 1.0 };
            posture.knees[side as usize] = PRONE_KNEE_SWIVEL * prone;
            follow_hand(context, side, &mut posture);
        }
        posture
    }

    /// Turns the body's heading toward the one that the trackers suggest.
    fn update_facing(&mut self, context: &SolveContext<'_>, speed: f32) {
        let trackers = context.trackers;
        let mut target_direction = heading_vector(context.head_rotation());
        for (role, weight) in HEADING_WEIGHTS {
            if let Some(rotation) = trackers[role].rotation {
                target_direction = target_direction.lerp(heading_vector(rotation), weight * trackers[role].weight);
            }
        }
        if context.is_first_frame {
            self.facing = yaw(target_direction);
        }
        let FloorWeights { lying, sitting } = self.on_floor();
        let certainty = trackers[TrackerRole::Hips].weight.max(trackers[TrackerRole::Chest].weight).max(lying);
        // Seated on the floor, turning the body means swinging the legs round, so the head turns further alone.
        let max_glance = MAX_GLANCE_YAW * (1.0 + sitting);
        let untracked_rate = IDLE_TURN_RATE + MOVING_TURN_RATE * (speed - SWAY_SPEED).max(0.0);
        let rate = untracked_rate * (1.0 - sitting) + TRACKED_TURN_RATE * certainty + MIN_TURN_RATE;
        // The direction shortens as the head turns upside down and says less about the heading, so the body then turns
        // more slowly.
        let dt = context.dt * saturate(target_direction.length());

        let yaw_error = wrap_angle(yaw(target_direction) - self.facing);
        let excess = yaw_error - yaw_error.clamp(-max_glance, max_glance);
        let yaw_change = excess * smoothing_weight(dt, EXCESS_YAW_SECONDS)
            + (yaw_error - excess) * smoothing_weight(dt, rate.recip());
        self.facing = wrap_angle(self.facing + yaw_change);
    }

    /// Updates the crouch and the weights of sitting and lying. Returns the trunk's rotation away from upright.
    fn update_tilt(&mut self, context: &SolveContext<'_>, forward: Vec3, speed: f32) -> Quat {
        let proportions = context.proportions;
        let rotation = context.head_rotation();
        let height = context.trackers[TrackerRole::Head].position.y - context.floor;
        let head = HeadMeasures {
            room: (height - FLOOR_HIPS_HEIGHT * proportions.leg_length) / proportions.torso_length,
            gaze: (rotation * Vec3::Z).y,
            crown: (rotation * Vec3::Y).with_y(0.0),
        };
        self.crouch =
            saturate((context.humanoid.positions[Head].y - proportions.sole_height - height) / proportions.leg_length);

        let goal = self.floor_goal(context, head, speed);
        let direction = self.lean_direction_goal(head, forward, goal);
        if context.is_first_frame {
            self.lying = DampedSpring::at(goal.lying);
            self.sitting = DampedSpring::at(goal.sitting);
            self.lean_direction = DampedSpring::at(direction);
        }
        self.lying.follow(goal.lying, FLOOR_POSE_SPRING_RATE, context.dt);
        self.sitting.follow(goal.sitting, FLOOR_POSE_SPRING_RATE, context.dt);
        let direction = self.lean_direction.follow(direction, FLOOR_POSE_SPRING_RATE, context.dt);
        let axis = Vec3::Y.cross(direction) / direction.length().max(FULL_LEAN_DIRECTION);
        Quat::from_scaled_axis(axis * self.lean(head))
    }

    /// The weights of lying and sitting that this frame's trackers call for, before smoothing.
    fn floor_goal(
        &self,
        context: &SolveContext<'_>,
        HeadMeasures { room, gaze, .. }: HeadMeasures,
        speed: f32,
    ) -> FloorWeights {
        let proportions = context.proportions;
        let hips = context.trackers[TrackerRole::Hips];
        // Once seated, looking down is no reason to crawl.
        let upright = SEATED_GAZE.at(gaze).max(STAYS_SEATED.at(self.sitting.value));
        let low = IS_LOW.at(self.crouch);
        let mut sitting = SEATED_ROOM.at(room) * upright * low;
        let crawling = CRAWLING_GAZE.at(gaze) * CRAWLING_ROOM.at(room) * (1.0 - sitting);
        let mut lying = LYING_ROOM.at(room).max(crawling) * low;
        if hips.weight > 0.0 {
            let hips_height = (hips.position.y - context.floor) / proportions.leg_length;
            let trunk_rise =
                (context.trackers[TrackerRole::Head].position - hips.position).y / proportions.torso_length;
            sitting = sitting.lerp(SEATED_HIPS.at(hips_height), hips.weight);
            lying = lying.lerp(LYING_TRUNK.at(trunk_rise) * LYING_HIPS.at(hips_height), hips.weight);
        }
        let slow = IS_SLOW.at(speed);
        FloorWeights { lying: lying * slow.max(NO_ROOM.at(room)), sitting: sitting * slow }
    }

    /// The horizontal direction in which the trunk should lean: forward in a crouch, backward when sitting with the
    /// head up, and along the head's up axis when lying.
    fn lean_direction_goal(
        &self,
        HeadMeasures { gaze, crown, .. }: HeadMeasures,
        forward: Vec3,
        goal: FloorWeights,
    ) -> Vec3 {
        // A head that is held up says nothing of the body's line, which then stays as it was.
        let last = self.lean_direction.value.normalize_or(if gaze > 0.0 { -forward } else { forward });
        let upright = forward.lerp(-forward, goal.sitting * RECLINING_GAZE.at(gaze));
        let lying = (crown * CROWN_WEIGHT + last * LAST_DIRECTION_WEIGHT).normalize_or(last);
        upright.lerp(lying, goal.lying)
    }

    /// The trunk's angle from upright, in radians.
    fn lean(&self, HeadMeasures { room, gaze, .. }: HeadMeasures) -> f32 {
        let FloorWeights { lying, sitting } = self.on_floor();
        let by_gaze = LEVEL_GAZE_LEAN + DOWNWARD_GAZE_LEAN * saturate(-gaze);
        let crouching = (self.crouch * CROUCH_LEAN).min(MAX_CROUCH_LEAN) * by_gaze * (1.0 - sitting);
        // A trunk that leans by an angle needs only its cosine in room.
        let shortfall = (1.0 - room.clamp(-1.0, 1.0)) * CRAMPED.at(room).max(MIN_CRAMPED_FRACTION);
        let cramped = (1.0 - shortfall).acos() * CRAMPED_ONSET.at(room);
        let when_lying = saturate(room).min(MAX_LYING_RISE).acos();
        crouching.max(cramped).lerp(when_lying, lying)
    }
}

/// Sets the posture's clavicle from the hand's position, and its elbow from the fingers' direction.
fn follow_hand(context: &SolveContext<'_>, side: Side, posture: &mut Posture) {
    let hand = context.trackers[TrackerRole::hand(side)];
    if hand.weight == 0.0 {
        return;
    }
    let rest = &context.humanoid.positions;
    let [_, upper_arm, _, wrist] = side.arm();
    let into_chest = (posture.hips * Quat::from_scaled_axis(posture.spine[2])).inverse();
    let from_head = into_chest * (hand.position - context.trackers[TrackerRole::Head].position);
    let arm_length = rest[wrist].distance(rest[upper_arm]).max(MIN_ARM_LENGTH * context.proportions.torso_length);
    // From the shoulder to the hand, in the chest's axes and in arm lengths.
    let reach = (from_head - (rest[upper_arm] - rest[Head])) / arm_length;

    let toward = vec3(side.sign() * reach.x.abs().max(MIN_SIDEWAYS_REACH), reach.y.max(0.0), reach.z);
    let weight = SHOULDER_FOLLOWS * SHOULDER_REACH.at(reach.length()) * hand.weight;
    posture.shoulders[side as usize] = shortest_arc(Vec3::X * side.sign(), toward).to_scaled_axis() * weight;

    let axis = reach.normalize_or(Vec3::NEG_Y);
    let behind_hand = hand.rotation.map_or(Vec3::ZERO, |rotation| into_chest * rotation * Vec3::NEG_X * side.sign());
    let swivel_direction = axis.cross(ARM.natural_pole(side, Quat::IDENTITY, axis));
    posture.elbows[side as usize] = behind_hand.dot(swivel_direction) * side.sign() * SWIVEL_BY_FINGERS * hand.weight;
}
