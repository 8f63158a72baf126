//! What a skinner's handle names, with the locking that lets any thread use it.

use std::sync::{Mutex, TryLockError};

use super::boundary::{AetherStatus, Outcome, lock_failure};
use crate::{Error, GpuTarget, Skinner, SkinnerLink};

/// The part of a skinner that only one thread may use at a time.
pub(super) struct SkinnerState {
    pub skinner: Skinner,
    /// Scratch space for one call's targets, each converted or with the reason why it could not be. It is kept so that
    /// a frame allocates nothing.
    pub targets: Vec<Result<GpuTarget, Error>>,
}

/// A skinner behind a lock that is never waited for.
pub(super) struct SkinnerCell {
    /// `None` once the skinner is destroyed.
    state: Mutex<Option<SkinnerState>>,
    /// Needs no lock, so `aether_skinner_upload_model` may overlap with any other call.
    pub link: SkinnerLink,
    /// Whether a failed target is only left out, and does not fail the call.
    pub skips_failed_targets: bool,
}

impl SkinnerCell {
    pub fn new(skinner: Skinner, skips_failed_targets: bool) -> Self {
        let link = skinner.link();
        let state = SkinnerState { skinner, targets: Vec::new() };
        Self { state: Mutex::new(Some(state)), link, skips_failed_targets }
    }

    /// Runs `call` under the lock. Fails with `Busy` if another thread holds it.
    pub fn with_state(&self, call: impl FnOnce(&mut SkinnerState) -> Outcome) -> Outcome {
        let mut guard = self.state.try_lock().map_err(lock_failure("skinner"))?;
        match guard.as_mut() {
            Some(state) => call(state),
            None => Err(AetherStatus::InvalidHandle.because("the skinner has just been destroyed")),
        }
    }

    /// Drops the skinner now, since the host may destroy its device next and an upload may keep this cell alive.
    ///
    /// If another thread is in the middle of a plan, the skinner is instead dropped with the last reference to the
    /// cell.
    pub fn close(&self) {
        match self.state.try_lock() {
            Ok(mut state) => *state = None,
            Err(TryLockError::Poisoned(poisoned)) => *poisoned.into_inner() = None,
            Err(TryLockError::WouldBlock) => {}
        }
    }
}
