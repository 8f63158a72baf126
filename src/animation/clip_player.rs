//! A clip at any instant, on its own rig or on another humanoid.

use glam::{FloatExt, Quat, Vec3};

use super::channels::{Channels, sample_bone, sample_bones};
use super::clip::TrackId;
use super::{Clip, Target};
use crate::math::Transform;
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, Humanoid, Rig};

/// A clip, the rig that it was made for, and the time to sample it at.
#[derive(Clone, Copy)]
pub(crate) struct ClipInstant<'a> {
    pub clip: &'a Clip,
    pub rig: &'a Rig,
    pub time: f32,
}

/// One clip bound to one model. Every call must be given the clip that it was made with.
#[derive(Debug)]
pub(crate) struct ClipPlayer {
    channels: Channels,
    /// Whether the clip belongs to the model that plays it, so that every track applies and nothing is retargeted.
    is_native: bool,
    /// The tracks of the hips and the bones above them, and whether any is a translation.
    hips_tracks: Vec<(u32, TrackId)>,
    moves_hips: bool,
    /// For each expression track, the model's expression.
    expressions: Vec<Option<usize>>,
    /// Room for a pose of the clip's rig. What no track animates stays at rest.
    locals: Vec<Transform>,
}

impl ClipPlayer {
    pub fn new(clip: &Clip, rig: &Rig, is_native: bool, find_expression: impl Fn(&str) -> Option<usize>) -> Self {
        let channels = Channels::of(clip);
        let hips_tracks: Vec<_> = channels.bones.iter().copied().filter(|&(bone, _)| rig.carries_hips(bone)).collect();
        let is_translation = |&(_, id): &(u32, TrackId)| matches!(clip.sample(id, 0.0).0, Target::Translation(_));
        Self {
            channels,
            is_native,
            moves_hips: hips_tracks.iter().any(is_translation),
            hips_tracks,
            expressions: clip.expression_names().map(find_expression).collect(),
            locals: rig.hierarchy.rest_locals(),
        }
    }

    pub fn moves_expressions(&self) -> bool {
        self.expressions.iter().any(Option::is_some)
    }

    pub fn moves_face_weights(&self) -> bool {
        self.moves_expressions() || (self.is_native && !self.channels.morphs.is_empty())
    }

    /// Whether a track moves this bone of the clip's rig.
    pub fn moves(&self, bone: HumanBone, rig: &Rig) -> bool {
        match bone {
            HumanBone::Hips => !self.hips_tracks.is_empty(),
            _ => self.channels.bones.iter().any(|track| Some(track.0) == rig.map.get(bone)),
        }
    }

    /// Starts a pose of `wearer`.
    pub fn pose(&mut self, instant: ClipInstant<'_>, wearer: &Rig, pose: &mut AvatarPose) {
        if self.is_native {
            return sample_bones(instant.clip, &self.channels.bones, instant.time, pose.start_locals(wearer));
        }
        match self.human_pose(instant, wearer) {
            Some(human) => *pose.start_human() = human,
            None => _ = pose.start_locals(wearer),
        }
    }

    /// Its human bones, on `wearer`. `None` unless both rigs are humanoids.
    #[inline]
    pub fn human_pose(&mut self, ClipInstant { clip, rig, time }: ClipInstant<'_>, wearer: &Rig) -> Option<HumanPose> {
        let (performer, target) = (rig.humanoid.as_ref()?, wearer.humanoid.as_ref()?);
        sample_bones(clip, &self.channels.bones, time, &mut self.locals);
        let mut human = performer.extract(&rig.hierarchy, &self.locals);
        if !self.is_native {
            human.hips = self.retarget_hips(performer, target, human.hips);
        }
        Some(human)
    }

    /// On its own model, blends tails, ears and props toward their tracks, by a weight for the human bone that each hangs from.
    pub fn blend_other_bones(
        &self,
        instant: ClipInstant<'_>,
        weight: impl Fn(HumanBone) -> f32,
        pose: &mut AvatarPose,
    ) {
        let ClipInstant { clip, rig, time } = instant;
        let is_other = |bone: u32| self.is_native && (rig.humanoid.is_none() || !rig.carries_human_bone(bone));
        for &(bone, id) in self.channels.bones.iter().filter(|track| is_other(track.0)) {
            let local = &mut pose.make_locals(rig)[bone as usize];
            let mut goal = *local;
            sample_bone(clip, id, time, &mut goal);
            *local = local.blended(&goal, weight(rig.human_above(bone)));
        }
    }

    /// Where the wearer's hips are and how they are turned, with no other bone sampled.
    pub fn hips(&mut self, ClipInstant { clip, rig, time }: ClipInstant<'_>, wearer: &Rig) -> Option<(Vec3, Quat)> {
        let (performer, target) = (rig.humanoid.as_ref()?, wearer.humanoid.as_ref()?);
        sample_bones(clip, &self.hips_tracks, time, &mut self.locals);
        let (position, rotation) = performer.hips(&rig.hierarchy, &self.locals);
        Some((if self.is_native { position } else { self.retarget_hips(performer, target, position) }, rotation))
    }

    fn retarget_hips(&self, performer: &Humanoid, target: &Humanoid, position: Vec3) -> Vec3 {
        if self.moves_hips { target.hips_from(performer, position) } else { target.positions[HumanBone::Hips] }
    }

    pub fn gaze(&self, instant: ClipInstant<'_>) -> Option<Quat> {
        self.channels.gaze(instant.clip, instant.time)
    }

    /// Adds `t` of its weights to the expressions', and blends the morphs' by as much.
    pub fn face(
        &self,
        ClipInstant { clip, time, .. }: ClipInstant<'_>,
        t: f32,
        expressions: &mut [f32],
        morphs: &mut [f32],
    ) {
        for (&expression, weight) in self.expressions.iter().zip(self.channels.expression_weights(clip, time)) {
            if let Some(expression) = expression {
                expressions[expression] += weight * t;
            }
        }
        if self.is_native {
            for (morph, weight) in self.channels.morph_weights(clip, time) {
                morphs[morph] = weight.lerp(morphs[morph], 1.0 - t);
            }
        }
    }
}
