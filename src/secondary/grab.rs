//! A chain that is pulled by one of its joints.
//!
//! Each joint from the top of the chain down keeps its tail where the bones below it can still reach the target. Bones only
//! turn, so nothing stretches, and a chain with slack still hangs and swings.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::plan::SpringPlan;
use crate::math::{TINY, perpendicular};
use crate::skeleton::Hierarchy;

pub(crate) const MAX_GRABS: usize = 4;
/// The most joints that one grab pulls, counting up from its own.
const MAX_PULLED: usize = 32;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Grab {
    /// A spring joint, which is held by its tail.
    pub bone: u32,
    /// Relative to the root.
    pub target: Vec3,
    pub weight: f32,
}

/// What a grab asks of one joint's tail.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pull {
    pub(super) row: usize,
    pub(super) lane: usize,
    target: Vec3,
    /// The least and the most that the bones below it can span.
    reach: [f32; 2],
    weight: f32,
}

pub(crate) type Pulls = SmallVec<[Pull; MAX_GRABS * MAX_PULLED]>;

impl Grab {
    /// `scale` is the factor by which the model is enlarged.
    pub fn add_pulls(&self, plan: &SpringPlan, hierarchy: &Hierarchy, scale: f32, pulls: &mut Pulls) {
        let chain = std::iter::once(self.bone).chain(hierarchy.ancestors(self.bone));
        let joints = chain.filter_map(|bone| Some((bone, plan.joint_lane(bone)?)));
        let (mut total, mut longest, mut below) = (0.0_f32, 0.0_f32, None);
        for (bone, (row, lane)) in joints.take(MAX_PULLED) {
            let reach = [(2.0 * longest - total).max(0.0), total];
            pulls.push(Pull { row, lane, target: self.target, reach, weight: self.weight });
            let rest = &hierarchy.rest[bone as usize];
            let (head, tail) =
                (Vec3::from(rest.translation), rest.transform_point3(plan.rows[row].tail.get(lane).into()));
            let length = head.distance(below.replace(head).unwrap_or(tail)) * scale;
            total += length;
            longest = longest.max(length);
        }
    }
}

impl Pull {
    /// Turns a tail about its head, by as little as brings the target within reach.
    pub(super) fn apply(&self, head: Vec3, tail: Vec3) -> Vec3 {
        let (axis, distance) = (self.target - head).normalize_and_length();
        let (direction, length) = (tail - head).normalize_and_length();
        if distance < TINY || length < TINY {
            return tail;
        }
        // By the law of cosines.
        let angle_for = |reach: f32| {
            ((length * length + distance * distance - reach * reach) / (2.0 * length * distance))
                .clamp(-1.0, 1.0)
                .acos()
        };
        let angle = direction.angle_between(axis);
        let allowed = angle.max(angle_for(self.reach[0])).min(angle_for(self.reach[1]));
        let hinge = axis.cross(perpendicular(axis, direction));
        head + Quat::from_axis_angle(hinge, (allowed - angle) * self.weight) * (tail - head)
    }
}
