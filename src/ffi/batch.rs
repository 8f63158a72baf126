//! The loops that the batch calls share.
//!
//! A batch does every item that it can, records a status for each, and returns the first failure.

use std::sync::Arc;

use smallvec::SmallVec;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{slice, slice_mut};
use crate::AvatarInputs;
use crate::error::ensure;

/// How many handles are looked up, and their inputs prefetched, before any is used, so that their cache misses overlap.
///
/// cbindgen:ignore
const PREFETCH_GROUP_SIZE: usize = 16;

/// Drives `items` to its end, and records each outcome's status unless `statuses` is null. Returns the first failure,
/// with the item's index in its message.
///
/// # Safety
/// `statuses` is null or has room for `count` statuses.
pub(super) unsafe fn run_batch(
    items: impl Iterator<Item = Outcome>,
    statuses: *mut AetherStatus,
    count: usize,
) -> Outcome {
    let status_count = if statuses.is_null() { 0 } else { count };
    // SAFETY: the caller promises that a non-null `statuses` has room for `count` statuses. They are borrowed as
    // integers, since the memory may hold values that are no `AetherStatus`.
    let statuses = unsafe { slice_mut(statuses.cast::<i32>(), status_count) }?;
    let mut first_failure = None;
    for (index, outcome) in items.enumerate() {
        if let Some(status) = statuses.get_mut(index) {
            *status = match &outcome {
                Ok(()) => AetherStatus::Ok as i32,
                Err(failure) => failure.status as i32,
            };
        }
        if let Err(failure) = outcome
            && first_failure.is_none()
        {
            first_failure = Some(failure.status.because(format_args!("item {index}: {}", failure.message)));
        }
    }
    first_failure.map_or(Ok(()), Err)
}

/// Calls `set` with the inputs of each of `count` avatars of one world, and with that avatar's item of `values`.
///
/// # Safety
/// `avatars` is null or holds `count` handles, and `statuses` is null or has room for `count` statuses.
pub(super) unsafe fn set_each<T>(
    world: AetherWorld,
    avatars: *const AetherAvatar,
    values: impl Iterator<Item = T>,
    count: usize,
    statuses: *mut AetherStatus,
    set: impl Fn(&mut AvatarInputs, T) -> Outcome,
) -> Outcome {
    let world = world.get()?;
    // A poisoned world fails the whole batch.
    world.link()?;
    // SAFETY: the caller promises that a non-null `avatars` points to `count` handles.
    let avatars = unsafe { slice(avatars, count) }?;
    let entries = avatars.chunks(PREFETCH_GROUP_SIZE).flat_map(|group| {
        let entries: SmallVec<[_; PREFETCH_GROUP_SIZE]> = group.iter().map(|avatar| avatar.get()).collect();
        for entry in entries.iter().flatten() {
            entry.link.prefetch();
        }
        entries
    });
    let items = entries.zip(values).map(|(entry, value)| {
        let entry = entry?;
        ensure!(Arc::ptr_eq(&entry.world, &world), UnknownAvatar, "the avatar belongs to another world");
        entry.link.with_inputs(|inputs| set(inputs, value))?
    });
    // SAFETY: the caller promises that a non-null `statuses` has room for `count` statuses.
    unsafe { run_batch(items, statuses, count) }
}
