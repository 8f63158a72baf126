//! A posture from geometry alone: standing, crouching, sitting and lying.

use std::f32::consts::PI;

use glam::{FloatExt, Quat, Vec3, vec3};

use super::TrackerRole;
use super::posture::{FootWish, Posture};
use super::solver::Scene;
use crate::math::{Spring, ahead, approach, arc, saturate, smoothstep, wrapped, yaw};
use crate::skeleton::HumanBone::*;
use crate::skeleton::Side;

/// Radians that the head may turn before the body has to follow.
const GLANCE: f32 = 0.75;
/// The shares of the remaining turn that the body makes in a second: standing, and for each leg a second of speed.
const IDLE_TURN: f32 = 0.2;
const MOVING_TURN: f32 = 5.0;
/// Each spine bone's share of the turn from the hips to the head.
const SPINE_SHARES: [f32; 4] = [0.05, 0.12, 0.22, 0.55];
/// Radians of forward lean for each leg that the head has dropped, and the most that crouching causes.
const CROUCH_LEAN: f32 = 2.0;
const MAX_CROUCH_LEAN: f32 = 0.75;
/// The height of hips that rest on the floor, in legs.
const LOWEST_HIPS: f32 = 0.14;
/// Where between the hips and the head the body's weight lies.
const BALANCE_POINT: f32 = 0.45;
/// The shoulder's share of the turn toward a raised or outstretched hand.
const SHOULDER_FOLLOWS: f32 = 0.22;
/// Radians by which the hand's rotation can swing the elbow.
const ELBOW_FOLLOWS_HAND: f32 = 0.5;
/// The stiffness with which the body lies down, sits down and gets up.
const SETTLE_RATE: f32 = 6.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Rule {
    pub facing: f32,
    /// Level, from the hips toward the head of a body that lies.
    lengthwise: Spring<Vec3>,
    lying: Spring<f32>,
    sitting: Spring<f32>,
    /// How deep the crouch is, from 0 to 1.
    pub crouch: f32,
}

impl Rule {
    /// How far the body lies, and how far it sits on the floor. Their sum is at most 1.
    pub fn on_floor(&self) -> [f32; 2] {
        let lying = saturate(self.lying.value);
        [lying, saturate(self.sitting.value) * (1.0 - lying)]
    }

    pub fn update(&mut self, scene: &Scene<'_>, velocity: Vec3) -> Posture {
        let (rest, build, trackers) = (&scene.humanoid.positions, scene.build, scene.trackers);
        let (head, head_turn) = (trackers[TrackerRole::Head].position, scene.head_turn());
        self.face(scene, velocity.length() / build.leg);
        let heading = Quat::from_rotation_y(self.facing);
        let tilt = if build.has_legs {
            self.tilt(scene, heading * Vec3::Z, velocity.length() / build.leg)
        } else {
            Quat::IDENTITY
        };
        let hips = trackers[TrackerRole::Hips].turn(tilt * heading);

        let to_head = hips.inverse() * head_turn;
        let to_head = if to_head.w < 0.0 { -to_head } else { to_head }.to_scaled_axis();
        // The shares fade near half a turn, where the way round changes.
        let spine = SPINE_SHARES.map(|share| to_head * share * smoothstep(PI, 2.0, to_head.length()));
        let mut posture = Posture { hips, spine, ..Posture::default() };

        let hips_place = trackers[TrackerRole::Hips].place(head - hips * (rest[Head] - rest[Hips]));
        let origin = hips_place.lerp(head, BALANCE_POINT) - heading * rest[Hips].lerp(rest[Head], BALANCE_POINT);
        for side in Side::BOTH {
            let place = (origin + heading * rest[side.leg()[2]]).with_y(0.0);
            posture.feet[side as usize] = FootWish { place, yaw: self.facing, pitch: 0.0, contact: 1.0 };
            // Face down, knees go out to the sides and not into the floor.
            posture.knees[side as usize] = -1.1 * self.on_floor()[0] * saturate(-hips.mul_vec3(Vec3::Z).y);
            follow_hand(scene, side, &mut posture);
        }
        posture
    }

    fn face(&mut self, scene: &Scene<'_>, speed: f32) {
        let trackers = scene.trackers;
        let looking = ahead(scene.head_turn());
        let mut wanted = looking;
        for role in [TrackerRole::LeftFoot, TrackerRole::RightFoot, TrackerRole::Chest, TrackerRole::Hips] {
            let trust = if matches!(role, TrackerRole::Chest | TrackerRole::Hips) { 1.0 } else { 0.4 };
            wanted =
                trackers[role].rotation.map_or(wanted, |own| wanted.lerp(ahead(own), trust * trackers[role].weight));
        }
        if scene.is_first {
            self.facing = yaw(wanted);
        }
        let firm = trackers[TrackerRole::Hips].weight.max(trackers[TrackerRole::Chest].weight).max(self.on_floor()[0]);
        let gap = wrapped(yaw(wanted) - self.facing);
        // On the floor, turning the body means swinging the legs round.
        let free = 1.0 - self.on_floor()[1];
        let excess = gap - gap.clamp(-GLANCE * (2.0 - free), GLANCE * (2.0 - free));
        let rate = (IDLE_TURN + MOVING_TURN * (speed - 0.15).max(0.0)) * free + 15.0 * firm + 1e-3;
        // Upside down, a head says little about where the body faces.
        let dt = scene.dt * saturate(wanted.length());
        self.facing = wrapped(self.facing + excess * approach(dt, 0.08) + (gap - excess) * approach(dt, rate.recip()));
    }

