//! Bends a spine so that the head reaches a point, by Jacobian IK with damped least squares.
//!
//! Rotations are in model space, so each bone moves the head independently: a small rotation vector `w` moves it by `w
//! × span`. Each iteration solves a 3 x 3 system for the smallest weighted rotations that close the gap.
//!
//! A straight spine is singular, since no small rotation shortens it. So a spine that must shorten is first given a
//! rounded back. The *chord* is the vector from the spine's lowest joint to the head.

use glam::{FloatExt, Mat3, Quat, Vec3};
use smallvec::SmallVec;

use crate::skeleton::HumanBone::{self, Head, Hips, Neck};
use crate::skeleton::{HumanRotations, Humanoid};

/// The least fraction of its chord to which a spine bends before one of its ends gives way. A deeper bend looks
/// hunched.
pub(super) const MIN_SPINE_FRACTION: f32 = 0.86;
/// The greatest fraction of its length that a spine is asked to span, which keeps it off the singularity.
const MAX_SPINE_FRACTION: f32 = 0.9995;
/// The pitch of spine, chest, upper chest and neck in a rounded back, in radians per square root of slack. An arc's
/// angle grows with that root.
const ROUND_BACK: [f32; 4] = [-0.45, -0.1, 0.25, 0.5];
/// The slack, as a fraction of the chord, from which the back is rounded. Less is within tracking noise.
const ROUNDING_SLACK: f32 = 0.01;
/// The shortest chord that is divided by, in torso lengths. It guards against a rig with no spine.
const MIN_CHORD: f32 = 0.01;
/// How readily the neck bends, where other bones have 1. The back should take most of a bend.
const NECK_COMPLIANCE: f32 = 0.5;
/// How readily a tracked chest bends. It is nearly 0, so that the chest keeps its tracker's rotation.
const TRACKED_CHEST_COMPLIANCE: f32 = 0.05;
/// The damping of the least squares, in torso lengths. With much less, a straight spine shakes.
const DAMPING: f32 = 0.06;
/// The error in torso lengths at which iteration stops, about a tenth of a millimetre on an adult.
const TOLERANCE: f32 = 2e-4;
/// The most iterations, which bounds the cost of a goal that cannot be reached.
const MAX_ITERATIONS: usize = 10;
/// The greatest rotation of a bone in one iteration, in radians, since the Jacobian holds only for small ones.
const MAX_STEP: f32 = 0.5;

/// A bone of the spine.
struct SpineLink {
    bone: HumanBone,
    /// From this bone's joint to the next one up, in the T-pose.
    span: Vec3,
    /// The bone's weight in the least squares. A bone with 0 does not rotate.
    compliance: f32,
}

/// The bones between the hips and the head.
pub(super) struct SpineChain {
    /// The bones, from the top down.
    links: SmallVec<[SpineLink; 4]>,
    /// The torso length, which is the unit of the tuned lengths.
    torso: f32,
}

impl SpineChain {
    /// Collects a humanoid's spine. `chest_weight` is the blend weight of the chest's tracker.
    pub fn new(humanoid: &Humanoid, chest_weight: f32) -> Self {
        let mut links = SmallVec::new();
        let mut above = Head;
        while humanoid.parents[above] != Hips {
            let bone = humanoid.parents[above];
            let compliance = match bone {
                Neck => NECK_COMPLIANCE,
                _ if bone == humanoid.chest() => 1.0.lerp(TRACKED_CHEST_COMPLIANCE, chest_weight),
                _ => 1.0,
            };
            links.push(SpineLink { bone, span: humanoid.offset(above), compliance });
            above = bone;
        }
        Self { links, torso: humanoid.proportions.torso_length }
    }

    /// The spine's lowest bone.
    pub fn base(&self) -> HumanBone {
        self.links.last().map_or(Head, |link| link.bone)
    }

    /// The vector from the spine's lowest joint to the head.
    fn chord(&self, rotations: &HumanRotations) -> Vec3 {
        self.links.iter().map(|link| rotations[link.bone] * link.span).sum()
    }

    /// Bends the spine as little as will give its chord this `direction` and the length `distance`. The chord keeps at
    /// least the fraction `min_fraction` of its present length.
    pub fn bend(&self, direction: Vec3, distance: f32, min_fraction: f32, rotations: &mut HumanRotations) {
        let posed_length = self.chord(rotations).length();
        let max_length = MAX_SPINE_FRACTION * self.links.iter().map(|link| link.span.length()).sum::<f32>();
        let length = distance.min(max_length).max(min_fraction * posed_length);

        // A straight spine would not know which way to give, so one with length to spare rounds its back.
        let slack = 1.0 - length / posed_length.max(MIN_CHORD * self.torso);
        if slack > ROUNDING_SLACK {
            let rounding = slack.sqrt() - ROUNDING_SLACK.sqrt();
            for link in &self.links {
                let pitch = ROUND_BACK[link.bone as usize - HumanBone::Spine as usize] * rounding * link.compliance;
                rotations[link.bone] *= Quat::from_rotation_x(pitch);
            }
        }
        self.solve_chord(direction.normalize_or(Vec3::Y) * length, rotations);
    }

    /// Iterates damped least squares until the chord is `goal`.
    fn solve_chord(&self, goal: Vec3, rotations: &mut HumanRotations) {
        let torso = self.torso;
        for _ in 0..MAX_ITERATIONS {
            let error = goal - self.chord(rotations);
            if error.length() < TOLERANCE * torso {
                break;
            }
            // J W Jᵀ + λ² I, for the Jacobian J, the compliances W and the damping λ.
            let mut normal_matrix = Mat3::from_diagonal(Vec3::splat((DAMPING * torso).powi(2)));
            for link in &self.links {
                let span = rotations[link.bone] * link.span;
                let outer = Mat3::from_cols(span * span.x, span * span.y, span * span.z);
                normal_matrix += (Mat3::from_diagonal(Vec3::splat(span.length_squared())) - outer) * link.compliance;
            }
            // The matrix is inverted in torso lengths, so that its determinant stays in range for a model of any size.
            let force = (normal_matrix * torso.powi(-2)).inverse() * error * torso.powi(-2);
            for link in &self.links {
                let step = (rotations[link.bone] * link.span).cross(force) * link.compliance;
                rotations[link.bone] = Quat::from_scaled_axis(step.clamp_length_max(MAX_STEP)) * rotations[link.bone];
            }
        }
    }
}
