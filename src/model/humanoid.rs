//! Settling a model's humanoid: its map, whether it rests in a T-pose, and the warnings about both.

use super::{LoadOptions, ModelData, Warnings};
use crate::math::affine_from_rows;
use crate::skeleton::{BodyPose, Guess, Hierarchy, HumanBone, HumanoidMap, RestPose, Rig, calmer_bind_pose};

/// How a warning about the map ends.
const HOW_TO_CORRECT: &str =
    "to correct that, name the bones in the load options' human_bones, or with the tool's --bone";
/// A VRM's arms may be this many radians from a T-pose, and its front this far from +Z.
const ARM_TOLERANCE: f32 = 0.35;
const HEADING_TOLERANCE: f32 = 0.8;
/// Toes that point ahead less than this point back.
const BACKWARD_TOES: f32 = -0.4;
/// A rig with fewer joints was not meant as a body.
const LEAST_JOINTS: usize = 6;

impl Warnings {
    /// Leaves out those about a bone that the host has named.
    pub fn add_doubts(&mut self, mut doubts: Vec<String>, options: &LoadOptions<'_>) {
        doubts.retain(|doubt| !options.human_bones.iter().any(|entry| doubt.ends_with(entry.0.name())));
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
    /// Its joints and vertices must have been checked against each other.
    pub(super) fn guess_humanoid(&mut self, hierarchy: &Hierarchy, options: &LoadOptions<'_>) -> HumanoidMap {
        let mut is_weighted = vec![false; self.joints.len()];
        for (joint, _) in self.geometry.vertices.iter().flat_map(|vertex| vertex.influences()) {
            is_weighted[joint] = true;
        }
        let mut carries_skin = vec![false; if is_weighted.contains(&true) { hierarchy.len() } else { 0 }];
        let joints = || self.joints.iter().filter(|joint| (joint.bone as usize) < hierarchy.len());
        for (joint, _) in self.joints.iter().zip(is_weighted).filter(|&(_, is_weighted)| is_weighted) {
            if let Some(carries) = carries_skin.get_mut(joint.bone as usize) {
                *carries = true;
            }
        }
        let Guess { map, mut doubts } = Guess::new(hierarchy, &carries_skin);
        if options.names_hips() {
            return map;
        }
        if !map.has(HumanBone::Hips) {
            if !carries_skin.is_empty() && self.joints.len() - self.rigid_joints as usize >= LEAST_JOINTS {
                self.warnings.add_no_humanoid();
            }
            return map;
        }

        let binds: Vec<_> = joints().map(|joint| (joint.bone, affine_from_rows(&joint.inverse_bind))).collect();
        let mut matrices = hierarchy.rest.clone();
        if let Some(locals) = calmer_bind_pose(hierarchy, &map, &binds) {
            hierarchy.to_model(&locals, &mut matrices);
        }
        let pose = BodyPose::new(&map, &matrices);
        if pose.is_upright() == Some(false) {
            self.warnings.add_animal();
            return HumanoidMap::default();
        }
        if pose.toes_ahead().is_some_and(|ahead| ahead < BACKWARD_TOES) {
            doubts.push("its toes point backward, so left and right may be swapped".to_owned());
        }
        self.warnings.add_doubts(doubts, options);
        self.warn_of_still_meshes(hierarchy, &map);
        if self.head_is_off_its_bone(hierarchy, &map) == Some(true) {
            self.warnings.add("its bones lie outside its skin, which will tear; export both with the same axes");
        }
        map
    }

    /// Whether all that the head's bone moves is further from it than the hips are.
    fn head_is_off_its_bone(&self, hierarchy: &Hierarchy, map: &HumanoidMap) -> Option<bool> {
        let (head, hips) = (map.get(HumanBone::Head)?, map.get(HumanBone::Hips)?);
        let [head_rest, hips_rest] = [head, hips].map(|bone| hierarchy.rest[bone as usize]);
        let joint = self.joints.iter().position(|joint| joint.bone == head)?;
        let skinning = head_rest * affine_from_rows(&self.joints[joint].inverse_bind);
        let moved = self.geometry.vertices.iter().filter(|vertex| vertex.influences().any(|entry| entry.0 == joint));
        let distances =
            moved.map(|vertex| skinning.transform_point3a(vertex.position.into()).distance(head_rest.translation));
        Some(distances.reduce(f32::min)? > head_rest.translation.distance(hips_rest.translation))
    }

    fn warn_of_still_meshes(&mut self, hierarchy: &Hierarchy, map: &HumanoidMap) {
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

    /// A VRM promises a T-pose that faces forward. One that breaks the promise is straightened as any other rig is.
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

    pub(super) fn warn_about_humanoid(&mut self, rig: &Rig) {
        if rig.humanoid.is_none() && rig.map.entries().next().is_some() {
            self.warnings.add("the humanoid has no hips or no head, so trackers and clips cannot move it");
        }
        if rig.is_posed_from_bind {
            self.warnings
                .add("the rig was saved in mid-pose, so it is posed from the pose in which its skin was bound");
        }
        for (human, bone) in rig.map.entries() {
            let above = human.ancestors().find_map(|above: HumanBone| Some((above, rig.map.get(above)?)));
            if let Some((above, _)) = above.filter(|above| !rig.hierarchy.is_below(bone, above.1)) {
                self.warnings.add(format_args!(
                    "{} does not hang from {}, so it will not follow the body",
                    human.name(),
                    above.name()
                ));
            }
        }
    }
}
