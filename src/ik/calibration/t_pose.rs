//! Corrects the T-pose that a user really made into the one that was asked for: arms level, palms down.
//!
//! The shoulder's position is guessed from average proportions, and a drooping arm is rotated up about it. OpenXR
//! defines a grip pose's X axis as the palm's normal, which gives the hand's roll, and that is taken out too.
//!
//! Positions have the headset above the origin and the user facing +Z.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3, vec3};

use super::grip::{HANDLE_DEPTH, back_of_hand};
use crate::math::{Ramp, rotation_from_y_z};
use crate::skeleton::Side;

/// How far an adult's shoulder joint is out to the side, in eye heights.
const SHOULDER_OUT: f32 = 0.11;
/// How far an adult's shoulder joint is below the eyes, in eye heights.
const SHOULDER_DOWN: f32 = 0.135;
/// By the arm's apparent droop in radians: the fraction of it that is corrected. A small droop is as likely to be a low
/// shoulder.
const IS_DROOPING: Ramp = Ramp(0.12, 0.24);

/// The greatest sine of the angle between the palm's plane and the arm, which is 30 degrees. With more, the device is
/// not an OpenXR grip.
const MAX_PALM_TILT: f32 = 0.5;
/// The angles in radians from the fingers to the forward axis that an OpenXR grip can have: 0 to π/2, with a margin.
const GRIP_ANGLES: RangeInclusive<f32> = -0.3..=1.8;
/// The rolls in radians that a hand can have, with a margin: 0 is palm down, π/2 thumb up, and π palm up.
const ROLLS: RangeInclusive<f32> = -0.8..=3.5;

/// The correction that takes one arm's devices to where they would be in a true T-pose.
pub(super) struct Straightening {
    /// The guessed position of the shoulder joint.
    shoulder: Vec3,
    /// The rotation about the shoulder that levels the arm.
    raise: Quat,
    /// The rotation that levels the hand and takes out its roll.
    hand: Quat,
    /// The grip's corrected position.
    pub grip_position: Vec3,
}

impl Straightening {
    /// Finds the correction from a grip's pose. `stature` is the height of the user's eyes when standing, and `eyes`
    /// their height now.
    pub fn from_grip(side: Side, position: Vec3, rotation: Option<Quat>, eyes: f32, stature: f32) -> Self {
        let outward = Vec3::X * side.sign();
        let depth = HANDLE_DEPTH * 2.0 * position.x.abs();
        let shoulder = vec3(SHOULDER_OUT * stature * side.sign(), eyes - SHOULDER_DOWN * stature, position.z);
        let droop = (shoulder.y - position.y).atan2((position - shoulder).dot(outward));
        let raise = Quat::from_rotation_z(droop * IS_DROOPING.at(droop) * side.sign());

        let hand = rotation.and_then(|grip| hand_rotation(side, grip, raise.inverse() * outward));
        let hand = hand.map_or(raise, Quat::inverse);
        // The handle lies off the line of the arm, so it goes round as the hand rolls.
        let palm = position + hand.inverse() * Vec3::Y * depth;
        let grip_position = shoulder + raise * (palm - shoulder) - Vec3::Y * depth;
        Self { shoulder, raise, hand, grip_position }
    }

    /// Corrects the grip's rotation.
    pub fn grip_rotation(&self, rotation: Quat) -> Quat {
        self.hand * rotation
    }

    /// Corrects the pose of a tracker that is worn on the arm.
    pub fn tracker(&self, position: Vec3, rotation: Option<Quat>) -> (Vec3, Option<Quat>) {
        (self.shoulder + self.raise * (position - self.shoulder), rotation.map(|rotation| self.raise * rotation))
    }
}

/// The hand's rotation away from palm down, if the device is an OpenXR grip at the end of an arm with this direction.
fn hand_rotation(side: Side, grip: Quat, arm: Vec3) -> Option<Quat> {
    let back = back_of_hand(side, grip);
    // The palm's normal is known exactly. The fingers lie square to it, as near along the arm as that allows.
    let hand = rotation_from_y_z(back, arm) * rotation_from_y_z(Vec3::Y, Vec3::X * side.sign()).inverse();
    let forward = hand.inverse() * grip * Vec3::Z;
    let grip_angle = forward.z.atan2(forward.x * side.sign());
    let roll = FRAC_PI_2 + (-back.y).atan2(-back.z);
    let is_grip = back.dot(arm).abs() < MAX_PALM_TILT && GRIP_ANGLES.contains(&grip_angle) && ROLLS.contains(&roll);
    is_grip.then_some(hand)
}
