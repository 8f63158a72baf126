//! A result as a pose packet.

use glam::Vec3;
use smallvec::SmallVec;

use super::pose::{FaceResult, PoseResult};
use super::restraints::{PINNED, Restraints};
use crate::error::{Result, ensure, error};
use crate::model::Model;
use crate::replication::{
    self, Cues, FaceData, MAX_EXPRESSIONS, Packet, PacketOptions, Pin, Pins, Trailers, hips_units,
};
use crate::skeleton::{HumanBone, HumanPose};
use crate::world::identity::Identity;
use crate::world::schedule::Placement;
use crate::world::warner::IgnoredInput;

/// An expression below this weight would be rounded to nothing.
const LEAST_WEIGHT: f32 = 0.002;

/// Returns the length. `posed` is the result that has the body and the one that has the face, or `None` for an avatar that
/// was not posed.
pub(in crate::world) fn write_packet(
    identity: &Identity,
    placement: &Placement,
    posed: Option<[&PoseResult; 2]>,
    options: &PacketOptions,
    out: &mut [u8],
) -> Result<usize> {
    let rig = &identity.model.0.rig;
    let humanoid = rig.humanoid.as_ref().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
    let [body, face] = posed.ok_or_else(|| {
        error!(InvalidArgument, "the last update did not pose the avatar; pin its tier if it may be far or unseen")
    })?;
    let pose = body.pose.extract(humanoid, &rig.hierarchy);
    let packet = Packet {
        time: placement.time,
        placement: replication::Placement {
            position: (Vec3::from(placement.root.translation).as_dvec3() - placement.origin).as_vec3(),
            rotation: placement.root.quat(),
            hips_rotation: pose.rotations[HumanBone::Hips],
            eye_height: humanoid.nominal_height * body.pose.scale,
            hips: (pose.hips - humanoid.positions[HumanBone::Hips]) / hips_units(humanoid),
        },
        rotations: pose.rotations,
        trailers: Trailers::of(&pose.stretch, humanoid),
        face: FaceData {
            gaze: face.aim.filter(|_| options.gaze),
            expressions: if options.expressions { expressions(identity, &face.face) } else { SmallVec::new() },
            shapes: face.face.tracked_shapes.filter(|_| options.face_tracking),
        },
        pins: body.restraints.and_then(|restraints| pins(&identity.model, &restraints, &pose)).unwrap_or_default(),
        cues: Cues {
            steps: placement.steps,
            is_seated: placement.stance.is_seated,
            ride: body.restraints.and_then(|restraints| restraints.ride),
        },
    };
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let (length, capacity) = (packet.write(options.quality, &mut bytes), out.len());
    ensure!(length <= capacity, BufferTooSmall, "the packet needs {length} bytes, but the buffer holds {capacity}");
    out[..length].copy_from_slice(&bytes[..length]);
    Ok(length)
}

/// Warns of those that a copy will not show.
fn expressions(
    Identity { model, warner, .. }: &Identity,
    face: &FaceResult,
) -> SmallVec<[(u16, f32); MAX_EXPRESSIONS]> {
    let (hashes, mut sent) = (&model.0.face.hashes, SmallVec::new());
    for (index, &weight) in face.chosen_expressions.iter().enumerate().filter(|entry| *entry.1 > LEAST_WEIGHT) {
        if sent.len() == MAX_EXPRESSIONS {
            warner.warn(IgnoredInput::ExtraExpression(index));
            break;
        }
        if let Some(first) = hashes[..index].iter().position(|&hash| hash == hashes[index]) {
            warner.warn(IgnoredInput::ExpressionHashes([first, index]));
            continue;
        }
        sent.push((hashes[index], weight));
    }
    sent
}

fn pins(model: &Model, restraints: &Restraints, pose: &HumanPose) -> Option<Pins> {
    let adjuster = model.adjuster()?;
    let effectors = adjuster.effectors(PINNED, pose);
    let pin = |index: usize| {
        let position = effectors[index]?.position / adjuster.humanoid.nominal_height;
        Some(Pin { position, weight: restraints.pin_weights[index] })
    };
    Some(Pins(std::array::from_fn(|index| pin(index).unwrap_or_default())))
}
