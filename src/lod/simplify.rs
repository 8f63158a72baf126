//! Makes the simplified tier's mesh, which has about a quarter of the triangles and only the vertices that those use.
//!
//! Each submesh goes through quadric edge collapse. Skinning and morphs are summed up as extra vertex attributes, so
//! that a collapse between vertices that move differently costs more.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::collapse::{Collapse, first_at_each_position};
use crate::mesh::{AudienceRun, Geometry, Mesh, Morph, Submesh, VertexDelta, span};
use crate::skeleton::Rig;

/// The fraction of the triangles that simplifying aims to keep.
const TARGET_FRACTION: f32 = 0.25;
/// The furthest that the surface may move, as a fraction of the model's extent: about a pixel where the tier begins.
const MAX_ERROR: f32 = 0.0055;
/// Besides the morphs that the caller needs, this many of those that move the surface most keep their detail.
const LARGEST_MORPHS: usize = 4;
/// A vertex whose second skin weight is over this is in the bend of a joint, and is among the last to be collapsed.
const BEND_WEIGHT: f32 = 0.35;

/// A vertex's normal (3), UV (2), pivot (3) and morph offset (3).
///
/// The pivot is the weighted mean of the positions of the vertex's joints, and the morph offset is the sum of its
/// deltas in the preserved morphs. Both are divided by the model's extent.
type Attributes = [f32; 11];
/// The index of the first attribute after the normal.
const UV_START: usize = 3;
/// The cost of a unit change in each attribute, where moving the surface by the model's extent costs 1.
const ATTRIBUTE_WEIGHTS: Attributes = {
    let [normal, uv, pivot, morph] = [0.005, 0.05, 1.5, 1.0];
    [normal, normal, normal, uv, uv, pivot, pivot, pivot, morph, morph, morph]
};

/// Limits that keep a strange file's attributes from swamping the error or overflowing it: on a UV, and on a joint's
/// distance from the origin, in the model's extents.
const MAX_UV: f32 = 1e3;
const MAX_JOINT_DISTANCE: f32 = 1e3;
/// Floors for two divisors: the model's extent in metres, and a submesh's extent as a fraction of the model's.
const MIN_EXTENT: f32 = 1e-6;
const MIN_SUBMESH_EXTENT: f32 = 1e-4;

/// Marks an index that has not been assigned.
const UNASSIGNED: u32 = u32::MAX;

/// Simplifies `full` to a geometry with the same meshes, submeshes and morphs.
///
/// `is_preserved` has a flag for each morph. The vertices that the flagged morphs need are favoured.
pub(crate) fn simplify(full: &Geometry, rig: &Rig, mut is_preserved: Vec<bool>) -> Geometry {
    preserve_largest_morphs(full, &mut is_preserved);
    let mut simplifier = SubmeshSimplifier::new(full, rig, &is_preserved);
    let submesh_indices: Vec<Vec<u32>> =
        full.submeshes.iter().map(|submesh| simplifier.simplify(&full.indices[span(&submesh.indices)])).collect();
    compact(full, &submesh_indices)
}

/// Flags the [`LARGEST_MORPHS`] unflagged morphs whose deltas have the greatest total length.
fn preserve_largest_morphs(full: &Geometry, is_preserved: &mut [bool]) {
    let movement = |morph: &Morph| {
        full.deltas[span(&morph.deltas)].iter().map(|delta| Vec3::from(delta.position).length()).sum::<f32>()
    };
    let unflagged = (0..is_preserved.len()).filter(|&index| !is_preserved[index]);
    let mut by_movement: Vec<_> = unflagged.map(|index| (movement(&full.morphs[index]), index)).collect();
    by_movement.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    for &(_, index) in by_movement.iter().take(LARGEST_MORPHS) {
        is_preserved[index] = true;
    }
}

/// Simplifies one submesh at a time. Each list has an entry for each vertex of the model.
struct SubmeshSimplifier<'a> {
    full: &'a Geometry,
    attributes: Vec<Attributes>,
    flags: Vec<SimplifyVertex>,
    /// The longest side of the model's bounding box.
    extent: f32,
    /// Each vertex's index within the submesh at hand. All are [`UNASSIGNED`] between submeshes.
    local_index: Vec<u32>,
}

