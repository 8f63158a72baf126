//! From a state machine's weights to one pose.

use glam::{FloatExt, Quat, Vec3, Vec4};

use super::AnimationStateMachine;
use super::motion::Frame;
use crate::skeleton::{HumanBone, HumanPose, Humanoid};

impl AnimationStateMachine {
    pub(crate) fn pose(&self, humanoid: &Humanoid) -> HumanPose {
        let (mut pose, mut hips) = (humanoid.t_pose(), Vec3::ZERO);
        for (layer, playing) in self.graph.0.layers.iter().zip(&self.layers).filter(|pair| pair.1.weight > 0.0) {
            let mut sum = Frame { rotations: bytemuck::Zeroable::zeroed(), hips: Vec3::ZERO };
            let mut total = 0.0;
            for (state, head) in playing.playing(layer) {
                for (child, share) in state.shares(head.blend.value) {
                    child.motion.add(state.place(child, head).0, head.weight * share, layer.additive, &mut sum);
                    total += head.weight * share;
                }
            }
            if total < 1e-6 {
                continue;
            }
            let weight = playing.weight * total;
            for ((below, own), _) in
                pose.rotations.0.iter_mut().zip(sum.rotations.0).zip(layer.mask.0).filter(|entry| entry.1)
            {
                let own = own.normalize();
                *below = match layer.additive {
                    true => *below * Quat::IDENTITY.lerp(own, weight),
                    false if weight > 0.9999 => own,
                    false => below.lerp(own, weight),
                };
            }
            if layer.mask[HumanBone::Hips] {
                let kept = if layer.additive { 1.0 } else { 1.0 - weight };
                hips = hips * kept + sum.hips * playing.weight;
            }
        }
        pose.hips += hips * humanoid.build.leg;
        pose
    }

    /// What its clips have the root do in a second: travel in legs, and radians of turn.
    pub(crate) fn travel(&self) -> (Vec3, f32) {
        let mut travel = Vec4::ZERO;
        for (layer, playing) in self.graph.0.layers.iter().zip(&self.layers).filter(|pair| pair.0.mask[HumanBone::Hips])
        {
            let (mut total, mut own) = (0.0, Vec4::ZERO);
            for (state, head) in playing.playing(layer) {
                for (child, share) in state.shares(head.blend.value) {
                    let (way, turn) = child.motion.travel;
                    own += way.extend(turn)
                        * (head.weight * share * state.place(child, head).1 * f32::from(state.root_motion));
                    total += head.weight * share;
                }
            }
            travel = travel * (if layer.additive { 1.0 } else { 1.0 - playing.weight * total }) + own * playing.weight;
        }
        (travel.truncate(), travel.w)
    }

    /// Calls `add` with a place among the graph's expressions and a weight, for each track that is playing.
    pub(crate) fn expressions(&self, mut add: impl FnMut(usize, f32)) {
        for (layer, playing) in
            self.graph.0.layers.iter().zip(&self.layers).filter(|_| !self.graph.0.expressions.is_empty())
        {
            for (state, head) in playing.playing(layer) {
                for (child, share) in state.shares(head.blend.value) {
                    let (frame, along) = child.motion.locate(state.place(child, head).0);
                    for (&place, (_, track)) in child.expressions.iter().zip(&child.motion.expressions) {
                        add(place, track[frame].lerp(track[frame + 1], along) * share * head.weight * playing.weight);
                    }
                }
            }
        }
    }
}
