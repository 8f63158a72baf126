//! Keeps elbows and knees from flipping, by limiting the acceleration of a limb's joints.
//!
//! As a fast hand passes its shoulder, the limb's axis whips round, and two-bone IK whips the elbow round with it. So
//! the middle joint and the end are particles. Each follows its solved position exactly, until that would take more
//! speed or acceleration than it is allowed, and then closes the gap as fast as it can while still able to brake.
//!
//! Unlike a low-pass filter, this adds no lag to ordinary motion. The price is that the hand leaves its tracker for
//! those few frames.

use glam::Vec3;

use super::context::SolveContext;
use super::tracking::TrackerRole;
use super::two_bone::LimbBend;

/// The acceleration that a joint is allowed beyond that of the limb's target, in eye heights per second squared. It is
/// about 5 g for an adult, which ordinary motion stays under.
const SPARE_ACCELERATION: f32 = 30.0;
/// The lag in bone lengths below which a joint snaps to its goal, so that rounding does not keep it lagging.
const NEGLIGIBLE_LAG: f32 = 1e-4;
/// The shortest frame, in seconds, that a distance is divided by. It keeps velocities and accelerations finite.
const MIN_FRAME_SECONDS: f32 = 1e-3;

/// The particles of one limb. Their positions are relative to the head, so that the whole body's motion uses up no
/// acceleration.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LimbInertia {
    /// The number of frames seen, up to the two that give a velocity.
    frames: u8,
    /// Where the limb's end should be.
    target: Particle,
    /// The shoulder or the hip.
    root: Particle,
    middle: InertialJoint,
    end: InertialJoint,
}

impl LimbInertia {
    /// Returns `bend` as the limits on acceleration allow it. `target` is where the limb's end should be and `root` is
    /// where the limb starts, both in model space.
    pub fn apply(
        &mut self,
        context: &SolveContext<'_>,
        target: Vec3,
        root: Vec3,
        lengths: [f32; 2],
        bend: LimbBend,
    ) -> LimbBend {
        let head = context.trackers[TrackerRole::Head].position;
        let target = target - head;
        let root = root - head;
        // With no time passed, the joints keep the lag that they had.
        if context.dt <= 0.0 && self.frames > 0 {
            let [middle_lag, end_lag] = [self.middle.lag(), self.end.lag()];
            if [middle_lag, end_lag] == [Vec3::ZERO; 2] {
                return bend;
            }
            return bend.reaimed(lengths, bend.middle + middle_lag, bend.end + end_lag);
        }
        let dt = context.dt.max(MIN_FRAME_SECONDS);
        let target_acceleration = self.target.move_to(target, dt);
        self.root.move_to(root, dt);
        let acceleration = match self.frames {
            0 | 1 => f32::INFINITY,
            _ => SPARE_ACCELERATION * context.humanoid.eye_height() + target_acceleration,
        };
        self.frames = (self.frames + 1).min(2);

        self.middle.follow(root + bend.middle, &self.root, lengths[0], acceleration, dt);
        self.end.follow(root + bend.end, &self.middle.particle, lengths[1], acceleration, dt);
        if [self.middle.lag(), self.end.lag()] == [Vec3::ZERO; 2] {
            return bend;
        }
        bend.reaimed(lengths, self.middle.particle.position - root, self.end.particle.position - root)
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Particle {
    position: Vec3,
    velocity: Vec3,
}

impl Particle {
    /// Moves to `position` in `dt` seconds, and returns the magnitude of the acceleration that this takes.
    fn move_to(&mut self, position: Vec3, dt: f32) -> f32 {
        let velocity = (position - self.position) / dt;
        let acceleration = velocity.distance(self.velocity) / dt;
        *self = Self { position, velocity };
        acceleration
    }
}

/// A particle at the end of a bone.
#[derive(Clone, Copy, Debug, Default)]
struct InertialJoint {
    particle: Particle,
    /// The position that two-bone IK last gave the joint.
    goal: Vec3,
}

impl InertialJoint {
    fn lag(&self) -> Vec3 {
        self.particle.position - self.goal
    }

    /// Moves toward `goal` with at most `acceleration`. The bone is `length` long and starts at `parent`, which has
    /// moved already.
    fn follow(&mut self, goal: Vec3, parent: &Particle, length: f32, acceleration: f32, dt: f32) {
        let Particle { position, velocity } = self.particle;
        let gap = -self.lag();
        let goal_velocity = (goal - self.goal) / dt;
        self.goal = goal;
        if acceleration.is_infinite() {
            self.particle.move_to(goal, dt);
            return;
        }
        // At this closing speed, half of the acceleration stops the joint within the gap. The other half is left to
        // keep up with the goal.
        let closing_velocity = (gap / dt).clamp_length_max((acceleration * gap.length()).sqrt());
        // Orbiting the parent any faster would take more centripetal acceleration than is allowed.
        let relative_velocity =
            (goal_velocity + closing_velocity - parent.velocity).clamp_length_max((acceleration * length).sqrt());
        let velocity_change = (parent.velocity + relative_velocity - velocity).clamp_length_max(acceleration * dt);
        let unconstrained = position + (velocity + velocity_change) * dt;
        let on_bone = parent.position + (unconstrained - parent.position).normalize_or(Vec3::NEG_Y) * length;
        self.particle.move_to(if on_bone.distance(goal) < NEGLIGIBLE_LAG * length { goal } else { on_bone }, dt);
    }
}
