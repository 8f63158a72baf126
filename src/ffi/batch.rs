//! What the calls for many avatars share.

use std::sync::Arc;

use smallvec::SmallVec;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{slice, slice_mut};
use crate::AvatarInputs;
use crate::error::ensure;

/// How many handles are looked up before any is used, so that their cache misses overlap.
///
/// cbindgen:ignore
const LOOKED_UP_TOGETHER: usize = 16;

/// Runs every item, records its status unless `statuses` is null, and returns the first failure.
pub(super) unsafe fn each_item(
    items: impl Iterator<Item = Outcome>,
    statuses: *mut AetherStatus,
    count: usize,
) -> Outcome {
    // SAFETY: the host gives room for `count` statuses. They are written as integers, since that memory may hold any value.
    let statuses = unsafe { slice_mut(statuses.cast::<i32>(), if statuses.is_null() { 0 } else { count }) }?;
    let mut first = None;
    for (index, outcome) in items.enumerate() {
        if let Some(status) = statuses.get_mut(index) {
            *status = outcome.as_ref().map_or_else(|failure| failure.status, |()| AetherStatus::Ok) as i32;
        }
        if let Err(failure) = outcome {
            first.get_or_insert_with(|| failure.status.because(format_args!("item {index}: {}", failure.message)));
        }
    }
    first.map_or(Ok(()), Err)
}

/// Gives each of `count` avatars of one world its value.
pub(super) unsafe fn set_each<T>(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    values: impl Iterator<Item = T>,
    count: usize,
    statuses: *mut AetherStatus,
    set: impl Fn(&mut AvatarInputs, T) -> Outcome,
) -> Outcome {
    let world = world.get()?;
    world.link()?;
    // SAFETY: the host gives `count` handles.
    let entries = unsafe { slice(avatars, count) }?.chunks(LOOKED_UP_TOGETHER).flat_map(|avatars| {
        let entries: SmallVec<[_; LOOKED_UP_TOGETHER]> = avatars.iter().map(|avatar| avatar.get()).collect();
        entries.iter().flatten().for_each(|entry| entry.link.prefetch());
        entries
    });
    let items = entries.zip(values).map(|(entry, value)| {
        let entry = entry?;
        ensure!(Arc::ptr_eq(&entry.world, &world), UnknownAvatar, "the avatar belongs to another world");
        entry.link.with_inputs(|inputs| set(inputs, value))?
    });
    // SAFETY: the host gives room for `count` statuses.
    unsafe { each_item(items, statuses, count) }
}
