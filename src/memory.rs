//! Asking for memory before it is needed, since Rust and meshoptimizer abort when an allocation fails.

use crate::error::{Result, ensure};

/// Less than this is not worth asking for: a process that lacks it is about to fail anyway.
pub(crate) const LARGE_BYTES: u64 = 1 << 20;

/// Allocates `bytes` and frees them untouched, so that a refusal is an error on behalf of `what`.
///
/// Another thread may take the memory before the caller does.
#[allow(unsafe_code)]
pub(crate) fn ensure_available(bytes: u64, what: impl std::fmt::Display) -> Result<()> {
    if bytes < LARGE_BYTES {
        return Ok(());
    }
    // It asks the system, and not Rust's allocator, so that a host's heap profile does not show memory that was never used.
    // SAFETY: `malloc` takes any size, and `free` takes what it gave, null included.
    let is_available = unsafe {
        // The compiler may remove an allocation that nothing reads.
        let trial = std::hint::black_box(libc::malloc(usize::try_from(bytes).unwrap_or(usize::MAX)));
        libc::free(trial);
        !trial.is_null()
    };
    ensure!(is_available, LimitExceeded, "out of memory: {what} needs {} MiB", bytes.div_ceil(1 << 20));
    Ok(())
}
