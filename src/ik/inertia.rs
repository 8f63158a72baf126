//! Keeps elbows and knees from flipping.
//!
//! As a fast hand passes its shoulder, the line between them whips round, and two-bone IK whips the elbow round with it.
//! So a limb's joints are given inertia: each follows its goal exactly, until that would take more speed or acceleration
//! than it has, and then closes the gap as fast as it can still brake. Unlike a low-pass filter, this adds no lag to
//! ordinary motion. The hand leaves its tracker for those few frames.

use glam::Vec3;

use super::scene::Scene;
use super::tracking::TrackerRole;
use super::two_bone::Bend;

/// The acceleration that a limb's joints have beyond their target's own, in eye heights a second squared.
const ACCELERATION: f32 = 30.0;
/// A smaller lag is rounding, in bone lengths.
const NEGLIGIBLE: f32 = 1e-4;
/// A shorter frame counts as this long.
const LEAST_SECONDS: f32 = 1e-3;

/// Positions are relative to the head, so that running costs nothing.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LimbInertia {
    /// How many frames it has seen, up to the two that give a velocity.
    frames: u8,
    target: Particle,
    root: Particle,
    middle: Joint,
    end: Joint,
}

impl LimbInertia {
    /// `target` is where the limb's end should be, and `root` where the bend starts.
    pub fn apply(&mut self, scene: &Scene<'_>, target: Vec3, root: Vec3, lengths: [f32; 2], bend: Bend) -> Bend {
        let head = scene.trackers[TrackerRole::Head].position;
        let (target, root) = (target - head, root - head);
        if scene.dt <= 0.0 && self.frames > 0 {
            let lags = [self.middle.lag(), self.end.lag()];
            return if lags == [Vec3::ZERO; 2] {
                bend
            } else {
                bend.aimed(lengths, bend.middle + lags[0], bend.end + lags[1])
            };
        }
        let dt = scene.dt.max(LEAST_SECONDS);
        let target_acceleration = self.target.move_to(target, dt);
        self.root.move_to(root, dt);
        let acceleration = match self.frames {
            0 | 1 => f32::INFINITY,
            _ => ACCELERATION * scene.humanoid.eye_height() + target_acceleration,
        };
        self.frames = (self.frames + 1).min(2);

        self.middle.follow(root + bend.middle, &self.root, lengths[0], acceleration, dt);
        self.end.follow(root + bend.end, &self.middle.particle, lengths[1], acceleration, dt);
        if [self.middle.lag(), self.end.lag()] == [Vec3::ZERO; 2] {
            return bend;
        }
        bend.aimed(lengths, self.middle.particle.position - root, self.end.particle.position - root)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
}

impl Particle {
    /// Returns the acceleration that this takes.
    fn move_to(&mut self, position: Vec3, dt: f32) -> f32 {
        let velocity = (position - self.position) / dt;
        let acceleration = velocity.distance(self.velocity) / dt;
        *self = Self { position, velocity };
        acceleration
    }
}

/// A particle at the end of a bone.
#[derive(Clone, Copy, Debug, Default)]
struct Joint {
    particle: Particle,
    goal: Vec3,
}

impl Joint {
    fn lag(&self) -> Vec3 {
        self.particle.position - self.goal
    }

    /// The bone is `length` long, and starts at `parent`, which has moved already.
    fn follow(&mut self, goal: Vec3, parent: &Particle, length: f32, acceleration: f32, dt: f32) {
        let (Particle { position, velocity }, gap) = (self.particle, -self.lag());
        let goal_velocity = (goal - std::mem::replace(&mut self.goal, goal)) / dt;
        if acceleration.is_infinite() {
            self.particle.move_to(goal, dt);
            return;
        }
        // From this speed, half of the acceleration stops it within the gap. The other half keeps up with the goal.
        let closing = (gap / dt).clamp_length_max((acceleration * gap.length()).sqrt());
        // Going round its parent any faster would itself take more than the acceleration.
        let orbit = (goal_velocity + closing - parent.velocity).clamp_length_max((acceleration * length).sqrt());
        let change = (parent.velocity + orbit - velocity).clamp_length_max(acceleration * dt);
        let free = position + (velocity + change) * dt;
        let held = parent.position + (free - parent.position).normalize_or(Vec3::NEG_Y) * length;
        self.particle.move_to(if held.distance(goal) < NEGLIGIBLE * length { goal } else { held }, dt);
    }
}
