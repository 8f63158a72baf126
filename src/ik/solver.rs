//! The body solver: a head and any other trackers, frame after frame.
//!
//! ```text
//! drop idle hands -> fade lost trackers -> posture (rule, corrected by the learned model) -> steps
//!     -> torso -> floor -> legs -> arms -> mix with the animation
//! ```
//!
//! A frame has three calls, so that the learned model can run for many bodies at once: [`BodySolver::observe`],
//! [`BodySolver::infer`] and [`BodySolver::solve`].

use glam::{Affine3A, Quat, Vec3};

use super::arm::{ArmState, solve_arm};
use super::body::Body;
use super::fade::Trackers;
use super::floor::TrunkLift;
use super::gait::{Footing, Gait, Stride};
use super::ground::{FootGround, GROUND_RATE, Ground};
use super::idle::IdleHand;
use super::learned::{Learned, run_queued_ticks};
use super::leg::{LegGoal, LegState, solve_leg};
use super::mix::AnimatedPose;
use super::obstacles::Obstacles;
use super::overhang::{Overhang, heading_of};
use super::posture::Posture;
use super::rule::{OnFloor, Rule};
use super::scene::{BodyInput, MAX_SECONDS, Scene};
use super::seat::Seated;
use super::torso::{lean_head_by, solve_torso};
use super::tracking::{IkTarget, TrackerRole, TrackingFrame};
use super::trust::{Situation, Trust};
use crate::math::{Ramp, Spring, ahead, approach, yaw};
use crate::skeleton::{HumanPose, Side};

/// The body starts afresh after the head jumps by so many legs, beyond so many for each second.
const MAX_JUMP: f32 = 0.5;
const MAX_SPEED: f32 = 15.0;
/// The root may walk so many times as far.
const ROOT_JUMP_FACTOR: f32 = 5.0;
/// Seconds over which the body's velocity is averaged.
const VELOCITY_SECONDS: f32 = 0.12;
/// A shorter frame counts as this long, in measuring a velocity.
const LEAST_SECONDS: f32 = 1e-4;
/// The stiffness with which the floor under the whole body follows the ground under the feet.
const FLOOR_RATE: f32 = 0.4 * GROUND_RATE;
/// A tracked foot takes off above the first of these heights, in legs, and lands below the second.
const TAKE_OFF_HEIGHT: f32 = 0.045;
const LANDING_HEIGHT: f32 = 0.02;
/// The weight from which a tracker, the solver or lying on the floor decides whether a foot lands.
const MOSTLY: f32 = 0.5;
/// By the seat's weight. Once the body is nearly down, the hips stay and the head gives way.
const SEAT_HOLDS_HIPS: Ramp = Ramp(0.5, 1.0);

/// How the user has moved in one frame, in the model's space and size.
pub(crate) struct Observation<'a> {
    /// Joints' poses, all usable.
    pub tracking: &'a TrackingFrame,
    /// Takes a point of the world from the last frame's play space to this one's, if the root has walked.
    pub walked: Option<Affine3A>,
}

/// Where a foot has just come down.
pub(crate) type Landings = [Option<Vec3>; 2];

/// Level velocities, smoothed.
#[derive(Clone, Copy, Debug, Default)]
struct Travel {
    /// Of the head within the play space.
    user: Vec3,
    /// Of the play space over the ground.
    root: Vec3,
    /// Where the head was when time last passed.
    last_head: Vec3,
}

/// All that a body carries from frame to frame.
#[derive(Clone, Debug)]
pub(crate) struct BodySolver {
    /// Of the frame that was last observed.
    is_first: bool,
    is_head_lost: bool,
    /// The level way that the head's anchor was made for.
    anchor_heading: Vec3,
    idle_hands: [IdleHand; 2],
    trackers: Trackers,
    travel: Travel,
    rule: Rule,
    learned: Option<Learned>,
    trust: Trust,
    gait: Gait,
    grounds: [FootGround; 2],
    floor: Spring<f32>,
    /// The last distance from the foot of the spine to the head, while the hips are tracked.
    spine_chord: Option<f32>,
    trunk_lift: TrunkLift,
    legs: [LegState; 2],
    arms: [ArmState; 2],
    /// Whether each tracked foot is in the air.
    airborne: [bool; 2],
}

impl BodySolver {
    fn new(head: Vec3, tracking: &TrackingFrame, ground: &[Ground; 2]) -> Self {
        Self {
            is_first: true,
            is_head_lost: false,
            anchor_heading: Vec3::Z,
            idle_hands: Default::default(),
            trackers: Trackers::new(tracking),
            travel: Travel { last_head: head, ..Travel::default() },
            rule: Rule::default(),
            learned: None,
            trust: Trust::default(),
            gait: Gait::default(),
            grounds: Default::default(),
            floor: Spring::at(ground[0].height_at(head).midpoint(ground[1].height_at(head))),
            spine_chord: None,
            trunk_lift: TrunkLift::default(),
            legs: Default::default(),
            arms: Default::default(),
            airborne: [false; 2],
        }
    }

