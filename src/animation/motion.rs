//! A clip as any humanoid can play it: evenly spaced frames of rig-free rotations.
//!
//! Even spacing makes finding a frame one multiplication, so players need no cursor, and each bone is one SIMD vector.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Clip, pose_own_rig};
use crate::math::{ahead, wrapped, yaw};
use crate::skeleton::{HumanBone, HumanRotations, Rig};

const FRAMES_A_SECOND: f32 = 60.0;
/// Feet that swing less than this far, in legs, are not walking.
const LEAST_STRIDE: f32 = 0.08;
const MAX_CYCLES: u32 = 24;

#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub rotations: HumanRotations,
    /// Away from where they rest, in legs.
    pub hips: Vec3,
}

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
    pub(super) duration: f32,
    pub(super) strides: Option<Strides>,
    /// What was taken out of the hips, for each second: legs of travel in the root's own axes, and radians of turn.
    pub(super) travel: (Vec3, f32),
    /// Each track's name and its weight in each frame.
    pub(super) expressions: Vec<(String, Vec<f32>)>,
}

impl Motion {
    /// The memory that [`Self::new`] would take.
    pub(super) fn bytes(clip: &Clip) -> f32 {
        (clip.duration * FRAMES_A_SECOND + 2.0) * (size_of::<Frame>() + 4 * clip.expression_names().count()) as f32
    }

    /// A rig that is no humanoid gives only its expressions.
    pub(super) fn new(clip: &Clip, rig: &Rig, looped: bool, has_root_motion: bool) -> Self {
        let count = ((clip.duration * FRAMES_A_SECOND).round() as usize).max(1);
        let mut motion = Self { duration: clip.duration.max(0.01), ..Self::default() };
        motion.expressions = clip.expression_names().map(|name| (name.to_owned(), Vec::new())).collect();
        let (mut locals, mut leads) = (rig.hierarchy.rest_locals(), Vec::new());
        for time in (0..=count).map(|frame| clip.duration * frame as f32 / count as f32) {
            motion
                .expressions
                .iter_mut()
                .zip(clip.expression_weights(time))
                .for_each(|(track, weight)| track.1.push(weight));
            let mut frame = Frame { rotations: HumanRotations::IDENTITY, hips: Vec3::ZERO };
            if let Some(humanoid) = &rig.humanoid {
                pose_own_rig(clip, time, &mut locals);
                let pose = humanoid.extract(&rig.hierarchy, &locals);
                let hips = (pose.hips - humanoid.positions[HumanBone::Hips]) / humanoid.build.leg;
                frame = Frame {
                    rotations: pose.rotations,
                    hips: if hips.is_finite() { hips.clamp_length_max(1e4) } else { Vec3::ZERO },
                };
                let turns = pose.model_rotations();
                let [left, right] = [HumanBone::LeftFoot, HumanBone::RightFoot]
                    .map(|foot| humanoid.position(Vec3::ZERO, Vec3::ZERO, &turns, foot));
                leads.push((turns[HumanBone::Hips].inverse() * (left - right)).z / humanoid.build.leg);
            }
            motion.frames.push(frame);
        }
        if has_root_motion {
            motion.take_out_travel();
        }
        if looped {
            motion.strides = find_strides(&leads[..leads.len().saturating_sub(1)]);
            motion.close_loop();
        }
        motion.align();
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
        let count = (self.frames.len() - 1) as f32;
        for (index, frame) in self.frames.iter_mut().enumerate() {
            let (share, angle) = (index as f32 / count, turn * index as f32 / count);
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
        let (first, last, count) = (self.frames[0], self.frames[self.frames.len() - 1], (self.frames.len() - 1) as f32);
        for (index, frame) in self.frames.iter_mut().enumerate() {
            let share = index as f32 / count;
            frame.hips += (first.hips - last.hips) * share;
            for &bone in HumanBone::ALL {
                frame.rotations[bone] *=
                    Quat::IDENTITY.slerp(last.rotations[bone].inverse() * first.rotations[bone], share);
            }
        }
    }

    /// Gives each rotation the sign that is nearest the frame before, so that frames can simply be added.
    pub(super) fn align(&mut self) {
        let mut before = HumanRotations::IDENTITY;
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

    /// The frame at or before `place`, which runs from 0 to 1, and the share of the next.
    pub(super) fn locate(&self, place: f32) -> (usize, f32) {
        let place = place * (self.frames.len() - 1) as f32;
        let frame = (place as usize).min(self.frames.len() - 2);
        (frame, place - frame as f32)
    }

    /// Adds `weight` of the pose at `place` to a sum: the pose itself, or its difference from the first frame.
    pub(super) fn add(&self, place: f32, weight: f32, is_additive: bool, sum: &mut Frame) {
        let (frame, share) = self.locate(place);
        let (from, to, first) = (&self.frames[frame], &self.frames[frame + 1], &self.frames[0]);
        sum.hips += (from.hips.lerp(to.hips, share) - if is_additive { first.hips } else { Vec3::ZERO }) * weight;
        for (bone, total) in sum.rotations.0.iter_mut().enumerate() {
            let own = Quat::from_vec4(Vec4::from(from.rotations.0[bone]).lerp(to.rotations.0[bone].into(), share));
            let own = if is_additive { first.rotations.0[bone].conjugate() * own } else { own };
            *total += own * weight.copysign(own.dot(*total));
        }
    }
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
