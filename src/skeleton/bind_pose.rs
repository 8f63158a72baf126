//! The pose in which a rig's skin was bound, for a rig that was saved in another.

use glam::{Affine3A, Quat};

use super::{BodyPose, Hierarchy, HumanBone, HumanoidMap};
use crate::math::{Transform, affine_rows, bounded};

/// The bind pose must be this many radians calmer than the nodes' pose, in [`BodyPose::standing_error`].
const LEAST_GAIN: f32 = 0.35;
/// A bind pose whose legs are within this fraction of the nodes' has the same unit.
const UNIT_TOLERANCE: f32 = 0.05;
/// The cosine of the most that a standing body leans.
const UPRIGHT: f32 = 0.9;

/// Local transforms in which the human bones are as they were bound. `None` unless the nodes' own pose is less at rest.
///
/// `joints` are each a bone and its inverse bind matrix.
pub(crate) fn calmer_bind_pose(
    hierarchy: &Hierarchy,
    map: &HumanoidMap,
    joints: &[(u32, Affine3A)],
) -> Option<Vec<Transform>> {
    let standing_error = BodyPose::new(map, &hierarchy.rest).standing_error();
    if standing_error < LEAST_GAIN {
        return None;
    }
    let mut bound: Vec<Option<Affine3A>> = vec![None; hierarchy.len()];
    for (_, bone) in map.entries() {
        let matrix = joints.iter().find(|joint| joint.0 == bone).map(|joint| joint.1.inverse());
        bound[bone as usize] =
            matrix.filter(|matrix| bounded(&affine_rows(matrix)) && matrix.matrix3.determinant() > 0.0);
    }
    let hips = map.get(HumanBone::Hips)?;
    let at = |human| Some(bound[map.get(human)? as usize]?.translation);
    // A skin with no inverse bind matrices has every joint at the origin, which is no pose.
    if at(HumanBone::Hips).is_some_and(|hips| Some(hips) == at(HumanBone::Head)) {
        return None;
    }
    let mut locals = hierarchy.rest_locals();
    for bone in hierarchy.parents_first() {
        if let Some(matrix) = &bound[bone as usize] {
            let parent: Quat = hierarchy.model_rotation(&locals, hierarchy.parent(bone));
            locals[bone as usize].rotation =
                (parent.inverse() * Transform::from_affine(matrix).quat()).normalize().into();
        }
    }
    let mut matrices = hierarchy.rest.clone();
    hierarchy.to_model(&locals, &mut matrices);
    let pose = BodyPose::new(map, &matrices);
    let is_calmer = pose.standing_error() + LEAST_GAIN < standing_error;
    if !is_calmer {
        return None;
    }

    // The hips go back too, if the skin was bound standing in the model's own space.
    let thigh = at(HumanBone::LeftUpperLeg).zip(at(HumanBone::LeftLowerLeg)).map(|(hip, knee)| hip.distance(knee));
    let ratio = thigh.zip(pose.between(HumanBone::LeftUpperLeg, HumanBone::LeftLowerLeg)).map(|(a, b)| a / b.length());
    let is_same_space =
        ratio.is_some_and(|ratio| (ratio - 1.0).abs() < UNIT_TOLERANCE) && pose.up().is_some_and(|up| up.y > UPRIGHT);
    if let Some(position) = at(HumanBone::Hips).filter(|_| is_same_space) {
        let local =
            hierarchy.model_matrix(&locals, hierarchy.parent(hips)).inverse().transform_point3a(position).to_array();
        locals[hips as usize].translation = if bounded(&local) { local } else { locals[hips as usize].translation };
    }
    Some(locals)
}
