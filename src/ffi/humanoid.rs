//! A humanoid's pose and sockets, free of its rig's axes.

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AetherAvatar, AetherSnapshot};
use super::pointer::{Growable, Out, read_sized, write_defaults};
use super::snapshot::AETHER_RELATIVE_TO_PARENT;
use super::space::AetherTransform;
use crate::error::error;
use crate::{HumanoidPose, Socket};

/// The middle of a palm, which a hand's target moves.
pub const AETHER_SOCKET_LEFT_PALM: u32 = 0;
pub const AETHER_SOCKET_RIGHT_PALM: u32 = 1;
/// The top of the head, for a hat.
pub const AETHER_SOCKET_HEAD: u32 = 2;
/// Straight above the head, upright, and facing as the body does.
pub const AETHER_SOCKET_NAME_TAG: u32 = 3;

/// A pose that fits any humanoid. Every rotation is identity in a T-pose that faces forward with the palms down.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherHumanoidPose {
    pub struct_size: u32,
    /// The `AETHER_RELATIVE_TO_` of the rotations: the parent in a complete humanoid, as in VMC and by default, or the root,
    /// as body tracking gives them.
    pub relative_to: u32,
    /// The hips' joint, relative to the avatar's root. With all zeros it is missing, and the hips stay at rest.
    pub hips: [f32; 3],
    /// A quaternion for each of the 55 human bones, in their order. One that is all zeros, as by default, is missing, and its
    /// bone goes with its parent.
    pub rotations: [f32; 220],
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherHumanoidPose {
    fn defaults() -> Self {
        Self { struct_size: 0, relative_to: AETHER_RELATIVE_TO_PARENT, hips: [0.0; 3], rotations: [0.0; _] }
    }
}

fn is_root(relative_to: u32) -> Outcome<bool> {
    choose(&[true, false], relative_to, "AETHER_RELATIVE_TO")
}

/// Fills in the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_humanoid_pose_default(out: *mut AetherHumanoidPose, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Poses a humanoid, as from VMC or body tracking. Call it again for each new pose. It replaces any clip, graph, base pose or
/// packets, and trackers apply on top.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_set_humanoid_pose(
    avatar: AetherAvatar,
    pose: *const AetherHumanoidPose,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let AetherHumanoidPose { relative_to, hips, rotations, .. } = unsafe { read_sized(pose) }?;
        let pose =
            HumanoidPose { hips, rotations: bytemuck::cast(rotations), is_relative_to_root: is_root(relative_to)? };
        avatar.with_inputs(|inputs| Ok(inputs.set_humanoid_pose(&pose)?))
    })
}

/// Gives an avatar's pose for any other humanoid, with its rotations by an `AETHER_RELATIVE_TO_`. It is refused for an avatar
/// that is not posed, or is no humanoid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_humanoid_pose(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    relative_to: u32,
    out: *mut AetherHumanoidPose,
    size: usize,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        let pose = state.humanoid_pose(is_root(relative_to)?);
        let pose = pose.ok_or_else(|| error!(InvalidArgument, "the avatar is not posed, or is no humanoid"))?;
        let pose = AetherHumanoidPose {
            struct_size: 0,
            relative_to,
            hips: pose.hips,
            rotations: bytemuck::cast(pose.rotations),
        };
        // SAFETY: the header's rules.
        unsafe { Out::sized(out, size) }.map(|out| out.write(pose))
    })
}

/// Gives an `AETHER_SOCKET_` in the world. Its rotation is identity in a T-pose that faces forward with the palms down, and
/// its scale is the factor by which the model is enlarged. The head and the name tag are always there, roughly if the avatar
/// is not posed. A palm is refused unless the avatar is posed and has that hand.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_socket(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    socket: u32,
    out: *mut AetherTransform,
) -> AetherStatus {
    use Socket::*;
    snapshot.read(avatar, |state| {
        let found = state.socket(choose(&[LeftPalm, RightPalm, Head, NameTag], socket, "AETHER_SOCKET")?);
        let found = found.ok_or_else(|| error!(InvalidArgument, "the avatar is not posed, or has no such hand"))?;
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }.map(|out| out.write(bytemuck::cast(found)))
    })
}
