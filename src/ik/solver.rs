//! The body solver: a head and any other trackers, frame after frame.
//!
//! ```text
//! fade lost trackers -> posture (rule, corrected by the learned model) -> steps -> torso -> arms, legs
//! ```
//!
//! A frame has three calls, so that the learned model can run for many bodies at once: [`BodySolver::observe`],
//! [`BodySolver::infer`] and [`BodySolver::solve`].

use glam::{Affine3A, Quat, Vec3};

use super::body::Body;
use super::fade::Trackers;
use super::gait::{Footing, Gait, Stride};
use super::learned::{Learned, run_queued_ticks};
use super::limb::Flex;
use super::mix::Base;
use super::rule::Rule;
use super::trust::{Situation, Trust};
use super::{JointConstraint, TrackerRole, TrackingFrame};
use crate::math::{Spring, ahead, approach, yaw};
use crate::skeleton::{Build, HumanBone, HumanPose, HumanRotations, Humanoid, Side};

/// After a longer frame, or a longer move of the head in legs, the body starts afresh.
const MAX_SECONDS: f32 = 0.5;
const MAX_JUMP: f32 = 0.5;
/// The fastest that a head goes on its own legs, in legs a second.
const MAX_SPEED: f32 = 15.0;
/// Seconds over which the body's velocity is averaged.
const VELOCITY_SECONDS: f32 = 0.12;
/// The stiffness with which a foot follows a change of ground.
const GROUND_RATE: f32 = 35.0;
/// A tracked foot is in the air above the first of these heights, in legs, and lands below the second.
const LIFT_HEIGHTS: [f32; 2] = [0.045, 0.02];

/// Which end of the spine stays on its tracker when the avatar's torso cannot span both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SpineLock {
    /// The hips give way, so the view never leaves the head.
    #[default]
    Head,
    /// The head gives way.
    Hips,
    /// The spine bends further, or stretches.
    Both,
}

/// How an avatar's body follows its trackers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyConfig {
    /// It matters only while the hips are tracked.
    pub lock: SpineLock,
    /// Whether the learned model corrects the posture. It does by default. Without it, rules alone decide.
    pub learned: bool,
    /// How far the trunk and head follow their trackers and not the animation, from 0 to 1. These are all 1 by default.
    pub trunk_weight: f32,
    /// The same for the left and the right arm. An arm with no tracker follows the animation anyway.
    pub arm_weights: [f32; 2],
    /// The same for each leg. At 0 the animation's feet are set down under the tracked body.
    pub leg_weights: [f32; 2],
}

impl Default for BodyConfig {
    fn default() -> Self {
        Self { lock: SpineLock::Head, learned: true, trunk_weight: 1.0, arm_weights: [1.0; 2], leg_weights: [1.0; 2] }
    }
}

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
    fn height_at(&self, place: Vec3) -> f32 {
        self.point[1] - (place - Vec3::from(self.point)).with_y(0.0).dot(self.normal.into()) / self.normal[1]
    }
}

/// The ground as a foot has followed it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Slope {
    pub height: f32,
    pub normal: Vec3,
    climb: f32,
    /// The height that it was last given, and how far the root has risen since.
    goal: f32,
    sunk: f32,
}

/// One frame's inputs, in the model's space and size.
pub(crate) struct BodyInput<'a> {
    pub humanoid: &'a Humanoid,
    pub config: BodyConfig,
    pub constraints: &'a [(HumanBone, JointConstraint)],
    pub ground: [Ground; 2],
    /// Whether the pose that it is given is an animation, and not just the T-pose.
    pub is_animated: bool,
    pub dt: f32,
}

impl BodyInput<'_> {
    /// The seconds that the solver advances by.
    fn step(&self, is_first: bool) -> f32 {
        if is_first { 0.0 } else { self.dt.min(MAX_SECONDS) }
    }
}

/// How the user has moved in one frame, in the model's space and size.
pub(crate) struct Observation<'a> {
    /// Joints' poses, all usable.
    pub tracking: &'a TrackingFrame,
    /// Takes a point of the world from the last frame's play space to this one's, if the root has walked.
    pub walked: Option<Affine3A>,
}

/// What the solver's parts share during a frame.
pub(super) struct Scene<'a> {
    pub humanoid: &'a Humanoid,
    pub build: &'a Build,
    pub trackers: &'a Trackers,
    pub config: BodyConfig,
    pub constraints: &'a [(HumanBone, JointConstraint)],
    /// The ground's height under the body.
    pub floor: f32,
    pub is_first: bool,
    pub dt: f32,
}

impl<'a> Scene<'a> {
    fn new(input: &BodyInput<'a>, trackers: &'a Trackers, floor: f32, is_first: bool) -> Self {
        let BodyInput { humanoid, config, constraints, .. } = *input;
        Self {
            humanoid,
            build: &humanoid.build,
            trackers,
            config,
            constraints,
            floor,
            is_first,
            dt: input.step(is_first),
        }
    }

