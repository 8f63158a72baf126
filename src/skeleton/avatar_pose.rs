//! One avatar's pose in a frame, from what a source gives to model-space matrices.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::frames::FrameMap;
use super::human_tree::{HumanTree, TreeLane, pose_trees};
use super::{Hierarchy, HumanBone, HumanPose, Humanoid, Rig};
use crate::math::lanes::LANES;
use crate::math::{Basis, Matrix, Transform, bounded};

/// The two ways to turn a model's poses into matrices.
#[derive(Debug)]
pub(crate) struct PoseLayout {
    /// The fast one, for poses that move only the human bones of a rig that it fits.
    tree: Option<HumanTree>,
    every_bone: FrameMap,
}

impl PoseLayout {
    /// `swinging` are the bones that springs move. `needs_locals` says that every pose needs each bone's local
    /// transform, as constraints do.
    pub fn new(rig: &Rig, swinging: &[u32], needs_locals: bool, outward: &Basis) -> Self {
        let tree = if needs_locals { None } else { HumanTree::new(rig, swinging, outward) };
        Self { tree, every_bone: FrameMap::of_every_bone(rig, outward) }
    }
}

/// Which of a pose's two descriptions hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Content {
    /// `human` alone. All other bones are at rest.
    Human,
    /// `locals` alone.
    Locals,
    /// `human` over `locals`.
    Both,
}

/// In the library's space, relative to the avatar's root.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct AvatarPose {
    content: Content,
    /// The factor by which the model is enlarged. `human` is in the model's own size.
    pub scale: f32,
    /// As [`Self::frame_map`] lays them out, once [`pose_frames`] has run.
    pub frames: Vec<Matrix>,
    locals: Vec<Transform>,
    human: HumanPose,
}

impl AvatarPose {
    /// With room for any pose of the rig.
    pub fn at_rest(rig: &Rig, layout: &PoseLayout) -> Self {
        let tree_frames = layout.tree.as_ref().map_or(0, |tree| tree.frames.frame_count);
        let mut frames: Vec<Matrix> = Vec::with_capacity(tree_frames.max(rig.hierarchy.len()));
        frames.extend(rig.hierarchy.rest.iter().map(|&matrix| Matrix::from(matrix)));
        frames.resize(frames.capacity(), Matrix::IDENTITY);
        Self {
            content: Content::Locals,
            scale: 1.0,
            frames,
            locals: rig.hierarchy.rest_locals(),
            human: HumanPose::default(),
        }
    }

    /// Starts a pose of the human bones alone. The caller must set all of it.
    pub fn start_human(&mut self) -> &mut HumanPose {
        self.content = Content::Human;
        &mut self.human
    }

    /// Starts a pose of any bones, from rest.
    pub fn start_locals(&mut self, rig: &Rig) -> &mut [Transform] {
        self.content = Content::Locals;
        self.reset_locals(rig);
        &mut self.locals
    }

    /// The humanoid pose that goes over the rest. If there is none yet, it is read from the local transforms.
    pub fn human_over_locals(&mut self, initial: impl FnOnce(&[Transform]) -> HumanPose) -> &mut HumanPose {
        if self.content == Content::Locals {
            self.human = initial(&self.locals);
            self.content = Content::Both;
        }
        &mut self.human
    }

    /// `None` if the bones were set directly.
    pub fn human(&self) -> Option<&HumanPose> {
        (self.content != Content::Locals).then_some(&self.human)
    }

    pub fn human_mut(&mut self) -> Option<&mut HumanPose> {
        (self.content != Content::Locals).then_some(&mut self.human)
    }

    /// `None` for a pose of the human bones alone.
    pub fn locals(&self) -> Option<&[Transform]> {
        (self.content != Content::Human).then_some(&self.locals)
    }

    pub fn locals_mut(&mut self) -> Option<&mut [Transform]> {
        (self.content != Content::Human).then_some(&mut self.locals)
    }

    pub fn locals_and_frames(&mut self) -> (Option<&[Transform]>, &mut [Matrix]) {
        ((self.content != Content::Human).then_some(&self.locals), &mut self.frames)
    }

