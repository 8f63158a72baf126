//! What an avatar does by itself.

use super::boundary::{AetherStatus, boundary};
use super::handle::AetherAvatar;
use super::pointer::{Growable, read_sized, write_defaults};
use crate::Behavior;

/// What an avatar does by itself. Each switch but `own_hands` and `floor` is 1 by default.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBehavior {
    pub struct_size: u32,
    /// It blinks every few seconds.
    pub blinks: u32,
    /// Its eyes dart a little around where it looks.
    pub saccades: u32,
    /// Its node constraints apply.
    pub constraints: u32,
    /// Its spring bones swing, unless there are more of them than the world's minimum rating allows.
    pub springs: u32,
    /// Other avatars' hands push its spring bones.
    pub touchable: u32,
    /// For blinks, saccades and sway. With 0, the world gives each avatar its own.
    pub seed: u64,
    /// Its own hands push its spring bones.
    pub own_hands: u32,
    /// Its spring bones stay above the ground.
    pub floor: u32,
    /// Its brows rise on the words that its voice stresses, unless its face is tracked.
    pub speech_brows: u32,
    /// Its head nods and sways with its voice, unless its face is tracked, or trackers, packets, a target or an
    /// override place the head.
    pub speech_head: u32,
}

// SAFETY: six 32-bit numbers, the size first, a 64-bit one, and four more.
unsafe impl Growable for AetherBehavior {
    fn defaults() -> Self {
        let own = Behavior::default();
        Self {
            struct_size: 0,
            blinks: own.blinks.into(),
            saccades: own.saccades.into(),
            constraints: own.constraints.into(),
            springs: own.springs.into(),
            touchable: own.touchable.into(),
            seed: own.seed,
            own_hands: own.own_hands.into(),
            floor: own.floor.into(),
            speech_brows: own.speech_brows.into(),
            speech_head: own.speech_head.into(),
        }
    }
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_behavior_default(out: *mut AetherBehavior, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Changes what an avatar does by itself.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_behavior(
    avatar: AetherAvatar,
    behavior: *const AetherBehavior,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let own = unsafe { read_sized(behavior) }?;
        let behavior = Behavior {
            blinks: own.blinks != 0,
            saccades: own.saccades != 0,
            constraints: own.constraints != 0,
            springs: own.springs != 0,
            touchable: own.touchable != 0,
            seed: own.seed,
            own_hands: own.own_hands != 0,
            floor: own.floor != 0,
            speech_brows: own.speech_brows != 0,
            speech_head: own.speech_head != 0,
        };
        avatar.set(|inputs| inputs.set_behavior(behavior))
    })
}
