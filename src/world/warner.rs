//! Warnings of inputs that have no effect. Any thread may raise one.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::id::AvatarId;
use crate::ik::TrackerRole;
use crate::replication::MAX_EXPRESSIONS;

/// The capacity of the queue. When it is full, the oldest warning is dropped.
const MAX_WAITING: usize = 64;

/// An input that has no effect. It displays as a sentence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum IgnoredInput {
    /// The root of an avatar that plays packets.
    RootOfCopy,
    /// The eye height of an avatar that plays packets.
    EyeHeightOfCopy,
    /// A tracker in a slot that was empty when the avatar was calibrated.
    UncalibratedTracker(TrackerRole),
    /// Trackers on a model that is not a humanoid.
    TrackingOfNonHumanoid,
    /// The index of the first expression that a packet had no room for.
    ExtraExpression(usize),
    /// The indices of two expressions whose names have the same hash. Packets leave the second out.
    ExpressionHashes([usize; 2]),
    /// A vehicle that the world does not have.
    UnknownVehicle(u32),
    /// A grab on an avatar whose springs are switched off, or are too many for its world.
    GrabWithoutSprings,
}

impl IgnoredInput {
    /// This input's bit in [`Warner::warned`]. Each kind has one, and so does each uncalibrated tracker.
    fn bit(self) -> u32 {
        1 << match self {
            Self::RootOfCopy => 0,
            Self::EyeHeightOfCopy => 1,
            Self::TrackingOfNonHumanoid => 2,
            Self::ExtraExpression(_) => 3,
            Self::ExpressionHashes(_) => 4,
            Self::UnknownVehicle(_) => 5,
            Self::GrabWithoutSprings => 6,
            Self::UncalibratedTracker(role) => 7 + role as u32,
        }
    }
}

impl std::fmt::Display for IgnoredInput {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::RootOfCopy => write!(out, "the root is ignored, because packets place this avatar"),
            Self::EyeHeightOfCopy => write!(out, "the eye height is ignored, because packets size this avatar"),
            Self::UncalibratedTracker(role) => {
                write!(out, "the {} tracker is ignored, because it was not there for the calibration", role.name())
            }
            Self::TrackingOfNonHumanoid => write!(out, "trackers are ignored, because the model is no humanoid"),
            Self::ExtraExpression(index) => write!(
                out,
                "a packet holds {MAX_EXPRESSIONS} expressions, so expression {index} is left out; an appearance holds them all"
            ),
            Self::ExpressionHashes([first, second]) => write!(
                out,
                "packets leave out expression {second}, because its name has the same hash as that of expression {first}; rename one, or send an appearance"
            ),
            Self::GrabWithoutSprings => write!(out, "a grab is ignored, because the avatar's springs are off"),
            Self::UnknownVehicle(vehicle) => write!(out, "vehicle {vehicle} is ignored, because it has not been set"),
        }
    }
}

/// The queue in which all of a world's avatars leave their warnings, each with the avatar's id.
#[derive(Debug)]
pub(super) struct IgnoredInputQueue(Mutex<VecDeque<(AvatarId, IgnoredInput)>>);

impl IgnoredInputQueue {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(VecDeque::with_capacity(MAX_WAITING))))
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<(AvatarId, IgnoredInput)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pop(&self) -> Option<(AvatarId, IgnoredInput)> {
        self.lock().pop_front()
    }
}

/// Warns of each kind of ignored input once for one avatar.
#[derive(Debug)]
pub(crate) struct Warner {
    owner: AvatarId,
    /// The bits of the inputs that have been warned of already.
    warned: AtomicU32,
    ignored_inputs: Arc<IgnoredInputQueue>,
}

impl Warner {
    pub(super) fn new(owner: AvatarId, ignored_inputs: &Arc<IgnoredInputQueue>) -> Arc<Self> {
        Arc::new(Self { owner, warned: AtomicU32::new(0), ignored_inputs: ignored_inputs.clone() })
    }

    pub(super) fn warn(&self, input: IgnoredInput) {
        let already_warned = self.warned.fetch_or(input.bit(), Ordering::Relaxed);
        if already_warned & input.bit() != 0 {
            return;
        }
        let mut waiting = self.ignored_inputs.lock();
        if waiting.len() == MAX_WAITING {
            waiting.pop_front();
        }
        waiting.push_back((self.owner, input));
    }
}
