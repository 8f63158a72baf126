//! A clip that plays over another pose, where that pose stands.

use glam::{Quat, Vec3};

use super::clip::Clip;
use super::clip_player::{ClipInstant, ClipPlayer};
use super::seam::{Seam, start_of_motion};
use crate::math::{Fade, ahead, yaw};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, PerBone, Rig, Side};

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
    /// The second of the clip at which its motion starts, and for how many it goes on.
    start: f32,
    duration: f32,
    clip: ClipPlayer,
    moved: PerBone<bool>,
    /// `None` unless both rigs are humanoids.
    travel: Option<Travel>,
    /// `None` unless it loops too.
    seam: Option<Box<Seam>>,
}

/// What is taken out of a clip, so that it starts over the origin, facing ahead, and ends there too.
#[derive(Clone, Copy, Debug)]
struct Travel {
    /// On the floor, under the hips, at the start and at the end.
    ends: [Vec3; 2],
    facing: Quat,
    /// In metres of the wearer.
    max_stray: f32,
}

impl Travel {
    /// `progress` goes from 0 to 1 over the clip.
    fn take_out(&self, progress: f32, pose: &mut HumanPose) {
        let hips = self.facing * (pose.hips - self.ends[0].lerp(self.ends[1], progress));
        let (direction, stray) = hips.with_y(0.0).normalize_and_length();
        pose.hips = (direction * self.max_stray * (stray / self.max_stray).tanh()).with_y(hips.y);
        pose.rotations[HumanBone::Hips] = self.facing * pose.rotations[HumanBone::Hips];
    }
}

impl EmotePlayer {
    pub fn new(settings: Emote, mut player: ClipPlayer, (clip, rig): (&Clip, &Rig), wearer: &Rig) -> Self {
        let mut pose_at = |time: f32| player.human_pose(ClipInstant { clip, rig, time }, wearer);
        let start = start_of_motion(clip, &mut pose_at).unwrap_or(0.0);
        let ends = pose_at(start).zip(pose_at(clip.duration));
        let travel = ends.zip(wearer.humanoid.as_ref()).map(|((first, last), humanoid)| Travel {
            ends: [first.hips, last.hips].map(|hips| hips.with_y(0.0)),
            facing: Quat::from_rotation_y(-yaw(ahead(first.rotations[HumanBone::Hips]))),
            max_stray: MAX_STRAY * humanoid.build.leg,
        });
        let moved = PerBone::from_fn(|bone| settings.mask.has(bone) && player.moves(bone, rig));
        let (fade, duration) = (Fade::rising(settings.fade_in), clip.duration - start);
        let mut emote = Self { settings, fade, elapsed: 0.0, start, duration, clip: player, moved, travel, seam: None };
        if settings.loops {
            emote.seam = Seam::new(duration, |time| emote.sample_in_place((clip, rig), wearer, time)).map(Box::new);
        }
        emote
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

    /// The seconds since the start of its motion, or of this repeat.
    fn time(&self) -> f32 {
        let duration = f64::from(self.duration);
        (if self.settings.loops && duration > 0.0 { self.elapsed % duration } else { self.elapsed.min(duration) })
            as f32
    }

    /// Blends it over a pose. `legs_weight` is a factor for the hips and legs.
    pub fn pose(&mut self, (clip, rig): (&Clip, &Rig), wearer: &Rig, legs_weight: f32, pose: &mut AvatarPose) {
        let (instant, weight) = (ClipInstant { clip, rig, time: self.start + self.time() }, self.fade.weight());
        let mask = self.settings.mask;
        self.clip.blend_other_bones(instant, |bone| if mask.has(bone) { weight } else { 0.0 }, pose);
        let (Some(humanoid), Some(mut emote)) =
            (&wearer.humanoid, self.sample_in_place((clip, rig), wearer, self.time()))
        else {
            return;
        };
        if let Some(seam) = self.seam.as_ref().filter(|_| self.elapsed >= f64::from(self.duration)) {
            seam.apply(self.time(), &mut emote);
        }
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

    /// `time` is in seconds since the start of its motion.
    fn sample_in_place(&mut self, (clip, rig): (&Clip, &Rig), wearer: &Rig, time: f32) -> Option<HumanPose> {
        let mut pose = self.clip.human_pose(ClipInstant { clip, rig, time: self.start + time }, wearer)?;
        self.travel?.take_out(if self.duration > 0.0 { time / self.duration } else { 0.0 }, &mut pose);
        Some(pose)
    }

    /// Where it has the hips and how they are turned, if it has them more than the pose under it does.
    pub fn hips(&mut self, (clip, rig): (&Clip, &Rig), wearer: &Rig) -> Option<(Vec3, Quat)> {
        let (facing, time) = (self.travel?.facing, self.start + self.time());
        if !self.moved[HumanBone::Hips] || self.fade.weight() < 0.5 {
            return None;
        }
        let (position, rotation) = self.clip.hips(ClipInstant { clip, rig, time }, wearer)?;
        Some((position, facing * rotation))
    }

    pub fn moves_face_weights(&self) -> bool {
        self.settings.mask.face && self.clip.moves_face_weights()
    }

    /// Adds to the expressions' weights, and blends the morphs'.
    pub fn face(&self, (clip, rig): (&Clip, &Rig), expressions: &mut [f32], morphs: &mut [f32]) {
        if self.settings.mask.face {
            self.clip.face(
                ClipInstant { clip, rig, time: self.start + self.time() },
                self.fade.weight(),
                expressions,
                morphs,
            );
        }
    }
}
