//! Poses that fit any humanoid, and their conversion to and from one rig's bones.

use std::collections::BTreeMap;

use glam::{Affine3A, Quat, Vec3};

use super::{Build, Hierarchy, HumanBone, HumanRotations, PerBone, Side, Stretch};
use crate::math::{TINY, Transform, bounded};

/// Which of a rig's bones plays each human bone.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HumanoidMap(pub PerBone<Option<u32>>);

impl HumanoidMap {
    pub fn get(&self, bone: HumanBone) -> Option<u32> {
        self.0[bone]
    }

    pub fn has(&self, bone: HumanBone) -> bool {
        self.0[bone].is_some()
    }

    /// Applies a host's choices. A bone plays one part, so a choice takes it from any other.
    pub fn correct(&mut self, choices: &[(HumanBone, Option<u32>)]) {
        for &(human, bone) in choices {
            for other in self.0.0.iter_mut().filter(|other| **other == bone) {
                *other = None;
            }
            self.0[human] = bone;
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = (HumanBone, u32)> {
        HumanBone::ALL.iter().filter_map(|&human| Some((human, self.0[human]?)))
    }
}

impl From<BTreeMap<HumanBone, u32>> for HumanoidMap {
    fn from(entries: BTreeMap<HumanBone, u32>) -> Self {
        Self(PerBone::from_fn(|bone| entries.get(&bone).copied()))
    }
}

/// A pose that is independent of any rig's bone axes: all rotations are identity in a T-pose facing +Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HumanPose {
    /// In model space, metres.
    pub hips: Vec3,
    /// Each relative to its parent in a complete humanoid.
    pub rotations: HumanRotations,
    pub stretch: Stretch,
}

impl HumanPose {
    /// Goes a fraction of the way to another pose.
    pub fn blend(&mut self, goal: &Self, t: f32) {
        for (rotation, goal) in self.rotations.0.iter_mut().zip(&goal.rotations.0) {
            *rotation = rotation.slerp(*goal, t);
        }
        self.blend_positions(goal, t);
    }

    /// The same for a pose that is near, which is cheaper, and but for the fingers.
    pub fn approach(&mut self, goal: &Self, t: f32) {
        for (rotation, goal) in self.rotations.0[..HumanBone::FINGERS.start].iter_mut().zip(&goal.rotations.0) {
            *rotation = rotation.lerp(*goal, t);
        }
        self.blend_positions(goal, t);
    }

    fn blend_positions(&mut self, goal: &Self, t: f32) {
        self.hips = self.hips.lerp(goal.hips, t);
        self.stretch = self.stretch.lerp(&goal.stretch, t);
    }

    /// Takes the rotations of trunk and limbs from those in model space, and leaves the face and fingers as they are.
    pub fn set_trunk_and_limbs(&mut self, model: &HumanRotations) {
        for &bone in HumanBone::ALL.iter().filter(|bone| bone.is_trunk_or_limb()) {
            let parent = bone.parent().map_or(Quat::IDENTITY, |parent| model[parent]);
            self.rotations[bone] = (parent.inverse() * model[bone]).normalize();
        }
    }

    /// Each bone's rotation away from the T-pose, in model space.
    pub fn model_rotations(&self) -> HumanRotations {
        let mut model = self.rotations;
        for &bone in HumanBone::ALL {
            if let Some(parent) = bone.parent() {
                model[bone] = model[parent] * model[bone];
            }
        }
        model
    }
}

/// How a rotation `n` of a [`HumanPose`] becomes a local rotation: `before * n * after`.
#[derive(Clone, Copy, Debug)]
struct Binding {
    human: HumanBone,
    bone: u32,
    before: Quat,
    after: Quat,
    /// How many bones directly above it the rig lacks, whose rotations it takes on.
    skipped: usize,
    /// Its offset from the human bone above it, in its parent's frame.
    span: Vec3,
    rest_translation: Vec3,
}

impl Binding {
    fn local_rotation(&self, pose: &HumanPose) -> Quat {
        let skipped = self.human.ancestors().take(self.skipped);
        let rotation = skipped.fold(pose.rotations[self.human], |below, above| pose.rotations[above] * below);
        (self.before * rotation * self.after).normalize()
    }

