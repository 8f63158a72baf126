//! The face's fields in a packet: gaze, expressions and ARKit's weights.

use glam::Vec2;
use smallvec::SmallVec;

use super::bits::{BitReader, BitWriter};
use crate::math::saturate;

/// The quantisation step of a gaze angle, in radians, and the order of its code.
const GAZE_STEP: f32 = 0.01;
const GAZE_ORDER: u32 = 6;
/// A received angle is clamped to a little over half a turn, since a forged packet could hold any.
const MAX_GAZE_ANGLE: f32 = 3.2;

/// The most expressions that the count's bits can say.
pub(crate) const MAX_EXPRESSIONS: usize = 15;
const EXPRESSION_COUNT_BITS: u32 = 4;
const EXPRESSION_HASH_BITS: u32 = 16;
/// A weight of 1 is written as all ones.
const EXPRESSION_WEIGHT_BITS: u32 = 8;
const EXPRESSION_WEIGHT_STEPS: f32 = 255.0;
const SHAPE_WEIGHT_BITS: u32 = 6;
const SHAPE_WEIGHT_STEPS: f32 = 63.0;

#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(crate) struct FaceData {
    /// The yaw and pitch of each eye, in radians.
    pub gaze: Option<[Vec2; 2]>,
    /// Each expression's [`name_hash`], with its weight.
    pub expressions: SmallVec<[(u16, f32); MAX_EXPRESSIONS]>,
    /// The weights of ARKit's blend shapes.
    pub shapes: Option<[f32; 52]>,
}

/// Which of the face's fields a packet has. These flags are in its header.
#[derive(Clone, Copy, Debug)]
pub(super) struct FaceFlags {
    pub has_gaze: bool,
    pub has_expressions: bool,
    pub has_shapes: bool,
}

/// The low 16 bits of the CRC-32 of an expression's name in lower case.
pub(crate) fn name_hash(name: &str) -> u16 {
    crc32fast::hash(name.to_ascii_lowercase().as_bytes()) as u16
}

impl FaceData {
    pub(super) fn flags(&self) -> FaceFlags {
        FaceFlags {
            has_gaze: self.gaze.is_some(),
            has_expressions: !self.expressions.is_empty(),
            has_shapes: self.shapes.is_some(),
        }
    }

    pub(super) fn write(&self, out: &mut BitWriter<'_>) {
        if let Some([left, right]) = self.gaze {
            for angle in [left.x, left.y, right.x, right.y] {
                out.write_signed((angle / GAZE_STEP).round() as i32, GAZE_ORDER);
            }
        }
        if !self.expressions.is_empty() {
            out.write_bits(self.expressions.len().min(MAX_EXPRESSIONS) as u32, EXPRESSION_COUNT_BITS);
        }
        for &(hash, weight) in self.expressions.iter().take(MAX_EXPRESSIONS) {
            out.write_bits(hash.into(), EXPRESSION_HASH_BITS);
            out.write_bits((saturate(weight) * EXPRESSION_WEIGHT_STEPS).round() as u32, EXPRESSION_WEIGHT_BITS);
        }
        if let Some(shapes) = &self.shapes {
            for &weight in shapes {
                out.write_bits((saturate(weight) * SHAPE_WEIGHT_STEPS).round() as u32, SHAPE_WEIGHT_BITS);
            }
        }
    }

    /// Overwrites every field. One that the packet lacks is left empty.
    pub(super) fn read(&mut self, input: &mut BitReader<'_>, flags: FaceFlags) {
        let mut read_angle =
            || (input.read_signed(GAZE_ORDER) as f32 * GAZE_STEP).clamp(-MAX_GAZE_ANGLE, MAX_GAZE_ANGLE);
        let mut read_eye = || Vec2::new(read_angle(), read_angle());
        self.gaze = flags.has_gaze.then(|| [read_eye(), read_eye()]);

        self.expressions.clear();
        let count = if flags.has_expressions { input.read_bits(EXPRESSION_COUNT_BITS) } else { 0 };
        for _ in 0..count {
            let hash = input.read_bits(EXPRESSION_HASH_BITS) as u16;
            let weight = input.read_bits(EXPRESSION_WEIGHT_BITS) as f32 / EXPRESSION_WEIGHT_STEPS;
            self.expressions.push((hash, weight));
        }

        let read_shape = |_| input.read_bits(SHAPE_WEIGHT_BITS) as f32 / SHAPE_WEIGHT_STEPS;
        self.shapes = flags.has_shapes.then(|| std::array::from_fn(read_shape));
    }
}
