//! The validated bone hierarchy that poses refer to.

use std::ops::Mul;

use glam::{Affine3A, Quat};
use serde::{Deserialize, Serialize};

use super::{HumanBone, Humanoid, HumanoidMap, calmer_bind_pose, straighten};
use crate::error::{Result, ensure, error};
use crate::math::{Transform, affine_from_rows, affine_rows, bounded};

/// A bone of a model. Every glTF node is one, and keeps its index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigBone {
    /// May be empty, and may repeat.
    pub name: String,
    /// May come before or after this bone.
    pub parent: Option<u32>,
    /// Relative to the parent.
    pub rest: Transform,
}

/// An entry of the skinning palette. A bone bound in two ways has two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The bone that moves it.
    pub bone: u32,
    /// Takes a vertex into the bone's frame: three rows of four, each ending with its translation.
    pub inverse_bind: [f32; 12],
}

/// An affine matrix, in any layout.
pub(crate) trait BoneMatrix: Copy + From<Affine3A> + Mul<Output = Self> {}
impl<M: Copy + From<Affine3A> + Mul<Output = M>> BoneMatrix for M {}

/// Bones known to form a forest, with usable rest transforms.
#[derive(Debug, Default)]
pub(crate) struct Hierarchy {
    pub bones: Vec<RigBone>,
    /// `(bone, parent)`, depth first, so that every subtree is one run.
    order: Vec<(u32, Option<u32>)>,
    /// Where each bone's subtree starts and ends in `order`.
    subtrees: Vec<(u32, u32)>,
    /// Bones on the longest path from a root.
    pub depth: usize,
    /// The resting transforms, in model space.
    pub rest: Vec<Affine3A>,
    /// And relative to each parent, side by side for copying.
    pub rest_transforms: Vec<Transform>,
}

impl Hierarchy {
    pub fn new(mut bones: Vec<RigBone>) -> Result<Self> {
        let count = bones.len();
        let mut children = vec![Vec::new(); count];
        let mut pending = Vec::new();
        for (index, bone) in bones.iter_mut().enumerate().rev() {
            let name = &bone.name;
            bone.rest = bone.rest.checked().ok_or_else(|| {
                error!(InvalidData, "node {index} ({name:?}) has a NaN, infinite or huge transform, or a zero rotation")
            })?;
            match bone.parent {
                Some(parent) => children
                    .get_mut(parent as usize)
                    .ok_or_else(|| error!(InvalidData, "node {index} ({name:?}) has parent {parent} of {count} nodes"))?
                    .push(index as u32),
                None => pending.push((index as u32, 1)),
            }
        }

        let mut order = Vec::with_capacity(count);
        let mut subtrees = vec![(0, 0); count];
        let mut depth = 0;
        while let Some((bone, level)) = pending.pop() {
            subtrees[bone as usize] = (order.len() as u32, order.len() as u32 + 1);
            order.push((bone, bones[bone as usize].parent));
            depth = depth.max(level);
            pending.extend(children[bone as usize].iter().map(|&child| (child, level + 1)));
        }
        if let Some(index) = subtrees.iter().position(|subtree| subtree.1 == 0) {
            return Err(error!(InvalidData, "the parents of node {index} ({:?}) form a cycle", bones[index].name));
        }
        for &(bone, parent) in order.iter().rev() {
            if let Some(parent) = parent {
                subtrees[parent as usize].1 = subtrees[parent as usize].1.max(subtrees[bone as usize].1);
            }
        }

        let rest_transforms = bones.iter().map(|bone| bone.rest).collect();
        let mut hierarchy = Self { bones, order, subtrees, depth, rest: Vec::new(), rest_transforms };
        let mut rest = vec![Affine3A::IDENTITY; count];
        hierarchy.to_model(&hierarchy.rest_locals(), &mut rest);
        if let Some(index) = rest.iter().position(|matrix| !bounded(&affine_rows(matrix))) {
            let name = &hierarchy.bones[index].name;
            return Err(error!(InvalidData, "the transforms above node {index} ({name:?}) multiply to a huge value"));
        }
        hierarchy.rest = rest;
        Ok(hierarchy)
    }

