//! Snapshots: poses, palettes and morph weights.
//!
//! A snapshot holds the results of one update and never changes, so any threads can read it while the world runs the
//! next. Billboards, dots and unseen avatars are not posed: their arrays of bones, matrices, weights and meshes are
//! empty.

use super::batch::run_batch;
use super::boundary::{AetherStatus, Outcome, boundary, from_constant};
use super::handle::{AetherAvatar, AetherSnapshot, AetherWorld};
use super::lod::permutation_bits;
use super::pointer::{Growable, Out, OutArray, slice};
use super::space::{AetherMatrix, AetherPose, AetherTransform};
use super::table::{Object, release};
use crate::{AvatarState, Transform};

/// What a bone's transform is relative to: the avatar's root, or the bone's parent.
pub const AETHER_RELATIVE_TO_ROOT: u32 = 0;
pub const AETHER_RELATIVE_TO_PARENT: u32 = 1;

/// How many avatars ahead a batch prefetches results, since those of a large crowd are not in the cache.
///
/// cbindgen:ignore
const PREFETCH_DISTANCE: usize = 6;

/// An avatar's position, level of detail and bounds after an update.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherAvatarState {
    /// How many bytes of this struct the library wrote.
    pub struct_size: u32,
    /// The root's pose in the world.
    pub root: AetherPose,
    /// The `AETHER_TIER_` that is showing, or fading in.
    pub tier: u32,
    /// The tier that is fading out. It equals `tier` once the fade is over.
    pub previous_tier: u32,
    /// The weight of `tier` in the fade, from 0 to 1.
    pub tier_blend: f32,
    /// The `AETHER_PERMUTATION_` bits of the shader that draws `tier`.
    pub permutation: u32,
    /// The permutation of the shader that draws `previous_tier`.
    pub previous_permutation: u32,
    /// 0 if `aether_world_set_seen` marked the avatar unseen, and otherwise 1. An unseen avatar is not skinned, and
    /// none of its tiers shows.
    pub seen: u32,
    /// 1 if the avatar has bones, a palette and weights. 0 for a billboard, a dot, or an unseen avatar whose tier is
    /// not pinned.
    pub posed: u32,
    /// The minimum corner of a box around the avatar, relative to the root, in world units.
    pub bounds_min: [f32; 3],
    /// The maximum corner of that box.
    pub bounds_max: [f32; 3],
    /// How many times `aether_avatar_set_model` had changed the model before this update. It tells a render thread
    /// which model the results are for.
    pub model_swaps: u32,
}

// SAFETY: `repr(C)` with `struct_size` first. It has only 32-bit numbers, which leave no padding and accept any bytes.
unsafe impl Growable for AetherAvatarState {}

impl AetherAvatarState {
    fn of(state: &AvatarState) -> Self {
        let root = state.root();
        let lod = state.lod();
        let [bounds_min, bounds_max] = state.bounds();
        let permutation = permutation_bits(state.permutation(lod.tier));
        let is_fading = lod.previous != lod.tier;
        let previous_permutation =
            if is_fading { permutation_bits(state.permutation(lod.previous)) } else { permutation };
        Self {
            struct_size: 0,
            root: AetherPose { position: root.translation, rotation: root.rotation },
            tier: lod.tier as u32,
            previous_tier: lod.previous as u32,
            tier_blend: lod.blend,
            permutation,
            previous_permutation,
            seen: state.is_seen().into(),
            posed: state.is_posed().into(),
            bounds_min,
            bounds_max,
            model_swaps: state.identity.model_swaps,
        }
    }
}

/// Writes all of an avatar's bones into a prepared array, starting at the given index.
pub(super) type BoneWriter = fn(&AvatarState, &OutArray<Transform>, usize);

/// Returns the writer for an `AETHER_RELATIVE_TO_`.
pub(super) fn bone_writer(relative_to: u32) -> Outcome<BoneWriter> {
    let writers: [BoneWriter; 2] = [write_bones_relative_to_root, write_bones_relative_to_parent];
    from_constant(&writers, relative_to, "AETHER_RELATIVE_TO")
}

fn write_bones_relative_to_root(state: &AvatarState, out: &OutArray<Transform>, start: usize) {
    state.for_each_bone_run(|first_bone, run| out.set_run(start + first_bone, run));
}

