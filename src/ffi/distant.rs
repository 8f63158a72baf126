//! Simplified meshes, billboards and dots.
//!
//! These calls give what a host draws for the three tiers beyond the full mesh.

use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherAvatar, AetherModel, AetherSnapshot};
use super::pointer::{Growable, Out, OutArray, read, write_bytes};
use crate::error::ensure;
use crate::math::are_bounded;
use crate::{AvatarState, BillboardAtlas};

/// The width and the height of a billboard atlas, in pixels.
pub const AETHER_ATLAS_SIZE: usize = 512;
const _: () = assert!(AETHER_ATLAS_SIZE == BillboardAtlas::SIZE);

/// A quad that shows a picture of an avatar from its model's atlas. It is in the world, in world units, and its corners
/// are `center` plus or minus `right`, plus or minus `up`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBillboard {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The tier's weight: 1, or less during a fade.
    pub weight: f32,
    /// The avatar that the quad shows.
    pub avatar: AetherAvatar,
    /// The middle of the quad.
    pub center: [f32; 3],
    /// From the middle to the right edge, as the camera sees it.
    pub right: [f32; 3],
    /// From the middle to the top edge.
    pub up: [f32; 3],
    /// The atlas's UV at the quad's top left corner.
    pub uv_top_left: [f32; 2],
    /// The atlas's UV at the quad's bottom right corner.
    pub uv_bottom_right: [f32; 2],
    /// How many times the avatar's model had been changed by this update, which tells a render thread whose atlas to
    /// use.
    pub model_swaps: u32,
}

/// A coloured disc that stands for a very distant avatar.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherDot {
    /// The bytes of this struct that the library wrote.
    pub struct_size: u32,
    /// The tier's weight: 1, or less during a fade.
    pub weight: f32,
    /// The avatar that the disc stands for.
    pub avatar: AetherAvatar,
    /// The disc's centre in the world, halfway up the body, in world units.
    pub position: [f32; 3],
    /// The radius at which the disc covers about as much as the body, in world units.
    pub radius: f32,
    /// Linear RGB and a 1: the mean colour of the model's atlas, or without one, of its materials.
    pub color: [f32; 4],
}

// SAFETY: `repr(C)`, with `struct_size` first and only numbers. The 32-bit ones come in pairs, so it has no padding.
unsafe impl Growable for AetherBillboard {}

// SAFETY: `repr(C)`, with `struct_size` first and only numbers. The 32-bit ones come in pairs, so it has no padding.
unsafe impl Growable for AetherDot {}

/// Makes a second handle to a model, through which the vertices, indices, submeshes, morph deltas and draw calls are
/// those of its simplified mesh. A model that has none gives its full mesh.
///
/// - `out`: the new handle. End it with `aether_model_destroy`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_create_simplified_view(
    model: AetherModel,
    out: *mut AetherModel,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `out` has room for a handle.
        let out = unsafe { Out::new(out) }?;
        out.write(AetherModel::new(model.simplified()));
        Ok(())
    })
}

/// Makes a copy of a model that has an artist's simplified mesh in place of the generated one.
///
/// - `simplified`: the same avatar with fewer triangles. It needs the same meshes and submeshes in the same order, and
///   the same bind matrices on bones of the same names. Morphs are matched by name, and may be missing.
/// - `out`: the new model. End it with `aether_model_destroy`.
///
/// Fails: `SPACE_MISMATCH` if the two were loaded in different spaces; `INVALID_DATA` if `simplified` does not match,
/// has more vertices, triangles or morph deltas, or reaches well beyond the full mesh; `LIMIT_EXCEEDED` if memory runs
/// out.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_create_with_simplified(
    model: AetherModel,
    simplified: AetherModel,
    out: *mut AetherModel,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the caller promises that a non-null `out` has room for a handle.
        let out = unsafe { Out::new(out) }?;
        let simplified = simplified.get()?;
        let combined = model.with_simplified(&simplified)?;
        out.write(AetherModel::new(combined));
        Ok(())
    })
}

/// Gives a model's billboard atlas, and first draws it on the CPU if the model has none. Until a model has an atlas,
/// its avatars show as dots where they would be billboards. The model keeps the atlas, and saving stores it.
///
/// - `out`, `capacity`, `size`: output bytes: `AETHER_ATLAS_SIZE` rows from the top, each of as many sRGB RGBA8 pixels
///   with straight alpha. Asking only for the size draws the atlas too.
///
/// Fails: `LIMIT_EXCEEDED` if the triangles cover the picture too many times over, or memory runs out.
/// Threads: any. Drawing takes a few tenths of a second, so make the first call on a worker.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_bake_atlas(
    model: AetherModel,
    out: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    model.read(|model| {
        let pixels = model.bake_atlas()?.pixels();
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_bytes(pixels.as_flattened(), out, capacity, size) }
    })
}

/// Gives a quad that faces a camera for each avatar that shows as a billboard.
///
/// - `camera`: three floats, the camera's position in the world.
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherBillboard`.
///
/// Fails: `INVALID_ARGUMENT` if a coordinate of `camera` is NaN or its magnitude exceeds 1e9.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_billboards(
    snapshot: AetherSnapshot,
    camera: *const f32,
    out: *mut AetherBillboard,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises three floats at a non-null `camera`.
        let camera = unsafe { read::<[f32; 3]>(camera.cast()) }?;
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        ensure!(are_bounded(&camera), InvalidArgument, "the camera's position is NaN or huge");
        let snapshot = snapshot.get()?;
        let needed = snapshot.iter().filter(|state| state.shows_billboard()).count();
        out.fill_counted(needed, snapshot.iter().filter_map(|state| billboard_of(state, camera)))
    })
}

/// Gives a disc for each avatar that shows as a dot. That includes a billboard whose model has no atlas.
///
/// - `out`, `capacity`, `stride`, `count`: an output array of `AetherDot`.
///
/// Fails: common failures only.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_dots(
    snapshot: AetherSnapshot,
    out: *mut AetherDot,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the caller promises room for `capacity` elements at a non-null `out`, and for a non-null `count`.
        let out = unsafe { OutArray::sized(out, capacity, stride, count) }?;
        let snapshot = snapshot.get()?;
        let needed = snapshot.iter().filter(|state| state.shows_dot()).count();
        out.fill_counted(needed, snapshot.iter().filter_map(dot_of))
    })
}

/// `None` unless the avatar shows as a billboard.
#[inline]
fn billboard_of(state: &AvatarState, camera: [f32; 3]) -> Option<AetherBillboard> {
    let billboard = state.billboard(camera)?;
    let [uv_top_left, uv_bottom_right] = billboard.uvs;
    Some(AetherBillboard {
        struct_size: 0,
        weight: billboard.weight,
        avatar: AetherAvatar { id: state.identity.handle },
        center: billboard.center,
        right: billboard.right,
        up: billboard.up,
        uv_top_left,
        uv_bottom_right,
        model_swaps: state.identity.model_swaps,
    })
}

/// `None` unless the avatar shows as a dot.
#[inline]
fn dot_of(state: &AvatarState) -> Option<AetherDot> {
    let dot = state.dot()?;
    let [red, green, blue] = dot.color;
    Some(AetherDot {
        struct_size: 0,
        weight: dot.weight,
        avatar: AetherAvatar { id: state.identity.handle },
        position: dot.position,
        radius: dot.radius,
        color: [red, green, blue, 1.0],
    })
}
