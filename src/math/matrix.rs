//! The affine matrix in which poses and palettes are stored.

use std::ops::Mul;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec3A, Vec4};

/// A row-major 3 x 4 affine matrix for column vectors. The last element of each row is the translation.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Matrix(pub [[f32; 4]; 3]);

impl Matrix {
    pub const IDENTITY: Self = Self([[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]]);

    #[inline]
    pub fn affine(&self) -> Affine3A {
        let [x, y, z] = self.0.map(Vec4::from);
        Affine3A::from_mat4(Mat4::from_cols(x, y, z, Vec4::W).transpose())
    }

    #[inline]
    pub fn translation(&self) -> Vec3A {
        Vec3A::new(self.0[0][3], self.0[1][3], self.0[2][3])
    }

    /// Interpolates each element. `t` may lie outside 0 to 1.
    #[inline]
    pub fn lerp(&self, other: &Self, t: f32) -> Self {
        let row = |row: usize| Vec4::from(self.0[row]) + (Vec4::from(other.0[row]) - Vec4::from(self.0[row])) * t;
        Self([row(0).into(), row(1).into(), row(2).into()])
    }
}

impl From<Affine3A> for Matrix {
    #[inline]
    fn from(matrix: Affine3A) -> Self {
        let rows = Mat4::from(matrix).transpose();
        Self([rows.x_axis.into(), rows.y_axis.into(), rows.z_axis.into()])
    }
}

impl Mul for Matrix {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        let [x, y, z] = other.0.map(Vec4::from);
        let row = |[a, b, c, translation]: [f32; 4]| (x * a + y * b + (z * c + Vec4::W * translation)).into();
        Self([row(self.0[0]), row(self.0[1]), row(self.0[2])])
    }
}

/// Flattens a matrix to the 12 floats of a [`Matrix`], which is how the public API gives palettes and inverse bind
/// matrices.
pub(crate) fn affine_rows(matrix: &Affine3A) -> [f32; 12] {
    bytemuck::cast(Matrix::from(*matrix))
}

/// The inverse of [`affine_rows`].
pub(crate) fn affine_from_rows(rows: &[f32; 12]) -> Affine3A {
    bytemuck::cast_ref::<_, Matrix>(rows).affine()
}
