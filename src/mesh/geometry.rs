//! All of a model's meshes in one vertex buffer and one index buffer.

use std::ops::Range;

use glam::{Mat4, Vec3, Vec3A, Vec4};
use serde::{Deserialize, Serialize};

use super::{Audience, AudienceRun, SkinVertex, VertexDelta, span};
use crate::error::{Result, ensure, error};
use crate::math::{Basis, MAX_MAGNITUDE, are_bounded};

/// A part of the model that can be switched on and off: one glTF node's mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Mesh {
    /// The node's name, or else the mesh's.
    pub name: String,
    /// The mesh's range of the model's vertices.
    pub vertices: Range<u32>,
    /// The mesh's range of the model's submeshes.
    pub submeshes: Range<u32>,
    /// The mesh's range of the model's morphs.
    pub morphs: Range<u32>,
    pub(crate) audience: Audience,
    /// The vertices whose audience differs from the mesh's, in rising order.
    #[serde(skip)]
    pub(crate) audience_runs: Vec<AudienceRun>,
}

/// Triangles that share a material: one draw call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Submesh {
    /// The submesh's range of the model's indices, which count from the model's first vertex.
    pub indices: Range<u32>,
    /// An index into the model's materials. `None` asks for glTF's default material.
    pub material: Option<u32>,
    /// The part of `indices` that the wearer sees: what the file says, or else all that the head does not move.
    #[serde(skip)]
    pub first_person: Range<u32>,
    /// The part of `indices` that others see, which is all or none.
    #[serde(skip)]
    pub third_person: Range<u32>,
}

impl Submesh {
    /// Leaves both views' ranges empty. [`Geometry::split_by_view`] sets them once the model is complete.
    pub(crate) fn new(indices: Range<u32>, material: Option<u32>) -> Self {
        Self { indices, material, first_person: 0..0, third_person: 0..0 }
    }
}

/// A morph target of one mesh.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Morph {
    /// The name in the file, or else the morph's index within the mesh.
    pub name: String,
    /// The morph's weight at rest.
    pub default_weight: f32,
    /// The morph's range of the model's deltas, which are in rising order of vertex.
    pub deltas: Range<u32>,
}

impl Morph {
    /// The morphs that a face can be found among, with their indices.
    ///
    /// A morph with no deltas is a placeholder and is left out, unless every morph has none, as when a host keeps its
    /// mesh to itself.
    pub(crate) fn usable(morphs: &[Self]) -> impl Iterator<Item = (u32, &Self)> {
        let are_all_empty = morphs.iter().all(|morph| morph.deltas.is_empty());
        (0..).zip(morphs).filter(move |(_, morph)| are_all_empty || !morph.deltas.is_empty())
    }

    /// Clamps a weight to what skinning can use, with NaN as 0.
    pub(crate) fn usable_weight(weight: f32) -> f32 {
        if weight.is_nan() { 0.0 } else { weight.clamp(-MAX_MORPH_WEIGHT, MAX_MORPH_WEIGHT) }
    }
}

/// A model's meshes and their arrays.
///
/// The meshes' ranges cover the vertices, submeshes and morphs in order, with no gap or overlap. The submeshes' ranges
/// cover the indices in the same way, and the morphs' cover the deltas.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Geometry {
    pub meshes: Vec<Mesh>,
    pub submeshes: Vec<Submesh>,
    pub morphs: Vec<Morph>,
    pub vertices: Vec<SkinVertex>,
    pub uvs: Vec<[f32; 2]>,
    /// Empty, or one for each vertex.
    pub second_uvs: Vec<[f32; 2]>,
    /// Linear RGBA. Empty, or one for each vertex.
    pub colors: Vec<[f32; 4]>,
    pub indices: Vec<u32>,
    pub deltas: Vec<VertexDelta>,
}

/// How far a stored sum of weights, or squared length of a direction, may be from 1.
const UNIT_TOLERANCE: Vec4 = Vec4::splat(1e-3);

/// The largest magnitude of a morph weight. Some files overdrive a shape, but none by this much.
const MAX_MORPH_WEIGHT: f32 = 100.0;

