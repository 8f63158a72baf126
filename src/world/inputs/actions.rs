//! What an avatar does beyond following its source and its trackers: a seat, targets, emotes, grabs and cross-fades.

use glam::Vec3;

use super::hold::{Anchors, HoldSlot};
use crate::animation::{Clip, CrossFade, Emote, EmotePlayer};
use crate::error::Result;
use crate::ik::{AimState, BodyConfig, SeatEntry, Seated, TargetKind};
use crate::model::Model;
use crate::secondary::MAX_GRABS;
use crate::skeleton::Rig;
use crate::world::inputs::source::clip_player;
use crate::world::vehicles::Anchor;

const NO_ROTATION: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

/// Where to hold a part of the body, or what to look or point at.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyTarget {
    /// Relative to the anchor.
    pub position: [f32; 3],
    /// xyzw, relative to the anchor. Only hands, feet, hips and the head use it.
    pub rotation: [f32; 4],
    /// Clamped to 0..=1.
    pub position_weight: f32,
    /// From 0 to 1. With 0, a hand turns with its forearm, and the others keep their rotation.
    pub rotation_weight: f32,
    /// The world by default.
    pub anchor: Anchor,
    /// The seconds in which it takes hold, and lets go: 0.4 by default.
    pub fade: f32,
}

impl BodyTarget {
    /// A position in the world, with no rotation.
    pub fn at(position: [f32; 3]) -> Self {
        Self {
            position,
            rotation: NO_ROTATION,
            position_weight: 1.0,
            rotation_weight: 0.0,
            anchor: Anchor::World,
            fade: 0.4,
        }
    }

    /// The same with a rotation, at full weight.
    #[must_use]
    pub fn with_rotation(self, rotation: [f32; 4]) -> Self {
        Self { rotation, rotation_weight: 1.0, ..self }
    }

    /// The same relative to something else.
    #[must_use]
    pub fn with_anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }
}

/// Where an avatar sits.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Seat {
    /// Of the hips' joint, relative to the anchor.
    pub position: [f32; 3],
    /// xyzw. With identity the body is upright, and faces as its root would.
    pub rotation: [f32; 4],
    /// The world by default.
    pub anchor: Anchor,
    /// Whether the position is on the surface that the thighs rest on, which suits avatars of any size. No by default.
    pub is_surface: bool,
    /// Whether the view turns, so that the way that the user faces becomes the seat's. Yes by default.
    pub turns_view: bool,
    /// The seconds in which it sits down, and stands up: 0.8 by default.
    pub fade: f32,
}

impl Seat {
    /// A seat in the world.
    pub fn new(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self { position, rotation, anchor: Anchor::World, is_surface: false, turns_view: true, fade: 0.8 }
    }

    /// The same relative to something else.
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
    /// Where to pull that, relative to the anchor.
    pub position: [f32; 3],
    /// The world by default.
    pub anchor: Anchor,
}

impl SpringGrab {
    /// How many one avatar can have at once.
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
    pub fn new(model: &Model, index: usize, settings: Emote, wearer: &Model) -> Result<Self> {
        let clip = clip_player(model, index, wearer)?;
        let player = EmotePlayer::new(settings, clip, (&model.clips()[index], &model.0.rig), &wearer.0.rig);
        Ok(Self { model: model.clone(), index, player })
    }

    /// The player, and what to call it with.
    pub fn open(&mut self) -> (&mut EmotePlayer, (&Clip, &Rig)) {
        (&mut self.player, (&self.model.clips()[self.index], &self.model.0.rig))
    }
}

/// How a seat has the body in one frame.
#[derive(Clone, Copy, Debug)]
pub(in crate::world) struct Sitting {
    pub seated: Seated,
    /// The solver's settings, with the trunk and the legs taken from any animation.
    pub config: BodyConfig,
}

/// In the library's space. An avatar has none until it first needs them.
#[derive(Debug, Default)]
pub(in crate::world) struct Actions {
    /// Whether the pose changes with time or with the root, as of the last advance.
    pub is_active: bool,
    pub seat: HoldSlot<Seat>,
    /// Where the user sat down, and the count of the tracking's restarts then. That is `None` for an untracked body.
    pub seat_entry: Option<(Option<u32>, SeatEntry)>,
    pub sitting: Option<Sitting>,
    pub targets: [HoldSlot<BodyTarget>; TargetKind::COUNT],
    pub aim: AimState,
    /// The newest comes last. Those that are over stay until a setter runs, so that an update frees no model.
    pub emotes: Vec<EmoteInput>,
    /// The bones that are held.
    pub grabs: [HoldSlot<u32>; MAX_GRABS],
    pub cross_fade_seconds: f32,
    /// How often the source has changed.
    pub source_changes: u64,
    /// One hides a change of source, before IK. The other hides trackers that start or stop, after it.
    pub source_fade: CrossFade,
    pub tracking_fade: CrossFade,
}

impl Actions {
    pub fn advance(&mut self, anchors: Anchors<'_>, dt: f32) {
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
        let is_held = !self.seat.is_empty()
            || !self.targets.iter().all(HoldSlot::is_empty)
            || !self.grabs.iter().all(HoldSlot::is_empty);
        let is_fading = self.source_fade.is_fading() || self.tracking_fade.is_fading();
        self.is_active = is_held || is_fading || self.playing_emotes().next().is_some();
    }

    pub fn playing_emotes(&mut self) -> impl Iterator<Item = &mut EmoteInput> {
        self.emotes.iter_mut().filter(|emote| !emote.player.fade.is_over())
    }

    pub fn forget_poses(&mut self) {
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

    /// Goes on with another model, as far as it can.
    pub fn wear(&mut self, model: &Model) {
        let refit = |old: &EmoteInput| {
            let mut new = EmoteInput::new(&old.model, old.index, old.player.settings, model).ok()?;
            new.player.take_over_from(&old.player);
            Some(new)
        };
        self.emotes = self.emotes.iter().filter_map(refit).collect();
        self.grabs = Default::default();
        self.forget_poses();
    }
}
