//! Reading a crowd's results.
//!
//! These batches pack many avatars' results end to end in one buffer, ready for one upload. Avatar i has the elements
//! from `starts[i]` up to `starts[i + 1]`, so `starts[count]` is the total. An avatar that is not posed, or that fails,
//! has no elements. If the buffer is too small, `starts` is written and `statuses` is not.

use super::batch::run_batch;
use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherSnapshot};
use super::pointer::{OutArray, slice, slice_mut};
use super::snapshot::bone_writer;
use super::space::{AetherMatrix, AetherTransform};
use crate::{AvatarState, Transform};

/// The arguments that the calls in this file share, as the host gave them.
struct CrowdQuery<T> {
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    out: *mut T,
    capacity: usize,
    starts: *mut usize,
    statuses: *mut AetherStatus,
}

impl<T: Copy> CrowdQuery<T> {
    /// Fills `starts` from each avatar's `element_count`. Then, if there is a buffer, calls `write` for each avatar
    /// with the buffer and the index of the avatar's first element.
    ///
    /// # Safety
    /// Each pointer is null or valid: `avatars` for `count` handles, `out` for `capacity` elements, `starts` for
    /// `count + 1` numbers, and `statuses` for `count` statuses.
    unsafe fn run(
        self,
        element_count: impl Fn(&AvatarState) -> usize,
        write: impl Fn(&AvatarState, &OutArray<T>, usize),
    ) -> Outcome {
        let snapshot = self.snapshot.get()?;
        // SAFETY: the caller promises that a non-null `avatars` points to `count` handles.
        let avatars = unsafe { slice(self.avatars, self.count) }?;
        // SAFETY: the caller promises that a non-null `starts` has room for `count + 1` numbers.
        let starts = unsafe { slice_mut(self.starts, self.count + 1) }?;
        let mut total = 0;
        for (avatar, start) in avatars.iter().zip(&mut *starts) {
            *start = total;
            total += avatar.state_in(&snapshot).map_or(0, &element_count);
        }
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` packed elements. The array's count
        // is the last of `starts`, where `prepare` writes the total.
        let out = unsafe { OutArray::new(self.out, self.capacity, 0, &raw mut starts[self.count]) };
        let has_buffer = out.prepare(total)?;
        let items = avatars.iter().zip(&*starts).map(|(avatar, &start)| {
            let state = avatar.state_in(&snapshot)?;
            if has_buffer {
                write(state, &out, start);
            }
            Ok(())
        });
        // SAFETY: the caller promises that a non-null `statuses` has room for `count` statuses.
        unsafe { run_batch(items, self.statuses, self.count) }
    }
}

/// Does `aether_snapshot_get_palette` for many avatars, as a batch, and packs the palettes end to end.
///
/// - `avatars`, `count`: the avatars to read.
/// - `out`, `capacity`: a packed buffer of `capacity` matrices. With a null `out`, no matrix is written.
/// - `starts`: receives `count` + 1 indices into `out`. Never null.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_crowd_palettes(
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    out: *mut AetherMatrix,
    capacity: usize,
    starts: *mut usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let query = CrowdQuery { snapshot, avatars, count, out: out.cast::<[f32; 12]>(), capacity, starts, statuses };
    let matrix_count = |state: &AvatarState| state.palette().matrices().len();
    let write = |state: &AvatarState, out: &OutArray<_>, start| out.set_run(start, state.palette().matrices());
    // SAFETY: the caller promises that `avatars`, `out`, `starts` and `statuses` have the documented lengths. An
    // `AetherMatrix` is twelve floats.
    boundary(|| unsafe { query.run(matrix_count, write) })
}

/// Does `aether_snapshot_get_morph_weights` for many avatars, as a batch, and packs the weights end to end.
///
/// - `avatars`, `count`: the avatars to read.
/// - `out`, `capacity`: a packed buffer of `capacity` floats. With a null `out`, no weight is written.
/// - `starts`: receives `count` + 1 indices into `out`. Never null.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_crowd_morph_weights(
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    out: *mut f32,
    capacity: usize,
    starts: *mut usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let query = CrowdQuery { snapshot, avatars, count, out, capacity, starts, statuses };
    let weight_count = |state: &AvatarState| state.morph_weights().len();
    let write = |state: &AvatarState, out: &OutArray<_>, start| out.set_run(start, state.morph_weights());
    // SAFETY: the caller promises that `avatars`, `out`, `starts` and `statuses` have the documented lengths.
    boundary(|| unsafe { query.run(weight_count, write) })
}

/// Does `aether_snapshot_get_bones` for many avatars, as a batch, and packs the bones end to end.
///
/// - `avatars`, `count`: the avatars to read.
/// - `relative_to`: an `AETHER_RELATIVE_TO_`.
/// - `out`, `capacity`: a packed buffer of `capacity` transforms. With a null `out`, no bone is written.
/// - `starts`: receives `count` + 1 indices into `out`. Never null.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_crowd_bones(
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    relative_to: u32,
    out: *mut AetherTransform,
    capacity: usize,
    starts: *mut usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    let query = CrowdQuery { snapshot, avatars, count, out: out.cast::<Transform>(), capacity, starts, statuses };
    boundary(|| {
        let write = bone_writer(relative_to)?;
        // SAFETY: the caller promises that `avatars`, `out`, `starts` and `statuses` have the documented lengths.
        // `AetherTransform` and `Transform` have the same layout.
        unsafe { query.run(AvatarState::bone_count, write) }
    })
}
