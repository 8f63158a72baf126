//! Compresses a humanoid's rotations, as quantised modified Rodrigues parameters with error feedback.
//!
//! Each rotation becomes three parameters, which are rounded to a step that suits its bone, and written in codes that
//! are short for its typical angles. A bone is encoded relative to its parent as the receiver will decode that, so
//! errors do not add up along a limb.

use std::sync::LazyLock;

use glam::{IVec3, Quat, Vec3};

use super::bits::{BitReader, BitWriter};
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::HumanRotations;

pub(super) const MAX_COARSENESS: u32 = 63;
const EIGHTH_ROOT_OF_TWO: f32 = 1.090_507_7;
/// The parameters' length is tan(angle / 4), so a small rotation of one radian is a quarter of a unit.
const RADIANS_PER_PARAMETER: f32 = 4.0;
const BONES_PER_FINGER: usize = 3;
const FINGER_BONES_PER_HAND: usize = 15;

/// A bone's finest step, and its typical angle about each axis, in radians. `None` for a bone that is never sent.
///
/// A bone that moves more of the body has a finer step. This table is part of the wire format.
fn step_and_typical_angles(bone: HumanBone) -> Option<(f32, [f32; 3])> {
    Some(match bone {
        Hips => (0.003, [0.15, 1.5, 0.08]),
        Spine => (0.004, [0.15, 0.06, 0.06]),
        Chest | UpperChest => (0.005, [0.08, 0.05, 0.04]),
        Neck | Head => (0.008, [0.15, 0.12, 0.08]),
        LeftUpperLeg | RightUpperLeg => (0.003, [0.3, 0.15, 0.1]),
        LeftLowerLeg | RightLowerLeg => (0.003, [0.5, 0.003, 0.003]),
        LeftFoot | RightFoot => (0.009, [0.15, 0.12, 0.05]),
        LeftShoulder | RightShoulder => (0.008, [0.01, 0.05, 0.08]),
        LeftUpperArm | RightUpperArm => (0.004, [0.4, 0.4, 1.1]),
        LeftLowerArm | RightLowerArm => (0.004, [0.1, 0.9, 0.05]),
        LeftHand | RightHand => (0.012, [0.4, 0.2, 0.2]),
        LeftToes | RightToes => (0.04, [0.15, 0.02, 0.02]),
        _ if !bone.is_finger() => return None,
        _ => {
            let index_in_hand = (bone as usize - LeftThumbMetacarpal as usize) % FINGER_BONES_PER_HAND;
            let is_thumb = index_in_hand < BONES_PER_FINGER;
            let joint = index_in_hand % BONES_PER_FINGER;
            let step = [0.025, 0.04, 0.07][joint];
            // Only a finger's first joint spreads sideways.
            let spread = if joint == 0 { 0.1 } else { 0.01 };
            (step, if is_thumb { [0.2, 0.25, 0.2] } else { [0.01, spread, 0.8] })
        }
    })
}

/// How exact one packet is, and which optional bones it has.
#[derive(Clone, Copy, Debug)]
pub(super) struct Quantization {
    /// From 0 to [`MAX_COARSENESS`]. The bones' steps double with every 4 of this, and the fingers' with every 8.
    pub coarseness: u32,
    pub has_toes: bool,
    pub has_fingers: bool,
}

impl Quantization {
    /// The bones that are sent, in the order in which they are written.
    fn bones(self) -> impl Iterator<Item = (HumanBone, RotationCode)> {
        static CODES: LazyLock<Vec<Vec<(HumanBone, RotationCode)>>> =
            LazyLock::new(|| (0..=MAX_COARSENESS).map(bone_codes).collect());
        let is_sent = move |bone: HumanBone| {
            (self.has_fingers || !bone.is_finger()) && (self.has_toes || !matches!(bone, LeftToes | RightToes))
        };
        CODES[self.coarseness as usize].iter().copied().filter(move |&(bone, _)| is_sent(bone))
    }
}

