//! BVH motion capture, as a skeleton with one clip.

mod parse;

use glam::{Quat, Vec3};

use self::parse::{Bvh, BvhJoint, Channel};
use super::text;
use crate::animation::{Clip, Interpolation, Target};
use crate::error::Result;
use crate::math::Transform;
use crate::model::{Allowance, LoadLimits, ModelData};
use crate::skeleton::{Hierarchy, HumanBone, RigBone, Side, guess_humanoid};

/// BVH states no unit, and most files are in centimetres. Retargeting goes by ratios, so a wrong guess does it no harm.
const METRES_PER_UNIT: f32 = 0.01;
/// The radians by which a limb of a recorded T-pose may be off its line.
const T_POSE_TOLERANCE: f32 = 0.3;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    let start = text::without_bom(bytes).trim_ascii_start();
    !start.is_empty() && start.iter().zip(b"HIERARCHY").all(|(own, wanted)| own.eq_ignore_ascii_case(wanted))
}

pub(super) fn read(bytes: &[u8], allowance: &Allowance) -> Result<ModelData> {
    let bvh = Bvh::parse(&text::decode(bytes, allowance)?, allowance)?;
    Ok(ModelData { bones: rest_pose(&bvh, &allowance.limits)?, clips: vec![clip(&bvh)], ..ModelData::default() })
}

impl BvhJoint {
    /// A position channel replaces that part of the offset.
    fn local(&self, values: &[f32]) -> Transform {
        let (mut position, mut rotation) = (Vec3::from(self.offset), Quat::IDENTITY);
        for (channel, &value) in self.channels.iter().zip(values) {
            match *channel {
                Channel::Position(axis) => position[axis] = value,
                Channel::Rotation(axis) => rotation *= Quat::from_axis_angle(Vec3::AXES[axis], value.to_radians()),
            }
        }
        Transform::rigid(position * METRES_PER_UNIT, rotation)
    }
}

/// The first frame if that is a T-pose, as many files intend, or else the offsets alone. Either stands on the floor.
fn rest_pose(bvh: &Bvh, limits: &LoadLimits) -> Result<Vec<RigBone>> {
    let posed = |mut frame: &[f32]| {
        let bones = bvh.joints.iter().map(|joint| {
            let mut rest = joint.local(frame.split_off(..joint.channels.len()).unwrap_or(&[]));
            if joint.parent.is_none() {
                rest.translation = (Vec3::from(rest.translation) * Vec3::Y).into();
            }
            RigBone { name: joint.name.clone(), parent: joint.parent, rest }
        });
        limits.hierarchy(bones.collect())
    };
    let first = posed(bvh.frames().next().unwrap_or(&[]))?;
    let mut rest = if is_t_pose(&first) { first } else { posed(&[])? };
    let heights = || rest.rest.iter().map(|joint| joint.translation.y);
    let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    // The lowest joint is above the sole, so a skeleton that is near the floor already knows its height better.
    if low.abs() > 0.06 * (high - low) {
        rest.bones.iter_mut().filter(|bone| bone.parent.is_none()).for_each(|root| root.rest.translation[1] -= low);
    }
    Ok(rest.bones)
}

fn is_t_pose(hierarchy: &Hierarchy) -> bool {
    let map = guess_humanoid(hierarchy);
    let runs = |from: HumanBone, to: HumanBone, along: Vec3| {
        let at = |bone| map.get(bone).map(|bone| Vec3::from(hierarchy.rest[bone as usize].translation));
        at(from).zip(at(to)).is_some_and(|(from, to)| (to - from).angle_between(along) < T_POSE_TOLERANCE)
    };
    Side::BOTH.into_iter().all(|side| {
        let ([_, upper, lower, hand], [thigh, shin, foot, _]) = (side.arm(), side.leg());
        let (out, down) = (Vec3::X * side.sign(), Vec3::NEG_Y);
        runs(upper, lower, out) && runs(lower, hand, out) && runs(thigh, shin, down) && runs(shin, foot, down)
    })
}

fn clip(bvh: &Bvh) -> Clip {
    let times: Vec<f32> = (0..bvh.frames().len()).map(|frame| frame as f32 * bvh.frame_time).collect();
    let (mut clip, mut first) = (Clip::default(), 0);
    for (bone, joint) in (0..).zip(&bvh.joints).filter(|_| !times.is_empty()) {
        let locals = || bvh.frames().map(|frame| joint.local(&frame[first..]));
        if joint.channels.iter().any(|channel| matches!(channel, Channel::Position(_))) {
            let values: Vec<f32> = locals().flat_map(|local| local.translation).collect();
            clip.push(Target::Translation(bone), Interpolation::Linear, &times, &values);
        }
        if joint.channels.iter().any(|channel| matches!(channel, Channel::Rotation(_))) {
            let values: Vec<f32> = locals().flat_map(|local| local.rotation).collect();
            clip.push(Target::Rotation(bone), Interpolation::Linear, &times, &values);
        }
        first += joint.channels.len();
    }
    clip
}
