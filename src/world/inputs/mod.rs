//! What the host has set for each avatar. Every setter validates and converts, so a pass never meets a bad input.
//!
//! A file here imports only from those below it in this list.

mod set_actions;
mod set_face;
mod set_root;
mod set_source;
mod set_tracking;

mod avatar_inputs;

pub(super) mod actions;
mod appearance;

pub(super) mod attachment;
pub(super) mod face;
pub(super) mod ride;
pub(super) mod source;
pub(super) mod tracking;

pub use self::avatar_inputs::{AvatarInputs, Behavior};
pub(super) use self::avatar_inputs::{SharedInputs, convert_transform, missing_item_error};