    /// The turn of the trunk away from upright.
    fn tilt(&mut self, scene: &Scene<'_>, forward: Vec3, speed: f32) -> Quat {
        let (build, head_turn, hips) = (scene.build, scene.head_turn(), scene.trackers[TrackerRole::Hips]);
        let height = scene.trackers[TrackerRole::Head].position.y - scene.floor;
        // 1 where an upright trunk just fits between the head and the floor.
        let room = (height - LOWEST_HIPS * build.leg) / build.torso;
        let gaze = (head_turn * Vec3::Z).y;
        self.crouch = saturate((scene.humanoid.positions[Head].y - build.sole - height) / build.leg);

        // Once seated, looking down is no reason to crawl.
        let is_upright = smoothstep(-0.3, -0.1, gaze).max(smoothstep(0.5, 0.9, self.sitting.value));
        let deep = smoothstep(0.55, 0.75, self.crouch);
        let mut sitting = smoothstep(1.06, 0.98, room) * is_upright * deep;
        let crawling = smoothstep(-0.45, -0.65, gaze) * smoothstep(0.88, 0.72, room) * (1.0 - sitting);
        let mut lying = smoothstep(0.65, 0.4, room).max(crawling) * deep;
        if hips.weight > 0.0 {
            let (hips_height, up) = (
                (hips.position.y - scene.floor) / build.leg,
                (scene.trackers[TrackerRole::Head].position - hips.position).y / build.torso,
            );
            sitting = sitting.lerp(smoothstep(0.28, 0.2, hips_height), hips.weight);
            lying = lying.lerp(smoothstep(0.55, 0.3, up) * smoothstep(0.7, 0.55, hips_height), hips.weight);
        }

        // Nobody crawls as fast as a runner ducks.
        let slow = smoothstep(1.3, 0.7, speed);
        (lying, sitting) = (lying * slow.max(smoothstep(0.4, 0.2, room)), sitting * slow);

        let crown = (head_turn * Vec3::Y).with_y(0.0);
        // A head that is held up says nothing of the body's line, which then stays as it was.
        let kept = self.lengthwise.value.normalize_or(forward * if gaze > 0.0 { -1.0 } else { 1.0 });
        let upright = forward * (1.0 - 2.0 * sitting * smoothstep(-0.3, 0.0, gaze));
        let lengthwise = upright.lerp((crown * 3.0 + kept * 0.8).normalize_or(kept), lying);
        if scene.is_first {
            (self.lying, self.sitting, self.lengthwise) =
                (Spring::at(lying), Spring::at(sitting), Spring::at(lengthwise));
        }
        self.lying.follow(lying, SETTLE_RATE, scene.dt);
        self.sitting.follow(sitting, SETTLE_RATE, scene.dt);
        let lengthwise = self.lengthwise.follow(lengthwise, SETTLE_RATE, scene.dt);

        let [lying, sitting] = self.on_floor();
        // A head that stays level as it drops is sitting down rather than bending over.
        let lean = (self.crouch * CROUCH_LEAN).min(MAX_CROUCH_LEAN) * (0.75 + 0.4 * saturate(-gaze)) * (1.0 - sitting);
        let needed = (1.0 - room.clamp(-1.0, 1.0)) * smoothstep(1.0, 0.75, room).max(0.35);
        let lean =
            lean.max((1.0 - needed).acos() * smoothstep(1.0, 0.9, room)).lerp(saturate(room).min(0.15).acos(), lying);
        Quat::from_scaled_axis(Vec3::Y.cross(lengthwise) / lengthwise.length().max(0.6) * lean)
    }
}

/// Lets the shoulder follow the reach, and the elbow the hand's rotation.
fn follow_hand(scene: &Scene<'_>, side: Side, posture: &mut Posture) {
    let (hand, rest, [_, upper, _, wrist]) =
        (scene.trackers[TrackerRole::hand(side)], &scene.humanoid.positions, side.arm());
    if hand.weight == 0.0 {
        return;
    }
    let inward = (posture.hips * Quat::from_scaled_axis(posture.spine[2])).inverse();
    let reach = inward * (hand.position - scene.trackers[TrackerRole::Head].position) - (rest[upper] - rest[Head]);
    let reach = reach / rest[wrist].distance(rest[upper]).max(0.01 * scene.build.torso);
    let wanted = vec3(side.sign() * reach.x.abs().max(0.5), reach.y.max(0.0), reach.z);
    let share = SHOULDER_FOLLOWS * smoothstep(0.3, 1.1, reach.length()) * hand.weight;
    posture.shoulders[side as usize] = arc(Vec3::X * side.sign(), wanted).to_scaled_axis() * share;

    let axis = reach.normalize_or(Vec3::NEG_Y);
    let behind_hand = hand.rotation.map_or(Vec3::ZERO, |turn| inward * turn * Vec3::NEG_X * side.sign());
    let across = axis.cross(super::arm::NATURAL.pole(side, Quat::IDENTITY, axis));
    posture.elbows[side as usize] = behind_hand.dot(across) * side.sign() * ELBOW_FOLLOWS_HAND * hand.weight;
}
