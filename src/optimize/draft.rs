//! The editable form of a model that the optimiser's steps work on.
//!
//! All meshes are flattened into one list of vertices and one of triangles. Each vertex carries its attributes, its
//! submesh and its morph deltas, so a step can add or remove geometry without fixing up ranges. `assemble.rs` turns the
//! draft back into meshes.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3A};

use super::indexing::retain_marked;
use super::joints::JointListBuilder;
use super::optimizer::{Optimizer, quote_names};
use crate::error::{Result, ensure};
use crate::math::{affine_from_rows, affine_rows, are_bounded};
use crate::mesh::{Audience, Geometry, Material, Mesh, SkinVertex, VertexDelta, span};
use crate::model::{LoadLimits, Model, ModelData};
use crate::shading::render_queue;
use crate::skeleton::{Joint, Rig};

/// A vertex with all of its attributes. Welding compares vertices as bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct DraftVertex {
    pub skin: SkinVertex,
    pub uvs: [[f32; 2]; 2],
    pub color: [f32; 4],
    /// An index into [`ModelDraft::submeshes`]. Submeshes share no vertices.
    pub submesh: u32,
    /// An index into [`ModelDraft::delta_lists`].
    pub delta_list: u32,
    /// An index into [`Audience::ALL`].
    pub audience: u32,
}

/// One morph's offset to one vertex. `delta.vertex` is always 0, so that vertices can share lists of these.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MorphDelta {
    pub morph: u32,
    pub delta: VertexDelta,
}

/// A submesh of the source model.
#[derive(Clone, Copy)]
pub(super) struct SourceSubmesh {
    /// The index of the source mesh.
    pub mesh: usize,
    /// The index of its current material, which changes when materials are merged.
    pub material: usize,
    /// The render queue of its source material, which keeps blended submeshes in order after they are merged.
    pub render_queue: i32,
}

/// A model that is being optimised, in glTF's space.
pub(super) struct ModelDraft<'a> {
    /// The model's data. Its geometry holds only the source's `meshes` and `morphs`, whose ranges of vertices,
    /// submeshes and deltas no longer refer to anything.
    pub data: ModelData,
    /// The source model's rig. Its joints are out of date: use `data.joints`.
    pub rig: &'a Rig,
    /// The avatar's eye height in metres, or its extent if it has no eyes. Tolerances scale with it.
    pub height: f32,
    /// For each source mesh, the index of the output mesh that it is merged into.
    pub output_meshes: Vec<usize>,
    /// For each source mesh, whether the host switches it on and off.
    pub is_toggle: Vec<bool>,
    pub submeshes: Vec<SourceSubmesh>,
    pub vertices: Vec<DraftVertex>,
    pub triangles: Vec<[u32; 3]>,
    /// The lists of morph deltas that vertices refer to, each in rising order of morph. Source vertices with equal
    /// deltas share one list.
    pub delta_lists: Vec<Vec<MorphDelta>>,
    /// For each morph, whether it is essential: on by default, or used for a vowel or a blink.
    pub is_essential: Vec<bool>,
}

