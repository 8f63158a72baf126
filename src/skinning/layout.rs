//! The layout of skinned vertices in a host's buffer: its description, its validation, and copies between two layouts.

use std::ops::Range;

use crate::error::{Result, WithCommas, ensure};

/// Where one attribute of every vertex goes in a buffer. Neither number needs any alignment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexAttribute {
    /// The byte offset of the first vertex's value.
    pub offset: usize,
    /// The bytes from one vertex's value to the next.
    pub stride: usize,
}

/// The arrangement of a host's vertex buffer. Bytes that no attribute covers are left as they are.
///
/// The default is an array of [`SkinnedVertex`](crate::SkinnedVertex). An attribute that is left out is not computed,
/// and the others come out the same, bit for bit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VertexLayout {
    /// The position, as three floats. `None` leaves it out.
    pub position: Option<VertexAttribute>,
    /// The normal, as three floats unless `packed`. `None` leaves it out.
    pub normal: Option<VertexAttribute>,
    /// The tangent and then the bitangent's sign, as four floats unless `packed`. `None` leaves it out.
    pub tangent: Option<VertexAttribute>,
    /// Whether normals and tangents are four signed normalised bytes each, with the bitangent's sign last in both.
    pub packed: bool,
}

pub(super) const VEC3_BYTES: usize = 12;
pub(super) const VEC4_BYTES: usize = 16;
/// The size of a packed normal or tangent.
pub(super) const PACKED_BYTES: usize = 4;

/// The value that stands for 1 in a signed normalised byte.
pub(super) const SNORM_ONE: f32 = 127.0;

impl Default for VertexLayout {
    fn default() -> Self {
        Self::interleaved(3, false)
    }
}

impl VertexAttribute {
    /// The byte offset of a vertex's value.
    pub(super) fn offset_of(&self, vertex: usize) -> usize {
        self.offset + vertex * self.stride
    }
}

/// An attribute and the size in bytes of one of its values.
type SizedAttribute = (VertexAttribute, usize);

/// Whether two attributes are known not to overlap: either one ends before the other starts, or they are interleaved at
/// the same stride with no byte in common. Each stride must be at least its attribute's size.
fn are_disjoint(mut pair: [SizedAttribute; 2], vertex_count: usize) -> bool {
    pair.sort_by_key(|(attribute, _)| attribute.offset);
    let [(first, first_size), (second, second_size)] = pair;
    let gap = second.offset - first.offset;
    let are_interleaved =
        first.stride == second.stride && (first_size..=first.stride - second_size).contains(&(gap % first.stride));
    let first_span = first.stride.saturating_mul(vertex_count.saturating_sub(1)).saturating_add(first_size);
    are_interleaved || gap >= first_span
}

/// The sizes in bytes of a position, a normal and a tangent.
#[inline]
pub(super) fn attribute_sizes(packed: bool) -> [usize; 3] {
    if packed { [VEC3_BYTES, PACKED_BYTES, PACKED_BYTES] } else { [VEC3_BYTES, VEC3_BYTES, VEC4_BYTES] }
}

impl VertexLayout {
    pub(super) fn from_attributes([position, normal, tangent]: [Option<VertexAttribute>; 3], packed: bool) -> Self {
        Self { position, normal, tangent, packed }
    }

    /// Tightly interleaved vertices that have the first `attribute_count` of position, normal and tangent.
    pub(super) fn interleaved(attribute_count: usize, packed: bool) -> Self {
        let sizes = attribute_sizes(packed);
        let stride = sizes[..attribute_count].iter().sum();
        let attribute = |index| VertexAttribute { offset: sizes[..index].iter().sum(), stride };
        Self::from_attributes([0, 1, 2].map(|index| (index < attribute_count).then(|| attribute(index))), packed)
    }

    /// Three tight arrays end to end: all positions, then all normals, then all tangents.
    pub(super) fn planar(vertex_count: usize, packed: bool) -> Self {
        let sizes = attribute_sizes(packed);
        let offset = |index| vertex_count * sizes[..index].iter().sum::<usize>();
        let attribute = |index| Some(VertexAttribute { offset: offset(index), stride: sizes[index] });
        Self::from_attributes([0, 1, 2].map(attribute), packed)
    }

    pub(super) fn attributes(&self) -> [Option<VertexAttribute>; 3] {
        [self.position, self.normal, self.tangent]
    }

    fn sized_attributes(&self) -> impl Iterator<Item = SizedAttribute> {
        let attributes = self.attributes().into_iter().zip(attribute_sizes(self.packed));
        attributes.filter_map(|(attribute, size)| Some((attribute?, size)))
    }

    /// The bytes that a buffer needs to hold `vertex_count` vertices.
    pub fn size(&self, vertex_count: usize) -> usize {
        let Some(last) = vertex_count.checked_sub(1) else { return 0 };
        let end = |(attribute, size): SizedAttribute| {
            attribute.stride.saturating_mul(last).saturating_add(attribute.offset).saturating_add(size)
        };
        self.sized_attributes().map(end).max().unwrap_or(0)
    }

