//! VRM's spring step, a Verlet integration of each bone's tail, for eight chains at once.
//!
//! A tail keeps some of its velocity, and stiffness, gravity and wind move it. It is then put back at the bone's length
//! from the head, which is the bone's origin, and colliders, grabs and limits correct it in that order. The bone's
//! swing is the shortest arc from its animated direction to the tail.

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::collision::Obstacle;
use super::grab::Pull;
use super::plan::{Row, SpringPlan};
use crate::math::lanes::{LANES, LaneSet, Lanes, Matrixx8, Quatx8, Vec3x8, each_lane};
use crate::math::simd::Level;
use crate::math::{Matrix, Transform, shortest_arc};

/// If the cosine between a tail and its resting direction is within this of -1, the SIMD formula for the arc between
/// them is imprecise.
const OPPOSITE_TOLERANCE: f32 = 1e-3;

/// The state of one row's tails. Positions are in the frame of the spring's centre, or of the root if it has none.
#[derive(Clone, Copy, Debug)]
pub(super) struct TailState {
    /// The positions after the last step, and after the step before it. Their difference is the velocity.
    current: Lanes<3>,
    previous: Lanes<3>,
    /// Each bone's rotation away from its animated pose after the last step, in the bone's frame.
    swing: Lanes<4>,
    /// The swing to draw, which lies between `swing` and that of a lookahead step.
    pub shown: Lanes<4>,
}

