//! Keeps an arm out of the body and the floor, by position-based dynamics on two degrees of freedom: the elbow's swivel
//! and an offset of the hand.
//!
//! The arm is a row of spheres along the forearm and in the palm. Gauss-Seidel sweeps push each sphere out of the
//! obstacles, and divide the push between the two freedoms by their compliance. Swivel is far more compliant, so the
//! hand leaves its tracker only where no swivel can help.
//!
//! Each frame is warm-started from the last frame's correction, which keeps the arm on one side of the body. The
//! correction also decays, which brings the arm back once it is free.

use glam::{Quat, Vec3};

use super::context::SolveContext;
use super::elbow::ArmPose;
use super::obstacles::Obstacles;
use super::two_bone;
use crate::math::{MIN_LENGTH, smoothing_weight};

/// The centres of the forearm's spheres, from 0 at the elbow to 1 at the wrist.
const FOREARM_SPHERES: [f32; 4] = [0.0, 0.35, 0.7, 1.0];
/// The distance from the wrist to the fingertips, as a multiple of that to the middle of the palm.
const FINGERTIP_DISTANCE: f32 = 2.2;
/// The offset of the hand, in arm lengths, that costs as much as a radian of swivel. It is small because nobody tracks
/// the elbow, and a user sees their hand.
const SWIVEL_COST: f32 = 0.06;
/// The fraction of the hand's movement that the elbow makes, being about halfway to the fixed shoulder.
const ELBOW_FOLLOWS_HAND: f32 = 0.5;
/// The greatest swivel in radians. An elbow that is raised further looks like a wing.
const MAX_SWIVEL: f32 = 0.7;
/// The greatest swivel in radians for one push, since a push treats the elbow's circle as a straight line.
const MAX_SWIVEL_STEP: f32 = 0.3;
/// The greatest offset of the hand, in arm lengths. It bounds the correction on a body that is too wide to get out of.
const MAX_HAND_OFFSET: f32 = 1.5;
/// The most sweeps in a frame. A few are enough after a warm start.
const ITERATIONS: usize = 3;
/// The most sweeps in the first frame, which has no warm start.
const FIRST_FRAME_ITERATIONS: usize = 16;
/// The time constant in seconds with which a correction decays. It spans several frames, or the warm start would be
/// lost.
const DECAY_SECONDS: f32 = 0.15;
/// The time constant in seconds with which the applied correction follows the solved one. It is about a frame, to hide
/// the jitter of contacts.
const SMOOTHING_SECONDS: f32 = 0.015;
/// The fastest that the applied swivel changes, in radians per second, so that a change of contact does not pop.
const MAX_SWIVEL_SPEED: f32 = 8.0;
/// The fastest that the applied offset of the hand changes, in eye heights per second, for the same reason.
const MAX_HAND_SPEED: f32 = 1.0;

/// The change that takes an arm out of the obstacles.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ArmCorrection {
    /// The radians that are added to the elbow's swivel.
    pub swivel: f32,
    /// The offset that is added to the wrist's target.
    pub hand: Vec3,
}

/// An arm's correction from frame to frame. The hand's offsets are kept in the chest's axes, so that they rotate with
/// the body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clearance {
    /// The result of the last sweeps, which warm-starts the next.
    solved: ArmCorrection,
    /// The smoothed correction that the arm is posed with.
    applied: ArmCorrection,
}

impl Clearance {
    /// The hand's offset as of the last frame, in model space.
    pub fn last_hand_offset(&self, chest: Quat) -> Vec3 {
        chest * self.applied.hand
    }

    /// Advances by one frame, and returns the correction to apply, in model space.
    pub fn update(
        &mut self,
        context: &SolveContext<'_>,
        obstacles: &Obstacles<'_>,
        shoulder: Vec3,
        arm: &ArmPose,
    ) -> ArmCorrection {
        if context.is_first_frame || context.dt > 0.0 {
            let decay = 1.0 - smoothing_weight(context.dt, DECAY_SECONDS);
            let mut correction =
                ArmCorrection { swivel: self.solved.swivel * decay, hand: arm.chest * self.solved.hand * decay };
            let iterations = if context.is_first_frame { FIRST_FRAME_ITERATIONS } else { ITERATIONS };
            for _ in 0..iterations {
                if !push_out(context, obstacles, shoulder, arm, &mut correction) {
                    break;
                }
            }
            self.solved = ArmCorrection { hand: arm.chest.inverse() * correction.hand, ..correction };
            self.smooth(context);
        }
        ArmCorrection { hand: arm.chest * self.applied.hand, ..self.applied }
    }

