//! Procedural stepping for untracked feet.
//!
//! The posture gives each foot a target that moves continuously, and following it would make the foot slide. So each
//! foot is a state machine with two phases:
//!
//! - In *stance* it is locked to its footprint. Its *strain* is the distance from there to the target, in leg lengths,
//!   plus a term for yaw. It steps when the learned model expects it to lift, or when the strain passes a threshold.
//! - In *swing* it eases toward the moving target along a raised arch. When it lands, it makes its footprint where it
//!   can brake to a stop, and a spring settles it there.
//!
//! The thresholds depend on the speed, on whether the other foot is up, and on whether the targets come from the
//! learned model or from the rule, which knows nothing of steps. Speeds are in leg lengths per second.

use std::f32::consts::PI;

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::posture::FootTarget;
use crate::math::{DampedSpring, Ramp, smoothing_weight, smoothstep, soft_positive, wrap_angle, yaw};
use crate::skeleton::Side;

// ---- When to step.

/// The strain of one radian of yaw, so that turning on the spot also causes steps.
const YAW_STRAIN: f32 = 0.15;
/// The least strain for a step that the learned model predicts, so that a foot does not lift only to land where it was.
const MIN_PREDICTED_STRAIN: f32 = 0.03;
/// The strain at which a moving body steps although the learned model has not predicted it.
const MOVING_STRAIN: f32 = 0.07;
/// That threshold for a body at rest. It is higher, so that the feet do not fidget.
const IDLE_STRAIN: f32 = 0.12;
/// That threshold under the rule. It is the highest, since it alone sets the length of a stride.
const RULE_STRAIN: f32 = 0.16;
/// The multiple of a threshold that a full crouch adds to it. A crouching head moves far while the feet stay.
const CROUCH_THRESHOLD_GAIN: f32 = 2.0;
/// The strain at which a planted foot makes the other one land, so that it can step itself.
const WAITING_STRAIN: f32 = 0.22;
/// The strain at which a runner's foot lifts while the other is still up.
const RUNNING_STRAIN: f32 = 0.7;
/// The strain at which any foot lifts while the other is still up, since the leg can reach no further.
const MAX_STRAIN: f32 = 1.0;
/// By speed: whether the body is at rest.
const IS_IDLE: Ramp = Ramp(0.35, 0.1);
/// The speed below which a swinging foot lands for one that waits, since a walk always has a foot down.
const WALKING_SPEED: f32 = 1.2;
/// The speed above which both feet may be up at once.
const RUNNING_SPEED: f32 = 1.4;
/// The fraction of its swing that a runner's foot must have done before the other may lift, which keeps the two out of
/// phase.
const FLIGHT_PROGRESS: f32 = 0.35;
/// The contact probability below which the learned model is predicting a step.
const LIFT_CONTACT: f32 = 0.45;
/// The contact probability above which a foot lands, once its swing has lasted long enough.
const LAND_CONTACT: f32 = 0.35;
/// The shortest stance in seconds, so that a foot is seen to land before it lifts again.
const MIN_STANCE_SECONDS: f32 = 0.06;

// ---- Standing. The head's *drift* is its horizontal distance from its running mean, in leg lengths.

/// The time constant in seconds of that mean. It is long enough for a sway to average out.
const HEAD_MEAN_SECONDS: f32 = 0.8;
/// By drift: whether the body is standing and only swaying.
const IS_STANDING: Ramp = Ramp(0.3, 0.15);
/// The strain below which a standing body takes no step, so that it can shift its weight.
const STANDING_STRAIN: f32 = 0.3;
/// The time constant in seconds of a foot's mean offset from its target. A sway averages out over this time, but a
/// lasting lean does not.
const LEAN_SECONDS: f32 = 2.5;
/// The mean offset in leg lengths at which a standing body steps anyway, to get its feet back under it.
const MAX_LEAN: f32 = 0.07;
/// The least drift of a body that runs. A quick dodge has the speed but not the drift.
const MIN_RUNNING_DRIFT: f32 = 0.6;
/// The drift in the first frame. The body may be in mid-stride, so it does not start as standing.
const INITIAL_DRIFT: f32 = 0.5;

// ---- A swing's duration and height. Durations are minimums, for a leg of the reference length.

