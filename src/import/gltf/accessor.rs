//! Reads glTF accessors as typed arrays. Every type, count, stride and index is checked before a byte is read.

use std::fmt::{self, Display};

use gltf::json::accessor::ComponentType::{self, *};
use gltf::json::accessor::sparse::Sparse;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self as schema, Index};

use super::{Document, item};
use crate::error::{Result, WithCommas, ensure, error};

// The sets of component types that glTF allows for different uses.
pub(super) const FLOAT: &[ComponentType] = &[F32];
pub(super) const FLOAT_OR_UNSIGNED: &[ComponentType] = &[F32, U8, U16];
pub(super) const FLOAT_OR_QUANTIZED: &[ComponentType] = &[F32, I8, U8, I16, U16];
pub(super) const SMALL_UNSIGNED: &[ComponentType] = &[U8, U16];
pub(super) const UNSIGNED: &[ComponentType] = &[U8, U16, U32];

/// The budget charged for opening an accessor, beside its name, since a small file can open accessors without end.
const OPENING_BYTES: usize = 512;

/// A strided array whose `count` elements are known to lie inside `bytes`.
#[derive(Clone, Copy)]
struct StridedElements<'a> {
    bytes: &'a [u8],
    count: usize,
    /// The bytes from the start of one element to the start of the next.
    stride: usize,
    /// The number of components in an element.
    width: usize,
    component: ComponentType,
}

/// A type that an element's components can be converted to.
pub(super) trait Scalar: Copy + Default {
    fn from_float(value: f32) -> Self;
    /// `unit` is the integer that stands for 1 in a normalised accessor, and `None` in any other.
    fn from_integer(value: i64, unit: Option<f32>) -> Self;
}

impl Scalar for f32 {
    fn from_float(value: f32) -> Self {
        value
    }

    fn from_integer(value: i64, unit: Option<f32>) -> Self {
        unit.map_or(value as f32, |unit| (value as f32 / unit).max(-1.0))
    }
}

impl Scalar for u32 {
    fn from_float(value: f32) -> Self {
        value as u32
    }

    fn from_integer(value: i64, _: Option<f32>) -> Self {
        value as u32
    }
}

impl StridedElements<'_> {
    /// Converts every element to `N` components. Those beyond an element's width are taken from `fill`.
    fn read<T: Scalar, const N: usize>(&self, normalized: bool, fill: [T; N]) -> Vec<[T; N]> {
        let integer = |value: i64, unit: f32| T::from_integer(value, normalized.then_some(unit));
        match self.component {
            F32 => self.decode(fill, |bytes| T::from_float(f32::from_le_bytes(bytes))),
            U32 => self.decode(fill, |bytes| integer(u32::from_le_bytes(bytes).into(), u32::MAX as f32)),
            U16 => self.decode(fill, |bytes| integer(u16::from_le_bytes(bytes).into(), 65535.0)),
            I16 => self.decode(fill, |bytes| integer(i16::from_le_bytes(bytes).into(), 32767.0)),
            U8 => self.decode(fill, |bytes| integer(u8::from_le_bytes(bytes).into(), 255.0)),
            I8 => self.decode(fill, |bytes| integer(i8::from_le_bytes(bytes).into(), 127.0)),
        }
    }

    /// Applies `convert` to the `SIZE` bytes of each component.
    fn decode<T: Copy, const N: usize, const SIZE: usize>(
        &self,
        fill: [T; N],
        convert: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<[T; N]> {
        let element = |index: usize| {
            let components = self.bytes[index * self.stride..][..self.width * SIZE].as_chunks::<SIZE>().0;
            std::array::from_fn(|component_index| {
                components.get(component_index).map_or(fill[component_index], |bytes| convert(*bytes))
            })
        };
        (0..self.count).map(element).collect()
    }
}

/// An accessor whose type and byte ranges have been checked. It displays as its index and its usage, for errors.
pub(super) struct Accessor<'a> {
    document: &'a Document<'a>,
    name: String,
    pub count: usize,
    normalized: bool,
    /// The elements, before any sparse ones replace them. `None` means that all are zero.
    dense: Option<StridedElements<'a>>,
    /// The sparse indices, and the values that replace the elements at those indices.
    sparse: Option<[StridedElements<'a>; 2]>,
}

impl Display for Accessor<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

