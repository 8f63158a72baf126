//! A critically damped spring, for following a moving goal with no jump in velocity.
//!
//! Each step uses the closed-form solution, so the spring is stable and exact for any time step.

use std::ops::{Add, Mul, Sub};

/// A smoothed value, and its velocity in units per second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DampedSpring<T> {
    pub value: T,
    pub velocity: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> DampedSpring<T> {
    /// A spring at rest at `value`.
    pub fn at(value: T) -> Self {
        Self { value, velocity: T::default() }
    }

    /// Advances `dt` seconds toward `goal`, and returns the new value.
    ///
    /// `rate` is the natural frequency in radians per second. From rest, the value covers 90% of the way in `4 / rate`
    /// seconds.
    pub fn follow(&mut self, goal: T, rate: f32, dt: f32) -> T {
        // offset(t) = (offset + (velocity + offset * rate) * t) * e^(-rate * t)
        let offset = self.value - goal;
        let decay = (-rate * dt).exp();
        let linear_term = (self.velocity + offset * rate) * dt;
        self.value = goal + (offset + linear_term) * decay;
        self.velocity = (self.velocity - linear_term * rate) * decay;
        self.value
    }
}
