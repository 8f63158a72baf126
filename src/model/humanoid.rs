//! Guesses a model's humanoid map, checks its T-pose, and warns about what looks wrong with either.

use super::{LoadOptions, ModelData, Warnings};
use crate::math::affine_from_rows;
use crate::skeleton::{
    BodyPose, Hierarchy, HumanBone, HumanoidGuess, HumanoidMap, RestPose, Rig, bind_pose_if_more_neutral,
};

/// The advice that ends a warning about the humanoid map.
const HOW_TO_CORRECT: &str =
    "to correct that, name the bones in the load options' human_bones, or with the tool's --bone";
/// A VRM's arms may be this many radians away from a T-pose.
const ARM_TOLERANCE: f32 = 0.35;
/// A VRM may face this many radians away from +Z.
const HEADING_TOLERANCE: f32 = 0.8;
/// The toes point backward if [`BodyPose::toes_ahead`] is below this.
const BACKWARD_TOES_THRESHOLD: f32 = -0.4;
/// A skin with fewer joints was not meant as a body, so it gets no warning for lacking a humanoid.
const MIN_BODY_JOINTS: usize = 6;

impl Warnings {
    /// Adds one warning that lists the `doubts` of a guessed map. A doubt ends with its bone's name, and is left out if
    /// the host has named that bone.
    pub fn add_doubts(&mut self, mut doubts: Vec<String>, options: &LoadOptions<'_>) {
        doubts.retain(|doubt| !options.human_bones.iter().any(|(human, _)| doubt.ends_with(human.name())));
        if !doubts.is_empty() {
            self.add(format_args!("the humanoid is an unsure guess: {}; {HOW_TO_CORRECT}", doubts.join("; ")));
        }
    }

    pub fn add_animal(&mut self) {
        self.add(format_args!(
            "the rig does not stand upright, so it is taken for an animal and has no humanoid; \
             if it is a person, name its hips in the load options' human_bones, or with the tool's --bone"
        ));
    }

    pub fn add_no_humanoid(&mut self) {
        self.add(format_args!(
            "no humanoid was found in the rig, so trackers and others' clips cannot move it; {HOW_TO_CORRECT}"
        ));
    }
}

impl ModelData {
    /// Guesses the humanoid map, and warns about doubts. The map is empty for a rig that does not stand upright.
    ///
    /// The vertices' joint indices must have been validated. The joints' bone indices need not have been.
    pub(super) fn guess_humanoid(&mut self, hierarchy: &Hierarchy, options: &LoadOptions<'_>) -> HumanoidMap {
        let carries_skin = self.bones_carrying_skin(hierarchy.len());
        let HumanoidGuess { map, mut doubts } = HumanoidGuess::new(hierarchy, &carries_skin);
        if options.names_hips() {
            return map;
        }
        if !map.has(HumanBone::Hips) {
            if !carries_skin.is_empty() && self.joints.len() - self.rigid_joints as usize >= MIN_BODY_JOINTS {
                self.warnings.add_no_humanoid();
            }
            return map;
        }

        let valid_joints = self.joints.iter().filter(|joint| (joint.bone as usize) < hierarchy.len());
        let binds: Vec<_> = valid_joints.map(|joint| (joint.bone, affine_from_rows(&joint.inverse_bind))).collect();
        // A rig that was saved in mid-pose is judged in its bind pose.
        let mut matrices = hierarchy.rest.clone();
        if let Some(locals) = bind_pose_if_more_neutral(hierarchy, &map, &binds) {
            hierarchy.to_model(&locals, &mut matrices);
        }
        let pose = BodyPose::new(&map, &matrices);
        if pose.is_upright() == Some(false) {
            self.warnings.add_animal();
            return HumanoidMap::default();
        }
        if pose.toes_ahead().is_some_and(|ahead| ahead < BACKWARD_TOES_THRESHOLD) {
            doubts.push("its toes point backward, so left and right may be swapped".to_owned());
        }
        self.warnings.add_doubts(doubts, options);
        self.warn_about_unskinned_meshes(hierarchy, &map);
        if self.is_head_mesh_far_from_bone(hierarchy, &map) == Some(true) {
            self.warnings.add("its bones lie outside its skin, which will tear; export both with the same axes");
        }
        map
    }

