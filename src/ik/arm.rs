//! Shoulders, arms and wrists.

use std::f32::consts::PI;

use glam::{Quat, Vec3, vec3};

use super::TrackerRole;
use super::body::Body;
use super::limb::{Flex, Limb};
use crate::math::{TINY, smoothstep, swing_twist};
use crate::skeleton::{HumanBone, Side};

pub(super) const NATURAL: Limb = Limb {
    direction: vec3(0.55, -0.25, 0.8),
    pole: vec3(0.35, -0.8, -0.5),
    flexes_toward: Vec3::Z,
    max_flex: 2.7,
    softness: 0.012,
    tolerance: 0.008,
    steadying: 0.04,
};
/// The forearm's share of the wrist's twist.
const FOREARM_TWIST: f32 = 0.5;
/// An untracked left wrist, relative to the upper arm's joint, in arm lengths.
const RELAXED_WRIST: Vec3 = vec3(0.26, -0.93, 0.1);
/// The most radians that a shoulder turns to help the arm reach.
const MAX_SHRUG: f32 = 0.45;
/// The share of the arm's length past which it does so, and the margin over which that sets in.
const EASY_REACH: f32 = 0.985;
const SHRUG_ONSET: f32 = 0.02;

impl Body<'_> {
    /// Returns where the wrist should be.
    pub(super) fn solve_arm(&mut self, side: Side, flex: &mut Flex) -> Option<Vec3> {
        let (humanoid, [shoulder, upper, lower, hand]) = (self.scene.humanoid, side.arm());
        let (tracker, elbow) =
            (self.scene.trackers[TrackerRole::hand(side)], self.scene.trackers[TrackerRole::elbow(side)]);
        let chest = self.turns[humanoid.parents[shoulder]];
        side.arm().into_iter().for_each(|bone| self.turns[bone] = chest);
        if !self.has(&[upper, lower, hand]) {
            return None;
        }
        self.turns[shoulder] = chest * Quat::from_scaled_axis(self.posture.shoulders[side as usize]);

        let (upper_length, forearm) = (humanoid.offset(lower).length(), humanoid.offset(hand));
        let (length, root) = (upper_length + forearm.length(), self.position(upper));
        let relaxed = root + chest * (RELAXED_WRIST * vec3(side.sign(), 1.0, 1.0)) * length;
        // With only the elbow tracked, the forearm goes on from it.
        let onward = elbow
            .rotation
            .map_or((elbow.position - root).normalize_or_zero() * forearm.length(), |turn| turn * forearm);
        let wrist = tracker.place(relaxed.lerp(elbow.position + onward, elbow.weight));
        if elbow.weight > 0.0 {
            self.shrug(side, elbow.position, (elbow.position.distance(root) - upper_length) * elbow.weight);
        }
        let over = wrist.distance(self.position(upper)) / length.max(TINY) - EASY_REACH;
        self.shrug(
            side,
            wrist,
            if over > SHRUG_ONSET { over } else { (over + SHRUG_ONSET).max(0.0).powi(2) / (4.0 * SHRUG_ONSET) }
                * length,
        );
        self.constrain(&[shoulder]);

        let reach = wrist - self.position(upper);
        let axis = reach.normalize_or(Vec3::NEG_Y);
        let swivel = self.posture.elbows[side as usize] * side.sign() * tracker.weight;
        let pole = Quat::from_axis_angle(axis, swivel) * NATURAL.pole(side, chest, axis);
        self.bend_limb(&NATURAL, [upper, lower, hand], reach, pole, flex);
        self.turns[hand] = tracker.turn(self.turns[lower]);
        self.share_twist(lower, hand);
        self.constrain(&[upper, lower, hand]);
        Some(wrist)
    }

    /// Turns the shoulder so that the arm's root comes up to `distance` nearer to `target`.
    fn shrug(&mut self, side: Side, target: Vec3, distance: f32) {
        let [shoulder, upper, ..] = side.arm();
        if distance == 0.0 || !self.has(&[shoulder]) {
            return;
        }
        let bone = self.turns[shoulder] * self.scene.humanoid.offset(upper);
        let lever = bone.cross((target - self.position(upper)).normalize_or_zero());
        let turn = lever * distance / (lever.length_squared() + 0.08 * bone.length_squared() + TINY * TINY);
        self.turns[shoulder] = Quat::from_scaled_axis(turn.clamp_length_max(MAX_SHRUG)) * self.turns[shoulder];
    }

    fn share_twist(&mut self, lower: HumanBone, hand: HumanBone) {
        let axis = self.scene.humanoid.offset(hand).normalize_or(Vec3::X);
        let (swing, twist) = swing_twist(self.turns[lower].inverse() * self.turns[hand], axis);
        // The share fades where the twist would change sign or has no meaning: near half a turn of either.
        let share = FOREARM_TWIST * smoothstep(PI, 2.2, twist.abs()) * smoothstep(0.1, 0.45, swing.w.abs());
        self.turns[lower] *= Quat::from_axis_angle(axis, twist * share);
    }
}
