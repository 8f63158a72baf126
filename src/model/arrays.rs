//! Builds a model from a skeleton and meshes that the host supplies as arrays.

use super::{Caches, LoadBudget, LoadLimits, LoadOptions, Model, ModelData, short_name};
use crate::error::{Error, Result, ensure};
use crate::math::are_bounded;
use crate::mesh::{
    Geometry, Mesh, Morph, SkinVertex, Submesh, VertexDelta, repair_normals, repair_tangents, span,
    strongest_influences,
};
use crate::skeleton::{Joint, RigBone};

/// One of a host's meshes, in the host's space.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MeshArrays<'a> {
    /// The mesh's name, which may be empty.
    pub name: &'a str,
    /// The vertices in the bind pose. Their weights are normalised, and normals and tangents that are zero are
    /// generated.
    pub vertices: &'a [SkinVertex],
    /// Three vertex indices for each triangle, counting from this mesh's first vertex.
    pub indices: &'a [u32],
    /// One UV for each vertex, or none.
    pub uvs: &'a [[f32; 2]],
    /// The mesh's morph targets.
    pub morphs: &'a [MorphArrays<'a>],
}

impl<'a> MeshArrays<'a> {
    /// A mesh with no name, UVs or morphs.
    pub fn new(vertices: &'a [SkinVertex], indices: &'a [u32]) -> Self {
        Self { vertices, indices, ..Self::default() }
    }
}

/// A morph target of a host's mesh. An expression of the same name drives it, so one called `aa` follows visemes.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MorphArrays<'a> {
    /// The target's name. Targets of different meshes may have the same name, and one expression then drives them all.
    pub name: &'a str,
    /// The changes to vertices, in any order. Their vertex indices count from the mesh's first vertex.
    pub deltas: &'a [VertexDelta],
}

impl<'a> MorphArrays<'a> {
    /// A morph target with this name and these deltas.
    pub fn new(name: &'a str, deltas: &'a [VertexDelta]) -> Self {
        Self { name, deltas }
    }
}

impl Model {
    /// Builds a model from arrays in the options' space, and validates it as it would a file.
    ///
    /// With no `joints`, there is one for each bone, bound in the rest pose. With no `meshes`, the model is a
    /// skeleton, which can be posed but not skinned. The humanoid is found by name, then corrected by the options.
    ///
    /// # Errors
    /// Fails if an index is out of range, a number is not finite, parents form a cycle, or a load limit is exceeded.
    pub fn from_arrays(
        bones: &[RigBone],
        joints: &[Joint],
        meshes: &[MeshArrays<'_>],
        options: &LoadOptions<'_>,
    ) -> Result<Self, Error> {
        let limits = &options.limits;
        let budget = LoadBudget::new(options.limits);
        let total = |count: fn(&MeshArrays<'_>) -> usize| meshes.iter().map(|mesh| count(mesh) as u64).sum();
        LoadLimits::check("nodes", bones.len() as u64, limits.nodes)?;
        LoadLimits::check("vertices", total(|mesh| mesh.vertices.len()), limits.vertices)?;
        LoadLimits::check("triangles", total(|mesh| mesh.indices.len() / 3), limits.triangles)?;
        LoadLimits::check(
            "morph deltas",
            total(|mesh| mesh.morphs.iter().map(|morph| morph.deltas.len()).sum()),
            limits.morph_deltas,
        )?;

        let mut data = ModelData { bones: bones.to_vec(), joints: joints.to_vec(), ..ModelData::default() };
        for mesh in meshes {
            append_mesh(&mut data.geometry, mesh)?;
        }
        data.convert(&options.space.to_internal());
        if joints.is_empty() {
            data.joints = limits.hierarchy(data.bones.clone())?.joints_at_rest();
        }
        // This comes after the conversion, so that generated normals follow glTF's winding.
        let Geometry { vertices, uvs, indices, .. } = &mut data.geometry;
        repair_normals(vertices, indices.as_chunks().0);
        repair_tangents(vertices, uvs, indices.as_chunks().0);
        data.make_expressions_from_morphs();
        Self::new(data, Caches::default(), options, &budget)
    }
}

/// Checks a host's mesh, and appends it to `geometry` as one submesh with the default material.
fn append_mesh(geometry: &mut Geometry, mesh: &MeshArrays<'_>) -> Result<()> {
    let name = short_name(mesh.name);
    check_indices_and_uvs(mesh, &name)?;
    let first_vertex = geometry.vertices.len() as u32;
    let first_index = geometry.indices.len() as u32;
    let first_morph = geometry.morphs.len() as u32;
    let submesh = geometry.submeshes.len() as u32;

    for vertex in mesh.vertices {
        ensure!(are_bounded(&vertex.bone_weights), InvalidData, "mesh {name:?} has a NaN or huge skin weight");
        let mut influences: [_; 4] = std::array::from_fn(|slot| (vertex.bone_indices[slot], vertex.bone_weights[slot]));
        let (bone_indices, bone_weights) = strongest_influences(&mut influences);
        geometry.vertices.push(SkinVertex { bone_indices, bone_weights, ..*vertex });
    }
    geometry.uvs.extend(mesh.uvs);
    geometry.uvs.resize(geometry.vertices.len(), [0.0; 2]);
    geometry.indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
    for morph in mesh.morphs {
        append_morph(geometry, morph, first_vertex, mesh.vertices.len())?;
    }
    geometry.submeshes.push(Submesh::new(first_index..geometry.indices.len() as u32, None));
    geometry.meshes.push(Mesh {
        name,
        vertices: first_vertex..geometry.vertices.len() as u32,
        submeshes: submesh..submesh + 1,
        morphs: first_morph..geometry.morphs.len() as u32,
        audience: Default::default(),
        audience_runs: Vec::new(),
    });
    Ok(())
}

fn check_indices_and_uvs(mesh: &MeshArrays<'_>, name: &str) -> Result<()> {
    let vertex_count = mesh.vertices.len();
    let index_count = mesh.indices.len();
    let uv_count = mesh.uvs.len();
    ensure!(index_count.is_multiple_of(3), InvalidData, "mesh {name:?} has {index_count} indices, not threes");
    ensure!(
        mesh.indices.iter().all(|&index| (index as usize) < vertex_count),
        InvalidData,
        "mesh {name:?} has an index outside its {vertex_count} vertices"
    );
    ensure!(
        uv_count == 0 || uv_count == vertex_count,
        InvalidData,
        "mesh {name:?} has {uv_count} UVs for {vertex_count} vertices"
    );
    Ok(())
}

/// Appends a morph target's non-zero deltas, sorted by vertex. Its mesh has `vertex_count` vertices from
/// `first_vertex`.
fn append_morph(
    geometry: &mut Geometry,
    morph: &MorphArrays<'_>,
    first_vertex: u32,
    vertex_count: usize,
) -> Result<()> {
    let name = short_name(morph.name);
    ensure!(
        morph.deltas.iter().all(|delta| (delta.vertex as usize) < vertex_count),
        InvalidData,
        "morph {name:?} moves a vertex outside its mesh"
    );
    let first_delta = geometry.deltas.len() as u32;
    let non_zero = morph.deltas.iter().filter(|delta| delta.values() != [0.0; 9]);
    geometry.deltas.extend(non_zero.map(|delta| VertexDelta { vertex: first_vertex + delta.vertex, ..*delta }));
    let deltas = first_delta..geometry.deltas.len() as u32;
    geometry.deltas[span(&deltas)].sort_by_key(|delta| delta.vertex);
    geometry.morphs.push(Morph { name, default_weight: 0.0, deltas });
    Ok(())
}
