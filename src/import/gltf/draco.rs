//! `KHR_draco_mesh_compression`. Each compressed primitive is decoded once, into accessors of its own.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::Primitive;
use gltf::json::validation::Checked::Valid;
use gltf::json::{self as schema, Index};
use serde_json::Value;

use super::{Document, item};
use crate::error::{Result, ensure, error};
use crate::import::json::Loose;
use crate::memory::ensure_available;
use crate::model::short_name;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

/// What the decoder holds for a triangle, and for a byte of attributes, with our copies. It also bounds the time.
const TRIANGLE_BYTES: u64 = 400;
const BYTES_PER_ATTRIBUTE_BYTE: u64 = 6;
/// The decoder cannot say beforehand what it needs. A real mesh takes less than this for each compressed byte.
const USUAL_GROWTH: u64 = 256;

impl Document<'_> {
    /// Points each compressed primitive at new accessors, whose bytes are in `self.decoded`.
    pub(super) fn decode_draco(&mut self) -> Result<()> {
        let mut meshes = std::mem::take(&mut self.meshes);
        for (index, mesh) in meshes.iter_mut().enumerate() {
            for (number, primitive) in mesh.primitives.iter_mut().enumerate() {
                let extension = &self.json["meshes"][index]["primitives"][number]["extensions"][EXTENSION];
                if extension.is_object() {
                    let owner = format!("the Draco data of mesh {index}");
                    let decoded = self.decode_mesh(extension, &owner)?;
                    let ids = primitive
                        .attributes
                        .keys()
                        .map(|name| extension["attributes"][name.to_string()].index_below(usize::MAX));
                    self.replace_accessors(&ids.collect::<Vec<_>>(), primitive, &decoded, &owner)?;
                }
            }
        }
        self.meshes = meshes;
        Ok(())
    }

    fn decode_mesh(&self, extension: &Value, owner: &str) -> Result<Mesh> {
        let view = extension["bufferView"].index_below(usize::MAX);
        let view = view.ok_or_else(|| error!(InvalidData, "{owner} names no buffer view"))?;
        let (bytes, _) = self.buffers.view(view as usize, owner)?;
        let allowance = self.allowance;
        allowance.spend(bytes.len(), 1, owner)?;
        ensure_available((bytes.len() as u64 * USUAL_GROWTH).min(allowance.remaining()), owner)?;
        // Triangles and attributes may each take half of what is left.
        let half = allowance.remaining() / 2;
        let limits = DecodeLimits::default()
            .with_max_points(allowance.limits.vertices)
            .with_max_faces(allowance.limits.triangles.min(half / TRIANGLE_BYTES))
            .with_max_decoded_bytes(half / BYTES_PER_ATTRIBUTE_BYTE);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(|cause| {
            let message = short_name(&cause.to_string());
            match cause.kind() {
                ErrorKind::LimitExceeded => error!(LimitExceeded, "{owner} is past the load limits: {message}"),
                _ => error!(InvalidData, "{owner} is damaged: {message}"),
            }
        })?;
        let attribute_bytes: usize =
            (0..mesh.num_attributes()).map(|index| mesh.attribute(index).buffer().data().len()).sum();
        allowance.spend(attribute_bytes, BYTES_PER_ATTRIBUTE_BYTE as usize, owner)?;
        allowance.spend(mesh.num_faces(), TRIANGLE_BYTES as usize, owner)?;
        Ok(mesh)
    }

    /// `ids` are Draco's, for each of the primitive's attributes. One that has none is not compressed.
    fn replace_accessors(
        &mut self,
        ids: &[Option<u32>],
        primitive: &mut Primitive,
        mesh: &Mesh,
        owner: &str,
    ) -> Result<()> {
        for (accessor, id) in primitive.attributes.values_mut().zip(ids) {
            let Some(id) = *id else { continue };
            let attribute =
                mesh.attribute_by_unique_id(id).ok_or_else(|| error!(InvalidData, "{owner} has no attribute {id}"))?;
            let &schema::Accessor { type_, normalized, .. } =
                item(&self.accessors, accessor.value(), "accessor", owner)?;
            let is_as_wide =
                matches!(type_, Valid(kind) if kind.multiplicity() == usize::from(attribute.num_components()));
            ensure!(is_as_wide, InvalidData, "attribute {id} of {owner} is not as wide as its accessor");
            let component = component_type(attribute)
                .ok_or_else(|| error!(InvalidData, "attribute {id} of {owner} has a type that glTF lacks"))?;
            let size = component.size() * usize::from(attribute.num_components());
            self.allowance.spend(mesh.num_points(), size, owner)?;
            let bytes = by_point(attribute, mesh.num_points(), size)
                .ok_or_else(|| error!(InvalidData, "{owner} lacks some values"))?;
            let component_type = Valid(GenericComponentType(component));
            let described = schema::Accessor { type_, normalized, component_type, ..index_accessor() };
            *accessor = self.add_accessor(described, mesh.num_points(), bytes);
        }
        let indices: Vec<u32> = mesh.faces().iter().flatten().map(|point| point.0).collect();
        primitive.indices =
            Some(self.add_accessor(index_accessor(), indices.len(), bytemuck::cast_slice(&indices).to_vec()));
        // Draco gives a list, whatever the primitive was.
        primitive.mode = Valid(schema::mesh::Mode::Triangles);
        Ok(())
    }

    fn add_accessor(&mut self, described: schema::Accessor, count: usize, bytes: Vec<u8>) -> Index<schema::Accessor> {
        self.decoded.insert(self.accessors.len(), bytes);
        Index::push(&mut self.accessors, schema::Accessor { count: count.into(), ..described })
    }
}

/// Of 32-bit indices, with no elements yet.
fn index_accessor() -> schema::Accessor {
    let described = serde_json::json!({"componentType": schema::accessor::UNSIGNED_INT, "type": "SCALAR", "count": 0});
    serde_json::from_value(described).expect("this is an accessor")
}

fn component_type(attribute: &PointAttribute) -> Option<ComponentType> {
    match attribute.data_type() {
        DataType::Int8 => Some(ComponentType::I8),
        DataType::Uint8 => Some(ComponentType::U8),
        DataType::Int16 => Some(ComponentType::I16),
        DataType::Uint16 => Some(ComponentType::U16),
        DataType::Uint32 => Some(ComponentType::U32),
        DataType::Float32 => Some(ComponentType::F32),
        _ => None,
    }
}

/// Draco stores each distinct value once. A value has `size` bytes.
fn by_point(attribute: &PointAttribute, points: usize, size: usize) -> Option<Vec<u8>> {
    let (values, stride) = (attribute.buffer().data(), usize::try_from(attribute.byte_stride()).ok()?);
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend_from_slice(values.get(start..)?.get(..size)?);
    }
    Some(bytes)
}
