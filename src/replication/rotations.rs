//! A humanoid's rotations in few bits.
//!
//! Each is three modified Rodrigues parameters, rounded to a step that suits its bone and given a code that is short for
//! usual angles. A bone is measured from its parent as the receiver will have it, so errors do not add up along a limb.

use std::sync::LazyLock;

use glam::{IVec3, Quat, Vec3};

use super::bits::{Reader, Writer};
use crate::skeleton::HumanBone::{self, *};
use crate::skeleton::HumanRotations;

/// A bone's finest step and its usual turn about each axis, in radians. `None` if it is not sent.
fn coding(bone: HumanBone) -> Option<(f32, [f32; 3])> {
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
            let place = (bone as usize - LeftThumbMetacarpal as usize) % 15;
            let spread = if place.is_multiple_of(3) { 0.1 } else { 0.01 };
            ([0.025, 0.04, 0.07][place % 3], if place < 3 { [0.2, 0.25, 0.2] } else { [0.01, spread, 0.8] })
        }
    })
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Quantization {
    /// Steps double with every 4 of this, and those of fingers with every 8.
    pub coarseness: u32,
    pub toes: bool,
    pub fingers: bool,
}

/// A bone's step in parameters, and the order of each axis's code.
type Code = (f32, [u32; 3]);

impl Quantization {
    /// The bones that are sent.
    fn bones(self) -> impl Iterator<Item = (HumanBone, Code)> {
        static CODES: LazyLock<Vec<Vec<(HumanBone, Code)>>> = LazyLock::new(|| (0..64).map(codes).collect());
        let is_sent = move |bone: HumanBone| {
            (self.fingers || !bone.is_finger()) && (self.toes || !matches!(bone, LeftToes | RightToes))
        };
        CODES[self.coarseness as usize].iter().copied().filter(move |entry| is_sent(entry.0))
    }
}

fn codes(coarseness: u32) -> Vec<(HumanBone, Code)> {
    // Only multiplications, which every platform rounds alike.
    let factors =
        [2 * coarseness, coarseness].map(|eighths| (0..eighths).fold(1.0_f32, |factor, _| factor * 1.090_507_7));
    let code = |&bone: &HumanBone| {
        let (step, usual) = coding(bone)?;
        let step = step * factors[usize::from(bone.is_finger())];
        Some((bone, (step / 4.0, usual.map(|angle| ((2.0 * angle / step) as u32).max(1).ilog2()))))
    };
    HumanBone::ALL.iter().filter_map(code).collect()
}

fn parameters(rotation: Quat) -> Vec3 {
    rotation.xyz() * (1.0_f32.copysign(rotation.w) / (1.0 + rotation.w.abs()))
}

fn rotation(parameters: Vec3) -> Quat {
    let square = parameters.length_squared();
    Quat::from_vec4((2.0 * parameters).extend(1.0 - square) / (1.0 + square))
}

/// Returns the rotation as it will be read.
pub(super) fn write_one(out: &mut Writer<'_>, turn: Quat, step: f32, orders: [u32; 3]) -> Quat {
    let steps = (parameters(turn) / step).round();
    steps.to_array().into_iter().zip(orders).for_each(|(steps, order)| out.signed(steps as i32, order));
    rotation(steps * step)
}

#[inline]
pub(super) fn read_one(input: &mut Reader<'_>, step: f32, orders: [u32; 3]) -> Quat {
    rotation(IVec3::from(input.signed_three(orders)).as_vec3() * step)
}

pub(super) fn write(out: &mut Writer<'_>, rotations: &HumanRotations, quantization: Quantization) {
    // For each bone, the turn from where the receiver will have it to where it is, in its own frame.
    let mut errors = HumanRotations::IDENTITY;
    for (bone, (step, orders)) in quantization.bones() {
        // Fingers should sit right on the hand, even where that is a little off.
        let inherited = bone
            .parent()
            .filter(|parent| parent.is_finger() == bone.is_finger())
            .map_or(Quat::IDENTITY, |parent| errors[parent]);
        let wanted = (inherited * rotations[bone]).normalize();
        errors[bone] = write_one(out, wanted, step, orders).conjugate() * wanted;
    }
}

/// The first bone alone.
pub(super) fn read_hips(input: &mut Reader<'_>, quantization: Quantization) -> Quat {
    quantization.bones().next().map_or(Quat::IDENTITY, |(_, (step, orders))| read_one(input, step, orders))
}

pub(super) fn read(input: &mut Reader<'_>, quantization: Quantization, out: &mut HumanRotations) {
    *out = HumanRotations::IDENTITY;
    // A copy stays in registers.
    let mut reader = input.clone();
    for (bone, (step, orders)) in quantization.bones() {
        out[bone] = read_one(&mut reader, step, orders);
    }
    *input = reader;
}
