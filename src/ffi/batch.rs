//! What the calls for many avatars share.

use std::sync::Arc;

use super::boundary::{AetherStatus, Outcome};
use super::handle::{AetherAvatar, AetherWorld};
use super::pointer::{slice, slice_mut};
use crate::AvatarInputs;
use crate::error::ensure;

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
    let set_one = |(avatar, value): (&AetherAvatar, T)| {
        let entry = avatar.get()?;
        ensure!(Arc::ptr_eq(&entry.world, &world), UnknownAvatar, "the avatar belongs to another world");
        entry.link.with_inputs(|inputs| set(inputs, value))?
    };
    // SAFETY: the host gives `count` handles, and room for as many statuses.
    unsafe { each_item(slice(avatars, count)?.iter().zip(values).map(set_one), statuses, count) }
}
