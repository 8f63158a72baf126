//! Setting many avatars' inputs at once.

use super::batch::set_each;
use super::boundary::{AetherStatus, Outcome, boundary};
use super::face::AetherVisemes;
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{read_strided, slice};
use super::space::AetherPose;
use super::tracking::AetherTrackingFrame;
use crate::{AvatarInputs, VisemeWeights};

/// `aether_avatar_set_root` for `count` avatars of one world.
///
/// Like every batch, it does all the items that it can, gives each a status unless `statuses` is null, and returns
/// the first failure. If the world or an array is refused, no item is done and no status is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_roots(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    roots: *const AetherPose,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |avatar: &mut AvatarInputs, root: &AetherPose| Ok(avatar.set_root(root.position, root.rotation)?);
    // SAFETY: the header's rules.
    boundary(|| unsafe { set_each(world, avatars, slice(roots, count)?.iter(), count, statuses, set) })
}

/// `aether_avatar_move_root` for `count` avatars of one world, as a batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_move_roots(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    roots: *const AetherPose,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |avatar: &mut AvatarInputs, root: &AetherPose| Ok(avatar.move_root(root.position, root.rotation)?);
    // SAFETY: the header's rules.
    boundary(|| unsafe { set_each(world, avatars, slice(roots, count)?.iter(), count, statuses, set) })
}

/// Says of `count` avatars, as a batch, whether any camera sees them. One with a 0 keeps its tier and its place, but is
/// not skinned, and unless its tier is pinned, not posed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_seen(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    seen: *const u8,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |avatar: &mut AvatarInputs, &seen: &u8| {
        avatar.set_seen(seen != 0);
        Ok(())
    };
    // SAFETY: the header's rules.
    boundary(|| unsafe { set_each(world, avatars, slice(seen, count)?.iter(), count, statuses, set) })
}

/// `aether_avatar_set_tracking` for `count` avatars of one world, as a batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_tracking(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    frames: *const AetherTrackingFrame,
    count: usize,
    stride: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |avatar: &mut AvatarInputs, frame: Outcome<AetherTrackingFrame>| {
        frame?.frame().map(|frame| avatar.set_tracking(&frame))
    };
    // SAFETY: the header's rules.
    boundary(|| unsafe { set_each(world, avatars, read_strided(frames, count, stride)?, count, statuses, set) })
}

/// `aether_avatar_set_visemes` for `count` avatars of one world, as a batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_set_visemes(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    visemes: *const AetherVisemes,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let set = |avatar: &mut AvatarInputs, visemes: &AetherVisemes| {
        avatar.set_visemes(&VisemeWeights(visemes.weights));
        Ok(())
    };
    // SAFETY: the header's rules.
    boundary(|| unsafe { set_each(world, avatars, slice(visemes, count)?.iter(), count, statuses, set) })
}
