//! A mesh of about a quarter of the triangles, with only the vertices that those use.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use meshopt::{SimplifyOptions, SimplifyVertex};

use super::collapse::{Collapse, first_at_each_position};
use crate::mesh::{AudienceRun, Geometry, Mesh, Morph, Submesh, VertexDelta, span};
use crate::skeleton::Rig;

/// The share of triangles that is aimed for.
const SHARE: f32 = 0.25;
/// The furthest that the surface may stray, as a share of the model's extent: about a pixel where the tier begins.
const MAX_ERROR: f32 = 0.0055;
/// The morphs whose detail is kept for how far they move the surface, besides those that the caller needs.
const LARGEST_MORPHS: usize = 4;
/// What a change counts for, in shares of the error: of a unit normal, of a UV, and per unit of length, of the weighted
/// place of a vertex's joints and of its morphs' movement.
const WEIGHTS: [f32; 4] = [0.005, 0.05, 1.5, 1.0];

/// A vertex whose second weight is over this is in the bend of a joint, and is among the last to go.
const JOINT_WEIGHT: f32 = 0.35;
const UNUSED: u32 = u32::MAX;

/// It has the same meshes, submeshes and morphs as `full`. Those morphs that are `kept` keep the vertices which they need.
pub(crate) fn simplify(full: &Geometry, rig: &Rig, mut kept: Vec<bool>) -> Geometry {
    let movement = |morph: &Morph| {
        full.deltas[span(&morph.deltas)].iter().map(|delta| Vec3::from(delta.position).length()).sum::<f32>()
    };
    let mut largest: Vec<_> =
        (0..kept.len()).filter(|&index| !kept[index]).map(|index| (movement(&full.morphs[index]), index)).collect();
    largest.sort_by(|a, b| b.0.total_cmp(&a.0));
    largest.iter().take(LARGEST_MORPHS).for_each(|entry| kept[entry.1] = true);

    let mut reducer = Reducer::new(full, rig, &kept);
    let triangles: Vec<Vec<u32>> =
        full.submeshes.iter().map(|submesh| reducer.reduce(&full.indices[span(&submesh.indices)])).collect();
    compact(full, &triangles)
}

struct Reducer<'a> {
    full: &'a Geometry,
    attributes: Vec<[f32; 11]>,
    flags: Vec<SimplifyVertex>,
    extent: f32,
    /// Each vertex's index within the submesh at hand.
    local: Vec<u32>,
}

impl<'a> Reducer<'a> {
    fn new(full: &'a Geometry, rig: &Rig, kept: &[bool]) -> Self {
        let extent = extent(full.vertices.iter().map(|vertex| vertex.position)).max(1e-6);
        let mut moves = vec![Vec3A::ZERO; full.vertices.len()];
        for (morph, _) in full.morphs.iter().zip(kept).filter(|pair| *pair.1) {
            full.deltas[span(&morph.deltas)]
                .iter()
                .for_each(|delta| moves[delta.vertex as usize] += Vec3A::from(delta.position));
        }
        let pivots = rig.joints.iter().map(|joint| joint.1.inverse().translation);
        let pivots: Vec<Vec3A> = pivots
            .map(|pivot| if pivot.is_finite() { pivot.clamp_length_max(1e3 * extent) } else { Vec3A::ZERO })
            .collect();
        let attributes = full.vertices.iter().zip(&full.uvs).zip(moves).map(|((vertex, &[u, v]), moved)| {
            let pivot: Vec3A =
                (0..4).map(|place| pivots[usize::from(vertex.bone_indices[place])] * vertex.bone_weights[place]).sum();
            let ([x, y, z], pivot, moved) = (vertex.normal, pivot / extent, (moved / extent).clamp_length_max(1.0));
            [x, y, z, u.clamp(-1e3, 1e3), v.clamp(-1e3, 1e3), pivot.x, pivot.y, pivot.z, moved.x, moved.y, moved.z]
        });
        let attributes: Vec<_> = attributes.collect();
        Self { flags: flags(full, &attributes), attributes, full, extent, local: vec![UNUSED; full.vertices.len()] }
    }

