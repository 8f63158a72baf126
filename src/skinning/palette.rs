//! The matrices, or dual quaternions, that take vertices from the bind pose to a pose.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Vec3, Vec3A};

use super::bounds::BoxGroup;
use crate::math::lanes::{LANES, Matrixx8, Quatx8, Vec3x8, padded, write_lanes};
use crate::math::simd::{Level, StreamingStores};
use crate::math::{Basis, MAX_MAGNITUDE, Matrix, affine_rows, bounded};
use crate::skeleton::{Frames, SkeletonPose};

/// How a vertex's bones are mixed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinningMethod {
    /// Mixes matrices, as glTF specifies and as avatars are authored. Twisted limbs pinch.
    #[default]
    Linear,
    /// Mixes rigid motions, so twisted limbs keep their girth. Uniform scale is carried beside them. A pose with
    /// any other scale is skinned linearly.
    DualQuaternion,
}

/// One transform for each joint of a rig.
#[derive(Clone, Debug, Default)]
pub struct BoneMatrixPalette {
    joints: usize,
    /// Any past `joints` are padding, so that SIMD writes whole groups.
    matrices: Vec<[f32; 12]>,
    /// Rotation, dual part, scale and three unused numbers. Empty unless dual quaternions are in use.
    dual_quaternions: Vec<[f32; 12]>,
}

impl PartialEq for BoneMatrixPalette {
    fn eq(&self, other: &Self) -> bool {
        self.matrices() == other.matrices() && self.dual_quaternions == other.dual_quaternions
    }
}

/// How far from a scaled rotation a matrix may be. Exporters round bind matrices to about five digits.
const UNIFORM_TOLERANCE: f32 = 2e-3;

impl BoneMatrixPalette {
    pub(crate) const EMPTY: Self = Self { joints: 0, matrices: Vec::new(), dual_quaternions: Vec::new() };

    /// Each joint's model-space transform times its inverse bind matrix.
    pub fn from_pose(pose: &SkeletonPose) -> Self {
        let mut palette = Self::default();
        let matrices = pose.rig.joints.iter().map(|(bone, inverse_bind)| pose.model[*bone as usize] * *inverse_bind);
        palette.fill(matrices, SkinningMethod::Linear);
        palette
    }

    /// For each joint, three rows of four, each ending with its translation.
    pub fn matrices(&self) -> &[[f32; 12]] {
        &self.matrices[..self.joints]
    }

    /// The method that skins with this palette, which is linear where dual quaternions cannot hold the pose.
    pub(crate) fn method(&self) -> SkinningMethod {
        if self.dual_quaternions.is_empty() { SkinningMethod::Linear } else { SkinningMethod::DualQuaternion }
    }

    /// What the kernels read, in the form that [`Self::method`] names.
    pub(crate) fn entries(&self) -> &[[f32; 12]] {
        if self.dual_quaternions.is_empty() { self.matrices() } else { &self.dual_quaternions }
    }

    /// With room for so many joints, so that [`Self::update`] allocates nothing.
    pub(crate) fn with_capacity(joints: usize, method: SkinningMethod) -> Self {
        let dual_quaternions = Vec::with_capacity(if method == SkinningMethod::Linear { 0 } else { joints });
        Self { joints: 0, matrices: Vec::with_capacity(joints.next_multiple_of(LANES)), dual_quaternions }
    }

    /// Makes the palette of a pose's frames, in the space that `outward` converts to. Returns the lowest and highest
    /// corners of a box around the skinned vertices.
    pub(crate) fn update(
        &mut self,
        frames: &Frames<'_>,
        boxes: &[BoxGroup],
        outward: Option<&Basis>,
        method: SkinningMethod,
        streaming: Option<&StreamingStores>,
    ) -> [Vec3A; 2] {
        // Dual quaternions are made from the matrices at once.
        let streaming = streaming.filter(|_| method == SkinningMethod::Linear);
        self.joints = frames.map.joint_count;
        self.matrices.resize(self.joints.next_multiple_of(LANES), [0.0; 12]);
        let matrices = bytemuck::cast_slice_mut(&mut self.matrices);
        let [low, high] =
            dispatch!(Level::new(), simd => write_matrices(simd, frames, boxes, outward, streaming, matrices));
        self.derive_dual_quaternions(method);
        if low.x <= high.x { [low, high] } else { [Vec3A::ZERO; 2] }
    }

    pub(super) fn fill(&mut self, matrices: impl Iterator<Item = Affine3A>, method: SkinningMethod) {
        self.matrices.clear();
        self.matrices.extend(matrices.map(|matrix| usable(affine_rows(&matrix))));
        self.joints = self.matrices.len();
        self.derive_dual_quaternions(method);
    }

