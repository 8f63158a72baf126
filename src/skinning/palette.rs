//! The skinning palette: for each joint, the matrix or dual quaternion that takes vertices from the bind pose to a
//! pose.
//!
//! The matrices are computed eight joints at a time, and the same pass finds the mesh's bounding box.

use fearless_simd::{dispatch, f32x8, prelude::*};
use glam::{Affine3A, Vec3A};

use super::PaletteEntry;
use super::bounds::JointBoxGroup;
use crate::math::lanes::{LANES, Lanes, Matrixx8, Quatx8, each_lane, padded, write_lanes};
use crate::math::simd::{Level, StreamingStores, gather, scatter};
use crate::math::{Basis, MAX_MAGNITUDE, Matrix, affine_from_rows, affine_rows, are_bounded};
use crate::skeleton::{Frames, SkeletonPose};

/// How the transforms of a vertex's joints are blended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SkinningMethod {
    /// Linear blend skinning, as glTF specifies and as avatars are authored. Twisted limbs pinch.
    #[default]
    Linear,
    /// Dual quaternion skinning, with which twisted limbs keep their girth. Uniform scale is blended separately. A pose
    /// with any other scale is skinned linearly.
    DualQuaternion,
}

/// The skinning transform of each joint of a rig, which takes a vertex from the bind pose to a pose.
#[derive(Clone, Debug, Default)]
pub struct BoneMatrixPalette {
    joints: usize,
    /// One for each joint, and then padding, so that SIMD can write whole groups of eight.
    matrices: Vec<PaletteEntry>,
    /// One for each joint, or empty unless dual quaternions are in use.
    dual_quaternions: Vec<PaletteEntry>,
}

impl PartialEq for BoneMatrixPalette {
    fn eq(&self, other: &Self) -> bool {
        self.matrices() == other.matrices() && self.dual_quaternions == other.dual_quaternions
    }
}

/// How far a matrix's elements may be from those of a uniformly scaled rotation, for it to become a dual quaternion.
/// Exporters round bind matrices to about five digits.
const UNIFORM_SCALE_TOLERANCE: f32 = 2e-3;

impl BoneMatrixPalette {
    pub(crate) const EMPTY: Self = Self { joints: 0, matrices: Vec::new(), dual_quaternions: Vec::new() };

    /// Builds the palette of `pose`: each joint's model-space transform times its inverse bind matrix. A matrix that is
    /// not finite, or has an element above 10⁹, becomes zero.
    pub fn from_pose(pose: &SkeletonPose) -> Self {
        let mut palette = Self::default();
        let matrices = pose.rig.joints.iter().map(|(bone, inverse_bind)| pose.model[*bone as usize] * *inverse_bind);
        palette.fill(matrices, SkinningMethod::Linear);
        palette
    }

    /// Each joint's row-major 3 x 4 matrix. The last element of each row is the translation.
    pub fn matrices(&self) -> &[[f32; 12]] {
        &self.matrices[..self.joints]
    }

    /// The method that skins with this palette, which is linear where dual quaternions cannot hold the pose.
    pub(crate) fn method(&self) -> SkinningMethod {
        if self.dual_quaternions.is_empty() { SkinningMethod::Linear } else { SkinningMethod::DualQuaternion }
    }

    /// The entries that the kernels read: matrices or dual quaternions, as [`Self::method`] says.
    pub(crate) fn entries(&self) -> &[PaletteEntry] {
        if self.dual_quaternions.is_empty() { self.matrices() } else { &self.dual_quaternions }
    }

    /// An empty palette with room for `joints` joints, so that [`Self::update`] allocates nothing.
    pub(crate) fn with_capacity(joints: usize, method: SkinningMethod) -> Self {
        let dual_quaternions = Vec::with_capacity(if method == SkinningMethod::Linear { 0 } else { joints });
        Self { joints: 0, matrices: Vec::with_capacity(joints.next_multiple_of(LANES)), dual_quaternions }
    }