    /// The simplifier's time follows the vertices that it is given, so it gets only this submesh's.
    fn reduce(&mut self, indices: &[u32]) -> Vec<u32> {
        let mut used = Vec::new();
        let own = indices.iter().map(|&index| {
            let local = &mut self.local[index as usize];
            if *local == UNUSED {
                *local = used.len() as u32;
                used.push(index as usize);
            }
            *local
        });
        let own: Vec<u32> = own.collect();
        used.iter().for_each(|&vertex| self.local[vertex] = UNUSED);
        let positions: Vec<[f32; 3]> = used.iter().map(|&vertex| self.full.vertices[vertex].position).collect();
        let (attributes, flags): (Vec<_>, Vec<_>) =
            used.iter().map(|&vertex| (self.attributes[vertex], self.flags[vertex])).unzip();
        // The simplifier scales positions to this submesh's extent, and attributes must keep pace with them.
        let own_extent = extent(positions.iter().copied()).max(1e-4 * self.extent);
        let weights = [0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3].map(|kind| WEIGHTS[kind] * self.extent / own_extent);
        let goal = ((own.len() / 3) as f32 * SHARE) as usize;
        let collapse = Collapse { positions, attributes, flags, weights };
        let reduced = collapse.run(&own, goal, MAX_ERROR * self.extent, SimplifyOptions::Permissive);
        reduced.into_iter().map(|local| used[local as usize] as u32).collect()
    }
}

/// The longest side of a box around the points.
fn extent(points: impl Iterator<Item = [f32; 3]>) -> f32 {
    let widen = |[low, high]: [Vec3A; 2], point: Vec3A| [low.min(point), high.max(point)];
    let [low, high] = points.map(Vec3A::from).fold([Vec3A::MAX, Vec3A::MIN], widen);
    (high - low).max_element()
}

/// Locks the places where submeshes meet, so that no crack opens, and protects seams of texture, skin and morphs.
fn flags(full: &Geometry, attributes: &[[f32; 11]]) -> Vec<SimplifyVertex> {
    let firsts = first_at_each_position(full.vertices.iter().map(|vertex| vertex.position));
    let (mut flags, mut owners) = (vec![SimplifyVertex::None; firsts.len()], vec![UNUSED; firsts.len()]);
    for (submesh, Submesh { indices, .. }) in (0..).zip(&full.submeshes) {
        for first in full.indices[span(indices)].iter().map(|&index| firsts[index as usize]) {
            if ![UNUSED, submesh].contains(&std::mem::replace(&mut owners[first], submesh)) {
                flags[first] |= SimplifyVertex::Lock;
            }
        }
    }
    for (vertex, &first) in firsts.iter().enumerate() {
        if full.vertices[vertex].bone_weights[1] > JOINT_WEIGHT {
            flags[first] |= SimplifyVertex::Priority;
        }
        if attributes[vertex][3..] != attributes[first][3..] || full.colors.get(vertex) != full.colors.get(first) {
            flags[first] |= SimplifyVertex::Protect;
        }
    }
    firsts.into_iter().map(|first| flags[first]).collect()
}

/// Vertices keep their order, in which neighbours share bones.
fn compact(full: &Geometry, triangles: &[Vec<u32>]) -> Geometry {
    let mut is_used = vec![false; full.vertices.len()];
    triangles.iter().flatten().for_each(|&index| is_used[index as usize] = true);
    // How many are used before each.
    let mut places = vec![0; is_used.len() + 1];
    (0..is_used.len()).for_each(|index| places[index + 1] = places[index] + u32::from(is_used[index]));
    fn pick<T: Copy>(all: &[T], is_used: &[bool]) -> Vec<T> {
        all.iter().zip(is_used).filter(|pair| *pair.1).map(|pair| *pair.0).collect()
    }
    let moved = |vertices: &Range<u32>| places[vertices.start as usize]..places[vertices.end as usize];
    let moved_run = |run: &AudienceRun| AudienceRun { vertices: moved(&run.vertices), audience: run.audience };
    let moved_mesh = |mesh: &Mesh| Mesh {
        vertices: moved(&mesh.vertices),
        audience_runs: mesh.audience_runs.iter().map(moved_run).collect(),
        ..mesh.clone()
    };
    let mut small = Geometry {
        meshes: full.meshes.iter().map(moved_mesh).collect(),
        vertices: pick(&full.vertices, &is_used),
        uvs: pick(&full.uvs, &is_used),
        second_uvs: pick(&full.second_uvs, &is_used),
        colors: pick(&full.colors, &is_used),
        ..Geometry::default()
    };
    for (submesh, indices) in full.submeshes.iter().zip(triangles) {
        let first = small.indices.len() as u32;
        small.indices.extend(indices.iter().map(|&index| places[index as usize]));
        small.submeshes.push(Submesh::new(first..small.indices.len() as u32, submesh.material));
    }
    for morph in &full.morphs {
        let first = small.deltas.len() as u32;
        let used = full.deltas[span(&morph.deltas)].iter().filter(|delta| is_used[delta.vertex as usize]);
        small.deltas.extend(used.map(|delta| VertexDelta { vertex: places[delta.vertex as usize], ..*delta }));
        small.morphs.push(Morph { deltas: first..small.deltas.len() as u32, ..morph.clone() });
    }
    small
}
