//! Which frame of its walk a billboard shows.

use glam::Vec3;

use super::BillboardAtlas;

/// Eye heights a second above which a billboard walks, and the most that count.
const WALKING_SPEED: f32 = 0.2;
const MAX_SPEED: f32 = 4.0;
/// The share of a change of speed that it follows in a second.
const SPEED_RESPONSE: f32 = 8.0;
/// The most strides in a second.
const MAX_CADENCE: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BillboardWalk {
    /// Where it last stood in the world.
    pub position: Vec3,
    speed: f32,
    /// The fraction of a stride.
    phase: f32,
}

impl BillboardWalk {
    /// `least_speed` and `stride` are in eye heights, of which it has `height` metres.
    pub fn advance(&mut self, position: Vec3, height: f32, least_speed: f32, stride: f32, dt: f32) {
        if dt <= 0.0 {
            return;
        }
        let travel = (position - self.position).with_y(0.0).length();
        let speed = (travel / (height * dt)).max(least_speed).min(MAX_SPEED);
        self.position = position;
        self.speed += (speed - self.speed) * (SPEED_RESPONSE * dt).min(1.0);
        let cadence = (self.speed / stride).min(MAX_CADENCE);
        self.phase += (cadence * dt).min(1.0);
        self.phase -= f32::from(self.phase >= 1.0);
    }

    /// `None` unless it walks.
    pub fn atlas_row(&self) -> Option<u8> {
        let rows = BillboardAtlas::WALKING_ROWS;
        (self.speed > WALKING_SPEED)
            .then(|| (rows.start + (self.phase * rows.len() as f32) as usize % rows.len()) as u8)
    }
}