    pub fn head_turn(&self) -> Quat {
        self.trackers[TrackerRole::Head].rotation.or(self.trackers[TrackerRole::Hips].rotation).unwrap_or_default()
    }
}

/// Where a foot has just come down.
pub(crate) type Landings = [Option<Vec3>; 2];

/// All that a body carries from frame to frame.
#[derive(Clone, Debug)]
pub(crate) struct BodySolver {
    /// Of the frame that was last observed.
    is_first: bool,
    is_head_lost: bool,
    trackers: Trackers,
    rule: Rule,
    learned: Option<Learned>,
    gait: Gait,
    slopes: [Slope; 2],
    floor: Spring<f32>,
    /// Of the head within the play space, and of the play space over the ground.
    velocities: [Vec3; 2],
    /// Where the head was when time last passed.
    last_head: Vec3,
    trust: Trust,
    chord: Option<f32>,
    arms: [Flex; 2],
    legs: [Flex; 2],
    airborne: [bool; 2],
}

impl BodySolver {
    fn new(head: Vec3, tracking: &TrackingFrame, ground: &[Ground; 2]) -> Self {
        Self {
            is_first: true,
            is_head_lost: false,
            trackers: Trackers::new(tracking),
            rule: Rule::default(),
            learned: None,
            gait: Gait::default(),
            slopes: Default::default(),
            floor: Spring::at(0.5 * (ground[0].height_at(head) + ground[1].height_at(head))),
            velocities: Default::default(),
            last_head: head,
            trust: Trust::default(),
            chord: None,
            arms: Default::default(),
            legs: Default::default(),
            airborne: [false; 2],
        }
    }

    /// Takes in a frame's trackers. A solver is made when the head is first seen, and afresh when it jumps.
    pub fn observe(solver: &mut Option<Self>, input: &BodyInput<'_>, seen: &Observation<'_>) {
        let head = seen.tracking.get(TrackerRole::Head).map(|head| head.point());
        let start = head.filter(|&head| solver.as_ref().is_none_or(|solver| solver.has_jumped(head, input, seen)));
        if let Some(head) = start {
            *solver = Some(Self::new(head, seen.tracking, &input.ground));
        }
        let Some(solver) = solver else { return };
        solver.is_first = start.is_some();
        solver.is_head_lost = head.is_none();
        let dt = input.step(solver.is_first);
        solver.trackers.update(seen.tracking, dt);
        solver.follow_motion(seen.walked, dt);
        if input.config.learned {
            let scene = Scene::new(input, &solver.trackers, solver.floor.value, solver.is_first);
            solver.learned.get_or_insert_with(|| Learned::new(&scene)).observe(&scene);
        } else {
            solver.learned = None;
        }
    }

