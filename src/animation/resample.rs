//! Resamples a clip's human bones into frames, by adaptive subdivision, so that interpolating the frames gives what the
//! clip itself would.
//!
//! There are 60 uniform frames a second, one more at each key between those, and two at each key that steps. Where
//! the clip still strays from the straight line between two frames, that interval is halved.

use glam::{Vec3, Vec4};

use super::channels::{Channels, sample_bones};
use super::{Clip, Interpolation};
use crate::math::Transform;
use crate::skeleton::{HumanBone, HumanRotations, Humanoid, Rig};

pub(super) const FRAMES_PER_SECOND: f32 = 60.0;
/// Times that are within this many seconds of each other count as the same.
const TIME_TOLERANCE: f32 = 1e-4;
/// An interval is halved if interpolation is further off than this at its middle: in a quaternion's components (about
/// half the angle), and in leg lengths.
const VALUE_TOLERANCE: f32 = 2e-5;
/// How many times one interval may be halved.
const MAX_SUBDIVISION_DEPTH: u32 = 3;
/// The hips' offset is clamped to this many leg lengths, so that blends of a damaged clip stay finite.
const MAX_HIPS_OFFSET: f32 = 1e4;

/// A pose of the human bones at one instant of a clip, independent of any rig.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct BakedFrame {
    pub rotations: HumanRotations,
    /// From the hips' position in the T-pose, in leg lengths.
    pub hips_offset: Vec3,
    /// From 0 at the clip's start to 1 at its end.
    pub normalized_time: f32,
}

impl BakedFrame {
    /// Whether interpolating halfway between two frames gives this one, within the tolerance.
    fn is_midway_between(&self, from: &Self, to: &Self) -> bool {
        let rotation_matches = |&bone: &HumanBone| {
            let interpolated = from.rotations[bone].lerp(to.rotations[bone], 0.5);
            let exact = self.rotations[bone];
            let aligned = Vec4::from(interpolated) * interpolated.dot(exact).signum();
            aligned.abs_diff_eq(exact.into(), VALUE_TOLERANCE)
        };
        HumanBone::ALL.iter().all(rotation_matches)
            && from.hips_offset.midpoint(to.hips_offset).abs_diff_eq(self.hips_offset, VALUE_TOLERANCE)
    }
}

/// The time in seconds of a uniform frame, in a clip that is cut into `intervals` equal parts.
fn uniform_time(duration: f32, index: usize, intervals: usize) -> f32 {
    duration * index as f32 / intervals as f32
}

pub(super) struct Resampler<'a> {
    clip: &'a Clip,
    rig: &'a Rig,
    humanoid: &'a Humanoid,
    channels: Channels,
    /// Scratch space for a pose of the rig.
    locals: Vec<Transform>,
}

impl<'a> Resampler<'a> {
    pub fn new(clip: &'a Clip, rig: &'a Rig, humanoid: &'a Humanoid) -> Self {
        Self { clip, rig, humanoid, channels: Channels::of(clip), locals: rig.hierarchy.rest_locals() }
    }

    /// Samples the clip at `time` seconds, and stamps the frame with `normalized_time`.
    fn sample(&mut self, time: f32, normalized_time: f32) -> BakedFrame {
        sample_bones(self.clip, &self.channels.bones, time, &mut self.locals);
        let pose = self.humanoid.extract(&self.rig.hierarchy, &self.locals);
        let offset = (pose.hips - self.humanoid.positions[HumanBone::Hips]) / self.humanoid.proportions.leg_length;
        let hips_offset = if offset.is_finite() { offset.clamp_length_max(MAX_HIPS_OFFSET) } else { Vec3::ZERO };
        BakedFrame { rotations: pose.rotations, hips_offset, normalized_time }
    }

