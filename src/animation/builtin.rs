//! The built-in idle, walk and run clips, and the graph that blends them.
//!
//! The clips are procedural. Each foot follows a stance and swing curve and is reached by analytic two-bone IK, while
//! cosines drive the hips, the trunk and the arms. Lengths are in leg lengths and angles in radians, unless stated.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec3, vec3};

use super::baked_clip::{BakedClip, RootVelocity, Strides};
use super::resample::BakedFrame;
use super::{AnimationGraph, GraphDefinition, LayerDefinition, StateDefinition};
use crate::math::{shortest_arc, smoothstep};
use crate::skeleton::HumanBone::*;
use crate::skeleton::{HumanPose, HumanRotations, Humanoid, Side};

/// The leg length, in metres, of the person whose speeds graphs are written in.
pub(crate) const STANDARD_LEG_LENGTH: f32 = 0.95;
/// The length of one stride of the built-in walk, in metres.
pub(crate) const WALK_STRIDE: f32 = WALK.velocity[1] * WALK.duration;
/// The length of a straight leg, from the hip joint to the ankle.
const HIP_TO_ANKLE: f32 = 0.86;
const INTERVALS_PER_CLIP: usize = 48;

/// A built-in clip, which is one stride long.
#[derive(Clone, Copy)]
struct Gait {
    name: &'static str,
    /// To the left and forward, in metres a second.
    velocity: [f32; 2],
    /// In seconds.
    duration: f32,
}

const WALK: Gait = Gait { name: "walk", velocity: [0.0, 1.3], duration: 1.0 };
const GAITS: [Gait; 16] = [
    Gait { name: "idle", velocity: [0.0, 0.0], duration: 4.0 },
    WALK,
    Gait { name: "run", velocity: [0.0, 3.6], duration: 0.68 },
    Gait { name: "walk_back", velocity: [0.0, -1.0], duration: 0.95 },
    Gait { name: "walk_left", velocity: [0.6, 0.0], duration: 0.7 },
    Gait { name: "walk_right", velocity: [-0.6, 0.0], duration: 0.7 },
    Gait { name: "walk_ahead_left", velocity: [0.7, 0.9], duration: 0.8 },
    Gait { name: "walk_ahead_right", velocity: [-0.7, 0.9], duration: 0.8 },
    Gait { name: "walk_back_left", velocity: [0.7, -0.7], duration: 0.75 },
    Gait { name: "walk_back_right", velocity: [-0.7, -0.7], duration: 0.75 },
    Gait { name: "stroll", velocity: [0.0, 0.6], duration: 1.2 },
    Gait { name: "run_back", velocity: [0.0, -2.6], duration: 0.62 },
    Gait { name: "run_left", velocity: [1.7, 0.0], duration: 0.5 },
    Gait { name: "run_right", velocity: [-1.7, 0.0], duration: 0.5 },
    Gait { name: "run_ahead_left", velocity: [2.0, 2.2], duration: 0.56 },
    Gait { name: "run_ahead_right", velocity: [-2.0, 2.2], duration: 0.56 },
];

/// The built-in clip with this name. The first call that finds one bakes them all.
pub(super) fn find_clip(name: &str) -> Option<Arc<BakedClip>> {
    static CLIPS: LazyLock<[Arc<BakedClip>; GAITS.len()]> = LazyLock::new(|| GAITS.map(|gait| Arc::new(gait.bake())));
    GAITS.iter().position(|gait| gait.name == name).map(|index| CLIPS[index].clone())
}

/// A built-in clip's frame at or before `normalized_time`, or the T-pose if no clip has this name.
pub(crate) fn builtin_pose(name: &str, normalized_time: f32, humanoid: &Humanoid) -> HumanPose {
    let mut pose = humanoid.t_pose();
    if let Some(clip) = find_clip(name) {
        let (frame, _, _) = clip.frames_around(normalized_time);
        pose.rotations = frame.rotations;
        pose.hips += frame.hips_offset * humanoid.proportions.leg_length;
    }
    pose
}

