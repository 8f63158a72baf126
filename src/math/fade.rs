//! A weight that goes between 0 and 1 with no jump in speed, even when it turns back halfway.

/// It speeds up for the first half of the way, and slows down for the second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Fade {
    weight: f32,
    velocity: f32,
    goal: f32,
    acceleration: f32,
    /// That of the fade which it interrupted, and with which it can stop short of that one's goal.
    braking: f32,
}

impl Fade {
    /// A shorter fade is a cut.
    const LEAST_SECONDS: f32 = 1e-3;

    /// One that has begun to rise from 0.
    pub fn rising(seconds: f32) -> Self {
        let mut fade = Self::default();
        fade.rise(seconds);
        fade
    }

    /// One that has begun to fall from 1.
    pub fn falling(seconds: f32) -> Self {
        let mut fade = Self::rising(0.0);
        fade.fall(seconds);
        fade
    }

    /// `seconds` are for the whole way. A fade that is rising already goes on as it is.
    pub fn rise(&mut self, seconds: f32) {
        self.head_for(1.0, seconds);
    }

    pub fn fall(&mut self, seconds: f32) {
        self.head_for(0.0, seconds);
    }

    fn head_for(&mut self, goal: f32, seconds: f32) {
        if seconds < Self::LEAST_SECONDS {
            *self = Self { weight: goal, goal, ..Self::default() };
        } else if goal != self.goal {
            self.goal = goal;
            self.braking = std::mem::replace(&mut self.acceleration, 4.0 / (seconds * seconds));
        }
    }

    pub fn advance(&mut self, dt: f32) {
        let gap = self.goal - self.weight;
        if dt <= 0.0 || (gap == 0.0 && self.velocity == 0.0) {
            return;
        }
        let is_going_away = self.velocity * gap < 0.0;
        let change = dt * if is_going_away { self.acceleration.max(self.braking) } else { self.acceleration };
        // The speed from which it can still stop at the goal, in steps of this length.
        let speed = (0.25 * change * change + 2.0 * self.acceleration * gap.abs()).sqrt() - 0.5 * change;
        self.velocity += (speed.copysign(gap) - self.velocity).clamp(-change, change);
        self.weight += self.velocity * dt;
        let has_arrived = !is_going_away && gap.abs() <= 0.5 * change * dt;
        if has_arrived || !(0.0..=1.0).contains(&self.weight) {
            self.weight = if has_arrived { self.goal } else { self.weight.clamp(0.0, 1.0) };
            self.velocity = 0.0;
        }
    }

    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// Whether it has come to rest at 0.
    pub fn is_over(&self) -> bool {
        self.weight == 0.0 && self.goal == 0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fade_takes_its_seconds_at_any_rate() {
        for rate in [20.0, 60.0, 144.0, 1_000.0] {
            let (mut fade, mut seconds) = (Fade::rising(0.5), 0.0);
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
        let (mut fade, mut weights) = (Fade::rising(0.4), Vec::new());
        for frame in 0..120 {
            if frame == 12 {
                fade.fall(1.0);
            }
            fade.advance(1.0 / 60.0);
            weights.push(fade.weight());
        }
        let most = 4.0 / 0.4_f32.powi(2) / 3_600.0;
        assert!(weights.windows(3).all(|three| (three[0] - 2.0 * three[1] + three[2]).abs() < 1.5 * most));
        assert!(fade.is_over());
    }
}
