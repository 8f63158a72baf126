//! A model from a host's own skeleton and meshes.

use super::{Allowance, Caches, LoadLimits, LoadOptions, Model, ModelData, short_name};
use crate::error::{Error, Result, ensure};
use crate::math::bounded;
use crate::mesh::{
    Geometry, Mesh, Morph, SkinVertex, Submesh, VertexDelta, mend_normals, mend_tangents, span, strongest_influences,
};
use crate::skeleton::{Joint, RigBone};

/// One of a host's meshes, in the host's space.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MeshArrays<'a> {
    /// May be empty.
    pub name: &'a str,
    /// Weights are normalised, and zero normals and tangents are generated.
    pub vertices: &'a [SkinVertex],
    /// Three for each triangle, counting from this mesh's first vertex.
    pub indices: &'a [u32],
    /// One for each vertex, or none.
    pub uvs: &'a [[f32; 2]],
    /// Its morph targets.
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
    /// Morphs of different meshes may share one.
    pub name: &'a str,
    /// In any order, counting from the mesh's first vertex.
    pub deltas: &'a [VertexDelta],
}

impl<'a> MorphArrays<'a> {
    /// A morph target.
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
    /// An index is out of range, a number is not finite, parents form a cycle, or a load limit is passed.
    pub fn from_arrays(
        bones: &[RigBone],
        joints: &[Joint],
        meshes: &[MeshArrays<'_>],
        options: &LoadOptions<'_>,
    ) -> Result<Self, Error> {
        let (limits, allowance) = (&options.limits, Allowance::new(options.limits));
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
        meshes.iter().try_for_each(|mesh| append(&mut data.geometry, mesh))?;
        data.convert(&options.space.inward());
        if joints.is_empty() {
            data.joints = limits.hierarchy(data.bones.clone())?.joints_at_rest();
        }
        // After the conversion, so that generated normals follow glTF's winding.
        let Geometry { vertices, uvs, indices, .. } = &mut data.geometry;
        mend_normals(vertices, indices.as_chunks().0);
        mend_tangents(vertices, uvs, indices.as_chunks().0);
        data.express_morphs();
        Self::new(data, Caches::default(), options, &allowance)
    }
}

fn append(geometry: &mut Geometry, mesh: &MeshArrays<'_>) -> Result<()> {
    let (name, count, first) = (short_name(mesh.name), mesh.vertices.len(), geometry.vertices.len() as u32);
    let inside = |index: u32| (index as usize) < count;
    ensure!(
        mesh.indices.len().is_multiple_of(3),
        InvalidData,
        "mesh {name:?} has {} indices, not threes",
        mesh.indices.len()
    );
    ensure!(
        mesh.indices.iter().copied().all(inside),
        InvalidData,
        "mesh {name:?} has an index outside its {count} vertices"
    );
    ensure!(
        [0, count].contains(&mesh.uvs.len()),
        InvalidData,
        "mesh {name:?} has {} UVs for {count} vertices",
        mesh.uvs.len()
    );
    for vertex in mesh.vertices {
        ensure!(bounded(&vertex.bone_weights), InvalidData, "mesh {name:?} has a NaN or huge skin weight");
        let mut influences: [_; 4] =
            std::array::from_fn(|place| (vertex.bone_indices[place], vertex.bone_weights[place]));
        let (bone_indices, bone_weights) = strongest_influences(&mut influences);
        geometry.vertices.push(SkinVertex { bone_indices, bone_weights, ..*vertex });
    }
    geometry.uvs.extend(mesh.uvs);
    geometry.uvs.resize(geometry.vertices.len(), [0.0; 2]);

    let (first_index, first_morph) = (geometry.indices.len() as u32, geometry.morphs.len() as u32);
    geometry.indices.extend(mesh.indices.iter().map(|index| first + index));
    for morph in mesh.morphs {
        let (name, first_delta) = (short_name(morph.name), geometry.deltas.len() as u32);
        ensure!(
            morph.deltas.iter().all(|delta| inside(delta.vertex)),
            InvalidData,
            "morph {name:?} moves a vertex outside its mesh"
        );
        let moving = morph.deltas.iter().filter(|delta| delta.values() != [0.0; 9]);
        geometry.deltas.extend(moving.map(|delta| VertexDelta { vertex: first + delta.vertex, ..*delta }));
        let deltas = first_delta..geometry.deltas.len() as u32;
        geometry.deltas[span(&deltas)].sort_by_key(|delta| delta.vertex);
        geometry.morphs.push(Morph { name, default_weight: 0.0, deltas });
    }
    let submesh = geometry.submeshes.len() as u32;
    geometry.submeshes.push(Submesh::new(first_index..geometry.indices.len() as u32, None));
    let (vertices, morphs) = (first..geometry.vertices.len() as u32, first_morph..geometry.morphs.len() as u32);
    geometry.meshes.push(Mesh {
        name,
        vertices,
        submeshes: submesh..submesh + 1,
        morphs,
        audience: Default::default(),
        audience_runs: Vec::new(),
    });
    Ok(())
}
