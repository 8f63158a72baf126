//! Choosing a BVH skeleton's rest pose, against which its motion is retargeted.
//!
//! Many files' offsets are a standing body. In others every bone lies along one axis, and only a frame shows a body.

use glam::{Mat3, Quat, Vec3};

use super::conventions::how_to_override;
use super::motion::Motion;
use crate::error::{Result, error};
use crate::math::Transform;
use crate::model::{BvhRest, Warnings};
use crate::skeleton::HumanBone::*;
use crate::skeleton::{BodyPose, HumanoidMap, RigBone, straighten};

/// The radians by which a limb of a recorded T-pose may be off its line.
const T_POSE_TOLERANCE: f32 = 0.3;
/// Offsets with more [`BodyPose::standing_error`] than this are no standing body.
const MAX_OFFSETS_STANDING_ERROR: f32 = 3.0;
/// A frame with more is a poor rest pose.
const MAX_FRAME_STANDING_ERROR: f32 = 4.0;
/// A rest pose within this many radians of upright and facing +Z is left so.
const ORIENTATION_TOLERANCE: f32 = 0.3;
/// A bone of the trunk is turned square to the body if that takes less than this many radians.
const MAX_SQUARING: f32 = 0.7;
/// The lowest joint is above the sole, so a skeleton within this fraction of its height from the floor is left there.
const FLOOR_TOLERANCE: f32 = 0.06;

/// The rest pose's bones, standing on the floor over the origin.
pub(super) fn bones(
    motion: &Motion<'_>,
    map: &HumanoidMap,
    given: Option<BvhRest>,
    warnings: &mut Warnings,
) -> Result<Vec<RigBone>> {
    let rest = given.unwrap_or_else(|| choose(motion, map, warnings));
    let mut locals = match rest {
        BvhRest::Offsets => motion.offsets(),
        BvhRest::Frame(index) => {
            let (count, frame) = (motion.bvh.frames().len(), motion.bvh.frames().nth(index as usize));
            motion.locals(frame.ok_or_else(|| error!(InvalidArgument, "the BVH has no frame {index}, only {count}"))?)
        }
    };
    let matrices = motion.matrices(&locals);
    let pose = BodyPose::new(map, &matrices);
    let is_t_pose = is_t_pose(&pose);
    let is_straight = rest == BvhRest::Offsets || is_t_pose;
    let orientation = pose.orientation().unwrap_or_default();
    let roots: Vec<usize> = motion.tree.roots().map(|root| root as usize).collect();
    if !is_straight || orientation.angle_between(Quat::IDENTITY) > ORIENTATION_TOLERANCE {
        // Offsets that stand along an axis keep their own slight lean.
        let orientation = snapped_to_axes(orientation).filter(|_| rest == BvhRest::Offsets).unwrap_or(orientation);
        for &root in &roots {
            locals[root].rotation = (orientation.inverse() * locals[root].quat()).normalize().into();
        }
    }
    if !is_straight {
        square_trunk(motion, map, &mut locals);
        locals = straighten(&motion.tree, map, locals);
    }

    for &root in &roots {
        locals[root].translation = (Vec3::from(locals[root].translation) * Vec3::Y).into();
    }
    let matrices = motion.matrices(&locals);
    // A root that stays on the floor under the hips says nothing of where the feet are.
    let body = map
        .get(Hips)
        .map_or_else(|| motion.tree.parents_first().collect(), |hips| motion.tree.subtree(hips).collect::<Vec<_>>());
    let heights = || body.iter().map(|&bone| matrices[bone as usize].translation.y);
    let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    if low.abs() > FLOOR_TOLERANCE * (high - low) {
        for &root in &roots {
            locals[root].translation[1] -= low;
        }
    }
    Ok(motion.hierarchy(&locals)?.bones)
}

fn is_t_pose(pose: &BodyPose<'_>) -> bool {
    let is_whole = [LeftHand, RightHand, LeftFoot, RightFoot].into_iter().all(|bone| pose.position(bone).is_some());
    is_whole && pose.arm_error().max(pose.leg_error()) < T_POSE_TOLERANCE
}

/// The first frame if that is a T-pose, as many files intend; or the offsets if they stand; or the calmest frame.
fn choose(motion: &Motion<'_>, map: &HumanoidMap, warnings: &mut Warnings) -> BvhRest {
    let standing_error = |locals: &[Transform]| BodyPose::new(map, &motion.matrices(locals)).standing_error();
    let first = motion.first_frame();
    if !first.is_empty() && is_t_pose(&BodyPose::new(map, &motion.matrices(&motion.locals(first)))) {
        return BvhRest::Frame(0);
    }
    let of_offsets = standing_error(&motion.offsets());
    let frames = motion.samples().map(|(index, frame)| (index, standing_error(&motion.locals(frame))));
    let calmest = frames
        .min_by(|a, b| a.1.total_cmp(&b.1))
        .filter(|frame| of_offsets > MAX_OFFSETS_STANDING_ERROR && frame.1 < of_offsets);
    let Some((index, standing_error)) = calmest else { return BvhRest::Offsets };
    let caveat = if standing_error > MAX_FRAME_STANDING_ERROR {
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

/// The nearest rotation that takes axes to axes, if that is near.
fn snapped_to_axes(rotation: Quat) -> Option<Quat> {
    let nearest_axis = |direction: Vec3| {
        let axis = Vec3::AXES[direction.abs().max_position()];
        axis * axis.dot(direction).signum()
    };
    let (x, y) = (nearest_axis(rotation * Vec3::X), nearest_axis(rotation * Vec3::Y));
    let snapped = (x.dot(y) == 0.0).then(|| Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))))?;
    (snapped.angle_between(rotation) < MAX_SQUARING).then_some(snapped)
}

/// Takes out of a frame's trunk and head whatever lean or turn it has. That needs bones that lie along their own axes,
/// whose rest is then square to the body.
fn square_trunk(motion: &Motion<'_>, map: &HumanoidMap, locals: &mut [Transform]) {
    const ALONG_AXIS: f32 = 0.95;
    let (Some(hips), Some(head)) = (map.get(Hips), map.get(Head)) else { return };
    let mut trunk: Vec<u32> =
        [head].into_iter().chain(motion.tree.ancestors(head).take_while(|&bone| bone != hips)).collect();
    let is_along_axis = |&bone: &u32| {
        let offset = Vec3::from(locals[bone as usize].translation);
        offset.abs().max_element() >= ALONG_AXIS * offset.length()
    };
    // The first bone of the spine may start anywhere on the hips.
    if !trunk[..trunk.len() - 1].iter().all(is_along_axis) {
        return;
    }
    trunk.push(hips);
    for &bone in trunk.iter().rev() {
        let parent = motion.tree.model_rotation(locals, motion.tree.parent(bone));
        if let Some(rotation) = snapped_to_axes(parent * locals[bone as usize].quat()) {
            locals[bone as usize].rotation = (parent.inverse() * rotation).normalize().into();
        }
    }
}