    fn apply(&self, pose: &HumanPose, local: &mut Transform) {
        local.rotation = self.local_rotation(pose).into();
        let stretch = self.human.lengthens_arm().map_or(0.0, |side| pose.stretch.arms[side as usize]);
        if stretch != 0.0 {
            // It starts from rest, since a host's base pose may still have the last frame's stretch.
            local.translation = (self.rest_translation + self.span * stretch).into();
        }
    }
}

/// A rig's human bones, measured in its T-pose.
#[derive(Debug)]
pub(crate) struct Humanoid {
    /// In the humanoid's order, and so with the hips first.
    bindings: Vec<Binding>,
    /// For each of the rig's bones, the index of its binding.
    bindings_by_bone: Vec<Option<u8>>,
    /// Bones that have a place in `positions`: those mapped, and the imagined arms of a half-body avatar.
    pub present: PerBone<bool>,
    /// The nearest present ancestor of each bone. The hips are their own.
    pub parents: PerBone<HumanBone>,
    /// In the T-pose, model space, metres.
    pub positions: PerBone<Vec3>,
    /// From the head to the viewpoint, in the T-pose.
    pub view: Vec3,
    /// Whether neither the file nor the eyes' bones gave that.
    pub is_view_guessed: bool,
    /// The eye height that packets measure in. It leaves out a guess from the mesh, so every release has the same.
    pub nominal_height: f32,
    /// Each of the rig's bones in the T-pose, in model space.
    pub t_pose_matrices: Vec<Affine3A>,
    pub build: Build,
    /// The bone of each hand that has no arm.
    free_hands: [Option<u32>; 2],
}

/// An imagined shoulder's distance from the spine, and each imagined arm bone, as shares of hips-to-head length.
const IMAGINED_SHOULDER: Vec3 = Vec3::new(0.28, -0.25, 0.0);
const IMAGINED_ARM_BONE: f32 = 0.45;
/// From the head joint to a person's eyes, in the same measure.
const IMAGINED_VIEW: Vec3 = Vec3::new(0.0, 0.13, 0.15);

impl Humanoid {
    /// `None` unless hips and head are mapped. `locals` are its T-pose, and `viewpoint` is in the head's own frame.
    pub fn new(
        hierarchy: &Hierarchy,
        map: &HumanoidMap,
        locals: Vec<Transform>,
        viewpoint: Option<[f32; 3]>,
    ) -> Option<Self> {
        map.get(HumanBone::Hips).and(map.get(HumanBone::Head))?;
        let mut t_pose_matrices = hierarchy.rest.clone();
        hierarchy.to_model(&locals, &mut t_pose_matrices);
        let span = |human: HumanBone, bone: u32| {
            let above = t_pose_matrices[map.get(human.parent()?)? as usize].translation;
            let parent = t_pose_matrices[hierarchy.parent(bone)? as usize].matrix3;
            let span = Vec3::from(parent.inverse() * (t_pose_matrices[bone as usize].translation - above));
            bounded(&span.to_array()).then_some(span)
        };
        let bindings = map.entries().map(|(human, bone)| Binding {
            human,
            bone,
            before: hierarchy.model_rotation(&locals, hierarchy.parent(bone)).inverse(),
            after: hierarchy.model_rotation(&locals, Some(bone)),
            // In a finger that would over-bend.
            skipped: human.ancestors().take_while(|&above| !map.has(above) && !above.is_finger()).count(),
            span: span(human, bone).unwrap_or_default(),
            rest_translation: hierarchy.rest_transforms[bone as usize].translation.into(),
        });
        let mut bindings_by_bone = vec![None; hierarchy.len()];
        for (index, (_, bone)) in (0..).zip(map.entries()) {
            bindings_by_bone[bone as usize] = Some(index);
        }
        let mut present = PerBone::from_fn(|bone| map.has(bone));
        let mut positions = PerBone::from_fn(|bone| hierarchy.model_matrix(&locals, map.get(bone)).translation.into());

        let head: Vec3 = positions[HumanBone::Head];
        let torso = head.distance(positions[HumanBone::Hips]);
        let free_hands = Side::BOTH.map(|side| {
            let [_, upper, lower, hand] = side.arm();
            let free = map.get(hand).filter(|_| !map.has(upper) || !map.has(lower))?;
            let mirror = Vec3::new(side.sign(), 1.0, 1.0) * torso;
            for (step, bone) in [upper, lower, hand].into_iter().enumerate() {
                positions[bone] = head + (IMAGINED_SHOULDER + Vec3::X * IMAGINED_ARM_BONE * step as f32) * mirror;
                present[bone] = true;
            }
            Some(free)
        });
        let parents = PerBone::from_fn(|bone| bone.ancestors().find(|&above| present[above]).unwrap_or(bone));
        let declared = viewpoint
            .map(|offset| hierarchy.model_matrix(&locals, map.get(HumanBone::Head)).transform_vector3(offset.into()));
        let [left, right] = Side::BOTH.map(Side::eye);
        let eyes = (present[left] && present[right]).then(|| positions[left].midpoint(positions[right]) - head);
        // Exporters leave it at zero, or write it in centimetres.
        let mut views =
            declared.into_iter().chain(eyes).filter(|view| (0.01 * torso..3.0 * torso).contains(&view.length()));
        let view = views.next();
        let humanoid = Self {
            bindings: bindings.collect(),
            bindings_by_bone,
            present,
            parents,
            positions,
            view: view.unwrap_or(IMAGINED_VIEW * torso),
            is_view_guessed: view.is_none(),
            nominal_height: 0.0,
            t_pose_matrices,
            build: Build::default(),
            free_hands,
        };
        let humanoid = Self { build: Build::of(&humanoid), ..humanoid };
        Some(Self { nominal_height: humanoid.eye_height(), ..humanoid })
    }

