//! Picks the frame of the walk cycle that a billboard shows, from how fast the avatar moves.

use glam::Vec3;

use super::BillboardAtlas;

/// A billboard walks above this speed, in eye heights a second.
const WALKING_SPEED: f32 = 0.2;
/// A higher speed, as in a teleport, counts as this one.
const MAX_SPEED: f32 = 4.0;
/// The rate, per second, at which the smoothed speed approaches the measured speed.
const SPEED_RESPONSE: f32 = 8.0;
/// The most strides in a second.
const MAX_CADENCE: f32 = 2.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BillboardWalk {
    /// The avatar's position in the world at the last update.
    pub position: Vec3,
    /// The smoothed horizontal speed, in eye heights a second.
    speed: f32,
    /// How far through a stride the walk is, from 0 to 1.
    phase: f32,
}

impl BillboardWalk {
    /// Advances the walk by `dt` seconds, in which the avatar has moved to `position`.
    ///
    /// `eye_height` is in metres, and `stride` is in eye heights. `min_speed`, in eye heights a second, lets an avatar
    /// walk on the spot.
    pub fn advance(&mut self, position: Vec3, eye_height: f32, min_speed: f32, stride: f32, dt: f32) {
        if dt <= 0.0 {
            return;
        }
        let travel = (position - self.position).with_y(0.0).length();
        let speed = (travel / (eye_height * dt)).max(min_speed).min(MAX_SPEED);
        self.position = position;
        self.speed += (speed - self.speed) * (SPEED_RESPONSE * dt).min(1.0);
        let cadence = (self.speed / stride).min(MAX_CADENCE);
        self.phase += (cadence * dt).min(1.0);
        self.phase -= f32::from(self.phase >= 1.0);
    }

    /// The row of the atlas to show, or `None` if the avatar is not walking.
    pub fn atlas_row(&self) -> Option<u8> {
        let rows = BillboardAtlas::WALKING_ROWS;
        let frame = (self.phase * rows.len() as f32) as usize % rows.len();
        (self.speed > WALKING_SPEED).then_some((rows.start + frame) as u8)
    }
}
