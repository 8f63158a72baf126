//! Detects footsteps, for the host's sounds and effects.
//!
//! An untracked foot lands when the gait says so. A tracked foot lands when its sole comes down to the ground, with
//! hysteresis so that noise does not repeat the event.

use glam::Vec3;

use super::body::SolverBody;
use super::context::SolveContext;
use super::gait::FootPlacement;
use super::rule::FloorWeights;
use super::tracking::TrackerRole;
use crate::skeleton::Side;

/// The sole's height in leg lengths above which a tracked foot is in the air. A shuffle stays below it.
const TAKE_OFF_HEIGHT: f32 = 0.045;
/// The sole's height in leg lengths below which that foot is down again. The gap between the two is the hysteresis.
const LANDING_HEIGHT: f32 = 0.02;
/// The blend weight at which a tracker, the leg solver or a pose on the floor has the greater say in a foot's pose.
const DOMINANT_WEIGHT: f32 = 0.5;

/// Returns the model-space point where a foot has landed in this frame, if it has, and updates `is_airborne`.
pub(super) fn detect_landing(
    body: &SolverBody<'_>,
    side: Side,
    placement: &FootPlacement,
    ground_height: f32,
    on_floor: FloorWeights,
    is_airborne: &mut bool,
) -> Option<Vec3> {
    let SolveContext { humanoid, proportions, trackers, config, .. } = body.context;
    let [_, _, foot, _] = side.leg();
    let ball = proportions.balls[side as usize];
    let tracker = trackers[TrackerRole::foot(side)];

    // The sole's height is that of the heel or the ball, whichever is lower.
    let toe_drop = ((body.rotations[foot] * ball).y - ball.y).min(0.0);
    let rest_ankle_height = humanoid.positions[foot].y - proportions.sole_height;
    let sole_height = tracker.position.y + toe_drop - rest_ankle_height - ground_height;
    let was_airborne = *is_airborne;
    let threshold = if was_airborne { LANDING_HEIGHT } else { TAKE_OFF_HEIGHT };
    *is_airborne = tracker.is_live && sole_height > proportions.leg_length * threshold;

    let has_landed = match tracker.is_live {
        true => was_airborne && !*is_airborne,
        false => placement.has_landed && tracker.weight < DOMINANT_WEIGHT,
    };
    let is_walking = config.leg_weights[side as usize] > DOMINANT_WEIGHT && on_floor.total() < DOMINANT_WEIGHT;
    (has_landed && is_walking && body.has(&[foot])).then(|| body.position(foot).with_y(ground_height))
}
