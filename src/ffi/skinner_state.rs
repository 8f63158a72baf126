//! A skinner that any thread may call.

use std::sync::{Mutex, MutexGuard};

use super::boundary::{Outcome, refusal};
use crate::{Error, GpuTarget, Skinner, SkinnerLink};

pub(super) struct SkinnerState {
    pub skinner: Skinner,
    /// Room for a call's targets, each converted or with the reason why it could not be.
    pub targets: Vec<Result<GpuTarget, Error>>,
}

pub(super) struct SkinnerCell {
    state: Mutex<SkinnerState>,
    /// For the call that may overlap with any other.
    pub link: SkinnerLink,
    pub skips_failed_targets: bool,
}

impl SkinnerCell {
    pub fn new(skinner: Skinner, skips_failed_targets: bool) -> Self {
        let link = skinner.link();
        Self { state: Mutex::new(SkinnerState { skinner, targets: Vec::new() }), link, skips_failed_targets }
    }

    /// It refuses a second thread instead of waiting.
    pub fn lock(&self) -> Outcome<MutexGuard<'_, SkinnerState>> {
        self.state.try_lock().map_err(refusal("skinner"))
    }
}
