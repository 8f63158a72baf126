//! Flat normals and MikkTSpace tangents, which belong to a triangle's corner and not to its vertex.
//!
//! A vertex whose corners disagree is split. The copies go to the end of the mesh, so the file's vertices keep their indices.

use std::collections::HashMap;
use std::ops::Range;

use glam::Vec3;

use super::{Geometry, SkinVertex, VertexDelta, span};
use crate::math::perpendicular;

/// MikkTSpace compares each pair of corners that meet in a point. It is not run where that would be more than so many
/// pairs for each corner, as it is on no real surface.
const MAX_PAIRS_PER_CORNER: u64 = 256;
/// Nor where more than this many meet in any one, since it walks around a point by recursion.
const MAX_CORNERS_IN_A_POINT: usize = 1024;
/// Its other work for a corner takes as long as comparing this many pairs.
const STEPS_PER_CORNER: u64 = 24;
/// Corners whose directions agree to one part in this many share a vertex.
const DIRECTION_STEPS: f32 = 4096.0;

/// A corner's normal and tangent.
#[derive(Clone, Copy)]
struct Frame {
    normal: Vec3,
    tangent: [f32; 4],
}

impl Frame {
    fn of(vertex: &SkinVertex) -> Self {
        Self { normal: vertex.normal.into(), tangent: vertex.tangent }
    }

    fn key(&self) -> [i16; 7] {
        let ([a, b, c], [d, e, f, g]) = (self.normal.to_array(), self.tangent);
        [a, b, c, d, e, f, g].map(|value| (value * DIRECTION_STEPS).round() as i16)
    }
}

/// The corners of the geometry's last mesh, while some are given new frames.
pub(crate) struct Corners<'a> {
    geometry: &'a mut Geometry,
    /// The mesh's part of the indices.
    indices: Range<usize>,
    /// One for each of those.
    frames: Vec<Frame>,
}

/// What a mesh's new frames ask of its vertices. Nothing has changed until it is applied.
pub(crate) struct Splits<'a> {
    geometry: &'a mut Geometry,
    /// Where the mesh's indices start, and what they become.
    first_index: usize,
    indices: Vec<u32>,
    /// The frame that each vertex takes: that of its first corner.
    frames: HashMap<u32, Frame>,
    /// The vertex that each copy is of, and its frame.
    copies: Vec<(u32, Frame)>,
}

impl<'a> Corners<'a> {
    /// `indices` is the last mesh's part of the indices.
    pub fn new(geometry: &'a mut Geometry, indices: Range<usize>) -> Self {
        let frames =
            geometry.indices[indices.clone()].iter().map(|&vertex| Frame::of(&geometry.vertices[vertex as usize]));
        Self { frames: frames.collect(), geometry, indices }
    }

    fn vertex(&self, corner: usize) -> usize {
        self.geometry.indices[self.indices.start + corner] as usize
    }

    fn position(&self, corner: usize) -> [f32; 3] {
        self.geometry.vertices[self.vertex(corner)].position
    }

    /// Gives each triangle in `part` of the geometry's indices its own normal.
    pub fn flatten(&mut self, part: Range<usize>) {
        for first in part.step_by(3).map(|index| index - self.indices.start) {
            let [a, b, c] = [0, 1, 2].map(|corner| Vec3::from(self.position(first + corner)));
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            for frame in &mut self.frames[first..first + 3] {
                let tangent = perpendicular(normal, Vec3::from_slice(&frame.tangent));
                *frame = Frame { normal, tangent: tangent.extend(frame.tangent[3]).into() };
            }
        }
    }

