//! Vectors, quaternions and affine matrices in structure-of-arrays form: eight values at once, one in each SIMD lane.
//!
//! Only the reductions mix lanes, so a lane's result never depends on its neighbours. Everything here must be inlined
//! into a `dispatch!`, which is what enables the instruction set.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{Affine3A, Vec3, Vec3A};

use super::simd::{gather, scatter};
use super::{Matrix, Transform};

/// The number of values that each type here holds.
pub(crate) const LANES: usize = 8;

/// Storage for eight values of `N` floats each, indexed by component and then by lane.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(32))]
pub(crate) struct Lanes<const N: usize>(pub [[f32; LANES]; N]);

impl<const N: usize> Lanes<N> {
    /// The same value in every lane.
    pub fn splat(value: [f32; N]) -> Self {
        Self(value.map(|component| [component; LANES]))
    }

    pub fn get(&self, lane: usize) -> [f32; N] {
        self.0.each_ref().map(|component| component[lane])
    }

    pub fn set(&mut self, lane: usize, value: [f32; N]) {
        for (component, value) in self.0.iter_mut().zip(value) {
            component[lane] = value;
        }
    }

    /// Loads one component of all eight values.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, component: usize) -> f32x8<S> {
        f32x8::load_array_ref(simd, &self.0[component])
    }
}

/// A set of lanes, with bit `n` for lane `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct LaneSet(pub u8);