fn write_bones_relative_to_parent(state: &AvatarState, out: &OutArray<Transform>, start: usize) {
    for (bone, local) in state.local_bones().enumerate() {
        out.set(start + bone, local);
    }
}

/// Acquires the results of the world's last update or late update. During an update, those are the results of the one
/// before. Holding more than two snapshots at once makes updates allocate.
///
/// - `out`: receives the snapshot, which must be released.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_acquire(world: AetherWorld, out: *mut AetherSnapshot) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises that a non-null `out` is writable.
        let out = unsafe { Out::new(out) }?;
        let snapshot = world.get()?.link()?.snapshot();
        out.write(AetherSnapshot { id: Object::Snapshot(snapshot).register() });
        Ok(())
    })
}

/// Releases a snapshot. That is needed even after its world has been destroyed.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub extern "C" fn aether_snapshot_release(snapshot: AetherSnapshot) -> AetherStatus {
    boundary(|| release(snapshot.id, "snapshot"))
}

/// Gives the root, tier and bounds of many avatars, as a batch.
///
/// - `avatars`, `count`: the avatars to read.
/// - `out`, `stride`: receives `count` of `AetherAvatarState`, `stride` bytes apart. The element of an avatar that
///   fails is left as it was.
/// - `statuses`: receives `count` statuses. May be null.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_states(
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    out: *mut AetherAvatarState,
    stride: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    boundary(|| {
        let snapshot = snapshot.get()?;
        // SAFETY: the caller promises that a non-null `out` has room for `count` elements that are `stride` bytes
        // apart.
        let out = unsafe { OutArray::sized(out, count, stride, std::ptr::null_mut()) }?;
        // With no count to write, this refuses a null `out` unless there are no avatars.
        out.prepare(count)?;
        // SAFETY: the caller promises that a non-null `avatars` points to `count` handles.
        let avatars = unsafe { slice(avatars, count) }?;
        let items = avatars.iter().enumerate().map(|(index, avatar)| {
            if let Some(upcoming) = avatars.get(index + PREFETCH_DISTANCE)
                && let Some(state) = snapshot.find_handle(upcoming.id)
            {
                state.prefetch();
            }
            out.set(index, AetherAvatarState::of(avatar.state_in(&snapshot)?));
            Ok(())
        });
        // SAFETY: the caller promises that a non-null `statuses` has room for `count` statuses.
        unsafe { run_batch(items, statuses, count) }
    })
}

/// Gives the transform of each of the model's bones.
///
/// - `relative_to`: an `AETHER_RELATIVE_TO_`.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherTransform`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_bones(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    relative_to: u32,
    out: *mut AetherTransform,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable. `AetherTransform` and `Transform` have the same layout.
    let out = unsafe { OutArray::new(out.cast::<Transform>(), capacity, stride, count) };
    snapshot.read(avatar, |state| {
        let write = bone_writer(relative_to)?;
        if out.prepare(state.bone_count())? {
            write(state, &out, 0);
        }
        Ok(())
    })
}

/// Gives the skinning matrix of each of the model's joints. A matrix takes a bind-pose vertex to its posed position,
/// relative to the avatar's root.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMatrix`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_palette(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMatrix,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable. An `AetherMatrix` is twelve floats.
    let out = unsafe { OutArray::new(out.cast::<[f32; 12]>(), capacity, stride, count) };
    snapshot.copy_out(avatar, |state| out.copy_from(state.palette().matrices()))
}

/// Gives the matrices of `aether_snapshot_get_palette` with the head and its descendants shrunk to a point, for the
/// camera of the avatar's own user.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherMatrix`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_first_person_palette(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMatrix,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.fill(state.first_person_palette().map(|rows| AetherMatrix { rows })))
}

/// Gives the final weight of each of the model's morphs.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of floats.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_morph_weights(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut f32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.copy_out(avatar, |state| out.copy_from(state.morph_weights()))
}

/// Says which of the model's meshes are shown.
///
/// - `out`, `capacity`, `stride`, `count`: an output array with a byte for each mesh: 1 if it is shown, and 0 if
///   hidden.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_shown_meshes(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut u8,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `capacity` elements that are `stride` bytes apart,
    // and that a non-null `count` is writable.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.fill(state.shown_meshes().iter().map(|&shown| shown.into())))
}
