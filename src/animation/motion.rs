//! A clip made ready for a graph: its humanoid as frames of rig-free rotations, which any humanoid can blend, and its
//! other tracks as they are.

use std::f32::consts::TAU;
use std::sync::{Arc, Weak};

use glam::{Quat, Vec2, Vec3};

use super::channels::Channels;
use super::keyframes::{FRAMES_A_SECOND, Frame, FrameSampler};
use super::{Clip, Target};
use crate::math::{ahead, saturate, wrapped, yaw};
use crate::skeleton::{HumanBone, HumanPose, Humanoid, Rig};

/// The most frames that are added to a clip's even ones: so many for each of those, and a few for a short clip.
const EXTRA_FRAMES: [usize; 2] = [3, 64];
/// Feet that swing less than this far, in legs, are not walking.
const LEAST_STRIDE: f32 = 0.08;
const MAX_CYCLES: u32 = 24;
/// How many entries [`Motion::first_frames`] has for each frame.
const PARTS_A_FRAME: usize = 8;

/// The strides that a clip holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strides {
    pub count: f32,
    /// The strides from the clip's start until the left foot leads the furthest.
    pub first: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Motion {
    /// At least two, from the start to the end.
    pub(super) frames: Vec<Frame>,
    /// For each of many even parts of the clip, the last frame that is not after its start. It spares a search.
    pub(super) first_frames: Vec<u32>,
    pub(super) duration: f32,
    pub(super) strides: Option<Strides>,
    /// What was taken out of the hips, for each second: legs of travel in the root's own axes, and radians of turn.
    pub(super) travel: (Vec3, f32),
    /// The tracks that the frames do not hold.
    pub(super) tracks: Clip,
    pub(super) channels: Channels,
    /// The rig that those tracks' bones and morphs belong to.
    pub(super) rig: Weak<Rig>,
}

impl Motion {
    /// About how many even frames a clip has.
    pub(super) fn even_frame_count(clip: &Clip) -> f32 {
        clip.duration * FRAMES_A_SECOND + 2.0
    }

    /// A rig that is no humanoid gives only tracks. Frames beyond the even ones are taken out of `spare_frames`.
    pub(super) fn new(
        clip: &Clip,
        rig: &Arc<Rig>,
        looped: bool,
        has_root_motion: bool,
        spare_frames: &mut usize,
    ) -> Self {
        let tracks = clip.excerpt(|target| match *target {
            Target::Rotation(bone) => !rig.carries_human_bone(bone),
            Target::Translation(bone) | Target::Scale(bone) => !rig.carries_hips(bone),
            _ => true,
        });
        let mut motion = Self {
            frames: vec![Frame::default(), Frame { position: 1.0, ..Frame::default() }],
            duration: clip.duration.max(0.01),
            channels: Channels::of(&tracks),
            tracks,
            rig: Arc::downgrade(rig),
            ..Self::default()
        };
        let Some(humanoid) = &rig.humanoid else { return motion };
        let mut sampler = FrameSampler::new(clip, rig, humanoid);
        let even = sampler.even_frames();
        if looped {
            let leads: Vec<f32> = even[..even.len() - 1].iter().map(|frame| left_lead(humanoid, frame)).collect();
            motion.strides = find_strides(&leads);
        }
        let even_count = even.len();
        motion.frames = sampler.refine(even, (EXTRA_FRAMES[0] * even_count + EXTRA_FRAMES[1]).min(*spare_frames));
        *spare_frames -= motion.frames.len() - even_count;
        if has_root_motion {
            motion.take_out_travel();
        }
        if looped {
            motion.close_loop();
        }
        motion.prepare();
        motion
    }

    /// Takes out a steady arc from the start to the end, so that what is left stays in place.
    fn take_out_travel(&mut self) {
        let heading = |frame: &Frame| yaw(ahead(frame.rotations[HumanBone::Hips]));
        let turn: f32 = self.frames.windows(2).map(|pair| wrapped(heading(&pair[1]) - heading(&pair[0]))).sum();
        let (first, last) = (self.frames[0].hips.with_y(0.0), self.frames[self.frames.len() - 1].hips.with_y(0.0));
        // The chord of an arc of unit length. A whole circle has none, and is taken to be a turn on the spot.
        let chord = |angle: f32| if angle.abs() < 1e-3 { 1.0 } else { (angle / 2.0).sin() / (angle / 2.0) };
        let way = if chord(turn) > 0.2 {
            Quat::from_rotation_y(-turn / 2.0) * (last - first) / chord(turn)
        } else {
            Vec3::ZERO
        };
        for frame in &mut self.frames {
            let (share, angle) = (frame.position, turn * frame.position);
            let (root, inward) = (
                first + Quat::from_rotation_y(angle / 2.0) * way * share * chord(angle),
                Quat::from_rotation_y(-angle),
            );
            (frame.hips, frame.rotations[HumanBone::Hips]) =
                (inward * (frame.hips - root), inward * frame.rotations[HumanBone::Hips]);
        }
        self.travel = (way / self.duration, turn / self.duration);
    }

