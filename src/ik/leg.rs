//! Legs and feet.

use glam::{Quat, Vec3, vec3};

use super::TrackerRole;
use super::body::Body;
use super::gait::Footing;
use super::limb::{Flex, Limb, eased};
use super::mix::AnimatedFoot;
use super::solver::Slope;
use crate::math::dense::tanh;
use crate::math::{TINY, arc, smoothstep};
use crate::skeleton::{HumanBone, Side};

const NATURAL: Limb = Limb {
    direction: vec3(0.1, -0.85, 0.5),
    pole: vec3(0.12, 0.5, 0.85),
    flexes_toward: Vec3::NEG_Z,
    max_flex: 2.8,
    softness: 0.003,
    tolerance: 0.004,
    steadying: 0.015,
};
/// The knee's share of the foot's turn in or out.
const KNEE_FOLLOWS_FOOT: f32 = 0.9;
/// The most radians that a heel rises to let its leg reach.
const MAX_HEEL_RISE: f32 = 0.9;
const SOFTNESS_IN_HASTE: f32 = 0.04;

/// A foot's ankle, turn and toes' turn.
type FootPose = (Vec3, Quat, Quat);

impl Body<'_> {
    /// `on_floor` is how far the body lies and sits.
    pub(super) fn solve_leg(
        &mut self,
        side: Side,
        footing: &Footing,
        slope: &Slope,
        on_floor: [f32; 2],
        animated: Option<AnimatedFoot>,
        flex: &mut Flex,
    ) {
        let (humanoid, [upper, lower, foot, toes]) = (self.scene.humanoid, side.leg());
        let (tracker, knee) =
            (self.scene.trackers[TrackerRole::foot(side)], self.scene.trackers[TrackerRole::knee(side)]);
        let hips = self.turns[HumanBone::Hips];
        side.leg().into_iter().for_each(|bone| self.turns[bone] = hips);
        if !self.has(&[upper, lower, foot]) {
            return;
        }
        let (root, shin) = (self.position(upper), humanoid.offset(foot));
        let length = humanoid.offset(lower).length() + shin.length();

        let (mut ankle, mut turn, mut toes_turn) = self.standing(side, footing, slope, root, length);
        let down = on_floor[0] + on_floor[1];
        if down > 0.0 {
            let (stretched, stretched_turn) = self.stretched_out(side, on_floor[0] / down, root, length);
            (ankle, turn) = (ankle.lerp(stretched, down), turn.slerp(stretched_turn, down));
            toes_turn = toes_turn.slerp(turn, down);
        }
        if knee.weight > 0.0 {
            // With only the knee tracked, the shin goes on from it, as far as the ground lets it.
            let below = knee.position + knee.rotation.map_or(Vec3::NEG_Y * shin.length(), |turn| turn * shin);
            let lowest = slope.height + humanoid.positions[foot].y - self.scene.build.sole;
            ankle = ankle.lerp(below.with_y(below.y.max(lowest)), knee.weight);
        }
        self.turns[foot] = tracker.turn(turn);
        self.turns[toes] = tracker.turn(toes_turn);

        let mut reach = tracker.place(ankle) - root;
        let solved = 1.0 - animated.map_or(0.0, |animated| animated.share);
        if let Some(animated) = animated.filter(|_| solved < 1.0) {
            reach = (animated.ankle - root).lerp(reach, solved);
            [foot, toes].into_iter().for_each(|bone| self.turns[bone] = animated.turn.slerp(self.turns[bone], solved));
        }
        let axis = reach.normalize_or(Vec3::NEG_Y);
        let pole = NATURAL.pole(side, hips, axis);
        // The foot's sideways axis lies along the knee's hinge however far the toes are pointed.
        let hinge = self.turns[foot] * Vec3::X;
        let (across, along) = (hinge.dot(pole), hinge.dot(pole.cross(axis)));
        // That fades where the foot is turned too far to mean it.
        let toe_in = across.atan2(along) * smoothstep(-0.6, 0.3, along) * smoothstep(0.1, 0.5, across.hypot(along));
        // A knee that swings over a rolled foot lets the ankle be straight. The less it is bent, the further it must go.
        let bend = (1.0 - reach.length_squared() / (length * length).max(TINY * TINY)).max(0.0).sqrt();
        let roll = -self.posture.knee_roll * tanh(hinge.dot(axis) * (4.4 - 4.1 * bend)) * tracker.weight;
        let swivel = self.posture.knees[side as usize] * side.sign() * (1.0 - down * tracker.weight) * solved
            + (KNEE_FOLLOWS_FOOT - 0.3 * down) * toe_in
            + roll;
        self.bend_limb(&NATURAL, [upper, lower, foot], reach, Quat::from_axis_angle(axis, swivel) * pole, flex);
        self.constrain(&side.leg());
    }

    /// A foot on or over the ground. It rolls on its ball or its heel, so that one of them keeps its place.
    fn standing(&self, side: Side, footing: &Footing, slope: &Slope, root: Vec3, length: f32) -> FootPose {
        let (build, ball) = (self.scene.build, self.scene.build.balls[side as usize]);
        let flat = arc(Vec3::Y, slope.normal) * Quat::from_rotation_y(footing.yaw);
        let height = self.scene.humanoid.positions[side.leg()[2]].y - build.sole;
        let ankle = footing.place + Vec3::Y * (slope.height + height);

        // On the move, a leg eases into being straight over more of its length, and the heel makes up the rest.
        let softness = NATURAL.softness + SOFTNESS_IN_HASTE * footing.haste;
        let pitched = ankle + flat * (ball - Quat::from_rotation_x(footing.pitch.max(0.0)) * ball);
        let reach = eased(root.distance(pitched) / length.max(TINY), softness) * length;

        // The pitch at which the leg just reaches, from the triangle of hip, ball and ankle.
        let hip = flat.inverse() * (root - ankle) - ball;
        let (across, nearest) =
            (hip.y.hypot(hip.z) * ball.y.hypot(ball.z), hip.z.atan2(hip.y) - (-ball.z).atan2(-ball.y));
        let cosine = (0.5 * (hip.length_squared() + ball.length_squared() - reach * reach) + hip.x * ball.x)
            / across.max(TINY * TINY);
        let rise = (nearest - cosine.clamp(-1.0, 0.9).acos()).min(MAX_HEEL_RISE);
        let pitch = if rise > 0.0 { (footing.pitch.min(0.0) + rise).max(footing.pitch) } else { footing.pitch };

        let turn = flat * Quat::from_rotation_x(pitch);
        let ankle = if pitch > 0.0 { ankle + flat * ball - turn * ball } else { ankle };
        let airborne = smoothstep(0.0, 0.04 * build.leg, footing.place.y);
        let toes = flat * Quat::from_rotation_x(pitch.min((pitch * airborne).max(pitch - MAX_HEEL_RISE)));
        (root + (ankle - root).clamp_length_max(reach), turn, toes)
    }

    /// The ankle and turn of a foot along the floor: in front of a seated body, or in line with one that lies.
    fn stretched_out(&self, side: Side, lying: f32, root: Vec3, length: f32) -> (Vec3, Quat) {
        let (hips, build) = (self.turns[HumanBone::Hips], self.scene.build);
        let direction = hips * vec3(0.12 * side.sign(), -lying, 1.0 - lying);
        let height = self.scene.floor + 0.1 * build.leg;
        let along = ((length * (0.84 + 0.1 * lying)).powi(2) - (root.y - height).powi(2)).max(0.0).sqrt();
        let level = direction.with_y(0.0);
        let ankle = root.with_y(height) + level / level.length().max(0.5) * along;
        let prone = (-(hips * Vec3::Z).y).max(0.0);
        (ankle, hips * Quat::from_rotation_x(-0.7 + (1.1 + 0.7 * prone) * lying))
    }
}
