//! A posture from geometry alone: standing, crouching, sitting and lying.
//!
//! It goes by three measures of the head. *Room* is 1 where an upright trunk just fits between the head and the floor.
//! *Crouch* is how far the head has dropped, in legs. *Gaze* is the sine of the angle by which it looks up.

use std::f32::consts::PI;

use glam::{FloatExt, Quat, Vec3, vec3};

use super::limb::ARM;
use super::posture::{FootTarget, Posture};
use super::scene::Scene;
use super::tracking::TrackerRole;
use crate::math::{Ramp, Spring, ahead, approach, arc, saturate, wrapped, yaw};
use crate::skeleton::HumanBone::*;
use crate::skeleton::Side;

// ---- The heading. Speeds are in legs a second.

/// Radians that the head may turn before the body has to follow, and the seconds in which it then does.
const GLANCE: f32 = 0.75;
const GLANCE_SECONDS: f32 = 0.08;
/// The rates at which the body turns the rest of the way: standing, for each unit of speed, and with a tracked trunk.
const IDLE_TURN_RATE: f32 = 0.2;
const MOVING_TURN_RATE: f32 = 5.0;
const TRACKED_TURN_RATE: f32 = 15.0;
const LEAST_TURN_RATE: f32 = 1e-3;
/// Slower motion is a sway.
const SWAY_SPEED: f32 = 0.15;
/// How far each tracker says where the body faces, over those before it.
const HEADING_WEIGHTS: [(TrackerRole, f32); 4] =
    [(TrackerRole::LeftFoot, 0.4), (TrackerRole::RightFoot, 0.4), (TrackerRole::Chest, 1.0), (TrackerRole::Hips, 1.0)];

// ---- Sitting and lying.

/// The height of hips that rest on the floor, in legs.
const LOWEST_HIPS: f32 = 0.14;
/// By crouch.
const IS_LOW: Ramp = Ramp(0.55, 0.75);
/// By room.
const SEATED_ROOM: Ramp = Ramp(1.06, 0.98);
const CRAWLING_ROOM: Ramp = Ramp(0.88, 0.72);
const LYING_ROOM: Ramp = Ramp(0.65, 0.4);
const NO_ROOM: Ramp = Ramp(0.4, 0.2);
/// By gaze.
const SEATED_GAZE: Ramp = Ramp(-0.3, -0.1);
const RECLINING_GAZE: Ramp = Ramp(-0.3, 0.0);
const CRAWLING_GAZE: Ramp = Ramp(-0.45, -0.65);
/// By how far it sits already.
const STAYS_SEATED: Ramp = Ramp(0.5, 0.9);
/// By the height of tracked hips in legs, and of the head above them in torsos.
const SEATED_HIPS: Ramp = Ramp(0.28, 0.2);
const LYING_HIPS: Ramp = Ramp(0.7, 0.55);
const LYING_TRUNK: Ramp = Ramp(0.55, 0.3);
/// By speed. Nobody crawls as fast as a runner ducks.
const IS_SLOW: Ramp = Ramp(1.3, 0.7);
/// The stiffness with which the body lies down, sits down and gets up.
const SETTLE_RATE: f32 = 6.0;
/// What the crown's direction and the last direction each count for, in the line along which a body lies.
const CROWN_WEIGHT: f32 = 3.0;
const LAST_LINE_WEIGHT: f32 = 0.8;
/// Face down, knees swivel out to the sides by these radians, and not into the floor.
const PRONE_KNEE_SWIVEL: f32 = -1.1;

// ---- The lean.

