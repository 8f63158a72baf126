//! A graph bound to one model: its humanoid pose, and the tracks that a humanoid pose has no room for.
//!
//! Those are expressions and gaze, which play on any model, and other bones and morphs, which play on the clip's own.

use std::sync::{Arc, Weak};

use glam::{Quat, Vec3, Vec4};

use super::channels::sample_bone;
use super::graph::Layer;
use super::machine::PlayingClip;
use super::motion::Motion;
use super::{AnimationGraph, AnimationInput, AnimationStateMachine};
use crate::math::{Transform, wrapped};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, Rig};

/// Legs below standing. No walk goes so low.
const LOW_HIPS: f32 = 0.2;
const FOOT_EVENTS: [&str; 2] = ["left_foot", "right_foot"];

#[derive(Debug)]
pub(crate) struct GraphPlayer {
    pub machine: AnimationStateMachine,
    wearer: Weak<Rig>,
    /// For each of the graph's expressions, the model's.
    expressions: Vec<Option<usize>>,
    /// Whether any of its clips is the model's own and has such tracks.
    moves_other_bones: bool,
    moves_morphs: bool,
    moves_gaze: bool,
    /// Whether any of its clips takes the hips far below standing.
    lowers_hips: bool,
    /// The events that are the left and the right foot coming down.
    foot_events: [Option<usize>; 2],
    /// Room for what the layers below have given.
    locals_below: Vec<Transform>,
    morphs_below: Vec<f32>,
    /// The travel and the turn that the host has not taken.
    root_motion: (Vec3, f32),
}

impl GraphPlayer {
    /// It must be bound before it poses anything.
    pub fn new(graph: &AnimationGraph) -> Self {
        Self {
            machine: AnimationStateMachine::new(graph),
            wearer: Weak::new(),
            expressions: Vec::new(),
            moves_other_bones: false,
            moves_morphs: false,
            moves_gaze: false,
            lowers_hips: graph.0.motions().flat_map(|motion| &motion.frames).any(|frame| frame.hips.y < -LOW_HIPS),
            foot_events: FOOT_EVENTS.map(|name| graph.find_event(name)),
            locals_below: Vec::new(),
            morphs_below: Vec::new(),
            root_motion: (Vec3::ZERO, 0.0),
        }
    }

    pub fn bind(&mut self, rig: &Arc<Rig>, morph_count: usize, find_expression: impl Fn(&str) -> Option<usize>) {
        let graph = &self.machine.graph.0;
        self.wearer = Arc::downgrade(rig);
        self.expressions = graph.expressions.iter().map(|name| find_expression(name)).collect();
        let native = || graph.motions().filter(|motion| motion.rig.ptr_eq(&self.wearer));
        self.moves_other_bones = native().any(|motion| !motion.channels.bones.is_empty());
        self.moves_morphs = native().any(|motion| !motion.channels.morphs.is_empty());
        self.moves_gaze = graph.motions().any(|motion| motion.channels.gaze.is_some());
        self.locals_below = if self.moves_other_bones { rig.hierarchy.rest_locals() } else { Vec::new() };
        self.morphs_below = vec![0.0; if self.moves_morphs { morph_count } else { 0 }];
    }

    /// `leg` is the wearer's length of leg, which root motion is scaled by.
    pub fn advance(&mut self, dt: f32, input: &mut AnimationInput, leg: f32) {
        self.machine.update(dt, input);
        if self.machine.graph.0.has_root_motion {
            let ((velocity, turning), (position, yaw)) = (self.machine.travel(), &mut self.root_motion);
            *position += Quat::from_rotation_y(*yaw + 0.5 * turning * dt) * velocity * dt * leg;
            *yaw = wrapped(*yaw + turning * dt);
        }
    }

    /// Whether each foot has come down in the last advance.
    pub fn steps(&self) -> [bool; 2] {
        self.foot_events.map(|event| event.is_some_and(|event| self.machine.events().contains(&event)))
    }

    /// The hips' rise in legs and their rotation, in the clip that shows the most. `None` for a graph that always stands.
    #[inline]
    pub fn low_hips(&self) -> Option<(f32, Quat)> {
        if !self.lowers_hips {
            return None;
        }
        let has_hips = |layer: &Layer| layer.mask[HumanBone::Hips] && !layer.additive;
        let weight_of = |clips: &[PlayingClip]| clips.iter().map(|clip| clip.weight).sum::<f32>();
        let layers = self.machine.playing_layers();
        let (layer, _, clips) =
            layers.filter(|(layer, weight, clips)| has_hips(layer) && weight * weight_of(clips) > 0.5).last()?;
        let clip = clips.iter().max_by(|a, b| a.weight.total_cmp(&b.weight))?;
        let frame = layer.child(clip).motion.frames_around(clip.position).0;
        Some((frame.hips.y, frame.rotations[HumanBone::Hips]))
    }

