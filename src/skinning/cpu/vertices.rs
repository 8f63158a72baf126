//! One SIMD vector of vertices, with their blended matrices.
//!
//! Each attribute is transformed only when an output asks for it, so one that a layout leaves out costs nothing.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::math::simd::inverse_sqrt;
use crate::skinning::Row;
use crate::skinning::layout::SNORM_ONE;

/// A direction's squared length is kept within these limits, so that normalising a zero or enormous one gives no NaN.
const LENGTH_SQUARED_LIMITS: Range<f32> = 1e-30..1e30;

/// 1.5 * 2^23. Adding it to a small number leaves that number, rounded to an integer, in the low bits of the float.
const ROUNDING_BIAS: f32 = 12_582_912.0;

/// A block's vertices in the bind pose, after morphing.
#[derive(Clone, Copy)]
pub(super) struct BindRows<'a> {
    pub positions: &'a [Row; 3],
    pub normals: &'a [Row; 3],
    pub tangents: &'a [Row; 3],
    /// The sign of each bitangent.
    pub signs: &'a Row,
}

/// As many of a block's vertices as fit in a SIMD vector, one in each lane, ready to be transformed.
pub(super) struct VertexLanes<'a, S: Simd> {
    pub simd: S,
    /// Each vertex's blended 3 x 4 matrix, in row-major order.
    pub matrix: [S::f32s; 12],
    /// The uniform scale that is applied to positions before the matrix. Only dual quaternion skinning has one.
    pub scale: Option<S::f32s>,
    pub rows: BindRows<'a>,
    /// The index within the block of the vertex in lane 0.
    pub first_lane: usize,
}

/// Loads one vector from `row`, starting at `first_lane`.
#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, row: &Row, first_lane: usize) -> S::f32s {
    S::f32s::from_slice(simd, &row.0[first_lane..][..S::f32s::LEN])
}

impl<S: Simd> VertexLanes<'_, S> {
    #[inline(always)]
    fn load(&self, [x, y, z]: &[Row; 3]) -> [S::f32s; 3] {
        let Self { simd, first_lane, .. } = *self;
        [load(simd, x, first_lane), load(simd, y, first_lane), load(simd, z, first_lane)]
    }

    #[inline(always)]
    pub fn position(&self) -> [S::f32s; 3] {
        let m = &self.matrix;
        let [mut x, mut y, mut z] = self.load(self.rows.positions);
        if let Some(scale) = self.scale {
            [x, y, z] = [x * scale, y * scale, z * scale];
        }
        [
            m[0].mul_add(x, m[1].mul_add(y, m[2].mul_add(z, m[3]))),
            m[4].mul_add(x, m[5].mul_add(y, m[6].mul_add(z, m[7]))),
            m[8].mul_add(x, m[9].mul_add(y, m[10].mul_add(z, m[11]))),
        ]
    }

    #[inline(always)]
    pub fn normal(&self) -> [S::f32s; 3] {
        self.direction(self.rows.normals)
    }

    #[inline(always)]
    pub fn tangent(&self) -> [S::f32s; 4] {
        let [x, y, z] = self.direction(self.rows.tangents);
        [x, y, z, self.sign()]
    }

    /// The normal as [`Self::pack`] gives it.
    #[inline(always)]
    pub fn packed_normal(&self) -> S::f32s {
        self.pack(self.normal())
    }

    #[inline(always)]
    pub fn packed_tangent(&self) -> S::f32s {
        self.pack(self.direction(self.rows.tangents))
    }

    #[inline(always)]
    fn sign(&self) -> S::f32s {
        load(self.simd, self.rows.signs, self.first_lane)
    }

    /// Transforms a direction by the matrix's linear part, and normalises it.
    #[inline(always)]
    fn direction(&self, rows: &[Row; 3]) -> [S::f32s; 3] {
        let m = &self.matrix;
        let [x, y, z] = self.load(rows);
        let [x, y, z] = [
            m[0].mul_add(x, m[1].mul_add(y, m[2] * z)),
            m[4].mul_add(x, m[5].mul_add(y, m[6] * z)),
            m[8].mul_add(x, m[9].mul_add(y, m[10] * z)),
        ];
        let length_squared = x.mul_add(x, y.mul_add(y, z.mul_add(z, LENGTH_SQUARED_LIMITS.start)));
        let inverse_length = inverse_sqrt(self.simd, length_squared.min(LENGTH_SQUARED_LIMITS.end));
        [x * inverse_length, y * inverse_length, z * inverse_length]
    }

    /// Packs a unit direction and the bitangent's sign into four signed normalised bytes. The result's lanes hold those
    /// bytes as their bits, and are not meaningful as floats.
    #[inline(always)]
    fn pack(&self, [x, y, z]: [S::f32s; 3]) -> S::f32s {
        let sign = S::f32s::splat(self.simd, 1.0).copysign(self.sign());
        let bytes = to_snorm8::<S>(x) | to_snorm8::<S>(y) << 8 | to_snorm8::<S>(z) << 16 | to_snorm8::<S>(sign) << 24;
        S::f32s::from_bits(bytes)
    }
}

/// Converts a value from -1 to 1 to a signed normalised byte, in the low 8 bits of each lane.
#[inline(always)]
fn to_snorm8<S: Simd>(value: S::f32s) -> S::u32s {
    value.mul_add(SNORM_ONE, ROUNDING_BIAS).to_bits() & 0xff
}
