//! A model that is being optimised, with its meshes taken apart so that any step can remove triangles.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3A};

use super::optimizer::{Optimizer, quoted};
use crate::error::{Result, ensure};
use crate::math::{affine_from_rows, affine_rows, bounded};
use crate::mesh::{Audience, Geometry, Material, SkinVertex, VertexDelta, span};
use crate::model::{LoadLimits, Model, ModelData};
use crate::shading::render_queue;
use crate::skeleton::{Joint, Rig};

/// A matrix that is this near to another, for each unit of the model's height, moves no vertex visibly.
const BIND_TOLERANCE: f32 = 1e-4;
/// A bone's joints are searched this far for an equal one.
const MAX_BINDS_COMPARED: usize = 64;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Vertex {
    pub skin: SkinVertex,
    pub uvs: [[f32; 2]; 2],
    pub color: [f32; 4],
    /// No vertex is in two parts.
    pub part: u32,
    /// An index into [`Draft::delta_lists`].
    pub deltas: u32,
    /// An index into [`Audience::ALL`].
    pub audience: u32,
}

/// What a morph does to a vertex. The delta's own index is 0.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct MorphDelta {
    pub morph: u32,
    pub delta: VertexDelta,
}

/// One of the original submeshes.
#[derive(Clone, Copy)]
pub(super) struct Part {
    /// The original mesh.
    pub mesh: usize,
    pub material: usize,
    /// Its original material's render queue, which keeps blended parts in order when they are merged.
    pub queue: i32,
}

/// All is in the library's space.
pub(super) struct Draft<'a> {
    /// Of its geometry, only the original meshes and morphs are left.
    pub data: ModelData,
    /// The original's. Its joints are out of date.
    pub rig: &'a Rig,
    /// Of its eyes, or else its extent.
    pub height: f32,
    /// For each original mesh, the mesh that it becomes part of.
    pub groups: Vec<usize>,
    pub is_toggle: Vec<bool>,
    pub parts: Vec<Part>,
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// Each is distinct, and in rising order of morph.
    pub delta_lists: Vec<Vec<MorphDelta>>,
    /// For each morph, whether it is on at rest, speaks a vowel or blinks.
    pub is_essential: Vec<bool>,
}

