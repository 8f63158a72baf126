//! Handles and indices.
//!
//! A handle names an object that the library owns. Pass it by value, from any thread. A null, stale or wrong-kind
//! handle fails with `AETHER_STATUS_INVALID_HANDLE`. The parts of a model, such as its bones and meshes, have indices
//! instead.

use super::boundary::Outcome;
use crate::error::ensure;

/// A handle to a loaded avatar file. A model never changes, and any threads and worlds may share it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherModel {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// A handle to a world: a set of avatars that are updated together.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWorld {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// A handle to an avatar: an instance of a model in a world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherAvatar {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// A handle to an animation graph of states, transitions and clips. A graph never changes, and avatars may share it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGraph {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// A handle to work that a world hands to the host's job dispatcher.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherJobs {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// A handle to a skinner, which skins the avatars of a snapshot into the host's GPU buffers.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinner {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// A handle to a snapshot: the results of one update of a world, which never change.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSnapshot {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// The index that means "none".
pub const AETHER_NONE: u32 = 0xffff_ffff;

/// Converts an optional index for the host.
pub(super) fn index_or_none(index: Option<impl TryInto<u32>>) -> u32 {
    index.and_then(|index| index.try_into().ok()).unwrap_or(AETHER_NONE)
}

/// Converts an index from the host that may be `AETHER_NONE`.
pub(super) fn optional_index(index: u32) -> Option<u32> {
    (index != AETHER_NONE).then_some(index)
}

/// Looks up an index from the host in one of a model's lists. `what` names an item in the failure.
pub(super) fn item_at<'a, T>(items: &'a [T], index: u32, what: &str) -> Outcome<&'a T> {
    ensure!(
        (index as usize) < items.len(),
        InvalidArgument,
        "there is no {what} {index}: the model has {}",
        items.len()
    );
    Ok(&items[index as usize])
}
