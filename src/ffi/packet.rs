//! Replicating poses.
//!
//! A pose travels as a packet that needs no other packet, so the host's transport may lose, repeat and reorder them.
//! Write one 10 to 30 times a second. An avatar that receives packets is a remote copy of their sender, and
//! interpolates between them.

use libc::c_void;

use super::batch::set_each;
use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{Out, slice, write_bytes};
use crate::error::{ensure, error};
use crate::{AvatarInputs, PacketOptions, PacketQuality};

/// How many bytes a packet spends on the pose. Optional parts, vehicles, seats and targets add to that. The lowest
/// quality has the root and the body in up to 48 bytes.
pub const AETHER_PACKET_QUALITY_LOWEST: u32 = 0;
/// Adds the toes, in up to 64 bytes.
pub const AETHER_PACKET_QUALITY_LOW: u32 = 1;
/// Adds the fingers, in up to 96 bytes.
pub const AETHER_PACKET_QUALITY_MEDIUM: u32 = 2;
/// The same bones as medium, more exactly, in up to 128 bytes.
pub const AETHER_PACKET_QUALITY_TOP: u32 = 3;

/// The optional parts of a packet, as bits. The gaze takes about 4 bytes.
pub const AETHER_PACKET_PART_GAZE: u32 = 1;
/// Up to 15 active expressions, at 3 bytes each.
pub const AETHER_PACKET_PART_EXPRESSIONS: u32 = 2;
/// ARKit's 52 weights, in 39 bytes.
pub const AETHER_PACKET_PART_FACE_TRACKING: u32 = 4;

/// The bytes that hold any packet.
pub const AETHER_PACKET_CAPACITY: usize = 256;
const _: () = assert!(AETHER_PACKET_CAPACITY == PacketOptions::MAX_BYTES);

/// A received packet, for `aether_world_receive_packets`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherPacket {
    /// The packet's bytes.
    pub bytes: *const c_void,
    /// How many bytes there are.
    pub size: usize,
}

/// Converts an `AETHER_PACKET_QUALITY_` and `AETHER_PACKET_PART_` bits.
fn packet_options(quality: u32, parts: u32) -> Outcome<PacketOptions> {
    let known_parts = AETHER_PACKET_PART_GAZE | AETHER_PACKET_PART_EXPRESSIONS | AETHER_PACKET_PART_FACE_TRACKING;
    ensure!(parts & !known_parts == 0, InvalidArgument, "parts is {parts:#x}, which has an unknown bit");
    let qualities = [PacketQuality::Lowest, PacketQuality::Low, PacketQuality::Medium, PacketQuality::Top];
    Ok(PacketOptions {
        quality: from_constant(&qualities, quality, "AETHER_PACKET_QUALITY")?,
        gaze: parts & AETHER_PACKET_PART_GAZE != 0,
        expressions: parts & AETHER_PACKET_PART_EXPRESSIONS != 0,
        face_tracking: parts & AETHER_PACKET_PART_FACE_TRACKING != 0,
    })
}

/// Writes the avatar's pose in the latest snapshot as a packet, which any humanoid in any space can play. Pin the tier
/// of a sender that may be far away or unseen, so that it is always posed.
///
/// - `quality`: an `AETHER_PACKET_QUALITY_`.
/// - `parts`: any `AETHER_PACKET_PART_` bits, or 0.
/// - `out`, `capacity`, `size`: a buffer of `capacity` bytes, and the packet's size. `AETHER_PACKET_CAPACITY` is always
///   enough. With a null `out`, only the size is written.
///
/// Fails: `INVALID_ARGUMENT` if the model is no humanoid, or the last update did not pose the avatar.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_write_packet(
    avatar: AetherAvatar,
    quality: u32,
    parts: u32,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let options = packet_options(quality, parts)?;
        let snapshot = avatar.get()?.world.link()?.snapshot();
        let state = snapshot
            .find_handle(avatar.id)
            .ok_or_else(|| error!(InvalidArgument, "no update has posed the avatar yet"))?;
        let mut bytes = [0; AETHER_PACKET_CAPACITY];
        let length = state.write_packet(&options, &mut bytes)?;
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` bytes, and that a non-null `size`
        // is writable.
        unsafe { write_bytes(&bytes[..length], out.cast(), capacity, size) }
    })
}

/// Queues a packet for playback. Pass packets as they arrive, in any order. From the first one on, packets replace the
/// avatar's source of animation, and set its root, size and pose.
///
/// - `bytes`, `byte_count`: a packet from `aether_avatar_write_packet`.
///
/// Fails: `INVALID_DATA` if the bytes are damaged or are no packet; `UNSUPPORTED` if they are of a later version.
/// Playback goes on without the packet.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_receive_packet(
    avatar: AetherAvatar,
    bytes: *const c_void,
    byte_count: usize,
) -> AetherStatus {
    boundary(|| {
        avatar.with_inputs(|inputs| {
            // SAFETY: the caller promises that a non-null `bytes` points to `byte_count` bytes.
            let packet = unsafe { slice(bytes.cast::<u8>(), byte_count) }?;
            Ok(inputs.receive_packet(packet)?)
        })
    })
}

/// Does `aether_avatar_receive_packet` for many avatars, as a batch.
///
/// - `avatars`, `packets`, `count`: `count` avatars of this world, and a packet for each. An avatar may be listed more
///   than once.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: `INVALID_DATA` or `UNSUPPORTED` for an item, as `aether_avatar_receive_packet` does.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_receive_packets(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    packets: *const AetherPacket,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let receive = |inputs: &mut AvatarInputs, packet: &AetherPacket| {
        // SAFETY: the caller promises that each packet's `bytes` is null or points to `size` bytes.
        let bytes = unsafe { slice(packet.bytes.cast::<u8>(), packet.size) }?;
        Ok(inputs.receive_packet(bytes)?)
    };
    boundary(|| {
        // SAFETY: the caller promises that a non-null `packets` points to `count` packets.
        let packets = unsafe { slice(packets, count) }?;
        // SAFETY: the caller promises that `avatars` holds `count` handles, and that a non-null `statuses` has room for
        // `count` statuses.
        unsafe { set_each(world, avatars, packets.iter(), count, statuses, receive) }
    })
}

/// Gives how long the slowest recent packets wait in the jitter buffer before they play. Delay the avatar's audio by as
/// much, to keep it in step with the pose.
///
/// - `seconds`: receives the delay.
///
/// Fails: `INVALID_ARGUMENT` if the avatar plays no packets.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_packet_delay(avatar: AetherAvatar, seconds: *mut f32) -> AetherStatus {
    boundary(|| {
        let delay = avatar.with_inputs(|inputs| {
            Ok(inputs.packet_delay().ok_or_else(|| error!(InvalidArgument, "the avatar plays no packets"))?)
        })?;
        // SAFETY: the caller promises that a non-null `seconds` is writable.
        unsafe { Out::new(seconds) }?.write(delay);
        Ok(())
    })
}
