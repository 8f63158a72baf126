//! A mesh as blocks of 16 consecutive vertices, stored by component in the order that the kernel reads them.
//!
//! Neighbouring vertices share bones, so a block lists the few that any of its vertices use, with a dense row of
//! weights for each. The kernel then broadcasts each bone once, and never gathers. Normals and tangents have arrays of
//! their own, so that a layout without them does not fetch them.

use glam::{Mat4, Vec4};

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

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub(super) struct TangentRows {
    pub directions: [Row; 3],
    /// Of the bitangents.
    pub signs: Row,
}

#[derive(Debug, Default)]
pub(crate) struct SkinBlocks {
    pub(super) blocks: Vec<Block>,
    /// For each block, its positions and then its weights.
    pub(super) rows: Vec<Row>,
    pub(super) normals: Vec<[Row; 3]>,
    pub(super) tangents: Vec<TangentRows>,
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
    /// The most memory that a vertex can need.
    pub const MAX_VERTEX_BYTES: usize = 4 * (ATTRIBUTE_ROWS + MAX_SHARED_JOINTS) + 8;

    /// `cached` is what [`Self::joint_lists`] gave, or anything else: from the first list that is wrong, it is ignored.
    pub fn new(vertices: &[SkinVertex], cached: &[u8]) -> Self {
        let mut built = Self::default();
        let count = vertices.len().div_ceil(BLOCK);
        built.blocks.reserve_exact(count);
        built.normals.reserve_exact(count);
        built.tangents.reserve_exact(count);
        // Three rows of positions, and about four of weights.
        built.rows.reserve(count * (3 + 4));
        let mut cached = cached.as_chunks().0.iter().map(|&bytes| u16::from_le_bytes(bytes));
        let (mut trusted, mut shared) = (true, Vec::new());
        for block in vertices.chunks(BLOCK) {
            // The last block repeats its last vertex, so that every lane holds ordinary numbers.
            let lanes: [&SkinVertex; BLOCK] = std::array::from_fn(|lane| &block[lane.min(block.len() - 1)]);
            let components = transposed(&lanes);
            let influences = Influences::new(&components);
            let (first_row, first_joint) = (built.rows.len(), built.joints.len());
            let [px, py, pz, nx, ny, nz, tx, ty, tz, signs, ..] = components;
            built.rows.extend_from_slice(&[px, py, pz]);
            built.normals.push([nx, ny, nz]);
            built.tangents.push(TangentRows { directions: [tx, ty, tz], signs });
            shared.clear();
            let listed = cached.next().filter(|_| trusted).map_or(0, usize::from);
            shared.extend(cached.by_ref().take(listed));
            if !built.push_shared(&influences, &shared) {
                trusted &= listed == 0;
                influences.list_joints(&mut shared);
                if !built.push_shared(&influences, &shared) {
                    built.push_scattered(&lanes);
                }
            }
            let joints = (built.joints.len() - first_joint) as u32;
            built.blocks.push(Block { first_row: first_row as u32, first_joint: first_joint as u32, joints });
        }
        built
    }

    /// For each block, the number of its shared joints and then those joints. A scattered block has none.
    pub fn joint_lists(&self) -> Vec<u16> {
        let lists = self.blocks.iter().flat_map(|block| {
            let count = if block.joints as usize == SCATTERED_JOINTS { 0 } else { block.joints as usize };
            [count as u16].into_iter().chain(self.joints[block.first_joint as usize..][..count].iter().copied())
        });
        lists.collect()
    }

    /// Adds a block's weights by joint, provided that these few rising joints are exactly those that it uses.
    fn push_shared(&mut self, influences: &Influences, shared: &[u16]) -> bool {
        if !(1..=MAX_SHARED_JOINTS).contains(&shared.len()) || !shared.is_sorted_by(|a, b| a < b) {
            return false;
        }
        let (first_row, mut unclaimed, mut all_used) = (self.rows.len(), influences.used, true);
        for &joint in shared {
            let (row, uses) = influences.row(joint);
            self.rows.push(row);
            all_used &= uses > 0;
            unclaimed -= uses;
        }
        let exact = all_used && unclaimed == 0;
        if !exact || shared.len() == 1 {
            self.rows.truncate(first_row);
        }
        self.joints.extend(if exact { shared } else { &[] });
        exact
    }

    fn push_scattered(&mut self, lanes: &[&SkinVertex; BLOCK]) {
        let influences = lanes.map(SkinVertex::influences_by_joint);
        self.joints.extend(influences.as_flattened().iter().map(|influence| influence.0));
        self.rows.extend((0..4).map(|place| Row(influences.map(|vertex| vertex[place].1))));
    }
}

/// A row for each of a vertex's 16 words: its attributes, two pairs of joints, and four weights.
fn transposed(lanes: &[&SkinVertex; BLOCK]) -> [Row; 16] {
    let mut rows = [Row::default(); 16];
    for (quarter, vertices) in lanes.as_chunks::<4>().0.iter().enumerate() {
        for (part, rows) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let words = |lane: usize| Vec4::from(bytemuck::cast_ref::<SkinVertex, [[f32; 4]; 4]>(vertices[lane])[part]);
            let square = Mat4::from_cols(words(0), words(1), words(2), words(3)).transpose();
            rows.iter_mut()
                .enumerate()
                .for_each(|(index, row)| square.col(index).write_to_slice(&mut row.0[4 * quarter..]));
        }
    }
    rows
}

/// A block's influences by place and lane, a form in which the compiler vectorises the search for a joint.
struct Influences {
    /// [`Self::UNUSED`] where the weight is zero.
    joints: [[u32; BLOCK]; 4],
    weights: [[f32; BLOCK]; 4],
    used: u32,
}

impl Influences {
    const UNUSED: u32 = u32::MAX;

    fn new(components: &[Row; 16]) -> Self {
        let mut own = Self { joints: [[0; BLOCK]; 4], weights: [[0.0; BLOCK]; 4], used: 0 };
        for place in 0..4 {
            own.weights[place] = components[ATTRIBUTE_ROWS + 2 + place].0;
            let pairs = &components[ATTRIBUTE_ROWS + place / 2].0;
            for ((joint, pair), weight) in own.joints[place].iter_mut().zip(pairs).zip(own.weights[place]) {
                *joint = if weight > 0.0 { pair.to_bits() >> (16 * (place % 2)) & 0xffff } else { Self::UNUSED };
                own.used += u32::from(weight > 0.0);
            }
        }
        own
    }

    /// Each lane's weight for `joint`, and how many influences name it.
    fn row(&self, joint: u16) -> (Row, u32) {
        let (mut row, mut uses) = (Row::default(), 0);
        for (joints, weights) in self.joints.iter().zip(&self.weights) {
            for ((sum, &own), &weight) in row.0.iter_mut().zip(joints).zip(weights) {
                *sum += if own == u32::from(joint) { weight } else { 0.0 };
                uses += u32::from(own == u32::from(joint));
            }
        }
        (row, uses)
    }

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
