//! A frame's times, and lines to draw.

use libc::c_char;

use super::boundary::{AetherStatus, boundary, characters};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{Growable, OutArray};
use crate::{DebugLine, PassProfile};

/// From a bone to its parent.
pub const AETHER_DEBUG_BONE: u32 = 0;
/// A joint that a tracker asks for, after calibration and any seat's offset.
pub const AETHER_DEBUG_TRACKER: u32 = 1;
/// A target, a seat or a grab.
pub const AETHER_DEBUG_TARGET: u32 = 2;
/// A hit volume.
pub const AETHER_DEBUG_VOLUME: u32 = 3;
/// A spring joint.
pub const AETHER_DEBUG_SPRING: u32 = 4;
/// One of the model's colliders, or of the host's.
pub const AETHER_DEBUG_COLLIDER: u32 = 5;

/// One pass of the last frame.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherPassProfile {
    pub struct_size: u32,
    /// Summed over the threads that ran it.
    pub seconds: f32,
    /// How many avatars went through it.
    pub avatars: u32,
    /// Such as "animation" or "springs". Later releases may have other passes.
    pub name: [c_char; 20],
}

/// A line in the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherDebugLine {
    pub struct_size: u32,
    /// The `AETHER_DEBUG_` that it shows.
    pub kind: u32,
    pub start: [f32; 3],
    pub end: [f32; 3],
    /// Linear RGB, by its kind.
    pub color: [f32; 3],
}

// SAFETY: numbers with no gaps, the size first.
unsafe impl Growable for AetherPassProfile {}
// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherDebugLine {}

/// With 1, each update times its passes. That costs a few clock readings for each posed avatar. At first it is off.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_set_profiling(world: AetherWorld, on: u32) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            world.set_profiling(on != 0);
            Ok(())
        })
    })
}

/// Gives each pass of the last update, in order. Late updates are not counted. There are none unless profiling is on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_get_profile(
    world: AetherWorld,
    out: *mut AetherPassProfile,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    let convert = |PassProfile { pass, seconds, avatars }| AetherPassProfile {
        struct_size: 0,
        seconds,
        avatars,
        name: characters(pass.name()),
    };
    boundary(|| {
        // SAFETY: the header's rules.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        world.read(|world| out.fill_counted(world.profile().count(), world.profile().map(convert)))
    })
}

/// Gives lines for an avatar's bones, trackers, targets, volumes, springs and colliders as of the last update, and for the
/// host's colliders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_debug_lines(
    avatar: AetherAvatar,
    out: *mut AetherDebugLine,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    let convert = |DebugLine { kind, start, end }| AetherDebugLine {
        struct_size: 0,
        kind: kind as u32,
        start,
        end,
        color: kind.color(),
    };
    boundary(|| {
        let entry = avatar.get()?;
        let lines = entry.world.read(|world| Ok(world.debug_lines(entry.id)?))?;
        // SAFETY: the header's rules.
        unsafe { OutArray::sized(out, capacity, stride, count) }?.fill(lines.into_iter().map(convert))
    })
}
