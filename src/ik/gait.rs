//! Untracked feet: planted until there is reason to step.

use std::f32::consts::PI;

use glam::{Affine3A, FloatExt, Quat, Vec3};

use super::posture::FootWish;
use crate::math::{Spring, smoothstep, wrapped, yaw};
use crate::skeleton::Side;

// A strain is how far a foot is from its wish, in legs. Speeds are in legs a second.

/// The strain of a radian of yaw.
const YAW_STRAIN: f32 = 0.15;
/// The strains at which a foot steps: on the move and at rest under the learned model, and under the rule.
const MOVING_STRAIN: f32 = 0.07;
const IDLE_STRAIN: f32 = 0.12;
const RULED_STRAIN: f32 = 0.16;
/// The strains at which a foot makes the other come down, and at which a runner's goes without waiting for that.
const WAITING_STRAIN: f32 = 0.22;
const OVERSTRETCHED: f32 = 0.7;
/// Below the first, one foot must always be down. Above the second, both may be up.
const WALKING_SPEED: f32 = 1.2;
const RUNNING_SPEED: f32 = 1.4;
/// The contacts below which a foot lifts, and above which it lands once its step is over.
const LIFT_CONTACT: f32 = 0.37;
const LAND_CONTACT: f32 = 0.25;
/// The least seconds of a step: one that the model expects, one that it does not, the rule's, and one on the spot.
const EXPECTED_STEP: f32 = 0.16;
const NEEDED_STEP: f32 = 0.25;
const RULED_STEP: f32 = 0.36;
const IDLE_STEP: f32 = 0.32;
const LONGEST_STEP: f32 = 0.8;
const LEAST_STANCE: f32 = 0.06;
/// How far ahead of the body the rule puts a foot down, and the least gap between feet that are abreast, in legs.
const MAX_LEAD: f32 = 0.33;
const LEAST_GAP: f32 = 0.08;
/// The hardest that a landing foot slows, in metres a second squared, and the stiffest that it settles.
const BRAKING: f32 = 100.0;
const MAX_SETTLING_RATE: f32 = 80.0;

/// A foot over the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Footing {
    /// As [`FootWish::place`].
    pub place: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    /// How fast the body goes, in legs a second up to 2.
    pub haste: f32,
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
    /// Where it stands, or last stood, and its yaw there.
    print: Vec3,
    print_yaw: f32,
    /// From the print to the foot. It dies away after a landing.
    settling: Spring<Vec3>,
    settling_rate: f32,
    /// The turn since the print, counted on past half a turn.
    turned: f32,
    step: Option<Step>,
    /// Seconds since it landed.
    stood: f32,
    now: Footing,
}

/// What the feet are asked to do.
pub(super) struct Stride {
    pub wishes: [FootWish; 2],
    /// Of the body over the ground.
    pub velocity: Vec3,
    /// How far the wishes come from the rule, which knows nothing of steps.
    pub unrehearsed: f32,
    pub crouch: f32,
    pub leg: f32,
    pub dt: f32,
}

impl Stride {
    fn speed(&self) -> f32 {
        self.velocity.length() / self.leg
    }

    /// A factor on times. Shorter legs swing faster, as pendulums do.
    fn pace(&self) -> f32 {
        (self.leg / 0.95).sqrt().clamp(0.6, 1.3)
    }

