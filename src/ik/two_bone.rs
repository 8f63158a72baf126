//! The closed-form answer for a chain of two bones.

use glam::Vec3;

use crate::math::{TINY, perpendicular};

/// What the old hinge counts for when a bend is moved, beside the sine of the new flex.
const OLD_HINGE_WEIGHT: f32 = 0.1;

/// A solved limb. Both positions are relative to its root.
#[derive(Clone, Copy)]
pub(super) struct Bend {
    pub middle: Vec3,
    pub end: Vec3,
    /// The unit axis about which the second bone flexes. Defined for a straight limb too.
    pub hinge: Vec3,
}

/// Reaches for `target`, or as near as the lengths allow, with the middle joint on the side of `pole`.
pub(super) fn bend([upper, lower]: [f32; 2], target: Vec3, pole: Vec3) -> Bend {
    let axis = target.normalize_or(Vec3::NEG_Y);
    let outward = perpendicular(axis, pole);
    let reach = target.length().max((upper - lower).abs()).min(upper + lower);
    let along = if reach > TINY { 0.5 * (reach + (upper - lower) * (upper + lower) / reach) } else { 0.0 };
    let across = ((upper - along) * (upper + along)).max(0.0).sqrt();
    Bend { middle: axis * along + outward * across, end: axis * reach, hinge: outward.cross(axis) }
}

impl Bend {
    /// The same bones, with the first aimed at `middle` and the second from there at `end`.
    pub fn aimed(&self, [upper, lower]: [f32; 2], middle: Vec3, end: Vec3) -> Self {
        let first = middle.normalize_or(Vec3::NEG_Y);
        let second = (end - first * upper).normalize_or(first);
        let hinge = (first.cross(second) + OLD_HINGE_WEIGHT * self.hinge).normalize_or(self.hinge);
        Self { middle: first * upper, end: first * upper + second * lower, hinge }
    }
}
