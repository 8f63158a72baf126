//! What poses an avatar before its trackers do: a clip, a graph, the host's animator or packets.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::animation::{AnimationGraph, AnimationInput, ClipInstant, ClipPlayer, MOTION_PARAMETERS};
use crate::error::{Result, ensure, error};
use crate::math::Transform;
use crate::model::Model;
use crate::replication::{EncodedPacket, Placement, Receiver};
use crate::skeleton::{HumanBone, HumanPose, Humanoid};

#[derive(Debug, Default)]
pub(in crate::world) enum Source {
    #[default]
    Rest,
    Clip(Box<ClipSource>),
    Graph(GraphSource),
    /// Every bone's local transform.
    Host(Vec<Transform>),
    /// Its hips are in the world's metres.
    Humanoid(Box<HumanPose>),
    Packets(Box<PacketSource>),
}

impl Source {
    /// Goes on with another model, as far as it can.
    pub fn wear(&mut self, model: &Model) {
        match self {
            Self::Clip(old) => {
                *self = ClipSource::new(&old.model, old.index, old.time, model).map_or(Self::Rest, Self::Clip)
            }
            Self::Host(_) => *self = Self::Rest,
            Self::Rest | Self::Graph(_) | Self::Humanoid(_) | Self::Packets(_) => {}
        }
    }

    /// Whether it gives the same pose until the host sets something.
    pub fn is_still(&self) -> bool {
        match self {
            Self::Rest | Self::Clip(_) | Self::Host(_) | Self::Humanoid(_) => true,
            Self::Graph(_) => false,
            Self::Packets(packets) => packets.receiver.is_still(),
        }
    }
}

/// The hips of a [`Source::Humanoid`], in the size of a model that `scale` enlarges. Zero is missing, and so at rest.
pub(in crate::world) fn given_hips(pose: &HumanPose, humanoid: &Humanoid, scale: f32) -> Vec3 {
    if pose.hips == Vec3::ZERO { humanoid.positions[HumanBone::Hips] } else { pose.hips / scale }
}

/// For one of a model's clips, if `wearer` can play it.
pub(super) fn clip_player(model: &Model, index: usize, wearer: &Model) -> Result<ClipPlayer> {
    let count = model.clips().len();
    let clip = model.clips().get(index);
    let clip = clip.ok_or_else(|| error!(InvalidArgument, "there is no clip {index}: the model has {count}"))?;
    let is_native = Arc::ptr_eq(&model.0, &wearer.0);
    let player = ClipPlayer::new(clip, &model.0.rig, is_native, |name| wearer.find_expression(name));
    for (model, role) in [(model, "the clip's skeleton"), (wearer, "the avatar")] {
        let plays = is_native || model.0.rig.humanoid.is_some() || player.moves_expressions();
        ensure!(plays, InvalidArgument, "the clip cannot be retargeted, because {role} is no humanoid");
    }
    Ok(player)
}

#[derive(Debug)]
pub(in crate::world) struct ClipSource {
    model: Model,
    index: usize,
    pub time: f32,
    player: ClipPlayer,
}

impl ClipSource {
    pub fn new(model: &Model, index: usize, time: f32, wearer: &Model) -> Result<Box<Self>> {
        let player = clip_player(model, index, wearer)?;
        Ok(Box::new(Self { model: model.clone(), index, time, player }))
    }

    pub fn is(&self, model: &Model, index: usize) -> bool {
        Arc::ptr_eq(&self.model.0, &model.0) && self.index == index
    }

    /// The player, and what to call it with.
    pub fn open(&mut self) -> (&mut ClipPlayer, ClipInstant<'_>) {
        (
            &mut self.player,
            ClipInstant { clip: &self.model.clips()[self.index], rig: &self.model.0.rig, time: self.time },
        )
    }
}

/// A graph's parameters. Its player belongs to the animation pass.
#[derive(Debug)]
pub(in crate::world) struct GraphSource {
    pub parameters: AnimationInput,
    /// Whether the parameters of motion follow the root, as they do until the host sets one.
    pub follows_root: bool,
    /// How far the root has walked since time last passed, in the world.
    pub walked: Vec3,
}

impl GraphSource {
    pub fn new(graph: &AnimationGraph) -> Self {
        Self { parameters: AnimationInput::new(graph), follows_root: !graph.0.has_root_motion, walked: Vec3::ZERO }
    }

    /// What the host has set the parameters of motion to, as metres a second.
    pub fn commanded_speed(&self) -> f32 {
        let parameters = (0..MOTION_PARAMETERS.len()).filter(|_| !self.follows_root);
        parameters.fold(0.0, |most, parameter| self.parameters.get(parameter).abs().max(most))
    }
}

#[derive(Debug)]
pub(in crate::world) struct PacketSource {
    /// As of the last time that the receiver was advanced.
    pub placement: Placement,
    pub receiver: Receiver,
}

impl PacketSource {
    pub fn new(first: &EncodedPacket) -> Box<Self> {
        let receiver = Receiver::new(*first);
        Box::new(Self { placement: receiver.placement(), receiver })
    }

    /// In a world whose origin has been shifted by `origin`, which packets leave out.
    pub fn root(&self, origin: DVec3) -> Transform {
        Transform::rigid((self.placement.position.as_dvec3() + origin).as_vec3(), self.placement.rotation)
    }
}
