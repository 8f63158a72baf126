//! Recovers the bind pose from the inverse bind matrices, for a rig that was saved in the middle of some other pose.

use glam::{Affine3A, Vec3A};

use super::{BodyPose, Hierarchy, HumanBone, HumanoidMap};
use crate::math::{Transform, affine_rows, are_bounded};

/// The bind pose is used only if its [`BodyPose::standing_error`] is lower than the saved pose's by this much.
const MIN_IMPROVEMENT: f32 = 0.35;
/// The bind matrices are in the model's unit of length if they give a thigh within this fraction of the nodes'.
const UNIT_TOLERANCE: f32 = 0.05;
/// A body is upright if the cosine of its lean is above this.
const MIN_UPRIGHT_COSINE: f32 = 0.9;

/// Local transforms that put the human bones in their bind pose.
///
/// `None` unless that is clearly nearer to a neutral stance than the saved pose is. Each of `joints` is a bone with its
/// inverse bind matrix.
pub(crate) fn bind_pose_if_more_neutral(
    hierarchy: &Hierarchy,
    map: &HumanoidMap,
    joints: &[(u32, Affine3A)],
) -> Option<Vec<Transform>> {
    let saved_error = BodyPose::new(map, &hierarchy.rest).standing_error();
    if saved_error < MIN_IMPROVEMENT {
        return None;
    }
    let bind_matrices = human_bind_matrices(hierarchy, map, joints);
    let hips = map.get(HumanBone::Hips)?;
    let bind_position = |human| Some(bind_matrices[map.get(human)? as usize]?.translation);
    let hips_position = bind_position(HumanBone::Hips);
    // A skin with no inverse bind matrices has every joint at the origin, which is no pose.
    if hips_position.is_some() && hips_position == bind_position(HumanBone::Head) {
        return None;
    }

    let mut locals = locals_with_bind_rotations(hierarchy, &bind_matrices);
    let mut matrices = hierarchy.rest.clone();
    hierarchy.to_model(&locals, &mut matrices);
    let pose = BodyPose::new(map, &matrices);
    let is_better = pose.standing_error() + MIN_IMPROVEMENT < saved_error;
    if !is_better {
        return None;
    }

    if let Some(position) = hips_position
        && is_bound_in_model_space(&pose, bind_position)
    {
        let parent = hierarchy.model_matrix(&locals, hierarchy.parent(hips));
        let translation = parent.inverse().transform_point3a(position).to_array();
        if are_bounded(&translation) {
            locals[hips as usize].translation = translation;
        }
    }
    Some(locals)
}

/// For each bone, its bind matrix, if it is a human bone and has one that is finite and not mirrored.
fn human_bind_matrices(hierarchy: &Hierarchy, map: &HumanoidMap, joints: &[(u32, Affine3A)]) -> Vec<Option<Affine3A>> {
    let is_usable = |matrix: &Affine3A| are_bounded(&affine_rows(matrix)) && matrix.matrix3.determinant() > 0.0;
    let mut matrices = vec![None; hierarchy.len()];
    for (_, bone) in map.entries() {
        let joint = joints.iter().find(|&&(joint_bone, _)| joint_bone == bone);
        matrices[bone as usize] = joint.map(|(_, inverse_bind)| inverse_bind.inverse()).filter(is_usable);
    }
    matrices
}

/// The saved local transforms, rotated so that each bone with a bind matrix has its rotation in model space.
fn locals_with_bind_rotations(hierarchy: &Hierarchy, bind_matrices: &[Option<Affine3A>]) -> Vec<Transform> {
    let mut locals = hierarchy.rest_locals();
    for bone in hierarchy.parents_first() {
        if let Some(matrix) = &bind_matrices[bone as usize] {
            let parent_rotation = hierarchy.model_rotation(&locals, hierarchy.parent(bone));
            let bind_rotation = Transform::from_affine(matrix).quat();
            locals[bone as usize].rotation = (parent_rotation.inverse() * bind_rotation).normalize().into();
        }
    }
    locals
}

/// Whether the skin was bound upright and in the model's unit, so that its positions can be used as well.
fn is_bound_in_model_space(pose: &BodyPose<'_>, bind_position: impl Fn(HumanBone) -> Option<Vec3A>) -> bool {
    let Some(hip) = bind_position(HumanBone::LeftUpperLeg) else { return false };
    let Some(knee) = bind_position(HumanBone::LeftLowerLeg) else { return false };
    let Some(thigh) = pose.between(HumanBone::LeftUpperLeg, HumanBone::LeftLowerLeg) else { return false };
    let length_ratio = hip.distance(knee) / thigh.length();
    (length_ratio - 1.0).abs() < UNIT_TOLERANCE && pose.up().is_some_and(|up| up.y > MIN_UPRIGHT_COSINE)
}
