//! Decomposes matrices into translation, rotation and scale, eight at a time, by orthogonalising their axes.

use fearless_simd::{dispatch, f32x8, prelude::*};

use crate::math::lanes::{LANES, Matrixx8, Quatx8, Vec3x8, padded, scatter_transforms};
use crate::math::simd::Level;
use crate::math::{Matrix, Transform};

/// The Y and Z axes count as parallel if the sine of their angle is no more than this.
const PARALLEL_SINE: f32 = 1e-3;

/// What [`Transform::from_affine`] gives for each of the first eight matrices. `matrices` must not be empty.
pub(super) fn decompose(matrices: &[Matrix]) -> [Transform; LANES] {
    let group = padded(matrices);
    dispatch!(Level::new(), simd => decompose_in_lanes(simd, group))
        .unwrap_or_else(|| group.map(|matrix| Transform::from_affine(&matrix.affine())))
}

/// Drops shear by keeping the Y axis, and Z as nearly as that allows. A mirrored matrix gets a negative X scale.
///
/// `None` if any matrix has degenerate Y and Z axes.
#[inline(always)]
fn decompose_in_lanes<S: Simd>(simd: S, matrices: [&Matrix; LANES]) -> Option<[Transform; LANES]> {
    let Matrixx8 { axes: [x, y, z], translation } = Matrixx8::gather(simd, matrices);
    let normal = y.cross(z);
    let x_sign = x.dot(normal).simd_lt(0.0).select(f32x8::splat(simd, -1.0), f32x8::splat(simd, 1.0));
    let scale = Vec3x8 { x: x.length() * x_sign, y: y.length(), z: z.length() };
    let normal_length = normal.length();
    if !normal_length.simd_gt(scale.y * scale.z * PARALLEL_SINE).all_true() {
        return None;
    }
    let unit_x = normal * (1.0 / normal_length);
    let unit_y = y * (1.0 / scale.y);
    let rotation = Quatx8::from_axes([unit_x, unit_y, unit_x.cross(unit_y)]);
    Some(scatter_transforms(simd, translation, rotation, scale))
}
