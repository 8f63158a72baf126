//! How the GPU arranges an avatar's vertices.

use super::VERTEX_ALIGNMENT;
use crate::skinning::layout::{VEC3_BYTES, attribute_sizes};
use crate::skinning::{VertexAttribute, VertexLayout};

/// The vertex format that the GPU writes. The default is an array of [`SkinnedVertex`](crate::SkinnedVertex), 40 bytes
/// each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuFormat {
    /// Write all positions, then all normals, then all tangents, instead of interleaving them.
    pub planar: bool,
    /// Write normals and tangents as four signed normalised bytes each, with the bitangent's sign last in both. A
    /// vertex then takes 20 bytes.
    pub packed: bool,
    /// Append an array of the positions that the output held before, for motion vectors.
    pub previous_positions: bool,
}

/// Where an avatar's attributes are, in bytes from the start of its output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuLayout {
    /// Three floats, relative to the avatar's root.
    pub position: VertexAttribute,
    /// Three floats, or four bytes if the format is packed.
    pub normal: VertexAttribute,
    /// Four floats, or four bytes if the format is packed.
    pub tangent: VertexAttribute,
    /// Three floats, relative to the root as it was when they were skinned. `None` unless the format has previous
    /// positions.
    pub previous_position: Option<VertexAttribute>,
    /// The size of the whole output, for a vertex count that is rounded up to a multiple of four.
    pub size: usize,
}

#[inline]
fn padded_vertex_count(vertex_count: u32) -> usize {
    (vertex_count as usize).next_multiple_of(VERTEX_ALIGNMENT as usize)
}

impl GpuFormat {
    /// The layout of the output for a mesh of `vertex_count` vertices.
    pub fn layout(&self, vertex_count: u32) -> GpuLayout {
        let [position, normal, tangent] =
            self.vertex_layout(vertex_count).attributes().map(|attribute| attribute.expect("the GPU writes all three"));
        let current_bytes = Self { previous_positions: false, ..*self }.output_size(vertex_count);
        let previous = VertexAttribute { offset: current_bytes, stride: VEC3_BYTES };
        GpuLayout {
            position,
            normal,
            tangent,
            previous_position: self.previous_positions.then_some(previous),
            size: self.output_size(vertex_count),
        }
    }

    /// [`GpuLayout::size`], without working out the rest of the layout.
    #[inline]
    pub(crate) fn output_size(&self, vertex_count: u32) -> usize {
        let current_bytes: usize = attribute_sizes(self.packed).iter().sum();
        let previous_bytes = if self.previous_positions { VEC3_BYTES } else { 0 };
        padded_vertex_count(vertex_count) * (current_bytes + previous_bytes)
    }

    /// The layout with which [`AvatarState::skin`](crate::AvatarState::skin) writes the same bytes as the GPU, so that
    /// the CPU can stand in for it. Previous positions are left out.
    pub fn vertex_layout(&self, vertex_count: u32) -> VertexLayout {
        if self.planar {
            VertexLayout::planar(padded_vertex_count(vertex_count), self.packed)
        } else {
            VertexLayout::interleaved(3, self.packed)
        }
    }
}
