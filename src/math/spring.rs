//! Following a goal with no jump in speed.

use std::ops::{Add, Mul, Sub};

/// Critically damped, and exact for any step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Spring<T> {
    pub value: T,
    pub velocity: T,
}

impl<T: Copy + Default + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Spring<T> {
    pub fn at(value: T) -> Self {
        Self { value, velocity: T::default() }
    }

    /// From rest, it covers 90% of the way in `4 / rate` seconds.
    pub fn follow(&mut self, goal: T, rate: f32, dt: f32) -> T {
        let (gap, left) = (self.value - goal, (-rate * dt).exp());
        let drift = (self.velocity + gap * rate) * dt;
        self.value = goal + (gap + drift) * left;
        self.velocity = (self.velocity - drift * rate) * left;
        self.value
    }
}
