//! A posture from a small recurrent network. `tools/train_body.py` makes its weights, and mirrors this file.
//!
//! It ticks at its own fixed rate on trackers interpolated between frames, so the frame rate does not matter, and a
//! spline joins its outputs. It sees only shapes relative to the head and its heading, in units of the avatar's limbs.

use std::sync::LazyLock;

use glam::{Quat, Vec3, vec3};
use smallvec::SmallVec;

use super::TrackerRole;
use super::posture::{FootWish, Posture};
use super::solver::Scene;
use crate::math::dense::{Dense, Gru, MAX_BATCH, rectify, tanh};
use crate::math::{ahead, approach, yaw};
use crate::skeleton::{HumanBone, Side};

const TICK_RATE: f32 = 30.0;
const HEADING_SECONDS: f32 = 0.25;
/// The first of [`TrackerRole::ALL`]: head, hands, hips and feet.
const TRACKERS: usize = 6;
/// Whether it is there, its place, its velocity, and its up and forward axes.
const TRACKER_INPUTS: usize = 13;
const PLACE_GAINS: [f32; TRACKERS] = [5.0, 2.0, 2.0, 5.0, 3.0, 3.0];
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

struct Network {
    first: Dense,
    memory: Gru,
    second: Dense,
    last: Dense,
}

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let bytes = &mut &include_bytes!("body.weights")[..];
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
    fn toward(&self, later: &Self, share: f32) -> Self {
        let trackers = std::array::from_fn(|index| {
            let to = later.trackers[index]?;
            let from = self.trackers[index].unwrap_or(to);
            Some((from.0.lerp(to.0, share), from.1.lerp(to.1, share)))
        });
        Self { trackers, ahead: self.ahead.lerp(later.ahead, share) }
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
    /// The share of a change in its outputs that a tick lets through.
    filter_gain: f32,
    /// The inputs of a tick that is due, which waits to go through the network with other bodies'.
    queued: Option<[f32; INPUTS]>,
}

fn sample(scene: &Scene<'_>, ahead: Vec3) -> Sample {
    let trackers = std::array::from_fn(|index| {
        let tracker = scene.trackers[TrackerRole::ALL[index]];
        let rotation = tracker.rotation.filter(|_| tracker.is_live).or((index == 0).then(|| scene.head_turn()))?;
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
        let looking = ahead(scene.head_turn());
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
        let looking = ahead(scene.head_turn());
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
        let (humanoid, leg, facing) = (scene.humanoid, scene.build.leg, yaw(now.ahead));
        let (rest, inward) = (&humanoid.positions, Quat::from_rotation_y(-facing));
        let step = |index: usize| Some((now.trackers[index]?.0 - self.last_tick.trackers[index]?.0) * TICK_RATE / leg);
        let (head, head_step) = (now.trackers[0].unwrap_or_default().0, step(0).unwrap_or_default());

        let mut inputs = [0.0; INPUTS];
        for (index, out) in inputs.as_chunks_mut::<TRACKER_INPUTS>().0.iter_mut().enumerate() {
            let Some((position, rotation)) = now.trackers[index] else { continue };
            let (anchor, unit) = match index {
                1 | 2 => {
                    let [_, upper, lower, hand] = Side::BOTH[index - 1].arm();
                    (upper, rest[hand].distance(rest[lower]) + rest[lower].distance(rest[upper]))
                }
                _ => (TrackerRole::ALL[index].bone(), leg),
            };
            if !humanoid.present[anchor] {
                continue;
            }
            let (place, speed) = match index {
                0 => (Vec3::Y * (head.y + scene.build.sole - rest[anchor].y), head_step),
                _ => (
                    inward * (position - head) - (rest[anchor] - rest[HumanBone::Head]),
                    step(index).map_or(Vec3::ZERO, |own| 0.5 * (own - head_step)),
                ),
            };
            let (place, rotation) = (place / unit.max(0.01 * leg) * PLACE_GAINS[index], inward * rotation);
            out[0] = 1.0;
            out[1..].copy_from_slice(
                [place, inward * speed, rotation * Vec3::Y, rotation * Vec3::Z]
                    .map(|part| part.to_array())
                    .as_flattened(),
            );
        }
        inputs[TRACKERS * TRACKER_INPUTS] = (facing - yaw(self.last_tick.ahead)).sin() * TICK_RATE * 0.5;
        inputs.map(|input| input.clamp(-MAX_INPUT, MAX_INPUT))
    }

    /// The factors here bound what the network can do.
    pub fn posture(&self, scene: &Scene<'_>) -> Posture {
        let shares =
            [0.5 * (1.0 - self.phase).powi(2), 0.5 + self.phase * (1.0 - self.phase), 0.5 * self.phase.powi(2)];
        let out: [f32; OUTPUTS] =
            std::array::from_fn(|index| (0..3).map(|tick| shares[tick] * self.outputs[tick][index]).sum());
        let vector = |index: usize| Vec3::from_slice(&out[3 * index..]);
        let facing = yaw(self.last_frame.ahead);
        let (heading, head) = (Quat::from_rotation_y(facing), scene.trackers[TrackerRole::Head].position);
        let feet = [(&out[25..], STANCE_WIDENING), (&out[31..], -STANCE_WIDENING)].map(|(foot, outward)| FootWish {
            place: head.with_y(0.0)
                + heading * vec3(1.3 * foot[0] + outward, 0.8 * foot[2].max(0.0), 1.3 * foot[1]) * scene.build.leg,
            yaw: facing + 1.6 * foot[3],
            pitch: 1.5 * foot[4],
            contact: 0.5 + 0.5 * tanh(4.0 * foot[5]),
        });
        Posture {
            hips: heading * Quat::from_scaled_axis(1.6 * vector(0)),
            spine: [1, 2, 3, 4].map(|index| 1.3 * vector(index)),
            shoulders: [5, 6].map(|index| 0.7 * vector(index)),
            elbows: [21, 22].map(|index| 1.7 * out[index]),
            knees: [23, 24].map(|index| 0.9 * out[index]),
            knee_roll: 0.7,
            feet,
        }
    }
}