/// Radians of forward lean for each leg of crouch, and the most that crouching causes.
const CROUCH_LEAN: f32 = 2.0;
const MAX_CROUCH_LEAN: f32 = 0.75;
/// A head that stays level as it drops is sitting down rather than bending over. These are the factor on the lean with a
/// level gaze, and what looking straight down adds to it.
const LEVEL_GAZE_LEAN: f32 = 0.75;
const DOWNWARD_GAZE_LEAN: f32 = 0.4;
/// By room: how much of the lean that would clear the floor is taken, and the least of it. The last eases it in.
const CRAMPED: Ramp = Ramp(1.0, 0.75);
const LEAST_CRAMPED: f32 = 0.35;
const CRAMPED_ONSET: Ramp = Ramp(1.0, 0.9);
/// The most by which a lying trunk rises toward the head, as a sine.
const MAX_LYING_RISE: f32 = 0.15;
/// The lean shrinks as its direction gets shorter than this, so that it passes smoothly from forward to backward.
const FULL_LEAN_DIRECTION: f32 = 0.6;

// ---- The spine, the feet and the arms.

/// Each spine bone's part of the rotation from the hips to the head.
const SPINE_WEIGHTS: [f32; 4] = [0.05, 0.12, 0.22, 0.55];
/// By that rotation's angle. Near half a turn, the way round changes.
const SPINE_FOLLOWS: Ramp = Ramp(PI, 2.0);
/// Where between the hips and the head the body's weight lies.
const BALANCE_POINT: f32 = 0.45;
/// The shoulder's part of the turn toward a raised or outstretched hand, and how that sets in with reach, in arms.
const SHOULDER_FOLLOWS: f32 = 0.22;
const SHOULDER_REACH: Ramp = Ramp(0.3, 1.1);
/// The shoulder takes the hand to be at least so many arms out to its side.
const LEAST_SIDEWAYS_REACH: f32 = 0.5;
/// The least length of an arm, in torsos.
const LEAST_ARM: f32 = 0.01;
/// Radians by which the fingers' direction can swivel the elbow.
const SWIVEL_BY_FINGERS: f32 = 0.5;

/// How far the body lies, and how far it sits on the floor. Their sum is at most 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct OnFloor {
    pub lying: f32,
    pub sitting: f32,
}

impl OnFloor {
    pub fn total(self) -> f32 {
        self.lying + self.sitting
    }
}

/// The head's measures.
#[derive(Clone, Copy)]
struct HeadPose {
    room: f32,
    gaze: f32,
    /// The level part of the direction of its crown.
    crown: Vec3,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Rule {
    /// The body's heading.
    pub facing: f32,
    /// From 0 to 1.
    pub crouch: f32,
    /// Level, from the hips toward the head.
    lean_direction: Spring<Vec3>,
    lying: Spring<f32>,
    sitting: Spring<f32>,
}

impl Rule {
    pub fn on_floor(&self) -> OnFloor {
        let lying = saturate(self.lying.value);
        OnFloor { lying, sitting: saturate(self.sitting.value) * (1.0 - lying) }
    }

    pub fn update(&mut self, scene: &Scene<'_>, velocity: Vec3) -> Posture {
        let (rest, trackers) = (&scene.humanoid.positions, scene.trackers);
        let speed = velocity.length() / scene.build.leg;
        self.update_facing(scene, speed);
        let heading = Quat::from_rotation_y(self.facing);
        let tilt =
            if scene.build.has_legs { self.update_tilt(scene, heading * Vec3::Z, speed) } else { Quat::IDENTITY };
        let hips = trackers[TrackerRole::Hips].rotation_over(tilt * heading);

        let to_head = hips.inverse() * scene.head_rotation();
        let to_head = if to_head.w < 0.0 { -to_head } else { to_head }.to_scaled_axis();
        let spine = SPINE_WEIGHTS.map(|weight| to_head * weight * SPINE_FOLLOWS.at(to_head.length()));
        let mut posture = Posture { hips, spine, ..Posture::default() };

        // The feet stand as they do at rest, under the body's weight.
        let head = trackers[TrackerRole::Head].position;
        let hips_position = trackers[TrackerRole::Hips].position_over(head - hips * (rest[Head] - rest[Hips]));
        let origin = hips_position.lerp(head, BALANCE_POINT) - heading * rest[Hips].lerp(rest[Head], BALANCE_POINT);
        let prone = self.on_floor().lying * saturate(-(hips * Vec3::Z).y);
        for side in Side::BOTH {
            let position = (origin + heading * rest[side.leg()[2]]).with_y(0.0);
            posture.feet[side as usize] = FootTarget { position, yaw: self.facing, pitch: 0.0, contact: 1.0 };
            posture.knees[side as usize] = PRONE_KNEE_SWIVEL * prone;
            follow_hand(scene, side, &mut posture);
        }
        posture
    }

