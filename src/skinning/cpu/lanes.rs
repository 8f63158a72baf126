//! One vector's worth of vertices with their blended matrices. Each attribute is transformed when it is asked for.

use std::ops::Range;

use fearless_simd::prelude::*;

use crate::math::simd::inverse_sqrt;
use crate::skinning::Row;
use crate::skinning::layout::SNORM_ONE;

/// Squared lengths are kept within these, so that a collapsed or enormous direction never becomes NaN.
const LENGTH_SQUARED: Range<f32> = 1e-30..1e30;

/// Adding 1.5 * 2^23 to a small number leaves it in the low bits, rounded to an integer.
const ROUNDER: f32 = 12_582_912.0;

/// A block's vertices in the bind pose, after morphing.
#[derive(Clone, Copy)]
pub(super) struct BindRows<'a> {
    pub positions: &'a [Row; 3],
    pub normals: &'a [Row; 3],
    pub tangents: &'a [Row; 3],
    /// Of the bitangents.
    pub signs: &'a Row,
}

pub(super) struct Lanes<'a, S: Simd> {
    pub simd: S,
    /// Three rows of four.
    pub matrix: [S::f32s; 12],
    /// Applied to positions before the matrix. Only dual quaternions have one.
    pub scale: Option<S::f32s>,
    pub rows: BindRows<'a>,
    /// The first of the block's vertices that the vectors hold.
    pub first_lane: usize,
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, row: &Row, first_lane: usize) -> S::f32s {
    S::f32s::from_slice(simd, &row.0[first_lane..][..S::f32s::LEN])
}

impl<S: Simd> Lanes<'_, S> {
    #[inline(always)]
    fn load(&self, [x, y, z]: &[Row; 3]) -> [S::f32s; 3] {
        let (simd, lane) = (self.simd, self.first_lane);
        [load(simd, x, lane), load(simd, y, lane), load(simd, z, lane)]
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

    /// Each lane's bits are four signed bytes.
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

    /// Rotated and normalised.
    #[inline(always)]
    fn direction(&self, rows: &[Row; 3]) -> [S::f32s; 3] {
        let m = &self.matrix;
        let [x, y, z] = self.load(rows);
        let [x, y, z] = [
            m[0].mul_add(x, m[1].mul_add(y, m[2] * z)),
            m[4].mul_add(x, m[5].mul_add(y, m[6] * z)),
            m[8].mul_add(x, m[9].mul_add(y, m[10] * z)),
        ];
        let squared = x.mul_add(x, y.mul_add(y, z.mul_add(z, LENGTH_SQUARED.start)));
        let inverse = inverse_sqrt(self.simd, squared.min(LENGTH_SQUARED.end));
        [x * inverse, y * inverse, z * inverse]
    }

    #[inline(always)]
    fn pack(&self, [x, y, z]: [S::f32s; 3]) -> S::f32s {
        let sign = S::f32s::splat(self.simd, 1.0).copysign(self.sign());
        let bytes = snorm::<S>(x) | snorm::<S>(y) << 8 | snorm::<S>(z) << 16 | snorm::<S>(sign) << 24;
        S::f32s::from_bits(bytes)
    }
}

#[inline(always)]
fn snorm<S: Simd>(value: S::f32s) -> S::u32s {
    value.mul_add(SNORM_ONE, ROUNDER).to_bits() & 0xff
}
