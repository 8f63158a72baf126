//! FABRIK (forward and backward reaching IK) for a chain of any length, with joint limits.
//!
//! An iteration pins the chain's end to the target and drags each joint after it, then pins the root and drags them
//! back. That moves only points, so the points are then turned into joint rotations, which the limits clamp. Where a
//! joint is limited, a step of cyclic coordinate descent at its parent makes up for the clamp. The best iteration is
//! kept.
//!
//! FABRIK never leaves a straight line. So a chain of two bones starts from the analytic solution, and a longer chain
//! that is straight is first curled into an arc.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::constraint::{ConstraintSet, JointConstraint, JointFrame};
use super::tracking::IkTarget;
use super::two_bone;
use crate::math::{MIN_LENGTH, perpendicular, shortest_arc};
use crate::skeleton::Bone;

/// One value for each joint of a chain, on the stack for any chain that a body has.
type PerJoint<T> = SmallVec<[T; 16]>;

/// More passes than this are never run, so that no configuration can hang a frame.
const MAX_ITERATIONS: u32 = 1000;

/// A chain that ends within this fraction of its length of x = 0 is a spine or a tail, whose limits are not mirrored.
const CENTRE_LINE: f32 = 0.02;

/// The sine of the flex below which two bones count as straight, since their bend then gives no usable pole.
const STRAIGHT_SINE: f32 = 1e-3;
/// The fraction of a chain's length below which a difference is only rounding.
const NEGLIGIBLE_FRACTION: f32 = 1e-4;

/// When to stop iterating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FabrikConfig {
    /// The most iterations to run, each a forward and a backward pass. Values above 1,000 count as 1,000.
    pub max_iterations: u32,
    /// The distance from the target that counts as reaching it, in the bones' unit of length.
    pub tolerance: f32,
}

impl Default for FabrikConfig {
    fn default() -> Self {
        Self { max_iterations: 10, tolerance: 0.001 }
    }
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IkStatus {
    /// Every target was reached, within the tolerance.
    Reached,
    /// Bone lengths, limits or the iteration count left a gap. The pose is the nearest found.
    Unreached,
    /// A number, a parent or a limit was unusable, or there were too few bones. Nothing was moved.
    InvalidInput,
    /// No hips, head and limbs were found by name. Nothing was moved.
    NotHumanoid,
}

/// What solving a chain achieved.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FabrikResult {
    /// How the solve ended.
    pub status: IkStatus,
    /// The number of iterations that were run. It is 0 if the analytic solution was enough.
    pub iterations: u32,
    /// The distance from the last bone to the target. It is infinite for invalid input.
    pub distance: f32,
}

/// Moves a chain so that its last bone's position meets a target.
#[derive(Clone, Copy, Debug, Default)]
pub struct FabrikSolver {
    config: FabrikConfig,
}

impl FabrikSolver {
    /// A solver with these settings.
    pub fn new(config: FabrikConfig) -> Self {
        Self { config }
    }

    /// Solves `chain`, which runs from root to effector, and sets its positions and rotations.
    ///
    /// The root stays, distances between joints are kept, and `parent` is not read. If the input is unusable, the
    /// status is [`IkStatus::InvalidInput`] and no bone moves.
    pub fn solve(&self, chain: &mut [Bone], target: &IkTarget) -> FabrikResult {
        let rest = PerJoint::from_slice(chain);
        self.solve_constrained(chain, &rest, target, &ConstraintSet::default())
    }

    /// As [`Self::solve`], keeping joints within limits that are measured from `rest`: the same bones at rest.
    ///
    /// A limit wins over reach.
    pub fn solve_constrained(
        &self,
        chain: &mut [Bone],
        rest: &[Bone],
        target: &IkTarget,
        constraints: &ConstraintSet,
    ) -> FabrikResult {
        let are_inputs_usable = target.is_usable() && self.config.tolerance >= 0.0;
        let Some(mut solved) = FabrikChain::new(chain, rest, constraints).filter(|_| are_inputs_usable) else {
            return FabrikResult { status: IkStatus::InvalidInput, iterations: 0, distance: f32::INFINITY };
        };
        let iterations = solved.reach(target.point(), &self.config);
        let last = chain.len() - 1;
        let rest_rotation = |index: usize| rest[index].transform().unwrap_or_default().quat();
        if let Some(rotation) = target.quat() {
            let local = solved.parent_rotation(last).inverse() * rotation * rest_rotation(last).inverse();
            solved.rotations[last] = solved.clamped(last, local);
        }
        let mut rotation = Quat::IDENTITY;
        for (index, bone) in chain.iter_mut().enumerate() {
            rotation *= solved.rotations[index];
            bone.position = solved.points[index].into();
            bone.rotation = (rotation * rest_rotation(index)).normalize().into();
        }
        let distance = solved.points[last].distance(target.point());
        let status = if distance <= self.config.tolerance { IkStatus::Reached } else { IkStatus::Unreached };
        FabrikResult { status, iterations, distance }
    }
}