    fn update_facing(&mut self, scene: &Scene<'_>, speed: f32) {
        let trackers = scene.trackers;
        let mut wanted = ahead(scene.head_rotation());
        for (role, weight) in HEADING_WEIGHTS {
            if let Some(rotation) = trackers[role].rotation {
                wanted = wanted.lerp(ahead(rotation), weight * trackers[role].weight);
            }
        }
        if scene.is_first {
            self.facing = yaw(wanted);
        }
        let OnFloor { lying, sitting } = self.on_floor();
        let certainty = trackers[TrackerRole::Hips].weight.max(trackers[TrackerRole::Chest].weight).max(lying);
        // Seated on the floor, turning the body means swinging the legs round, so the head turns further alone.
        let glance = GLANCE * (1.0 + sitting);
        let free_rate = IDLE_TURN_RATE + MOVING_TURN_RATE * (speed - SWAY_SPEED).max(0.0);
        let rate = free_rate * (1.0 - sitting) + TRACKED_TURN_RATE * certainty + LEAST_TURN_RATE;
        // Upside down, a head says little about where the body faces.
        let dt = scene.dt * saturate(wanted.length());

        let gap = wrapped(yaw(wanted) - self.facing);
        let excess = gap - gap.clamp(-glance, glance);
        let step = excess * approach(dt, GLANCE_SECONDS) + (gap - excess) * approach(dt, rate.recip());
        self.facing = wrapped(self.facing + step);
    }

    /// Returns the rotation of the trunk away from upright.
    fn update_tilt(&mut self, scene: &Scene<'_>, forward: Vec3, speed: f32) -> Quat {
        let (build, rotation) = (scene.build, scene.head_rotation());
        let height = scene.trackers[TrackerRole::Head].position.y - scene.floor;
        let head = HeadPose {
            room: (height - LOWEST_HIPS * build.leg) / build.torso,
            gaze: (rotation * Vec3::Z).y,
            crown: (rotation * Vec3::Y).with_y(0.0),
        };
        self.crouch = saturate((scene.humanoid.positions[Head].y - build.sole - height) / build.leg);

        let goal = self.floor_goal(scene, head, speed);
        let direction = self.lean_direction_goal(head, forward, goal);
        if scene.is_first {
            self.lying = Spring::at(goal.lying);
            self.sitting = Spring::at(goal.sitting);
            self.lean_direction = Spring::at(direction);
        }
        self.lying.follow(goal.lying, SETTLE_RATE, scene.dt);
        self.sitting.follow(goal.sitting, SETTLE_RATE, scene.dt);
        let direction = self.lean_direction.follow(direction, SETTLE_RATE, scene.dt);
        let axis = Vec3::Y.cross(direction) / direction.length().max(FULL_LEAN_DIRECTION);
        Quat::from_scaled_axis(axis * self.lean(head))
    }

