//! Grabs, which pull a spring chain by one of its joints.
//!
//! Going from the top of the chain down, each joint's tail is clamped to the directions from which the bones below it
//! can still reach the target. Bones only rotate, so nothing stretches, and a chain with slack still hangs and swings.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::plan::SpringPlan;
use crate::math::{MIN_LENGTH, perpendicular};
use crate::skeleton::Hierarchy;

/// The most grabs that one avatar can have at once.
pub(crate) const MAX_GRABS: usize = 4;
/// The most joints that one grab pulls, counting up from the joint that it holds.
const MAX_PULLED_JOINTS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grab {
    /// A spring joint, which is held by its tail.
    pub bone: u32,
    /// Where the tail is pulled to, relative to the root.
    pub target: Vec3,
    pub weight: f32,
}

/// What a grab asks of one joint's tail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull {
    pub(super) row: usize,
    pub(super) lane: usize,
    target: Vec3,
    /// The shortest and the longest distance that the bones below the tail can span, in metres.
    min_reach: f32,
    max_reach: f32,
    weight: f32,
}

pub(crate) type Pulls = SmallVec<[Pull; MAX_GRABS * MAX_PULLED_JOINTS]>;

impl Grab {
    /// Appends a pull for the held joint and for each joint above it. `scale` is the factor by which the model is
    /// enlarged.
    pub fn add_pulls(&self, plan: &SpringPlan, hierarchy: &Hierarchy, scale: f32, pulls: &mut Pulls) {
        let chain = std::iter::once(self.bone).chain(hierarchy.ancestors(self.bone));
        let joints = chain.filter_map(|bone| Some((bone, plan.joint_lane(bone)?)));
        // These describe the bones below the current joint's tail, down to the point that is held.
        let mut total_length = 0.0_f32;
        let mut longest_bone = 0.0_f32;
        let mut lower_head = None;
        for (bone, (row, lane)) in joints.take(MAX_PULLED_JOINTS) {
            // A chain is shortest when its other bones fold back along the longest.
            let min_reach = (2.0 * longest_bone - total_length).max(0.0);
            pulls.push(Pull {
                row,
                lane,
                target: self.target,
                min_reach,
                max_reach: total_length,
                weight: self.weight,
            });

            let rest = &hierarchy.rest[bone as usize];
            let head = Vec3::from(rest.translation);
            let tail = rest.transform_point3(plan.rows[row].tail.get(lane).into());
            let length = head.distance(lower_head.unwrap_or(tail)) * scale;
            total_length += length;
            longest_bone = longest_bone.max(length);
            lower_head = Some(head);
        }
    }
}

impl Pull {
    /// Returns the tail, rotated about its head by the least angle that brings the target within reach, times the
    /// weight.
    pub(super) fn apply(&self, head: Vec3, tail: Vec3) -> Vec3 {
        let (to_target, distance) = (self.target - head).normalize_and_length();
        let (direction, length) = (tail - head).normalize_and_length();
        if distance < MIN_LENGTH || length < MIN_LENGTH {
            return tail;
        }
        // The law of cosines gives the angle at the head that puts the tail at a distance of `reach` from the target.
        let angle_at_reach = |reach: f32| {
            let cosine = (length * length + distance * distance - reach * reach) / (2.0 * length * distance);
            cosine.clamp(-1.0, 1.0).acos()
        };
        let angle = direction.angle_between(to_target);
        let allowed = angle.max(angle_at_reach(self.min_reach)).min(angle_at_reach(self.max_reach));
        let axis = to_target.cross(perpendicular(to_target, direction));
        head + Quat::from_axis_angle(axis, (allowed - angle) * self.weight) * (tail - head)
    }
}
