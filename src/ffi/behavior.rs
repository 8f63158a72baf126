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
    /// For blinks and saccades. With 0, the world gives each avatar its own.
    pub seed: u64,
    /// Its own hands push its spring bones.
    pub own_hands: u32,
    /// Its spring bones stay above the ground.
    pub floor: u32,
}

// SAFETY: six 32-bit numbers, the size first, a 64-bit one, and two more.
unsafe impl Growable for AetherBehavior {
    fn defaults() -> Self {
        let own = Behavior::default();
        let [blinks, saccades, constraints, springs, touchable, own_hands, floor] =
            [own.blinks, own.saccades, own.constraints, own.springs, own.touchable, own.own_hands, own.floor]
                .map(u32::from);
        Self { struct_size: 0, blinks, saccades, constraints, springs, touchable, seed: own.seed, own_hands, floor }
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
        let [blinks, saccades, constraints, springs, touchable, own_hands, floor] =
            [own.blinks, own.saccades, own.constraints, own.springs, own.touchable, own.own_hands, own.floor]
                .map(|on| on != 0);
        avatar.set(|inputs| {
            inputs.set_behavior(Behavior {
                blinks,
                saccades,
                constraints,
                springs,
                touchable,
                seed: own.seed,
                own_hands,
                floor,
            })
        })
    })
}
