//! A validated forest of bones, and forward kinematics over it.
//!
//! Bones keep the file's indices, so a parent may come after its child. A separate depth-first order puts parents
//! first, and makes every subtree one contiguous range.

use std::ops::Mul;

use glam::{Affine3A, Quat};
use serde::{Deserialize, Serialize};

use crate::error::{Result, error};
use crate::math::{Transform, affine_rows, are_bounded};

/// A bone of a model. Every glTF node is one, and keeps its index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RigBone {
    /// The bone's name, which may be empty and need not be unique.
    pub name: String,
    /// The index of the parent, which may come before or after this bone. `None` for a root.
    pub parent: Option<u32>,
    /// The rest transform, relative to the parent.
    pub rest: Transform,
}

/// An affine matrix, in any memory layout.
pub(crate) trait BoneMatrix: Copy + From<Affine3A> + Mul<Output = Self> {}
impl<M: Copy + From<Affine3A> + Mul<Output = M>> BoneMatrix for M {}

/// A range of [`Hierarchy::order`].
#[derive(Clone, Copy, Debug, Default)]
struct OrderRange {
    start: u32,
    end: u32,
}

/// Bones that are known to form a forest, with usable rest transforms.
#[derive(Debug, Default)]
pub(crate) struct Hierarchy {
    pub bones: Vec<RigBone>,
    /// `(bone, parent)` for every bone, depth first.
    order: Vec<(u32, Option<u32>)>,
    /// For each bone, the range of `order` that holds the bone and then its descendants.
    subtrees: Vec<OrderRange>,
    /// The number of bones on the longest path from a root.
    pub depth: usize,
    /// Each bone's rest transform in model space.
    pub rest: Vec<Affine3A>,
    /// Each bone's local rest transform. These repeat [`RigBone::rest`] in one array, so that a pose can copy them.
    pub rest_transforms: Vec<Transform>,
}

impl Hierarchy {
    /// Fails if a parent is out of range, parents form a cycle, or a transform is unusable.
    pub fn new(mut bones: Vec<RigBone>) -> Result<Self> {
        check_bones(&mut bones)?;
        let rest_transforms = bones.iter().map(|bone| bone.rest).collect();
        let mut hierarchy = Self { bones, rest_transforms, ..Self::default() };
        hierarchy.sort_depth_first()?;
        let mut rest = vec![Affine3A::IDENTITY; hierarchy.len()];
        hierarchy.to_model(&hierarchy.rest_transforms, &mut rest);
        if let Some(index) = rest.iter().position(|matrix| !are_bounded(&affine_rows(matrix))) {
            let name = &hierarchy.bones[index].name;
            return Err(error!(InvalidData, "the transforms above node {index} ({name:?}) multiply to a huge value"));
        }
        hierarchy.rest = rest;
        Ok(hierarchy)
    }

