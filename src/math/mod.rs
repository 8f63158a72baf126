//! Coordinate spaces, transforms, SIMD helpers and the small pieces of geometry that several stages share.

mod capsule;
pub(crate) mod dense;
mod fade;
pub(crate) mod lanes;
mod matrix;
mod rotation;
pub(crate) mod simd;
mod space;
mod spring;
mod transform;

pub(crate) use capsule::Capsule;
pub(crate) use fade::EasedWeight;
pub(crate) use matrix::{Matrix, affine_from_rows, affine_rows};
pub(crate) use rotation::{
    angle_about, heading_vector, perpendicular, rotation_from_y_z, rotation_vector, shortest_arc, swing_twist,
    unit_quat, wrap_angle, yaw,
};
pub(crate) use space::Basis;
pub use space::Space;
pub(crate) use spring::DampedSpring;
pub use transform::Transform;

/// The largest coordinate accepted from a file or a host. Products of three such numbers stay finite in `f32`.
pub(crate) const MAX_MAGNITUDE: f32 = 1e9;

/// Lengths below this, in metres, have no usable direction.
pub(crate) const MIN_LENGTH: f32 = 1e-6;

/// Whether every value is within ±[`MAX_MAGNITUDE`]. NaN is not.
pub(crate) fn are_bounded(values: &[f32]) -> bool {
    // Non-negative floats order as their bits do, with NaN above all, so the headroom is negative exactly when a value
    // is out of range. ORing the headrooms collects their sign bits with no early exit, so the loop vectorises.
    let limit = MAX_MAGNITUDE.to_bits() as i32;
    let headroom = |value: &f32| limit - value.abs().to_bits() as i32;
    values.iter().fold(0, |signs, value| signs | headroom(value)) >= 0
}

/// Clamps to 0..=1, with NaN as 0.
pub(crate) fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Cubic Hermite easing from 0 at `from` to 1 at `to`, clamped outside them.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = saturate((value - from) / (to - from));
    t * t * (3.0 - 2.0 * t)
}

/// The two edges of a [`smoothstep`], so that a tuned range can be a named constant.
///
/// The ramp is 0 at the first edge and 1 at the second. The second may be the lower, which makes the ramp fall.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp(pub f32, pub f32);

impl Ramp {
    pub fn at(self, value: f32) -> f32 {
        smoothstep(self.0, self.1, value)
    }
}

/// `value.max(0.0)`, with a parabola in place of the corner between `-width` and `width`.
pub(crate) fn soft_positive(value: f32, width: f32) -> f32 {
    if value > width { value } else { (value + width).max(0.0).powi(2) / (4.0 * width) }
}

/// The fraction of the remaining distance that exponential smoothing covers in `dt` seconds. Smoothing with it gives
/// the same curve at any frame rate. A `time_constant` of 0 seconds gives 1.
pub(crate) fn smoothing_weight(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 { saturate(1.0 - (-dt / time_constant).exp()) } else { 1.0 }
}

/// Encodes a linear colour channel with the sRGB transfer curve.
pub(crate) fn linear_to_srgb(channel: f32) -> f32 {
    if channel <= 0.003_130_8 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 }
}

/// Decodes an sRGB colour channel to linear.
pub(crate) fn srgb_to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
