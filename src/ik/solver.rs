//! The body solver, which poses a humanoid from a head tracker and any others, frame after frame.
//!
//! No step iterates over the whole body. First a *posture* fills in what the trackers leave open, such as the trunk's
//! lean. Then each part is solved once, from the hips outward, so that the geometry meets the trackers.
//!
//! ```text
//! drop idle hands -> fade lost trackers -> posture (rule, corrected by the learned model) -> footsteps
//!     -> torso -> floor -> legs -> arms -> mix with the animation
//! ```
//!
//! A frame has three calls, so that the learned model can run for many bodies at once: [`BodySolver::observe`],
//! [`BodySolver::infer`] and [`BodySolver::solve`].

use glam::{Affine3A, Quat, Vec3};

use super::arm::{ArmState, solve_arm};
use super::body::SolverBody;
use super::context::{BodyInput, MAX_FRAME_SECONDS, SolveContext};
use super::fade::FadedTrackers;
use super::floor::TrunkLift;
use super::gait::{FootPlacement, Gait, GaitInput};
use super::ground::{GROUND_SPRING_RATE, Ground, SmoothedGround};
use super::idle::IdleHand;
use super::landing::detect_landing;
use super::learned::{LearnedPosture, run_queued_ticks};
use super::leg::{LegGoal, LegState, solve_leg};
use super::mix::AnimatedPose;
use super::obstacles::Obstacles;
use super::overhang::{Overhang, head_heading};
use super::posture::Posture;
use super::rule::PostureRule;
use super::seat::SeatedPose;
use super::torso::{lean_head_by, solve_torso};
use super::tracking::{IkTarget, TrackerRole, TrackingFrame};
use super::trust::{ModelTrust, TrustInput};
use crate::math::{DampedSpring, Ramp, heading_vector, smoothing_weight, yaw};
use crate::skeleton::{HumanPose, Side};

/// The distance in leg lengths that the head may move in a frame of no duration. Further is a recentring or a teleport,
/// so the solver restarts.
const MAX_HEAD_JUMP: f32 = 0.5;
/// The leg lengths per second that are added to that limit, so that fast motion in a long frame is not taken for a
/// jump.
const MAX_HEAD_SPEED: f32 = 15.0;
/// The root may move this many times as far as the head before the solver restarts, since stick locomotion can outrun a
/// person.
const ROOT_JUMP_FACTOR: f32 = 5.0;
/// The time constant in seconds of the body's velocity, which is noisy from one frame to the next.
const VELOCITY_SECONDS: f32 = 0.12;
/// The shortest frame, in seconds, that a distance is divided by. It keeps velocities finite.
const MIN_FRAME_SECONDS: f32 = 1e-4;
/// The spring rate with which the floor under the whole body follows the ground under the feet. It is slower than a
/// foot's, so that one stair does not jolt the trunk.
const FLOOR_SPRING_RATE: f32 = 0.4 * GROUND_SPRING_RATE;
/// How firmly a seat holds the hips, by the seat's weight. Once the body is nearly down, the hips stay and the head
/// gives way.
const SEAT_HOLDS_HIPS: Ramp = Ramp(0.5, 1.0);

/// How the user has moved in one frame, in the model's space and size.
pub(crate) struct Observation<'a> {
    /// The tracked joints' poses, all of which are finite.
    pub tracking: &'a TrackingFrame,
    /// Takes a point of the world from the last frame's play space to this one's, if the root has walked.
    pub root_change: Option<Affine3A>,
}

/// For the left and the right foot, the model-space point where it has landed in this frame, if it has.
pub(crate) type Landings = [Option<Vec3>; 2];

/// The body's horizontal velocity in its two parts, smoothed, in model units per second.
#[derive(Clone, Copy, Debug, Default)]
struct BodyVelocity {
    /// The head's velocity within the play space.
    user: Vec3,
    /// The play space's velocity over the ground.
    root: Vec3,
    /// The head's position in the last frame in which time passed.
    last_head: Vec3,
}

/// All the state that a body carries from frame to frame.
#[derive(Clone, Debug)]
pub(crate) struct BodySolver {
    /// Whether the frame that was last observed is this solver's first.
    is_first_frame: bool,
    /// Whether that frame had no head tracker.
    is_head_lost: bool,
    /// The horizontal forward direction that the head's anchor was computed with. See [`Overhang`].
    anchor_heading: Vec3,
    idle_hands: [IdleHand; 2],
    trackers: FadedTrackers,
    velocity: BodyVelocity,
    rule: PostureRule,
    /// `None` while the learned model is switched off.
    learned: Option<LearnedPosture>,
    trust: ModelTrust,
    gait: Gait,
    /// The ground under each foot.
    grounds: [SmoothedGround; 2],
    /// The floor's height under the whole body.
    floor: DampedSpring<f32>,
    /// The smoothed distance from the base of the spine to the head, while the hips are tracked.
    spine_chord: Option<f32>,
    trunk_lift: TrunkLift,
    legs: [LegState; 2],
    arms: [ArmState; 2],
    /// Whether each tracked foot is in the air.
    is_airborne: [bool; 2],
}

