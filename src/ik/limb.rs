//! Arms and legs.

use glam::{Quat, Vec3};

use super::body::Body;
use super::torso::Stance;
use super::{IkTarget, two_bone};
use crate::math::{TINY, arc, frame, perpendicular, smoothstep, swing_twist};
use crate::skeleton::{HumanBone, Side};

/// A typical direction of a left limb, and where its middle joint then points, in the trunk's axes.
///
/// Other directions carry the pole along the shortest arc from this one. That is smooth everywhere except
/// straight opposite, which lies through the body, so the joint cannot flip in any pose that a person can take.
struct Posture {
    direction: Vec3,
    pole: Vec3,
}

const ARM: Posture = Posture { direction: Vec3::new(0.55, -0.25, 0.8), pole: Vec3::new(0.35, -0.8, -0.5) };
const LEG: Posture = Posture { direction: Vec3::new(0.1, -0.85, 0.5), pole: Vec3::new(0.12, 0.5, 0.85) };

/// How strongly the hand's or foot's rotation pulls the pole. Under 1, so that it can never cancel the posture.
const ELBOW_FOLLOWS_HAND: f32 = 0.45;
const KNEE_FOLLOWS_FOOT: f32 = 0.7;

/// The shoulder's share of the turn toward a raised or outstretched hand.
const SHOULDER_FOLLOWS: f32 = 0.22;

/// The forearm's share of the wrist's twist.
const FOREARM_TWIST: f32 = 0.5;

/// An untracked left wrist, relative to the upper arm's joint, in arm lengths.
const RELAXED_WRIST: Vec3 = Vec3::new(0.26, -0.93, 0.1);

impl Posture {
    fn pole(&self, side: Side, trunk: Quat, reach: Vec3, pull: Vec3) -> Vec3 {
        let mirror = Vec3::new(side.sign(), 1.0, 1.0);
        let pole = arc(trunk * (self.direction * mirror), reach) * (trunk * (self.pole * mirror));
        perpendicular(reach.normalize_or(Vec3::NEG_Y), pole) + pull
    }
}

impl Body<'_> {
    /// The turn of the nearest bone above that the avatar has.
    fn turn_above(&self, bone: HumanBone) -> Quat {
        self.turns[self.humanoid.parents[bone]]
    }

    /// Bends a limb so that it spans `reach`. At rest it flexes toward `flexes_toward`.
    fn bend_limb(&mut self, [upper, lower, end]: [HumanBone; 3], reach: Vec3, pole: Vec3, flexes_toward: Vec3) {
        let spans = [self.humanoid.offset(lower), self.humanoid.offset(end)];
        let bend = two_bone::bend(spans.map(Vec3::length), reach, pole);
        for (bone, rest, now) in [(upper, spans[0], bend.middle), (lower, spans[1], bend.end - bend.middle)] {
            self.turns[bone] = frame(now, bend.hinge) * frame(rest, rest.cross(flexes_toward)).inverse();
        }
    }

    pub(super) fn solve_arm(&mut self, side: Side, target: Option<IkTarget>) {
        let [shoulder, upper, lower, hand] = side.arm();
        let chest = self.turn_above(shoulder);
        for bone in side.arm() {
            self.turns[bone] = chest;
        }
        if !self.has(&[upper, lower, hand]) {
            return;
        }
        let forearm = self.humanoid.offset(hand);
        let length = self.humanoid.offset(lower).length() + forearm.length();
        let relaxed = || self.position(upper) + chest * (RELAXED_WRIST * Vec3::new(side.sign(), 1.0, 1.0)) * length;
        let wrist = target.map_or_else(relaxed, |target| target.point());

        let reach = chest.inverse() * (wrist - self.position(upper)) / length.max(TINY);
        let wanted = Vec3::new(side.sign() * reach.x.abs().max(0.5), reach.y.max(0.0), reach.z);
        let share = SHOULDER_FOLLOWS * smoothstep(0.3, 1.1, reach.length());
        self.turns[shoulder] = chest * Quat::IDENTITY.slerp(arc(Vec3::X * side.sign(), wanted), share);

        let reach = wrist - self.position(upper);
        let hand_turn = target.and_then(|target| target.quat());
        let pull = hand_turn.map_or(Vec3::ZERO, |turn| turn * Vec3::NEG_X * side.sign() * ELBOW_FOLLOWS_HAND);
        self.bend_limb([upper, lower, hand], reach, ARM.pole(side, chest, reach, pull), Vec3::Z);
        self.turns[hand] = hand_turn.unwrap_or(self.turns[lower]);

        let axis = forearm.normalize_or(Vec3::X);
        let (_, twist) = swing_twist(self.turns[lower].inverse() * self.turns[hand], axis);
        // The share fades near half a turn, where the twist's sign changes and the forearm would spin.
        let share = FOREARM_TWIST * smoothstep(std::f32::consts::PI, 2.2, twist.abs());
        self.turns[lower] *= Quat::from_axis_angle(axis, twist * share);
    }

    pub(super) fn solve_leg(&mut self, side: Side, target: Option<IkTarget>, stance: &Stance) {
        let [upper, lower, foot, toes] = side.leg();
        let hips = self.turns[HumanBone::Hips];
        for bone in side.leg() {
            self.turns[bone] = hips;
        }
        if !self.has(&[upper, lower, foot]) {
            return;
        }
        let standing = stance.origin + stance.heading * self.humanoid.positions[foot];
        let reach = target.map_or(standing, |target| target.point()) - self.position(upper);
        let foot_turn = target.and_then(|target| target.quat()).unwrap_or(stance.heading);
        // The foot's sideways axis lies along the knee's hinge however far the toes are pointed.
        let pull = reach.normalize_or_zero().cross(foot_turn * Vec3::X) * KNEE_FOLLOWS_FOOT;
        self.bend_limb([upper, lower, foot], reach, LEG.pole(side, hips, reach, pull), Vec3::NEG_Z);
        self.turns[foot] = foot_turn;
        self.turns[toes] = foot_turn;
    }
}
