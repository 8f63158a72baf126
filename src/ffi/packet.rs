//! Pose packets.

use libc::c_void;

use super::batch::set_each;
use super::boundary::{AetherStatus, boundary, choose};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{Out, slice, write_bytes};
use crate::error::{ensure, error};
use crate::{AvatarInputs, PacketOptions, PacketQuality};

/// Body and root in 48 bytes, and in 64 with toes. With fingers too, in 96 and in 128.
pub const AETHER_PACKET_QUALITY_LOWEST: u32 = 0;
pub const AETHER_PACKET_QUALITY_LOW: u32 = 1;
pub const AETHER_PACKET_QUALITY_MEDIUM: u32 = 2;
pub const AETHER_PACKET_QUALITY_TOP: u32 = 3;

/// The optional parts of a packet, as bits: about 4 bytes, 3 for each of up to 15 expressions that are on, and 39.
pub const AETHER_PACKET_PART_GAZE: u32 = 1;
pub const AETHER_PACKET_PART_EXPRESSIONS: u32 = 2;
pub const AETHER_PACKET_PART_FACE_TRACKING: u32 = 4;

/// No packet is longer.
pub const AETHER_PACKET_CAPACITY: usize = 256;
const _: () = assert!(AETHER_PACKET_CAPACITY == PacketOptions::MAX_BYTES);

/// A packet as it arrived.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherPacket {
    pub bytes: *const c_void,
    pub size: usize,
}

/// Gives the avatar's pose as of the last update as a packet that stands alone, at an `AETHER_PACKET_QUALITY_` and with any
/// `AETHER_PACKET_PART_` bits. Any humanoid in any space can play it. It is refused for a model that is no humanoid, and
/// for an avatar that the last update did not pose, so pin the tier of one that may be far or unseen.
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
        use PacketQuality::*;
        ensure!(parts < 8, InvalidArgument, "parts is {parts:#x}, which has an unknown bit");
        let [gaze, expressions, face_tracking] =
            [AETHER_PACKET_PART_GAZE, AETHER_PACKET_PART_EXPRESSIONS, AETHER_PACKET_PART_FACE_TRACKING]
                .map(|bit| parts & bit != 0);
        let options = PacketOptions {
            quality: choose(&[Lowest, Low, Medium, Top], quality, "AETHER_PACKET_QUALITY")?,
            gaze,
            expressions,
            face_tracking,
        };
        let mut bytes = [0; AETHER_PACKET_CAPACITY];
        let snapshot = avatar.get()?.world.link()?.snapshot();
        let state = snapshot
            .find_handle(avatar.id)
            .ok_or_else(|| error!(InvalidArgument, "no update has posed the avatar yet"))?;
        let length = state.write_packet(&options, &mut bytes)?;
        // SAFETY: the header's rules.
        unsafe { write_bytes(&bytes[..length], out.cast(), capacity, size) }
    })
}

/// Takes a packet as it arrives, in any order. From the first on, packets set the avatar's root, size and pose. Garbage is
/// `AETHER_STATUS_INVALID_DATA`, and playback goes on without it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_receive_packet(
    avatar: AetherAvatar,
    bytes: *const c_void,
    byte_count: usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let bytes = unsafe { slice(bytes.cast(), byte_count) };
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.receive_packet(bytes?)?)))
}

/// `aether_avatar_receive_packet` for `count` avatars of one world, as a batch. An avatar may be listed more than once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_receive_packets(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    packets: *const AetherPacket,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let receive = |avatar: &mut AvatarInputs, packet: &AetherPacket| {
            Ok(avatar.receive_packet(slice(packet.bytes.cast(), packet.size)?)?)
        };
        set_each(world, avatars, slice(packets, count)?.iter(), count, statuses, receive)
    })
}

/// Gives the seconds for which playback holds the tardiest recent packets: how long to hold the avatar's audio back.
/// It is refused for an avatar that plays none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_packet_delay(avatar: AetherAvatar, seconds: *mut f32) -> AetherStatus {
    boundary(|| {
        let delay = avatar.with_inputs(|avatar| {
            Ok(avatar.packet_delay().ok_or_else(|| error!(InvalidArgument, "the avatar plays no packets"))?)
        })?;
        // SAFETY: the header's rules.
        unsafe { Out::new(seconds) }.map(|out| out.write(delay))
    })
}
