//! Which avatar is which.

use slotmap::DefaultKey;

use crate::error::{Error, Result, ensure, error};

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
