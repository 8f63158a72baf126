//! What follows a packet's fields: a tag, a length and that many bytes, any number of times.
//!
//! A reader skips the tags that it does not know, and the first release skips them all.

use glam::Vec3;
use smallvec::SmallVec;

use crate::math::TINY;
use crate::skeleton::{Humanoid, Side, Stretch};

/// The padding after the last trailer reads as this tag.
const END: u8 = 0;
const ARMS: u8 = 1;
const SPINE: u8 = 2;
const LEFT_FREE_HAND: u8 = 3;
const RIGHT_FREE_HAND: u8 = 4;
pub(super) const PINS: u8 = 5;
pub(super) const VEHICLE: u8 = 6;
pub(super) const CUES: u8 = 7;

/// It has room for all that this release writes.
pub(super) type TrailerBytes = SmallVec<[u8; 96]>;
pub(super) const POSITION_BYTES: usize = 6;

/// Steps in an eye height.
const STEPS: f32 = 2_048.0;
const ARM_BITS: u32 = 12;
const MAX_ARM_STEPS: u32 = (1 << ARM_BITS) - 1;
/// The most by which a copy's arm differs from its model's, as a fraction. It is a little more than fitting can make it.
const MAX_ARM_STRETCH: f32 = 0.4;

/// The trailers of a pose's stretch. Lengths are in eye heights, so that they serve a model of another build.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Trailers {
    /// From shoulder to wrist. It is 0 for an arm that has its model's length.
    arm_lengths: [f32; 2],
    spine: Vec3,
    free_hands: [Option<Vec3>; 2],
}

impl Trailers {
    pub fn of(stretch: &Stretch, humanoid: &Humanoid) -> Self {
        let unit = humanoid.nominal_height;
        let arm_length = |side: Side| match stretch.arms[side as usize] {
            0.0 => 0.0,
            fraction => humanoid.arm_length(side) * (1.0 + fraction) / unit,
        };
        Self {
            arm_lengths: Side::BOTH.map(arm_length),
            spine: stretch.spine / unit,
            free_hands: stretch.free_hands.map(|hand| Some(hand? / unit)),
        }
    }

    /// In the model's own size.
    pub(super) fn stretch(&self, humanoid: &Humanoid) -> Stretch {
        let unit = humanoid.nominal_height;
        let arm_stretch = |side: Side| match self.arm_lengths[side as usize] {
            0.0 => 0.0,
            length => length * unit / humanoid.arm_length(side).max(TINY) - 1.0,
        };
        Stretch {
            arms: Side::BOTH.map(|side| arm_stretch(side).clamp(-MAX_ARM_STRETCH, MAX_ARM_STRETCH)),
            spine: self.spine * unit,
            free_hands: self.free_hands.map(|hand| Some(hand? * unit)),
        }
    }

    /// Without `has_positions`, only the arms are written.
    pub(super) fn write(&self, has_positions: bool, out: &mut TrailerBytes) {
        let [left, right] = self.arm_lengths.map(|length| ((length * STEPS).round() as u32).min(MAX_ARM_STEPS));
        if [left, right] != [0; 2] {
            put(out, ARMS, &(left | right << ARM_BITS).to_le_bytes()[..3]);
        }
        let [left, right] = self.free_hands;
        let spine = (self.spine != Vec3::ZERO).then_some(self.spine);
        for (tag, position) in [(SPINE, spine), (LEFT_FREE_HAND, left), (RIGHT_FREE_HAND, right)] {
            if let Some(position) = position.filter(|_| has_positions) {
                put(out, tag, &position_bytes(position));
            }
        }
    }

    /// A trailer may be longer than this release makes it. One that is shorter, or cut off, is skipped.
    pub(super) fn read(bytes: &[u8]) -> Self {
        let mut trailers = Self::default();
        for (tag, content) in entries(bytes) {
            match (tag, content) {
                (ARMS, &[low, middle, high, ..]) => {
                    let both = u32::from_le_bytes([low, middle, high, 0]);
                    trailers.arm_lengths = [both & MAX_ARM_STEPS, both >> ARM_BITS].map(|steps| steps as f32 / STEPS);
                }
                (SPINE, _) => trailers.spine = position(content).unwrap_or_default(),
                (LEFT_FREE_HAND, _) => trailers.free_hands[0] = position(content),
                (RIGHT_FREE_HAND, _) => trailers.free_hands[1] = position(content),
                _ => {}
            }
        }
        trailers
    }
}

pub(super) fn put(out: &mut TrailerBytes, tag: u8, content: &[u8]) {
    out.extend([tag, content.len() as u8]);
    out.extend_from_slice(content);
}

/// Each whole trailer's tag and content.
pub(super) fn entries(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let &[tag, length, ref rest @ ..] = bytes else { return None };
        let (content, later) = rest.split_at_checked(usize::from(length)).filter(|_| tag != END)?;
        bytes = later;
        Some((tag, content))
    })
}

pub(super) fn is_in_range(position: Vec3) -> bool {
    position.abs().max_element() * STEPS <= i16::MAX.into()
}

pub(super) fn position_bytes(position: Vec3) -> [u8; POSITION_BYTES] {
    bytemuck::cast(position.to_array().map(|length| ((length * STEPS).round() as i16).to_le_bytes()))
}

pub(super) fn position(bytes: &[u8]) -> Option<Vec3> {
    let axes: &[[u8; 2]; 3] = bytes.as_chunks().0.first_chunk()?;
    Some(axes.map(|axis| f32::from(i16::from_le_bytes(axis)) / STEPS).into())
}
