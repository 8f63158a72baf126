//! Gathers the drawn meshes into one [`Geometry`].
//!
//! A mesh is read once for each node that draws it. All are opened first, so that the totals can be checked against the
//! load limits before anything large is allocated. Within a mesh, primitives that have the same accessors share their
//! vertices, and primitives that have the same material become one submesh.

use std::collections::HashMap;
use std::ops::Range;

use glam::Affine3A;
use gltf::json::mesh::{Primitive, Semantic};

use super::frames::{self, MissingFrames};
use super::primitive::TrianglePrimitive;
use super::skin::PaletteBuilder;
use super::{Document, item, morph};
use crate::error::Result;
use crate::mesh::{
    Geometry, Material, Mesh, Morph, SkinVertex, Submesh, VertexDelta, repair_normals, repair_tangents, span,
};
use crate::model::{LoadLimits, ModelData, Warnings, short_name};
use crate::skeleton::{Hierarchy, Joint};

/// The memory charged for the model's copy of a vertex. Reading its accessors is charged separately.
pub(super) const VERTEX_BYTES: usize = 96;
/// The memory charged for the copies of a triangle's indices.
const TRIANGLE_BYTES: usize = 36;
/// The memory charged for a morph target with the longest allowed name, without its deltas.
const MORPH_BYTES: usize = 1200;
/// The budget charged for looking up one morph target in one vertex set, so that their product is bounded.
const MORPH_LOOKUP_BYTES: usize = 16;
/// The memory charged for opening a primitive, and again for each of its attributes and morph targets.
const PRIMITIVE_ENTRY_BYTES: usize = 256;

/// Messages quote this much of a mesh's name. Quoting is slow, and is done for each node that draws the mesh.
const QUOTED_CHARS: usize = 40;

/// Reads the mesh of each of `drawn_nodes` into `data`. Returns, for every node of the file, the index of its mesh in
/// the model, or `None` if the node draws nothing.
pub(super) fn read(
    document: &Document<'_>,
    hierarchy: &Hierarchy,
    drawn_nodes: &[usize],
    second_uv_sets: &[Option<u32>],
    palette: &mut PaletteBuilder,
    data: &mut ModelData,
) -> Result<Vec<Option<usize>>> {
    let mut mesh_nodes = Vec::new();
    for &node in drawn_nodes {
        mesh_nodes.push(MeshNode::new(document, node)?);
    }
    let mut opened_meshes = Vec::new();
    for mesh_node in &mesh_nodes {
        opened_meshes.push(OpenedMesh::new(document, mesh_node, second_uv_sets, &mut data.warnings)?);
    }
    reserve(document, &opened_meshes, &mut data.geometry)?;

    let mut node_meshes = vec![None; document.nodes.len()];
    for (opened, mesh_node) in opened_meshes.iter().zip(&mesh_nodes) {
        if opened.primitives.is_empty() {
            continue;
        }
        node_meshes[opened.node] = Some(data.geometry.meshes.len());
        let node_name = &hierarchy.bones[opened.node].name;
        let name = if node_name.is_empty() { &mesh_node.mesh_name } else { node_name };
        opened.append_to_model(name, hierarchy, palette, data)?;
    }
    Ok(node_meshes)
}

/// Checks the total vertices and triangles against the load limits, and then allocates room for them.
fn reserve(document: &Document<'_>, meshes: &[OpenedMesh<'_>], geometry: &mut Geometry) -> Result<()> {
    let mut vertices = 0_u64;
    let mut triangles = 0_u64;
    for mesh in meshes {
        for primitive in mesh.vertex_sources() {
            vertices = vertices.saturating_add(primitive.vertex_count() as u64);
        }
        for primitive in &mesh.primitives {
            triangles = triangles.saturating_add(primitive.triangle_count() as u64);
        }
    }
    let budget = document.budget;
    LoadLimits::check("vertices", vertices, budget.limits.vertices)?;
    LoadLimits::check("triangles", triangles, budget.limits.triangles)?;
    budget.spend(vertices as usize, VERTEX_BYTES, "the vertices")?;
    budget.spend(triangles as usize, TRIANGLE_BYTES, "the triangles")?;
    geometry.vertices.reserve_exact(vertices as usize);
    geometry.uvs.reserve_exact(vertices as usize);
    geometry.indices.reserve_exact(3 * triangles as usize);
    Ok(())
}

/// A node that draws a mesh. Both indices are the file's.
struct MeshNode {
    node: usize,
    mesh: usize,
    mesh_name: String,
    /// What messages call the mesh, such as `mesh "Body"` or `mesh 3`.
    mesh_label: String,
}