/// The seconds of a swing that the learned model predicts. It is short, since the model also says when the foot lands.
const PREDICTED_SWING_SECONDS: f32 = 0.16;
/// The seconds of a swing that strain forces under the learned model.
const FORCED_SWING_SECONDS: f32 = 0.25;
/// The seconds of a swing under the rule, which is about that of a walking adult.
const RULE_SWING_SECONDS: f32 = 0.36;
/// The seconds of a swing on the spot, which should look unhurried.
const IDLE_SWING_SECONDS: f32 = 0.32;
/// The seconds after which a foot of any size lands even if the model predicts no contact, so that it cannot hover.
const MAX_SWING_SECONDS: f32 = 0.8;
/// The seconds of a swing with a strain of 1. They scale with the strain's square root, which keeps the foot's
/// acceleration the same.
const LONG_SWING_SECONDS: f32 = 0.4;
/// The strain past which a swing takes no longer, so that a foot that is far behind catches up.
const MAX_TIMED_STRAIN: f32 = 1.2;
/// The leg length in metres that those durations are for. A leg swings like a pendulum, so they scale with the square
/// root of its length.
const REFERENCE_LEG_METRES: f32 = 0.95;
/// The least factor on the durations, so that the steps of very short legs can still be seen.
const MIN_TIME_SCALE: f32 = 0.6;
/// The greatest factor on the durations, so that very long legs keep up.
const MAX_TIME_SCALE: f32 = 1.3;
/// The height in leg lengths of the smallest swing, so that it does not look like a slide.
const MIN_SWING_HEIGHT: f32 = 0.025;
/// The height in leg lengths that each unit of strain adds, since longer steps are higher.
const HEIGHT_BY_STRAIN: f32 = 0.05;
/// The height in leg lengths that each unit of speed adds under the rule. The learned model lifts its targets itself.
const HEIGHT_BY_SPEED: f32 = 0.04;
/// The speed past which a swing gets no higher, since stick locomotion can be arbitrarily fast.
const MAX_HEIGHT_SPEED: f32 = 4.0;

// ---- Where a foot lands.

/// The furthest that a target is moved ahead of the body or aside from the other foot, in leg lengths, so that the leg
/// can reach it.
const MAX_LEAD: f32 = 0.33;
/// The least sideways gap in leg lengths between feet that are abreast, so that they do not overlap.
const MIN_FOOT_GAP: f32 = 0.08;
/// By how far one foot is ahead of the other, in leg lengths: whether they are side by side. If not, one may cross in
/// front, as in a turn.
const IS_ABREAST: Ramp = Ramp(0.5, 0.2);
/// The leg lengths by which that ramp is extended for the learned model's feet, which cross more readily than the
/// rule's.
const LEARNED_ABREAST_MARGIN: f32 = 0.1;
/// By the target's pitch in radians: a dead zone, so that noise does not rock a planted foot.
const SHOWS_PITCH: Ramp = Ramp(0.03, 0.2);
/// The deceleration of a landing foot, in metres per second squared. It is high, so that the foot slides only a little.
const MAX_DECELERATION: f32 = 100.0;
/// The highest spring rate with which a landed foot settles, which spreads the stop over a few frames.
const MAX_SETTLING_RATE: f32 = 80.0;
/// The spring rate with which a foot settles after [`Gait::plant`]. It is lower, since the foot may start well above
/// the ground.
const PLANTED_SETTLING_RATE: f32 = 20.0;
/// The shortest frame, in seconds, that a distance is divided by. It keeps velocities finite.
const MIN_FRAME_SECONDS: f32 = 1e-3;

/// Where the gait has a foot in this frame. The position, yaw and pitch mean what they do in [`FootTarget`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FootPlacement {
    pub position: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// The body's speed over the ground.
    pub speed: f32,
    /// Whether the foot has landed in this frame.
    pub has_landed: bool,
}

/// A step that is under way.
#[derive(Clone, Copy, Debug)]
struct SwingPhase {
    /// The seconds since the foot lifted.
    time: f32,
    /// The seconds that the foot takes to reach its target. It may stay up for longer.
    duration: f32,
    /// The height of the arch, in model units.
    height: f32,
}

