//! A clip: tracks that refer to one model's bones and morphs.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::track::TrackSample;
use super::{Interpolation, Target, Track};
use crate::error::{Result, ensure};
use crate::math::{Basis, are_bounded};

/// An animation of one model's bones and morphs. A humanoid's clip can be retargeted to any other humanoid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clip {
    /// The clip's name, which may be empty.
    pub name: String,
    /// The time of its last key, in seconds.
    #[serde(skip)]
    pub duration: f32,
    pub(crate) tracks: Vec<Track>,
    /// Each track's key times and then its values, one track after another, in the library's space.
    #[serde(skip)]
    pub(crate) numbers: Vec<f32>,
}

/// Identifies a track within one clip.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrackId {
    index: usize,
    /// Where the track starts in [`Clip::numbers`].
    start: usize,
}

impl Clip {
    /// Appends a track. [`Self::validate`] checks it later, and updates the duration.
    pub(crate) fn push(&mut self, target: Target, interpolation: Interpolation, times: &[f32], values: &[f32]) {
        self.tracks.push(Track { target, interpolation, keys: times.len() as u32 });
        self.numbers.extend(times.iter().chain(values));
    }

    /// Each track with its slice of `numbers`. It stops early if those run out.
    fn tracks_with_numbers(&self) -> impl Iterator<Item = (&Track, &[f32])> {
        let mut rest = &self.numbers[..];
        self.tracks.iter().map_while(move |track| Some((track, rest.split_off(..track.len())?)))
    }

    pub(super) fn tracks(&self) -> impl Iterator<Item = (TrackId, &Track)> {
        let mut end = 0;
        self.tracks.iter().enumerate().map(move |(index, track)| {
            let start = end;
            end += track.len();
            (TrackId { index, start }, track)
        })
    }

    pub(super) fn track(&self, id: TrackId) -> &Track {
        &self.tracks[id.index]
    }

    /// A track's value at `time` seconds.
    pub(super) fn sample(&self, id: TrackId, time: f32) -> TrackSample<'_> {
        let track = self.track(id);
        track.sample(&self.numbers[id.start..][..track.len()], time)
    }

    /// The times of a track's keys, in seconds.
    pub(super) fn key_times(&self, id: TrackId) -> &[f32] {
        &self.numbers[id.start..][..self.track(id).keys as usize]
    }

    /// A copy with the same duration, and only the tracks whose targets `keep` accepts.
    pub(super) fn filtered(&self, keep: impl Fn(&Target) -> bool) -> Self {
        self.retargeted(|target| keep(target).then(|| target.clone()))
    }

    /// A copy with the same duration, in which each target is replaced by `new_target`, which must keep its kind and
    /// width. A track for which that returns `None` is left out.
    pub(crate) fn retargeted(&self, new_target: impl Fn(&Target) -> Option<Target>) -> Self {
        let mut clip = Self { name: self.name.clone(), duration: self.duration, ..Self::default() };
        for (track, numbers) in self.tracks_with_numbers() {
            if let Some(target) = new_target(&track.target) {
                clip.tracks.push(Track { target, ..*track });
                clip.numbers.extend(numbers);
            }
        }
        clip
    }

    /// The names of its expression tracks, in order.
    pub(crate) fn expression_names(&self) -> impl Iterator<Item = &str> {
        self.tracks.iter().filter_map(|track| match &track.target {
            Target::Expression(name) => Some(name.as_str()),
            _ => None,
        })
    }

    /// Every name that the clip stores: those of its expression tracks, then the clip's.
    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let expressions = self.tracks.iter_mut().filter_map(|track| match &mut track.target {
            Target::Expression(name) => Some(name),
            _ => None,
        });
        expressions.chain([&mut self.name])
    }

    /// Checks every index and number against a model with these counts, and fills in the duration.
    pub(crate) fn validate(&mut self, bone_count: usize, morph_count: usize) -> Result<()> {
        let name = &self.name;
        let number_count = self.tracks.iter().map(Track::len).fold(0, usize::saturating_add);
        ensure!(number_count == self.numbers.len(), InvalidData, "the keys of clip {name:?} do not fit its tracks");
        ensure!(are_bounded(&self.numbers), InvalidData, "clip {name:?} has a NaN or huge key");

        // No load limit counts tracks. Allowing one for each target bounds them by the limits on bones and morphs.
        let targets: HashSet<&Target> = self.tracks.iter().map(|track| &track.target).collect();
        let morph_targets = targets.iter().filter(|target| matches!(target, Target::Morphs(_)));
        let animated_morphs = morph_targets.map(|target| target.width()).fold(0, usize::saturating_add);
        let has_unique_targets = targets.len() == self.tracks.len() && animated_morphs <= morph_count;
        ensure!(has_unique_targets, InvalidData, "clip {name:?} animates something twice");

        let mut duration = 0.0_f32;
        for (index, (track, numbers)) in self.tracks_with_numbers().enumerate() {
            let exists = match &track.target {
                Target::Translation(bone) | Target::Rotation(bone) | Target::Scale(bone) => {
                    (*bone as usize) < bone_count
                }
                Target::Morphs(range) => !range.is_empty() && range.end as usize <= morph_count,
                Target::Expression(_) | Target::Gaze => true,
            };
            ensure!(exists, InvalidData, "track {index} of clip {name:?} animates an absent node or morph");
            let times = &numbers[..track.keys as usize];
            let has_sorted_keys = !times.is_empty() && times.is_sorted();
            ensure!(
                has_sorted_keys,
                InvalidData,
                "track {index} of clip {name:?} has no keys, or times that go backward"
            );
            duration = duration.max(times[times.len() - 1]);
        }
        self.duration = duration;
        Ok(())
    }

    /// Converts the translation and rotation keys to other axes. `basis` may only flip axes, since scales are left
    /// alone.
    pub(crate) fn convert_axes(&mut self, basis: &Basis) {
        let mut rest = &mut self.numbers[..];
        for track in &self.tracks {
            let Some(numbers) = rest.split_off_mut(..track.len()) else { return };
            let values = &mut numbers[track.keys as usize..];
            match track.target {
                Target::Translation(_) => {
                    for value in values.as_chunks_mut().0 {
                        *value = basis.point(*value);
                    }
                }
                Target::Rotation(_) => {
                    for value in values.as_chunks_mut().0 {
                        *value = basis.rotation(*value);
                    }
                }
                _ => {}
            }
        }
    }
}