impl MeshNode {
    fn new(document: &Document<'_>, node: usize) -> Result<Self> {
        let mesh = document.nodes[node].mesh.map_or(0, |mesh| mesh.value());
        let file_mesh = item(&document.meshes, mesh, "mesh", format_args!("the mesh of node {node}"))?;
        let mesh_name = short_name(file_mesh.name.as_deref().unwrap_or(""));
        let quoted: String = mesh_name.chars().take(QUOTED_CHARS).collect();
        let mesh_label = if mesh_name.is_empty() { format!("mesh {mesh}") } else { format!("mesh {quoted:?}") };
        Ok(Self { node, mesh, mesh_name, mesh_label })
    }
}

/// One node's mesh, whose primitives have been opened and counted but not yet read.
struct OpenedMesh<'a> {
    document: &'a Document<'a>,
    node: usize,
    mesh: usize,
    primitives: Vec<TrianglePrimitive<'a>>,
    /// For each distinct set of vertices, the indices in `primitives` of those that share it. No list is empty.
    vertex_sets: Vec<Vec<usize>>,
}

/// Where one vertex set was appended to the geometry.
struct AppendedVertices {
    first_vertex: usize,
    /// For a rigid mesh, the matrix that has yet to move the vertices and their morph deltas into model space.
    to_model: Option<Affine3A>,
}

impl<'a> OpenedMesh<'a> {
    fn new(
        document: &'a Document<'a>,
        mesh_node: &'a MeshNode,
        second_uv_sets: &[Option<u32>],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mesh_label = &mesh_node.mesh_label;
        let mut primitives = Vec::new();
        let mut vertex_sets = Vec::new();
        let mut set_by_key = HashMap::new();
        for file_primitive in &document.meshes[mesh_node.mesh].primitives {
            let entries = 1 + file_primitive.attributes.len() + target_count(file_primitive);
            document.budget.spend(entries, PRIMITIVE_ENTRY_BYTES, mesh_label)?;
            let opened = TrianglePrimitive::open(document, file_primitive, mesh_label, second_uv_sets, warnings)?;
            let Some(primitive) = opened else { continue };
            let set = *set_by_key.entry(primitive.vertex_key()).or_insert(vertex_sets.len());
            if set == vertex_sets.len() {
                vertex_sets.push(Vec::new());
            }
            vertex_sets[set].push(primitives.len());
            primitives.push(primitive);
        }
        Ok(Self { document, node: mesh_node.node, mesh: mesh_node.mesh, primitives, vertex_sets })
    }

