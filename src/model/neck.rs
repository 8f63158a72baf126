//! Closes the neck in the wearer's own view, where the head is not drawn and the trunk would be seen to be hollow.

use std::collections::HashMap;

use glam::{Vec3, Vec3Swizzles};

use super::Model;
use crate::mesh::{Geometry, SkinVertex, span};
use crate::skeleton::{HumanBone, Humanoid, Rig};

/// An edge that only one of the wearer's triangles has.
#[derive(Clone, Copy)]
struct OpenEdge {
    /// In that triangle's winding.
    ends: [u32; 2],
    submesh: usize,
    /// Whether the triangle beyond it is one that the wearer does not see.
    is_cut: bool,
}

/// The triangles to add to each submesh, as fans over the openings at the top of the trunk.
fn caps(model: &Model) -> Vec<Vec<u32>> {
    let (geometry, rig) = (model.geometry(), &model.0.rig);
    let mut caps = vec![Vec::new(); geometry.submeshes.len()];
    let Some(humanoid) = &rig.humanoid else { return caps };
    let inward = model.space().inward();
    let position = |vertex: u32| {
        let SkinVertex { position, bone_indices, .. } = geometry.vertices[vertex as usize];
        let (bone, inverse_bind) = rig.joints[usize::from(bone_indices[0])];
        (humanoid.t_pose_matrices[bone as usize] * inverse_bind).transform_point3(inward.point(position).into())
    };
    let welded = weld(geometry);
    for rim in rims(open_edges(geometry, &welded), &welded) {
        if is_neck(&rim, geometry, rig, humanoid, position) {
            let OpenEdge { ends: [hub, _], submesh, .. } = rim[0];
            let spokes =
                rim.iter().filter(|edge| edge.ends.iter().all(|&end| welded[end as usize] != welded[hub as usize]));
            caps[submesh].extend(spokes.flat_map(|edge| [edge.ends[1], edge.ends[0], hub]));
        }
    }
    caps
}

/// For each vertex, the first of its mesh that has the same position. A seam of the UVs is no opening.
fn weld(geometry: &Geometry) -> Vec<u32> {
    let mut welded = Vec::with_capacity(geometry.vertices.len());
    for mesh in &geometry.meshes {
        let mut first = HashMap::new();
        let bits = |vertex: u32| geometry.vertices[vertex as usize].position.map(|length| (length + 0.0).to_bits());
        welded.extend(mesh.vertices.clone().map(|vertex| *first.entry(bits(vertex)).or_insert(vertex)));
    }
    welded
}

fn open_edges(geometry: &Geometry, welded: &[u32]) -> Vec<OpenEdge> {
    // Each edge of each triangle, with its submesh and whether the wearer sees it.
    let edges = || {
        geometry.submeshes.iter().enumerate().flat_map(|(index, submesh)| {
            let seen_triangles = submesh.first_person.len() / 3;
            let triangles = geometry.indices[span(&submesh.indices)].as_chunks().0.iter().enumerate();
            triangles.flat_map(move |(triangle, &[a, b, c])| {
                [[a, b], [b, c], [c, a]].map(|ends| (ends, index, triangle < seen_triangles))
            })
        })
    };
    let key = |ends: [u32; 2]| ends.map(|end| welded[end as usize]);
    let mut is_seen = HashMap::<[u32; 2], bool>::new();
    for (ends, _, seen) in edges() {
        *is_seen.entry(key(ends)).or_default() |= seen;
    }
    let open = edges().filter(|&(.., seen)| seen).filter_map(|(ends, submesh, _)| {
        let beyond = is_seen.get(&key([ends[1], ends[0]])).copied();
        (beyond != Some(true)).then_some(OpenEdge { ends, submesh, is_cut: beyond.is_some() })
    });
    open.collect()
}

/// Groups edges that are joined, by union-find.
fn rims(mut edges: Vec<OpenEdge>, welded: &[u32]) -> Vec<Vec<OpenEdge>> {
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
    let rim_of = |edge: &OpenEdge| roots[edge.ends[0] as usize];
    edges.sort_by_key(rim_of);
    edges.chunk_by(|a, b| rim_of(a) == rim_of(b)).map(<[OpenEdge]>::to_vec).collect()
}

/// A rim is the neck's if hiding the head has cut it, or if it lies above the chest and goes round the neck, as a collar does.
fn is_neck(
    rim: &[OpenEdge],
    geometry: &Geometry,
    rig: &Rig,
    humanoid: &Humanoid,
    position: impl Fn(u32) -> Vec3,
) -> bool {
    let is_on_trunk = |edge: &OpenEdge| {
        let (bone, _) = rig.joints[usize::from(geometry.vertices[edge.ends[0] as usize].bone_indices[0])];
        let is_shoulder = |human| matches!(human, HumanBone::LeftShoulder | HumanBone::RightShoulder);
        rig.carrier(bone).is_some_and(|human| human <= HumanBone::Head || is_shoulder(human))
    };
    let points = rim.iter().map(|edge| position(edge.ends[0]));
    let [low, high] = points.fold([Vec3::MAX, Vec3::MIN], |[low, high], point| [low.min(point), high.max(point)]);
    let (neck, chest) = (humanoid.positions[HumanBone::Head].xz(), humanoid.positions[humanoid.chest()].y);
    let is_collar = low.y > chest && low.xz().cmple(neck).all() && neck.cmple(high.xz()).all();
    rim.iter().any(is_on_trunk) && (is_collar || rim.iter().any(|edge| edge.is_cut))
}

impl Model {
    /// Triangles to draw with one of [`Self::submeshes`] in the wearer's own view, after its `first_person` indices. They
    /// close the neck, so that the wearer does not look into a hollow trunk. Most submeshes have none.
    ///
    /// They are indices as [`Self::indices`] has them. The first call works them out, so make it on a loading thread.
    pub fn first_person_cap(&self, submesh: usize) -> &[u32] {
        self.0.neck_caps[self.1].get_or_init(|| caps(self)).get(submesh).map_or(&[], Vec::as_slice)
    }
}