/// How one rotation is written.
#[derive(Clone, Copy)]
pub(super) struct RotationCode {
    /// The quantisation step of each parameter.
    pub step: f32,
    /// The order of each parameter's exponential Golomb code.
    pub orders: [u32; 3],
}

impl RotationCode {
    /// Writes a rotation, and returns it as it will be read.
    pub fn write(self, out: &mut BitWriter<'_>, rotation: Quat) -> Quat {
        let steps = (to_parameters(rotation) / self.step).round();
        for (steps, order) in steps.to_array().into_iter().zip(self.orders) {
            out.write_signed(steps as i32, order);
        }
        from_parameters(steps * self.step)
    }

    #[inline]
    pub fn read(self, input: &mut BitReader<'_>) -> Quat {
        from_parameters(IVec3::from(input.read_three_signed(self.orders)).as_vec3() * self.step)
    }
}

/// The code of every bone that can be sent, at one coarseness.
fn bone_codes(coarseness: u32) -> Vec<(HumanBone, RotationCode)> {
    // Sender and receiver must get the same bits. Every platform rounds multiplications alike, but not `powf`.
    let two_to_the_eighths = |eighths: u32| (0..eighths).fold(1.0_f32, |factor, _| factor * EIGHTH_ROOT_OF_TWO);
    let body_factor = two_to_the_eighths(2 * coarseness);
    let finger_factor = two_to_the_eighths(coarseness);
    let code = |&bone: &HumanBone| {
        let (finest_step, typical_angles) = step_and_typical_angles(bone)?;
        let step = finest_step * if bone.is_finger() { finger_factor } else { body_factor };
        let orders = typical_angles.map(|angle| ((2.0 * angle / step) as u32).max(1).ilog2());
        Some((bone, RotationCode { step: step / RADIANS_PER_PARAMETER, orders }))
    };
    HumanBone::ALL.iter().filter_map(code).collect()
}

/// A rotation's modified Rodrigues parameters, the short way round, so that their length is at most 1.
fn to_parameters(rotation: Quat) -> Vec3 {
    rotation.xyz() * (1.0_f32.copysign(rotation.w) / (1.0 + rotation.w.abs()))
}

fn from_parameters(parameters: Vec3) -> Quat {
    let length_squared = parameters.length_squared();
    Quat::from_vec4((2.0 * parameters).extend(1.0 - length_squared) / (1.0 + length_squared))
}

pub(super) fn write_bones(out: &mut BitWriter<'_>, rotations: &HumanRotations, quantization: Quantization) {
    // For each bone, the rotation from where the receiver will have it to where it is, in the bone's frame.
    let mut errors = HumanRotations::IDENTITY;
    for (bone, code) in quantization.bones() {
        // Fingers do not make up for the hand's error, since they should look right relative to the hand.
        let parent_error = match bone.parent() {
            Some(parent) if parent.is_finger() == bone.is_finger() => errors[parent],
            _ => Quat::IDENTITY,
        };
        let corrected = (parent_error * rotations[bone]).normalize();
        let decoded = code.write(out, corrected);
        errors[bone] = decoded.conjugate() * corrected;
    }
}

/// Reads only the hips, which are the first bone.
pub(super) fn read_hips(input: &mut BitReader<'_>, quantization: Quantization) -> Quat {
    quantization.bones().next().map_or(Quat::IDENTITY, |(_, code)| code.read(input))
}

/// Overwrites `out`. A bone that was not sent gets the identity.
pub(super) fn read_bones(input: &mut BitReader<'_>, quantization: Quantization, out: &mut HumanRotations) {
    *out = HumanRotations::IDENTITY;
    // The compiler keeps a local copy of the reader in registers.
    let mut reader = input.clone();
    for (bone, code) in quantization.bones() {
        out[bone] = code.read(&mut reader);
    }
    *input = reader;
}
