//! Setting a crowd's inputs.
//!
//! These calls are batches over avatars of one world. A batch does every item that it can, gives each a status, and
//! returns the first failure. If the world or a whole array is refused, no item is done and no status is written.

use super::batch::set_each;
use super::boundary::{AetherStatus, Outcome, boundary};
use super::face::AetherVisemes;
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{read_strided, slice};
use super::space::AetherPose;
use super::tracking::AetherTrackingFrame;
use crate::{AvatarInputs, VisemeWeights};

/// Does `aether_avatar_set_root` for many avatars, as a batch.
///
/// - `avatars`, `roots`, `count`: `count` avatars of this world, and a root for each.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: `INVALID_ARGUMENT` for an item whose rotation is zero.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_roots(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    roots: *const AetherPose,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |inputs: &mut AvatarInputs, root: &AetherPose| Ok(inputs.set_root(root.position, root.rotation)?);
    boundary(|| {
        // SAFETY: the caller promises that a non-null `roots` points to `count` poses.
        let roots = unsafe { slice(roots, count) }?;
        // SAFETY: the caller promises that `avatars` holds `count` handles, and that a non-null `statuses` has room for
        // `count` statuses.
        unsafe { set_each(world, avatars, roots.iter(), count, statuses, set) }
    })
}

/// Does `aether_avatar_move_root` for many avatars, as a batch.
///
/// - `avatars`, `roots`, `count`: `count` avatars of this world, and a root for each.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: `INVALID_ARGUMENT` for an item whose rotation is zero.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_move_roots(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    roots: *const AetherPose,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |inputs: &mut AvatarInputs, root: &AetherPose| Ok(inputs.move_root(root.position, root.rotation)?);
    boundary(|| {
        // SAFETY: the caller promises that a non-null `roots` points to `count` poses.
        let roots = unsafe { slice(roots, count) }?;
        // SAFETY: the caller promises that `avatars` holds `count` handles, and that a non-null `statuses` has room for
        // `count` statuses.
        unsafe { set_each(world, avatars, roots.iter(), count, statuses, set) }
    })
}

/// Does `aether_avatar_set_tracking` for many avatars, as a batch.
///
/// - `avatars`, `frames`, `count`: `count` avatars of this world, and a frame of trackers for each.
/// - `stride`: the bytes from one frame to the next, at least each frame's `struct_size`.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_tracking(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    frames: *const AetherTrackingFrame,
    count: usize,
    stride: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |inputs: &mut AvatarInputs, frame: Outcome<AetherTrackingFrame>| {
        inputs.set_tracking(&frame?.present_trackers()?);
        Ok(())
    };
    boundary(|| {
        // SAFETY: the caller promises that a non-null `frames` points to `count` frames that are `stride` bytes apart.
        let frames = unsafe { read_strided(frames, count, stride) }?;
        // SAFETY: the caller promises that `avatars` holds `count` handles, and that a non-null `statuses` has room for
        // `count` statuses.
        unsafe { set_each(world, avatars, frames, count, statuses, set) }
    })
}

/// Does `aether_avatar_set_visemes` for many avatars, as a batch.
///
/// - `avatars`, `visemes`, `count`: `count` avatars of this world, and the weights for each.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_visemes(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    visemes: *const AetherVisemes,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |inputs: &mut AvatarInputs, visemes: &AetherVisemes| {
        inputs.set_visemes(&VisemeWeights(visemes.weights));
        Ok(())
    };
    boundary(|| {
        // SAFETY: the caller promises that a non-null `visemes` points to `count` sets of weights.
        let visemes = unsafe { slice(visemes, count) }?;
        // SAFETY: the caller promises that `avatars` holds `count` handles, and that a non-null `statuses` has room for
        // `count` statuses.
        unsafe { set_each(world, avatars, visemes.iter(), count, statuses, set) }
    })
}

/// Passes on the host's culling, as a batch. An unseen avatar keeps its tier and its position. It is not skinned, and
/// unless its tier is pinned, it is not posed. At first, every avatar is seen.
///
/// - `avatars`, `seen`, `count`: `count` avatars of this world, and a byte for each, which is 0 if no camera sees it.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_seen(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    seen: *const u8,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |inputs: &mut AvatarInputs, &seen: &u8| {
        inputs.set_seen(seen != 0);
        Ok(())
    };
    boundary(|| {
        // SAFETY: the caller promises that a non-null `seen` points to `count` bytes.
        let seen = unsafe { slice(seen, count) }?;
        // SAFETY: the caller promises that `avatars` holds `count` handles, and that a non-null `statuses` has room for
        // `count` statuses.
        unsafe { set_each(world, avatars, seen.iter(), count, statuses, set) }
    })
}
