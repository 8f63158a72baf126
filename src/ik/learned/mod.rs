//! Estimates a posture with a small recurrent network: a dense layer, a gated recurrent unit (GRU), and two more dense
//! layers.
//!
//! `tools/train_body.py` makes the weights, and a test holds the script and this code to the same outputs. So the
//! layout, gains and bounds of the inputs and outputs cannot change without training again.
//!
//! The network runs in *ticks* at a fixed rate, on trackers that are interpolated between frames, so the frame rate
//! does not matter. A quadratic B-spline joins the ticks' outputs. Inputs are relative to the head and its heading, and
//! in units of the avatar's limbs, so position, heading and size do not matter either.

#[cfg(test)]
mod tests;

use std::sync::LazyLock;

use glam::{Quat, Vec3, vec3};
use smallvec::SmallVec;

use super::context::SolveContext;
use super::posture::{FootTarget, Posture};
use super::tracking::TrackerRole;
use crate::math::dense::{Dense, Gru, MAX_BATCH, relu, tanh};
use crate::math::{heading_vector, smoothing_weight, yaw};
use crate::skeleton::{HumanBone, Side};

/// Ticks per second, as in training.
const TICK_RATE: f32 = 30.0;
/// The time constant in seconds of the heading that inputs are measured against, so that a glance does not spin them
/// all.
const HEADING_SECONDS: f32 = 0.25;
/// The number of trackers that the network reads. They are the first of [`TrackerRole::ALL`]: head, hands, hips and
/// feet.
const TRACKERS: usize = 6;
/// The inputs for each tracker: 1 if it is present, and then its position, velocity, up axis and forward axis.
const TRACKER_INPUTS: usize = 13;
/// The factor on each tracker's position, which brings the inputs to about the same range.
const POSITION_GAINS: [f32; TRACKERS] = [5.0, 2.0, 2.0, 5.0, 3.0, 3.0];
/// The factor on a velocity relative to the head's, in leg lengths per second, for the same purpose.
const RELATIVE_VELOCITY_GAIN: f32 = 0.5;
/// The factor on the heading's rate of change, in radians per second, for the same purpose.
const TURNING_GAIN: f32 = 0.5;
/// The shortest arm that is divided by, in leg lengths. It guards against a rig with no arms.
const MIN_ARM_LENGTH: f32 = 0.01;
/// The limit on each input's magnitude, so that a tracking glitch cannot drive the network far from what it was trained
/// on.
const MAX_INPUT: f32 = 6.0;
/// The gain of the output filter just after a tracker appears or drops out, when the outputs jump.
const MIN_FILTER_GAIN: f32 = 0.1;
/// The factor by which each tick restores that gain, which is back at 1 in about a third of a second.
const FILTER_GAIN_GROWTH: f32 = 1.25;
/// The leg lengths by which each foot's target is moved outward. Unsure which foot bears the weight, the network draws
/// both toward the middle.
const STANCE_WIDENING: f32 = 0.025;
/// The number of inputs: each tracker's, and then the heading's rate of change.
const INPUTS: usize = TRACKERS * TRACKER_INPUTS + 1;
/// The width of the first layer and of the GRU.
const CELLS: usize = 128;
/// The width of the layer after the GRU.
const HIDDEN: usize = 192;
/// The number of outputs, each from -1 to 1.
const OUTPUTS: usize = 37;

/// Where a part of the posture is among the outputs.
#[derive(Clone, Copy)]
struct OutputRange {
    /// The index of its first output.
    start: usize,
    /// The radians that an output of 1 stands for.
    bound: f32,
}

