//! A clip baked for a graph. Its human bones become frames of rig-independent rotations, which any humanoid can blend.
//! Its other tracks are kept as they are.
//!
//! Baking also extracts root motion, closes loops, and counts a walk's strides by a discrete Fourier transform.

use std::f32::consts::TAU;
use std::sync::{Arc, Weak};

use glam::{Quat, Vec2, Vec3};

use super::channels::Channels;
use super::resample::{BakedFrame, FRAMES_PER_SECOND, Resampler};
use super::{Clip, Target};
use crate::math::{heading_vector, saturate, wrap_angle, yaw};
use crate::skeleton::{HumanBone, HumanPose, Humanoid, Rig};

/// Refinement may add this many frames for each uniform one, and `EXTRA_FRAMES_PER_CLIP` more for short clips' sake.
const EXTRA_FRAMES_PER_FRAME: usize = 3;
const EXTRA_FRAMES_PER_CLIP: usize = 64;
/// The shortest duration in seconds, so that a clip of one key can be divided by.
const MIN_DURATION: f32 = 0.01;
/// Entries of [`BakedClip::frame_lookup`] for each frame. With this many, few buckets span two intervals.
const BUCKETS_PER_FRAME: usize = 8;

/// Feet that swing against each other with a smaller amplitude than this, in leg lengths, are not walking.
const MIN_STRIDE_AMPLITUDE: f32 = 0.08;
/// The most strides that are looked for in one clip.
const MAX_STRIDES: u32 = 24;
/// A wave with a shorter period than this is jitter, and no stride.
const MIN_FRAMES_PER_STRIDE: u32 = 8;

/// Root motion whose chord is under this fraction of its arc is nearly a full circle, and counts as turning on the
/// spot.
const MIN_CHORD_RATIO: f32 = 0.2;
/// An arc of fewer radians than this counts as straight, which avoids dividing 0 by 0.
const STRAIGHT_ANGLE: f32 = 1e-3;

/// The gait cycles of a looping clip. A stride is one step of each foot.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strides {
    pub count: f32,
    /// When the left foot is furthest ahead, in strides from the clip's start.
    pub phase: f32,
}

/// The speed of root motion.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct RootVelocity {
    /// Leg lengths a second, in the root's axes.
    pub linear: Vec3,
    /// Radians a second about Y.
    pub yaw_rate: f32,
}

#[derive(Debug, Default)]
pub(super) struct BakedClip {
    /// At least two, from the start to the end. They need not be evenly spaced.
    pub frames: Vec<BakedFrame>,
    /// Splits normalized time into equal buckets, and holds the frame at or before each one's start, to spare a search.
    pub frame_lookup: Vec<u32>,
    /// In seconds, and above 0.
    pub duration: f32,
    /// `None` unless the clip loops and walks.
    pub strides: Option<Strides>,
    /// The root motion that was extracted from the hips.
    pub root_velocity: RootVelocity,
    /// The tracks that the frames do not hold: other bones, morphs, expressions and gaze.
    pub other_tracks: Clip,
    /// The index of `other_tracks`.
    pub channels: Channels,
    /// The rig whose bones and morphs `other_tracks` refer to.
    pub rig: Weak<Rig>,
}

impl BakedClip {
    /// An upper bound on the number of uniform frames that baking `clip` makes.
    pub fn uniform_frame_count(clip: &Clip) -> f32 {
        clip.duration * FRAMES_PER_SECOND + 2.0
    }

