//! Retargeting: converts between a rig-independent [`HumanPose`] and one rig's local transforms.
//!
//! The rig is measured once in its T-pose. A pose's rotation is in model-space axes, so it becomes a local rotation by
//! multiplying it with the T-pose rotations of the bone and of its parent.
//!
//! A *free hand* is one that the rig has with no arm, as half-body avatars do. It gets a virtual arm of usual
//! proportions.

use glam::{Affine3A, Quat, Vec3};

use super::{BodyProportions, Hierarchy, HumanBone, HumanPose, HumanRotations, HumanoidMap, PerBone, Side, Stretch};
use crate::math::{MIN_LENGTH, Transform, are_bounded};

// These lengths are in torsos, where a torso is the distance from the hips to the head.
/// From the head joint to the shoulder joint of a virtual left arm.
const VIRTUAL_SHOULDER: Vec3 = Vec3::new(0.28, -0.25, 0.0);
/// The length of each half of a virtual arm.
const VIRTUAL_ARM_BONE: f32 = 0.45;
/// From the head joint to a person's eyes, for a rig that gives no viewpoint.
const DEFAULT_VIEW: Vec3 = Vec3::new(0.0, 0.13, 0.15);
/// A viewpoint's distance from the head joint must lie between these. Exporters leave it at 0, or write centimetres.
const MIN_VIEW_DISTANCE: f32 = 0.01;
const MAX_VIEW_DISTANCE: f32 = 3.0;
/// Hips that are no higher than this are at the origin, so their height says nothing of the body's size.
const MIN_HIPS_HEIGHT: f32 = 0.05;

/// Connects one human bone to a bone of the rig.
#[derive(Clone, Copy, Debug)]
struct Binding {
    human: HumanBone,
    bone: u32,
    /// The inverse of the parent's model-space rotation in the T-pose.
    inverse_parent_rotation: Quat,
    /// The bone's model-space rotation in the T-pose.
    t_pose_rotation: Quat,
    /// How many human bones directly above this one the rig lacks. This bone takes on their rotations.
    missing_ancestors: usize,
    /// From the parent human bone to this one, in the frame of the bone's parent in the rig. Arms stretch along it.
    stretch_offset: Vec3,
    rest_translation: Vec3,
}

impl Binding {
    /// `locals` and `matrices` are the T-pose, as local transforms and in model space.
    fn new(
        human: HumanBone,
        bone: u32,
        hierarchy: &Hierarchy,
        map: &HumanoidMap,
        locals: &[Transform],
        matrices: &[Affine3A],
    ) -> Self {
        let stretch_offset = || {
            let human_parent = matrices[map.get(human.parent()?)? as usize].translation;
            let parent_axes = matrices[hierarchy.parent(bone)? as usize].matrix3;
            let offset = Vec3::from(parent_axes.inverse() * (matrices[bone as usize].translation - human_parent));
            are_bounded(&offset.to_array()).then_some(offset)
        };
        // A finger would bend too far if one joint took on the rotation of another.
        let missing_ancestors = human.ancestors().take_while(|&ancestor| !map.has(ancestor) && !ancestor.is_finger());
        Self {
            human,
            bone,
            inverse_parent_rotation: hierarchy.model_rotation(locals, hierarchy.parent(bone)).inverse(),
            t_pose_rotation: hierarchy.model_rotation(locals, Some(bone)),
            missing_ancestors: missing_ancestors.count(),
            stretch_offset: stretch_offset().unwrap_or_default(),
            rest_translation: hierarchy.rest_transforms[bone as usize].translation.into(),
        }
    }

    fn local_rotation(&self, pose: &HumanPose) -> Quat {
        let missing = self.human.ancestors().take(self.missing_ancestors);
        let rotation = missing.fold(pose.rotations[self.human], |below, ancestor| pose.rotations[ancestor] * below);
        (self.inverse_parent_rotation * rotation * self.t_pose_rotation).normalize()
    }

    /// Writes the bone's rotation, and its translation if it is part of a stretched arm.
    fn apply(&self, pose: &HumanPose, local: &mut Transform) {
        local.rotation = self.local_rotation(pose).into();
        let stretch = self.human.stretched_arm_side().map_or(0.0, |side| pose.stretch.arms[side as usize]);
        if stretch != 0.0 {
            // This starts from rest, since a host's base pose may still have the last frame's stretch.
            local.translation = (self.rest_translation + self.stretch_offset * stretch).into();
        }
    }

