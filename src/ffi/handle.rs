//! Typed, generational handles, and indices.

use super::boundary::Outcome;
use crate::error::ensure;

/// A loaded avatar file. It never changes, and any threads and worlds may share it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherModel {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// Avatars that are updated together.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherWorld {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// An instance of a model in a world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherAvatar {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// States, transitions and clips. It never changes, and any avatars may share it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherGraph {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// Work that a world has to share out.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherJobs {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// It skins snapshots into the host's GPU buffers. One thread may use it at a time.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinner {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// The results of one update of a world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSnapshot {
    /// Opaque. Zero is null.
    pub id: u64,
}

/// An index that names nothing.
pub const AETHER_NONE: u32 = 0xffff_ffff;

pub(super) fn index_or_none(index: Option<impl TryInto<u32>>) -> u32 {
    index.and_then(|index| index.try_into().ok()).unwrap_or(AETHER_NONE)
}

pub(super) fn optional_index(index: u32) -> Option<u32> {
    (index != AETHER_NONE).then_some(index)
}

/// `items[index]`, for an index from the host.
pub(super) fn indexed<'a, T>(items: &'a [T], index: u32, what: &str) -> Outcome<&'a T> {
    ensure!(
        (index as usize) < items.len(),
        InvalidArgument,
        "there is no {what} {index}: the model has {}",
        items.len()
    );
    Ok(&items[index as usize])
}
