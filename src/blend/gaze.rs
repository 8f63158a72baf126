//! From where the eyes look to how far they turn, as VRM's `lookAt` defines it.

use glam::{Quat, Vec2, Vec3};

use crate::math::{bounded, saturate};
use crate::skeleton::Side;

/// A gaze of up to `input` radians gives up to `output`: radians of a bone, or an expression's weight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RangeMap {
    pub input: f32,
    pub output: f32,
    /// The fraction of the output at evenly spaced inputs, from 0 to all. `None` for a straight line.
    pub curve: Option<[f32; CURVE_POINTS]>,
}

pub(crate) const CURVE_POINTS: usize = 17;

impl RangeMap {
    fn map(&self, angle: f32) -> f32 {
        let t = saturate(angle / self.input.max(1e-4));
        let along = |curve: &[f32; CURVE_POINTS]| {
            let position = t * (CURVE_POINTS - 1) as f32;
            let before = (position as usize).min(CURVE_POINTS - 2);
            glam::FloatExt::lerp(curve[before], curve[before + 1], position - before as f32)
        };
        // A curve need not start at 0, but a gaze the other way is none of this range's.
        self.output * self.curve.as_ref().filter(|_| t > 0.0).map_or(t, along)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LookAt {
    pub by_expression: bool,
    /// Toward the nose, and away from it.
    pub inner: RangeMap,
    pub outer: RangeMap,
    pub down: RangeMap,
    pub up: RangeMap,
}

/// About what a person's eyes do before the head helps. ARKit's shapes reach this at full weight.
pub(crate) const HUMAN_GAZE: f32 = 0.55;

impl Default for LookAt {
    /// For a model that says nothing: the eyes follow exactly, as far as a person's do.
    fn default() -> Self {
        let [across, upright] = [HUMAN_GAZE, 0.4].map(|limit| RangeMap { input: limit, output: limit, curve: None });
        Self { by_expression: false, inner: across, outer: across, down: upright, up: upright }
    }
}

/// Radians to the left and down of a direction in the head's axes.
pub(crate) fn gaze_angles(direction: Vec3) -> Vec2 {
    Vec2::new(direction.x.atan2(direction.z), (-direction.y).atan2(direction.x.hypot(direction.z)))
}

impl LookAt {
    pub fn is_usable(&self) -> bool {
        [self.inner, self.outer, self.down, self.up]
            .iter()
            .all(|range| bounded(&[range.input, range.output]) && range.curve.is_none_or(|curve| bounded(&curve)))
    }

    /// An eye bone's turn in the head's axes.
    pub fn turn(&self, side: Side, gaze: Vec2) -> Quat {
        let across = if gaze.x * side.sign() > 0.0 { self.outer } else { self.inner };
        let upright = if gaze.y > 0.0 { self.down } else { self.up };
        Quat::from_rotation_y(across.map(gaze.x.abs()) * gaze.x.signum())
            * Quat::from_rotation_x(upright.map(gaze.y.abs()) * gaze.y.signum())
    }

    /// Of `lookUp`, `lookDown`, `lookLeft` and `lookRight`.
    pub fn weights(&self, gaze: Vec2) -> [f32; 4] {
        [self.up.map(-gaze.y), self.down.map(gaze.y), self.outer.map(gaze.x), self.outer.map(-gaze.x)]
    }
}