    /// The bone's rotation away from the T-pose, in model space.
    fn rotation_from_t_pose(&self, hierarchy: &Hierarchy, locals: &[Transform]) -> Quat {
        hierarchy.model_rotation(locals, Some(self.bone)) * self.t_pose_rotation.inverse()
    }
}

/// A rig's human bones, measured in its T-pose.
#[derive(Debug)]
pub(crate) struct Humanoid {
    /// One for each mapped bone, in the order of [`HumanBone::ALL`], and so with the hips first.
    bindings: Vec<Binding>,
    /// For each of the rig's bones, the index of its binding.
    bindings_by_bone: Vec<Option<u8>>,
    /// Whether each bone has an entry in `positions`: the mapped bones, and those of virtual arms.
    pub present: PerBone<bool>,
    /// The nearest present ancestor of each bone. The hips' entry is the hips.
    pub parents: PerBone<HumanBone>,
    /// Each present bone's position in the T-pose, in model space, in metres.
    pub positions: PerBone<Vec3>,
    /// From the head joint to the viewpoint, in the T-pose.
    pub view: Vec3,
    /// Whether neither the file nor the eye bones gave a usable viewpoint.
    pub is_view_guessed: bool,
    /// The eye height that is the unit of packets. It ignores any guess from the mesh, so that every release agrees on
    /// it.
    pub nominal_height: f32,
    /// Each of the rig's bones in the T-pose, in model space.
    pub t_pose_matrices: Vec<Affine3A>,
    pub proportions: BodyProportions,
    /// For each side, the rig's bone of a free hand.
    free_hands: [Option<u32>; 2],
}

impl Humanoid {
    /// Measures a rig whose T-pose is `locals`. `None` unless the hips and the head are mapped.
    ///
    /// `viewpoint` is the one that the file declares, in the head bone's frame.
    pub fn new(
        hierarchy: &Hierarchy,
        map: &HumanoidMap,
        locals: Vec<Transform>,
        viewpoint: Option<[f32; 3]>,
    ) -> Option<Self> {
        if !map.has(HumanBone::Hips) || !map.has(HumanBone::Head) {
            return None;
        }
        let mut t_pose_matrices = hierarchy.rest.clone();
        hierarchy.to_model(&locals, &mut t_pose_matrices);
        let bind = |(human, bone)| Binding::new(human, bone, hierarchy, map, &locals, &t_pose_matrices);
        let bindings = map.entries().map(bind).collect();
        let mut bindings_by_bone = vec![None; hierarchy.len()];
        for (index, (_, bone)) in (0..).zip(map.entries()) {
            bindings_by_bone[bone as usize] = Some(index);
        }

        let mut present = PerBone::from_fn(|bone| map.has(bone));
        let mut positions: PerBone<Vec3> =
            PerBone::from_fn(|bone| hierarchy.model_matrix(&locals, map.get(bone)).translation.into());
        let head = positions[HumanBone::Head];
        let torso = torso_length(&positions);
        let free_hands = Side::BOTH.map(|side| find_free_hand(map, side));
        for side in Side::BOTH.into_iter().filter(|&side| free_hands[side as usize].is_some()) {
            let [_, upper, lower, hand] = side.arm();
            for (index, bone) in [upper, lower, hand].into_iter().enumerate() {
                let from_head = VIRTUAL_SHOULDER + Vec3::X * VIRTUAL_ARM_BONE * index as f32;
                positions[bone] = head + from_head * (side.mirror() * torso);
                present[bone] = true;
            }
        }
        let parents = PerBone::from_fn(|bone| bone.ancestors().find(|&ancestor| present[ancestor]).unwrap_or(bone));

        let head_matrix = hierarchy.model_matrix(&locals, map.get(HumanBone::Head));
        let declared_view = viewpoint.map(|offset| head_matrix.transform_vector3(offset.into()));
        let [left, right] = Side::BOTH.map(Side::eye);
        let eyes_view = (present[left] && present[right]).then(|| positions[left].midpoint(positions[right]) - head);
        let is_plausible =
            |view: &Vec3| (MIN_VIEW_DISTANCE * torso..MAX_VIEW_DISTANCE * torso).contains(&view.length());
        let view = declared_view.filter(is_plausible).or(eyes_view.filter(is_plausible));

        let mut humanoid = Self {
            bindings,
            bindings_by_bone,
            present,
            parents,
            positions,
            view: view.unwrap_or(DEFAULT_VIEW * torso),
            is_view_guessed: view.is_none(),
            nominal_height: 0.0,
            t_pose_matrices,
            proportions: BodyProportions::default(),
            free_hands,
        };
        humanoid.proportions = BodyProportions::of(&humanoid);
        humanoid.nominal_height = humanoid.eye_height();
        Some(humanoid)
    }

