//! What a frame gives the host. The passes write each result once, and a snapshot points at what they wrote.

pub(super) mod distant;
mod gpu_jobs;
pub(super) mod packet;
pub(super) mod pose;
pub(super) mod publisher;
pub(super) mod rays;
pub(super) mod restraints;
pub(super) mod snapshot;
pub(super) mod sockets;
pub(super) mod state;
pub(super) mod volumes;