impl LaneSet {
    pub fn insert(&mut self, lane: usize) {
        self.0 |= 1 << lane;
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The lanes in the set, in ascending order.
    pub fn lanes(self) -> impl Iterator<Item = usize> {
        (0..LANES).filter(move |lane| self.0 >> lane & 1 == 1)
    }

    /// The lanes in which `mask` is true.
    #[inline(always)]
    pub fn from_mask<S: Simd>(mask: mask32x8<S>) -> Self {
        Self(mask.to_bitmask() as u8)
    }

    /// A mask that is true in the lanes of the set.
    #[inline(always)]
    pub fn mask<S: Simd>(self, simd: S) -> mask32x8<S> {
        mask32x8::from_bitmask(simd, self.0.into())
    }
}

/// Eight 3D vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, value: impl Into<Vec3>) -> Self {
        let Vec3 { x, y, z } = value.into();
        Self { x: f32x8::splat(simd, x), y: f32x8::splat(simd, y), z: f32x8::splat(simd, z) }
    }

    #[inline(always)]
    pub fn load(simd: S, stored: &Lanes<3>) -> Self {
        Self { x: stored.load(simd, 0), y: stored.load(simd, 1), z: stored.load(simd, 2) }
    }

    #[inline(always)]
    pub fn store(self) -> Lanes<3> {
        Lanes([*self.x, *self.y, *self.z])
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, if_true: Self, if_false: Self) -> Self {
        Self {
            x: mask.select(if_true.x, if_false.x),
            y: mask.select(if_true.y, if_false.y),
            z: mask.select(if_true.z, if_false.z),
        }
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(self, factor: f32x8<S>, addend: Self) -> Self {
        Self {
            x: self.x.mul_add(factor, addend.x),
            y: self.y.mul_add(factor, addend.y),
            z: self.z.mul_add(factor, addend.z),
        }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y.mul_sub(other.z, self.z * other.y),
            y: self.z.mul_sub(other.x, self.x * other.z),
            z: self.x.mul_sub(other.y, self.y * other.x),
        }
    }

    #[inline(always)]
    pub fn length(self) -> f32x8<S> {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self { x: self.x.abs(), y: self.y.abs(), z: self.z.abs() }
    }

    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self { x: self.x.min(other.x), y: self.y.min(other.y), z: self.z.min(other.z) }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self { x: self.x.max(other.x), y: self.y.max(other.y), z: self.z.max(other.z) }
    }

    /// The minimum over all lanes, for each axis.
    #[inline(always)]
    pub fn reduce_min(self) -> Vec3A {
        Vec3A::new(self.x.reduce_min(), self.y.reduce_min(), self.z.reduce_min())
    }

    /// The maximum over all lanes, for each axis.
    #[inline(always)]
    pub fn reduce_max(self) -> Vec3A {
        Vec3A::new(self.x.reduce_max(), self.y.reduce_max(), self.z.reduce_max())
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// Eight quaternions.
#[derive(Clone, Copy)]
pub(crate) struct Quatx8<S: Simd> {
    pub xyz: Vec3x8<S>,
    pub w: f32x8<S>,
}

impl<S: Simd> Quatx8<S> {
    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self { xyz: Vec3x8::splat(simd, Vec3::ZERO), w: f32x8::splat(simd, 1.0) }
    }

    #[inline(always)]
    pub fn from_components([x, y, z, w]: [f32x8<S>; 4]) -> Self {
        Self { xyz: Vec3x8 { x, y, z }, w }
    }

    #[inline(always)]
    pub fn components(self) -> [f32x8<S>; 4] {
        [self.xyz.x, self.xyz.y, self.xyz.z, self.w]
    }

    #[inline(always)]
    pub fn load(simd: S, stored: &Lanes<4>) -> Self {
        Self::from_components([stored.load(simd, 0), stored.load(simd, 1), stored.load(simd, 2), stored.load(simd, 3)])
    }

    #[inline(always)]
    pub fn store(self) -> Lanes<4> {
        Lanes([*self.xyz.x, *self.xyz.y, *self.xyz.z, *self.w])
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, if_true: Self, if_false: Self) -> Self {
        Self { xyz: Vec3x8::select(mask, if_true.xyz, if_false.xyz), w: mask.select(if_true.w, if_false.w) }
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.w.mul_add(other.w, self.xyz.dot(other.xyz))
    }

    #[inline(always)]
    pub fn normalize(self) -> Self {
        let factor = 1.0 / self.dot(self).sqrt();
        Self { xyz: self.xyz * factor, w: self.w * factor }
    }

    /// Normalised linear interpolation along the shorter arc.
    #[inline(always)]
    pub fn nlerp(self, other: Self, t: f32x8<S>) -> Self {
        let self_weight = 1.0 - t;
        let other_weight = t.copysign(self.dot(other));
        let xyz = self.xyz.mul_add(self_weight, other.xyz * other_weight);
        let w = self.w.mul_add(self_weight, other.w * other_weight);
        Self { xyz, w }.normalize()
    }

    #[inline(always)]
    pub fn rotate(self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let twice_cross = self.xyz.cross(vector + vector);
        twice_cross.mul_add(self.w, vector) + self.xyz.cross(twice_cross)
    }

    /// Converts the columns of a matrix that is nearly a rotation to a unit quaternion, with the sign that glam gives.
    ///
    /// This is Shepperd's method: each of four candidates is the quaternion times four times one of its components, and
    /// each lane takes a candidate whose component is far from zero.
    #[inline(always)]
    pub fn from_axes([x, y, z]: [Vec3x8<S>; 3]) -> Self {
        let difference = y.y - x.x;
        let sum = y.y + x.x;
        let (xy, xz, yz) = (x.y + y.x, x.z + z.x, y.z + z.y);
        let wx = y.z - z.y;
        let wy = z.x - x.z;
        let wz = x.y - y.x;
        let from_x = Self::from_components([1.0 - z.z - difference, xy, xz, wx]);
        let from_y = Self::from_components([xy, 1.0 - z.z + difference, yz, wy]);
        let from_z = Self::from_components([xz, yz, 1.0 + z.z - sum, wz]);
        let from_w = Self::from_components([wx, wy, wz, 1.0 + z.z + sum]);
        let from_x_or_y = Self::select(difference.simd_le(0.0), from_x, from_y);
        let from_z_or_w = Self::select(sum.simd_le(0.0), from_z, from_w);
        Self::select(z.z.simd_le(0.0), from_x_or_y, from_z_or_w).normalize()
    }

    /// The columns of the rotation's matrix, each times `scale`.
    #[inline(always)]
    pub fn to_axes(self, scale: f32x8<S>) -> [Vec3x8<S>; 3] {
        let [x, y, z, w] = self.components();
        let doubled = self.xyz * (scale + scale);
        let xx = x * doubled.x;
        let yy = y * doubled.y;
        let zz = z * doubled.z;
        let wx = w * doubled.x;
        let wy = w * doubled.y;
        let wz = w * doubled.z;
        [
            Vec3x8 { x: scale - yy - zz, y: x.mul_add(doubled.y, wz), z: x.mul_sub(doubled.z, wy) },
            Vec3x8 { x: x.mul_sub(doubled.y, wz), y: scale - xx - zz, z: y.mul_add(doubled.z, wx) },
            Vec3x8 { x: x.mul_add(doubled.z, wy), y: y.mul_sub(doubled.z, wx), z: scale - xx - yy },
        ]
    }
}