impl<'a> ModelDraft<'a> {
    /// Copies a model into a draft. Fails if one of `toggles` names no mesh.
    pub fn new(model: &'a Model, toggles: &[&str]) -> Result<Self> {
        let names = || model.meshes().iter().map(|mesh| mesh.name.as_str());
        for toggle in toggles {
            let exists = names().any(|name| name == *toggle);
            ensure!(exists, InvalidArgument, "the toggle {toggle:?} is none of the meshes: {}", quote_names(names()));
        }
        let mut data = model.prepared.data.clone();
        data.convert(&model.space().to_internal());
        // Drop what was derived from the geometry and the images that are about to change.
        data.simplified = None;
        data.atlas.take();
        data.compressed_images.clear();
        data.rigid_joints = 0;
        let is_essential = data.essential_morphs();
        let geometry = std::mem::take(&mut data.geometry);
        data.geometry.meshes.clone_from(&geometry.meshes);
        data.geometry.morphs.clone_from(&geometry.morphs);

        let is_toggle: Vec<bool> = names().map(|name| toggles.contains(&name)).collect();
        let mut draft = Self {
            output_meshes: assign_output_meshes(&geometry, &is_toggle),
            is_toggle,
            data,
            rig: &model.prepared.rig,
            height: model.prepared.measurements.height,
            submeshes: Vec::new(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            delta_lists: Vec::new(),
            is_essential,
        };
        draft.flatten(geometry)?;
        Ok(draft)
    }

    /// Fills in `submeshes`, `vertices`, `triangles` and `delta_lists` from the source geometry.
    fn flatten(&mut self, mut geometry: Geometry) -> Result<()> {
        self.unify_bind_poses(&mut geometry)?;
        let delta_lists = self.intern_deltas(&geometry);
        let audiences = geometry.audiences();
        let default_material = self.data.materials.len();
        if geometry.submeshes.iter().any(|submesh| submesh.material.is_none()) {
            self.data.materials.push(Material::default());
        }
        // For each source vertex, the index of its copy in the submesh that is being added.
        let mut copies = vec![0; geometry.vertices.len()];
        for (mesh_index, mesh) in geometry.meshes.iter().enumerate() {
            for submesh in &geometry.submeshes[span(&mesh.submeshes)] {
                let submesh_index = self.submeshes.len() as u32;
                let material = submesh.material.map_or(default_material, |material| material as usize);
                let render_queue = render_queue(&self.data.materials[material]);
                self.submeshes.push(SourceSubmesh { mesh: mesh_index, material, render_queue });

                let indices = &geometry.indices[span(&submesh.indices)];
                let mut used_vertices: Vec<usize> = indices.iter().map(|&index| index as usize).collect();
                used_vertices.sort_unstable();
                used_vertices.dedup();
                for index in used_vertices {
                    copies[index] = self.vertices.len() as u32;
                    self.vertices.push(DraftVertex {
                        skin: geometry.vertices[index],
                        uvs: [geometry.uvs[index], geometry.second_uvs.get(index).copied().unwrap_or_default()],
                        color: geometry.colors.get(index).copied().unwrap_or([1.0; 4]),
                        submesh: submesh_index,
                        delta_list: delta_lists[index],
                        audience: audiences[index] as u32,
                    });
                }
                for triangle in indices.as_chunks::<3>().0 {
                    self.triangles.push(triangle.map(|index| copies[index as usize]));
                }
            }
        }
        // A vertex that submeshes share is now copied into each, with its deltas. Without this limit, a small file with
        // many such submeshes could ask for any amount of memory.
        let delta_count = self.vertices.iter().map(|vertex| self.deltas_of(vertex).len() as u64).sum();
        let max_deltas = LoadLimits::default().morph_deltas.max(2 * geometry.deltas.len() as u64);
        LoadLimits::check("morph deltas of vertices that submeshes share", delta_count, max_deltas)
    }

    /// Moves each mesh's vertices to where they are in the rest pose, and compensates in the inverse bind matrices, so
    /// no skinned vertex changes. Meshes that were bound in different spaces, as quantised ones are, can then share
    /// joints.
    fn unify_bind_poses(&mut self, geometry: &mut Geometry) -> Result<()> {
        let palette = self.rest_palette();
        let mut joints = JointListBuilder::new(self.rig, self.height);
        let meshes: Vec<Mesh> = geometry.meshes.clone();
        for mesh in meshes.iter().filter(|mesh| !mesh.vertices.is_empty()) {
            let first_joint = geometry.vertices[mesh.vertices.start as usize].bone_indices[0];
            let to_rest = palette[usize::from(first_joint)];
            let is_usable = to_rest.matrix3.determinant() > 0.0 && are_bounded(&affine_rows(&to_rest.inverse()));
            let mut from_rest = Affine3A::IDENTITY;
            if is_usable && !joints.are_nearly_equal(to_rest, Affine3A::IDENTITY) {
                geometry.transform_mesh(mesh, &to_rest);
                from_rest = to_rest.inverse();
            }
            let mut new_joints = HashMap::new();
            for vertex in &mut geometry.vertices[span(&mesh.vertices)] {
                for joint in &mut vertex.bone_indices {
                    let Joint { bone, inverse_bind } = self.data.joints[usize::from(*joint)];
                    let add = || joints.find_or_add(bone, affine_from_rows(&inverse_bind) * from_rest);
                    *joint = *new_joints.entry(*joint).or_insert_with(add);
                }
            }
        }
        if !geometry.vertices.is_empty() {
            self.data.joints = joints.finish()?;
        }
        Ok(())
    }

    /// Fills in `delta_lists`, and returns the index of each source vertex's list.
    fn intern_deltas(&mut self, geometry: &Geometry) -> Vec<u32> {
        let mut by_vertex = vec![Vec::new(); geometry.vertices.len()];
        for (morph_index, morph) in (0..).zip(&geometry.morphs) {
            for delta in geometry.deltas[span(&morph.deltas)].iter().filter(|delta| delta.values() != [0.0; 9]) {
                let entry = MorphDelta { morph: morph_index, delta: VertexDelta { vertex: 0, ..*delta } };
                by_vertex[delta.vertex as usize].push(entry);
            }
        }
        let mut indices_by_bytes: HashMap<&[u8], u32> = HashMap::new();
        let intern = |list| {
            *indices_by_bytes.entry(bytemuck::cast_slice(list)).or_insert_with(|| {
                self.delta_lists.push(<[MorphDelta]>::to_vec(list));
                self.delta_lists.len() as u32 - 1
            })
        };
        by_vertex.iter().map(Vec::as_slice).map(intern).collect()
    }

    /// Merges vertices that are equal in every attribute, and drops degenerate triangles and unused vertices.
    pub fn weld(&mut self, optimizer: &mut Optimizer<'_>) {
        let vertices_before = self.vertices.len();
        let triangles_before = self.triangles.len();
        let mut indices_by_bytes: HashMap<&[u8], u32> = HashMap::new();
        let first_equal =
            |(index, vertex)| *indices_by_bytes.entry(bytemuck::bytes_of::<DraftVertex>(vertex)).or_insert(index);
        let remap: Vec<u32> = (0..).zip(&self.vertices).map(first_equal).collect();
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = remap[*vertex as usize];
        }
        self.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        self.drop_unused_vertices();
        optimizer.note_saving("vertices that were unused or alike", vertices_before, self.vertices.len());
        optimizer.note_saving("triangles with no area", triangles_before, self.triangles.len());
    }