    /// The step that a planted foot begins now, if any.
    fn step(&self, wish: &FootWish, strain: f32, other: Option<Step>) -> Option<Step> {
        let (speed, idle) = (self.speed(), smoothstep(0.35, 0.1, self.speed()));
        let may_fly = speed > RUNNING_SPEED && other.is_none_or(|other| other.time > 0.35 * other.duration);
        let is_expected = wish.contact < LIFT_CONTACT && strain > 0.03 && (other.is_none() || may_fly);
        let tolerance =
            MOVING_STRAIN.lerp(IDLE_STRAIN, idle).lerp(RULED_STRAIN, self.unrehearsed) * (1.0 + 2.0 * self.crouch);
        let is_needed = match other {
            None => strain > tolerance.min(OVERSTRETCHED),
            Some(_) => strain > if may_fly { OVERSTRETCHED } else { 1.0 },
        };
        (is_expected || is_needed).then(|| {
            let usual = if is_expected { EXPECTED_STEP } else { NEEDED_STEP.lerp(RULED_STEP, self.unrehearsed) };
            // A long way takes longer, or the foot would be flung.
            let far = 0.4 * strain.min(1.2).sqrt() * (1.0 - self.unrehearsed);
            let height = 0.025 + 0.05 * strain.min(1.0) + 0.04 * speed.min(4.0) * self.unrehearsed;
            Step { time: 0.0, duration: usual.max(far).max(IDLE_STEP * idle) * self.pace(), height: height * self.leg }
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Gait {
    feet: [Foot; 2],
}

impl Gait {
    /// Sets a foot down at once.
    pub fn plant(&mut self, side: Side, place: Vec3, yaw: f32) {
        let (print, now) = (place.with_y(0.0), Footing { place, yaw, ..Footing::default() });
        self.feet[side as usize] = Foot {
            print,
            print_yaw: yaw,
            settling: Spring::at(place - print),
            settling_rate: 20.0,
            stood: 1.0,
            now,
            ..Foot::default()
        };
    }

    /// Keeps the feet where they are in the world while the play space moves.
    pub fn shift(&mut self, change: &Affine3A) {
        let turn = yaw(change.transform_vector3(Vec3::Z));
        for foot in &mut self.feet {
            foot.print = change.transform_point3(foot.print).with_y(0.0);
            foot.now.place = change.transform_point3(foot.now.place).with_y(foot.now.place.y);
            foot.print_yaw = wrapped(foot.print_yaw + turn);
        }
    }

    /// How far both feet are behind where they wish to be.
    pub fn behind(&self, wishes: &[FootWish; 2]) -> f32 {
        let gap = |side: usize| {
            (wishes[side].place - self.feet[side].now.place).dot(Quat::from_rotation_y(wishes[side].yaw) * Vec3::Z)
        };
        gap(0).min(gap(1))
    }

    /// Each foot, and whether it has just landed.
    pub fn update(&mut self, stride: &Stride) -> [(Footing, bool); 2] {
        let lead = (stride.velocity * 0.5 * RULED_STEP * stride.pace()).clamp_length_max(MAX_LEAD * stride.leg);
        let wishes = Side::BOTH.map(|side| self.uncrossed(side, stride, lead * stride.unrehearsed));
        let strains = [0, 1].map(|side| {
            let (foot, wish) = (&self.feet[side], &wishes[side]);
            (wish.place - foot.print).with_y(0.0).length() / stride.leg
                + YAW_STRAIN * wrapped(wish.yaw - foot.print_yaw).abs()
        });
        let first = usize::from(strains[1] > strains[0]);
        for side in [first, 1 - first] {
            if self.feet[side].step.is_none() && self.feet[side].stood >= LEAST_STANCE && stride.dt > 0.0 {
                self.feet[side].step = stride.step(&wishes[side], strains[side], self.feet[1 - side].step);
            }
        }
        [0, 1].map(|side| {
            let own_time = self.feet[side].step.map_or(0.0, |own| own.time);
            let other_must_go =
                self.feet[1 - side].step.map_or(strains[1 - side] > WAITING_STRAIN, |other| other.time < own_time);
            // The rule's foot makes for where the body will be when it lands, and so arrives at rest.
            let left = self.feet[side].step.map_or(0.0, |own| own.duration - own.time - stride.dt);
            let wish =
                FootWish { place: wishes[side].place + stride.velocity * left * stride.unrehearsed, ..wishes[side] };
            let landed = self.feet[side].advance(&wish, other_must_go && stride.speed() < WALKING_SPEED, stride.dt);
            (Footing { haste: stride.speed().min(2.0), ..self.feet[side].now }, landed)
        })
    }

    /// A foot's wish, kept to its own side of the other foot.
    fn uncrossed(&self, side: Side, stride: &Stride, lead: Vec3) -> FootWish {
        let (mut wish, other) = (stride.wishes[side as usize], &self.feet[1 - side as usize]);
        wish.place += lead;
        let facing = wish.yaw + 0.5 * wrapped(stride.wishes[1 - side as usize].yaw - wish.yaw);
        let (sin, cos) = facing.sin_cos();
        let (outward, apart) = (Vec3::new(cos, 0.0, -sin) * side.sign(), wish.place - other.now.place);
        // One foot may go in front of the other, as in a turn.
        let abreast = smoothstep(0.5, 0.2, (apart.x * sin + apart.z * cos).abs() / stride.leg);
        // The push sets in gently, since the other foot may be swinging past.
        let overlap = LEAST_GAP - apart.dot(outward) / stride.leg;
        let onset = (overlap + LEAST_GAP).clamp(0.0, 2.0 * LEAST_GAP).powi(2) / (4.0 * LEAST_GAP);
        wish.place += outward * onset.max(overlap).min(MAX_LEAD) * stride.leg * abreast;
        wish
    }
}

impl Foot {
    /// Returns whether it has just landed.
    fn advance(&mut self, wish: &FootWish, is_needed: bool, dt: f32) -> bool {
        let (before, settling) = (self.now.place, self.settling.follow(Vec3::ZERO, self.settling_rate, dt));
        self.stood += dt;
        self.now = Footing {
            place: self.print + settling,
            yaw: self.print_yaw,
            pitch: wish.pitch * smoothstep(0.03, 0.2, wish.pitch.abs()),
            haste: 0.0,
        };
        let Some(step) = &mut self.step else { return false };

        step.time += dt;
        let (along, arch) =
            (smoothstep(0.0, step.duration, step.time), (PI * (step.time / step.duration).min(1.0)).sin().powi(2));
        self.turned += wrapped(wish.yaw - self.print_yaw - self.turned);
        self.now.yaw += self.turned * along;
        self.now.place = self.now.place.lerp(wish.place, along);
        self.now.place.y += (step.height - self.now.place.y).max(0.0) * arch;

        let lands = dt > 0.0
            && step.time >= step.duration
            && (wish.contact > LAND_CONTACT || is_needed || step.time > LONGEST_STEP);
        if lands {
            let velocity = (self.now.place - before) / dt.max(1e-3);
            let effort = velocity.length() / BRAKING + (self.now.place.y.max(0.0) / BRAKING).sqrt();
            let settling_rate = effort.recip().min(MAX_SETTLING_RATE);
            let print = (self.now.place + velocity / settling_rate).with_y(0.0);
            let settling = Spring { value: self.now.place - print, velocity };
            *self = Self {
                print,
                print_yaw: wrapped(self.now.yaw),
                settling,
                settling_rate,
                now: self.now,
                ..Self::default()
            };
        }
        lands
    }
}