    /// The first primitive of each vertex set, from which the set's vertices are read.
    fn vertex_sources(&self) -> impl Iterator<Item = &TrianglePrimitive<'a>> {
        self.vertex_sets.iter().map(|set| &self.primitives[set[0]])
    }

    /// Reads the mesh's vertices, submeshes and morph targets, and appends them to the model's geometry.
    fn append_to_model(
        &self,
        name: &str,
        hierarchy: &Hierarchy,
        palette: &mut PaletteBuilder,
        data: &mut ModelData,
    ) -> Result<()> {
        let ModelData { geometry, warnings, materials, .. } = data;
        let mesh_first_vertex = geometry.vertices.len();
        let first_index = geometry.indices.len();
        let first_submesh = geometry.submeshes.len();
        let first_morph = geometry.morphs.len();

        let mut submeshes = SubmeshBuilder::default();
        let mut appended_sets = Vec::new();
        for set in &self.vertex_sets {
            let primitives = || set.iter().map(|&index| &self.primitives[index]);
            let vertex_source = &self.primitives[set[0]];
            let first_vertex = geometry.vertices.len();
            let triangle_lists = primitives().map(TrianglePrimitive::triangles).collect::<Result<Vec<_>>>()?;
            read_attributes(vertex_source, &triangle_lists.concat(), geometry)?;
            let vertices = &mut geometry.vertices[first_vertex..];
            let to_model = self.bind_to_joints(vertex_source, hierarchy, palette, vertices, warnings)?;
            let appended = AppendedVertices { first_vertex, to_model };
            for (primitive, triangles) in primitives().zip(triangle_lists) {
                submeshes.add(primitive, triangles, &appended, materials, warnings);
            }
            appended_sets.push(appended);
        }
        let missing_frames = submeshes.finish(geometry);

        // Transforming a delta needs its untransformed vertex, so the morphs come first.
        self.read_morphs(&appended_sets, geometry)?;
        for (primitive, appended) in self.vertex_sources().zip(&appended_sets) {
            if let Some(matrix) = &appended.to_model {
                for vertex in &mut geometry.vertices[appended.first_vertex..][..primitive.vertex_count()] {
                    vertex.transform(matrix);
                }
            }
        }
        if !missing_frames.is_empty() {
            let indices = first_index..geometry.indices.len();
            frames::generate(&self.primitives[0], missing_frames, indices, first_morph, geometry, warnings)?;
        }
        geometry.meshes.push(Mesh {
            name: name.to_owned(),
            vertices: mesh_first_vertex as u32..geometry.vertices.len() as u32,
            submeshes: first_submesh as u32..geometry.submeshes.len() as u32,
            morphs: first_morph as u32..geometry.morphs.len() as u32,
            audience: Default::default(),
            audience_runs: Vec::new(),
        });
        Ok(())
    }

    /// Sets the vertices' joints and weights. A mesh without a skin is rigid, and is bound wholly to its node.
    ///
    /// For a rigid mesh, returns the matrix that the caller must apply to move it into model space, if it needs one.
    /// Its palette entry then has no scale, so its normals stay right and a dual quaternion can represent it.
    fn bind_to_joints(
        &self,
        primitive: &TrianglePrimitive<'_>,
        hierarchy: &Hierarchy,
        palette: &mut PaletteBuilder,
        vertices: &mut [SkinVertex],
        warnings: &mut Warnings,
    ) -> Result<Option<Affine3A>> {
        if let Some(skin) = self.document.nodes[self.node].skin
            && primitive.has(Semantic::Joints(0))
        {
            primitive.read_influences(palette.skin_indices(skin.value()), vertices, warnings)?;
            return Ok(None);
        }
        // A node that is scaled to nothing has no inverse bind matrix, so its mesh stays in the node's space.
        let rest_joint = hierarchy.joint_at_rest(self.node as u32);
        let palette_index = palette.find_or_add(rest_joint.unwrap_or(Joint::unbound(self.node as u32)))?;
        for vertex in vertices {
            vertex.bone_indices = [palette_index; 4];
            vertex.bone_weights = [1.0, 0.0, 0.0, 0.0];
        }
        let to_model = hierarchy.rest[self.node];
        Ok((rest_joint.is_some() && to_model != Affine3A::IDENTITY).then_some(to_model))
    }

    /// Appends the mesh's morph targets. `appended_sets` has an entry for each vertex set.
    fn read_morphs(&self, appended_sets: &[AppendedVertices], geometry: &mut Geometry) -> Result<()> {
        let document = self.document;
        let file_mesh = &document.meshes[self.mesh];
        // Primitives may differ in their numbers of targets. The first that has the most gives the count and the names.
        let target_counts = file_mesh.primitives.iter().map(target_count).enumerate();
        let (naming_primitive, count) = target_counts.rev().max_by_key(|&(_, count)| count).unwrap_or((0, 0));
        let bytes_per_morph = MORPH_BYTES + MORPH_LOOKUP_BYTES * self.vertex_sets.len();
        document.budget.spend(count, bytes_per_morph, "the morph targets")?;
        let json = &document.json["meshes"][self.mesh];
        let weights = document.nodes[self.node].weights.as_ref().or(file_mesh.weights.as_ref());
        for target in 0..count {
            let first_delta = geometry.deltas.len() as u32;
            for (primitive, appended) in self.vertex_sources().zip(appended_sets) {
                let set_first_delta = geometry.deltas.len();
                primitive.read_deltas(target, appended.first_vertex as u32, &mut geometry.deltas)?;
                if let Some(matrix) = &appended.to_model {
                    for delta in &mut geometry.deltas[set_first_delta..] {
                        delta.transform(&geometry.vertices[delta.vertex as usize], matrix);
                    }
                }
            }
            let deltas = first_delta..geometry.deltas.len() as u32;
            for delta in &mut geometry.deltas[span(&deltas)] {
                zero_unusable_directions(delta);
            }
            let file_weight = weights.and_then(|weights| weights.get(target)).copied().unwrap_or(0.0);
            geometry.morphs.push(Morph {
                name: morph::target_name(json, &json["primitives"][naming_primitive], target),
                default_weight: Morph::usable_weight(file_weight),
                deltas,
            });
        }
        Ok(())
    }
}

