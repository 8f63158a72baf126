//! FABRIK: forward and backward reaching along a chain of any length.

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use super::constraint::{ConstraintSet, JointConstraint, JointFrame};
use super::tracking::IkTarget;
use super::two_bone;
use crate::math::{TINY, arc, perpendicular};
use crate::skeleton::Bone;

/// One value for each joint of a chain, on the stack for any chain that a body has.
type Joints<T> = SmallVec<[T; 16]>;

/// More passes than this are never run, so that no configuration can hang a frame.
const MAX_ITERATIONS: u32 = 1000;

/// A chain that ends within this fraction of its length of x = 0 is a spine or a tail, whose limits are not mirrored.
const CENTRE_LINE: f32 = 0.02;

/// Two bones are straight while the sine of their flex is less than this.
const STRAIGHT_SINE: f32 = 1e-3;
/// A fraction of a chain's length that is only rounding.
const NEGLIGIBLE: f32 = 1e-4;

/// When to stop iterating.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FabrikConfig {
    /// Pairs of passes. At most 1,000 are run.
    pub max_iterations: u32,
    /// The distance from the target that counts as reaching it.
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
    /// How it ended.
    pub status: IkStatus,
    /// Pairs of passes run. 0 where the closed form was enough.
    pub iterations: u32,
    /// From the last bone to the target. Infinite for invalid input.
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
    /// The root stays, distances between joints are kept, and `parent` is not read.
    pub fn solve(&self, chain: &mut [Bone], target: &IkTarget) -> FabrikResult {
        let rest = Joints::from_slice(chain);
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
        let Some(mut links) =
            Chain::new(chain, rest, constraints).filter(|_| target.is_usable() && self.config.tolerance >= 0.0)
        else {
            return FabrikResult { status: IkStatus::InvalidInput, iterations: 0, distance: f32::INFINITY };
        };
        let iterations = links.reach(target.point(), &self.config);
        let last = chain.len() - 1;
        let rest_rotation = |index: usize| rest[index].transform().unwrap_or_default().quat();
        if let Some(rotation) = target.quat() {
            links.rotations[last] =
                links.limited(last, links.parent_rotation(last).inverse() * rotation * rest_rotation(last).inverse());
        }
        let mut rotation = Quat::IDENTITY;
        for (index, bone) in chain.iter_mut().enumerate() {
            rotation *= links.rotations[index];
            bone.position = links.points[index].into();
            bone.rotation = (rotation * rest_rotation(index)).normalize().into();
        }
        let distance = links.points[last].distance(target.point());
        let status = if distance <= self.config.tolerance { IkStatus::Reached } else { IkStatus::Unreached };
        FabrikResult { status, iterations, distance }
    }
}

/// One forward and one backward pass over bare points, which keeps the first point and the lengths of `spans`.
fn reach_once(points: &mut [Vec3], spans: &[Vec3], target: Vec3) {
    let (root, last) = (points[0], points.len() - 1);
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
struct Chain<'a> {
    /// From each joint to the next, at rest.
    spans: Joints<Vec3>,
    frames: Joints<JointFrame>,
    limits: Joints<Option<&'a JointConstraint>>,
    /// Relative to the joint before, in the rest pose's axes.
    rotations: Joints<Quat>,
    /// What `rotations` give.
    points: Joints<Vec3>,
}

impl<'a> Chain<'a> {
    fn new(chain: &[Bone], rest: &[Bone], constraints: &'a ConstraintSet) -> Option<Self> {
        let count = chain.len();
        if count < 2
            || rest.len() != count
            || constraints.constraints.iter().any(|entry| entry.0 >= count || !entry.1.is_usable())
        {
            return None;
        }
        let mut rotations = Joints::new();
        let mut above = Quat::IDENTITY;
        for (bone, rest) in chain.iter().zip(rest) {
            let rotation = bone.transform()?.quat() * rest.transform()?.quat().inverse();
            rotations.push(above.inverse() * rotation);
            above = rotation;
        }
        let at_rest = |index: usize| Vec3::from(rest[index].position);
        let spans: Joints<Vec3> = (1..count).map(|index| at_rest(index) - at_rest(index - 1)).collect();
        let is_right = at_rest(count - 1).x < -CENTRE_LINE * spans.iter().map(|span| span.length()).sum::<f32>();
        let frame = |index: usize| JointFrame::new(spans[index.min(count - 2)], is_right, index == 0);
        let frames = (0..count).map(frame).collect();
        let limits = (0..count).map(|index| constraints.get(index)).collect();
        let points: Joints<Vec3> = chain.iter().map(|bone| bone.position.into()).collect();
        let mut chain = Self { spans, frames, limits, rotations, points: points.clone() };
        chain.follow(&points);
        Some(chain)
    }

