//! Where a host wants skinned vertices in its own buffer.

use std::ops::Range;

use crate::error::{Grouped, Result, ensure};

/// Where one attribute of every vertex goes, in bytes. Neither number needs any alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexAttribute {
    /// Of the first vertex.
    pub offset: usize,
    /// From one vertex to the next.
    pub stride: usize,
}

/// The arrangement of a host's vertex buffer. Bytes that no attribute covers are left as they are.
///
/// The default is [`SkinnedVertex`](crate::SkinnedVertex)'s, which is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexLayout {
    /// Three floats, or `None` to leave positions out.
    pub position: Option<VertexAttribute>,
    /// Three floats, or `None`.
    pub normal: Option<VertexAttribute>,
    /// Four floats, or `None`.
    pub tangent: Option<VertexAttribute>,
}

/// Bytes in a [`SkinnedVertex`](crate::SkinnedVertex).
pub(super) const VERTEX_BYTES: usize = 40;

/// The floats of a `SkinnedVertex` that each attribute takes.
pub(super) const ATTRIBUTE_FLOATS: [Range<usize>; 3] = [0..3, 3..6, 6..10];

impl Default for VertexLayout {
    fn default() -> Self {
        let [position, normal, tangent] =
            ATTRIBUTE_FLOATS.map(|floats| Some(VertexAttribute { offset: 4 * floats.start, stride: VERTEX_BYTES }));
        Self { position, normal, tangent }
    }
}

/// Whether two attributes lie one after the other, or are interleaved at one stride with no byte in common.
fn are_apart(mut pair: [&(VertexAttribute, Range<usize>); 2], vertex_count: usize) -> bool {
    pair.sort_by_key(|attribute| attribute.0.offset);
    let [(first, first_size), (second, second_size)] = pair.map(|(place, floats)| (place, 4 * floats.len()));
    let gap = second.offset - first.offset;
    let interleaved =
        first.stride == second.stride && (first_size..=first.stride - second_size).contains(&(gap % first.stride));
    interleaved || gap >= first.stride.saturating_mul(vertex_count.saturating_sub(1)).saturating_add(first_size)
}

impl VertexLayout {
    fn attributes(&self) -> impl Iterator<Item = (VertexAttribute, Range<usize>)> {
        let attributes = [self.position, self.normal, self.tangent].into_iter().zip(ATTRIBUTE_FLOATS);
        attributes.filter_map(|(attribute, floats)| Some((attribute?, floats)))
    }

    /// The bytes that a buffer needs to hold `vertex_count` vertices.
    pub fn size(&self, vertex_count: usize) -> usize {
        let Some(last) = vertex_count.checked_sub(1) else { return 0 };
        let end = |(place, floats): (VertexAttribute, Range<usize>)| {
            place.stride.saturating_mul(last).saturating_add(place.offset).saturating_add(4 * floats.len())
        };
        self.attributes().map(end).max().unwrap_or(0)
    }

    pub(crate) fn check(&self, vertex_count: usize, buffer_bytes: usize) -> Result<()> {
        for (VertexAttribute { stride, .. }, floats) in self.attributes() {
            let size = 4 * floats.len();
            ensure!(stride >= size, InvalidArgument, "a stride of {stride} bytes is less than its attribute's {size}");
        }
        for (index, first) in self.attributes().enumerate() {
            let apart = self.attributes().skip(index + 1).all(|second| are_apart([&first, &second], vertex_count));
            ensure!(apart, InvalidArgument, "two attributes of the vertex layout overlap");
        }
        let (needed, given) = (self.size(vertex_count) as u64, buffer_bytes as u64);
        ensure!(
            needed <= given,
            BufferTooSmall,
            "the vertices need {} bytes, but the buffer has {}",
            Grouped(needed),
            Grouped(given)
        );
        Ok(())
    }

    /// Copies whole `SkinnedVertex`es, the first of which is vertex `first`, into a checked buffer.
    pub(super) fn scatter(&self, vertices: &[u8], first: usize, out: &mut [u8]) {
        fn copy<const SIZE: usize>(vertices: &[u8], from: usize, place: VertexAttribute, out: &mut [u8]) {
            for (vertex, out) in vertices.chunks_exact(VERTEX_BYTES).zip(out.chunks_mut(place.stride)) {
                out[..SIZE].copy_from_slice(&vertex[from..from + SIZE]);
            }
        }
        for (place, floats) in self.attributes().filter(|_| !vertices.is_empty()) {
            let out = &mut out[place.offset + first * place.stride..];
            match floats.len() {
                3 => copy::<12>(vertices, 4 * floats.start, place, out),
                _ => copy::<16>(vertices, 4 * floats.start, place, out),
            }
        }
    }
}
