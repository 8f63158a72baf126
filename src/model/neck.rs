//! Caps the neck for the first-person view, where the head is not drawn and the hollow trunk would show.
//!
//! Vertices are welded by position, and the boundary edges of the first-person triangles are grouped into rims by
//! union-find. Each rim that is at the neck is closed with a triangle fan.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};

use super::Model;
use crate::mesh::{Geometry, SkinVertex, span};
use crate::skeleton::{HumanBone, Humanoid, Rig};

/// An edge of a first-person triangle that has no first-person triangle on its other side.
#[derive(Clone, Copy)]
struct BoundaryEdge {
    /// The edge's vertices, in its triangle's winding order.
    ends: [u32; 2],
    submesh: usize,
    /// Whether there is a triangle on the other side, which the first-person view hides.
    is_cut: bool,
}

/// For each submesh, the indices of the triangles that close the openings at the top of the trunk.
fn compute_caps(model: &Model) -> Vec<Vec<u32>> {
    let geometry = model.geometry();
    let rig = &model.prepared.rig;
    let mut caps = vec![Vec::new(); geometry.submeshes.len()];
    let Some(humanoid) = &rig.humanoid else { return caps };
    let inward = model.space().to_internal();
    // A vertex's position in the T-pose, in the library's space, as its first joint alone would move it.
    let t_pose_position = |vertex: u32| {
        let SkinVertex { position, bone_indices, .. } = geometry.vertices[vertex as usize];
        let (bone, inverse_bind) = rig.joints[usize::from(bone_indices[0])];
        (humanoid.t_pose_matrices[bone as usize] * inverse_bind).transform_point3(inward.point(position).into())
    };
    let welded = weld(geometry);
    for rim in group_into_rims(boundary_edges(geometry, &welded), &welded) {
        if is_neck(&rim, geometry, rig, humanoid, t_pose_position) {
            let BoundaryEdge { ends: [hub, _], submesh, .. } = rim[0];
            // Edges that touch the fan's hub would give degenerate triangles.
            let fan_edges =
                rim.iter().filter(|edge| edge.ends.iter().all(|&end| welded[end as usize] != welded[hub as usize]));
            caps[submesh].extend(fan_edges.flat_map(|edge| [edge.ends[1], edge.ends[0], hub]));
        }
    }
    caps
}

/// Maps each vertex to the first vertex of its mesh with the same position, so that a UV seam is not taken for an
/// opening.
fn weld(geometry: &Geometry) -> Vec<u32> {
    let mut welded = Vec::with_capacity(geometry.vertices.len());
    for mesh in &geometry.meshes {
        let mut first_by_position = HashMap::new();
        // Adding zero makes -0 and +0 one key.
        let bits =
            |vertex: u32| geometry.vertices[vertex as usize].position.map(|coordinate| (coordinate + 0.0).to_bits());
        welded.extend(mesh.vertices.clone().map(|vertex| *first_by_position.entry(bits(vertex)).or_insert(vertex)));
    }
    welded
}

fn boundary_edges(geometry: &Geometry, welded: &[u32]) -> Vec<BoundaryEdge> {
    // Each edge of each triangle, with its submesh and whether the first-person view draws it.
    let edges = || {
        geometry.submeshes.iter().enumerate().flat_map(|(index, submesh)| {
            let first_person_triangles = submesh.first_person.len() / 3;
            let triangles = geometry.indices[span(&submesh.indices)].as_chunks().0.iter().enumerate();
            triangles.flat_map(move |(triangle, &[a, b, c])| {
                [[a, b], [b, c], [c, a]].map(|ends| (ends, index, triangle < first_person_triangles))
            })
        })
    };
    let key = |ends: [u32; 2]| ends.map(|end| welded[end as usize]);
    let mut is_visible_by_edge = HashMap::<[u32; 2], bool>::new();
    for (ends, _, is_visible) in edges() {
        *is_visible_by_edge.entry(key(ends)).or_default() |= is_visible;
    }
    let boundary = edges().filter(|&(.., is_visible)| is_visible).filter_map(|(ends, submesh, _)| {
        // The neighbouring triangle has the same edge in the opposite direction.
        let opposite_is_visible = is_visible_by_edge.get(&key([ends[1], ends[0]])).copied();
        (opposite_is_visible != Some(true)).then_some(BoundaryEdge {
            ends,
            submesh,
            is_cut: opposite_is_visible.is_some(),
        })
    });
    boundary.collect()
}

/// Groups the edges into connected rims, by union-find on their welded vertices.
fn group_into_rims(mut edges: Vec<BoundaryEdge>, welded: &[u32]) -> Vec<Vec<BoundaryEdge>> {
    /// Finds the representative of a vertex's set, and halves the path on the way.
    fn root(parents: &mut [u32], mut vertex: u32) -> u32 {
        while parents[vertex as usize] != vertex {
            parents[vertex as usize] = parents[parents[vertex as usize] as usize];
            vertex = parents[vertex as usize];
        }
        vertex
    }
    let mut parents = welded.to_vec();
    for edge in &edges {
        let [a, b] = edge.ends.map(|end| root(&mut parents, end));
        parents[a as usize] = b;
    }
    let roots: Vec<u32> = (0..welded.len() as u32).map(|vertex| root(&mut parents, vertex)).collect();
    let rim_of = |edge: &BoundaryEdge| roots[edge.ends[0] as usize];
    edges.sort_by_key(rim_of);
    edges.chunk_by(|a, b| rim_of(a) == rim_of(b)).map(<[BoundaryEdge]>::to_vec).collect()
}

/// A rim is at the neck if it touches the trunk, and either hiding the head has cut it or it is a collar: it lies above
/// the chest and surrounds the neck. `t_pose_position` gives a vertex's position.
fn is_neck(
    rim: &[BoundaryEdge],
    geometry: &Geometry,
    rig: &Rig,
    humanoid: &Humanoid,
    t_pose_position: impl Fn(u32) -> Vec3,
) -> bool {
    let is_on_trunk = |edge: &BoundaryEdge| {
        let (bone, _) = rig.joints[usize::from(geometry.vertices[edge.ends[0] as usize].bone_indices[0])];
        let is_shoulder = |human| matches!(human, HumanBone::LeftShoulder | HumanBone::RightShoulder);
        // `HumanBone` lists the bones from the hips to the head first.
        rig.nearest_human_bone(bone).is_some_and(|human| human <= HumanBone::Head || is_shoulder(human))
    };
    let points = rim.iter().map(|edge| t_pose_position(edge.ends[0]));
    let [low, high] = points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)]);
    let neck_xz = humanoid.positions[HumanBone::Head].xz();
    let chest_height = humanoid.positions[humanoid.chest()].y;
    let surrounds_neck = low.xz().cmple(neck_xz).all() && neck_xz.cmple(high.xz()).all();
    let is_collar = low.y > chest_height && surrounds_neck;
    rim.iter().any(is_on_trunk) && (is_collar || rim.iter().any(|edge| edge.is_cut))
}

impl Model {
    /// Returns extra triangles to draw with one of [`Self::submeshes`] in the first-person view, after its
    /// `first_person` indices. They close the neck, so that the user does not look into a hollow trunk.
    ///
    /// The values are vertex indices, like those of [`Self::indices`]. The slice is empty for most submeshes, and for a
    /// `submesh` that is out of range. The first call computes the caps, so make it on a loading thread.
    pub fn first_person_cap(&self, submesh: usize) -> &[u32] {
        let caps = self.prepared.neck_caps[self.shown_level].get_or_init(|| compute_caps(self));
        caps.get(submesh).map_or(&[], Vec::as_slice)
    }
}
