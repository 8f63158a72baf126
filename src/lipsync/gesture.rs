//! Beat gestures: a speaker nods on stressed syllables, raises the brows on the strongest, and sways while talking.
//!
//! Stress is taken to be loudness above the speaker's own average, so a quiet microphone gives the same gestures.

use glam::{EulerRot, Quat, Vec2};

use super::feed::HOP;
use crate::math::{approach, smoothstep};

/// The seconds of speech over which loudness is averaged.
const AVERAGING_TIME: f32 = 2.0;
/// The decibels above that average at which stress starts, and is full.
const STRESS_RANGE: [f32; 2] = [1.0, 11.0];

/// Radians of a full nod, and by which the chin lifts while talking, so that the nods do not leave the head bowed.
const NOD_ANGLE: f32 = 0.11;
const LIFT_ANGLE: f32 = 0.02;
/// The most radians of turn and of tilt.
const SWAY_ANGLES: Vec2 = Vec2::new(0.045, 0.035);
/// The stress from which brows rise, and their weight at full stress.
const BROW_THRESHOLD: f32 = 0.75;
const BROW_WEIGHT: f32 = 0.4;
/// Time constants, in seconds.
const NOD_TIME: f32 = 0.08;
const TALKING_TIME: f32 = 0.3;
const BROW_RISE_TIME: f32 = 0.07;
const BROW_FALL_TIME: f32 = 0.3;
/// Below this a value that is falling becomes 0, so that a silent avatar can sleep.
const SETTLED: f32 = 2e-3;

/// How the present sound is spoken. Both are from 0 to 1, and 0 in silence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Prosody {
    speech: f32,
    stress: f32,
}

/// One speaker's average loudness.
#[derive(Debug, Default)]
pub(super) struct StressMeter {
    average_decibels: f32,
    /// The seconds of speech in that average.
    heard: f32,
}

impl StressMeter {
    /// Takes a frame's level in decibels, and the likelihood that it is speech.
    pub fn hear(&mut self, decibels: f32, speech: f32) -> Prosody {
        if speech < 0.5 {
            return Prosody::default();
        }
        self.heard = (self.heard + HOP).min(AVERAGING_TIME);
        self.average_decibels += (decibels - self.average_decibels) * HOP / self.heard;
        let stress = smoothstep(STRESS_RANGE[0], STRESS_RANGE[1], decibels - self.average_decibels);
        Prosody { speech, stress: speech * stress }
    }
}

/// `value` after `dt` seconds of following `target` with this time constant.
fn follow(value: f32, target: f32, time: f32, dt: f32) -> f32 {
    if target == 0.0 && value < SETTLED { 0.0 } else { value + (target - value) * approach(dt, time) }
}

impl Prosody {
    /// The weight of raised brows, `dt` seconds after it was `brows`.
    pub fn raise_brows(self, brows: f32, dt: f32) -> f32 {
        let target = BROW_WEIGHT * smoothstep(BROW_THRESHOLD, 1.0, self.stress);
        follow(brows, target, if target > brows { BROW_RISE_TIME } else { BROW_FALL_TIME }, dt)
    }
}

/// The head's part. Each signal passes two filters in turn, so that the head starts and stops with no jerk.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HeadGesture {
    nod: [f32; 2],
    talking: [f32; 2],
    /// Radians of turn and of tilt.
    sway: Vec2,
}

impl HeadGesture {
    /// `wander` is a turn and a tilt, each from -1 to 1, that change slowly.
    pub fn advance(&mut self, prosody: Prosody, wander: Vec2, dt: f32) {
        for (stages, input, time) in
            [(&mut self.nod, prosody.stress, NOD_TIME), (&mut self.talking, prosody.speech, TALKING_TIME)]
        {
            stages[0] = follow(stages[0], input, time, dt);
            stages[1] = follow(stages[1], stages[0], time, dt);
        }
        self.sway = wander * SWAY_ANGLES * self.talking[1];
    }

    pub fn is_at_rest(&self) -> bool {
        self.nod == [0.0; 2] && self.talking == [0.0; 2]
    }

    /// In the axes of the T-pose.
    pub fn rotation(&self) -> Quat {
        let pitch = NOD_ANGLE * self.nod[1] - LIFT_ANGLE * self.talking[1];
        Quat::from_euler(EulerRot::YXZ, self.sway.x, pitch, self.sway.y)
    }
}
