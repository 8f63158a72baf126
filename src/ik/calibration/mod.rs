//! From a user's devices in a T-pose to any avatar's joints.

pub(super) mod fit;
mod grip;
pub(super) mod proportions;
mod roles;
pub(super) mod saved;
mod t_pose;