/// Checks that `ranges` cover `0..total` in order, with no gap or overlap.
fn ensure_tiling<'a>(what: &str, total: usize, ranges: impl Iterator<Item = &'a Range<u32>>) -> Result<()> {
    let mut next = 0;
    for range in ranges {
        ensure!(range.start == next && range.end >= next, InvalidData, "{what} {range:?} should start at {next}");
        next = range.end;
    }
    ensure!(next as usize == total, InvalidData, "the ranges of {what} end at {next}, but there are {total}");
    Ok(())
}

impl Geometry {
    /// Checks every index and number, so that the kernels and the host's renderer need not.
    pub fn validate(&self, joint_count: usize, material_count: usize) -> Result<()> {
        let count = self.vertices.len();
        let is_empty_or_full = |length: usize| length == 0 || length == count;
        let are_complete =
            self.uvs.len() == count && is_empty_or_full(self.second_uvs.len()) && is_empty_or_full(self.colors.len());
        ensure!(are_complete, InvalidData, "the UVs or colours do not number the {count} vertices");
        let attributes = [self.uvs.as_flattened(), self.second_uvs.as_flattened(), self.colors.as_flattened()];
        ensure!(attributes.into_iter().all(are_bounded), InvalidData, "a UV or a vertex colour is NaN or huge");
        ensure_tiling("vertices", count, self.meshes.iter().map(|mesh| &mesh.vertices))?;
        ensure_tiling("submeshes", self.submeshes.len(), self.meshes.iter().map(|mesh| &mesh.submeshes))?;
        ensure_tiling("morphs", self.morphs.len(), self.meshes.iter().map(|mesh| &mesh.morphs))?;
        ensure_tiling("indices", self.indices.len(), self.submeshes.iter().map(|submesh| &submesh.indices))?;
        ensure_tiling("morph deltas", self.deltas.len(), self.morphs.iter().map(|morph| &morph.deltas))?;
        for mesh in &self.meshes {
            let run_bounds = mesh.audience_runs.iter().flat_map(|run| [run.vertices.start, run.vertices.end]);
            let are_runs_valid =
                [mesh.vertices.start].into_iter().chain(run_bounds).chain([mesh.vertices.end]).is_sorted();
            ensure!(are_runs_valid, InvalidData, "mesh {:?} has audiences out of order or outside it", mesh.name);
            self.validate_vertices(mesh, joint_count)?;
            self.validate_submeshes(mesh, material_count)?;
            self.validate_morphs(mesh)?;
        }
        Ok(())
    }

    fn validate_vertices(&self, Mesh { name, vertices, .. }: &Mesh, joint_count: usize) -> Result<()> {
        for (index, vertex) in self.vertices[span(vertices)].iter().enumerate() {
            let normal = Vec3::from(vertex.normal).extend(0.0);
            let tangent = Vec4::from(vertex.tangent).with_w(0.0);
            let weights = Vec4::from(vertex.bone_weights);
            // Four sums are tested at once: the weights, the two squared lengths, and the magnitude of the tangent's
            // sign.
            let sign_magnitude = Vec4::X * vertex.tangent[3].abs();
            let terms = Mat4::from_cols(weights, normal * normal, tangent * tangent, sign_magnitude).transpose();
            let sums = terms.x_axis + terms.y_axis + terms.z_axis + terms.w_axis;
            let near_one = (sums - 1.0).abs().cmplt(UNIT_TOLERANCE);
            let fault = if !Vec3A::from(vertex.position).abs().cmple(Vec3A::splat(MAX_MAGNITUDE)).all() {
                "a NaN or huge position"
            } else if usize::from(vertex.bone_indices.into_iter().fold(0, u16::max)) >= joint_count {
                "a joint index past the last joint"
            } else if !(near_one.test(0) && weights.cmpge(Vec4::ZERO).all()) {
                "skin weights that are negative or do not sum to 1"
            } else if !near_one.all() {
                "a normal or tangent that is not of unit length"
            } else {
                continue;
            };
            return Err(error!(InvalidData, "vertex {index} of mesh {name:?} has {fault}"));
        }
        Ok(())
    }

