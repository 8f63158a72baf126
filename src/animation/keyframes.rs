//! The times at which a graph samples a clip's humanoid, so that blending its frames gives what the clip itself would.
//!
//! There are 60 even frames a second, one more at each key between those, and two at each step. Where a curve still
//! strays from the straight line between two frames, that span is halved.

use glam::{Vec3, Vec4};

use super::channels::{Channels, sample_bones};
use super::{Clip, Interpolation};
use crate::math::Transform;
use crate::skeleton::{HumanBone, HumanRotations, Humanoid, Rig};

pub(super) const FRAMES_A_SECOND: f32 = 60.0;
/// Seconds within which a key counts as lying on an even frame.
const SAME_TIME: f32 = 1e-4;
/// How far interpolation may stray: in a quaternion's components, which is half a radian each, and in legs.
const TOLERANCE: f32 = 2e-5;
const MAX_HALVINGS: u32 = 3;
/// Hips further than this from rest, in legs, are held there.
const MAX_TRAVEL: f32 = 1e4;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    pub rotations: HumanRotations,
    /// Away from where they rest, in legs.
    pub hips: Vec3,
    /// From 0 at the clip's start to 1 at its end.
    pub position: f32,
}

impl Frame {
    fn is_midway(&self, from: &Self, to: &Self) -> bool {
        let is_near = |&bone: &HumanBone| {
            let (found, exact) = (from.rotations[bone].lerp(to.rotations[bone], 0.5), self.rotations[bone]);
            (Vec4::from(found) * found.dot(exact).signum()).abs_diff_eq(exact.into(), TOLERANCE)
        };
        HumanBone::ALL.iter().all(is_near) && from.hips.midpoint(to.hips).abs_diff_eq(self.hips, TOLERANCE)
    }
}

fn even_time(duration: f32, index: usize, spans: usize) -> f32 {
    duration * index as f32 / spans as f32
}

pub(super) struct FrameSampler<'a> {
    clip: &'a Clip,
    rig: &'a Rig,
    humanoid: &'a Humanoid,
    channels: Channels,
    locals: Vec<Transform>,
}

impl<'a> FrameSampler<'a> {
    pub fn new(clip: &'a Clip, rig: &'a Rig, humanoid: &'a Humanoid) -> Self {
        Self { clip, rig, humanoid, channels: Channels::of(clip), locals: rig.hierarchy.rest_locals() }
    }

    fn frame(&mut self, time: f32, position: f32) -> Frame {
        sample_bones(self.clip, &self.channels.bones, time, &mut self.locals);
        let pose = self.humanoid.extract(&self.rig.hierarchy, &self.locals);
        let hips = (pose.hips - self.humanoid.positions[HumanBone::Hips]) / self.humanoid.build.leg;
        let hips = if hips.is_finite() { hips.clamp_length_max(MAX_TRAVEL) } else { Vec3::ZERO };
        Frame { rotations: pose.rotations, hips, position }
    }

    /// At least two, from the start to the end.
    pub fn even_frames(&mut self) -> Vec<Frame> {
        let duration = self.clip.duration;
        let count = ((duration * FRAMES_A_SECOND).round() as usize).max(1);
        (0..=count).map(|index| self.frame(even_time(duration, index, count), index as f32 / count as f32)).collect()
    }

    /// The even frames, with up to `room` more where they miss something. A clip with more keys than that gets none.
    pub fn refine(&mut self, even: Vec<Frame>, room: usize) -> Vec<Frame> {
        let key_times = self.uneven_key_times(even.len() - 1);
        let Some(mut room) = room.checked_sub(key_times.len()).filter(|_| self.clip.duration > 0.0) else {
            return even;
        };
        let (duration, spans) = (self.clip.duration, even.len() - 1);
        let mut timed: Vec<_> = key_times.into_iter().map(|time| (time, self.frame(time, time / duration))).collect();
        timed.extend(even.into_iter().enumerate().map(|(index, frame)| (even_time(duration, index, spans), frame)));
        timed.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Rounding must not put a frame's position before the last one's.
        let mut reached = 0.0_f32;
        let in_order = |(_, frame): (f32, Frame)| {
            reached = reached.max(frame.position);
            Frame { position: reached, ..frame }
        };
        let frames: Vec<Frame> = timed.into_iter().map(in_order).collect();
        let mut refined = vec![frames[0]];
        for pair in frames.windows(2) {
            self.halve(&pair[0], &pair[1], MAX_HALVINGS, &mut room, &mut refined);
            refined.push(pair[1]);
        }
        refined.shrink_to_fit();
        refined
    }

    /// Rising. A step gives the instant before it too.
    fn uneven_key_times(&self, spans: usize) -> Vec<f32> {
        let interval = self.clip.duration / spans as f32;
        let mut times = Vec::new();
        for &(_, id) in self.channels.bones.iter().filter(|entry| self.rig.carries_human_bone(entry.0)) {
            let (interpolation, keys) = self.clip.key_times(id);
            for &time in keys.iter().filter(|&&time| time > 0.0) {
                if interpolation == Interpolation::Step {
                    times.extend([time.next_down(), time]);
                } else if (time - (time / interval).round() * interval).abs() > SAME_TIME {
                    times.push(time);
                }
            }
        }
        times.sort_unstable_by(f32::total_cmp);
        times.dedup();
        times
    }

    /// Adds the frames that are needed strictly between two.
    fn halve(&mut self, from: &Frame, to: &Frame, halvings: u32, room: &mut usize, out: &mut Vec<Frame>) {
        if halvings == 0 || *room == 0 || (to.position - from.position) * self.clip.duration < SAME_TIME {
            return;
        }
        let position = from.position.midpoint(to.position);
        let middle = self.frame(position * self.clip.duration, position);
        if !middle.is_midway(from, to) {
            *room -= 1;
            self.halve(from, &middle, halvings - 1, room, out);
            out.push(middle);
            self.halve(&middle, to, halvings - 1, room, out);
        }
    }
}
