//! Untracked feet: planted until there is reason to step.
//!
//! A foot's *strain* is how far it stands from its target, in legs. It steps when the learned model expects it to lift,
//! or when the strain is too great. Speeds are in legs a second.

use std::f32::consts::PI;

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::posture::FootTarget;
use crate::math::{Ramp, Spring, approach, smoothstep, soft_positive, wrapped, yaw};
use crate::skeleton::Side;

// ---- When to step.

/// The strain of a radian of yaw.
const YAW_STRAIN: f32 = 0.15;
/// The least strain for a step that the learned model expects.
const EXPECTED_STRAIN: f32 = 0.03;
/// The strains at which a foot steps anyway: on the move and at rest under the learned model, and under the rule.
const MOVING_STRAIN: f32 = 0.07;
const IDLE_STRAIN: f32 = 0.12;
const RULED_STRAIN: f32 = 0.16;
/// How much more those are in a full crouch.
const CROUCH_PATIENCE: f32 = 2.0;
/// The strain at which a foot makes the other come down.
const WAITING_STRAIN: f32 = 0.22;
/// The strains at which it goes without waiting for that: in a run, and at any speed.
const RUNNING_STRAIN: f32 = 0.7;
const MAX_STRAIN: f32 = 1.0;
/// By speed.
const IS_IDLE: Ramp = Ramp(0.35, 0.1);
/// Below the first, one foot must always be down. Above the second, both may be up.
const WALKING_SPEED: f32 = 1.2;
const RUNNING_SPEED: f32 = 1.4;
/// How far through its step a runner's foot is when the other may lift.
const FLIGHT_PROGRESS: f32 = 0.35;
/// The contacts below which a foot lifts, and above which it lands once its step is over.
const LIFT_CONTACT: f32 = 0.45;
const LAND_CONTACT: f32 = 0.35;
const LEAST_STANCE_SECONDS: f32 = 0.06;

// ---- Standing. A body stands while its head stays near where it has lately been.

/// The seconds over which "lately" fades.
const STANDING_SECONDS: f32 = 0.8;
/// By the head's distance from there, in legs.
const IS_STANDING: Ramp = Ramp(0.3, 0.15);
/// The strain that a standing body bears before it takes any step.
const STANDING_STRAIN: f32 = 0.3;
/// Swaying averages out, but a lean does not. So a foot also steps once its mean offset from its target, over these
/// seconds, is this many legs.
const LEAN_SECONDS: f32 = 2.5;
const MAX_LEAN: f32 = 0.07;
/// Only a body that has come so far can be running.
const RUNNING_DISTANCE: f32 = 0.6;
/// A body that is first seen may be in mid-stride, so it is taken to have come from so far behind.
const FIRST_DISTANCE: f32 = 0.5;

// ---- A step's time and height.

/// The least seconds of a step: one that the model expects, one that it does not, the rule's, and one on the spot.
const EXPECTED_STEP: f32 = 0.16;
const NEEDED_STEP: f32 = 0.25;
const RULED_STEP: f32 = 0.36;
const IDLE_STEP: f32 = 0.32;
const LONGEST_STEP: f32 = 0.8;
/// The seconds of a step of one leg's length, which go with the root of its length up to the second.
const LONG_STEP: f32 = 0.4;
const LONG_STEP_STRAIN: f32 = 1.2;
/// Those times are for a leg of so many metres. Shorter legs swing faster, as pendulums do, within these factors.
const USUAL_LEG: f32 = 0.95;
const PACE_RANGE: (f32, f32) = (0.6, 1.3);
/// A step's height in legs: the least, and what each unit of strain and of speed adds. Speed counts up to the last.
const LEAST_HEIGHT: f32 = 0.025;
const HEIGHT_BY_STRAIN: f32 = 0.05;
const HEIGHT_BY_SPEED: f32 = 0.04;
const FASTEST_STEP: f32 = 4.0;

// ---- Where it lands.