    /// Moves the applied correction toward the solved one, at a limited speed.
    fn smooth(&mut self, context: &SolveContext<'_>) {
        if context.is_first_frame {
            self.applied = self.solved;
            return;
        }
        let t = smoothing_weight(context.dt, SMOOTHING_SECONDS);
        let max_swivel = MAX_SWIVEL_SPEED * context.dt;
        let max_distance = MAX_HAND_SPEED * context.humanoid.eye_height() * context.dt;
        self.applied.swivel += ((self.solved.swivel - self.applied.swivel) * t).clamp(-max_swivel, max_swivel);
        self.applied.hand += ((self.solved.hand - self.applied.hand) * t).clamp_length_max(max_distance);
    }
}

/// Makes one Gauss-Seidel sweep over the spheres, from the palm to the elbow. Returns whether any touched an obstacle.
fn push_out(
    context: &SolveContext<'_>,
    obstacles: &Obstacles<'_>,
    shoulder: Vec3,
    arm: &ArmPose,
    correction: &mut ArmCorrection,
) -> bool {
    let shape = &context.shape.arms[arm.side as usize];
    let length = (arm.lengths[0] + arm.lengths[1]).max(MIN_LENGTH);
    let reach = arm.reach + correction.hand;
    let axis = reach.normalize_or(Vec3::NEG_Y);
    let bend = two_bone::bend(arm.lengths, reach, arm.pole(axis, correction.swivel));
    let mut elbow = shoulder + bend.middle;
    let mut wrist = shoulder + bend.end;
    // How the elbow moves for a radian of swivel.
    let tangent = axis.cross(bend.middle);
    let swivel_compliance = (SWIVEL_COST * length).powi(-2);

    // Each sphere is a fraction of the way along the forearm, an offset from there, and a radius.
    let palm = (1.0, arm.hand * shape.palm, shape.palm_radius);
    let forearm = FOREARM_SPHERES.map(|t| (t, Vec3::ZERO, shape.elbow_radius * (1.0 - t) + shape.wrist_radius * t));
    let mut has_touched = false;
    // Fingers may be curled, so they keep only out of the floor, on which a hand lies flat.
    if let Some(contact) =
        obstacles.floor_contact(wrist + arm.hand * shape.palm * FINGERTIP_DISTANCE, shape.palm_radius)
    {
        correction.hand.y += contact.depth;
        wrist.y += contact.depth;
        has_touched = true;
    }
    for (t, offset, radius) in [palm].into_iter().chain(forearm.into_iter().rev()) {
        let Some(contact) = obstacles.contact(elbow.lerp(wrist, t) + offset, radius) else { continue };
        has_touched = true;
        // How far the sphere moves along the contact's normal for a unit of each freedom.
        let swivel_gradient = (1.0 - t) * tangent.dot(contact.normal);
        let hand_gradient = t + (1.0 - t) * ELBOW_FOLLOWS_HAND;
        let impulse =
            contact.depth / (swivel_gradient * swivel_gradient * swivel_compliance + hand_gradient * hand_gradient);

        let swivel_step = (impulse * swivel_gradient * swivel_compliance).clamp(-MAX_SWIVEL_STEP, MAX_SWIVEL_STEP);
        let swivel = (correction.swivel + swivel_step).clamp(-MAX_SWIVEL, MAX_SWIVEL);
        let hand_step = contact.normal * impulse * hand_gradient;
        elbow += tangent * (swivel - correction.swivel) + hand_step * ELBOW_FOLLOWS_HAND;
        wrist += hand_step;
        *correction =
            ArmCorrection { swivel, hand: (correction.hand + hand_step).clamp_length_max(MAX_HAND_OFFSET * length) };
    }
    has_touched
}
