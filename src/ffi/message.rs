//! The cause of a failure, as text.

use libc::c_char;

use super::boundary::{AetherStatus, with_last_message};
use super::pointer::write_text;

/// Copies out the cause of this thread's last failure. It is empty if there was none. This call never changes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_error_message(out: *mut c_char, capacity: usize, size: *mut usize) -> AetherStatus {
    // SAFETY: the caller passes null or writable memory of the stated size.
    let written = with_last_message(|message| unsafe { write_text(message, out, capacity, size) });
    written.map_or_else(|failure| failure.status, |()| AetherStatus::Ok)
}
