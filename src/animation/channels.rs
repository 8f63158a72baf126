//! A clip's tracks by what they move, and sampling them. Clips and graphs both sample through here.

use glam::Quat;

use super::clip::TrackId;
use super::{Clip, Target};
use crate::math::Transform;
use crate::mesh::span;

/// The tracks of one clip, sorted once so that a frame visits only those that it needs.
#[derive(Clone, Debug, Default)]
pub(super) struct Channels {
    /// Each with its bone.
    pub bones: Vec<(u32, TrackId)>,
    pub morphs: Vec<TrackId>,
    /// In the order of [`Clip::expression_names`].
    pub expressions: Vec<TrackId>,
    pub gaze: Option<TrackId>,
}

impl Channels {
    pub fn of(clip: &Clip) -> Self {
        let mut channels = Self::default();
        for (id, track) in clip.tracks() {
            match track.target {
                Target::Translation(bone) | Target::Rotation(bone) | Target::Scale(bone) => {
                    channels.bones.push((bone, id))
                }
                Target::Morphs(_) => channels.morphs.push(id),
                Target::Expression(_) => channels.expressions.push(id),
                Target::Gaze => channels.gaze = Some(id),
            }
        }
        channels
    }

    /// The turn of the line of sight, if the clip has one.
    pub fn gaze(&self, clip: &Clip, time: f32) -> Option<Quat> {
        self.gaze.map(|id| clip.sample(id, time).1.rotation())
    }

    /// Each morph that the clip animates, with its weight.
    pub fn morph_weights(&self, clip: &Clip, time: f32) -> impl Iterator<Item = (usize, f32)> {
        self.morphs.iter().flat_map(move |&id| {
            let (target, sample) = clip.sample(id, time);
            let morphs = if let Target::Morphs(morphs) = target { span(morphs) } else { 0..0 };
            morphs.enumerate().map(move |(index, morph)| (morph, sample.number(index)))
        })
    }

    /// The weight of each expression track.
    pub fn expression_weights(&self, clip: &Clip, time: f32) -> impl Iterator<Item = f32> {
        self.expressions.iter().map(move |&id| clip.sample(id, time).1.number(0))
    }
}

/// Replaces the part of a bone's transform that one track animates.
pub(super) fn sample_bone(clip: &Clip, id: TrackId, time: f32, local: &mut Transform) {
    match clip.sample(id, time) {
        (Target::Translation(_), sample) => local.translation = sample.numbers(),
        (Target::Rotation(_), sample) => local.rotation = sample.rotation().into(),
        (Target::Scale(_), sample) => local.scale = sample.numbers(),
        _ => {}
    }
}

/// Replaces what these tracks animate among the local transforms of the clip's own rig.
pub(super) fn sample_bones(clip: &Clip, tracks: &[(u32, TrackId)], time: f32, locals: &mut [Transform]) {
    for &(bone, id) in tracks {
        sample_bone(clip, id, time, &mut locals[bone as usize]);
    }
}
