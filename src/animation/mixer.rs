//! From a state machine's playing clips to one humanoid pose, and to the root's travel.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Quat, Vec3, Vec4};

use super::AnimationStateMachine;
use super::graph::Layer;
use super::keyframes::Frame;
use super::machine::PlayingClip;
use crate::math::simd::{Level, pair_dot, pair_normalize};
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Humanoid, Stretch};

/// A layer whose clips weigh less than the first is skipped. Above the second, it hides those below.
const NEGLIGIBLE: f32 = 1e-6;
const OPAQUE: f32 = 0.9999;

impl AnimationStateMachine {
    pub(super) fn pose(&self, humanoid: &Humanoid, pose: &mut HumanPose) {
        pose.stretch = Stretch::default();
        let mut hips = Vec3::ZERO;
        let mut is_blank = true;
        for (layer, layer_weight, clips) in self.playing_layers() {
            let total: f32 = clips.iter().map(|clip| clip.weight).sum();
            if total < NEGLIGIBLE {
                continue;
            }
            let weight = layer_weight * total;
            let layer_hips = if weight > OPAQUE && layer.overrides_all {
                blend_clips(layer, clips, &mut pose.rotations)
            } else {
                if is_blank {
                    pose.rotations = HumanRotations::IDENTITY;
                }
                let mut rotations = HumanRotations::IDENTITY;
                let layer_hips = blend_clips(layer, clips, &mut rotations);
                apply_layer(layer, weight, &rotations, &mut pose.rotations);
                layer_hips
            };
            is_blank = false;
            if layer.mask[HumanBone::Hips] {
                let kept = if layer.additive { 1.0 } else { 1.0 - weight };
                hips = hips * kept + layer_hips * layer_weight;
            }
        }
        if is_blank {
            pose.rotations = HumanRotations::IDENTITY;
        }
        pose.hips = humanoid.positions[HumanBone::Hips] + hips * humanoid.build.leg;
    }

    /// What its clips have the root do in a second: travel in legs, and radians of turn.
    pub(super) fn travel(&self) -> (Vec3, f32) {
        let mut travel = Vec4::ZERO;
        for (layer, layer_weight, clips) in self.playing_layers().filter(|entry| entry.0.mask[HumanBone::Hips]) {
            let (mut total, mut layer_travel) = (0.0, Vec4::ZERO);
            for clip in clips {
                total += clip.weight;
                if layer.states[clip.state].root_motion {
                    let (velocity, turning) = layer.child(clip).motion.travel;
                    layer_travel += velocity.extend(turning) * (clip.weight * clip.speed);
                }
            }
            let kept = if layer.additive { 1.0 } else { 1.0 - layer_weight * total };
            travel = travel * kept + layer_travel * layer_weight;
        }
        (travel.truncate(), travel.w)
    }
}

/// Writes the normalised, weighted sum of a layer's clips, and returns that of their hips. There is at least one clip.
fn blend_clips(layer: &Layer, clips: &[PlayingClip], out: &mut HumanRotations) -> Vec3 {
    let mut hips = Vec3::ZERO;
    for (index, clip) in clips.iter().enumerate() {
        let motion = &layer.child(clip).motion;
        let (from, to, t) = motion.frames_around(clip.position);
        let (is_first, is_last) = (index == 0, index + 1 == clips.len());
        hips += from.hips.lerp(to.hips, t) * clip.weight;
        let differences;
        let (from, to) = if layer.additive {
            let reference = &motion.frames[0];
            hips -= reference.hips * clip.weight;
            differences = [from, to].map(|frame| difference(reference, frame));
            (&differences[0], &differences[1])
        } else {
            (&from.rotations, &to.rotations)
        };
        let (from_weight, to_weight) = (clip.weight * (1.0 - t), clip.weight * t);
        dispatch!(Level::new(), simd => for (pair, sum) in out.pairs_mut().iter_mut().enumerate() {
            // Neighbouring frames have like signs, but another clip's may be opposite.
            let mut value = f32x8::load_array_ref(simd, &from.pairs()[pair])
                .mul_add(from_weight, f32x8::load_array_ref(simd, &to.pairs()[pair]) * to_weight);
            if !is_first {
                let before = f32x8::load_array_ref(simd, sum);
                value = value.mul_add(f32x8::splat(simd, 1.0).copysign(pair_dot(value, before)), before);
            }
            *sum = *if is_last { pair_normalize(simd, value) } else { value };
        });
    }
    hips
}

fn difference(reference: &Frame, frame: &Frame) -> HumanRotations {
    HumanRotations(std::array::from_fn(|bone| reference.rotations.0[bone].conjugate() * frame.rotations.0[bone]))
}

fn apply_layer(layer: &Layer, weight: f32, rotations: &HumanRotations, below: &mut HumanRotations) {
    for &bone in HumanBone::ALL.iter().filter(|&&bone| layer.mask[bone]) {
        below[bone] = match layer.additive {
            true => below[bone] * Quat::IDENTITY.lerp(rotations[bone], weight),
            false if weight > OPAQUE => rotations[bone],
            false => below[bone].lerp(rotations[bone], weight),
        };
    }
}
