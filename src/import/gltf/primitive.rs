//! Reads the vertices, triangles and skin weights of one glTF primitive.

use gltf::json::accessor::ComponentType;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::Document;
use super::accessor::{Accessor, FLOAT, FLOAT_OR_QUANTIZED, FLOAT_OR_UNSIGNED, SMALL_UNSIGNED, UNSIGNED};
use crate::error::{Result, ensure, error};
use crate::math::are_bounded;
use crate::mesh::{SkinVertex, strongest_influences};
use crate::model::Warnings;

/// The most `JOINTS_n` attributes that are read. Each gives a vertex four influences.
const MAX_JOINT_SETS: u32 = 8;

/// A primitive that draws at least one triangle, with the accessors of its positions and indices opened.
pub(super) struct TrianglePrimitive<'a> {
    pub document: &'a Document<'a>,
    pub schema: &'a Primitive,
    /// What messages call the primitive's mesh, such as `mesh "Body"`.
    pub mesh_label: &'a str,
    /// Which of the file's UV sets becomes the model's second set.
    pub second_uv_set: u32,
    positions: Accessor<'a>,
    indices: Option<Accessor<'a>>,
}

/// One `JOINTS_n` attribute with its `WEIGHTS_n`. Each has an element for every vertex.
struct InfluenceSet {
    joints: Vec<[u32; 4]>,
    weights: Vec<[f32; 4]>,
}

impl Document<'_> {
    /// The component types that this file may use for positions and directions.
    pub(super) fn vector_components(&self) -> &'static [ComponentType] {
        if self.is_quantized { FLOAT_OR_QUANTIZED } else { FLOAT }
    }
}

impl<'a> TrianglePrimitive<'a> {
    /// Returns `None` for points, lines, and a primitive with nothing to draw. `second_uv_sets` has an entry for each
    /// material, as `material::read` returns them.
    pub fn open(
        document: &'a Document<'a>,
        primitive: &'a Primitive,
        mesh_label: &'a str,
        second_uv_sets: &[Option<u32>],
        warnings: &mut Warnings,
    ) -> Result<Option<Self>> {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let (Some(&positions), Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) =
            (positions, primitive.mode)
        else {
            warnings.add(format_args!(
                "{mesh_label} has a primitive of points, of lines or with no positions, which is left out"
            ));
            return Ok(None);
        };
        let positions = document.accessor(
            positions,
            format_args!("POSITION of {mesh_label}"),
            &[3],
            document.vector_components(),
        )?;
        let indices = primitive
            .indices
            .map(|indices| document.accessor(indices, format_args!("indices of {mesh_label}"), &[1], UNSIGNED));
        let second_uv_set = match primitive.material.and_then(|material| *second_uv_sets.get(material.value())?) {
            Some(set) if !primitive.attributes.contains_key(&Valid(Semantic::TexCoords(set))) => {
                warnings.add(format_args!(
                    "{mesh_label} lacks UV set {set}, which its material uses, and gets its first instead"
                ));
                0
            }
            set => set.unwrap_or(1),
        };
        let opened =
            Self { document, schema: primitive, mesh_label, second_uv_set, positions, indices: indices.transpose()? };
        Ok((opened.triangle_count() > 0).then_some(opened))
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.count
    }

    pub fn triangle_count(&self) -> usize {
        let corners = self.indices.as_ref().unwrap_or(&self.positions).count;
        if self.schema.mode == Valid(Mode::Triangles) { corners / 3 } else { corners.saturating_sub(2) }
    }

    pub fn has(&self, semantic: Semantic) -> bool {
        self.schema.attributes.contains_key(&Valid(semantic))
    }

    /// A key made of the accessors of the attributes and morph targets. Primitives with equal keys share their
    /// vertices.
    pub fn vertex_key(&self) -> impl Eq + std::hash::Hash + use<> {
        let attributes =
            self.schema.attributes.iter().map(|(semantic, accessor)| (semantic.to_string(), accessor.value()));
        let targets = self.schema.targets.iter().flatten();
        let targets = targets.map(|target| {
            [target.positions, target.normals, target.tangents].map(|index| index.map(|index| index.value()))
        });
        (attributes.collect::<Vec<_>>(), targets.collect::<Vec<_>>(), self.second_uv_set)
    }

