//! Finds where a clip's motion starts, and hides the jump where a loop wraps around, by inertial blending.
//!
//! The difference in pose and velocity between the loop's end and its start is added to the start of each repeat, and
//! decays to nothing.

use glam::{Quat, Vec3};

use super::clip::Clip;
use crate::math::{rotation_vector, smoothstep};
use crate::skeleton::{HumanBone, HumanPose, PerBone};

/// The seconds over which the difference decays.
const DECAY_SECONDS: f32 = 0.4;
/// The time step of the finite differences that measure velocity.
const VELOCITY_SECONDS: f32 = 1.0 / 60.0;

/// A first key that lasts longer than this is taken to be part of the motion, and not a rest pose.
const MAX_REST_SECONDS: f32 = 0.1;
/// To count as a cut, some bone must rotate by this many radians between the first two keys.
const MIN_CUT_ANGLE: f32 = 0.3;
/// A cut is also this many times larger than the step that follows it, so that fast motion is not mistaken for one.
const MIN_CUT_RATIO: f32 = 4.0;

/// The time of the clip's second key, if its first is a rest pose to be skipped, as motion capture often has.
///
/// `pose_at` samples the clip at a time in seconds. `None` means that the motion starts at 0.
pub(super) fn start_of_motion(clip: &Clip, mut pose_at: impl FnMut(f32) -> Option<HumanPose>) -> Option<f32> {
    let second_keys = clip.tracks().filter_map(|(id, _)| clip.key_times(id).get(1).copied());
    let second_key = second_keys.reduce(f32::min)?;
    let first = pose_at(0.0)?;
    let second = pose_at(second_key)?;
    let third = pose_at(2.0 * second_key)?;
    let is_cut = largest_angle(&first, &second) > MIN_CUT_ANGLE.max(MIN_CUT_RATIO * largest_angle(&second, &third));
    (is_cut && second_key <= MAX_REST_SECONDS && 2.0 * second_key < clip.duration).then_some(second_key)
}

/// The most radians by which any bone differs between two poses.
fn largest_angle(from: &HumanPose, to: &HumanPose) -> f32 {
    HumanBone::ALL.iter().map(|&bone| from.rotations[bone].angle_between(to.rotations[bone])).fold(0.0, f32::max)
}

/// A value at a loop's end minus the value at its start, and the same difference for its velocity.
#[derive(Clone, Copy, Debug, Default)]
struct Discontinuity {
    value: Vec3,
    velocity: Vec3,
}

/// The correction that makes one looping clip continuous.
#[derive(Debug)]
pub(super) struct LoopSeam {
    decay_seconds: f32,
    hips: Discontinuity,
    /// As rotation vectors: the axis times the angle.
    bones: PerBone<Discontinuity>,
}

impl LoopSeam {
    /// Measures a loop of `duration` seconds, which `pose_at` samples by the seconds since its start.
    pub fn new(duration: f32, mut pose_at: impl FnMut(f32) -> Option<HumanPose>) -> Option<Self> {
        let step = VELOCITY_SECONDS.min(duration);
        let first = pose_at(0.0)?;
        let second = pose_at(step)?;
        let next_to_last = pose_at(duration - step)?;
        let last = pose_at(duration)?;
        let bones = PerBone::from_fn(|bone| {
            let delta = |to: &HumanPose, from: &HumanPose| to.rotations[bone] * from.rotations[bone].inverse();
            let difference = delta(&last, &first);
            // The correction rotates the start of the repeat, and its velocity with it.
            let first_step = difference * rotation_vector(delta(&second, &first));
            let last_step = rotation_vector(delta(&last, &next_to_last));
            Discontinuity { value: rotation_vector(difference), velocity: (last_step - first_step) / VELOCITY_SECONDS }
        });
        let hips = Discontinuity {
            value: last.hips - first.hips,
            velocity: ((last.hips - next_to_last.hips) - (second.hips - first.hips)) / VELOCITY_SECONDS,
        };
        Some(Self { decay_seconds: DECAY_SECONDS.min(duration), hips, bones })
    }

    /// Corrects a pose that is `time` seconds into a repeat.
    pub fn apply(&self, time: f32, pose: &mut HumanPose) {
        if time >= self.decay_seconds {
            return;
        }
        // These are the cubic Hermite basis functions for the starting value and the starting velocity.
        let value_weight = smoothstep(self.decay_seconds, 0.0, time);
        let velocity_weight = time * (1.0 - time / self.decay_seconds).powi(2);
        pose.hips += self.hips.value * value_weight + self.hips.velocity * velocity_weight;
        for &bone in HumanBone::ALL {
            let Discontinuity { value, velocity } = self.bones[bone];
            let correction =
                Quat::from_scaled_axis(velocity * velocity_weight) * Quat::from_scaled_axis(value * value_weight);
            pose.rotations[bone] = correction * pose.rotations[bone];
        }
    }
}