    pub fn frame_map<'a>(&self, layout: &'a PoseLayout) -> &'a FrameMap {
        layout.tree.as_ref().filter(|_| self.content == Content::Human).map_or(&layout.every_bone, |tree| &tree.frames)
    }

    fn reset_locals(&mut self, rig: &Rig) {
        self.locals.copy_from_slice(&rig.hierarchy.rest_transforms);
    }

    /// Ends the body's posing: sizes it, and unless the tree can take it as it is, writes it into the local transforms.
    pub fn retarget(&mut self, rig: &Rig, layout: &PoseLayout, scale: f32) {
        self.scale = scale;
        if self.content != Content::Human || layout.tree.is_none() || self.human.stretch != Vec3::ZERO {
            self.write_locals(rig);
        }
    }

    fn write_locals(&mut self, rig: &Rig) {
        if self.content == Content::Human {
            self.reset_locals(rig);
            self.content = Content::Both;
        }
        if let (Content::Both, Some(humanoid)) = (self.content, &rig.humanoid) {
            humanoid.apply(&self.human, &rig.hierarchy, &mut self.locals);
        }
        if self.scale != 1.0 {
            for root in rig.hierarchy.roots() {
                self.locals[root as usize] = self.locals[root as usize].scaled(self.scale);
            }
        }
    }

    /// A bone relative to its parent, before springs.
    pub fn local(&self, rig: &Rig, bone: u32) -> Transform {
        match (&rig.humanoid, self.content) {
            (Some(humanoid), Content::Human) => {
                let local = humanoid.local(&self.human, &rig.hierarchy, bone);
                if rig.hierarchy.parent(bone).is_none() { local.scaled(self.scale) } else { local }
            }
            _ => self.locals[bone as usize],
        }
    }

    /// The humanoid pose that it shows, in the model's own size.
    pub fn extract(&self, humanoid: &Humanoid, hierarchy: &Hierarchy) -> HumanPose {
        self.human().copied().unwrap_or_else(|| {
            let pose = humanoid.extract(hierarchy, &self.locals);
            HumanPose { hips: pose.hips / self.scale, ..pose }
        })
    }

    /// The viewpoint, and the head's rotation away from the T-pose. It needs no frames.
    pub fn view(&self, rig: &Rig) -> Option<(Vec3, Quat)> {
        let humanoid = rig.humanoid.as_ref()?;
        let (head, rotation) = if self.content == Content::Human {
            let (position, rotation) = humanoid.head(&self.human);
            (position * self.scale, rotation)
        } else {
            let head = Transform::from_affine(&rig.hierarchy.model_matrix(&self.locals, rig.map.get(HumanBone::Head)));
            (head.translation.into(), humanoid.turn_of(HumanBone::Head, head.quat()))
        };
        Some((head + rotation * humanoid.view * self.scale, rotation))
    }

    /// Turns an eye or the jaw in the axes of the T-pose: from there if `from_t_pose`, else from how it is.
    pub fn rotate_face_bone(&mut self, rig: &Rig, bone: HumanBone, rotation: Quat, from_t_pose: bool) {
        if self.content == Content::Human {
            let rotations = &mut self.human.rotations;
            rotations[bone] = if from_t_pose { rotation } else { rotation * rotations[bone] };
        } else if let Some(humanoid) = &rig.humanoid {
            humanoid.turn(bone, rotation, from_t_pose, &mut self.locals);
        }
    }

    /// Moves a bone, with all below it, to a model-space transform. A bone under a flattened parent stays.
    pub fn override_bone(&mut self, rig: &Rig, bone: u32, transform: &Transform) {
        let hierarchy = &rig.hierarchy;
        if self.content == Content::Human {
            self.write_locals(rig);
            hierarchy.to_model(&self.locals, &mut self.frames);
        }
        self.content = Content::Locals;
        let parent = hierarchy.parent(bone).map_or(Matrix::IDENTITY, |parent| self.frames[parent as usize]);
        if let Some(local) = Transform::from_affine(&(parent.affine().inverse() * transform.affine())).checked() {
            self.locals[bone as usize] = local;
            hierarchy.subtree_to_model(bone, &self.locals, &mut self.frames);
        }
    }
}

/// Forward kinematics for a batch of up to eight poses. Frames of the bones that springs move may be left to them.
pub(crate) fn pose_frames<'a>(batch: impl Iterator<Item = (&'a Rig, &'a PoseLayout, &'a mut AvatarPose)>) {
    let mut lanes = SmallVec::<[TreeLane<'_>; LANES]>::new();
    for (rig, layout, pose) in batch {
        if let (Some(tree), Content::Human) = (&layout.tree, pose.content) {
            lanes.push(TreeLane { tree, pose: &pose.human, scale: pose.scale, frames: &mut pose.frames });
            continue;
        }
        rig.hierarchy.to_model(&pose.locals, &mut pose.frames);
        // A clip's scales can multiply out of range.
        if !bounded(bytemuck::cast_slice(&pose.frames[..rig.hierarchy.len()])) {
            pose.reset_locals(rig);
            rig.hierarchy.to_model(&pose.locals, &mut pose.frames);
        }
    }
    pose_trees(&mut lanes);
}
