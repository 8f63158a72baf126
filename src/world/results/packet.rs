//! Writes an avatar's results as a pose packet.

use glam::Vec3;
use smallvec::SmallVec;

use super::pose::{FaceResult, PoseResult};
use super::restraints::{PINNED_TARGETS, Restraints};
use crate::error::{Result, ensure, error};
use crate::model::Model;
use crate::replication::{
    self, Cues, FaceData, MAX_EXPRESSIONS, Packet, PacketOptions, Pin, Pins, StretchTrailers, hips_units,
};
use crate::skeleton::{HumanBone, HumanPose};
use crate::world::identity::Identity;
use crate::world::schedule::WorldPlacement;
use crate::world::warner::IgnoredInput;

/// An expression below this weight would be rounded to nothing.
const MIN_EXPRESSION_WEIGHT: f32 = 0.002;

/// The results that a packet is written from. The two differ between solve and finish, when only the body is new.
#[derive(Clone, Copy)]
pub(in crate::world) struct PacketResults<'a> {
    pub body: &'a PoseResult,
    pub face: &'a PoseResult,
}

/// Writes a packet to `out`, and returns its length. `results` is `None` for an avatar that was not posed, which is an
/// error.
pub(in crate::world) fn write_packet(
    identity: &Identity,
    placement: &WorldPlacement,
    results: Option<PacketResults<'_>>,
    options: &PacketOptions,
    out: &mut [u8],
) -> Result<usize> {
    let rig = &identity.model.prepared.rig;
    let humanoid = rig.humanoid.as_ref().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
    let PacketResults { body, face } = results.ok_or_else(|| {
        error!(InvalidArgument, "the last update did not pose the avatar; pin its tier if it may be far or unseen")
    })?;
    let pose = body.pose.extract(humanoid, &rig.hierarchy);
    let packet = Packet {
        time: placement.time,
        placement: replication::PacketPlacement {
            position: (Vec3::from(placement.root.translation).as_dvec3() - placement.origin).as_vec3(),
            rotation: placement.root.quat(),
            hips_rotation: pose.rotations[HumanBone::Hips],
            eye_height: humanoid.nominal_height * body.pose.scale,
            hips: (pose.hips - humanoid.positions[HumanBone::Hips]) / hips_units(humanoid),
        },
        rotations: pose.rotations,
        stretch: StretchTrailers::of(&pose.stretch, humanoid),
        face: FaceData {
            gaze: face.aim.filter(|_| options.gaze),
            expressions: if options.expressions { packet_expressions(identity, &face.face) } else { SmallVec::new() },
            shapes: face.face.tracked_shapes.filter(|_| options.face_tracking),
        },
        pins: body
            .restraints
            .and_then(|restraints| packet_pins(&identity.model, &restraints, &pose))
            .unwrap_or_default(),
        cues: Cues {
            steps: placement.steps,
            is_seated: placement.stance.is_seated,
            ride: body.restraints.and_then(|restraints| restraints.ride),
        },
    };
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let length = packet.write(options.quality, &mut bytes);
    let capacity = out.len();
    ensure!(length <= capacity, BufferTooSmall, "the packet needs {length} bytes, but the buffer holds {capacity}");
    out[..length].copy_from_slice(&bytes[..length]);
    Ok(length)
}

/// Returns the name hash and the weight of each expression to send, and warns of those that a packet cannot carry.
fn packet_expressions(
    Identity { model, warner, .. }: &Identity,
    face: &FaceResult,
) -> SmallVec<[(u16, f32); MAX_EXPRESSIONS]> {
    let hashes = &model.prepared.face.name_hashes;
    let mut sent = SmallVec::new();
    for (index, &weight) in
        face.chosen_expressions.iter().enumerate().filter(|&(_, &weight)| weight > MIN_EXPRESSION_WEIGHT)
    {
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

/// The positions of the palms, ankles and hips in nominal heights, with their pin weights. `None` for a model that is
/// not a humanoid.
fn packet_pins(model: &Model, restraints: &Restraints, pose: &HumanPose) -> Option<Pins> {
    let adjuster = model.adjuster()?;
    let effectors = adjuster.effectors(PINNED_TARGETS, pose);
    let pin = |index: usize| {
        let position = effectors[index]?.position / adjuster.humanoid.nominal_height;
        Some(Pin { position, weight: restraints.pin_weights[index] })
    };
    Some(Pins(std::array::from_fn(|index| pin(index).unwrap_or_default())))
}
