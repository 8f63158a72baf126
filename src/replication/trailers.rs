//! Trailers, which extend a packet by tag-length-value records, and those of them that carry a pose's stretch.
//!
//! Each is a byte for its tag, a byte for its length, and that many bytes. A reader skips the tags that it does not
//! know, and the first release skips them all.

use glam::Vec3;
use smallvec::SmallVec;

use crate::math::MIN_LENGTH;
use crate::skeleton::{Humanoid, Side, Stretch};

/// Ends the trailers. The zeros that pad a received packet read as this tag.
const END_TAG: u8 = 0;
const ARMS_TAG: u8 = 1;
const SPINE_TAG: u8 = 2;
const LEFT_FREE_HAND_TAG: u8 = 3;
const RIGHT_FREE_HAND_TAG: u8 = 4;
pub(super) const PINS_TAG: u8 = 5;
pub(super) const VEHICLE_TAG: u8 = 6;
pub(super) const CUES_TAG: u8 = 7;

/// Holds every trailer that this release writes without allocating.
pub(super) type TrailerBytes = SmallVec<[u8; 96]>;
/// A position is three little-endian `i16`.
pub(super) const POSITION_BYTES: usize = 6;

/// The resolution of lengths and positions.
const STEPS_PER_EYE_HEIGHT: f32 = 2_048.0;
const ARM_BITS: u32 = 12;
const MAX_ARM_STEPS: u32 = (1 << ARM_BITS) - 1;
/// The largest fraction by which a received arm's length may differ from its model's. Fitting an arm to a user stays a
/// little under this.
const MAX_ARM_STRETCH: f32 = 0.4;

/// A pose's [`Stretch`] as it is sent. Lengths are in eye heights, so that they suit a model of other proportions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct StretchTrailers {
    /// Each arm's length from shoulder to wrist, or 0 for an arm that is not stretched.
    arm_lengths: [f32; 2],
    spine: Vec3,
    free_hands: [Option<Vec3>; 2],
}

impl StretchTrailers {
    /// Converts the stretch of the sender's humanoid.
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

    /// Converts to a stretch of the receiver's humanoid, in its unscaled size.
    pub(super) fn stretch(&self, humanoid: &Humanoid) -> Stretch {
        let unit = humanoid.nominal_height;
        let arm_stretch = |side: Side| match self.arm_lengths[side as usize] {
            0.0 => 0.0,
            length => length * unit / humanoid.arm_length(side).max(MIN_LENGTH) - 1.0,
        };
        Stretch {
            arms: Side::BOTH.map(|side| arm_stretch(side).clamp(-MAX_ARM_STRETCH, MAX_ARM_STRETCH)),
            spine: self.spine * unit,
            free_hands: self.free_hands.map(|hand| Some(hand? * unit)),
        }
    }

    /// Appends a trailer for each part that is stretched. Without `includes_positions`, only the arms are written.
    pub(super) fn write(&self, includes_positions: bool, out: &mut TrailerBytes) {
        let [left, right] =
            self.arm_lengths.map(|length| ((length * STEPS_PER_EYE_HEIGHT).round() as u32).min(MAX_ARM_STEPS));
        if [left, right] != [0; 2] {
            let [low, middle, high, _] = (left | right << ARM_BITS).to_le_bytes();
            push_trailer(out, ARMS_TAG, &[low, middle, high]);
        }
        if !includes_positions {
            return;
        }
        let [left, right] = self.free_hands;
        let spine = (self.spine != Vec3::ZERO).then_some(self.spine);
        for (tag, position) in [(SPINE_TAG, spine), (LEFT_FREE_HAND_TAG, left), (RIGHT_FREE_HAND_TAG, right)] {
            if let Some(position) = position {
                push_trailer(out, tag, &encode_position(position));
            }
        }
    }

    /// Reads the stretch from all of a packet's trailers.
    ///
    /// A trailer may be longer than this release makes it. One that is shorter, or cut off, is skipped.
    pub(super) fn read(bytes: &[u8]) -> Self {
        let mut trailers = Self::default();
        for (tag, content) in iter_trailers(bytes) {
            match (tag, content) {
                (ARMS_TAG, &[low, middle, high, ..]) => {
                    let both = u32::from_le_bytes([low, middle, high, 0]);
                    trailers.arm_lengths =
                        [both & MAX_ARM_STEPS, both >> ARM_BITS].map(|steps| steps as f32 / STEPS_PER_EYE_HEIGHT);
                }
                (SPINE_TAG, _) => trailers.spine = decode_position(content).unwrap_or_default(),
                (LEFT_FREE_HAND_TAG, _) => trailers.free_hands[0] = decode_position(content),
                (RIGHT_FREE_HAND_TAG, _) => trailers.free_hands[1] = decode_position(content),
                _ => {}
            }
        }
        trailers
    }
}

pub(super) fn push_trailer(out: &mut TrailerBytes, tag: u8, content: &[u8]) {
    out.extend([tag, content.len() as u8]);
    out.extend_from_slice(content);
}

/// Each trailer's tag and content. It stops at the end tag, or at a trailer that is cut off.
pub(super) fn iter_trailers(mut bytes: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    std::iter::from_fn(move || {
        let &[tag, length, ref rest @ ..] = bytes else { return None };
        if tag == END_TAG {
            return None;
        }
        let (content, remainder) = rest.split_at_checked(usize::from(length))?;
        bytes = remainder;
        Some((tag, content))
    })
}

pub(super) fn can_encode_position(position: Vec3) -> bool {
    position.abs().max_element() * STEPS_PER_EYE_HEIGHT <= i16::MAX.into()
}

/// `position` is in eye heights. A coordinate beyond about 16 is clamped.
pub(super) fn encode_position(position: Vec3) -> [u8; POSITION_BYTES] {
    bytemuck::cast(position.to_array().map(|length| ((length * STEPS_PER_EYE_HEIGHT).round() as i16).to_le_bytes()))
}

/// Reads the position at the start of `bytes`. `None` if there are too few.
pub(super) fn decode_position(bytes: &[u8]) -> Option<Vec3> {
    let axes: &[[u8; 2]; 3] = bytes.as_chunks().0.first_chunk()?;
    Some(axes.map(|axis| f32::from(i16::from_le_bytes(axis)) / STEPS_PER_EYE_HEIGHT).into())
}