    /// Recomputes the palette from a pose's frames, in the space that `to_host` converts to. Returns the minimum and
    /// maximum corners of a box around the skinned vertices.
    ///
    /// With `streaming`, the matrices bypass the cache and cannot be read until the stores are completed, so they are
    /// also written to `readable_copy`. That copy is left empty whenever the palette itself can be read.
    pub(crate) fn update(
        &mut self,
        frames: &Frames<'_>,
        boxes: &[JointBoxGroup],
        to_host: Option<&Basis>,
        method: SkinningMethod,
        streaming: Option<&StreamingStores>,
        mut readable_copy: Option<&mut Vec<PaletteEntry>>,
    ) -> [Vec3A; 2] {
        // Dual quaternions are derived from the matrices below, so those must stay readable.
        let streaming = streaming.filter(|_| method == SkinningMethod::Linear);
        self.joints = frames.map.joint_count;
        self.matrices.resize(self.joints.next_multiple_of(LANES), [0.0; 12]);
        if let Some(copy) = &mut readable_copy {
            copy.resize(if streaming.is_some() { self.matrices.len() } else { 0 }, [0.0; 12]);
        }
        let axis_sources = to_host.map(Basis::axis_sources);
        let matrices = bytemuck::cast_slice_mut(&mut self.matrices);
        let bounds = dispatch!(Level::new(), simd => match (streaming, &mut readable_copy) {
            (Some(stores), Some(copy)) => {
                let rows: &mut [[f32; 4]] = bytemuck::cast_slice_mut(copy);
                write_matrices(simd, frames, boxes, axis_sources, matrices, #[inline(always)] |index, out, row| {
                    stores.store(out, row);
                    rows[index] = row;
                })
            }
            (Some(stores), None) => {
                write_matrices(simd, frames, boxes, axis_sources, matrices, |_, out, row| stores.store(out, row))
            }
            (None, _) => write_matrices(simd, frames, boxes, axis_sources, matrices, |_, out, row| *out = row),
        });
        let [low, high] = bounds.unwrap_or_else(|| {
            if let Some(copy) = readable_copy {
                copy.clear();
            }
            self.zero_out_of_range_matrices(boxes, streaming)
        });
        self.derive_dual_quaternions(method);
        // The box is still inside out if no joint moves any vertex.
        if low.x <= high.x { [low, high] } else { [Vec3A::ZERO; 2] }
    }

    /// Zeroes the matrices that are out of range, and returns the bounds with that done. It completes any streaming
    /// stores first.
    #[cold]
    fn zero_out_of_range_matrices(
        &mut self,
        boxes: &[JointBoxGroup],
        streaming: Option<&StreamingStores>,
    ) -> [Vec3A; 2] {
        if let Some(stores) = streaming {
            stores.complete();
        }
        for matrix in &mut self.matrices {
            *matrix = zero_if_out_of_range(*matrix);
        }
        JointBoxGroup::bounds(boxes, |joint| affine_from_rows(&self.matrices[joint]))
    }

    /// Replaces the palette with the given matrices, one for each joint.
    pub(super) fn fill(&mut self, matrices: impl Iterator<Item = Affine3A>, method: SkinningMethod) {
        self.matrices.clear();
        self.matrices.extend(matrices.map(|matrix| zero_if_out_of_range(affine_rows(&matrix))));
        self.joints = self.matrices.len();
        self.derive_dual_quaternions(method);
    }

    /// Converts the matrices to dual quaternions, if `method` asks for them and every matrix can be converted.
    fn derive_dual_quaternions(&mut self, method: SkinningMethod) {
        if method == SkinningMethod::Linear {
            return self.dual_quaternions.clear();
        }
        self.dual_quaternions.resize(self.joints, [0.0; 12]);
        let matrices = bytemuck::cast_slice(&self.matrices[..self.joints]);
        let out = bytemuck::cast_slice_mut(&mut self.dual_quaternions);
        let all_converted = dispatch!(Level::new(), simd => write_dual_quaternions(simd, matrices, out));
        if !all_converted {
            self.dual_quaternions.clear();
        }
    }
}

/// Replaces a matrix that fails [`are_bounded`] with zero. Nested scales can multiply out of range, and would put
/// infinities in the vertices.
fn zero_if_out_of_range(rows: [f32; 12]) -> [f32; 12] {
    if are_bounded(&rows) { rows } else { [0.0; 12] }
}

