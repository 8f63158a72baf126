//! One avatar's spring bones over time: a fixed time step, detection of teleports, and sleeping.
//!
//! VRM's step depends on the frame rate, so it is always taken at 60 Hz, with the skeleton interpolated between frames.
//! What is shown is a blend of the last step and a preview of the next, which is smooth at any frame rate and has no
//! lag. Everything is relative to the avatar's root, which keeps precision far from the origin.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::collision::Obstacle;
use super::grab::Pull;
use super::plan::{ORIGIN_SLOT, SpringPlan};
use super::step::{SpringStep, StepKind, TailState, transform_tails};
use super::swings::Swings;
use crate::math::simd::prefetch_value;
use crate::math::{MIN_LENGTH, Matrix, Transform};
use crate::skeleton::Frames;

const STEP_SECONDS: f32 = 1.0 / 60.0;
/// A frame that ends within this fraction of a step's end counts as ending on it.
const STEP_MARGIN: f32 = 0.001;
/// A longer frame is not simulated in full. The springs resume from their last swings, with no velocity.
const MAX_FRAME_SECONDS: f32 = 0.11;
/// The most frames by which a lookahead step extrapolates the skeleton.
const MAX_LOOKAHEAD_FRAMES: f32 = 3.0;

/// The most that something can change in one frame and count as motion. More is a jump, such as a cut, a teleport or a
/// snap turn, after which the springs resume as they do after a long frame.
struct JumpThreshold {
    base: f32,
    per_second: f32,
}

impl JumpThreshold {
    fn for_frame(&self, dt: f32) -> f32 {
        self.base + self.per_second * dt
    }
}

/// How far an anchor may move relative to the root, in the model's metres, and rotate, in radians.
const ANCHOR_TRANSLATION_JUMP: JumpThreshold = JumpThreshold { base: 0.25, per_second: 18.0 };
const ANCHOR_ROTATION_JUMP: JumpThreshold = JumpThreshold { base: 0.25, per_second: 20.0 };
/// How far the root may be from where its last velocity would have taken it, in the model's metres and in radians.
const ROOT_TRANSLATION_JUMP: JumpThreshold = JumpThreshold { base: 0.1, per_second: 4.0 };
const ROOT_ROTATION_JUMP: JumpThreshold = JumpThreshold { base: 0.12, per_second: 2.5 };

/// A step is still if no tail moves further than this, in the model's metres.
const STILL_TRAVEL: f32 = 2e-6;
/// The springs have settled after this many consecutive still steps.
const SETTLED_STEPS: u32 = 30;
/// How many items at the start of each list are prefetched. Past those, the processor fetches ahead by itself.
const PREFETCHED_ITEMS: usize = 4;

/// What acts on springs in one frame.
pub(crate) struct SpringEnvironment<'a> {
    /// The avatar's root, in the world.
    pub root: Transform,
    /// The wind, in the world's axes. It has the units of a joint's gravity, and is added to it.
    pub wind: Vec3,
    /// Obstacles that can move while the avatar's inputs stay the same, relative to the root: other avatars' hands and
    /// the host's colliders. The springs do not settle while one is near.
    pub external_obstacles: &'a [Obstacle],
    /// Obstacles that move only with the avatar's inputs, relative to the root: its hands and the floor.
    pub attached_obstacles: &'a [Obstacle],
    pub pulls: &'a [Pull],
    /// The seconds since the last update.
    pub dt: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum RunState {
    /// The next update starts from rest.
    Stopped,
    /// The swings are frozen, and the next update resumes from them.
    Held,
    Running,
}

/// One avatar's springs between frames.
#[derive(Debug)]
pub(crate) struct SpringState {
    run_state: RunState,
    /// The time since the last committed step, as a fraction of a step.
    phase: f32,
    /// The number of consecutive still steps.
    still_steps: u32,
    /// The corners of a box around the tails after the last committed step.
    bounds: [Vec3A; 2],
    /// The root in the world at the last update.
    root: Transform,
    /// How fast the world moved past the root in the last update, in the model's metres a second.
    root_velocity: Vec3A,
    /// How fast the world rotated about the root in the last update, as an axis times radians a second.
    root_angular_velocity: Vec3A,
    /// The factor by which the model was enlarged at the last update.
    scale: f32,
    /// An entry for each of the plan's rows.
    tails: Vec<TailState>,
    /// The matrices of the origin and then the anchors, in the last frame and in this one.
    last_anchors: Vec<Matrix>,
    anchors: Vec<Matrix>,
    /// Scratch space for a step.
    slots: Vec<Matrix>,
    colliders: Vec<Obstacle>,
}

