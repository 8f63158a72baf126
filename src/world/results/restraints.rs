//! What holds or carries a body in a frame, as far as packets and the camera need to know.

use crate::ik::TargetKind;
use crate::math::Transform;
use crate::replication::{PIN_COUNT, Ride};

/// What a packet's pins are of, in their order.
pub(in crate::world) const PINNED: [TargetKind; PIN_COUNT] =
    [TargetKind::LeftHand, TargetKind::RightHand, TargetKind::LeftFoot, TargetKind::RightFoot, TargetKind::Hips];

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) struct Restraints {
    pub pin_weights: [f32; PIN_COUNT],
    /// Takes the play space to where a seat has it, relative to the root.
    pub seat_offset: Transform,
    pub ride: Option<Ride>,
}

impl Restraints {
    /// It ignores a kind that packets do not pin.
    pub fn note_pin(&mut self, kind: TargetKind, weight: f32) {
        if let Some(index) = PINNED.iter().position(|&pinned| pinned == kind) {
            self.pin_weights[index] = self.pin_weights[index].max(weight);
        }
    }
}