impl AnimationGraph {
    /// The built-in graph, which idles, walks, runs, backs and sidesteps as
    /// [`Avatar::move_root`](crate::Avatar::move_root) moves the avatar.
    pub fn locomotion() -> Self {
        let clips = GAITS.map(|gait| (gait.name, gait.velocity));
        let state = StateDefinition::blend_2d("move", ["velocity_x", "velocity_z"], &clips)
            .event("left_foot", 0.0)
            .event("right_foot", 0.5);
        let definition = GraphDefinition::new(LayerDefinition::new([state], []));
        Self::build(&definition, &|_| None).expect("the built-in graph is valid")
    }
}

impl Gait {
    fn bake(self) -> BakedClip {
        let [left, forward] = self.velocity;
        let velocity = vec3(left, 0.0, forward) / STANDARD_LEG_LENGTH;
        let cycle = GaitCycle::new(velocity, self.duration);
        let frames = (0..=INTERVALS_PER_CLIP).map(|index| cycle.frame(index as f32 / INTERVALS_PER_CLIP as f32));
        let mut clip = BakedClip {
            frames: frames.collect(),
            duration: self.duration,
            strides: (velocity != Vec3::ZERO).then_some(Strides { count: 1.0, phase: 0.0 }),
            root_velocity: RootVelocity { linear: velocity, yaw_rate: 0.0 },
            ..BakedClip::default()
        };
        clip.prepare_for_sampling();
        clip
    }
}

/// The factors that shape one gait. Below, a constant that starts with `RUN_` is what a full run adds to a walk.
struct GaitCycle {
    /// 0 for the idle, and 1 for all others.
    moving: f32,
    /// From 0 for a walk to 1 for a run.
    running: f32,
    /// From -1 for going backward to 1 for going forward.
    forward: f32,
    /// The fraction of the cycle for which a foot is on the ground: the duty factor.
    stance_fraction: f32,
    /// How far the body travels while a foot is on the ground.
    stance_travel: Vec3,
}

impl GaitCycle {
    /// `velocity` is in leg lengths a second, and `duration` in seconds.
    fn new(velocity: Vec3, duration: f32) -> Self {
        /// The speeds between which a walk turns into a run.
        const FASTEST_WALK: f32 = 1.5;
        const SLOWEST_RUN: f32 = 3.5;
        /// Over a half, since both feet are down for part of a walk. In a run, neither is for part of the cycle.
        const STANCE_FRACTION: f32 = 0.58;
        const RUN_STANCE_FRACTION: f32 = -0.28;

        let running = smoothstep(FASTEST_WALK, SLOWEST_RUN, velocity.length());
        let stance_fraction = STANCE_FRACTION + RUN_STANCE_FRACTION * running;
        Self {
            moving: f32::from(velocity != Vec3::ZERO),
            running,
            forward: velocity.z.clamp(-1.0, 1.0),
            stance_fraction,
            stance_travel: velocity * duration * stance_fraction,
        }
    }

    /// The pose at `phase`, from 0 to 1. The left foot lands at 0, and the right at 0.5.
    fn frame(&self, phase: f32) -> BakedFrame {
        let hips_offset = self.hips_offset(phase);
        let mut rotations = HumanRotations::IDENTITY;
        self.pose_trunk(phase, &mut rotations);
        for side in Side::BOTH {
            let side_phase = (phase + 0.5 * side as u8 as f32).fract();
            self.pose_leg(side, side_phase, hips_offset, &mut rotations);
            self.pose_arm(side, side_phase, &mut rotations);
        }
        BakedFrame { rotations, hips_offset, normalized_time: phase }
    }