    pub fn take_root_motion(&mut self) -> Transform {
        let (position, yaw) = std::mem::take(&mut self.root_motion);
        Transform::rigid(position, Quat::from_rotation_y(yaw))
    }

    /// Starts a pose. Without `samples_humanoid`, the caller must set the humanoid pose that it is left with.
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

    /// A clip that lacks a track leaves that part as the layers below have it.
    fn mix_other_bones(&mut self, rig: &Rig, locals: &mut [Transform]) {
        for (layer, layer_weight, clips) in self.machine.playing_layers().filter(|_| self.moves_other_bones) {
            self.locals_below.copy_from_slice(locals);
            for (clip, motion, time) in native_clips(layer, clips, &self.wearer) {
                let weight = layer_weight * clip.weight;
                for &(bone, id) in motion.channels.bones.iter().filter(|entry| layer.mask[rig.human_above(entry.0)]) {
                    let below = self.locals_below[bone as usize];
                    let (mut from, mut to) = (below, below);
                    sample_bone(&motion.tracks, id, time, &mut to);
                    if layer.additive {
                        sample_bone(&motion.tracks, id, 0.0, &mut from);
                        to.rotation = (below.quat() * from.quat().conjugate() * to.quat()).into();
                        from.rotation = below.rotation;
                    }
                    add_change(&mut locals[bone as usize], &from, &to, weight);
                }
            }
            for (_, motion, _) in native_clips(layer, clips, &self.wearer) {
                for &(bone, _) in &motion.channels.bones {
                    let local = &mut locals[bone as usize];
                    local.rotation = Vec4::from(local.rotation).normalize_or(Vec4::W).into();
                }
            }
        }
    }

    pub fn moves_face_weights(&self) -> bool {
        self.moves_morphs || !self.expressions.is_empty()
    }

    /// Adds to the expressions' weights, and blends the morphs' toward its clips'. Masks do not apply.
    pub fn face(&mut self, expressions: &mut [f32], morphs: &mut [f32]) {
        for (layer, layer_weight, clips) in self.machine.playing_layers() {
            for clip in clips {
                let child = layer.child(clip);
                let weights =
                    child.motion.channels.expression_weights(&child.motion.tracks, child.motion.time(clip.position));
                for (&name, weight) in child.expressions.iter().zip(weights) {
                    if let Some(expression) = self.expressions[name] {
                        expressions[expression] += weight * clip.weight * layer_weight;
                    }
                }
            }
            if !self.moves_morphs {
                continue;
            }
            self.morphs_below.copy_from_slice(morphs);
            for (clip, Motion { channels, tracks, .. }, time) in native_clips(layer, clips, &self.wearer) {
                let at_start = channels.morph_weights(tracks, 0.0);
                for ((morph, now), (_, at_start)) in channels.morph_weights(tracks, time).zip(at_start) {
                    let from = if layer.additive { at_start } else { self.morphs_below[morph] };
                    morphs[morph] += (now - from) * clip.weight * layer_weight;
                }
            }
        }
    }

    /// The turn of the line of sight, while a clip that has one is playing.
    pub fn gaze(&self) -> Option<Quat> {
        let mut gaze = None;
        for (layer, layer_weight, clips) in self.machine.playing_layers().take_while(|_| self.moves_gaze) {
            let below: Quat = gaze.unwrap_or_default();
            for clip in clips {
                let motion = &layer.child(clip).motion;
                if let Some(turn) = motion.channels.gaze(&motion.tracks, motion.time(clip.position)) {
                    let change = turn * turn.dot(below).signum() - below;
                    gaze = Some(gaze.unwrap_or(below) + change * (clip.weight * layer_weight));
                }
            }
        }
        gaze.map(Quat::normalize)
    }
}

/// Those of a layer's playing clips that belong to the wearer, each with its time in seconds.
fn native_clips<'a>(
    layer: &'a Layer,
    clips: &'a [PlayingClip],
    wearer: &'a Weak<Rig>,
) -> impl Iterator<Item = (&'a PlayingClip, &'a Motion, f32)> {
    let motions = clips.iter().map(|clip| (clip, &*layer.child(clip).motion));
    motions
        .filter(|(_, motion)| motion.rig.ptr_eq(wearer))
        .map(|(clip, motion)| (clip, motion, motion.time(clip.position)))
}

/// Adds `weight` of the change from one transform to another. The rotation is left to be normalised.
fn add_change(local: &mut Transform, from: &Transform, to: &Transform, weight: f32) {
    let add = |value: [f32; 3], from: [f32; 3], to: [f32; 3]| {
        (Vec3::from(value) + (Vec3::from(to) - Vec3::from(from)) * weight).into()
    };
    local.translation = add(local.translation, from.translation, to.translation);
    local.scale = add(local.scale, from.scale, to.scale);
    let nearer = to.quat() * to.quat().dot(from.quat()).signum();
    local.rotation = (local.quat() + (nearer - from.quat()) * weight).into();
}
