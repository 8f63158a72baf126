//! Error messages.

use libc::c_char;

use super::boundary::{AetherStatus, with_last_message};
use super::pointer::write_text;

/// Copies out the cause of this thread's last failure, or empty text if there was none. Neither a successful call nor
/// this one changes the message.
///
/// - `out`, `capacity`, `size`: output text. `AETHER_MESSAGE_CAPACITY` bytes are always enough.
///
/// Fails: common failures only.
/// Threads: any. Each thread has its own message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn aether_error_message(out: *mut c_char, capacity: usize, size: *mut usize) -> AetherStatus {
    // This skips `boundary`, which would replace the message if the buffer were too small.
    let written = with_last_message(|message| {
        // SAFETY: the caller promises room for `capacity` bytes at a non-null `out`, and for a non-null `size`.
        unsafe { write_text(message, out, capacity, size) }
    });
    match written {
        Ok(()) => AetherStatus::Ok,
        Err(failure) => failure.status,
    }
}