    pub fn t_pose(&self) -> HumanPose {
        HumanPose {
            hips: self.positions[HumanBone::Hips],
            rotations: HumanRotations::IDENTITY,
            stretch: Stretch::default(),
        }
    }

    /// The vector to a present bone from its nearest present ancestor, in the T-pose.
    pub fn offset(&self, bone: HumanBone) -> Vec3 {
        self.positions[bone] - self.positions[self.parents[bone]]
    }

    /// The highest present bone of the trunk below the neck.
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

    fn binding(&self, human: HumanBone) -> Option<&Binding> {
        self.bindings.iter().find(|binding| binding.human == human)
    }

    /// Rotates one bone, if the rig has it. `rotation` is in the axes of the T-pose.
    ///
    /// With `from_t_pose` it replaces the bone's rotation. Otherwise it is applied on top.
    pub(super) fn rotate_bone(&self, human: HumanBone, rotation: Quat, from_t_pose: bool, locals: &mut [Transform]) {
        let Some(&Binding { bone, inverse_parent_rotation, t_pose_rotation, .. }) = self.binding(human) else { return };
        let local = &mut locals[bone as usize];
        let start = if from_t_pose { t_pose_rotation } else { inverse_parent_rotation.inverse() * local.quat() };
        local.rotation = (inverse_parent_rotation * rotation * start).normalize().into();
    }

