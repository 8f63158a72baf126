//! Typed arrays, with every type, count, stride and index checked before a byte is read.

use std::fmt::{self, Display};

use gltf::json::accessor::ComponentType::{self, *};
use gltf::json::validation::Checked::Valid;
use gltf::json::{self as schema, Index};

use super::{Document, item};
use crate::error::{Grouped, Result, ensure, error};

pub(super) const FLOAT: &[ComponentType] = &[F32];
pub(super) const FLOAT_OR_UNSIGNED: &[ComponentType] = &[F32, U8, U16];
pub(super) const FLOAT_OR_SMALL: &[ComponentType] = &[F32, I8, U8, I16, U16];
pub(super) const SMALL_UNSIGNED: &[ComponentType] = &[U8, U16];
pub(super) const UNSIGNED: &[ComponentType] = &[U8, U16, U32];

/// Elements that are known to lie inside their bytes.
#[derive(Clone, Copy)]
struct Elements<'a> {
    bytes: &'a [u8],
    count: usize,
    stride: usize,
    width: usize,
    component: ComponentType,
}

/// What an element's components are read as.
pub(super) trait Scalar: Copy + Default {
    fn from_float(value: f32) -> Self;
    /// `unit` is the integer that means 1.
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

impl Elements<'_> {
    /// Components past an element's own width keep their value from `fill`.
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

    fn decode<T: Copy, const N: usize, const SIZE: usize>(
        &self,
        fill: [T; N],
        component: impl Fn([u8; SIZE]) -> T,
    ) -> Vec<[T; N]> {
        let element = |index: usize| {
            let components = self.bytes[index * self.stride..][..self.width * SIZE].as_chunks::<SIZE>().0;
            std::array::from_fn(|place| components.get(place).map_or(fill[place], |bytes| component(*bytes)))
        };
        (0..self.count).map(element).collect()
    }
}

/// An accessor whose bytes are all there. It displays as its index and its use.
pub(super) struct Accessor<'a> {
    document: &'a Document<'a>,
    name: String,
    pub count: usize,
    normalized: bool,
    /// `None` for zeros.
    dense: Option<Elements<'a>>,
    /// Indices and values.
    sparse: Option<[Elements<'a>; 2]>,
}

impl Display for Accessor<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.name)
    }
}

impl Document<'_> {
    /// Opens an accessor for `user`, who accepts these numbers and types of components.
    pub(super) fn accessor(
        &self,
        index: Index<schema::Accessor>,
        user: impl Display,
        widths: &[usize],
        components: &[ComponentType],
    ) -> Result<Accessor<'_>> {
        let accessor = item(&self.accessors, index.value(), "accessor", &user)?;
        let name = format!("accessor {index} ({user})");
        // Opening is charged too, since a small file can ask for it without end.
        self.allowance.spend(1, 512 + name.len(), &name)?;
        let (Valid(kind), Valid(component)) = (accessor.type_, accessor.component_type) else {
            return Err(error!(InvalidData, "{name} has an unknown type or component type"));
        };
        let (width, component) = (kind.multiplicity(), component.0);
        let fits = widths.contains(&width) && kind != schema::accessor::Type::Mat2;
        ensure!(fits, InvalidData, "{name} has the type {kind:?}, but needs {} components", widths[0]);
        ensure!(
            components.contains(&component),
            InvalidData,
            "{name} has the component type {component:?}, but needs one of {components:?}"
        );

        let elements = |view: Index<_>, offset: u64, count: u64, width: usize, component: ComponentType| {
            let (bytes, stride) = self.buffers.view(view.value(), &name)?;
            let (size, stride) = (width * component.size(), stride.unwrap_or(width * component.size()));
            ensure!(stride >= size, InvalidData, "{name} has elements of {size} bytes, but a stride of {stride}");
            let length =
                count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride as u64).saturating_add(size as u64));
            let over = offset.saturating_add(length).saturating_sub(bytes.len() as u64);
            ensure!(over == 0, InvalidData, "{name} reads {} bytes past its buffer view", Grouped(over));
            Ok(Elements { bytes: &bytes[offset as usize..], count: count as usize, stride, width, component })
        };
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let dense =
            accessor.buffer_view.map(|view| elements(view, offset, accessor.count.0, width, component)).transpose()?;
        let decoded = self.decoded.get(&index.value()).map(|bytes| Elements {
            bytes,
            count: accessor.count.0 as usize,
            stride: width * component.size(),
            width,
            component,
        });
        let sparse =
            accessor.sparse.as_ref().map(|schema::accessor::sparse::Sparse { count, indices, values, .. }| {
                let index_type = match indices.component_type {
                    Valid(index_type) if UNSIGNED.contains(&index_type.0) => index_type.0,
                    _ => {
                        return Err(error!(
                            InvalidData,
                            "{name} has sparse indices whose component type is not an unsigned integer"
                        ));
                    }
                };
                let indices = elements(indices.buffer_view, indices.byte_offset.0, count.0, 1, index_type)?;
                Ok([indices, elements(values.buffer_view, values.byte_offset.0, count.0, width, component)?])
            });
        let (sparse, count) = (sparse.transpose()?, usize::try_from(accessor.count.0).unwrap_or(usize::MAX));
        Ok(Accessor { document: self, name, count, normalized: accessor.normalized, dense: dense.or(decoded), sparse })
    }
}

