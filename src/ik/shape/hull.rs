//! An approximate convex hull, kept as a part's support points: its furthest vertices in 32 fixed directions.
//!
//! The hull says how far the part reaches below a plane in any rotation, which takes one dot product for each point.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{Quat, Vec3, Vec3A};

use crate::math::simd::Level;

/// The number of axes, which fills one SIMD vector. Each has a support point at both ends.
const AXES: usize = 16;
/// The X, Y and Z of the axes: those of a cube's faces, edges and corners, and three more for soles and toes.
const DIRECTIONS: [[f32; AXES]; 3] = [
    [1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -0.4],
    [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 0.4, -0.4, 1.0],
];

/// The support points of one part of a body, relative to its joint and in the T-pose's axes. The default is the joint
/// alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    /// The X, the Y and the Z of every point.
    points: [[f32; 2 * AXES]; 3],
    /// The distance from the joint to the furthest point.
    radius: f32,
    /// How far the part is under the floor in the T-pose. That much is taken to be meant, and is not corrected.
    resting_depth: f32,
}

impl Hull {
    /// The hull of these points and the joint, which is at `height` above the floor in the T-pose.
    pub fn around(points: &[Vec3A], height: f32) -> Self {
        let furthest = dispatch!(Level::new(), simd => furthest_points(simd, points));
        let radius = furthest.iter().map(|point| point.length()).fold(0.0, f32::max);
        let lowest = furthest.iter().map(|point| point.y).fold(0.0, f32::min);
        let points = [0, 1, 2].map(|axis| furthest.map(|point| point[axis]));
        Self { points, radius, resting_depth: (-lowest - height).max(0.0) }
    }

    /// How far the rotated part is under a plane with the normal `up`, when its joint is at `height` above that plane.
    /// If the part is well clear, the result is negative but not exact.
    pub fn depth(&self, rotation: Quat, up: Vec3, height: f32) -> f32 {
        let height = height + self.resting_depth;
        if height > self.radius {
            return self.radius - height;
        }
        let down = rotation.inverse() * -up;
        let [x, y, z] = &self.points;
        let reaches: [f32; 2 * AXES] =
            std::array::from_fn(|index| x[index] * down.x + y[index] * down.y + z[index] * down.z);
        reaches.into_iter().fold(0.0, f32::max) - height
    }
}

/// The support points at the negative end of each axis, and then at the positive. Where no point is beyond the joint,
/// the joint stands in.
#[inline(always)]
fn furthest_points<S: Simd>(simd: S, points: &[Vec3A]) -> [Vec3A; 2 * AXES] {
    let x = f32x16::load_array_ref(simd, &DIRECTIONS[0]);
    let y = f32x16::load_array_ref(simd, &DIRECTIONS[1]);
    let z = f32x16::load_array_ref(simd, &DIRECTIONS[2]);
    // The least and the greatest extent along each axis, and the index of the point that has it, or -1.
    let mut min_extent = f32x16::splat(simd, 0.0);
    let mut max_extent = f32x16::splat(simd, 0.0);
    let mut min_index = f32x16::splat(simd, -1.0);
    let mut max_index = f32x16::splat(simd, -1.0);
    for (index, point) in points.iter().enumerate() {
        let extent = x * point.x + y * point.y + z * point.z;
        let index = f32x16::splat(simd, index as f32);
        min_index = extent.simd_lt(min_extent).select(index, min_index);
        max_index = extent.simd_gt(max_extent).select(index, max_index);
        min_extent = min_extent.min(extent);
        max_extent = max_extent.max(extent);
    }
    let indices: [f32; 2 * AXES] = bytemuck::cast([*min_index, *max_index]);
    indices.map(|index| points.get(index as usize).filter(|_| index >= 0.0).copied().unwrap_or_default())
}