/// One foot's state from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
struct GaitFoot {
    /// The point on the ground where the foot stands, or last stood.
    footprint: Vec3,
    /// The foot's yaw there, in radians.
    footprint_yaw: f32,
    /// The offset from the footprint to the foot, which dies away after a landing.
    settling: DampedSpring<Vec3>,
    /// The spring rate with which it does.
    settling_rate: f32,
    /// The yaw from the footprint to the target during a swing. It is unwrapped, so that it can pass π.
    swing_yaw: f32,
    /// `None` during stance.
    swing: Option<SwingPhase>,
    /// The seconds since the foot last landed.
    stance_seconds: f32,
    /// The running mean of the offset from the footprint to the target, since the foot landed.
    mean_offset: Vec3,
    /// Where the foot was last put.
    current: FootPlacement,
}

/// What the gait reads in one frame.
pub(super) struct GaitInput {
    pub targets: [FootTarget; 2],
    /// The head's position in the play space.
    pub head: Vec3,
    /// The body's velocity over the ground, in model units per second.
    pub velocity: Vec3,
    /// The rule's weight in the targets. The rest is the learned model's.
    pub rule_weight: f32,
    /// How far the head is below its standing height, in leg lengths.
    pub crouch: f32,
    /// Whether a standing body holds its stance.
    pub is_steady: bool,
    /// The leg length, in model units.
    pub leg: f32,
    /// The user's metres in one model unit.
    pub metres_per_unit: f32,
    pub dt: f32,
}

impl GaitInput {
    fn speed(&self) -> f32 {
        self.velocity.length() / self.leg
    }

    /// The factor on a swing's duration for the length of the avatar's leg at the user's size.
    fn time_scale(&self) -> f32 {
        (self.leg * self.metres_per_unit / REFERENCE_LEG_METRES).sqrt().clamp(MIN_TIME_SCALE, MAX_TIME_SCALE)
    }

    /// Decides whether a planted foot lifts now, and returns its swing if so. `other_swing` is the other foot's, and
    /// `drift` is the head's.
    fn begin_swing(
        &self,
        foot: &GaitFoot,
        target: &FootTarget,
        other_swing: Option<SwingPhase>,
        drift: f32,
    ) -> Option<SwingPhase> {
        let speed = self.speed();
        let idle = IS_IDLE.at(speed);
        let strain = foot.strain(target, self.leg);
        let is_other_down = other_swing.is_none();
        let crouch_factor = 1.0 + CROUCH_THRESHOLD_GAIN * self.crouch;

        // A standing body holds its stance through a sway, but not through a lasting lean.
        let standing = IS_STANDING.at(drift) * (1.0 - self.rule_weight);
        let lean = foot.mean_offset.length() / self.leg * standing;
        let is_leaning = lean.min(strain) > MAX_LEAN * crouch_factor && is_other_down;
        if strain < STANDING_STRAIN * standing && !is_leaning {
            return None;
        }

        let is_running = speed > RUNNING_SPEED && drift > MIN_RUNNING_DRIFT;
        let may_leave_ground =
            is_running && other_swing.is_none_or(|other| other.time > FLIGHT_PROGRESS * other.duration);
        let is_predicted =
            target.contact < LIFT_CONTACT && strain > MIN_PREDICTED_STRAIN && (is_other_down || may_leave_ground);
        let upright_threshold = MOVING_STRAIN.lerp(IDLE_STRAIN, idle).lerp(RULE_STRAIN, self.rule_weight);
        let threshold = match other_swing {
            None => (upright_threshold * crouch_factor).min(RUNNING_STRAIN),
            Some(_) if may_leave_ground => RUNNING_STRAIN,
            Some(_) => MAX_STRAIN,
        };
        if !is_predicted && !is_leaning && strain <= threshold {
            return None;
        }
        Some(self.plan_swing(strain, speed, idle, is_predicted))
    }

    /// Chooses a new swing's duration and height. `idle` is the weight of [`IS_IDLE`].
    fn plan_swing(&self, strain: f32, speed: f32, idle: f32, is_predicted: bool) -> SwingPhase {
        let base_duration = if is_predicted {
            PREDICTED_SWING_SECONDS
        } else {
            FORCED_SWING_SECONDS.lerp(RULE_SWING_SECONDS, self.rule_weight)
        };
        // A long step takes longer, or the foot would be flung.
        let by_length = LONG_SWING_SECONDS * strain.min(MAX_TIMED_STRAIN).sqrt() * (1.0 - self.rule_weight);
        let duration = base_duration.max(by_length).max(IDLE_SWING_SECONDS * idle) * self.time_scale();
        let by_speed = HEIGHT_BY_SPEED * speed.min(MAX_HEIGHT_SPEED) * self.rule_weight;
        let height = MIN_SWING_HEIGHT + HEIGHT_BY_STRAIN * strain.min(MAX_STRAIN) + by_speed;
        SwingPhase { time: 0.0, duration, height: height * self.leg }
    }
}

