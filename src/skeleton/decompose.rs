//! Matrices as translation, rotation and scale, eight at a time.

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::math::lanes::{LANES, Matrixx8, Quatx8, Vec3x8, padded, scatter_transforms};
use crate::math::simd::Level;
use crate::math::{Matrix, Transform};

/// The sine of the angle between Y and Z below which they count as parallel.
const PARALLEL: f32 = 1e-3;

/// What [`Transform::from_affine`] gives for the first eight matrices. There is at least one.
pub(super) fn decompose(matrices: &[Matrix]) -> [Transform; LANES] {
    let group = padded(matrices);
    dispatch!(Level::new(), simd => decompose_in_lanes(simd, group))
        .unwrap_or_else(|| group.map(|matrix| Transform::from_affine(&matrix.affine())))
}

/// Drops shear by keeping the Y axis, and Z as nearly as that allows. `None` if a matrix is flattened.
#[inline(always)]
fn decompose_in_lanes<S: Simd>(simd: S, matrices: [&Matrix; LANES]) -> Option<[Transform; LANES]> {
    let Matrixx8 { axes: [x, y, z], translation } = Matrixx8::gather(simd, matrices);
    let across = y.cross(z);
    let mirror = x.dot(across).simd_lt(0.0).select(f32x8::splat(simd, -1.0), f32x8::splat(simd, 1.0));
    let (scale, width) = (Vec3x8 { x: x.length() * mirror, y: y.length(), z: z.length() }, across.length());
    if !width.simd_gt(scale.y * scale.z * PARALLEL).all_true() {
        return None;
    }
    let (side, up) = (across * (1.0 / width), y * (1.0 / scale.y));
    Some(scatter_transforms(simd, translation, Quatx8::from_axes([side, up, side.cross(up)]), scale))
}
