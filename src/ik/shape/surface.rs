//! A mesh in the T-pose, with each vertex given to the part of the body that moves it most.

use glam::{Affine3A, Vec3A};

use crate::math::are_bounded;
use crate::mesh::Geometry;
use crate::skeleton::{HumanBone, Humanoid, Rig};

/// The part of the body that a vertex belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct VertexOwner {
    /// The bone of the trunk, a limb or a finger that carries the vertex. The face counts as the head. `None` if no
    /// human bone carries it.
    pub bone: Option<HumanBone>,
    /// Whether a spring moves the vertex, as in hair and skirts.
    pub is_spring_driven: bool,
    /// Whether the vertex is skinned to another bone that hangs from `bone`, as a prop in a hand is.
    pub is_attached: bool,
}

/// A mesh in the T-pose, in model space. The default has no vertices.
#[derive(Default)]
pub(crate) struct TPoseMesh<'a> {
    /// Each vertex's position, skinned by its heaviest joint alone.
    pub(super) points: Vec<Vec3A>,
    pub(super) owners: Vec<VertexOwner>,
    pub(super) triangles: &'a [[u32; 3]],
}

impl<'a> TPoseMesh<'a> {
    /// Poses a mesh in the T-pose. `geometry` is in the library's space, and `swinging` lists the bones that springs
    /// move.
    pub fn new(geometry: &'a Geometry, rig: &Rig, humanoid: &Humanoid, swinging: &[u32]) -> Self {
        let mut is_spring_driven = vec![false; rig.hierarchy.len()];
        for &bone in swinging {
            is_spring_driven[bone as usize] = true;
        }
        for bone in rig.hierarchy.parents_first() {
            is_spring_driven[bone as usize] |=
                rig.hierarchy.parent(bone).is_some_and(|parent| is_spring_driven[parent as usize]);
        }
        let joint = |&(bone, inverse_bind): &(u32, Affine3A)| {
            let matrix = humanoid.t_pose_matrices[bone as usize] * inverse_bind;
            let human = rig.nearest_human_bone(bone).filter(|_| are_bounded(&matrix.to_cols_array()));
            let is_attached = human.is_some_and(|human| rig.map.get(human) != Some(bone));
            let human = human.map(|human| if human.is_face() { HumanBone::Head } else { human });
            (matrix, VertexOwner { bone: human, is_spring_driven: is_spring_driven[bone as usize], is_attached })
        };
        let joints: Vec<(Affine3A, VertexOwner)> = rig.joints.iter().map(joint).collect();
        // A vertex's first joint is its heaviest.
        let skinned = || geometry.vertices.iter().map(|vertex| (vertex, &joints[usize::from(vertex.bone_indices[0])]));
        Self {
            points: skinned().map(|(vertex, (matrix, _))| matrix.transform_point3a(vertex.position.into())).collect(),
            owners: skinned().map(|(_, (_, owner))| *owner).collect(),
            triangles: geometry.indices.as_chunks().0,
        }
    }

    /// Each vertex that the body carries, with its bone and whether a spring moves it.
    pub(super) fn vertices(&self) -> impl Iterator<Item = (Vec3A, HumanBone, bool)> {
        self.points
            .iter()
            .zip(&self.owners)
            .filter_map(|(&point, owner)| Some((point, owner.bone?, owner.is_spring_driven)))
    }
}
