//! Gathers the drawn meshes into one [`Geometry`].

use std::collections::HashMap;

use glam::Affine3A;
use gltf::json::mesh::Semantic;

use super::frames::{self, MissingFrames};
use super::primitive::Source;
use super::skin::Palette;
use super::{Document, item, morph};
use crate::error::Result;
use crate::mesh::{Geometry, Mesh, Morph, SkinVertex, Submesh, VertexDelta, mend_normals, mend_tangents, span};
use crate::model::{LoadLimits, ModelData, Warnings, short_name};
use crate::skeleton::{Hierarchy, Joint};

/// What a vertex and a triangle cost beyond their accessors: the model's copy.
pub(super) const VERTEX_BYTES: usize = 96;
const TRIANGLE_BYTES: usize = 36;

/// Messages quote this much of a mesh's name. Quoting is slow, and is done for each node that draws it.
const QUOTED_CHARS: usize = 40;

/// What a morph costs, with the longest name.
const MORPH_BYTES: usize = 1200;

/// Reads each drawn node's mesh into `data`, and returns each node's index among the meshes.
pub(super) fn read(
    document: &Document<'_>,
    hierarchy: &Hierarchy,
    drawn: &[usize],
    second_uv_sets: &[Option<u32>],
    palette: &mut Palette,
    data: &mut ModelData,
) -> Result<Vec<Option<usize>>> {
    let mut names = Vec::new();
    for &node in drawn {
        let index = document.nodes[node].mesh.map_or(0, |mesh| mesh.value());
        let mesh = item(&document.meshes, index, "mesh", format_args!("the mesh of node {node}"))?;
        let name = short_name(mesh.name.as_deref().unwrap_or(""));
        let quoted: String = name.chars().take(QUOTED_CHARS).collect();
        names.push((index, if name.is_empty() { format!("mesh {index}") } else { format!("mesh {quoted:?}") }, name));
    }
    let plans = drawn
        .iter()
        .zip(&names)
        .map(|(&node, (mesh, owner, _))| Plan::new(document, node, *mesh, owner, second_uv_sets, &mut data.warnings));
    let plans = plans.collect::<Result<Vec<_>>>()?;
    reserve(document, &plans, &mut data.geometry)?;

    let mut node_meshes = vec![None; document.nodes.len()];
    for (plan, (_, _, mesh_name)) in plans.iter().zip(&names).filter(|entry| !entry.0.sources.is_empty()) {
        node_meshes[plan.node] = Some(data.geometry.meshes.len());
        let node_name = &hierarchy.bones[plan.node].name;
        plan.build(if node_name.is_empty() { mesh_name } else { node_name }, hierarchy, palette, data)?;
    }
    Ok(node_meshes)
}

/// Holds the totals against the limits before anything of their size is allocated.
fn reserve(document: &Document<'_>, plans: &[Plan<'_>], geometry: &mut Geometry) -> Result<()> {
    let allowance = document.allowance;
    let vertices = plans
        .iter()
        .flat_map(Plan::vertex_sets)
        .map(|source| source.vertex_count() as u64)
        .fold(0, u64::saturating_add);
    let triangles = plans
        .iter()
        .flat_map(|plan| &plan.sources)
        .map(|source| source.triangle_count() as u64)
        .fold(0, u64::saturating_add);
    LoadLimits::check("vertices", vertices, allowance.limits.vertices)?;
    LoadLimits::check("triangles", triangles, allowance.limits.triangles)?;
    allowance.spend(vertices as usize, VERTEX_BYTES, "the vertices")?;
    allowance.spend(triangles as usize, TRIANGLE_BYTES, "the triangles")?;
    geometry.vertices.reserve_exact(vertices as usize);
    geometry.uvs.reserve_exact(vertices as usize);
    geometry.indices.reserve_exact(3 * triangles as usize);
    Ok(())
}

/// One node's mesh, opened but not yet read.
struct Plan<'a> {
    document: &'a Document<'a>,
    node: usize,
    mesh: usize,
    sources: Vec<Source<'a>>,
    /// For each distinct set of vertices, the sources that draw from it.
    sets: Vec<Vec<usize>>,
}

