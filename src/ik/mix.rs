//! Blends the solved body with the animation, by a weight for each part.
//!
//! The trunk is blended in model space before the limbs are solved, so that they hang from the result. A leg then
//! reaches for a blend of the solver's foot and the animation's. Last, the limbs are blended in local space. Weights
//! here are the animation's: one minus those of `BodyConfig`.

use glam::{Quat, Vec3};

use super::body::{SolverBody, TRUNK};
use super::tracking::TrackerRole;
use crate::math::saturate;
use crate::skeleton::HumanBone::{Head, Hips};
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Side};

/// The pose that the solver was given.
pub(super) struct AnimatedPose {
    hips: Vec3,
    /// Each bone's rotation away from the T-pose, in model space.
    rotations: HumanRotations,
    /// The tracked body's yaw, in radians.
    facing: f32,
    /// Whether the pose is an animation, and not just the T-pose.
    is_animated: bool,
}

/// Where the animation would have a foot.
#[derive(Clone, Copy)]
pub(super) struct AnimatedFoot {
    pub ankle: Vec3,
    pub rotation: Quat,
    /// The animation's blend weight against the solver's foot.
    pub weight: f32,
}

impl AnimatedPose {
    pub fn new(pose: &HumanPose, facing: f32, is_animated: bool) -> Self {
        Self { hips: pose.hips, rotations: pose.model_rotations(), facing, is_animated }
    }

    /// Blends the hips, the spine and the head toward the animation.
    pub fn mix_trunk(&self, body: &mut SolverBody<'_>) {
        let weight = saturate(1.0 - body.context.config.trunk_weight);
        if weight > 0.0 {
            body.hips = body.hips.lerp(self.hips, weight);
            body.stretch.spine *= 1.0 - weight;
            for bone in TRUNK.into_iter().chain([Head]) {
                body.rotations[bone] = body.rotations[bone].slerp(self.rotations[bone], weight);
            }
        }
    }

    /// The animation's foot, moved under the solved body and onto ground at the height `ground`.
    pub fn foot(&self, body: &SolverBody<'_>, side: Side, ground: f32) -> AnimatedFoot {
        let [_, _, foot, _] = side.leg();
        let config = body.context.config;
        let heading = Quat::from_rotation_y(self.facing).slerp(Quat::IDENTITY, saturate(1.0 - config.trunk_weight));
        let under_hips = body.context.humanoid.position(Vec3::Y * self.hips.y, Vec3::ZERO, &self.rotations, foot);
        AnimatedFoot {
            ankle: body.hips.with_y(ground) + heading * under_hips,
            rotation: heading * self.rotations[foot],
            weight: saturate(1.0 - config.leg_weights[side as usize]),
        }
    }

    /// Blends the solved arms and legs toward the animation.
    pub fn mix_limbs(&self, body: &mut SolverBody<'_>) {
        let config = body.context.config;
        let trackers = body.context.trackers;
        let chest = body.context.humanoid.chest();
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let tracked = trackers[TrackerRole::hand(side)].weight.max(trackers[TrackerRole::elbow(side)].weight);
            // An untracked arm follows the animation, but not the bare T-pose.
            let tracked = if self.is_animated { tracked } else { 1.0 };
            let arm_weight = saturate(1.0 - config.arm_weights[index] * tracked);
            self.mix_limb(body, chest, side.arm(), arm_weight);
            body.stretch.arms[index] *= 1.0 - arm_weight;
            // A leg takes the animation's rotations only as far as the trunk does. Under a solved trunk, it has reached
            // for the animation's foot.
            let leg_weight = saturate(1.0 - config.leg_weights[index]) * saturate(1.0 - config.trunk_weight);
            self.mix_limb(body, Hips, side.leg(), leg_weight);
        }
    }

    /// Blends the local rotations of `bones`, a chain that hangs from `root`, toward the animation's.
    fn mix_limb(&self, body: &mut SolverBody<'_>, root: HumanBone, bones: [HumanBone; 4], weight: f32) {
        if weight == 0.0 {
            return;
        }
        let mut parent = root;
        let mut solved_parent = body.rotations[root];
        for bone in bones {
            let solved = solved_parent.inverse() * body.rotations[bone];
            let animated = self.rotations[parent].inverse() * self.rotations[bone];
            solved_parent = body.rotations[bone];
            body.rotations[bone] = body.rotations[parent] * solved.slerp(animated, weight);
            parent = bone;
        }
    }
}