impl Default for TailState {
    fn default() -> Self {
        let origin = Lanes::splat([0.0; 3]);
        let identity = Lanes::splat(Quat::IDENTITY.into());
        Self { current: origin, previous: origin, swing: identity, shown: identity }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepKind {
    /// Integrates nothing. Puts the tails where the last swings point them, with no velocity.
    Resume,
    /// An ordinary step, whose result is kept.
    Committed,
    /// A preview of the next step. It changes only the shown swings, which it blends in with this weight.
    Lookahead(f32),
}

/// The inputs to one step. Positions and directions are relative to the root.
pub(super) struct SpringStep<'a> {
    pub kind: StepKind,
    /// Each bone's animated transform relative to its parent. `None` while every bone that swings is at rest.
    pub locals: Option<&'a [Transform]>,
    /// The model's colliders as of this step, in the order of [`SpringPlan::colliders`].
    pub colliders: &'a [Obstacle],
    /// Colliders from outside the model, such as hands and the floor, which push every tail.
    pub obstacles: [&'a [Obstacle]; 2],
    pub pulls: &'a [Pull],
    /// The rotation from the world's axes to the root's.
    pub world_to_root: Affine3A,
    pub wind: Vec3,
    /// The factor by which the model is enlarged.
    pub scale: f32,
    /// The length of the step.
    pub seconds: f32,
}

/// How far the tails moved in a committed step, and where they are.
#[derive(Clone, Copy, Debug)]
pub(super) struct StepSummary {
    /// The square of the furthest distance that a tail moved.
    pub travel_squared: f32,
    /// The lowest and highest corners of a box around the tails' spheres.
    pub bounds: [Vec3A; 2],
}

impl SpringStep<'_> {
    /// Steps every chain. The caller has put the anchors' matrices in `slots`, and this writes the rows' slots.
    pub fn run(&self, plan: &SpringPlan, slots: &mut [Matrix], tails: &mut [TailState]) -> StepSummary {
        dispatch!(Level::new(), simd => self.run_in_lanes(simd, plan, slots, tails))
    }

    #[inline(always)]
    fn run_in_lanes<S: Simd>(
        &self,
        simd: S,
        plan: &SpringPlan,
        slots: &mut [Matrix],
        tails: &mut [TailState],
    ) -> StepSummary {
        let mut summary = SummaryLanes {
            travel_squared: f32x8::splat(simd, 0.0),
            low: Vec3x8::splat(simd, Vec3::INFINITY),
            high: Vec3x8::splat(simd, Vec3::NEG_INFINITY),
        };
        for bundle in &plan.bundles {
            let mut center = None;
            if !bundle.centered.is_empty() {
                let matrix = Matrixx8::gather_from(simd, slots, &bundle.center_slots);
                center = Some(CenterFrames { to_root: matrix, from_root: matrix.inverse() });
            }
            let mut matrix = Matrixx8::gather_from(simd, slots, &bundle.parent_slots);
            for index in bundle.rows.clone() {
                let row = &plan.rows[index];
                let tails = &mut tails[index];
                matrix = matrix * row_locals(simd, row, self.locals);
                let swing = if self.kind == StepKind::Resume {
                    resume(simd, row, &matrix, center.as_ref(), tails)
                } else {
                    self.integrate(simd, (row, index), &matrix, center.as_ref(), tails, &mut summary)
                };
                matrix = matrix.mul_linear(swing.to_axes(f32x8::splat(simd, 1.0)));
                if let Some(first_slot) = row.first_slot {
                    slots[first_slot as usize..][..LANES].copy_from_slice(&matrix.scatter(simd));
                }
            }
        }
        StepSummary {
            travel_squared: summary.travel_squared.reduce_max(),
            bounds: [summary.low.reduce_min(), summary.high.reduce_max()],
        }
    }

    /// Moves the tails of the row at `index`, and returns their swings. `matrix` holds the bones without their swings.
    #[inline(always)]
    fn integrate<S: Simd>(
        &self,
        simd: S,
        (row, index): (&Row, usize),
        matrix: &Matrixx8<S>,
        center: Option<&CenterFrames<S>>,
        tails: &mut TailState,
        summary: &mut SummaryLanes<S>,
    ) -> Quatx8<S> {
        let current = Vec3x8::load(simd, &tails.current);
        let previous = Vec3x8::load(simd, &tails.previous);
        let head = matrix.translation;
        let rest_offset = matrix.transform_vector(Vec3x8::load(simd, &row.tail));
        let length = rest_offset.length();
        let gravity = Matrixx8::splat(simd, &self.world_to_root).transform_vector(Vec3x8::load(simd, &row.gravity));
        let force = rest_offset.mul_add(row.stiffness.load(simd, 0) / length, gravity + Vec3x8::splat(simd, self.wind));
        let mut after_inertia = (current - previous).mul_add(row.inertia.load(simd, 0), current);
        if let Some(center) = center {
            after_inertia = center.to_root.transform_point(after_inertia);
        }
        let after_forces = force.mul_add(f32x8::splat(simd, self.seconds * self.scale), after_inertia);
        let mut tail = MovingTails {
            head,
            length,
            position: constrain_length(head, after_forces, length),
            radius: row.radius.load(simd, 0) * self.scale,
        };

        let joints = row.joints.mask(simd);
        for &(collider, lanes) in row.colliders.iter() {
            tail.collide(simd, &self.colliders[collider as usize], lanes.mask(simd));
        }
        for obstacles in self.obstacles {
            for obstacle in obstacles {
                tail.collide(simd, obstacle, joints);
            }
        }
        if !self.pulls.is_empty() {
            let pulled = apply_pulls(self.pulls, index, &head.store(), tail.position.store());
            tail.position = Vec3x8::load(simd, &pulled);
        }

        if !row.limits.is_empty() {
            let directions = matrix.inverse().transform_vector(tail.position - head).store();
            let allowed = matrix.transform_vector(Vec3x8::load(simd, &apply_limits(row, directions)));
            tail.position = constrain_length(head, head + allowed, length);
        }

        let next = to_center(center, tail.position);
        // A bone or a centre that is scaled to zero gives a tail that is not finite. Such a tail restarts from rest.
        let is_valid = (next.x + next.y + next.z).abs().simd_lt(f32::INFINITY) & joints;
        let direction = matrix.inverse().transform_vector(tail.position - head);
        let swing = shortest_arcs(simd, Vec3x8::load(simd, &row.axis), direction, is_valid);
        if let StepKind::Lookahead(weight) = self.kind {
            tails.shown = Quatx8::load(simd, &tails.swing).nlerp(swing, f32x8::splat(simd, weight)).store();
            return swing;
        }
        let restart = to_center(center, head + rest_offset);
        tails.previous = Vec3x8::select(is_valid, current, restart).store();
        tails.current = Vec3x8::select(is_valid, next, restart).store();
        tails.swing = swing.store();
        tails.shown = tails.swing;
        summary.include(is_valid, next - current, &tail);
        swing
    }
}

/// Moves the tails of one row as the grabs require.
#[cold]
#[inline(never)]
fn apply_pulls(pulls: &[Pull], row: usize, heads: &Lanes<3>, mut tails: Lanes<3>) -> Lanes<3> {
    for pull in pulls.iter().filter(|pull| pull.row == row) {
        tails.set(pull.lane, pull.apply(heads.get(pull.lane).into(), tails.get(pull.lane).into()).into());
    }
    tails
}

/// Clamps the tails' directions to their limits. Each direction is in its bone's frame before the swing.
#[cold]
fn apply_limits(row: &Row, mut directions: Lanes<3>) -> Lanes<3> {
    for &(lane, frame, shape) in &row.limits {
        let direction = frame.inverse() * Vec3::from(directions.get(lane)).normalize_or(Vec3::Y);
        directions.set(lane, (frame * shape.clamp(direction)).into());
    }
    directions
}

/// The matrices between the frames of a bundle's centres and the root's.
struct CenterFrames<S: Simd> {
    to_root: Matrixx8<S>,
    from_root: Matrixx8<S>,
}

/// Converts points from the root's frame to the frame in which tails are stored.
#[inline(always)]
fn to_center<S: Simd>(center: Option<&CenterFrames<S>>, point: Vec3x8<S>) -> Vec3x8<S> {
    match center {
        Some(center) => center.from_root.transform_point(point),
        None => point,
    }
}

/// A row's tails during a step, relative to the root.
struct MovingTails<S: Simd> {
    head: Vec3x8<S>,
    length: f32x8<S>,
    position: Vec3x8<S>,
    radius: f32x8<S>,
}

impl<S: Simd> MovingTails<S> {
    #[inline(always)]
    fn collide(&mut self, simd: S, obstacle: &Obstacle, lanes: mask32x8<S>) {
        if let Some((touching, push)) = obstacle.push(simd, self.position, self.radius, lanes) {
            self.position =
                Vec3x8::select(touching, constrain_length(self.head, self.position + push, self.length), self.position);
        }
    }
}

/// A [`StepSummary`] for each lane, accumulated over the rows.
struct SummaryLanes<S: Simd> {
    travel_squared: f32x8<S>,
    low: Vec3x8<S>,
    high: Vec3x8<S>,
}

impl<S: Simd> SummaryLanes<S> {
    #[inline(always)]
    fn include(&mut self, lanes: mask32x8<S>, travel: Vec3x8<S>, tail: &MovingTails<S>) {
        let radius = Vec3x8 { x: tail.radius, y: tail.radius, z: tail.radius };
        self.travel_squared = lanes.select(self.travel_squared.max(travel.dot(travel)), self.travel_squared);
        self.low = Vec3x8::select(lanes, self.low.min(tail.position - radius), self.low);
        self.high = Vec3x8::select(lanes, self.high.max(tail.position + radius), self.high);
    }
}

/// The point at `length` from `head` toward `point`.
#[inline(always)]
fn constrain_length<S: Simd>(head: Vec3x8<S>, point: Vec3x8<S>, length: f32x8<S>) -> Vec3x8<S> {
    let offset = point - head;
    offset.mul_add(length / offset.length(), head)
}

/// Does [`StepKind::Resume`] for one row, and returns its swings.
#[inline(always)]
fn resume<S: Simd>(
    simd: S,
    row: &Row,
    matrix: &Matrixx8<S>,
    center: Option<&CenterFrames<S>>,
    tails: &mut TailState,
) -> Quatx8<S> {
    let swing = Quatx8::load(simd, &tails.swing);
    tails.current = to_center(center, matrix.transform_point(swing.rotate(Vec3x8::load(simd, &row.tail)))).store();
    tails.previous = tails.current;
    swing
}

/// The shortest arcs from unit vectors to directions of any length. Lanes that are not in `lanes` get the identity.
#[inline(always)]
fn shortest_arcs<S: Simd>(simd: S, from: Vec3x8<S>, to: Vec3x8<S>, lanes: mask32x8<S>) -> Quatx8<S> {
    let length = to.length();
    let unnormalized = Quatx8 { xyz: from.cross(to), w: length + from.dot(to) };
    let swing = Quatx8::select(lanes, unnormalized.normalize(), Quatx8::identity(simd));
    let opposite_lanes = LaneSet::from_mask(lanes & !unnormalized.w.simd_gt(length * OPPOSITE_TOLERANCE));
    if opposite_lanes.is_empty() {
        swing
    } else {
        Quatx8::load(simd, &scalar_arcs(swing.store(), from.store(), to.store(), opposite_lanes))
    }
}

/// Recomputes the arcs in `lanes` with the scalar code, which handles opposite vectors.
#[cold]
#[inline(never)]
fn scalar_arcs(mut swings: Lanes<4>, from: Lanes<3>, to: Lanes<3>, lanes: LaneSet) -> Lanes<4> {
    for lane in lanes.lanes() {
        swings.set(lane, shortest_arc(from.get(lane).into(), to.get(lane).into()).into());
    }
    swings
}

/// A row's bones relative to their parents, before they swing.
#[inline(always)]
pub(super) fn row_locals<S: Simd>(simd: S, row: &Row, locals: Option<&[Transform]>) -> Matrixx8<S> {
    match locals {
        Some(locals) => Matrixx8::gather_transforms(simd, each_lane(|lane| &locals[row.bones[lane] as usize])),
        None => Matrixx8::load(simd, &row.rest),
    }
}

/// Applies a change of coordinates to the tails that have no centre.
pub(super) fn transform_tails(plan: &SpringPlan, change: &Affine3A, tails: &mut [TailState]) {
    dispatch!(Level::new(), simd => for bundle in &plan.bundles {
        let change = Matrixx8::splat(simd, change);
        let centered = bundle.centered.mask(simd);
        for TailState { current, previous, .. } in &mut tails[bundle.rows.clone()] {
            for stored in [current, previous] {
                let points = Vec3x8::load(simd, stored);
                *stored = Vec3x8::select(centered, points, change.transform_point(points)).store();
            }
        }
    });
}
