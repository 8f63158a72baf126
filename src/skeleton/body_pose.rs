//! Judging a pose by where its joints are: whether it stands, which way it faces, and how near it is to a T-pose.

use glam::{Affine3A, Quat, Vec3};

use super::HumanBone::{self, *};
use super::{HumanoidMap, Side};
use crate::math::{TINY, frame};

/// A trunk that leans from the line of its legs by more radians than this is not upright.
const MAX_LEAN: f32 = 0.85;
/// Relaxed limbs bend a little, while a body that is twisted or leaning is surely doing something.
const BEND_WEIGHT: f32 = 0.5;
const STANCE_WEIGHT: f32 = 2.0;

/// A mapped rig in one pose.
#[derive(Clone, Copy)]
pub(crate) struct BodyPose<'a> {
    map: &'a HumanoidMap,
    /// Each bone's, in model space.
    matrices: &'a [Affine3A],
}

impl<'a> BodyPose<'a> {
    pub fn new(map: &'a HumanoidMap, matrices: &'a [Affine3A]) -> Self {
        Self { map, matrices }
    }

    pub fn position(&self, bone: HumanBone) -> Option<Vec3> {
        Some(self.matrices[self.map.get(bone)? as usize].translation.into())
    }

    pub fn between(&self, from: HumanBone, to: HumanBone) -> Option<Vec3> {
        Some(self.position(to)? - self.position(from)?).filter(|span| span.length() > TINY)
    }

    fn middle(&self, left: HumanBone, right: HumanBone) -> Option<Vec3> {
        Some(self.position(left)?.midpoint(self.position(right)?))
    }

    /// From between its thighs to between its arms, or else from its hips to its head.
    pub fn trunk(&self) -> Option<Vec3> {
        let span = self.middle(LeftUpperArm, RightUpperArm).zip(self.middle(LeftUpperLeg, RightUpperLeg));
        span.map(|(top, bottom)| top - bottom).filter(|span| span.length() > TINY).or(self.between(Hips, Head))
    }

    /// From between its thighs to between its feet, or else its knees.
    fn legs(&self) -> Option<Vec3> {
        let end = self.middle(LeftFoot, RightFoot).or(self.middle(LeftLowerLeg, RightLowerLeg))?;
        Some(end - self.middle(LeftUpperLeg, RightUpperLeg)?).filter(|span| span.length() > TINY)
    }

    /// From its feet to its head, or else along its trunk.
    pub fn up(&self) -> Option<Vec3> {
        (self.trunk()? - self.legs().unwrap_or_default()).try_normalize()
    }

    pub fn left(&self) -> Option<Vec3> {
        let pairs = [(RightUpperLeg, LeftUpperLeg), (RightUpperArm, LeftUpperArm), (RightHand, LeftHand)];
        pairs.into_iter().find_map(|(right, left)| self.between(right, left))
    }

    /// Takes a body that stands along +Y and faces +Z to this one.
    pub fn orientation(&self) -> Option<Quat> {
        let up = self.up()?;
        Some(frame(up, self.left()?.cross(up)))
    }

    /// Along the bones, from a hip joint to its ankle.
    pub fn leg_length(&self) -> Option<f32> {
        let thigh = self.between(LeftUpperLeg, LeftLowerLeg)?.length();
        Some(thigh + self.between(LeftLowerLeg, LeftFoot).map_or(thigh, Vec3::length))
    }

    /// Whether its trunk goes on in the line of its legs, as that of a beast or a bird does not. `None` if it has no legs.
    pub fn is_upright(&self) -> Option<bool> {
        Some(self.trunk()?.angle_between(-self.legs()?) < MAX_LEAN)
    }

    /// The directions of the halves of a side's arm and then of its leg, in the body's own axes, where +X is outward.
    fn limbs(&self, side: Side) -> [Option<Vec3>; 4] {
        let ([_, upper, lower, hand], [thigh, shin, foot, _]) = (side.arm(), side.leg());
        let to_body = self.orientation().unwrap_or_default().inverse();
        let direction =
            |(from, to)| Some(to_body * self.between(from, to)?.normalize() * Vec3::new(side.sign(), 1.0, 1.0));
        [(upper, lower), (lower, hand), (thigh, shin), (shin, foot)].map(direction)
    }

    /// The most radians by which half of an arm is off the line of a T-pose.
    pub fn arm_error(&self) -> f32 {
        let halves = Side::BOTH.into_iter().flat_map(|side| self.limbs(side).into_iter().take(2).flatten());
        halves.map(|direction| direction.angle_between(Vec3::X)).fold(0.0, f32::max)
    }

    /// The same for its legs.
    pub fn leg_error(&self) -> f32 {
        let halves = Side::BOTH.into_iter().flat_map(|side| self.limbs(side).into_iter().skip(2).flatten());
        halves.map(|direction| direction.angle_between(Vec3::NEG_Y)).fold(0.0, f32::max)
    }

    /// The sum of the radians by which it is not standing evenly: lopsided, bent, twisted, or reaching forward or back.
    /// It is 0 for a T-pose, an A-pose and hanging arms.
    pub fn standing_error(&self) -> f32 {
        let angle = |a: Option<Vec3>, b: Option<Vec3>| a.zip(b).map_or(0.0, |(a, b)| a.angle_between(b));
        let [left, right] = Side::BOTH.map(|side| self.limbs(side));
        let lopsided: f32 = left.into_iter().zip(right).map(|(left, right)| angle(left, right)).sum();
        let bent: f32 =
            [left, right].into_iter().map(|limbs| angle(limbs[0], limbs[1]) + angle(limbs[2], limbs[3])).sum();
        let reaching: f32 = [left[0], right[0]].into_iter().flatten().map(|arm| arm.z.abs() + arm.y.max(0.0)).sum();
        let twisted = angle(self.between(RightUpperLeg, LeftUpperLeg), self.between(RightUpperArm, LeftUpperArm));
        let leaning = angle(self.trunk(), self.legs().map(|legs| -legs));
        lopsided + BEND_WEIGHT * bent + reaching + STANCE_WEIGHT * (twisted + leaning + self.leg_error())
    }

    /// How far its toes point ahead, from -1 to 1. It is negative where left and right are named the wrong way round.
    pub fn toes_ahead(&self) -> Option<f32> {
        let toes = self.between(LeftFoot, LeftToes)?.normalize() + self.between(RightFoot, RightToes)?.normalize();
        Some(0.5 * (self.orientation()?.inverse() * toes).z)
    }
}