    /// Bakes a clip of `rig`. If the rig is no humanoid, the frames are a T-pose and all tracks are kept.
    ///
    /// Frames beyond the uniform ones are limited by `spare_frames`, and subtracted from it.
    pub fn new(clip: &Clip, rig: &Arc<Rig>, looped: bool, has_root_motion: bool, spare_frames: &mut usize) -> Self {
        let other_tracks = clip.filtered(|target| match *target {
            Target::Rotation(bone) => !rig.is_human_bone_or_ancestor(bone),
            Target::Translation(bone) | Target::Scale(bone) => !rig.carries_hips(bone),
            _ => true,
        });
        let mut baked = Self {
            frames: vec![BakedFrame::default(), BakedFrame { normalized_time: 1.0, ..BakedFrame::default() }],
            duration: clip.duration.max(MIN_DURATION),
            channels: Channels::of(&other_tracks),
            other_tracks,
            rig: Arc::downgrade(rig),
            ..Self::default()
        };
        let Some(humanoid) = &rig.humanoid else { return baked };
        let mut resampler = Resampler::new(clip, rig, humanoid);
        let uniform = resampler.uniform_frames();
        let uniform_count = uniform.len();
        if looped {
            // A loop's last frame repeats its first.
            let one_period = &uniform[..uniform_count - 1];
            let leads: Vec<f32> = one_period.iter().map(|frame| left_foot_lead(humanoid, frame)).collect();
            baked.strides = find_strides(&leads);
        }
        let max_extra_frames = (EXTRA_FRAMES_PER_FRAME * uniform_count + EXTRA_FRAMES_PER_CLIP).min(*spare_frames);
        baked.frames = resampler.refine(uniform, max_extra_frames);
        *spare_frames -= baked.frames.len() - uniform_count;
        if has_root_motion {
            baked.extract_root_motion();
        }
        if looped {
            baked.close_loop();
        }
        baked.prepare_for_sampling();
        baked
    }

    /// Fits a circular arc at constant speed to the hips' start and end, and subtracts it so that the clip stays in
    /// place.
    fn extract_root_motion(&mut self) {
        let heading = |frame: &BakedFrame| yaw(heading_vector(frame.rotations[HumanBone::Hips]));
        let total_yaw: f32 = self.frames.windows(2).map(|pair| wrap_angle(heading(&pair[1]) - heading(&pair[0]))).sum();
        let start = self.frames[0].hips_offset.with_y(0.0);
        let end = self.frames[self.frames.len() - 1].hips_offset.with_y(0.0);
        // The arc unrolled, in the root's axes. An arc's chord points halfway between its first and last directions.
        let travel = if chord_ratio(total_yaw) > MIN_CHORD_RATIO {
            Quat::from_rotation_y(-total_yaw / 2.0) * (end - start) / chord_ratio(total_yaw)
        } else {
            Vec3::ZERO
        };
        for frame in &mut self.frames {
            let t = frame.normalized_time;
            let root_yaw = total_yaw * t;
            let root_position = start + Quat::from_rotation_y(root_yaw / 2.0) * travel * t * chord_ratio(root_yaw);
            let into_root = Quat::from_rotation_y(-root_yaw);
            frame.hips_offset = into_root * (frame.hips_offset - root_position);
            frame.rotations[HumanBone::Hips] = into_root * frame.rotations[HumanBone::Hips];
        }
        self.root_velocity = RootVelocity { linear: travel / self.duration, yaw_rate: total_yaw / self.duration };
    }

    /// Makes the last frame equal the first, by spreading their difference over the whole clip.
    fn close_loop(&mut self) {
        let first = self.frames[0];
        let last = self.frames[self.frames.len() - 1];
        for frame in &mut self.frames {
            let t = frame.normalized_time;
            frame.hips_offset += (first.hips_offset - last.hips_offset) * t;
            for &bone in HumanBone::ALL {
                let difference = last.rotations[bone].inverse() * first.rotations[bone];
                frame.rotations[bone] *= Quat::IDENTITY.slerp(difference, t);
            }
        }
    }

    /// Aligns the quaternions' signs and builds the lookup table. Call it once the frames are final.
    pub fn prepare_for_sampling(&mut self) {
        self.align_signs();
        let buckets = BUCKETS_PER_FRAME * self.frames.len();
        self.frame_lookup =
            (0..buckets).map(|bucket| self.search_interval(bucket as f32 / buckets as f32) as u32).collect();
    }

