//! Replicating appearance.
//!
//! An appearance is a message that carries an avatar's hidden meshes, morph weights and expression weights to its
//! remote copies. Send it reliably, whenever it changes and to each player who joins.

use libc::c_void;

use super::boundary::{AetherStatus, boundary};
use super::handle::AetherAvatar;
use super::pointer::{Out, slice, write_bytes};

/// Gives a number that changes whenever the avatar's model, shown meshes, morph weights or expression weights do. Send
/// a new appearance when it changes.
///
/// - `out`: receives the number, which is never 0.
///
/// Fails: common failures only.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_appearance_revision(avatar: AetherAvatar, out: *mut u64) -> AetherStatus {
    boundary(|| {
        let revision = avatar.with_inputs(|inputs| Ok(inputs.appearance_revision()))?;
        // SAFETY: the caller promises that a non-null `out` is writable.
        unsafe { Out::new(out) }?.write(revision);
        Ok(())
    })
}

/// Writes the avatar's appearance as a message. It takes 20 bytes, and 6 more for each mesh, morph and expression that
/// differs from the model's default.
///
/// - `out`, `capacity`, `size`: a buffer of `capacity` bytes, and the message's size. With a null `out`, only the size
///   is written.
///
/// Fails: `INVALID_ARGUMENT` if more than 65,535 meshes, morphs or expressions differ from their defaults.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_write_appearance(
    avatar: AetherAvatar,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let bytes = avatar.with_inputs(|inputs| Ok(inputs.write_appearance()?))?;
        // SAFETY: the caller promises that a non-null `out` has room for `capacity` bytes, and that a non-null `size`
        // is writable.
        unsafe { write_bytes(&bytes, out.cast(), capacity, size) }
    })
}

/// Sets all of the avatar's meshes, morphs and expressions from an appearance, matching them by name. The appearance is
/// applied again after a change of model. A message that is older than the last one received is ignored.
///
/// - `bytes`, `byte_count`: a message from `aether_avatar_write_appearance`.
///
/// Fails: `INVALID_DATA` if the bytes are damaged or are no appearance; `UNSUPPORTED` if they are of a later version.
/// Threads: avatar input.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_receive_appearance(
    avatar: AetherAvatar,
    bytes: *const c_void,
    byte_count: usize,
) -> AetherStatus {
    boundary(|| {
        avatar.with_inputs(|inputs| {
            // SAFETY: the caller promises that a non-null `bytes` points to `byte_count` bytes.
            let message = unsafe { slice(bytes.cast::<u8>(), byte_count) }?;
            Ok(inputs.receive_appearance(message)?)
        })
    })
}
