//! The vertices and triangles of one primitive.

use gltf::json::accessor::ComponentType;
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;

use super::Document;
use super::accessor::{Accessor, FLOAT, FLOAT_OR_SMALL, FLOAT_OR_UNSIGNED, SMALL_UNSIGNED, UNSIGNED};
use crate::error::{Result, ensure, error};
use crate::math::bounded;
use crate::mesh::{SkinVertex, strongest_influences};
use crate::model::Warnings;

/// Sets of four joints that are read for a vertex.
const MAX_JOINT_SETS: u32 = 8;

/// A primitive that draws triangles.
pub(super) struct Source<'a> {
    pub document: &'a Document<'a>,
    pub primitive: &'a Primitive,
    /// For messages: `mesh "Body"`.
    pub owner: &'a str,
    /// Which of the file's UV sets its material takes as the second.
    pub second_uv_set: u32,
    positions: Accessor<'a>,
    indices: Option<Accessor<'a>>,
}

impl Document<'_> {
    /// What a direction or a position may be stored as.
    pub(super) fn vector_components(&self) -> &'static [ComponentType] {
        if self.quantized { FLOAT_OR_SMALL } else { FLOAT }
    }
}

impl<'a> Source<'a> {
    /// `None` for points, lines, and a primitive with nothing to draw.
    pub fn open(
        document: &'a Document<'a>,
        primitive: &'a Primitive,
        owner: &'a str,
        second_uv_sets: &[Option<u32>],
        warnings: &mut Warnings,
    ) -> Result<Option<Self>> {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let (Some(&positions), Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan)) =
            (positions, primitive.mode)
        else {
            warnings.add(format_args!(
                "{owner} has a primitive of points, of lines or with no positions, which is left out"
            ));
            return Ok(None);
        };
        let positions =
            document.accessor(positions, format_args!("POSITION of {owner}"), &[3], document.vector_components())?;
        let indices = primitive
            .indices
            .map(|indices| document.accessor(indices, format_args!("indices of {owner}"), &[1], UNSIGNED));
        let second_uv_set = match primitive.material.and_then(|material| *second_uv_sets.get(material.value())?) {
            Some(set) if !primitive.attributes.contains_key(&Valid(Semantic::TexCoords(set))) => {
                warnings.add(format_args!(
                    "{owner} lacks UV set {set}, which its material uses, and gets its first instead"
                ));
                0
            }
            set => set.unwrap_or(1),
        };
        let source = Self { document, primitive, owner, second_uv_set, positions, indices: indices.transpose()? };
        Ok((source.triangle_count() > 0).then_some(source))
    }

    pub fn vertex_count(&self) -> usize {
        self.positions.count
    }

    pub fn triangle_count(&self) -> usize {
        let corners = self.indices.as_ref().unwrap_or(&self.positions).count;
        if self.primitive.mode == Valid(Mode::Triangles) { corners / 3 } else { corners.saturating_sub(2) }
    }

    pub fn has(&self, semantic: Semantic) -> bool {
        self.primitive.attributes.contains_key(&Valid(semantic))
    }

    /// The accessors of the attributes and morph targets. Primitives with the same ones share their vertices.
    pub fn vertex_key(&self) -> impl Eq + std::hash::Hash + use<> {
        let attributes =
            self.primitive.attributes.iter().map(|(semantic, accessor)| (semantic.to_string(), accessor.value()));
        let targets = self.primitive.targets.iter().flatten();
        let targets = targets.map(|target| {
            [target.positions, target.normals, target.tangents].map(|index| index.map(|index| index.value()))
        });
        (attributes.collect::<Vec<_>>(), targets.collect::<Vec<_>>(), self.second_uv_set)
    }

    fn attribute(
        &self,
        semantic: Semantic,
        widths: &[usize],
        components: &[ComponentType],
    ) -> Result<Option<Accessor<'a>>> {
        let semantic = Valid(semantic);
        let open = |&index| {
            let user = format!("{} of {}", semantic.to_string(), self.owner);
            self.document.accessor(index, user, widths, components)?.for_vertices(self.vertex_count())
        };
        self.primitive.attributes.get(&semantic).map(open).transpose()
    }

    pub fn triangles(&self) -> Result<Vec<[u32; 3]>> {
        let count = self.vertex_count();
        let indices = self.indices.as_ref().map(Accessor::read::<u32, 1>).transpose()?;
        if let Some((accessor, [index])) =
            self.indices.as_ref().zip(indices.iter().flatten().find(|index| index[0] as usize >= count))
        {
            return Err(error!(InvalidData, "{accessor} has the index {index}, out of range for {count} vertices"));
        }
        let corners = |triangle: usize| match self.primitive.mode {
            Valid(Mode::TriangleStrip) => [triangle, triangle + 1 + triangle % 2, triangle + 2 - triangle % 2],
            Valid(Mode::TriangleFan) => [triangle + 1, triangle + 2, 0],
            _ => [3 * triangle, 3 * triangle + 1, 3 * triangle + 2],
        };
        let index = |corner: usize| indices.as_ref().map_or(corner as u32, |indices| indices[corner][0]);
        Ok((0..self.triangle_count()).map(|triangle| corners(triangle).map(index)).collect())
    }

    /// Appends positions, normals and tangents as the file has them. What it lacks is zero.
    pub fn read_vertices(&self, out: &mut Vec<SkinVertex>) -> Result<()> {
        let (first, components) = (out.len(), self.document.vector_components());
        let positions = self.positions.read::<f32, 3>()?;
        ensure!(bounded(positions.as_flattened()), InvalidData, "{} holds a NaN or huge position", self.positions);
        out.extend(positions.into_iter().map(|position| SkinVertex { position, ..SkinVertex::default() }));
        if let Some(normals) = self.attribute(Semantic::Normals, &[3], components)? {
            out[first..].iter_mut().zip(normals.read()?).for_each(|(vertex, normal)| vertex.normal = normal);
        }
        if let Some(tangents) = self.attribute(Semantic::Tangents, &[4], components)? {
            out[first..].iter_mut().zip(tangents.read()?).for_each(|(vertex, tangent)| vertex.tangent = tangent);
        }
        Ok(())
    }

    /// NaN, which exporters leave on unmapped vertices, becomes 0.
    pub fn uvs(&self, set: u32) -> Result<Option<Vec<[f32; 2]>>> {
        let components = if self.document.quantized { FLOAT_OR_SMALL } else { FLOAT_OR_UNSIGNED };
        self.attribute(Semantic::TexCoords(set), &[2], components)?.map(|uvs| uvs.read().map(zero_unusable)).transpose()
    }

    pub fn colors(&self) -> Result<Option<Vec<[f32; 4]>>> {
        let colors = self.attribute(Semantic::Colors(0), &[4, 3], FLOAT_OR_UNSIGNED)?;
        colors.map(|colors| colors.read_over([1.0; 4]).map(zero_unusable)).transpose()
    }

    /// Sets each vertex's four strongest influences. `places` takes the skin's joints to the palette's.
    pub fn read_influences(&self, places: &[u16], vertices: &mut [SkinVertex], warnings: &mut Warnings) -> Result<()> {
        let mut sets = Vec::new();
        for set in 0..MAX_JOINT_SETS {
            let Some(joints) = self.attribute(Semantic::Joints(set), &[4], SMALL_UNSIGNED)? else { break };
            let weights = self.attribute(Semantic::Weights(set), &[4], FLOAT_OR_UNSIGNED)?;
            let weights =
                weights.ok_or_else(|| error!(InvalidData, "{} has JOINTS_{set} but no WEIGHTS_{set}", self.owner))?;
            let values = weights.read::<f32, 4>()?;
            ensure!(bounded(values.as_flattened()), InvalidData, "{weights} holds a NaN or huge weight");
            sets.push((joints.read::<u32, 4>()?, values));
        }
        let (mut influences, mut crowded) = (Vec::new(), 0);
        for (index, vertex) in vertices.iter_mut().enumerate() {
            influences.clear();
            for (joint, weight) in
                sets.iter().flat_map(|(joints, weights)| joints[index].into_iter().zip(weights[index]))
            {
                match places.get(joint as usize) {
                    Some(&place) => influences.push((place, weight)),
                    // Exporters leave anything in a place that has no weight.
                    None if weight == 0.0 => {}
                    None => {
                        return Err(error!(
                            InvalidData,
                            "vertex {index} of {} has the joint index {joint}, out of range for a skin of {}",
                            self.owner,
                            places.len()
                        ));
                    }
                }
            }
            ensure!(
                !influences.is_empty(),
                InvalidData,
                "vertex {index} of {} has every joint index out of range",
                self.owner
            );
            (vertex.bone_indices, vertex.bone_weights) = strongest_influences(&mut influences);
            crowded += usize::from(influences.get(4).is_some_and(|fifth| fifth.1 > 0.0));
        }
        if crowded > 0 {
            warnings.add(format_args!(
                "{crowded} vertices of {} have more than four joints; the largest four are kept",
                self.owner
            ));
        }
        Ok(())
    }
}

fn zero_unusable<const N: usize>(mut values: Vec<[f32; N]>) -> Vec<[f32; N]> {
    values.as_flattened_mut().iter_mut().filter(|value| !bounded(&[**value])).for_each(|value| *value = 0.0);
    values
}
