//! Keeps an arm out of the body and the floor, by position-based dynamics on two freedoms.
//!
//! Balls along the forearm and in the palm are pushed out of the obstacles. Each push is divided between swivelling the
//! elbow, which is cheap, and moving the hand, which is dear. So a hand moves only as far as no swivel can help. The
//! correction carries over from frame to frame, which keeps the arm on one side of the body, and decays, which brings
//! it back.

use glam::{Quat, Vec3};

use super::elbow::ArmPose;
use super::obstacles::Obstacles;
use super::scene::Scene;
use super::two_bone;
use crate::math::approach;

/// Where the forearm's balls are, from 0 at the elbow to 1 at the wrist.
const BALLS: [f32; 4] = [0.0, 0.35, 0.7, 1.0];
/// How far the fingers reach from the wrist, as a multiple of the middle of the palm.
const FINGERS_REACH: f32 = 2.2;
/// A radian of swivel costs as much as moving the hand by so many arm lengths.
const SWIVEL_COST: f32 = 0.06;
/// The elbow moves about half as far as the hand.
const ELBOW_FOLLOWS_HAND: f32 = 0.5;
/// The most radians of swivel, in all and for one push. An elbow that is raised further looks like a wing.
const MAX_SWIVEL: f32 = 0.7;
const MAX_SWIVEL_STEP: f32 = 0.3;
/// The most that the hand moves, in arm lengths.
const MAX_HAND_OFFSET: f32 = 1.5;
/// In a frame, and in the first frame, which has nothing to go on from.
const ITERATIONS: usize = 3;
const FIRST_ITERATIONS: usize = 16;
/// The seconds over which a correction decays, and over which what is shown follows it.
const DECAY_SECONDS: f32 = 0.15;
const SMOOTHING_SECONDS: f32 = 0.015;
/// The fastest that what is shown changes: in radians a second, and in eye heights a second.
const MAX_SWIVEL_SPEED: f32 = 8.0;
const MAX_HAND_SPEED: f32 = 1.0;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Correction {
    /// Radians about the arm's line.
    pub swivel: f32,
    /// Added to the wrist's target.
    pub hand: Vec3,
}

/// Hands' offsets are kept in the chest's axes, so that they turn with the body.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clearance {
    solved: Correction,
    shown: Correction,
}

impl Clearance {
    /// The hand's offset as of the last frame, in model space.
    pub fn last_hand_offset(&self, chest: Quat) -> Vec3 {
        chest * self.shown.hand
    }

    /// Returns the correction to show, in model space.
    pub fn update(
        &mut self,
        scene: &Scene<'_>,
        obstacles: &Obstacles<'_>,
        shoulder: Vec3,
        arm: &ArmPose,
    ) -> Correction {
        if scene.is_first || scene.dt > 0.0 {
            let kept = 1.0 - approach(scene.dt, DECAY_SECONDS);
            let mut correction =
                Correction { swivel: self.solved.swivel * kept, hand: arm.chest * self.solved.hand * kept };
            for _ in 0..if scene.is_first { FIRST_ITERATIONS } else { ITERATIONS } {
                if !push_out(scene, obstacles, shoulder, arm, &mut correction) {
                    break;
                }
            }
            self.solved = Correction { hand: arm.chest.inverse() * correction.hand, ..correction };
            self.smooth(scene);
        }
        Correction { hand: arm.chest * self.shown.hand, ..self.shown }
    }

    fn smooth(&mut self, scene: &Scene<'_>) {
        if scene.is_first {
            self.shown = self.solved;
            return;
        }
        let t = approach(scene.dt, SMOOTHING_SECONDS);
        let max_swivel = MAX_SWIVEL_SPEED * scene.dt;
        let max_distance = MAX_HAND_SPEED * scene.humanoid.eye_height() * scene.dt;
        self.shown.swivel += ((self.solved.swivel - self.shown.swivel) * t).clamp(-max_swivel, max_swivel);
        self.shown.hand += ((self.solved.hand - self.shown.hand) * t).clamp_length_max(max_distance);
    }
}

/// One Gauss-Seidel sweep over the balls, from the palm to the elbow. Returns whether any touched.
fn push_out(
    scene: &Scene<'_>,
    obstacles: &Obstacles<'_>,
    shoulder: Vec3,
    arm: &ArmPose,
    correction: &mut Correction,
) -> bool {
    let (shape, length) = (&scene.shape.arms[arm.side as usize], arm.lengths[0] + arm.lengths[1]);
    let reach = arm.reach + correction.hand;
    let axis = reach.normalize_or(Vec3::NEG_Y);
    let bend = two_bone::bend(arm.lengths, reach, arm.pole(axis, correction.swivel));
    let (mut elbow, mut wrist) = (shoulder + bend.middle, shoulder + bend.end);
    // How the elbow moves for a radian of swivel.
    let tangent = axis.cross(bend.middle);
    let compliance = (SWIVEL_COST * length).powi(-2);

    let palm = (1.0, arm.hand * shape.palm, shape.palm_radius);
    let forearm = BALLS.map(|t| (t, Vec3::ZERO, shape.elbow * (1.0 - t) + shape.wrist * t));
    let mut has_touched = false;
    // Fingers may be curled, so they keep only out of the floor, on which a hand lies flat.
    if let Some(contact) = obstacles.floor_contact(wrist + arm.hand * shape.palm * FINGERS_REACH, shape.palm_radius) {
        correction.hand.y += contact.depth;
        wrist.y += contact.depth;
        has_touched = true;
    }
    for (t, offset, radius) in [palm].into_iter().chain(forearm.into_iter().rev()) {
        let Some(contact) = obstacles.contact(elbow.lerp(wrist, t) + offset, radius) else { continue };
        has_touched = true;
        // How far the ball comes out for a unit of each freedom.
        let by_swivel = (1.0 - t) * tangent.dot(contact.normal);
        let by_hand = t + (1.0 - t) * ELBOW_FOLLOWS_HAND;
        let impulse = contact.depth / (by_swivel * by_swivel * compliance + by_hand * by_hand);

        let step = (impulse * by_swivel * compliance).clamp(-MAX_SWIVEL_STEP, MAX_SWIVEL_STEP);
        let swivel = (correction.swivel + step).clamp(-MAX_SWIVEL, MAX_SWIVEL);
        let moved = contact.normal * impulse * by_hand;
        elbow += tangent * (swivel - correction.swivel) + moved * ELBOW_FOLLOWS_HAND;
        wrist += moved;
        *correction = Correction { swivel, hand: (correction.hand + moved).clamp_length_max(MAX_HAND_OFFSET * length) };
    }
    has_touched
}
