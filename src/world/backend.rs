//! Opens and runs a world's GPU back end. Without one, vertices are skinned on the CPU when the host asks for them.

use super::config::{Backend, WorldConfig};
use super::events::{Events, Warning};
use super::gpu::GpuCrowd;
use super::results::snapshot::Snapshot;
use crate::workers::Workers;

/// Opens the GPU if the configuration asks for it. If none is usable, queues a warning and returns `None`.
pub(super) fn open(config: &WorldConfig, events: &mut Events) -> Option<GpuCrowd> {
    if config.backend != Backend::Gpu {
        return None;
    }
    GpuCrowd::new(config).map_err(|cause| events.warn(Warning::GpuUnavailable(cause))).ok()
}

/// Skins the avatars that have changed, if there is a GPU. If the GPU fails, closes it and queues a warning.
pub(super) fn skin(gpu: &mut Option<GpuCrowd>, snapshot: &Snapshot, workers: &Workers, events: &mut Events) {
    let Some(crowd) = gpu else { return };
    if let Err(cause) = crowd.skin(snapshot, None, workers, events) {
        *gpu = None;
        events.warn(Warning::GpuUnavailable(cause));
    }
}
