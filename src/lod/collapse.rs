//! meshoptimizer's edge collapse (Garland and Heckbert's quadrics, with attributes), guarded against the meshes on
//! which it takes quadratic time.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hasher};

use glam::{Mat3, Vec3};
use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};

/// The simplifier's time is quadratic in the corners that meet at one position. Where more than this many meet, their
/// triangles are left as they are.
const MAX_CORNERS_PER_POSITION: u32 = 96;

/// A mesh to simplify. The three lists have an entry for each vertex.
pub(crate) struct Collapse<const N: usize> {
    pub positions: Vec<[f32; 3]>,
    pub attributes: Vec<[f32; N]>,
    pub flags: Vec<SimplifyVertex>,
    /// The cost of a unit change in each attribute, where moving by the mesh's extent costs 1.
    pub weights: [f32; N],
}

impl<const N: usize> Collapse<N> {
    /// Collapses edges until `goal` triangles are left, or the surface would move by more than `max_error`.
    /// Vertices stay where they are. Returns the indices that are left.
    pub fn run(&self, indices: &[u32], goal: usize, max_error: f32, options: SimplifyOptions) -> Vec<u32> {
        let positions = skew_unpredictably(&self.positions);
        // For each vertex, the first that has the same position.
        let welded = first_at_each_position(positions.iter().copied());
        let mut corner_counts = vec![0; welded.len()];
        for &vertex in indices {
            corner_counts[welded[vertex as usize]] += 1;
        }
        let is_crowded = |vertex: &u32| corner_counts[welded[*vertex as usize]] > MAX_CORNERS_PER_POSITION;
        let (fixed, collapsible): (Vec<[u32; 3]>, Vec<[u32; 3]>) =
            indices.as_chunks::<3>().0.iter().partition(|triangle| triangle.iter().any(is_crowded));
        if collapsible.is_empty() {
            return indices.to_vec();
        }

        let mut is_locked = vec![false; welded.len()];
        for &vertex in fixed.as_flattened() {
            is_locked[welded[vertex as usize]] = true;
        }
        let lock = |first: usize| if is_locked[first] { SimplifyVertex::Lock } else { SimplifyVertex::None };
        let flags: Vec<_> = self.flags.iter().zip(welded).map(|(&flags, first)| flags | lock(first)).collect();
        let mut reduced = meshopt::simplify_with_attributes_and_locks(
            collapsible.as_flattened(),
            &VertexDataAdapter::new(bytemuck::cast_slice(&positions), size_of::<[f32; 3]>(), 0)
                .expect("the stride divides the positions"),
            self.attributes.as_flattened(),
            &self.weights,
            size_of::<[f32; N]>(),
            &flags,
            3 * goal.saturating_sub(fixed.len()).min(collapsible.len()),
            max_error,
            // With `Sparse`, the vertices that only fixed triangles use cost nothing.
            options | SimplifyOptions::ErrorAbsolute | SimplifyOptions::Sparse,
            None,
        );
        reduced.extend(fixed.as_flattened());
        reduced
    }
}

/// For each position, the index of the first that equals it.
pub(crate) fn first_at_each_position(positions: impl ExactSizeIterator<Item = [f32; 3]>) -> Vec<usize> {
    let mut first_indices = HashMap::with_capacity(positions.len());
    // Adding 0 turns -0 into 0.
    let keys = positions.map(|position| position.map(|coordinate| (coordinate + 0.0).to_bits()));
    keys.enumerate().map(|(index, key)| *first_indices.entry(key).or_insert(index)).collect()
}

/// Skews the positions by under 1%, with a matrix that is seeded by a hash of all of them.
///
/// meshoptimizer finds equal positions with a simple hash table, and a file could otherwise choose positions that all
/// collide in it. The seed has 64 bits, which is too many for a search to aim at one matrix.
fn skew_unpredictably(positions: &[[f32; 3]]) -> Vec<[f32; 3]> {
    /// The most that is added to each element of the identity matrix.
    const MAX_SKEW: f32 = 0.002;
    let mut hasher = DefaultHasher::new();
    hasher.write(bytemuck::cast_slice(positions));
    let mut random = fastrand::Rng::with_seed(hasher.finish());
    let matrix = Mat3::IDENTITY + Mat3::from_cols_array(&std::array::from_fn(|_| MAX_SKEW * random.f32()));
    positions.iter().map(|&position| (matrix * Vec3::from(position)).into()).collect()
}
