//! Which avatar is which.

use slotmap::DefaultKey;

use crate::error::{Error, Result, ensure, error};
use crate::model::Model;

/// Names one avatar of one world. It is never valid again once that avatar is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AvatarId {
    pub(super) world: u64,
    pub(super) key: DefaultKey,
}

impl AvatarId {
    pub(super) fn key_in(self, world: u64) -> Result<DefaultKey> {
        ensure!(self.world == world, UnknownAvatar, "the avatar belongs to another world");
        Ok(self.key)
    }
}

pub(super) fn removed() -> Error {
    error!(UnknownAvatar, "the avatar was removed")
}

/// Who an avatar is and what it wears. No update changes it.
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
}
