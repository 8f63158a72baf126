//! A blend weight that eases between 0 and 1 with no jump in speed, even when it is reversed halfway.
//!
//! The method is bang-bang control: the weight accelerates toward its goal at a constant rate, and decelerates at the
//! same rate just in time to stop there.

/// A weight from 0 to 1, and its motion. The default is at rest at 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct EasedWeight {
    weight: f32,
    /// In weight per second.
    velocity: f32,
    /// 0 or 1.
    goal: f32,
    /// In weight per second squared.
    acceleration: f32,
    /// The acceleration of the fade that this one interrupted. After a reversal the weight brakes at least this hard,
    /// so that it stops before the old goal.
    previous_acceleration: f32,
}

impl EasedWeight {
    /// A fade that is shorter than this jumps straight to its goal.
    const MIN_SECONDS: f32 = 1e-3;

    /// A fade that starts at 0 and reaches 1 in `seconds`.
    pub fn rising(seconds: f32) -> Self {
        let mut fade = Self::default();
        fade.rise(seconds);
        fade
    }

    /// A fade that starts at 1 and reaches 0 in `seconds`.
    pub fn falling(seconds: f32) -> Self {
        let mut fade = Self::rising(0.0);
        fade.fall(seconds);
        fade
    }

    /// Starts moving toward 1. `seconds` is the time that the whole way from 0 would take. A fade that is already
    /// rising keeps its pace, unless `seconds` is so short that it jumps.
    pub fn rise(&mut self, seconds: f32) {
        self.set_goal(1.0, seconds);
    }

    /// Starts moving toward 0, as [`Self::rise`] does toward 1.
    pub fn fall(&mut self, seconds: f32) {
        self.set_goal(0.0, seconds);
    }

    fn set_goal(&mut self, goal: f32, seconds: f32) {
        if seconds < Self::MIN_SECONDS {
            *self = Self { weight: goal, goal, ..Self::default() };
        } else if goal != self.goal {
            self.goal = goal;
            self.previous_acceleration = self.acceleration;
            // Half the way takes half the time: 1/2 = acceleration * (seconds / 2)² / 2.
            self.acceleration = 4.0 / (seconds * seconds);
        }
    }

    pub fn advance(&mut self, dt: f32) {
        let to_goal = self.goal - self.weight;
        if dt <= 0.0 || (to_goal == 0.0 && self.velocity == 0.0) {
            return;
        }
        let is_going_away = self.velocity * to_goal < 0.0;
        let acceleration =
            if is_going_away { self.acceleration.max(self.previous_acceleration) } else { self.acceleration };
        let max_speed_change = dt * acceleration;
        // The highest speed from which the weight can still stop at the goal, braking in steps of `dt`.
        let discriminant = 0.25 * max_speed_change * max_speed_change + 2.0 * self.acceleration * to_goal.abs();
        let stoppable_speed = discriminant.sqrt() - 0.5 * max_speed_change;
        self.velocity += (stoppable_speed.copysign(to_goal) - self.velocity).clamp(-max_speed_change, max_speed_change);
        self.weight += self.velocity * dt;
        let has_arrived = !is_going_away && to_goal.abs() <= 0.5 * max_speed_change * dt;
        if has_arrived || !(0.0..=1.0).contains(&self.weight) {
            self.weight = if has_arrived { self.goal } else { self.weight.clamp(0.0, 1.0) };
            self.velocity = 0.0;
        }
    }

    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Whether the weight has faded out: it is 0 and is not about to rise.
    pub fn has_faded_out(&self) -> bool {
        self.weight == 0.0 && self.goal == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fade_takes_its_seconds_at_any_rate() {
        for rate in [20.0, 60.0, 144.0, 1_000.0] {
            let (mut fade, mut seconds) = (EasedWeight::rising(0.5), 0.0);
            while fade.weight() < 1.0 {
                fade.advance(1.0 / rate);
                seconds += 1.0 / rate;
                assert!(seconds < 0.51 + 1.0 / rate, "{rate}");
            }
            assert!(seconds > 0.49 - 2.0 / rate, "{rate}: {seconds}");
        }
    }

    #[test]
    fn fade_that_turns_back_keeps_its_speed() {
        let (mut fade, mut weights) = (EasedWeight::rising(0.4), Vec::new());
        for frame in 0..120 {
            if frame == 12 {
                fade.fall(1.0);
            }
            fade.advance(1.0 / 60.0);
            weights.push(fade.weight());
        }
        let max_second_difference = 4.0 / 0.4_f32.powi(2) / 3_600.0;
        assert!(
            weights.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 1.5 * max_second_difference)
        );
        assert!(fade.has_faded_out());
    }
}
