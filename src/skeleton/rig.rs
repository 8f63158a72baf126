//! A rig: a hierarchy of bones, the joints that skin a mesh to it, and its humanoid.

use glam::Affine3A;
use serde::{Deserialize, Serialize};

use super::{Hierarchy, HumanBone, Humanoid, HumanoidMap, bind_pose_if_more_neutral, straighten};
use crate::error::{Result, ensure};
use crate::math::{affine_from_rows, affine_rows, are_bounded};

/// An entry of the skinning palette. A bone that is bound with two different matrices has two joints.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The index of the bone that moves this joint.
    pub bone: u32,
    /// Takes a vertex into the bone's frame: three rows of four, each ending with its translation.
    pub inverse_bind: [f32; 12],
}

impl Joint {
    /// A joint for vertices that are already in the bone's frame.
    pub(crate) fn unbound(bone: u32) -> Self {
        Self { bone, inverse_bind: affine_rows(&Affine3A::IDENTITY) }
    }
}

impl Hierarchy {
    /// One joint for each bone, bound in the rest pose.
    pub fn joints_at_rest(&self) -> Vec<Joint> {
        (0..self.len() as u32).map(|bone| self.joint_at_rest(bone).unwrap_or(Joint::unbound(bone))).collect()
    }

    /// A joint that leaves model-space vertices where they are at rest. `None` if the bone is scaled to nothing.
    pub fn joint_at_rest(&self, bone: u32) -> Option<Joint> {
        let inverse_bind = affine_rows(&self.rest[bone as usize].inverse());
        are_bounded(&inverse_bind).then_some(Joint { bone, inverse_bind })
    }
}

/// What a humanoid's rest pose is known to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RestPose {
    /// A T-pose facing +Z, as VRM promises. It is used unchanged.
    TPose,
    /// Any standing pose, which is straightened to a T-pose before retargeting.
    #[default]
    Unknown,
}

/// A hierarchy with its skinning joints and its humanoid, in the library's space.
#[derive(Debug, Default)]
pub(crate) struct Rig {
    pub hierarchy: Hierarchy,
    /// `(bone, inverse bind matrix)` for each palette entry.
    pub joints: Vec<(u32, Affine3A)>,
    pub map: HumanoidMap,
    /// For each joint, whether its bone is the head or a descendant of the head.
    pub head_joints: Vec<bool>,
    /// For each bone, what [`Self::nearest_human_bone`] returns.
    nearest_human_bones: Vec<Option<HumanBone>>,
    /// `None` unless the map has hips and a head.
    pub humanoid: Option<Humanoid>,
    /// Whether the T-pose was made from the bind pose, because the nodes were saved in some other pose.
    pub is_posed_from_bind: bool,
}

impl Rig {
    /// Fails if a joint or the map names no bone, or an inverse bind matrix is not finite.
    ///
    /// `viewpoint` is the one that the file declares, in the head bone's frame.
    pub fn new(
        hierarchy: Hierarchy,
        joints: &[Joint],
        map: HumanoidMap,
        rest_pose: RestPose,
        viewpoint: Option<[f32; 3]>,
    ) -> Result<Self> {
        let count = hierarchy.len();
        for (index, Joint { bone, inverse_bind }) in joints.iter().enumerate() {
            ensure!((*bone as usize) < count, InvalidData, "joint {index} is node {bone} of {count} nodes");
            ensure!(are_bounded(inverse_bind), InvalidData, "joint {index} has a NaN or huge inverse bind matrix");
        }
        for (human, bone) in map.entries() {
            ensure!((bone as usize) < count, InvalidData, "{} is node {bone} of {count} nodes", human.name());
        }
        let head = map.get(HumanBone::Head);
        let is_on_head = |joint: &Joint| head.is_some_and(|head| hierarchy.is_in_subtree(joint.bone, head));
        let head_joints = joints.iter().map(is_on_head).collect();
        let joints: Vec<_> = joints.iter().map(|joint| (joint.bone, affine_from_rows(&joint.inverse_bind))).collect();
        let bind_pose = match rest_pose {
            RestPose::TPose => None,
            RestPose::Unknown => bind_pose_if_more_neutral(&hierarchy, &map, &joints),
        };
        let is_posed_from_bind = bind_pose.is_some();
        let t_pose = match rest_pose {
            RestPose::TPose => hierarchy.rest_locals(),
            RestPose::Unknown => straighten(&hierarchy, &map, bind_pose.unwrap_or_else(|| hierarchy.rest_locals())),
        };
        let humanoid = Humanoid::new(&hierarchy, &map, t_pose, viewpoint);
        let nearest_human_bones = nearest_human_bones(&hierarchy, &map);
        Ok(Self { hierarchy, joints, map, head_joints, nearest_human_bones, humanoid, is_posed_from_bind })
    }

    /// For each joint, the matrix that takes a vertex from its bind pose to the rest pose.
    pub fn rest_palette(&self) -> Vec<Affine3A> {
        self.joints.iter().map(|&(bone, inverse_bind)| self.hierarchy.rest[bone as usize] * inverse_bind).collect()
    }

    /// The human bone that `bone` is mapped to, or else that of its nearest mapped ancestor.
    pub fn nearest_human_bone(&self, bone: u32) -> Option<HumanBone> {
        self.nearest_human_bones[bone as usize]
    }

    /// [`Self::nearest_human_bone`], or the hips for a bone that hangs from no human bone.
    pub fn nearest_human_or_hips(&self, bone: u32) -> HumanBone {
        self.nearest_human_bone(bone).unwrap_or(HumanBone::Hips)
    }

    /// Whether `bone` is the hips or an ancestor of theirs. It is false in a rig that is no humanoid.
    pub fn carries_hips(&self, bone: u32) -> bool {
        self.humanoid.is_some()
            && self.map.get(HumanBone::Hips).is_some_and(|hips| self.hierarchy.is_in_subtree(hips, bone))
    }

    /// Whether `bone` is a human bone or an ancestor of one. It is false in a rig that is no humanoid.
    pub fn is_human_bone_or_ancestor(&self, bone: u32) -> bool {
        self.humanoid.is_some() && self.map.entries().any(|(_, mapped)| self.hierarchy.is_in_subtree(mapped, bone))
    }
}

fn nearest_human_bones(hierarchy: &Hierarchy, map: &HumanoidMap) -> Vec<Option<HumanBone>> {
    let mut nearest = vec![None; hierarchy.len()];
    for (human, bone) in map.entries() {
        nearest[bone as usize] = Some(human);
    }
    for bone in hierarchy.parents_first() {
        let inherited = hierarchy.parent(bone).and_then(|parent| nearest[parent as usize]);
        nearest[bone as usize] = nearest[bone as usize].or(inherited);
    }
    nearest
}
