//! The bones, the face and the pins between packets.

use super::curve::{Along, Curve};
use super::packet::{DecodedBody, EncodedPacket, FaceData};
use super::pins::PinCurve;
use super::trailers::Trailers;
use crate::skeleton::PADDED_BONES;

#[derive(Debug)]
#[repr(C)]
pub(super) struct BodyCurve {
    /// Whether `pins` has any weight. Until it has, it is not kept up.
    pub has_pins: bool,
    /// Of the packets that the segment is between.
    pub trailers: [Trailers; 2],
    pub faces: [FaceData; 2],
    pub turns: Curve<PADDED_BONES, PADDED_BONES>,
    /// The time of the packet after those, if it has been decoded.
    ahead_time: Option<f64>,
    ahead: DecodedBody,
    pub pins: PinCurve,
}

impl BodyCurve {
    pub fn at(packet: &EncodedPacket) -> Self {
        let body = DecodedBody::of(packet);
        Self {
            has_pins: body.pins.is_some(),
            trailers: [body.trailers; 2],
            faces: [body.face.clone(), body.face.clone()],
            turns: Curve::at(bytemuck::cast(body.rotations)),
            ahead_time: None,
            pins: PinCurve::at(body.pins.as_ref()),
            ahead: body,
        }
    }

    /// Begins a segment toward a packet that comes `seconds` after the last.
    pub fn head_for(&mut self, next: &EncodedPacket, seconds: f32, after: Option<&EncodedPacket>) {
        if self.ahead_time != Some(next.time) {
            next.decode(&mut self.ahead);
        }
        let (rotations, pins) = (self.ahead.rotations, self.ahead.pins);
        self.trailers = [self.trailers[1], self.ahead.trailers];
        self.faces.swap(0, 1);
        std::mem::swap(&mut self.faces[1], &mut self.ahead.face);
        self.ahead_time = after.map(|after| after.time);
        if let Some(after) = after {
            after.decode(&mut self.ahead);
        }
        let later = after.map(|after| (after.time - next.time) as f32);
        self.turns.head_for_rotations((&rotations, seconds), later.map(|later| (&self.ahead.rotations, later)));
        if self.has_pins || pins.is_some() {
            self.pins.head_for((pins.as_ref(), seconds), later.map(|later| (self.ahead.pins.as_ref(), later)));
            self.has_pins = !self.pins.is_idle();
        }
    }

    /// As [`Curve::steer`], for a packet that comes `seconds` after the segment's end.
    pub fn steer(&mut self, along: Along, after: &EncodedPacket, seconds: f32) {
        self.turns.steer(along, Some((bytemuck::cast(DecodedBody::of(after).rotations), seconds)));
        if self.has_pins {
            self.pins.0.steer(along, None);
        }
    }

    pub fn cut(&mut self, along: Along) {
        self.turns.cut(along);
        if self.has_pins {
            self.pins.0.cut(along);
        }
    }

    pub fn coast(&mut self, seconds: f32) {
        self.turns.coast(seconds);
        self.faces[0] = self.faces[1].clone();
        self.trailers[0] = self.trailers[1];
        if self.has_pins {
            self.pins.0.coast(seconds);
        }
    }
}
