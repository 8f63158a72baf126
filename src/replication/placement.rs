//! The fields of a packet that say where an avatar is: its size, its root and its hips.

use glam::{IVec3, Quat, Vec3};

use super::bits::{BitReader, BitWriter};
use super::rotation_codec::{self, Quantization, RotationCode};
use crate::skeleton::Humanoid;

/// The eye height is written on a logarithmic scale, on which `BASE_EYE_HEIGHT` metres has the middle code.
const EYE_HEIGHT_BITS: u32 = 14;
const BASE_EYE_HEIGHT: f32 = 1.6;
const BASE_EYE_HEIGHT_CODE: f32 = 8_192.0;
const MAX_EYE_HEIGHT_CODE: f32 = 16_383.0;
const EYE_HEIGHT_CODES_PER_OCTAVE: f32 = 1_024.0;

/// The finest step of a position. It doubles with every `COARSENESS_PER_DOUBLING`, up to `MAX_DOUBLINGS` times.
const FINEST_POSITION_STEP: f32 = 0.0005;
const COARSENESS_PER_DOUBLING: u32 = 8;
const MAX_DOUBLINGS: u32 = 3;
/// A coordinate is clamped to this many steps, which [`BitWriter::write_signed`] can hold.
const MAX_POSITION_STEPS: i32 = 1 << 29;
/// A position starts with the order of its codes, so that it is compact both near the origin and far from it.
const ORDER_BITS: u32 = 5;
const MAX_ORDER: u32 = 30;
/// The height's code has at most this order, since an avatar that is far away is still likely to be near the ground.
const MAX_HEIGHT_ORDER: u32 = 8;

/// The root usually rotates only about Y, so its other two parameters get codes in which 0 takes one bit.
const ROOT_ROTATION_CODE: RotationCode = RotationCode { step: 6e-5, orders: [0, 13, 0] };

/// Where an avatar is, in the library's space. A distant avatar needs nothing else of a packet.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PacketPlacement {
    /// The root's position, in metres.
    pub position: Vec3,
    /// The root's rotation.
    pub rotation: Quat,
    /// The sender's size, in metres.
    pub eye_height: f32,
    /// The hips' offset from their position in the T-pose, in [`hips_units`].
    pub hips: Vec3,
    /// The hips' rotation away from the T-pose. It is not written from here, since it is the first of the bones.
    pub hips_rotation: Quat,
}

/// The unit of each axis of [`PacketPlacement::hips`], in a model's metres.
///
/// X and Z are in eye heights, so that a stand-in model is at the same position. Y is in leg lengths, so that its feet
/// reach the floor.
pub(crate) fn hips_units(humanoid: &Humanoid) -> Vec3 {
    Vec3::new(humanoid.nominal_height, humanoid.proportions.leg_length, humanoid.nominal_height)
}

impl PacketPlacement {
    pub(super) fn write(&self, out: &mut BitWriter<'_>, coarseness: u32) {
        let octaves = (self.eye_height / BASE_EYE_HEIGHT).log2();
        let height_code = (octaves * EYE_HEIGHT_CODES_PER_OCTAVE + BASE_EYE_HEIGHT_CODE).round();
        out.write_bits(height_code.clamp(0.0, MAX_EYE_HEIGHT_CODE) as u32, EYE_HEIGHT_BITS);
        write_position(out, self.position, coarseness);
        write_position(out, self.hips, coarseness);
        ROOT_ROTATION_CODE.write(out, self.rotation);
    }

    /// Leaves `input` at the start of the bones, although it looks ahead to the first of them.
    pub(super) fn read(input: &mut BitReader<'_>, quantization: Quantization) -> Self {
        let octaves = (input.read_bits(EYE_HEIGHT_BITS) as f32 - BASE_EYE_HEIGHT_CODE) / EYE_HEIGHT_CODES_PER_OCTAVE;
        let eye_height = BASE_EYE_HEIGHT * octaves.exp2();
        let position = read_position(input, quantization.coarseness);
        let hips = read_position(input, quantization.coarseness);
        let rotation = ROOT_ROTATION_CODE.read(input);
        let hips_rotation = rotation_codec::read_hips(&mut input.clone(), quantization);
        Self { position, rotation, eye_height, hips, hips_rotation }
    }
}

/// The quantisation step of a position: in metres for the root, and in [`hips_units`] for the hips.
fn position_step(coarseness: u32) -> f32 {
    let doublings = (coarseness / COARSENESS_PER_DOUBLING).min(MAX_DOUBLINGS);
    FINEST_POSITION_STEP * (1 << doublings) as f32
}

/// The orders of the codes of X, Y and Z, in a position that starts with `order`.
fn axis_orders(order: u32) -> [u32; 3] {
    [order, order.min(MAX_HEIGHT_ORDER), order]
}

fn write_position(out: &mut BitWriter<'_>, position: Vec3, coarseness: u32) {
    let steps = (position.as_dvec3() / f64::from(position_step(coarseness))).round().as_ivec3();
    let steps = steps.clamp(IVec3::splat(-MAX_POSITION_STEPS), IVec3::splat(MAX_POSITION_STEPS));
    // This order is just high enough that the codes of X and Z need no leading zeros.
    let largest = steps.x.abs().max(steps.z.abs());
    let order = ((2 * largest + 1).ilog2() + 1).min(MAX_ORDER);
    out.write_bits(order, ORDER_BITS);
    for (steps, order) in steps.to_array().into_iter().zip(axis_orders(order)) {
        out.write_signed(steps, order);
    }
}

fn read_position(input: &mut BitReader<'_>, coarseness: u32) -> Vec3 {
    let order = input.read_bits(ORDER_BITS).min(MAX_ORDER);
    let step = f64::from(position_step(coarseness));
    Vec3::from(axis_orders(order).map(|order| (f64::from(input.read_signed(order)) * step) as f32))
}
