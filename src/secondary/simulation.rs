//! One avatar's spring bones over time.
//!
//! VRM's step depends on the frame rate, so it is always taken at 60 Hz, with the skeleton interpolated between frames.
//! What is shown lies between the last step and a trial of the next: smooth at any rate, and never late.
//! All is relative to the avatar's root, which keeps precision far from the origin.

use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::collision::Obstacle;
use super::grab::Pull;
use super::plan::{ORIGIN_SLOT, SpringPlan};
use super::step::{Step, StepKind, Tails, carry_tails};
use super::swings::Swings;
use crate::math::simd::prefetch_all;
use crate::math::{Matrix, TINY, Transform};
use crate::skeleton::Frames;

const STEP: f32 = 1.0 / 60.0;
/// Steps within which a frame counts as ending on a step.
const STEP_MARGIN: f32 = 0.001;
/// After a longer frame, springs carry on from how they hung.
const MAX_SECONDS: f32 = 0.11;
/// So they do if a bone that holds them goes further from the root than the first of these plus the second for each
/// second: in metres of the model, and in radians.
const MAX_TRAVEL: [f32; 2] = [0.25, 18.0];
const MAX_TURN: [f32; 2] = [0.25, 20.0];
/// And if the root ends up this far from where its last speed would have taken it: a teleport, or a snap turn.
const ROOT_SURPRISE: [[f32; 2]; 2] = [[0.1, 4.0], [0.12, 2.5]];
/// The most frames by which a trial step looks ahead.
const MAX_FORESIGHT: f32 = 3.0;
/// Springs have settled once no tail has moved so many of the model's metres in any of so many steps.
const SETTLED_TRAVEL: f32 = 2e-6;
const SETTLED_STEPS: u32 = 30;
/// Past so many items of a list, the processor fetches ahead by itself.
const PREFETCHED_ROWS: usize = 4;

/// What acts on springs in one frame.
pub(crate) struct SpringEnvironment<'a> {
    /// In the world.
    pub root: Transform,
    /// In the world. It acts as gravity's direction times its power does.
    pub wind: Vec3,
    /// Relative to the root: what may come and go while the avatar's inputs stay the same, and what may not.
    pub visitors: &'a [Obstacle],
    pub fixtures: &'a [Obstacle],
    pub pulls: &'a [Pull],
    pub dt: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// The next update starts from rest.
    Stopped,
    /// The swings are kept, and the next update carries on from them.
    Held,
    Running,
}

#[derive(Debug)]
pub(crate) struct SpringState {
    mode: Mode,
    /// Steps since the last whole one.
    phase: f32,
    /// How many steps in a row have moved nothing, and a box around the tails as of the last.
    still_steps: u32,
    bounds: [Vec3A; 2],
    /// As of the last update: the root, its travel and turn in a second, and the avatar's scale.
    root: Transform,
    root_speeds: [Vec3A; 2],
    scale: f32,
    /// For each row.
    tails: Vec<Tails>,
    /// The origin and the anchors, as of the last frame and of this one.
    last_anchors: Vec<Matrix>,
    anchors: Vec<Matrix>,
    /// Room for a step.
    slots: Vec<Matrix>,
    colliders: Vec<Obstacle>,
}

impl SpringState {
    pub fn new(plan: &SpringPlan) -> Self {
        let matrices = |count: usize| vec![Matrix::IDENTITY; if plan.is_empty() { 0 } else { count }];
        Self {
            mode: Mode::Stopped,
            phase: 0.0,
            still_steps: 0,
            bounds: [Vec3A::ZERO; 2],
            root: Transform::IDENTITY,
            root_speeds: [Vec3A::ZERO; 2],
            scale: 1.0,
            tails: vec![Tails::default(); plan.rows.len()],
            last_anchors: matrices(1 + plan.anchors.len()),
            anchors: matrices(1 + plan.anchors.len()),
            slots: matrices(plan.slot_count),
            colliders: Vec::with_capacity(plan.colliders.len()),
        }
    }

    /// Makes the next update start from rest.
    pub fn stop(&mut self) {
        self.mode = Mode::Stopped;
    }

    /// Keeps the swings as they are, until an update carries on from there.
    pub fn hold(&mut self, root: &Transform) {
        self.root = *root;
        if self.mode == Mode::Running {
            self.mode = Mode::Held;
        }
    }

    /// Whether an update would change nothing, while the pose, the root and the wind stay and no hand touches it.
    pub fn is_settled(&self) -> bool {
        self.mode != Mode::Running || self.still_steps >= SETTLED_STEPS
    }

    /// Takes the place of an update while it is settled.
    pub fn rest(&mut self, dt: f32) {
        self.phase = (self.phase + dt / STEP + STEP_MARGIN).fract() - STEP_MARGIN;
    }

    pub fn stir_if_near(&mut self, visitors: impl Iterator<Item = Obstacle>) {
        if self.is_near(visitors) {
            self.stir();
        }
    }

    fn is_near(&self, mut visitors: impl Iterator<Item = Obstacle>) -> bool {
        visitors.any(|visitor| visitor.is_near(self.bounds.map(Vec3::from)))
    }

    /// Asks for the memory that an update reads.
    pub fn prefetch(&self) {
        prefetch_all(&self.tails[..self.tails.len().min(PREFETCHED_ROWS)]);
        for matrices in [&self.last_anchors, &self.anchors, &self.slots] {
            prefetch_all(&matrices[..matrices.len().min(PREFETCHED_ROWS)]);
        }
    }

    /// The world's origin has moved, which is no motion.
    pub fn shift_origin(&mut self, offset: Vec3) {
        self.root.shift(offset);
    }