impl<'a> SubmeshSimplifier<'a> {
    fn new(full: &'a Geometry, rig: &Rig, is_preserved: &[bool]) -> Self {
        let extent = extent(full.vertices.iter().map(|vertex| vertex.position)).max(MIN_EXTENT);
        let attributes = vertex_attributes(full, rig, is_preserved, extent);
        let flags = vertex_flags(full, &attributes);
        Self { full, attributes, flags, extent, local_index: vec![UNASSIGNED; full.vertices.len()] }
    }

    /// Simplifies the submesh that has these indices, and returns the indices that are left.
    fn simplify(&mut self, indices: &[u32]) -> Vec<u32> {
        // meshoptimizer's time grows with the vertices that it is given, so it gets only this submesh's.
        let (used, local_indices) = self.renumber(indices);
        let positions: Vec<[f32; 3]> = used.iter().map(|&vertex| self.full.vertices[vertex].position).collect();
        let attributes = used.iter().map(|&vertex| self.attributes[vertex]).collect();
        let flags = used.iter().map(|&vertex| self.flags[vertex]).collect();
        // meshoptimizer scales positions to this submesh's extent, so the attributes' weights are scaled to match.
        let submesh_extent = extent(positions.iter().copied()).max(MIN_SUBMESH_EXTENT * self.extent);
        let weights = ATTRIBUTE_WEIGHTS.map(|weight| weight * self.extent / submesh_extent);
        let target_triangles = ((local_indices.len() / 3) as f32 * TARGET_FRACTION) as usize;
        let collapse = Collapse { positions, attributes, flags, weights };
        let reduced =
            collapse.run(&local_indices, target_triangles, MAX_ERROR * self.extent, SimplifyOptions::Permissive);
        reduced.into_iter().map(|local| used[local as usize] as u32).collect()
    }

    /// Returns the vertices that `indices` use, in order of first use, and `indices` rewritten to refer to that list.
    fn renumber(&mut self, indices: &[u32]) -> (Vec<usize>, Vec<u32>) {
        let mut used = Vec::new();
        let mut local_indices = Vec::with_capacity(indices.len());
        for &vertex in indices {
            let local = &mut self.local_index[vertex as usize];
            if *local == UNASSIGNED {
                *local = used.len() as u32;
                used.push(vertex as usize);
            }
            local_indices.push(*local);
        }
        for &vertex in &used {
            self.local_index[vertex] = UNASSIGNED;
        }
        (used, local_indices)
    }
}

fn vertex_attributes(full: &Geometry, rig: &Rig, is_preserved: &[bool], extent: f32) -> Vec<Attributes> {
    let mut morph_offsets = vec![Vec3A::ZERO; full.vertices.len()];
    for (morph, &is_preserved) in full.morphs.iter().zip(is_preserved) {
        if is_preserved {
            for delta in &full.deltas[span(&morph.deltas)] {
                morph_offsets[delta.vertex as usize] += Vec3A::from(delta.position);
            }
        }
    }
    let joint_positions = rig.joints.iter().map(|(_, inverse_bind)| {
        let position = inverse_bind.inverse().translation;
        if position.is_finite() { position.clamp_length_max(MAX_JOINT_DISTANCE * extent) } else { Vec3A::ZERO }
    });
    let joint_positions: Vec<Vec3A> = joint_positions.collect();

    let attributes = full.vertices.iter().zip(&full.uvs).zip(morph_offsets).map(|((vertex, uv), morph_offset)| {
        let [x, y, z] = vertex.normal;
        let [u, v] = uv.map(|coordinate| coordinate.clamp(-MAX_UV, MAX_UV));
        let weighted_joint =
            |slot: usize| joint_positions[usize::from(vertex.bone_indices[slot])] * vertex.bone_weights[slot];
        let pivot = (0..4).map(weighted_joint).sum::<Vec3A>() / extent;
        let offset = (morph_offset / extent).clamp_length_max(1.0);
        [x, y, z, u, v, pivot.x, pivot.y, pivot.z, offset.x, offset.y, offset.z]
    });
    attributes.collect()
}

/// The longest side of a box around the points.
fn extent(points: impl Iterator<Item = [f32; 3]>) -> f32 {
    let widen = |[low, high]: [Vec3A; 2], point: Vec3A| [low.min(point), high.max(point)];
    let [low, high] = points.map(Vec3A::from).fold([Vec3A::MAX, Vec3A::MIN], widen);
    (high - low).max_element()
}