impl<'a> Plan<'a> {
    fn new(
        document: &'a Document<'a>,
        node: usize,
        mesh: usize,
        owner: &'a str,
        second_uv_sets: &[Option<u32>],
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let mut plan = Self { document, node, mesh, sources: Vec::new(), sets: Vec::new() };
        let mut known = HashMap::new();
        for primitive in &document.meshes[mesh].primitives {
            let accessors = 1 + primitive.attributes.len() + primitive.targets.as_ref().map_or(0, Vec::len);
            document.allowance.spend(accessors, 256, owner)?;
            let Some(source) = Source::open(document, primitive, owner, second_uv_sets, warnings)? else { continue };
            let set = *known.entry(source.vertex_key()).or_insert(plan.sets.len());
            plan.sets.resize(plan.sets.len().max(set + 1), Vec::new());
            plan.sets[set].push(plan.sources.len());
            plan.sources.push(source);
        }
        Ok(plan)
    }

    fn vertex_sets(&self) -> impl Iterator<Item = &Source<'a>> {
        self.sets.iter().map(|set| &self.sources[set[0]])
    }

    fn build(&self, name: &str, hierarchy: &Hierarchy, palette: &mut Palette, data: &mut ModelData) -> Result<()> {
        let ModelData { geometry, warnings, materials, .. } = data;
        let (first_vertex, first_submesh, first_morph) =
            (geometry.vertices.len(), geometry.submeshes.len(), geometry.morphs.len());
        let mut by_material = Vec::<(Option<u32>, Vec<u32>)>::new();
        let mut slots = HashMap::new();
        let mut placements = Vec::new();
        // Each with the index of its material's list, and its part of that.
        let mut missing = Vec::new();
        for set in &self.sets {
            let (source, first) = (&self.sources[set[0]], geometry.vertices.len());
            let lists = set.iter().map(|&source| self.sources[source].triangles()).collect::<Result<Vec<_>>>()?;
            read_attributes(source, &lists.concat(), geometry)?;
            let placement = self.bind(source, hierarchy, palette, &mut geometry.vertices[first..], warnings)?;
            let mirrored = placement.is_some_and(|matrix| matrix.matrix3.determinant() < 0.0);
            for (&source, triangles) in set.iter().zip(lists) {
                let named = self.sources[source].primitive.material.map(|material| material.value());
                let material = named.filter(|&material| material < materials.len()).map(|material| material as u32);
                if named.is_some() && material.is_none() {
                    warnings.add(format_args!(
                        "{} uses a material that is absent, and gets the default",
                        self.sources[source].owner
                    ));
                }
                let slot = *slots.entry(material).or_insert(by_material.len());
                by_material.resize(by_material.len().max(slot + 1), (material, Vec::new()));
                let wound = triangles.into_iter().flat_map(|[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] });
                let start = by_material[slot].1.len();
                by_material[slot].1.extend(wound.map(|index| first as u32 + index));
                let lacks = MissingFrames::of(&self.sources[source], material, materials);
                missing.extend(lacks.map(|lacks| (lacks, slot, start..by_material[slot].1.len())));
            }
            placements.push((first, placement));
        }
        for (material, indices) in by_material {
            let start = geometry.indices.len() as u32;
            geometry.indices.extend(indices);
            geometry.submeshes.push(Submesh::new(start..geometry.indices.len() as u32, material));
        }
        self.read_morphs(&placements, geometry)?;
        for (source, &(first, placement)) in self.vertex_sets().zip(&placements) {
            if let Some(matrix) = placement {
                geometry.vertices[first..][..source.vertex_count()]
                    .iter_mut()
                    .for_each(|vertex| vertex.transform(&matrix));
            }
        }
        if !missing.is_empty() {
            let start_of = |slot: usize| geometry.submeshes[first_submesh + slot].indices.start as usize;
            let parts = missing
                .into_iter()
                .map(|(lacks, slot, part)| (lacks, start_of(slot) + part.start..start_of(slot) + part.end));
            let (parts, indices) = (parts.collect(), start_of(0)..geometry.indices.len());
            frames::generate(&self.sources[0], parts, indices, first_morph, geometry, warnings)?;
        }
        geometry.meshes.push(Mesh {
            name: name.to_owned(),
            vertices: first_vertex as u32..geometry.vertices.len() as u32,
            submeshes: first_submesh as u32..geometry.submeshes.len() as u32,
            morphs: first_morph as u32..geometry.morphs.len() as u32,
            audience: Default::default(),
            audience_runs: Vec::new(),
        });
        Ok(())
    }

    /// Gives the vertices their joints. For a rigid mesh, returns the matrix that is still to move it into model space.
    ///
    /// There it needs no scale in the palette, so that its normals are right and dual quaternions can carry it.
    fn bind(
        &self,
        source: &Source<'_>,
        hierarchy: &Hierarchy,
        palette: &mut Palette,
        vertices: &mut [SkinVertex],
        warnings: &mut Warnings,
    ) -> Result<Option<Affine3A>> {
        if let Some(skin) = self.document.nodes[self.node].skin.filter(|_| source.has(Semantic::Joints(0))) {
            return source.read_influences(palette.skin(skin.value()), vertices, warnings).map(|()| None);
        }
        let at_rest = hierarchy.joint_at_rest(self.node as u32);
        let place = palette.place(at_rest.unwrap_or(Joint::unbound(self.node as u32)))?;
        vertices
            .iter_mut()
            .for_each(|vertex| (vertex.bone_indices, vertex.bone_weights) = ([place; 4], [1.0, 0.0, 0.0, 0.0]));
        Ok(at_rest.map(|_| hierarchy.rest[self.node]).filter(|matrix| *matrix != Affine3A::IDENTITY))
    }

    fn read_morphs(&self, placements: &[(usize, Option<Affine3A>)], geometry: &mut Geometry) -> Result<()> {
        let document = self.document;
        let primitives = document.meshes[self.mesh]
            .primitives
            .iter()
            .map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len));
        let (fullest, count) = primitives.enumerate().rev().max_by_key(|entry| entry.1).unwrap_or((0, 0));
        document.allowance.spend(count, MORPH_BYTES + 16 * self.sets.len(), "the morph targets")?;
        let json = &document.json["meshes"][self.mesh];
        let weights = document.nodes[self.node].weights.as_ref().or(document.meshes[self.mesh].weights.as_ref());
        for target in 0..count {
            let start = geometry.deltas.len() as u32;
            for (source, &(first, placement)) in self.vertex_sets().zip(placements) {
                let added = geometry.deltas.len();
                source.read_deltas(target, first as u32, &mut geometry.deltas)?;
                if let Some(matrix) = placement {
                    geometry.deltas[added..]
                        .iter_mut()
                        .for_each(|delta| delta.transform(&geometry.vertices[delta.vertex as usize], &matrix));
                }
            }
            let deltas = start..geometry.deltas.len() as u32;
            geometry.deltas[span(&deltas)].iter_mut().for_each(drop_unusable_directions);
            let default_weight =
                Morph::usable_weight(weights.and_then(|weights| weights.get(target)).copied().unwrap_or(0.0));
            geometry.morphs.push(Morph {
                name: morph::name(json, &json["primitives"][fullest], target),
                default_weight,
                deltas,
            });
        }
        Ok(())
    }
}