    fn end(&self) -> Vec3 {
        self.points[self.spans.len()]
    }

    fn parent_rotation(&self, joint: usize) -> Quat {
        self.rotations[..joint].iter().product()
    }

    fn limited(&self, joint: usize, rotation: Quat) -> Quat {
        self.limits[joint].map_or(rotation.normalize(), |limits| self.frames[joint].clamp(rotation, limits))
    }

    /// Turns each bone toward the next of `points`, as far as its limits allow.
    fn follow(&mut self, points: &[Vec3]) {
        let mut above = Quat::IDENTITY;
        for (joint, &span) in self.spans.iter().enumerate() {
            let wanted = above.inverse() * (points[joint + 1] - self.points[joint]);
            self.rotations[joint] =
                self.limited(joint, arc(self.rotations[joint] * span, wanted) * self.rotations[joint]);
            above *= self.rotations[joint];
            self.points[joint + 1] = self.points[joint] + above * span;
        }
        let last = self.spans.len();
        self.rotations[last] = self.limited(last, self.rotations[last]);
    }

    fn update_points(&mut self) {
        let mut above = Quat::IDENTITY;
        for (joint, &span) in self.spans.iter().enumerate() {
            above *= self.rotations[joint];
            self.points[joint + 1] = self.points[joint] + above * span;
        }
    }

    /// Swings all that hangs from `joint` so that the end lies toward the target.
    fn aim(&mut self, joint: usize, target: Vec3) {
        let into_parent = self.parent_rotation(joint).inverse();
        let swing = arc(into_parent * (self.end() - self.points[joint]), into_parent * (target - self.points[joint]));
        self.rotations[joint] = self.limited(joint, swing * self.rotations[joint]);
        self.update_points();
    }

    /// The exact answer for two bones, which iteration only approaches, and never finds from a straight start.
    fn start_two_bones(&mut self, target: Vec3) {
        let (root, lengths) = (self.points[0], [self.spans[0].length(), self.spans[1].length()]);
        let bulge = perpendicular((self.end() - root).normalize_or(Vec3::Y), self.points[1] - root);
        let straight = (self.points[1] - root).cross(self.end() - self.points[1]).length()
            < STRAIGHT_SINE * lengths[0] * lengths[1];
        let pole = if straight { self.rotations[0] * self.spans[0].cross(self.frames[1].hinge()) } else { bulge };
        let bend = two_bone::bend(lengths, target - root, arc(self.end() - root, target - root) * pole);
        if self.limits[1].is_none() {
            return self.follow(&[root, root + bend.middle, root + bend.end]);
        }
        // A limited joint must bend about its own hinge, and leave the direction to the root.
        let hinge = self.frames[1].hinge();
        let angle = |upper: Vec3, lower: Vec3, axis: Vec3| upper.cross(lower).dot(axis).atan2(upper.dot(lower));
        let flex = angle(bend.middle, bend.end - bend.middle, bend.hinge);
        let at_rest = angle(self.spans[0], self.spans[1], hinge);
        let [forward, backward] = [flex, -flex].map(|flex| {
            let mut chain = self.clone();
            chain.rotations[1] = chain.limited(1, Quat::from_axis_angle(hinge, flex - at_rest));
            chain.update_points();
            chain.aim(0, target);
            chain
        });
        let gain = forward.end().distance(target) - backward.end().distance(target);
        *self = if gain > NEGLIGIBLE * (lengths[0] + lengths[1]) { backward } else { forward };
    }

    /// Curls a straight chain whose target is nearer than its end, since passes along one line never leave it.
    fn unstraighten(&mut self, target: Vec3) {
        let length: f32 = self.spans.iter().map(|span| span.length()).sum();
        let wanted = target.distance(self.points[0]) / length.max(TINY);
        if wanted < 1.0 && self.end().distance(self.points[0]) > (1.0 - NEGLIGIBLE) * length {
            // An arc that turns through `a` has a chord of about 1 - a² / 24 of its length.
            let curl = (24.0 * (1.0 - wanted)).sqrt() / self.spans.len() as f32;
            for joint in 1..self.spans.len() {
                self.rotations[joint] = self
                    .limited(joint, Quat::from_axis_angle(self.frames[joint].hinge(), curl) * self.rotations[joint]);
            }
            self.update_points();
            self.aim(0, target);
        }
    }

    /// Returns the number of iterations.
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
            reach_once(&mut points, &self.spans, target);
            self.follow(&points);
            // What a limit took from one joint, the joints above it make up.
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
