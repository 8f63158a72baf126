//! Writes skinned vertices from the SIMD registers to a host's buffer, with one [`Output`] for each kind of layout.
//!
//! A layout with no gaps is written in whole vectors. Any other gets a few stores for each vertex. A *word* is four
//! bytes: a float, or a packed direction.

use fearless_simd::prelude::*;

use super::interleave::interleave;
use super::stream::StreamWriter;
use super::vertices::VertexLanes;
use crate::math::simd::prefetch_to_l1;
use crate::mesh::SkinnedVertex;
use crate::skinning::layout::{VEC3_BYTES, VEC4_BYTES};
use crate::skinning::{BLOCK, Row, VertexAttribute, VertexLayout};

/// How far ahead of the vertices being written the output is prefetched, since a normal store first reads its cache
/// line.
const PREFETCH_VERTICES: usize = 4 * BLOCK;
/// An array of `SkinnedVertex` with at least this many vertices is written with non-temporal stores.
const MIN_STREAMED_VERTICES: usize = 32 * BLOCK;

const WORD_BYTES: usize = size_of::<f32>();
const CACHE_LINE_BYTES: usize = size_of::<Row>();

/// Which of a mesh's attributes an output needs, besides positions. The kernel neither prefetches nor morphs the
/// others.
#[derive(Clone, Copy)]
pub(super) struct UsedAttributes {
    pub normals: bool,
    pub tangents: bool,
}

/// A destination for skinned vertices.
pub(super) trait Output {
    fn used_attributes(&self) -> UsedAttributes;

    /// Writes one vertex for each lane, starting at index `vertex`. Calls come in order from vertex 0, with no gaps.
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &VertexLanes<'_, S>);

    /// Called once, after the last write.
    fn finish(&mut self) {}
}

/// Writes `WORDS` words for each lane to the start of `out`, with no gaps between vertices.
#[inline(always)]
fn write_dense<S: Simd, const WORDS: usize>(simd: S, components: [S::f32s; WORDS], out: &mut [u8]) {
    let vector_bytes = WORD_BYTES * S::f32s::LEN;
    let out = &mut out[..WORDS * vector_bytes];
    for line in 0..out.len().div_ceil(CACHE_LINE_BYTES) {
        prefetch_to_l1(out.as_ptr().wrapping_add(PREFETCH_VERTICES * WORDS * WORD_BYTES + line * CACHE_LINE_BYTES));
    }
    let vectors = interleave(simd, components);
    for index in 0..WORDS {
        out[index * vector_bytes..][..vector_bytes].copy_from_slice(bytemuck::cast_slice(vectors[index].as_slice()));
    }
}

/// Writes `WORDS` words for each lane to the start of `out`, with vertices `stride` bytes apart. The words are
/// transposed and stored in *quads* of four.
#[inline(always)]
fn write_strided<S: Simd, const WORDS: usize>(simd: S, components: [S::f32s; WORDS], stride: usize, out: &mut [u8]) {
    /// Enough for the largest vertex, which has ten words.
    const MAX_QUADS: usize = 3;
    let mut quads = [[components[0]; 4]; MAX_QUADS];
    for word in 0..WORDS {
        quads[word / 4][word % 4] = components[word];
    }
    for quad in &mut quads[..WORDS.div_ceil(4)] {
        *quad = interleave(simd, *quad);
    }
    let quads_per_vector = S::f32s::LEN / 4;
    let prefetch_offset = stride.wrapping_mul(PREFETCH_VERTICES);
    for lane in 0..S::f32s::LEN {
        let vertex = &mut out[lane * stride..][..WORDS * WORD_BYTES];
        prefetch_to_l1(vertex.as_ptr().wrapping_add(prefetch_offset));
        for quad in 0..WORDS.div_ceil(4) {
            let words = &quads[quad][lane / quads_per_vector].as_slice()[4 * (lane % quads_per_vector)..];
            let count = (WORDS - 4 * quad).min(4);
            vertex[4 * quad * WORD_BYTES..][..count * WORD_BYTES]
                .copy_from_slice(bytemuck::cast_slice(&words[..count]));
        }
    }
}

/// Writes `WORDS` words for each lane, at `attribute`'s offsets for the vertices from `vertex` on.
#[inline(always)]
fn write_words<S: Simd, const WORDS: usize>(
    simd: S,
    components: [S::f32s; WORDS],
    attribute: VertexAttribute,
    vertex: usize,
    out: &mut [u8],
) {
    let out = &mut out[attribute.offset_of(vertex)..];
    if attribute.stride == WORDS * WORD_BYTES {
        write_dense(simd, components, out);
    } else {
        write_strided(simd, components, attribute.stride, out);
    }
}

/// An output whose vertices each have the first `ATTRIBUTES` of position, normal and tangent side by side. The stride
/// may leave room for the host's data after them.
pub(super) struct Interleaved<'a, const ATTRIBUTES: usize, const PACKED: bool> {
    position: VertexAttribute,
    out: &'a mut [u8],
    /// Whether the output is a tight array of `SkinnedVertex` that is large enough for non-temporal stores.
    wants_stream: bool,
    /// Set after the first block, if `wants_stream` and the processor and the buffer allow it.
    stream: Option<StreamWriter>,
}

