//! How far the learned model is believed. Where it is out of its depth, the rule takes over.

use super::posture::Posture;
use crate::math::{Spring, approach, smoothstep};

/// Seconds over which each kind of doubt comes and goes.
const SEAT_SECONDS: f32 = 0.15;
const RHYTHM_SECONDS: f32 = 0.6;

/// Lengths are in legs.
pub(super) struct Situation {
    /// Over the ground, and the part of that which comes from the root and not from the user's own steps.
    pub speed: f32,
    pub gliding: f32,
    pub on_floor: f32,
    pub crouch: f32,
    pub is_head_lost: bool,
    /// How far both feet are behind where the model would have them.
    pub feet_behind: f32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Trust {
    /// The model cannot see where the feet were left, so to it a crouch with a level head looks like sitting down.
    false_seat: f32,
    /// A user who moves with a level head and still hands gives it nothing to tell the feet apart by.
    no_rhythm: f32,
    /// How much more the left foot has lately been down than the right.
    usual_leaning: f32,
    /// A head that stands still while the hands go on misleads it.
    headless: Spring<f32>,
}

impl Trust {
    /// In the body, and in the feet.
    pub fn update(&mut self, estimate: &Posture, now: &Situation, dt: f32) -> (f32, f32) {
        let false_seat = smoothstep(0.12, 0.24, now.feet_behind)
            * smoothstep(0.12, 0.25, now.crouch)
            * smoothstep(0.6, 0.3, now.speed);
        self.false_seat += (false_seat - self.false_seat) * approach(dt, SEAT_SECONDS);
        let leaning = estimate.feet[0].contact - estimate.feet[1].contact;
        self.usual_leaning += (leaning - self.usual_leaning) * approach(dt, RHYTHM_SECONDS);
        let apart = (leaning - self.usual_leaning).abs().min(1.0);
        // Both feet are down at rest, and both are up in a run.
        let excused = smoothstep(0.4, 0.2, now.speed).max(smoothstep(1.6, 2.2, now.speed));
        self.no_rhythm += (1.0 - apart.max(excused) - self.no_rhythm) * approach(dt, RHYTHM_SECONDS);

        // It has seen nobody on the floor, nor anyone glide along without a step.
        let body = (1.0 - now.on_floor)
            * (1.0 - self.false_seat)
            * (1.0 - self.headless.follow(now.is_head_lost.into(), 5.0, dt));
        (body, body * smoothstep(0.5, 0.15, now.gliding) * smoothstep(0.75, 0.55, self.no_rhythm))
    }
}