/// The hips' rotation vector, relative to the heading.
const HIPS: OutputRange = OutputRange { start: 0, bound: 1.6 };
/// The rotation vectors of the four spine bones.
const SPINE: OutputRange = OutputRange { start: 3, bound: 1.3 };
/// The rotation vectors of the two clavicles.
const SHOULDERS: OutputRange = OutputRange { start: 15, bound: 0.7 };
/// The swivels of the two elbows.
const ELBOWS: OutputRange = OutputRange { start: 21, bound: 1.7 };
/// The swivels of the two knees.
const KNEES: OutputRange = OutputRange { start: 23, bound: 0.9 };
/// The index of the left foot's first output. The right foot's follow.
const FEET: usize = 25;
/// What an output of 1 stands for in a foot's X, Z and lift (leg lengths), its yaw and pitch (radians), and the logit
/// of its contact.
const FOOT_BOUNDS: [f32; 6] = [1.3, 1.3, 0.8, 1.6, 1.5, 8.0];
/// The greatest swivel in radians that a tracked foot's roll gives its knee, as in training.
const MAX_ROLL_SWIVEL: f32 = 0.7;

/// The layers, in order. `second` reads both the GRU's state and the output of `first`.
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

/// The trackers at one instant.
#[derive(Clone, Copy, Debug, Default)]
struct TrackerSample {
    /// Each live tracker's position, with its height measured from the floor, and its rotation.
    trackers: [Option<(Vec3, Quat)>; TRACKERS],
    /// The horizontal direction that the head faces, smoothed.
    ahead: Vec3,
}

impl TrackerSample {
    /// Interpolates toward a later sample, whose trackers decide which are present.
    fn lerp(&self, later: &Self, t: f32) -> Self {
        let trackers = std::array::from_fn(|index| {
            let to @ (to_position, to_rotation) = later.trackers[index]?;
            let (from_position, from_rotation) = self.trackers[index].unwrap_or(to);
            Some((from_position.lerp(to_position, t), from_rotation.lerp(to_rotation, t)))
        });
        Self { trackers, ahead: self.ahead.lerp(later.ahead, t) }
    }
}

/// One body's state in the network.
#[derive(Clone, Debug)]
pub(super) struct LearnedPosture {
    /// The GRU's hidden state.
    memory: [f32; CELLS],
    /// The outputs of the last three ticks, oldest first.
    outputs: [[f32; OUTPUTS]; 3],
    /// The time since the last tick, as a fraction of a tick.
    phase: f32,
    last_frame: TrackerSample,
    last_tick: TrackerSample,
    /// The horizontal direction that the head faced in the last frame, unsmoothed.
    head_direction: Vec3,
    /// The fraction of a change in the outputs that a tick lets through.
    filter_gain: f32,
    /// The inputs of a tick that is due, which waits to go through the network with other bodies'.
    queued: Option<[f32; INPUTS]>,
}

/// Samples the live trackers. The head is always included, even while it is lost.
fn sample_trackers(context: &SolveContext<'_>, ahead: Vec3) -> TrackerSample {
    let trackers = std::array::from_fn(|index| {
        let tracker = context.trackers[TrackerRole::ALL[index]];
        let live_rotation = tracker.rotation.filter(|_| tracker.is_live);
        let is_head = index == TrackerRole::Head as usize;
        let rotation = live_rotation.or(is_head.then(|| context.head_rotation()))?;
        Some((tracker.position - Vec3::Y * context.floor, rotation))
    });
    TrackerSample { trackers, ahead }
}

/// Runs the network once for those of up to [`MAX_BATCH`] bodies that have a tick queued.
pub(super) fn run_queued_ticks<'a>(bodies: impl IntoIterator<Item = &'a mut LearnedPosture>) {
    let mut bodies: SmallVec<[_; MAX_BATCH]> = bodies.into_iter().filter(|body| body.queued.is_some()).collect();
    if bodies.is_empty() {
        return;
    }
    let network = &*NETWORK;
    let count = bodies.len();
    let inputs: SmallVec<[_; MAX_BATCH]> = bodies.iter_mut().filter_map(|body| body.queued.take()).collect();
    let mut memories: SmallVec<[_; MAX_BATCH]> = bodies.iter().map(|body| body.memory).collect();

    let features = &mut [[0.0; CELLS]; MAX_BATCH][..count];
    network.first.apply(&inputs, features);
    relu(features);
    network.memory.step::<CELLS, { 3 * CELLS }, MAX_BATCH>(features, &mut memories);

    let join = |(&memory, &features)| bytemuck::cast::<[[f32; CELLS]; 2], [f32; 2 * CELLS]>([memory, features]);
    let joined: SmallVec<[_; MAX_BATCH]> = memories.iter().zip(&*features).map(join).collect();
    let hidden = &mut [[0.0; HIDDEN]; MAX_BATCH][..count];
    network.second.apply(&joined, hidden);
    relu(hidden);
    let mut outputs = [[0.0; OUTPUTS]; MAX_BATCH];
    network.last.apply(hidden, &mut outputs);

    for ((body, memory), output) in bodies.into_iter().zip(&memories).zip(&outputs) {
        body.memory = *memory;
        body.push_output(output);
    }
}

