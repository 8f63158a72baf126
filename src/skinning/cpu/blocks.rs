//! A mesh as blocks of 16 consecutive vertices, stored by component in the order that the kernel reads them.
//!
//! A block stores its joint weights in one of two ways:
//!
//! - A *shared* block lists the few joints that any of its vertices use, with a dense row of weights for each. The
//!   kernel broadcasts each joint's matrix once, and never gathers. Neighbouring vertices share joints, so most blocks
//!   are of this kind.
//! - A *scattered* block uses too many joints for that, so it keeps four joints and weights for each vertex.
//!
//! Normals and tangents are in separate arrays, so that a layout without them does not fetch them.

use glam::{Mat4, Vec4};

use crate::mesh::SkinVertex;
use crate::skinning::{BLOCK, MAX_INFLUENCES, Row};

/// The floats in a vertex's position, normal and tangent.
pub(super) const ATTRIBUTE_ROWS: usize = 10;

/// A block that uses more joints than this is stored as scattered, which bounds its size and its skinning time.
const MAX_SHARED_JOINTS: usize = 16;

/// The number of joints that a scattered block stores, which also identifies it as scattered.
pub(super) const SCATTERED_JOINTS: usize = MAX_INFLUENCES * BLOCK;

/// The rows that most blocks need at most: three of positions and four of weights.
pub(super) const TYPICAL_BLOCK_ROWS: usize = 3 + 4;

/// The 32-bit words of a [`SkinVertex`]: its attributes, two pairs of 16-bit joints, and four weights.
const VERTEX_WORDS: usize = 16;
const FIRST_JOINT_WORD: usize = ATTRIBUTE_ROWS;
const FIRST_WEIGHT_WORD: usize = FIRST_JOINT_WORD + 2;

/// Where one block's data is in [`SkinBlocks::rows`] and [`SkinBlocks::joints`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub first_row: u32,
    pub first_joint: u32,
    /// A shared block has a row of weights for each of its joints, or none if it has only one joint. A scattered block
    /// has [`SCATTERED_JOINTS`] joints and four rows of weights.
    pub joint_count: u32,
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct TangentRows {
    pub directions: [Row; 3],
    /// The sign of each bitangent.
    pub signs: Row,
}

/// A mesh's vertices in the form that the CPU kernel reads.
#[derive(Debug, Default)]
pub(crate) struct SkinBlocks {
    pub(super) blocks: Vec<Block>,
    /// For each block, three rows of positions and then its rows of weights.
    pub(super) rows: Vec<Row>,
    pub(super) normals: Vec<[Row; 3]>,
    pub(super) tangents: Vec<TangentRows>,
    /// Each block's joints. They ascend within a shared block, and within each vertex of a scattered block.
    pub(super) joints: Vec<u16>,
}

impl SkinVertex {
    /// The vertex's `(joint, weight)` pairs in ascending order of joint. Both back ends blend in this order, so that
    /// they choose the same signs for dual quaternions.
    pub(in crate::skinning) fn influences_by_joint(&self) -> [(u16, f32); 4] {
        let mut influences: [(u16, f32); 4] =
            std::array::from_fn(|slot| (self.bone_indices[slot], self.bone_weights[slot]));
        influences.sort_unstable_by_key(|influence| influence.0);
        influences
    }
}

impl SkinBlocks {
    /// An upper bound on the bytes for one vertex: its attributes, the most rows of weights, and four 16-bit joints.
    pub const MAX_VERTEX_BYTES: usize = 4 * (ATTRIBUTE_ROWS + MAX_SHARED_JOINTS) + 8;

    /// Divides `vertices` into blocks.
    ///
    /// `cached_joint_lists` is the result of [`Self::joint_lists`] as little-endian bytes, which saves searching for
    /// each block's joints. It may be empty or damaged: each list is verified, and from the first wrong one on they are
    /// ignored.
    pub fn new(vertices: &[SkinVertex], cached_joint_lists: &[u8]) -> Self {
        let mut built = Self::default();
        let block_count = vertices.len().div_ceil(BLOCK);
        built.blocks.reserve_exact(block_count);
        built.normals.reserve_exact(block_count);
        built.tangents.reserve_exact(block_count);
        built.rows.reserve(block_count * TYPICAL_BLOCK_ROWS);
        let mut cache = cached_joint_lists.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let mut is_cache_valid = true;
        let mut shared_joints = Vec::new();
        for block in vertices.chunks(BLOCK) {
            // The last block repeats its last vertex, so that every lane holds ordinary numbers.
            let lanes: [&SkinVertex; BLOCK] = std::array::from_fn(|lane| &block[lane.min(block.len() - 1)]);
            let components = transposed(&lanes);
            let influences = BlockInfluences::new(&components);
            let first_row = built.rows.len();
            let first_joint = built.joints.len();
            let [px, py, pz, nx, ny, nz, tx, ty, tz, signs, ..] = components;
            built.rows.extend_from_slice(&[px, py, pz]);
            built.normals.push([nx, ny, nz]);
            built.tangents.push(TangentRows { directions: [tx, ty, tz], signs });

            shared_joints.clear();
            let cached_count = cache.next().filter(|_| is_cache_valid).map_or(0, usize::from);
            shared_joints.extend(cache.by_ref().take(cached_count));
            if !built.try_push_shared(&influences, &shared_joints) {
                // An empty list is what a scattered block caches. Any other list that fails is wrong.
                is_cache_valid &= cached_count == 0;
                influences.list_joints(&mut shared_joints);
                if !built.try_push_shared(&influences, &shared_joints) {
                    built.push_scattered(&lanes);
                }
            }
            let joint_count = (built.joints.len() - first_joint) as u32;
            built.blocks.push(Block { first_row: first_row as u32, first_joint: first_joint as u32, joint_count });
        }
        built
    }