    /// Runs the learned model for up to eight bodies that have been observed.
    pub fn infer<'a>(solvers: impl Iterator<Item = &'a mut Self>) {
        run_queued_ticks(solvers.filter_map(|solver| solver.learned.as_mut()));
    }

    pub fn facing(&self) -> f32 {
        self.rule.facing
    }

    /// As [`Trackers::hand_over`].
    pub fn hand_over(&mut self, role: TrackerRole) {
        self.trackers.hand_over(role);
    }

    fn has_jumped(&self, head: Vec3, input: &BodyInput<'_>, seen: &Observation<'_>) -> bool {
        let known = self.trackers[TrackerRole::Head];
        let most = input.humanoid.build.leg * (MAX_JUMP + MAX_SPEED * input.dt);
        let walked = seen.walked.map_or(0.0, |walked| walked.transform_point3(head).distance(head));
        input.dt > MAX_SECONDS || walked > 5.0 * most || (known.is_live && known.position.distance(head) > most)
    }

    /// Poses trunk and limbs for the frame that was observed with the same input.
    pub fn solve(&mut self, input: &BodyInput<'_>, pose: &mut HumanPose) -> Landings {
        let Self { trackers, rule, learned, gait, slopes, velocities, .. } = self;
        let scene = Scene::new(input, trackers, self.floor.value, self.is_first);
        let Scene { humanoid, build, trackers, config, is_first, dt, .. } = scene;

        let velocity = velocities[0] + velocities[1];
        let mut posture = rule.update(&scene, velocity);
        let on_floor = rule.on_floor();
        let mut feet_trust = 0.0;
        if let Some(learned) = learned {
            let estimate = learned.posture(&scene);
            let [speed, gliding] = [velocity, velocities[1]].map(|velocity| velocity.length() / build.leg);
            let situation = Situation {
                speed,
                gliding,
                on_floor: on_floor[0] + on_floor[1],
                crouch: rule.crouch,
                is_head_lost: self.is_head_lost,
                feet_behind: gait.behind(&estimate.feet) / build.leg,
            };
            let trust = self.trust.update(&estimate, &situation, dt);
            posture.blend(&estimate, trust.0, trust.1);
            feet_trust = trust.1;
        }

        for side in Side::BOTH {
            let (foot, wish) = (trackers[TrackerRole::foot(side)], posture.feet[side as usize]);
            if foot.is_live {
                gait.plant(side, foot.position.with_y(0.0), foot.rotation.map_or(wish.yaw, |turn| yaw(ahead(turn))));
            } else if is_first {
                gait.plant(side, wish.place, wish.yaw);
            }
        }
        let stride = Stride {
            wishes: posture.feet,
            velocity,
            unrehearsed: 1.0 - feet_trust,
            crouch: rule.crouch,
            leg: build.leg,
            dt,
        };
        let footings = gait.update(&stride);
        for ((slope, ground), (footing, _)) in slopes.iter_mut().zip(&input.ground).zip(&footings) {
            slope.follow(ground, footing, is_first, dt);
        }

        let mut body = Body {
            scene: &scene,
            posture: &posture,
            hips: Vec3::ZERO,
            stretch: Vec3::ZERO,
            turns: HumanRotations::IDENTITY,
        };
        body.solve_torso(&mut self.chord);
        let is_mixed = input.is_animated
            || [config.trunk_weight]
                .iter()
                .chain(&config.arm_weights)
                .chain(&config.leg_weights)
                .any(|&weight| weight != 1.0);
        let base = is_mixed.then(|| Base::new(pose, rule.facing, input.is_animated));
        base.iter().for_each(|base| body.mix_trunk(base));
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            pose.free_hands[index] = body.solve_arm(side, &mut self.arms[index]);
            let animated = base.as_ref().map(|base| body.animated_foot(base, side, slopes[index].height));
            body.solve_leg(side, &footings[index].0, &slopes[index], on_floor, animated, &mut self.legs[index]);
            base.iter().for_each(|base| body.mix_limbs(base, side));
        }
        body.write(pose);

        Side::BOTH.map(|side| {
            let (index, bone) = (side as usize, side.leg()[2]);
            let (tracker, ground) = (trackers[TrackerRole::foot(side)], slopes[index].height);
            let ball = build.balls[index];
            let lift = tracker.position.y + ((body.turns[bone] * ball).y - ball.y).min(0.0)
                - (humanoid.positions[bone].y - build.sole)
                - ground;
            let was_airborne = self.airborne[index];
            self.airborne[index] = tracker.is_live && lift > LIFT_HEIGHTS[usize::from(was_airborne)] * build.leg;
            let landed = if tracker.is_live {
                was_airborne && !self.airborne[index]
            } else {
                footings[index].1 && tracker.weight < 0.5
            };
            (landed && config.leg_weights[index] > 0.5 && body.has(&[bone]) && on_floor[0] + on_floor[1] < 0.5)
                .then(|| body.position(bone).with_y(ground))
        })
    }

    /// Keeps what is on the ground where it is, and measures how fast the body goes.
    fn follow_motion(&mut self, root_change: Option<Affine3A>, dt: f32) {
        let head = self.trackers[TrackerRole::Head].position;
        let mut walked = Vec3::ZERO;
        if let Some(change) = root_change.filter(|_| !self.is_first) {
            walked = head - change.transform_point3(head);
            self.gait.shift(&change);
            self.slopes.iter_mut().for_each(|slope| slope.sunk = walked.y);
        }
        if dt > 0.0 {
            for (velocity, moved) in self.velocities.iter_mut().zip([head - self.last_head, walked]) {
                *velocity = velocity.lerp(moved.with_y(0.0) / dt.max(1e-4), approach(dt, VELOCITY_SECONDS));
            }
            self.last_head = head;
            self.floor.follow(0.5 * (self.slopes[0].height + self.slopes[1].height), 0.4 * GROUND_RATE, dt);
        }
    }
}

impl Slope {
    fn follow(&mut self, ground: &Ground, footing: &Footing, at_once: bool, dt: f32) {
        let (goal, sunk) = (ground.height_at(footing.place), std::mem::take(&mut self.sunk));
        // A stair stays behind as the root rises. Ground that keeps its height goes with the root, as in a fall.
        let left_behind = (self.goal - goal).clamp(sunk.min(0.0), sunk.max(0.0));
        let mut height = Spring { value: self.height - left_behind, velocity: self.climb };
        self.goal = goal;
        self.height = if at_once { goal } else { height.follow(goal, GROUND_RATE, dt) };
        self.climb = height.velocity;
        self.normal =
            self.normal.lerp(ground.normal.into(), if at_once { 1.0 } else { approach(dt, 2.0 / GROUND_RATE) });
    }
}
