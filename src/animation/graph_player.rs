//! Plays a graph on one model: the humanoid pose, and the tracks that a humanoid pose cannot hold.
//!
//! Of those tracks, expressions and gaze play on any model. Other bones and morphs play only from *native* clips, which
//! are those that were made for this model's rig.

use std::sync::{Arc, Weak};

use glam::{Quat, Vec3, Vec4};

use super::baked_clip::{BakedClip, RootVelocity};
use super::channels::sample_bone;
use super::graph::Layer;
use super::machine::PlayingClip;
use super::{AnimationGraph, AnimationInput, AnimationStateMachine};
use crate::math::{Transform, wrap_angle};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, Rig};

/// Hips that drop by more than this many leg lengths are crouching, sitting or lying. No walk goes so low.
const LOW_HIPS_DROP: f32 = 0.2;
/// A layer with more weight than this shows more than all the layers below it.
const DOMINANT_WEIGHT: f32 = 0.5;
const FOOT_EVENTS: [&str; 2] = ["left_foot", "right_foot"];

#[derive(Debug)]
pub(crate) struct GraphPlayer {
    pub machine: AnimationStateMachine,
    /// The rig of the bound model. It is only compared, to tell which clips are native.
    bound_rig: Weak<Rig>,
    /// For each of the graph's expressions, the index of the model's expression of that name.
    expressions: Vec<Option<usize>>,
    /// Whether any native clip has tracks for bones that are not human.
    moves_other_bones: bool,
    /// Whether any native clip has morph tracks.
    moves_morphs: bool,
    moves_gaze: bool,
    /// Whether any clip lowers the hips by more than [`LOW_HIPS_DROP`].
    lowers_hips: bool,
    /// The indices of the graph's [`FOOT_EVENTS`].
    foot_events: [Option<usize>; 2],
    /// Scratch copies of the result of the layers below the one that is being mixed.
    locals_below: Vec<Transform>,
    morphs_below: Vec<f32>,
    /// The root motion since the host last took it, in metres and radians.
    root_translation: Vec3,
    root_yaw: f32,
}

impl GraphPlayer {
    /// Call [`Self::bind`] before the player poses anything.
    pub fn new(graph: &AnimationGraph) -> Self {
        let mut frames = graph.0.baked_clips().flat_map(|baked| &baked.frames);
        Self {
            machine: AnimationStateMachine::new(graph),
            bound_rig: Weak::new(),
            expressions: Vec::new(),
            moves_other_bones: false,
            moves_morphs: false,
            moves_gaze: false,
            lowers_hips: frames.any(|frame| frame.hips_offset.y < -LOW_HIPS_DROP),
            foot_events: FOOT_EVENTS.map(|name| graph.find_event(name)),
            locals_below: Vec::new(),
            morphs_below: Vec::new(),
            root_translation: Vec3::ZERO,
            root_yaw: 0.0,
        }
    }

    /// Prepares to play on a model. The state machine keeps its state.
    pub fn bind(&mut self, rig: &Arc<Rig>, morph_count: usize, find_expression: impl Fn(&str) -> Option<usize>) {
        let graph = &self.machine.graph.0;
        self.bound_rig = Arc::downgrade(rig);
        self.expressions = graph.expressions.iter().map(|name| find_expression(name)).collect();
        let native = || graph.baked_clips().filter(|baked| baked.rig.ptr_eq(&self.bound_rig));
        self.moves_other_bones = native().any(|baked| !baked.channels.bones.is_empty());
        self.moves_morphs = native().any(|baked| !baked.channels.morphs.is_empty());
        self.moves_gaze = graph.baked_clips().any(|baked| baked.channels.gaze.is_some());
        self.locals_below = if self.moves_other_bones { rig.hierarchy.rest_locals() } else { Vec::new() };
        self.morphs_below = vec![0.0; if self.moves_morphs { morph_count } else { 0 }];
    }