    /// The index of the frame that starts the interval in which `normalized_time` lies. It is never the last frame.
    fn search_interval(&self, normalized_time: f32) -> usize {
        let next = self.frames.partition_point(|frame| frame.normalized_time <= normalized_time);
        next.saturating_sub(1).min(self.frames.len() - 2)
    }

    /// Puts each quaternion in the same hemisphere as the frame before, so that neighbouring frames can simply be
    /// added.
    fn align_signs(&mut self) {
        let mut previous_rotations = BakedFrame::default().rotations;
        for frame in &mut self.frames {
            for (rotation, previous) in frame.rotations.0.iter_mut().zip(previous_rotations.0) {
                if rotation.dot(previous) < 0.0 {
                    *rotation = -*rotation;
                }
            }
            previous_rotations = frame.rotations;
        }
    }

    /// The frames before and after `normalized_time`, and the weight of the second.
    #[inline]
    pub fn frames_around(&self, normalized_time: f32) -> (&BakedFrame, &BakedFrame, f32) {
        let interval = |index: usize| self.frames[index].normalized_time..self.frames[index + 1].normalized_time;
        let bucket = (normalized_time * self.frame_lookup.len() as f32) as usize;
        let index = match self.frame_lookup.get(bucket) {
            Some(&index) if interval(index as usize).contains(&normalized_time) => index as usize,
            _ => self.search_interval(normalized_time),
        };
        let from = &self.frames[index];
        let to = &self.frames[index + 1];
        let t = if normalized_time >= to.normalized_time {
            1.0
        } else {
            saturate((normalized_time - from.normalized_time) / (to.normalized_time - from.normalized_time))
        };
        (from, to, t)
    }

    /// The time in seconds at which to sample `other_tracks`.
    pub fn track_time(&self, normalized_time: f32) -> f32 {
        normalized_time * self.other_tracks.duration
    }
}

/// The length of a circular arc's chord, as a fraction of the arc's length. The arc spans `angle` radians.
fn chord_ratio(angle: f32) -> f32 {
    if angle.abs() < STRAIGHT_ANGLE { 1.0 } else { (angle / 2.0).sin() / (angle / 2.0) }
}

/// How far the left foot is ahead of the right, in leg lengths.
fn left_foot_lead(humanoid: &Humanoid, frame: &BakedFrame) -> f32 {
    let rotations = HumanPose { rotations: frame.rotations, ..HumanPose::default() }.model_rotations();
    let [left, right] = [HumanBone::LeftFoot, HumanBone::RightFoot]
        .map(|foot| humanoid.position(Vec3::ZERO, Vec3::ZERO, &rotations, foot));
    (rotations[HumanBone::Hips].inverse() * (left - right)).z / humanoid.proportions.leg_length
}

/// Finds the strides as the strongest harmonic of `leads`, which holds [`left_foot_lead`] for each frame of one loop.
fn find_strides(leads: &[f32]) -> Option<Strides> {
    // A Fourier coefficient, whose length is the wave's amplitude and whose angle is its phase.
    let coefficient = |count: u32| {
        let angle = |frame: usize| TAU * count as f32 * frame as f32 / leads.len() as f32;
        let terms = leads.iter().enumerate().map(|(frame, lead)| Vec2::from_angle(angle(frame)) * *lead);
        terms.sum::<Vec2>() * 2.0 / leads.len() as f32
    };
    let max_count = MAX_STRIDES.min(leads.len() as u32 / MIN_FRAMES_PER_STRIDE);
    let harmonics = (1..=max_count).map(|count| (count, coefficient(count)));
    let (count, strongest) = harmonics.max_by(|(_, a), (_, b)| a.length().total_cmp(&b.length()))?;
    let is_walking = strongest.length() > MIN_STRIDE_AMPLITUDE;
    is_walking.then(|| Strides { count: count as f32, phase: strongest.to_angle() / TAU })
}