impl LearnedPosture {
    /// Starts from this frame's trackers, and runs a first tick at once so that there is a posture.
    pub fn new(context: &SolveContext<'_>) -> Self {
        let head_direction = heading_vector(context.head_rotation());
        let now = sample_trackers(context, head_direction);
        let mut learned = Self {
            memory: [0.0; CELLS],
            outputs: [[0.0; OUTPUTS]; 3],
            phase: 0.0,
            last_frame: now,
            last_tick: now,
            head_direction,
            filter_gain: 1.0,
            queued: None,
        };
        learned.queue_tick(context, now);
        run_queued_ticks([&mut learned]);
        learned.outputs = [learned.outputs[2]; 3];
        learned
    }

    /// Advances by one frame, and queues any tick that is due. [`run_queued_ticks`] must follow, before
    /// [`Self::posture`].
    pub fn observe(&mut self, context: &SolveContext<'_>) {
        if context.dt <= 0.0 {
            return;
        }
        let head_direction = heading_vector(context.head_rotation());
        let mean = self.head_direction.midpoint(head_direction);
        self.head_direction = head_direction;
        let now =
            sample_trackers(context, self.last_frame.ahead.lerp(mean, smoothing_weight(context.dt, HEADING_SECONDS)));
        let ticks = context.dt * TICK_RATE;
        self.phase += ticks;
        while self.phase >= 1.0 {
            self.phase -= 1.0;
            // How far through the frame the tick falls.
            let t = (1.0 - self.phase / ticks).max(0.0);
            self.queue_tick(context, self.last_frame.lerp(&now, t));
        }
        self.last_frame = now;
    }

    fn queue_tick(&mut self, context: &SolveContext<'_>, now: TrackerSample) {
        // A long frame has several ticks, and only its last can wait.
        run_queued_ticks([&mut *self]);
        self.queued = Some(self.inputs(context, &now));

        // The network's output jumps when a tracker appears or drops out, so filter it harder for a few ticks.
        let has_same_trackers =
            now.trackers.iter().zip(&self.last_tick.trackers).all(|(now, last)| now.is_some() == last.is_some());
        self.filter_gain =
            if has_same_trackers { (self.filter_gain * FILTER_GAIN_GROWTH).min(1.0) } else { MIN_FILTER_GAIN };
        self.last_tick = now;
    }

    /// Bounds and filters a tick's raw outputs, and adds them to the history.
    fn push_output(&mut self, new: &[f32; OUTPUTS]) {
        let last = self.outputs[2];
        self.outputs.rotate_left(1);
        self.outputs[2] =
            std::array::from_fn(|index| last[index] + (tanh(new[index]) - last[index]) * self.filter_gain);
    }