impl<S: Simd> Mul for Quatx8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            xyz: other.xyz.mul_add(self.w, self.xyz.mul_add(other.w, self.xyz.cross(other.xyz))),
            w: self.w.mul_sub(other.w, self.xyz.dot(other.xyz)),
        }
    }
}

/// Eight affine matrices.
#[derive(Clone, Copy)]
pub(crate) struct Matrixx8<S: Simd> {
    /// The columns of the linear part.
    pub axes: [Vec3x8<S>; 3],
    pub translation: Vec3x8<S>,
}

impl<S: Simd> Matrixx8<S> {
    #[inline(always)]
    pub fn splat(simd: S, matrix: &Affine3A) -> Self {
        let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        Self {
            axes: [Vec3x8::splat(simd, x), Vec3x8::splat(simd, y), Vec3x8::splat(simd, z)],
            translation: Vec3x8::splat(simd, matrix.translation),
        }
    }

    /// Builds the matrices from three rows of four elements, ordered as in a [`Matrix`].
    #[inline(always)]
    pub fn from_rows([x, y, z]: [[f32x8<S>; 4]; 3]) -> Self {
        Self {
            axes: [
                Vec3x8 { x: x[0], y: y[0], z: z[0] },
                Vec3x8 { x: x[1], y: y[1], z: z[1] },
                Vec3x8 { x: x[2], y: y[2], z: z[2] },
            ],
            translation: Vec3x8 { x: x[3], y: y[3], z: z[3] },
        }
    }

    /// Loads matrices whose 12 components are stored in the order of a [`Matrix`].
    #[inline(always)]
    pub fn load(simd: S, stored: &Lanes<12>) -> Self {
        Self::from_rows([
            [stored.load(simd, 0), stored.load(simd, 1), stored.load(simd, 2), stored.load(simd, 3)],
            [stored.load(simd, 4), stored.load(simd, 5), stored.load(simd, 6), stored.load(simd, 7)],
            [stored.load(simd, 8), stored.load(simd, 9), stored.load(simd, 10), stored.load(simd, 11)],
        ])
    }

    /// Loads one matrix into each lane.
    #[inline(always)]
    pub fn gather(simd: S, matrices: [&Matrix; LANES]) -> Self {
        let [a, b, c, d, e, f, g, h] = matrices;
        Self::from_rows([
            gather(simd, [&a.0[0], &b.0[0], &c.0[0], &d.0[0], &e.0[0], &f.0[0], &g.0[0], &h.0[0]]),
            gather(simd, [&a.0[1], &b.0[1], &c.0[1], &d.0[1], &e.0[1], &f.0[1], &g.0[1], &h.0[1]]),
            gather(simd, [&a.0[2], &b.0[2], &c.0[2], &d.0[2], &e.0[2], &f.0[2], &g.0[2], &h.0[2]]),
        ])
    }

