//! Skinning on the CPU.
//!
//! These calls write an avatar's morphed and skinned vertices into the host's memory, relative to the avatar's root and
//! in the order of the model's vertices. The bytes of a mesh that is not shown are left as they are.

use libc::c_void;

use super::batch::run_batch;
use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherSnapshot, AetherWorld, index_or_none};
use super::lod::mesh_tier;
use super::pointer::{Growable, Out, output_buffer, read_or_default, slice, slice_mut, write_defaults};
use crate::{AvatarLodTier, AvatarState, VertexAttribute, VertexLayout};

/// A skinned vertex in the default layout.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinnedVertex {
    /// In world units, relative to the avatar's root.
    pub position: [f32; 3],
    /// Of unit length, or zero where the surface has collapsed.
    pub normal: [f32; 3],
    /// Its xyz are of unit length, or zero as the normal is. The bitangent is cross(normal, tangent.xyz) * tangent.w.
    pub tangent: [f32; 4],
}

const _: () = assert!(size_of::<AetherSkinnedVertex>() == size_of::<crate::SkinnedVertex>());

/// Where skinned vertices go in a host's buffer. An offset is the bytes from the start of the buffer to the first
/// vertex's attribute, and a stride the bytes from one vertex's to the next. Neither needs any alignment.
///
/// An attribute whose stride is 0 is neither computed nor written. Bytes between the attributes are left as they are.
/// The defaults describe an array of `AetherSkinnedVertex`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherVertexLayout {
    /// The size of this struct in bytes, as its `_default` call sets it.
    pub struct_size: u32,
    /// The offset of the positions, each three floats. Default: 0.
    pub position_offset: u32,
    /// The stride of the positions. Default: 40.
    pub position_stride: u32,
    /// The offset of the normals, each three floats unless packed. Default: 12.
    pub normal_offset: u32,
    /// The stride of the normals. Default: 40.
    pub normal_stride: u32,
    /// The offset of the tangents, each four floats unless packed. Default: 24.
    pub tangent_offset: u32,
    /// The stride of the tangents. Default: 40.
    pub tangent_stride: u32,
    /// 1 to write each normal and tangent as `R8G8B8A8_SNORM`, with the bitangent's sign last in both. Default: 0.
    pub packed: u32,
}

/// A request to `aether_world_skin` to skin one tier of one avatar, and where its vertices go.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCpuTarget {
    /// An avatar of that world.
    pub avatar: AetherAvatar,
    /// `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
    pub tier: u32,
    /// The size of `out` in bytes.
    pub capacity: u32,
    /// The buffer for the vertices.
    pub out: *mut c_void,
}

// SAFETY: only the one worker that takes a target writes through its `out`, and the caller of `aether_world_skin`
// promises that no two targets' buffers overlap.
unsafe impl Sync for AetherCpuTarget {}

// SAFETY: `repr(C)`, with `struct_size` first and only 32-bit numbers, so it has no padding and any bytes are valid.
unsafe impl Growable for AetherVertexLayout {
    fn defaults() -> Self {
        let layout = VertexLayout::default();
        let offset = |attribute: Option<VertexAttribute>| attribute.map_or(0, |attribute| attribute.offset as u32);
        let stride = |attribute: Option<VertexAttribute>| attribute.map_or(0, |attribute| attribute.stride as u32);
        Self {
            struct_size: 0,
            position_offset: offset(layout.position),
            position_stride: stride(layout.position),
            normal_offset: offset(layout.normal),
            normal_stride: stride(layout.normal),
            tangent_offset: offset(layout.tangent),
            tangent_stride: stride(layout.tangent),
            packed: layout.packed.into(),
        }
    }
}

/// Converts a host's layout. Null gives the default one.
///
/// # Safety
/// `layout` is null or is as long as its `struct_size`.
unsafe fn read_layout(layout: *const AetherVertexLayout) -> Outcome<VertexLayout> {
    let attribute = |offset: u32, stride: u32| {
        (stride != 0).then_some(VertexAttribute { offset: offset as usize, stride: stride as usize })
    };
    // SAFETY: the caller promises that a non-null `layout` is as long as its `struct_size`.
    let layout = unsafe { read_or_default(layout) }?;
    Ok(VertexLayout {
        position: attribute(layout.position_offset, layout.position_stride),
        normal: attribute(layout.normal_offset, layout.normal_stride),
        tangent: attribute(layout.tangent_offset, layout.tangent_stride),
        packed: layout.packed != 0,
    })
}

/// The size of the buffer that holds one tier of an avatar's vertices.
fn vertex_bytes(state: &AvatarState, tier: AvatarLodTier, layout: &VertexLayout) -> usize {
    let model = state.model();
    let geometry = model.geometry_at(model.mesh_level(tier));
    layout.size(geometry.vertices.len())
}

/// Fills `out`, of `size` bytes, with the defaults of `AetherVertexLayout`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_vertex_layout_default(out: *mut AetherVertexLayout, size: usize) -> AetherStatus {
    // SAFETY: the caller promises that a non-null `out` has room for `size` bytes.
    unsafe { write_defaults(out, size) }
}

