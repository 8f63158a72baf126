//! A frame's results: poses, palettes, morph weights and vertices.

use std::collections::HashMap;
use std::sync::Arc;

use libc::c_void;

use super::boundary::{AetherStatus, Outcome, boundary, choose};
use super::crowd::each_item;
use super::handle::{AetherAvatar, AetherSnapshot, AetherWorld, Object, release};
use super::pointer::{Growable, Out, OutArray, read_or_default, report, slice, slice_mut, write_defaults};
use super::space::{AetherMatrix, AetherPose, AetherTransform};
use crate::{AvatarId, AvatarState, Snapshot, Transform, VertexAttribute, VertexLayout};

/// What bones are relative to.
pub const AETHER_RELATIVE_TO_ROOT: u32 = 0;
pub const AETHER_RELATIVE_TO_PARENT: u32 = 1;

/// A vertex in the default layout, relative to the avatar's root.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinnedVertex {
    pub position: [f32; 3],
    /// Of unit length.
    pub normal: [f32; 3],
    /// Of unit length. The bitangent is cross(normal, tangent.xyz) * tangent.w.
    pub tangent: [f32; 4],
}

const _: () = assert!(size_of::<AetherSkinnedVertex>() == size_of::<crate::SkinnedVertex>());

/// Where the first vertex's floats go in a host's buffer, and how far on the next vertex's go, in bytes. A stride of
/// 0 leaves an attribute out. Other bytes are left as they are. The default, `AetherSkinnedVertex`'s, is the fastest.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVertexLayout {
    pub struct_size: u32,
    pub position_offset: u32,
    pub position_stride: u32,
    pub normal_offset: u32,
    pub normal_stride: u32,
    pub tangent_offset: u32,
    pub tangent_stride: u32,
}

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
    /// The `AETHER_SKINNING_` that this pose is skinned with.
    pub skinning_method: u32,
    /// The calls of `aether_avatar_set_model` before this update, which tell a render thread which model it has.
    pub model_swaps: u32,
}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherAvatarState {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherVertexLayout {
    fn defaults() -> Self {
        let VertexLayout { position, normal, tangent } = VertexLayout::default();
        let numbers = [position, normal, tangent]
            .map(|place| place.map_or([0; 2], |place| [place.offset as u32, place.stride as u32]));
        let [[position_offset, position_stride], [normal_offset, normal_stride], [tangent_offset, tangent_stride]] =
            numbers;
        Self {
            struct_size: 0,
            position_offset,
            position_stride,
            normal_offset,
            normal_stride,
            tangent_offset,
            tangent_stride,
        }
    }
}

/// Sizes a host's vertex buffer, and has `fill` write it if there is one.
unsafe fn write_vertices(
    state: &AvatarState,
    layout: *const AetherVertexLayout,
    (out, capacity, size): (*mut c_void, usize, *mut usize),
    fill: impl FnOnce(&VertexLayout, &mut [u8]) -> Outcome,
) -> Outcome {
    let place = |offset: u32, stride: u32| {
        (stride != 0).then_some(VertexAttribute { offset: offset as usize, stride: stride as usize })
    };
    // SAFETY: the header's rules.
    unsafe {
        let given = read_or_default(layout)?;
        let layout = VertexLayout {
            position: place(given.position_offset, given.position_stride),
            normal: place(given.normal_offset, given.normal_stride),
            tangent: place(given.tangent_offset, given.tangent_stride),
        };
        let needed = layout.size(state.model().vertices().len());
        if report(needed, out, capacity, size, "bytes")? {
            fill(&layout, slice_mut(out.cast(), needed)?)
        } else {
            Ok(())
        }
    }
}

/// A snapshot with the handles that its avatars had, which it honours after they are destroyed.
#[derive(Clone)]
pub(super) struct Published {
    pub snapshot: Snapshot,
    pub handles: Arc<HashMap<u64, AvatarId>>,
}

impl Published {
    fn avatar(&self, avatar: AetherAvatar) -> Outcome<&AvatarState> {
        // For any other handle, the table says what is wrong with it.
        let id = self.handles.get(&avatar.id).map_or_else(|| avatar.get().map(|found| found.1), |&id| Ok(id))?;
        Ok(self.snapshot.avatar(id)?)
    }
}

impl AetherSnapshot {
    pub(super) fn read(self, avatar: AetherAvatar, call: impl FnOnce(&AvatarState) -> Outcome) -> AetherStatus {
        boundary(|| call(self.get()?.avatar(avatar)?))
    }
}

/// Fills in the layout of `AetherSkinnedVertex`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_vertex_layout_default(out: *mut AetherVertexLayout, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Takes the results of the world's last update. They stay unchanged until released. This and every call on a
/// snapshot may run on any number of threads, during an update too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_acquire(world: AetherWorld, out: *mut AetherSnapshot) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let out = unsafe { Out::new(out) }?;
        out.write(AetherSnapshot { id: Object::Snapshot(world.get()?.snapshot()?).register()? });
        Ok(())
    })
}

/// Gives a snapshot back, which is needed even after its world is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn aether_snapshot_release(snapshot: AetherSnapshot) -> AetherStatus {
    boundary(|| release(snapshot.id, "snapshot"))
}

/// Gives the root and tier of `count` avatars, as a batch.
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
        let items = slice(avatars, count)?.iter().enumerate().map(|(index, avatar)| {
            let state = snapshot.avatar(*avatar)?;
            let (Transform { translation: position, rotation, .. }, lod) = (state.root(), state.lod());
            let (tier, previous_tier, skinning_method) =
                (lod.tier as u32, lod.previous as u32, state.palette().method() as u32);
            let root = AetherPose { position, rotation };
            out.set(
                index,
                AetherAvatarState {
                    struct_size: 0,
                    root,
                    tier,
                    previous_tier,
                    tier_blend: lod.blend,
                    skinning_method,
                    model_swaps: state.swaps,
                },
            );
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
    snapshot.read(avatar, |state| match choose(&[false, true], relative_to, "AETHER_RELATIVE_TO")? {
        false => out.fill(state.bones()),
        true => out.fill(state.local_bones()),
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
    let out = unsafe { OutArray::new(out, capacity, stride, count) };
    snapshot.read(avatar, |state| out.fill(state.palette().matrices().iter().map(|&rows| AetherMatrix { rows })))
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
    snapshot.read(avatar, |state| out.fill(state.morph_weights().iter().copied()))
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

/// Morphs and skins an avatar into `capacity` bytes, on this thread, whatever the back end. A null `layout` is the
/// default. With a null `out`, only the size is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_skin(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    snapshot.read(avatar, |state| unsafe {
        write_vertices(state, layout, (out, capacity, size), |layout, out| Ok(state.skin(layout, out)?))
    })
}

/// As `aether_snapshot_skin` on the last update, but from the world's back end: the GPU's vertices are read back,
/// which waits for it. Call it on the thread that updates, since an update that overlaps it is refused as busy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_read_vertices(
    avatar: AetherAvatar,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let (world, avatar) = avatar.get()?;
        world.read(|world| {
            let read =
                |layout: &VertexLayout, out: &mut [u8]| Ok(world.read_vertices(avatar, layout, out).map(drop)?);
            // SAFETY: the header's rules.
            unsafe { write_vertices(world.snapshot().avatar(avatar)?, layout, (out, capacity, size), read) }
        })
    })
}
