//! Analytic two-bone IK.
//!
//! The two bones and the line from the root to the target make a triangle. The law of cosines gives how far along that
//! line the middle joint is, Pythagoras how far off it, and a pole vector on which side.

use glam::Vec3;

use crate::math::{MIN_LENGTH, perpendicular};

/// The weight of the old hinge axis when a bend is re-aimed, against the sine of the new flex. It keeps the axis
/// defined as the limb straightens.
const OLD_HINGE_WEIGHT: f32 = 0.1;

/// A solved limb. Both positions are relative to its root.
#[derive(Clone, Copy)]
pub(super) struct LimbBend {
    /// The elbow or the knee.
    pub middle: Vec3,
    /// The wrist or the ankle.
    pub end: Vec3,
    /// The unit axis about which the second bone flexes. Defined for a straight limb too.
    pub hinge: Vec3,
}

/// Reaches for `target`, or as near as the lengths allow, with the middle joint on the side of `pole`.
pub(super) fn bend([upper, lower]: [f32; 2], target: Vec3, pole: Vec3) -> LimbBend {
    let axis = target.normalize_or(Vec3::NEG_Y);
    let outward = perpendicular(axis, pole);
    let reach = target.length().max((upper - lower).abs()).min(upper + lower);
    let along = if reach > MIN_LENGTH { 0.5 * (reach + (upper - lower) * (upper + lower) / reach) } else { 0.0 };
    let across = ((upper - along) * (upper + along)).max(0.0).sqrt();
    LimbBend { middle: axis * along + outward * across, end: axis * reach, hinge: outward.cross(axis) }
}

impl LimbBend {
    /// Returns a bend with the same bone lengths, whose first bone aims at `middle` and whose second aims from there at
    /// `end`.
    pub fn reaimed(&self, [upper, lower]: [f32; 2], middle: Vec3, end: Vec3) -> Self {
        let first = middle.normalize_or(Vec3::NEG_Y);
        let second = (end - first * upper).normalize_or(first);
        let hinge = (first.cross(second) + OLD_HINGE_WEIGHT * self.hinge).normalize_or(self.hinge);
        Self { middle: first * upper, end: first * upper + second * lower, hinge }
    }
}