/// Groups one mesh's triangles into a submesh for each material, in order of first use.
#[derive(Default)]
struct SubmeshBuilder {
    /// Each submesh's material and vertex indices.
    submeshes: Vec<(Option<u32>, Vec<u32>)>,
    submesh_by_material: HashMap<Option<u32>, usize>,
    /// For each primitive that lacks normals or tangents: what it lacks, its submesh, and its range of that submesh's
    /// indices.
    missing_frames: Vec<(MissingFrames, usize, Range<usize>)>,
}

impl SubmeshBuilder {
    /// Adds a primitive's `triangles`, whose indices count from the first of `vertices`.
    fn add(
        &mut self,
        primitive: &TrianglePrimitive<'_>,
        triangles: Vec<[u32; 3]>,
        vertices: &AppendedVertices,
        materials: &[Material],
        warnings: &mut Warnings,
    ) {
        let material = match primitive.schema.material {
            Some(material) if material.value() < materials.len() => Some(material.value() as u32),
            Some(_) => {
                let mesh_label = primitive.mesh_label;
                warnings.add(format_args!("{mesh_label} uses a material that is absent, and gets the default"));
                None
            }
            None => None,
        };
        let submesh = *self.submesh_by_material.entry(material).or_insert(self.submeshes.len());
        if submesh == self.submeshes.len() {
            self.submeshes.push((material, Vec::new()));
        }
        let (_, indices) = &mut self.submeshes[submesh];
        let start = indices.len();
        // A mirroring transform reverses the winding, so it is reversed here to compensate.
        let is_mirrored = vertices.to_model.is_some_and(|matrix| matrix.matrix3.determinant() < 0.0);
        let corners = triangles.into_iter().flat_map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        indices.extend(corners.map(|index| vertices.first_vertex as u32 + index));
        if let Some(missing) = MissingFrames::find(primitive, material, materials) {
            self.missing_frames.push((missing, submesh, start..indices.len()));
        }
    }

    /// Appends the submeshes to `geometry`. Returns the missing frames, each with its range of `geometry.indices`.
    fn finish(self, geometry: &mut Geometry) -> Vec<(MissingFrames, Range<usize>)> {
        let first_submesh = geometry.submeshes.len();
        for (material, indices) in self.submeshes {
            let start = geometry.indices.len() as u32;
            geometry.indices.extend(indices);
            geometry.submeshes.push(Submesh::new(start..geometry.indices.len() as u32, material));
        }
        let mut missing_frames = Vec::new();
        for (missing, submesh, range) in self.missing_frames {
            let offset = geometry.submeshes[first_submesh + submesh].indices.start as usize;
            missing_frames.push((missing, offset + range.start..offset + range.end));
        }
        missing_frames
    }
}

fn target_count(primitive: &Primitive) -> usize {
    primitive.targets.as_ref().map_or(0, Vec::len)
}

/// Appends a primitive's vertices, UVs and colours, and fills in approximate normals and tangents where they are
/// missing. `triangles` are all those that use these vertices.
fn read_attributes(primitive: &TrianglePrimitive<'_>, triangles: &[[u32; 3]], geometry: &mut Geometry) -> Result<()> {
    /// Appends the `values` of an attribute for the range `vertices`. An attribute's array is empty until some mesh has
    /// values for it. From then on it covers every vertex, with `fill` for those that have none.
    fn append<T: Copy>(attribute: &mut Vec<T>, values: Option<Vec<T>>, vertices: &Range<usize>, fill: T) {
        if values.is_some() || !attribute.is_empty() {
            attribute.resize(vertices.start, fill);
            attribute.extend(values.into_iter().flatten());
            attribute.resize(vertices.end, fill);
        }
    }
    let first = geometry.vertices.len();
    primitive.read_vertices(&mut geometry.vertices)?;
    let range = first..geometry.vertices.len();
    append(&mut geometry.uvs, Some(primitive.uvs(0)?.unwrap_or_default()), &range, [0.0; 2]);
    append(&mut geometry.second_uvs, primitive.uvs(primitive.second_uv_set)?, &range, [0.0; 2]);
    append(&mut geometry.colors, primitive.colors()?, &range, [1.0; 4]);
    repair_normals(&mut geometry.vertices[first..], triangles);
    repair_tangents(&mut geometry.vertices[first..], &geometry.uvs[first..], triangles);
    Ok(())
}

/// Zeroes a normal or tangent delta that is NaN or huge, as exporters compute for collapsed faces. Validation still
/// refuses such a position.
fn zero_unusable_directions(delta: &mut VertexDelta) {
    for direction in [&mut delta.normal, &mut delta.tangent] {
        if !crate::math::are_bounded(direction) {
            *direction = [0.0; 3];
        }
    }
}
