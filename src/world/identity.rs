//! Who an avatar is and what it wears. No update changes it.

use std::sync::Arc;

use super::id::AvatarId;
use super::warner::Warner;
use crate::model::Model;

#[derive(Clone, Debug)]
pub(crate) struct Identity {
    pub id: AvatarId,
    /// Its handle in the C ABI, or 0.
    pub handle: u64,
    /// Its number in the order in which its world's avatars were added, from 1.
    pub serial: u64,
    pub model: Model,
    /// How often its model has changed.
    pub model_swaps: u32,
    pub warner: Arc<Warner>,
}
