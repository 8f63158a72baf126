//! Flat normals and MikkTSpace tangents, which belong to a triangle's corner and not to its vertex.
//!
//! A vertex whose corners disagree is split. The copies go to the end of the mesh, so the file's vertices keep their
//! indices.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use super::{Geometry, Morph, SkinVertex, VertexDelta, span};
use crate::math::perpendicular;

/// MikkTSpace compares each pair of corners that meet at a point. It is not run if there are more than this many pairs
/// for each corner, which no real surface has.
const MAX_PAIRS_PER_CORNER: u64 = 256;
/// MikkTSpace is not run if more corners than this meet at one point, since it walks around a point by recursion.
const MAX_CORNERS_PER_POINT: usize = 1024;
/// MikkTSpace's other work for a corner takes as long as comparing this many pairs.
const STEPS_PER_CORNER: u64 = 24;
/// Corners whose directions agree to one part in this many share a vertex.
const DIRECTION_STEPS: f32 = 4096.0;

/// A corner's normal and tangent.
#[derive(Clone, Copy)]
struct TangentFrame {
    normal: Vec3,
    tangent: [f32; 4],
}

impl TangentFrame {
    fn of(vertex: &SkinVertex) -> Self {
        Self { normal: vertex.normal.into(), tangent: vertex.tangent }
    }

    /// The frame, quantised so that nearly equal frames compare equal.
    fn key(&self) -> [i16; 7] {
        let [nx, ny, nz] = self.normal.to_array();
        let [tx, ty, tz, sign] = self.tangent;
        [nx, ny, nz, tx, ty, tz, sign].map(|value| (value * DIRECTION_STEPS).round() as i16)
    }
}

/// The corners of the geometry's last mesh, while some are given new normals and tangents.
pub(crate) struct Corners<'a> {
    geometry: &'a mut Geometry,
    /// The mesh's part of the indices.
    indices: Range<usize>,
    /// The frame of each corner, in the order of the indices.
    frames: Vec<TangentFrame>,
}

/// The changes that a mesh's new frames need. The geometry is untouched until [`Self::apply`].
pub(crate) struct Splits<'a> {
    geometry: &'a mut Geometry,
    /// Where the mesh's indices start among the geometry's.
    first_index: usize,
    /// The mesh's new indices, some of which refer to copies.
    indices: Vec<u32>,
    /// The frame that each existing vertex takes, which is that of its first corner.
    frames: HashMap<u32, TangentFrame>,
    /// For each vertex to append, the vertex that it copies and its frame.
    copies: Vec<(u32, TangentFrame)>,
}

impl<'a> Corners<'a> {
    /// `indices` is the last mesh's part of the indices.
    pub fn new(geometry: &'a mut Geometry, indices: Range<usize>) -> Self {
        let frames = geometry.indices[indices.clone()]
            .iter()
            .map(|&vertex| TangentFrame::of(&geometry.vertices[vertex as usize]));
        Self { frames: frames.collect(), geometry, indices }
    }

    fn vertex(&self, corner: usize) -> usize {
        self.geometry.indices[self.indices.start + corner] as usize
    }

    fn position(&self, corner: usize) -> [f32; 3] {
        self.geometry.vertices[self.vertex(corner)].position
    }

    /// Gives each triangle in `part` of the geometry's indices a flat normal.
    pub fn set_flat_normals(&mut self, part: Range<usize>) {
        for first in part.step_by(3).map(|index| index - self.indices.start) {
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(self.position(first + corner)));
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            for frame in &mut self.frames[first..first + 3] {
                let tangent = perpendicular(normal, Vec3::from_slice(&frame.tangent));
                *frame = TangentFrame { normal, tangent: tangent.extend(frame.tangent[3]).into() };
            }
        }
    }

    /// Gives the triangles in `part` of the geometry's indices MikkTSpace's tangents for a UV set.
    ///
    /// `can_afford` is asked about the work, counted in comparisons of corners. Returns false, and changes nothing, if
    /// it refuses or if too many corners meet at one point.
    pub fn generate_tangents(&mut self, part: Range<usize>, uv_set: u32, can_afford: impl FnOnce(u64) -> bool) -> bool {
        // MikkTSpace searches the whole mesh for each corner of a degenerate triangle, so it gets none.
        let is_nondegenerate = |&first: &usize| {
            let [a, b, c] = [0, 1, 2].map(|corner| self.position(first + corner));
            a != b && b != c && c != a
        };
        let triangles: Vec<usize> =
            part.step_by(3).map(|index| index - self.indices.start).filter(is_nondegenerate).collect();
        let mut corners_at_point = HashMap::<[u32; 3], usize>::new();
        for corner in triangles.iter().flat_map(|&first| first..first + 3) {
            // Adding 0 turns -0 into 0.
            *corners_at_point.entry(self.position(corner).map(|value| (value + 0.0).to_bits())).or_default() += 1;
        }
        let corner_count = 3 * triangles.len() as u64;
        let pairs: u64 = corners_at_point.values().map(|&count| (count as u64).pow(2)).sum();
        let is_within_limits = corners_at_point.values().all(|&count| count <= MAX_CORNERS_PER_POINT)
            && pairs <= MAX_PAIRS_PER_CORNER * corner_count;
        is_within_limits
            && can_afford(pairs + STEPS_PER_CORNER * corner_count)
            && bevy_mikktspace::generate_tangents(&mut MikkTriangles { mesh: self, triangles, uv_set }).is_ok()
    }

    /// Finds the vertices whose corners disagree.
    pub fn split(self) -> Splits<'a> {
        let geometry = self.geometry;
        let mut indices = geometry.indices[self.indices.clone()].to_vec();
        let mut frames = HashMap::new();
        let mut copies = Vec::new();
        let mut copy_indices = HashMap::new();
        for (index, frame) in indices.iter_mut().zip(self.frames) {
            let first_frame = frames.entry(*index).or_insert(frame);
            if first_frame.key() != frame.key() {
                *index = *copy_indices.entry((*index, frame.key())).or_insert_with(|| {
                    copies.push((*index, frame));
                    (geometry.vertices.len() + copies.len() - 1) as u32
                });
            }
        }
        Splits { geometry, first_index: self.indices.start, indices, frames, copies }
    }
}