/// Writes each joint's matrix, which is its frame times its offset. Returns the corners of the box around the
/// transformed `boxes`, or `None` if a matrix may be out of range.
///
/// The product is computed a row at a time, since a row needs no other row and fits in the registers.
///
/// - `axis_sources`: [`Basis::axis_sources`] of the conversion to the host's space, if there is one.
/// - `store`: writes one row. It takes the row's index among all the palette's rows, its destination and its value.
#[inline(always)]
fn write_matrices<S: Simd>(
    simd: S,
    frames: &Frames<'_>,
    boxes: &[JointBoxGroup],
    axis_sources: Option<[(usize, f32); 3]>,
    out: &mut [[Matrix; LANES]],
    mut store: impl FnMut(usize, &mut [f32; 4], [f32; 4]),
) -> Option<[Vec3A; 2]> {
    let mut low = [f32x8::splat(simd, f32::INFINITY); 3];
    let mut high = [f32x8::splat(simd, f32::NEG_INFINITY); 3];
    // The range check sums the elements' absolute values, since a maximum would lose NaN.
    let mut abs_sum = f32x8::splat(simd, 0.0);
    for (group, ((joints, boxes), out)) in frames.map.joints.iter().zip(boxes).zip(out).enumerate() {
        let matrices = each_lane(|lane| &frames.matrices[joints.frames[lane] as usize]);
        for axis in 0..3 {
            // Converting to the host's space permutes and scales the rows. `min(2)` only removes a bounds check.
            let source_axis = axis_sources.map_or(axis, |axis_sources| axis_sources[axis].0.min(2));
            let mut frame_row = gather(simd, each_lane(|lane| &matrices[lane].0[source_axis]));
            if let Some(axis_sources) = axis_sources {
                for element in &mut frame_row {
                    *element *= axis_sources[axis].1;
                }
            }
            let row = row_times_matrix(simd, frame_row, &joints.offsets);
            let abs_row = [row[0].abs(), row[1].abs(), row[2].abs()];
            abs_sum += (abs_row[0] + abs_row[1]) + (abs_row[2] + row[3].abs());

            // The extent along this axis of each joint's transformed box.
            let center = dot_plus(simd, [row[0], row[1], row[2]], &boxes.centers, row[3]);
            let half_extent = dot_plus(simd, abs_row, &boxes.half_extents, boxes.padding.load(simd, 0));
            low[axis] = low[axis].min(center - half_extent);
            high[axis] = high[axis].max(center + half_extent);
            for (lane, (out, row)) in out.iter_mut().zip(scatter(simd, row)).enumerate() {
                store(3 * (group * LANES + lane) + axis, &mut out.0[axis], row);
            }
        }
    }
    let low = Vec3A::new(low[0].reduce_min(), low[1].reduce_min(), low[2].reduce_min());
    let high = Vec3A::new(high[0].reduce_max(), high[1].reduce_max(), high[2].reduce_max());
    abs_sum.simd_le(MAX_MAGNITUDE).all_true().then_some([low, high])
}

/// Multiplies one row of an affine matrix by another affine matrix, giving that row of their product.
#[inline(always)]
fn row_times_matrix<S: Simd>(simd: S, [x, y, z, w]: [f32x8<S>; 4], matrix: &Lanes<12>) -> [f32x8<S>; 4] {
    let mut row = [x; 4];
    for (column, out) in row.iter_mut().enumerate() {
        let last = if column == 3 { z.mul_add(matrix.load(simd, 11), w) } else { z * matrix.load(simd, 8 + column) };
        *out = x.mul_add(matrix.load(simd, column), y.mul_add(matrix.load(simd, 4 + column), last));
    }
    row
}

/// The dot product of the two vectors, plus `addend`.
#[inline(always)]
fn dot_plus<S: Simd>(simd: S, [x, y, z]: [f32x8<S>; 3], other: &Lanes<3>, addend: f32x8<S>) -> f32x8<S> {
    x.mul_add(other.load(simd, 0), y.mul_add(other.load(simd, 1), z.mul_add(other.load(simd, 2), addend)))
}

/// Converts each matrix to a dual quaternion and a uniform scale, laid out as in a [`PaletteEntry`]. Returns false,
/// with `out` unfinished, if any matrix has non-uniform scale, shear or a reflection, or is singular.
#[inline(always)]
fn write_dual_quaternions<S: Simd>(simd: S, matrices: &[Matrix], out: &mut [Matrix]) -> bool {
    let zero = f32x8::splat(simd, 0.0);
    let half = f32x8::splat(simd, 0.5);
    let one = f32x8::splat(simd, 1.0);
    for (matrices, out) in matrices.chunks(LANES).zip(out.chunks_mut(LANES)) {
        let Matrixx8 { axes: [x, y, z], translation } = Matrixx8::gather(simd, padded(matrices));
        let scale = ((x.dot(x) + y.dot(y) + z.dot(z)) / 3.0).sqrt();
        let inverse_scale = one / scale;
        let axes = [x * inverse_scale, y * inverse_scale, z * inverse_scale];
        let real = Quatx8::from_axes(axes);
        // The quaternion gives the same axes back only if they were a rotation.
        let rigid = real.to_axes(one);
        let error = (rigid[0] - axes[0]).abs().max((rigid[1] - axes[1]).abs()).max((rigid[2] - axes[2]).abs());
        let max_error = error.x.max(error.y).max(error.z);
        let is_scaled_rotation = max_error.simd_le(UNIFORM_SCALE_TOLERANCE) & scale.simd_gt(0.0);
        if !is_scaled_rotation.all_true() {
            return false;
        }
        let dual = Quatx8 { xyz: translation * half, w: zero } * real;
        let entries = Matrixx8::from_rows([real.components(), dual.components(), [scale, zero, zero, zero]]);
        write_lanes(out, entries.scatter(simd));
    }
    true
}