impl<'a> Draft<'a> {
    pub fn new(model: &'a Model, toggles: &[&str]) -> Result<Self> {
        let names = || model.meshes().iter().map(|mesh| mesh.name.as_str());
        for toggle in toggles {
            let exists = names().any(|name| name == *toggle);
            ensure!(exists, InvalidArgument, "the toggle {toggle:?} is none of the meshes: {}", quoted(names()));
        }
        let mut data = model.0.data.clone();
        data.convert(&model.space().inward());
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
            groups: groups(&geometry, &is_toggle),
            is_toggle,
            data,
            rig: &model.0.rig,
            height: model.0.figure.height,
            parts: Vec::new(),
            vertices: Vec::new(),
            triangles: Vec::new(),
            delta_lists: Vec::new(),
            is_essential,
        };
        draft.take_apart(geometry)?;
        Ok(draft)
    }

    fn take_apart(&mut self, mut geometry: Geometry) -> Result<()> {
        self.bind_alike(&mut geometry)?;
        let delta_lists = self.intern_deltas(&geometry);
        let audiences = geometry.audiences();
        let default_material = self.data.materials.len();
        if geometry.submeshes.iter().any(|submesh| submesh.material.is_none()) {
            self.data.materials.push(Material::default());
        }
        // For each of the geometry's vertices, its latest copy.
        let mut copies = vec![0; geometry.vertices.len()];
        for (mesh, submeshes) in geometry.meshes.iter().map(|mesh| span(&mesh.submeshes)).enumerate() {
            for submesh in &geometry.submeshes[submeshes] {
                let part = self.parts.len() as u32;
                let material = submesh.material.map_or(default_material, |material| material as usize);
                self.parts.push(Part { mesh, material, queue: render_queue(&self.data.materials[material]) });

                let indices = &geometry.indices[span(&submesh.indices)];
                let mut used: Vec<usize> = indices.iter().map(|&index| index as usize).collect();
                used.sort_unstable();
                used.dedup();
                for index in used {
                    copies[index] = self.vertices.len() as u32;
                    self.vertices.push(Vertex {
                        skin: geometry.vertices[index],
                        uvs: [geometry.uvs[index], geometry.second_uvs.get(index).copied().unwrap_or_default()],
                        color: geometry.colors.get(index).copied().unwrap_or([1.0; 4]),
                        part,
                        deltas: delta_lists[index],
                        audience: audiences[index] as u32,
                    });
                }
                let copy = |index: u32| copies[index as usize];
                self.triangles.extend(indices.as_chunks::<3>().0.iter().map(|triangle| triangle.map(copy)));
            }
        }
        // Submeshes that share vertices now have copies, so a small file could ask for any amount.
        let deltas = self.vertices.iter().map(|vertex| self.deltas_of(vertex).len() as u64).sum();
        let most = LoadLimits::default().morph_deltas.max(2 * geometry.deltas.len() as u64);
        LoadLimits::check("morph deltas of vertices that submeshes share", deltas, most)
    }

    /// Moves each mesh's bind pose to where the mesh rests, which changes no skinned vertex. Meshes that were bound in
    /// spaces of their own, as quantised ones are, can then share joints.
    fn bind_alike(&mut self, geometry: &mut Geometry) -> Result<()> {
        let palette = self.rest_palette();
        let mut joints = JointList::new(self.rig, self.height);
        for mesh in geometry.meshes.clone().iter().filter(|mesh| !mesh.vertices.is_empty()) {
            let matrix = palette[usize::from(geometry.vertices[mesh.vertices.start as usize].bone_indices[0])];
            let is_usable = matrix.matrix3.determinant() > 0.0 && bounded(&affine_rows(&matrix.inverse()));
            let moves = is_usable && !joints.are_alike(matrix, Affine3A::IDENTITY);
            if moves {
                geometry.transform_mesh(mesh, &matrix);
            }
            let undo = if moves { matrix.inverse() } else { Affine3A::IDENTITY };
            let mut renumbered = HashMap::new();
            for joint in geometry.vertices[span(&mesh.vertices)].iter_mut().flat_map(|vertex| &mut vertex.bone_indices)
            {
                let Joint { bone, inverse_bind } = self.data.joints[usize::from(*joint)];
                let add = || joints.find_or_add(bone, affine_from_rows(&inverse_bind) * undo);
                *joint = *renumbered.entry(*joint).or_insert_with(add);
            }
        }
        if !geometry.vertices.is_empty() {
            self.data.joints = joints.finish()?;
        }
        Ok(())
    }

    /// Fills in `delta_lists`, and returns each vertex's.
    fn intern_deltas(&mut self, geometry: &Geometry) -> Vec<u32> {
        let mut by_vertex = vec![Vec::new(); geometry.vertices.len()];
        for (morph, deltas) in (0..).zip(geometry.morphs.iter().map(|morph| span(&morph.deltas))) {
            for delta in geometry.deltas[deltas].iter().filter(|delta| delta.values() != [0.0; 9]) {
                by_vertex[delta.vertex as usize].push(MorphDelta { morph, delta: VertexDelta { vertex: 0, ..*delta } });
            }
        }
        let mut known: HashMap<&[u8], u32> = HashMap::new();
        let intern = |list| {
            *known.entry(bytemuck::cast_slice(list)).or_insert_with(|| {
                self.delta_lists.push(<[MorphDelta]>::to_vec(list));
                self.delta_lists.len() as u32 - 1
            })
        };
        by_vertex.iter().map(Vec::as_slice).map(intern).collect()
    }

    /// Merges vertices that are equal in every way, and drops the triangles that this leaves as lines.
    pub fn weld(&mut self, optimizer: &mut Optimizer<'_>) {
        let before = [self.vertices.len(), self.triangles.len()];
        let mut known: HashMap<&[u8], u32> = HashMap::new();
        let first_equal = |(index, vertex)| *known.entry(bytemuck::bytes_of::<Vertex>(vertex)).or_insert(index);
        let firsts: Vec<u32> = (0..).zip(&self.vertices).map(first_equal).collect();
        for vertex in self.triangles.as_flattened_mut() {
            *vertex = firsts[*vertex as usize];
        }
        self.triangles.retain(|[a, b, c]| a != b && b != c && c != a);
        self.drop_unused_vertices();
        optimizer.note_saving("vertices that were unused or alike", before[0], self.vertices.len());
        optimizer.note_saving("triangles with no area", before[1], self.triangles.len());
    }

    /// The others keep their order, in which neighbours share bones and morphs.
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

    pub fn part_of(&self, triangle: &[u32; 3]) -> &Part {
        &self.parts[self.vertices[triangle[0] as usize].part as usize]
    }

    pub fn deltas_of(&self, vertex: &Vertex) -> &[MorphDelta] {
        &self.delta_lists[vertex.deltas as usize]
    }

    /// Whether it moves in speech, in a blink or at rest.
    pub fn speaks(&self, vertex: &Vertex) -> bool {
        self.deltas_of(vertex).iter().any(|entry| self.is_essential[entry.morph as usize])
    }

    /// For each joint, what takes a vertex from its bind pose to the rest pose.
    pub fn rest_palette(&self) -> Vec<Affine3A> {
        let matrix =
            |joint: &Joint| self.rig.hierarchy.rest[joint.bone as usize] * affine_from_rows(&joint.inverse_bind);
        self.data.joints.iter().map(matrix).collect()
    }

    /// Each vertex's position and normal in the rest pose, with no morph.
    pub fn at_rest(&self) -> (Vec<Vec3A>, Vec<Vec3A>) {
        let palette = self.rest_palette();
        let posed = |Vertex { skin, .. }: &Vertex| {
            let matrix = skin.skin_matrix(&palette);
            let normal = matrix.transform_vector3a(skin.normal.into()).normalize_or(Vec3A::Y);
            (matrix.transform_point3a(skin.position.into()), normal)
        };
        self.vertices.iter().map(posed).unzip()
    }
}

