//! A mesh as blocks of 16 consecutive vertices, stored by component in the order that the kernel reads them.
//!
//! Neighbouring vertices share bones, so a block lists the few that any of its vertices use, with a dense row of
//! weights for each. The kernel then broadcasts each bone once, and never gathers.

use crate::mesh::SkinVertex;
use crate::skinning::{BLOCK, Row};

/// Position, normal and tangent.
pub(super) const ATTRIBUTE_ROWS: usize = 10;

/// Above this many bones, a block keeps four influences for each vertex, which bounds its size and its time.
const MAX_SHARED_JOINTS: usize = 16;

/// The joints that a block of that kind stores.
pub(super) const SCATTERED_JOINTS: usize = 4 * BLOCK;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub first_row: u32,
    pub first_joint: u32,
    /// [`SCATTERED_JOINTS`], with four rows of weights, or the number of shared joints and of rows of weights.
    /// A block that one joint moves alone has no weights.
    pub joints: u32,
}

#[derive(Debug, Default)]
pub(crate) struct SkinBlocks {
    pub(super) blocks: Vec<Block>,
    /// For each block, its weights and then its attributes.
    pub(super) rows: Vec<Row>,
    /// Rising within a block, or within a vertex of a scattered one.
    pub(super) joints: Vec<u16>,
}

impl SkinVertex {
    /// `(joint, weight)` by rising joint: the order in which both back ends settle the signs of dual quaternions.
    pub(in crate::skinning) fn influences_by_joint(&self) -> [(u16, f32); 4] {
        let mut influences: [(u16, f32); 4] =
            std::array::from_fn(|place| (self.bone_indices[place], self.bone_weights[place]));
        influences.sort_unstable_by_key(|influence| influence.0);
        influences
    }
}

impl SkinBlocks {
    pub fn new(vertices: &[SkinVertex]) -> Self {
        let mut built = Self::default();
        built.rows.reserve(vertices.len().div_ceil(BLOCK) * (ATTRIBUTE_ROWS + 4));
        let mut shared = Vec::new();
        for block in vertices.chunks(BLOCK) {
            // The last block repeats its last vertex, so that every lane holds ordinary numbers.
            let lanes: [&SkinVertex; BLOCK] = std::array::from_fn(|lane| &block[lane.min(block.len() - 1)]);
            shared.clear();
            for (joint, weight) in
                block.iter().flat_map(|vertex| vertex.bone_indices.into_iter().zip(vertex.bone_weights))
            {
                if weight > 0.0 && !shared.contains(&joint) {
                    shared.push(joint);
                }
            }
            shared.sort_unstable();
            built.push(&lanes, &shared);
        }
        built
    }

    fn push(&mut self, lanes: &[&SkinVertex; BLOCK], shared: &[u16]) {
        let (first_row, first_joint) = (self.rows.len(), self.joints.len());
        if shared.len() > MAX_SHARED_JOINTS {
            let influences = lanes.map(SkinVertex::influences_by_joint);
            self.joints.extend(influences.as_flattened().iter().map(|influence| influence.0));
            self.rows.extend((0..4).map(|place| Row(influences.map(|vertex| vertex[place].1))));
        } else {
            self.joints.extend(shared);
            for &joint in shared.iter().filter(|_| shared.len() > 1) {
                let weight = |vertex: &SkinVertex| {
                    (0..4).map(|k| if vertex.bone_indices[k] == joint { vertex.bone_weights[k] } else { 0.0 }).sum()
                };
                self.rows.push(Row(lanes.map(weight)));
            }
        }
        let floats = lanes.map(bytemuck::cast_ref::<SkinVertex, [f32; 16]>);
        self.rows.extend((0..ATTRIBUTE_ROWS).map(|component| Row(floats.map(|vertex| vertex[component]))));
        let joints = (self.joints.len() - first_joint) as u32;
        self.blocks.push(Block { first_row: first_row as u32, first_joint: first_joint as u32, joints });
    }
}