    fn validate_submeshes(&self, mesh: &Mesh, material_count: usize) -> Result<()> {
        let name = &mesh.name;
        for Submesh { indices, material, .. } in &self.submeshes[span(&mesh.submeshes)] {
            ensure!(indices.len() % 3 == 0, InvalidData, "mesh {name:?} has {} indices, not threes", indices.len());
            // A fold with no early exit vectorises.
            let are_inside =
                self.indices[span(indices)].iter().fold(true, |all, index| all & mesh.vertices.contains(index));
            ensure!(are_inside, InvalidData, "mesh {name:?} has an index outside its {} vertices", mesh.vertices.len());
            if let Some(material) = material.filter(|&material| material as usize >= material_count) {
                return Err(error!(InvalidData, "mesh {name:?} uses material {material} of {material_count}"));
            }
        }
        Ok(())
    }

    fn validate_morphs(&self, mesh: &Mesh) -> Result<()> {
        for Morph { name, default_weight, deltas } in &self.morphs[span(&mesh.morphs)] {
            let is_usable = Morph::usable_weight(*default_weight) == *default_weight;
            ensure!(is_usable, InvalidData, "morph {name:?} has the default weight {default_weight}");
            let deltas = &self.deltas[span(deltas)];
            let mut next_allowed = mesh.vertices.start;
            let mut are_rising = true;
            for delta in deltas {
                are_rising &= delta.vertex >= next_allowed;
                next_allowed = delta.vertex.saturating_add(1);
            }
            let are_inside = are_rising && next_allowed <= mesh.vertices.end;
            ensure!(are_inside, InvalidData, "morph {name:?} names a vertex out of order or outside its mesh");
            // The cast reads each delta's vertex index as a float too. Within the load limits that float is tiny, and
            // passes.
            ensure!(are_bounded(bytemuck::cast_slice(deltas)), InvalidData, "morph {name:?} has a NaN or huge delta");
        }
        Ok(())
    }

    /// Transforms one mesh's vertices and morph deltas.
    #[cfg(feature = "optimize")]
    pub fn transform_mesh(&mut self, mesh: &Mesh, matrix: &glam::Affine3A) {
        for morph in &self.morphs[span(&mesh.morphs)] {
            for delta in &mut self.deltas[span(&morph.deltas)] {
                delta.transform(&self.vertices[delta.vertex as usize], matrix);
            }
        }
        for vertex in &mut self.vertices[span(&mesh.vertices)] {
            vertex.transform(matrix);
        }
    }

    /// Rewrites everything in other axes and units, once, so that no frame pays for a host's space.
    pub fn convert(&mut self, basis: &Basis) {
        if basis.is_identity() {
            return;
        }
        for vertex in &mut self.vertices {
            let [x, y, z, sign] = vertex.tangent;
            let [x, y, z] = basis.direction([x, y, z]);
            vertex.position = basis.point(vertex.position);
            vertex.normal = basis.direction(vertex.normal);
            // A reflection reverses cross products, so the sign keeps the bitangent where it was.
            vertex.tangent = [x, y, z, sign * basis.handedness];
        }
        for delta in &mut self.deltas {
            delta.position = basis.point(delta.position);
            delta.normal = basis.direction(delta.normal);
            delta.tangent = basis.direction(delta.tangent);
        }
        if basis.reverses_winding {
            for triangle in self.indices.chunks_exact_mut(3) {
                triangle.swap(1, 2);
            }
        }
        if basis.flips_v {
            for uv in self.uvs.iter_mut().chain(&mut self.second_uvs) {
                uv[1] = 1.0 - uv[1];
            }
        }
    }
}

/// The vertex ranges of the meshes that are shown, with adjacent ranges joined. `shown` has a flag for each mesh.
pub(crate) fn shown_runs(meshes: &[Mesh], shown: &[bool]) -> impl Iterator<Item = Range<u32>> {
    let mut end = 0;
    shown.chunk_by(|a, b| a == b).filter_map(move |run| {
        let first = end;
        end += run.len();
        let is_shown = run[0];
        is_shown.then(|| meshes[first].vertices.start..meshes[end - 1].vertices.end)
    })
}
