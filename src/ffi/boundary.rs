//! Statuses, the per-thread message, and the one place where a panic is caught.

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
    /// It did what was asked.
    Ok = 0,
    /// A pointer is null or misaligned, or a number, size or constant is out of range.
    InvalidArgument = 1,
    /// A handle is null, destroyed, of another kind, or from another world.
    InvalidHandle = 2,
    /// An output cannot hold the result. The needed count or size was written.
    BufferTooSmall = 3,
    /// Another thread is using the world. Nothing was done.
    Busy = 4,
    /// A file, or the arrays given in its place, is damaged or contradicts itself.
    InvalidData = 5,
    /// A file needs something that this library lacks.
    Unsupported = 6,
    /// A load limit or a world's limit was passed, or memory ran out.
    LimitExceeded = 7,
    /// A model was loaded in another space than the world's.
    SpaceMismatch = 8,
    /// A model is rated below the world's minimum, or the optimiser cannot bring it to its goal.
    Blocked = 9,
    /// The GPU failed.
    Gpu = 10,
    /// A fault in the library. A world that was being written to is poisoned.
    Panic = 11,
    /// An earlier fault poisoned this world. Destroy it; other worlds and all models are unharmed.
    Poisoned = 12,
    /// The host cancelled the work.
    Cancelled = 13,
}

/// Bytes that hold any message.
pub const AETHER_MESSAGE_CAPACITY: usize = 1024;

#[derive(Debug)]
pub(super) struct Failure {
    pub status: AetherStatus,
    pub message: String,
}

pub(super) type Outcome<T = ()> = Result<T, Failure>;

impl AetherStatus {
    pub(super) fn because(self, message: impl Display) -> Failure {
        Failure { status: self, message: message.to_string() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        AetherStatus::of(&error).because(error)
    }
}

impl AetherStatus {
    pub(super) fn of(error: &Error) -> Self {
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

thread_local! {
    /// An array and not a `String`, so that no destructor is left to run after a host unloads the library.
    static MESSAGE: RefCell<([u8; AETHER_MESSAGE_CAPACITY], usize)> = const { RefCell::new(([0; AETHER_MESSAGE_CAPACITY], 0)) };
}

/// As much of `text` as fits in `capacity` bytes with a NUL after it.
pub(super) fn truncated(text: &str, capacity: usize) -> &str {
    &text[..text.floor_char_boundary(capacity - 1)]
}

/// The same as a field of a struct.
pub(super) fn characters<const N: usize>(text: &str) -> [c_char; N] {
    let bytes = truncated(text, N).as_bytes();
    std::array::from_fn(|index| bytes.get(index).map_or(0, |&byte| byte as c_char))
}

/// Runs the body of an export.
#[inline]
pub(super) fn boundary(call: impl FnOnce() -> Outcome) -> AetherStatus {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(())) => AetherStatus::Ok,
        Ok(Err(failure)) => report(failure),
        Err(panic) => report(fault(panic)),
    }
}

#[cold]
fn fault(panic: Box<dyn Any + Send>) -> Failure {
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    AetherStatus::Panic.because(format_args!("a fault in aether-avatar: {}", cause.unwrap_or("no cause given")))
}

/// Keeps the message for this thread.
#[cold]
fn report(failure: Failure) -> AetherStatus {
    let message = truncated(&failure.message, AETHER_MESSAGE_CAPACITY).as_bytes();
    MESSAGE.with_borrow_mut(|(bytes, length)| {
        bytes[..message.len()].copy_from_slice(message);
        *length = message.len();
    });
    failure.status
}

/// The entry of `table` that a C constant names.
pub(super) fn choose<T: Copy>(table: &[T], constant: u32, what: &str) -> Outcome<T> {
    let entry = table.get(constant as usize).copied();
    entry.ok_or_else(|| AetherStatus::InvalidArgument.because(format_args!("{constant} is not a known {what}")))
}

pub(super) fn with_last_message<T>(read: impl FnOnce(&str) -> T) -> T {
    MESSAGE.with_borrow(|(bytes, length)| read(&String::from_utf8_lossy(&bytes[..*length])))
}

pub(super) fn poisoned(kind: &str) -> Failure {
    AetherStatus::Poisoned.because(format_args!("an earlier fault poisoned this {kind}; destroy it"))
}

/// Why an object's lock could not be had.
pub(super) fn refusal<T>(kind: &str) -> impl FnOnce(TryLockError<T>) -> Failure {
    move |cause| match cause {
        TryLockError::WouldBlock => AetherStatus::Busy.because(format_args!("another thread is using this {kind}")),
        TryLockError::Poisoned(_) => poisoned(kind),
    }
}
