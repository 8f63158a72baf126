//! The queues that hold a world's warnings and events until the host polls them.

use std::collections::VecDeque;
use std::sync::Arc;

use super::id::AvatarId;
use super::warner::{IgnoredInput, IgnoredInputQueue};
use crate::error::Error;
use crate::ik::TrackerRole;
use crate::skeleton::Side;

/// The capacity of the queue of warnings. When it is full, the oldest is dropped.
const MAX_WARNINGS: usize = 64;
/// The capacity of each queue of events. When one is full, its oldest is dropped.
const MAX_EVENTS: usize = 256;

/// A foot has landed, on an avatar that follows trackers or plays packets.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Footstep {
    /// The avatar that took the step.
    pub avatar: AvatarId,
    /// Which foot.
    pub side: Side,
    /// The point on the ground under the ankle, in the world.
    pub position: [f32; 3],
}

/// An event in an animation graph that playback has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AnimationEvent {
    /// The avatar that plays the graph.
    pub avatar: AvatarId,
    /// The event's index, as [`AnimationGraph::find_event`](crate::AnimationGraph::find_event) returns it.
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
    /// The GPU could not take one of an avatar's meshes. That mesh is skinned on the CPU until the avatar's model is
    /// set again.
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
    /// The warnings that setters raise, on any thread.
    pub ignored_inputs: Arc<IgnoredInputQueue>,
    pub footsteps: VecDeque<Footstep>,
    pub animation_events: VecDeque<AnimationEvent>,
}

impl Events {
    pub fn new() -> Self {
        Self {
            warnings: VecDeque::with_capacity(MAX_WARNINGS),
            ignored_inputs: IgnoredInputQueue::new(),
            footsteps: VecDeque::with_capacity(MAX_EVENTS),
            animation_events: VecDeque::with_capacity(MAX_EVENTS),
        }
    }

    pub fn warn(&mut self, warning: Warning) {
        if self.warnings.len() == MAX_WARNINGS {
            // The fall-back to the CPU happens once and matters most, so drop the next oldest in its place.
            let is_oldest_vital = matches!(self.warnings[0], Warning::GpuUnavailable(_));
            self.warnings.remove(if is_oldest_vital { 1 } else { 0 });
        }
        self.warnings.push_back(warning);
    }

    pub fn pop_warning(&mut self) -> Option<Warning> {
        if let Some(warning) = self.warnings.pop_front() {
            return Some(warning);
        }
        let (avatar, input) = self.ignored_inputs.pop()?;
        Some(Warning::InputIgnored(avatar, input))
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
