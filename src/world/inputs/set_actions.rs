//! The setters for seats, targets, emotes, cross-fades and grabs.

use super::actions::{Actions, BodyTarget, EmoteInput, Seat, SpringGrab};
use super::attachment::AttachmentRequest;
use super::avatar_inputs::{AvatarInputs, convert_transform, missing_item_error};
use crate::animation::{Emote, EmoteMask};
use crate::error::{Error, Result, ensure};
use crate::ik::TargetKind;
use crate::math::{Transform, saturate};
use crate::model::Model;
use crate::world::vehicles::Anchor;

/// The longest fade that a setter accepts.
const MAX_FADE_SECONDS: f32 = 60.0;
/// The seconds in which a grab takes hold and lets go, so that the chain does not snap.
const GRAB_FADE_SECONDS: f32 = 0.2;
/// The most emotes at once: the one that plays, and those that are fading out under it.
const MAX_EMOTES: usize = 4;

fn check_fade_seconds(seconds: f32) -> Result<()> {
    ensure!(
        (0.0..=MAX_FADE_SECONDS).contains(&seconds),
        InvalidArgument,
        "a fade of {seconds} seconds is not from 0 to {MAX_FADE_SECONDS}"
    );
    Ok(())
}

/// Seats, targets, emotes, cross-fades and grabs.
impl AvatarInputs {
    /// Seats the avatar, or with `None` stands it up. The seat holds the hips and the feet, and trackers keep the head
    /// and the hands.
    ///
    /// The play space moves until the user's head is where the seated avatar's is, whether they really sit or stand.
    /// Move the camera by [`Viewpoint::seat_offset`](crate::Viewpoint::seat_offset). Setting a seat again moves it at
    /// once.
    ///
    /// # Errors
    /// The model is not a humanoid, or a number is unusable.
    pub fn set_seat(&mut self, seat: Option<Seat>) -> Result<(), Error> {
        let request = seat.map(|seat| {
            self.require_humanoid()?;
            self.attachment_request(seat, seat.anchor, seat.position, seat.rotation, seat.fade)
        });
        let request = request.transpose()?;
        if let Some(actions) = self.actions_to_change(request.is_some()) {
            if actions.seat.get().is_none_or(|seat| seat.weight == 0.0) {
                actions.seat_entry = None;
            }
            actions.seat.set(request);
        }
        Ok(())
    }

    /// Holds a part of the body at a target, over trackers, animation and emotes alike. `None` releases it.
    ///
    /// No bone stretches, and calibration does not apply. Setting a target again moves it at once.
    ///
    /// # Errors
    /// The model is not a humanoid, or a number is unusable.
    pub fn set_target(&mut self, kind: TargetKind, target: Option<BodyTarget>) -> Result<(), Error> {
        let request = target.map(|target| {
            self.require_humanoid()?;
            let [position_weight, rotation_weight] = [target.position_weight, target.rotation_weight].map(saturate);
            let settings = BodyTarget { position_weight, rotation_weight, ..target };
            self.attachment_request(settings, target.anchor, target.position, target.rotation, target.fade)
        });
        let request = request.transpose()?;
        if let Some(actions) = self.actions_to_change(request.is_some()) {
            actions.targets[kind as usize].set(request);
        }
        Ok(())
    }

    /// Plays one of the clips of `source` over the avatar's pose, where the avatar stands. An emote that is playing
    /// fades out.
    ///
    /// # Errors
    /// As [`Self::set_clip`], the mask is empty, or a fade is not from 0 to 60 seconds.
    pub fn play_emote(&mut self, source: &Model, index: usize, emote: &Emote) -> Result<(), Error> {
        ensure!(emote.mask != EmoteMask::NONE, InvalidArgument, "the emote's mask is empty");
        check_fade_seconds(emote.fade_in)?;
        check_fade_seconds(emote.fade_out)?;
        let emote = EmoteInput::new(source, index, *emote, &self.model)?;
        self.stop_emote();
        if let Some(Actions { emotes, .. }) = self.actions_to_change(true) {
            if emotes.len() == MAX_EMOTES {
                emotes.remove(0);
            }
            emotes.push(emote);
        }
        Ok(())
    }

