//! Writing vertices from the registers, in each kind of layout. Each asks its lanes only for what it writes.
//!
//! Layouts with no gaps are written in whole vectors. The others get a few stores for each vertex.

use fearless_simd::prelude::*;

use super::interleave::interleave;
use super::lanes::Lanes;
use super::stream::Stream;
use crate::math::simd::prefetch;
use crate::mesh::SkinnedVertex;
use crate::skinning::layout::{VEC3_BYTES, VEC4_BYTES};
use crate::skinning::{BLOCK, Row, VertexAttribute, VertexLayout};

/// How many vertices ahead of those being written the output's memory is asked for.
const PREFETCH_VERTICES: usize = 4 * BLOCK;
/// From this many on, `SkinnedVertex`es go past the cache.
const STREAMED_VERTICES: usize = 32 * BLOCK;

const WORD: usize = size_of::<f32>();
const CACHE_LINE: usize = size_of::<Row>();

/// Which of a mesh's directions an output reads.
#[derive(Clone, Copy)]
pub(super) struct Reads {
    pub normals: bool,
    pub tangents: bool,
}

pub(super) trait Output {
    fn reads(&self) -> Reads;

    /// Writes a vertex for each lane, from this one on. Calls start at vertex 0 and leave none out.
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &Lanes<'_, S>);

    /// Follows the last write.
    fn finish(&mut self) {}
}

/// Writes `W` words for each lane, with no gaps.
#[inline(always)]
fn write_dense<S: Simd, const W: usize>(simd: S, components: [S::f32s; W], out: &mut [u8]) {
    let vector_bytes = WORD * S::f32s::LEN;
    let out = &mut out[..W * vector_bytes];
    for line in 0..out.len().div_ceil(CACHE_LINE) {
        prefetch(out.as_ptr().wrapping_add(PREFETCH_VERTICES * W * WORD + line * CACHE_LINE));
    }
    let vectors = interleave(simd, components);
    for index in 0..W {
        out[index * vector_bytes..][..vector_bytes].copy_from_slice(bytemuck::cast_slice(vectors[index].as_slice()));
    }
}

/// Writes `W` words for each lane, a stride apart. They are transposed, and stored, four at a time.
#[inline(always)]
fn write_strided<S: Simd, const W: usize>(simd: S, components: [S::f32s; W], stride: usize, out: &mut [u8]) {
    /// In the largest vertex.
    const MAX_QUADS: usize = 3;
    let mut quads = [[components[0]; 4]; MAX_QUADS];
    for word in 0..W {
        quads[word / 4][word % 4] = components[word];
    }
    for quad in &mut quads[..W.div_ceil(4)] {
        *quad = interleave(simd, *quad);
    }
    let quads_in_vector = S::f32s::LEN / 4;
    let ahead = stride.wrapping_mul(PREFETCH_VERTICES);
    for lane in 0..S::f32s::LEN {
        let vertex = &mut out[lane * stride..][..W * WORD];
        prefetch(vertex.as_ptr().wrapping_add(ahead));
        for quad in 0..W.div_ceil(4) {
            let words = &quads[quad][lane / quads_in_vector].as_slice()[4 * (lane % quads_in_vector)..];
            let count = (W - 4 * quad).min(4);
            vertex[4 * quad * WORD..][..count * WORD].copy_from_slice(bytemuck::cast_slice(&words[..count]));
        }
    }
}

/// Writes `W` words for each lane, to the places of the vertices from `vertex` on.
#[inline(always)]
fn write_words<S: Simd, const W: usize>(
    simd: S,
    components: [S::f32s; W],
    attribute: VertexAttribute,
    vertex: usize,
    out: &mut [u8],
) {
    let out = &mut out[attribute.at(vertex)..];
    if attribute.stride == W * WORD {
        write_dense(simd, components, out);
    } else {
        write_strided(simd, components, attribute.stride, out);
    }
}

/// The first `ATTRIBUTES` of position, normal and tangent, side by side in each vertex. The host's own data may follow.
pub(super) struct Interleaved<'a, const ATTRIBUTES: usize, const PACKED: bool> {
    position: VertexAttribute,
    out: &'a mut [u8],
    /// Whether it is so large, and so laid out, that it is better written past the cache.
    wants_stream: bool,
    stream: Option<Stream>,
}