    fn hips_offset(&self, phase: f32) -> Vec3 {
        /// The hips sway over the standing foot, furthest at a quarter of a cycle after it lands.
        const SWAY: f32 = 0.012;
        const SWAY_PHASE: f32 = 0.25;
        /// The hips bob once a step. They are lowest with the legs apart in a walk, and with a foot down in a run.
        const BOB: f32 = 0.02;
        const BOB_PHASE: f32 = 0.04;
        const RUN_BOB_PHASE: f32 = 0.11;
        /// The hips are lowered to keep the knees bent, and further for a long step, so that the feet reach the ground.
        const CROUCH: f32 = 0.004;
        const MOVING_CROUCH: f32 = 0.012;
        const CROUCH_PER_TRAVEL: f32 = 0.045;

        let sway = SWAY * (TAU * (phase - SWAY_PHASE)).cos();
        let bob = (2.0 * TAU * (phase - BOB_PHASE - RUN_BOB_PHASE * self.running)).cos();
        let dip = CROUCH_PER_TRAVEL * self.stance_travel.length() + BOB * bob;
        vec3(sway, -CROUCH - dip * self.moving - MOVING_CROUCH * self.moving, 0.0)
    }

    fn pose_trunk(&self, phase: f32, rotations: &mut HumanRotations) {
        /// The pelvis twists toward the leading leg.
        const PELVIS_TWIST: f32 = 0.07;
        /// Multiples of that twist. They sum to 2, so the shoulders twist as far the other way.
        const SPINE_COUNTER_TWIST: f32 = 1.2;
        const CHEST_COUNTER_TWIST: f32 = 0.8;
        /// The spine leans into the motion, and the head undoes a fraction of that to keep looking ahead.
        const LEAN: f32 = 0.03;
        const RUN_LEAN: f32 = 0.16;
        const HEAD_LEVELLING: f32 = 0.7;
        /// The chest's pitch as the idle breathes.
        const BREATH: f32 = 0.015;

        let wave = (TAU * phase).cos();
        let twist = PELVIS_TWIST * self.forward * wave;
        let lean = LEAN * self.forward + RUN_LEAN * self.running;
        let breath = BREATH * wave * (1.0 - self.moving);
        rotations[Hips] = Quat::from_rotation_y(-twist);
        rotations[Spine] = Quat::from_rotation_y(SPINE_COUNTER_TWIST * twist) * Quat::from_rotation_x(lean);
        rotations[Chest] = Quat::from_rotation_y(CHEST_COUNTER_TWIST * twist) * Quat::from_rotation_x(breath);
        rotations[Head] = Quat::from_rotation_y(-twist) * Quat::from_rotation_x(-HEAD_LEVELLING * lean);
    }