impl SpringState {
    pub fn new(plan: &SpringPlan) -> Self {
        let matrices = |count: usize| vec![Matrix::IDENTITY; if plan.is_empty() { 0 } else { count }];
        Self {
            run_state: RunState::Stopped,
            phase: 0.0,
            still_steps: 0,
            bounds: [Vec3A::ZERO; 2],
            root: Transform::IDENTITY,
            root_velocity: Vec3A::ZERO,
            root_angular_velocity: Vec3A::ZERO,
            scale: 1.0,
            tails: vec![TailState::default(); plan.rows.len()],
            last_anchors: matrices(1 + plan.anchors.len()),
            anchors: matrices(1 + plan.anchors.len()),
            slots: matrices(plan.slot_count),
            colliders: Vec::with_capacity(plan.colliders.len()),
        }
    }

    /// Makes the next update start from rest.
    pub fn stop(&mut self) {
        self.run_state = RunState::Stopped;
    }

    /// Freezes the swings until the next update.
    pub fn hold(&mut self, root: &Transform) {
        self.root = *root;
        if self.run_state == RunState::Running {
            self.run_state = RunState::Held;
        }
    }

    /// Whether an update would change nothing, so long as the pose, the root and the wind stay the same and nothing
    /// touches the springs.
    pub fn is_settled(&self) -> bool {
        self.run_state != RunState::Running || self.still_steps >= SETTLED_STEPS
    }

    /// Replaces an update while the springs are settled, advancing only the phase of the steps.
    pub fn advance_asleep(&mut self, dt: f32) {
        self.phase = (self.phase + dt / STEP_SECONDS + STEP_MARGIN).fract() - STEP_MARGIN;
    }

    /// Wakes the springs if any of these obstacles may touch them.
    pub fn wake_if_near(&mut self, visitors: impl Iterator<Item = Obstacle>) {
        if self.is_near(visitors) {
            self.wake();
        }
    }

    fn is_near(&self, mut visitors: impl Iterator<Item = Obstacle>) -> bool {
        visitors.any(|visitor| visitor.is_near(self.bounds.map(Vec3::from)))
    }

    /// Prefetches the memory that an update reads.
    pub fn prefetch(&self) {
        prefetch_value(&self.tails[..self.tails.len().min(PREFETCHED_ITEMS)]);
        for matrices in [&self.last_anchors, &self.anchors, &self.slots] {
            prefetch_value(&matrices[..matrices.len().min(PREFETCHED_ITEMS)]);
        }
    }

