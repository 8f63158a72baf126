//! Turns the T-pose that a user really made into the one that was asked for: arms level, palms down.
//!
//! Positions have the headset above the origin and the user facing +Z.

use std::f32::consts::FRAC_PI_2;
use std::ops::RangeInclusive;

use glam::{Quat, Vec3, vec3};

use super::grip::{HANDLE_DEPTH, back_of_hand};
use crate::math::{Ramp, frame};
use crate::skeleton::Side;

/// An adult's left shoulder joint, in eye heights: out to the side, and down from the eyes.
const SHOULDER_OUT: f32 = 0.11;
const SHOULDER_DOWN: f32 = 0.135;
/// By the radians that an arm seems to droop. Less than the first is as likely to be a low shoulder.
const IS_DROOPING: Ramp = Ramp(0.12, 0.24);

/// A device is taken for an OpenXR grip if its palm is square to the arm within this sine, and if its angle from the
/// fingers and the palm's roll are in these ranges of radians. Roll goes from palm down, by thumb up, to palm up.
const MAX_PALM_TILT: f32 = 0.5;
const GRIP_ANGLES: RangeInclusive<f32> = -0.3..=1.8;
const ROLLS: RangeInclusive<f32> = -0.8..=3.5;

/// What takes one arm's devices to where they would be if it were level.
pub(super) struct Straightening {
    shoulder: Vec3,
    raise: Quat,
    /// The same for the hand, whose roll it also takes out.
    hand: Quat,
    /// Where the grip goes.
    pub grip_position: Vec3,
}

impl Straightening {
    /// `stature` is the height of the user's eyes when standing, and `eyes` their height now.
    pub fn of(side: Side, position: Vec3, rotation: Option<Quat>, eyes: f32, stature: f32) -> Self {
        let (outward, depth) = (Vec3::X * side.sign(), HANDLE_DEPTH * 2.0 * position.x.abs());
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

    pub fn grip_rotation(&self, rotation: Quat) -> Quat {
        self.hand * rotation
    }

    /// For a tracker on the arm.
    pub fn tracker(&self, position: Vec3, rotation: Option<Quat>) -> (Vec3, Option<Quat>) {
        (self.shoulder + self.raise * (position - self.shoulder), rotation.map(|rotation| self.raise * rotation))
    }
}

/// The hand's rotation away from palm down, if the device is an OpenXR grip at the end of an arm with this direction.
fn hand_rotation(side: Side, grip: Quat, arm: Vec3) -> Option<Quat> {
    let back = back_of_hand(side, grip);
    // The palm's normal is known exactly. The fingers lie square to it, as near along the arm as that allows.
    let hand = frame(back, arm) * frame(Vec3::Y, Vec3::X * side.sign()).inverse();
    let forward = hand.inverse() * grip * Vec3::Z;
    let grip_angle = forward.z.atan2(forward.x * side.sign());
    let roll = FRAC_PI_2 + (-back.y).atan2(-back.z);
    let is_grip = back.dot(arm).abs() < MAX_PALM_TILT && GRIP_ANGLES.contains(&grip_angle) && ROLLS.contains(&roll);
    is_grip.then_some(hand)
}