    /// This side's foot lands at `phase` 0. The hips' rotation must be set already.
    fn pose_leg(&self, side: Side, phase: f32, hips_offset: Vec3, rotations: &mut HumanRotations) {
        /// The heel starts to rise at this fraction of the stance, and is level again at this fraction of the swing.
        const HEEL_RISE_START: f32 = 0.6;
        const HEEL_RISE_END: f32 = 0.6;
        /// At full heel rise, the ankle is this much higher and pitched down, and the toes bend up to stay flat.
        const HEEL_LIFT: f32 = 0.06;
        const HEEL_PITCH: f32 = 0.55;
        const TOE_BEND: f32 = 0.5;
        /// The fraction of the swing at which the toes are straight again.
        const TOE_BEND_END: f32 = 0.3;
        /// The peak height of a swinging foot. An exponent under 1 brings the peak before the middle of the swing.
        const SWING_LIFT: f32 = 0.06;
        const RUN_SWING_LIFT: f32 = 0.17;
        const SWING_EXPONENT: f32 = 0.8;
        /// A running foot points down as it lifts, by this many radians for each leg length.
        const RUN_PITCH_PER_LIFT: f32 = 2.0;
        /// The stance is shifted back by this fraction of its travel, since a foot leaves further behind than it lands
        /// ahead.
        const STANCE_SHIFT: f32 = 0.1;
        /// Each foot is this far outside its hip joint, and further in a sidestep, so that the legs do not cross.
        const SPREAD: f32 = 0.01;
        const SPREAD_PER_SIDESTEP: f32 = 0.22;
        /// The leg extends to at most this fraction of its length, so that the knee never locks.
        const MAX_EXTENSION: f32 = 0.998;

        let Self { moving, running, forward, stance_fraction, stance_travel } = *self;
        // This is 0 throughout the stance, and then runs to 1.
        let swing = ((phase - stance_fraction) / (1.0 - stance_fraction)).max(0.0);
        // The foot slides back at the ground's speed, and the swing brings it forward again without a jump in velocity.
        let along_travel = 0.5 - phase / stance_fraction + smoothstep(0.0, 1.0, swing) / stance_fraction;
        let heel_rise = smoothstep(HEEL_RISE_START * stance_fraction, stance_fraction, phase)
            * smoothstep(HEEL_RISE_END, 0.0, swing)
            * forward.abs();
        let swing_arch = (PI * swing.powf(SWING_EXPONENT)).sin().max(0.0).powi(2);
        let lift = swing_arch * (SWING_LIFT + RUN_SWING_LIFT * running) * moving + HEEL_LIFT * heel_rise;
        let spread = side.sign() * (SPREAD + SPREAD_PER_SIDESTEP * stance_travel.x.abs());
        let step = stance_travel * (along_travel - STANCE_SHIFT * forward);
        let to_ankle = step + vec3(spread, lift - HIP_TO_ANKLE, 0.0) - hips_offset;

        // The thigh and the shin are taken to be equally long, so each leaves the line to the ankle by the same angle.
        let half_bend = (to_ankle.length() / HIP_TO_ANKLE).min(MAX_EXTENSION).acos();
        let aim = shortest_arc(Vec3::NEG_Y, to_ankle);
        let shin_in_model = aim * Quat::from_rotation_x(half_bend);
        let foot_pitch = HEEL_PITCH * heel_rise + RUN_PITCH_PER_LIFT * running * lift;
        let [thigh, shin, foot, toes] = side.leg();
        rotations[thigh] = rotations[Hips].inverse() * aim * Quat::from_rotation_x(-half_bend);
        rotations[shin] = Quat::from_rotation_x(2.0 * half_bend);
        rotations[foot] = shin_in_model.inverse() * Quat::from_rotation_x(foot_pitch);
        rotations[toes] = Quat::from_rotation_x(-TOE_BEND * heel_rise * smoothstep(TOE_BEND_END, 0.0, swing));
    }

    /// This side's foot lands at `phase` 0, when the arm is furthest back.
    fn pose_arm(&self, side: Side, phase: f32, rotations: &mut HumanRotations) {
        /// The arm hangs this far down from the T-pose, which leaves it clear of the hips.
        const HANG: f32 = 1.3;
        /// The amplitude of the swing at the shoulder. A runner's elbows also stay further back.
        const SWING: f32 = 0.3;
        const RUN_SWING: f32 = 0.35;
        const RUN_PULL_BACK: f32 = 0.15;
        /// The elbow bends more when moving, and more as the arm swings forward.
        const ELBOW_BEND: f32 = 0.22;
        const MOVING_ELBOW_BEND: f32 = 0.12;
        const SWING_ELBOW_BEND: f32 = 0.12;
        const RUN_ELBOW_BEND: f32 = 1.1;
        /// Each finger joint is relaxed in a walk, and closes to a loose fist in a run.
        const FINGER_CURL: f32 = 0.25;
        const RUN_FINGER_CURL: f32 = 0.6;

        let Self { moving, running, forward, .. } = *self;
        let sign = side.sign();
        let backward = (TAU * phase).cos() * forward;
        let pitch = (SWING + RUN_SWING * running) * backward + RUN_PULL_BACK * running;
        let elbow_bend =
            ELBOW_BEND + MOVING_ELBOW_BEND * moving - SWING_ELBOW_BEND * backward + RUN_ELBOW_BEND * running;
        let [_, upper_arm, lower_arm, _] = side.arm();
        rotations[upper_arm] = Quat::from_rotation_x(pitch) * Quat::from_rotation_z(-HANG * sign);
        rotations[lower_arm] = Quat::from_rotation_y(-sign * elbow_bend);
        // The thumb, which is finger 0, stays as it is.
        for bone in (1..5).flat_map(|finger| side.finger(finger)) {
            rotations[bone] = Quat::from_rotation_z(-sign * (FINGER_CURL + RUN_FINGER_CURL * running));
        }
    }
}
