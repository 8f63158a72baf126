//! How a test says that this machine cannot run it.

use std::io::Write;

/// Reports a skip past the test runner's capture. With `AETHER_NO_SKIPS` set, it fails the test instead.
pub fn skip(reason: impl std::fmt::Display) {
    assert!(std::env::var_os("AETHER_NO_SKIPS").is_none(), "this test may not be skipped, but {reason}");
    report(reason);
}

/// Reports a skip that is always allowed.
pub fn report(reason: impl std::fmt::Display) {
    let test = std::thread::current().name().unwrap_or("a test").to_owned();
    std::io::stderr().write_all(format!("SKIPPED {test}: {reason}\n").as_bytes()).unwrap();
}
