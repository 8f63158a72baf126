//! Emotes and cross-fades.

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherModel};
use super::pointer::{Growable, Out, read_or_default, write_defaults};
use crate::error::ensure;
use crate::{AvatarInputs, Emote, EmoteMask};

/// The parts of an avatar that an emote moves, as bits. The legs include the hips, and the head the neck.
pub const AETHER_EMOTE_MASK_LEGS: u32 = 1;
pub const AETHER_EMOTE_MASK_TRUNK: u32 = 2;
pub const AETHER_EMOTE_MASK_HEAD: u32 = 4;
pub const AETHER_EMOTE_MASK_LEFT_ARM: u32 = 8;
pub const AETHER_EMOTE_MASK_RIGHT_ARM: u32 = 16;
pub const AETHER_EMOTE_MASK_LEFT_FINGERS: u32 = 32;
pub const AETHER_EMOTE_MASK_RIGHT_FINGERS: u32 = 64;
/// Expressions, morphs, eyes and jaw.
pub const AETHER_EMOTE_MASK_FACE: u32 = 128;
/// All but the legs, which go on walking.
pub const AETHER_EMOTE_MASK_UPPER_BODY: u32 = 254;
pub const AETHER_EMOTE_MASK_ALL: u32 = 255;

/// How a clip plays as an emote.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherEmote {
    pub struct_size: u32,
    /// With 1 it repeats until it is stopped. By default it plays once.
    pub loops: u32,
    /// The `AETHER_EMOTE_MASK_` bits of what it moves: by default, all. It leaves out each bone that its clip has no track for.
    pub mask: u32,
    /// The seconds in which it takes over: 0.4.
    pub fade_in: f32,
    /// The seconds in which it lets go, as it ends or once it is stopped: 0.4.
    pub fade_out: f32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherEmote {
    fn defaults() -> Self {
        let Emote { loops, fade_in, fade_out, .. } = Emote::default();
        Self { struct_size: 0, loops: loops.into(), mask: AETHER_EMOTE_MASK_ALL, fade_in, fade_out }
    }
}

impl AetherEmote {
    fn emote(self) -> Outcome<Emote> {
        ensure!(
            self.mask <= AETHER_EMOTE_MASK_ALL,
            InvalidArgument,
            "the mask is {:#x}, which has an unknown bit",
            self.mask
        );
        let has = |bit: u32| self.mask & bit != 0;
        let mask = EmoteMask {
            legs: has(AETHER_EMOTE_MASK_LEGS),
            trunk: has(AETHER_EMOTE_MASK_TRUNK),
            head: has(AETHER_EMOTE_MASK_HEAD),
            arms: [AETHER_EMOTE_MASK_LEFT_ARM, AETHER_EMOTE_MASK_RIGHT_ARM].map(has),
            fingers: [AETHER_EMOTE_MASK_LEFT_FINGERS, AETHER_EMOTE_MASK_RIGHT_FINGERS].map(has),
            face: has(AETHER_EMOTE_MASK_FACE),
        };
        Ok(Emote { loops: self.loops != 0, mask, fade_in: self.fade_in, fade_out: self.fade_out })
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_emote_default(out: *mut AetherEmote, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Plays a clip of `source` over whatever poses the avatar, where it stands. The clip is as for `aether_avatar_set_clip`,
/// and a null `emote` is the default. An emote that is playing fades out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_play_emote(
    avatar: AetherAvatar,
    source: AetherModel,
    clip: u32,
    emote: *const AetherEmote,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (source, emote) = (source.get()?, unsafe { read_or_default(emote) }?.emote()?);
        avatar.with_inputs(|inputs| Ok(inputs.play_emote(&source, clip as usize, &emote)?))
    })
}

/// Fades the avatar's emote out, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_stop_emote(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.set(AvatarInputs::stop_emote))
}

/// Gives 1 while an emote is playing or fading out, else 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_is_emoting(avatar: AetherAvatar, out: *mut u32) -> AetherStatus {
    boundary(|| {
        let is_emoting = avatar.with_inputs(|inputs| Ok(inputs.is_emoting()))?;
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }.map(|out| out.write(is_emoting.into()))
    })
}

/// Sets the seconds, up to 60, in which the avatar blends to another source of animation, and as trackers start or are
/// cleared. At first it is 0, which cuts. The avatar must have had an update with this set before the change.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_cross_fade(avatar: AetherAvatar, seconds: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_cross_fade(seconds)?)))
}
