//! Statuses.
//!
//! Every call but `aether_abi_version` returns a status. After a failure, `aether_error_message` gives the cause.

// Each export runs its body in `boundary`, which turns a failure or a panic into a status and keeps the message for the
// calling thread.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::TryLockError;

use libc::c_char;

use crate::error::{Error, ErrorKind};

/// How a call ended. Later releases may add failures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i32)]
pub enum AetherStatus {
    /// The call succeeded.
    Ok = 0,
    /// A pointer is null or misaligned, or a number, size or constant is out of range.
    InvalidArgument = 1,
    /// A handle is null, destroyed, of another kind, or from another world.
    InvalidHandle = 2,
    /// An output cannot hold the result. The needed count or size was written.
    BufferTooSmall = 3,
    /// Another thread is using the world, skinner or voice. Nothing was done.
    Busy = 4,
    /// A file, or the arrays given in its place, is damaged or contradicts itself.
    InvalidData = 5,
    /// A file or a call needs something that this library lacks.
    Unsupported = 6,
    /// A load limit or a world's limit was exceeded, or memory ran out.
    LimitExceeded = 7,
    /// A model was loaded in a different space from the world or model that it is used with.
    SpaceMismatch = 8,
    /// A model is rated below the world's minimum, or the optimiser cannot bring it to its goal.
    Blocked = 9,
    /// The GPU failed, or lacks something that is needed.
    Gpu = 10,
    /// A bug in the library stopped the call. The world, skinner or voice that it was changing is now poisoned.
    Panic = 11,
    /// An earlier `AETHER_STATUS_PANIC` poisoned this world, skinner or voice. Destroy it; nothing else is harmed.
    Poisoned = 12,
    /// The host cancelled the work.
    Cancelled = 13,
}

/// The size in bytes of a buffer that holds any message from `aether_error_message`, with its NUL.
pub const AETHER_MESSAGE_CAPACITY: usize = 1024;

/// Why an export failed: the status that it returns, and the text for `aether_error_message`.
#[derive(Debug)]
pub(super) struct Failure {
    pub status: AetherStatus,
    pub message: String,
}

/// The result of an export's body, or of one step in it.
pub(super) type Outcome<T = ()> = Result<T, Failure>;

impl AetherStatus {
    /// Makes a failure with this status.
    pub(super) fn because(self, message: impl Display) -> Failure {
        Failure { status: self, message: message.to_string() }
    }

    /// The status that reports an error of the Rust API.
    pub(super) fn from_error(error: &Error) -> Self {
        match error.kind() {
            ErrorKind::InvalidArgument => AetherStatus::InvalidArgument,
            ErrorKind::InvalidData => AetherStatus::InvalidData,
            ErrorKind::Unsupported => AetherStatus::Unsupported,
            ErrorKind::LimitExceeded => AetherStatus::LimitExceeded,
            ErrorKind::UnknownAvatar => AetherStatus::InvalidHandle,
            ErrorKind::BufferTooSmall => AetherStatus::BufferTooSmall,
            ErrorKind::SpaceMismatch => AetherStatus::SpaceMismatch,
            ErrorKind::Blocked => AetherStatus::Blocked,
            ErrorKind::Gpu => AetherStatus::Gpu,
            ErrorKind::Cancelled => AetherStatus::Cancelled,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        AetherStatus::from_error(&error).because(error)
    }
}

/// A failure's message. It is an array and not a `String`, so that no thread-local destructor is left to run after a
/// host unloads the library.
struct StoredMessage {
    bytes: [u8; AETHER_MESSAGE_CAPACITY],
    length: usize,
}

thread_local! {
    static LAST_MESSAGE: RefCell<StoredMessage> =
        const { RefCell::new(StoredMessage { bytes: [0; AETHER_MESSAGE_CAPACITY], length: 0 }) };
}

/// Runs the body of an export and returns its status. A panic is caught here, since it must not unwind into C.
#[inline]
pub(super) fn boundary(call: impl FnOnce() -> Outcome) -> AetherStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => AetherStatus::Ok,
        Ok(Err(failure)) => record_failure(failure),
        Err(payload) => record_failure(panic_failure(payload)),
    }
}

#[cold]
fn panic_failure(payload: Box<dyn Any + Send>) -> Failure {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let literal = payload.downcast_ref::<&str>().copied();
    let cause = formatted.or(literal).unwrap_or("no cause given");
    AetherStatus::Panic.because(format_args!("a fault in aether-avatar: {cause}"))
}

/// Stores the failure's message for this thread, and returns its status.
#[cold]
fn record_failure(failure: Failure) -> AetherStatus {
    let message = truncated(&failure.message, AETHER_MESSAGE_CAPACITY).as_bytes();
    LAST_MESSAGE.with_borrow_mut(|stored| {
        stored.bytes[..message.len()].copy_from_slice(message);
        stored.length = message.len();
    });
    failure.status
}

/// Calls `read` with the message of this thread's last failure, which is empty if there was none.
pub(super) fn with_last_message<T>(read: impl FnOnce(&str) -> T) -> T {
    LAST_MESSAGE.with_borrow(|stored| read(&String::from_utf8_lossy(&stored.bytes[..stored.length])))
}

/// As much of `text` as fits in `capacity` bytes with a NUL after it.
fn truncated(text: &str, capacity: usize) -> &str {
    &text[..text.floor_char_boundary(capacity - 1)]
}

/// Converts `text` to a struct's `char` array: cut to fit, and padded with at least one NUL.
pub(super) fn char_array<const N: usize>(text: &str) -> [c_char; N] {
    let bytes = truncated(text, N).as_bytes();
    std::array::from_fn(|index| bytes.get(index).map_or(0, |&byte| byte as c_char))
}

/// Converts a C constant to the Rust value at that index of `table`. `family` names the constants in the failure.
pub(super) fn from_constant<T: Copy>(table: &[T], constant: u32, family: &str) -> Outcome<T> {
    let entry = table.get(constant as usize).copied();
    entry.ok_or_else(|| AetherStatus::InvalidArgument.because(format_args!("{constant} is not a known {family}")))
}

/// The failure for an object whose lock a panic has poisoned. `kind` is a word such as "world".
pub(super) fn poisoned(kind: &str) -> Failure {
    AetherStatus::Poisoned.because(format_args!("an earlier fault poisoned this {kind}; destroy it"))
}

/// Returns a function for `map_err` that converts a failed `try_lock` on an object of this kind to a failure.
pub(super) fn lock_failure<T>(kind: &str) -> impl FnOnce(TryLockError<T>) -> Failure {
    move |cause| match cause {
        TryLockError::WouldBlock => AetherStatus::Busy.because(format_args!("another thread is using this {kind}")),
        TryLockError::Poisoned(_) => poisoned(kind),
    }
}
