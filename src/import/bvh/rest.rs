//! Chooses a BVH skeleton's rest pose, against which its motion is retargeted.
//!
//! In many files the offsets alone make a standing body. In others every bone lies along one axis, and only a frame
//! shows a body. The chosen pose is stood upright, straightened if it is a frame but no T-pose, and put on the floor.

use glam::{Mat3, Quat, Vec3};

use super::conventions::how_to_override;
use super::motion::BvhMotion;
use crate::error::{Result, error};
use crate::math::Transform;
use crate::model::{BvhRest, Warnings};
use crate::skeleton::HumanBone::*;
use crate::skeleton::{BodyPose, HumanoidMap, RigBone, straighten};

/// A pose counts as a T-pose if every limb is within this many radians of its direction in one.
const T_POSE_TOLERANCE: f32 = 0.3;
/// Offsets with a larger [`BodyPose::standing_error`] than this are not a standing body.
const MAX_OFFSETS_STANDING_ERROR: f32 = 3.0;
/// A frame with a larger [`BodyPose::standing_error`] than this makes a poor rest pose, and the warning says so.
const MAX_FRAME_STANDING_ERROR: f32 = 4.0;
/// Offsets or a T-pose within this many radians of upright and facing +Z are not rotated.
const ORIENTATION_TOLERANCE: f32 = 0.3;
/// A rotation is snapped to the coordinate axes only if that changes it by less than this many radians.
const MAX_SNAP_ANGLE: f32 = 0.7;
/// The lowest joint is above the sole, so a skeleton within this fraction of its height from the floor is left there.
const FLOOR_TOLERANCE: f32 = 0.06;

/// Returns the bones in their rest pose, standing on the floor over the origin.
///
/// `requested` is the host's choice of pose. Fails if that is a frame which the file lacks.
pub(super) fn rest_bones(
    motion: &BvhMotion<'_>,
    map: &HumanoidMap,
    requested: Option<BvhRest>,
    warnings: &mut Warnings,
) -> Result<Vec<RigBone>> {
    let rest = requested.unwrap_or_else(|| choose_rest(motion, map, warnings));
    let mut locals = match rest {
        BvhRest::Offsets => motion.offset_pose(),
        BvhRest::Frame(index) => {
            let count = motion.bvh.frames().len();
            let frame = motion.bvh.frames().nth(index as usize);
            motion.locals(frame.ok_or_else(|| error!(InvalidArgument, "the BVH has no frame {index}, only {count}"))?)
        }
    };
    let matrices = motion.model_matrices(&locals);
    let pose = BodyPose::new(map, &matrices);
    let is_straight = rest == BvhRest::Offsets || is_t_pose(&pose);
    let mut orientation = pose.orientation().unwrap_or_default();
    if !is_straight || orientation.angle_between(Quat::IDENTITY) > ORIENTATION_TOLERANCE {
        if rest == BvhRest::Offsets {
            // Offsets that stand along an axis are rotated by right angles only, so that they keep their slight lean.
            orientation = snapped_to_axes(orientation).unwrap_or(orientation);
        }
        for root in motion.tree.roots() {
            let local = &mut locals[root as usize];
            local.rotation = (orientation.inverse() * local.quat()).normalize().into();
        }
    }
    if !is_straight {
        snap_trunk_to_axes(motion, map, &mut locals);
        locals = straighten(&motion.tree, map, locals);
    }
    stand_at_origin(motion, map, &mut locals);
    Ok(motion.hierarchy(&locals)?.bones)
}

/// Moves the roots over the origin, and then up or down until the body's lowest joint is near the floor.
fn stand_at_origin(motion: &BvhMotion<'_>, map: &HumanoidMap, locals: &mut [Transform]) {
    for root in motion.tree.roots() {
        let local = &mut locals[root as usize];
        local.translation = (Vec3::from(local.translation) * Vec3::Y).into();
    }
    let matrices = motion.model_matrices(locals);
    // Only the hips' subtree is measured, because a root that stays on the floor says nothing of where the feet are.
    let body: Vec<u32> = match map.get(Hips) {
        Some(hips) => motion.tree.subtree(hips).collect(),
        None => motion.tree.parents_first().collect(),
    };
    let heights = || body.iter().map(|&bone| matrices[bone as usize].translation.y);
    let lowest = heights().fold(f32::MAX, f32::min);
    let highest = heights().fold(f32::MIN, f32::max);
    if lowest.abs() > FLOOR_TOLERANCE * (highest - lowest) {
        for root in motion.tree.roots() {
            locals[root as usize].translation[1] -= lowest;
        }
    }
}

