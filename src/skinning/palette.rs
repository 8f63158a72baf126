//! The matrices, or dual quaternions, that take vertices from the bind pose to a pose.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Vec3A};

use super::bounds::BoxGroup;
use crate::math::lanes::{LANES, Lanes, Matrixx8, Quatx8, each_lane, padded, write_lanes};
use crate::math::simd::{Level, StreamingStores, gather, scatter};
use crate::math::{Basis, MAX_MAGNITUDE, Matrix, affine_from_rows, affine_rows, bounded};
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
    ///
    /// Streamed matrices cannot be read until the stream ends, so they also go to `readable_copy`. It is emptied whenever
    /// the palette itself can be read.
    pub(crate) fn update(
        &mut self,
        frames: &Frames<'_>,
        boxes: &[BoxGroup],
        outward: Option<&Basis>,
        method: SkinningMethod,
        streaming: Option<&StreamingStores>,
        mut readable_copy: Option<&mut Vec<[f32; 12]>>,
    ) -> [Vec3A; 2] {
        // Dual quaternions are made from the matrices at once.
        let streaming = streaming.filter(|_| method == SkinningMethod::Linear);
        self.joints = frames.map.joint_count;
        self.matrices.resize(self.joints.next_multiple_of(LANES), [0.0; 12]);
        if let Some(copy) = &mut readable_copy {
            copy.resize(if streaming.is_some() { self.matrices.len() } else { 0 }, [0.0; 12]);
        }
        let (sources, matrices) = (outward.map(Basis::sources), bytemuck::cast_slice_mut(&mut self.matrices));
        let bounds = dispatch!(Level::new(), simd => match (streaming, &mut readable_copy) {
            (Some(stores), Some(copy)) => {
                let rows: &mut [[f32; 4]] = bytemuck::cast_slice_mut(copy);
                write_matrices(simd, frames, boxes, sources, matrices, #[inline(always)] |index, out, row| {
                    stores.store(out, row);
                    rows[index] = row;
                })
            }
            (Some(stores), None) => write_matrices(simd, frames, boxes, sources, matrices, |_, out, row| stores.store(out, row)),
            (None, _) => write_matrices(simd, frames, boxes, sources, matrices, |_, out, row| *out = row),
        });
        let [low, high] = bounds.unwrap_or_else(|| {
            if let Some(copy) = readable_copy {
                copy.clear();
            }
            self.mend(boxes, streaming)
        });
        self.derive_dual_quaternions(method);
        if low.x <= high.x { [low, high] } else { [Vec3A::ZERO; 2] }
    }

    /// Zeroes the matrices that are out of range, and returns the bounds of what is left.
    #[cold]
    fn mend(&mut self, boxes: &[BoxGroup], streaming: Option<&StreamingStores>) -> [Vec3A; 2] {
        if let Some(stores) = streaming {
            stores.complete();
        }
        for matrix in &mut self.matrices {
            *matrix = usable(*matrix);
        }
        BoxGroup::bounds(boxes, |joint| affine_from_rows(&self.matrices[joint]))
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

/// Writes each joint's frame times its offset, and returns the bounds, or `None` if a matrix may be out of range.
///
/// It works a row at a time, since a row needs no other and then fits in the registers. `sources` are [`Basis::sources`].
/// `store` takes a row's index among all the rows, its place, and the row.
#[inline(always)]
fn write_matrices<S: Simd>(
    simd: S,
    frames: &Frames<'_>,
    boxes: &[BoxGroup],
    sources: Option<[(usize, f32); 3]>,
    out: &mut [[Matrix; LANES]],
    mut store: impl FnMut(usize, &mut [f32; 4], [f32; 4]),
) -> Option<[Vec3A; 2]> {
    let (mut low, mut high) = ([f32x8::splat(simd, f32::INFINITY); 3], [f32x8::splat(simd, f32::NEG_INFINITY); 3]);
    // A sum, since a maximum would lose NaN.
    let mut magnitude = f32x8::splat(simd, 0.0);
    for (group, ((joints, boxes), out)) in frames.map.joints.iter().zip(boxes).zip(out).enumerate() {
        let matrices = each_lane(|lane| &frames.matrices[joints.frames[lane] as usize]);
        for axis in 0..3 {
            let source = sources.map_or(axis, |sources| sources[axis].0.min(2));
            let mut frame_row = gather(simd, each_lane(|lane| &matrices[lane].0[source]));
            if let Some(sources) = sources {
                for element in &mut frame_row {
                    *element *= sources[axis].1;
                }
            }
            let row = row_times_matrix(simd, frame_row, &joints.offsets);
            let sizes = [row[0].abs(), row[1].abs(), row[2].abs()];
            magnitude += (sizes[0] + sizes[1]) + (sizes[2] + row[3].abs());

            let center = dot_plus(simd, [row[0], row[1], row[2]], &boxes.centers, row[3]);
            let half_extent = dot_plus(simd, sizes, &boxes.half_extents, boxes.padding.load(simd, 0));
            low[axis] = low[axis].min(center - half_extent);
            high[axis] = high[axis].max(center + half_extent);
            for (lane, (out, row)) in out.iter_mut().zip(scatter(simd, row)).enumerate() {
                store(3 * (group * LANES + lane) + axis, &mut out.0[axis], row);
            }
        }
    }
    let low = Vec3A::new(low[0].reduce_min(), low[1].reduce_min(), low[2].reduce_min());
    let high = Vec3A::new(high[0].reduce_max(), high[1].reduce_max(), high[2].reduce_max());
    magnitude.simd_le(MAX_MAGNITUDE).all_true().then_some([low, high])
}

/// One row of the product of two affine matrices.
#[inline(always)]
fn row_times_matrix<S: Simd>(simd: S, [x, y, z, w]: [f32x8<S>; 4], matrix: &Lanes<12>) -> [f32x8<S>; 4] {
    let mut row = [x; 4];
    for (column, out) in row.iter_mut().enumerate() {
        let last = if column == 3 { z.mul_add(matrix.load(simd, 11), w) } else { z * matrix.load(simd, 8 + column) };
        *out = x.mul_add(matrix.load(simd, column), y.mul_add(matrix.load(simd, 4 + column), last));
    }
    row
}

#[inline(always)]
fn dot_plus<S: Simd>(simd: S, [x, y, z]: [f32x8<S>; 3], other: &Lanes<3>, addend: f32x8<S>) -> f32x8<S> {
    x.mul_add(other.load(simd, 0), y.mul_add(other.load(simd, 1), z.mul_add(other.load(simd, 2), addend)))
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
