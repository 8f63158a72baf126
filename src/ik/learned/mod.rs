//! A posture from a small recurrent network. `tools/train_body.py` makes its weights, and a test holds the two
//! to the same outputs.
//!
//! It ticks at its own fixed rate on trackers interpolated between frames, so the frame rate does not matter, and a
//! spline joins its outputs. It sees only shapes relative to the head and its heading, in units of the avatar's limbs.

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use glam::{Quat, Vec3, vec3};
use smallvec::SmallVec;

use super::posture::{FootTarget, Posture};
use super::scene::Scene;
use super::tracking::TrackerRole;
use crate::math::dense::{Dense, Gru, MAX_BATCH, rectify, tanh};
use crate::math::{ahead, approach, yaw};
use crate::skeleton::{HumanBone, Side};

const TICK_RATE: f32 = 30.0;
const HEADING_SECONDS: f32 = 0.25;
/// The first of [`TrackerRole::ALL`]: head, hands, hips and feet.
const TRACKERS: usize = 6;
/// Whether it is there, its position, its velocity, and its up and forward axes.
const TRACKER_INPUTS: usize = 13;
/// Factors that bring the inputs to about the same range: on each position, on a velocity relative to the head's, and on
/// the radians a second of the heading.
const POSITION_GAINS: [f32; TRACKERS] = [5.0, 2.0, 2.0, 5.0, 3.0, 3.0];
const RELATIVE_VELOCITY_GAIN: f32 = 0.5;
const TURNING_GAIN: f32 = 0.5;
/// The least length of an arm, in legs.
const LEAST_ARM: f32 = 0.01;
const MAX_INPUT: f32 = 6.0;
/// The gain of the output filter just after a tracker appears or drops out, and the factor by which each tick restores it.
const LEAST_FILTER_GAIN: f32 = 0.1;
const FILTER_GAIN_GROWTH: f32 = 1.25;
/// In legs. Unsure which foot bears the weight, the network draws both toward the middle.
const STANCE_WIDENING: f32 = 0.025;
const INPUTS: usize = TRACKERS * TRACKER_INPUTS + 1;
const CELLS: usize = 128;
const HIDDEN: usize = 192;
const OUTPUTS: usize = 37;

/// Where each part starts among the outputs, and the radians or legs that bound it.
const HIPS: (usize, f32) = (0, 1.6);
const SPINE: (usize, f32) = (3, 1.3);
const SHOULDERS: (usize, f32) = (15, 0.7);
const ELBOWS: (usize, f32) = (21, 1.7);
const KNEES: (usize, f32) = (23, 0.9);
/// Then come each foot's X, Z, lift, yaw and pitch, and the logit of its contact.
const FEET: usize = 25;
const FOOT_BOUNDS: [f32; 6] = [1.3, 1.3, 0.8, 1.6, 1.5, 8.0];
/// The most that a tracked foot's roll swivels its knee, as the network was trained.
const KNEE_ROLL: f32 = 0.7;

struct Network {
    first: Dense,
    memory: Gru,
    second: Dense,
    last: Dense,
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let bytes = &mut &include_bytes!("../body.weights")[..];
    Network {
        first: Dense::read(bytes),
        memory: Gru::read(bytes),
        second: Dense::read(bytes),
        last: Dense::read(bytes),
    }
});

/// Unpacks the weights, so that no frame has to.
pub(crate) fn prepare_body_model() {
    LazyLock::force(&NETWORK);
}

/// The trackers at one instant, above the floor.
#[derive(Clone, Copy, Debug, Default)]
struct Sample {
    trackers: [Option<(Vec3, Quat)>; TRACKERS],
    /// The head's heading, smoothed.
    ahead: Vec3,
}

