//! Interpolates the bones, the face, the stretch and the pins between packets.
//!
//! The *stretch* is the arms' lengths, the spine's stretch and the positions of hands that have no arms. The *pins* are
//! the positions at which seats and targets hold the palms, the ankles and the hips.
//!
//! The bones and the pins follow Hermite curves. For the others, the values at both ends are kept, to be blended
//! linearly.

use super::curve::{Curve, Knot, RotationCurve, SegmentTime};
use super::face::FaceData;
use super::packet::{DecodedBody, EncodedPacket};
use super::pins::PinCurve;
use super::trailers::StretchTrailers;

/// The layout is fixed, with what every frame reads first.
#[derive(Debug)]
#[repr(C)]
pub(super) struct BodyCurve {
    /// Whether `pins` has any weight. While it has none, it is not updated.
    pub has_pins: bool,
    /// The stretch in the packets at the segment's start and end.
    pub trailers: [StretchTrailers; 2],
    /// The faces in the packets at the segment's start and end.
    pub faces: [FaceData; 2],
    pub rotations: RotationCurve,
    /// The time of the packet in `lookahead`, if that is the one after the segment's end.
    lookahead_time: Option<f64>,
    /// A packet is decoded here for the end velocity of one segment, and kept so that the next need not decode it
    /// again.
    lookahead: DecodedBody,
    pub pins: PinCurve,
}

impl BodyCurve {
    pub fn resting_at(packet: &EncodedPacket) -> Self {
        let body = DecodedBody::of(packet);
        Self {
            has_pins: body.pins.is_some(),
            trailers: [body.trailers; 2],
            faces: [body.face.clone(), body.face.clone()],
            rotations: Curve::resting_at(bytemuck::cast(body.rotations)),
            lookahead_time: None,
            pins: PinCurve::resting_at(body.pins.as_ref()),
            lookahead: body,
        }
    }

    /// Begins a segment to the `next` packet, which comes `interval` seconds after the last.
    pub fn begin_segment(&mut self, next: &EncodedPacket, interval: f32, following: Option<&EncodedPacket>) {
        if self.lookahead_time != Some(next.time) {
            next.decode(&mut self.lookahead);
        }
        let next_rotations = self.lookahead.rotations;
        let next_pins = self.lookahead.pins;
        self.trailers = [self.trailers[1], self.lookahead.trailers];
        self.faces.swap(0, 1);
        std::mem::swap(&mut self.faces[1], &mut self.lookahead.face);

        self.lookahead_time = following.map(|following| following.time);
        if let Some(following) = following {
            following.decode(&mut self.lookahead);
        }
        let following_interval = following.map(|following| following.seconds_since(next));
        let following_rotations = following_interval.map(|interval| (&self.lookahead.rotations, interval));
        self.rotations.begin_rotation_segment((&next_rotations, interval), following_rotations);
        if self.has_pins || next_pins.is_some() {
            let following_pins = following_interval.map(|interval| (self.lookahead.pins.as_ref(), interval));
            self.pins.begin_segment((next_pins.as_ref(), interval), following_pins);
            self.has_pins = !self.pins.is_idle();
        }
    }

    /// Restarts the segment at `time`, with an end velocity that leads to a `following` packet, which comes `interval`
    /// seconds after the segment's end.
    pub fn refit(&mut self, time: SegmentTime, following: &EncodedPacket, interval: f32) {
        let values = bytemuck::cast(DecodedBody::of(following).rotations);
        self.rotations.refit(time, Some(Knot { values, interval }));
        if self.has_pins {
            self.pins.curve.refit(time, None);
        }
    }

    /// Ends the segment at `time`.
    pub fn truncate(&mut self, time: SegmentTime) {
        self.rotations.truncate(time);
        if self.has_pins {
            self.pins.curve.truncate(time);
        }
    }

    /// Slows to a stop over `duration`, when there is no next packet. The face and the stretch hold still.
    pub fn coast(&mut self, duration: f32) {
        self.rotations.coast(duration);
        self.faces[0] = self.faces[1].clone();
        self.trailers[0] = self.trailers[1];
        if self.has_pins {
            self.pins.curve.coast(duration);
        }
    }
}
