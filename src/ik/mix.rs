//! Trackers and an animation together, with a weight for each part of the body.

use glam::{Quat, Vec3};

use super::TrackerRole;
use super::body::Body;
use crate::math::saturate;
use crate::skeleton::HumanBone::*;
use crate::skeleton::{HumanPose, HumanRotations, Side};

/// The animation's pose.
pub(super) struct Base {
    hips: Vec3,
    turns: HumanRotations,
    /// The tracked body's heading.
    facing: f32,
    is_animated: bool,
}

/// Where the animation would have an ankle, its turn, and how far it has its way.
#[derive(Clone, Copy)]
pub(super) struct AnimatedFoot {
    pub ankle: Vec3,
    pub turn: Quat,
    pub share: f32,
}

impl Base {
    pub fn new(pose: &HumanPose, facing: f32, is_animated: bool) -> Self {
        Self { hips: pose.hips, turns: pose.model_rotations(), facing, is_animated }
    }
}

impl Body<'_> {
    pub(super) fn mix_trunk(&mut self, base: &Base) {
        let share = saturate(1.0 - self.scene.config.trunk_weight);
        if share > 0.0 {
            (self.hips, self.stretch) = (self.hips.lerp(base.hips, share), self.stretch * (1.0 - share));
            [Hips, Spine, Chest, UpperChest, Neck, Head]
                .into_iter()
                .for_each(|bone| self.turns[bone] = self.turns[bone].slerp(base.turns[bone], share));
        }
    }

    pub(super) fn animated_foot(&self, base: &Base, side: Side, ground: f32) -> AnimatedFoot {
        let (foot, config) = (side.leg()[2], &self.scene.config);
        let heading = Quat::from_rotation_y(base.facing).slerp(Quat::IDENTITY, saturate(1.0 - config.trunk_weight));
        let own = self.scene.humanoid.position(base.hips.with_x(0.0).with_z(0.0), Vec3::ZERO, &base.turns, foot);
        AnimatedFoot {
            ankle: self.hips.with_y(ground) + heading * own,
            turn: heading * base.turns[foot],
            share: saturate(1.0 - config.leg_weights[side as usize]),
        }
    }

    pub(super) fn mix_limbs(&mut self, base: &Base, side: Side) {
        let (config, trackers) = (&self.scene.config, self.scene.trackers);
        let tracked = if base.is_animated {
            trackers[TrackerRole::hand(side)].weight.max(trackers[TrackerRole::elbow(side)].weight)
        } else {
            1.0
        };
        let arm = saturate(1.0 - config.arm_weights[side as usize] * tracked);
        // Under a trunk that is the animation's too, the legs need no fitting.
        let leg = saturate(1.0 - config.leg_weights[side as usize]) * saturate(1.0 - config.trunk_weight);
        for (bones, root, share) in [(side.arm(), self.scene.humanoid.chest(), arm), (side.leg(), Hips, leg)]
            .into_iter()
            .filter(|limb| limb.2 > 0.0)
        {
            let (mut solved_above, mut above) = (self.turns[root], root);
            for bone in bones {
                let local = (solved_above.inverse() * self.turns[bone])
                    .slerp(base.turns[above].inverse() * base.turns[bone], share);
                solved_above = self.turns[bone];
                (self.turns[bone], above) = (self.turns[above] * local, bone);
            }
        }
    }
}