impl<'a, const ATTRIBUTES: usize, const PACKED: bool> Interleaved<'a, ATTRIBUTES, PACKED> {
    /// `None` if the layout is not of this kind.
    pub fn matching(layout: &VertexLayout, vertex_count: usize, out: &'a mut [u8]) -> Option<Self> {
        let position = layout.position?;
        let in_host_buffer =
            |tight: VertexAttribute| VertexAttribute { offset: position.offset + tight.offset, ..position };
        let expected =
            VertexLayout::interleaved(ATTRIBUTES, PACKED).attributes().map(|tight| tight.map(in_host_buffer));
        let matches = layout.attributes() == expected && (layout.packed == PACKED || ATTRIBUTES == 1);
        let wants_stream = position.stride == size_of::<SkinnedVertex>() && vertex_count >= MIN_STREAMED_VERTICES;
        matches.then(|| Self { position, out: &mut out[..layout.size(vertex_count)], wants_stream, stream: None })
    }

    /// Writes position, normal and tangent as ten floats. Only this format can be streamed.
    #[inline(always)]
    fn write_float_vertices<S: Simd>(&mut self, vertex: usize, lanes: &VertexLanes<'_, S>) {
        let simd = lanes.simd;
        let [px, py, pz] = lanes.position();
        let [nx, ny, nz] = lanes.normal();
        let [tx, ty, tz, sign] = lanes.tangent();
        let components = [px, py, pz, nx, ny, nz, tx, ty, tz, sign];
        let end = self.position.offset_of(vertex + S::f32s::LEN);
        let vector_is_cache_line = S::f32s::LEN == BLOCK;
        if let Some(stream) = self.stream.as_mut().filter(|_| vector_is_cache_line) {
            return stream.write(simd, interleave(simd, components), &mut self.out[..end]);
        }
        write_words(simd, components, self.position, vertex, self.out);
        if vector_is_cache_line && vertex == 0 && self.wants_stream {
            self.stream = StreamWriter::start_after(simd, &self.out[..end]);
        }
    }
}

impl<const ATTRIBUTES: usize, const PACKED: bool> Output for Interleaved<'_, ATTRIBUTES, PACKED> {
    #[inline(always)]
    fn used_attributes(&self) -> UsedAttributes {
        UsedAttributes { normals: ATTRIBUTES > 1, tangents: ATTRIBUTES > 2 }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &VertexLanes<'_, S>) {
        if ATTRIBUTES == 3 && !PACKED {
            return self.write_float_vertices(vertex, lanes);
        }
        let [x, y, z] = lanes.position();
        if ATTRIBUTES == 1 {
            write_words(lanes.simd, [x, y, z], self.position, vertex, self.out);
        } else if PACKED {
            let components = [x, y, z, lanes.packed_normal(), lanes.packed_tangent()];
            write_words(lanes.simd, components, self.position, vertex, self.out);
        } else {
            let [nx, ny, nz] = lanes.normal();
            write_words(lanes.simd, [x, y, z, nx, ny, nz], self.position, vertex, self.out);
        }
    }

    fn finish(&mut self) {
        if let Some(stream) = self.stream.take() {
            stream.finish(self.out);
        }
    }
}

/// An output with a tight array of floats for positions, another for normals, and one for tangents if `TANGENTS`.
pub(super) struct Planar<'a, const TANGENTS: bool> {
    /// The byte offset of each array.
    offsets: [usize; 3],
    out: &'a mut [u8],
}

impl<'a, const TANGENTS: bool> Planar<'a, TANGENTS> {
    /// `None` if the layout is not of this kind.
    pub fn matching(layout: &VertexLayout, out: &'a mut [u8]) -> Option<Self> {
        let strides = layout.attributes().map(|attribute| Some(attribute?.stride));
        let matches = !layout.packed && strides == [Some(VEC3_BYTES), Some(VEC3_BYTES), TANGENTS.then_some(VEC4_BYTES)];
        let offsets = layout.attributes().map(|attribute| attribute.map_or(0, |attribute| attribute.offset));
        matches.then_some(Self { offsets, out })
    }
}

impl<const TANGENTS: bool> Output for Planar<'_, TANGENTS> {
    #[inline(always)]
    fn used_attributes(&self) -> UsedAttributes {
        UsedAttributes { normals: true, tangents: TANGENTS }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &VertexLanes<'_, S>) {
        let [positions, normals, tangents] = self.offsets;
        write_dense(lanes.simd, lanes.position(), &mut self.out[positions + vertex * VEC3_BYTES..]);
        write_dense(lanes.simd, lanes.normal(), &mut self.out[normals + vertex * VEC3_BYTES..]);
        if TANGENTS {
            write_dense(lanes.simd, lanes.tangent(), &mut self.out[tangents + vertex * VEC4_BYTES..]);
        }
    }
}

/// The general output, which handles any layout by writing one attribute at a time.
pub(super) struct AnyLayout<'a> {
    pub layout: VertexLayout,
    pub out: &'a mut [u8],
}

impl Output for AnyLayout<'_> {
    #[inline(always)]
    fn used_attributes(&self) -> UsedAttributes {
        UsedAttributes { normals: self.layout.normal.is_some(), tangents: self.layout.tangent.is_some() }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &VertexLanes<'_, S>) {
        let simd = lanes.simd;
        if let Some(position) = self.layout.position {
            write_words(simd, lanes.position(), position, vertex, self.out);
        }
        match self.layout.normal {
            Some(normal) if self.layout.packed => write_words(simd, [lanes.packed_normal()], normal, vertex, self.out),
            Some(normal) => write_words(simd, lanes.normal(), normal, vertex, self.out),
            None => {}
        }
        match self.layout.tangent {
            Some(tangent) if self.layout.packed => {
                write_words(simd, [lanes.packed_tangent()], tangent, vertex, self.out)
            }
            Some(tangent) => write_words(simd, lanes.tangent(), tangent, vertex, self.out),
            None => {}
        }
    }
}
