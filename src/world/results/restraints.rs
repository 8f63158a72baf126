//! What holds or carries a body in a frame, as far as packets and the camera need to know.

use crate::ik::TargetKind;
use crate::math::Transform;
use crate::replication::{PIN_COUNT, Ride};

/// The parts of the body that a packet's pins hold, in the pins' order.
pub(in crate::world) const PINNED_TARGETS: [TargetKind; PIN_COUNT] =
    [TargetKind::LeftHand, TargetKind::RightHand, TargetKind::LeftFoot, TargetKind::RightFoot, TargetKind::Hips];

/// The seat, the targets and the vehicle that hold a body in this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::world) struct Restraints {
    /// How firmly a seat, a target or a received pin holds each of [`PINNED_TARGETS`], from 0 to 1.
    pub pin_weights: [f32; PIN_COUNT],
    /// Takes the play space to where a seat has it, relative to the root.
    pub seat_offset: Transform,
    pub ride: Option<Ride>,
}

impl Restraints {
    /// Raises a pin's weight to at least `weight`. Does nothing for a kind that packets do not pin.
    pub fn raise_pin_weight(&mut self, kind: TargetKind, weight: f32) {
        if let Some(index) = PINNED_TARGETS.iter().position(|&pinned| pinned == kind) {
            self.pin_weights[index] = self.pin_weights[index].max(weight);
        }
    }
}