    /// Builds the network's inputs for a tick.
    fn inputs(&self, context: &SolveContext<'_>, now: &TrackerSample) -> [f32; INPUTS] {
        let rest = &context.humanoid.positions;
        let leg = context.proportions.leg_length;
        let facing = yaw(now.ahead);
        let into_heading = Quat::from_rotation_y(-facing);
        let velocity_of = |index: usize| {
            let (position, _) = now.trackers[index]?;
            let (last_position, _) = self.last_tick.trackers[index]?;
            let displacement = position - last_position;
            Some(displacement * TICK_RATE / leg)
        };
        let head = now.trackers[0].unwrap_or_default().0;
        let head_velocity = velocity_of(0).unwrap_or_default();

        let mut inputs = [0.0; INPUTS];
        for (index, out) in inputs.as_chunks_mut::<TRACKER_INPUTS>().0.iter_mut().enumerate() {
            let role = TrackerRole::ALL[index];
            let (Some((position, rotation)), Some((origin, unit))) = (now.trackers[index], reference_of(context, role))
            else {
                continue;
            };
            // The head gives its height against the T-pose's, and its velocity. The others are relative to the head.
            let (offset, velocity) = if role == TrackerRole::Head {
                (Vec3::Y * (head.y + context.proportions.sole_height - origin.y), head_velocity)
            } else {
                let relative = velocity_of(index).map_or(Vec3::ZERO, |velocity| velocity - head_velocity);
                (into_heading * (position - head) - (origin - rest[HumanBone::Head]), relative * RELATIVE_VELOCITY_GAIN)
            };
            let rotation = into_heading * rotation;
            let vectors = [
                offset / unit * POSITION_GAINS[index],
                into_heading * velocity,
                rotation * Vec3::Y,
                rotation * Vec3::Z,
            ];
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

    /// Decodes the outputs at the present time into a posture.
    pub fn posture(&self, context: &SolveContext<'_>) -> Posture {
        let outputs = self.smooth_outputs();
        let vector =
            |OutputRange { start, bound }, index: usize| bound * Vec3::from_slice(&outputs[start + 3 * index..]);
        let pair = |OutputRange { start, bound }| [bound * outputs[start], bound * outputs[start + 1]];
        let facing = yaw(self.last_frame.ahead);
        let heading = Quat::from_rotation_y(facing);
        let head = context.trackers[TrackerRole::Head].position;
        let foot = |side: Side| {
            let start = FEET + FOOT_BOUNDS.len() * side as usize;
            let [x, z, lift, yaw, pitch, logit] = std::array::from_fn(|part| FOOT_BOUNDS[part] * outputs[start + part]);
            let offset = vec3(x + STANCE_WIDENING * side.sign(), lift.max(0.0), z) * context.proportions.leg_length;
            let contact = 0.5 + 0.5 * tanh(0.5 * logit);
            FootTarget { position: head.with_y(0.0) + heading * offset, yaw: facing + yaw, pitch, contact }
        };
        Posture {
            hips: heading * Quat::from_scaled_axis(vector(HIPS, 0)),
            spine: std::array::from_fn(|bone| vector(SPINE, bone)),
            shoulders: std::array::from_fn(|side| vector(SHOULDERS, side)),
            elbows: pair(ELBOWS),
            knees: pair(KNEES),
            max_roll_swivel: MAX_ROLL_SWIVEL,
            feet: Side::BOTH.map(foot),
        }
    }
}

/// The point of the T-pose that a tracker is measured from, and the unit of length. `None` if the avatar lacks the
/// limb.
///
/// A hand is measured from the user's shoulder and in their arm's length where those are known, as in training.
fn reference_of(context: &SolveContext<'_>, role: TrackerRole) -> Option<(Vec3, f32)> {
    let humanoid = context.humanoid;
    let leg = context.proportions.leg_length;
    let rest = |bone: HumanBone| humanoid.present[bone].then(|| humanoid.positions[bone]);
    let Some(side) = Side::BOTH.into_iter().find(|&side| role == TrackerRole::hand(side)) else {
        return Some((rest(role.bone())?, leg));
    };
    let [_, upper_arm, ..] = side.arm();
    let shoulder = rest(upper_arm)?;
    let (shoulder, length) = match context.arms {
        Some(arms) => (shoulder + arms[side as usize].shoulder_offset, arms[side as usize].user_length),
        None => (shoulder, humanoid.arm_length(side)),
    };
    Some((shoulder, length.max(MIN_ARM_LENGTH * leg)))
}
