//! Maps gaze angles to eye bone rotations or expression weights, as VRM's `lookAt` defines it.
//!
//! A gaze is a `Vec2` of radians in the head's axes: X to the left, and Y down.

use glam::{Quat, Vec2, Vec3};

use crate::math::{are_bounded, saturate};
use crate::skeleton::Side;

/// Maps a gaze of 0 to `input` radians onto 0 to `output`, which is a bone's angle in radians or an expression's
/// weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RangeMap {
    pub input: f32,
    pub output: f32,
    /// The fraction of `output` at evenly spaced angles from 0 to `input`. `None` is a straight line.
    pub curve: Option<[f32; CURVE_POINTS]>,
}

/// The number of samples in [`RangeMap::curve`].
pub(crate) const CURVE_POINTS: usize = 17;
/// The least input range in radians, so that a range of 0 does not divide by zero.
const MIN_INPUT_RANGE: f32 = 1e-4;

impl RangeMap {
    /// The output for a gaze of `angle` radians in this range's direction.
    fn map(&self, angle: f32) -> f32 {
        let t = saturate(angle / self.input.max(MIN_INPUT_RANGE));
        let fraction = match &self.curve {
            // A curve need not start at 0, so it is skipped for a gaze in the opposite direction, which must give 0.
            Some(curve) if t > 0.0 => sample_curve(curve, t),
            _ => t,
        };
        self.output * fraction
    }
}

/// Interpolates linearly between a curve's points, at `t` from 0 to 1.
fn sample_curve(curve: &[f32; CURVE_POINTS], t: f32) -> f32 {
    let position = t * (CURVE_POINTS - 1) as f32;
    let before = (position as usize).min(CURVE_POINTS - 2);
    glam::FloatExt::lerp(curve[before], curve[before + 1], position - before as f32)
}

/// How a model's eyes follow a gaze, with a range for each direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LookAt {
    /// Whether the gaze drives the look expressions, and not the eye bones.
    pub by_expression: bool,
    /// Toward the nose.
    pub inner: RangeMap,
    /// Away from the nose.
    pub outer: RangeMap,
    pub down: RangeMap,
    pub up: RangeMap,
}

/// Roughly the radians that a person's eyes rotate before the head follows. ARKit's shapes reach this at full weight.
pub(crate) const MAX_HUMAN_GAZE: f32 = 0.55;
/// The radians that the eyes follow up or down by default, which is less than sideways.
const DEFAULT_VERTICAL_GAZE: f32 = 0.4;

impl Default for LookAt {
    /// For a model that declares no `lookAt`: the eyes follow the gaze exactly, as far as a person's do.
    fn default() -> Self {
        let [horizontal, vertical] =
            [MAX_HUMAN_GAZE, DEFAULT_VERTICAL_GAZE].map(|limit| RangeMap { input: limit, output: limit, curve: None });
        Self { by_expression: false, inner: horizontal, outer: horizontal, down: vertical, up: vertical }
    }
}

/// The gaze along a direction that is given in the head's axes.
pub(crate) fn gaze_angles(direction: Vec3) -> Vec2 {
    Vec2::new(direction.x.atan2(direction.z), (-direction.y).atan2(direction.x.hypot(direction.z)))
}

impl LookAt {
    /// Whether every number is finite and not huge.
    pub fn is_usable(&self) -> bool {
        [self.inner, self.outer, self.down, self.up].iter().all(|range| {
            are_bounded(&[range.input, range.output]) && range.curve.is_none_or(|curve| are_bounded(&curve))
        })
    }

    /// An eye bone's rotation in the head's axes.
    pub fn eye_rotation(&self, side: Side, gaze: Vec2) -> Quat {
        let horizontal = if gaze.x * side.sign() > 0.0 { self.outer } else { self.inner };
        let vertical = if gaze.y > 0.0 { self.down } else { self.up };
        Quat::from_rotation_y(horizontal.map(gaze.x.abs()) * gaze.x.signum())
            * Quat::from_rotation_x(vertical.map(gaze.y.abs()) * gaze.y.signum())
    }

    /// The weights of `lookUp`, `lookDown`, `lookLeft` and `lookRight`.
    pub fn expression_weights(&self, gaze: Vec2) -> [f32; 4] {
        [self.up.map(-gaze.y), self.down.map(gaze.y), self.outer.map(gaze.x), self.outer.map(-gaze.x)]
    }
}