    /// The head's position, and its rotation away from the T-pose, in model space. Any stretch of the spine is ignored.
    pub fn head(&self, pose: &HumanPose) -> (Vec3, Quat) {
        let mut position = pose.hips;
        let mut rotation = pose.rotations[HumanBone::Hips];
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

    /// Converts the model-space rotation of a mapped bone of the rig to its rotation away from the T-pose.
    pub fn rotation_from_t_pose(&self, bone: HumanBone, rotation: Quat) -> Quat {
        rotation * self.binding(bone).map_or(Quat::IDENTITY, |binding| binding.t_pose_rotation.inverse())
    }

    /// A present bone's position in model space. `rotations` are in model space too, as from
    /// [`HumanPose::model_rotations`].
    ///
    /// `spine_stretch` is spread over the bones from the hips to the head, in proportion to their heights.
    pub fn position(&self, hips: Vec3, spine_stretch: Vec3, rotations: &HumanRotations, mut bone: HumanBone) -> Vec3 {
        let mut position = hips;
        while bone != HumanBone::Hips {
            if spine_stretch != Vec3::ZERO && bone <= HumanBone::Head {
                let spine_height = self.positions[HumanBone::Head].y - self.positions[HumanBone::Hips].y;
                position += spine_stretch * self.offset(bone).y / spine_height.max(MIN_LENGTH);
            }
            position += rotations[self.parents[bone]] * self.offset(bone);
            bone = self.parents[bone];
        }
        position
    }

    /// Writes `pose` into the rig's local transforms. Bones that are not human are left as they are.
    pub fn apply(&self, pose: &HumanPose, hierarchy: &Hierarchy, locals: &mut [Transform]) {
        for binding in &self.bindings {
            binding.apply(pose, &mut locals[binding.bone as usize]);
        }
        set_model_position(hierarchy, locals, self.bindings[0].bone, pose.hips);
        if pose.stretch.spine != Vec3::ZERO {
            let rotations = pose.model_rotations();
            for binding in self.bindings[1..].iter().take_while(|binding| binding.human <= HumanBone::Head) {
                let position = self.position(pose.hips, pose.stretch.spine, &rotations, binding.human);
                set_model_position(hierarchy, locals, binding.bone, position);
            }
        }
        for side in Side::BOTH {
            if let Some(bone) = self.free_hands[side as usize] {
                let position = pose.stretch.free_hands[side as usize].unwrap_or_else(|| self.virtual_wrist(side, pose));
                set_model_position(hierarchy, locals, bone, position);
            }
        }
    }

    /// The end of a free hand's virtual arm, in model space.
    fn virtual_wrist(&self, side: Side, pose: &HumanPose) -> Vec3 {
        let [.., hand] = side.arm();
        self.position(pose.hips, pose.stretch.spine, &pose.model_rotations(), hand)
    }

    /// Moves a free hand that `pose` has positioned the fraction `t` of the way back to the end of its virtual arm.
    pub fn return_free_hand(&self, side: Side, t: f32, pose: &mut HumanPose) {
        if let Some(hand) = pose.stretch.free_hands[side as usize] {
            pose.stretch.free_hands[side as usize] = Some(hand.lerp(self.virtual_wrist(side, pose), t));
        }
    }

    /// The local transform that [`Self::apply`] would give one bone of a rig at rest.
    ///
    /// It ignores any stretch of the spine, and free hands.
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

    /// Reads a pose from the rig's local transforms. The rotations of bones between the human ones are included.
    pub fn extract(&self, hierarchy: &Hierarchy, locals: &[Transform]) -> HumanPose {
        let mut model = HumanRotations::IDENTITY;
        let mut pose = self.t_pose();
        let mut bindings = self.bindings.iter().peekable();
        for &human in HumanBone::ALL {
            let parent = human.parent().map_or(Quat::IDENTITY, |parent| model[parent]);
            model[human] = match bindings.next_if(|binding| binding.human == human) {
                Some(binding) => binding.rotation_from_t_pose(hierarchy, locals),
                None => parent,
            };
            pose.rotations[human] = (parent.inverse() * model[human]).normalize();
        }
        (pose.hips, _) = self.hips(hierarchy, locals);
        pose
    }

    /// The hips' position, and their rotation away from the T-pose, in model space. Only they and their ancestors are
    /// read.
    pub fn hips(&self, hierarchy: &Hierarchy, locals: &[Transform]) -> (Vec3, Quat) {
        let hips = &self.bindings[0];
        let position = hierarchy.model_matrix(locals, Some(hips.bone)).translation;
        (position.into(), hips.rotation_from_t_pose(hierarchy, locals))
    }

    /// Scales a position of the `source` humanoid's hips to this one, by the ratio of their heights in the T-pose.
    pub fn retarget_hips(&self, source: &Self, position: Vec3) -> Vec3 {
        let target_rest = self.positions[HumanBone::Hips];
        let source_rest = source.positions[HumanBone::Hips];
        if self.has_hips_height() && source.has_hips_height() {
            return position * (target_rest.y / source_rest.y);
        }
        let torso_ratio = torso_length(&self.positions) / torso_length(&source.positions).max(MIN_LENGTH);
        target_rest + (position - source_rest) * torso_ratio
    }

    /// Whether the hips' height measures the body. It does not in a half-body avatar, or with the hips at the origin.
    fn has_hips_height(&self) -> bool {
        self.present[HumanBone::LeftFoot]
            && self.positions[HumanBone::Hips].y > MIN_HIPS_HEIGHT * torso_length(&self.positions)
    }
}

fn torso_length(positions: &PerBone<Vec3>) -> f32 {
    positions[HumanBone::Head].distance(positions[HumanBone::Hips])
}

/// The bone of this side's hand, if the rig lacks either half of its arm.
fn find_free_hand(map: &HumanoidMap, side: Side) -> Option<u32> {
    let [_, upper, lower, hand] = side.arm();
    if map.has(upper) && map.has(lower) { None } else { map.get(hand) }
}

/// Moves a bone to a model-space position, unless its parent is scaled to nothing.
fn set_model_position(hierarchy: &Hierarchy, locals: &mut [Transform], bone: u32, position: Vec3) {
    let parent = hierarchy.model_matrix(locals, hierarchy.parent(bone));
    let translation = parent.inverse().transform_point3(position).to_array();
    if are_bounded(&translation) {
        locals[bone as usize].translation = translation;
    }
}