    /// Takes in a frame's trackers. A solver is made when the head is first seen, and afresh when it jumps.
    pub fn observe(solver: &mut Option<Self>, input: &BodyInput<'_>, seen: &Observation<'_>) {
        let head = seen.tracking.get(TrackerRole::Head);
        if let (Some(running), Some(head)) = (&solver, head)
            && running.has_jumped(head, input, seen)
        {
            *solver = None;
        }
        let is_first = solver.is_none();
        let mut tracking = *seen.tracking;
        if let Some(head) = head {
            let facing = solver.as_ref().filter(|_| input.config.hold_view).map(Self::facing);
            let heading = facing.map_or(heading_of(&head), |facing| Quat::from_rotation_y(facing) * Vec3::Z);
            let anchor = input.overhang.anchor(head, heading);
            tracking.set(TrackerRole::Head, Some(anchor));
            solver.get_or_insert_with(|| Self::new(anchor.point(), &tracking, &input.ground)).anchor_heading = heading;
        }
        let Some(solver) = solver else { return };
        solver.is_first = is_first;
        solver.is_head_lost = head.is_none();
        let dt = input.step(is_first);

        for (side, idle) in Side::BOTH.into_iter().zip(&mut solver.idle_hands) {
            if input.config.drop_idle_hands && idle.update(input, side, seen.tracking, dt) {
                tracking.set(TrackerRole::hand(side), None);
            }
        }
        solver.trackers.update(&tracking, dt);
        if let Some(seated) = input.seated {
            solver.sit(seated);
        }
        solver.follow_travel(seen.walked, dt);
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

    /// Poses trunk and limbs for the frame that was observed with the same input.
    pub fn solve(&mut self, input: &BodyInput<'_>, pose: &mut HumanPose) -> Landings {
        let (posture, feet_trust) = self.estimate_posture(input);
        let footings = self.place_feet(input, &posture, feet_trust);
        let scene = Scene::new(input, &self.trackers, self.floor.value, self.is_first);
        let on_floor = self.rule.on_floor();
        let is_mixed = input.is_animated || input.config.has_partial_weights();
        let animated = is_mixed.then(|| AnimatedPose::new(pose, self.rule.facing, input.is_animated));

        let mut body = Body::new(&scene, &posture);
        solve_torso(&mut body, &mut self.spine_chord);
        if input.config.hold_view && input.overhang != Overhang::default() {
            lean_head_by(&mut body, input.overhang.head_offset(self.anchor_heading, scene.head_rotation()));
        }
        if input.config.avoid_floor {
            self.trunk_lift.keep_above_floor(&mut body);
        }
        if let Some(animated) = &animated {
            animated.mix_trunk(&mut body);
        }
        if let Some(seated) = input.seated {
            body.hips = body.hips.lerp(seated.hips_under_view, SEAT_HOLDS_HIPS.at(seated.weight));
        }
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let ground = &self.grounds[index];
            let animated = animated.as_ref().map(|animated| animated.foot(&body, side, ground.height));
            let goal = LegGoal { footing: &footings[index], ground, on_floor, animated };
            solve_leg(&mut body, side, &goal, &mut self.legs[index]);
        }
        let obstacles = Obstacles::of(&body);
        for (side, state) in Side::BOTH.into_iter().zip(&mut self.arms) {
            solve_arm(&mut body, side, &obstacles, state);
        }
        if let Some(animated) = &animated {
            animated.mix_limbs(&mut body);
        }
        body.write(pose);

        let landings = Side::BOTH.map(|side| {
            let index = side as usize;
            landing(&body, side, &footings[index], self.grounds[index].height, on_floor, &mut self.airborne[index])
        });
        if input.seated.is_some() { [None; 2] } else { landings }
    }

    /// The body's heading within the play space.
    pub fn facing(&self) -> f32 {
        self.rule.facing
    }

    /// As [`Trackers::hand_over`].
    pub fn hand_over(&mut self, role: TrackerRole) {
        self.trackers.hand_over(role);
    }

    /// The seat takes the place of the trackers below the chest.
    fn sit(&mut self, seated: &Seated) {
        self.trackers.pin(TrackerRole::Hips, &seated.hips, seated.weight);
        for (side, foot) in Side::BOTH.into_iter().zip(&seated.feet) {
            self.trackers.pin(TrackerRole::foot(side), foot, seated.weight);
            self.trackers.loosen(TrackerRole::knee(side), seated.weight);
        }
    }

    fn has_jumped(&self, head: IkTarget, input: &BodyInput<'_>, seen: &Observation<'_>) -> bool {
        let head = input.overhang.anchor(head, self.anchor_heading).point();
        let known = self.trackers[TrackerRole::Head];
        let limit = input.humanoid.build.leg * (MAX_JUMP + MAX_SPEED * input.dt);
        let walked = seen.walked.map_or(0.0, |walked| walked.transform_point3(head).distance(head));
        let has_head_jumped = known.is_live && known.position.distance(head) > limit;
        input.dt > MAX_SECONDS || walked > ROOT_JUMP_FACTOR * limit || has_head_jumped
    }

