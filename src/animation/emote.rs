//! Emotes: clips that are blended over another pose, at that pose's position and heading.

use glam::{Quat, Vec3};

use super::clip::Clip;
use super::clip_player::{ClipInstant, ClipPlayer};
use super::seam::{LoopSeam, start_of_motion};
use crate::math::{EasedWeight, heading_vector, yaw};
use crate::skeleton::{AvatarPose, HumanBone, HumanPose, PerBone, Rig, Side};

/// How far the hips may drift horizontally from the pose below, in leg lengths. It keeps a sway, but not a walk across
/// the room.
const MAX_DRIFT: f32 = 0.35;
/// An emote with at least this weight shows as much as the pose below it.
const DOMINANT_WEIGHT: f32 = 0.5;

/// The parts of an avatar that an emote moves. A bone that the clip has no track for is never moved.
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
        let arm_side = Side::BOTH.into_iter().position(is_in_arm);
        match (bone, arm_side) {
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
    /// Whether the emote repeats until it is stopped. By default it plays once.
    pub loops: bool,
    /// The parts that the emote moves: all by default.
    pub mask: EmoteMask,
    /// The length of the fade in, in seconds: 0.4 by default.
    pub fade_in: f32,
    /// The length of the fade out, at the end or once the emote is stopped, in seconds: 0.4 by default.
    pub fade_out: f32,
}

impl Default for Emote {
    fn default() -> Self {
        Self { loops: false, mask: EmoteMask::ALL, fade_in: 0.4, fade_out: 0.4 }
    }
}

/// Plays one emote on one model.
///
/// Every call must be given the same clip with the rig that it was made for, and the same `target_rig` to pose.
#[derive(Debug)]
pub(crate) struct EmotePlayer {
    pub settings: Emote,
    pub fade: EasedWeight,
    /// The seconds since the emote began, over all repeats.
    elapsed: f64,
    /// The time in the clip at which its motion starts, after any leading rest pose, in seconds.
    start_time: f32,
    /// The seconds from `start_time` to the clip's end.
    duration: f32,
    clip_player: ClipPlayer,
    /// Whether each bone is in the mask and has a track.
    moves_bone: PerBone<bool>,
    /// `None` unless both rigs are humanoids.
    in_place: Option<InPlaceCorrection>,
    /// `None` unless both rigs are humanoids and the emote loops.
    seam: Option<Box<LoopSeam>>,
}

/// Removes a clip's root motion, so that it starts and ends over the origin, and starts facing +Z.
#[derive(Clone, Copy, Debug)]
struct InPlaceCorrection {
    /// The points on the floor under the hips at the clip's start and end.
    start: Vec3,
    end: Vec3,
    /// Undoes the heading of the clip's first pose.
    inverse_heading: Quat,
    /// [`MAX_DRIFT`] in the target's metres.
    max_drift: f32,
}

impl InPlaceCorrection {
    fn new(first: &HumanPose, last: &HumanPose, leg_length: f32) -> Self {
        Self {
            start: first.hips.with_y(0.0),
            end: last.hips.with_y(0.0),
            inverse_heading: Quat::from_rotation_y(-yaw(heading_vector(first.rotations[HumanBone::Hips]))),
            max_drift: MAX_DRIFT * leg_length,
        }
    }

    fn apply(&self, normalized_time: f32, pose: &mut HumanPose) {
        let hips = self.inverse_heading * (pose.hips - self.start.lerp(self.end, normalized_time));
        let (direction, drift) = hips.with_y(0.0).normalize_and_length();
        // The tanh is a soft clamp, which leaves a small drift nearly as it is.
        pose.hips = (direction * self.max_drift * (drift / self.max_drift).tanh()).with_y(hips.y);
        pose.rotations[HumanBone::Hips] = self.inverse_heading * pose.rotations[HumanBone::Hips];
    }
}

impl EmotePlayer {
    pub fn new(settings: Emote, mut clip_player: ClipPlayer, (clip, rig): (&Clip, &Rig), target_rig: &Rig) -> Self {
        let mut pose_at = |time: f32| clip_player.human_pose(ClipInstant { clip, rig, time }, target_rig);
        let start_time = start_of_motion(clip, &mut pose_at).unwrap_or(0.0);
        let in_place = match (pose_at(start_time), pose_at(clip.duration), &target_rig.humanoid) {
            (Some(first), Some(last), Some(humanoid)) => {
                Some(InPlaceCorrection::new(&first, &last, humanoid.proportions.leg_length))
            }
            _ => None,
        };
        let duration = clip.duration - start_time;
        let mut emote = Self {
            settings,
            fade: EasedWeight::rising(settings.fade_in),
            elapsed: 0.0,
            start_time,
            duration,
            moves_bone: PerBone::from_fn(|bone| settings.mask.has(bone) && clip_player.moves(bone, rig)),
            clip_player,
            in_place,
            seam: None,
        };
        if settings.loops {
            let seam = LoopSeam::new(duration, |time| emote.sample_in_place((clip, rig), target_rig, time));
            emote.seam = seam.map(Box::new);
        }
        emote
    }