/// Meshes are merged, except toggles. Those that only the wearer sees are merged apart from the others.
fn groups(geometry: &Geometry, is_toggle: &[bool]) -> Vec<usize> {
    let mut known = HashMap::new();
    let mut groups = Vec::new();
    for (index, mesh) in geometry.meshes.iter().enumerate() {
        let key = (is_toggle[index].then_some(index), mesh.audience == Audience::FirstPersonOnly);
        let next = known.len();
        groups.push(*known.entry(key).or_insert(next));
    }
    groups
}

/// Keeps the items that are marked, in order. Returns each item's new index.
pub(super) fn retain_marked<T>(items: &mut Vec<T>, is_kept: &[bool]) -> Vec<Option<u32>> {
    let mut marks = is_kept.iter();
    items.retain(|_| marks.next() == Some(&true));
    let mut indices = 0..;
    is_kept.iter().map(|&is_kept| if is_kept { indices.next() } else { None }).collect()
}

/// For each of `count` items, the lowest that a chain of triangles joins it to (union-find).
pub(super) fn connected(count: usize, triangles: impl Iterator<Item = [usize; 3]>) -> Vec<usize> {
    fn root(parents: &mut [usize], mut item: usize) -> usize {
        while parents[item] != item {
            parents[item] = parents[parents[item]];
            item = parents[item];
        }
        item
    }
    let mut parents: Vec<usize> = (0..count).collect();
    for triangle in triangles {
        let roots = triangle.map(|item| root(&mut parents, item));
        for item in roots {
            parents[item] = roots[0].min(roots[1]).min(roots[2]);
        }
    }
    (0..count).map(|item| root(&mut parents, item)).collect()
}

/// A palette in which a bone has one joint for each way in which it is bound.
pub(super) struct JointList<'a> {
    rig: &'a Rig,
    height: f32,
    joints: Vec<Joint>,
    by_bone: HashMap<u32, Vec<usize>>,
}

impl<'a> JointList<'a> {
    pub fn new(rig: &'a Rig, height: f32) -> Self {
        Self { rig, height, joints: Vec::new(), by_bone: HashMap::new() }
    }

    /// Both lead to the model's space.
    fn are_alike(&self, a: Affine3A, b: Affine3A) -> bool {
        a.matrix3.abs_diff_eq(b.matrix3, BIND_TOLERANCE)
            && a.translation.abs_diff_eq(b.translation, BIND_TOLERANCE * self.height)
    }

    /// Past the last index that a vertex can hold, [`Self::finish`] fails.
    pub fn find_or_add(&mut self, bone: u32, inverse_bind: Affine3A) -> u16 {
        let rest = self.rig.hierarchy.rest[bone as usize];
        let is_alike = |&&joint: &&usize| {
            self.are_alike(rest * affine_from_rows(&self.joints[joint].inverse_bind), rest * inverse_bind)
        };
        let known = self.by_bone.get(&bone).and_then(|joints| joints.iter().take(MAX_BINDS_COMPARED).find(is_alike));
        if let Some(&joint) = known {
            return joint as u16;
        }
        self.by_bone.entry(bone).or_default().push(self.joints.len());
        self.joints.push(Joint { bone, inverse_bind: affine_rows(&inverse_bind) });
        (self.joints.len() - 1) as u16
    }

    pub fn finish(self) -> Result<Vec<Joint>> {
        LoadLimits::check("joints", self.joints.len() as u64, 1 << u16::BITS)?;
        Ok(self.joints)
    }
}
