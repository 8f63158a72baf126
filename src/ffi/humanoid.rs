//! Humanoid poses and sockets.
//!
//! Both are independent of a rig's bone axes: on every model, a rotation is identity in a T-pose that faces forward
//! with the palms down.

use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherAvatar, AetherSnapshot};
use super::pointer::{Growable, Out, read_sized, write_defaults};
use super::snapshot::AETHER_RELATIVE_TO_PARENT;
use super::space::AetherTransform;
use crate::error::error;
use crate::{HumanoidPose, Socket};

/// Points on an avatar to attach things to. A palm's socket is in its middle, and is what a hand's target moves.
pub const AETHER_SOCKET_LEFT_PALM: u32 = 0;
pub const AETHER_SOCKET_RIGHT_PALM: u32 = 1;
/// The top of the head, for a hat.
pub const AETHER_SOCKET_HEAD: u32 = 2;
/// A point straight above the head. It stays upright, and faces the way that the body does.
pub const AETHER_SOCKET_NAME_TAG: u32 = 3;

/// A pose that fits any humanoid. Every rotation is identity in a T-pose that faces forward with the palms down.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherHumanoidPose {
    /// The size of this struct in bytes. Default: the `size` given to `aether_humanoid_pose_default`.
    pub struct_size: u32,
    /// The `AETHER_RELATIVE_TO_` of the rotations. A parent is the one that the bone has in a complete humanoid, as in
    /// the VMC protocol. Body tracking gives rotations relative to the root. Default: the parent.
    pub relative_to: u32,
    /// The position of the hips joint, relative to the avatar's root, in world units. It is not scaled to the avatar's
    /// size. All zeros means missing, and leaves the hips at rest. Default: all zeros.
    pub hips: [f32; 3],
    /// A quaternion for each of the 55 human bones, in the order of `AETHER_HUMAN_BONE_`. All zeros means missing, and
    /// makes the bone follow its parent. Default: all zeros.
    pub rotations: [f32; 220],
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherHumanoidPose {
    fn defaults() -> Self {
        Self { struct_size: 0, relative_to: AETHER_RELATIVE_TO_PARENT, hips: [0.0; 3], rotations: [0.0; _] }
    }
}

/// Whether an `AETHER_RELATIVE_TO_` is the root, and not the parent.
fn is_relative_to_root(relative_to: u32) -> Outcome<bool> {
    from_constant(&[true, false], relative_to, "AETHER_RELATIVE_TO")
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherHumanoidPose`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_humanoid_pose_default(out: *mut AetherHumanoidPose, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Poses a humanoid, as from the VMC protocol or body tracking, in place of any clip, graph, base pose or packets.
/// Trackers apply on top. Call it again for each new pose.
///
/// - `pose`: the pose.
///
/// Fails: `INVALID_ARGUMENT` if the model is no humanoid.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_humanoid_pose(
    avatar: AetherAvatar,
    pose: *const AetherHumanoidPose,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `pose` is readable for as many bytes as its `struct_size` says.
        let pose = unsafe { read_sized(pose) }?;
        let pose = HumanoidPose {
            hips: pose.hips,
            rotations: bytemuck::cast(pose.rotations),
            is_relative_to_root: is_relative_to_root(pose.relative_to)?,
        };
        avatar.with_inputs(|inputs| Ok(inputs.set_humanoid_pose(&pose)?))
    })
}

/// Gives the avatar's pose in a form that any other humanoid can take.
///
/// - `relative_to`: the `AETHER_RELATIVE_TO_` in which to give the rotations.
/// - `out`, `size`: receives an `AetherHumanoidPose` of `size` bytes.
///
/// Fails: `INVALID_ARGUMENT` if the avatar is not posed, or is no humanoid.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_humanoid_pose(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    relative_to: u32,
    out: *mut AetherHumanoidPose,
    size: usize,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        let pose = state.humanoid_pose(is_relative_to_root(relative_to)?);
        let pose = pose.ok_or_else(|| error!(InvalidArgument, "the avatar is not posed, or is no humanoid"))?;
        let pose = AetherHumanoidPose {
            struct_size: 0,
            relative_to,
            hips: pose.hips,
            rotations: bytemuck::cast(pose.rotations),
        };
        // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
        unsafe { Out::sized(out, size) }?.write(pose);
        Ok(())
    })
}

/// Gives a socket's transform in the world. Every avatar has the head's and the name tag's, which are estimates if the
/// avatar is not posed.
///
/// - `socket`: an `AETHER_SOCKET_`.
/// - `out`: receives the transform. Its scale is the factor by which the avatar is larger than its model.
///
/// Fails: `INVALID_ARGUMENT` for a palm, if the avatar is not posed or has no such hand.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_socket(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    socket: u32,
    out: *mut AetherTransform,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        let sockets = [Socket::LeftPalm, Socket::RightPalm, Socket::Head, Socket::NameTag];
        let transform = state.socket(from_constant(&sockets, socket, "AETHER_SOCKET")?);
        let transform =
            transform.ok_or_else(|| error!(InvalidArgument, "the avatar is not posed, or has no such hand"))?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        unsafe { Out::new(out) }?.write(bytemuck::cast(transform));
        Ok(())
    })
}
