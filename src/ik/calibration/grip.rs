//! How OpenXR's grip pose sits in a hand.
//!
//! In the library's space its Z axis runs through the closed fingers toward the thumb, and its X axis is normal to the
//! palm: out of the back of the left hand, and into the back of the right. Lengths are in *grip spans*, the distance
//! between the two grips in a T-pose, so that they scale with the user.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3, vec3};

use crate::skeleton::Side;

/// The angle in radians from the fingers to the grip's Z axis, on Touch and Vive controllers.
pub(super) const USUAL_GRIP_ANGLE: f32 = 60.0_f32.to_radians();
/// The distance from the wrist to the middle of the palm, in grip spans.
pub(super) const PALM_LENGTH: f32 = 0.05;
/// The distance from the hand's centre line to the palm's skin, where a `grip_surface` pose is, in grip spans.
pub(super) const SURFACE_DEPTH: f32 = 0.008;
/// The distance from the hand's centre line to the middle of a controller's handle, in grip spans.
pub(super) const HANDLE_DEPTH: f32 = 0.016;
/// The depth in grip spans that is used while palms are not matched, and in measuring the user. It lies between the
/// other two.
pub(super) const PLAIN_DEPTH: f32 = 0.0125;

/// A grip's rotation in a T-pose with the palm down.
// Inlined, its sine is taken even of an angle that is `None`, which Valgrind reports as a read of uninitialised memory.
#[inline(never)]
pub(super) fn grip_rotation(side: Side, grip_angle: f32) -> Quat {
    Quat::from_rotation_y((FRAC_PI_2 - grip_angle) * side.sign()) * Quat::from_rotation_z(FRAC_PI_2 * side.sign())
}

/// The offset in grip spans from a grip to its wrist, in a T-pose with the palm down. `depth` is one of the depths
/// above.
pub(super) fn grip_to_wrist(side: Side, depth: f32) -> Vec3 {
    vec3(-PALM_LENGTH * side.sign(), depth, 0.0)
}

/// The direction out of the back of the hand.
pub(super) fn back_of_hand(side: Side, grip: Quat) -> Vec3 {
    grip * Vec3::X * side.sign()
}
