//! Blinks, small darts of the eyes, and a head's wandering.
//! They depend on the seed and the time alone, and so not on the frame rate.

use glam::Vec2;

use crate::math::smoothstep;

/// Time is cut into spans of these many seconds, with one event at a random place in each.
const BLINK_SPAN: f64 = 3.6;
const SACCADE_SPAN: f64 = 1.3;
/// Seconds in which lids close, and open again; and in which the eyes dart.
const CLOSING: f32 = 0.07;
const OPENING: f32 = 0.16;
const DARTING: f32 = 0.04;
/// Radians across, and up or down.
const SACCADE_REACH: Vec2 = Vec2::new(0.07, 0.035);
/// The seconds in which a head wanders from one random turn and tilt to the next.
const WANDER_SPAN: f64 = 1.1;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Idle {
    pub seed: u64,
    pub time: f64,
}

impl Idle {
    fn dice(&self, span: u64, kind: u64) -> fastrand::Rng {
        fastrand::Rng::with_seed(
            fastrand::Rng::with_seed(self.seed ^ kind << 60)
                .u64(..)
                .wrapping_add(span.wrapping_mul(0x9e37_79b9_7f4a_7c15)),
        )
    }

    /// The span's number, and the seconds since its event, which is clear of its ends.
    fn since(&self, seconds: f64, kind: u64) -> (u64, f32) {
        let span = (self.time / seconds) as u64;
        let event = seconds * (span as f64 + 0.1 + 0.8 * self.dice(span, kind).f64());
        (span, (self.time - event) as f32)
    }

    pub fn blink(&self) -> f32 {
        let since = self.since(BLINK_SPAN, 1).1;
        smoothstep(0.0, CLOSING, since) * smoothstep(CLOSING + 0.03 + OPENING, CLOSING + 0.03, since)
    }

    /// Value noise from -1 to 1, for a turn and a tilt.
    pub fn wander(&self) -> Vec2 {
        let spans = self.time / WANDER_SPAN;
        let [from, to] = [0, 1].map(|ahead| self.random_point((spans as u64).wrapping_add(ahead), 4));
        from.lerp(to, smoothstep(0.0, 1.0, spans.fract() as f32))
    }

    fn random_point(&self, span: u64, kind: u64) -> Vec2 {
        let mut dice = self.dice(span, kind);
        Vec2::new(dice.f32(), dice.f32()) * 2.0 - 1.0
    }

    /// What is added to the gaze's angles.
    pub fn saccade(&self) -> Vec2 {
        let (span, since) = self.since(SACCADE_SPAN, 2);
        let rest = |span: u64| if span == 0 { Vec2::ZERO } else { self.random_point(span, 3) * SACCADE_REACH };
        match smoothstep(0.0, DARTING, since) {
            0.0 => rest(span),
            1.0 => rest(span.wrapping_add(1)),
            t => rest(span).lerp(rest(span.wrapping_add(1)), t),
        }
    }
}
