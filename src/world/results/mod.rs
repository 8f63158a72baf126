//! What a frame gives the host. An update writes each result once, and a snapshot points at what it wrote.
//!
//! Most files add readers to `AvatarState`: `distant` those for culling, billboards and dots, `packet` the pose as a
//! packet, and so on. `restraints` records which joints a seat or a target holds.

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