    pub fn t_pose(&self) -> HumanPose {
        HumanPose {
            hips: self.positions[HumanBone::Hips],
            rotations: HumanRotations::IDENTITY,
            stretch: Stretch::default(),
        }
    }

    /// From a present bone's parent to itself, in the T-pose.
    pub fn offset(&self, bone: HumanBone) -> Vec3 {
        self.positions[bone] - self.positions[self.parents[bone]]
    }

    /// The highest bone of the trunk below the neck.
    pub fn chest(&self) -> HumanBone {
        self.parents[HumanBone::Neck]
    }

    pub fn has_free_hands(&self) -> bool {
        self.free_hands != [None; 2]
    }

    /// Whether the rig has this hand, but no arm for it.
    pub fn is_hand_free(&self, side: Side) -> bool {
        self.free_hands[side as usize].is_some()
    }

    /// Turns one bone, if the rig has it, in the axes of the T-pose: from there if `from_t_pose`, else from how it is.
    pub fn turn(&self, human: HumanBone, turn: Quat, from_t_pose: bool, locals: &mut [Transform]) {
        let Some(&Binding { bone, before, after, .. }) = self.bindings.iter().find(|binding| binding.human == human)
        else {
            return;
        };
        let local = &mut locals[bone as usize];
        let start = if from_t_pose { after } else { before.inverse() * local.quat() };
        local.rotation = (before * turn * start).normalize().into();
    }

    /// The head's position and rotation in model space, for a pose whose spine is not stretched.
    pub fn head(&self, pose: &HumanPose) -> (Vec3, Quat) {
        let (mut position, mut rotation) = (pose.hips, pose.rotations[HumanBone::Hips]);
        let mut parent_rotation = rotation;
        for &bone in &HumanBone::ALL[HumanBone::Spine as usize..=HumanBone::Head as usize] {
            rotation *= pose.rotations[bone];
            if self.present[bone] {
                position += parent_rotation * self.offset(bone);
                parent_rotation = rotation;
            }
        }
        (position, rotation)
    }

    /// A mapped bone's turn away from the T-pose, given its rotation in model space.
    pub fn turn_of(&self, bone: HumanBone, rotation: Quat) -> Quat {
        rotation
            * self
                .bindings
                .iter()
                .find(|binding| binding.human == bone)
                .map_or(Quat::IDENTITY, |binding| binding.after.inverse())
    }

    /// A present bone's position, given the hips', the spine's stretch and each bone's model-space rotation.
    pub fn position(&self, hips: Vec3, stretch: Vec3, rotations: &HumanRotations, mut bone: HumanBone) -> Vec3 {
        let mut position = hips;
        while bone != HumanBone::Hips {
            if stretch != Vec3::ZERO && bone <= HumanBone::Head {
                let height = self.positions[HumanBone::Head].y - self.positions[HumanBone::Hips].y;
                position += stretch * self.offset(bone).y / height.max(TINY);
            }
            position += rotations[self.parents[bone]] * self.offset(bone);
            bone = self.parents[bone];
        }
        position
    }

