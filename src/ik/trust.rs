//! How far the learned model is believed. In motion that it was not trained on, the rule takes over.
//!
//! Lengths are in legs, and speeds in legs a second.

use super::posture::{LearnedWeights, Posture};
use crate::math::{Ramp, Spring, approach};

/// The model takes a crouch for sitting down when it wants both feet ahead of where they are, low and at rest.
const SEAT_FEET_AHEAD: Ramp = Ramp(0.12, 0.24);
const SEAT_CROUCH: Ramp = Ramp(0.12, 0.25);
const SEAT_SPEED: Ramp = Ramp(0.6, 0.3);
const SEAT_SECONDS: f32 = 0.15;

/// Both feet are down at rest, and both are up in a run, so neither needs a rhythm.
const RESTING: Ramp = Ramp(0.4, 0.2);
const RUNNING: Ramp = Ramp(1.6, 2.2);
const RHYTHM_SECONDS: f32 = 0.6;
/// The trust in the feet, by the lack of rhythm and by the root's own speed.
const HAS_RHYTHM: Ramp = Ramp(0.75, 0.55);
const ROOT_IS_STILL: Ramp = Ramp(0.5, 0.15);

/// The stiffness with which trust goes and comes with the head's tracker.
const HEAD_LOSS_RATE: f32 = 5.0;

pub(super) struct Situation {
    /// Over the ground, and the part of that which comes from the root and not from the user's own steps.
    pub speed: f32,
    pub root_speed: f32,
    pub on_floor: f32,
    pub crouch: f32,
    pub is_head_lost: bool,
    /// How far both feet are behind where the model would have them.
    pub feet_behind: f32,
}

/// Each doubt is from 0 to 1.
#[derive(Clone, Debug, Default)]
pub(super) struct Trust {
    /// The model cannot see where the feet were left, so to it a crouch with a level head looks like sitting down.
    false_seat: f32,
    /// A user who moves with a level head and still hands gives it nothing to tell the feet apart by.
    no_rhythm: f32,
    /// How much more the left foot has lately been down than the right.
    mean_imbalance: f32,
    /// A head that stands still while the hands go on misleads it.
    head_lost: Spring<f32>,
}

impl Trust {
    pub fn update(&mut self, estimate: &Posture, now: &Situation, dt: f32) -> LearnedWeights {
        let false_seat = SEAT_FEET_AHEAD.at(now.feet_behind) * SEAT_CROUCH.at(now.crouch) * SEAT_SPEED.at(now.speed);
        self.false_seat += (false_seat - self.false_seat) * approach(dt, SEAT_SECONDS);

        let imbalance = estimate.feet[0].contact - estimate.feet[1].contact;
        self.mean_imbalance += (imbalance - self.mean_imbalance) * approach(dt, RHYTHM_SECONDS);
        let alternation = (imbalance - self.mean_imbalance).abs().min(1.0);
        let rhythm = alternation.max(RESTING.at(now.speed)).max(RUNNING.at(now.speed));
        self.no_rhythm += (1.0 - rhythm - self.no_rhythm) * approach(dt, RHYTHM_SECONDS);

        let head_lost = self.head_lost.follow(now.is_head_lost.into(), HEAD_LOSS_RATE, dt);
        // It has seen next to nobody on the floor, and nobody glide along without a step.
        let body = (1.0 - now.on_floor) * (1.0 - self.false_seat) * (1.0 - head_lost);
        LearnedWeights { body, feet: body * ROOT_IS_STILL.at(now.root_speed) * HAS_RHYTHM.at(self.no_rhythm) }
    }
}