/// Morphs and skins one of an avatar's meshes on this thread, whatever the world's back end.
///
/// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
/// - `layout`: null for the default.
/// - `out`, `capacity`, `size`: output bytes, which end with the last vertex's last attribute.
///
/// Fails: `INVALID_ARGUMENT` if the avatar was not posed, being a billboard, a dot or unseen, or if the layout's
/// attributes overlap or are longer than their strides. Asking only for the size succeeds with no pose.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_skin(
    snapshot: AetherSnapshot,
    avatar: AetherAvatar,
    tier: u32,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    snapshot.read(avatar, |state| {
        let tier = mesh_tier(tier)?;
        // SAFETY: the caller promises that a non-null `layout` is as long as its `struct_size`.
        let layout = unsafe { read_layout(layout) }?;
        let needed = vertex_bytes(state, tier, &layout);
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        if let Some(buffer) = unsafe { output_buffer(needed, out.cast(), capacity, size) }? {
            state.skin(tier, &layout, buffer)?;
        }
        Ok(())
    })
}

/// Skins many avatars as of the world's last update, on the world's pool or the host's jobs. It skins every target that
/// it can, and returns the first failure.
///
/// - `layout`: for all the targets. Null for the default.
/// - `targets`, `count`: an array of `AetherCpuTarget`. No two of their buffers may overlap.
/// - `statuses`: gets a status for each target. May be null.
///
/// Fails: `INVALID_ARGUMENT` if a target's avatar was not posed or the layout is wrong, as in `aether_snapshot_skin`.
/// Threads: world reader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_skin(
    world: AetherWorld,
    layout: *const AetherVertexLayout,
    targets: *const AetherCpuTarget,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises `count` targets.
        let targets = unsafe { slice(targets, count) }?;
        // SAFETY: the caller promises that a non-null `layout` is as long as its `struct_size`.
        let layout = unsafe { read_layout(layout) }?;
        world.read(|world| {
            let snapshot = world.snapshot();
            let check_target = |target: &AetherCpuTarget| -> Outcome<_> {
                let state = snapshot.avatar(target.avatar.get()?.id)?;
                let tier = mesh_tier(target.tier)?;
                let capacity = target.capacity as usize;
                state.check_skinning(tier, &layout, capacity)?;
                // SAFETY: the caller promises `capacity` bytes at the target's `out`, which no other target shares.
                let buffer = unsafe { slice_mut(target.out.cast::<u8>(), capacity) }?;
                Ok((state, tier, buffer))
            };
            world.workers.for_each(targets.iter(), |target| {
                if let Ok((state, tier, buffer)) = check_target(target) {
                    // This fails only where `check_skinning` would have.
                    let _ = state.skin(tier, &layout, buffer);
                }
            });
            // The workers keep no results, which would need an allocation. Checking again gives the statuses in order.
            let outcomes = targets.iter().map(|target| check_target(target).map(drop));
            // SAFETY: the caller promises room for `count` statuses at a non-null `statuses`.
            unsafe { run_batch(outcomes, statuses, count) }
        })
    })
}

/// Gives an avatar's vertices as of the last update, from the world's back end. The GPU's are read back. On the CPU
/// back end, or if the GPU cannot give them, they are skinned now.
///
/// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
/// - `layout`: null for the default.
/// - `out`, `capacity`, `size`: output bytes.
///
/// Fails: `INVALID_ARGUMENT` if the avatar was not posed or the layout is wrong, as in `aether_snapshot_skin`.
/// Threads: world reader. It waits for the GPU, and an update meanwhile fails as busy, so call it on the thread that
/// updates.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_read_vertices(
    avatar: AetherAvatar,
    tier: u32,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let entry = avatar.get()?;
        let tier = mesh_tier(tier)?;
        // SAFETY: the caller promises that a non-null `layout` is as long as its `struct_size`.
        let layout = unsafe { read_layout(layout) }?;
        entry.world.read(|world| {
            let needed = vertex_bytes(world.snapshot().avatar(entry.id)?, tier, &layout);
            // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
            if let Some(buffer) = unsafe { output_buffer(needed, out.cast(), capacity, size) }? {
                world.read_vertices(entry.id, tier, &layout, buffer)?;
            }
            Ok(())
        })
    })
}

/// Reads an avatar's vertices back from the GPU without waiting. It writes the vertices that an earlier call asked for,
/// if they have arrived, and asks for the next. On the CPU back end it skins them now.
///
/// - `tier`: `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
/// - `layout`: null for the default.
/// - `out`, `capacity`: the buffer and its size in bytes. It may not be null: `aether_avatar_read_vertices` gives the
///   size that is needed.
/// - `age`: gets how many updates old the vertices are, or `AETHER_NONE` if none were written.
///
/// Fails: `INVALID_ARGUMENT` if the avatar was not posed or the layout is wrong, as in `aether_snapshot_skin`.
/// Threads: world writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_poll_vertices(
    avatar: AetherAvatar,
    tier: u32,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    age: *mut u32,
) -> AetherStatus {
    boundary(|| {
        let tier = mesh_tier(tier)?;
        // SAFETY: the caller promises that a non-null `layout` is as long as its `struct_size`.
        let layout = unsafe { read_layout(layout) }?;
        // SAFETY: the caller promises room for `capacity` bytes at `out`.
        let buffer = unsafe { slice_mut(out.cast(), capacity) }?;
        // SAFETY: the caller promises that a non-null `age` has room for a `u32`.
        let age = unsafe { Out::new(age) }?;
        let updates_old =
            avatar.write_world(|world, avatar| Ok(world.poll_vertices(avatar, tier, &layout, buffer)?))?;
        age.write(index_or_none(updates_old));
        Ok(())
    })
}