    /// Fades the avatar's emote out, if it has one.
    pub fn stop_emote(&mut self) {
        let Some(actions) = self.actions_to_change(false) else { return };
        for EmoteInput { player, .. } in actions.playing_emotes() {
            player.fade.fall(player.settings.fade_out);
        }
    }

    /// Whether an emote is playing or fading out.
    pub fn is_emoting(&self) -> bool {
        self.actions.iter().flat_map(|actions| &actions.emotes).any(|emote| !emote.player.fade.has_faded_out())
    }

    /// Sets the seconds in which the avatar blends to another source of animation, and as trackers start or are
    /// cleared. The default is 0, which cuts. The avatar must have had an update with this set before the change.
    ///
    /// # Errors
    /// The model is not a humanoid, or the seconds are not from 0 to 60.
    pub fn set_cross_fade(&mut self, seconds: f32) -> Result<(), Error> {
        check_fade_seconds(seconds)?;
        if seconds > 0.0 {
            self.require_humanoid()?;
        }
        let is_new = self.actions.as_ref().map_or(0.0, |actions| actions.cross_fade_seconds) != seconds;
        if let Some(actions) = self.actions_to_change(is_new) {
            actions.cross_fade_seconds = seconds;
            if seconds == 0.0 {
                actions.reset_cross_fades();
            }
        }
        Ok(())
    }

    /// Pulls a spring bone toward a point, as far as its chain reaches. `None` lets go. `slot` is below
    /// [`SpringGrab::SLOTS`].
    ///
    /// # Errors
    /// There is no such slot, the bone does not swing, or the position is unusable.
    pub fn grab_spring(&mut self, slot: usize, grab: Option<SpringGrab>) -> Result<(), Error> {
        ensure!(
            slot < SpringGrab::SLOTS,
            InvalidArgument,
            "there is no grab {slot}: an avatar has {}",
            SpringGrab::SLOTS
        );
        let request = grab.map(|SpringGrab { bone, position, anchor }| {
            let count = self.model.bones().len();
            if bone >= count {
                return Err(missing_item_error(bone, "bone", count));
            }
            ensure!(
                self.model.prepared.springs.is_joint(bone as u32),
                InvalidArgument,
                "bone {bone} is no spring joint"
            );
            self.attachment_request(bone as u32, anchor, position, Transform::IDENTITY.rotation, GRAB_FADE_SECONDS)
        });
        let request = request.transpose()?;
        if let Some(actions) = self.actions_to_change(request.is_some()) {
            actions.grabs[slot].set(request);
        }
        Ok(())
    }

    /// Validates the host's pose and fade, and converts the pose to the library's space.
    fn attachment_request<T>(
        &self,
        settings: T,
        anchor: Anchor,
        translation: [f32; 3],
        rotation: [f32; 4],
        fade_seconds: f32,
    ) -> Result<AttachmentRequest<T>> {
        check_fade_seconds(fade_seconds)?;
        let pose = convert_transform(&Transform { translation, rotation, ..Transform::IDENTITY }, self.model.space())?;
        Ok(AttachmentRequest { settings, anchor, pose, fade_seconds })
    }

    /// Returns the actions for a setter to change, wakes the avatar if that can matter, and drops finished emotes. If
    /// the avatar has no actions yet, allocates them if `are_needed`, and otherwise returns `None`.
    fn actions_to_change(&mut self, are_needed: bool) -> Option<&mut Actions> {
        if are_needed && self.actions.is_none() {
            self.actions = Some(Box::default());
        }
        let actions = self.actions.as_deref_mut()?;
        self.revision += u64::from(are_needed || actions.is_active);
        actions.emotes.retain(|emote| !emote.player.fade.has_faded_out());
        Some(actions)
    }
}