impl BodySolver {
    fn new(head: Vec3, tracking: &TrackingFrame, ground: &[Ground; 2]) -> Self {
        Self {
            is_first_frame: true,
            is_head_lost: false,
            anchor_heading: Vec3::Z,
            idle_hands: Default::default(),
            trackers: FadedTrackers::new(tracking),
            velocity: BodyVelocity { last_head: head, ..BodyVelocity::default() },
            rule: PostureRule::default(),
            learned: None,
            trust: ModelTrust::default(),
            gait: Gait::default(),
            grounds: Default::default(),
            floor: DampedSpring::at(ground[0].height_at(head).midpoint(ground[1].height_at(head))),
            spine_chord: None,
            trunk_lift: TrunkLift::default(),
            legs: Default::default(),
            arms: Default::default(),
            is_airborne: [false; 2],
        }
    }

    /// Takes in a frame's trackers. It creates the solver when the head is first seen, and replaces it when the head
    /// jumps.
    pub fn observe(solver: &mut Option<Self>, input: &BodyInput<'_>, observation: &Observation<'_>) {
        let head = observation.tracking.get(TrackerRole::Head);
        if let (Some(running), Some(head)) = (&solver, head)
            && running.has_jumped(head, input, observation)
        {
            *solver = None;
        }
        let is_first_frame = solver.is_none();
        let mut tracking = *observation.tracking;
        if let Some(head) = head {
            // From here on, the head's tracker is the anchor that the body stands under.
            let facing = solver.as_ref().filter(|_| input.config.hold_view).map(Self::facing);
            let heading = facing.map_or(head_heading(&head), |facing| Quat::from_rotation_y(facing) * Vec3::Z);
            let anchor = input.overhang.anchor(head, heading);
            tracking.set(TrackerRole::Head, Some(anchor));
            let solver = solver.get_or_insert_with(|| Self::new(anchor.point(), &tracking, &input.ground));
            solver.anchor_heading = heading;
        }
        let Some(solver) = solver else { return };
        solver.is_first_frame = is_first_frame;
        solver.is_head_lost = head.is_none();
        let dt = input.time_step(is_first_frame);

        // A controller that has been put down counts as lost.
        for (side, idle) in Side::BOTH.into_iter().zip(&mut solver.idle_hands) {
            if input.config.drop_idle_hands && idle.update(input, side, observation.tracking, dt) {
                tracking.set(TrackerRole::hand(side), None);
            }
        }
        solver.trackers.update(&tracking, input.metres_per_unit, dt);
        if let Some(seated) = input.seated {
            solver.sit(seated);
        }
        solver.follow_movement(observation.root_change, dt);
        if input.config.learned {
            let context = SolveContext::new(input, &solver.trackers, solver.floor.value, solver.is_first_frame);
            solver.learned.get_or_insert_with(|| LearnedPosture::new(&context)).observe(&context);
        } else {
            solver.learned = None;
        }
    }

