//! meshoptimizer's edge collapse (Garland and Heckbert's quadrics, with attributes), guarded against the meshes on which
//! it takes quadratic time.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use glam::{Mat3, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

/// Its time is quadratic in the corners that meet at one position. Where more do, their triangles stay as they are.
const MAX_CORNERS: u32 = 96;

/// A mesh to simplify. The three lists have an entry for each vertex.
pub(crate) struct Collapse<const N: usize> {
    pub positions: Vec<[f32; 3]>,
    pub attributes: Vec<[f32; N]>,
    pub flags: Vec<SimplifyVertex>,
    /// What a change of each attribute counts for, beside a move by the mesh's extent.
    pub weights: [f32; N],
}

impl<const N: usize> Collapse<N> {
    /// Collapses edges until `goal` triangles are left, or the surface would move by more than `max_error`.
    /// Vertices stay where they are. Returns the indices that are left.
    pub fn run(&self, indices: &[u32], goal: usize, max_error: f32, options: SimplifyOptions) -> Vec<u32> {
        let positions = salted(&self.positions);
        let firsts = first_at_each_position(positions.iter().copied());
        let mut corners = vec![0; firsts.len()];
        for &vertex in indices {
            corners[firsts[vertex as usize]] += 1;
        }
        let is_crowded = |vertex: &u32| corners[firsts[*vertex as usize]] > MAX_CORNERS;
        let (kept, free): (Vec<[u32; 3]>, Vec<[u32; 3]>) =
            indices.as_chunks::<3>().0.iter().partition(|triangle| triangle.iter().any(is_crowded));
        if free.is_empty() {
            return indices.to_vec();
        }

        let mut is_locked = vec![false; firsts.len()];
        for &vertex in kept.as_flattened() {
            is_locked[firsts[vertex as usize]] = true;
        }
        let lock = |first: usize| if is_locked[first] { SimplifyVertex::Lock } else { SimplifyVertex::None };
        let flags: Vec<_> = self.flags.iter().zip(firsts).map(|(&flags, first)| flags | lock(first)).collect();
        let mut reduced = meshopt::simplify_with_attributes_and_locks(
            free.as_flattened(),
            &VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<[f32; 3]>(), 0)
                .expect("the stride divides the positions"),
            self.attributes.as_flattened(),
            &self.weights,
            size_of::<[f32; N]>(),
            &flags,
            3 * goal.saturating_sub(kept.len()).min(free.len()),
            max_error,
            // With `Sparse`, the vertices that only kept triangles use cost nothing.
            options | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse,
            None,
        );
        reduced.extend(kept.as_flattened());
        reduced
    }
}

/// For each position, the index of the first that equals it.
pub(crate) fn first_at_each_position(positions: impl ExactSizeIterator<Item = [f32; 3]>) -> Vec<usize> {
    let mut firsts = HashMap::with_capacity(positions.len());
    // Adding 0 turns -0 into 0.
    let keys = positions.map(|position| position.map(|coordinate| (coordinate + 0.0).to_bits()));
    keys.enumerate().map(|(index, key)| *firsts.entry(key).or_insert(index)).collect()
}

/// The positions, skewed by under 1% by a matrix that depends on all of them. meshoptimizer finds equal positions by a
/// simple hash, and a file could otherwise choose ones that all collide. The matrix takes 64 bits, which no search can aim at.
fn salted(positions: &[[f32; 3]]) -> Vec<[f32; 3]> {
    const MAX_SKEW: f32 = 0.002;
    let mut hasher = DefaultHasher::new();
    hasher.write(bytemuck::cast_slice(positions));
    let mut random = fastrand::Rng::with_seed(hasher.finish());
    let matrix = Mat3::IDENTITY + Mat3::from_cols_array(&std::array::from_fn(|_| MAX_SKEW * random.f32()));
    positions.iter().map(|&position| (matrix * Vec3::from(position)).into()).collect()
}
