//! Sending an avatar's pose, and playing another's.

use glam::{Vec3, vec3};

use super::Avatar;
use super::detail::Stance;
use super::source::Source;
use super::wearer::SCALES;
use crate::error::{Error, ensure, error};
use crate::math::{Transform, ahead};
use crate::replication::{EncodedPacket, FaceData, Packet, PacketOptions, Placement, Receiver};
use crate::skeleton::{HumanBone, HumanPose, Humanoid};

/// What a packet's hips are measured in, in the model's metres.
fn hips_units(humanoid: &Humanoid) -> Vec3 {
    vec3(humanoid.eye_height(), humanoid.build.leg, humanoid.eye_height())
}

#[derive(Debug)]
pub(super) struct Remote {
    pub receiver: Receiver,
    /// What makes the model as tall as the sender.
    pub scale: f32,
    hips: Vec3,
}

impl Remote {
    pub fn pose(&self, humanoid: &Humanoid) -> HumanPose {
        let mut pose = humanoid.t_pose();
        pose.hips += self.hips * hips_units(humanoid);
        self.receiver.rotations(&mut pose.rotations);
        pose
    }
}

impl Avatar {
    pub(super) fn place_as_received(&mut self) {
        let Source::Remote(remote) = &mut self.source else { return };
        let Placement { place, turn, eye_height, hips, hips_turn } = remote.receiver.placement();
        (remote.scale, remote.hips) =
            ((eye_height / self.model.0.figure.height).clamp(*SCALES.start(), *SCALES.end()), hips);
        self.root = Transform::rigid((place.as_dvec3() + self.origin).as_vec3(), turn);
        self.detail.stance = Stance { place: hips.with_y(0.0) * eye_height, ahead: ahead(hips_turn) };
    }

    /// Writes its pose as of the last update as a packet, and returns the length. Any humanoid in any space can play it.
    ///
    /// # Errors
    /// The model is no humanoid, the last update did not pose it, or the packet does not fit. [`PacketOptions::MAX_BYTES`] always do.
    pub fn write_packet(&self, options: &PacketOptions, out: &mut [u8]) -> Result<usize, Error> {
        let rig = &self.model.0.rig;
        let humanoid = rig.humanoid.as_ref().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
        ensure!(
            self.has_pose,
            InvalidArgument,
            "the last update did not pose the avatar; pin its tier if it may be far or unseen"
        );
        let pose = self.human.unwrap_or_else(|| {
            let mut pose = humanoid.extract(&rig.hierarchy, &self.pose.locals);
            pose.hips /= self.posed_scale;
            pose
        });
        let expressions = self.model.0.face.hashes.iter().copied().zip(self.face.chosen.iter().copied());
        let packet = Packet {
            time: self.time,
            placement: Placement {
                place: (Vec3::from(self.last_root.translation).as_dvec3() - self.origin).as_vec3(),
                turn: self.last_root.quat(),
                hips_turn: pose.rotations[HumanBone::Hips],
                eye_height: humanoid.eye_height() * self.posed_scale,
                hips: (pose.hips - humanoid.positions[HumanBone::Hips]) / hips_units(humanoid),
            },
            rotations: pose.rotations,
            face: FaceData {
                gaze: self.gaze().filter(|_| options.gaze),
                expressions: expressions.filter(|entry| options.expressions && entry.1 > 0.002).take(15).collect(),
                shapes: self.face_tracking().filter(|_| options.face_tracking),
            },
        };
        let mut bytes = [0; PacketOptions::MAX_BYTES];
        let length = packet.write(options.quality, &mut bytes);
        ensure!(
            length <= out.len(),
            BufferTooSmall,
            "the packet needs {length} bytes, but the buffer holds {}",
            out.len()
        );
        out[..length].copy_from_slice(&bytes[..length]);
        Ok(length)
    }

    /// Takes a packet as it arrives, in any order. From the first on, packets set its root, size and pose.
    ///
    /// # Errors
    /// The bytes are no packet, or one of a later version. Playback goes on without it.
    pub fn receive_packet(&mut self, bytes: &[u8]) -> Result<(), Error> {
        match (EncodedPacket::open(bytes)?, &mut self.source) {
            (wire, Source::Remote(remote)) => remote.receiver.receive(wire),
            (wire, other) => {
                *other =
                    Source::Remote(Box::new(Remote { receiver: Receiver::new(wire), scale: 1.0, hips: Vec3::ZERO }));
                self.place_as_received();
            }
        }
        Ok(())
    }

    /// The seconds for which playback holds the tardiest recent packets: how long to hold its audio back.
    pub fn packet_delay(&self) -> Option<f32> {
        if let Source::Remote(remote) = &self.source { Some(remote.receiver.delay()) } else { None }
    }
}