fn is_t_pose(pose: &BodyPose<'_>) -> bool {
    let has_all_limbs =
        [LeftHand, RightHand, LeftFoot, RightFoot].into_iter().all(|bone| pose.position(bone).is_some());
    has_all_limbs && pose.arm_error().max(pose.leg_error()) < T_POSE_TOLERANCE
}

/// Prefers the first frame if it is a T-pose, as many files intend. Next come the offsets if they make a standing body,
/// and last the sampled frame with the least [`BodyPose::standing_error`], if that is less than the offsets'.
fn choose_rest(motion: &BvhMotion<'_>, map: &HumanoidMap, warnings: &mut Warnings) -> BvhRest {
    let first_frame = motion.first_frame();
    if !first_frame.is_empty() && is_t_pose(&BodyPose::new(map, &motion.model_matrices(&motion.locals(first_frame)))) {
        return BvhRest::Frame(0);
    }
    let standing_error = |locals: &[Transform]| BodyPose::new(map, &motion.model_matrices(locals)).standing_error();
    let offsets_error = standing_error(&motion.offset_pose());
    let frame_errors = motion.sampled_frames().map(|(index, frame)| (index, standing_error(&motion.locals(frame))));
    let (index, frame_error) = match frame_errors.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
        Some((index, error)) if offsets_error > MAX_OFFSETS_STANDING_ERROR && error < offsets_error => (index, error),
        _ => return BvhRest::Offsets,
    };
    let caveat = if frame_error > MAX_FRAME_STANDING_ERROR {
        ", although no frame stands calmly, so it may play twisted"
    } else {
        ""
    };
    warnings.add(format_args!(
        "the BVH's offsets are no standing body, so its rest pose is made from frame {index}{caveat}; {}",
        how_to_override("rest")
    ));
    BvhRest::Frame(index as u32)
}

/// The nearest rotation that maps coordinate axes to coordinate axes. `None` if none is within [`MAX_SNAP_ANGLE`].
fn snapped_to_axes(rotation: Quat) -> Option<Quat> {
    let nearest_axis = |direction: Vec3| {
        let axis = Vec3::AXES[direction.abs().max_position()];
        axis * axis.dot(direction).signum()
    };
    let x = nearest_axis(rotation * Vec3::X);
    let y = nearest_axis(rotation * Vec3::Y);
    if x.dot(y) != 0.0 {
        return None;
    }
    let snapped = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)));
    (snapped.angle_between(rotation) < MAX_SNAP_ANGLE).then_some(snapped)
}

/// Removes a frame's lean and twist from the bones between the hips and the head, by snapping their model-space
/// rotations to the coordinate axes.
///
/// That is valid only if each bone lies along one of its local axes, so other skeletons are left unchanged.
fn snap_trunk_to_axes(motion: &BvhMotion<'_>, map: &HumanoidMap, locals: &mut [Transform]) {
    /// A bone lies along an axis if the cosine between them is at least this, which is about 18 degrees.
    const MIN_AXIS_COSINE: f32 = 0.95;
    let (Some(hips), Some(head)) = (map.get(Hips), map.get(Head)) else { return };
    let mut trunk: Vec<u32> =
        [head].into_iter().chain(motion.tree.ancestors(head).take_while(|&bone| bone != hips)).collect();
    let is_along_axis = |&bone: &u32| {
        let offset = Vec3::from(locals[bone as usize].translation);
        offset.abs().max_element() >= MIN_AXIS_COSINE * offset.length()
    };
    // `trunk` runs from the head down. Its last bone is not tested, since the spine may start anywhere on the hips.
    if !trunk[..trunk.len() - 1].iter().all(is_along_axis) {
        return;
    }
    trunk.push(hips);
    for &bone in trunk.iter().rev() {
        let parent_rotation = motion.tree.model_rotation(locals, motion.tree.parent(bone));
        if let Some(rotation) = snapped_to_axes(parent_rotation * locals[bone as usize].quat()) {
            locals[bone as usize].rotation = (parent_rotation.inverse() * rotation).normalize().into();
        }
    }
}
