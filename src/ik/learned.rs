//! A posture from a small recurrent network. `tools/train_body.py` makes its weights, and mirrors this file.
//!
//! It ticks at its own fixed rate on trackers interpolated between frames, so the frame rate does not matter, and a
//! spline joins its outputs. It sees only shapes relative to the head and its heading, in units of the avatar's limbs.

use std::sync::LazyLock;

use glam::{Quat, Vec3, vec3};

use super::TrackerRole;
use super::posture::{FootWish, Posture};
use super::solver::Scene;
use crate::math::dense::{Dense, Gru, rectified, tanh};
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
const LEAST_AGILITY: f32 = 0.1;
const AGILITY_GROWTH: f32 = 1.25;
/// In legs. Unsure which foot bears the weight, the network draws both toward the middle.
const STANCE_WIDENING: f32 = 0.025;
const CELLS: usize = 128;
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
    agility: f32,
}

fn sample(scene: &Scene<'_>, ahead: Vec3) -> Sample {
    let trackers = std::array::from_fn(|index| {
        let tracker = scene.trackers[TrackerRole::ALL[index]];
        let rotation = tracker.rotation.filter(|_| tracker.is_live).or((index == 0).then(|| scene.head_turn()))?;
        Some((tracker.position - Vec3::Y * scene.floor, rotation))
    });
    Sample { trackers, ahead }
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

            agility: 1.0,
        };
        learned.tick(scene, now);
        learned.outputs = [learned.outputs[2]; 3];
        learned
    }

    pub fn update(&mut self, scene: &Scene<'_>) -> Posture {
        if scene.dt > 0.0 {
            let looking = ahead(scene.head_turn());
            let mean = std::mem::replace(&mut self.looking, looking).midpoint(looking);
            let now = sample(scene, self.last_frame.ahead.lerp(mean, approach(scene.dt, HEADING_SECONDS)));
            let ticks = scene.dt * TICK_RATE;
            self.phase += ticks;
            while self.phase >= 1.0 {
                self.phase -= 1.0;
                self.tick(scene, self.last_frame.toward(&now, (1.0 - self.phase / ticks).max(0.0)));
            }
            self.last_frame = now;
        }
        self.posture(scene)
    }

    fn tick(&mut self, scene: &Scene<'_>, now: Sample) {
        let network = &*NETWORK;
        let mut both = [0.0; 2 * CELLS];
        let seen: [f32; CELLS] = rectified(network.first.apply(&self.inputs(scene, &now)));
        network.memory.step::<CELLS, { 3 * CELLS }>(&seen, &mut self.memory);
        both[..CELLS].copy_from_slice(&self.memory);
        both[CELLS..].copy_from_slice(&seen);
        let new: [f32; OUTPUTS] = network.last.apply(&rectified::<192>(network.second.apply(&both)));

        // With a tracker more or less it thinks again, and must not be seen to.
        let is_same =
            now.trackers.iter().zip(&self.last_tick.trackers).all(|(now, last)| now.is_some() == last.is_some());
        self.agility = if is_same { (self.agility * AGILITY_GROWTH).min(1.0) } else { LEAST_AGILITY };
        let last = self.outputs[2];
        self.outputs.rotate_left(1);
        self.outputs[2] = std::array::from_fn(|index| last[index] + (tanh(new[index]) - last[index]) * self.agility);
        self.last_tick = now;
    }

    fn inputs(&self, scene: &Scene<'_>, now: &Sample) -> [f32; TRACKERS * TRACKER_INPUTS + 1] {
        let (humanoid, leg, facing) = (scene.humanoid, scene.build.leg, yaw(now.ahead));
        let (rest, inward) = (&humanoid.positions, Quat::from_rotation_y(-facing));
        let step = |index: usize| Some((now.trackers[index]?.0 - self.last_tick.trackers[index]?.0) * TICK_RATE / leg);
        let (head, head_step) = (now.trackers[0].unwrap_or_default().0, step(0).unwrap_or_default());

        let mut inputs = [0.0; TRACKERS * TRACKER_INPUTS + 1];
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
    fn posture(&self, scene: &Scene<'_>) -> Posture {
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
