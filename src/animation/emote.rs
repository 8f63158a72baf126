//! A clip that plays over another pose, where that pose stands.

use glam::{Quat, Vec3};

use super::clip::Clip;
use super::clip_player::{ClipInstant, ClipPlayer};
use crate::math::{Fade, ahead, smoothstep, yaw};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, PerBone, Rig, Side};

/// The seconds over which a loop that does not end as it starts makes up the difference.
const SEAM_SECONDS: f32 = 0.4;
/// The most legs by which the hips stray from where the avatar stands. A sway is kept, and a walk across the room is not.
const MAX_STRAY: f32 = 0.35;

/// The parts of an avatar that an emote moves. It also leaves out each bone that its clip has no track for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EmoteMask {
    /// The hips and both legs.
    pub legs: bool,
    /// From the spine to the upper chest.
    pub trunk: bool,
    /// The neck and the head.
    pub head: bool,
    /// The left and the right arm, from the shoulder to the hand.
    pub arms: [bool; 2],
    /// The left and the right fingers.
    pub fingers: [bool; 2],
    /// Expressions, morphs, eyes and jaw.
    pub face: bool,
}

impl EmoteMask {
    /// The whole avatar.
    pub const ALL: Self = Self { legs: true, trunk: true, head: true, arms: [true; 2], fingers: [true; 2], face: true };
    /// All but the hips and legs, which go on walking.
    pub const UPPER_BODY: Self = Self { legs: false, ..Self::ALL };
    /// Nothing, to add parts to.
    pub const NONE: Self =
        Self { legs: false, trunk: false, head: false, arms: [false; 2], fingers: [false; 2], face: false };

    fn has(&self, bone: HumanBone) -> bool {
        let is_in_arm = |side: Side| bone.ancestors().chain([bone]).any(|above| above == side.arm()[0]);
        match (bone, Side::BOTH.into_iter().position(is_in_arm)) {
            (_, Some(side)) if bone.is_finger() => self.fingers[side],
            (_, Some(side)) => self.arms[side],
            (HumanBone::Spine | HumanBone::Chest | HumanBone::UpperChest, _) => self.trunk,
            (HumanBone::Neck | HumanBone::Head, _) => self.head,
            _ if bone.is_face() => self.face,
            _ => self.legs,
        }
    }
}

/// How a clip plays as an emote.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emote {
    /// Whether it repeats until it is stopped. By default it plays once.
    pub loops: bool,
    /// What it moves: by default, all.
    pub mask: EmoteMask,
    /// The seconds in which it takes over: 0.4 by default.
    pub fade_in: f32,
    /// The seconds in which it lets go, as it ends or once it is stopped: 0.4 by default.
    pub fade_out: f32,
}

impl Default for Emote {
    fn default() -> Self {
        Self { loops: false, mask: EmoteMask::ALL, fade_in: 0.4, fade_out: 0.4 }
    }
}

/// One emote on one model. Every call must be given the clip and the rig that it was made with.
#[derive(Debug)]
pub(crate) struct EmotePlayer {
    pub settings: Emote,
    pub fade: Fade,
    elapsed: f64,
    duration: f32,
    clip: ClipPlayer,
    moved: PerBone<bool>,
    /// The clip's first and last poses, on the wearer. `None` unless both rigs are humanoids.
    ends: Option<Box<[HumanPose; 2]>>,
}

impl EmotePlayer {
    pub fn new(settings: Emote, mut player: ClipPlayer, (clip, rig): (&Clip, &Rig), wearer: &Rig) -> Self {
        let duration = clip.duration;
        let [first, last] = [0.0, duration].map(|time| player.human_pose(ClipInstant { clip, rig, time }, wearer));
        let ends = first.zip(last).map(|ends| Box::new(ends.into()));
        let moved = PerBone::from_fn(|bone| settings.mask.has(bone) && player.moves(bone, rig));
        Self { settings, fade: Fade::rising(settings.fade_in), elapsed: 0.0, duration, clip: player, moved, ends }
    }

    /// Goes on from where another has got to.
    pub fn take_over_from(&mut self, other: &Self) {
        self.fade = other.fade;
        self.elapsed = other.elapsed;
    }

    pub fn advance(&mut self, dt: f32) {
        let Emote { loops, fade_in, fade_out, .. } = self.settings;
        let end = f64::from((self.duration - fade_out).max(fade_in));
        let until_end = if loops { dt } else { ((end - self.elapsed) as f32).clamp(0.0, dt) };
        self.elapsed += f64::from(dt);
        self.fade.advance(until_end);
        if !loops && self.elapsed > end {
            self.fade.fall(fade_out);
            self.fade.advance(dt - until_end);
        }
    }

