//! What has happened in a world, until the host polls it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::id::AvatarId;
use super::warner::{IgnoredInput, Inbox};
use crate::error::Error;
use crate::ik::TrackerRole;
use crate::skeleton::Side;

/// Warnings and events that nobody polls are dropped past this many, oldest first.
const MAX_WARNINGS: usize = 64;
const MAX_EVENTS: usize = 256;

/// A foot that has come down: of a body that follows trackers, or of a copy.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// Whose it is.
    pub avatar: AvatarId,
    /// Which foot.
    pub side: Side,
    /// On the ground under the ankle, in the world.
    pub position: [f32; 3],
}

/// An event of a graph that an avatar has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// Whose it is.
    pub avatar: AvatarId,
    /// As [`AnimationGraph::find_event`](crate::AnimationGraph::find_event) numbers them.
    pub event: usize,
}

/// Something that the host should know about. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The GPU could not be opened, or has failed. The world skins on the CPU from now on.
    GpuUnavailable(Error),
    /// A tracker began to give numbers that are not finite, or a zero rotation. It counts as absent until it recovers.
    TrackerLost(AvatarId, TrackerRole),
    /// An input has no effect. Each kind is raised once for an avatar.
    InputIgnored(AvatarId, IgnoredInput),
    /// The GPU could not take one of an avatar's meshes. That is skinned on the CPU until the avatar's model is set again.
    SkinnedOnCpu(AvatarId, Error),
}

impl std::fmt::Display for Warning {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::GpuUnavailable(cause) => write!(out, "skinning on the CPU, because {cause}"),
            Self::TrackerLost(_, role) => {
                write!(out, "the {} tracker is NaN, huge or has a zero rotation, and counts as lost", role.name())
            }
            Self::InputIgnored(_, input) => input.fmt(out),
            Self::SkinnedOnCpu(_, cause) => write!(out, "skinning this avatar on the CPU, because {cause}"),
        }
    }
}

pub(super) struct Events {
    warnings: VecDeque<Warning>,
    pub inbox: Arc<Inbox>,
    pub footsteps: VecDeque<Footstep>,
    pub animation_events: VecDeque<AnimationEvent>,
}

impl Events {
    pub fn new() -> Self {
        Self {
            warnings: VecDeque::with_capacity(MAX_WARNINGS),
            inbox: Inbox::new(),
            footsteps: VecDeque::with_capacity(MAX_EVENTS),
            animation_events: VecDeque::with_capacity(MAX_EVENTS),
        }
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() == MAX_WARNINGS {
            // The fall-back happens once and matters most, so it is never the one to go.
            self.warnings.remove(usize::from(matches!(self.warnings[0], Warning::GpuUnavailable(_))));
        }
        self.warnings.push_back(warning);
    }

    pub fn pop_warning(&mut self) -> Option<Warning> {
        self.warnings
            .pop_front()
            .or_else(|| self.inbox.pop().map(|(avatar, input)| Warning::InputIgnored(avatar, input)))
    }

    pub fn push_footstep(&mut self, footstep: Footstep) {
        enqueue(&mut self.footsteps, footstep);
    }

    pub fn push_animation_event(&mut self, event: AnimationEvent) {
        enqueue(&mut self.animation_events, event);
    }
}

fn enqueue<T>(queue: &mut VecDeque<T>, item: T) {
    if queue.len() == MAX_EVENTS {
        queue.pop_front();
    }
    queue.push_back(item);
}
