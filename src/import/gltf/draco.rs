//! Decodes `KHR_draco_mesh_compression`. Each compressed primitive is decoded once, and is given new accessors, so the
//! rest of the importer reads it as it does any other primitive.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, ErrorKind, Mesh, MeshDecoder, PointAttribute, PointIndex};
use gltf::json::accessor::{ComponentType, GenericComponentType};
use gltf::json::mesh::{Primitive, Semantic};
use gltf::json::validation::Checked::{self, Valid};
use gltf::json::{self as schema, Index};
use serde_json::Value;

use super::{Document, item};
use crate::error::{Result, ensure, error};
use crate::import::json::LenientJson;
use crate::memory::ensure_available;
use crate::model::short_name;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

/// The budget charged for each decoded triangle, which covers the decoder's memory and our copies. It bounds time too.
const TRIANGLE_BYTES: u64 = 400;
/// The budget charged for each decoded byte of attributes, which covers the decoder's memory and our copies.
const BYTES_PER_ATTRIBUTE_BYTE: u64 = 6;
/// A real mesh takes less memory than this for each compressed byte. The decoder cannot say beforehand what it needs.
const MAX_USUAL_EXPANSION: u64 = 256;

impl Document<'_> {
    /// Points each compressed primitive at new accessors, whose bytes are in `self.draco_accessor_bytes`.
    pub(super) fn decode_draco(&mut self) -> Result<()> {
        let mut meshes = std::mem::take(&mut self.meshes);
        for (index, mesh) in meshes.iter_mut().enumerate() {
            for (primitive_index, primitive) in mesh.primitives.iter_mut().enumerate() {
                let extension = &self.json["meshes"][index]["primitives"][primitive_index]["extensions"][EXTENSION];
                if extension.is_object() {
                    let label = format!("the Draco data of mesh {index}");
                    let decoded = self.decode_mesh(extension, &label)?;
                    let draco_id =
                        |semantic: &Checked<Semantic>| extension["attributes"][semantic.to_string()].any_index();
                    let draco_ids: Vec<_> = primitive.attributes.keys().map(draco_id).collect();
                    self.replace_accessors(&draco_ids, primitive, &decoded, &label)?;
                }
            }
        }
        self.meshes = meshes;
        Ok(())
    }

    /// Decodes the buffer view that a primitive's extension names, within the load's limits. `label` names it in
    /// errors.
    fn decode_mesh(&self, extension: &Value, label: &str) -> Result<Mesh> {
        let view = extension["bufferView"].any_index();
        let view = view.ok_or_else(|| error!(InvalidData, "{label} names no buffer view"))?;
        let (bytes, _) = self.buffers.view(view as usize, label)?;
        let budget = self.budget;
        budget.spend(bytes.len(), 1, label)?;
        ensure_available((bytes.len() as u64 * MAX_USUAL_EXPANSION).min(budget.remaining()), label)?;
        // Triangles and attributes may each take half of the remaining budget.
        let half_of_budget = budget.remaining() / 2;
        let limits = DecodeLimits::default()
            .with_max_points(budget.limits.vertices)
            .with_max_faces(budget.limits.triangles.min(half_of_budget / TRIANGLE_BYTES))
            .with_max_decoded_bytes(half_of_budget / BYTES_PER_ATTRIBUTE_BYTE);
        let mut mesh = Mesh::new();
        MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh).map_err(|cause| {
            let message = short_name(&cause.to_string());
            match cause.kind() {
                ErrorKind::LimitExceeded => error!(LimitExceeded, "{label} is past the load limits: {message}"),
                _ => error!(InvalidData, "{label} is damaged: {message}"),
            }
        })?;
        let attribute_bytes: usize =
            (0..mesh.num_attributes()).map(|index| mesh.attribute(index).buffer().data().len()).sum();
        budget.spend(attribute_bytes, BYTES_PER_ATTRIBUTE_BYTE as usize, label)?;
        budget.spend(mesh.num_faces(), TRIANGLE_BYTES as usize, label)?;
        Ok(mesh)
    }

    /// Gives `primitive` new accessors that hold the attributes and indices of the decoded `mesh`.
    ///
    /// `draco_ids` has Draco's ID for each of the primitive's attributes, or `None` for one that is not compressed.
    fn replace_accessors(
        &mut self,
        draco_ids: &[Option<u32>],
        primitive: &mut Primitive,
        mesh: &Mesh,
        label: &str,
    ) -> Result<()> {
        for (accessor, id) in primitive.attributes.values_mut().zip(draco_ids) {
            let Some(id) = *id else { continue };
            let attribute =
                mesh.attribute_by_unique_id(id).ok_or_else(|| error!(InvalidData, "{label} has no attribute {id}"))?;
            let &schema::Accessor { type_, normalized, .. } =
                item(&self.accessors, accessor.value(), "accessor", label)?;
            let widths_match =
                matches!(type_, Valid(kind) if kind.multiplicity() == usize::from(attribute.num_components()));
            ensure!(widths_match, InvalidData, "attribute {id} of {label} is not as wide as its accessor");
            let component = component_type(attribute)
                .ok_or_else(|| error!(InvalidData, "attribute {id} of {label} has a type that glTF lacks"))?;
            let size = component.size() * usize::from(attribute.num_components());
            self.budget.spend(mesh.num_points(), size, label)?;
            let bytes = expand_to_points(attribute, mesh.num_points(), size)
                .ok_or_else(|| error!(InvalidData, "{label} lacks some values"))?;
            let component_type = Valid(GenericComponentType(component));
            let template = schema::Accessor { type_, normalized, component_type, ..index_accessor() };
            *accessor = self.add_accessor(template, mesh.num_points(), bytes);
        }
        let indices: Vec<u32> = mesh.faces().iter().flatten().map(|point| point.0).collect();
        primitive.indices =
            Some(self.add_accessor(index_accessor(), indices.len(), bytemuck::cast_slice(&indices).to_vec()));
        // Draco decodes to a triangle list, whatever the primitive's mode was.
        primitive.mode = Valid(schema::mesh::Mode::Triangles);
        Ok(())
    }

    /// Appends an accessor with the type of `template`, whose `count` elements are tightly packed in `bytes`.
    fn add_accessor(&mut self, template: schema::Accessor, count: usize, bytes: Vec<u8>) -> Index<schema::Accessor> {
        self.draco_accessor_bytes.insert(self.accessors.len(), bytes);
        Index::push(&mut self.accessors, schema::Accessor { count: count.into(), ..template })
    }
}

/// An empty accessor of 32-bit indices.
fn index_accessor() -> schema::Accessor {
    let template = serde_json::json!({"componentType": schema::accessor::UNSIGNED_INT, "type": "SCALAR", "count": 0});
    serde_json::from_value(template).expect("this is an accessor")
}

/// The glTF component type of an attribute. `None` if glTF has no such type.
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

/// Returns one value of `size` bytes for each point, whereas Draco stores each distinct value once. `None` if a point's
/// value is missing.
fn expand_to_points(attribute: &PointAttribute, points: usize, size: usize) -> Option<Vec<u8>> {
    let values = attribute.buffer().data();
    let stride = usize::try_from(attribute.byte_stride()).ok()?;
    let mut bytes = Vec::with_capacity(points * size);
    for point in 0..points as u32 {
        let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(stride)?;
        bytes.extend_from_slice(values.get(start..)?.get(..size)?);
    }
    Some(bytes)
}