    /// Opens an attribute's accessor, and checks its type and count. `None` if the primitive lacks the attribute.
    fn attribute(
        &self,
        semantic: Semantic,
        widths: &[usize],
        components: &[ComponentType],
    ) -> Result<Option<Accessor<'a>>> {
        let semantic = Valid(semantic);
        let open = |&index| {
            let usage = format!("{} of {}", semantic.to_string(), self.mesh_label);
            self.document.accessor(index, usage, widths, components)?.expect_vertex_count(self.vertex_count())
        };
        self.schema.attributes.get(&semantic).map(open).transpose()
    }

    /// Reads the indices as a triangle list, whatever the primitive's mode. Fails if an index is out of range.
    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let count = self.vertex_count();
        let indices = self.indices.as_ref().map(Accessor::read::<u32, 1>).transpose()?;
        if let Some((accessor, indices)) = self.indices.as_ref().zip(indices.as_ref())
            && let Some([index]) = indices.iter().find(|[index]| *index as usize >= count)
        {
            return Err(error!(InvalidData, "{accessor} has the index {index}, out of range for {count} vertices"));
        }
        let corners = |triangle: usize| match self.schema.mode {
            Valid(Mode::TriangleStrip) => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Valid(Mode::TriangleFan) => [triangle + 1, triangle + 2, 0],
            _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
        };
        let index = |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices[corner][0]);
        Ok((0..self.triangle_count()).map(|triangle| corners(triangle).map(index)).collect())
    }

    /// Appends vertices with the file's positions, normals and tangents. An attribute that the file lacks is zero.
    pub fn read_vertices(&self, out: &mut Vec<SkinVertex>) -> Result<()> {
        let first = out.len();
        let components = self.document.vector_components();
        let positions = self.positions.read::<f32, 3>()?;
        ensure!(are_bounded(positions.as_flattened()), InvalidData, "{} holds a NaN or huge position", self.positions);
        out.extend(positions.into_iter().map(|position| SkinVertex { position, ..SkinVertex::default() }));
        if let Some(normals) = self.attribute(Semantic::Normals, &[3], components)? {
            for (vertex, normal) in out[first..].iter_mut().zip(normals.read()?) {
                vertex.normal = normal;
            }
        }
        if let Some(tangents) = self.attribute(Semantic::Tangents, &[4], components)? {
            for (vertex, tangent) in out[first..].iter_mut().zip(tangents.read()?) {
                vertex.tangent = tangent;
            }
        }
        Ok(())
    }

    /// Reads a UV set, or returns `None` if the primitive lacks it. NaN, which exporters leave on unmapped vertices,
    /// becomes 0.
    pub fn uvs(&self, set: u32) -> Result<Option<Vec<[f32; 2]>>> {
        let components = if self.document.is_quantized { FLOAT_OR_QUANTIZED } else { FLOAT_OR_UNSIGNED };
        let Some(uvs) = self.attribute(Semantic::TexCoords(set), &[2], components)? else { return Ok(None) };
        Ok(Some(zero_unusable(uvs.read()?)))
    }

    /// Reads the vertex colours as RGBA, or returns `None` if the primitive has none.
    pub fn colors(&self) -> Result<Option<Vec<[f32; 4]>>> {
        let Some(colors) = self.attribute(Semantic::Colors(0), &[4, 3], FLOAT_OR_UNSIGNED)? else { return Ok(None) };
        Ok(Some(zero_unusable(colors.read_with_fill([1.0; 4])?)))
    }

    /// Reads each pair of `JOINTS_n` and `WEIGHTS_n` attributes.
    fn read_influence_sets(&self) -> Result<Vec<InfluenceSet>> {
        let mut sets = Vec::new();
        for set in 0..MAX_JOINT_SETS {
            let Some(joints) = self.attribute(Semantic::Joints(set), &[4], SMALL_UNSIGNED)? else { break };
            let weights = self.attribute(Semantic::Weights(set), &[4], FLOAT_OR_UNSIGNED)?;
            let weights = weights
                .ok_or_else(|| error!(InvalidData, "{} has JOINTS_{set} but no WEIGHTS_{set}", self.mesh_label))?;
            let values = weights.read::<f32, 4>()?;
            ensure!(are_bounded(values.as_flattened()), InvalidData, "{weights} holds a NaN or huge weight");
            sets.push(InfluenceSet { joints: joints.read()?, weights: values });
        }
        Ok(sets)
    }

    /// Gives each vertex its four strongest influences. `palette_indices` maps the skin's joints to the palette's.
    pub fn read_influences(
        &self,
        palette_indices: &[u16],
        vertices: &mut [SkinVertex],
        warnings: &mut Warnings,
    ) -> Result<()> {
        let sets = self.read_influence_sets()?;
        let mut influences = Vec::new();
        let mut truncated_count = 0_usize;
        for (index, vertex) in vertices.iter_mut().enumerate() {
            influences.clear();
            for (joint, weight) in sets.iter().flat_map(|set| set.joints[index].into_iter().zip(set.weights[index])) {
                match palette_indices.get(joint as usize) {
                    Some(&palette_index) => influences.push((palette_index, weight)),
                    // Exporters leave arbitrary joint indices in slots that have no weight.
                    None if weight == 0.0 => {}
                    None => {
                        return Err(error!(
                            InvalidData,
                            "vertex {index} of {} has the joint index {joint}, out of range for a skin of {}",
                            self.mesh_label,
                            palette_indices.len()
                        ));
                    }
                }
            }
            ensure!(
                !influences.is_empty(),
                InvalidData,
                "vertex {index} of {} has every joint index out of range",
                self.mesh_label
            );
            (vertex.bone_indices, vertex.bone_weights) = strongest_influences(&mut influences);
            // That call sorted the influences, strongest first.
            if influences.get(4).is_some_and(|&(_, weight)| weight > 0.0) {
                truncated_count += 1;
            }
        }
        if truncated_count > 0 {
            warnings.add(format_args!(
                "{truncated_count} vertices of {} have more than four joints; the largest four are kept",
                self.mesh_label
            ));
        }
        Ok(())
    }
}

/// Replaces each NaN or huge component with 0.
fn zero_unusable<const N: usize>(mut values: Vec<[f32; N]>) -> Vec<[f32; N]> {
    for value in values.as_flattened_mut() {
        if !are_bounded(&[*value]) {
            *value = 0.0;
        }
    }
    values
}
