//! A clip: tracks that refer to one model's bones and morphs.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::track::Sample;
use super::{Interpolation, Target, Track};
use crate::error::{Result, ensure};
use crate::math::{Basis, bounded};

/// An animation of a model's own bones and morphs. It plays on any other humanoid too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clip {
    /// May be empty.
    pub name: String,
    /// The time of its last key, in seconds.
    #[serde(skip)]
    pub duration: f32,
    pub(crate) tracks: Vec<Track>,
    /// The tracks' numbers, end to end, in the library's space.
    #[serde(skip)]
    pub(crate) numbers: Vec<f32>,
}

/// A track of one clip, and where its numbers start.
#[derive(Clone, Copy, Debug)]
pub(super) struct TrackId {
    index: usize,
    start: usize,
}

impl Clip {
    pub(crate) fn push(&mut self, target: Target, interpolation: Interpolation, times: &[f32], values: &[f32]) {
        self.tracks.push(Track { target, interpolation, keys: times.len() as u32 });
        self.numbers.extend(times.iter().chain(values));
    }

    fn with_numbers(&self) -> impl Iterator<Item = (&Track, &[f32])> {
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

    /// What a track animates, and its curve at `time`.
    pub(super) fn sample(&self, id: TrackId, time: f32) -> (&Target, Sample<'_>) {
        let track = &self.tracks[id.index];
        (&track.target, track.at(&self.numbers[id.start..][..track.len()], time))
    }

    pub(super) fn key_times(&self, id: TrackId) -> (Interpolation, &[f32]) {
        let track = &self.tracks[id.index];
        (track.interpolation, &self.numbers[id.start..][..track.keys as usize])
    }

    /// A clip of the same length with only some of the tracks.
    pub(super) fn excerpt(&self, keep: impl Fn(&Target) -> bool) -> Self {
        self.retargeted(|target| keep(target).then(|| target.clone()))
    }

    /// A clip of the same length whose tracks have other targets of the same kinds. A track that gets none is left out.
    pub(crate) fn retargeted(&self, new_target: impl Fn(&Target) -> Option<Target>) -> Self {
        let mut clip = Self { name: self.name.clone(), duration: self.duration, ..Self::default() };
        for (track, numbers) in self.with_numbers() {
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

    /// Its own name and those.
    pub(crate) fn names_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let expressions = self.tracks.iter_mut().filter_map(|track| match &mut track.target {
            Target::Expression(name) => Some(name),
            _ => None,
        });
        expressions.chain([&mut self.name])
    }

    /// Checks every index and number, and fills in the duration.
    pub(crate) fn validate(&mut self, bones: usize, morphs: usize) -> Result<()> {
        let (name, needed) = (&self.name, self.tracks.iter().map(Track::len).fold(0, usize::saturating_add));
        ensure!(needed == self.numbers.len(), InvalidData, "the keys of clip {name:?} do not fit its tracks");
        ensure!(bounded(&self.numbers), InvalidData, "clip {name:?} has a NaN or huge key");
        // No budget counts tracks, so they are held to one for each thing that a budget does count.
        let targets: HashSet<&Target> = self.tracks.iter().map(|track| &track.target).collect();
        let weights = targets.iter().filter(|target| matches!(target, Target::Morphs(_))).map(|target| target.width());
        let once = targets.len() == self.tracks.len() && weights.fold(0, usize::saturating_add) <= morphs;
        ensure!(once, InvalidData, "clip {name:?} animates something twice");
        let mut duration = 0.0_f32;
        for (index, (track, numbers)) in self.with_numbers().enumerate() {
            let exists = match &track.target {
                Target::Translation(bone) | Target::Rotation(bone) | Target::Scale(bone) => (*bone as usize) < bones,
                Target::Morphs(run) => !run.is_empty() && run.end as usize <= morphs,
                Target::Expression(_) | Target::Gaze => true,
            };
            ensure!(exists, InvalidData, "track {index} of clip {name:?} animates an absent node or morph");
            let times = &numbers[..track.keys as usize];
            let rising = !times.is_empty() && times.is_sorted();
            ensure!(rising, InvalidData, "track {index} of clip {name:?} has no keys, or times that go backward");
            duration = duration.max(times[times.len() - 1]);
        }
        self.duration = duration;
        Ok(())
    }

    /// Rewrites translations and rotations in other axes, which differ from these only in sign.
    pub(crate) fn turn(&mut self, basis: &Basis) {
        let mut rest = &mut self.numbers[..];
        for track in &self.tracks {
            let Some(numbers) = rest.split_off_mut(..track.len()) else { return };
            let values = &mut numbers[track.keys as usize..];
            match track.target {
                Target::Translation(_) => values.as_chunks_mut().0.iter_mut().for_each(|key| *key = basis.point(*key)),
                Target::Rotation(_) => values.as_chunks_mut().0.iter_mut().for_each(|key| *key = basis.rotation(*key)),
                _ => {}
            }
        }
    }
}
