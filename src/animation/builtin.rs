//! Idle, walk and run, made from a few curves, and the graph that plays them.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, LazyLock};

use glam::{Quat, Vec3, vec3};

use super::keyframes::Frame;
use super::motion::{Motion, Strides};
use super::{AnimationGraph, GraphDefinition, LayerDefinition, StateDefinition};
use crate::math::{arc, smoothstep};
use crate::skeleton::HumanBone::*;
use crate::skeleton::{HumanPose, HumanRotations, Humanoid, Side};

/// The hips' height, in metres, of the person whose speeds graphs are written in.
pub(crate) const STANDARD_LEG: f32 = 0.95;
/// The metres of a stride of the built-in walk.
pub(crate) const WALK_STRIDE: f32 = CLIPS[1].1[1] * CLIPS[1].2;
/// From hip to ankle, in legs.
const REACH: f32 = 0.86;
const FRAMES: usize = 48;

/// Each clip's name, its velocity to the left and forward in metres a second, and its seconds.
const CLIPS: [(&str, [f32; 2], f32); 16] = [
    ("idle", [0.0, 0.0], 4.0),
    ("walk", [0.0, 1.3], 1.0),
    ("run", [0.0, 3.6], 0.68),
    ("walk_back", [0.0, -1.0], 0.95),
    ("walk_left", [0.6, 0.0], 0.7),
    ("walk_right", [-0.6, 0.0], 0.7),
    ("walk_ahead_left", [0.7, 0.9], 0.8),
    ("walk_ahead_right", [-0.7, 0.9], 0.8),
    ("walk_back_left", [0.7, -0.7], 0.75),
    ("walk_back_right", [-0.7, -0.7], 0.75),
    ("stroll", [0.0, 0.6], 1.2),
    ("run_back", [0.0, -2.6], 0.62),
    ("run_left", [1.7, 0.0], 0.5),
    ("run_right", [-1.7, 0.0], 0.5),
    ("run_ahead_left", [2.0, 2.2], 0.56),
    ("run_ahead_right", [-2.0, 2.2], 0.56),
];

pub(super) fn motion(name: &str) -> Option<Arc<Motion>> {
    static MOTIONS: LazyLock<[Arc<Motion>; CLIPS.len()]> = LazyLock::new(|| {
        CLIPS.map(|(_, [left, forward], duration)| {
            let velocity = vec3(left, 0.0, forward) / STANDARD_LEG;
            let frames = (0..=FRAMES).map(|index| frame(velocity, duration, index as f32 / FRAMES as f32)).collect();
            let strides = (velocity != Vec3::ZERO).then_some(Strides { count: 1.0, first: 0.0 });
            let mut motion = Motion { frames, duration, strides, travel: (velocity, 0.0), ..Motion::default() };
            motion.prepare();
            Arc::new(motion)
        })
    });
    CLIPS.iter().position(|clip| clip.0 == name).map(|index| MOTIONS[index].clone())
}

/// A built-in clip at a place from 0 to 1.
pub(crate) fn builtin_pose(name: &str, place: f32, humanoid: &Humanoid) -> HumanPose {
    let mut pose = humanoid.t_pose();
    if let Some(motion) = motion(name) {
        let frame = motion.frames_around(place).0;
        (pose.rotations, pose.hips) = (frame.rotations, pose.hips + frame.hips * humanoid.build.leg);
    }
    pose
}

impl AnimationGraph {
    /// Idles, walks, runs, backs and sidesteps as [`Avatar::move_root`](crate::Avatar::move_root) moves the avatar.
    pub fn locomotion() -> Self {
        let state =
            StateDefinition::blend_2d("move", ["velocity_x", "velocity_z"], &CLIPS.map(|clip| (clip.0, clip.1)));
        let definition =
            GraphDefinition::new(LayerDefinition::new([state.event("left_foot", 0.0).event("right_foot", 0.5)], []));
        Self::build(&definition, &|_| None).expect("the built-in graph is valid")
    }
}

/// The left foot lands at phase 0.
fn frame(velocity: Vec3, seconds: f32, phase: f32) -> Frame {
    let (moving, running) = (f32::from(velocity != Vec3::ZERO), smoothstep(1.5, 3.5, velocity.length()));
    let (wave, down_share) = (|offset: f32| (TAU * (phase + offset)).cos(), 0.58 - 0.28 * running);
    let (stride, forward) = (velocity * seconds * down_share, velocity.z.clamp(-1.0, 1.0));
    // Lowest with the legs apart in a walk, and with a foot down in a run.
    let bob = (2.0 * TAU * (phase - 0.04 - 0.11 * running)).cos();
    let hips =
        vec3(0.012 * wave(-0.25), -0.004 - (0.045 * stride.length() + 0.02 * bob) * moving - 0.012 * moving, 0.0);

    let mut turns = HumanRotations::IDENTITY;
    let (twist, lean) = (0.07 * forward * wave(0.0), 0.03 * forward + 0.16 * running);
    turns[Hips] = Quat::from_rotation_y(-twist);
    turns[Spine] = Quat::from_rotation_y(1.2 * twist) * Quat::from_rotation_x(lean);
    turns[Chest] = Quat::from_rotation_y(0.8 * twist) * Quat::from_rotation_x(0.015 * wave(0.0) * (1.0 - moving));
    turns[Head] = Quat::from_rotation_y(-twist) * Quat::from_rotation_x(-0.7 * lean);
    for side in Side::BOTH {
        let (sign, own) = (side.sign(), (phase + 0.5 * side as u8 as f32).fract());
        let swing = ((own - down_share) / (1.0 - down_share)).max(0.0);
        // A swinging foot leaves and lands at the ground's own speed.
        let along = 0.5 - own / down_share + smoothstep(0.0, 1.0, swing) / down_share;
        let heel = smoothstep(0.6 * down_share, down_share, own) * smoothstep(0.6, 0.0, swing) * forward.abs();
        let lift = (PI * swing.powf(0.8)).sin().max(0.0).powi(2) * (0.06 + 0.17 * running) * moving + 0.06 * heel;
        let foot =
            stride * (along - 0.1 * forward) + vec3(sign * (0.01 + 0.22 * stride.x.abs()), lift - REACH, 0.0) - hips;
        let half_flex = (foot.length() / REACH).min(0.998).acos();
        let [thigh, shin, ankle, toes] = side.leg();
        let leg = arc(Vec3::NEG_Y, foot);
        turns[thigh] = turns[Hips].inverse() * leg * Quat::from_rotation_x(-half_flex);
        turns[shin] = Quat::from_rotation_x(2.0 * half_flex);
        turns[ankle] = (leg * Quat::from_rotation_x(half_flex)).inverse()
            * Quat::from_rotation_x(0.55 * heel + 2.0 * running * lift);
        turns[toes] = Quat::from_rotation_x(-0.5 * heel * smoothstep(0.3, 0.0, swing));

        let ([_, upper, lower, _], back) = (side.arm(), (TAU * own).cos() * forward);
        turns[upper] =
            Quat::from_rotation_x((0.3 + 0.35 * running) * back + 0.15 * running) * Quat::from_rotation_z(-1.3 * sign);
        turns[lower] = Quat::from_rotation_y(-sign * (0.22 + 0.12 * moving - 0.12 * back + 1.1 * running));
        for bone in (1..5).flat_map(|finger| side.finger(finger)) {
            turns[bone] = Quat::from_rotation_z(-sign * (0.25 + 0.6 * running));
        }
    }
    Frame { rotations: turns, hips, position: phase }
}