impl Sample {
    fn toward(&self, later: &Self, t: f32) -> Self {
        let trackers = std::array::from_fn(|index| {
            let to = later.trackers[index]?;
            let from = self.trackers[index].unwrap_or(to);
            Some((from.0.lerp(to.0, t), from.1.lerp(to.1, t)))
        });
        Self { trackers, ahead: self.ahead.lerp(later.ahead, t) }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Learned {
    memory: [f32; CELLS],
    /// Of the last three ticks, oldest first, from -1 to 1.
    outputs: [[f32; OUTPUTS]; 3],
    /// Ticks since the last one.
    phase: f32,
    last_frame: Sample,
    last_tick: Sample,
    /// The head's heading in the last frame.
    looking: Vec3,
    /// The fraction of a change in its outputs that a tick lets through.
    filter_gain: f32,
    /// The inputs of a tick that is due, which waits to go through the network with other bodies'.
    queued: Option<[f32; INPUTS]>,
}

fn sample(scene: &Scene<'_>, ahead: Vec3) -> Sample {
    let trackers = std::array::from_fn(|index| {
        let tracker = scene.trackers[TrackerRole::ALL[index]];
        let rotation = tracker.rotation.filter(|_| tracker.is_live).or((index == 0).then(|| scene.head_rotation()))?;
        Some((tracker.position - Vec3::Y * scene.floor, rotation))
    });
    Sample { trackers, ahead }
}

/// Runs the network once for those of up to [`MAX_BATCH`] bodies that have a tick queued.
pub(super) fn run_queued_ticks<'a>(bodies: impl IntoIterator<Item = &'a mut Learned>) {
    let mut bodies: SmallVec<[_; MAX_BATCH]> = bodies.into_iter().filter(|body| body.queued.is_some()).collect();
    if bodies.is_empty() {
        return;
    }
    let (network, count) = (&*NETWORK, bodies.len());
    let inputs: SmallVec<[_; MAX_BATCH]> = bodies.iter_mut().filter_map(|body| body.queued.take()).collect();
    let mut memories: SmallVec<[_; MAX_BATCH]> = bodies.iter().map(|body| body.memory).collect();

    let features = &mut [[0.0; CELLS]; MAX_BATCH][..count];
    network.first.apply(&inputs, features);
    rectify(features);
    network.memory.step::<CELLS, { 3 * CELLS }, MAX_BATCH>(features, &mut memories);

    let join = |(&memory, &features)| bytemuck::cast::<[[f32; CELLS]; 2], [f32; 2 * CELLS]>([memory, features]);
    let joined: SmallVec<[_; MAX_BATCH]> = memories.iter().zip(&*features).map(join).collect();
    let hidden = &mut [[0.0; HIDDEN]; MAX_BATCH][..count];
    network.second.apply(&joined, hidden);
    rectify(hidden);
    let mut outputs = [[0.0; OUTPUTS]; MAX_BATCH];
    network.last.apply(hidden, &mut outputs);

    for ((body, memory), output) in bodies.into_iter().zip(&memories).zip(&outputs) {
        body.memory = *memory;
        body.push_output(output);
    }
}

impl Learned {
    pub fn new(scene: &Scene<'_>) -> Self {
        let looking = ahead(scene.head_rotation());
        let now = sample(scene, looking);
        let mut learned = Self {
            memory: [0.0; CELLS],
            outputs: [[0.0; OUTPUTS]; 3],
            phase: 0.0,
            last_frame: now,
            last_tick: now,
            looking,
            filter_gain: 1.0,
            queued: None,
        };
        learned.queue_tick(scene, now);
        run_queued_ticks([&mut learned]);
        learned.outputs = [learned.outputs[2]; 3];
        learned
    }

    /// Lets a frame's time pass. [`run_queued_ticks`] must follow, before [`Self::posture`].
    pub fn observe(&mut self, scene: &Scene<'_>) {
        if scene.dt <= 0.0 {
            return;
        }
        let looking = ahead(scene.head_rotation());
        let mean = std::mem::replace(&mut self.looking, looking).midpoint(looking);
        let now = sample(scene, self.last_frame.ahead.lerp(mean, approach(scene.dt, HEADING_SECONDS)));
        let ticks = scene.dt * TICK_RATE;
        self.phase += ticks;
        while self.phase >= 1.0 {
            self.phase -= 1.0;
            self.queue_tick(scene, self.last_frame.toward(&now, (1.0 - self.phase / ticks).max(0.0)));
        }
        self.last_frame = now;
    }

    fn queue_tick(&mut self, scene: &Scene<'_>, now: Sample) {
        // A long frame has several ticks, and only its last can wait.
        run_queued_ticks([&mut *self]);
        self.queued = Some(self.inputs(scene, &now));

        // The network's output jumps when a tracker appears or drops out, so filter it harder for a few ticks.
        let is_same =
            now.trackers.iter().zip(&self.last_tick.trackers).all(|(now, last)| now.is_some() == last.is_some());
        self.filter_gain = if is_same { (self.filter_gain * FILTER_GAIN_GROWTH).min(1.0) } else { LEAST_FILTER_GAIN };
        self.last_tick = now;
    }

    fn push_output(&mut self, new: &[f32; OUTPUTS]) {
        let last = self.outputs[2];
        self.outputs.rotate_left(1);
        self.outputs[2] =
            std::array::from_fn(|index| last[index] + (tanh(new[index]) - last[index]) * self.filter_gain);
    }