    /// Runs the learned model for up to eight bodies that have been observed.
    pub fn infer<'a>(solvers: impl Iterator<Item = &'a mut Self>) {
        run_queued_ticks(solvers.filter_map(|solver| solver.learned.as_mut()));
    }

    /// Poses the trunk and limbs for the frame that was last observed. `input` must be the one that [`Self::observe`]
    /// had.
    pub fn solve(&mut self, input: &BodyInput<'_>, pose: &mut HumanPose) -> Landings {
        let (posture, feet_trust) = self.estimate_posture(input);
        let placements = self.place_feet(input, &posture, feet_trust);
        let context = SolveContext::new(input, &self.trackers, self.floor.value, self.is_first_frame);
        let on_floor = self.rule.on_floor();
        let is_mixed = input.is_animated || input.config.has_partial_weights();
        let animated = is_mixed.then(|| AnimatedPose::new(pose, self.rule.facing, input.is_animated));

        // The trunk comes first, since the limbs hang from it.
        let mut body = SolverBody::new(&context, &posture);
        solve_torso(&mut body, &mut self.spine_chord);
        if input.config.hold_view && input.overhang != Overhang::default() {
            lean_head_by(&mut body, input.overhang.head_offset(self.anchor_heading, context.head_rotation()));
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

        // The legs come before the arms, which must stay out of the thighs.
        for (index, side) in Side::BOTH.into_iter().enumerate() {
            let ground = &self.grounds[index];
            let animated = animated.as_ref().map(|animated| animated.foot(&body, side, ground.height));
            let goal = LegGoal { placement: &placements[index], ground, on_floor, animated };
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
            let ground_height = self.grounds[index].height;
            detect_landing(&body, side, &placements[index], ground_height, on_floor, &mut self.is_airborne[index])
        });
        if input.seated.is_some() { [None; 2] } else { landings }
    }

    /// The body's yaw within the play space, in radians.
    pub fn facing(&self) -> f32 {
        self.rule.facing
    }

    /// Eases a role over to its next pose, which comes from a different device.
    pub fn hand_over(&mut self, role: TrackerRole) {
        self.trackers.hand_over(role);
    }

    /// Overrides the hips' and the feet's trackers with the seat's poses, and weakens the knees', by the seat's weight.
    fn sit(&mut self, seated: &SeatedPose) {
        self.trackers.override_pose(TrackerRole::Hips, &seated.hips, seated.weight);
        for (side, foot) in Side::BOTH.into_iter().zip(&seated.feet) {
            self.trackers.override_pose(TrackerRole::foot(side), foot, seated.weight);
            self.trackers.weaken(TrackerRole::knee(side), seated.weight);
        }
    }

    /// Whether the head, the root or the time has jumped so far that the solver's state is no longer of use.
    fn has_jumped(&self, head: IkTarget, input: &BodyInput<'_>, observation: &Observation<'_>) -> bool {
        let head = input.overhang.anchor(head, self.anchor_heading).point();
        let last_head = self.trackers[TrackerRole::Head];
        let limit = input.humanoid.proportions.leg_length * (MAX_HEAD_JUMP + MAX_HEAD_SPEED * input.dt);
        let root_distance = observation.root_change.map_or(0.0, |walked| walked.transform_point3(head).distance(head));
        let has_head_jumped = last_head.is_live && last_head.position.distance(head) > limit;
        input.dt > MAX_FRAME_SECONDS || root_distance > ROOT_JUMP_FACTOR * limit || has_head_jumped
    }

    /// Keeps planted feet fixed in the world while the root moves, and updates the body's velocity and the floor's
    /// height.
    fn follow_movement(&mut self, root_change: Option<Affine3A>, dt: f32) {
        let head = self.trackers[TrackerRole::Head].position;
        let mut root_displacement = Vec3::ZERO;
        if let Some(change) = root_change.filter(|_| !self.is_first_frame) {
            root_displacement = head - change.transform_point3(head);
            self.gait.shift(&change);
            for ground in &mut self.grounds {
                ground.root_rise = root_displacement.y;
            }
        }
        if dt > 0.0 {
            let t = smoothing_weight(dt, VELOCITY_SECONDS);
            let horizontal_velocity = |displacement: Vec3| displacement.with_y(0.0) / dt.max(MIN_FRAME_SECONDS);
            self.velocity = BodyVelocity {
                user: self.velocity.user.lerp(horizontal_velocity(head - self.velocity.last_head), t),
                root: self.velocity.root.lerp(horizontal_velocity(root_displacement), t),
                last_head: head,
            };
            self.floor.follow(self.grounds[0].height.midpoint(self.grounds[1].height), FLOOR_SPRING_RATE, dt);
        }
    }

    /// Returns the rule's posture blended toward the learned model's, and that model's weight in the foot targets.
    fn estimate_posture(&mut self, input: &BodyInput<'_>) -> (Posture, f32) {
        let context = SolveContext::new(input, &self.trackers, self.floor.value, self.is_first_frame);
        let velocity = self.velocity.user + self.velocity.root;
        let leg = context.proportions.leg_length;
        let mut posture = self.rule.update(&context, velocity);
        let Some(learned) = &self.learned else { return (posture, 0.0) };

        let estimate = learned.posture(&context);
        let situation = TrustInput {
            speed: velocity.length() / leg,
            root_speed: self.velocity.root.length() / leg,
            on_floor: self.rule.on_floor().total(),
            crouch: self.rule.crouch,
            is_head_lost: self.is_head_lost,
            feet_behind: self.gait.distance_behind(&estimate.feet) / leg,
        };
        let weights = self.trust.update(&estimate, &situation, context.dt);
        posture.blend(&estimate, weights);
        (posture, weights.feet)
    }

    /// Steps the feet toward the posture's targets, and follows the ground under them.
    fn place_feet(&mut self, input: &BodyInput<'_>, posture: &Posture, feet_trust: f32) -> [FootPlacement; 2] {
        let dt = input.time_step(self.is_first_frame);
        for (side, target) in Side::BOTH.into_iter().zip(&posture.feet) {
            let tracker = self.trackers[TrackerRole::foot(side)];
            if tracker.is_live {
                let heading = tracker.rotation.map_or(target.yaw, |rotation| yaw(heading_vector(rotation)));
                self.gait.plant(side, tracker.position.with_y(0.0), heading);
            } else if self.is_first_frame {
                self.gait.plant(side, target.position, target.yaw);
            }
        }
        let placements = self.gait.update(&GaitInput {
            targets: posture.feet,
            head: self.trackers[TrackerRole::Head].position,
            velocity: self.velocity.user + self.velocity.root,
            rule_weight: 1.0 - feet_trust,
            crouch: self.rule.crouch,
            is_steady: input.config.steady_feet,
            leg: input.humanoid.proportions.leg_length,
            metres_per_unit: input.metres_per_unit,
            dt,
        });
        for ((smoothed, ground), placement) in self.grounds.iter_mut().zip(&input.ground).zip(&placements) {
            smoothed.follow(ground, placement.position, self.is_first_frame, dt);
        }
        placements
    }
}
