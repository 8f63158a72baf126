//! Actions: what an avatar does beyond following its animation and its trackers. These are a seat, targets, emotes,
//! grabs and cross-fades.

use glam::Vec3;

use super::attachment::{AnchorContext, AttachmentSlot};
use crate::animation::{Clip, CrossFade, Emote, EmotePlayer};
use crate::error::Result;
use crate::ik::{AimState, BodyConfig, SeatEntry, SeatedPose, TargetKind};
use crate::model::Model;
use crate::secondary::MAX_GRABS;
use crate::skeleton::Rig;
use crate::world::inputs::source::clip_player;
use crate::world::vehicles::Anchor;

const IDENTITY_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Where to hold a part of the body, or what to look or point at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyTarget {
    /// The target's position, relative to the anchor.
    pub position: [f32; 3],
    /// The target's rotation as xyzw, relative to the anchor. Only hands, feet, hips and the head use it.
    pub rotation: [f32; 4],
    /// How strongly the position applies, clamped to 0..=1.
    pub position_weight: f32,
    /// How strongly the rotation applies, from 0 to 1. With 0, a hand rotates with its forearm, and other parts keep
    /// their rotation.
    pub rotation_weight: f32,
    /// What the pose is relative to: the world by default.
    pub anchor: Anchor,
    /// The seconds in which the target fades in, and fades out: 0.4 by default.
    pub fade: f32,
}

impl BodyTarget {
    /// A target at a position in the world, with no rotation.
    pub fn at(position: [f32; 3]) -> Self {
        Self {
            position,
            rotation: IDENTITY_ROTATION,
            position_weight: 1.0,
            rotation_weight: 0.0,
            anchor: Anchor::World,
            fade: 0.4,
        }
    }

    /// Returns this target with a rotation, at full weight.
    #[must_use]
    pub fn with_rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation, rotation_weight: 1.0, ..self }
    }

    /// Returns this target relative to another anchor.
    #[must_use]
    pub fn with_anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }
}

/// Where an avatar sits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// The position of the hips' joint, relative to the anchor.
    pub position: [f32; 3],
    /// The seat's rotation as xyzw. With identity the body is upright, and faces as its root would.
    pub rotation: [f32; 4],
    /// What the pose is relative to: the world by default.
    pub anchor: Anchor,
    /// Whether the position is on the surface that the thighs rest on, which suits avatars of any size. False by
    /// default.
    pub is_surface: bool,
    /// Whether the play space rotates so that the user faces the way that the seat does. True by default.
    pub turns_view: bool,
    /// The seconds in which the avatar sits down, and stands up: 0.8 by default.
    pub fade: f32,
}

impl Seat {
    /// A seat in the world.
    pub fn new(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { position, rotation, anchor: Anchor::World, is_surface: false, turns_view: true, fade: 0.8 }
    }

    /// Returns this seat relative to another anchor.
    #[must_use]
    pub fn with_anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }
}

/// A spring bone that is being pulled.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SpringGrab {
    /// The index of a bone that swings. Its far end is what is held.
    pub bone: usize,
    /// The point to pull the bone's far end toward, relative to the anchor.
    pub position: [f32; 3],
    /// What the pose is relative to: the world by default.
    pub anchor: Anchor,
}

impl SpringGrab {
    /// How many grabs one avatar can have at once.
    pub const SLOTS: usize = MAX_GRABS;

    /// A pull toward a position in the world.
    pub fn new(bone: usize, position: [f32; 3]) -> Self {
        Self { bone, position, anchor: Anchor::World }
    }
}

/// An emote's player, with the clip that it plays.
#[derive(Debug)]
pub(in crate::world) struct EmoteInput {
    model: Model,
    index: usize,
    pub player: EmotePlayer,
}

impl EmoteInput {
    pub fn new(model: &Model, index: usize, settings: Emote, avatar_model: &Model) -> Result<Self> {
        let clip = clip_player(model, index, avatar_model)?;
        let player =
            EmotePlayer::new(settings, clip, (&model.clips()[index], &model.prepared.rig), &avatar_model.prepared.rig);
        Ok(Self { model: model.clone(), index, player })
    }

