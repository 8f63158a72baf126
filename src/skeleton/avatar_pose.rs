//! One avatar's pose during an update, from the output of its animation source to model-space matrices.
//!
//! A pose is held as a rig-independent [`HumanPose`], as a local transform for each bone, or as both. The first alone
//! takes the fast path, on which a [`HumanTree`] computes eight avatars at once. Any other is computed bone by bone.

use glam::{Quat, Vec3};

use super::bone_reader::BoneReader;
use super::frames::{FrameMap, Frames};
use super::human_tree::{HumanFrames, HumanTree, MAX_FRAMES, ROOT_FRAME, TreeLane, pose_trees};
use super::{Hierarchy, HumanBone, HumanPose, Humanoid, Rig, Stretch};
use crate::math::lanes::LANES;
use crate::math::{Basis, Matrix, Transform, are_bounded};

/// A model's prepared data for each of the two ways to compute a pose's matrices.
#[derive(Debug)]
pub(crate) struct PoseLayout {
    /// The fast path, for poses that move only the human bones. `None` if the rig cannot take it.
    tree: Option<HumanTree>,
    /// The general path, on which every bone has a frame.
    every_bone: FrameMap,
}

impl PoseLayout {
    /// `spring_bones` are the bones that springs move, parents first. `needs_locals` says that every pose needs each
    /// bone's local transform, as constraints do. `to_host` converts to the host's space.
    pub fn new(rig: &Rig, spring_bones: &[u32], needs_locals: bool, to_host: &Basis) -> Self {
        let tree = if needs_locals { None } else { HumanTree::new(rig, spring_bones, to_host) };
        Self { tree, every_bone: FrameMap::of_every_bone(rig, to_host) }
    }
}

/// Which of an [`AvatarPose`]'s two representations are valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum PoseForm {
    /// Only `human` is valid. All other bones are at rest.
    Human,
    /// Only `locals` is valid. `human` keeps just the stretch that the locals had before a bone was overridden.
    Locals,
    /// `human` gives the human bones, and `locals` all others.
    Both,
}

/// An avatar's pose, in the library's space, relative to the avatar's root.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct AvatarPose {
    form: PoseForm,
    /// The factor by which the model is enlarged. `human` is not scaled by it.
    pub scale: f32,
    /// Each bone relative to its parent.
    locals: Vec<Transform>,
    /// Each bone in model space, once [`Self::pose_locals`] has run. The fast path does not fill these in.
    frames: Vec<Matrix>,
    human: HumanPose,
}

impl AvatarPose {
    /// The rest pose. It allocates all the memory that any later pose of the rig needs.
    pub fn at_rest(rig: &Rig) -> Self {
        let frames = rig.hierarchy.rest.iter().map(|&matrix| Matrix::from(matrix)).collect();
        Self {
            form: PoseForm::Locals,
            scale: 1.0,
            frames,
            locals: rig.hierarchy.rest_locals(),
            human: HumanPose::default(),
        }
    }

    /// Starts a pose of the human bones alone. The result is stale, so the caller must overwrite all of it.
    pub fn start_human(&mut self) -> &mut HumanPose {
        self.form = PoseForm::Human;
        &mut self.human
    }

    /// Starts a pose of any bones, from rest.
    pub fn start_locals(&mut self, rig: &Rig) -> &mut [Transform] {
        self.form = PoseForm::Locals;
        self.human.stretch = Stretch::default();
        self.reset_locals(rig);
        &mut self.locals
    }

    /// The humanoid pose, to be edited. If there is none yet, `initial` makes one from the local transforms.
    pub fn human_over_locals(&mut self, initial: impl FnOnce(&[Transform]) -> HumanPose) -> &mut HumanPose {
        if self.form == PoseForm::Locals {
            self.human = initial(&self.locals);
            self.form = PoseForm::Both;
        }
        &mut self.human
    }

    /// The humanoid pose, to be edited. If there is none yet, it is extracted from the local transforms.
    pub fn make_human(&mut self, humanoid: &Humanoid, hierarchy: &Hierarchy) -> &mut HumanPose {
        self.human_over_locals(|locals| humanoid.extract(hierarchy, locals))
    }