    /// Keeps what is on the ground where it is, and measures how fast the body goes.
    fn follow_travel(&mut self, root_change: Option<Affine3A>, dt: f32) {
        let head = self.trackers[TrackerRole::Head].position;
        let mut walked = Vec3::ZERO;
        if let Some(change) = root_change.filter(|_| !self.is_first) {
            walked = head - change.transform_point3(head);
            self.gait.shift(&change);
            for ground in &mut self.grounds {
                ground.root_rise = walked.y;
            }
        }
        if dt > 0.0 {
            let t = approach(dt, VELOCITY_SECONDS);
            let velocity = |moved: Vec3| moved.with_y(0.0) / dt.max(LEAST_SECONDS);
            self.travel = Travel {
                user: self.travel.user.lerp(velocity(head - self.travel.last_head), t),
                root: self.travel.root.lerp(velocity(walked), t),
                last_head: head,
            };
            self.floor.follow(self.grounds[0].height.midpoint(self.grounds[1].height), FLOOR_RATE, dt);
        }
    }

    /// The rule's posture as the learned model corrects it, and how far the feet's part comes from that model.
    fn estimate_posture(&mut self, input: &BodyInput<'_>) -> (Posture, f32) {
        let scene = Scene::new(input, &self.trackers, self.floor.value, self.is_first);
        let (velocity, leg) = (self.travel.user + self.travel.root, scene.build.leg);
        let mut posture = self.rule.update(&scene, velocity);
        let Some(learned) = &self.learned else { return (posture, 0.0) };

        let estimate = learned.posture(&scene);
        let situation = Situation {
            speed: velocity.length() / leg,
            root_speed: self.travel.root.length() / leg,
            on_floor: self.rule.on_floor().total(),
            crouch: self.rule.crouch,
            is_head_lost: self.is_head_lost,
            feet_behind: self.gait.behind(&estimate.feet) / leg,
        };
        let weights = self.trust.update(&estimate, &situation, scene.dt);
        posture.blend(&estimate, weights);
        (posture, weights.feet)
    }

    /// Steps the feet toward the posture's targets, and follows the ground under them.
    fn place_feet(&mut self, input: &BodyInput<'_>, posture: &Posture, feet_trust: f32) -> [Footing; 2] {
        let dt = input.step(self.is_first);
        for (side, target) in Side::BOTH.into_iter().zip(&posture.feet) {
            let tracker = self.trackers[TrackerRole::foot(side)];
            if tracker.is_live {
                let heading = tracker.rotation.map_or(target.yaw, |rotation| yaw(ahead(rotation)));
                self.gait.plant(side, tracker.position.with_y(0.0), heading);
            } else if self.is_first {
                self.gait.plant(side, target.position, target.yaw);
            }
        }
        let footings = self.gait.update(&Stride {
            targets: posture.feet,
            head: self.trackers[TrackerRole::Head].position,
            velocity: self.travel.user + self.travel.root,
            rule_weight: 1.0 - feet_trust,
            crouch: self.rule.crouch,
            is_steady: input.config.steady_feet,
            leg: input.humanoid.build.leg,
            dt,
        });
        for ((followed, ground), footing) in self.grounds.iter_mut().zip(&input.ground).zip(&footings) {
            followed.follow(ground, footing.position, self.is_first, dt);
        }
        footings
    }
}

/// Where a foot has come down in this frame, if it has.
fn landing(
    body: &Body<'_>,
    side: Side,
    footing: &Footing,
    ground: f32,
    on_floor: OnFloor,
    is_airborne: &mut bool,
) -> Option<Vec3> {
    let Scene { humanoid, build, trackers, config, .. } = body.scene;
    let (foot, ball, tracker) = (side.leg()[2], build.balls[side as usize], trackers[TrackerRole::foot(side)]);
    // Of the heel or the ball, whichever is lower.
    let toe_drop = ((body.rotations[foot] * ball).y - ball.y).min(0.0);
    let height = tracker.position.y + toe_drop - (humanoid.positions[foot].y - build.sole) - ground;
    let was_airborne = *is_airborne;
    *is_airborne = tracker.is_live && height > build.leg * if was_airborne { LANDING_HEIGHT } else { TAKE_OFF_HEIGHT };

    let has_landed = match tracker.is_live {
        true => was_airborne && !*is_airborne,
        false => footing.has_landed && tracker.weight < MOSTLY,
    };
    let is_walking = config.leg_weights[side as usize] > MOSTLY && on_floor.total() < MOSTLY;
    (has_landed && is_walking && body.has(&[foot])).then(|| body.position(foot).with_y(ground))
}
