//! Profiling and debug drawing.

use libc::c_char;

use super::boundary::{AetherStatus, boundary, char_array};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{Growable, OutArray};
use crate::{DebugLine, PassProfile};

/// What a debug line shows. A bone's line runs from the bone to its parent.
pub const AETHER_DEBUG_BONE: u32 = 0;
/// The joint pose that a tracker asks for, after calibration and any seat's offset.
pub const AETHER_DEBUG_TRACKER: u32 = 1;
/// A target, a seat or a grab.
pub const AETHER_DEBUG_TARGET: u32 = 2;
/// A hit volume.
pub const AETHER_DEBUG_VOLUME: u32 = 3;
/// A spring joint.
pub const AETHER_DEBUG_SPRING: u32 = 4;
/// A collider of the model or of the host.
pub const AETHER_DEBUG_COLLIDER: u32 = 5;

/// The cost of one pass of the last update.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherPassProfile {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The time that the pass took, summed over the threads that ran it.
    pub seconds: f32,
    /// How many avatars went through the pass.
    pub avatars: u32,
    /// The pass's name, such as "animation" or "springs". Later releases may have other passes.
    pub name: [c_char; 20],
}

/// A line for the host to draw.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherDebugLine {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The `AETHER_DEBUG_` that says what the line shows.
    pub kind: u32,
    /// One end, in the world.
    pub start: [f32; 3],
    /// The other end, in the world.
    pub end: [f32; 3],
    /// A colour for the line's kind, in linear RGB.
    pub color: [f32; 3],
}

// SAFETY: `repr(C)` with `struct_size` first. Its numbers and 20 characters leave no padding, and accept any bytes.
unsafe impl Growable for AetherPassProfile {}
// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherDebugLine {}

impl AetherPassProfile {
    fn of(profile: PassProfile) -> Self {
        Self {
            struct_size: 0,
            seconds: profile.seconds,
            avatars: profile.avatars,
            name: char_array(profile.pass.name()),
        }
    }
}

impl AetherDebugLine {
    fn of(line: DebugLine) -> Self {
        Self { struct_size: 0, kind: line.kind as u32, start: line.start, end: line.end, color: line.kind.color() }
    }
}

/// Switches the timing of each update's passes on or off. It costs a few clock readings for each posed avatar.
///
/// - `on`: 0 for off, as at first, or any other value for on.
///
/// Fails: common failures only.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub extern "C" fn aether_world_set_profiling(world: AetherWorld, on: u32) -> AetherStatus {
    boundary(|| {
        world.write(|world| {
            world.set_profiling(on != 0);
            Ok(())
        })
    })
}

/// Gives the cost of each pass of the last update, in the order in which they run. Late updates are not counted.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherPassProfile`, which is empty while profiling is
///   off.
///
/// Fails: common failures only.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_get_profile(
    world: AetherWorld,
    out: *mut AetherPassProfile,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes
        // apart, and that a non-null `count` is writable.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        world.read(|world| out.fill_counted(world.profile().count(), world.profile().map(AetherPassProfile::of)))
    })
}

/// Gives lines that show the avatar's bones, trackers, targets, hit volumes, springs and colliders as of the last
/// update, and the host's colliders.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherDebugLine`.
///
/// Fails: `INVALID_HANDLE` before the avatar's first update.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_debug_lines(
    avatar: AetherAvatar,
    out: *mut AetherDebugLine,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let entry = avatar.get()?;
        let lines = entry.world.read(|world| Ok(world.debug_lines(entry.id)?))?;
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes
        // apart, and that a non-null `count` is writable.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        out.fill(lines.into_iter().map(AetherDebugLine::of))
    })
}