    /// Loads `matrices[indices[lane]]` into each lane.
    #[inline(always)]
    pub fn gather_from(simd: S, matrices: &[Matrix], indices: &[u32; LANES]) -> Self {
        Self::gather(simd, each_lane(|lane| &matrices[indices[lane] as usize]))
    }

    /// Loads one transform into each lane, and converts them to matrices.
    #[inline(always)]
    pub fn gather_transforms(simd: S, transforms: [&Transform; LANES]) -> Self {
        // `gather` loads four floats at a time. Of a transform's ten, the four from index 0 start with the translation,
        // and the four from index 6 end with the scale.
        let four_floats = |lane: usize, start: usize| -> &[f32; 4] {
            let floats: &[f32; 10] = bytemuck::cast_ref(transforms[lane]);
            bytemuck::cast_slice(&floats[start..start + 4]).first().expect("the run has four floats")
        };
        let [x, y, z, _] = gather(simd, each_lane(|lane| four_floats(lane, 0)));
        let rotation = Quatx8::from_components(gather(simd, each_lane(|lane| &transforms[lane].rotation)));
        let [_, scale_x, scale_y, scale_z] = gather(simd, each_lane(|lane| four_floats(lane, 6)));
        let axes = rotation.to_axes(f32x8::splat(simd, 1.0));
        Self { axes: [axes[0] * scale_x, axes[1] * scale_y, axes[2] * scale_z], translation: Vec3x8 { x, y, z } }
    }

    /// Extracts each lane's matrix.
    #[inline(always)]
    pub fn scatter(self, simd: S) -> [Matrix; LANES] {
        let [x, y, z] = self.axes;
        let t = self.translation;
        let rows = [
            scatter(simd, [x.x, y.x, z.x, t.x]),
            scatter(simd, [x.y, y.y, z.y, t.y]),
            scatter(simd, [x.z, y.z, z.z, t.z]),
        ];
        each_lane(|lane| Matrix([rows[0][lane], rows[1][lane], rows[2][lane]]))
    }

    #[inline(always)]
    pub fn transform_vector(&self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let [x, y, z] = self.axes;
        x.mul_add(vector.x, y.mul_add(vector.y, z * vector.z))
    }

    #[inline(always)]
    pub fn transform_point(&self, point: Vec3x8<S>) -> Vec3x8<S> {
        let [x, y, z] = self.axes;
        x.mul_add(point.x, y.mul_add(point.y, z.mul_add(point.z, self.translation)))
    }

    /// `self * m`, where `m` is the linear map whose columns are given. The translation is unchanged.
    #[inline(always)]
    pub fn mul_linear(&self, [x, y, z]: [Vec3x8<S>; 3]) -> Self {
        Self { axes: [self.transform_vector(x), self.transform_vector(y), self.transform_vector(z)], ..*self }
    }

    /// The inverse, by Cramer's rule. A lane whose matrix is singular gets infinities or NaN.
    #[inline(always)]
    pub fn inverse(&self) -> Self {
        let [x, y, z] = self.axes;
        let inverse_determinant = 1.0 / x.dot(y.cross(z));
        // The rows of the inverse's linear part.
        let [a, b, c] =
            [y.cross(z) * inverse_determinant, z.cross(x) * inverse_determinant, x.cross(y) * inverse_determinant];
        let t = self.translation;
        Self::from_rows([[a.x, a.y, a.z, -a.dot(t)], [b.x, b.y, b.z, -b.dot(t)], [c.x, c.y, c.z, -c.dot(t)]])
    }
}

impl<S: Simd> Mul for Matrixx8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self { translation: self.transform_point(other.translation), ..self.mul_linear(other.axes) }
    }
}

