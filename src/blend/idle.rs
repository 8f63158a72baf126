//! Idle motion of a face: blinks, saccades (small darts of the eyes) and the wandering of a head.
//!
//! Time is cut into equal spans, and each span's random numbers come from a hash of the seed and the span's index. So
//! the motion needs no state, and does not depend on the frame rate.

use glam::Vec2;

use crate::math::smoothstep;

/// The seconds of a span that holds one blink, and of a span that holds one saccade.
const BLINK_SPAN: f64 = 3.6;
const SACCADE_SPAN: f64 = 1.3;
/// The seconds in which a head wanders from one random yaw and roll to the next.
const WANDER_SPAN: f64 = 1.1;
/// An event starts at a random time in the middle of its span, so that it is over before the span ends. These are the
/// fractions of the span before that window, and within it.
const EVENT_MARGIN: f64 = 0.1;
const EVENT_WINDOW: f64 = 0.8;

/// The seconds for which the lids close, stay closed and open in a blink.
const BLINK_CLOSING_TIME: f32 = 0.07;
const BLINK_CLOSED_TIME: f32 = 0.03;
const BLINK_OPENING_TIME: f32 = 0.16;
/// The seconds that a saccade takes.
const SACCADE_TIME: f32 = 0.04;
/// The most radians by which saccades move the gaze, horizontally and vertically.
const MAX_SACCADE_ANGLES: Vec2 = Vec2::new(0.07, 0.035);

/// 2⁶⁴ over the golden ratio, which spreads consecutive spans' seeds far apart.
const SPAN_SEED_STEP: u64 = 0x9e37_79b9_7f4a_7c15;

/// Independent sequences of random numbers. The discriminant goes into the top four bits of the seed.
#[derive(Clone, Copy)]
enum RandomStream {
    BlinkTime = 1,
    SaccadeTime = 2,
    SaccadeTarget = 3,
    Wander = 4,
}

/// One avatar's idle motion at one instant.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct IdleMotion {
    pub seed: u64,
    /// The avatar's clock, in seconds.
    pub time: f64,
}

impl IdleMotion {
    /// How far the lids are closed, from 0 to 1.
    pub fn blink(&self) -> f32 {
        let (_, elapsed) = self.current_event(BLINK_SPAN, RandomStream::BlinkTime);
        let opening_start = BLINK_CLOSING_TIME + BLINK_CLOSED_TIME;
        let closing = smoothstep(0.0, BLINK_CLOSING_TIME, elapsed);
        let opening = smoothstep(opening_start + BLINK_OPENING_TIME, opening_start, elapsed);
        closing * opening
    }

    /// The radians to add to the gaze's angles.
    pub fn saccade(&self) -> Vec2 {
        let (span, elapsed) = self.current_event(SACCADE_SPAN, RandomStream::SaccadeTime);
        // Where the eyes rest as a span starts.
        let fixation = |span: u64| match span {
            0 => Vec2::ZERO,
            _ => self.random_point(span, RandomStream::SaccadeTarget) * MAX_SACCADE_ANGLES,
        };
        match smoothstep(0.0, SACCADE_TIME, elapsed) {
            0.0 => fixation(span),
            1.0 => fixation(span.wrapping_add(1)),
            t => fixation(span).lerp(fixation(span.wrapping_add(1)), t),
        }
    }

    /// Value noise from -1 to 1, for the head's yaw and roll.
    pub fn wander(&self) -> Vec2 {
        let spans = self.time / WANDER_SPAN;
        let span = spans as u64;
        let from = self.random_point(span, RandomStream::Wander);
        let to = self.random_point(span.wrapping_add(1), RandomStream::Wander);
        from.lerp(to, smoothstep(0.0, 1.0, spans.fract() as f32))
    }

    /// The current span's index, and the seconds since its event started, which are negative until it does.
    fn current_event(&self, span_seconds: f64, stream: RandomStream) -> (u64, f32) {
        let span = (self.time / span_seconds) as u64;
        let start = span_seconds * (span as f64 + EVENT_MARGIN + EVENT_WINDOW * self.rng(span, stream).f64());
        (span, (self.time - start) as f32)
    }

    /// A point with both coordinates from -1 to 1.
    fn random_point(&self, span: u64, stream: RandomStream) -> Vec2 {
        let mut rng = self.rng(span, stream);
        Vec2::new(rng.f32(), rng.f32()) * 2.0 - 1.0
    }

    fn rng(&self, span: u64, stream: RandomStream) -> fastrand::Rng {
        let stream_seed = fastrand::Rng::with_seed(self.seed ^ ((stream as u64) << 60)).u64(..);
        fastrand::Rng::with_seed(stream_seed.wrapping_add(span.wrapping_mul(SPAN_SEED_STEP)))
    }
}