    /// The avatar's vehicle has moved from one pose to another. Springs do not feel that, as they would not in a cabin.
    pub fn carry(&mut self, [from, to]: &[Transform; 2]) {
        if from != to {
            self.root = to.compose(&self.root.relative_to(from));
        }
    }

    /// Gives the swings as of the last update.
    pub fn show(&self, swings: &mut Swings) {
        swings.copy_from(if self.mode == Mode::Stopped { &[] } else { &self.tails });
    }

    /// Lets a frame's time pass. The pose's frames are up to date, but for those of the bones that swing.
    pub fn update(&mut self, plan: &SpringPlan, pose: &Frames<'_>, around: &SpringEnvironment<'_>) {
        for (anchor, &bone) in self.anchors[1..].iter_mut().zip(&plan.anchors) {
            *anchor = pose.matrix(bone);
        }
        let mode = std::mem::replace(&mut self.mode, Mode::Running);
        let growth = pose.scale / std::mem::replace(&mut self.scale, pose.scale);
        let root_change = around.root.change_since(&std::mem::replace(&mut self.root, around.root));
        let has_jumped = self.root_has_jumped(&root_change, around.dt) || self.anchor_has_jumped(growth, around.dt);
        let mut steps = around.dt / STEP;
        if mode == Mode::Stopped {
            self.tails.fill(Tails::default());
        }
        if mode != Mode::Running || has_jumped || around.dt > MAX_SECONDS {
            self.last_anchors.copy_from_slice(&self.anchors);
            self.step(StepKind::Resume, 1.0, plan, pose, around);
            steps = steps.min(1.0);
        } else if root_change != Affine3A::IDENTITY || growth != 1.0 {
            let change = root_change * Affine3A::from_scale(Vec3::splat(growth));
            for anchor in &mut self.last_anchors {
                *anchor = Matrix::from(change) * *anchor;
            }
            carry_tails(plan, &change, &mut self.tails);
        }

        self.phase += steps;
        while self.phase > 1.0 - STEP_MARGIN {
            self.phase = (self.phase - 1.0).max(0.0);
            self.step(StepKind::Whole, 1.0 - (self.phase / steps.max(TINY)).min(1.0), plan, pose, around);
        }
        if self.phase > STEP_MARGIN && steps > 0.0 {
            let foresight = ((1.0 - self.phase) / steps).min(MAX_FORESIGHT);
            self.step(StepKind::Trial(self.phase), 1.0 + foresight, plan, pose, around);
        }
        if steps > 0.0 {
            self.last_anchors.copy_from_slice(&self.anchors);
        }
    }

    /// Makes it take its steps again before it counts as settled.
    pub fn stir(&mut self) {
        self.still_steps = 0;
    }

    fn root_has_jumped(&mut self, change: &Affine3A, dt: f32) -> bool {
        let is_turned = change.matrix3 != glam::Mat3A::IDENTITY;
        let turn = if is_turned { Quat::from_mat3a(&change.matrix3).to_scaled_axis() } else { Vec3::ZERO };
        let change = [change.translation / self.scale, turn.into()];
        let is_surprise = |part: usize| {
            let [least, rate] = ROOT_SURPRISE[part];
            change[part].distance(self.root_speeds[part] * dt) > least + rate * dt
        };
        let has_jumped = is_surprise(0) || is_surprise(1);
        if dt > TINY {
            self.root_speeds = change.map(|change| change / dt);
        }
        has_jumped
    }

    fn anchor_has_jumped(&self, growth: f32, dt: f32) -> bool {
        let [travel, turn] = [MAX_TRAVEL, MAX_TURN].map(|[least, rate]| least + rate * dt);
        self.last_anchors.iter().zip(&self.anchors).skip(1).any(|(last, now)| {
            let (last, now) = (last.affine(), now.affine());
            let has_turned =
                |last: Vec3A, now: Vec3A| (last * growth).distance_squared(now) > turn * turn * now.length_squared();
            (last.translation * growth).distance(now.translation) > travel * self.scale
                || has_turned(last.x_axis, now.x_axis)
                || has_turned(last.z_axis, now.z_axis)
        })
    }

    /// `t` is where the step lies from the last frame, at 0, to this one, at 1, and beyond.
    fn step(&mut self, kind: StepKind, t: f32, plan: &SpringPlan, pose: &Frames<'_>, around: &SpringEnvironment<'_>) {
        let anchors = self.anchors.iter().zip(&self.last_anchors);
        for (slot, (now, last)) in self.slots[ORIGIN_SLOT as usize..].iter_mut().zip(anchors) {
            *slot = now.lerp(last, 1.0 - t);
        }
        // A collider on a bone that swings is a step behind.
        self.colliders.clear();
        self.colliders.extend(plan.colliders.iter().map(|collider| {
            Obstacle::new(
                &self.slots[collider.slot as usize].affine(),
                collider.offset.into(),
                &collider.shape,
                self.scale,
            )
        }));
        let inward = around.root.quat().inverse();
        let step = Step {
            kind,
            locals: pose.locals,
            colliders: &self.colliders,
            obstacles: [around.visitors, around.fixtures],
            pulls: around.pulls,
            inward: Affine3A::from_quat(inward),
            wind: inward * around.wind,
            scale: self.scale,
            seconds: STEP,
        };
        let activity = step.run(plan, &mut self.slots, &mut self.tails);
        if kind == StepKind::Whole {
            self.bounds = activity.bounds;
            let is_still = activity.travel_squared <= (SETTLED_TRAVEL * self.scale).powi(2)
                && !self.is_near(around.visitors.iter().copied());
            self.still_steps = if is_still { self.still_steps.saturating_add(1) } else { 0 };
        }
    }
}
