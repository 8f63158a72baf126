//! Automatic motion.
//!
//! An avatar blinks, darts its eyes, gestures as it speaks and swings its spring bones with no input from the host.
//! Each of these has a switch.

use super::boundary::{AetherStatus, boundary};
use super::handle::AetherAvatar;
use super::pointer::{Growable, read_sized, write_defaults};
use crate::Behavior;

/// The switches for what an avatar does by itself. Each is off at 0, and on at any other value.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBehavior {
    /// The size of this struct in bytes. Default: the `size` given to `aether_behavior_default`.
    pub struct_size: u32,
    /// The avatar blinks every few seconds. Default: 1.
    pub blinks: u32,
    /// The eyes dart a little around the direction of the gaze. Default: 1.
    pub saccades: u32,
    /// The model's node constraints apply. Default: 1.
    pub constraints: u32,
    /// Spring bones swing, unless the model has more of them than the world's minimum rating allows. Default: 1.
    pub springs: u32,
    /// Other avatars' hands push this avatar's spring bones. Default: 1.
    pub touchable: u32,
    /// The random seed of blinks, saccades and sway. With 0, the world gives each avatar a different one. Default: 0.
    pub seed: u64,
    /// The avatar's own hands push its spring bones. Default: 0.
    pub springs_hit_own_hands: u32,
    /// Spring bones stay above the ground. Default: 0.
    pub springs_hit_floor: u32,
    /// The brows rise on words that the avatar's voice stresses, unless the face is tracked. Default: 1.
    pub speech_brows: u32,
    /// The head nods and sways with the avatar's voice, unless the face is tracked, or trackers, packets, a target or
    /// an override place the head. Default: 1.
    pub speech_head: u32,
}

// SAFETY: `repr(C)` with `struct_size` first. Six 32-bit numbers, a 64-bit one and four more 32-bit ones leave no
// padding, and accept any bytes.
unsafe impl Growable for AetherBehavior {
    fn defaults() -> Self {
        let behavior = Behavior::default();
        Self {
            struct_size: 0,
            blinks: behavior.blinks.into(),
            saccades: behavior.saccades.into(),
            constraints: behavior.constraints.into(),
            springs: behavior.springs.into(),
            touchable: behavior.touchable.into(),
            seed: behavior.seed,
            springs_hit_own_hands: behavior.springs_hit_own_hands.into(),
            springs_hit_floor: behavior.springs_hit_floor.into(),
            speech_brows: behavior.speech_brows.into(),
            speech_head: behavior.speech_head.into(),
        }
    }
}

impl AetherBehavior {
    fn to_behavior(self) -> Behavior {
        Behavior {
            blinks: self.blinks != 0,
            saccades: self.saccades != 0,
            constraints: self.constraints != 0,
            springs: self.springs != 0,
            touchable: self.touchable != 0,
            seed: self.seed,
            springs_hit_own_hands: self.springs_hit_own_hands != 0,
            springs_hit_floor: self.springs_hit_floor != 0,
            speech_brows: self.speech_brows != 0,
            speech_head: self.speech_head != 0,
        }
    }
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherBehavior`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_behavior_default(out: *mut AetherBehavior, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Sets what the avatar does by itself.
///
/// - `behavior`: the switches, which replace all the earlier ones.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_behavior(
    avatar: AetherAvatar,
    behavior: *const AetherBehavior,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `behavior` is readable for as many bytes as its `struct_size`
        // says.
        let behavior = unsafe { read_sized(behavior) }?.to_behavior();
        avatar.set_input(|inputs| inputs.set_behavior(behavior))
    })
}
