//! Many avatars' results in one call, end to end, as a host uploads them.

use super::batch::each_item;
use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherSnapshot};
use super::pointer::{OutArray, slice, slice_mut};
use super::snapshot::bone_writer;
use super::space::{AetherMatrix, AetherTransform};
use crate::{AvatarState, Transform};

/// The arguments that these calls share, as the host gave them.
struct CrowdRead<T> {
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    out: *mut T,
    capacity: usize,
    starts: *mut usize,
    statuses: *mut AetherStatus,
}

impl<T: Copy> CrowdRead<T> {
    /// `write` is given the array, and the element at which an avatar's `length` elements start.
    unsafe fn run(
        self,
        length: impl Fn(&AvatarState) -> usize,
        write: impl Fn(&AvatarState, &OutArray<T>, usize),
    ) -> Outcome {
        let snapshot = self.snapshot.get()?;
        // SAFETY: the host gives `count` handles, and room for one more start than that.
        let (avatars, starts) = unsafe { (slice(self.avatars, self.count)?, slice_mut(self.starts, self.count + 1)?) };
        let mut total = 0;
        for (avatar, start) in avatars.iter().zip(&mut *starts) {
            *start = total;
            total += avatar.state_in(&snapshot).map_or(0, &length);
        }
        // SAFETY: the host gives null or room for `capacity` elements, and the count goes to the last start.
        let out = unsafe { OutArray::new(self.out, self.capacity, 0, &raw mut starts[self.count]) };
        let has_room = out.prepare(total)?;
        let items = avatars.iter().zip(&*starts).map(|(avatar, &start)| {
            let state = avatar.state_in(&snapshot)?;
            if has_room {
                write(state, &out, start);
            }
            Ok(())
        });
        // SAFETY: the host gives null or room for `count` statuses.
        unsafe { each_item(items, self.statuses, self.count) }
    }
}

/// `aether_snapshot_get_palette` for `count` avatars, as a batch, with the palettes end to end in `out`.
///
/// `starts` is never null, and has room for `count` + 1 numbers: avatar i has the elements from `starts[i]` up to
/// `starts[i + 1]`. One that is not posed, or that fails, has none. A null `out` asks for the starts alone. If the total is
/// over `capacity`, which is `AETHER_STATUS_BUFFER_TOO_SMALL`, `starts` is written and `statuses` is not.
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
    let read = CrowdRead { snapshot, avatars, count, out: out.cast::<[f32; 12]>(), capacity, starts, statuses };
    let length = |state: &AvatarState| state.palette().matrices().len();
    // SAFETY: the header's rules, and a matrix is twelve floats.
    boundary(|| unsafe { read.run(length, |state, out, start| out.set_run(start, state.palette().matrices())) })
}

/// `aether_snapshot_get_morph_weights` for `count` avatars, laid out as `aether_snapshot_get_crowd_palettes` does.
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
    let read = CrowdRead { snapshot, avatars, count, out, capacity, starts, statuses };
    let length = |state: &AvatarState| state.morph_weights().len();
    // SAFETY: the header's rules.
    boundary(|| unsafe { read.run(length, |state, out, start| out.set_run(start, state.morph_weights())) })
}

/// `aether_snapshot_get_bones` for `count` avatars, laid out as `aether_snapshot_get_crowd_palettes` does.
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
    let read = CrowdRead { snapshot, avatars, count, out: out.cast::<Transform>(), capacity, starts, statuses };
    // SAFETY: the header's rules, and the two transforms have one layout.
    boundary(|| unsafe { read.run(AvatarState::bone_count, bone_writer(relative_to)?) })
}
