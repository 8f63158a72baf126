//! A convex hull, kept as its furthest points in 32 directions. It says how low a part reaches, however it is turned.

use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{Quat, Vec3, Vec3A};

use crate::math::simd::Level;

const AXES: usize = 16;
/// The X, Y and Z of the axes: those of a cube's faces, edges and corners, and three more for soles and toes.
const DIRECTIONS: [[f32; AXES]; 3] = [
    [1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0],
    [0.0, 1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0, 1.0, 1.0, -0.4],
    [0.0, 0.0, 1.0, 0.0, 0.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 1.0, -1.0, 0.4, -0.4, 1.0],
];

/// Its points are relative to a joint, in the T-pose's axes. The default is the joint alone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Hull {
    /// By component.
    points: [[f32; 2 * AXES]; 3],
    /// The distance of the furthest.
    radius: f32,
    /// How far it is under the floor at rest, where it is left.
    resting_depth: f32,
}

impl Hull {
    /// Around these points and the joint, which rests at `height` above the floor.
    pub fn around(points: &[Vec3A], height: f32) -> Self {
        let furthest = dispatch!(Level::new(), simd => furthest_points(simd, points));
        let radius = furthest.iter().map(|point| point.length()).fold(0.0, f32::max);
        let lowest = furthest.iter().map(|point| point.y).fold(0.0, f32::min);
        let points = [0, 1, 2].map(|axis| furthest.map(|point| point[axis]));
        Self { points, radius, resting_depth: (-lowest - height).max(0.0) }
    }

    /// How far it is under a plane with the normal `up`, when its joint is at `height` above that. Where it is well
    /// clear, the result is only some number below zero.
    pub fn depth(&self, rotation: Quat, up: Vec3, height: f32) -> f32 {
        let height = height + self.resting_depth;
        if height > self.radius {
            return self.radius - height;
        }
        let (down, [x, y, z]) = (rotation.inverse() * -up, &self.points);
        let reaches: [f32; 2 * AXES] =
            std::array::from_fn(|index| x[index] * down.x + y[index] * down.y + z[index] * down.z);
        reaches.into_iter().fold(0.0, f32::max) - height
    }
}

#[inline(always)]
fn furthest_points<S: Simd>(simd: S, points: &[Vec3A]) -> [Vec3A; 2 * AXES] {
    let x = f32x16::load_array_ref(simd, &DIRECTIONS[0]);
    let y = f32x16::load_array_ref(simd, &DIRECTIONS[1]);
    let z = f32x16::load_array_ref(simd, &DIRECTIONS[2]);
    // The least and the greatest extent along each axis, and the index of the point that has it, or -1.
    let (mut low, mut high) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 0.0));
    let (mut lowest, mut highest) = (f32x16::splat(simd, -1.0), f32x16::splat(simd, -1.0));
    for (index, point) in points.iter().enumerate() {
        let (extent, index) = (x * point.x + y * point.y + z * point.z, f32x16::splat(simd, index as f32));
        lowest = extent.simd_lt(low).select(index, lowest);
        highest = extent.simd_gt(high).select(index, highest);
        low = low.min(extent);
        high = high.max(extent);
    }
    let indices: [f32; 2 * AXES] = bytemuck::cast([*lowest, *highest]);
    indices.map(|index| points.get(index as usize).filter(|_| index >= 0.0).copied().unwrap_or_default())
}
