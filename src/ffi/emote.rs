//! Emotes and cross-fades.
//!
//! An emote is a clip that plays over an avatar's animation and trackers, on some or all of its body.

use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherModel};
use super::pointer::{Growable, Out, read_or_default, write_defaults};
use crate::error::ensure;
use crate::{AvatarInputs, Emote, EmoteMask};

/// The parts of an avatar that an emote moves, as bits. The legs include the hips.
pub const AETHER_EMOTE_MASK_LEGS: u32 = 1;
pub const AETHER_EMOTE_MASK_TRUNK: u32 = 2;
/// The head and the neck.
pub const AETHER_EMOTE_MASK_HEAD: u32 = 4;
pub const AETHER_EMOTE_MASK_LEFT_ARM: u32 = 8;
pub const AETHER_EMOTE_MASK_RIGHT_ARM: u32 = 16;
pub const AETHER_EMOTE_MASK_LEFT_FINGERS: u32 = 32;
pub const AETHER_EMOTE_MASK_RIGHT_FINGERS: u32 = 64;
/// Expressions, morphs, eyes and jaw.
pub const AETHER_EMOTE_MASK_FACE: u32 = 128;
/// Everything but the legs, which go on walking.
pub const AETHER_EMOTE_MASK_UPPER_BODY: u32 = 254;
pub const AETHER_EMOTE_MASK_ALL: u32 = 255;

/// How a clip plays as an emote.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherEmote {
    /// The size of this struct in bytes. Default: the `size` given to `aether_emote_default`.
    pub struct_size: u32,
    /// 1 to repeat the clip until the emote is stopped, or 0 to play it once. Default: 0.
    pub loops: u32,
    /// The `AETHER_EMOTE_MASK_` bits of the parts to move, at least one. Bones that the clip has no track for are left
    /// alone. Default: all.
    pub mask: u32,
    /// The seconds that fading in takes, from 0 to 60. Default: 0.4.
    pub fade_in: f32,
    /// The seconds that fading out takes, as the clip ends or once it is stopped, from 0 to 60. Default: 0.4.
    pub fade_out: f32,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherEmote {
    fn defaults() -> Self {
        let Emote { loops, fade_in, fade_out, .. } = Emote::default();
        Self { struct_size: 0, loops: loops.into(), mask: AETHER_EMOTE_MASK_ALL, fade_in, fade_out }
    }
}

impl AetherEmote {
    fn to_emote(self) -> Outcome<Emote> {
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

/// Fills `out`, of `size` bytes, with the defaults of `AetherEmote`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_emote_default(out: *mut AetherEmote, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Plays a clip over whatever poses the avatar. The clip's travel is taken out, so the body stays where it stands. An
/// emote that is already playing fades out.
///
/// - `source`, `clip`: a model, and an index into its clips. The model is the avatar's own, or any humanoid in any
///   space.
/// - `emote`: how to play the clip, or null for the defaults.
///
/// Fails: `INVALID_ARGUMENT` if `source` has no such clip, the mask is empty, a fade is out of range, or the clip is
/// another model's and cannot be retargeted because either model is no humanoid.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_play_emote(
    avatar: AetherAvatar,
    source: AetherModel,
    clip: u32,
    emote: *const AetherEmote,
) -> AetherStatus {
    boundary(|| {
        let source = source.get()?;
        // SAFETY: the caller promises that a non-null `emote` is readable for as many bytes as its `struct_size` says.
        let emote = unsafe { read_or_default(emote) }?.to_emote()?;
        avatar.with_inputs(|inputs| Ok(inputs.play_emote(&source, clip as usize, &emote)?))
    })
}

/// Fades out the avatar's emote, if one is playing.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_stop_emote(avatar: AetherAvatar) -> AetherStatus {
    boundary(|| avatar.set_input(AvatarInputs::stop_emote))
}

/// Says whether the avatar has an emote.
///
/// - `out`: receives 1 while an emote is playing or fading out, and otherwise 0.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_is_emoting(avatar: AetherAvatar, out: *mut u32) -> AetherStatus {
    boundary(|| {
        let is_emoting = avatar.with_inputs(|inputs| Ok(inputs.is_emoting()))?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        unsafe { Out::new(out) }?.write(is_emoting.into());
        Ok(())
    })
}

/// Makes a humanoid blend between poses whenever its clip, graph, pose or packets are replaced, and when tracking
/// starts or is cleared. Set it at least one update before the first such change.
///
/// - `seconds`: how long a blend takes, from 0 to 60. With 0, as at first, the pose cuts.
///
/// Fails: `INVALID_ARGUMENT` if `seconds` is out of range, or is above 0 for a model that is no humanoid.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub extern "C" fn aether_avatar_set_cross_fade(avatar: AetherAvatar, seconds: f32) -> AetherStatus {
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.set_cross_fade(seconds)?)))
}