    /// For each bone, whether any vertex is weighted to it. Empty if no vertex has a weight.
    fn bones_carrying_skin(&self, bone_count: usize) -> Vec<bool> {
        let mut is_weighted = vec![false; self.joints.len()];
        for (joint, _) in self.geometry.vertices.iter().flat_map(|vertex| vertex.influences()) {
            is_weighted[joint] = true;
        }
        if !is_weighted.contains(&true) {
            return Vec::new();
        }
        let mut carries_skin = vec![false; bone_count];
        for (joint, is_weighted) in self.joints.iter().zip(is_weighted) {
            if is_weighted && (joint.bone as usize) < bone_count {
                carries_skin[joint.bone as usize] = true;
            }
        }
        carries_skin
    }

    /// Whether every vertex that the head bone moves is further from that bone than the hips are. `None` if the head or
    /// the hips are missing, or if the head moves no vertex.
    fn is_head_mesh_far_from_bone(&self, hierarchy: &Hierarchy, map: &HumanoidMap) -> Option<bool> {
        let head = map.get(HumanBone::Head)?;
        let hips = map.get(HumanBone::Hips)?;
        let [head_rest, hips_rest] = [head, hips].map(|bone| hierarchy.rest[bone as usize]);
        let joint = self.joints.iter().position(|joint| joint.bone == head)?;
        let skinning = head_rest * affine_from_rows(&self.joints[joint].inverse_bind);
        let moved = self.geometry.vertices.iter().filter(|vertex| vertex.influences().any(|(index, _)| index == joint));
        let distances =
            moved.map(|vertex| skinning.transform_point3a(vertex.position.into()).distance(head_rest.translation));
        Some(distances.reduce(f32::min)? > head_rest.translation.distance(hips_rest.translation))
    }

    /// Warns if fewer than half of the vertices are weighted to the hips or to a bone below them.
    fn warn_about_unskinned_meshes(&mut self, hierarchy: &Hierarchy, map: &HumanoidMap) {
        let Some(hips) = map.get(HumanBone::Hips) else { return };
        let is_on_body =
            |bone: u32| bone == hips || ((bone as usize) < hierarchy.len() && hierarchy.is_below(bone, hips));
        let joints_on_body: Vec<bool> = self.joints.iter().map(|joint| is_on_body(joint.bone)).collect();
        let vertices = &self.geometry.vertices;
        let moved = vertices.iter().filter(|vertex| vertex.influences().any(|(joint, _)| joints_on_body[joint]));
        if 2 * moved.count() < vertices.len() {
            self.warnings.add("most of its vertices follow no bone of the humanoid; skin their meshes to it");
        }
    }

    /// VRM requires a T-pose that faces +Z. If the rest pose is not one, this marks it as unknown, so that it is
    /// straightened like that of any other rig.
    pub(super) fn check_t_pose(&mut self, hierarchy: &Hierarchy, map: &HumanoidMap) {
        if self.rest_pose != RestPose::TPose || map.entries().any(|(_, bone)| bone as usize >= hierarchy.len()) {
            return;
        }
        let pose = BodyPose::new(map, &hierarchy.rest);
        let fault = if pose.left().is_some_and(|left| left.angle_between(glam::Vec3::X) > HEADING_TOLERANCE) {
            "does not face forward"
        } else if pose.arm_error() > ARM_TOLERANCE {
            "does not rest in a T-pose"
        } else {
            return;
        };
        self.rest_pose = RestPose::Unknown;
        self.warnings
            .add(format_args!("the humanoid {fault}, although VRM requires it; it is straightened when it is posed"));
    }

    /// Warns about a humanoid that is incomplete, was saved in mid-pose, or has a bone outside its parent's subtree.
    pub(super) fn warn_about_humanoid(&mut self, rig: &Rig) {
        if rig.humanoid.is_none() && rig.map.entries().next().is_some() {
            self.warnings.add("the humanoid has no hips or no head, so trackers and clips cannot move it");
        }
        if rig.is_posed_from_bind {
            self.warnings
                .add("the rig was saved in mid-pose, so it is posed from the pose in which its skin was bound");
        }
        for (human, bone) in rig.map.entries() {
            let nearest_mapped =
                human.ancestors().find_map(|ancestor: HumanBone| Some((ancestor, rig.map.get(ancestor)?)));
            if let Some((ancestor, ancestor_bone)) = nearest_mapped
                && !rig.hierarchy.is_below(bone, ancestor_bone)
            {
                self.warnings.add(format_args!(
                    "{} does not hang from {}, so it will not follow the body",
                    human.name(),
                    ancestor.name()
                ));
            }
        }
    }
}