    /// Follows a move of the world's origin, which must not count as motion.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.root.translate(offset);
    }

    /// Follows the avatar's vehicle from one pose to another. The springs do not feel that motion, as if in a cabin.
    pub fn move_with_vehicle(&mut self, [from, to]: &[Transform; 2]) {
        if from != to {
            self.root = to.compose(&self.root.relative_to(from));
        }
    }

    /// Copies the swings of the last update into `swings`, or empties it if the springs are stopped.
    pub fn copy_swings_to(&self, swings: &mut Swings) {
        swings.copy_from(if self.run_state == RunState::Stopped { &[] } else { &self.tails });
    }

    /// Advances the springs by one frame. `pose` must be up to date, except for the bones that swing.
    pub fn update(&mut self, plan: &SpringPlan, pose: &Frames<'_>, environment: &SpringEnvironment<'_>) {
        for (anchor, &bone) in self.anchors[1..].iter_mut().zip(&plan.anchors) {
            *anchor = pose.matrix(bone);
        }
        let previous_state = std::mem::replace(&mut self.run_state, RunState::Running);
        let scale_change = pose.scale / self.scale;
        let root_change = environment.root.change_since(&self.root);
        self.scale = pose.scale;
        self.root = environment.root;

        let dt = environment.dt;
        let has_jumped = self.track_root_motion(&root_change, dt) || self.anchor_has_jumped(scale_change, dt);
        let mut steps = dt / STEP_SECONDS;
        if previous_state == RunState::Stopped {
            self.tails.fill(TailState::default());
        }
        if previous_state != RunState::Running || has_jumped || dt > MAX_FRAME_SECONDS {
            self.last_anchors.copy_from_slice(&self.anchors);
            self.step(StepKind::Resume, 1.0, plan, pose, environment);
            steps = steps.min(1.0);
        } else if root_change != Affine3A::IDENTITY || scale_change != 1.0 {
            // Convert what is kept from the last frame to the new root's frame.
            let change = root_change * Affine3A::from_scale(Vec3::splat(scale_change));
            for anchor in &mut self.last_anchors {
                *anchor = Matrix::from(change) * *anchor;
            }
            transform_tails(plan, &change, &mut self.tails);
        }

        self.phase += steps;
        while self.phase > 1.0 - STEP_MARGIN {
            self.phase = (self.phase - 1.0).max(0.0);
            let frames_ago = (self.phase / steps.max(MIN_LENGTH)).min(1.0);
            self.step(StepKind::Committed, 1.0 - frames_ago, plan, pose, environment);
        }
        if self.phase > STEP_MARGIN && steps > 0.0 {
            let lookahead_frames = ((1.0 - self.phase) / steps).min(MAX_LOOKAHEAD_FRAMES);
            self.step(StepKind::Lookahead(self.phase), 1.0 + lookahead_frames, plan, pose, environment);
        }
        if steps > 0.0 {
            self.last_anchors.copy_from_slice(&self.anchors);
        }
    }

    /// Wakes the springs: they must be still for [`SETTLED_STEPS`] again before they count as settled.
    pub fn wake(&mut self) {
        self.still_steps = 0;
    }

    /// Records the root's velocities from its `change` over `dt` seconds, and returns whether that change is a jump.
    fn track_root_motion(&mut self, change: &Affine3A, dt: f32) -> bool {
        let translation = change.translation / self.scale;
        let is_rotated = change.matrix3 != glam::Mat3A::IDENTITY;
        let rotation = if is_rotated { Quat::from_mat3a(&change.matrix3).to_scaled_axis().into() } else { Vec3A::ZERO };
        let has_jumped = translation.distance(self.root_velocity * dt) > ROOT_TRANSLATION_JUMP.for_frame(dt)
            || rotation.distance(self.root_angular_velocity * dt) > ROOT_ROTATION_JUMP.for_frame(dt);
        if dt > MIN_LENGTH {
            self.root_velocity = translation / dt;
            self.root_angular_velocity = rotation / dt;
        }
        has_jumped
    }

    fn anchor_has_jumped(&self, scale_change: f32, dt: f32) -> bool {
        let max_distance = ANCHOR_TRANSLATION_JUMP.for_frame(dt);
        let max_angle = ANCHOR_ROTATION_JUMP.for_frame(dt);
        // The distance that an axis's tip moves, over the axis's length, stands in for the angle.
        let axis_has_jumped = |last: Vec3A, now: Vec3A| {
            (last * scale_change).distance_squared(now) > max_angle * max_angle * now.length_squared()
        };
        // The first entry is the origin, which is not an anchor.
        self.last_anchors.iter().zip(&self.anchors).skip(1).any(|(last, now)| {
            let (last, now) = (last.affine(), now.affine());
            (last.translation * scale_change).distance(now.translation) > max_distance * self.scale
                || axis_has_jumped(last.x_axis, now.x_axis)
                || axis_has_jumped(last.z_axis, now.z_axis)
        })
    }

    /// Takes one step, with the anchors interpolated at `t`: 0 is the last frame, 1 is this one, and more extrapolates.
    fn step(
        &mut self,
        kind: StepKind,
        t: f32,
        plan: &SpringPlan,
        pose: &Frames<'_>,
        environment: &SpringEnvironment<'_>,
    ) {
        let anchors = self.anchors.iter().zip(&self.last_anchors);
        for (slot, (now, last)) in self.slots[ORIGIN_SLOT as usize..].iter_mut().zip(anchors) {
            *slot = now.lerp(last, 1.0 - t);
        }
        // A collider on a swinging bone uses that bone's matrix from the previous step.
        self.colliders.clear();
        self.colliders.extend(plan.colliders.iter().map(|collider| {
            let matrix = self.slots[collider.slot as usize].affine();
            Obstacle::new(&matrix, collider.offset.into(), &collider.shape, self.scale)
        }));
        let world_to_root = environment.root.quat().inverse();
        let step = SpringStep {
            kind,
            locals: pose.locals,
            colliders: &self.colliders,
            obstacles: [environment.external_obstacles, environment.attached_obstacles],
            pulls: environment.pulls,
            world_to_root: Affine3A::from_quat(world_to_root),
            wind: world_to_root * environment.wind,
            scale: self.scale,
            seconds: STEP_SECONDS,
        };
        let summary = step.run(plan, &mut self.slots, &mut self.tails);
        if kind == StepKind::Committed {
            self.bounds = summary.bounds;
            let is_still = summary.travel_squared <= (STILL_TRAVEL * self.scale).powi(2)
                && !self.is_near(environment.external_obstacles.iter().copied());
            self.still_steps = if is_still { self.still_steps.saturating_add(1) } else { 0 };
        }
    }
}
