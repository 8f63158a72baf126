//! An index of a clip's tracks by what they animate. Clip players and graphs both sample tracks through it.

use glam::Quat;

use super::clip::TrackId;
use super::{Clip, Target};
use crate::math::Transform;
use crate::mesh::span;

/// The tracks of one clip, grouped once so that a frame visits only those that it needs. Methods must be given that
/// clip.
#[derive(Clone, Debug, Default)]
pub(super) struct Channels {
    /// The translation, rotation and scale tracks, each with the index of its bone.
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

    /// The rotation of the line of sight, in the head's axes. `None` if the clip has no gaze track.
    pub fn gaze(&self, clip: &Clip, time: f32) -> Option<Quat> {
        self.gaze.map(|id| clip.sample(id, time).rotation())
    }

    /// Each morph that the clip animates, with its weight.
    pub fn morph_weights(&self, clip: &Clip, time: f32) -> impl Iterator<Item = (usize, f32)> {
        self.morphs.iter().flat_map(move |&id| {
            let sample = clip.sample(id, time);
            let morphs = if let Target::Morphs(morphs) = &clip.track(id).target { span(morphs) } else { 0..0 };
            morphs.enumerate().map(move |(index, morph)| (morph, sample.component(index)))
        })
    }

    /// The weight of each expression track.
    pub fn expression_weights(&self, clip: &Clip, time: f32) -> impl Iterator<Item = f32> {
        self.expressions.iter().map(move |&id| clip.sample(id, time).component(0))
    }
}

/// Replaces the part of a bone's transform that one track animates.
pub(super) fn sample_bone(clip: &Clip, id: TrackId, time: f32, local: &mut Transform) {
    let sample = clip.sample(id, time);
    match clip.track(id).target {
        Target::Translation(_) => local.translation = sample.components(),
        Target::Rotation(_) => local.rotation = sample.rotation().into(),
        Target::Scale(_) => local.scale = sample.components(),
        _ => {}
    }
}

/// Calls [`sample_bone`] for each of `tracks`. `locals` must be those of the rig that the clip was made for.
pub(super) fn sample_bones(clip: &Clip, tracks: &[(u32, TrackId)], time: f32, locals: &mut [Transform]) {
    for &(bone, id) in tracks {
        sample_bone(clip, id, time, &mut locals[bone as usize]);
    }
}
