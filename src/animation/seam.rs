//! Where a clip really starts, and how a loop makes up the difference between its end and its start.
//!
//! The difference in pose and in velocity is added to the start of each repeat, and dies away: inertial blending.

use glam::{Quat, Vec3};

use super::clip::Clip;
use crate::math::{short_axis, smoothstep};
use crate::skeleton::{HumanBone, HumanPose, PerBone};

/// The seconds over which the difference dies away.
const SEAM_SECONDS: f32 = 0.4;
/// The seconds over which a velocity is measured.
const VELOCITY_SECONDS: f32 = 1.0 / 60.0;
/// A first key is a rest pose, as motion capture often has, if the second comes within these seconds, and a bone turns by
/// so many radians to it, and by so many times as much as any does in as long after it.
const MAX_REST_SECONDS: f32 = 0.1;
const LEAST_CUT: f32 = 0.3;
const CUT_FACTOR: f32 = 4.0;

/// The second of the first key that is part of the motion. `pose_at` samples the clip.
pub(super) fn start_of_motion(clip: &Clip, mut pose_at: impl FnMut(f32) -> Option<HumanPose>) -> Option<f32> {
    let second_key = clip.tracks().filter_map(|(id, _)| clip.key_times(id).1.get(1).copied()).reduce(f32::min)?;
    let [rest, first, next] = [pose_at(0.0)?, pose_at(second_key)?, pose_at(2.0 * second_key)?];
    let greatest_turn = |from: &HumanPose, to: &HumanPose| {
        HumanBone::ALL.iter().map(|&bone| from.rotations[bone].angle_between(to.rotations[bone])).fold(0.0, f32::max)
    };
    let is_cut = greatest_turn(&rest, &first) > LEAST_CUT.max(CUT_FACTOR * greatest_turn(&first, &next));
    (is_cut && second_key <= MAX_REST_SECONDS && 2.0 * second_key < clip.duration).then_some(second_key)
}

/// By how much a value is greater at a loop's end than at its start, and the same for its velocity.
#[derive(Clone, Copy, Debug, Default)]
struct Gap {
    value: Vec3,
    velocity: Vec3,
}

#[derive(Debug)]
pub(super) struct Seam {
    seconds: f32,
    hips: Gap,
    /// As rotation vectors.
    bones: PerBone<Gap>,
}

impl Seam {
    /// `pose_at` takes the seconds since the start of a loop of this `duration`.
    pub fn new(duration: f32, mut pose_at: impl FnMut(f32) -> Option<HumanPose>) -> Option<Self> {
        let step = VELOCITY_SECONDS.min(duration);
        let [first, second] = [pose_at(0.0)?, pose_at(step)?];
        let [next_to_last, last] = [pose_at(duration - step)?, pose_at(duration)?];
        let delta =
            |to: &HumanPose, from: &HumanPose, bone: HumanBone| to.rotations[bone] * from.rotations[bone].inverse();
        let gap = |bone: HumanBone| {
            let difference = delta(&last, &first, bone);
            let leaving = difference * short_axis(delta(&second, &first, bone));
            let velocity = (short_axis(delta(&last, &next_to_last, bone)) - leaving) / VELOCITY_SECONDS;
            Gap { value: short_axis(difference), velocity }
        };
        let velocity = ((last.hips - next_to_last.hips) - (second.hips - first.hips)) / VELOCITY_SECONDS;
        let hips = Gap { value: last.hips - first.hips, velocity };
        Some(Self { seconds: SEAM_SECONDS.min(duration), hips, bones: PerBone::from_fn(gap) })
    }

    /// Corrects a pose that is `time` seconds into a repeat.
    pub fn apply(&self, time: f32, pose: &mut HumanPose) {
        if time >= self.seconds {
            return;
        }
        let value_weight = smoothstep(self.seconds, 0.0, time);
        let velocity_weight = time * (1.0 - time / self.seconds).powi(2);
        pose.hips += self.hips.value * value_weight + self.hips.velocity * velocity_weight;
        for &bone in HumanBone::ALL {
            let Gap { value, velocity } = self.bones[bone];
            let correction =
                Quat::from_scaled_axis(velocity * velocity_weight) * Quat::from_scaled_axis(value * value_weight);
            pose.rotations[bone] = correction * pose.rotations[bone];
        }
    }
}