/// How far ahead of the body the rule puts a foot down, and the least gap between feet that are abreast, in legs.
const MAX_LEAD: f32 = 0.33;
const LEAST_GAP: f32 = 0.08;
/// By how far one foot is ahead of the other. It may then go in front of it, as in a turn.
const IS_ABREAST: Ramp = Ramp(0.5, 0.2);
/// The learned model's feet cross more readily than the rule's, so they count as abreast for this much further.
const LEARNED_ABREAST: f32 = 0.1;
/// By radians of pitch. A planted foot ignores a slight one.
const SHOWS_PITCH: Ramp = Ramp(0.03, 0.2);
/// The hardest that a landing foot slows, in metres a second squared.
const BRAKING: f32 = 100.0;
/// The stiffest that it then settles, and the stiffness for a foot that is set down at once.
const MAX_SETTLING_RATE: f32 = 80.0;
const PLANTED_SETTLING_RATE: f32 = 20.0;
/// A shorter frame counts as this long, in measuring a velocity.
const LEAST_SECONDS: f32 = 1e-3;

/// A foot over the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    /// As in [`FootTarget`].
    pub position: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// The body's.
    pub speed: f32,
    /// Whether it has come down in this frame.
    pub has_landed: bool,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    /// How long it has lasted, and the least that it will, in seconds.
    time: f32,
    duration: f32,
    height: f32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Foot {
    /// Its footprint: where it stands, or last stood, and its yaw there.
    print: Vec3,
    print_yaw: f32,
    /// From the print to the foot. It dies away after a landing.
    settling: Spring<Vec3>,
    settling_rate: f32,
    /// The yaw since the print, counted on past half a turn.
    turned: f32,
    step: Option<Step>,
    stance_seconds: f32,
    /// From the print to the target, averaged since it landed.
    mean_offset: Vec3,
    shown: Footing,
}

/// What the feet are asked to do.
pub(super) struct Stride {
    pub targets: [FootTarget; 2],
    pub head: Vec3,
    /// Of the body over the ground.
    pub velocity: Vec3,
    /// How far the targets come from the rule, which knows nothing of steps.
    pub rule_weight: f32,
    pub crouch: f32,
    /// Whether a standing body holds its stance.
    pub is_steady: bool,
    pub leg: f32,
    pub dt: f32,
}

impl Stride {
    fn speed(&self) -> f32 {
        self.velocity.length() / self.leg
    }

    /// A factor on times.
    fn pace(&self) -> f32 {
        (self.leg / USUAL_LEG).sqrt().clamp(PACE_RANGE.0, PACE_RANGE.1)
    }