impl<'a, const ATTRIBUTES: usize, const PACKED: bool> Interleaved<'a, ATTRIBUTES, PACKED> {
    /// `None` if the layout is not of this kind.
    pub fn of(layout: &VertexLayout, vertex_count: usize, out: &'a mut [u8]) -> Option<Self> {
        let position = layout.position?;
        let moved = |dense: VertexAttribute| VertexAttribute { offset: position.offset + dense.offset, ..position };
        let expected = VertexLayout::interleaved(ATTRIBUTES, PACKED).attributes().map(|dense| dense.map(moved));
        let fits = layout.attributes() == expected && (layout.packed == PACKED || ATTRIBUTES == 1);
        let wants_stream = position.stride == size_of::<SkinnedVertex>() && vertex_count >= STREAMED_VERTICES;
        fits.then(|| Self { position, out: &mut out[..layout.size(vertex_count)], wants_stream, stream: None })
    }

    #[inline(always)]
    fn write_whole_vertices<S: Simd>(&mut self, vertex: usize, lanes: &Lanes<'_, S>) {
        let simd = lanes.simd;
        let [px, py, pz] = lanes.position();
        let [nx, ny, nz] = lanes.normal();
        let [tx, ty, tz, sign] = lanes.tangent();
        let components = [px, py, pz, nx, ny, nz, tx, ty, tz, sign];
        let end = self.position.at(vertex + S::f32s::LEN);
        let fills_lines = S::f32s::LEN == BLOCK;
        if let Some(stream) = self.stream.as_mut().filter(|_| fills_lines) {
            return stream.write(simd, interleave(simd, components), &mut self.out[..end]);
        }
        write_words(simd, components, self.position, vertex, self.out);
        if fills_lines && vertex == 0 && self.wants_stream {
            self.stream = Stream::after(simd, &self.out[..end]);
        }
    }
}

impl<const ATTRIBUTES: usize, const PACKED: bool> Output for Interleaved<'_, ATTRIBUTES, PACKED> {
    #[inline(always)]
    fn reads(&self) -> Reads {
        Reads { normals: ATTRIBUTES > 1, tangents: ATTRIBUTES > 2 }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &Lanes<'_, S>) {
        if ATTRIBUTES == 3 && !PACKED {
            return self.write_whole_vertices(vertex, lanes);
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

/// An array of floats with no gaps for each of positions and normals, and for tangents if `TANGENTS`.
pub(super) struct Planar<'a, const TANGENTS: bool> {
    /// Of each array.
    offsets: [usize; 3],
    out: &'a mut [u8],
}

impl<'a, const TANGENTS: bool> Planar<'a, TANGENTS> {
    /// `None` if the layout is not of this kind.
    pub fn of(layout: &VertexLayout, out: &'a mut [u8]) -> Option<Self> {
        let strides = layout.attributes().map(|attribute| Some(attribute?.stride));
        let fits = !layout.packed && strides == [Some(VEC3_BYTES), Some(VEC3_BYTES), TANGENTS.then_some(VEC4_BYTES)];
        let offsets = layout.attributes().map(|attribute| attribute.map_or(0, |attribute| attribute.offset));
        fits.then_some(Self { offsets, out })
    }
}

impl<const TANGENTS: bool> Output for Planar<'_, TANGENTS> {
    #[inline(always)]
    fn reads(&self) -> Reads {
        Reads { normals: true, tangents: TANGENTS }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &Lanes<'_, S>) {
        let [positions, normals, tangents] = self.offsets;
        write_dense(lanes.simd, lanes.position(), &mut self.out[positions + vertex * VEC3_BYTES..]);
        write_dense(lanes.simd, lanes.normal(), &mut self.out[normals + vertex * VEC3_BYTES..]);
        if TANGENTS {
            write_dense(lanes.simd, lanes.tangent(), &mut self.out[tangents + vertex * VEC4_BYTES..]);
        }
    }
}

/// Any layout, an attribute at a time.
pub(super) struct Separate<'a> {
    pub layout: VertexLayout,
    pub out: &'a mut [u8],
}

impl Output for Separate<'_> {
    #[inline(always)]
    fn reads(&self) -> Reads {
        Reads { normals: self.layout.normal.is_some(), tangents: self.layout.tangent.is_some() }
    }

    #[inline(always)]
    fn write<S: Simd>(&mut self, vertex: usize, lanes: &Lanes<'_, S>) {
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