    /// A copy of what [`Self::make_human`] would give, which leaves this pose unchanged.
    pub fn read_human(&self, humanoid: &Humanoid, hierarchy: &Hierarchy) -> HumanPose {
        self.human().copied().unwrap_or_else(|| humanoid.extract(hierarchy, &self.locals))
    }

    /// The local transforms, to be edited. If there are none yet, they start at rest. A humanoid pose still overrides
    /// them.
    pub fn make_locals(&mut self, rig: &Rig) -> &mut [Transform] {
        if self.form == PoseForm::Human {
            self.reset_locals(rig);
            self.form = PoseForm::Both;
        }
        &mut self.locals
    }

    /// The humanoid pose, or `None` if only local transforms were set.
    pub fn human(&self) -> Option<&HumanPose> {
        (self.form != PoseForm::Locals).then_some(&self.human)
    }

    pub fn human_mut(&mut self) -> Option<&mut HumanPose> {
        (self.form != PoseForm::Locals).then_some(&mut self.human)
    }

    /// The local transforms, or `None` for a pose of the human bones alone.
    pub fn locals_mut(&mut self) -> Option<&mut [Transform]> {
        (self.form != PoseForm::Human).then_some(&mut self.locals)
    }

    /// The layout's tree, if this pose takes the fast path.
    fn tree<'a>(&self, layout: &'a PoseLayout) -> Option<&'a HumanTree> {
        layout.tree.as_ref().filter(|_| self.form == PoseForm::Human)
    }

    /// Forward kinematics, bone by bone. It does nothing for a pose on the fast path.
    pub fn pose_locals(&mut self, rig: &Rig) {
        if self.form == PoseForm::Human {
            return;
        }
        rig.hierarchy.to_model(&self.locals, &mut self.frames);
        // A clip's scales can multiply out of range. The rest pose is shown then.
        if !are_bounded(bytemuck::cast_slice(&self.frames)) {
            self.reset_locals(rig);
            rig.hierarchy.to_model(&self.locals, &mut self.frames);
        }
    }

    /// Opens an empty reader on this pose.
    ///
    /// `swing` gives a spring bone's rotation away from its rest. Only the fast path needs it, since the general
    /// path's matrices include the springs already.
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

    /// Finishes posing the body: sets the scale, and bakes the pose into the local transforms unless it takes the fast
    /// path.
    pub fn retarget(&mut self, rig: &Rig, layout: &PoseLayout, scale: f32) {
        self.scale = scale;
        let takes_fast_path =
            self.form == PoseForm::Human && layout.tree.is_some() && self.human.stretch.spine == Vec3::ZERO;
        if !takes_fast_path {
            self.write_locals(rig);
        }
    }

    /// Bakes the humanoid pose and the scale into the local transforms.
    fn write_locals(&mut self, rig: &Rig) {
        self.make_locals(rig);
        if let (PoseForm::Both, Some(humanoid)) = (self.form, &rig.humanoid) {
            humanoid.apply(&self.human, &rig.hierarchy, &mut self.locals);
        }
        if self.scale != 1.0 {
            for root in rig.hierarchy.roots() {
                self.locals[root as usize] = self.locals[root as usize].scaled(self.scale);
            }
        }
    }

    /// A bone's transform relative to its parent, before springs move it.
    pub fn local(&self, rig: &Rig, bone: u32) -> Transform {
        match (&rig.humanoid, self.form) {
            (Some(humanoid), PoseForm::Human) => {
                let local = humanoid.local(&self.human, &rig.hierarchy, bone);
                if rig.hierarchy.parent(bone).is_none() { local.scaled(self.scale) } else { local }
            }
            _ => self.locals[bone as usize],
        }
    }

    /// The humanoid pose after [`Self::retarget`], with the scale taken out again.
    pub fn extract(&self, humanoid: &Humanoid, hierarchy: &Hierarchy) -> HumanPose {
        self.human().copied().unwrap_or_else(|| {
            let pose = humanoid.extract(hierarchy, &self.locals);
            HumanPose { hips: pose.hips / self.scale, stretch: self.human.stretch, ..pose }
        })
    }

    /// The viewpoint in model space, and the head's rotation away from the T-pose. `None` unless the rig is a humanoid.
    ///
    /// It can be called before forward kinematics. `offset` replaces the model's offset from the head to the viewpoint.
    pub fn view(&self, rig: &Rig, offset: Option<Vec3>) -> Option<(Vec3, Quat)> {
        let humanoid = rig.humanoid.as_ref()?;
        let (head, rotation) = if self.form == PoseForm::Human {
            let (position, rotation) = humanoid.head(&self.human);
            (position * self.scale, rotation)
        } else {
            let head = Transform::from_affine(&rig.hierarchy.model_matrix(&self.locals, rig.map.get(HumanBone::Head)));
            (head.translation.into(), humanoid.rotation_from_t_pose(HumanBone::Head, head.quat()))
        };
        Some((head + rotation * offset.unwrap_or(humanoid.view) * self.scale, rotation))
    }

    /// Rotates the head, an eye or the jaw. `rotation` is in the axes of the T-pose.
    ///
    /// With `from_t_pose` it replaces the bone's rotation. Otherwise it is applied on top.
    pub fn rotate_face_bone(&mut self, rig: &Rig, bone: HumanBone, rotation: Quat, from_t_pose: bool) {
        if self.form == PoseForm::Human {
            let rotations = &mut self.human.rotations;
            rotations[bone] = if from_t_pose { rotation } else { rotation * rotations[bone] };
        } else if let Some(humanoid) = &rig.humanoid {
            humanoid.rotate_bone(bone, rotation, from_t_pose, &mut self.locals);
        }
    }

    /// Moves a bone, with its descendants, to a model-space transform. It stays if its parent is scaled to nothing.
    pub fn override_bone(&mut self, rig: &Rig, bone: u32, transform: &Transform) {
        let hierarchy = &rig.hierarchy;
        if self.form == PoseForm::Human {
            self.write_locals(rig);
            hierarchy.to_model(&self.locals, &mut self.frames);
        }
        self.form = PoseForm::Locals;
        let parent = hierarchy.parent(bone).map_or(Matrix::IDENTITY, |parent| self.frames[parent as usize]);
        let in_parent = parent.affine().inverse() * transform.affine();
        if let Some(local) = Transform::from_affine(&in_parent).sanitized() {
            self.locals[bone as usize] = local;
            hierarchy.subtree_to_model(bone, &self.locals, &mut self.frames);
        }
    }
}