    /// The step that a planted foot begins now, if any. `other` is the other foot's, and `distance` how far the head
    /// has lately come.
    fn begin_step(&self, foot: &Foot, target: &FootTarget, other: Option<Step>, distance: f32) -> Option<Step> {
        let (speed, idle, strain) = (self.speed(), IS_IDLE.at(self.speed()), foot.strain(target, self.leg));
        let standing = IS_STANDING.at(distance) * (1.0 - self.rule_weight);
        let lean = foot.mean_offset.length() / self.leg * standing;
        let is_leaning = lean.min(strain) > MAX_LEAN * (1.0 + CROUCH_PATIENCE * self.crouch) && other.is_none();
        if strain < STANDING_STRAIN * standing && !is_leaning {
            return None;
        }
        let is_running = speed > RUNNING_SPEED && distance > RUNNING_DISTANCE;
        let may_fly = is_running && other.is_none_or(|other| other.time > FLIGHT_PROGRESS * other.duration);
        let is_expected = target.contact < LIFT_CONTACT && strain > EXPECTED_STRAIN && (other.is_none() || may_fly);
        let tolerance = MOVING_STRAIN.lerp(IDLE_STRAIN, idle).lerp(RULED_STRAIN, self.rule_weight);
        let bearable = match other {
            None => (tolerance * (1.0 + CROUCH_PATIENCE * self.crouch)).min(RUNNING_STRAIN),
            Some(_) if may_fly => RUNNING_STRAIN,
            Some(_) => MAX_STRAIN,
        };
        if !is_expected && !is_leaning && strain <= bearable {
            return None;
        }
        let usual = if is_expected { EXPECTED_STEP } else { NEEDED_STEP.lerp(RULED_STEP, self.rule_weight) };
        // A long way takes longer, or the foot would be flung.
        let by_length = LONG_STEP * strain.min(LONG_STEP_STRAIN).sqrt() * (1.0 - self.rule_weight);
        let duration = usual.max(by_length).max(IDLE_STEP * idle) * self.pace();
        let by_speed = HEIGHT_BY_SPEED * speed.min(FASTEST_STEP) * self.rule_weight;
        let height = LEAST_HEIGHT + HEIGHT_BY_STRAIN * strain.min(MAX_STRAIN) + by_speed;
        Some(Step { time: 0.0, duration, height: height * self.leg })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Gait {
    feet: [Foot; 2],
    /// Where on the ground the head has lately been.
    mean_head: Option<Vec3>,
}

impl Gait {
    /// Sets a foot down at once.
    pub fn plant(&mut self, side: Side, position: Vec3, yaw: f32) {
        let print = position.with_y(0.0);
        self.feet[side as usize] = Foot {
            print,
            print_yaw: yaw,
            settling: Spring::at(position - print),
            settling_rate: PLANTED_SETTLING_RATE,
            stance_seconds: LEAST_STANCE_SECONDS,
            shown: Footing { position, yaw, ..Footing::default() },
            ..Foot::default()
        };
    }

    /// Keeps the feet where they are in the world while the play space moves.
    pub fn shift(&mut self, change: &Affine3A) {
        let yaw_change = yaw(change.transform_vector3(Vec3::Z));
        let shifted = |position: Vec3| change.transform_point3(position).with_y(position.y);
        self.mean_head = self.mean_head.map(shifted);
        for foot in &mut self.feet {
            foot.print = shifted(foot.print);
            foot.shown.position = shifted(foot.shown.position);
            foot.print_yaw = wrapped(foot.print_yaw + yaw_change);
        }
    }

    /// How far both feet are behind their targets.
    pub fn behind(&self, targets: &[FootTarget; 2]) -> f32 {
        let gap = |side: usize| {
            let forward = Quat::from_rotation_y(targets[side].yaw) * Vec3::Z;
            (targets[side].position - self.feet[side].shown.position).dot(forward)
        };
        gap(0).min(gap(1))
    }

    pub fn update(&mut self, stride: &Stride) -> [Footing; 2] {
        let distance = self.follow_head(stride);
        let lead = (stride.velocity * 0.5 * RULED_STEP * stride.pace()).clamp_length_max(MAX_LEAD * stride.leg);
        let targets = Side::BOTH.map(|side| self.uncrossed(side, stride, lead * stride.rule_weight));
        let strains = [0, 1].map(|side| self.feet[side].strain(&targets[side], stride.leg));

        let most_strained = usize::from(strains[1] > strains[0]);
        for side in [most_strained, 1 - most_strained] {
            let (foot, other) = (&self.feet[side], self.feet[1 - side].step);
            if foot.step.is_none() && foot.stance_seconds >= LEAST_STANCE_SECONDS && stride.dt > 0.0 {
                self.feet[side].step = stride.begin_step(foot, &targets[side], other, distance);
            }
        }
        let is_walking = stride.speed() < WALKING_SPEED || distance < RUNNING_DISTANCE;
        [0, 1].map(|side| {
            let step = self.feet[side].step;
            let is_other_waiting = match self.feet[1 - side].step {
                None => strains[1 - side] > WAITING_STRAIN,
                Some(other) => step.is_some_and(|step| other.time < step.time),
            };
            // The rule's foot makes for where the body will be when it lands, and so arrives at rest.
            let seconds_left = step.map_or(0.0, |step| step.duration - step.time - stride.dt);
            let position = targets[side].position + stride.velocity * seconds_left * stride.rule_weight;
            let target = FootTarget { position, ..targets[side] };
            let has_landed = self.feet[side].advance(&target, is_other_waiting && is_walking, stride.dt);
            Footing { speed: stride.speed(), has_landed, ..self.feet[side].shown }
        })
    }

    /// Returns how far the head is from where it has lately been, in legs. Unless feet are steadied, that is infinite.
    fn follow_head(&mut self, stride: &Stride) -> f32 {
        let head = stride.head.with_y(0.0);
        let behind = || head - Quat::from_rotation_y(stride.targets[0].yaw) * Vec3::Z * stride.leg * FIRST_DISTANCE;
        let mean = self.mean_head.unwrap_or_else(behind).lerp(head, approach(stride.dt, STANDING_SECONDS));
        self.mean_head = Some(mean);
        if stride.is_steady { mean.distance(head) / stride.leg } else { f32::INFINITY }
    }

    /// A foot's target, moved on by `lead` and kept to its own side of the other foot.
    fn uncrossed(&self, side: Side, stride: &Stride, lead: Vec3) -> FootTarget {
        let (mut target, other) = (stride.targets[side as usize], 1 - side as usize);
        target.position += lead;
        let facing = target.yaw + 0.5 * wrapped(stride.targets[other].yaw - target.yaw);
        let (sin, cos) = facing.sin_cos();
        let (forward, outward) = (Vec3::new(sin, 0.0, cos), Vec3::new(cos, 0.0, -sin) * side.sign());
        let apart = (target.position - self.feet[other].shown.position) / stride.leg;
        // The push sets in gently, since the other foot may be swinging past.
        let push = soft_positive(LEAST_GAP - apart.dot(outward), LEAST_GAP).min(MAX_LEAD);
        let abreast = IS_ABREAST.at(apart.dot(forward).abs() - LEARNED_ABREAST * (1.0 - stride.rule_weight));
        target.position += outward * push * stride.leg * abreast;
        target
    }
}

impl Foot {
    fn strain(&self, target: &FootTarget, leg: f32) -> f32 {
        let distance = (target.position - self.print).with_y(0.0).length() / leg;
        distance + YAW_STRAIN * wrapped(target.yaw - self.print_yaw).abs()
    }

    /// Returns whether it has just landed. With `must_land` it does so as soon as its step is over.
    fn advance(&mut self, target: &FootTarget, must_land: bool, dt: f32) -> bool {
        let before = self.shown.position;
        self.stance_seconds += dt;
        let offset = (target.position - self.print).with_y(0.0);
        self.mean_offset = self.mean_offset.lerp(offset, approach(dt, LEAN_SECONDS));
        self.shown = Footing {
            position: self.print + self.settling.follow(Vec3::ZERO, self.settling_rate, dt),
            yaw: self.print_yaw,
            pitch: target.pitch * SHOWS_PITCH.at(target.pitch.abs()),
            ..Footing::default()
        };
        let Some(step) = &mut self.step else { return false };

        step.time += dt;
        let progress = smoothstep(0.0, step.duration, step.time);
        let arch = (PI * (step.time / step.duration).min(1.0)).sin().powi(2);
        self.turned += wrapped(target.yaw - self.print_yaw - self.turned);
        self.shown.yaw += self.turned * progress;
        self.shown.position = self.shown.position.lerp(target.position, progress);
        self.shown.position.y += (step.height - self.shown.position.y).max(0.0) * arch;

        let is_due = target.contact > LAND_CONTACT || must_land || step.time > LONGEST_STEP;
        let lands = dt > 0.0 && step.time >= step.duration && is_due;
        if lands {
            self.land((self.shown.position - before) / dt.max(LEAST_SECONDS));
        }
        lands
    }

    /// Makes its print where it can brake to a stop.
    fn land(&mut self, velocity: Vec3) {
        let position = self.shown.position;
        let seconds = velocity.length() / BRAKING + (position.y.max(0.0) / BRAKING).sqrt();
        let settling_rate = seconds.recip().min(MAX_SETTLING_RATE);
        let print = (position + velocity / settling_rate).with_y(0.0);
        *self = Self {
            print,
            print_yaw: wrapped(self.shown.yaw),
            settling: Spring { value: position - print, velocity },
            settling_rate,
            shown: self.shown,
            ..Self::default()
        };
    }
}
