//! The ground under each foot.

use glam::Vec3;

use crate::math::{DampedSpring, smoothing_weight};

/// The spring rate with which a foot follows the ground's height. A stair takes about a tenth of a second, well within
/// a step.
pub(super) const GROUND_SPRING_RATE: f32 = 35.0;
/// The time constant in seconds with which a foot follows the ground's slope. It gives the same lag as that spring.
const SLOPE_SECONDS: f32 = 2.0 / GROUND_SPRING_RATE;

/// The ground under a foot, relative to the avatar's root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Any point on the ground's plane.
    pub point: [f32; 3],
    /// The plane's upward normal, of any length.
    pub normal: [f32; 3],
}

impl Ground {
    pub(crate) const LEVEL: Self = Self { point: [0.0; 3], normal: [0.0, 1.0, 0.0] };

    /// The plane's height at the X and Z of `position`. The normal must have been made a unit vector that points up.
    pub(super) fn height_at(&self, position: Vec3) -> f32 {
        self.point[1] - (position - Vec3::from(self.point)).with_y(0.0).dot(self.normal.into()) / self.normal[1]
    }
}

/// The ground under one foot, smoothed so that the edge of a stair does not jerk the foot.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SmoothedGround {
    pub height: f32,
    pub normal: Vec3,
    /// The height's rate of change, in model units per second.
    velocity: f32,
    /// The unsmoothed height in the last update.
    last_target: f32,
    /// How far the root has risen since the last update.
    pub root_rise: f32,
}

impl SmoothedGround {
    /// Moves toward the height and the normal that `ground` has under `foot`.
    pub fn follow(&mut self, ground: &Ground, foot: Vec3, is_first_frame: bool, dt: f32) {
        let target = ground.height_at(foot);
        let root_rise = std::mem::take(&mut self.root_rise);
        // Heights are relative to the root. A change that the root's rise explains is no change in the world,
        // so it is not smoothed. Ground that keeps its relative height goes with the root, as in a fall.
        let explained_drop = (self.last_target - target).clamp(root_rise.min(0.0), root_rise.max(0.0));
        let mut spring = DampedSpring { value: self.height - explained_drop, velocity: self.velocity };
        self.last_target = target;
        self.height = if is_first_frame { target } else { spring.follow(target, GROUND_SPRING_RATE, dt) };
        self.velocity = spring.velocity;
        let t = if is_first_frame { 1.0 } else { smoothing_weight(dt, SLOPE_SECONDS) };
        self.normal = self.normal.lerp(ground.normal.into(), t);
    }
}