    /// Gives the triangles in `part` of the geometry's indices MikkTSpace's tangents for a UV set.
    /// Returns false, and changes nothing, if too many of them meet in one point, or it cannot afford so many steps.
    pub fn generate_tangents(&mut self, part: Range<usize>, uv_set: u32, affords: impl FnOnce(u64) -> bool) -> bool {
        // MikkTSpace searches the whole mesh for each corner of a degenerate triangle, so it gets none.
        let is_whole = |&first: &usize| {
            let [a, b, c] = [0, 1, 2].map(|corner| self.position(first + corner));
            a != b && b != c && c != a
        };
        let triangles: Vec<usize> = part.step_by(3).map(|index| index - self.indices.start).filter(is_whole).collect();
        let mut meeting = HashMap::<[u32; 3], usize>::new();
        for corner in triangles.iter().flat_map(|&first| first..first + 3) {
            // Adding 0 turns -0 into 0.
            *meeting.entry(self.position(corner).map(|value| (value + 0.0).to_bits())).or_default() += 1;
        }
        let corners = 3 * triangles.len() as u64;
        let pairs: u64 = meeting.values().map(|&count| (count as u64).pow(2)).sum();
        let is_ordinary =
            meeting.values().all(|&count| count <= MAX_CORNERS_IN_A_POINT) && pairs <= MAX_PAIRS_PER_CORNER * corners;
        is_ordinary
            && affords(pairs + STEPS_PER_CORNER * corners)
            && bevy_mikktspace::generate_tangents(&mut Surface { mesh: self, triangles, uv_set }).is_ok()
    }

    /// Finds the vertices whose corners disagree.
    pub fn split(self) -> Splits<'a> {
        let geometry = self.geometry;
        let mut indices = geometry.indices[self.indices.clone()].to_vec();
        let mut frames = HashMap::new();
        let mut copies = Vec::new();
        let mut copy_of = HashMap::new();
        for (index, frame) in indices.iter_mut().zip(self.frames) {
            if frames.entry(*index).or_insert(frame).key() != frame.key() {
                *index = *copy_of.entry((*index, frame.key())).or_insert_with(|| {
                    copies.push((*index, frame));
                    (geometry.vertices.len() + copies.len() - 1) as u32
                });
            }
        }
        Splits { geometry, first_index: self.indices.start, indices, frames, copies }
    }
}

impl Splits<'_> {
    /// The geometry's vertices and morph deltas, counted with the copies'. `morphs` is the mesh's part of the morphs.
    pub fn totals(&self, morphs: Range<usize>) -> [usize; 2] {
        let by_vertex = self.copies_by_vertex();
        let deltas = self.geometry.morphs[morphs].iter().flat_map(|morph| &self.geometry.deltas[span(&morph.deltas)]);
        let added: usize = deltas.filter_map(|delta| by_vertex.get(&delta.vertex)).map(Vec::len).sum();
        [self.geometry.vertices.len() + self.copies.len(), self.geometry.deltas.len() + added]
    }

    fn copies_by_vertex(&self) -> HashMap<u32, Vec<u32>> {
        let mut by_vertex = HashMap::<u32, Vec<u32>>::new();
        for (copy, &(vertex, _)) in (self.geometry.vertices.len() as u32..).zip(&self.copies) {
            by_vertex.entry(vertex).or_default().push(copy);
        }
        by_vertex
    }

    /// Writes the frames and indices, and appends the copies with their attributes and their deltas in the mesh's `morphs`.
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
            second_uvs.extend(second_uvs.get(vertex).copied());
            colors.extend(colors.get(vertex).copied());
        }
        let morphs = &mut all_morphs[morphs];
        let Some(first_delta) = morphs.first().map(|morph| morph.deltas.start as usize) else { return };
        let mut before = &deltas.split_off(first_delta)[..];
        for morph in morphs {
            let (originals, rest) = before.split_at(morph.deltas.len());
            before = rest;
            let start = deltas.len();
            deltas.extend_from_slice(originals);
            for &delta in originals {
                deltas.extend(
                    by_vertex.get(&delta.vertex).into_iter().flatten().map(|&vertex| VertexDelta { vertex, ..delta }),
                );
            }
            deltas[start + originals.len()..].sort_unstable_by_key(|delta| delta.vertex);
            morph.deltas = start as u32..deltas.len() as u32;
        }
    }
}

/// Some of a mesh's triangles, as MikkTSpace sees them.
struct Surface<'a, 'b> {
    mesh: &'a mut Corners<'b>,
    /// The first corner of each.
    triangles: Vec<usize>,
    uv_set: u32,
}

impl Surface<'_, '_> {
    fn corner(&self, face: usize, corner: usize) -> usize {
        self.triangles[face] + corner
    }
}

impl bevy_mikktspace::Geometry for Surface<'_, '_> {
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