impl Document<'_> {
    /// Opens an accessor, and checks that its type is allowed and that its elements lie inside their buffer views.
    ///
    /// `usage` says in errors what the accessor is for. `widths` are the allowed numbers of components in an element,
    /// and `components` are the allowed component types.
    pub(super) fn accessor(
        &self,
        index: Index<schema::Accessor>,
        usage: impl Display,
        widths: &[usize],
        components: &[ComponentType],
    ) -> Result<Accessor<'_>> {
        let accessor = item(&self.accessors, index.value(), "accessor", &usage)?;
        let name = format!("accessor {index} ({usage})");
        self.budget.spend(1, OPENING_BYTES + name.len(), &name)?;
        let (Valid(kind), Valid(component)) = (accessor.type_, accessor.component_type) else {
            return Err(error!(InvalidData, "{name} has an unknown type or component type"));
        };
        let width = kind.multiplicity();
        let component = component.0;
        // A 2 x 2 matrix has four components, but is not a vector.
        let is_allowed_type = widths.contains(&width) && kind != schema::accessor::Type::Mat2;
        ensure!(is_allowed_type, InvalidData, "{name} has the type {kind:?}, but needs {} components", widths[0]);
        ensure!(
            components.contains(&component),
            InvalidData,
            "{name} has the component type {component:?}, but needs one of {components:?}"
        );

        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense = match accessor.buffer_view {
            Some(view) => Some(self.view_elements(&name, view, offset, accessor.count.0, width, component)?),
            None => self.draco_accessor_bytes.get(&index.value()).map(|bytes| StridedElements {
                bytes,
                count: accessor.count.0 as usize,
                stride: width * component.size(),
                width,
                component,
            }),
        };
        let sparse = match &accessor.sparse {
            Some(sparse) => Some(self.sparse_elements(&name, sparse, width, component)?),
            None => None,
        };
        let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
        Ok(Accessor { document: self, name, count, normalized: accessor.normalized, dense, sparse })
    }

    /// Locates `count` elements from byte `offset` of a buffer view, for the accessor called `name`.
    fn view_elements(
        &self,
        name: &str,
        view: Index<schema::buffer::View>,
        offset: u64,
        count: u64,
        width: usize,
        component: ComponentType,
    ) -> Result<StridedElements<'_>> {
        let (bytes, stride) = self.buffers.view(view.value(), name)?;
        let size = width * component.size();
        let stride = stride.unwrap_or(size);
        ensure!(stride >= size, InvalidData, "{name} has elements of {size} bytes, but a stride of {stride}");
        let length = match count.checked_sub(1) {
            Some(last) => last.saturating_mul(stride as u64).saturating_add(size as u64),
            None => 0,
        };
        let overrun = offset.saturating_add(length).saturating_sub(bytes.len() as u64);
        ensure!(overrun == 0, InvalidData, "{name} reads {} bytes past its buffer view", WithCommas(overrun));
        Ok(StridedElements { bytes: &bytes[offset as usize..], count: count as usize, stride, width, component })
    }

    /// Locates the sparse indices and values of the accessor called `name`.
    fn sparse_elements(
        &self,
        name: &str,
        sparse: &Sparse,
        width: usize,
        component: ComponentType,
    ) -> Result<[StridedElements<'_>; 2]> {
        let Sparse { count, indices, values, .. } = sparse;
        let index_type = match indices.component_type {
            Valid(index_type) if UNSIGNED.contains(&index_type.0) => index_type.0,
            _ => {
                return Err(error!(
                    InvalidData,
                    "{name} has sparse indices whose component type is not an unsigned integer"
                ));
            }
        };
        let indices = self.view_elements(name, indices.buffer_view, indices.byte_offset.0, count.0, 1, index_type)?;
        let values = self.view_elements(name, values.buffer_view, values.byte_offset.0, count.0, width, component)?;
        Ok([indices, values])
    }
}

impl Accessor<'_> {
    /// Fails unless the accessor has one element for each vertex.
    pub fn expect_vertex_count(self, vertices: usize) -> Result<Self> {
        ensure!(self.count == vertices, InvalidData, "{self} has {} elements for {vertices} vertices", self.count);
        Ok(self)
    }

    /// The sparse indices with their values, in the file's order. Fails if an index is out of range.
    fn sparse_entries<T: Scalar, const N: usize>(&self, fill: [T; N]) -> Result<Vec<(u32, [T; N])>> {
        let Some([indices, values]) = &self.sparse else { return Ok(Vec::new()) };
        self.document.budget.spend(indices.count, size_of::<(u32, [T; N])>(), self)?;
        let indices = indices.read(false, [0_u32]);
        if let Some([index]) = indices.iter().find(|index| index[0] as usize >= self.count) {
            return Err(error!(
                InvalidData,
                "{self} has the sparse index {index}, out of range for {} elements", self.count
            ));
        }
        Ok(indices.into_iter().map(|[index]| index).zip(values.read(self.normalized, fill)).collect())
    }

    /// Reads every element. Components that the file lacks, such as a colour's alpha, come from `fill`.
    pub fn read_with_fill<T: Scalar, const N: usize>(&self, fill: [T; N]) -> Result<Vec<[T; N]>> {
        self.document.budget.spend(self.count, size_of::<[T; N]>(), self)?;
        let mut values = match self.dense {
            Some(dense) => dense.read(self.normalized, fill),
            None => vec![[T::default(); N]; self.count],
        };
        for (index, value) in self.sparse_entries(fill)? {
            values[index as usize] = value;
        }
        Ok(values)
    }

    /// Reads every element. Components that the file lacks are zero.
    pub fn read<T: Scalar, const N: usize>(&self) -> Result<Vec<[T; N]>> {
        self.read_with_fill([T::default(); N])
    }

    /// Reads the elements that are not zero, each with its index, in rising order of index. An accessor that is only
    /// sparse is never expanded.
    pub fn read_non_zero(&self) -> Result<Vec<(u32, [f32; 3])>> {
        let is_non_zero = |(_, value): &(u32, [f32; 3])| *value != [0.0; 3];
        if self.dense.is_some() {
            return Ok((0..).zip(self.read()?).filter(is_non_zero).collect());
        }
        let mut entries = self.sparse_entries([0.0; 3])?;
        if !entries.is_sorted_by_key(|&(index, _)| index) {
            /// The budget charged for sorting one entry, which takes as long as reading this many bytes. A valid file
            /// has them in order already.
            const SORTING_BYTES: usize = 128;
            self.document.budget.spend(entries.len(), SORTING_BYTES, self)?;
            entries.sort_by_key(|&(index, _)| index);
        }
        entries.dedup_by_key(|(index, _)| *index);
        entries.retain(is_non_zero);
        Ok(entries)
    }
}