    /// The data that a file can cache for [`Self::new`]: for each block, the number of its shared joints and then those
    /// joints. A scattered block has none.
    pub fn joint_lists(&self) -> Vec<u16> {
        let mut lists = Vec::new();
        for block in &self.blocks {
            let is_scattered = block.joint_count as usize == SCATTERED_JOINTS;
            let count = if is_scattered { 0 } else { block.joint_count as usize };
            lists.push(count as u16);
            lists.extend_from_slice(&self.joints[block.first_joint as usize..][..count]);
        }
        lists
    }

    /// Appends the joints and weights of a shared block. Returns false, and changes nothing, unless `joints` is exactly
    /// the joints that the block uses, in ascending order, and there are few enough.
    fn try_push_shared(&mut self, influences: &BlockInfluences, joints: &[u16]) -> bool {
        if !(1..=MAX_SHARED_JOINTS).contains(&joints.len()) || !joints.is_sorted_by(|a, b| a < b) {
            return false;
        }
        let first_row = self.rows.len();
        let mut unmatched_influences = influences.count;
        let mut are_all_joints_used = true;
        for &joint in joints {
            let (row, uses) = influences.weights_for(joint);
            self.rows.push(row);
            are_all_joints_used &= uses > 0;
            unmatched_influences -= uses;
        }
        let is_exact = are_all_joints_used && unmatched_influences == 0;
        // A lone joint has weight 1 for every vertex, so it needs no row.
        if !is_exact || joints.len() == 1 {
            self.rows.truncate(first_row);
        }
        if is_exact {
            self.joints.extend_from_slice(joints);
        }
        is_exact
    }

    /// Appends the joints and weights of a scattered block.
    fn push_scattered(&mut self, lanes: &[&SkinVertex; BLOCK]) {
        let influences = lanes.map(SkinVertex::influences_by_joint);
        self.joints.extend(influences.as_flattened().iter().map(|influence| influence.0));
        self.rows.extend((0..MAX_INFLUENCES).map(|slot| Row(influences.map(|vertex| vertex[slot].1))));
    }
}

/// Transposes a block's vertices into a row for each word of a vertex, in squares of four vertices by four words.
fn transposed(lanes: &[&SkinVertex; BLOCK]) -> [Row; VERTEX_WORDS] {
    let mut rows = [Row::default(); VERTEX_WORDS];
    for (vertex_quad, vertices) in lanes.as_chunks::<4>().0.iter().enumerate() {
        for (word_quad, rows) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let words =
                |lane: usize| Vec4::from(bytemuck::cast_ref::<SkinVertex, [[f32; 4]; 4]>(vertices[lane])[word_quad]);
            let square = Mat4::from_cols(words(0), words(1), words(2), words(3)).transpose();
            for (index, row) in rows.iter_mut().enumerate() {
                square.col(index).write_to_slice(&mut row.0[4 * vertex_quad..]);
            }
        }
    }
    rows
}

/// A block's joints and weights, indexed by influence slot and then by lane. In this form the compiler vectorises the
/// search for a joint.
struct BlockInfluences {
    /// [`Self::UNUSED`] where the weight is zero.
    joints: [[u32; BLOCK]; MAX_INFLUENCES],
    weights: [[f32; BLOCK]; MAX_INFLUENCES],
    /// The number of influences whose weight is positive.
    count: u32,
}

impl BlockInfluences {
    const UNUSED: u32 = u32::MAX;

    fn new(components: &[Row; VERTEX_WORDS]) -> Self {
        let mut influences =
            Self { joints: [[0; BLOCK]; MAX_INFLUENCES], weights: [[0.0; BLOCK]; MAX_INFLUENCES], count: 0 };
        for slot in 0..MAX_INFLUENCES {
            let weights = components[FIRST_WEIGHT_WORD + slot].0;
            let joint_pairs = &components[FIRST_JOINT_WORD + slot / 2].0;
            influences.weights[slot] = weights;
            for ((joint, pair), weight) in influences.joints[slot].iter_mut().zip(joint_pairs).zip(weights) {
                *joint = if weight > 0.0 { pair.to_bits() >> (16 * (slot % 2)) & 0xffff } else { Self::UNUSED };
                influences.count += u32::from(weight > 0.0);
            }
        }
        influences
    }

    /// Each lane's weight for `joint`, and how many influences name it.
    fn weights_for(&self, joint: u16) -> (Row, u32) {
        let mut row = Row::default();
        let mut uses = 0;
        for (joints, weights) in self.joints.iter().zip(&self.weights) {
            for ((sum, &lane_joint), &weight) in row.0.iter_mut().zip(joints).zip(weights) {
                *sum += if lane_joint == u32::from(joint) { weight } else { 0.0 };
                uses += u32::from(lane_joint == u32::from(joint));
            }
        }
        (row, uses)
    }

    /// Replaces `out` with the distinct joints that the block uses, in ascending order.
    fn list_joints(&self, out: &mut Vec<u16>) {
        out.clear();
        for joint in self.joints.as_flattened().iter().filter_map(|&joint| u16::try_from(joint).ok()) {
            if !out.contains(&joint) {
                out.push(joint);
            }
        }
        out.sort_unstable();
    }
}