    /// Evenly spaced frames from the start to the end. There are at least two.
    pub fn uniform_frames(&mut self) -> Vec<BakedFrame> {
        let duration = self.clip.duration;
        let intervals = ((duration * FRAMES_PER_SECOND).round() as usize).max(1);
        let frame = |index| self.sample(uniform_time(duration, index, intervals), index as f32 / intervals as f32);
        (0..=intervals).map(frame).collect()
    }

    /// Adds up to `max_extra_frames` to the uniform frames, where those miss something.
    ///
    /// If the keys between the uniform frames would alone need more than that, nothing is added.
    pub fn refine(&mut self, uniform: Vec<BakedFrame>, max_extra_frames: usize) -> Vec<BakedFrame> {
        let key_times = self.off_grid_key_times(uniform.len() - 1);
        let mut budget = match max_extra_frames.checked_sub(key_times.len()) {
            Some(budget) if self.clip.duration > 0.0 => budget,
            _ => return uniform,
        };
        let frames = self.insert_key_frames(uniform, key_times);
        let mut refined = vec![frames[0]];
        for pair in frames.windows(2) {
            self.subdivide(&pair[0], &pair[1], MAX_SUBDIVISION_DEPTH, &mut budget, &mut refined);
            refined.push(pair[1]);
        }
        refined.shrink_to_fit();
        refined
    }

    /// The sorted times of the human bones' keys that lie on no uniform frame. A step also gives the instant before it.
    fn off_grid_key_times(&self, intervals: usize) -> Vec<f32> {
        let interval = self.clip.duration / intervals as f32;
        let mut times = Vec::new();
        for &(_, id) in self.channels.bones.iter().filter(|&&(bone, _)| self.rig.is_human_bone_or_ancestor(bone)) {
            let is_stepped = self.clip.track(id).interpolation == Interpolation::Step;
            for &time in self.clip.key_times(id).iter().filter(|&&time| time > 0.0) {
                if is_stepped {
                    times.extend([time.next_down(), time]);
                } else if (time - (time / interval).round() * interval).abs() > TIME_TOLERANCE {
                    times.push(time);
                }
            }
        }
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Merges the uniform frames with a new frame at each of `key_times`, in order of time.
    fn insert_key_frames(&mut self, uniform: Vec<BakedFrame>, key_times: Vec<f32>) -> Vec<BakedFrame> {
        let duration = self.clip.duration;
        let intervals = uniform.len() - 1;
        let mut timed: Vec<_> = key_times.into_iter().map(|time| (time, self.sample(time, time / duration))).collect();
        let timed_uniform = |(index, frame)| (uniform_time(duration, index, intervals), frame);
        timed.extend(uniform.into_iter().enumerate().map(timed_uniform));
        timed.sort_by(|(a, _), (b, _)| a.total_cmp(b));

        // Rounding must not make normalized time go backward.
        let mut frames: Vec<BakedFrame> = timed.into_iter().map(|(_, frame)| frame).collect();
        let mut latest = 0.0_f32;
        for frame in &mut frames {
            latest = latest.max(frame.normalized_time);
            frame.normalized_time = latest;
        }
        frames
    }

    /// Appends to `out` the frames that are needed strictly between two, and subtracts their number from `budget`.
    fn subdivide(
        &mut self,
        from: &BakedFrame,
        to: &BakedFrame,
        depth_left: u32,
        budget: &mut usize,
        out: &mut Vec<BakedFrame>,
    ) {
        let seconds = (to.normalized_time - from.normalized_time) * self.clip.duration;
        if depth_left == 0 || *budget == 0 || seconds < TIME_TOLERANCE {
            return;
        }
        let normalized_time = from.normalized_time.midpoint(to.normalized_time);
        let middle = self.sample(normalized_time * self.clip.duration, normalized_time);
        if !middle.is_midway_between(from, to) {
            *budget -= 1;
            self.subdivide(from, &middle, depth_left - 1, budget, out);
            out.push(middle);
            self.subdivide(&middle, to, depth_left - 1, budget, out);
        }
    }
}