    /// Fails if a stride is less than its attribute's size, if two attributes overlap, or if `vertex_count` vertices do
    /// not fit in `buffer_bytes`.
    pub(crate) fn check(&self, vertex_count: usize, buffer_bytes: usize) -> Result<()> {
        let attributes = self.attributes().into_iter().zip(attribute_sizes(self.packed));
        let named = attributes.zip(["position", "normal", "tangent"]);
        let named = named.filter_map(|((attribute, size), name)| Some(((attribute?, size), name)));
        for ((VertexAttribute { stride, .. }, size), name) in named.clone() {
            ensure!(
                stride >= size,
                InvalidArgument,
                "a stride of {stride} bytes is less than its attribute's {size}, for the {name}"
            );
        }
        let describe = |(VertexAttribute { offset, stride }, size): SizedAttribute| {
            format!("{size} bytes at {offset}, with a stride of {stride}")
        };
        for (index, (first, first_name)) in named.clone().enumerate() {
            for (second, second_name) in named.clone().skip(index + 1) {
                ensure!(
                    are_disjoint([first, second], vertex_count),
                    InvalidArgument,
                    "two attributes of the vertex layout overlap: the {first_name} ({}) and the {second_name} ({})",
                    describe(first),
                    describe(second)
                );
            }
        }
        let needed = self.size(vertex_count) as u64;
        let given = buffer_bytes as u64;
        ensure!(
            needed <= given,
            BufferTooSmall,
            "the vertices need {} bytes, but the buffer has {}",
            WithCommas(needed),
            WithCommas(given)
        );
        Ok(())
    }

    /// This layout with its offsets advanced, so that `vertex` becomes vertex 0.
    pub(super) fn starting_at(&self, vertex: usize) -> Self {
        let advanced =
            |attribute: VertexAttribute| VertexAttribute { offset: attribute.offset_of(vertex), ..attribute };
        Self::from_attributes(self.attributes().map(|attribute| attribute.map(advanced)), self.packed)
    }

    /// Copies `vertices` from `source` to `out`, which is in this layout and has passed [`Self::check`]. Normals and
    /// tangents are packed or unpacked if the layouts differ in that.
    ///
    /// `source_layout` must have every attribute that this layout has.
    pub(crate) fn copy_from(&self, source_layout: &Self, source: &[u8], vertices: Range<usize>, out: &mut [u8]) {
        let repacks = self.packed != source_layout.packed;
        // Positions are never packed, so they can always be copied as bytes.
        let copied_attributes = if repacks { 1 } else { 3 };
        let pairs = source_layout.attributes().into_iter().zip(self.attributes());
        for ((from, to), size) in pairs.zip(attribute_sizes(self.packed)).take(copied_attributes) {
            let (Some(from), Some(to)) = (from, to) else { continue };
            match size {
                PACKED_BYTES => copy_values::<PACKED_BYTES>(from, source, vertices.clone(), to, out),
                VEC3_BYTES => copy_values::<VEC3_BYTES>(from, source, vertices.clone(), to, out),
                _ => copy_values::<VEC4_BYTES>(from, source, vertices.clone(), to, out),
            }
        }
        if repacks {
            for vertex in vertices {
                self.write_directions(vertex, source_layout.read_directions(vertex, source), out);
            }
        }
    }

    /// Reads a vertex's normal and tangent as floats, each with the bitangent's sign last. Returns zeros unless the
    /// layout has both.
    fn read_directions(&self, vertex: usize, bytes: &[u8]) -> [[f32; 4]; 2] {
        let (Some(normal), Some(tangent)) = (self.normal, self.tangent) else { return Default::default() };
        let [normal, tangent] = [normal, tangent].map(|attribute| &bytes[attribute.offset_of(vertex)..]);
        if self.packed {
            return [normal, tangent].map(|bytes| std::array::from_fn(|axis| f32::from(bytes[axis] as i8) / SNORM_ONE));
        }
        let [x, y, z]: [f32; 3] = bytemuck::pod_read_unaligned(&normal[..VEC3_BYTES]);
        let tangent: [f32; 4] = bytemuck::pod_read_unaligned(&tangent[..VEC4_BYTES]);
        [[x, y, z, tangent[3]], tangent]
    }

    /// Writes a normal and a tangent, as [`Self::read_directions`] returns them, in this layout's format.
    fn write_directions(&self, vertex: usize, directions: [[f32; 4]; 2], out: &mut [u8]) {
        let [_, sizes @ ..] = attribute_sizes(self.packed);
        for ((attribute, direction), size) in [self.normal, self.tangent].into_iter().zip(directions).zip(sizes) {
            let Some(attribute) = attribute else { continue };
            let packed = direction.map(|value| (value * SNORM_ONE).round_ties_even() as i8 as u8);
            let bytes = if self.packed { &packed } else { bytemuck::bytes_of(&direction) };
            out[attribute.offset_of(vertex)..][..size].copy_from_slice(&bytes[..size]);
        }
    }
}

/// Copies one attribute, of `SIZE` bytes, for each of `vertices`.
fn copy_values<const SIZE: usize>(
    from: VertexAttribute,
    source: &[u8],
    vertices: Range<usize>,
    to: VertexAttribute,
    out: &mut [u8],
) {
    for vertex in vertices {
        out[to.offset_of(vertex)..][..SIZE].copy_from_slice(&source[from.offset_of(vertex)..][..SIZE]);
    }
}
