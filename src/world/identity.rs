//! An avatar's ids and its model: the data that no update changes.

use std::sync::Arc;

use super::id::AvatarId;
use super::warner::Warner;
use crate::model::Model;

#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub id: AvatarId,
    /// The avatar's handle in the C ABI, or 0.
    pub handle: u64,
    /// Counts from 1 in the order in which the world's avatars were added.
    pub serial: u64,
    pub model: Model,
    /// How many times the avatar's model has been replaced.
    pub model_swaps: u32,
    pub warner: Arc<Warner>,
}
