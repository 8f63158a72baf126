//! Computes the model-space transforms of a pose's bones on demand, when a host reads them.

use glam::{Quat, Vec3A};
use smallvec::SmallVec;

use super::decompose::decompose;
use super::human_tree::{HumanTree, MAX_FRAMES, ROOT_FRAME, SpringFrame};
use super::{HumanBone, HumanPose};
use crate::math::lanes::LANES;
use crate::math::{Matrix, Transform};

/// A transform with uniform scale, which is all that a frame of a [`HumanTree`] needs.
#[derive(Clone, Copy)]
struct Similarity {
    rotation: Quat,
    position: Vec3A,
    scale: f32,
}

impl Similarity {
    #[inline(always)]
    fn transform_point(&self, point: Vec3A) -> Vec3A {
        // This rotates by two cross products, which SSE does faster than the dot products of `Quat * Vec3A`.
        let axis = Vec3A::from_vec4(self.rotation.into());
        let point = point * self.scale;
        let twice_cross = axis.cross(point + point);
        self.position + point + twice_cross * self.rotation.w + axis.cross(twice_cross)
    }

    /// The model-space transform of something that is at `offset` within this frame.
    #[inline(always)]
    fn compose(&self, offset: &Transform) -> Transform {
        // Most bones are at the origin of their frame.
        let is_at_origin = offset.translation.map(f32::to_bits) == [0; 3];
        let position = if is_at_origin { self.position } else { self.transform_point(offset.translation.into()) };
        Transform {
            translation: position.into(),
            rotation: (self.rotation * offset.quat()).into(),
            scale: offset.scale.map(|factor| factor * self.scale),
        }
    }
}

/// Reads any bones of one pose. Reading them in rising order is fastest.
///
/// A reader is too large to move cheaply, so it is made empty and then opened on a pose in place.
pub(crate) struct BoneReader<'a> {
    /// Set for a pose that a [`HumanTree`] computes. `frames` then holds that tree's frames.
    tree: Option<&'a HumanTree>,
    frames: SmallVec<[Similarity; MAX_FRAMES]>,
    /// For any other pose, each bone's matrix in model space.
    matrices: &'a [Matrix],
    /// The matrices are decomposed eight at a time. `cached` holds the eight from this index on.
    cache_start: usize,
    cached: [Transform; LANES],
}

impl<'a> BoneReader<'a> {
    #[inline(always)]
    pub fn empty() -> Self {
        let cached = [Transform::IDENTITY; LANES];
        Self { tree: None, frames: SmallVec::new(), matrices: &[], cache_start: usize::MAX, cached }
    }

    pub(super) fn open_matrices(&mut self, matrices: &'a [Matrix]) {
        self.matrices = matrices;
    }

    /// `swing` gives the rotation of a spring bone away from its rest.
    pub(super) fn open_tree(
        &mut self,
        tree: &'a HumanTree,
        pose: &HumanPose,
        scale: f32,
        swing: impl Fn(u32) -> Option<Quat>,
    ) {
        self.tree = Some(tree);
        self.add_human_frames(tree, pose, scale);
        self.add_spring_frames(tree, swing);
    }

    /// A bone's transform in model space. The reader must be open, and the bone must exist.
    #[inline(always)]
    pub fn bone(&mut self, bone: usize) -> Transform {
        if let Some(tree) = self.tree {
            let (frame, offset) = &tree.attachments[bone];
            return self.frames[*frame as usize].compose(offset);
        }
        let group_start = bone / LANES * LANES;
        if self.cache_start != group_start {
            self.cache_start = group_start;
            self.cached = decompose(&self.matrices[group_start..]);
        }
        self.cached[bone % LANES]
    }

    /// Forward kinematics for the human bones. This is the scalar twin of `pose_trees`, and must agree with it.
    fn add_human_frames(&mut self, tree: &HumanTree, pose: &HumanPose, scale: f32) {
        let root = Similarity { rotation: Quat::IDENTITY, position: Vec3A::ZERO, scale };
        self.frames.resize(ROOT_FRAME + 1, root);
        let frames = &mut self.frames[..ROOT_FRAME];
        // The rotation that each bone's children start from. A bone that the rig lacks still passes its rotation on.
        let mut inherited = [pose.rotations[HumanBone::Hips]; ROOT_FRAME];
        frames[0] = Similarity { rotation: inherited[0], position: Vec3A::from(pose.hips) * scale, scale };
        for bone in 1..ROOT_FRAME {
            let human = HumanBone::ALL[bone];
            let parent = HumanBone::PARENTS[bone] as usize;
            let parent_frame = frames[parent];
            let offset_and_presence = tree.offsets[human];
            let is_present = offset_and_presence[3] > 0.0;
            let rotated = inherited[parent] * pose.rotations[human];
            let rotation = if is_present { rotated } else { parent_frame.rotation };
            inherited[bone] = if human.is_finger() { rotation } else { rotated };
            let mut offset = Vec3A::from_vec4(offset_and_presence.into());
            if let Some(side) = human.stretched_arm_side() {
                offset *= 1.0 + pose.stretch.arms[side as usize];
            }
            frames[bone].position = parent_frame.transform_point(offset);
            frames[bone].rotation = rotation;
        }
    }

    fn add_spring_frames(&mut self, tree: &HumanTree, swing: impl Fn(u32) -> Option<Quat>) {
        for SpringFrame { bone, parent_frame, rest_offset } in &tree.spring_frames {
            let at_rest = self.frames[*parent_frame as usize].compose(rest_offset);
            let rotation = at_rest.quat() * swing(*bone).unwrap_or_default();
            self.frames.push(Similarity { rotation, position: at_rest.translation.into(), scale: at_rest.scale[1] });
        }
    }
}