/// Scratch space for the fast path's frames of one batch. They are needed only until the palettes are made, so they
/// stay in the cache.
///
/// The lanes' human frames are packed one after another. A lane's spring frames follow its human frames, and so
/// overwrite those of the later lanes. A caller that writes spring frames must therefore finish the lanes from the last
/// to the first.
#[repr(align(64))]
pub(crate) struct FrameBuffer([Matrix; (LANES - 1) * (ROOT_FRAME + 1) + MAX_FRAMES]);

impl FrameBuffer {
    pub fn new() -> Self {
        Self(bytemuck::Zeroable::zeroed())
    }

    /// Forward kinematics for up to eight poses, with one in each SIMD lane. Poses that are not on the fast path are
    /// skipped.
    pub fn pose_trees<'a>(&mut self, batch: impl Iterator<Item = (&'a PoseLayout, &'a AvatarPose)>) {
        let mut lanes = [None; LANES];
        for (lane, (layout, pose)) in lanes.iter_mut().zip(batch) {
            *lane = pose.tree(layout).map(|tree| TreeLane { tree, pose: &pose.human, scale: pose.scale });
        }
        // Unused lanes repeat a used one.
        let Some(&filler) = lanes.iter().flatten().next() else { return };
        let frames: &mut [HumanFrames] = self.0.as_chunks_mut().0;
        let frames = frames.first_chunk_mut().expect("the buffer holds every lane's human frames");
        pose_trees(&lanes.map(|lane| lane.unwrap_or(filler)), frames);
    }

    /// The frames of the pose that had the index `lane` in the batch, whichever path it took.
    pub fn frames<'a>(&'a mut self, lane: usize, layout: &'a PoseLayout, pose: &'a mut AvatarPose) -> Frames<'a> {
        let scale = pose.scale;
        match pose.tree(layout) {
            Some(tree) => {
                Frames { map: &tree.frame_map, matrices: &mut self.0[lane * (ROOT_FRAME + 1)..], locals: None, scale }
            }
            None => Frames { map: &layout.every_bone, matrices: &mut pose.frames, locals: Some(&pose.locals), scale },
        }
    }
}