/// Makes one forward and one backward pass over bare points. It keeps the first point and the lengths of `spans`.
fn fabrik_iteration(points: &mut [Vec3], spans: &[Vec3], target: Vec3) {
    let root = points[0];
    let last = points.len() - 1;
    let along = |direction: Vec3, span: Vec3| direction.try_normalize().map_or(span, |unit| unit * span.length());
    points[last] = target;
    for index in (0..last).rev() {
        points[index] = points[index + 1] - along(points[index + 1] - points[index], spans[index]);
    }
    points[0] = root;
    for index in 0..last {
        points[index + 1] = points[index] + along(points[index + 1] - points[index], spans[index]);
    }
}

/// A chain as rotations away from its rest pose, which is the form in which limits can be applied.
#[derive(Clone)]
struct FabrikChain<'a> {
    /// The vector from each joint to the next, at rest.
    spans: PerJoint<Vec3>,
    /// The axes in which each joint's limits are measured.
    frames: PerJoint<JointFrame>,
    limits: PerJoint<Option<&'a JointConstraint>>,
    /// Each joint's rotation relative to the joint before, in the rest pose's axes.
    rotations: PerJoint<Quat>,
    /// The joints' positions, by forward kinematics from `rotations`.
    points: PerJoint<Vec3>,
}

impl<'a> FabrikChain<'a> {
    /// Returns `None` if there are fewer than two bones, `rest` has a different number, or a bone or a limit is
    /// unusable.
    fn new(chain: &[Bone], rest: &[Bone], constraints: &'a ConstraintSet) -> Option<Self> {
        let count = chain.len();
        if count < 2
            || rest.len() != count
            || constraints.constraints.iter().any(|(bone, limits)| *bone >= count || !limits.is_usable())
        {
            return None;
        }
        let mut rotations = PerJoint::new();
        let mut parent_rotation = Quat::IDENTITY;
        for (bone, rest) in chain.iter().zip(rest) {
            let rotation = bone.transform()?.quat() * rest.transform()?.quat().inverse();
            rotations.push(parent_rotation.inverse() * rotation);
            parent_rotation = rotation;
        }
        let at_rest = |index: usize| Vec3::from(rest[index].position);
        let spans: PerJoint<Vec3> = (1..count).map(|index| at_rest(index) - at_rest(index - 1)).collect();
        let length: f32 = spans.iter().map(|span| span.length()).sum();
        let is_right = at_rest(count - 1).x < -CENTRE_LINE * length;
        let frame = |index: usize| JointFrame::new(spans[index.min(count - 2)], is_right, index == 0);
        let frames = (0..count).map(frame).collect();
        let limits = (0..count).map(|index| constraints.get(index)).collect();
        let points: PerJoint<Vec3> = chain.iter().map(|bone| bone.position.into()).collect();
        let mut chain = Self { spans, frames, limits, rotations, points: points.clone() };
        chain.aim_at_points(&points);
        Some(chain)
    }

    fn end(&self) -> Vec3 {
        self.points[self.spans.len()]
    }

    /// The accumulated rotation of all the joints before `joint`.
    fn parent_rotation(&self, joint: usize) -> Quat {
        self.rotations[..joint].iter().product()
    }

    /// Returns `rotation` normalised, and clamped to the joint's limits if it has any.
    fn clamped(&self, joint: usize, rotation: Quat) -> Quat {
        self.limits[joint].map_or(rotation.normalize(), |limits| self.frames[joint].clamp(rotation, limits))
    }

    /// Rotates each bone toward the next of `points`, as far as its limits allow.
    fn aim_at_points(&mut self, points: &[Vec3]) {
        let mut parent_rotation = Quat::IDENTITY;
        for (joint, &span) in self.spans.iter().enumerate() {
            let to_target = parent_rotation.inverse() * (points[joint + 1] - self.points[joint]);
            let swing = shortest_arc(self.rotations[joint] * span, to_target);
            self.rotations[joint] = self.clamped(joint, swing * self.rotations[joint]);
            parent_rotation *= self.rotations[joint];
            self.points[joint + 1] = self.points[joint] + parent_rotation * span;
        }
        let last = self.spans.len();
        self.rotations[last] = self.clamped(last, self.rotations[last]);
    }