    fn inputs(&self, scene: &Scene<'_>, now: &Sample) -> [f32; INPUTS] {
        let (rest, leg, facing) = (&scene.humanoid.positions, scene.build.leg, yaw(now.ahead));
        let inward = Quat::from_rotation_y(-facing);
        let velocity_of = |index: usize| {
            let moved = now.trackers[index]?.0 - self.last_tick.trackers[index]?.0;
            Some(moved * TICK_RATE / leg)
        };
        let (head, head_velocity) = (now.trackers[0].unwrap_or_default().0, velocity_of(0).unwrap_or_default());

        let mut inputs = [0.0; INPUTS];
        for (index, out) in inputs.as_chunks_mut::<TRACKER_INPUTS>().0.iter_mut().enumerate() {
            let role = TrackerRole::ALL[index];
            let (Some((position, rotation)), Some((origin, unit))) = (now.trackers[index], measure(scene, role)) else {
                continue;
            };
            let (offset, velocity) = if role == TrackerRole::Head {
                (Vec3::Y * (head.y + scene.build.sole - origin.y), head_velocity)
            } else {
                let relative = velocity_of(index).map_or(Vec3::ZERO, |velocity| velocity - head_velocity);
                (inward * (position - head) - (origin - rest[HumanBone::Head]), relative * RELATIVE_VELOCITY_GAIN)
            };
            let rotation = inward * rotation;
            let vectors =
                [offset / unit * POSITION_GAINS[index], inward * velocity, rotation * Vec3::Y, rotation * Vec3::Z];
            out[0] = 1.0;
            out[1..].copy_from_slice(bytemuck::cast_slice(&vectors));
        }
        inputs[INPUTS - 1] = (facing - yaw(self.last_tick.ahead)).sin() * TICK_RATE * TURNING_GAIN;
        inputs.map(|input| input.clamp(-MAX_INPUT, MAX_INPUT))
    }

    /// The outputs now, by a quadratic B-spline through the last three ticks.
    fn smooth_outputs(&self) -> [f32; OUTPUTS] {
        let t = self.phase;
        let weights = [0.5 * (1.0 - t).powi(2), 0.5 + t * (1.0 - t), 0.5 * t.powi(2)];
        std::array::from_fn(|index| (0..3).map(|tick| weights[tick] * self.outputs[tick][index]).sum())
    }

    pub fn posture(&self, scene: &Scene<'_>) -> Posture {
        let outputs = self.smooth_outputs();
        let vector =
            |(start, bound): (usize, f32), index: usize| bound * Vec3::from_slice(&outputs[start + 3 * index..]);
        let pair = |(start, bound): (usize, f32)| [bound * outputs[start], bound * outputs[start + 1]];
        let facing = yaw(self.last_frame.ahead);
        let (heading, head) = (Quat::from_rotation_y(facing), scene.trackers[TrackerRole::Head].position);
        let foot = |side: Side| {
            let start = FEET + FOOT_BOUNDS.len() * side as usize;
            let [x, z, lift, yaw, pitch, logit] = std::array::from_fn(|part| FOOT_BOUNDS[part] * outputs[start + part]);
            let offset = vec3(x + STANCE_WIDENING * side.sign(), lift.max(0.0), z) * scene.build.leg;
            let contact = 0.5 + 0.5 * tanh(0.5 * logit);
            FootTarget { position: head.with_y(0.0) + heading * offset, yaw: facing + yaw, pitch, contact }
        };
        Posture {
            hips: heading * Quat::from_scaled_axis(vector(HIPS, 0)),
            spine: std::array::from_fn(|bone| vector(SPINE, bone)),
            shoulders: std::array::from_fn(|side| vector(SHOULDERS, side)),
            elbows: pair(ELBOWS),
            knees: pair(KNEES),
            knee_roll: KNEE_ROLL,
            feet: Side::BOTH.map(foot),
        }
    }
}

/// The point of the T-pose that a tracker is measured from, and the unit. `None` if the avatar lacks the limb.
///
/// A hand is measured from the user's own shoulder and in their arm's length where those are known, as in training.
fn measure(scene: &Scene<'_>, role: TrackerRole) -> Option<(Vec3, f32)> {
    let (humanoid, leg) = (scene.humanoid, scene.build.leg);
    let rest = |bone: HumanBone| humanoid.present[bone].then(|| humanoid.positions[bone]);
    let Some(side) = Side::BOTH.into_iter().find(|&side| role == TrackerRole::hand(side)) else {
        return Some((rest(role.bone())?, leg));
    };
    let shoulder = rest(side.arm()[1])?;
    let (shoulder, length) = match scene.arms {
        Some(arms) => (shoulder + arms[side as usize].shoulder_offset, arms[side as usize].user_length),
        None => (shoulder, humanoid.arm_length(side)),
    };
    Some((shoulder, length.max(LEAST_ARM * leg)))
}
