//! How the GPU arranges an avatar's vertices.

use crate::skinning::layout::{VEC3_BYTES, attribute_sizes};
use crate::skinning::{VertexAttribute, VertexLayout};

/// What the GPU writes. The default is [`SkinnedVertex`](crate::SkinnedVertex), 40 bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuFormat {
    /// All positions, then all normals, then all tangents, in place of whole vertices one after the other.
    pub planar: bool,
    /// Normals and tangents as four signed normalised bytes each, the bitangent's sign last in both: 20 bytes a vertex.
    pub packed: bool,
    /// The positions that were last written there follow all the rest, for motion vectors.
    pub previous_positions: bool,
}

/// Where an avatar's attributes are, in bytes from the start of its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuLayout {
    /// Three floats, relative to the avatar's root.
    pub position: VertexAttribute,
    /// Three floats, or four bytes.
    pub normal: VertexAttribute,
    /// Four floats, or four bytes.
    pub tangent: VertexAttribute,
    /// Three floats, relative to the root as it was then. `None` unless the format has them.
    pub previous_position: Option<VertexAttribute>,
    /// Of the whole, for the vertices rounded up to a multiple of four.
    pub size: usize,
}

impl GpuFormat {
    /// The arrangement of a mesh of this many vertices.
    pub fn layout(&self, vertex_count: u32) -> GpuLayout {
        let [position, normal, tangent] =
            self.vertex_layout(vertex_count).attributes().map(|attribute| attribute.expect("the GPU writes all three"));
        let present_bytes = Self { previous_positions: false, ..*self }.output_size(vertex_count);
        let previous = VertexAttribute { offset: present_bytes, stride: VEC3_BYTES };
        GpuLayout {
            position,
            normal,
            tangent,
            previous_position: self.previous_positions.then_some(previous),
            size: self.output_size(vertex_count),
        }
    }

    /// That layout's size alone.
    #[inline]
    pub(crate) fn output_size(&self, vertex_count: u32) -> usize {
        let present_bytes: usize = attribute_sizes(self.packed).iter().sum();
        let previous_bytes = if self.previous_positions { VEC3_BYTES } else { 0 };
        (vertex_count as usize).next_multiple_of(4) * (present_bytes + previous_bytes)
    }

    /// The same for [`AvatarState::skin`](crate::AvatarState::skin), so that the CPU can stand in. It has no previous
    /// positions.
    pub fn vertex_layout(&self, vertex_count: u32) -> VertexLayout {
        match self.planar {
            true => VertexLayout::planar((vertex_count as usize).next_multiple_of(4), self.packed),
            false => VertexLayout::interleaved(3, self.packed),
        }
    }
}
