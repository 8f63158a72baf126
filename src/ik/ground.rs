//! The ground under each foot.

use glam::Vec3;

use crate::math::{Spring, approach};

/// The stiffness with which a foot follows a change of ground.
pub(super) const GROUND_RATE: f32 = 35.0;
/// Seconds over which it follows a change of slope.
const SLOPE_SECONDS: f32 = 2.0 / GROUND_RATE;

/// The ground under a foot, relative to the avatar's root.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ground {
    /// Any point of it.
    pub point: [f32; 3],
    /// Up from it, of any length.
    pub normal: [f32; 3],
}

impl Ground {
    pub(crate) const LEVEL: Self = Self { point: [0.0; 3], normal: [0.0, 1.0, 0.0] };

    /// The normal is a unit vector that points up.
    pub(super) fn height_at(&self, position: Vec3) -> f32 {
        self.point[1] - (position - Vec3::from(self.point)).with_y(0.0).dot(self.normal.into()) / self.normal[1]
    }
}

/// The ground as a foot has followed it, without the jumps of a stair.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootGround {
    pub height: f32,
    pub normal: Vec3,
    velocity: f32,
    /// The height that it was last given.
    goal: f32,
    /// How far the root has risen since then.
    pub root_rise: f32,
}

impl FootGround {
    pub fn follow(&mut self, ground: &Ground, foot: Vec3, is_first: bool, dt: f32) {
        let goal = ground.height_at(foot);
        let root_rise = std::mem::take(&mut self.root_rise);
        // A stair stays behind as the root rises. Ground that keeps its height goes with the root, as in a fall.
        let left_behind = (self.goal - goal).clamp(root_rise.min(0.0), root_rise.max(0.0));
        let mut height = Spring { value: self.height - left_behind, velocity: self.velocity };
        self.goal = goal;
        self.height = if is_first { goal } else { height.follow(goal, GROUND_RATE, dt) };
        self.velocity = height.velocity;
        self.normal = self.normal.lerp(ground.normal.into(), if is_first { 1.0 } else { approach(dt, SLOPE_SECONDS) });
    }
}
