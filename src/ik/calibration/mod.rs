//! Calibration, which turns the poses of a user's devices into those of an avatar's joints.
//!
//! It has two halves. `saved` records the devices in one T-pose, with the help of `roles` and `t_pose`, and knows
//! nothing of any avatar. `fit` matches that record to one avatar, and converts each frame's devices.

pub(super) mod fit;
mod grip;
pub(super) mod proportions;
mod roles;
pub(super) mod saved;
mod t_pose;