    /// Removes the vertices that no triangle uses. The rest keep their order, in which neighbours share bones and
    /// morphs.
    pub fn drop_unused_vertices(&mut self) {
        let mut is_used = vec![false; self.vertices.len()];
        for &vertex in self.triangles.as_flattened() {
            is_used[vertex as usize] = true;
        }
        let new_indices = retain_marked(&mut self.vertices, &is_used);
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = new_indices[*vertex as usize].unwrap_or_default();
        }
    }

    pub fn submesh_of(&self, triangle: &[u32; 3]) -> &SourceSubmesh {
        &self.submeshes[self.vertices[triangle[0] as usize].submesh as usize]
    }

    /// The index of a triangle's material.
    pub fn material_of(&self, triangle: &[u32; 3]) -> usize {
        self.submesh_of(triangle).material
    }

    /// The index of a vertex's material.
    pub fn material_of_vertex(&self, vertex: &DraftVertex) -> usize {
        self.submeshes[vertex.submesh as usize].material
    }

    /// The index of the output mesh that a triangle will be in.
    pub fn output_mesh_of(&self, triangle: &[u32; 3]) -> usize {
        self.output_meshes[self.submesh_of(triangle).mesh]
    }

    pub fn deltas_of(&self, vertex: &DraftVertex) -> &[MorphDelta] {
        &self.delta_lists[vertex.delta_list as usize]
    }

    /// Whether an [essential](Self::is_essential) morph moves the vertex.
    pub fn has_essential_morph(&self, vertex: &DraftVertex) -> bool {
        self.deltas_of(vertex).iter().any(|entry| self.is_essential[entry.morph as usize])
    }

    /// For each joint, its skinning matrix in the rest pose.
    pub fn rest_palette(&self) -> Vec<Affine3A> {
        let matrix =
            |joint: &Joint| self.rig.hierarchy.rest[joint.bone as usize] * affine_from_rows(&joint.inverse_bind);
        self.data.joints.iter().map(matrix).collect()
    }

    /// Skins every vertex in the rest pose, with no morphs, and returns the positions and the normals.
    pub fn rest_positions_and_normals(&self) -> (Vec<Vec3A>, Vec<Vec3A>) {
        let palette = self.rest_palette();
        let posed = |DraftVertex { skin, .. }: &DraftVertex| {
            let matrix = skin.skin_matrix(&palette);
            let normal = matrix.transform_vector3a(skin.normal.into()).normalize_or(Vec3A::Y);
            (matrix.transform_point3a(skin.position.into()), normal)
        };
        self.vertices.iter().map(posed).unzip()
    }
}

/// Returns the index of each source mesh's output mesh. Each toggle stays a mesh by itself. The other meshes merge into
/// one, or into a second if they are drawn only in first person.
fn assign_output_meshes(geometry: &Geometry, is_toggle: &[bool]) -> Vec<usize> {
    let mut indices_by_key = HashMap::new();
    let mut output_meshes = Vec::new();
    for (index, mesh) in geometry.meshes.iter().enumerate() {
        let key = (is_toggle[index].then_some(index), mesh.audience == Audience::FirstPersonOnly);
        let next_index = indices_by_key.len();
        output_meshes.push(*indices_by_key.entry(key).or_insert(next_index));
    }
    output_meshes
}
