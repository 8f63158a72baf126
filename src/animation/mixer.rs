//! Mixes the clips that a state machine is playing into one humanoid pose and one root velocity.
//!
//! A layer's clips are blended by normalised linear interpolation (nlerp) of their baked frames. Each layer then
//! overrides the layers below it, or is added to them, within its bone mask.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Quat, Vec3, Vec4};

use super::AnimationStateMachine;
use super::baked_clip::RootVelocity;
use super::graph::Layer;
use super::machine::PlayingClip;
use super::resample::BakedFrame;
use crate::math::simd::{Level, pair_dot, pair_normalize};
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Humanoid, Stretch};

/// A layer whose clips weigh less than this in all is skipped, since their sum is too small to normalise.
const NEGLIGIBLE_WEIGHT: f32 = 1e-6;
/// A layer that weighs more than this hides the layers below. It is under 1 to allow for rounding in the sum.
const OPAQUE_WEIGHT: f32 = 0.9999;

impl AnimationStateMachine {
    /// Overwrites `pose` with the mix of all layers. With nothing playing, that is the T-pose.
    pub(super) fn pose(&self, humanoid: &Humanoid, pose: &mut HumanPose) {
        pose.stretch = Stretch::default();
        let mut hips_offset = Vec3::ZERO;
        // The rotations are reset only when needed, since an opaque layer overwrites them all.
        let mut has_stale_rotations = true;
        for (layer, layer_weight, clips) in self.playing_layers() {
            let clips_weight: f32 = clips.iter().map(|clip| clip.weight).sum();
            if clips_weight < NEGLIGIBLE_WEIGHT {
                continue;
            }
            let weight = layer_weight * clips_weight;
            let layer_hips_offset = if weight > OPAQUE_WEIGHT && layer.overrides_all {
                blend_clips(layer, clips, &mut pose.rotations)
            } else {
                if has_stale_rotations {
                    pose.rotations = HumanRotations::IDENTITY;
                }
                let mut rotations = HumanRotations::IDENTITY;
                let layer_hips_offset = blend_clips(layer, clips, &mut rotations);
                apply_layer(layer, weight, &rotations, &mut pose.rotations);
                layer_hips_offset
            };
            has_stale_rotations = false;
            if layer.mask[HumanBone::Hips] {
                let below_weight = if layer.additive { 1.0 } else { 1.0 - weight };
                hips_offset = hips_offset * below_weight + layer_hips_offset * layer_weight;
            }
        }
        if has_stale_rotations {
            pose.rotations = HumanRotations::IDENTITY;
        }
        pose.hips = humanoid.positions[HumanBone::Hips] + hips_offset * humanoid.proportions.leg_length;
    }

    /// The mixed root motion of the playing states that have it switched on.
    pub(super) fn root_velocity(&self) -> RootVelocity {
        // The linear velocity is in xyz, and the yaw rate in w.
        let mut velocity = Vec4::ZERO;
        for (layer, layer_weight, clips) in self.playing_layers() {
            if !layer.mask[HumanBone::Hips] {
                continue;
            }
            let mut clips_weight = 0.0;
            let mut layer_velocity = Vec4::ZERO;
            for clip in clips {
                clips_weight += clip.weight;
                if layer.states[clip.state].root_motion {
                    let RootVelocity { linear, yaw_rate } = layer.child(clip).baked.root_velocity;
                    layer_velocity += linear.extend(yaw_rate) * (clip.weight * clip.speed);
                }
            }
            let below_weight = if layer.additive { 1.0 } else { 1.0 - layer_weight * clips_weight };
            velocity = velocity * below_weight + layer_velocity * layer_weight;
        }
        RootVelocity { linear: velocity.truncate(), yaw_rate: velocity.w }
    }
}

/// Writes the normalised, weighted sum of the clips' rotations to `out`. `clips` must not be empty.
///
/// Returns the weighted sum of their hips' offsets, in leg lengths, which is not divided by the total weight.
fn blend_clips(layer: &Layer, clips: &[PlayingClip], out: &mut HumanRotations) -> Vec3 {
    let mut hips_offset = Vec3::ZERO;
    for (index, clip) in clips.iter().enumerate() {
        let baked = &layer.child(clip).baked;
        let (from, to, t) = baked.frames_around(clip.normalized_time);
        let is_first = index == 0;
        let is_last = index + 1 == clips.len();
        hips_offset += from.hips_offset.lerp(to.hips_offset, t) * clip.weight;
        let deltas;
        let (from, to) = if layer.additive {
            let reference = &baked.frames[0];
            hips_offset -= reference.hips_offset * clip.weight;
            deltas = [from, to].map(|frame| additive_delta(reference, frame));
            (&deltas[0], &deltas[1])
        } else {
            (&from.rotations, &to.rotations)
        };
        let from_weight = clip.weight * (1.0 - t);
        let to_weight = clip.weight * t;
        dispatch!(Level::new(), simd => for (pair, sum) in out.pairs_mut().iter_mut().enumerate() {
            // Baking gives neighbouring frames' quaternions the same sign, so they can simply be added.
            let mut value = f32x8::load_array_ref(simd, &from.pairs()[pair])
                .mul_add(from_weight, f32x8::load_array_ref(simd, &to.pairs()[pair]) * to_weight);
            if !is_first {
                // Another clip's quaternions may have the opposite sign.
                let sum_so_far = f32x8::load_array_ref(simd, sum);
                let sign = f32x8::splat(simd, 1.0).copysign(pair_dot(value, sum_so_far));
                value = value.mul_add(sign, sum_so_far);
            }
            *sum = *if is_last { pair_normalize(simd, value) } else { value };
        });
    }
    hips_offset
}

/// Each bone's rotation in `frame`, relative to its rotation in `reference`.
fn additive_delta(reference: &BakedFrame, frame: &BakedFrame) -> HumanRotations {
    HumanRotations(std::array::from_fn(|bone| reference.rotations.0[bone].conjugate() * frame.rotations.0[bone]))
}

/// Blends a layer's `rotations` into the result of the layers `below`, for the bones in its mask.
fn apply_layer(layer: &Layer, weight: f32, rotations: &HumanRotations, below: &mut HumanRotations) {
    for &bone in HumanBone::ALL.iter().filter(|&&bone| layer.mask[bone]) {
        below[bone] = if layer.additive {
            below[bone] * Quat::IDENTITY.lerp(rotations[bone], weight)
        } else if weight > OPAQUE_WEIGHT {
            rotations[bone]
        } else {
            below[bone].lerp(rotations[bone], weight)
        };
    }
}