fn read_attributes(source: &Source<'_>, triangles: &[[u32; 3]], geometry: &mut Geometry) -> Result<()> {
    /// An optional attribute is empty until some mesh has it, and from then on covers every vertex.
    fn extend<T: Copy>(all: &mut Vec<T>, own: Option<Vec<T>>, vertices: &std::ops::Range<usize>, fill: T) {
        if own.is_some() || !all.is_empty() {
            all.resize(vertices.start, fill);
            all.extend(own.into_iter().flatten());
            all.resize(vertices.end, fill);
        }
    }
    let first = geometry.vertices.len();
    source.read_vertices(&mut geometry.vertices)?;
    let range = first..geometry.vertices.len();
    extend(&mut geometry.uvs, Some(source.uvs(0)?.unwrap_or_default()), &range, [0.0; 2]);
    extend(&mut geometry.second_uvs, source.uvs(source.second_uv_set)?, &range, [0.0; 2]);
    extend(&mut geometry.colors, source.colors()?, &range, [1.0; 4]);
    mend_normals(&mut geometry.vertices[first..], triangles);
    mend_tangents(&mut geometry.vertices[first..], &geometry.uvs[first..], triangles);
    Ok(())
}

/// Exporters compute NaN directions for collapsed faces. A NaN position is still refused.
fn drop_unusable_directions(delta: &mut VertexDelta) {
    for direction in [&mut delta.normal, &mut delta.tangent] {
        if !crate::math::bounded(direction) {
            *direction = [0.0; 3];
        }
    }
}
