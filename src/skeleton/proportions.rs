//! A humanoid's proportions, by which motion is scaled to it.

use glam::{Vec3, vec3};

use super::HumanBone::*;
use super::{Humanoid, Side};
use crate::math::MIN_LENGTH;

/// The shortest torso, so that lengths can be divided by it.
const MIN_TORSO: f32 = 1000.0 * MIN_LENGTH;
/// A rig has legs if a foot is lower than the hips by more than this fraction of the torso.
const MIN_LEG_DROP: f32 = 0.05;
/// The hips' height, in torsos, that is assumed for a body with no legs.
const ASSUMED_LEG: f32 = 1.6;
/// How far the sole is taken to be below the lowest foot joint, as a fraction of that joint's drop from the hips.
const SOLE_THICKNESS: f32 = 0.03;
/// A toe joint is the ball of the foot only if it is more than this many leg lengths ahead of the ankle.
const MIN_FOOT_LENGTH: f32 = 0.02;
/// Otherwise the ball is assumed to be this many leg lengths ahead, and this fraction of the way down to the sole.
const ASSUMED_FOOT_LENGTH: f32 = 0.12;
const ASSUMED_BALL_DROP: f32 = 0.7;

/// A humanoid's proportions in its T-pose, in metres, in model space.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BodyProportions {
    pub has_legs: bool,
    /// The leg length: the hips' height above the soles.
    pub leg_length: f32,
    /// The distance from the hips to the head.
    pub torso_length: f32,
    /// The height of the soles, which is 0 unless the rig floats, is sunk into the floor or has no legs.
    pub sole_height: f32,
    /// From each ankle to the ball of its foot, where the foot bends.
    pub balls: [Vec3; 2],
}

impl BodyProportions {
    pub fn of(humanoid: &Humanoid) -> Self {
        let positions = &humanoid.positions;
        let hips_height = positions[Hips].y;
        let torso = positions[Head].distance(positions[Hips]).max(MIN_TORSO);
        let foot_joints = [LeftFoot, RightFoot, LeftToes, RightToes].into_iter().filter(|&bone| humanoid.present[bone]);
        let lowest = foot_joints.map(|bone| positions[bone].y).fold(hips_height, f32::min);
        let drop = hips_height - lowest;
        let has_legs = drop > MIN_LEG_DROP * torso;
        let stands_on_floor = (-SOLE_THICKNESS * drop..drop).contains(&lowest);
        let sole = if !has_legs {
            hips_height - ASSUMED_LEG * torso
        } else if stands_on_floor {
            0.0
        } else {
            lowest - SOLE_THICKNESS * drop
        };
        let leg = hips_height - sole;
        let balls = Side::BOTH.map(|side| {
            let [.., foot, toes] = side.leg();
            let to_toes = positions[toes] - positions[foot];
            if humanoid.present[toes] && to_toes.z > MIN_FOOT_LENGTH * leg {
                to_toes
            } else {
                vec3(0.0, ASSUMED_BALL_DROP * (sole - positions[foot].y), ASSUMED_FOOT_LENGTH * leg)
            }
        });
        Self { has_legs, leg_length: leg, torso_length: torso, sole_height: sole, balls }
    }
}

impl Humanoid {
    /// The height of the viewpoint above the soles, whether those are real or assumed.
    pub fn eye_height(&self) -> f32 {
        self.height_of_view(self.view)
    }

    /// The height above the soles of a viewpoint at this offset from the head. It is at least the leg length.
    pub fn height_of_view(&self, view: Vec3) -> f32 {
        (self.positions[Head].y + view.y - self.proportions.sole_height).max(self.proportions.leg_length)
    }

    /// The length of the upper arm plus that of the forearm.
    pub fn arm_length(&self, side: Side) -> f32 {
        let [_, _, lower, hand] = side.arm();
        self.offset(lower).length() + self.offset(hand).length()
    }
}
