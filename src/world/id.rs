//! The public id of an avatar.

use slotmap::DefaultKey;

use crate::error::{Error, Result, ensure, error};

/// Identifies one avatar of one world. The id is never valid again once that avatar is removed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AvatarId {
    pub(super) world: u64,
    pub(super) key: DefaultKey,
}

impl AvatarId {
    /// Returns the avatar's slot map key, or an error if `world` is not the id of the avatar's world.
    pub(super) fn key_in(self, world: u64) -> Result<DefaultKey> {
        ensure!(self.world == world, UnknownAvatar, "the avatar belongs to another world");
        Ok(self.key)
    }
}

/// The error for an id or a link whose avatar has been removed.
pub(super) fn removed_error() -> Error {
    error!(UnknownAvatar, "the avatar was removed")
}
