//! The setters for an avatar's source of animation.

use super::avatar_inputs::{AvatarInputs, store_counting_change};
use super::ride::RideState;
use super::source::{AnimationSource, ClipSource, PacketSource};
use crate::animation::MOTION_PARAMETERS;
use crate::error::{Error, ensure, error};
use crate::math::Transform;
use crate::model::Model;
use crate::replication::EncodedPacket;
use crate::skeleton::HumanoidPose;

/// The source of animation.
impl AvatarInputs {
    /// Poses the avatar at `time` seconds in one of the clips of `source`, which is the avatar's model or any humanoid
    /// in any space.
    ///
    /// Call this each frame to play the clip. A clip, a graph, a pose and packets each replace whichever of those the
    /// avatar had.
    ///
    /// # Errors
    /// There is no such clip, the time is not finite, or the clip is another model's and one of the two models is not a
    /// humanoid.
    pub fn set_clip(&mut self, source: &Model, index: usize, time: f32) -> Result<(), Error> {
        ensure!(time.is_finite(), InvalidArgument, "the clip's time is {time}");
        match &mut self.source {
            AnimationSource::Clip(clip) if clip.is_clip(source, index) => {
                self.revision += store_counting_change(&mut clip.time, time)
            }
            _ => self.set_source(AnimationSource::Clip(ClipSource::new(source, index, time, &self.model)?)),
        }
        Ok(())
    }

    /// Sets a parameter of the avatar's graph. `speed`, `velocity_x` and `velocity_z` follow [`Self::move_root`] until
    /// one is set.
    ///
    /// # Errors
    /// The avatar plays no graph, or the graph has no such parameter.
    pub fn set_parameter(&mut self, parameter: usize, value: f32) -> Result<(), Error> {
        let AnimationSource::Graph(graph) = &mut self.source else {
            return Err(error!(InvalidArgument, "the avatar plays no graph"));
        };
        ensure!(graph.parameters.set(parameter, value), InvalidArgument, "the graph has no parameter {parameter}");
        graph.follows_root &= parameter >= MOTION_PARAMETERS.len();
        Ok(())
    }

    /// Takes the pose of the host's own animator: each of the model's bones, relative to its parent.
    ///
    /// # Errors
    /// There is not one transform for each bone, or a number is unusable.
    pub fn set_base_pose(&mut self, locals: &[Transform]) -> Result<(), Error> {
        let given = locals.len();
        let count = self.model.bones().len();
        ensure!(given == count, InvalidArgument, "the pose has {given} bones, but the model has {count}");
        let is_usable = locals.iter().all(|local| local.sanitized().is_some());
        ensure!(is_usable, InvalidArgument, "a bone is NaN or huge, or its rotation is zero");
        let conversion = self.model.space().conversion().map(|to_host| to_host.inverse());
        let convert = |local: Transform| conversion.map_or(local, |to_internal| to_internal.transform(&local));
        let converted = locals.iter().filter_map(Transform::sanitized).map(convert);
        match &mut self.source {
            AnimationSource::Host(stored) => {
                for (stored, new) in stored.iter_mut().zip(converted) {
                    self.revision += store_counting_change(stored, new);
                }
            }
            _ => self.set_source(AnimationSource::Host(converted.collect())),
        }
        Ok(())
    }

    /// Takes a pose that fits any humanoid, as from VMC or body tracking. Call it again for each new one.
    ///
    /// # Errors
    /// The model is not a humanoid, or a number is unusable.
    pub fn set_humanoid_pose(&mut self, pose: &HumanoidPose) -> Result<(), Error> {
        self.require_humanoid()?;
        let pose = pose.converted(&self.model.space().to_internal())?;
        match &mut self.source {
            AnimationSource::Humanoid(stored) => self.revision += store_counting_change(&mut **stored, pose),
            _ => self.set_source(AnimationSource::Humanoid(Box::new(pose))),
        }
        Ok(())
    }

    /// Takes a packet as it arrives, in any order. From the first on, packets set the avatar's root, size and pose.
    ///
    /// # Errors
    /// The bytes are not a packet, or are of a later version. Playback goes on without them.
    pub fn receive_packet(&mut self, bytes: &[u8]) -> Result<(), Error> {
        if let AnimationSource::Packets(packets) = &self.source {
            packets.receiver.prefetch_queue();
        }
        let packet = EncodedPacket::open(bytes)?;
        if let AnimationSource::Packets(packets) = &mut self.source {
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
            self.set_source(AnimationSource::Packets(packets));
            self.may_ride = may_ride;
        }
        Ok(())
    }

    /// The seconds by which playback trails the latest-arriving recent packets. Delay the avatar's audio by as much.
    /// `None` if the avatar plays no packets.
    pub fn packet_delay(&self) -> Option<f32> {
        if let AnimationSource::Packets(packets) = &self.source { Some(packets.receiver.delay()) } else { None }
    }

    /// Stops the avatar's clip, graph, pose or packets.
    pub fn clear_animation(&mut self) {
        if !matches!(self.source, AnimationSource::Rest) {
            self.set_source(AnimationSource::Rest);
        }
    }

    pub(in crate::world) fn set_source(&mut self, source: AnimationSource) {
        // Packets decide the vehicle, so a ride does not outlast a change to or from them.
        if self.plays_packets() || matches!(source, AnimationSource::Packets(_)) {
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
