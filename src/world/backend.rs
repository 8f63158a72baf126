//! Where a world's vertices are skinned: on its GPU while that works, and else on the CPU when they are asked for.

use super::config::{Backend, WorldConfig};
use super::events::{Events, Warning};
use super::gpu::GpuCrowd;
use super::results::snapshot::Snapshot;
use crate::workers::Workers;

/// Opens the GPU if the configuration asks for it and one is usable.
pub(super) fn open(config: &WorldConfig, events: &mut Events) -> Option<GpuCrowd> {
    let opened = (config.backend == Backend::Gpu).then(|| GpuCrowd::new(config))?;
    opened.map_err(|cause| events.warn(Warning::GpuUnavailable(cause))).ok()
}

/// Skins what has changed if there is a GPU, and carries on without one if it fails.
pub(super) fn skin(gpu: &mut Option<GpuCrowd>, snapshot: &Snapshot, workers: &Workers, events: &mut Events) {
    if let Some(Err(cause)) = gpu.as_mut().map(|gpu| gpu.skin(snapshot, None, workers, events)) {
        *gpu = None;
        events.warn(Warning::GpuUnavailable(cause));
    }
}
