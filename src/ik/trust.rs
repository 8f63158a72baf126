//! Decides the learned model's blend weights, so that the rule takes over in motion that the model was not trained on.
//!
//! Each known failure of the model has a detector, which gives a smoothed *doubt* from 0 to 1. The weights are products
//! of one minus the doubts. Lengths are in leg lengths, and speeds in leg lengths per second.

use super::posture::{LearnedWeights, Posture};
use crate::math::{DampedSpring, Ramp, smoothing_weight};

/// By how far the model wants both feet ahead of where they are: whether it has posed the body on a chair that is not
/// there.
const SEAT_FEET_AHEAD: Ramp = Ramp(0.12, 0.24);
/// By crouch: whether the head is low enough for that mistake.
const SEAT_CROUCH: Ramp = Ramp(0.12, 0.25);
/// By speed: whether the body is at rest. In a walk, feet are often behind their targets.
const SEAT_SPEED: Ramp = Ramp(0.6, 0.3);
/// The time constant in seconds of that doubt. It is short, so that the feet do not step toward the chair first.
const SEAT_SECONDS: f32 = 0.15;

/// By speed: whether the body is at rest, when both feet are down and need not alternate.
const RESTING: Ramp = Ramp(0.4, 0.2);
/// By speed: whether the body runs, when both feet are often up and their contacts differ little.
const RUNNING: Ramp = Ramp(1.6, 2.2);
/// The time constant in seconds over which the feet's alternation is judged, which is about one step.
const RHYTHM_SECONDS: f32 = 0.6;
/// By the doubt `no_rhythm`: the weight that the model's feet keep.
const HAS_RHYTHM: Ramp = Ramp(0.75, 0.55);
/// By the root's speed: the weight that the model's feet keep. Stick locomotion has no head bob to time steps by.
const ROOT_IS_STILL: Ramp = Ramp(0.5, 0.15);

/// The spring rate with which the model fades out when the head's tracker is lost, and back in. Each takes under a
/// second.
const HEAD_LOSS_SPRING_RATE: f32 = 5.0;

/// What the detectors read in one frame.
pub(super) struct TrustInput {
    /// The body's speed over the ground.
    pub speed: f32,
    /// The speed that comes from the root's motion, and not from the user's steps.
    pub root_speed: f32,
    /// The total weight of sitting on the floor and lying.
    pub on_floor: f32,
    /// How far the head is below its standing height.
    pub crouch: f32,
    pub is_head_lost: bool,
    /// How far both feet are behind where the model would have them.
    pub feet_behind: f32,
}

/// The detectors' state.
#[derive(Clone, Debug, Default)]
pub(super) struct ModelTrust {
    /// The doubt that the model takes a crouch for sitting on a chair. It cannot see where the feet were left, so with
    /// a level head the two look alike.
    false_seat: f32,
    /// The doubt that the model can tell which foot is stepping. A user who walks with a level head and still hands
    /// gives it no cue.
    no_rhythm: f32,
    /// The running mean of the left foot's contact probability minus the right's.
    mean_imbalance: f32,
    /// The doubt from a lost head tracker. A frozen head with moving hands misleads the model.
    head_lost: DampedSpring<f32>,
}

impl ModelTrust {
    /// Advances by `dt` seconds, and returns the weights to give `estimate`, which is the learned model's posture.
    pub fn update(&mut self, estimate: &Posture, input: &TrustInput, dt: f32) -> LearnedWeights {
        let false_seat =
            SEAT_FEET_AHEAD.at(input.feet_behind) * SEAT_CROUCH.at(input.crouch) * SEAT_SPEED.at(input.speed);
        self.false_seat += (false_seat - self.false_seat) * smoothing_weight(dt, SEAT_SECONDS);

        let imbalance = estimate.feet[0].contact - estimate.feet[1].contact;
        self.mean_imbalance += (imbalance - self.mean_imbalance) * smoothing_weight(dt, RHYTHM_SECONDS);
        let alternation = (imbalance - self.mean_imbalance).abs().min(1.0);
        let rhythm = alternation.max(RESTING.at(input.speed)).max(RUNNING.at(input.speed));
        self.no_rhythm += (1.0 - rhythm - self.no_rhythm) * smoothing_weight(dt, RHYTHM_SECONDS);

        let head_lost = self.head_lost.follow(input.is_head_lost.into(), HEAD_LOSS_SPRING_RATE, dt);
        // The training data has almost nobody on the floor, and nobody who glides along without stepping.
        let body = (1.0 - input.on_floor) * (1.0 - self.false_seat) * (1.0 - head_lost);
        LearnedWeights { body, feet: body * ROOT_IS_STILL.at(input.root_speed) * HAS_RHYTHM.at(self.no_rhythm) }
    }
}