    /// How far this frame's trackers say that the body lies and sits.
    fn floor_goal(&self, scene: &Scene<'_>, HeadPose { room, gaze, .. }: HeadPose, speed: f32) -> OnFloor {
        let (build, hips) = (scene.build, scene.trackers[TrackerRole::Hips]);
        // Once seated, looking down is no reason to crawl.
        let upright = SEATED_GAZE.at(gaze).max(STAYS_SEATED.at(self.sitting.value));
        let low = IS_LOW.at(self.crouch);
        let mut sitting = SEATED_ROOM.at(room) * upright * low;
        let crawling = CRAWLING_GAZE.at(gaze) * CRAWLING_ROOM.at(room) * (1.0 - sitting);
        let mut lying = LYING_ROOM.at(room).max(crawling) * low;
        if hips.weight > 0.0 {
            let hips_height = (hips.position.y - scene.floor) / build.leg;
            let trunk_rise = (scene.trackers[TrackerRole::Head].position - hips.position).y / build.torso;
            sitting = sitting.lerp(SEATED_HIPS.at(hips_height), hips.weight);
            lying = lying.lerp(LYING_TRUNK.at(trunk_rise) * LYING_HIPS.at(hips_height), hips.weight);
        }
        let slow = IS_SLOW.at(speed);
        OnFloor { lying: lying * slow.max(NO_ROOM.at(room)), sitting: sitting * slow }
    }

    /// Forward in a crouch, backward when seated with the head up, and along the head's axis when lying.
    fn lean_direction_goal(&self, HeadPose { gaze, crown, .. }: HeadPose, forward: Vec3, goal: OnFloor) -> Vec3 {
        // A head that is held up says nothing of the body's line, which then stays as it was.
        let last = self.lean_direction.value.normalize_or(if gaze > 0.0 { -forward } else { forward });
        let upright = forward.lerp(-forward, goal.sitting * RECLINING_GAZE.at(gaze));
        upright.lerp((crown * CROWN_WEIGHT + last * LAST_LINE_WEIGHT).normalize_or(last), goal.lying)
    }

    /// Radians from upright.
    fn lean(&self, HeadPose { room, gaze, .. }: HeadPose) -> f32 {
        let OnFloor { lying, sitting } = self.on_floor();
        let by_gaze = LEVEL_GAZE_LEAN + DOWNWARD_GAZE_LEAN * saturate(-gaze);
        let crouching = (self.crouch * CROUCH_LEAN).min(MAX_CROUCH_LEAN) * by_gaze * (1.0 - sitting);
        let shortfall = (1.0 - room.clamp(-1.0, 1.0)) * CRAMPED.at(room).max(LEAST_CRAMPED);
        let cramped = (1.0 - shortfall).acos() * CRAMPED_ONSET.at(room);
        crouching.max(cramped).lerp(saturate(room).min(MAX_LYING_RISE).acos(), lying)
    }
}

/// Lets the shoulder follow the reach, and the elbow the fingers' direction.
fn follow_hand(scene: &Scene<'_>, side: Side, posture: &mut Posture) {
    let hand = scene.trackers[TrackerRole::hand(side)];
    if hand.weight == 0.0 {
        return;
    }
    let (rest, [_, upper, _, wrist]) = (&scene.humanoid.positions, side.arm());
    let into_chest = (posture.hips * Quat::from_scaled_axis(posture.spine[2])).inverse();
    let from_head = into_chest * (hand.position - scene.trackers[TrackerRole::Head].position);
    let arm = rest[wrist].distance(rest[upper]).max(LEAST_ARM * scene.build.torso);
    let reach = (from_head - (rest[upper] - rest[Head])) / arm;

    let toward = vec3(side.sign() * reach.x.abs().max(LEAST_SIDEWAYS_REACH), reach.y.max(0.0), reach.z);
    let weight = SHOULDER_FOLLOWS * SHOULDER_REACH.at(reach.length()) * hand.weight;
    posture.shoulders[side as usize] = arc(Vec3::X * side.sign(), toward).to_scaled_axis() * weight;

    let axis = reach.normalize_or(Vec3::NEG_Y);
    let behind_hand = hand.rotation.map_or(Vec3::ZERO, |rotation| into_chest * rotation * Vec3::NEG_X * side.sign());
    let across = axis.cross(ARM.natural_pole(side, Quat::IDENTITY, axis));
    posture.elbows[side as usize] = behind_hand.dot(across) * side.sign() * SWIVEL_BY_FINGERS * hand.weight;
}
