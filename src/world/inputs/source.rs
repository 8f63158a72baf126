//! The source of animation, which poses an avatar before its trackers do: a clip, a graph, the host's animator or
//! packets.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use crate::animation::{AnimationGraph, AnimationInput, ClipInstant, ClipPlayer, MOTION_PARAMETERS};
use crate::error::{Result, ensure, error};
use crate::math::Transform;
use crate::model::Model;
use crate::replication::{EncodedPacket, PacketPlacement, Receiver};
use crate::skeleton::{HumanBone, HumanPose, Humanoid};

#[derive(Debug, Default)]
pub(in crate::world) enum AnimationSource {
    #[default]
    Rest,
    Clip(Box<ClipSource>),
    Graph(GraphSource),
    /// Every bone's local transform, from the host's animator.
    Host(Vec<Transform>),
    /// A rig-free pose from the host. Its hips are in the world's metres, and not the unscaled model's.
    Humanoid(Box<HumanPose>),
    Packets(Box<PacketSource>),
}

impl AnimationSource {
    /// Rebinds a clip to a new model. A clip that the model cannot play, or a host's pose of the old bones, becomes
    /// `Rest`.
    pub fn change_model(&mut self, model: &Model) {
        match self {
            Self::Clip(old) => {
                *self = ClipSource::new(&old.model, old.index, old.time, model).map_or(Self::Rest, Self::Clip)
            }
            Self::Host(_) => *self = Self::Rest,
            Self::Rest | Self::Graph(_) | Self::Humanoid(_) | Self::Packets(_) => {}
        }
    }

    /// Whether the source gives the same pose until the host sets something.
    pub fn is_still(&self) -> bool {
        match self {
            Self::Rest | Self::Clip(_) | Self::Host(_) | Self::Humanoid(_) => true,
            Self::Graph(_) => false,
            Self::Packets(packets) => packets.receiver.is_still(),
        }
    }
}

/// Converts the hips of an [`AnimationSource::Humanoid`] to the unscaled model's metres. Zero means that they were not
/// given, and returns the rest position.
pub(in crate::world) fn scaled_hips(pose: &HumanPose, humanoid: &Humanoid, scale: f32) -> Vec3 {
    if pose.hips == Vec3::ZERO { humanoid.positions[HumanBone::Hips] } else { pose.hips / scale }
}

/// Makes a player for clip `index` of `model`. Fails if there is no such clip, or `avatar_model` cannot play it.
pub(super) fn clip_player(model: &Model, index: usize, avatar_model: &Model) -> Result<ClipPlayer> {
    let count = model.clips().len();
    let clip = model.clips().get(index);
    let clip = clip.ok_or_else(|| error!(InvalidArgument, "there is no clip {index}: the model has {count}"))?;
    let is_native = Arc::ptr_eq(&model.prepared, &avatar_model.prepared);
    let player = ClipPlayer::new(clip, &model.prepared.rig, is_native, |name| avatar_model.find_expression(name));
    for (model, role) in [(model, "the clip's skeleton"), (avatar_model, "the avatar")] {
        let is_playable = is_native || model.prepared.rig.humanoid.is_some() || player.moves_expressions();
        ensure!(is_playable, InvalidArgument, "the clip cannot be retargeted, because {role} is no humanoid");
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
    pub fn new(model: &Model, index: usize, time: f32, avatar_model: &Model) -> Result<Box<Self>> {
        let player = clip_player(model, index, avatar_model)?;
        Ok(Box::new(Self { model: model.clone(), index, time, player }))
    }

    pub fn is_clip(&self, model: &Model, index: usize) -> bool {
        Arc::ptr_eq(&self.model.prepared, &model.prepared) && self.index == index
    }

    /// The player, and the clip, rig and time that its methods take.
    pub fn playback(&mut self) -> (&mut ClipPlayer, ClipInstant<'_>) {
        let instant =
            ClipInstant { clip: &self.model.clips()[self.index], rig: &self.model.prepared.rig, time: self.time };
        (&mut self.player, instant)
    }
}

/// A graph's parameters. The graph's player is in `PassStates`.
#[derive(Debug)]
pub(in crate::world) struct GraphSource {
    pub parameters: AnimationInput,
    /// Whether the motion parameters follow the root, as they do until the host sets one.
    pub follows_root: bool,
    /// How far the root has walked since time last passed, in the world.
    pub walked: Vec3,
}

impl GraphSource {
    pub fn new(graph: &AnimationGraph) -> Self {
        Self { parameters: AnimationInput::new(graph), follows_root: !graph.0.has_root_motion, walked: Vec3::ZERO }
    }

    /// The largest motion parameter that the host has set, in metres a second, or 0 while they follow the root.
    pub fn commanded_speed(&self) -> f32 {
        if self.follows_root {
            return 0.0;
        }
        (0..MOTION_PARAMETERS.len()).fold(0.0, |fastest, parameter| self.parameters.get(parameter).abs().max(fastest))
    }
}

#[derive(Debug)]
pub(in crate::world) struct PacketSource {
    /// The packets' root and hips, as of the last time that the receiver was advanced.
    pub placement: PacketPlacement,
    pub receiver: Receiver,
}

impl PacketSource {
    pub fn new(first: &EncodedPacket) -> Box<Self> {
        let receiver = Receiver::new(*first);
        Box::new(Self { placement: receiver.placement(), receiver })
    }

    /// The packets' root in a world whose origin has been shifted by `origin`. Packets leave that shift out.
    pub fn root(&self, origin: DVec3) -> Transform {
        Transform::rigid((self.placement.position.as_dvec3() + origin).as_vec3(), self.placement.rotation)
    }
}
