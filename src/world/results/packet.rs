//! A result as a pose packet.

use glam::Vec3;

use super::pose::PoseResult;
use crate::error::{Result, ensure, error};
use crate::model::Model;
use crate::replication::{self, FaceData, MAX_EXPRESSIONS, Packet, PacketOptions, Trailers, hips_units};
use crate::skeleton::{AvatarPose, HumanBone};
use crate::world::schedule::Placement;

/// An expression below this weight would be rounded to nothing.
const LEAST_WEIGHT: f32 = 0.002;

/// Returns the length. `posed` is the body and the result that has the face, or `None` for an avatar that was not posed.
pub(in crate::world) fn write_packet(
    model: &Model,
    placement: &Placement,
    posed: Option<(&AvatarPose, &PoseResult)>,
    options: &PacketOptions,
    out: &mut [u8],
) -> Result<usize> {
    let rig = &model.0.rig;
    let humanoid = rig.humanoid.as_ref().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
    let (body, result) = posed.ok_or_else(|| {
        error!(InvalidArgument, "the last update did not pose the avatar; pin its tier if it may be far or unseen")
    })?;
    let pose = body.extract(humanoid, &rig.hierarchy);
    let expressions = model.0.face.hashes.iter().copied().zip(result.face.chosen_expressions.iter().copied());
    let packet = Packet {
        time: placement.time,
        placement: replication::Placement {
            position: (Vec3::from(placement.root.translation).as_dvec3() - placement.origin).as_vec3(),
            rotation: placement.root.quat(),
            hips_rotation: pose.rotations[HumanBone::Hips],
            eye_height: humanoid.nominal_height * body.scale,
            hips: (pose.hips - humanoid.positions[HumanBone::Hips]) / hips_units(humanoid),
        },
        rotations: pose.rotations,
        trailers: Trailers::of(&pose.stretch, humanoid),
        pins: Default::default(),
        cues: Default::default(),
        face: FaceData {
            gaze: result.aim.filter(|_| options.gaze),
            expressions: expressions
                .filter(|entry| options.expressions && entry.1 > LEAST_WEIGHT)
                .take(MAX_EXPRESSIONS)
                .collect(),
            shapes: result.face.tracked_shapes.filter(|_| options.face_tracking),
        },
    };
    let mut bytes = [0; PacketOptions::MAX_BYTES];
    let (length, capacity) = (packet.write(options.quality, &mut bytes), out.len());
    ensure!(length <= capacity, BufferTooSmall, "the packet needs {length} bytes, but the buffer holds {capacity}");
    out[..length].copy_from_slice(&bytes[..length]);
    Ok(length)
}
