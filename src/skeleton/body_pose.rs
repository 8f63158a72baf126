//! Measures a pose by its joints' positions: whether it stands, which way it faces, and how near it is to a T-pose.
//!
//! Vectors are in model space. A method returns `None` if the rig lacks the bones that it needs, or if they coincide.

use glam::{Affine3A, Quat, Vec3};

use super::HumanBone::{self, *};
use super::{HumanoidMap, Side};
use crate::math::{MIN_LENGTH, rotation_from_y_z};

/// A trunk that leans from the line of its legs by more radians than this is not upright.
const MAX_LEAN: f32 = 0.85;
/// Bent elbows and knees count for little in the standing error, since relaxed limbs bend a little.
const BEND_WEIGHT: f32 = 0.5;
/// A twist, a lean or slanted legs count for more, since a body at rest has none.
const STANCE_WEIGHT: f32 = 2.0;

/// Pairs of bones that show which way is left, with the most reliable first.
pub(super) const RIGHT_LEFT_PAIRS: [(HumanBone, HumanBone); 3] =
    [(RightUpperLeg, LeftUpperLeg), (RightUpperArm, LeftUpperArm), (RightHand, LeftHand)];

/// A mapped rig in one pose.
#[derive(Clone, Copy)]
pub(crate) struct BodyPose<'a> {
    map: &'a HumanoidMap,
    /// Each bone's transform in model space.
    matrices: &'a [Affine3A],
}

impl<'a> BodyPose<'a> {
    pub fn new(map: &'a HumanoidMap, matrices: &'a [Affine3A]) -> Self {
        Self { map, matrices }
    }

    pub fn position(&self, bone: HumanBone) -> Option<Vec3> {
        Some(self.matrices[self.map.get(bone)? as usize].translation.into())
    }

    /// The vector from one joint to another.
    pub fn between(&self, from: HumanBone, to: HumanBone) -> Option<Vec3> {
        Some(self.position(to)? - self.position(from)?).filter(|span| span.length() > MIN_LENGTH)
    }

    fn midpoint(&self, left: HumanBone, right: HumanBone) -> Option<Vec3> {
        Some(self.position(left)?.midpoint(self.position(right)?))
    }

    /// The vector from between the thighs to between the upper arms, or else from the hips to the head.
    pub fn trunk(&self) -> Option<Vec3> {
        let ends = self.midpoint(LeftUpperArm, RightUpperArm).zip(self.midpoint(LeftUpperLeg, RightUpperLeg));
        let span = ends.map(|(top, bottom)| top - bottom);
        span.filter(|span| span.length() > MIN_LENGTH).or(self.between(Hips, Head))
    }

    /// The vector from between the thighs to between the feet, or else the knees.
    fn legs(&self) -> Option<Vec3> {
        let end = self.midpoint(LeftFoot, RightFoot).or(self.midpoint(LeftLowerLeg, RightLowerLeg))?;
        Some(end - self.midpoint(LeftUpperLeg, RightUpperLeg)?).filter(|span| span.length() > MIN_LENGTH)
    }

    /// The unit vector from the feet to the top of the trunk, or along the trunk of a body with no legs.
    pub fn up(&self) -> Option<Vec3> {
        (self.trunk()? - self.legs().unwrap_or_default()).try_normalize()
    }

    /// A vector toward the body's left, not normalised.
    pub fn left(&self) -> Option<Vec3> {
        RIGHT_LEFT_PAIRS.into_iter().find_map(|(right, left)| self.between(right, left))
    }

    /// The rotation that takes a body which stands along +Y and faces +Z to this one.
    pub fn orientation(&self) -> Option<Quat> {
        let up = self.up()?;
        Some(rotation_from_y_z(up, self.left()?.cross(up)))
    }

    /// The length of the left thigh plus the shin. With no foot, the shin is taken to be as long as the thigh.
    pub fn leg_length(&self) -> Option<f32> {
        let thigh = self.between(LeftUpperLeg, LeftLowerLeg)?.length();
        Some(thigh + self.between(LeftLowerLeg, LeftFoot).map_or(thigh, Vec3::length))
    }

    /// Whether the trunk continues the line of the legs, which that of a quadruped or a bird does not.
    pub fn is_upright(&self) -> Option<bool> {
        Some(self.trunk()?.angle_between(-self.legs()?) < MAX_LEAN)
    }

    /// The unit directions of one side's upper arm, forearm, thigh and shin, in the body's axes, with +X outward.
    fn limb_directions(&self, side: Side) -> [Option<Vec3>; 4] {
        let [_, upper_arm, forearm, hand] = side.arm();
        let [thigh, shin, foot, _] = side.leg();
        let to_body = self.orientation().unwrap_or_default().inverse();
        let direction = |(from, to)| Some(to_body * self.between(from, to)?.normalize() * side.mirror());
        [(upper_arm, forearm), (forearm, hand), (thigh, shin), (shin, foot)].map(direction)
    }

    /// The largest angle, in radians, between an upper arm or a forearm and its direction in a T-pose.
    pub fn arm_error(&self) -> f32 {
        let directions = Side::BOTH.into_iter().flat_map(|side| {
            let [upper_arm, forearm, _, _] = self.limb_directions(side);
            [upper_arm, forearm]
        });
        directions.flatten().map(|direction| direction.angle_between(Vec3::X)).fold(0.0, f32::max)
    }

    /// The largest angle, in radians, between a thigh or a shin and straight down.
    pub fn leg_error(&self) -> f32 {
        let directions = Side::BOTH.into_iter().flat_map(|side| {
            let [_, _, thigh, shin] = self.limb_directions(side);
            [thigh, shin]
        });
        directions.flatten().map(|direction| direction.angle_between(Vec3::NEG_Y)).fold(0.0, f32::max)
    }

    /// How far the pose is from a neutral stance, as a weighted sum of angles in radians.
    ///
    /// It is 0 for a T-pose, an A-pose and hanging arms.
    pub fn standing_error(&self) -> f32 {
        let angle = |a: Option<Vec3>, b: Option<Vec3>| a.zip(b).map_or(0.0, |(a, b)| a.angle_between(b));
        let [left, right] = Side::BOTH.map(|side| self.limb_directions(side));
        let asymmetry: f32 = left.into_iter().zip(right).map(|(left, right)| angle(left, right)).sum();
        let bend_of =
            |[upper_arm, forearm, thigh, shin]: [Option<Vec3>; 4]| angle(upper_arm, forearm) + angle(thigh, shin);
        let bend: f32 = [left, right].into_iter().map(bend_of).sum();
        // An arm at rest may hang at any angle, but does not reach forward, back or up.
        let upper_arms = [left[0], right[0]].into_iter().flatten();
        let reach: f32 = upper_arms.map(|arm| arm.z.abs() + arm.y.max(0.0)).sum();
        let twist = angle(self.between(RightUpperLeg, LeftUpperLeg), self.between(RightUpperArm, LeftUpperArm));
        let lean = angle(self.trunk(), self.legs().map(|legs| -legs));
        asymmetry + BEND_WEIGHT * bend + reach + STANCE_WEIGHT * (twist + lean + self.leg_error())
    }

    /// How nearly the toes point ahead, from -1 to 1. It is negative where left and right are named the wrong way
    /// round.
    pub fn toes_ahead(&self) -> Option<f32> {
        let toes = self.between(LeftFoot, LeftToes)?.normalize() + self.between(RightFoot, RightToes)?.normalize();
        Some(0.5 * (self.orientation()?.inverse() * toes).z)
    }
}