/// Both feet's state from frame to frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Gait {
    feet: [GaitFoot; 2],
    /// The running mean of the head's position on the ground. `None` before the first frame.
    mean_head: Option<Vec3>,
}

impl Gait {
    /// Puts a foot at `position` at once, and starts a stance there.
    pub fn plant(&mut self, side: Side, position: Vec3, yaw: f32) {
        let footprint = position.with_y(0.0);
        self.feet[side as usize] = GaitFoot {
            footprint,
            footprint_yaw: yaw,
            settling: DampedSpring::at(position - footprint),
            settling_rate: PLANTED_SETTLING_RATE,
            stance_seconds: MIN_STANCE_SECONDS,
            current: FootPlacement { position, yaw, ..FootPlacement::default() },
            ..GaitFoot::default()
        };
    }

    /// Keeps the feet fixed in the world while the play space moves. `change` takes points from the old play space to
    /// the new.
    pub fn shift(&mut self, change: &Affine3A) {
        let yaw_change = yaw(change.transform_vector3(Vec3::Z));
        let shifted = |position: Vec3| change.transform_point3(position).with_y(position.y);
        self.mean_head = self.mean_head.map(shifted);
        for foot in &mut self.feet {
            foot.footprint = shifted(foot.footprint);
            foot.current.position = shifted(foot.current.position);
            foot.footprint_yaw = wrap_angle(foot.footprint_yaw + yaw_change);
        }
    }

    /// The distance by which both feet are behind their targets, which is the lesser of the two, in model units.
    pub fn distance_behind(&self, targets: &[FootTarget; 2]) -> f32 {
        let gap = |side: usize| {
            let forward = Quat::from_rotation_y(targets[side].yaw) * Vec3::Z;
            (targets[side].position - self.feet[side].current.position).dot(forward)
        };
        gap(0).min(gap(1))
    }

    /// Advances by one frame, and returns where the left and the right foot are.
    pub fn update(&mut self, input: &GaitInput) -> [FootPlacement; 2] {
        let drift = self.update_drift(input);
        // The rule's targets are under the body, but a walker's foot lands half a step ahead of it.
        let lead =
            (input.velocity * 0.5 * RULE_SWING_SECONDS * input.time_scale()).clamp_length_max(MAX_LEAD * input.leg);
        let targets = Side::BOTH.map(|side| self.uncrossed_target(side, input, lead * input.rule_weight));
        let strains = [0, 1].map(|side| self.feet[side].strain(&targets[side], input.leg));

        // The foot with more strain gets the first chance to lift.
        let most_strained = usize::from(strains[1] > strains[0]);
        for side in [most_strained, 1 - most_strained] {
            let foot = &self.feet[side];
            let other = self.feet[1 - side].swing;
            if foot.swing.is_none() && foot.stance_seconds >= MIN_STANCE_SECONDS && input.dt > 0.0 {
                self.feet[side].swing = input.begin_swing(foot, &targets[side], other, drift);
            }
        }
        let is_walking = input.speed() < WALKING_SPEED || drift < MIN_RUNNING_DRIFT;
        [0, 1].map(|side| {
            let swing = self.feet[side].swing;
            let is_other_waiting = match self.feet[1 - side].swing {
                None => strains[1 - side] > WAITING_STRAIN,
                Some(other) => swing.is_some_and(|swing| other.time < swing.time),
            };
            // Under the rule, a foot aims at where its target will be when it lands, and so arrives at rest.
            let seconds_left = swing.map_or(0.0, |swing| swing.duration - swing.time - input.dt);
            let position = targets[side].position + input.velocity * seconds_left * input.rule_weight;
            let target = FootTarget { position, ..targets[side] };
            let has_landed = self.feet[side].advance(&target, is_other_waiting && is_walking, input);
            FootPlacement { speed: input.speed(), has_landed, ..self.feet[side].current }
        })
    }

