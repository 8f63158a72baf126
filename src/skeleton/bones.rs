//! A pose's bones in model space, worked out when a host reads them.

use glam::{Quat, Vec3A};
use smallvec::SmallVec;

use super::decompose::decompose;
use super::human_tree::{HumanTree, MAX_FRAMES, ROOT_FRAME};
use super::{HumanBone, HumanPose};
use crate::math::lanes::LANES;
use crate::math::{Matrix, Transform};

/// A frame of the tree, which never has uneven scale.
#[derive(Clone, Copy)]
struct Similarity {
    rotation: Quat,
    position: Vec3A,
    scale: f32,
}

impl Similarity {
    /// By two cross products, which SSE does faster than the dot products of `Quat * Vec3A`.
    #[inline(always)]
    fn point(&self, point: Vec3A) -> Vec3A {
        let (axis, point) = (Vec3A::from_vec4(self.rotation.into()), point * self.scale);
        let twice = axis.cross(point + point);
        self.position + point + twice * self.rotation.w + axis.cross(twice)
    }

    #[inline(always)]
    fn then(&self, offset: &Transform) -> Transform {
        // Most bones have a frame of their own.
        let is_at_origin = offset.translation.map(f32::to_bits) == [0; 3];
        let position = if is_at_origin { self.position } else { self.point(offset.translation.into()) };
        Transform {
            translation: position.into(),
            rotation: (self.rotation * offset.quat()).into(),
            scale: offset.scale.map(|factor| factor * self.scale),
        }
    }
}

/// Reads any bones of one pose. It is fastest in rising order.
///
/// It is too large to move cheaply, so it is made empty and then opened on a pose.
pub(crate) struct BoneReader<'a> {
    /// For a pose of the human bones alone: its tree, with the tree's frames.
    tree: Option<&'a HumanTree>,
    frames: SmallVec<[Similarity; MAX_FRAMES]>,
    /// For any other: a matrix for each bone, and the eight from `first` on, decomposed.
    matrices: &'a [Matrix],
    first: usize,
    group: [Transform; LANES],
}

impl<'a> BoneReader<'a> {
    #[inline(always)]
    pub fn empty() -> Self {
        let group = [Transform::IDENTITY; LANES];
        Self { tree: None, frames: SmallVec::new(), matrices: &[], first: usize::MAX, group }
    }

    pub(super) fn open_matrices(&mut self, matrices: &'a [Matrix]) {
        self.matrices = matrices;
    }

    /// `swing` gives the rotation of a bone that springs move.
    pub(super) fn open_tree(
        &mut self,
        tree: &'a HumanTree,
        pose: &HumanPose,
        scale: f32,
        swing: impl Fn(u32) -> Option<Quat>,
    ) {
        self.tree = Some(tree);
        self.add_human_frames(tree, pose, scale);
        self.add_moved_frames(tree, swing);
    }

    #[inline(always)]
    pub fn bone(&mut self, bone: usize) -> Transform {
        if let Some(tree) = self.tree {
            let (frame, offset) = &tree.bones[bone];
            return self.frames[*frame as usize].then(offset);
        }
        if self.first != bone / LANES * LANES {
            self.first = bone / LANES * LANES;
            self.group = decompose(&self.matrices[self.first..]);
        }
        self.group[bone % LANES]
    }

    /// What `pose_trees` does for eight avatars, for one, and with no matrices.
    fn add_human_frames(&mut self, tree: &HumanTree, pose: &HumanPose, scale: f32) {
        let root = Similarity { rotation: Quat::IDENTITY, position: Vec3A::ZERO, scale };
        self.frames.resize(ROOT_FRAME + 1, root);
        let frames = &mut self.frames[..ROOT_FRAME];
        let mut inherited = [pose.rotations[HumanBone::Hips]; ROOT_FRAME];
        frames[0] = Similarity { rotation: inherited[0], position: Vec3A::from(pose.hips) * scale, scale };
        for bone in 1..ROOT_FRAME {
            let (human, parent) = (HumanBone::ALL[bone], HumanBone::PARENTS[bone] as usize);
            let (above, offset) = (frames[parent], tree.offsets[human]);
            let turned = inherited[parent] * pose.rotations[human];
            let rotation = if offset[3] > 0.0 { turned } else { above.rotation };
            inherited[bone] = if human.is_finger() { rotation } else { turned };
            let mut offset = Vec3A::from_vec4(offset.into());
            if let Some(side) = human.lengthens_arm() {
                offset *= 1.0 + pose.stretch.arms[side as usize];
            }
            frames[bone].position = above.point(offset);
            frames[bone].rotation = rotation;
        }
    }

    fn add_moved_frames(&mut self, tree: &HumanTree, swing: impl Fn(u32) -> Option<Quat>) {
        for (bone, parent, offset) in &tree.moved {
            let at_rest = self.frames[*parent as usize].then(offset);
            let rotation = at_rest.quat() * swing(*bone).unwrap_or_default();
            self.frames.push(Similarity { rotation, position: at_rest.translation.into(), scale: at_rest.scale[1] });
        }
    }
}
