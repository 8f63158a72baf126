//! Where a seat or a target holds the hips, the palms and the ankles.
//!
//! Rotations alone would leave a copy's hand a little off its prop, and a stand-in's far off.

use std::array::from_fn;

use glam::{Vec3, Vec4};

use super::curve::{Along, Curve};
use super::trailers::{PINS, POSITION_BYTES, TrailerBytes, entries, is_in_range, position, position_bytes, put};
use crate::math::saturate;

/// The left and the right palm, the left and the right ankle, and the hips.
pub(crate) const PIN_COUNT: usize = 5;
const WEIGHT_STEPS: f32 = 255.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pin {
    /// Relative to the root, in eye heights.
    pub position: Vec3,
    /// 0 for a joint that nothing holds.
    pub weight: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Pins(pub [Pin; PIN_COUNT]);

impl Pins {
    /// One that is too far from the root to write is left out.
    pub(super) fn write(&self, out: &mut TrailerBytes) {
        let mut content = TrailerBytes::from_slice(&[0]);
        for (index, pin) in self.0.iter().enumerate() {
            let weight = (saturate(pin.weight) * WEIGHT_STEPS).round() as u8;
            if weight > 0 && is_in_range(pin.position) {
                content[0] |= 1 << index;
                content.extend(position_bytes(pin.position));
                content.push(weight);
            }
        }
        if content[0] != 0 {
            put(out, PINS, &content);
        }
    }

    /// From all of a packet's trailers.
    pub(super) fn read(trailers: &[u8]) -> Option<Self> {
        let (_, content) = entries(trailers).find(|entry| entry.0 == PINS)?;
        let (present, mut rest) = content.split_first()?;
        let mut pins = Self::default();
        for (_, pin) in pins.0.iter_mut().enumerate().filter(|(index, _)| present >> index & 1 == 1) {
            let bytes = rest.split_off(..=POSITION_BYTES)?;
            *pin = Pin { position: position(bytes)?, weight: f32::from(bytes[POSITION_BYTES]) / WEIGHT_STEPS };
        }
        Some(pins)
    }

    /// Positions with weights. A joint that is not held takes its position from `others`.
    fn channels(pins: Option<&Self>, others: &[Vec4; PIN_COUNT]) -> [Vec4; PIN_COUNT] {
        from_fn(|index| match pins.map(|pins| pins.0[index]).filter(|pin| pin.weight > 0.0) {
            Some(pin) => pin.position.extend(pin.weight),
            None => others[index].with_w(0.0),
        })
    }
}

/// Pins between packets, on a curve of the same kind as the bones'.
#[derive(Debug)]
pub(super) struct PinCurve(pub Curve<PIN_COUNT, 0>);

impl PinCurve {
    pub fn at(pins: Option<&Pins>) -> Self {
        Self(Curve::at(Pins::channels(pins, &[Vec4::ZERO; PIN_COUNT])))
    }

    /// Whether the segment has no weight at either end.
    pub fn is_idle(&self) -> bool {
        self.0.from.iter().chain(&self.0.to).all(|channel| channel.w <= 0.0)
    }

    /// Each packet comes with the seconds since the one before it.
    pub fn head_for(&mut self, (next, seconds): (Option<&Pins>, f32), after: Option<(Option<&Pins>, f32)>) {
        let mut step = (Pins::channels(next, &self.0.to), seconds);
        for (channel, value) in step.0.iter().enumerate() {
            if self.0.to[channel].w <= 0.0 {
                self.0.rest_at(channel, value.with_w(0.0));
            }
        }
        let after = after.map(|(pins, later)| (Pins::channels(pins, &step.0), later));
        let (before, after) = self.0.slopes(&mut step, after);
        self.0.head_for(step, &before, after, 0.0);
    }

    pub fn sample(&self, along: Along) -> Pins {
        Pins(from_fn(|channel| {
            let value = self.0.value(channel, along);
            Pin { position: value.truncate(), weight: saturate(value.w) }
        }))
    }
}
