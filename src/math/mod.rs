//! Spaces, transforms and the small pieces of geometry that several stages share.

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
pub(crate) use fade::Fade;
pub(crate) use matrix::{Matrix, affine_from_rows, affine_rows};
pub(crate) use rotation::{
    ahead, angle_about, arc, frame, perpendicular, short_axis, swing_twist, unit_quat, wrapped, yaw,
};
pub(crate) use space::Basis;
pub use space::Space;
pub(crate) use spring::Spring;
pub use transform::Transform;

/// The largest coordinate accepted from a file or a host. Products of three such numbers stay finite in `f32`.
pub(crate) const MAX_MAGNITUDE: f32 = 1e9;

/// Lengths below this, in metres, have no usable direction.
pub(crate) const TINY: f32 = 1e-6;

/// Whether every value is a number within [`MAX_MAGNITUDE`].
pub(crate) fn bounded(values: &[f32]) -> bool {
    // No early exit, so that the loop vectorises over whole vertex buffers.
    // Magnitudes order as their bits do, with NaN above all.
    values.iter().fold(0, |over, value| over | (MAX_MAGNITUDE.to_bits() as i32 - value.abs().to_bits() as i32)) >= 0
}

/// Clamps to 0..=1, with NaN as 0.
pub(crate) fn saturate(value: f32) -> f32 {
    if value > 0.0 { value.min(1.0) } else { 0.0 }
}

/// Eases from 0 at `from` to 1 at `to`.
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = saturate((value - from) / (to - from));
    t * t * (3.0 - 2.0 * t)
}

/// A [`smoothstep`] with a name: 0 at its first value and 1 at its second, which may be the lower.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ramp(pub f32, pub f32);

impl Ramp {
    pub fn at(self, value: f32) -> f32 {
        smoothstep(self.0, self.1, value)
    }
}

/// `value.max(0.0)` with its corner rounded, from `-width` to `width`.
pub(crate) fn soft_positive(value: f32, width: f32) -> f32 {
    if value > width { value } else { (value + width).max(0.0).powi(2) / (4.0 * width) }
}

/// The share of the remaining distance that exponential smoothing covers in `dt`, whatever the frame rate.
pub(crate) fn approach(dt: f32, time_constant: f32) -> f32 {
    if time_constant > 0.0 { saturate(1.0 - (-dt / time_constant).exp()) } else { 1.0 }
}

/// The sRGB transfer curve.
pub(crate) fn linear_to_srgb(channel: f32) -> f32 {
    if channel <= 0.003_130_8 { channel * 12.92 } else { 1.055 * channel.powf(1.0 / 2.4) - 0.055 }
}

/// Undoes the sRGB transfer curve.
pub(crate) fn srgb_to_linear(channel: f32) -> f32 {
    if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) }
}
