//! Skinned vertices in the host's memory.

use libc::c_void;

use super::batch::each_item;
use super::boundary::{AetherStatus, Outcome, boundary};
use super::handle::{AetherAvatar, AetherSnapshot, AetherWorld, index_or_none};
use super::lod;
use super::pointer::{Growable, Out, read_or_default, report, slice, slice_mut, write_defaults};
use crate::{AvatarLodTier, AvatarState, VertexAttribute, VertexLayout};

/// A vertex in the default layout, relative to the avatar's root.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherSkinnedVertex {
    pub position: [f32; 3],
    /// Of unit length, or zero where the surface has collapsed.
    pub normal: [f32; 3],
    /// The same. The bitangent is cross(normal, tangent.xyz) * tangent.w.
    pub tangent: [f32; 4],
}

const _: () = assert!(size_of::<AetherSkinnedVertex>() == size_of::<crate::SkinnedVertex>());

/// Where the first vertex's floats go in a host's buffer, and how far on the next vertex's go, in bytes. A stride of
/// 0 leaves an attribute out. It is then not computed. Other bytes are left as they are. The default is
/// `AetherSkinnedVertex`'s.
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
    /// 1 for normals and tangents of four signed normalised bytes each, the bitangent's sign last in both. 0 by default.
    pub packed: u32,
}

/// A mesh to skin, and where to.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherCpuTarget {
    pub avatar: AetherAvatar,
    /// `AETHER_TIER_FULL_MESH` or `AETHER_TIER_SIMPLIFIED`.
    pub tier: u32,
    /// Bytes.
    pub capacity: u32,
    pub out: *mut c_void,
}

// SAFETY: the header's rules give each target's memory to the one thread that takes it.
unsafe impl Sync for AetherCpuTarget {}

// SAFETY: only 32-bit numbers, the size first.
unsafe impl Growable for AetherVertexLayout {
    fn defaults() -> Self {
        let VertexLayout { position, normal, tangent, packed } = VertexLayout::default();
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
            packed: packed.into(),
        }
    }
}

unsafe fn read_layout(layout: *const AetherVertexLayout) -> Outcome<VertexLayout> {
    let place = |offset: u32, stride: u32| {
        (stride != 0).then_some(VertexAttribute { offset: offset as usize, stride: stride as usize })
    };
    // SAFETY: the header's rules.
    let given = unsafe { read_or_default(layout) }?;
    Ok(VertexLayout {
        position: place(given.position_offset, given.position_stride),
        normal: place(given.normal_offset, given.normal_stride),
        tangent: place(given.tangent_offset, given.tangent_stride),
        packed: given.packed != 0,
    })
}

/// Sizes a host's vertex buffer, and returns it if there is one.
unsafe fn buffer<'a>(
    state: &AvatarState,
    tier: AvatarLodTier,
    layout: &VertexLayout,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> Outcome<Option<&'a mut [u8]>> {
    let needed = layout.size(state.model().geometry_at(state.model().level(tier)).vertices.len());
    // SAFETY: the header's rules.
    unsafe { report(needed, out, capacity, size, "bytes")?.then(|| slice_mut(out.cast(), needed)).transpose() }
}

/// Fills in the layout of `AetherSkinnedVertex`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_vertex_layout_default(out: *mut AetherVertexLayout, size: usize) -> AetherStatus {
    // SAFETY: the header's rules.
    unsafe { write_defaults(out, size) }
}

/// Morphs and skins an avatar's full or simplified mesh, by its `AETHER_TIER_`, into `capacity` bytes, on this thread,
/// whatever the back end. A null `layout` is the default. With a null `out`, only the size is written.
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
    // SAFETY: the header's rules.
    snapshot.read(avatar, |state| unsafe {
        let (tier, layout) = (lod::mesh_tier(tier)?, read_layout(layout)?);
        buffer(state, tier, &layout, out, capacity, size)?.map_or(Ok(()), |out| Ok(state.skin(tier, &layout, out)?))
    })
}

/// `aether_snapshot_skin` on the last update for `count` targets, as a batch, on the world's pool or the host's jobs. No two
/// targets' memory may overlap.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_world_skin(
    world: AetherWorld,
    layout: *const AetherVertexLayout,
    targets: *const AetherCpuTarget,
    count: usize,
    statuses: *mut AetherStatus,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (targets, layout) = (slice(targets, count)?, read_layout(layout)?);
        world.read(|world| {
            let snapshot = world.snapshot();
            let open = |target: &AetherCpuTarget| -> Outcome<_> {
                let (state, tier) = (snapshot.avatar(target.avatar.get()?.id)?, lod::mesh_tier(target.tier)?);
                state.check_skinning(tier, &layout, target.capacity as usize)?;
                Ok((state, tier, slice_mut(target.out.cast::<u8>(), target.capacity as usize)?))
            };
            world.workers.for_each(targets.iter(), |target| {
                drop(open(target).map(|(state, tier, out)| state.skin(tier, &layout, out)))
            });
            each_item(targets.iter().map(|target| open(target).map(drop)), statuses, count)
        })
    })
}

/// As `aether_snapshot_skin` on the last update, but from the world's back end: the GPU's vertices are read back,
/// which waits for it. Call it on the thread that updates, since an update that overlaps it is refused as busy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_read_vertices(
    avatar: AetherAvatar,
    tier: u32,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (entry, tier, layout) = (avatar.get()?, lod::mesh_tier(tier)?, read_layout(layout)?);
        let avatar = entry.id;
        entry.world.read(|world| {
            let out = buffer(world.snapshot().avatar(avatar)?, tier, &layout, out, capacity, size)?;
            out.map_or(Ok(()), |out| Ok(world.read_vertices(avatar, tier, &layout, out).map(drop)?))
        })
    })
}

/// As `aether_avatar_read_vertices`, but it never waits, and is a writer of the world. It writes the vertices that an earlier
/// call asked the GPU for, if they have arrived, and asks for the next. `age` is how many updates old they are, or
/// `AETHER_NONE` if none were written. On the CPU back end it skins at once. `out` may not be null: the other call gives
/// the size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_poll_vertices(
    avatar: AetherAvatar,
    tier: u32,
    layout: *const AetherVertexLayout,
    out: *mut c_void,
    capacity: usize,
    age: *mut u32,
) -> AetherStatus {
    // SAFETY: the header's rules.
    boundary(|| unsafe {
        let (tier, layout) = (lod::mesh_tier(tier)?, read_layout(layout)?);
        let (out, age) = (slice_mut(out.cast(), capacity)?, Out::new(age)?);
        avatar
            .write_world(|world, avatar| Ok(world.poll_vertices(avatar, tier, &layout, out)?))
            .map(|found| age.write(index_or_none(found)))
    })
}