    pub fn len(&self) -> usize {
        self.bones.len()
    }

    pub fn parent(&self, bone: u32) -> Option<u32> {
        self.bones[bone as usize].parent
    }

    /// Parent, grandparent and so on.
    pub fn ancestors(&self, bone: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.parent(bone), |&bone| self.parent(bone))
    }

    pub fn parents_first(&self) -> impl Iterator<Item = u32> {
        self.order.iter().map(|entry| entry.0)
    }

    pub fn roots(&self) -> impl Iterator<Item = u32> {
        let at = |index: u32| self.order.get(index as usize).map(|entry| entry.0);
        std::iter::successors(at(0), move |&root| at(self.subtrees[root as usize].1))
    }

    /// `bone` and all that hangs from it, parents first.
    pub fn subtree(&self, bone: u32) -> impl ExactSizeIterator<Item = u32> {
        let (start, end) = self.subtrees[bone as usize];
        self.order[start as usize..end as usize].iter().map(|entry| entry.0)
    }

    pub fn children(&self, bone: u32) -> impl Iterator<Item = u32> {
        let (start, end) = self.subtrees[bone as usize];
        let at = move |place: u32| (place < end).then(|| self.order[place as usize].0);
        std::iter::successors(at(start + 1), move |&child| at(self.subtrees[child as usize].1))
    }

    /// Whether `bone` hangs, at any depth, from `ancestor`.
    pub fn is_below(&self, bone: u32, ancestor: u32) -> bool {
        let (start, end) = self.subtrees[ancestor as usize];
        (start + 1..end).contains(&self.subtrees[bone as usize].0)
    }

    pub fn rest_locals(&self) -> Vec<Transform> {
        self.rest_transforms.clone()
    }

    /// Forward kinematics.
    pub fn to_model<M: BoneMatrix>(&self, locals: &[Transform], model: &mut [M]) {
        self.to_model_within((0, self.len() as u32), locals, model);
    }

    /// The same for one bone and all that hangs from it.
    pub fn subtree_to_model<M: BoneMatrix>(&self, bone: u32, locals: &[Transform], model: &mut [M]) {
        self.to_model_within(self.subtrees[bone as usize], locals, model);
    }

    fn to_model_within<M: BoneMatrix>(&self, (start, end): (u32, u32), locals: &[Transform], model: &mut [M]) {
        for &(bone, parent) in &self.order[start as usize..end as usize] {
            let local = M::from(locals[bone as usize].affine());
            model[bone as usize] = parent.map_or(local, |parent| model[parent as usize] * local);
        }
    }

    /// The product of the rotations from a root down to `bone`, which ignores scale. Identity for no bone.
    pub fn model_rotation(&self, locals: &[Transform], bone: Option<u32>) -> Quat {
        let chain = std::iter::successors(bone, |&bone| self.parent(bone));
        chain.fold(Quat::IDENTITY, |below, bone| locals[bone as usize].quat() * below).normalize()
    }

    /// One bone's transform in model space. Identity for no bone.
    pub fn model_matrix(&self, locals: &[Transform], bone: Option<u32>) -> Affine3A {
        let chain = std::iter::successors(bone, |&bone| self.parent(bone));
        chain.fold(Affine3A::IDENTITY, |below, bone| locals[bone as usize].affine() * below)
    }

    /// One joint for each bone, bound in the rest pose.
    pub fn joints_at_rest(&self) -> Vec<Joint> {
        (0..self.len() as u32).map(|bone| self.joint_at_rest(bone).unwrap_or(Joint::unbound(bone))).collect()
    }

    /// A joint that leaves model-space vertices where they are at rest. `None` if the bone is scaled to nothing.
    pub fn joint_at_rest(&self, bone: u32) -> Option<Joint> {
        let inverse_bind = affine_rows(&self.rest[bone as usize].inverse());
        bounded(&inverse_bind).then_some(Joint { bone, inverse_bind })
    }
}

