//! Checks that a large allocation can succeed before it is made, since Rust and meshoptimizer abort when one fails.

use crate::error::{Result, ensure};

/// Smaller allocations are not checked: a process that lacks this much is about to fail anyway.
pub(crate) const LARGE_BYTES: u64 = 1 << 20;

/// Allocates `bytes` and frees them untouched. If the system refuses, returns a `LimitExceeded` error that names
/// `what`.
///
/// Nothing is reserved, so another thread may still take the memory before the caller does.
#[allow(unsafe_code)]
pub(crate) fn ensure_available(bytes: u64, what: impl std::fmt::Display) -> Result<()> {
    if bytes < LARGE_BYTES {
        return Ok(());
    }
    // `malloc` bypasses Rust's allocator, so that a host's heap profile does not show memory that was never used.
    // SAFETY: `malloc` takes any size, and `free` takes what it gave, null included.
    let is_available = unsafe {
        // Without `black_box` the compiler may remove an allocation that nothing reads.
        let trial = std::hint::black_box(libc::malloc(usize::try_from(bytes).unwrap_or(usize::MAX)));
        libc::free(trial);
        !trial.is_null()
    };
    ensure!(is_available, LimitExceeded, "out of memory: {what} needs {} MiB", bytes.div_ceil(1 << 20));
    Ok(())
}
