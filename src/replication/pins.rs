//! Pins: the positions at which a seat or a target holds the hips, the palms and the ankles.
//!
//! With rotations alone, a received hand would be a little off its prop, and that of a stand-in model far off.

use std::array::from_fn;

use glam::{Vec3, Vec4};

use super::curve::{Curve, Knot, SegmentTime};
use super::trailers::{
    PINS_TAG, POSITION_BYTES, TrailerBytes, can_encode_position, decode_position, encode_position, iter_trailers,
    push_trailer,
};
use crate::math::saturate;

/// In order: the left and the right palm, the left and the right ankle, and the hips.
pub(crate) const PIN_COUNT: usize = 5;
const WEIGHT_STEPS: f32 = 255.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pin {
    /// Relative to the root, in eye heights.
    pub position: Vec3,
    /// From 0, for a joint that nothing holds, to 1.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pins(pub [Pin; PIN_COUNT]);

impl Pins {
    /// Appends a trailer, if any pin has weight: a mask of those pins, then each one's position and a byte for its
    /// weight.
    ///
    /// A pin that is too far from the root to encode is left out.
    pub(super) fn write(&self, out: &mut TrailerBytes) {
        let mut mask = 0;
        let mut content = TrailerBytes::from_slice(&[0]);
        for (index, pin) in self.0.iter().enumerate() {
            let weight = (saturate(pin.weight) * WEIGHT_STEPS).round() as u8;
            if weight > 0 && can_encode_position(pin.position) {
                mask |= 1 << index;
                content.extend(encode_position(pin.position));
                content.push(weight);
            }
        }
        if mask != 0 {
            content[0] = mask;
            push_trailer(out, PINS_TAG, &content);
        }
    }

    /// Reads the pins from all of a packet's trailers. `None` if their trailer is missing or too short.
    pub(super) fn read(trailers: &[u8]) -> Option<Self> {
        let (_, content) = iter_trailers(trailers).find(|&(tag, _)| tag == PINS_TAG)?;
        let (mask, mut rest) = content.split_first()?;
        let mut pins = Self::default();
        for (index, pin) in pins.0.iter_mut().enumerate() {
            if mask >> index & 1 == 1 {
                let bytes = rest.split_off(..=POSITION_BYTES)?;
                let weight = f32::from(bytes[POSITION_BYTES]) / WEIGHT_STEPS;
                *pin = Pin { position: decode_position(bytes)?, weight };
            }
        }
        Some(pins)
    }
}

/// Each pin as a curve's channel, with its position in xyz and its weight in w.
///
/// A joint that is not held keeps its position from `previous`, so that its pin fades out without moving.
fn to_channels(pins: Option<&Pins>, previous: &[Vec4; PIN_COUNT]) -> [Vec4; PIN_COUNT] {
    from_fn(|index| match pins.map(|pins| pins.0[index]) {
        Some(pin) if pin.weight > 0.0 => pin.position.extend(pin.weight),
        _ => previous[index].with_w(0.0),
    })
}

/// Interpolates pins between packets, on the same kind of curve as the bones, so that the two stay together.
#[derive(Debug)]
pub(super) struct PinCurve {
    pub curve: Curve<PIN_COUNT, 0>,
}

impl PinCurve {
    pub fn resting_at(pins: Option<&Pins>) -> Self {
        Self { curve: Curve::resting_at(to_channels(pins, &[Vec4::ZERO; PIN_COUNT])) }
    }

    /// Whether no pin has weight at either end of the segment.
    pub fn is_idle(&self) -> bool {
        self.curve.start.iter().chain(&self.curve.end).all(|channel| channel.w <= 0.0)
    }

    /// Begins a segment to the `next` packet's pins. Each packet's come with the seconds since the packet before it.
    pub fn begin_segment(&mut self, (next, interval): (Option<&Pins>, f32), following: Option<(Option<&Pins>, f32)>) {
        let mut next = Knot { values: to_channels(next, &self.curve.end), interval };
        for (channel, value) in next.values.iter().enumerate() {
            // A pin that had no weight fades in at its new position, and does not travel from its old one.
            if self.curve.end[channel].w <= 0.0 {
                self.curve.reset_channel(channel, value.with_w(0.0));
            }
        }
        let following = following.map(|(pins, interval)| Knot { values: to_channels(pins, &next.values), interval });
        let (incoming, outgoing) = self.curve.chords_around(&mut next, following);
        self.curve.begin_segment(&next, &incoming, outgoing);
    }

    pub fn sample(&self, time: SegmentTime) -> Pins {
        Pins(from_fn(|channel| {
            let value = self.curve.value(channel, time);
            Pin { position: value.truncate(), weight: saturate(value.w) }
        }))
    }
}