/// Extracts a [`Transform`] from each lane.
#[inline(always)]
pub(crate) fn scatter_transforms<S: Simd>(
    simd: S,
    translation: Vec3x8<S>,
    rotation: Quatx8<S>,
    scale: Vec3x8<S>,
) -> [Transform; LANES] {
    let [x, y, z, w] = rotation.components();
    // `scatter` gives four floats at a time, so a transform's ten are written as four, four and two.
    let starts = scatter(simd, [translation.x, translation.y, translation.z, x]);
    let middles = scatter(simd, [y, z, w, scale.x]);
    let ends = scatter(simd, [scale.y, scale.z, scale.y, scale.z]);
    let mut floats = [[0.0_f32; 10]; LANES];
    for lane in 0..LANES {
        floats[lane][..4].copy_from_slice(&starts[lane]);
        floats[lane][4..8].copy_from_slice(&middles[lane]);
        floats[lane][8..].copy_from_slice(&ends[lane][..2]);
    }
    bytemuck::cast(floats)
}

/// Calls `value` for each lane, like `std::array::from_fn` but always unrolled and inlined.
///
/// `value` must not use SIMD, because a closure is not compiled with the dispatched instruction set.
#[inline(always)]
pub(crate) fn each_lane<T>(mut value: impl FnMut(usize) -> T) -> [T; LANES] {
    [value(0), value(1), value(2), value(3), value(4), value(5), value(6), value(7)]
}

/// Spreads a group of one to eight items over the lanes, repeating the last item in any spare lanes.
#[inline(always)]
pub(crate) fn padded<T>(group: &[T]) -> [&T; LANES] {
    each_lane(|lane| &group[lane.min(group.len() - 1)])
}

/// Writes the first `group.len()` values to a group of up to eight items.
#[inline(always)]
pub(crate) fn write_lanes<T: Copy>(group: &mut [T], values: [T; LANES]) {
    match group.first_chunk_mut() {
        Some(whole) => *whole = values,
        None => {
            for (item, value) in group.iter_mut().zip(values) {
                *item = value;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;
    use glam::Quat;

    use super::*;
    use crate::math::simd::available_levels;

    fn rotation(lane: usize) -> Quat {
        Quat::from_scaled_axis(Vec3::new(2.9, -1.0, 0.4).rotate_y(lane as f32).rotate_x(2.0 * lane as f32))
    }

    #[test]
    fn matrices_agree_with_glam_on_every_instruction_set() {
        let affines = each_lane(|lane| {
            Affine3A::from_scale_rotation_translation(
                Vec3::new(1.0, 2.0, 0.5),
                rotation(lane),
                Vec3::splat(lane as f32),
            )
        });
        let matrices = affines.map(Matrix::from);
        for level in available_levels() {
            let (squares, inverses) = dispatch!(level, simd => {
                let lanes = Matrixx8::gather(simd, matrices.each_ref());
                ((lanes * lanes).scatter(simd), lanes.inverse().scatter(simd))
            });
            for (lane, &affine) in affines.iter().enumerate() {
                assert!(squares[lane].affine().abs_diff_eq(affine * affine, 1e-5), "{level:?}");
                assert!(inverses[lane].affine().abs_diff_eq(affine.inverse(), 1e-5), "{level:?}");
            }
        }
    }

    #[test]
    fn quaternions_agree_with_glam_on_every_instruction_set() {
        let rotations = each_lane(|lane| rotation(lane).to_array());
        for level in available_levels() {
            let found = dispatch!(level, simd => {
                let lanes = Quatx8::from_components(gather(simd, rotations.each_ref()));
                Quatx8::from_axes((lanes * lanes).to_axes(f32x8::splat(simd, 1.0))).store()
            });
            for lane in 0..LANES {
                let expected = Quat::from_mat3(&glam::Mat3::from_quat(rotation(lane) * rotation(lane)));
                assert!(Quat::from_array(found.get(lane)).abs_diff_eq(expected, 1e-5), "{level:?}");
            }
        }
    }
}