    /// Fills in `order`, `subtrees` and `depth`. Fails if parents form a cycle.
    fn sort_depth_first(&mut self) -> Result<()> {
        let count = self.len();
        // Roots and children are listed in reverse, so that the stack visits siblings in the file's order.
        let mut children = vec![Vec::new(); count];
        let mut stack = Vec::new();
        for (index, bone) in self.bones.iter().enumerate().rev() {
            match bone.parent {
                Some(parent) => children[parent as usize].push(index as u32),
                None => stack.push((index as u32, 1)),
            }
        }

        self.order = Vec::with_capacity(count);
        self.subtrees = vec![OrderRange::default(); count];
        while let Some((bone, depth)) = stack.pop() {
            let start = self.order.len() as u32;
            self.subtrees[bone as usize] = OrderRange { start, end: start + 1 };
            self.order.push((bone, self.bones[bone as usize].parent));
            self.depth = self.depth.max(depth);
            stack.extend(children[bone as usize].iter().map(|&child| (child, depth + 1)));
        }
        // A bone that was not reached from any root is in a cycle, or hangs from one.
        if let Some(index) = self.subtrees.iter().position(|subtree| subtree.end == 0) {
            let name = &self.bones[index].name;
            return Err(error!(InvalidData, "the parents of node {index} ({name:?}) form a cycle"));
        }

        // Extend each range over the bone's descendants, from the leaves up.
        for &(bone, parent) in self.order.iter().rev() {
            if let Some(parent) = parent {
                let child_end = self.subtrees[bone as usize].end;
                let parent_range = &mut self.subtrees[parent as usize];
                parent_range.end = parent_range.end.max(child_end);
            }
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.bones.len()
    }

    pub fn parent(&self, bone: u32) -> Option<u32> {
        self.bones[bone as usize].parent
    }

    /// The parent, the grandparent and so on, up to a root.
    pub fn ancestors(&self, bone: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(self.parent(bone), |&bone| self.parent(bone))
    }

    /// Every bone, depth first.
    pub fn parents_first(&self) -> impl Iterator<Item = u32> {
        self.order.iter().map(|&(bone, _)| bone)
    }

    pub fn roots(&self) -> impl Iterator<Item = u32> {
        let bone_at = |index: u32| self.order.get(index as usize).map(|&(bone, _)| bone);
        std::iter::successors(bone_at(0), move |&root| bone_at(self.subtrees[root as usize].end))
    }

    /// `bone` and all its descendants, parents first.
    pub fn subtree(&self, bone: u32) -> impl ExactSizeIterator<Item = u32> {
        let OrderRange { start, end } = self.subtrees[bone as usize];
        self.order[start as usize..end as usize].iter().map(|&(bone, _)| bone)
    }

    pub fn children(&self, bone: u32) -> impl Iterator<Item = u32> {
        let OrderRange { start, end } = self.subtrees[bone as usize];
        let bone_at = move |index: u32| (index < end).then(|| self.order[index as usize].0);
        // Each child's subtree ends where the next child's starts.
        std::iter::successors(bone_at(start + 1), move |&child| bone_at(self.subtrees[child as usize].end))
    }

    /// Whether `bone` is a descendant of `ancestor`. No bone is below itself.
    pub fn is_below(&self, bone: u32, ancestor: u32) -> bool {
        let OrderRange { start, end } = self.subtrees[ancestor as usize];
        (start + 1..end).contains(&self.subtrees[bone as usize].start)
    }

    /// Whether `bone` is `top` or one of its descendants.
    pub(super) fn is_in_subtree(&self, bone: u32, top: u32) -> bool {
        bone == top || self.is_below(bone, top)
    }

    /// A new copy of the local rest transforms.
    pub fn rest_locals(&self) -> Vec<Transform> {
        self.rest_transforms.clone()
    }

    /// Forward kinematics: writes every bone's model-space matrix to `model`.
    pub fn to_model<M: BoneMatrix>(&self, locals: &[Transform], model: &mut [M]) {
        self.range_to_model(OrderRange { start: 0, end: self.len() as u32 }, locals, model);
    }

    /// Forward kinematics for `bone` and its descendants. Its parent's matrix in `model` must be up to date.
    pub fn subtree_to_model<M: BoneMatrix>(&self, bone: u32, locals: &[Transform], model: &mut [M]) {
        self.range_to_model(self.subtrees[bone as usize], locals, model);
    }

    fn range_to_model<M: BoneMatrix>(&self, range: OrderRange, locals: &[Transform], model: &mut [M]) {
        for &(bone, parent) in &self.order[range.start as usize..range.end as usize] {
            let local = M::from(locals[bone as usize].affine());
            model[bone as usize] = parent.map_or(local, |parent| model[parent as usize] * local);
        }
    }

    /// The product of the rotations from a root down to `bone`, which ignores scale. It is the identity for `None`.
    pub fn model_rotation(&self, locals: &[Transform], bone: Option<u32>) -> Quat {
        let chain = std::iter::successors(bone, |&bone| self.parent(bone));
        chain.fold(Quat::IDENTITY, |below, bone| locals[bone as usize].quat() * below).normalize()
    }

    /// One bone's transform in model space. It is the identity for `None`.
    pub fn model_matrix(&self, locals: &[Transform], bone: Option<u32>) -> Affine3A {
        let chain = std::iter::successors(bone, |&bone| self.parent(bone));
        chain.fold(Affine3A::IDENTITY, |below, bone| locals[bone as usize].affine() * below)
    }
}

/// Checks each bone's rest transform and the range of its parent, and normalises its rotation.
fn check_bones(bones: &mut [RigBone]) -> Result<()> {
    let count = bones.len();
    for (index, bone) in bones.iter_mut().enumerate().rev() {
        let name = &bone.name;
        bone.rest = bone.rest.sanitized().ok_or_else(|| {
            error!(InvalidData, "node {index} ({name:?}) has a NaN, infinite or huge transform, or a zero rotation")
        })?;
        if let Some(parent) = bone.parent
            && parent as usize >= count
        {
            return Err(error!(InvalidData, "node {index} ({name:?}) has parent {parent} of {count} nodes"));
        }
    }
    Ok(())
}
