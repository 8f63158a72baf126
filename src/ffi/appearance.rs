//! Meshes, morphs and expressions as a message for an avatar's copies.

use libc::c_void;

use super::boundary::{AetherStatus, boundary};
use super::handle::AetherAvatar;
use super::pointer::{Out, slice, write_bytes};

/// Gives a number that changes whenever a mesh, a morph or an expression of the avatar does, or its model: when to send
/// an appearance. It is never 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_get_appearance_revision(avatar: AetherAvatar, out: *mut u64) -> AetherStatus {
    boundary(|| {
        let revision = avatar.with_inputs(|inputs| Ok(inputs.appearance_revision()))?;
        // SAFETY: the header's rules.
        unsafe { Out::new(out) }.map(|out| out.write(revision))
    })
}

/// Gives the avatar's meshes, morphs and expressions as a message for its copies. It takes 20 bytes, and 6 for each that is
/// not as the model has it. With a null `out`, only the size is written. Send it reliably, when it changes and to whoever joins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_write_appearance(
    avatar: AetherAvatar,
    out: *mut c_void,
    capacity: usize,
    size: *mut usize,
) -> AetherStatus {
    boundary(|| {
        let bytes = avatar.with_inputs(|inputs| Ok(inputs.write_appearance()?))?;
        // SAFETY: the header's rules.
        unsafe { write_bytes(&bytes, out.cast(), capacity, size) }
    })
}

/// Sets all the avatar's meshes, morphs and expressions from such a message, by their names, and again after a change of
/// model. One that is older than the last is ignored. Garbage is `AETHER_STATUS_INVALID_DATA`, and changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_avatar_receive_appearance(
    avatar: AetherAvatar,
    bytes: *const c_void,
    byte_count: usize,
) -> AetherStatus {
    // SAFETY: the header's rules.
    let bytes = unsafe { slice(bytes.cast(), byte_count) };
    boundary(|| avatar.with_inputs(|inputs| Ok(inputs.receive_appearance(bytes?)?)))
}
