//! The setters for an avatar's source of animation.

use super::all::{AvatarInputs, store};
use super::ride::RideState;
use super::source::{ClipSource, PacketSource, Source};
use crate::animation::MOTION_PARAMETERS;
use crate::error::{Error, ensure, error};
use crate::math::Transform;
use crate::model::Model;
use crate::replication::EncodedPacket;
use crate::skeleton::HumanoidPose;

/// Its source of animation.
impl AvatarInputs {
    /// Restraints it at `time` seconds in one of the clips of `source`: its own model, or any humanoid in any space.
    ///
    /// Call it each frame to play the clip. Like a graph, a base pose and packets, it replaces whichever of those it had.
    ///
    /// # Errors
    /// There is no such clip, the time is not finite, or the clip is another model's and either is no humanoid.
    pub fn set_clip(&mut self, source: &Model, index: usize, time: f32) -> Result<(), Error> {
        ensure!(time.is_finite(), InvalidArgument, "the clip's time is {time}");
        match &mut self.source {
            Source::Clip(clip) if clip.is(source, index) => self.revision += store(&mut clip.time, time),
            _ => self.set_source(Source::Clip(ClipSource::new(source, index, time, &self.model)?)),
        }
        Ok(())
    }

    /// Sets a parameter of its graph. `speed`, `velocity_x` and `velocity_z` follow [`Self::move_root`] until one is set.
    ///
    /// # Errors
    /// It plays no graph, or the graph has no such parameter.
    pub fn set_parameter(&mut self, parameter: usize, value: f32) -> Result<(), Error> {
        let Source::Graph(graph) = &mut self.source else {
            return Err(error!(InvalidArgument, "the avatar plays no graph"));
        };
        ensure!(graph.parameters.set(parameter, value), InvalidArgument, "the graph has no parameter {parameter}");
        graph.follows_root &= parameter >= MOTION_PARAMETERS.len();
        Ok(())
    }

    /// Takes the pose of the host's own animator: each of the model's bones, relative to its parent.
    ///
    /// # Errors
    /// There is not one for each bone, or a number is unusable.
    pub fn set_base_pose(&mut self, locals: &[Transform]) -> Result<(), Error> {
        let (given, count) = (locals.len(), self.model.bones().len());
        ensure!(given == count, InvalidArgument, "the pose has {given} bones, but the model has {count}");
        let is_usable = locals.iter().all(|local| local.checked().is_some());
        ensure!(is_usable, InvalidArgument, "a bone is NaN or huge, or its rotation is zero");
        let conversion = self.model.space().conversion().map(|outward| outward.inverse());
        let convert = |local: Transform| conversion.map_or(local, |inward| inward.transform(&local));
        let converted = locals.iter().filter_map(Transform::checked).map(convert);
        match &mut self.source {
            Source::Host(held) => {
                self.revision += held.iter_mut().zip(converted).map(|(held, new)| store(held, new)).sum::<u64>()
            }
            _ => self.set_source(Source::Host(converted.collect())),
        }
        Ok(())
    }

    /// Takes a pose that fits any humanoid, as from VMC or body tracking. Call it again for each new one.
    ///
    /// # Errors
    /// The model is no humanoid, or a number is unusable.
    pub fn set_humanoid_pose(&mut self, pose: &HumanoidPose) -> Result<(), Error> {
        self.require_humanoid()?;
        let pose = pose.converted(&self.model.space().inward())?;
        match &mut self.source {
            Source::Humanoid(held) => self.revision += store(&mut **held, pose),
            _ => self.set_source(Source::Humanoid(Box::new(pose))),
        }
        Ok(())
    }

    /// Takes a packet as it arrives, in any order. From the first on, packets set its root, size and pose.
    ///
    /// # Errors
    /// The bytes are no packet, or one of a later version. Playback goes on without it.
    pub fn receive_packet(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if let Source::Packets(packets) = &self.source {
            packets.receiver.prefetch_queue();
        }
        let packet = EncodedPacket::open(bytes)?;
        if let Source::Packets(packets) = &mut self.source {
            packets.receiver.receive(packet);
            if packets.receiver.has_ridden() && !self.may_ride {
                self.may_ride = true;
                self.ride = RideState::on_foot();
            }
            self.revision += 1;
        } else {
            let packets = PacketSource::new(&packet);
            self.root = packets.root(self.origin);
            let may_ride = packets.receiver.has_ridden();
            self.set_source(Source::Packets(packets));
            self.may_ride = may_ride;
        }
        Ok(())
    }

    /// The seconds for which playback holds the tardiest recent packets: how long to hold its audio back.
    pub fn packet_delay(&self) -> Option<f32> {
        if let Source::Packets(packets) = &self.source { Some(packets.receiver.delay()) } else { None }
    }

    /// Takes it out of its clip, graph, pose or packets.
    pub fn clear_animation(&mut self) {
        if !matches!(self.source, Source::Rest) {
            self.set_source(Source::Rest);
        }
    }

    pub(in crate::world) fn set_source(&mut self, source: Source) {
        if self.is_copy() || matches!(source, Source::Packets(_)) {
            self.may_ride = false;
            self.ride = RideState::default();
        }
        if let Some(actions) = &mut self.actions {
            actions.source_changes += 1;
        }
        self.source = source;
        self.revision += 1;
    }
}