    /// Writes `pose` into a rig's local transforms.
    pub fn apply(&self, pose: &HumanPose, hierarchy: &Hierarchy, locals: &mut [Transform]) {
        for binding in &self.bindings {
            binding.apply(pose, &mut locals[binding.bone as usize]);
        }
        translate(hierarchy, locals, self.bindings[0].bone, pose.hips);
        if pose.stretch.spine != Vec3::ZERO {
            let turns = pose.model_rotations();
            for binding in self.bindings[1..].iter().take_while(|binding| binding.human <= HumanBone::Head) {
                translate(
                    hierarchy,
                    locals,
                    binding.bone,
                    self.position(pose.hips, pose.stretch.spine, &turns, binding.human),
                );
            }
        }
        for side in Side::BOTH {
            if let Some(bone) = self.free_hands[side as usize] {
                let imagined = || self.imagined_wrist(side, pose);
                translate(hierarchy, locals, bone, pose.stretch.free_hands[side as usize].unwrap_or_else(imagined));
            }
        }
    }

    fn imagined_wrist(&self, side: Side, pose: &HumanPose) -> Vec3 {
        self.position(pose.hips, pose.stretch.spine, &pose.model_rotations(), side.arm()[3])
    }

    /// Moves a hand that has no arm a fraction of the way to the end of its imagined one.
    pub fn return_free_hand(&self, side: Side, t: f32, pose: &mut HumanPose) {
        let hand = pose.stretch.free_hands[side as usize];
        pose.stretch.free_hands[side as usize] = hand.map(|hand| hand.lerp(self.imagined_wrist(side, pose), t));
    }

    /// What [`Self::apply`] would make of one bone at rest, with no stretched spine and no free hands.
    pub fn local(&self, pose: &HumanPose, hierarchy: &Hierarchy, bone: u32) -> Transform {
        let mut local = hierarchy.rest_transforms[bone as usize];
        let Some(index) = self.bindings_by_bone[bone as usize] else { return local };
        let binding = &self.bindings[usize::from(index)];
        binding.apply(pose, &mut local);
        if binding.human == HumanBone::Hips {
            let parent = hierarchy.parent(bone).map_or(Affine3A::IDENTITY, |parent| hierarchy.rest[parent as usize]);
            local.translation = parent.inverse().transform_point3(pose.hips).into();
        }
        local
    }

    /// Reads a pose from a rig's local transforms. Bones between the human ones count too.
    pub fn extract(&self, hierarchy: &Hierarchy, locals: &[Transform]) -> HumanPose {
        let mut model = HumanRotations::IDENTITY;
        let mut pose = self.t_pose();
        let mut bindings = self.bindings.iter().peekable();
        for &human in HumanBone::ALL {
            let parent = human.parent().map_or(Quat::IDENTITY, |parent| model[parent]);
            model[human] = match bindings.next_if(|binding| binding.human == human) {
                Some(binding) => hierarchy.model_rotation(locals, Some(binding.bone)) * binding.after.inverse(),
                None => parent,
            };
            pose.rotations[human] = (parent.inverse() * model[human]).normalize();
        }
        pose.hips = self.hips(hierarchy, locals).0;
        pose
    }

    /// The hips' position, and their rotation away from the T-pose. Only they and the bones above them are read.
    pub fn hips(&self, hierarchy: &Hierarchy, locals: &[Transform]) -> (Vec3, Quat) {
        let Binding { bone, after, .. } = self.bindings[0];
        let position = hierarchy.model_matrix(locals, Some(bone)).translation;
        (position.into(), hierarchy.model_rotation(locals, Some(bone)) * after.inverse())
    }

    /// Where these hips go when a performer's are at `position`: scaled by the ratio of their resting heights.
    pub fn hips_from(&self, performer: &Self, position: Vec3) -> Vec3 {
        let [own, theirs] = [self, performer].map(|body| body.positions[HumanBone::Hips]);
        let torso = |body: &Self| body.positions[HumanBone::Head].distance(body.positions[HumanBone::Hips]);
        let stands =
            |body: &Self| body.present[HumanBone::LeftFoot] && body.positions[HumanBone::Hips].y > 0.05 * torso(body);
        if stands(self) && stands(performer) {
            return position * (own.y / theirs.y);
        }
        // A half-body avatar, or a rig with its hips at the origin, has no such height.
        own + (position - theirs) * (torso(self) / torso(performer).max(TINY))
    }
}

/// Moves a bone to a model-space position, unless its parent is scaled to nothing.
fn translate(hierarchy: &Hierarchy, locals: &mut [Transform], bone: u32, position: Vec3) {
    let parent: Affine3A = hierarchy.model_matrix(locals, hierarchy.parent(bone));
    let translation = parent.inverse().transform_point3(position).to_array();
    if bounded(&translation) {
        locals[bone as usize].translation = translation;
    }
}
