//! VRM's spring step, a Verlet integration of each bone's tail, for eight chains at once.

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
use glam::{Affine3A, Quat, Vec3, Vec3A};

use super::collision::Obstacle;
use super::grab::Pull;
use super::plan::{Row, SpringPlan};
use crate::math::lanes::{LANES, LaneSet, Lanes, Matrixx8, Quatx8, Vec3x8, each_lane};
use crate::math::simd::Level;
use crate::math::{Matrix, Transform, arc};

/// A tail whose cosine with its resting direction is within this of -1 has no precise arc.
const NEARLY_OPPOSITE: f32 = 1e-3;

/// A row's tails. Points are in the frame of the spring's centre, or with none, of the root.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tails {
    now: Lanes<3>,
    before: Lanes<3>,
    /// Each bone's rotation away from its animated pose, in its own frame: as of the last step, and as shown.
    swing: Lanes<4>,
    pub shown: Lanes<4>,
}

impl Default for Tails {
    fn default() -> Self {
        let (origin, identity) = (Lanes::splat([0.0; 3]), Lanes::splat(Quat::IDENTITY.into()));
        Self { now: origin, before: origin, swing: identity, shown: identity }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum StepKind {
    /// Puts the tails, at rest, where the last swings have them.
    Resume,
    Whole,
    /// The next step, which is not kept, and is shown with this weight.
    Trial(f32),
}

/// What acts on every tail in one step, relative to the root.
pub(super) struct Step<'a> {
    pub kind: StepKind,
    /// `None` while every bone that swings is at rest.
    pub locals: Option<&'a [Transform]>,
    pub colliders: &'a [Obstacle],
    /// These push every tail.
    pub obstacles: [&'a [Obstacle]; 2],
    pub pulls: &'a [Pull],
    /// Takes the world's directions to the root's.
    pub inward: Affine3A,
    pub wind: Vec3,
    pub scale: f32,
    pub seconds: f32,
}

/// What a step found of all the tails.
#[derive(Clone, Copy, Debug)]
pub(super) struct Activity {
    /// The furthest that one moved, squared.
    pub travel_squared: f32,
    /// The corners of a box around their balls.
    pub bounds: [Vec3A; 2],
}

impl Step<'_> {
    /// `slots` has the anchors as of this step.
    pub fn run(&self, plan: &SpringPlan, slots: &mut [Matrix], tails: &mut [Tails]) -> Activity {
        dispatch!(Level::new(), simd => self.run_in_lanes(simd, plan, slots, tails))
    }

    #[inline(always)]
    fn run_in_lanes<S: Simd>(&self, simd: S, plan: &SpringPlan, slots: &mut [Matrix], tails: &mut [Tails]) -> Activity {
        let mut watch = Watch {
            travel_squared: f32x8::splat(simd, 0.0),
            low: Vec3x8::splat(simd, Vec3::INFINITY),
            high: Vec3x8::splat(simd, Vec3::NEG_INFINITY),
        };
        for bundle in &plan.bundles {
            let mut center = None;
            if !bundle.centered.is_empty() {
                let matrix = Matrixx8::gather_from(simd, slots, &bundle.center_slots);
                center = Some(Center { outward: matrix, inward: matrix.inverse() });
            }
            let mut matrix = Matrixx8::gather_from(simd, slots, &bundle.parent_slots);
            for index in bundle.rows.clone() {
                let (row, tails) = (&plan.rows[index], &mut tails[index]);
                matrix = matrix * row_locals(simd, row, self.locals);
                let swing = if self.kind == StepKind::Resume {
                    resume(simd, row, &matrix, center.as_ref(), tails)
                } else {
                    self.integrate(simd, (row, index), &matrix, center.as_ref(), tails, &mut watch)
                };
                matrix = matrix.after_axes(swing.to_axes(f32x8::splat(simd, 1.0)));
                if let Some(first) = row.first_slot {
                    slots[first as usize..][..LANES].copy_from_slice(&matrix.scatter(simd));
                }
            }
        }
        Activity {
            travel_squared: watch.travel_squared.reduce_max(),
            bounds: [watch.low.reduce_min(), watch.high.reduce_max()],
        }
    }

    /// Moves a row's tails, and returns the swings that they lead to. `matrix` is the bones' without one.
    #[inline(always)]
    fn integrate<S: Simd>(
        &self,
        simd: S,
        (row, index): (&Row, usize),
        matrix: &Matrixx8<S>,
        center: Option<&Center<S>>,
        tails: &mut Tails,
        watch: &mut Watch<S>,
    ) -> Quatx8<S> {
        let (now, before) = (Vec3x8::load(simd, &tails.now), Vec3x8::load(simd, &tails.before));
        let (head, span) = (matrix.translation, matrix.transform_vector(Vec3x8::load(simd, &row.tail)));
        let length = span.length();
        let gravity = Matrixx8::splat(simd, &self.inward).transform_vector(Vec3x8::load(simd, &row.gravity));
        let force = span.mul_add(row.stiffness.load(simd, 0) / length, gravity + Vec3x8::splat(simd, self.wind));
        let mut coasted = (now - before).mul_add(row.inertia.load(simd, 0), now);
        if let Some(center) = center {
            coasted = center.outward.transform_point(coasted);
        }
        let pushed = force.mul_add(f32x8::splat(simd, self.seconds * self.scale), coasted);
        let mut tail = Tail {
            head,
            length,
            position: at_length(head, pushed, length),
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
            tail.position = Vec3x8::load(simd, &pulled(self.pulls, index, &head.store(), tail.position.store()));
        }

        if !row.limits.is_empty() {
            let directions = matrix.inverse().transform_vector(tail.position - head).store();
            let allowed = matrix.transform_vector(Vec3x8::load(simd, &limited(row, directions)));
            tail.position = at_length(head, head + allowed, length);
        }

        let next = to_center(center, tail.position);
        // A bone or a centre that is scaled to nothing has no direction, and starts again when it has one.
        let is_sound = (next.x + next.y + next.z).abs().simd_lt(f32::INFINITY) & joints;
        let direction = matrix.inverse().transform_vector(tail.position - head);
        let swing = shortest_arc(simd, Vec3x8::load(simd, &row.axis), direction, is_sound);
        if let StepKind::Trial(weight) = self.kind {
            tails.shown = Quatx8::load(simd, &tails.swing).nlerp(swing, f32x8::splat(simd, weight)).store();
            return swing;
        }
        let restart = to_center(center, head + span);
        tails.before = Vec3x8::select(is_sound, now, restart).store();
        tails.now = Vec3x8::select(is_sound, next, restart).store();
        tails.swing = swing.store();
        tails.shown = tails.swing;
        watch.note(is_sound, next - now, &tail);
        swing
    }
}

#[cold]
#[inline(never)]
fn pulled(pulls: &[Pull], row: usize, heads: &Lanes<3>, mut tails: Lanes<3>) -> Lanes<3> {
    for pull in pulls.iter().filter(|pull| pull.row == row) {
        tails.set(pull.lane, pull.apply(heads.get(pull.lane).into(), tails.get(pull.lane).into()).into());
    }
    tails
}

/// The tails' directions, each in its bone's frame at rest, within their limits.
#[cold]
fn limited(row: &Row, mut directions: Lanes<3>) -> Lanes<3> {
    for &(lane, frame, shape) in &row.limits {
        let direction = frame.inverse() * Vec3::from(directions.get(lane)).normalize_or(Vec3::Y);
        directions.set(lane, (frame * shape.clamp(direction)).into());
    }
    directions
}

/// The frames of a bundle's centres.
struct Center<S: Simd> {
    outward: Matrixx8<S>,
    inward: Matrixx8<S>,
}

#[inline(always)]
fn to_center<S: Simd>(center: Option<&Center<S>>, point: Vec3x8<S>) -> Vec3x8<S> {
    match center {
        Some(center) => center.inward.transform_point(point),
        None => point,
    }
}

/// A row's tails during a step, relative to the root.
struct Tail<S: Simd> {
    head: Vec3x8<S>,
    length: f32x8<S>,
    position: Vec3x8<S>,
    radius: f32x8<S>,
}

impl<S: Simd> Tail<S> {
    #[inline(always)]
    fn collide(&mut self, simd: S, obstacle: &Obstacle, lanes: mask32x8<S>) {
        if let Some((touching, push)) = obstacle.push(simd, self.position, self.radius, lanes) {
            self.position =
                Vec3x8::select(touching, at_length(self.head, self.position + push, self.length), self.position);
        }
    }
}

/// An [`Activity`] in the making.
struct Watch<S: Simd> {
    travel_squared: f32x8<S>,
    low: Vec3x8<S>,
    high: Vec3x8<S>,
}

impl<S: Simd> Watch<S> {
    #[inline(always)]
    fn note(&mut self, lanes: mask32x8<S>, travel: Vec3x8<S>, tail: &Tail<S>) {
        let radius = Vec3x8 { x: tail.radius, y: tail.radius, z: tail.radius };
        self.travel_squared = lanes.select(self.travel_squared.max(travel.dot(travel)), self.travel_squared);
        self.low = Vec3x8::select(lanes, self.low.min(tail.position - radius), self.low);
        self.high = Vec3x8::select(lanes, self.high.max(tail.position + radius), self.high);
    }
}

/// The point at `length` from `head` toward `point`.
#[inline(always)]
fn at_length<S: Simd>(head: Vec3x8<S>, point: Vec3x8<S>, length: f32x8<S>) -> Vec3x8<S> {
    let way = point - head;
    way.mul_add(length / way.length(), head)
}

#[inline(always)]
fn resume<S: Simd>(
    simd: S,
    row: &Row,
    matrix: &Matrixx8<S>,
    center: Option<&Center<S>>,
    tails: &mut Tails,
) -> Quatx8<S> {
    let swing = Quatx8::load(simd, &tails.swing);
    tails.now = to_center(center, matrix.transform_point(swing.rotate(Vec3x8::load(simd, &row.tail)))).store();
    tails.before = tails.now;
    swing
}

/// From unit vectors to directions of any length, in these lanes. It is identity in the others.
#[inline(always)]
fn shortest_arc<S: Simd>(simd: S, from: Vec3x8<S>, to: Vec3x8<S>, lanes: mask32x8<S>) -> Quatx8<S> {
    let length = to.length();
    let halfway = Quatx8 { xyz: from.cross(to), w: length + from.dot(to) };
    let swing = Quatx8::select(lanes, halfway.normalize(), Quatx8::identity(simd));
    let awkward = LaneSet::of(lanes & !halfway.w.simd_gt(length * NEARLY_OPPOSITE));
    if awkward.is_empty() {
        swing
    } else {
        Quatx8::load(simd, &mend_arcs(swing.store(), from.store(), to.store(), awkward))
    }
}

#[cold]
#[inline(never)]
fn mend_arcs(mut swings: Lanes<4>, from: Lanes<3>, to: Lanes<3>, lanes: LaneSet) -> Lanes<4> {
    for lane in lanes.lanes() {
        swings.set(lane, arc(from.get(lane).into(), to.get(lane).into()).into());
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
pub(super) fn carry_tails(plan: &SpringPlan, change: &Affine3A, tails: &mut [Tails]) {
    dispatch!(Level::new(), simd => for bundle in &plan.bundles {
        let (change, centered) = (Matrixx8::splat(simd, change), bundle.centered.mask(simd));
        for Tails { now, before, .. } in &mut tails[bundle.rows.clone()] {
            for stored in [now, before] {
                let points = Vec3x8::load(simd, stored);
                *stored = Vec3x8::select(centered, points, change.transform_point(points)).store();
            }
        }
    });
}
