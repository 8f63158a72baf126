//! How OpenXR's grip pose sits in a hand.
//!
//! In the library's space its Z axis runs through the closed fingers toward the thumb, and its X axis is square to the
//! palm: out of the back of the left hand, and into the back of the right. Lengths are in spans from grip to grip.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use crate::skeleton::Side;

/// From the fingers to the grip's Z axis, on Touch and Vive controllers.
pub(super) const USUAL_GRIP_ANGLE: f32 = 60.0_f32.to_radians();
/// From the wrist to the middle of the palm.
pub(super) const PALM_LENGTH: f32 = 0.05;
/// From the line of the hand to the palm's skin, and to the middle of a controller's handle.
pub(super) const SURFACE_DEPTH: f32 = 0.008;
pub(super) const HANDLE_DEPTH: f32 = 0.016;
/// What is taken for either while palms are not matched.
pub(super) const PLAIN_DEPTH: f32 = 0.0125;

/// A grip's rotation in a T-pose with the palm down.
// Inlined, its sine is taken even of an angle that is `None`, which Valgrind reports as a read of uninitialised memory.
#[inline(never)]
pub(super) fn grip_rotation(side: Side, grip_angle: f32) -> Quat {
    Quat::from_rotation_y((FRAC_PI_2 - grip_angle) * side.sign()) * Quat::from_rotation_z(FRAC_PI_2 * side.sign())
}

/// From a grip to its wrist, in that pose.
pub(super) fn grip_to_wrist(side: Side, depth: f32) -> Vec3 {
    vec3(-PALM_LENGTH * side.sign(), depth, 0.0)
}

/// The direction out of the back of the hand.
pub(super) fn back_of_hand(side: Side, grip: Quat) -> Vec3 {
    grip * Vec3::X * side.sign()
}