impl Joint {
    /// A joint for vertices that are already in the bone's frame.
    pub(crate) fn unbound(bone: u32) -> Self {
        Self { bone, inverse_bind: affine_rows(&Affine3A::IDENTITY) }
    }
}

/// What a humanoid's rest pose is known to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum RestPose {
    /// A T-pose facing +Z, as VRM promises. It is taken as it is.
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
    /// For each joint, whether it is the head or hangs from it.
    pub head_joints: Vec<bool>,
    humans_above: Vec<Option<HumanBone>>,
    /// `None` unless the map has hips and a head.
    pub humanoid: Option<Humanoid>,
    /// Whether its T-pose was made from its bind pose, since its nodes are in mid-pose.
    pub is_posed_from_bind: bool,
}

impl Rig {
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
            ensure!(bounded(inverse_bind), InvalidData, "joint {index} has a NaN or huge inverse bind matrix");
        }
        for (human, bone) in map.entries() {
            ensure!((bone as usize) < count, InvalidData, "{} is node {bone} of {count} nodes", human.name());
        }
        let on_head = |joint: &Joint| {
            map.get(HumanBone::Head).is_some_and(|head| joint.bone == head || hierarchy.is_below(joint.bone, head))
        };
        let head_joints = joints.iter().map(on_head).collect();
        let joints: Vec<_> = joints.iter().map(|joint| (joint.bone, affine_from_rows(&joint.inverse_bind))).collect();
        let bind_pose = (rest_pose == RestPose::Unknown).then(|| calmer_bind_pose(&hierarchy, &map, &joints)).flatten();
        let is_posed_from_bind = bind_pose.is_some();
        let t_pose = match rest_pose {
            RestPose::TPose => hierarchy.rest_locals(),
            RestPose::Unknown => straighten(&hierarchy, &map, bind_pose.unwrap_or_else(|| hierarchy.rest_locals())),
        };
        let humanoid = Humanoid::new(&hierarchy, &map, t_pose, viewpoint);
        let mut humans_above = vec![None; count];
        for (human, bone) in map.entries() {
            humans_above[bone as usize] = Some(human);
        }
        for bone in hierarchy.parents_first() {
            let inherited = hierarchy.parent(bone).and_then(|parent| humans_above[parent as usize]);
            humans_above[bone as usize] = humans_above[bone as usize].or(inherited);
        }
        Ok(Self { hierarchy, joints, map, head_joints, humans_above, humanoid, is_posed_from_bind })
    }

    /// For each joint, what takes a vertex from its bind pose to the rest pose.
    pub fn rest_palette(&self) -> Vec<Affine3A> {
        self.joints.iter().map(|&(bone, inverse_bind)| self.hierarchy.rest[bone as usize] * inverse_bind).collect()
    }

    /// The human bone that a bone is or hangs from.
    pub fn carrier(&self, bone: u32) -> Option<HumanBone> {
        self.humans_above[bone as usize]
    }

    /// The same, where the hips stand for none.
    pub fn human_above(&self, bone: u32) -> HumanBone {
        self.carrier(bone).unwrap_or(HumanBone::Hips)
    }

    /// Whether a bone is a humanoid's hips, or they hang from it.
    pub fn carries_hips(&self, bone: u32) -> bool {
        self.humanoid.is_some() && self.map.get(HumanBone::Hips).is_some_and(|hips| self.carries(bone, hips))
    }

    /// The same for any of its human bones.
    pub fn carries_human_bone(&self, bone: u32) -> bool {
        self.humanoid.is_some() && self.map.entries().any(|(_, human)| self.carries(bone, human))
    }

    fn carries(&self, bone: u32, other: u32) -> bool {
        bone == other || self.hierarchy.is_below(other, bone)
    }
}
