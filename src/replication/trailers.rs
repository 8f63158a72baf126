//! What follows a packet's fields: a tag, a length and that many bytes, any number of times.
//!
//! A reader skips the tags that it does not know, and the first release skips them all.

use glam::Vec3;
use smallvec::SmallVec;

use crate::skeleton::Stretch;

/// The padding after the last trailer reads as this tag.
const END: u8 = 0;
const ARMS: u8 = 1;
const SPINE: u8 = 2;
const LEFT_FREE_HAND: u8 = 3;
const RIGHT_FREE_HAND: u8 = 4;

/// Steps in an arm's whole length, and in an eye height.
const ARM_STEPS: f32 = 256.0;
const POSITION_STEPS: f32 = 2_048.0;

pub(super) type Trailers = SmallVec<[u8; 32]>;

/// Lengths are in eye heights. Without `has_positions`, only the arms are written.
pub(super) fn write(stretch: &Stretch, has_positions: bool) -> Trailers {
    let mut out = Trailers::new();
    let mut add = |tag: u8, bytes: &[u8]| {
        out.extend([tag, bytes.len() as u8]);
        out.extend_from_slice(bytes);
    };
    let arms = stretch.arms.map(|fraction| ((fraction * ARM_STEPS).round() as i8).cast_unsigned());
    if arms != [0; 2] {
        add(ARMS, &arms);
    }
    let [left, right] = stretch.free_hands;
    let spine = (stretch.spine != Vec3::ZERO).then_some(stretch.spine);
    for (tag, position) in [(SPINE, spine), (LEFT_FREE_HAND, left), (RIGHT_FREE_HAND, right)] {
        if let Some(position) = position.filter(|_| has_positions) {
            let steps = position.to_array().map(|length| ((length * POSITION_STEPS).round() as i16).to_le_bytes());
            add(tag, steps.as_flattened());
        }
    }
    out
}

/// A trailer may be longer than this release makes it. One that is shorter, or cut off, is skipped.
pub(super) fn read(mut bytes: &[u8]) -> Stretch {
    let mut stretch = Stretch::default();
    while let [tag, length, rest @ ..] = bytes
        && *tag != END
        && let Some((content, later)) = rest.split_at_checked(usize::from(*length))
    {
        match (*tag, content) {
            (ARMS, &[left, right, ..]) => {
                stretch.arms = [left, right].map(|steps| f32::from(steps.cast_signed()) / ARM_STEPS);
            }
            (SPINE, _) => stretch.spine = position(content).unwrap_or_default(),
            (LEFT_FREE_HAND, _) => stretch.free_hands[0] = position(content),
            (RIGHT_FREE_HAND, _) => stretch.free_hands[1] = position(content),
            _ => {}
        }
        bytes = later;
    }
    stretch
}

fn position(bytes: &[u8]) -> Option<Vec3> {
    let axes: &[[u8; 2]; 3] = bytes.as_chunks().0.first_chunk()?;
    Some(axes.map(|axis| f32::from(i16::from_le_bytes(axis)) / POSITION_STEPS).into())
}