    /// Updates the state machine, and accumulates root motion, which is scaled by the avatar's `leg_length` in metres.
    pub fn advance(&mut self, dt: f32, input: &mut AnimationInput, leg_length: f32) {
        self.machine.update(dt, input);
        if self.machine.graph.0.has_root_motion {
            let RootVelocity { linear, yaw_rate } = self.machine.root_velocity();
            let midpoint_heading = Quat::from_rotation_y(self.root_yaw + 0.5 * yaw_rate * dt);
            self.root_translation += midpoint_heading * linear * dt * leg_length;
            self.root_yaw = wrap_angle(self.root_yaw + yaw_rate * dt);
        }
    }

    /// Whether the left and the right foot landed in the last [`Self::advance`].
    pub fn steps(&self) -> [bool; 2] {
        self.foot_events.map(|event| event.is_some_and(|event| self.machine.events().contains(&event)))
    }

    /// The hips' vertical offset in leg lengths, and their rotation, in the clip that shows the most. No pose is mixed.
    ///
    /// `None` if the graph never lowers the hips far, or if no layer dominates them.
    #[inline]
    pub fn dominant_hips(&self) -> Option<(f32, Quat)> {
        if !self.lowers_hips {
            return None;
        }
        let overrides_hips = |layer: &Layer| layer.mask[HumanBone::Hips] && !layer.additive;
        let total_weight = |clips: &[PlayingClip]| clips.iter().map(|clip| clip.weight).sum::<f32>();
        let dominant_layers = self
            .machine
            .playing_layers()
            .filter(|(layer, weight, clips)| overrides_hips(layer) && weight * total_weight(clips) > DOMINANT_WEIGHT);
        let (layer, _, clips) = dominant_layers.last()?;
        let clip = clips.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
        let (frame, _, _) = layer.child(clip).baked.frames_around(clip.normalized_time);
        Some((frame.hips_offset.y, frame.rotations[HumanBone::Hips]))
    }

    /// Returns the root motion that has accumulated since the last call.
    pub fn take_root_motion(&mut self) -> Transform {
        let translation = std::mem::take(&mut self.root_translation);
        let yaw = std::mem::take(&mut self.root_yaw);
        Transform::rigid(translation, Quat::from_rotation_y(yaw))
    }

    /// Replaces `pose` with the graph's. Without `samples_humanoid`, the caller must then set the whole humanoid pose.
    pub fn pose(&mut self, rig: &Rig, samples_humanoid: bool, pose: &mut AvatarPose) {
        let has_locals = self.moves_other_bones || rig.humanoid.is_none();
        if has_locals {
            self.mix_other_bones(rig, pose.start_locals(rig));
        }
        let Some(humanoid) = &rig.humanoid else { return };
        let human = if has_locals { pose.human_over_locals(|_| HumanPose::default()) } else { pose.start_human() };
        if samples_humanoid {
            self.machine.pose(humanoid, human);
        }
    }

    /// Mixes the native clips' tracks for bones that are not human. Where a clip has no track, the layers below show.
    fn mix_other_bones(&mut self, rig: &Rig, locals: &mut [Transform]) {
        if !self.moves_other_bones {
            return;
        }
        for (layer, layer_weight, clips) in self.machine.playing_layers() {
            self.locals_below.copy_from_slice(locals);
            for (clip, baked, time) in native_clips(layer, clips, &self.bound_rig) {
                let weight = layer_weight * clip.weight;
                for &(bone, id) in &baked.channels.bones {
                    if !layer.mask[rig.nearest_human_or_hips(bone)] {
                        continue;
                    }
                    // An overriding clip moves the bone from `below` to its sample. An additive one adds its change
                    // since time 0.
                    let below = self.locals_below[bone as usize];
                    let mut from = below;
                    let mut to = below;
                    sample_bone(&baked.other_tracks, id, time, &mut to);
                    if layer.additive {
                        sample_bone(&baked.other_tracks, id, 0.0, &mut from);
                        to.rotation = (below.quat() * from.quat().conjugate() * to.quat()).into();
                        from.rotation = below.rotation;
                    }
                    add_weighted_difference(&mut locals[bone as usize], &from, &to, weight);
                }
            }
            for (_, baked, _) in native_clips(layer, clips, &self.bound_rig) {
                for &(bone, _) in &baked.channels.bones {
                    let local = &mut locals[bone as usize];
                    local.rotation = Vec4::from(local.rotation).normalize_or(Vec4::W).into();
                }
            }
        }
    }

