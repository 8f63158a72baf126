//! A mesh in the T-pose, with each vertex given to the part of the body that moves it most.

use glam::{Affine3A, Vec3A};

use crate::math::bounded;
use crate::mesh::Geometry;
use crate::skeleton::{HumanBone, Humanoid, Rig};

/// What a vertex belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Owner {
    /// A bone of the trunk or a limb, or a finger. The face is the head's. `None` for what the body does not carry.
    pub bone: Option<HumanBone>,
    /// Whether a spring swings it, as with hair and skirts.
    pub is_soft: bool,
    /// Whether it belongs to some other bone that hangs from that one, as a prop in a hand does.
    pub is_attached: bool,
}

#[derive(Default)]
pub(crate) struct Surface<'a> {
    pub(super) points: Vec<Vec3A>,
    pub(super) owners: Vec<Owner>,
    pub(super) triangles: &'a [[u32; 3]],
}

impl<'a> Surface<'a> {
    /// `geometry` is in the library's space, and `swinging` are the bones that springs move.
    pub fn new(geometry: &'a Geometry, rig: &Rig, humanoid: &Humanoid, swinging: &[u32]) -> Self {
        let mut is_soft = vec![false; rig.hierarchy.len()];
        for &bone in swinging {
            is_soft[bone as usize] = true;
        }
        for bone in rig.hierarchy.parents_first() {
            is_soft[bone as usize] |= rig.hierarchy.parent(bone).is_some_and(|parent| is_soft[parent as usize]);
        }
        let joint = |&(bone, inverse_bind): &(u32, Affine3A)| {
            let matrix = humanoid.t_pose_matrices[bone as usize] * inverse_bind;
            let human = rig.carrier(bone).filter(|_| bounded(&matrix.to_cols_array()));
            let is_attached = human.is_some_and(|human| rig.map.get(human) != Some(bone));
            let human = human.map(|human| if human.is_face() { HumanBone::Head } else { human });
            (matrix, Owner { bone: human, is_soft: is_soft[bone as usize], is_attached })
        };
        let joints: Vec<(Affine3A, Owner)> = rig.joints.iter().map(joint).collect();
        let heaviest = || geometry.vertices.iter().map(|vertex| (vertex, &joints[usize::from(vertex.bone_indices[0])]));
        Self {
            points: heaviest().map(|(vertex, joint)| joint.0.transform_point3a(vertex.position.into())).collect(),
            owners: heaviest().map(|(_, joint)| joint.1).collect(),
            triangles: geometry.indices.as_chunks().0,
        }
    }

    /// Each vertex that the body carries, with its bone and whether it is soft.
    pub(super) fn vertices(&self) -> impl Iterator<Item = (Vec3A, HumanBone, bool)> {
        self.points.iter().zip(&self.owners).filter_map(|(&point, owner)| Some((point, owner.bone?, owner.is_soft)))
    }
}