    /// Updates the head's running mean, and returns the drift. With steady feet switched off the drift is infinite, so
    /// the body never counts as standing.
    fn update_drift(&mut self, input: &GaitInput) -> f32 {
        let head = input.head.with_y(0.0);
        let initial_mean = || head - Quat::from_rotation_y(input.targets[0].yaw) * Vec3::Z * input.leg * INITIAL_DRIFT;
        let mean =
            self.mean_head.unwrap_or_else(initial_mean).lerp(head, smoothing_weight(input.dt, HEAD_MEAN_SECONDS));
        self.mean_head = Some(mean);
        if input.is_steady { mean.distance(head) / input.leg } else { f32::INFINITY }
    }

    /// Returns a foot's target, moved by `lead` and pushed outward so that it does not cross the other foot.
    fn uncrossed_target(&self, side: Side, input: &GaitInput, lead: Vec3) -> FootTarget {
        let mut target = input.targets[side as usize];
        let other = 1 - side as usize;
        target.position += lead;
        let facing = target.yaw + 0.5 * wrap_angle(input.targets[other].yaw - target.yaw);
        let (sin, cos) = facing.sin_cos();
        let forward = Vec3::new(sin, 0.0, cos);
        let outward = Vec3::new(cos, 0.0, -sin) * side.sign();
        let apart = (target.position - self.feet[other].current.position) / input.leg;
        // The push sets in gently, since the other foot may be swinging past.
        let push = soft_positive(MIN_FOOT_GAP - apart.dot(outward), MIN_FOOT_GAP).min(MAX_LEAD);
        let abreast = IS_ABREAST.at(apart.dot(forward).abs() - LEARNED_ABREAST_MARGIN * (1.0 - input.rule_weight));
        target.position += outward * push * input.leg * abreast;
        target
    }
}

impl GaitFoot {
    /// The distance in leg lengths from the footprint to the target, plus a term for the difference in yaw.
    fn strain(&self, target: &FootTarget, leg: f32) -> f32 {
        let distance = (target.position - self.footprint).with_y(0.0).length() / leg;
        distance + YAW_STRAIN * wrap_angle(target.yaw - self.footprint_yaw).abs()
    }

    /// Moves the foot by one frame, and returns whether it has just landed. With `must_land`, a swing ends on time
    /// whatever the predicted contact.
    fn advance(&mut self, target: &FootTarget, must_land: bool, input: &GaitInput) -> bool {
        let dt = input.dt;
        let last_position = self.current.position;
        self.stance_seconds += dt;
        let offset = (target.position - self.footprint).with_y(0.0);
        self.mean_offset = self.mean_offset.lerp(offset, smoothing_weight(dt, LEAN_SECONDS));
        self.current = FootPlacement {
            position: self.footprint + self.settling.follow(Vec3::ZERO, self.settling_rate, dt),
            yaw: self.footprint_yaw,
            pitch: target.pitch * SHOWS_PITCH.at(target.pitch.abs()),
            ..FootPlacement::default()
        };
        let Some(swing) = &mut self.swing else { return false };

        swing.time += dt;
        let progress = smoothstep(0.0, swing.duration, swing.time);
        let arch = (PI * (swing.time / swing.duration).min(1.0)).sin().powi(2);
        self.swing_yaw += wrap_angle(target.yaw - self.footprint_yaw - self.swing_yaw);
        self.current.yaw += self.swing_yaw * progress;
        self.current.position = self.current.position.lerp(target.position, progress);
        self.current.position.y += (swing.height - self.current.position.y).max(0.0) * arch;

        let is_due = target.contact > LAND_CONTACT || must_land || swing.time > MAX_SWING_SECONDS;
        let lands = dt > 0.0 && swing.time >= swing.duration && is_due;
        if lands {
            let velocity = (self.current.position - last_position) / dt.max(MIN_FRAME_SECONDS);
            self.land(velocity, MAX_DECELERATION / input.metres_per_unit);
        }
        lands
    }

    /// Ends a swing. The footprint goes where the foot can brake to a stop from `velocity`. That is in model units per
    /// second, and `deceleration` is in model units per second squared.
    fn land(&mut self, velocity: Vec3, deceleration: f32) {
        let position = self.current.position;
        let braking_seconds = velocity.length() / deceleration + (position.y.max(0.0) / deceleration).sqrt();
        let settling_rate = braking_seconds.recip().min(MAX_SETTLING_RATE);
        let footprint = (position + velocity / settling_rate).with_y(0.0);
        *self = Self {
            footprint,
            footprint_yaw: wrap_angle(self.current.yaw),
            settling: DampedSpring { value: position - footprint, velocity },
            settling_rate,
            current: self.current,
            ..Self::default()
        };
    }
}
