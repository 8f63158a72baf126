//! One avatar's pose in a frame, from what a source gives to model-space matrices.

use glam::{Quat, Vec3};

use super::bones::BoneReader;
use super::frames::{FrameMap, Frames};
use super::human_tree::{HumanFrames, HumanTree, MAX_FRAMES, ROOT_FRAME, TreeLane, pose_trees};
use super::{Hierarchy, HumanBone, HumanPose, Humanoid, Rig, Stretch};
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
    /// `locals` alone. Of `human`, only the stretch holds: it is what they had before a bone was overridden.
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
    locals: Vec<Transform>,
    /// Those in model space, once [`Self::pose_locals`] has run. A pose of the human bones alone keeps no matrices.
    frames: Vec<Matrix>,
    human: HumanPose,
}

impl AvatarPose {
    /// With room for any pose of the rig.
    pub fn at_rest(rig: &Rig) -> Self {
        let frames = rig.hierarchy.rest.iter().map(|&matrix| Matrix::from(matrix)).collect();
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
        self.human.stretch = Stretch::default();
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

    /// The same, read by the rig's own humanoid.
    pub fn make_human(&mut self, humanoid: &Humanoid, hierarchy: &Hierarchy) -> &mut HumanPose {
        self.human_over_locals(|locals| humanoid.extract(hierarchy, locals))
    }

    /// What [`Self::make_human`] would give, with nothing changed.
    pub fn read_human(&self, humanoid: &Humanoid, hierarchy: &Hierarchy) -> HumanPose {
        self.human().copied().unwrap_or_else(|| humanoid.extract(hierarchy, &self.locals))
    }

    /// The local transforms that lie under the humanoid pose. If there are none yet, they are at rest.
    pub fn make_locals(&mut self, rig: &Rig) -> &mut [Transform] {
        if self.content == Content::Human {
            self.reset_locals(rig);
            self.content = Content::Both;
        }
        &mut self.locals
    }

    /// `None` if the bones were set directly.
    pub fn human(&self) -> Option<&HumanPose> {
        (self.content != Content::Locals).then_some(&self.human)
    }

    pub fn human_mut(&mut self) -> Option<&mut HumanPose> {
        (self.content != Content::Locals).then_some(&mut self.human)
    }

    /// `None` for a pose of the human bones alone.
    pub fn locals_mut(&mut self) -> Option<&mut [Transform]> {
        (self.content != Content::Human).then_some(&mut self.locals)
    }

    /// The tree, if that is what poses it.
    fn tree<'a>(&self, layout: &'a PoseLayout) -> Option<&'a HumanTree> {
        layout.tree.as_ref().filter(|_| self.content == Content::Human)
    }

    /// Forward kinematics, bone by bone, unless the tree poses it.
    pub fn pose_locals(&mut self, rig: &Rig) {
        if self.content == Content::Human {
            return;
        }
        rig.hierarchy.to_model(&self.locals, &mut self.frames);
        // A clip's scales can multiply out of range.
        if !bounded(bytemuck::cast_slice(&self.frames)) {
            self.reset_locals(rig);
            rig.hierarchy.to_model(&self.locals, &mut self.frames);
        }
    }

    /// Opens an empty reader on its bones. `swing` gives the rotation of a bone that springs move, which its own frames have
    /// already.
    pub fn open_bones<'a>(
        &'a self,
        layout: &'a PoseLayout,
        swing: impl Fn(u32) -> Option<Quat>,
        reader: &mut BoneReader<'a>,
    ) {
        match self.tree(layout) {
            Some(tree) => reader.open_tree(tree, &self.human, self.scale, swing),
            None => reader.open_matrices(&self.frames),
        }
    }

    fn reset_locals(&mut self, rig: &Rig) {
        self.locals.copy_from_slice(&rig.hierarchy.rest_transforms);
    }

    /// Ends the body's posing: sizes it, and unless the tree can take it as it is, writes it into the local transforms.
    pub fn retarget(&mut self, rig: &Rig, layout: &PoseLayout, scale: f32) {
        self.scale = scale;
        if self.content != Content::Human || layout.tree.is_none() || self.human.stretch.spine != Vec3::ZERO {
            self.write_locals(rig);
        }
    }

    fn write_locals(&mut self, rig: &Rig) {
        self.make_locals(rig);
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
            HumanPose { hips: pose.hips / self.scale, stretch: self.human.stretch, ..pose }
        })
    }

    /// The viewpoint, and the head's rotation away from the T-pose. It needs no frames.
    /// `offset` from the head takes the place of the model's own.
    pub fn view(&self, rig: &Rig, offset: Option<Vec3>) -> Option<(Vec3, Quat)> {
        let humanoid = rig.humanoid.as_ref()?;
        let (head, rotation) = if self.content == Content::Human {
            let (position, rotation) = humanoid.head(&self.human);
            (position * self.scale, rotation)
        } else {
            let head = Transform::from_affine(&rig.hierarchy.model_matrix(&self.locals, rig.map.get(HumanBone::Head)));
            (head.translation.into(), humanoid.turn_of(HumanBone::Head, head.quat()))
        };
        Some((head + rotation * offset.unwrap_or(humanoid.view) * self.scale, rotation))
    }

    /// Turns the head, an eye or the jaw in the axes of the T-pose: from there if `from_t_pose`, else from how it is.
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

/// Room for the frames of a batch. They are needed only until the palette is made, so they stay in the cache.
///
/// Each lane's human frames follow the last lane's. Its spring bones' frames come after its own, over the next lanes'.
/// So whoever writes those must take the lanes from the last to the first.
#[repr(align(64))]
pub(crate) struct FrameBuffer([Matrix; (LANES - 1) * (ROOT_FRAME + 1) + MAX_FRAMES]);

impl FrameBuffer {
    pub fn new() -> Self {
        Self(bytemuck::Zeroable::zeroed())
    }

    /// Forward kinematics for those of up to eight poses that the tree poses, with one in each SIMD lane.
    pub fn pose_trees<'a>(&mut self, batch: impl Iterator<Item = (&'a PoseLayout, &'a AvatarPose)>) {
        let mut lanes = [None; LANES];
        for (lane, (layout, pose)) in lanes.iter_mut().zip(batch) {
            *lane = pose.tree(layout).map(|tree| TreeLane { tree, pose: &pose.human, scale: pose.scale });
        }
        let Some(&filler) = lanes.iter().flatten().next() else { return };
        let frames: &mut [HumanFrames] = self.0.as_chunks_mut().0;
        let frames = frames.first_chunk_mut().expect("the buffer holds every lane's human frames");
        pose_trees(&lanes.map(|lane| lane.unwrap_or(filler)), frames);
    }

    /// The frames of the pose that was in a lane.
    pub fn frames<'a>(&'a mut self, lane: usize, layout: &'a PoseLayout, pose: &'a mut AvatarPose) -> Frames<'a> {
        let scale = pose.scale;
        match pose.tree(layout) {
            Some(tree) => {
                Frames { map: &tree.frames, matrices: &mut self.0[lane * (ROOT_FRAME + 1)..], locals: None, scale }
            }
            None => Frames { map: &layout.every_bone, matrices: &mut pose.frames, locals: Some(&pose.locals), scale },
        }
    }
}