    /// The second of the clip that is showing.
    fn time(&self) -> f32 {
        let duration = f64::from(self.duration);
        (if self.settings.loops && duration > 0.0 { self.elapsed % duration } else { self.elapsed.min(duration) })
            as f32
    }

    /// Blends it over a pose. `legs_weight` is a factor for the hips and legs.
    pub fn pose(&mut self, (clip, rig): (&Clip, &Rig), wearer: &Rig, legs_weight: f32, pose: &mut AvatarPose) {
        let (instant, weight) = (ClipInstant { clip, rig, time: self.time() }, self.fade.weight());
        let mask = self.settings.mask;
        self.clip.blend_other_bones(instant, |bone| if mask.has(bone) { weight } else { 0.0 }, pose);
        let (Some(humanoid), Some(mut emote)) = (&wearer.humanoid, self.sample_in_place(instant, wearer)) else {
            return;
        };
        let under = pose.make_human(humanoid, &wearer.hierarchy);

        let heading = Quat::from_rotation_y(yaw(ahead(under.rotations[HumanBone::Hips])));
        emote.rotations[HumanBone::Hips] = heading * emote.rotations[HumanBone::Hips];
        if self.moved[HumanBone::Hips] {
            under.hips = under.hips.lerp(under.hips.with_y(0.0) + heading * emote.hips, weight * legs_weight);
        }
        for &bone in HumanBone::ALL.iter().filter(|&&bone| self.moved[bone]) {
            let factor = if EmoteMask::UPPER_BODY.has(bone) { 1.0 } else { legs_weight };
            under.rotations[bone] = under.rotations[bone].slerp(emote.rotations[bone], weight * factor);
        }
        for side in Side::BOTH.into_iter().filter(|&side| mask.arms[side as usize]) {
            humanoid.return_free_hand(side, weight, under);
        }
    }

    /// The clip's pose as if it started over the origin, facing ahead, and ended there too.
    fn sample_in_place(&mut self, instant: ClipInstant<'_>, wearer: &Rig) -> Option<HumanPose> {
        let ([first, last], mut pose) = (self.ends.as_deref()?, self.clip.human_pose(instant, wearer)?);
        let has_looped = self.settings.loops && self.elapsed >= f64::from(self.duration);
        let seam = smoothstep(SEAM_SECONDS.min(self.duration), 0.0, instant.time);
        if has_looped && seam > 0.0 {
            pose.hips.y += (last.hips.y - first.hips.y) * seam;
            for &bone in HumanBone::ALL {
                let difference = last.rotations[bone] * first.rotations[bone].inverse();
                pose.rotations[bone] = Quat::IDENTITY.slerp(difference, seam) * pose.rotations[bone];
            }
        }
        let progress = if self.duration > 0.0 { instant.time / self.duration } else { 0.0 };
        let facing = Quat::from_rotation_y(-yaw(ahead(first.rotations[HumanBone::Hips])));
        pose.hips = facing * (pose.hips - first.hips.lerp(last.hips, progress).with_y(0.0));
        let limit = MAX_STRAY * wearer.humanoid.as_ref()?.build.leg;
        let (direction, stray) = pose.hips.with_y(0.0).normalize_and_length();
        pose.hips = (direction * limit * (stray / limit).tanh()).with_y(pose.hips.y);
        pose.rotations[HumanBone::Hips] = facing * pose.rotations[HumanBone::Hips];
        Some(pose)
    }

    /// Where it has the hips and how they are turned, if it has them more than the pose under it does.
    pub fn hips(&mut self, (clip, rig): (&Clip, &Rig), wearer: &Rig) -> Option<(Vec3, Quat)> {
        let (first, time) = (self.ends.as_deref()?[0].rotations[HumanBone::Hips], self.time());
        if !self.moved[HumanBone::Hips] || self.fade.weight() < 0.5 {
            return None;
        }
        let (position, rotation) = self.clip.hips(ClipInstant { clip, rig, time }, wearer)?;
        Some((position, Quat::from_rotation_y(-yaw(ahead(first))) * rotation))
    }

    pub fn moves_face_weights(&self) -> bool {
        self.settings.mask.face && self.clip.moves_face_weights()
    }

    /// Adds to the expressions' weights, and blends the morphs'.
    pub fn face(&self, (clip, rig): (&Clip, &Rig), expressions: &mut [f32], morphs: &mut [f32]) {
        if self.settings.mask.face {
            self.clip.face(ClipInstant { clip, rig, time: self.time() }, self.fade.weight(), expressions, morphs);
        }
    }
}
