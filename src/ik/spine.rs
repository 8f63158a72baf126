//! Bends a spine so that the head reaches a point, by damped least squares.

use glam::{FloatExt, Mat3, Quat, Vec3};
use smallvec::SmallVec;

use crate::skeleton::HumanBone::{self, Head, Hips, Neck};
use crate::skeleton::{HumanRotations, Humanoid};

/// The least fraction of its length to which a spine bends before one of its ends gives way.
pub(super) const SHORTEST_SPINE: f32 = 0.86;
/// A spine is never asked to be quite straight.
const LONGEST_SPINE: f32 = 0.9995;
/// The pitch of each spine bone in a rounded back, and the fraction of slack from which it rounds.
const ROUND_BACK: [f32; 4] = [-0.45, -0.1, 0.25, 0.5];
const ROUNDING_SLACK: f32 = 0.01;
/// The least length of a spine, in torsos.
const LEAST_SPINE: f32 = 0.01;
/// How readily the neck and a tracked chest bend, beside the rest of the spine.
const NECK_FREEDOM: f32 = 0.5;
const TRACKED_CHEST_FREEDOM: f32 = 0.05;
/// In torsos. With much less damping, a straight spine shakes.
const DAMPING: f32 = 0.06;
const TOLERANCE: f32 = 2e-4;
const MAX_ITERATIONS: usize = 10;
/// Radians in one iteration.
const MAX_STEP: f32 = 0.5;

/// A bone of the spine.
struct Link {
    bone: HumanBone,
    /// To the next joint up, at rest.
    span: Vec3,
    freedom: f32,
}

/// The bones between the hips and the head.
pub(super) struct SpineChain {
    /// From the top down.
    links: SmallVec<[Link; 4]>,
    torso: f32,
}

impl SpineChain {
    /// `chest_weight` is that of the chest's tracker.
    pub fn new(humanoid: &Humanoid, chest_weight: f32) -> Self {
        let mut links = SmallVec::new();
        let mut above = Head;
        while humanoid.parents[above] != Hips {
            let bone = humanoid.parents[above];
            let freedom = match bone {
                Neck => NECK_FREEDOM,
                _ if bone == humanoid.chest() => 1.0.lerp(TRACKED_CHEST_FREEDOM, chest_weight),
                _ => 1.0,
            };
            links.push(Link { bone, span: humanoid.offset(above), freedom });
            above = bone;
        }
        Self { links, torso: humanoid.build.torso }
    }

    /// Its lowest joint.
    pub fn foot(&self) -> HumanBone {
        self.links.last().map_or(Head, |link| link.bone)
    }

    /// From its foot to the head.
    fn chord(&self, rotations: &HumanRotations) -> Vec3 {
        self.links.iter().map(|link| rotations[link.bone] * link.span).sum()
    }

    /// Bends it as little as will put the head `distance` from its foot toward `direction`, or at least the fraction
    /// `shortest` of where it is. The rotations are in model space.
    pub fn bend(&self, direction: Vec3, distance: f32, shortest: f32, rotations: &mut HumanRotations) {
        let posed_length = self.chord(rotations).length();
        let longest = LONGEST_SPINE * self.links.iter().map(|link| link.span.length()).sum::<f32>();
        let length = distance.min(longest).max(shortest * posed_length);

        // A straight spine would not know which way to give, so one with length to spare rounds its back.
        let slack = 1.0 - length / posed_length.max(LEAST_SPINE * self.torso);
        if slack > ROUNDING_SLACK {
            let rounding = slack.sqrt() - ROUNDING_SLACK.sqrt();
            for link in &self.links {
                let pitch = ROUND_BACK[link.bone as usize - HumanBone::Spine as usize] * rounding * link.freedom;
                rotations[link.bone] *= Quat::from_rotation_x(pitch);
            }
        }
        self.reach(direction.normalize_or(Vec3::Y) * length, rotations);
    }

    /// A bone that turns by the rotation vector `w` moves the head by `w × span`.
    fn reach(&self, goal: Vec3, rotations: &mut HumanRotations) {
        let torso = self.torso;
        for _ in 0..MAX_ITERATIONS {
            let gap = goal - self.chord(rotations);
            if gap.length() < TOLERANCE * torso {
                break;
            }
            let mut normal_matrix = Mat3::from_diagonal(Vec3::splat((DAMPING * torso).powi(2)));
            for link in &self.links {
                let span = rotations[link.bone] * link.span;
                let outer = Mat3::from_cols(span * span.x, span * span.y, span * span.z);
                normal_matrix += (Mat3::from_diagonal(Vec3::splat(span.length_squared())) - outer) * link.freedom;
            }
            // In torsos, so that the determinant stays in range for a model of any size.
            let force = (normal_matrix * torso.powi(-2)).inverse() * gap * torso.powi(-2);
            for link in &self.links {
                let step = (rotations[link.bone] * link.span).cross(force) * link.freedom;
                rotations[link.bone] = Quat::from_scaled_axis(step.clamp_length_max(MAX_STEP)) * rotations[link.bone];
            }
        }
    }
}
