//! A frame's results: poses, palettes and morph weights.

use super::batch::each_item;
use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::handle::{AetherAvatar, AetherSnapshot, AetherWorld};
use super::lod::permutation_bits;
use super::pointer::{Growable, Out, OutArray, slice};
use super::space::{AetherMatrix, AetherPose, AetherTransform};
use super::table::{Object, release};
use crate::{AvatarState, Transform};

/// What bones are relative to.
pub const AETHER_RELATIVE_TO_ROOT: u32 = 0;
pub const AETHER_RELATIVE_TO_PARENT: u32 = 1;

/// How many avatars ahead a batch asks for results, since a large crowd's are not in the cache.
///
/// cbindgen:ignore
const PREFETCH_DISTANCE: usize = 6;

/// An avatar after an update.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherAvatarState {
    pub struct_size: u32,
    /// Where its root is in the world.
    pub root: AetherPose,
    /// The `AETHER_TIER_` that is showing, or fading in.
    pub tier: u32,
    /// The tier that is fading out. The same as `tier` once the fade is over.
    pub previous_tier: u32,
    /// The weight of `tier`, from 0 to 1.
    pub tier_blend: f32,
    /// The `AETHER_PERMUTATION_` of the shader for each of those two.
    pub permutation: u32,
    pub previous_permutation: u32,
    /// 0 if it was marked unseen. It is then not skinned, and none of its tiers shows.
    pub seen: u32,
    /// 0 for a billboard, a dot or an unseen avatar, which has no bones, palette or weights.
    pub posed: u32,
    /// A box around it, relative to the root.
    pub bounds_min: [f32; 3],
    pub bounds_max: [f32; 3],
    /// The calls of `aether_avatar_set_model` before this update, which tell a render thread which model it has.
    pub model_swaps: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherAvatarState {}

impl AetherAvatarState {
    fn of(state: &AvatarState) -> Self {
        let (root, lod, [bounds_min, bounds_max]) = (state.root(), state.lod(), state.bounds());
        let permutation = permutation_bits(state.permutation(lod.tier));
        let is_fading = lod.previous != lod.tier;
        Self {
            struct_size: 0,
            root: AetherPose { position: root.translation, rotation: root.rotation },
            tier: lod.tier as u32,
            previous_tier: lod.previous as u32,
            tier_blend: lod.blend,
            permutation,
            previous_permutation: if is_fading {
                permutation_bits(state.permutation(lod.previous))
            } else {
                permutation
            },
            seen: state.is_seen().into(),
            posed: state.is_posed().into(),
            bounds_min,
            bounds_max,
            model_swaps: state.identity.model_swaps,
        }
    }
}

/// Writes all of an avatar's bones into a prepared array, from an element on.
pub(super) type BoneWriter = fn(&AvatarState, &OutArray<Transform>, usize);

pub(super) fn bone_writer(relative_to: u32) -> Outcome<BoneWriter> {
    let to_root: BoneWriter = |state, out, start| state.for_each_bone_run(|first, run| out.set_run(start + first, run));
    let to_parent: BoneWriter = |state, out, start| {
        for (bone, local) in state.local_bones().enumerate() {
            out.set(start + bone, local);
        }
    };
    choose(&[to_root, to_parent], relative_to, "AETHER_RELATIVE_TO")
}

/// Takes the results of the world's last update. They stay unchanged until released. This and every call on a
/// snapshot may run on any number of threads, during an update too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_acquire(world: AetherWorld, out: *mut AetherSnapshot) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let out = unsafe { Out::new(out) }?;
        out.write(AetherSnapshot { id: Object::Snapshot(world.get()?.link()?.snapshot()).register() });
        Ok(())
    })
}

/// Gives a snapshot back, which is needed even after its world is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn aether_snapshot_release(snapshot: AetherSnapshot) -> AetherStatus {
    boundary(|| release(snapshot.id, "snapshot"))
}

/// Gives the root, tier and bounds of `count` avatars, as a batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_states(
    snapshot: AetherSnapshot,
    avatars: *const AetherAvatar,
    count: usize,
    out: *mut AetherAvatarState,
    stride: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (snapshot, out) = (snapshot.get()?, OutArray::sized(out, count, stride, std::ptr::null_mut())?);
        out.prepare(count)?;
        let avatars = slice(avatars, count)?;
        let items = avatars.iter().enumerate().map(|(index, avatar)| {
            if let Some(later) = avatars.get(index + PREFETCH_DISTANCE).and_then(|later| snapshot.find_handle(later.id))
            {
                later.prefetch();
            }
            out.set(index, AetherAvatarState::of(avatar.state_in(&snapshot)?));
            Ok(())
        });
        each_item(items, statuses, count)
    })
}

/// Gives a transform for each of the model's bones. `relative_to` is an `AETHER_RELATIVE_TO_`.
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
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out.cast::<Transform>(), capacity, stride, count) };
    snapshot.read(avatar, |state| {
        let write = bone_writer(relative_to)?;
        if out.prepare(state.bone_count())? {
            write(state, &out, 0);
        }
        Ok(())
    })
}

/// Gives a matrix for each of the model's joints, which takes a bind-pose vertex to its place relative to the root.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_palette(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMatrix,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out.cast::<[f32; 12]>(), capacity, stride, count) };
    snapshot.copy_out(avatar, |state| out.copy_from(state.palette().matrices()))
}

/// As `aether_snapshot_get_palette`, with the head and all that hangs from it shrunk away, for the wearer's own view.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_first_person_palette(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut AetherMatrix,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.fill(state.first_person_palette().map(|rows| AetherMatrix { rows })))
}

/// Gives a weight for each of the model's morphs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_morph_weights(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut f32,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.copy_out(avatar, |state| out.copy_from(state.morph_weights()))
}

/// Gives 1 for each of the model's meshes that is on, and 0 for each that is off.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_shown_meshes(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    out: *mut u8,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.fill(state.shown_meshes().iter().map(|&shown| shown.into())))
}