    /// Spreads any difference between the end and the start over the whole clip.
    fn close_loop(&mut self) {
        let (first, last) = (self.frames[0], self.frames[self.frames.len() - 1]);
        for frame in &mut self.frames {
            let share = frame.position;
            frame.hips += (first.hips - last.hips) * share;
            for &bone in HumanBone::ALL {
                frame.rotations[bone] *=
                    Quat::IDENTITY.slerp(last.rotations[bone].inverse() * first.rotations[bone], share);
            }
        }
    }

    /// Makes the finished frames quick to sample.
    pub(super) fn prepare(&mut self) {
        self.align_signs();
        let parts = PARTS_A_FRAME * self.frames.len();
        self.first_frames = (0..parts).map(|part| self.search(part as f32 / parts as f32) as u32).collect();
    }

    /// The frame that starts the interval which holds a position.
    fn search(&self, position: f32) -> usize {
        self.frames.partition_point(|frame| frame.position <= position).saturating_sub(1).min(self.frames.len() - 2)
    }

    /// Gives each rotation the sign that is nearest the frame before, so that frames can simply be added.
    fn align_signs(&mut self) {
        let mut before = Frame::default().rotations;
        for frame in &mut self.frames {
            frame
                .rotations
                .0
                .iter_mut()
                .zip(before.0)
                .filter(|pair| pair.0.dot(pair.1) < 0.0)
                .for_each(|(own, _)| *own = -*own);
            before = frame.rotations;
        }
    }

    /// The frames on either side of a position from 0 to 1, and the weight of the second.
    #[inline]
    pub(super) fn frames_around(&self, position: f32) -> (&Frame, &Frame, f32) {
        let holds = |index: &usize| (self.frames[*index].position..self.frames[index + 1].position).contains(&position);
        let guess = self.first_frames.get((position * self.first_frames.len() as f32) as usize);
        let index = guess.map(|&index| index as usize).filter(holds).unwrap_or_else(|| self.search(position));
        let (from, to) = (&self.frames[index], &self.frames[index + 1]);
        let t = if position >= to.position {
            1.0
        } else {
            saturate((position - from.position) / (to.position - from.position))
        };
        (from, to, t)
    }

    /// The seconds into its tracks at a position.
    pub(super) fn time(&self, position: f32) -> f32 {
        position * self.tracks.duration
    }
}

/// How far the left foot is ahead of the right, in legs.
fn left_lead(humanoid: &Humanoid, frame: &Frame) -> f32 {
    let rotations = HumanPose { rotations: frame.rotations, ..HumanPose::default() }.model_rotations();
    let [left, right] = [HumanBone::LeftFoot, HumanBone::RightFoot]
        .map(|foot| humanoid.position(Vec3::ZERO, Vec3::ZERO, &rotations, foot));
    (rotations[HumanBone::Hips].inverse() * (left - right)).z / humanoid.build.leg
}

/// The strongest wave in how far the left foot leads the right.
fn find_strides(leads: &[f32]) -> Option<Strides> {
    let wave = |count: u32| {
        let terms = leads
            .iter()
            .enumerate()
            .map(|(frame, lead)| Vec2::from_angle(TAU * count as f32 * frame as f32 / leads.len() as f32) * *lead);
        (count, terms.sum::<Vec2>() * 2.0 / leads.len() as f32)
    };
    let (count, strongest) =
        (1..=MAX_CYCLES.min(leads.len() as u32 / 8)).map(wave).max_by(|a, b| a.1.length().total_cmp(&b.1.length()))?;
    (strongest.length() > LEAST_STRIDE).then(|| Strides { count: count as f32, first: strongest.to_angle() / TAU })
}