impl Splits<'_> {
    /// How many vertices and morph deltas the geometry will have once the splits are applied. `morphs` is the mesh's
    /// part of the morphs.
    pub fn totals(&self, morphs: Range<usize>) -> [usize; 2] {
        let by_vertex = self.copies_by_vertex();
        let deltas = self.geometry.morphs[morphs].iter().flat_map(|morph| &self.geometry.deltas[span(&morph.deltas)]);
        let added: usize = deltas.filter_map(|delta| by_vertex.get(&delta.vertex)).map(Vec::len).sum();
        [self.geometry.vertices.len() + self.copies.len(), self.geometry.deltas.len() + added]
    }

    /// For each vertex that is split, the indices that its copies will have.
    fn copies_by_vertex(&self) -> HashMap<u32, Vec<u32>> {
        let mut by_vertex = HashMap::<u32, Vec<u32>>::new();
        for (copy, &(vertex, _)) in (self.geometry.vertices.len() as u32..).zip(&self.copies) {
            by_vertex.entry(vertex).or_default().push(copy);
        }
        by_vertex
    }

    /// Writes the frames and indices, and appends the copies with their attributes and their deltas in the mesh's
    /// `morphs`.
    pub fn apply(self, morphs: Range<usize>) {
        let by_vertex = self.copies_by_vertex();
        self.geometry.indices[self.first_index..][..self.indices.len()].copy_from_slice(&self.indices);
        let Geometry { vertices, uvs, second_uvs, colors, deltas, morphs: all_morphs, .. } = self.geometry;
        for (vertex, frame) in self.frames {
            vertices[vertex as usize].normal = frame.normal.into();
            vertices[vertex as usize].tangent = frame.tangent;
        }
        for (vertex, frame) in self.copies {
            let vertex = vertex as usize;
            vertices.push(SkinVertex { normal: frame.normal.into(), tangent: frame.tangent, ..vertices[vertex] });
            uvs.push(uvs[vertex]);
            if let Some(&uv) = second_uvs.get(vertex) {
                second_uvs.push(uv);
            }
            if let Some(&color) = colors.get(vertex) {
                colors.push(color);
            }
        }
        add_deltas_for_copies(&mut all_morphs[morphs], deltas, &by_vertex);
    }
}

/// Gives each copy of a vertex that vertex's deltas. `morphs` are the last mesh's, so their deltas end the list.
fn add_deltas_for_copies(
    morphs: &mut [Morph],
    deltas: &mut Vec<VertexDelta>,
    copies_by_vertex: &HashMap<u32, Vec<u32>>,
) {
    let Some(first_delta) = morphs.first().map(|morph| morph.deltas.start as usize) else { return };
    let old_deltas = deltas.split_off(first_delta);
    let mut remaining = &old_deltas[..];
    for morph in morphs {
        let (originals, rest) = remaining.split_at(morph.deltas.len());
        remaining = rest;
        let start = deltas.len();
        deltas.extend_from_slice(originals);
        for &delta in originals {
            if let Some(copies) = copies_by_vertex.get(&delta.vertex) {
                deltas.extend(copies.iter().map(|&vertex| VertexDelta { vertex, ..delta }));
            }
        }
        // A morph's deltas rise by vertex. Every copy comes after every original, so only the copies need sorting.
        deltas[start + originals.len()..].sort_unstable_by_key(|delta| delta.vertex);
        morph.deltas = start as u32..deltas.len() as u32;
    }
}

/// Some of a mesh's triangles, as MikkTSpace sees them.
struct MikkTriangles<'a, 'b> {
    mesh: &'a mut Corners<'b>,
    /// The first corner of each triangle.
    triangles: Vec<usize>,
    uv_set: u32,
}

impl MikkTriangles<'_, '_> {
    fn corner(&self, face: usize, corner: usize) -> usize {
        self.triangles[face] + corner
    }
}

impl bevy_mikktspace::Geometry for MikkTriangles<'_, '_> {
    fn num_faces(&self) -> usize {
        self.triangles.len()
    }

    fn num_vertices_of_face(&self, _face: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.position(self.corner(face, corner))
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.frames[self.corner(face, corner)].normal.into()
    }

    /// MikkTSpace's V grows up the image, and glTF's down.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let set = if self.uv_set == 0 { &self.mesh.geometry.uvs } else { &self.mesh.geometry.second_uvs };
        let [u, v] = set.get(self.mesh.vertex(self.corner(face, corner))).copied().unwrap_or_default();
        [u, 1.0 - v]
    }

    /// A corner with no area in UVs keeps the tangent that it had.
    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, face: usize, corner: usize) {
        let Some([x, y, z, sign]) = space.map(|space| space.tangent_encoded()) else { return };
        if let Some(direction) = Vec3::new(x, y, z).try_normalize() {
            let corner = self.corner(face, corner);
            self.mesh.frames[corner].tangent = direction.extend(sign).into();
        }
    }
}