    fn derive_dual_quaternions(&mut self, method: SkinningMethod) {
        if method == SkinningMethod::Linear {
            return self.dual_quaternions.clear();
        }
        self.dual_quaternions.resize(self.joints, [0.0; 12]);
        let (matrices, out) =
            (bytemuck::cast_slice(&self.matrices[..self.joints]), bytemuck::cast_slice_mut(&mut self.dual_quaternions));
        if !dispatch!(Level::new(), simd => write_dual_quaternions(simd, matrices, out)) {
            self.dual_quaternions.clear();
        }
    }
}

/// Scales that multiply out of range would put infinities in the vertices, so such a matrix becomes zero.
fn usable(rows: [f32; 12]) -> [f32; 12] {
    if bounded(&rows) { rows } else { [0.0; 12] }
}

#[cold]
#[inline(never)]
fn usable_lanes(matrices: [Matrix; LANES]) -> [Matrix; LANES] {
    matrices.map(|matrix| bytemuck::cast(usable(bytemuck::cast(matrix))))
}

#[inline(always)]
fn write_matrices<S: Simd>(
    simd: S,
    frames: &Frames<'_>,
    boxes: &[BoxGroup],
    outward: Option<&Basis>,
    streaming: Option<&StreamingStores>,
    out: &mut [[Matrix; LANES]],
) -> [Vec3A; 2] {
    let to_host = outward.map(Basis::matrix);
    let (mut low, mut high) = (Vec3x8::splat(simd, Vec3::INFINITY), Vec3x8::splat(simd, Vec3::NEG_INFINITY));
    for ((joints, boxes), out) in frames.map.joints.iter().zip(boxes).zip(out) {
        let mut matrix =
            Matrixx8::gather_from(simd, frames.matrices, &joints.frames) * Matrixx8::load(simd, &joints.offsets);
        if let Some(to_host) = &to_host {
            matrix = Matrixx8::splat(simd, to_host) * matrix;
        }
        // A sum, since a maximum would lose NaN.
        let Matrixx8 { axes: [x, y, z], translation } = matrix.abs();
        let sizes = x + y + z + translation;
        if !(sizes.x + sizes.y + sizes.z).simd_le(MAX_MAGNITUDE).all_true() {
            matrix = Matrixx8::gather(simd, usable_lanes(matrix.scatter(simd)).each_ref());
        }
        match streaming {
            Some(streaming) => {
                streaming.store::<{ 3 * LANES }>(bytemuck::cast_mut(out), bytemuck::cast(matrix.scatter(simd)))
            }
            None => *out = matrix.scatter(simd),
        }

        let center = matrix.transform_point(Vec3x8::load(simd, &boxes.centers));
        let padding = boxes.padding.load(simd, 0);
        let half_extent = Matrixx8 { translation: Vec3x8 { x: padding, y: padding, z: padding }, ..matrix.abs() }
            .transform_point(Vec3x8::load(simd, &boxes.half_extents));
        low = low.min(center - half_extent);
        high = high.max(center + half_extent);
    }
    [low.reduce_min(), high.reduce_max()]
}

/// Returns false if a matrix stretches, shears, mirrors or flattens.
#[inline(always)]
fn write_dual_quaternions<S: Simd>(simd: S, matrices: &[Matrix], out: &mut [Matrix]) -> bool {
    let [zero, half, one] = [f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.5), f32x8::splat(simd, 1.0)];
    for (matrices, out) in matrices.chunks(LANES).zip(out.chunks_mut(LANES)) {
        let Matrixx8 { axes: [x, y, z], translation } = Matrixx8::gather(simd, padded(matrices));
        let scale = ((x.dot(x) + y.dot(y) + z.dot(z)) / 3.0).sqrt();
        let inverse_scale = one / scale;
        let axes = [x * inverse_scale, y * inverse_scale, z * inverse_scale];
        let real = Quatx8::from_axes(axes);
        let rigid = real.to_axes(one);
        let error = (rigid[0] - axes[0]).abs().max((rigid[1] - axes[1]).abs()).max((rigid[2] - axes[2]).abs());
        if !(error.x.max(error.y).max(error.z).simd_le(UNIFORM_TOLERANCE) & scale.simd_gt(0.0)).all_true() {
            return false;
        }
        let dual = Quatx8 { xyz: translation * half, w: zero } * real;
        write_lanes(
            out,
            Matrixx8::from_rows([real.components(), dual.components(), [scale, zero, zero, zero]]).scatter(simd),
        );
    }
    true
}