    /// The player, and the clip and rig that its methods take.
    pub fn playback(&mut self) -> (&mut EmotePlayer, (&Clip, &Rig)) {
        (&mut self.player, (&self.model.clips()[self.index], &self.model.prepared.rig))
    }
}

/// The seat's effect on the body in one frame.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Sitting {
    pub seated: SeatedPose,
    /// The solver's settings, with the trunk and the legs taken from any animation.
    pub config: BodyConfig,
}

/// Identifies the user who sat down: the tracking input's count of restarts, or `None` for an untracked body.
type TrackingEpoch = Option<u32>;

/// The state of an avatar's actions, in the library's space. It is allocated when the avatar first needs it.
#[derive(Debug, Default)]
pub(in crate::world) struct Actions {
    /// Whether the pose changes with time or with the root, as of the last advance.
    pub is_active: bool,
    pub seat: AttachmentSlot<Seat>,
    /// Where the user was on sitting down. It is measured again when the epoch changes.
    pub seat_entry: Option<(TrackingEpoch, SeatEntry)>,
    pub sitting: Option<Sitting>,
    pub targets: [AttachmentSlot<BodyTarget>; TargetKind::COUNT],
    pub aim: AimState,
    /// The emotes, oldest first. Finished ones stay until a setter runs, so that an update never frees a model.
    pub emotes: Vec<EmoteInput>,
    /// Each grab's settings are the index of the bone that it pulls.
    pub grabs: [AttachmentSlot<u32>; MAX_GRABS],
    pub cross_fade_seconds: f32,
    /// How many times the source of animation has changed.
    pub source_changes: u64,
    /// Smooths a change of source, before IK.
    pub source_fade: CrossFade,
    /// Smooths the start and the end of tracking, after IK.
    pub tracking_fade: CrossFade,
}

impl Actions {
    /// Resolves the anchors, advances every fade and emote by `dt` seconds, and updates `is_active`.
    pub fn advance(&mut self, anchors: AnchorContext<'_>, dt: f32) {
        self.seat.advance(anchors, dt);
        if self.seat.is_empty() {
            self.seat_entry = None;
        }
        for target in &mut self.targets {
            target.advance(anchors, dt);
        }
        for grab in &mut self.grabs {
            grab.advance(anchors, dt);
        }
        for emote in self.playing_emotes() {
            emote.player.advance(dt);
        }
        let has_attachment = !self.seat.is_empty()
            || !self.targets.iter().all(AttachmentSlot::is_empty)
            || !self.grabs.iter().all(AttachmentSlot::is_empty);
        let is_fading = self.source_fade.is_fading() || self.tracking_fade.is_fading();
        self.is_active = has_attachment || is_fading || self.playing_emotes().next().is_some();
    }

    pub fn playing_emotes(&mut self) -> impl Iterator<Item = &mut EmoteInput> {
        self.emotes.iter_mut().filter(|emote| !emote.player.fade.has_faded_out())
    }

    pub fn reset_cross_fades(&mut self) {
        self.source_fade.forget();
        self.tracking_fade.forget();
    }

    pub fn shift_origin(&mut self, offset: Vec3) {
        self.seat.shift_origin(offset);
        for target in &mut self.targets {
            target.shift_origin(offset);
        }
        for grab in &mut self.grabs {
            grab.shift_origin(offset);
        }
    }

    /// Rebinds the emotes that the new model can play, and drops the other emotes, the grabs and any cross-fade.
    pub fn change_model(&mut self, model: &Model) {
        let rebind = |old: &EmoteInput| {
            let mut new = EmoteInput::new(&old.model, old.index, old.player.settings, model).ok()?;
            new.player.take_over_from(&old.player);
            Some(new)
        };
        self.emotes = self.emotes.iter().filter_map(rebind).collect();
        self.grabs = Default::default();
        self.reset_cross_fades();
    }
}
