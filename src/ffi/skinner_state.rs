//! A skinner that any thread may call.

use std::sync::{Mutex, TryLockError};

use super::boundary::{AetherStatus, Outcome, refusal};
use crate::{Error, GpuTarget, Skinner, SkinnerLink};

pub(super) struct SkinnerState {
    pub skinner: Skinner,
    /// Room for a call's targets, each converted or with the reason why it could not be.
    pub targets: Vec<Result<GpuTarget, Error>>,
}

pub(super) struct SkinnerCell {
    /// `None` once it is destroyed.
    state: Mutex<Option<SkinnerState>>,
    /// For the call that may overlap with any other.
    pub link: SkinnerLink,
    pub skips_failed_targets: bool,
}

impl SkinnerCell {
    pub fn new(skinner: Skinner, skips_failed_targets: bool) -> Self {
        let link = skinner.link();
        Self { state: Mutex::new(Some(SkinnerState { skinner, targets: Vec::new() })), link, skips_failed_targets }
    }

    /// It refuses a second thread instead of waiting.
    pub fn with_state(&self, call: impl FnOnce(&mut SkinnerState) -> Outcome) -> Outcome {
        let mut state = self.state.try_lock().map_err(refusal("skinner"))?;
        call(state.as_mut().ok_or_else(|| AetherStatus::InvalidHandle.because("the skinner has just been destroyed"))?)
    }

    /// Drops the skinner now, although an upload may still share this cell, since the host may destroy its device next.
    /// If another thread is in the middle of a plan, the last to let go of the cell drops it.
    pub fn close(&self) {
        match self.state.try_lock() {
            Ok(mut state) => *state = None,
            Err(TryLockError::Poisoned(state)) => *state.into_inner() = None,
            Err(TryLockError::WouldBlock) => {}
        }
    }
}