    /// Recomputes the positions from the rotations.
    fn update_points(&mut self) {
        let mut parent_rotation = Quat::IDENTITY;
        for (joint, &span) in self.spans.iter().enumerate() {
            parent_rotation *= self.rotations[joint];
            self.points[joint + 1] = self.points[joint] + parent_rotation * span;
        }
    }

    /// One step of cyclic coordinate descent: rotates `joint` so that the chain's end lies toward the target.
    fn aim(&mut self, joint: usize, target: Vec3) {
        let into_parent = self.parent_rotation(joint).inverse();
        let swing =
            shortest_arc(into_parent * (self.end() - self.points[joint]), into_parent * (target - self.points[joint]));
        self.rotations[joint] = self.clamped(joint, swing * self.rotations[joint]);
        self.update_points();
    }

    /// Poses a chain of two bones analytically. Iteration only approaches that pose, and never finds it from a straight
    /// start.
    fn start_two_bones(&mut self, target: Vec3) {
        let root = self.points[0];
        let lengths = [self.spans[0].length(), self.spans[1].length()];
        let present_pole = perpendicular((self.end() - root).normalize_or(Vec3::Y), self.points[1] - root);
        let is_straight = (self.points[1] - root).cross(self.end() - self.points[1]).length()
            < STRAIGHT_SINE * lengths[0] * lengths[1];
        let pole =
            if is_straight { self.rotations[0] * self.spans[0].cross(self.frames[1].hinge()) } else { present_pole };
        let bend = two_bone::bend(lengths, target - root, shortest_arc(self.end() - root, target - root) * pole);
        if self.limits[1].is_none() {
            return self.aim_at_points(&[root, root + bend.middle, root + bend.end]);
        }
        // A limited joint must bend about its own hinge, and leave the direction to the root.
        let hinge = self.frames[1].hinge();
        let angle = |upper: Vec3, lower: Vec3, axis: Vec3| upper.cross(lower).dot(axis).atan2(upper.dot(lower));
        let flex = angle(bend.middle, bend.end - bend.middle, bend.hinge);
        let rest_flex = angle(self.spans[0], self.spans[1], hinge);
        // The limits may allow either direction of flex, so try both.
        let [forward, backward] = [flex, -flex].map(|flex| {
            let mut chain = self.clone();
            chain.rotations[1] = chain.clamped(1, Quat::from_axis_angle(hinge, flex - rest_flex));
            chain.update_points();
            chain.aim(0, target);
            chain
        });
        let backward_advantage = forward.end().distance(target) - backward.end().distance(target);
        *self = if backward_advantage > NEGLIGIBLE_FRACTION * (lengths[0] + lengths[1]) { backward } else { forward };
    }

    /// Curls a straight chain whose target is nearer than its end, since passes along one line never leave it.
    fn unstraighten(&mut self, target: Vec3) {
        let length: f32 = self.spans.iter().map(|span| span.length()).sum();
        let extension = target.distance(self.points[0]) / length.max(MIN_LENGTH);
        if extension < 1.0 && self.end().distance(self.points[0]) > (1.0 - NEGLIGIBLE_FRACTION) * length {
            // An arc that turns through `a` has a chord of about 1 - a² / 24 of its length.
            let curl = (24.0 * (1.0 - extension)).sqrt() / self.spans.len() as f32;
            for joint in 1..self.spans.len() {
                let bend = Quat::from_axis_angle(self.frames[joint].hinge(), curl);
                self.rotations[joint] = self.clamped(joint, bend * self.rotations[joint]);
            }
            self.update_points();
            self.aim(0, target);
        }
    }

    /// Moves the chain's end as near to `target` as it can. Returns the number of iterations.
    fn reach(&mut self, target: Vec3, config: &FabrikConfig) -> u32 {
        let reached = |chain: &Self| chain.end().distance(target) <= config.tolerance;
        match self.spans.len() {
            _ if reached(self) => return 0,
            2 => self.start_two_bones(target),
            _ => self.unstraighten(target),
        }
        let mut best = self.clone();
        let mut iterations = 0;
        while iterations < config.max_iterations.min(MAX_ITERATIONS) && !reached(&best) {
            iterations += 1;
            let mut points = self.points.clone();
            fabrik_iteration(&mut points, &self.spans, target);
            self.aim_at_points(&points);
            // The parent of a limited joint makes up for what the limit took from it.
            for joint in (0..self.spans.len()).rev() {
                if self.limits.get(joint + 1).is_some_and(Option::is_some) {
                    self.aim(joint, target);
                }
            }
            if self.end().distance(target) < best.end().distance(target) {
                best.clone_from(self);
            }
        }
        *self = best;
        iterations
    }
}
