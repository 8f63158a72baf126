//! Trackers and an animation together, with a weight for each part of the body.

use glam::{Quat, Vec3};

use super::body::{Body, TRUNK};
use super::tracking::TrackerRole;
use crate::math::saturate;
use crate::skeleton::HumanBone::{Head, Hips};
use crate::skeleton::{HumanBone, HumanPose, HumanRotations, Side};

/// The pose that the solver was given.
pub(super) struct AnimatedPose {
    hips: Vec3,
    /// In model space.
    rotations: HumanRotations,
    /// The tracked body's heading.
    facing: f32,
    /// Whether it is more than the T-pose.
    is_animated: bool,
}

/// Where the animation would have a foot.
#[derive(Clone, Copy)]
pub(super) struct AnimatedFoot {
    pub ankle: Vec3,
    pub rotation: Quat,
    /// The animation's, against the solver's.
    pub weight: f32,
}

impl AnimatedPose {
    pub fn new(pose: &HumanPose, facing: f32, is_animated: bool) -> Self {
        Self { hips: pose.hips, rotations: pose.model_rotations(), facing, is_animated }
    }

    pub fn mix_trunk(&self, body: &mut Body<'_>) {
        let weight = saturate(1.0 - body.scene.config.trunk_weight);
        if weight > 0.0 {
            body.hips = body.hips.lerp(self.hips, weight);
            body.stretch.spine *= 1.0 - weight;
            for bone in TRUNK.into_iter().chain([Head]) {
                body.rotations[bone] = body.rotations[bone].slerp(self.rotations[bone], weight);
            }
        }
    }

    /// The animation's foot, set down under the solved body on ground of this height.
    pub fn foot(&self, body: &Body<'_>, side: Side, ground: f32) -> AnimatedFoot {
        let (foot, config) = (side.leg()[2], body.scene.config);
        let heading = Quat::from_rotation_y(self.facing).slerp(Quat::IDENTITY, saturate(1.0 - config.trunk_weight));
        let under_hips = body.scene.humanoid.position(Vec3::Y * self.hips.y, Vec3::ZERO, &self.rotations, foot);
        AnimatedFoot {
            ankle: body.hips.with_y(ground) + heading * under_hips,
            rotation: heading * self.rotations[foot],
            weight: saturate(1.0 - config.leg_weights[side as usize]),
        }
    }

    pub fn mix_limbs(&self, body: &mut Body<'_>) {
        let (config, trackers, chest) = (body.scene.config, body.scene.trackers, body.scene.humanoid.chest());
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let tracked = trackers[TrackerRole::hand(side)].weight.max(trackers[TrackerRole::elbow(side)].weight);
            let arm = saturate(1.0 - config.arm_weights[index] * if self.is_animated { tracked } else { 1.0 });
            self.mix_limb(body, chest, side.arm(), arm);
            body.stretch.arms[index] *= 1.0 - arm;
            // Only under a trunk that is the animation's too. Under a solved one, the leg reaches for the animation's foot.
            let leg = saturate(1.0 - config.leg_weights[index]) * saturate(1.0 - config.trunk_weight);
            self.mix_limb(body, Hips, side.leg(), leg);
        }
    }

    /// Mixes the rotations relative to each parent, from the bone below `root` on.
    fn mix_limb(&self, body: &mut Body<'_>, root: HumanBone, bones: [HumanBone; 4], weight: f32) {
        if weight == 0.0 {
            return;
        }
        let (mut parent, mut solved_parent) = (root, body.rotations[root]);
        for bone in bones {
            let solved = solved_parent.inverse() * body.rotations[bone];
            let animated = self.rotations[parent].inverse() * self.rotations[bone];
            solved_parent = body.rotations[bone];
            body.rotations[bone] = body.rotations[parent] * solved.slerp(animated, weight);
            parent = bone;
        }
    }
}