impl Accessor<'_> {
    /// Refuses any count but the vertices'.
    pub fn for_vertices(self, vertices: usize) -> Result<Self> {
        ensure!(self.count == vertices, InvalidData, "{self} has {} elements for {vertices} vertices", self.count);
        Ok(self)
    }

    fn replacements<T: Scalar, const N: usize>(&self, fill: [T; N]) -> Result<Vec<(u32, [T; N])>> {
        let Some([indices, values]) = &self.sparse else { return Ok(Vec::new()) };
        self.document.allowance.spend(indices.count, size_of::<(u32, [T; N])>(), self)?;
        let indices = indices.read(false, [0_u32]);
        if let Some([index]) = indices.iter().find(|index| index[0] as usize >= self.count) {
            return Err(error!(
                InvalidData,
                "{self} has the sparse index {index}, out of range for {} elements", self.count
            ));
        }
        Ok(indices.into_iter().map(|[index]| index).zip(values.read(self.normalized, fill)).collect())
    }

    /// Every element. Components that the file lacks, such as a colour's alpha, come from `fill`.
    pub fn read_over<T: Scalar, const N: usize>(&self, fill: [T; N]) -> Result<Vec<[T; N]>> {
        self.document.allowance.spend(self.count, size_of::<[T; N]>(), self)?;
        let mut values =
            self.dense.map_or_else(|| vec![[T::default(); N]; self.count], |dense| dense.read(self.normalized, fill));
        for (index, value) in self.replacements(fill)? {
            values[index as usize] = value;
        }
        Ok(values)
    }

    pub fn read<T: Scalar, const N: usize>(&self) -> Result<Vec<[T; N]>> {
        self.read_over([T::default(); N])
    }

    /// The elements that are not zero, in rising order of index. A sparse accessor is never made dense.
    pub fn read_non_zero(&self) -> Result<Vec<(u32, [f32; 3])>> {
        let moves = |entry: &(u32, [f32; 3])| entry.1 != [0.0; 3];
        if self.dense.is_some() {
            return Ok((0..).zip(self.read()?).filter(moves).collect());
        }
        let mut entries = self.replacements([0.0; 3])?;
        if !entries.is_sorted_by_key(|entry| entry.0) {
            /// glTF wants them in order. Sorting one takes as long as reading this many bytes.
            const SORTING_BYTES: usize = 128;
            self.document.allowance.spend(entries.len(), SORTING_BYTES, self)?;
            entries.sort_by_key(|entry| entry.0);
        }
        entries.dedup_by_key(|entry| entry.0);
        entries.retain(moves);
        Ok(entries)
    }
}