    /// Continues from the time and the fade that another player has reached.
    pub fn take_over_from(&mut self, other: &Self) {
        self.fade = other.fade;
        self.elapsed = other.elapsed;
    }

    /// Advances by `dt` seconds. An emote that plays once starts to fade out so as to finish with its clip.
    pub fn advance(&mut self, dt: f32) {
        let Emote { loops, fade_in, fade_out, .. } = self.settings;
        let fade_out_start = f64::from((self.duration - fade_out).max(fade_in));
        let dt_before_fade_out = if loops { dt } else { ((fade_out_start - self.elapsed) as f32).clamp(0.0, dt) };
        self.elapsed += f64::from(dt);
        self.fade.advance(dt_before_fade_out);
        if !loops && self.elapsed > fade_out_start {
            self.fade.fall(fade_out);
            self.fade.advance(dt - dt_before_fade_out);
        }
    }

    /// The seconds since the start of the motion, or of the current repeat.
    fn motion_time(&self) -> f32 {
        let duration = f64::from(self.duration);
        let repeats = self.settings.loops && duration > 0.0;
        let time = if repeats { self.elapsed % duration } else { self.elapsed.min(duration) };
        time as f32
    }

    /// The clip at the current time.
    fn instant<'a>(&self, (clip, rig): (&'a Clip, &'a Rig)) -> ClipInstant<'a> {
        ClipInstant { clip, rig, time: self.start_time + self.motion_time() }
    }

    /// Blends the emote over `pose`. For the hips and the legs, its weight is multiplied by `legs_weight`.
    pub fn pose(&mut self, source: (&Clip, &Rig), target_rig: &Rig, legs_weight: f32, pose: &mut AvatarPose) {
        let weight = self.fade.weight();
        let mask = self.settings.mask;
        let masked_weight = |bone| if mask.has(bone) { weight } else { 0.0 };
        self.clip_player.blend_other_bones(self.instant(source), masked_weight, pose);

        let Some(humanoid) = &target_rig.humanoid else { return };
        let time = self.motion_time();
        let Some(mut emote) = self.sample_in_place(source, target_rig, time) else { return };
        let has_wrapped = self.elapsed >= f64::from(self.duration);
        if has_wrapped && let Some(seam) = &self.seam {
            seam.apply(time, &mut emote);
        }

        let base = pose.make_human(humanoid, &target_rig.hierarchy);
        let heading = Quat::from_rotation_y(yaw(heading_vector(base.rotations[HumanBone::Hips])));
        emote.rotations[HumanBone::Hips] = heading * emote.rotations[HumanBone::Hips];
        if self.moves_bone[HumanBone::Hips] {
            let emote_hips = base.hips.with_y(0.0) + heading * emote.hips;
            base.hips = base.hips.lerp(emote_hips, weight * legs_weight);
        }
        for &bone in HumanBone::ALL.iter().filter(|&&bone| self.moves_bone[bone]) {
            let factor = if EmoteMask::UPPER_BODY.has(bone) { 1.0 } else { legs_weight };
            base.rotations[bone] = base.rotations[bone].slerp(emote.rotations[bone], weight * factor);
        }
        for side in Side::BOTH.into_iter().filter(|&side| mask.arms[side as usize]) {
            humanoid.return_free_hand(side, weight, base);
        }
    }

    /// The pose without root motion, `time` seconds after the start of the motion. `None` unless both rigs are
    /// humanoids.
    fn sample_in_place(&mut self, (clip, rig): (&Clip, &Rig), target_rig: &Rig, time: f32) -> Option<HumanPose> {
        let instant = ClipInstant { clip, rig, time: self.start_time + time };
        let mut pose = self.clip_player.human_pose(instant, target_rig)?;
        let normalized_time = if self.duration > 0.0 { time / self.duration } else { 0.0 };
        self.in_place?.apply(normalized_time, &mut pose);
        Some(pose)
    }

    /// The position and rotation of the hips in the clip, with the first pose's heading removed from the rotation.
    ///
    /// `None` unless the emote moves the hips and shows at least as much as the pose below it.
    pub fn hips(&mut self, source: (&Clip, &Rig), target_rig: &Rig) -> Option<(Vec3, Quat)> {
        let inverse_heading = self.in_place?.inverse_heading;
        if !self.moves_bone[HumanBone::Hips] || self.fade.weight() < DOMINANT_WEIGHT {
            return None;
        }
        let instant = self.instant(source);
        let (position, rotation) = self.clip_player.hips(instant, target_rig)?;
        Some((position, inverse_heading * rotation))
    }

    /// Whether [`Self::face`] can change anything.
    pub fn moves_face_weights(&self) -> bool {
        self.settings.mask.face && self.clip_player.moves_face_weights()
    }

    /// Adds the emote's expression weights to `expressions`, and blends `morphs` toward its morph tracks.
    pub fn face(&self, source: (&Clip, &Rig), expressions: &mut [f32], morphs: &mut [f32]) {
        if self.settings.mask.face {
            self.clip_player.face(self.instant(source), self.fade.weight(), expressions, morphs);
        }
    }
}
