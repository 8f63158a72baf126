//! Simplified meshes, billboards and dots.

use super::boundary::{AetherStatus, boundary};
use super::handle::{AetherAvatar, AetherModel, AetherSnapshot};
use super::pointer::{Growable, Out, OutArray, read, write_bytes};
use crate::{Billboard, BillboardAtlas, Dot};

/// Pixels along each side of an atlas.
pub const AETHER_ATLAS_SIZE: usize = 512;
const _: () = assert!(AETHER_ATLAS_SIZE == BillboardAtlas::SIZE);

/// A square in the world. Its corners are center, plus or minus right, plus or minus up.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherBillboard {
    pub struct_size: u32,
    /// Under 1 during a fade.
    pub weight: f32,
    /// Whose model's atlas it shows.
    pub avatar: AetherAvatar,
    pub center: [f32; 3],
    /// From there to its right edge as the camera sees it, and to its top.
    pub right: [f32; 3],
    pub up: [f32; 3],
    pub uv_top_left: [f32; 2],
    pub uv_bottom_right: [f32; 2],
    /// As `AetherAvatarState` has it.
    pub model_swaps: u32,
}

/// A spot of colour in the world.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct AetherDot {
    pub struct_size: u32,
    /// Under 1 during a fade.
    pub weight: f32,
    pub avatar: AetherAvatar,
    /// Halfway up the body.
    pub position: [f32; 3],
    /// Of a disc that covers about as much as the body.
    pub radius: f32,
    /// Linear RGB and a 1: the mean of its model's atlas, or with none, of its materials' colours.
    pub color: [f32; 4],
}

// SAFETY: two 32-bit numbers, the size first, a handle, and an even count of 32-bit numbers.
unsafe impl Growable for AetherBillboard {}
// SAFETY: as above.
unsafe impl Growable for AetherDot {}

/// Gives a new handle to the same model, through which its vertices, indices, submeshes and morph deltas are those of
/// its simplified mesh, or of the full one if it has no other. Destroy it like any model.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_create_simplified_view(
    model: AetherModel,
    out: *mut AetherModel,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }?.write(AetherModel::new(model.simplified()));
        Ok(())
    })
}

/// Makes a copy of `model` whose simplified mesh is that of `simplified`: the same meshes and submeshes in the same order,
/// bound alike to bones of the same names, and no larger. Morphs go by name, and may be missing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_create_with_simplified(
    model: AetherModel,
    simplified: AetherModel,
    out: *mut AetherModel,
) -> AetherStatus {
    model.read(|model| {
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }?.write(AetherModel::new(model.with_simplified(&simplified.get()?)?));
        Ok(())
    })
}

/// Gives a model's billboard atlas: `AETHER_ATLAS_SIZE` rows from the top, of as many sRGB pixels with straight alpha.
/// Unless the model's file had one, the first call draws it, which takes a few tenths of a second and no GPU, so make it on
/// a worker. Until then the model's billboards are dots.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_model_bake_atlas(
    model: AetherModel,
    out: *mut u8,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    model.read(|model| unsafe { write_bytes(model.bake_atlas()?.pixels().as_flattened(), out, capacity, size) })
}

/// Gives a quad that faces `camera`, three floats, for each avatar that shows as a billboard.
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
        // SAFETY: the header's rules.
        let (camera, out) =
            unsafe { (read::<[f32; 3]>(camera.cast())?, OutArray::sized(out, capacity, stride, count)?) };
        crate::error::ensure!(crate::math::bounded(&camera), InvalidArgument, "the camera's position is NaN or huge");
        let snapshot = snapshot.get()?;
        out.fill_counted(
            snapshot.iter().filter(|state| state.shows_billboard()).count(),
            snapshot.iter().filter_map(|state| {
                let Billboard { center, right, up, uvs: [uv_top_left, uv_bottom_right], weight, .. } =
                    state.billboard(camera)?;
                let avatar = AetherAvatar { id: state.identity.handle };
                Some(AetherBillboard {
                    struct_size: 0,
                    weight,
                    avatar,
                    center,
                    right,
                    up,
                    uv_top_left,
                    uv_bottom_right,
                    model_swaps: state.identity.model_swaps,
                })
            }),
        )
    })
}

/// Gives each avatar that shows as a dot, as does a billboard whose model has no atlas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_snapshot_get_dots(
    snapshot: AetherSnapshot,
    out: *mut AetherDot,
    capacity: usize,
    stride: usize,
    count: *mut usize,
) -> AetherStatus {
    boundary(|| {
        // SAFETY: the header's rules.
        let (out, snapshot) = (unsafe { OutArray::sized(out, capacity, stride, count) }?, snapshot.get()?);
        out.fill_counted(
            snapshot.iter().filter(|state| state.shows_dot()).count(),
            snapshot.iter().filter_map(|state| {
                let Dot { position, radius, color: [r, g, b], weight, .. } = state.dot()?;
                Some(AetherDot {
                    struct_size: 0,
                    weight,
                    avatar: AetherAvatar { id: state.identity.handle },
                    position,
                    radius,
                    color: [r, g, b, 1.0],
                })
            }),
        )
    })
}