    /// Whether [`Self::face`] can change anything.
    pub fn moves_face_weights(&self) -> bool {
        self.moves_morphs || !self.expressions.is_empty()
    }

    /// Adds the clips' expression weights to `expressions`, and blends `morphs` toward theirs. Masks do not apply.
    pub fn face(&mut self, expressions: &mut [f32], morphs: &mut [f32]) {
        for (layer, layer_weight, clips) in self.machine.playing_layers() {
            for clip in clips {
                let child = layer.child(clip);
                let time = child.baked.track_time(clip.normalized_time);
                let weights = child.baked.channels.expression_weights(&child.baked.other_tracks, time);
                for (&graph_expression, weight) in child.expressions.iter().zip(weights) {
                    if let Some(expression) = self.expressions[graph_expression] {
                        expressions[expression] += weight * clip.weight * layer_weight;
                    }
                }
            }
            if !self.moves_morphs {
                continue;
            }
            self.morphs_below.copy_from_slice(morphs);
            for (clip, baked, time) in native_clips(layer, clips, &self.bound_rig) {
                let start_weights = baked.channels.morph_weights(&baked.other_tracks, 0.0);
                let weights = baked.channels.morph_weights(&baked.other_tracks, time);
                for ((morph, weight), (_, start_weight)) in weights.zip(start_weights) {
                    let from = if layer.additive { start_weight } else { self.morphs_below[morph] };
                    morphs[morph] += (weight - from) * clip.weight * layer_weight;
                }
            }
        }
    }

    /// The rotation of the line of sight, in the head's axes. `None` unless a playing clip has a gaze track.
    pub fn gaze(&self) -> Option<Quat> {
        if !self.moves_gaze {
            return None;
        }
        let mut gaze = None;
        for (layer, layer_weight, clips) in self.machine.playing_layers() {
            let below: Quat = gaze.unwrap_or_default();
            for clip in clips {
                let baked = &layer.child(clip).baked;
                let time = baked.track_time(clip.normalized_time);
                if let Some(rotation) = baked.channels.gaze(&baked.other_tracks, time) {
                    let difference = rotation * rotation.dot(below).signum() - below;
                    gaze = Some(gaze.unwrap_or(below) + difference * (clip.weight * layer_weight));
                }
            }
        }
        gaze.map(Quat::normalize)
    }
}

/// Those of a layer's playing clips that were made for `rig`, each with its baked data and its time in seconds.
fn native_clips<'a>(
    layer: &'a Layer,
    clips: &'a [PlayingClip],
    rig: &'a Weak<Rig>,
) -> impl Iterator<Item = (&'a PlayingClip, &'a BakedClip, f32)> {
    clips.iter().filter_map(|clip| {
        let baked = &*layer.child(clip).baked;
        baked.rig.ptr_eq(rig).then(|| (clip, baked, baked.track_time(clip.normalized_time)))
    })
}

/// Adds `weight` times `to - from` to each component of `local`. The caller must normalise the rotation afterward.
fn add_weighted_difference(local: &mut Transform, from: &Transform, to: &Transform, weight: f32) {
    let add = |value: [f32; 3], from: [f32; 3], to: [f32; 3]| {
        (Vec3::from(value) + (Vec3::from(to) - Vec3::from(from)) * weight).into()
    };
    local.translation = add(local.translation, from.translation, to.translation);
    local.scale = add(local.scale, from.scale, to.scale);
    let aligned_to = to.quat() * to.quat().dot(from.quat()).signum();
    local.rotation = (local.quat() + (aligned_to - from.quat()) * weight).into();
}
