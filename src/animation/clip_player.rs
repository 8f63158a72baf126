//! Samples one clip at any time, onto the rig that it was made for or retargeted to another humanoid.
//!
//! The *source* rig is the one that the clip was made for, and the *target* rig the one that is being posed.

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
    /// The tracks of the hips and their ancestors, each with its bone.
    hips_tracks: Vec<(u32, TrackId)>,
    /// Whether any of those is a translation.
    translates_hips: bool,
    /// For each expression track, the index of the model's expression of that name.
    expressions: Vec<Option<usize>>,
    /// Scratch space for a pose of the source rig. What no track animates stays at rest.
    locals: Vec<Transform>,
}

impl ClipPlayer {
    /// `rig` is the source rig. `find_expression` looks a name up in the target model.
    pub fn new(clip: &Clip, rig: &Rig, is_native: bool, find_expression: impl Fn(&str) -> Option<usize>) -> Self {
        let channels = Channels::of(clip);
        let hips_tracks: Vec<_> = channels.bones.iter().copied().filter(|&(bone, _)| rig.carries_hips(bone)).collect();
        let is_translation = |&(_, id): &(u32, TrackId)| matches!(clip.track(id).target, Target::Translation(_));
        Self {
            channels,
            is_native,
            translates_hips: hips_tracks.iter().any(is_translation),
            hips_tracks,
            expressions: clip.expression_names().map(find_expression).collect(),
            locals: rig.hierarchy.rest_locals(),
        }
    }

    pub fn moves_expressions(&self) -> bool {
        self.expressions.iter().any(Option::is_some)
    }

    /// Whether [`Self::face`] can change anything.
    pub fn moves_face_weights(&self) -> bool {
        self.moves_expressions() || (self.is_native && !self.channels.morphs.is_empty())
    }

    /// Whether a track animates this human bone of the source `rig`.
    pub fn moves(&self, bone: HumanBone, rig: &Rig) -> bool {
        match bone {
            HumanBone::Hips => !self.hips_tracks.is_empty(),
            _ => self.channels.bones.iter().any(|&(animated, _)| Some(animated) == rig.map.get(bone)),
        }
    }

    /// Replaces `pose` with the clip's. A clip that cannot be retargeted gives the rest pose.
    pub fn pose(&mut self, instant: ClipInstant<'_>, target_rig: &Rig, pose: &mut AvatarPose) {
        if self.is_native {
            return sample_bones(instant.clip, &self.channels.bones, instant.time, pose.start_locals(target_rig));
        }
        match self.human_pose(instant, target_rig) {
            Some(human) => *pose.start_human() = human,
            None => _ = pose.start_locals(target_rig),
        }
    }

    /// The clip's humanoid pose, with the hips scaled to the target. `None` unless both rigs are humanoids.
    #[inline]
    pub fn human_pose(
        &mut self,
        ClipInstant { clip, rig, time }: ClipInstant<'_>,
        target_rig: &Rig,
    ) -> Option<HumanPose> {
        let source = rig.humanoid.as_ref()?;
        let target = target_rig.humanoid.as_ref()?;
        sample_bones(clip, &self.channels.bones, time, &mut self.locals);
        let mut human = source.extract(&rig.hierarchy, &self.locals);
        if !self.is_native {
            human.hips = self.retarget_hips(source, target, human.hips);
        }
        Some(human)
    }

    /// Blends the bones that are not human, such as tails and props, toward their tracks. Only a native clip does so.
    ///
    /// `weight` is given the human bone that each hangs from.
    pub fn blend_other_bones(
        &self,
        instant: ClipInstant<'_>,
        weight: impl Fn(HumanBone) -> f32,
        pose: &mut AvatarPose,
    ) {
        let ClipInstant { clip, rig, time } = instant;
        let is_other = |bone: u32| self.is_native && (rig.humanoid.is_none() || !rig.is_human_bone_or_ancestor(bone));
        for &(bone, id) in self.channels.bones.iter().filter(|&&(bone, _)| is_other(bone)) {
            let local = &mut pose.make_locals(rig)[bone as usize];
            let mut goal = *local;
            sample_bone(clip, id, time, &mut goal);
            *local = local.blended(&goal, weight(rig.nearest_human_or_hips(bone)));
        }
    }

    /// The position and rotation of the target's hips in model space, without sampling any other bone.
    ///
    /// `None` unless both rigs are humanoids.
    pub fn hips(&mut self, ClipInstant { clip, rig, time }: ClipInstant<'_>, target_rig: &Rig) -> Option<(Vec3, Quat)> {
        let source = rig.humanoid.as_ref()?;
        let target = target_rig.humanoid.as_ref()?;
        sample_bones(clip, &self.hips_tracks, time, &mut self.locals);
        let (position, rotation) = source.hips(&rig.hierarchy, &self.locals);
        Some((if self.is_native { position } else { self.retarget_hips(source, target, position) }, rotation))
    }

    /// Scales a position of the source's hips to the target. With no translation track, the hips stay at rest.
    fn retarget_hips(&self, source: &Humanoid, target: &Humanoid, position: Vec3) -> Vec3 {
        if self.translates_hips { target.retarget_hips(source, position) } else { target.positions[HumanBone::Hips] }
    }

    /// The rotation of the line of sight, in the head's axes. `None` if the clip has no gaze track.
    pub fn gaze(&self, instant: ClipInstant<'_>) -> Option<Quat> {
        self.channels.gaze(instant.clip, instant.time)
    }

    /// Adds the clip's expression weights, times `clip_weight`, to `expressions`, and blends `morphs` by `clip_weight`.
    pub fn face(
        &self,
        ClipInstant { clip, time, .. }: ClipInstant<'_>,
        clip_weight: f32,
        expressions: &mut [f32],
        morphs: &mut [f32],
    ) {
        for (&expression, weight) in self.expressions.iter().zip(self.channels.expression_weights(clip, time)) {
            if let Some(expression) = expression {
                expressions[expression] += weight * clip_weight;
            }
        }
        if self.is_native {
            for (morph, weight) in self.channels.morph_weights(clip, time) {
                morphs[morph] = weight.lerp(morphs[morph], 1.0 - clip_weight);
            }
        }
    }
}
