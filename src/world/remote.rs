//! Sending an avatar's pose, and playing another's.

use glam::{Vec3, vec3};

use super::Avatar;
use super::source::Source;
use crate::error::{Error, ensure, error};
use crate::replication::{Packet, PacketOptions, Receiver};
use crate::skeleton::{HumanBone, Humanoid};

/// What a packet's hips are measured in, in the model's metres.
pub(super) fn hips_units(humanoid: &Humanoid) -> Vec3 {
    vec3(humanoid.eye_height(), humanoid.build.leg, humanoid.eye_height())
}

impl Avatar {
    /// Writes its pose as of the last update as a packet, and returns the length. Any humanoid in any space can play it.
    ///
    /// # Errors
    /// The model is no humanoid, or the packet does not fit. [`PacketOptions::MAX_BYTES`] always do.
    pub fn write_packet(&self, options: &PacketOptions, out: &mut [u8]) -> Result<usize, Error> {
        let rig = &self.model.0.rig;
        let humanoid = rig.humanoid.as_ref().ok_or_else(|| error!(InvalidArgument, "the avatar is no humanoid"))?;
        let pose = self.human.unwrap_or_else(|| {
            let mut pose = humanoid.extract(&rig.hierarchy, &self.pose.locals);
            pose.hips /= self.posed_scale;
            pose
        });
        let expressions = self.model.0.face.hashes.iter().copied().zip(self.face.chosen.iter().copied());
        let packet = Packet {
            time: self.face.idle.time,
            root: ((Vec3::from(self.last_root.translation).as_dvec3() - self.origin).as_vec3(), self.last_root.quat()),
            eye_height: humanoid.eye_height() * self.posed_scale,
            hips: (pose.hips - humanoid.positions[HumanBone::Hips]) / hips_units(humanoid),
            rotations: pose.rotations,
            gaze: self.gaze().filter(|_| options.gaze),
            expressions: expressions.filter(|entry| options.expressions && entry.1 > 0.002).take(15).collect(),
            face: self.face_tracking().filter(|_| options.face_tracking),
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
        match (Packet::read(bytes)?, &mut self.source) {
            (packet, Source::Remote(receiver)) => receiver.receive(packet),
            (packet, other) => *other = Source::Remote(Box::new(Receiver::new(packet))),
        }
        Ok(())
    }

    /// The seconds by which what it shows is older than its newest packet: how long to hold its audio back.
    pub fn packet_delay(&self) -> Option<f32> {
        if let Source::Remote(receiver) = &self.source { Some(receiver.delay()) } else { None }
    }
}