/// Locks the positions where submeshes meet, so that no crack opens. Also favours the bends of joints, and protects
/// the seams of UVs, colours, skinning and morphs. Vertices at one position get the same flags.
fn vertex_flags(full: &Geometry, attributes: &[Attributes]) -> Vec<SimplifyVertex> {
    // Flags are collected on the first vertex at each position.
    let welded = first_at_each_position(full.vertices.iter().map(|vertex| vertex.position));
    let mut flags = vec![SimplifyVertex::None; welded.len()];
    let mut last_submesh = vec![UNASSIGNED; welded.len()];
    for (submesh, Submesh { indices, .. }) in (0..).zip(&full.submeshes) {
        for first in full.indices[span(indices)].iter().map(|&index| welded[index as usize]) {
            if last_submesh[first] != UNASSIGNED && last_submesh[first] != submesh {
                flags[first] |= SimplifyVertex::Lock;
            }
            last_submesh[first] = submesh;
        }
    }
    for (vertex, &first) in welded.iter().enumerate() {
        if full.vertices[vertex].bone_weights[1] > BEND_WEIGHT {
            flags[first] |= SimplifyVertex::Priority;
        }
        let is_on_seam = attributes[vertex][UV_START..] != attributes[first][UV_START..]
            || full.colors.get(vertex) != full.colors.get(first);
        if is_on_seam {
            flags[first] |= SimplifyVertex::Protect;
        }
    }
    welded.into_iter().map(|first| flags[first]).collect()
}

/// The entries of a list of vertex data whose vertices are used.
fn keep_used<T: Copy>(values: &[T], is_used: &[bool]) -> Vec<T> {
    values.iter().zip(is_used).filter_map(|(&value, &is_used)| is_used.then_some(value)).collect()
}

/// Builds the geometry that has these indices for each submesh, without the vertices that none of them use.
///
/// The vertices keep their order, in which neighbours share bones, as the skinning kernel likes.
fn compact(full: &Geometry, submesh_indices: &[Vec<u32>]) -> Geometry {
    let mut is_used = vec![false; full.vertices.len()];
    for &index in submesh_indices.iter().flatten() {
        is_used[index as usize] = true;
    }
    // A vertex's new index is the number of used vertices before it. The extra entry maps the ends of ranges.
    let mut new_index = vec![0; is_used.len() + 1];
    for (index, &is_used) in is_used.iter().enumerate() {
        new_index[index + 1] = new_index[index] + u32::from(is_used);
    }
    let remap_range = |vertices: &Range<u32>| new_index[vertices.start as usize]..new_index[vertices.end as usize];
    let remap_run = |run: &AudienceRun| AudienceRun { vertices: remap_range(&run.vertices), audience: run.audience };
    let remap_mesh = |mesh: &Mesh| Mesh {
        vertices: remap_range(&mesh.vertices),
        audience_runs: mesh.audience_runs.iter().map(remap_run).collect(),
        ..mesh.clone()
    };
    let mut compacted = Geometry {
        meshes: full.meshes.iter().map(remap_mesh).collect(),
        vertices: keep_used(&full.vertices, &is_used),
        uvs: keep_used(&full.uvs, &is_used),
        second_uvs: keep_used(&full.second_uvs, &is_used),
        colors: keep_used(&full.colors, &is_used),
        ..Geometry::default()
    };
    for (submesh, indices) in full.submeshes.iter().zip(submesh_indices) {
        let first = compacted.indices.len() as u32;
        compacted.indices.extend(indices.iter().map(|&index| new_index[index as usize]));
        compacted.submeshes.push(Submesh::new(first..compacted.indices.len() as u32, submesh.material));
    }
    for morph in &full.morphs {
        let first = compacted.deltas.len() as u32;
        let used = full.deltas[span(&morph.deltas)].iter().filter(|delta| is_used[delta.vertex as usize]);
        compacted.deltas.extend(used.map(|delta| VertexDelta { vertex: new_index[delta.vertex as usize], ..*delta }));
        compacted.morphs.push(Morph { deltas: first..compacted.deltas.len() as u32, ..morph.clone() });
    }
    compacted
}
