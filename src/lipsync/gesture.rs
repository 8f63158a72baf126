//! Beat gestures: a speaker nods on stressed syllables, raises the brows on the strongest, and sways while talking.
//!
//! Stress is taken to be loudness above the speaker's own average, so a quiet microphone gives the same gestures.

use glam::{EulerRot, Quat, Vec2};

use super::feed::FRAME_SECONDS;
use crate::math::{smoothing_weight, smoothstep};

/// The seconds of speech over which loudness is averaged.
const AVERAGING_TIME: f32 = 2.0;
/// The decibels above the average loudness at which stress starts, and at which it is full.
const STRESS_START_DECIBELS: f32 = 1.0;
const STRESS_FULL_DECIBELS: f32 = 11.0;
/// A frame whose likelihood of speech is below this has no stress, and stays out of the average.
const MIN_SPEECH_LIKELIHOOD: f32 = 0.5;

/// The radians of a full nod.
const NOD_ANGLE: f32 = 0.11;
/// The radians by which the chin lifts while talking, so that the nods do not leave the head bowed.
const LIFT_ANGLE: f32 = 0.02;
/// The most radians of yaw and of roll.
const SWAY_ANGLES: Vec2 = Vec2::new(0.045, 0.035);
/// The stress from which brows rise, and their weight at full stress.
const BROW_THRESHOLD: f32 = 0.75;
const BROW_WEIGHT: f32 = 0.4;
/// The time constants of the filters, in seconds.
const NOD_TIME: f32 = 0.08;
const TALKING_TIME: f32 = 0.3;
const BROW_RISE_TIME: f32 = 0.07;
const BROW_FALL_TIME: f32 = 0.3;
/// A value that is falling to 0 snaps to it below this, so that a silent avatar can sleep.
const SETTLED_BELOW: f32 = 2e-3;

/// How the current sound is spoken. The default is silence.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Prosody {
    /// The likelihood that the sound is speech, from 0 to 1.
    speech: f32,
    /// How strongly the sound is stressed, from 0 to 1.
    stress: f32,
}

/// Measures stress against a running average of one speaker's loudness.
#[derive(Debug, Default)]
pub(super) struct StressMeter {
    average_decibels: f32,
    /// The seconds of speech in the average, up to [`AVERAGING_TIME`].
    averaged_seconds: f32,
}

impl StressMeter {
    /// Takes a frame's level in decibels and its likelihood of being speech, and returns its prosody.
    pub fn add_frame(&mut self, decibels: f32, speech: f32) -> Prosody {
        if speech < MIN_SPEECH_LIKELIHOOD {
            return Prosody::default();
        }
        self.averaged_seconds = (self.averaged_seconds + FRAME_SECONDS).min(AVERAGING_TIME);
        self.average_decibels += (decibels - self.average_decibels) * FRAME_SECONDS / self.averaged_seconds;
        let above_average = decibels - self.average_decibels;
        let stress = smoothstep(STRESS_START_DECIBELS, STRESS_FULL_DECIBELS, above_average);
        Prosody { speech, stress: speech * stress }
    }
}

/// A one-pole low-pass filter: returns `value` after it has followed `target` for `dt` seconds.
fn low_pass(value: f32, target: f32, time_constant: f32, dt: f32) -> f32 {
    if target == 0.0 && value < SETTLED_BELOW {
        0.0
    } else {
        value + (target - value) * smoothing_weight(dt, time_constant)
    }
}

/// Runs two low-pass filters in series, so that the output, `stages[1]`, starts and stops with no jerk.
fn low_pass_twice(stages: &mut [f32; 2], input: f32, time_constant: f32, dt: f32) {
    stages[0] = low_pass(stages[0], input, time_constant, dt);
    stages[1] = low_pass(stages[1], stages[0], time_constant, dt);
}

impl Prosody {
    /// The weight of raised brows, `dt` seconds after it was `brows`.
    pub fn raise_brows(self, brows: f32, dt: f32) -> f32 {
        let target = BROW_WEIGHT * smoothstep(BROW_THRESHOLD, 1.0, self.stress);
        let time_constant = if target > brows { BROW_RISE_TIME } else { BROW_FALL_TIME };
        low_pass(brows, target, time_constant, dt)
    }
}

/// The nod and sway of a speaker's head.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct HeadGesture {
    /// The two filter stages of [`Prosody::stress`].
    nod: [f32; 2],
    /// The two filter stages of [`Prosody::speech`].
    talking: [f32; 2],
    /// Radians of yaw and of roll.
    sway: Vec2,
}

impl HeadGesture {
    /// Advances by `dt` seconds. `wander` is slow noise from -1 to 1, for the yaw and the roll.
    pub fn advance(&mut self, prosody: Prosody, wander: Vec2, dt: f32) {
        low_pass_twice(&mut self.nod, prosody.stress, NOD_TIME, dt);
        low_pass_twice(&mut self.talking, prosody.speech, TALKING_TIME, dt);
        self.sway = wander * SWAY_ANGLES * self.talking[1];
    }

    pub fn is_at_rest(&self) -> bool {
        self.nod == [0.0; 2] && self.talking == [0.0; 2]
    }

    /// The rotation to add to the head, in the axes of the T-pose.
    pub fn rotation(&self) -> Quat {
        let pitch = NOD_ANGLE * self.nod[1] - LIFT_ANGLE * self.talking[1];
        Quat::from_euler(EulerRot::YXZ, self.sway.x, pitch, self.sway.y)
    }
}
