//! What went wrong without stopping the world.

use std::collections::VecDeque;

use super::{AvatarId, MAX_WARNINGS};
use crate::error::Error;
use crate::ik::TrackerRole;

/// Something that the host should know about. It displays as a sentence.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Warning {
    /// The GPU could not be opened, or has failed. The world skins on the CPU from now on.
    GpuUnavailable(Error),
    /// A tracker began to give numbers that are not finite, or a zero rotation. It counts as absent until it recovers.
    TrackerLost(AvatarId, TrackerRole),
}

impl std::fmt::Display for Warning {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::GpuUnavailable(cause) => write!(out, "skinning on the CPU, because {cause}"),
            Self::TrackerLost(_, role) => {
                write!(out, "the {} tracker is NaN, huge or has a zero rotation, and counts as lost", role.name())
            }
        }
    }
}

pub(super) fn push(queue: &mut VecDeque<Warning>, warning: Warning) {
    if queue.len() == MAX_WARNINGS {
        // The fall-back happens once and matters most, so it is never the one to go.
        queue.remove(usize::from(matches!(queue[0], Warning::GpuUnavailable(_))));
    }
    queue.push_back(warning);
}
